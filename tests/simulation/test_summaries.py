"""Summaries, stops and given times, against formulas and an independent integration."""

import math

import numpy as np
import pytest
from random_scenes import random_scene, start
from scipy.integrate import solve_ivp

import atwood

G = 9.81


def scene_of(bodies, elements=None, **more):
    return atwood.Scene.from_dict({"format": 1, "bodies": bodies, "elements": elements or {}, **more})


def throw():
    return scene_of({"ball": {"position": [0, 2], "velocity": [3, 4], "mass": 0.5}})


def oscillator(omega=5.0, damping=0.0, **more):
    spring = {
        "kind": "spring",
        "a": "bob",
        "at_b": [-1, 0],
        "stiffness": omega**2,
        "rest_length": 1,
        "damping": damping,
    }
    bob = {"position": [0, 0], "velocity": [0.1 * omega, 0], "mass": 1}
    return scene_of({"bob": bob}, {"spring": spring}, world={"gravity": [0, 0]}, **more)


def bouncing(restitution=0.8):
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "position": [0, 1.1], "mass": 2, "restitution": restitution}
    return scene_of({"floor": {"shape": {"kind": "plane"}, "restitution": restitution}, "ball": ball})


def at_end(scene, until, measure, **more):
    return atwood.simulate(scene, until, until, [measure], **more)[measure][-1]


def test_a_run_is_sampled_at_the_times_given():
    run = atwood.simulate(throw(), times=[0, "130 ms", 0.13, 0.7], measure="ball.y")
    times = np.array([0, 0.13, 0.13, 0.7])
    assert run["t"].tolist() == times.tolist()
    assert run["ball.y"] == pytest.approx(2 + 4 * times - G * times**2 / 2, abs=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"times": [1, 0.5]}, r"times\[1\]: 0.5 s is earlier than the 1 s before it"),
        ({"times": []}, "not a list of times"),
        ({"times": ["1 m"]}, r"times\[0\].*is a length"),
        ({"times": [1], "every": 1}, "one or the other"),
        ({"times": [2], "until": 1}, "after `until`"),
        ({}, "until: missing"),
        ({"until": 1, "stop": "ball.y"}, "stop: .* is a length, not a condition"),
        ({"until": 1, "stop": 3}, "stop: 3 is not a condition"),
        ({"until": 1, "measure": "mean(ball.y, 2)"}, "not a condition"),
        ({"until": 1, "measure": "highest(ball.y > 0)"}, "not a number"),
        ({"until": 1, "measure": "integral(ball.y) + ball.y"}, "same dimension"),
        ({"until": 1, "measure": "rms()"}, "rms"),
        ({"until": 1, "measure": "ball.momentum"}, r'"ball" has no measure "momentum";.* px, py, angular_momentum'),
        ({"until": 1, "measure": "impulse_x(ball, wall)"}, 'there is no body "wall"'),
    ],
)
def test_what_does_not_fit_is_refused(arguments, message):
    with pytest.raises(atwood.InputError, match=message):
        atwood.simulate(throw(), **arguments)


def test_a_run_ends_at_the_moment_of_its_stop():
    run = atwood.simulate(throw(), 5, 0.5, "ball.x", stop="ball.y < 0", check=True)
    flight = (4 + math.sqrt(16 + 4 * G)) / G
    assert run.stopped
    assert run["t"] == pytest.approx([0, 0.5, 1, flight], abs=1e-12)
    assert abs(run["ball.x"][-1] - 3 * flight) <= run.errors["ball.x"][-1] < 1e-9
    assert not atwood.simulate(throw(), 1, stop="ball.y < 0").stopped
    assert atwood.simulate(throw(), 1, stop="ball.y > 0")["t"].tolist() == [0]


