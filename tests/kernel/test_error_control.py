"""Every interval's error is measured, so that any motion comes out right at the default settings."""

import copy
import math
import re

import numpy as np
import pytest
from random_motions import linkage, particle
from random_scenes import random_scene
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

import atwood
from atwood import (
    Body,
    Box,
    Cable,
    Circle,
    Force,
    Motion,
    Pin,
    PinMotor,
    Plane,
    Pool,
    Rod,
    Simulation,
    Spring,
    Torque,
    World,
)
from atwood.validation.kit import bar, build, g, xy

SPACE = World(gravity=(0, 0))


def last(scene, until, *measures):
    run = atwood.simulate(scene, until, until, measures)
    return [run[name][-1] for name in measures]


# The later seeds once failed, among 2,000 particles and 1,000 linkages.
DRAWS = [(particle, seed) for seed in (*range(20), 315, 503, 1624)] + [(linkage, seed) for seed in (*range(6), 325)]


@pytest.mark.parametrize(("draw", "seed"), DRAWS)
def test_a_random_motion_agrees_with_an_independent_integration(draw, seed):
    problem = draw(seed)
    assert problem.error() < 1e-6


def oscillator(omega, world=SPACE):
    return build(world, b=Body(mass=1, velocity=(1, 0)), f=Force(a="b", force=(f"-{omega**2!r} N/m * b.x", 0)))


def test_the_error_follows_the_tolerance():
    errors = [
        abs(last(oscillator(1e5, World(gravity=(0, 0), tolerance=tolerance)), 1e-3, "b.vx")[0] - math.cos(100))
        for tolerance in (1e-4, 1e-7, 1e-10)
    ]
    assert errors[0] < 1e-2 and errors[1] < 1e-5 and errors[2] < 1e-8
    assert errors[0] > 100 * errors[1] > 1e4 * errors[2]


def test_a_small_vibration_on_a_fast_drift_is_followed_as_closely():
    scene = build(SPACE, b=Body(mass=1, velocity=(1e3, 1e-3)), f=Force(a="b", force=(0, "-1e8 N/m * b.y")))
    assert last(scene, 0.01, "b.vy") == pytest.approx([1e-3 * math.cos(100)], abs=1e-9)


def test_samples_far_inside_one_step_change_nothing_and_need_no_more_work_each():
    def sampled(count):
        simulation = Simulation(oscillator(1e9))
        engine, times = simulation._engine, 2e-9 * np.arange(count + 1)
        pauses = []
        values = engine.sample(times, [engine.reading("b.vx")], pauses.append)[0][:, 0]
        assert values == pytest.approx(np.cos(1e9 * times), abs=1e-6)
        return values, len(pauses) + engine.memory.io["effort"] / 2e6

    (few, work), (many, more) = sampled(200), sampled(2000)
    assert np.array_equal(few, many[:201])
    assert more < 15 * work


def test_a_fast_motion_resumes_bit_for_bit():
    simulation = Simulation(oscillator(1e5))
    simulation.step(2)
    resumed = copy.copy(simulation)
    for each in (simulation, resumed):
        each.step(2)
    assert simulation.measure("b.vx") == resumed.measure("b.vx") == pytest.approx(math.cos(1e5 / 60), abs=1e-6)


WIDTH = 1e-7
PULSES = {
    "exp(-{u}^2)": math.sqrt(math.pi),
    "exp(-{u}^8)": 2 * math.gamma(9 / 8),
    "1 / (1 + {u}^2)^2": math.pi / 2,
    "1 - tanh({u})^2": 2,
    "tanh({u} + 1) - tanh({u} - 1)": 4,
    "max(0, 1 - abs({u}))": 1,
    "({u}^2 < 1 ? 1 : 0)": 2,
    "({u} > 0 ? {u} * exp(-abs({u})) : 0)": 1,
    "(abs({u}) < pi / 2 ? cos({u}) : 0)": 2,
}


