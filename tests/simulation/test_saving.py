import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_scenes import random_scene, seeds, start

import atwood

pytestmark = pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")


def eventful(seed):
    """A random scene with all that carries a past: a weak pin, a driven body, and a formula that reads a force."""
    scene = random_scene(seed) | {"parameters": {"gain": 0.0}}
    scene["bodies"]["paddle"] = {"shape": {"kind": "box", "width": 0.6, "height": 0.05}, "position": [0, 1.7]}
    scene["bodies"]["paddle"]["motion"] = {"angle": "0.2 * sin(9 rad/s * t)"}
    scene["elements"]["weak"] = {"kind": "pin", "a": "b3", "b": "paddle", "at": [0.1, 1.0], "break_force": 25}
    scene["elements"]["echo"] = {"kind": "force", "a": "b2", "force": ["gain * b0.normal_force", 0]}
    return scene


@settings(max_examples=40)
@given(seeds, st.integers(0, 300))
def test_a_saved_simulation_goes_on_bit_for_bit(tmp_path_factory, seed, steps):
    path = tmp_path_factory.mktemp("saved") / "later.json"
    simulation = start(eventful(seed))
    simulation.set("gain", 0.05)
    simulation.step(steps)
    simulation.save(path)
    resumed = atwood.Simulation(atwood.load(path))
    assert resumed.time == simulation.time
    assert resumed.warnings == simulation.warnings
    assert all(resumed.free_body(name) == simulation.free_body(name) for name in simulation.body_names)
    for each in (simulation, resumed):
        each.step(120)
    assert np.array_equal(resumed.poses(), simulation.poses())


def test_it_goes_on_in_a_new_process_after_an_edit(tmp_path):
    simulation = start(eventful(1))
    simulation.step(70)
    simulation.add("tie", atwood.Spring(a="b0", b="b3", stiffness=20))
    simulation.step(70)
    simulation.save(tmp_path / "later.json")
    simulation.step(200)
    script = (
        "import atwood, sys; s = atwood.Simulation(atwood.load(sys.argv[1])); s.step(200); print(s.poses().tolist())"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "later.json"], capture_output=True, check=True)
    assert json.loads(done.stdout) == simulation.poses().tolist()


def test_the_file_is_the_unchanged_scene_and_samples_start_at_its_time(tmp_path):
    scene = eventful(2)
    simulation = start(scene)
    simulation.step(60)
    simulation.save(tmp_path / "later.json")
    saved = json.loads((tmp_path / "later.json").read_text())
    assert saved == scene | {"state": saved["state"]}
    later = atwood.simulate(atwood.load(tmp_path / "later.json"), until=0.5, every=0.001, measure="b0.x")
    whole = atwood.simulate(atwood.Scene.from_dict(scene), until=0.5, every=0.001, measure="b0.x")
    assert np.array_equal(later["t"], whole["t"][250:])
    assert np.array_equal(later["b0.x"], whole["b0.x"][250:])


@pytest.mark.parametrize("edit", [{"solver": None}, {"solver": {"key": "of another version", "contacts": 7}}])
def test_without_the_solvers_memory_it_goes_on_from_the_motion(tmp_path, edit):
    simulation = start(random_scene(3))
    simulation.step(100)
    simulation.save(tmp_path / "later.json")
    saved = json.loads((tmp_path / "later.json").read_text())
    resumed = start(saved | {"state": saved["state"] | edit})
    for each in (simulation, resumed):
        each.step(24)
    assert resumed.poses() == pytest.approx(simulation.poses(), abs=1e-6)


def test_a_broken_pin_stays_broken_in_any_version(tmp_path):
    scene = atwood.Scene()
    scene.add("lamp", atwood.Body(mass=2))
    scene.add("hook", atwood.Pin(a="lamp", at=(0, 0), break_force=30))
    scene.add("tug", atwood.Force(a="lamp", force=(0, "t < 0.1 s ? -20 N : 0")))
    simulation = atwood.Simulation(scene)
    simulation.step(48)
    simulation.save(tmp_path / "later.json")
    saved = json.loads((tmp_path / "later.json").read_text())
    del saved["state"]["solver"]
    assert start(saved).measure("hook.broken") == 1
    assert start(saved).measure("lamp.ay") == -9.81


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_runs_on_by_itself(duplicate):
    simulation = start(eventful(4))
    simulation.step(48)
    twin = duplicate(simulation)
    twin.step(48)
    assert (simulation.time, twin.time) == (0.2, 0.4)
    simulation.step(48)
    assert np.array_equal(twin.poses(), simulation.poses())