def test_a_stop_comes_before_the_fault_that_would_follow_it():
    pull = {"kind": "force", "a": "cart", "force": ["1 N * sqrt(0.3001 - t / 1 s)", 0]}
    scene = scene_of({"cart": {"mass": 1}}, {"pull": pull})
    assert at_end(scene, 1, "cart.vx", stop="t >= 0.30005 s") == pytest.approx(
        (0.3001**1.5 - 5e-5**1.5) / 1.5, rel=1e-8
    )
    with pytest.raises(atwood.SimulationError, match=r"elements\.pull"):
        at_end(scene, 1, "cart.vx", stop="t >= 0.4 s")


def test_a_sweep_reads_each_run_at_its_stop():
    ball = {"velocity": ["10 m/s * cos(angle)", "10 m/s * sin(angle)"], "mass": 1}
    scene, angles = scene_of({"ball": ball}, parameters={"angle": 1}), np.array([0.3, 0.8])
    found = atwood.sweep(scene, {"angle": angles}, 9, ["ball.x", "when(ball.y > 1 m)"], stop="ball.y < 0", workers=1)
    assert found["ball.x"] == pytest.approx(100 * np.sin(2 * angles) / G, rel=1e-11)
    assert np.isnan(found["when(ball.y > 1 m)"]).tolist() == [True, False]
    assert not found.failures


def test_what_has_not_happened_is_absent():
    names = ["when(ball.vy < 0)", "2 * mean(ball.y, t > 0.6 s)", "t > when(ball.vy < 0) + 0.2 s", "period(ball.y)"]
    run = atwood.simulate(throw(), 1, 0.5, names)
    assert [np.isnan(run[name]).tolist() for name in names] == [[1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 1]]
    assert run[names[2]].tolist() == [0, 0, 1]
    assert run.csv().splitlines()[1] == "0.0,,,0.0,"


@pytest.mark.parametrize("omega", [0.7, 40, math.tau * 240, 9000])
def test_summaries_of_a_vibration_of_any_frequency(omega):
    cycle = math.tau / omega
    wanted = {
        "highest(bob.x)": 0.1,
        "lowest(bob.ax)": -0.1 * omega**2,
        "rms(bob.x)": 0.1 / math.sqrt(2),
        "mean(abs(bob.x))": 0.2 / math.pi,
        "period(bob.x)": cycle,
        "when(bob.x < -5 cm)": 7 / 12 * cycle,
        "integral(1, bob.x > 9.9 cm)": 3 * 2 * math.acos(0.99) / omega,
        "highest(integral(bob.x))": 0.2 / omega,
    }
    run = atwood.simulate(oscillator(omega), 3 * cycle, 3 * cycle, list(wanted))
    assert {name: run[name][-1] for name in wanted} == pytest.approx(wanted, rel=1e-6)
    assert not run.warnings


@pytest.mark.parametrize(
    ("measure", "exact"),
    [
        ("when(t > 0.31234 s && t < 0.31235 s)", 0.31234),
        ("integral(exp(-((t - 0.4321 s) / 0.1 ms)^2))", 1e-4 * math.sqrt(math.pi)),
        ("integral(max(ball.y - (2 m + 8 m / 9.81 - 1 um), 0))", 4e-6 / 3 * math.sqrt(2e-6 / G)),
        ("integral(sin(2 * pi * 240 Hz * t)^2)", 0.5),
        ("integral(sin(2 * pi * 20 kHz * t)^2, t < 50 ms)", 0.025),
        ("integral(exp(-t / (1 us))) / (1 us)", 1),
        ("integral(exp(-t / (1e-12 s))) / (1e-12 s)", 1),
        ("when(ball.y > 2 m + 8 m / 9.81 - 1 um)", 4 / G - math.sqrt(2e-6 / G)),
    ],
)
def test_nothing_hides_between_two_steps(measure, exact):
    assert at_end(throw(), 1, measure) == pytest.approx(exact, rel=1e-6)