@pytest.mark.parametrize("shape", PULSES)
@pytest.mark.parametrize("start", [0.012345, 0.025])
def test_no_pulse_hides_between_samples(shape, start):
    pulse = shape.format(u=f"((t - {start} s) / {WIDTH} s)")
    push = Force(a="b", force=(f"{1 / WIDTH} N * ({pulse}) + 20 N * sin(t * 3 rad/s)", 0))
    exact = PULSES[shape] + 20 / 3 * (1 - math.cos(0.15))
    assert last(build(SPACE, b=Body(mass=1), f=push), 0.05, "b.vx") == pytest.approx([exact], rel=1e-7)


def test_a_thin_barrier_in_space_is_not_stepped_over():
    """Its height is half of the kinetic energy, and it pushes one way only."""
    push = Force(a="b", force=(f"-{0.25e6 / 1e-6 / math.sqrt(math.pi)} N * exp(-((b.x - 5 m) / 1 um)^2)", 0))
    scene = build(SPACE, b=Body(mass=1, velocity=(1000, 0)), f=push)
    assert last(scene, 0.02, "b.vx") == pytest.approx([1000 / math.sqrt(2)], rel=1e-7)


def test_a_near_miss_inside_one_step_deflects_by_rutherford_s_angle():
    bodies = {"star": Body(mass=1e-3, fixed=True), "b": Body(mass=1, position=(-2e3, 1e-3), velocity=(1e3, 0))}
    vx, vy = last(build(World(gravity=(0, 0), gravitational_constant=1, step=10), **bodies), 4, "b.vx", "b.vy")
    assert math.atan2(-vy, vx) == pytest.approx(2 * math.atan(1e-3 / (1e-3 * 1e6)), rel=1e-6)


def test_a_pulse_in_a_driven_motion_reaches_what_it_carries():
    """A damper to a support that hops by 1 mm and stays gives the impulse c · 1 mm."""
    hop = Body(position=(1, 0), motion=Motion(x="0.5 mm * tanh((t - 12.3 ms) / 0.1 us)"))
    scene = build(SPACE, hop=hop, b=Body(mass=1), link=Spring(a="b", b="hop", stiffness=0, damping=2))
    assert last(scene, 0.1, "b.vx") == pytest.approx([2e-3 * math.exp(-2 * (0.1 - 0.0123))], rel=1e-7)


@pytest.mark.parametrize("gain", [-1000, -1.5, -1, 0.5, 0.999, 3])
def test_a_force_that_reads_its_own_acceleration_is_an_added_mass(gain):
    scene = build(SPACE, b=Body(mass=1), f=Force(a="b", force=(f"1 N * cos(t * 2 rad/s) + {gain} kg * b.ax", 0)))
    exact = math.sin(2) / 2 / (1 - gain), math.cos(2) / (1 - gain)
    assert last(scene, 1, "b.vx", "b.ax") == pytest.approx(exact, rel=1e-7)


def test_a_loop_without_a_solution_is_refused_by_name():
    scene = build(SPACE, b=Body(mass=1), boost=Force(a="b", force=("1 N + 1 kg * b.ax", 0)))
    with pytest.raises(atwood.InputError, match=r"elements\.boost: its formula reads a force or an acceleration"):
        Simulation(scene)


def test_a_loop_that_loses_its_solution_stops_the_run_there():
    scene = build(SPACE, b=Body(mass=1), boost=Force(a="b", force=("1 N/s * t + 1 kg*s2/m * b.ax^2", 0)))
    with pytest.raises(atwood.SimulationError, match=r"elements\.boost: .* at t = 0\.2[45]"):
        atwood.simulate(scene, 1)


@pytest.mark.parametrize("read", ["block.normal_force", "floor.normal_force"])
def test_friction_written_as_a_formula_follows_the_present_normal_force(read):
    block = Body(shape=Box(width=1, height=0.2), position=(0, 0.1), mass=2, velocity=(5, 0), friction=0)
    pushes = {
        "press": Force(a="block", force=(0, "10 N * sin(t * 40 rad/s)")),
        "rub": Force(a="block", force=(f"-0.1 * {read}", 0)),
    }
    scene = build(floor=Body(shape=Plane(), friction=0), block=block, **pushes)
    exact = 5 - 0.05 * (2 * g - (1 - math.cos(40)) / 4)
    assert last(scene, 1, "block.vx") == pytest.approx([exact], rel=1e-9)


