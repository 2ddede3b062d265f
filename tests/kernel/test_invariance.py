"""The motion depends on the scene alone: not on names, order, handedness, or being watched."""

import copy

import numpy as np
import pytest
from hypothesis import assume, given, settings
from random_scenes import mirrored, motion_of, moving, random_scene, seeds, start, step_quietly

import atwood

STEPS = 100  # past the first collisions and landings, and before chaos has grown round-off to the tolerance


def outcome(scene, names):
    simulation = start(scene)
    step_quietly(simulation, STEPS)
    assume(not simulation.warnings)
    return np.array([motion_of(simulation, name) for name in names])


@settings(max_examples=30)
@given(seeds)
def test_renaming_changes_no_bit(seed):
    scene = random_scene(seed)
    new = {name: f"z{9 - index}" for index, name in enumerate(scene["bodies"])}
    renamed = copy.deepcopy(scene) | {"bodies": {new[name]: body for name, body in scene["bodies"].items()}}
    for element in renamed["elements"].values():
        element |= {"a": new[element["a"]], "b": new[element["b"]]}
    assert np.array_equal(outcome(scene, moving(scene)), outcome(renamed, [new[name] for name in moving(scene)]))


@settings(max_examples=60)
@given(seeds)
def test_order_does_not_matter(seed):
    scene, rng = random_scene(seed), np.random.default_rng(seed)
    shuffled = scene | {
        group: {str(name): scene[group][name] for name in rng.permutation(list(scene[group]))}
        for group in ("bodies", "elements")
    }
    assert outcome(shuffled, moving(scene)) == pytest.approx(outcome(scene, moving(scene)), abs=1e-5)


@settings(max_examples=60)
@given(seeds)
def test_the_mirror_image_moves_as_the_mirror_image(seed):
    scene = random_scene(seed)
    image = outcome(mirrored(scene), moving(scene)) * [-1, 1, -1, -1, 1, -1]
    assert image == pytest.approx(outcome(scene, moving(scene)), abs=1e-5)


@settings(max_examples=20)
@given(seeds)
def test_a_body_far_away_changes_no_bit(seed):
    scene = random_scene(seed)
    far = {"shape": {"kind": "circle", "radius": 3}, "mass": 1e6, "position": [-500, 900], "spin": 1000}
    crowded = scene | {"bodies": {"far": far} | scene["bodies"]}
    assert np.array_equal(outcome(scene, moving(scene)), outcome(crowded, moving(scene)))


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@settings(max_examples=30)
@given(seeds)
def test_watching_changes_no_bit(seed):
    scene = atwood.Scene.from_dict(random_scene(seed))
    measures = ["b0.x", "b1.angle", "b2.vy", "b3.spin"]
    unwatched = atwood.simulate(scene, until=1.5, every=1.5, measure=measures)
    sampled = atwood.simulate(scene, until=1.5, every=0.00317, measure=[*measures, "b0.normal_force"])
    stepped = atwood.Simulation(scene)
    for _ in range(120):
        stepped.step(3)
        stepped.free_body("b1")
    for measure in measures:
        assert unwatched[measure][-1] == sampled[measure][-1] == stepped.measure(measure)
