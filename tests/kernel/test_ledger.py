"""Energy, plus what was lost, less the work put in, is constant; and each cause has its own share."""

import math
import warnings
from pathlib import Path

import numpy as np
import pytest
from random_machines import random_rigging, random_tackle, random_train, random_whip
from random_scenes import random_scene
from random_vessels import random_splash, random_well

import atwood

G = 9.81
EXAMPLES = Path(__file__).parents[2] / "examples"
SUM = "world.energy + world.dissipated - world.work"
CAUSES = [f"world.lost_to_{cause}" for cause in ("friction", "impacts", "dampers", "drag", "cables", "breaks")]


def ledger(data, until, *more):
    """The last sample of each measure, once the ledger is seen to close throughout."""
    names = ["world.energy", "world.dissipated", "world.work", "world.lost_otherwise", *CAUSES, SUM, *more]
    with warnings.catch_warnings(action="ignore", category=atwood.AccuracyWarning):
        run = atwood.simulate(atwood.Scene.from_dict({"format": 1} | data), until, until / 16, names)
    scale = max(np.ptp(run["world.energy"]), abs(run["world.work"]).max(), 1.0)
    assert run[SUM] == pytest.approx(run["world.energy"] + run["world.dissipated"] - run["world.work"])
    assert np.ptp(run[SUM]) < 1e-6 * scale
    assert sum(run[name] for name in names[3:10]) == pytest.approx(run["world.dissipated"], abs=1e-12 * scale)
    return {name: column[-1] for name, column in run.items()}


def busy_scene(seed):
    """A random scene with a motor, a force, drag, a driven paddle and a pool."""
    rng, data = np.random.default_rng(seed), random_scene(seed, joints=seed % 3)
    for body in data["bodies"].values():
        body |= {"thickness": 0.02} if "mass" in body else {}
    paddle = {"shape": {"kind": "box", "width": 0.1, "height": 1}, "position": [-1.2, 0.7], "friction": 0.3}
    data["bodies"]["paddle"] = paddle | {"motion": {"x": f"0.4 m * (1 - cos({rng.uniform(2, 3)} rad/s * t)) / 2"}}
    motor = {"speed": rng.uniform(-5, 5), "max_torque": rng.uniform(0.1, 1)}
    data["elements"] |= {
        "drive": {
            "kind": "pin",
            "a": "b3",
            "at": data["bodies"]["b3"]["position"],
            "motor": motor,
            "friction_torque": 0.02,
        },
        "push": {"kind": "force", "a": "b0", "force": ["3 N * sin(5 rad/s * t)", "-2 N/m * b1.y"]},
        "air": {"kind": "drag", "a": "b1", "quadratic": 0.3, "angular": 0.01},
        "pond": {"kind": "pool", "left": -9, "right": 9, "bottom": -2, "surface": 0.15 * (seed % 2) or -1},
    }
    return data


@pytest.mark.parametrize("seed", range(3, 9))
def test_the_ledger_of_a_random_scene_closes(seed):
    found = ledger(busy_scene(seed) if seed % 3 else random_scene(seed), 0.8)
    assert min(found[cause] for cause in CAUSES[:3]) > -1e-9
    assert abs(found["world.lost_otherwise"]) < 1e-6


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("nature", ["heavy", "elastic", "rough", "wraps"])
def test_the_ledger_of_a_random_rigging_closes(seed, nature):
    assert abs(ledger(random_rigging(seed, **{nature: True}), 0.5)["world.lost_otherwise"]) < 1e-6