def test_a_force_reads_the_present_tension_of_another_mechanism():
    """The cable's tension is 3 m g sin θ, and the speed that it gives another body is its integral."""
    swing = {"bob": Body(mass=1, position=(1, 0)), "line": Cable(path=[{"at": (0, 0)}, {"body": "bob"}])}
    scene = build(**swing, b=Body(mass=1, position=(5, 0)), f=Force(a="b", force=("line.tension", 0)))
    exact = solve_ivp(
        lambda t, z: (z[1], g * math.cos(z[0]), 3 * g * math.sin(z[0])),
        (0, 1),
        [0] * 3,
        "DOP853",
        rtol=1e-12,
        atol=1e-12,
    )
    assert last(scene, 1, "b.vx") == pytest.approx([exact.y[2, -1]], rel=1e-8)


def test_a_motor_that_copies_another_s_speed_does_not_lag():
    wheels = {name: Body(mass=1, inertia=2, position=(x, 0)) for name, x in (("a", 0), ("b", 1))}
    pins = {"p": Pin(a="a", at=(0, 0)), "q": Pin(a="b", at=(1, 0), motor=PinMotor(speed="3 * a.spin"))}
    scene = build(**wheels, **pins, twist=Torque(a="a", torque="2 N*m * cos(t * 5 rad/s)"))
    exact = 3 * (1 - math.cos(5)) / 25, 3 * math.sin(5) / 5, 6 * math.cos(5)
    assert last(scene, 1, "b.angle", "b.spin", "q.torque") == pytest.approx(exact, rel=1e-8)


@pytest.mark.parametrize(("rpm", "size"), [(300, 1), (0.5, 1), (6000, 1e-3)])
def test_a_linkage_says_where_it_locks(rpm, size):
    """The coupler and the rocker come into line when the crank's tip is their two lengths from the rocker's pin."""
    joints = [size * point for point in (0, 0.2, 0.3 + 0.2j, 0.5)]
    scene = build()
    for i, name in enumerate(("crank", "coupler", "rocker")):
        scene.add(name, bar(joints[i], joints[i + 1], 1, collides=False))
        motor = None if i else PinMotor(speed=f"{rpm} rpm")
        scene.add(f"p{i}", Pin(a=name, b=("crank", "coupler")[i - 1] if i else None, at=xy(joints[i]), motor=motor))
    scene.add("foot", Pin(a="rocker", at=xy(joints[3])))
    reach = abs(0.1 + 0.2j) + abs(0.2 - 0.2j)
    angle = math.degrees(math.acos((0.2**2 + 0.5**2 - reach**2) / (2 * 0.2 * 0.5)))
    with pytest.raises(atwood.SimulationError, match=r"elements\.p0: the linkage locks") as fault:
        atwood.simulate(scene, 60 / rpm, measure="crank.angle")
    assert float(re.search(r"crank at (\S+)°", str(fault.value))[1]) == pytest.approx(angle, abs=5e-4)


def test_a_net_of_rods_that_snaps_straight_gains_no_energy():
    scene, cells = build(), [(i, j) for i in range(5) for j in range(5)]
    for i, j in cells:
        scene.add(f"p{i}{j}", Body(mass=0.1, position=(0.1 * i, -0.1 * j), fixed=i == j == 0))
    for i, j in cells:
        for k, other in enumerate(((i - 1, j), (i, j - 1))):
            if min(other) >= 0:
                scene.add(f"r{i}{j}{k}", Rod(a=f"p{i}{j}", b="p{}{}".format(*other)))
    energy = atwood.simulate(scene, 1.5, 0.01, "world.energy")["world.energy"]
    assert energy.max() - energy[0] < 1e-6 * abs(energy[0])


def test_particles_that_fall_into_each_other_are_told_to_get_a_shape():
    scene = build(
        World(gravity=(0, 0), gravitational_constant=1), a=Body(mass=1, fixed=True), b=Body(mass=1, position=(1, 0))
    )
    with pytest.raises(
        atwood.SimulationError, match=rf"bodies\.b: .* without bound at t = {math.pi / 8**0.5:.5f} s; give a shape"
    ):
        atwood.simulate(scene, 2)


