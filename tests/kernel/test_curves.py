"""Curved coordinates against finite differences, and curved scenes against conservation laws and SciPy."""

import cmath
import math
import pathlib
from types import SimpleNamespace as Record

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from random_curves import curved_scene, deepest_overlap
from random_scenes import seeds
from scipy.integrate import solve_ivp
from scipy.interpolate import CubicSpline

import atwood
from atwood import Body, Curve, Ellipse, Path, Slot, World
from atwood.geometry.curves import fitted
from atwood.kernel import coordinates, friction
from atwood.kernel.records import HOLE, NOTHING, CoordinateKind
from atwood.lowering.curves import path_rows
from atwood.validation.kit import WEIGHTLESS, box, build, disk, g, ground, particle, ring, xy
from atwood.validation.topics.curves import sides

TURN = np.linspace(0, math.tau, 9).tolist()
PAIRS = ("point", "hole", "face", "curve")


def egg(a, b, first):
    edges = fitted(lambda u: a * np.cos(u) + 1j * b * np.sin(u) + 0.1 * b * np.exp(2j * u), TURN)
    return path_rows([*edges[:-1], edges[-1]._replace(end=edges[0].start)], first)


EGGS = egg(0.3, 0.2, 0)
PIECES = [Record(**row) for row in EGGS + egg(0.25, 0.3, len(EGGS))]


def curved_world(q, v):
    motions = (
        Record(position=complex(x, y), angle=angle, rotor=cmath.rect(1, angle), velocity=complex(vx, vy), spin=spin)
        for (x, y, angle), (vx, vy, spin) in zip(q.reshape(2, 3), v.reshape(2, 3), strict=True)
    )
    return Record(state=Record(bodies=[Record(now=motion) for motion in motions]), model=Record(pieces=PIECES))


def touching_case(seed, pair):
    """A stop whose gap is closed, with the poses and velocities. b is at the origin, and a to its right."""
    rng = np.random.default_rng(seed)
    q = rng.uniform(-1, 1, 6) * [0.05, 0.1, 4, 0, 0, 4] + [-1 if pair == "hole" else 1, 0, 0, 0, 0, 0]
    facing_a = min(range(len(EGGS), len(PIECES)), key=lambda i: (PIECES[i].middle * cmath.rect(1, q[2])).real)
    facing_b = max(range(len(EGGS)), key=lambda i: (PIECES[i].middle * cmath.rect(1, q[5])).real)
    coordinate = Record(kind=CoordinateKind.CURVE, a=0, b=1, turn_a=0.0, turn_b=0.0, offset=0.0)
    coordinate.anchor_a, coordinate.anchor_b, coordinate.axis = 0.1 + 0.05j, 0.1j, cmath.rect(1, 0.2 - q[5])
    coordinate.piece_a = {"point": NOTHING, "hole": HOLE}.get(pair, facing_a)
    coordinate.piece_b = NOTHING if pair == "face" else facing_b
    height, normal, *_ = coordinates.jacobian_of(curved_world(q, q), coordinate)
    if pair in ("face", "curve"):
        q[:2] -= xy(height * normal)
    skin = coordinate.offset = 0.0 if pair in ("face", "curve") else height
    return Record(coordinate=coordinate, skin=skin), q, rng.uniform(-2, 2, 6)


def all_coordinates(stop):
    sliding = Record()
    friction.lay_along(Record(coordinate=Record(**vars(stop.coordinate)), skin=stop.skin), sliding, stop.skin)
    backwards = Record(**vars(sliding.coordinate) | {"kind": CoordinateKind.NEGATIVE_ARC})
    return [stop.coordinate, sliding.coordinate, *([] if stop.skin else [backwards])]