def test_summaries_see_impacts():
    fall, speed = math.sqrt(2 / G), math.sqrt(2 * G)
    wanted = {
        "highest(ball.speed)": speed,
        "lowest(ball.y)": 0.1,
        "when(ball.y <= 10 cm)": fall,
        "when(ball.vy > 0, ball.vy)": 0.8 * speed,
        "highest(ball.y, t > 0.5 s)": 0.74,
        "impulse_y(ball, floor)": 2 * 1.8 * speed,
        "impulse_y(floor, ball)": -2 * 1.8 * speed,
    }
    run = atwood.simulate(bouncing(), 1, 1, list(wanted))
    assert {name: run[name][-1] for name in wanted} == pytest.approx(wanted, rel=1e-8)


def test_a_block_that_has_stuck_has_no_speed():
    block = {"shape": {"kind": "box", "width": 0.4, "height": 0.2}, "position": [0, 0.1], "velocity": [2, 0]}
    scene = scene_of(
        {"floor": {"shape": {"kind": "plane"}, "friction": 0.3}, "block": block | {"mass": 1, "friction": 0.3}}
    )
    for condition in ("block.vx <= 0", "block.speed == 0"):
        assert atwood.simulate(scene, 2, 2, stop=condition)["t"][-1] == pytest.approx(2 / (0.3 * G), rel=1e-7)
    run = atwood.simulate(
        scene, 2, 2, ["when(block.vy > 0)", "period(block.y)", "rms(block.spin)", "highest(block.ay)"]
    )
    assert np.isnan([run["when(block.vy > 0)"][-1], run["period(block.y)"][-1]]).all()
    assert not run.warnings


