"""Variables, events, switches and tables, against formulas and an independent integration."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.interpolate import CubicSpline

import atwood

G = 9.81
WEIGHTLESS = {"gravity": [0, 0]}


def scene_of(**fields):
    return atwood.Scene.from_dict({"format": 1, **fields})


def ends(scene, until, *measures, **more):
    run = atwood.simulate(scene, until, until, measures, **more)
    assert not run.warnings
    return [run[name][-1] for name in measures]


def pushed(force, mass=1, velocity=0, **fields):
    push = {"kind": "force", "a": "cart", "force": [force, 0]} | fields.pop("push", {})
    cart = {"mass": mass, "velocity": [velocity, 0]}
    return scene_of(
        world=WEIGHTLESS | fields.pop("world", {}), bodies={"cart": cart}, elements={"push": push}, **fields
    )


@pytest.mark.parametrize("mode", ["research", "sandbox"])
@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_a_tank_drains_with_no_body_in_the_scene(size, mode):
    level = {"start": f"{size} m", "rate": f"-0.5 * sqrt(level * {size} m) / 1 s"}
    found = ends(scene_of(variables={"level": level}, world={"mode": mode}), 3, "level")
    assert found == pytest.approx([size / 16], rel=1e-9 if mode == "research" else 1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_a_controlled_motor_matches_another_integration(seed):
    inductance, gain, reset, most = np.random.default_rng(seed).uniform([-5, 0.5, 1, 3], [-1, 2, 9, 9])
    inductance = 10**inductance
    variables = {
        "miss": "20 rad/s - rotor.spin",
        "sum": {"start": 0, "rate": "miss"},
        "volts": f"clamp({gain} V*s * miss + {reset} V * sum, -{most} V, {most} V)",
        "current": {"start": "0 A", "rate": f"(volts - 2 ohm * current - 0.1 V*s * rotor.spin) / {inductance} H"},
    }
    elements = {"axle": {"kind": "pin", "a": "rotor", "at": [0, 0]}}
    elements["field"] = {"kind": "torque", "a": "rotor", "torque": "0.1 N*m/A * current"}
    scene = scene_of(variables=variables, bodies={"rotor": {"mass": 1, "inertia": 0.002}}, elements=elements)

    def rates(_, state):
        spin, total, current = state
        volts = np.clip(gain * (20 - spin) + reset * total, -most, most)
        return [50 * current, 20 - spin, (volts - 2 * current - 0.1 * spin) / inductance]

    exact = solve_ivp(rates, (0, 0.5), [0, 0, 0], "LSODA", rtol=1e-12, atol=1e-12).y[:, -1]
    assert ends(scene, 0.5, "rotor.spin", "sum", "current") == pytest.approx(exact, rel=1e-7, abs=1e-8)


def test_a_rate_may_read_a_force_and_set_a_motor():
    variables = {"pace": {"start": "0 m/s", "rate": "(3 N - rail.motor_force) / 10 kg"}}
    rail = {"kind": "slider", "a": "cart", "axis": [1, 0], "motor": {"speed": "pace"}}
    spring = {"kind": "spring", "a": "cart", "at_b": [-1, 0], "stiffness": 12}
    scene = scene_of(variables=variables, bodies={"cart": {"mass": 2}}, elements={"rail": rail, "spring": spring})
    assert ends(scene, 1, "cart.x") == pytest.approx([(1 - math.cos(1)) / 4], rel=1e-7)  # 12 a = 3 - 12 x


def test_a_force_may_read_summaries():
    assert ends(pushed("-8 N/m/s * integral(cart.vx) * 1 s", 2, 1), 1, "cart.x") == pytest.approx(
        [math.sin(2) / 2], rel=1e-9
    )
    timed = pushed("t > when(cart.x > 1 m) + 0.25 s ? -1 N : 0", velocity=2)
    assert ends(timed, 1, "cart.vx") == pytest.approx([1.75], rel=1e-9)
    # It swings out as on a spring, and is then pulled back by the force of its furthest point.
    held = pushed("-4 N/m * highest(cart.x)", velocity=1)
    assert ends(held, 2, "cart.vx") == pytest.approx([-2 * (2 - math.pi / 4)], rel=1e-8)
    assert ends(pushed("(1 J - push.work) / 1 m", 1, 1), 1, "push.work + exp(-cart.x / 1 m) * 1 J") == pytest.approx(
        [1]
    )
    with pytest.raises(atwood.SimulationError, match="may have no value yet"):
        ends(pushed("when(t > 1 s, 1 N)"), 2, "cart.x")


def bounces():
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "position": [0, 1.1], "mass": 2, "restitution": 0.8}
    variables = {
        "count": {"start": 0, "set": [{"when": "ball.vy > 0", "to": "count + 1"}]},
        "latest": {"start": "0 s", "set": [{"when": "ball.vy > 0", "to": "t"}]},
        "path": {"start": 0, "rate": "ball.speed"},
        "top": "highest(ball.y, count >= 2)",
    }
    return scene_of(
        variables=variables, bodies={"floor": {"shape": {"kind": "plane"}, "restitution": 0.8}, "ball": ball}
    )


def test_events_count_bounces():
    third = math.sqrt(2 / G) * (1 + 2 * 0.8 + 2 * 0.64)
    assert ends(bounces(), 2, "count", "latest", "top") == pytest.approx([3, third, 0.1 + 0.8**4], rel=1e-8)
    assert ends(bounces(), 9, "path", stop="count == 3") == pytest.approx([1 + 2 * 0.64 + 2 * 0.64**2], rel=1e-8)


def test_a_thermostat_switches_at_its_two_levels():
    heater = {
        "start": "false",
        "set": [{"when": "room < 290 K", "to": "true"}, {"when": "room > 292 K", "to": "false"}],
    }
    room = {"start": "289 K", "rate": "((heater ? 300 K : 280 K) - room) / 1 s"}
    found = ends(
        scene_of(variables={"heater": heater, "room": room}), 3, "period(room)", "highest(room)", "when(!heater)"
    )
    assert found == pytest.approx([math.log(1.2) + math.log(1.25), 292, math.log(11 / 8)], rel=1e-8)


def test_events_that_never_end_are_a_fault():
    flag = {"start": "true", "set": [{"when": "flag", "to": "false"}, {"when": "!flag", "to": "true"}]}
    with pytest.raises(atwood.InputError, match="set each other off"):
        atwood.Simulation(scene_of(variables={"flag": flag}))


def test_events_that_chatter_are_followed_with_a_warning():
    relay = {"start": "false", "set": [{"when": "cart.vx < 0", "to": "true"}, {"when": "cart.vx > 0", "to": "false"}]}
    scene = pushed("on ? 1 N : 0", velocity=0.1, variables={"on": relay}, world={"gravity": [-0.5, 0]})
    with pytest.warns(atwood.AccuracyWarning, match="too often"):
        assert abs(atwood.simulate(scene, 0.5, 0.5, "cart.vx")["cart.vx"][-1]) < 1e-2


def test_samples_and_saving_leave_events_alone(tmp_path):
    names = ["ball.y", "count", "latest", "path", "top"]
    whole = atwood.simulate(bounces(), 2, 2, names)
    simulation = atwood.Simulation(bounces())
    simulation.step(290)
    simulation.save(tmp_path / "saved.json")
    for run in (
        atwood.simulate(bounces(), 2, 0.00071, names),
        atwood.simulate(atwood.load(tmp_path / "saved.json"), 2, 2, names),
    ):
        assert [run[name][-1] for name in names] == [whole[name][-1] for name in names]
    simulation.add("other", atwood.Body(mass=1, position=(5, 5)))
    simulation.stop_at(2)
    assert [simulation.measure(name) for name in names] == pytest.approx([whole[name][-1] for name in names], rel=1e-7)


def test_an_event_just_after_a_step_does_not_shake_a_heap():
    box = {"shape": {"kind": "box", "width": 0.2, "height": 0.2}, "mass": 1, "friction": 0.5}
    pile = {f"b{i}": box | {"position": [0.21 * (i % 6) + 0.03 * (i // 6), 0.12 + 0.23 * (i // 6)]} for i in range(60)}
    push = {"kind": "force", "a": "b0", "force": [1, 0], "active_when": "t > 0.3 s"}
    floor = {"shape": {"kind": "plane"}, "friction": 0.5}
    scene = scene_of(world={"mode": "sandbox"}, bodies=pile | {"floor": floor}, elements={"push": push})
    energy = atwood.simulate(scene, 0.5, 0.1, "world.energy")["world.energy"]
    assert energy.max() <= energy[0]


def test_a_parachute_opens_at_a_height():
    chute = {"kind": "drag", "a": "diver", "linear": 4, "active_when": "diver.y < -5 m"}
    speed, fall = math.sqrt(10 * G), math.sqrt(10 / G)
    found = ends(scene_of(bodies={"diver": {"mass": 2}}, elements={"chute": chute}), 2, "diver.vy")
    assert found == pytest.approx([-G / 2 - (speed - G / 2) * math.exp(-2 * (2 - fall))], rel=1e-9)


def test_a_clutch_takes_hold_where_its_bodies_are(tmp_path):
    bodies = {
        "a": {"mass": 1, "inertia": 1, "velocity": [1, 0], "spin": 3},
        "b": {"mass": 3, "inertia": 2, "position": [0, 1]},
    }
    clutch = {"kind": "weld", "a": "a", "b": "b", "at": [0, 0], "active_when": "t > 1 s && t < 3 s"}
    simulation = atwood.Simulation(scene_of(world=WEIGHTLESS, bodies=bodies, elements={"clutch": clutch}))
    simulation.step(360)
    simulation.add("far", atwood.Body(fixed=True, position=(9, 9)))
    simulation.step(120)
    spin = (3 + 0.75) / (3 + 0.75 * 2)  # the angular momentum about their centre, over their inertia about it
    names = "a.spin", "b.spin", "hypot(a.x - b.x, a.y - b.y)", "world.px", "world.lost_to_impacts + world.energy"
    assert [simulation.measure(name) for name in names] == pytest.approx([spin, spin, math.sqrt(2), 1, 5], rel=1e-9)
    simulation.step(480)
    simulation.save(tmp_path / "saved.json")
    assert atwood.Simulation(atwood.load(tmp_path / "saved.json")).measure("clutch.fx") == 0


def test_bodies_collide_once_their_joint_is_released():
    box = {"shape": {"kind": "box", "width": 1, "height": 0.2}}
    bodies = {"table": box | {"fixed": True}, "lid": box | {"position": [0, 0.5], "mass": 1}}
    latch = {"kind": "weld", "a": "lid", "b": "table", "at": [0, 0.3], "release_when": "t > 0.2 s"}
    found = ends(scene_of(bodies=bodies, elements={"latch": latch}), 1, "lid.y", "when(lid.normal_force > 0)")
    assert found == pytest.approx([0.2, 0.2 + math.sqrt(0.6 / G)], rel=1e-8)


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("count", [2, 3, 4, 300])
def test_a_force_from_a_table_gives_the_area_under_it(count, smooth):
    rng = np.random.default_rng(count)
    x, y = np.sort([0, 1000, *rng.uniform(0, 1000, count - 2)]), rng.uniform(0, 5, count)
    scene = pushed("thrust(t)", tables={"thrust": {"x": x, "y": y, "x_unit": "ms", "y_unit": "N", "smooth": smooth}})
    area = (CubicSpline(x, y).integrate(0, 1000) if smooth else np.trapezoid(y, x)) / 1000
    assert ends(scene, 1, "cart.vx", "integral(thrust(t))") == pytest.approx([area, area], rel=1e-8)


def test_a_table_holds_repeats_or_fails_beyond_its_ends():
    table = {"x": [0, 1, 3, 4], "y": [1, 3, 0, 1], "x_unit": "m", "y_unit": "N"}
    for more, exact in (
        ({"outside": "hold"}, lambda x: np.interp(x, table["x"], table["y"])),
        ({"outside": "repeat"}, lambda x: np.interp(x % 4, table["x"], table["y"])),
        ({"outside": "repeat", "smooth": True}, CubicSpline(table["x"], table["y"], bc_type="periodic")),
    ):
        scene = pushed(0, velocity=1, tables={"f": table | more})
        run = atwood.simulate(scene, 15, 0.37, "f(cart.x - 5 m)")
        assert run["f(cart.x - 5 m)"] == pytest.approx(exact(run["t"] - 5), abs=1e-9)
        assert scene.tables["f"].value_at("f", -2.5) == pytest.approx(exact(-2.5))
    with pytest.raises(
        atwood.SimulationError, match=r'elements.push.*"f" is read at 4(\.0+\d+)? m at t = .*outside its 0 to 4 m'
    ):
        ends(pushed("f(cart.x)", tables={"f": table}), 9, "cart.x")


def test_a_body_driven_by_a_straight_table_throws_what_it_carries():
    lift = {"shape": {"kind": "box", "width": 1, "height": 0.2}, "motion": {"y": "rise(t)"}}
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "position": [0, 0.2], "mass": 1}
    rise = {"x": [0, 0.1, 0.6], "y": [0, 0, 1], "x_unit": "s", "y_unit": "m", "outside": "hold"}
    scene = scene_of(tables={"rise": rise}, bodies={"lift": lift, "ball": ball})
    assert ends(scene, 0.9, "highest(ball.y)", "lift.work") == pytest.approx([1.2 + 2 / G, G + 4], rel=1e-8)


def test_a_table_is_made_from_measured_data(tmp_path):
    (tmp_path / "thrust.csv").write_text("t [ms],F [kN]\n0,0\n100,\n500,2\n1000,0\n")
    scene = pushed(0)
    scene.add("thrust", atwood.Lookup.from_table(atwood.read_table(tmp_path / "thrust.csv")))
    scene.add("total", atwood.Variable(value="integral(thrust(t))"))
    assert ends(atwood.Scene.from_dict(scene.to_dict()), 1, "total") == pytest.approx([1000])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"variables": {"a": "b", "b": "a"}}, "depends on itself"),
        ({"variables": {"a": {"rate": 1}}}, r"variables.a.start: missing"),
        ({"variables": {"a": {"value": 1, "start": 1}}}, r"variables.a.start: it has a .value"),
        ({"variables": {"a": {"start": "1 m", "rate": "2 m"}}}, r"variables.a.rate: .* is a length; give a speed"),
        ({"variables": {"a": {"start": "cart.x"}}}, "changes during a run"),
        ({"variables": {"a": {"start": "true", "rate": 1}}}, "a condition has none"),
        ({"variables": {"a": {"start": 0, "set": [{"when": "t", "to": 1}]}}}, r"set\[0\].when: .* not a condition"),
        ({"variables": {"a": {"start": "0 m", "set": [{"when": "t > 0", "to": "t"}]}}}, r"set\[0\].to: .* is a time"),
        ({"variables": {"cart": 1}}, "same name"),
        ({"variables": {"m": "2 kg"}, "mass": "m"}, "changes during a run"),
        ({"push": {"release_when": "cart.x"}}, r"elements.push.release_when: .* not a condition"),
        ({"tables": {"f": {"x": [0, 1, 1], "y": [0, 1, 2]}}}, r"tables.f.x\[2\]: 1 is not above"),
        ({"tables": {"f": {"x": [0, 1], "y": [0]}}}, r"tables.f.y: it has 1 values"),
        ({"tables": {"f": {"x": [0], "y": [0]}}}, "at least 2"),
        ({"tables": {"f": {"x": [0, 1], "y": [0, 1], "x_unit": "furlong"}}}, r"tables.f.x_unit"),
        ({"tables": {"f": {"x": range(100_001), "y": [0]}}}, "tables.f.x"),
        ({"tables": {"f": {"x": [0, 1], "y": [0, 1], "x_unit": "m"}}, "variables": {"a": "f(t)"}}, "f takes a length"),
    ],
)
def test_what_does_not_fit_is_refused(fields, message):
    with pytest.raises(atwood.InputError, match=message):
        pushed(0, **fields)


@pytest.mark.parametrize("lag", [1e-6, 1e-8])
def test_a_stiff_variable_follows_its_input(lag):
    follower = {"start": 0, "rate": f"(sin(t / 1 s) - follower) / {lag} s"}
    found = ends(scene_of(variables={"follower": follower}), 2, "follower")
    assert found == pytest.approx([math.sin(2) - lag * math.cos(2)], abs=1e-9)


def test_reading_a_force_leaves_the_variables_alone():
    clock = {"start": 0, "rate": "1 / 1 s", "set": [{"when": "clock > 1.2", "to": 0}]}
    scene = pushed("1 N * clock", variables={"clock": clock}, world={"substeps": 5})
    plain, asked = (ends(scene, 1.3, "clock", "cart.vx", *more)[:2] for more in ([], ["push.work"]))
    assert asked == plain == pytest.approx([0.1, 0.725], rel=1e-9)


def test_a_controller_that_stops_winding_up_slides_along_its_limit():
    """At its limit the cart runs at 0.75 m/s, and from t = 2.25 s the integral keeps the demand there."""
    variables = {
        "miss": "3 m - cart.x",
        "demand": "2 N/m * miss + 10 N/m/s * area",
        "area": {"start": "0 m*s", "rate": "abs(demand) < 3 N ? miss : 0"},
    }
    scene = pushed("clamp(demand, -3 N, 3 N) - 4 N*s/m * cart.vx", variables=variables)
    run = atwood.simulate(scene, times=[2.4], measure=["cart.x", "demand"])
    assert run["cart.x"] == pytest.approx(0.75 * (2.4 - (1 - math.exp(-9.6)) / 4), rel=1e-9)
    assert run["demand"] == pytest.approx(3, rel=1e-9)


def test_events_may_come_many_times_in_a_substep():
    charge = {"start": 0, "rate": "(2 - charge) / 0.1 ms", "set": [{"when": "charge > 1", "to": 0}]}
    found = ends(scene_of(variables={"charge": charge}), 0.03, "period(charge)", "highest(charge)")
    assert found == pytest.approx([1e-4 * math.log(2), 1], rel=1e-7)


SPIKE = {"x": [0, 731.2, 731.7, 732.2, 5000], "y": [0, 0, 2, 0, 0], "x_unit": "ms", "y_unit": "kN"}


@pytest.mark.parametrize(
    "force",
    [
        "t > 0.7312 s && t < 0.7322 s ? 1 kN : 0",
        "t > 0.7312 s && t < 0.731201 s ? 1000 kN : 0",
        "mod(t, 10 ms) < 0.1 ms ? 100 N : 0",
        "10 kN / sqrt(pi) * exp(-((t - 0.7312 s) / 0.1 ms)^2)",
        "spike(t)",
    ],
)
def test_summaries_see_every_pulse_of_a_force(force):
    """Each gives 1 N·s by t = 0.995 s."""
    found = ends(pushed(force, tables={"spike": SPIKE}), 0.995, "integral(push.fx)", "push.work", "cart.vx")
    assert found == pytest.approx([1, 0.5, 1], rel=1e-6)


def test_a_narrow_window_does_its_work():
    scene = pushed("abs(cart.x - 0.7312 m) < 10 um ? 1e5 N : 0", velocity=1)
    assert ends(scene, 1, "push.work", "when(push.fx > 0)") == pytest.approx([2, 0.73119], rel=1e-6)