@pytest.mark.parametrize("pair", PAIRS)
@settings(max_examples=8)
@given(seeds)
def test_the_jacobian_is_the_gradient_also_across_a_gap(pair, seed):
    stop, q, v = touching_case(seed, pair)
    q[0] += 0.03
    for coordinate in all_coordinates(stop):
        _, along, lever_a, lever_b = coordinates.jacobian_of(curved_world(q, v), coordinate)
        values = [[coordinates.value(curved_world(q + s * d, v), coordinate) for s in (1e-6, -1e-6)] for d in np.eye(6)]
        slopes = [(later - earlier) / 2e-6 for later, earlier in values]
        assert [along.real, along.imag, lever_a, -along.real, -along.imag, lever_b] == approx(slopes, abs=1e-7)


@pytest.mark.parametrize("pair", PAIRS)
@settings(max_examples=8)
@given(seeds)
def test_the_bias_acceleration_is_the_second_derivative_in_free_motion(pair, seed):
    stop, q, v = touching_case(seed, pair)
    for coordinate in all_coordinates(stop):
        later, earlier = (coordinates.rate(curved_world(q + time * v, v), coordinate) for time in (1e-6, -1e-6))
        bias = coordinates.bias_acceleration(curved_world(q, v), coordinate)
        assert bias == approx((later - earlier) / 2e-6, abs=1e-5)


@pytest.mark.parametrize("pair", PAIRS)
@settings(max_examples=8)
@given(seeds)
def test_the_friction_coordinate_runs_at_the_speed_of_slip(pair, seed):
    stop, q, v = touching_case(seed, pair)
    w = curved_world(q, v)
    normal = coordinates.jacobian_of(w, stop.coordinate).along
    point = coordinates.anchor_point(w, stop.coordinate) - stop.skin * normal
    on_a, on_b = (body.now.velocity + 1j * body.now.spin * (point - body.now.position) for body in w.state.bodies)
    assert coordinates.rate(w, all_coordinates(stop)[1]) == approx(((on_a - on_b) / normal).imag, abs=1e-9)


def thrown(seed, **settings):
    data, figures = curved_scene(seed, 3, **settings)
    poses = [f"{name}.{measure}" for name in figures for measure in ("x", "y", "angle")]
    run = atwood.simulate(atwood.Scene.from_dict(data), 3, 0.25, ["t", "world.energy", *poses])
    assert deepest_overlap(figures, run, 1e-4) is None
    return run["world.energy"]


@pytest.mark.parametrize("seed", [1, 2, 3, 6, 8, 28, 31])
def test_elastic_curved_bodies_keep_their_energy_and_stay_apart(seed):
    energy = thrown(seed, restitution=1)
    assert energy == approx(energy[0], rel=1e-8)


@pytest.mark.parametrize(("seed", "mode"), [(1, "research"), (17, "research"), (2, "sandbox"), (11, "sandbox")])
def test_rough_curved_bodies_gain_no_energy_and_stay_apart(seed, mode):
    energy = thrown(seed, mode=mode, friction=0.6, restitution=0.3)
    assert np.diff(energy).max() < (1e-8 if mode == "research" else 1e-6) * energy[0]


@settings(max_examples=4)
@given(seeds)
def test_a_bead_on_a_rough_spline_moves_as_scipy_says(seed):
    rng = np.random.default_rng(seed)
    points, mu = np.arange(8) * (0.6 - 0.5j) + rng.uniform(-0.1, 0.1, (8, 2)) @ [1, 1j], rng.uniform(0, 0.2)
    curve = CubicSpline(np.r_[0, np.cumsum(abs(np.diff(points)))], points)

    def across(u, speed):
        along = curve(u, 1)
        return (curve(u, 2) / along).imag / abs(along) * speed**2 + g * along.real / abs(along)

    def rates(_, state):
        along = curve(state[0], 1)
        return state[1] / abs(along), -g * along.imag / abs(along) - mu * abs(across(*state))

    u, speed = solve_ivp(rates, (0, 1), [0, 0.5], "DOP853", rtol=1e-11, atol=1e-12).y[:, -1]
    bead = particle(points[0], mass=1, velocity=xy(0.5 * curve(0, 1) / abs(curve(0, 1))))
    scene = build(bead=bead, wire=Slot(a="bead", path=Path(points=list(map(xy, points))), friction=mu))
    run = atwood.simulate(scene, 1, 1, ["bead.x", "wire.speed", "wire.normal_force"])
    found = [run[name][-1] for name in ("bead.x", "wire.speed", "wire.normal_force")]
    assert found == approx([float(curve(u).real), speed, abs(across(u, speed))], rel=1e-6, abs=1e-6)