def test_a_run_of_hours_is_refused_at_once_with_a_step_that_suits_it():
    orbit = {"sun": Body(mass=2e30, fixed=True), "earth": Body(mass=6e24, position=(1.5e11, 0), velocity=(0, 3e4))}
    world = {"gravity": (0, 0), "gravitational_constant": 6.674e-11}
    with pytest.raises(atwood.InputError, match=r'longer "step", such as "5000 s"'):
        atwood.simulate(build(World(**world), **orbit), "1 yr")
    assert atwood.simulate(build(World(**world, step="5000 s"), **orbit), "1 yr")["earth.x"].min() < -1.4e11


def test_a_motion_far_too_fast_for_its_run_is_refused_by_name():
    with pytest.raises(atwood.SimulationError, match=r"bodies\.b: .* steps of \S+e-1[56] s, .* would take hours"):
        atwood.simulate(oscillator(1e15), 1)


def test_a_stiff_spring_at_rest_takes_a_fraction_of_the_work_of_one_that_rings():
    def work(stretch):
        spring = Spring(a="b", at_b=(0, 0), stiffness=1e8, rest_length=1)
        simulation = Simulation(
            build(b=Body(shape=Circle(radius=0.1), mass=1, position=(0, -1 - stretch)), coil=spring)
        )
        simulation.step(24)
        return simulation._engine.memory.io["effort"], simulation.measure("coil.tension")

    (calm, tension), (ringing, _) = work(g / 1e8), work(1e-3)
    assert tension == pytest.approx(g, rel=1e-6)
    assert calm < ringing


@pytest.mark.parametrize("damping", [1e6, 1e9, 1e12])
def test_a_stiff_damper_follows_a_slow_force_in_long_intervals(damping):
    """The explicit method would need damping / mass intervals in a second, and pause before the end."""
    push = Force(a="b", force=(f"1 N * sin(3 rad/s * t) - {damping} N*s/m * b.vx", 0))
    simulation, pauses = Simulation(build(SPACE, b=Body(mass=1), f=push)), []
    engine = simulation._engine
    [[speed]], _ = engine.sample(np.array([2.0]), [engine.reading("b.vx")], pauses.append)
    assert speed == pytest.approx((damping * math.sin(6) - 3 * math.cos(6)) / (damping**2 + 9), rel=1e-9, abs=0)
    assert len(pauses) <= 1


def test_a_pendulum_on_a_stiff_damper_swings_as_on_a_rod():
    arm = Spring(a="b", at_b=(0, 0), stiffness=0, damping=1e9)
    scene = build(b=Body(mass=1, position=(math.sin(1), -math.cos(1))), arm=arm)
    swing = solve_ivp(lambda t, z: (z[1], -g * math.sin(z[0])), (0, 2), [1, 0], "DOP853", rtol=1e-12, atol=1e-12)
    angle, spin = swing.y[:, -1]
    x, tension = last(scene, 2, "b.x", "arm.tension")
    assert x == pytest.approx(math.sin(angle), abs=1e-7)
    assert tension == pytest.approx(spin**2 + g * math.cos(angle), rel=1e-4)  # the damper multiplies round-off by 1e9


def test_a_vibration_that_starts_in_a_calm_stiff_scene_is_not_damped():
    """A slow load leaves the spring calm. A sudden one then rings at its own size for ever."""
    load = Force(a="b", force=("1 N * (t / 1 s)^4 + (t > 0.3 s ? 1 N : 0)", 0))
    scene = build(SPACE, b=Body(mass=1), f=load, coil=Force(a="b", force=("-1e10 N/m * b.x", 0)))
    assert last(scene, 0.31, "coil.fx") == pytest.approx([-(0.31**4) - 1 + math.cos(1e5 * 0.01)], abs=1e-6)


def test_a_calm_stiff_scene_resumes_bit_for_bit():
    push = Force(a="b", force=("1 N * sin(3 rad/s * t) - 1e8 N*s/m * b.vx", 0))
    simulation = Simulation(build(SPACE, b=Body(mass=1), f=push))
    simulation.step(20)
    resumed = copy.copy(simulation)
    for each in (simulation, resumed):
        each.step(20)
    assert simulation.measure("b.vx") == resumed.measure("b.vx") == pytest.approx(math.sin(0.5) / 1e8, rel=1e-6, abs=0)


