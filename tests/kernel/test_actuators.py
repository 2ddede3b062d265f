"""Motors and cylinders that follow a position, and springs with a law of their own."""

import math

import numpy as np
import pytest

import atwood


def arm(motor, **more):
    bodies = {"arm": {"position": [0.3, 0], "mass": 2, "inertia": 0.06}}
    servo = {"kind": "pin", "a": "arm", "at": [0, 0], "motor": motor}
    return atwood.Scene.from_dict({"format": 1, "bodies": bodies, "elements": {"servo": servo}} | more)


def ram(length, **more):
    elements = {
        "rail": {"kind": "slider", "a": "load", "axis": [1, 0]},
        "ram": {"kind": "rod", "a": "load", "at_b": [0, 0], "length": length},
    }
    return atwood.Scene.from_dict(
        {"format": 1, "bodies": {"load": {"position": [1, 0], "mass": 3}}, "elements": elements} | more
    )


@pytest.mark.parametrize("mode", ["research", "sandbox"])
def test_a_position_is_followed_without_drift(mode):
    scene = arm({"angle": "0.4 + 2 rad/s * t + sin(9 rad/s * t)^3"}, world={"mode": mode})
    run = atwood.simulate(scene, 60, 0.7, ["arm.angle"])
    assert run["arm.angle"] == pytest.approx(0.4 + 2 * run["t"] + np.sin(9 * run["t"]) ** 3, abs=2e-11)


def test_a_corner_in_the_position_is_an_impact():
    run = atwood.simulate(ram("1 m + 0.5 m/s * clamp(t - 0.123 s, 0 s, 0.5 s)"), 1, 0.1, ["load.x", "load.vx"])
    assert run["load.x"] == pytest.approx(1 + 0.5 * np.clip(run["t"] - 0.123, 0, 0.5), abs=1e-10)
    assert run["load.vx"] == pytest.approx(0.5 * ((run["t"] > 0.123) & (run["t"] < 0.623)), abs=1e-9)


@pytest.mark.parametrize("formula", ["t < 0.3 s ? 0 : 0.1", "abs(t - 0.3001 s) < 1e-4 s ? 0.1 : 0"])
@pytest.mark.parametrize("limit", [{}, {"max_torque": 100}])
def test_a_jump_in_the_position_is_refused(formula, limit):
    with pytest.raises(
        atwood.SimulationError, match=r"elements.servo: the position that it follows jumps at t = 0.3 s"
    ):
        atwood.simulate(arm({"angle": formula} | limit), 1, 1)


def test_a_motor_with_a_limit_slips_and_does_not_make_up_for_it():
    """Its 2.4 N·m give 10 rad/s², so it reaches 3 rad/s after 0.3 s, 0.45 rad behind."""
    scene = arm({"angle": "3 rad/s * t", "max_torque": 2.4}, world={"gravity": [0, 0]})
    assert atwood.simulate(scene, 1, 1, ["arm.angle"])["arm.angle"][-1] == pytest.approx(2.55, abs=1e-8)


def test_a_cylinder_cannot_shrink_past_nothing():
    with pytest.raises(atwood.SimulationError, match=r"elements.ram: its length falls to zero"):
        atwood.simulate(ram("1 m - 1 m/s * t"), 2, 1)


def test_a_motor_counts_from_where_start_puts_its_joint(tmp_path):
    simulation = atwood.Simulation(arm({"angle": "2 rad/s * t"}, start={"arm.angle": 1}))
    simulation.step(120)
    simulation.save(tmp_path / "later.json")
    resumed = atwood.Simulation(atwood.load(tmp_path / "later.json"))
    for each in (simulation, resumed):
        each.step(120)
    assert (resumed.measure("arm.angle"), resumed.measure("servo.angle")) == pytest.approx((3, 2), abs=1e-11)
    assert resumed.poses().tobytes() == simulation.poses().tobytes()


def test_a_spring_with_only_a_law_of_its_own():
    """Under a drag of c·v², v = v₀ / (1 + c·v₀·t / m)."""
    spring = {"kind": "spring", "a": "block", "at_b": [0, 0], "tension": "2 kg/m * damper.speed^2"}
    block = {"position": [1, 0], "velocity": [3, 0], "mass": 0.5}
    scene = {"format": 1, "world": {"gravity": [0, 0]}, "bodies": {"block": block}, "elements": {"damper": spring}}
    run = atwood.simulate(atwood.Scene.from_dict(scene), 1, 1, ["block.x", "damper.tension"])
    assert (run["block.x"][-1], run["damper.tension"][-1]) == pytest.approx((1 + math.log(13) / 4, 18 / 169), rel=1e-8)