def test_a_box_in_a_rough_bowl_has_friction_along_each_corner_s_own_tangent():
    """Both corners run on one circle, so the box turns about its centre as a pendulum with two brakes."""
    mu, half, start = 0.1, math.asin(0.15), -1.0
    reach, inertia = math.cos(half) - 0.05, (0.3**2 + 0.1**2) / 12

    def rates(_, state):
        angle, spin = state
        pushes = [-cmath.rect(1, side * half) * (1 + 1j * mu) for side in (-1, 1)]  # outwards, and onwards
        turns = [
            ((cmath.rect(1, side * half) - reach).conjugate() * push).imag
            for side, push in zip((-1, 1), pushes, strict=True)
        ]
        matrix = [[*(push.real for push in pushes), 0], [*(push.imag for push in pushes), -reach], [*turns, -inertia]]
        return spin, np.linalg.solve(matrix, [-reach * spin**2 - g * math.cos(angle), g * math.sin(angle), 0])[2]

    angle = solve_ivp(rates, (0, 0.7), [start, 0], "DOP853", rtol=1e-12, atol=1e-12).y[0, -1]
    bowl = Body(shape=Curve(sides=sides(-1 + 0j, (1 + 0j, math.pi))), fixed=True, friction=mu)
    block = box(0.3, 0.1, -1j * cmath.rect(reach, start), angle=start, mass=1, friction=mu)
    assert atwood.simulate(build(bowl=bowl, block=block), 0.7, 0.7, "block.angle")["block.angle"][-1] == approx(
        angle, abs=1e-7
    )


def test_a_bead_and_its_free_wire_keep_their_momenta_and_energy():
    path = Path(x="0.5 m * sin(u)", y="0.2 m * sin(2 * u)", from_=0, to=math.tau)  # a figure of eight
    scene = build(
        WEIGHTLESS,
        frame=Body(mass=2, inertia=0.3, position=(0.1, 0), spin=1),
        bead=particle(0.5, mass=1, velocity=(0, 3)),
        wire=Slot(a="bead", b="frame", path=path),
    )
    turning = "0.3 kg*m2 * frame.spin + " + " + ".join(
        f"{n}.mass * ({n}.x * {n}.vy - {n}.y * {n}.vx)" for n in ("frame", "bead")
    )
    run = atwood.simulate(scene, 4, 0.1, ["world.energy", "2 * frame.vy + bead.vy", turning])
    assert all(
        run[name] == approx(run[name][0], rel=1e-8) for name in ("world.energy", "2 * frame.vy + bead.vy", turning)
    )


def test_a_rough_slot_holds_its_bead_and_its_end_stops_it():
    path = Path(x="u * 1 m", y="u^2 * 1 m", from_=-1, to=0.5)
    scene = build(bead=particle(0, mass=1, velocity=(5, 0)), wire=Slot(a="bead", path=path, friction=0.1))
    run = atwood.simulate(scene, 8, 0.001, ["bead.x", "wire.speed", "wire.friction_force"])
    x = run["bead.x"][-1]
    assert run["bead.x"].max() == approx(0.5, abs=1e-5) and run["wire.speed"][-1] < 1e-12 and 0 < abs(2 * x) <= 0.1
    assert run["wire.friction_force"][-1] == approx(g * abs(2 * x) / math.hypot(1, 2 * x))


