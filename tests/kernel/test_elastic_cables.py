"""Stretch that goes onto a drum or round a wheel, against the laws of conservation."""

import json

import numpy as np
import pytest
from random_machines import random_rigging, scene_of, wheel, written_backwards
from random_scenes import start

import atwood

G = 9.81
SUM = "world.energy + world.dissipated - world.work"


def assert_only_loses(data, until):
    names = ["world.energy", "world.lost_to_cables", SUM]
    run = atwood.simulate(atwood.Scene.from_dict(data), until, until / 100, names)
    lost, scale = run["world.lost_to_cables"], max(np.ptp(run["world.energy"]), 1)
    assert max((np.maximum.accumulate(lost) - lost).max(), np.ptp(run[SUM])) < 1e-6 * scale


def winch(speed, mass=4, **fields):
    line = {"kind": "cable", "path": [{"around": "drum", "turn": "cw", "wound": 0.5}, {"body": "load"}]} | fields
    bodies = {"drum": wheel(0.2, 0, mass=5), "load": {"mass": mass, "position": [0.2, -4]}}
    return scene_of(
        bodies, {"line": line, "motor": {"kind": "pin", "a": "drum", "at": [0, 0], "motor": {"speed": speed}}}
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_winch_gains_nothing_from_the_stretch_that_it_winds_in_and_out(seed):
    rng = np.random.default_rng(seed)
    speed, stiffness = f"{rng.uniform(4, 9)} rad/s * sin({rng.uniform(2, 6)} rad/s * t)", 10 ** rng.uniform(2.7, 4)
    data = winch(speed, rng.uniform(1, 9), axial_stiffness=stiffness, axial_damping=seed // 2 * stiffness / 100)
    assert_only_loses(written_backwards(data) if seed % 2 else data, 1.5)


@pytest.mark.parametrize("damping", [0, 5])
def test_nor_does_a_ball_that_winds_its_cord_round_a_post(damping):
    line = {"kind": "cable", "path": [{"around": "post", "turn": "cw", "wound": 0.3}, {"body": "ball"}]}
    bodies = {"post": wheel(0.1, 0, fixed=True), "ball": {"mass": 1, "position": [0.1, -1.5], "velocity": [-4, 0]}}
    assert_only_loses(
        scene_of(bodies, {"line": line | {"axial_stiffness": 500, "axial_damping": damping}}, gravity=[0, 0]), 1.5
    )


@pytest.mark.parametrize(("seed", "rough"), [(2, False), (4, False), (1, True), (4, True)])
def test_nor_do_loads_that_swing_from_wheels(seed, rough):
    assert_only_loses(random_rigging(seed, elastic=True, rough=rough), 1.5)


def test_what_is_wound_keeps_its_stretch_through_an_edit():
    simulation = start(winch(5, axial_stiffness=400, axial_damping=100))
    simulation.step(480)
    tension = simulation.measure("line.tension")
    simulation.add("bystander", atwood.Body(mass=1, position=(9, 0)))
    assert simulation.measure("line.tension") == pytest.approx(tension, rel=1e-6)
    assert tension == pytest.approx(4 * G, rel=1e-2)


def test_stretch_that_is_saved_for_the_tied_end_alone_is_that_of_the_span(tmp_path):
    simulation = start(winch(0, axial_stiffness=400))
    simulation.step(60)
    simulation.save(tmp_path / "winch.json")
    data = json.loads((tmp_path / "winch.json").read_text())
    tie, drum, _ = data["state"]["elements"]["line"]["route"]
    tie["slack"], data["state"]["solver"] = drum.pop("slack"), None
    assert start(data).measure("line.tension") == pytest.approx(simulation.measure("line.tension"), rel=1e-9)
