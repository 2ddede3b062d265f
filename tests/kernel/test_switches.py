"""Switches that would flip without end hold the motion on themselves (Filippov's sliding mode)."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import atwood


def scene_of(variables=None, force=None, velocity=(0, 0), **more):
    elements = {"push": {"kind": "force", "a": "cart", "force": force or [0, 0]} | more.pop("push", {})}
    data = {"format": 1, "world": {"gravity": [0, 0]}, "bodies": {"cart": {"mass": 1, "velocity": velocity}}}
    return atwood.Scene.from_dict(data | {"elements": elements, "variables": variables or {}} | more)


def ends(scene, until, *measures):
    run = atwood.simulate(scene, until, until, measures)
    assert not run.warnings
    return [run[name][-1] for name in measures]


def thermostat(target="20", slow=1.0):
    level = {"start": 10, "rate": f"(heat - level) / {slow} s"}
    return scene_of({"heat": f"level < {target} ? 50 : 0", "level": level})


@pytest.mark.parametrize("slow", [1e-6, 1e-2, 1, 30])
def test_a_thermostat_with_no_gap_holds_its_level_at_the_mean_heat(slow):
    reached = math.log(4 / 3) * slow
    found = ends(thermostat(slow=slow), slow, "level", "heat", "when(level >= 20)", "integral(heat)", "rms(heat)")
    square = (2500 * reached + 1000 * (slow - reached)) / slow
    assert found == pytest.approx([20, 20, reached, 50 * reached + 20 * (slow - reached), math.sqrt(square)], rel=1e-7)


def test_it_follows_a_set_point_until_it_cannot_and_catches_one_that_jumps():
    """On 10 + 20 t it needs a heat of 30 + 20 t, which runs out at t = 1."""
    assert ends(thermostat("10 + 20 * t / 1 s"), 2, "level") == pytest.approx([50 - 20 / math.e], rel=1e-8)
    back = thermostat("(t < 1 s ? 20 : 19.99)")
    assert ends(back, 2, "when(t > 1 s && level <= 19.99)") == pytest.approx([1 + math.log(20 / 19.99)], rel=1e-8)


def test_an_empty_tank_fills_only_once_more_comes_in_than_can_go_out():
    tank = {"level": {"start": 0, "rate": "t / 1 s^2 - (level > 0 ? 0.7 / 1 s : 0)"}}
    found = ends(scene_of(tank), 2, "level", "when(level > 0)", "lowest(level)")
    assert found[0] == pytest.approx(1.3**2 / 2, rel=1e-8)
    assert found[1:] == pytest.approx([0.7, 0], abs=1e-6)


@pytest.mark.parametrize("law", ["sign(cart.vx^3)", "sign(cart.vx * abs(cart.vx))", "sign(sin(cart.vx * 1 s/m))"])
@pytest.mark.parametrize("speed", [0, 0.1])
def test_any_form_of_a_switch_holds(law, speed):
    found = ends(scene_of(force=[f"1 N - 2 N * {law}", 0], velocity=(speed, 0)), 1, "cart.x")
    assert found == pytest.approx([speed**2 / 2], abs=1e-10)


def test_a_dead_zone_in_the_plane_lets_a_pushed_puck_creep_round_to_the_push():
    """On the circle of speed s, the angle to a push f obeys s·dθ/dt = -f·sin θ."""
    rub = [f"(cart.speed > 0.5 m/s ? -2 N * cart.v{k} / cart.speed : 0) + {f} N" for k, f in (("x", 0.4), ("y", 0))]
    angle = 2 * math.atan(math.tan(0.5) * math.exp(-0.8 * 2))
    found = ends(scene_of(force=rub, velocity=(0.5 * math.cos(1), 0.5 * math.sin(1))), 2, "cart.vx", "cart.vy")
    assert found == pytest.approx([0.5 * math.cos(angle), 0.5 * math.sin(angle)], rel=1e-8)


def test_a_force_that_is_active_below_a_speed_holds_that_speed():
    scene = scene_of(force=[4, 0], push={"active_when": "cart.vx < 2 m/s"}, world={"gravity": [-1, 0]})
    assert ends(scene, 2, "cart.x", "push.fx") == pytest.approx([10 / 3, 1], rel=1e-8)


def test_a_pump_holds_the_energy_at_which_it_cuts_out():
    """The mean of its push then makes up for the drag, and the swing goes on as a free one."""
    law = "((world.energy < 2 J ? 3 : 0) - 0.5) * 1 N*s/m * cart.vx"
    scene = scene_of(force=[law, 0], velocity=(2, 0))
    scene.add("spring", atwood.Spring(a="cart", at_a=(0, 0), at_b=(-9, 0), stiffness=4))
    assert ends(scene, 1, "cart.x", "push.fx") == pytest.approx([math.sin(2), 0], abs=1e-8)


def test_two_switches_hold_at_once_and_a_side_with_no_value_is_never_read():
    both = {"a": "((a < 1 ? 5 : 0) - a + b / 2)", "b": "((a + b < 3 ? 9 : 0) - b)", "c": "(c > 0 ? -sqrt(c) : 0)"}
    variables = {name: {"start": 0.25, "rate": f"{rate} / 1 s"} for name, rate in both.items()}
    assert ends(scene_of(variables), 2, *both, "when(c < 0.01)") == pytest.approx([1, 2, 0, 0.8], abs=1e-8)


def test_a_switch_that_is_not_known_to_slide_is_followed_with_a_warning():
    with pytest.warns(atwood.AccuracyWarning, match="kept switching"):
        run = atwood.simulate(scene_of({"a": {"start": 1.99, "rate": "(1.5 - floor(a)) / 1 s"}}), 0.05, 0.05, "a")
    assert run["a"][-1] == pytest.approx(2, abs=1e-4)


def test_a_rate_shares_the_switch_of_a_force_that_is_friction():
    fuel = {"on": "cart.vx < 2 m/s ? 1 : 0", "fuel": {"start": 0, "rate": "on / 1 s"}}
    scene = scene_of(fuel, ["4 N * on - 1 N", 0])
    assert ends(scene, 2, "fuel", "on", "integral(on)") == pytest.approx([1, 0.25, 1], rel=1e-6)


def limited(gain, reset, drag, limit, test="abs(wanted) < {0} N"):
    variables = {
        "error": "1 m/s - cart.vx",
        "wanted": f"{gain} N*s/m * error + {reset} N/m * lag",
        "lag": {"start": "0 m", "rate": f"{test.format(limit)} ? error : 0"},
    }
    return scene_of(variables, [f"clamp(wanted, -{limit} N, {limit} N) - {drag} N*s/m * cart.vx", 0])


@pytest.mark.parametrize("seed", range(6))
def test_a_controller_that_stops_its_integral_at_a_limit_agrees_with_its_phases(seed):
    """It pushes at its limit, with the integral stopped and then sliding, until the integral cannot keep up."""
    gain, reset, drag, limit = np.random.default_rng(seed).uniform((2, 20, 0.1, 0.9), (4, 40, 0.4, 1.5)).tolist()
    speed = (reset - gain * limit) / (reset - gain * drag)  # at which reset·error = gain·acceleration
    time, lag = -math.log(1 - drag * speed / limit) / drag, (limit - gain * (1 - speed)) / reset

    def rates(t, state):
        return [gain * (1 - state[0]) + reset * state[1] - drag * state[0], 1 - state[0]]

    expected = solve_ivp(rates, (time, 2), [speed, lag], "DOP853", rtol=1e-12, atol=1e-14).y[:, -1]
    test = ["abs(wanted) < {0} N", "clamp(wanted, -{0} N, {0} N) == wanted", "!(wanted > {0} N && error > 0)"][seed % 3]
    assert ends(limited(gain, reset, drag, limit, test), 2, "cart.vx", "lag") == pytest.approx(expected, abs=1e-8)


def test_samples_and_saving_leave_a_sliding_mode_alone(tmp_path):
    scene, names = limited(3, 30, 0.2, 1), ["cart.vx", "lag"]
    whole, simulation = ends(scene, 2, *names), atwood.Simulation(scene)
    simulation.step(190)
    simulation.save(tmp_path / "saved.json")
    sampled = atwood.simulate(scene, 2, 0.0071, [*names, "push.fx"])
    assert [sampled[name][-1] for name in names] == ends(atwood.load(tmp_path / "saved.json"), 2, *names) == whole


def filippov(field, switch, gradient, start, times):
    """By DOP853, from event to event. A state has the time last, and `field` takes the side as 0 or 1."""

    def slopes(y):
        return [gradient(y) @ field(y, side) for side in (0, 1)]

    def sliding(t, y):
        below, above = slopes(y)
        return field(y, 0) + below / (below - above) * (field(y, 1) - field(y, 0))

    def event(function):
        function.terminal, function.direction = True, -1
        return function

    state, side, found, slid = np.array([*start, 0.0]), int(switch([*start, 0.0]) > 0), [], 0.0
    while len(found) < len(times):
        if side is None:
            rates, events = sliding, [event(lambda t, y: slopes(y)[0]), event(lambda t, y: -slopes(y)[1])]
        else:
            rates = lambda t, y, side=side: field(y, side)  # noqa: E731
            events = [event(lambda t, y, side=side: (2 * side - 1) * switch(y) + 1e-11)]
        span, options = (state[-1], times[-1]), {"rtol": 1e-12, "atol": 1e-14, "max_step": 0.02, "dense_output": True}
        path = solve_ivp(rates, span, state, "DOP853", events=events, **options)
        found += [path.sol(t) for t in times[len(found) :] if t <= path.t[-1]]
        state, slid = path.y[:, -1], slid + np.ptp(path.t) * (side is None)
        below, above = slopes(state)
        side = len(path.t_events[1]) if side is None else None if above < 0 < below else 1 - side
    return np.array(found).T, slid


def relay(seed):
    """An oscillator and a variable, of which either or both have a switch on a curved surface. Returns the error."""
    random = np.random.default_rng(seed)
    length, time = (10 ** random.uniform((-9, -12), (6, 0))).tolist()
    k, c, p, w, a, b, d, e = random.uniform(0.3, 2, 8).tolist()
    push, fill = [(2 * a, 0), (0, 3 * b), (2 * a, 3 * b)][seed % 3]
    x, v, t = f"(cart.x / {length} m)", f"(cart.vx / {length / time} m * 1 s)", f"(t / {time} s)"
    side = f"({d} * {x} + {v} + 0.2 * {v}^3 + {e} * z > 0.5 * sin({w} * {t}) ? 0.5 : -0.5)"
    force = f"{length / time**2} N * ({p} * cos({t}) - {k} * {x} - {0.2 * c} * {v} - {push} * {side})"
    variables = {"z": {"start": 1, "rate": f"({x} - {c} * z - {fill} * {side}) / {time} s"}}

    def field(y, side):
        x, v, z, t = y
        return np.array(
            [v, p * math.cos(t) - k * x - 0.2 * c * v - push * (side - 0.5), x - c * z - fill * (side - 0.5), 1]
        )

    times = np.linspace(0, 8, 9)
    expected, slid = filippov(
        field,
        lambda y: d * y[0] + y[1] + 0.2 * y[1] ** 3 + e * y[2] - 0.5 * math.sin(w * y[3]),
        lambda y: np.array([d, 1 + 0.6 * y[1] ** 2, e, -0.5 * w * math.cos(w * y[3])]),
        (0, 0, 1),
        times,
    )
    run = atwood.simulate(scene_of(variables, [force, 0]), times=list(times * time), measure=[x, v, "z"])
    assert not run.warnings
    return max(abs(run[name] - row).max() / np.ptp(row) for name, row in zip((x, v, "z"), expected, strict=False)), slid


def test_random_relays_agree_with_an_integration_from_event_to_event():
    errors, slid = zip(*map(relay, range(6)), strict=True)
    assert max(errors) < 1e-7
    assert sum(slid) > 10


def on_floor(force=0, speed=0, variables=None, **push):
    """A block of 1 kg, whose friction is 5 N at rest and 3 N once it slides."""
    surface = {"friction": 0.5, "kinetic_friction": 0.3}
    block = {"shape": {"kind": "box", "width": 0.4, "height": 0.1}, "position": [0, 0.05], "velocity": [speed, 0]}
    bodies = {"floor": {"shape": {"kind": "plane"}} | surface, "cart": block | surface | {"mass": 1}}
    return scene_of(variables, [force, 0], world={"gravity": [0, -10]}, bodies=bodies, push=push)


@pytest.mark.parametrize("moving", ["cart.speed > 0", "cart.vx != 0", "abs(cart.vx) > 0", "sign(cart.vx) > 0.5"])
def test_a_block_that_friction_has_stopped_has_no_speed_for_a_switch(moving):
    clock = {"clock": {"start": "0 s", "rate": f"{moving} ? 1 : 0"}}
    found = ends(on_floor(speed=1, variables=clock), 1, "clock", f"{moving} ? 1 : 0")
    assert found == pytest.approx([1 / 3, 0], abs=1e-8)


def test_a_block_that_starts_stuck_stays_so_until_its_resting_force_frees_it():
    assert ends(on_floor("3 N + 2.9 N * sign(cart.vx)"), 1, "cart.x") == pytest.approx([0], abs=1e-12)
    ramp = on_floor("5 N/s * t - (cart.speed > 0 ? 1 N : 0)")
    assert ends(ramp, 2, "cart.vx") == pytest.approx([2.5 * 3 - 4], rel=1e-7)
    pull = {"pull": {"start": "0 N", "rate": "cart.speed > 0 ? 0 : 5 N/s"}}
    assert ends(on_floor("pull", variables=pull), 2, "pull", "cart.vx") == pytest.approx([5, 2], rel=1e-7)


def test_a_force_and_a_rate_share_a_switch_that_they_never_reach():
    heat = {"drag": "-0.5 kg/m * cart.vx^2 * sign(cart.vx)", "heat": {"start": "0 J", "rate": "-drag * cart.vx"}}
    assert ends(scene_of(heat, ["drag", 0], (3, 0)), 1, "heat") == pytest.approx([(9 - 1.2**2) / 2], rel=1e-8)


def test_the_work_of_a_force_that_is_switched_off_by_its_own_doing():
    scene = on_floor(7, active_when="cart.vx < 1 m/s")
    assert ends(scene, 1, "push.work", "cart.x") == pytest.approx([0.5 + 3 * 0.875, 0.875], rel=1e-7)


def test_a_tank_stays_full_on_the_trickle_from_one_that_is_empty():
    """Both slide at once, and the second's rate is a product of the two switches."""
    tanks = {
        "flow": "upper > 0 ? 0.5 / 1 s : 0",
        "upper": {"start": 0.3, "rate": "0.2 / 1 s - flow"},
        "lower": {"start": 0, "rate": "(lower < 0.2 ? flow : 0) - 0.1 / 1 s"},
    }
    found = ends(scene_of(tanks), 2, "upper", "lower", "flow", "lower < 0.2 ? flow : 0")
    assert found == pytest.approx([0, 0.2, 0.2, 0.1], abs=1e-8)