def test_the_ledger_has_what_friction_on_a_curve_takes():
    path = {"x": "u * 1 m", "y": "u^2 * 1 m", "from": -2, "to": 2}
    scene = build(
        bead=particle(1 + 1j, mass=1),
        wire=Slot(a="bead", path=Path(**path), friction=0.1),
        bowl=Body(shape=Curve(**path), fixed=True, friction=0.1),
        egg=Body(shape=Ellipse(width=0.3, height=0.2), position=(-0.7, 1), mass=1, friction=0.1),
    )
    run = atwood.simulate(scene, 2, 0.1, ["world.energy", "world.dissipated"])
    assert run["world.energy"] + run["world.dissipated"] == approx(2 * g, rel=1e-6) and run["world.dissipated"][-1] > 5


def shaped(shape, at, **fields):
    return Body(shape=shape, position=xy(at), **fields)


ROUGH, QUARTER = {"friction": 5}, (0j, (1 + 1j, math.pi / 2))
JOINS = {
    "a box from a floor onto a track": lambda: build(
        floor=ground(),
        ramp=shaped(Curve(sides=sides(*QUARTER)), 0, fixed=True),
        it=box(0.2, 0.1, -0.5 + 0.05j, mass=1, velocity=(3, 0)),
    ),
    "a ball from a floor onto a solid ramp": lambda: build(
        floor=ground(**ROUGH),
        ramp=shaped(Curve(sides=sides(*QUARTER, 1 + 0j, 0j)), 0, fixed=True, **ROUGH),
        it=disk(0.1, -0.5 + 0.1j, mass=1, velocity=(2, 0), spin=-20, **ROUGH),
    ),
    "a box off the end of a track": lambda: build(
        track=shaped(Curve(sides=sides(-1 + 0j, 0j)), 0, fixed=True),
        it=box(0.2, 0.1, -0.5 + 0.05j, mass=1, velocity=(2, 0)),
    ),
    "an arc over its corner": lambda: build(
        floor=ground(**ROUGH),
        it=shaped(
            Curve(sides=sides(-0.1 + 0j, (0.1 + 0j, 1.0), -0.1 + 0j)),
            0.1j * math.sin(0.8),
            angle=0.8,
            mass=1,
            inertia=0.02,
            **ROUGH,
        ),
    ),
    "an ellipse in a ring": lambda: build(
        hoop=ring(1.1, 1, 0, fixed=True, **ROUGH),
        it=shaped(Ellipse(width=0.4, height=0.3), -0.85j, spin=-2, velocity=(0.3, 0), mass=1, **ROUGH),
    ),
    "an ellipse on an ellipse": lambda: build(
        hill=shaped(Ellipse(width=4, height=1), 0, fixed=True, **ROUGH),
        it=shaped(Ellipse(width=0.6, height=0.15), 0.575j, spin=-1, velocity=(0.075, 0), mass=1, **ROUGH),
    ),
}


@pytest.mark.parametrize("name", JOINS)
def test_no_energy_is_lost_at_a_join(name):
    run = atwood.simulate(JOINS[name](), 1.8, 0.01, ["world.energy", "it.speed"])
    assert np.ptp(run["world.energy"]) < 2e-7 and np.ptp(run["it.speed"]) > 0.01


def test_a_ball_that_is_too_large_for_a_valley_rests_on_both_sides():
    valley = shaped(Curve(x="u * 1 m", y="u^2 * 1 m", from_=-2, to=2), 0, fixed=True)
    simulation = atwood.Simulation(build(valley=valley, ball=disk(0.8, 1.2j, mass=1)))
    simulation.step(240)
    assert simulation.measure("ball.y") == approx(0.8**2 + 0.25)
    assert [each.normal_force for each in simulation.contacts()] == approx([0.8 * g] * 2)