def test_a_formula_s_singularity_is_not_stepped_through():
    scene = build(SPACE, b=Body(mass=1, position=(1, 0)), f=Force(a="b", force=("-1 N*m2 * sign(b.x) / b.x^2", 0)))
    with pytest.raises(atwood.SimulationError, match=rf"without bound at t = {math.pi / 8**0.5:.5f} s"):
        atwood.simulate(scene, 2)


def test_a_formula_that_switches_far_too_often_is_refused_and_does_not_hang():
    scene = build(SPACE, b=Body(mass=1), f=Force(a="b", force=("1 N * sign(sin(t * 1e12 rad/s))", 0)))
    with pytest.raises(atwood.SimulationError, match="would take hours"):
        atwood.simulate(scene, 1)


@pytest.mark.parametrize(("speed", "step"), [(300, None), (400, None), (900, None), (3, 1)])
def test_a_fast_body_does_not_skip_a_pool(speed, step):
    """Quadratic drag takes the same share of any speed over the same way."""

    def slowed(speed, step):
        pellet = Body(shape=Circle(radius=0.004, sphere=True), mass=0.003, position=(-1.03, 0), velocity=(speed, 0))
        tank = Pool(left=0, right=0.1, bottom=-1, surface=1, added_mass=False, wave_damping=0)
        return last(build(World(gravity=(0, 0), step=step), p=pellet, tank=tank), 3 / speed, "p.vx")[0] / speed

    assert slowed(speed, step) == pytest.approx(
        math.exp(-0.5 * 1000 * 0.47 * math.pi * 0.004**2 * 0.1 / 0.003), rel=1e-5
    )


@pytest.mark.parametrize(("tau", "step"), [(1, 20), (1e-4, None)])
def test_the_peak_of_a_push_that_frees_a_block_is_not_missed(tau, step):
    block = Body(shape=Box(width=1, height=0.2), position=(0, 0.1), mass=1, friction=0.5)
    push = Force(a="block", force=(f"5.2 N * sin(t / {tau} s)", 0))
    scene = build(World(step=step), floor=Body(shape=Plane(), friction=0.5), block=block, push=push)
    free = math.asin(0.5 * g / 5.2)
    stuck = brentq(lambda t: 5.2 * (math.cos(free) - math.cos(t)) - 0.5 * g * (t - free), 2, 3)
    way = 5.2 * (math.cos(free) * (stuck - free) - math.sin(stuck) + math.sin(free)) - 0.25 * g * (stuck - free) ** 2
    assert last(scene, 3 * tau, "block.x") == pytest.approx([way * tau**2], rel=1e-6, abs=0)


@pytest.mark.parametrize("most", [None, 5, 0.25])
def test_a_motor_whose_speed_reads_its_own_torque_runs_up(most):
    motor = PinMotor(speed="100 rad/s * (1 - shaft.torque / 1 N*m)", max_torque=most)
    scene = build(rotor=Body(mass=1, inertia=0.01), shaft=Pin(a="rotor", at=(0, 0), motor=motor))
    exact = (25, 0.25) if most == 0.25 else (100 * (1 - math.exp(-1)), math.exp(-1))
    assert last(scene, 1, "rotor.spin", "shaft.torque") == pytest.approx(exact, rel=1e-8)


@pytest.mark.parametrize("turn", [1, -1])
def test_a_winch_whose_speed_reads_the_cable_s_tension_runs_up(turn):
    """v = 1 m/s · (1 - T / 50 N) and T = m (g + dv/dt), so v relaxes at the rate 25/s."""
    drum = {"around": "drum", "turn": "cw" if turn > 0 else "ccw", "wound": 1}
    motor = PinMotor(speed=f"{10 * turn} rad/s * (1 - line.tension / 50 N)")
    bodies = {"drum": Body(mass=1, shape=Circle(radius=0.1)), "load": Body(mass=2, position=(0.1 * turn, -5))}
    scene = build(**bodies, pin=Pin(a="drum", at=(0, 0), motor=motor), line=Cable(path=[drum, {"body": "load"}]))
    speed = (1 - 2 * g / 50) * (1 - math.exp(-2.5))
    assert last(scene, 0.1, "load.vy", "line.tension") == pytest.approx([speed, 50 * (1 - speed)], rel=1e-7)