def test_the_ledger_closes_while_a_pump_rests_at_its_energy():
    """Round-off would take the energy out of the switch's band, and the pump would then seem to push."""
    pump = atwood.Torque(a="bob", torque="2 N*m * sign(-world.energy * bob.spin)")
    scene = atwood.Scene()
    scene.add("bob", atwood.Body(mass=1, inertia=0.1, position=(0.1, -1)))
    scene.add("pin", atwood.Pin(a="bob", at=(0, 0)))
    scene.add("pump", pump)
    assert ends(scene, 5, "world.energy", "world.work") == pytest.approx([0, 9.81], abs=1e-6)


def test_a_brake_lets_go_once_friction_holds_the_block_and_a_drag_waits_until_it_moves():
    found = ends(on_floor("cart.vx > 0 ? -10 N : 0", 3), 1, "push.fx", "cart.friction_force", "integral(push.fx)")
    assert found == pytest.approx([0, 0, -30 / 13], abs=1e-7)
    assert ends(on_floor("5.5 N - (cart.vx > 0 ? 1 N : 0)"), 1, "cart.x") == pytest.approx([0.75], rel=1e-8)


def test_rest_may_have_a_law_of_its_own_and_a_guard_keeps_a_division_from_zero():
    stiction = "2 N/s * t - (cart.vx == 0 ? clamp(2 N/s * t, -4 N, 4 N) : 3 N * sign(cart.vx))"
    assert ends(scene_of(force=[stiction, 0]), 3, "cart.vx") == pytest.approx([2], rel=1e-7)
    drive = scene_of(force=["cart.vx > 2 m/s ? 8 W / cart.vx : 4 N", 0])
    assert ends(drive, 3, "cart.vx") == pytest.approx([math.sqrt(44)], rel=1e-8)


def test_a_switch_slides_from_rest_under_a_load_that_grows_from_nothing():
    scene = scene_of(force=["3 N/s * t - 2 N * sign(sin(cart.vx * 1 s/m))", 0])
    assert ends(scene, 1, "cart.vx") == pytest.approx([1 / 6], rel=1e-7)


def test_a_motor_that_holds_its_speed_in_space_reports_its_torque_without_a_warning():
    scene = atwood.Scene(world=atwood.World(gravity=(0, 0)))
    scene.add("wheel", atwood.Body(mass=1, inertia=0.5))
    scene.add("axle", atwood.Pin(a="wheel", at=(0, 0), motor=atwood.PinMotor(speed="100 rpm")))
    scene.add("load", atwood.Torque(a="wheel", torque="1 N*m * sin(5 rad/s * t)"))
    assert ends(scene, 1, "highest(axle.motor_torque)") == pytest.approx([1], rel=1e-9)


def test_a_drive_that_divides_by_the_speed_leaves_a_body_at_rest():
    scene = on_floor("cart.vx > 0 ? 8 W / cart.vx : 0")
    assert ends(scene, 0.1, "cart.x", "push.fx") == pytest.approx([0, 0], abs=1e-12)