def test_a_bullet_does_not_pass_through_a_thin_track():
    wave = shaped(Curve(x="u * 1 m", y="0.3 m * sin(u)", from_=-3, to=3), 0, fixed=True)
    shot = disk(0.001, -0.5 + 2j, mass=1, velocity=(100, -500), restitution=1)
    chip = box(0.02, 0.001, 0.5 - 2j, mass=1, velocity=(50, 300), angle=0.1, restitution=1)
    run = atwood.simulate(build(WEIGHTLESS, wave=wave, shot=shot, chip=chip), 0.02, 0.02, ["shot.y", "chip.y"])
    assert run["shot.y"][-1] > 2 and run["chip.y"][-1] < -2


@pytest.mark.parametrize(
    "shape", [atwood.Box(width=0.07, height=0.07), Ellipse(width=0.09, height=0.06)], ids=["box", "ellipse"]
)
def test_a_crowd_stays_in_a_thin_bowl(shape):
    grains = {
        f"b{i}": shaped(shape, complex(-0.45 + 0.1 * (i % 10), 0.4 + 0.1 * (i // 10)), mass=0.1, friction=0.4)
        for i in range(60)
    }
    bowl = shaped(Curve(x="u * 1 m", y="u^2 * 1 m", from_=-2, to=2), 0, fixed=True, friction=0.4)
    simulation = atwood.Simulation(build(World(mode="sandbox"), bowl=bowl, **grains))
    simulation.step(120)
    x, y, _ = simulation.poses()[1:].T
    assert (y > x**2 + 0.02).all() and y.max() < 0.7


@pytest.mark.parametrize("lesson", ["roller_coaster", "geneva_drive"])
def test_a_run_is_the_same_however_it_is_sampled_and_resumed(lesson, tmp_path):
    scene = atwood.load(pathlib.Path(__file__).parents[2] / f"examples/{lesson}.json")
    unbroken, saved = atwood.Simulation(scene), atwood.Simulation(scene)
    for _ in range(5):
        unbroken.step(150)
        saved.step(150)
        saved.save(tmp_path / "later.json")
        saved = atwood.Simulation(atwood.load(tmp_path / "later.json"))
    assert saved.poses().tobytes() == unbroken.poses().tobytes()
    name = unbroken.body_names[-1]
    assert atwood.simulate(scene, unbroken.time, unbroken.time / 77, f"{name}.vx")[f"{name}.vx"][
        -1
    ] == unbroken.measure(f"{name}.vx")


@pytest.mark.parametrize(("mode", "most"), [("research", 1e-9), ("sandbox", 1e-6)])
def test_two_points_of_contact_merge_under_an_oval_that_nearly_fits_its_hollow(mode, most):
    bowl = shaped(Curve(x="u * 1 m", y="(1.2364 * u^2 + 0.01 * cos(5 * u)) * 1 m", from_=-2, to=2), 0, fixed=True)
    oval = shaped(Ellipse(width=0.53518, height=0.229725), -0.24193 + 0.75j, mass=1, angle=-0.99822, spin=-0.28027)
    energy = atwood.simulate(build(World(mode=mode), bowl=bowl, oval=oval), 1.5, 1 / 60, "world.energy")["world.energy"]
    assert np.diff(energy).max() < most * energy[0]


@pytest.mark.parametrize("count", [1, 21, 33])
def test_fast_boxes_do_not_pass_through_a_track_in_long_steps(count):
    box = {"shape": {"kind": "box", "width": 0.07, "height": 0.07}, "mass": 0.1, "friction": 0.4}
    bodies = {
        f"b{i}": box | {"position": [0.1 * (i % 10) - 0.3, 1.5 + 0.1 * (i // 10)], "angle": i} for i in range(count)
    }
    bowl = {"shape": {"kind": "curve", "x": "u * 1 m", "y": "u^2 * 1 m", "from": -2, "to": 2}, "fixed": True}
    scene = atwood.Scene.from_dict({"format": 1, "world": {"mode": "sandbox"}, "bodies": bodies | {"bowl": bowl}})
    simulation = atwood.Simulation(scene)
    simulation.stop_at(1)
    x, y, _ = simulation.poses()[:count].T
    assert (y > x**2).all()
