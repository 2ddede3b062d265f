"""Sandbox mode's short cuts with many joints: piles that are hurried, and chains and nets that glide."""

import pickle

import pytest
from random_scenes import start, step_quietly

import atwood

G = 9.81


def dropped_chain(load, links=40):
    """It falls end first on a floor, with a ball on its top."""
    link = {"shape": {"kind": "box", "width": 0.06, "height": 0.3}, "mass": 0.02, "friction": 0.5}
    bodies = {f"k{i}": link | {"position": [0.002 * (i % 2), 1 + 0.3 * i]} for i in range(links)}
    bodies[f"k{links}"] = {"shape": {"kind": "circle", "radius": 0.5}, "position": [0, 1.4 + 0.3 * links], "mass": load}
    bodies["k0"]["velocity"] = [0.5, 0]
    bodies["floor"] = {"shape": {"kind": "plane"}, "friction": 0.5}
    pins = {
        f"p{i}": {"kind": "pin", "a": f"k{i}", "b": f"k{i - 1}", "at": [0, 0.85 + 0.3 * i]} for i in range(1, links + 1)
    }
    return {"format": 1, "world": {"mode": "sandbox"}, "bodies": bodies, "elements": pins}


@pytest.mark.parametrize(("load", "most_gain"), [(0.1, 1e-3), (50, 5e-3)])
def test_a_hurried_chain_keeps_its_joints_stays_on_the_floor_and_gains_next_to_no_energy(load, most_gain):
    scene = dropped_chain(load)
    simulation = start(scene)
    energy = first = simulation.measure("world.energy")
    for _ in range(60):
        step_quietly(simulation, 5)
        assert simulation.measure("world.energy") < energy + most_gain * first
        assert max(simulation.measure(f"{pin}.gap") for pin in scene["elements"]) < 1e-3
        assert simulation.poses()[:-1, 1].min() > 0.03 - 2e-3
        energy = simulation.measure("world.energy")
    assert energy < 0.2 * first
    assert any("in a hurry" in warning for warning in simulation.warnings)


def test_a_hurried_chain_resumes_bit_for_bit():
    unbroken = start(dropped_chain(0.1))
    while not unbroken._engine.memory["bodies"]["state"]["hurry"].any():
        step_quietly(unbroken, 1)
        assert unbroken.time < 3
    resumed = pickle.loads(pickle.dumps(unbroken))
    for simulation in (unbroken, resumed):
        step_quietly(simulation, 60)
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()


def test_a_net_of_rods_that_hangs_by_a_corner_gains_no_energy():
    places = [(i, j) for i in range(8) for j in range(8)]
    knots = {f"k{i}_{j}": {"position": [0.1 * i, -0.1 * j], "mass": 0.01} for i, j in places}
    rods = {f"v{i}_{j}": {"kind": "rod", "a": f"k{i}_{j}", "b": f"k{i}_{j - 1}"} for i, j in places if j}
    rods |= {f"h{i}_{j}": {"kind": "rod", "a": f"k{i}_{j}", "b": f"k{i - 1}_{j}"} for i, j in places if i}
    nail = {"nail": {"kind": "pin", "a": "k0_0", "at": [0, 0]}}
    simulation = start({"format": 1, "world": {"mode": "sandbox"}, "bodies": knots, "elements": rods | nail})
    first, fall = simulation.measure("world.energy"), 0.64 * G * 0.35  # its weight times its drop to hang straight
    for _ in range(30):  # its first row snaps straight at 0.24 s
        step_quietly(simulation, 1)
        assert simulation.measure("world.energy") < first + 0.05 * fall


def swing_chain(count, seconds):
    """Links of 1 kg, from level. Returns its widest gap, and its energy over what it gains in falling straight."""
    link = {"shape": {"kind": "box", "width": 0.25, "height": 0.05}, "mass": 1, "collides": False}
    links = {f"l{i}": link | {"position": [0.25 * i + 0.125, 0]} for i in range(count)}
    pins = {
        f"p{i}": {"kind": "pin", "a": f"l{i}", "at": [0.25 * i, 0]} | ({"b": f"l{i - 1}"} if i else {})
        for i in range(count)
    }
    scene = atwood.Scene.from_dict({"format": 1, "world": {"mode": "sandbox"}, "bodies": links, "elements": pins})
    gaps = [f"{name}.gap" for name in pins]
    run = atwood.simulate(scene, seconds, 1 / 60, ["world.energy", *gaps])
    return max(run[gap].max() for gap in gaps), run["world.energy"] / (count * G * 0.125 * count)


def test_a_long_chain_keeps_its_joints_and_its_energy():
    gap, energy = swing_chain(40, 4)
    assert gap < 1e-3
    assert abs(energy).max() < 0.02


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@pytest.mark.parametrize("count", [24, 50, 100])
def test_a_chain_does_not_gain_energy_however_long_it_swings(count):
    assert swing_chain(count, 40)[1].max() < 0.02