@pytest.mark.parametrize("seed", range(3))
def test_machines_pass_on_all_the_work_put_in(seed):
    tackle, train = ledger(random_tackle(seed)[0], 0.3, "pull.work", "line.work"), ledger(random_train(seed)[0], 0.3)
    assert tackle["pull.work"] == pytest.approx(tackle["world.work"], rel=1e-9)
    assert [tackle["line.work"], tackle["world.dissipated"], train["world.dissipated"]] == pytest.approx(
        [0] * 3, abs=1e-8
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_ledger_closes_in_sandbox_mode(seed):
    assert ledger(busy_scene(seed) | {"world": {"mode": "sandbox"}}, 1.5)["world.dissipated"] > 0


def test_the_ledger_sees_a_support_that_lasts_only_between_two_bounces():
    assert abs(ledger(random_scene(24, joints=0), 2)["world.lost_otherwise"]) < 1e-6


def test_the_ledger_names_what_redundant_supports_leave_open():
    found = ledger(random_scene(15, joints=3), 1.9)
    assert abs(found["world.lost_otherwise"]) < 1e-3 * found["world.lost_to_friction"]


@pytest.mark.parametrize("damping", [1e4, 1e6, 1e8, 1e10])
def test_a_heavy_damper_takes_all_the_motion_at_once(damping):
    dashpot = {"kind": "spring", "a": "load", "at_b": [0, 0], "stiffness": 0, "damping": damping}
    data = {"bodies": {"load": {"position": [1, 0], "velocity": [2, 0], "mass": 1}}, "elements": {"dashpot": dashpot}}
    assert ledger(data | {"world": {"gravity": [0, 0]}}, 1)["world.lost_to_dampers"] == pytest.approx(2, rel=1e-6)


def test_a_parcel_tips_off_a_conveyor_without_an_impact():
    run = atwood.simulate(atwood.load(EXAMPLES / "conveyor.json"), 2.9, 0.005, ["parcel.normal_force", CAUSES[1], SUM])
    assert run["parcel.normal_force"].min() > 30
    assert max(abs(run[CAUSES[1]]).max(), np.ptp(run[SUM])) < 1e-6


def test_a_motor_is_told_apart_from_its_spring_and_its_friction():
    pin = {"kind": "pin", "a": "wheel", "at": [0, 0], "motor": {"speed": 2}, "friction_torque": 0.5}
    pin |= {"torsional_stiffness": 3, "torsional_damping": 0.25}
    data = {"bodies": {"wheel": {"mass": 1, "inertia": 2}}, "elements": {"drive": pin}}
    found = ledger(data, 1.5, "drive.motor_torque", "drive.motor_power", "drive.motor_work", "drive.work")
    wanted = {"drive.motor_torque": 10, "drive.motor_power": 20, "drive.motor_work": 16.5, "drive.work": 0}
    wanted |= {"world.lost_to_friction": 1.5, "world.lost_to_dampers": 1.5}
    assert {name: found[name] for name in wanted} == pytest.approx(wanted, abs=1e-9)


def test_a_conveyor_does_twice_the_work_that_its_load_gains():
    belt = {"shape": {"kind": "box", "width": 20, "height": 0.2}, "motion": {"x": "2 m/s * t"}, "friction": 0.5}
    box = {"shape": {"kind": "box", "width": 0.4, "height": 0.2}, "position": [0, 0.2], "mass": 3, "friction": 0.5}
    found = ledger(
        {"bodies": {"belt": belt, "box": box}}, 1, "belt.work", "impulse_x(box, belt)", "impulse_y(box, belt)"
    )
    wanted = {"belt.work": 12, "world.lost_to_friction": 6, "impulse_x(box, belt)": 6, "impulse_y(box, belt)": 3 * G}
    assert {name: found[name] for name in wanted} == pytest.approx(wanted, rel=1e-8)


def test_a_stretched_spring_that_comes_on_is_work_put_in():
    spring = {"kind": "spring", "a": "post", "at_b": [1, 0], "stiffness": 8, "rest_length": 0.5}
    data = {"bodies": {"post": {"fixed": True}}, "elements": {"spring": spring | {"active_when": "t > 0.1 s"}}}
    assert ledger(data, 0.2)["world.work"] == pytest.approx(1)


def test_a_cable_that_snaps_taut_and_a_spring_that_lets_go_have_their_own_causes():
    line = {"kind": "cable", "path": [{"at": [0, 0]}, {"body": "load"}], "length": 1.5}
    spring = {
        "kind": "spring",
        "a": "post",
        "at_b": [5, 1],
        "stiffness": 8,
        "rest_length": 0.5,
        "release_when": "t > 0.1 s",
    }
    bodies = {"load": {"position": [0, -1], "mass": 2}, "post": {"position": [5, 0], "fixed": True}}
    found = ledger({"bodies": bodies, "elements": {"line": line, "spring": spring}}, 1, "line.work")
    assert [found[name] for name in ("world.lost_to_cables", "line.work", "world.lost_to_breaks")] == pytest.approx(
        [G, -G, 1]
    )


@pytest.mark.parametrize("shape", [{"kind": "box", "width": 0.4, "height": 0.2}, {"kind": "circle", "radius": 0.15}])
def test_a_body_that_sinks_through_calm_layers_keeps_its_energy(shape):
    calm = {"kind": "pool", "left": -5, "right": 5, "coefficient": 0, "wave_damping": 0, "added_mass": False}
    pools = {
        "oil": calm | {"bottom": -0.3, "surface": 0, "density": 500},
        "water": calm | {"bottom": -9, "surface": -0.3},
    }
    body = {"shape": shape, "position": [0, 0.3], "angle": 0.4, "density": 600, "thickness": 0.1}
    run = atwood.simulate(
        atwood.Scene.from_dict({"format": 1, "bodies": {"log": body}, "elements": pools}),
        2,
        0.1,
        ["world.energy", "log.y"],
    )
    assert run["log.y"].min() < -0.6
    assert np.ptp(run["world.energy"]) < 1e-6


def test_the_totals_are_the_sums_of_the_bodies():
    names = ("px", "py", "angular_momentum", "kinetic_energy", "potential_energy")
    data = random_scene(1, joints=0)
    simulation = atwood.Simulation(atwood.Scene.from_dict(data))
    bodies = {name: body for name, body in data["bodies"].items() if "mass" in body}
    for name in names:
        assert simulation.measure(f"world.{name}") == pytest.approx(
            sum(simulation.measure(f"{b}.{name}") for b in bodies)
        )
    assert simulation.measure("world.px") == pytest.approx(
        math.fsum(b["mass"] * b["velocity"][0] for b in bodies.values())
    )
    heights, masses = ([simulation.measure(f"{b}.{name}") for b in bodies] for name in ("y", "mass"))
    assert simulation.measure("world.y") == pytest.approx(np.average(heights, weights=masses))


@pytest.mark.parametrize("seed", range(4))
def test_the_ledger_closes_while_a_heavy_cable_whips_and_meets_a_wheel(seed):
    ledger(random_whip(seed), 0.6)


@pytest.mark.parametrize("seed", range(2))
def test_the_ledger_closes_while_a_bucket_is_drawn_up_and_swung(seed):
    assert ledger(random_well(seed), 2)["world.lost_to_drag"] > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_boat_and_a_ball_that_fall_into_a_pool_only_lose_energy(seed):
    data = random_splash(seed)
    ledger(data, 1.5)
    energy = atwood.simulate(atwood.Scene.from_dict(data), 1.5, 0.005, "world.energy")["world.energy"]
    assert np.diff(energy).max() < 1e-8 * np.ptp(energy)


def test_the_impulse_from_the_world_counts_a_belt():
    run = atwood.simulate(atwood.load(EXAMPLES / "conveyor.json"), 1, 1, ["impulse_x(parcel, world)", "parcel.px"])
    assert run["impulse_x(parcel, world)"][-1] == pytest.approx(6 * 0.8 * math.cos(math.radians(12)), rel=1e-8)


@pytest.mark.parametrize("start", [0.25, 0.25 + 1e-7, 0.3137])
def test_a_drive_whose_speed_has_a_kink_gives_no_impact(start):
    motion = {
        "x": "0.3 m * (1 - cos(5 rad/s * t))",
        "y": f"1 m + 0.3 m * sin(pi / 2 * min(max(t / 1 s - {start}, 0), 1))^2",
    }
    bodies = {"hand": {"motion": motion}, "bob": {"mass": 10}}
    found = ledger({"bodies": bodies, "elements": {"rod": {"kind": "rod", "a": "bob", "b": "hand"}}}, 1.5)
    assert abs(found["world.lost_to_impacts"]) < 1e-8


def test_a_force_does_its_work_through_the_waves_of_a_string():
    string = {"kind": "rope", "a": "end", "at_b": [1, 0], "through": [[0.2, 0.01]], "mass_per_length": 0.002}
    elements = {
        "string": string | {"damping": 0},
        "guide": {"kind": "slider", "a": "end", "axis": [1, 0]},
        "pull": {"kind": "force", "a": "end", "force": [-50, 0]},
    }
    data = {"format": 1, "world": {"gravity": [0, 0]}, "bodies": {"end": {"mass": 1}}, "elements": elements}
    run = atwood.simulate(atwood.Scene.from_dict(data), 0.03, 0.03, ["pull.work", "end.x"])
    assert run["pull.work"][-1] == pytest.approx(-50 * run["end.x"][-1], rel=1e-2)