@pytest.mark.parametrize("tied", [0.1, 0.11])
def test_a_cable_that_is_tied_to_its_own_wheel_winds_up(tied):
    path = [{"body": "drum", "at": (-tied, 0)}, {"around": "drum", "turn": "cw"}, {"body": "load"}]
    bodies = {"drum": Body(mass=1, shape=Circle(radius=0.1)), "load": Body(mass=2, position=(0.1, -5))}
    scene = build(**bodies, pin=Pin(a="drum", at=(0, 0), motor=PinMotor(speed=6)), line=Cable(path=path))
    assert last(scene, 2, "load.y", "line.tension") == pytest.approx([-3.8, 2 * g], rel=1e-8)


@pytest.mark.parametrize(
    ("law", "exact"), [("{a}^3", 2), ("max(min(5 * {a}, 9), -9)", 10 / 6), ("exp({a}) + 8 - exp(2)", 2)]
)
def test_a_nonlinear_loop_is_solved(law, exact):
    push = Force(a="b", force=(f"1 N * (10 - ({law.format(a='(b.ax / (1 m/s2))')}))", 0))
    assert last(build(SPACE, b=Body(mass=1), f=push), 1, "b.vx") == pytest.approx([exact], rel=1e-8)


def test_a_sharp_thin_barrier_takes_its_energy():
    push = Force(a="b", force=("abs(b.x - 0.5 m) < 1 um ? -1e5 N : 0", 0))
    assert last(build(SPACE, b=Body(mass=1, velocity=(1, 0)), f=push), 1, "b.vx") == pytest.approx([0.6**0.5], rel=1e-7)


def test_a_ball_of_a_micron_comes_to_rest():
    ball = Body(shape=Circle(radius=1e-6), position=(0, 11e-6), mass=1e-14, restitution=0.5)
    y, speed = last(build(floor=Body(shape=Plane()), ball=ball), 0.02, "ball.y", "ball.speed")
    assert (y, speed) == pytest.approx((1e-6, 0), abs=1e-13)


def test_a_small_vibration_far_from_the_origin_is_followed():
    pull = atwood.Force(a="b", force=("-1 N/m * (b.x - 100 km)", 0))
    scene = build(atwood.World(gravity=(0, 0)), b=atwood.Body(mass=1, position=(1e5, 0), velocity=(0.01, 0)), pull=pull)
    assert atwood.simulate(scene, 20, 20, "b.vx")["b.vx"][-1] == pytest.approx(0.01 * math.cos(20), abs=1e-8)


@pytest.mark.parametrize("seed", range(6))
def test_static_friction_breaks_loose_on_time_however_short_the_slide(seed):
    powers = np.random.default_rng(seed).uniform((-2, -0.7, -1, -1, -2), (1, 0, -0.3, 1, -1))
    size, static, drop, start, slide = (10**powers).tolist()
    surface, jerk = {"friction": static, "kinetic_friction": static * (1 - drop)}, static * g / start
    block = Body(shape=Box(width=4 * size, height=size / 5), position=(0, size / 10), mass=1, **surface)
    scene = build(floor=Body(shape=Plane(), **surface), b=block, pull=Force(a="b", force=(f"{jerk} N/s * t", 0)))
    run = atwood.simulate(scene, times=[start + slide], measure="b.x")
    assert run["b.x"] == pytest.approx(static * drop * g * slide**2 / 2 + jerk * slide**3 / 6, rel=1e-6)


@pytest.mark.parametrize("seed", [1011, 1025, 1055, 1095])
def test_the_events_of_a_rattle_are_all_located(seed):
    """Bodies bounce to rest in hundreds of slips, of which some are too slow for a short step to show."""
    scene = atwood.Scene.from_dict(random_scene(seed, joints=seed % 4))
    assert not atwood.simulate(scene, until=3, every=3, measure="b0.x").warnings