@pytest.mark.parametrize("seed", range(3))
def test_summaries_of_a_swinging_spring_match_another_integration(seed):
    rng = np.random.default_rng(seed)
    stiffness, damping, first = rng.uniform(20, 200), rng.uniform(0, 1), rng.uniform(0.4, 1, 4) * [1, -1, 1, 1]
    spring = {
        "kind": "spring",
        "a": "bob",
        "at_b": [0, 0],
        "stiffness": stiffness,
        "damping": damping,
        "rest_length": 1,
    }
    scene = scene_of({"bob": {"position": first[:2], "velocity": first[2:], "mass": 1}}, {"spring": spring})

    def rates(_, state):
        place, velocity = state[:2], state[2:4]
        along = place / np.hypot(*place)
        tension = stiffness * (np.hypot(*place) - 1) + damping * velocity @ along
        return [*velocity, *([0, -G] - tension * along), tension**2, -tension * velocity @ along]

    events = [lambda _, state: state[0], lambda _, state: state[3]]
    exact = solve_ivp(rates, (0, 3), [*first, 0, 0], "DOP853", rtol=1e-13, atol=1e-13, events=events)
    wanted = {
        "rms(spring.tension)": math.sqrt(exact.y[4, -1] / 3),
        "spring.work": exact.y[5, -1],
        "when(bob.x < 0, bob.vy)": exact.y_events[0][0, 3],
        "lowest(bob.y)": min(exact.y_events[1][:, 1].min(), exact.y[1, -1]),
    }
    run = atwood.simulate(scene, 3, 3, list(wanted))
    assert {name: run[name][-1] for name in wanted} == pytest.approx(wanted, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("mode", ["research", "sandbox"])
def test_asking_changes_neither_the_motion_nor_the_answers(mode):
    data = random_scene(5)
    scene = atwood.Scene.from_dict(data | {"world": {"mode": mode}})
    asked = ["b0.x", "highest(b1.speed)", "mean(b2.y)", "world.dissipated"]
    plain, rarely = atwood.simulate(scene, 0.6, 0.6, "b0.x"), atwood.simulate(scene, 0.6, 0.6, asked)
    often = atwood.simulate(scene, 0.6, 0.0123, asked)
    assert plain["b0.x"][-1] == rarely["b0.x"][-1]
    assert [often[name][-1] for name in asked] == [rarely[name][-1] for name in asked]


def test_a_summary_that_is_asked_late_covers_the_whole_run():
    push = {"kind": "force", "a": "cart", "force": ["force", 0]}
    simulation = start(
        {"format": 1, "parameters": {"force": "2 N"}, "bodies": {"cart": {"mass": 1}}, "elements": {"push": push}}
    )
    simulation.step(240)
    simulation.set("force", "-4 N")
    simulation.stop_at(1.25)
    simulation.add("pull", atwood.Force(a="cart", force=(1, 0)))
    assert simulation.stop_at(9, stop="cart.vx < -2 m/s")
    assert simulation.time == pytest.approx(2.25, abs=1e-9)
    assert simulation.measure("highest(cart.vx)") == pytest.approx(2, rel=1e-12)
    assert simulation.measure("pull.work") == pytest.approx(-0.5, rel=1e-9)
    simulation.remove("pull")
    assert simulation.measure("world.work") == pytest.approx(2, rel=1e-9)


@pytest.mark.parametrize("asks_first", [True, False])
def test_summaries_are_saved_and_resumed(tmp_path, asks_first):
    names = ["highest(ball.speed)", "world.dissipated", "mean(ball.y)", "period(ball.y)", "when(ball.y > 9 m)"]
    simulation = atwood.Simulation(bouncing())
    for name in names * asks_first:
        simulation.measure(name)
    simulation.step(200)
    simulation.save(tmp_path / "saved.json")
    resumed = atwood.simulate(atwood.load(tmp_path / "saved.json"), 2, 2, names, check=True)
    whole = atwood.simulate(bouncing(), 2, 2, names)
    for name in names:
        assert resumed[name][-1] == pytest.approx(whole[name][-1], abs=0 if asks_first else 1e-8, rel=0, nan_ok=True)
    assert resumed.errors["mean(ball.y)"][-1] < 1e-7


@pytest.mark.parametrize(("radius", "period"), [(1e-13, 1e-15), (1e-9, 1e-5), (1e-5, 1e-11), (1e3, 1e-9)])
def test_summaries_hold_at_any_scale(radius, period):
    speed, world = math.tau * radius / period, {"gravity": [0, 0], "magnetic_field": math.tau / period}
    scene = {"format": 1, "world": world, "bodies": {"e": {"mass": 1, "charge": 1, "velocity": [speed, 0]}}}
    exact = {"period(e.x)": period, "highest(e.x)": radius, "integral(e.vx)": radius * math.sin(3.3 * math.tau)}
    for count in (1, 33):
        run = atwood.simulate(atwood.Scene.from_dict(scene), 3.3 * period, 3.3 * period / count, list(exact))
        assert {name: run[name][-1] for name in exact} == pytest.approx(exact, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("condition", "exact"),
    [
        ("bob.x == 0.05 m", math.pi / 30),
        ("bob.x == 0 && t > 0.1 s", math.pi / 5),
        ("bob.speed == 0", math.pi / 10),
        ("t == 0.3123 s", 0.3123),
        ("mod(t, 0.7 s) == 0 && t > 0.1 s", 0.7),
    ],
)
def test_an_equality_holds_at_its_crossing(condition, exact):
    assert at_end(oscillator(), 1, f"when({condition})") == pytest.approx(exact, rel=1e-9)


def test_the_period_of_a_motion_stays_when_it_has_died_away():
    assert at_end(oscillator(10, 2), 20, "period(bob.x)") == pytest.approx(math.tau / math.sqrt(99), rel=1e-6)


@pytest.mark.parametrize("condition", ["ball.y <= 0.1 m", "world.lost_to_impacts > 0"])
def test_a_run_stops_at_a_bounce(condition):
    run = atwood.simulate(bouncing(), 2, 2, "ball.y", stop=condition)
    assert run["t"][-1] == pytest.approx(math.sqrt(2 / G), rel=1e-8)


def test_a_hinge_that_friction_holds_is_not_turning():
    hinge = {"kind": "pin", "a": "door", "at": [0, 0], "friction_torque": 1}
    twist = {"kind": "torque", "a": "door", "torque": "1 N*m/s * t"}
    door = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1}
    scene = scene_of({"door": door}, {"hinge": hinge, "twist": twist}, world={"gravity": [0, 0]})
    assert at_end(scene, 2, "when(door.spin > 0)") == pytest.approx(1, abs=1e-5)
