"""Laws that every tackle, gear train and rigging must keep."""

import pickle

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from random_machines import random_rigging, random_tackle, random_train, written_backwards
from random_scenes import motion_of, seeds, start, step_quietly

import atwood

natures = st.fixed_dictionaries({name: st.booleans() for name in ("heavy", "elastic", "rough", "wraps")})
natures = natures.filter(lambda nature: not (nature["heavy"] and nature["elastic"]))  # their sags rattle, which is slow
heavy_and_elastic = example(1, dict.fromkeys(("heavy", "elastic", "wraps"), True))
either_way = st.sampled_from([lambda scene: scene, written_backwards])


def free_bodies(scene):
    return [name for name, body in scene["bodies"].items() if not body.get("fixed")]


@settings(max_examples=40)
@given(seeds, either_way)
def test_work_into_a_tackle_equals_work_out(seed, write):
    scene, falls, inertia = random_tackle(seed)
    simulation, pull = start(write(scene)), -scene["elements"]["pull"]["force"][1]
    carried = sum(body["mass"] for body in scene["bodies"].values() if body["position"][1] < -2)
    energy = simulation.measure("world.energy")
    simulation.step(120)
    drop = -1.9 - simulation.measure("hand.y")
    acceleration = (pull + 9.81 * (scene["bodies"]["hand"]["mass"] - carried / falls)) / inertia
    assert drop == pytest.approx(acceleration * 0.5**2 / 2, abs=1e-9)
    assert simulation.measure("block.y") + 3 == pytest.approx(drop / falls, abs=1e-9)
    assert simulation.measure("world.energy") - energy == pytest.approx(pull * drop, abs=1e-8)


@settings(max_examples=40)
@given(seeds, either_way)
def test_work_into_a_gear_train_equals_work_out(seed, write):
    scene, ratios = random_train(seed)
    simulation, last = start(write(scene)), len(ratios) - 1
    drive, load = (scene["elements"][name]["torque"] for name in ("drive", "load"))
    inertia = sum(body["inertia"] * ratio**2 for body, ratio in zip(scene["bodies"].values(), ratios, strict=True))
    energy = simulation.measure("world.energy")
    simulation.step(240)
    angles = simulation.poses()[:, 2]
    assert angles == pytest.approx(np.array(ratios) * (drive + load * ratios[last]) / inertia / 2, rel=1e-9)
    assert simulation.measure("world.energy") - energy == pytest.approx(
        drive * angles[0] + load * angles[last], abs=1e-8
    )


@settings(max_examples=30)
@given(seeds)
def test_a_train_loads_its_shafts_the_same_whichever_way_it_is_written(seed):
    scene, ratios = random_train(seed)
    measures = [f"p{i}.{axis}" for i in range(len(ratios)) for axis in ("fx", "fy")]
    forwards, backwards = (list(map(start(each).measure, measures)) for each in (scene, written_backwards(scene)))
    assert forwards == pytest.approx(backwards, rel=1e-8, abs=1e-8)


@settings(max_examples=40)
@given(seeds, natures)
def test_a_rigging_moves_the_same_whichever_way_its_path_is_written(seed, nature):
    scene = random_rigging(seed, **nature)
    forwards, backwards = start(scene), start(written_backwards(scene))
    for simulation in (forwards, backwards):
        step_quietly(simulation, 150)
    for name in free_bodies(scene):
        assert motion_of(forwards, name) == pytest.approx(motion_of(backwards, name), abs=1e-4)
    assert forwards.measure("line.tension") == pytest.approx(backwards.measure("line.end_tension"), abs=1e-2)


@settings(max_examples=40)
@given(seeds, st.booleans(), st.booleans())
def test_a_smooth_taut_rigging_keeps_its_energy_and_length(seed, heavy, wraps):
    scene = atwood.Scene.from_dict(random_rigging(seed, heavy=heavy, wraps=wraps and not heavy))
    run = atwood.simulate(scene, 0.9, 1 / 240, ["world.energy", "line.length", "min(line.tension, line.end_tension)"])
    energy, length, tension = list(run.values())[1:]
    assume(tension.min() > 1)
    assert np.ptp(length) < 1e-8
    assert np.ptp(energy) < 1e-3  # of about 10 J that change hands


@settings(max_examples=40)
@given(seeds, natures)
@heavy_and_elastic
def test_the_forces_on_each_body_of_a_rigging_give_its_acceleration(seed, nature):
    scene = random_rigging(seed, **nature)
    simulation = start(scene)
    for _ in range(4):
        step_quietly(simulation, 50)
        for diagram in map(simulation.free_body, free_bodies(scene)):
            assert complex(*diagram.net_force) == pytest.approx(diagram.mass * complex(*diagram.acceleration), abs=1e-7)
            assert diagram.net_torque == pytest.approx(diagram.inertia * diagram.angular_acceleration, abs=1e-7)


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@settings(max_examples=12)
@given(seeds, natures)
def test_neither_saving_nor_watching_a_rigging_changes_a_bit(seed, nature):
    scene = random_rigging(seed, **nature)
    unbroken, resumed = start(scene), start(scene)
    unbroken.step(360)
    for _ in range(4):
        resumed = pickle.loads(pickle.dumps(resumed))
        resumed.measure("line.tension")
        resumed.step(90)
    watched = atwood.simulate(atwood.Scene.from_dict(scene), 1.5, 0.0317, ["left.x", "line.tension", "world.energy"])
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()
    assert watched["left.x"][-1] == unbroken.measure("left.x")
