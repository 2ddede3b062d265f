"""The heap's soft contacts, and what stays exact beside them."""

import math
import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from random_scenes import random_shape, seeds, start, step_quietly

import atwood
from atwood.kernel.records import BodyType

G = 9.81
FLOOR = {"shape": {"kind": "plane"}, "friction": 0.5}


def scene_of(bodies, elements=None, **world):
    return {"format": 1, "world": {"mode": "sandbox"} | world, "bodies": bodies, "elements": elements or {}}


def block(x, y, width=1.0, height=1.0, **fields):
    return {"shape": {"kind": "box", "width": width, "height": height}, "position": [x, y], "friction": 0.5} | fields


def pyramid(base, lift=0.0, shift=0.0, **fields):
    places = ((i - (base - row - 1) / 2, row + 0.5) for row in range(base) for i in range(base - row))
    return {f"b{n}": block(x + shift, y + lift, mass=1, **fields) for n, (x, y) in enumerate(places)}


def walls(friction=0.5):
    sides = {"left": (0, -math.pi / 2), "right": (4, math.pi / 2), "floor": (0, 0)}
    return {name: FLOOR | {"position": [x, 0], "angle": a, "friction": friction} for name, (x, a) in sides.items()}


def jumble(seed, count=64, **fields):
    rng = np.random.default_rng(seed)
    return {
        f"b{i}": {"shape": random_shape(rng), "position": [0.3 + 0.48 * (i % 8), 0.3 + 0.5 * (i // 8)], "mass": 1}
        | {"angle": rng.uniform(0, math.tau), "friction": 0.5}
        | fields
        for i in range(count)
    }


def grains(simulation):
    return int((simulation._engine.memory["bodies"]["type"] == BodyType.GRAIN).sum())


def test_a_pyramid_stands_and_its_floor_carries_its_weight():
    simulation = start(scene_of(pyramid(12) | {"floor": FLOOR}, sleep=False))
    drawn = simulation.poses()
    simulation.step(240)
    assert grains(simulation) == 78
    assert abs(simulation.poses() - drawn).max() < 0.02
    assert simulation.measure("floor.normal_force") == pytest.approx(78 * G, rel=1e-4)
    on_floor = [each.normal_force for each in simulation.contacts() if "floor" in (each.a, each.b)]
    assert sum(on_floor) == pytest.approx(78 * G, rel=1e-4)


def test_a_falling_crowd_keeps_its_momentum_and_does_not_fall_through_a_thin_floor():
    crowd = pyramid(10, lift=30, velocity=[1, -200])
    simulation = start(scene_of(crowd | {"sheet": block(0, 0, 400, 0.01, fixed=True, friction=0)}))
    simulation.step(60)
    assert grains(simulation) > 0
    assert simulation.poses()[:55, 1].min() > 0
    assert sum(simulation.measure(f"{name}.vx") for name in crowd) == pytest.approx(55, rel=1e-3)


@settings(max_examples=6)
@given(seeds)
def test_a_jumble_settles_in_its_bin_with_forces_that_sum_to_mass_times_acceleration(seed):
    simulation = start(scene_of(walls() | jumble(seed, restitution=0.3, rolling_resistance=0.02), sleep=False))
    energy = simulation.measure("world.energy")
    for _ in range(6):
        step_quietly(simulation, 50)
        assert simulation.measure("world.energy") < energy
        for name in ("b0", "b13", "b63"):
            diagram = simulation.free_body(name)
            assert diagram.net_force == pytest.approx(diagram.acceleration, abs=1e-6)
            assert diagram.net_torque == pytest.approx(diagram.inertia * diagram.angular_acceleration, abs=1e-6)
    x, y, _ = simulation.poses()[3:].T
    assert grains(simulation) > 40
    assert 0 < x.min() < x.max() < 4 and y.min() > 0
    assert np.median([simulation.measure(f"b{i}.speed") for i in range(64)]) < 1e-2


@pytest.mark.parametrize(("slope", "slides"), [(0.25, False), (0.4, True)])
def test_a_raft_of_grains_obeys_coulomb(slope, slides):
    crowd = {f"b{i}": block(i % 25, 0.1 + 0.2 * (i // 25), 1, 0.2, mass=1, friction=2) for i in range(50)}
    data = scene_of(crowd | {"floor": FLOOR}, gravity=[G * math.sin(slope), -G * math.cos(slope)], sleep=False)
    simulation = start(
        data | {"pairs": [{"a": name, "b": "floor", "friction": 0.3, "kinetic_friction": 0.28} for name in crowd]}
    )
    simulation.step(60)
    before = simulation.measure("b30.vx")
    simulation.step(60)
    assert grains(simulation) == 50
    expected = G * (math.sin(slope) - 0.28 * math.cos(slope)) if slides else 0
    assert simulation.measure("b30.vx") - before == pytest.approx(expected, abs=2e-3)


def test_grains_bounce():
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1, "restitution": 0.5, "velocity": [0, -10]}
    cloud = {f"b{i}": ball | {"position": [0.21 * i, 1]} for i in range(60)}
    simulation = start(scene_of(cloud | {"floor": FLOOR}, gravity=[0, 0]))
    simulation.step(30)
    assert grains(simulation) == 60
    assert simulation.measure("b30.vy") == pytest.approx(5, rel=1e-5)


@pytest.mark.parametrize("round_only", [True, False])
def test_an_elastic_crowd_keeps_most_of_its_energy_and_gains_none(round_only):
    ball = {"shape": {"kind": "circle", "radius": 0.12}} if round_only else {}
    simulation = start(scene_of(walls(0) | jumble(4, 200, restitution=1, friction=0, **ball)))
    energy = simulation.measure("world.energy")
    for _ in range(10):
        step_quietly(simulation, 30)
        assert 0.85 * energy < simulation.measure("world.energy") < 1.01 * energy


def test_a_gas_keeps_its_energy_and_shares_it_between_light_and_heavy():
    rng, ball = np.random.default_rng(0), {"shape": {"kind": "circle", "radius": 0.06}, "restitution": 1}
    masses, places = np.tile([1, 4], 72), [[0.3 + 0.3 * (i % 12), 0.3 + 0.3 * (i // 12)] for i in range(144)]
    gas = {
        f"b{i}": ball | {"position": place, "mass": int(masses[i]), "velocity": rng.normal(0, 2, 2).tolist()}
        for i, place in enumerate(places)
    }
    lid = {"lid": FLOOR | {"position": [0, 4], "angle": math.pi, "friction": 0}}
    simulation = start(scene_of(walls(0) | lid | gas, gravity=[0, 0]))
    energy, of_the_light = simulation.measure("world.energy"), []
    for _ in range(20):
        step_quietly(simulation, 30)
        of_the_light.append(sum(simulation.measure(f"b{i}.speed") ** 2 / 2 for i in np.flatnonzero(masses == 1)))
    assert grains(simulation) == 144
    assert simulation.measure("world.energy") == pytest.approx(energy, rel=5e-3)
    assert np.mean(of_the_light[4:]) == pytest.approx(energy / 2, rel=0.1)


def test_a_box_that_lands_flat_bounces_without_turning():
    box = block(6.51, 1, mass=1, restitution=0.5, velocity=[0, -10], friction=0)  # so near a heap that it joins it
    simulation = start(scene_of(pyramid(12) | {"box": box, "floor": FLOOR}, gravity=[0, 0]))
    simulation.step(10)
    assert grains(simulation) == 79
    assert simulation.measure("box.vy") == pytest.approx(5, rel=1e-3)
    assert abs(simulation.measure("box.spin")) < 0.01


def test_a_mechanism_under_a_heap_keeps_its_joints_and_feels_the_weight():
    bodies = pyramid(10, lift=0.25) | {"table": block(0, 0, 12, 0.5, mass=5)}
    simulation = start(scene_of(bodies, {"clamp": {"kind": "weld", "a": "table", "at": [0, 0]}}, sleep=False))
    simulation.step(300)
    assert grains(simulation) == 55
    assert simulation.measure("clamp.gap") < 1e-12
    assert simulation.measure("clamp.fy") == pytest.approx(60 * G, rel=1e-3)
    assert simulation.free_body("table").net_force == pytest.approx((0, 0), abs=1e-6)
    assert simulation.measure("b54.y") == pytest.approx(9.75, abs=0.05)


def stirred(seed, height, **motor):
    """A paddle under some ninety shapes, and its torque after they have settled."""
    rows = {name: body for name, body in jumble(seed, 128).items() if body["position"][1] > height + 0.9}
    pin = {"kind": "pin", "a": "paddle", "at": [2, height], "motor": {"speed": 2} | motor}
    simulation = start(scene_of(walls() | rows | {"paddle": block(2, height, 1, 0.15, mass=3)}, {"motor": pin}))
    step_quietly(simulation, 240)
    torques = [step_quietly(simulation, 1) or simulation.measure("motor.torque") for _ in range(190)]
    assert simulation.poses()[3:, 1].min() > 0 and simulation.poses()[:, 1].max() < 5
    return simulation, np.array(torques)


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_a_motor_stirs_a_heap(seed):
    simulation, torques = stirred(seed, 1.4)
    assert simulation.measure("paddle.angle") == pytest.approx(2 * simulation.time, rel=1e-9)
    assert torques.mean() > 1  # friction takes work


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_a_motor_stalls_where_its_paddle_jams_a_body_against_the_floor(seed):
    simulation, torques = stirred(seed, 0.7, max_torque=100)
    assert torques[-60:] == pytest.approx(100, rel=1e-6)
    assert abs(simulation.measure("paddle.spin")) < 0.02


def test_a_heavy_block_on_a_pyramid_stays_exact():
    simulation = start(scene_of(pyramid(10) | {"floor": FLOOR, "load": block(0, 10.5, mass=3000)}))
    simulation.step(120)
    assert grains(simulation) == 0
    assert simulation.measure("load.y") == pytest.approx(10.5, abs=1e-9)


def test_grains_float_at_their_draft():
    cork = {"shape": {"kind": "circle", "radius": 0.1, "sphere": True}, "density": 500, "velocity": [0, -4]}
    cloud = {f"b{i}": cork | {"position": [0.201 * i, 0.3]} for i in range(800)}
    pool = {"kind": "pool", "left": -50, "right": 250, "bottom": -5, "surface": 0, "wave_damping": 3}
    simulation = start(scene_of(cloud, {"pond": pool}, sleep=False))
    simulation.step(460)
    assert grains(simulation) == 800
    assert abs(simulation.poses()[:, 1]).max() < 1e-3


def test_a_heap_sleeps_and_wakes():
    ball = {"shape": {"kind": "circle", "radius": 0.4}, "mass": 3, "position": [-60, 9.5], "friction": 0.5}
    thrown = {"kind": "force", "a": "ball", "force": [0, 3 * G]}
    data = scene_of(pyramid(10) | {"floor": FLOOR, "ball": ball | {"velocity": [20, 0]}}, {"lift": thrown})
    simulation = start(data)
    simulation.step(150)
    assert simulation.measure("b54.asleep") == 1
    step_quietly(simulation, 900)
    assert simulation.measure("b54.x") > 5
    assert simulation.measure("b54.y") == pytest.approx(0.5, abs=2e-3)


@pytest.mark.parametrize("gap", np.linspace(0.3, 1.5, 7))
def test_a_body_that_leaves_a_sleeping_heap_is_carried_once(gap):
    leaver = block(5.505, 0.5, mass=1, velocity=[math.sqrt(G * gap), 0])  # it slides about that far
    simulation = start(scene_of(pyramid(10) | {"floor": FLOOR, "leaver": leaver}))
    simulation.step(300)
    assert simulation.measure("leaver.normal_force") == pytest.approx(G, rel=1e-3)


def test_a_heap_resumes_bit_for_bit_and_sampling_changes_nothing():
    data = scene_of(walls() | jumble(1, restitution=0.3))
    unbroken = start(data)
    step_quietly(unbroken, 50)
    assert grains(unbroken) > 40
    resumed = pickle.loads(pickle.dumps(unbroken))
    for simulation in (unbroken, resumed):
        step_quietly(simulation, 70)
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()
    with warnings.catch_warnings(action="ignore", category=atwood.AccuracyWarning):
        run = atwood.simulate(atwood.Scene.from_dict(data), 2, 0.013, ["b40.x", "b40.normal_force"])
    assert run["b40.x"][-1] == unbroken.measure("b40.x")


def test_a_heap_takes_edits():
    simulation = start(scene_of(pyramid(10) | {"floor": FLOOR}))
    simulation.step(100)
    simulation.remove("b54")
    simulation.add("hold", atwood.Pin(a="b53", at=tuple(simulation.poses()[53, :2])))
    pieces = simulation.slice("b52", (-1, 8.5), (0, 8.5))
    step_quietly(simulation, 100)
    assert sorted(simulation.measure(f"{name}.y") for name in pieces) == pytest.approx([8.25, 8.75], abs=0.03)


def test_research_mode_says_when_a_heap_goes_soft():
    simulation = start(scene_of(walls() | jumble(2), mode="research"))
    with pytest.warns(atwood.AccuracyWarning) as heard:
        simulation.step(480)
    assert any("a crowd was too large or restless" in str(each.message) for each in heard)
    assert simulation._engine.memory["bodies"]["now"]["position"][4:].imag.min() > 0.03
