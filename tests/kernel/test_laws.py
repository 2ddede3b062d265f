"""Conservation laws and Newton's second law, on random scenes."""

import numpy as np
import pytest
from hypothesis import given, settings
from random_scenes import motion_of, moving, random_scene, random_shape, seeds, start, step_quietly


def momenta(simulation, names):
    total = np.zeros(3)
    for name in names:
        x, y, _, vx, vy, spin = motion_of(simulation, name)
        mass, inertia = simulation.measure(f"{name}.mass"), simulation.measure(f"{name}.inertia")
        total += mass * vx, mass * vy, mass * (x * vy - y * vx) + inertia * spin
    return total


def energies(simulation, steps):
    found = [simulation.measure("world.energy")]
    for _ in range(steps):
        step_quietly(simulation, 1)
        found.append(simulation.measure("world.energy"))
    return np.array(found)


@settings(max_examples=60)
@given(seeds)
def test_momentum_and_angular_momentum_survive_joints_and_collisions(seed):
    scene = random_scene(seed, count=5, ground=False)
    simulation, bodies = start(scene), scene["bodies"].values()
    before = momenta(simulation, moving(scene))
    thrown = sum(body["mass"] * np.array(body["velocity"]) for body in bodies)
    assert before[:2] == pytest.approx(thrown, abs=1e-9)  # the impulses that start the joints off are internal too
    step_quietly(simulation, 240)
    assert momenta(simulation, moving(scene)) == pytest.approx(before, abs=1e-7)


@settings(max_examples=60)
@given(seeds)
def test_energy_never_rises_without_a_source(seed):
    energy = energies(start(random_scene(seed)), 360)
    # A second-order step lets energy swing by (ω h)²/8 of the kinetic energy: 8e-5 at the fastest unsplit ω.
    assert (energy - np.minimum.accumulate(energy)).max() < 1e-5 * energy[0]
    assert energy[-1] < 0.95 * energy[0]


@settings(max_examples=40)
@given(seeds)
def test_energy_stays_where_nothing_takes_it(seed):
    energy = energies(start(random_scene(seed, joints=3, collides=False, ground=False, lossy=False)), 480)
    assert abs(energy / energy[0] - 1).max() < 1e-4


@settings(max_examples=40)
@given(seeds)
def test_smooth_elastic_bodies_keep_their_energy(seed):
    energy = energies(start(random_scene(seed, joints=0, lossy=False)), 480)
    assert abs(energy / energy[0] - 1).max() < 1e-8


@settings(max_examples=60)
@given(seeds)
def test_no_impact_gains_energy(seed):
    scene = random_scene(seed, count=5, joints=0, ground=False)
    for body in scene["bodies"].values():
        body |= {"restitution": 1, "friction": 3 * body["friction"]}  # where Newton's law would gain the most
    energy = energies(start(scene), 120)
    assert np.diff(energy).max() < 1e-9 * energy[0]


@settings(max_examples=60)
@given(seeds)
def test_forces_sum_to_mass_times_acceleration(seed):
    scene = random_scene(seed)
    simulation = start(scene)
    for _ in range(8):
        for name in moving(scene):
            body = simulation.free_body(name)
            scale = sum(np.hypot(*each.force) + abs(each.torque) for each in body.forces)
            assert body.net_force == pytest.approx(body.mass * np.array(body.acceleration), abs=1e-8 * scale)
            assert body.net_torque == pytest.approx(body.inertia * body.angular_acceleration, abs=1e-8 * scale)
        step_quietly(simulation, 47)


@settings(max_examples=40)
@given(seeds)
def test_accelerations_are_the_rates_of_the_velocities(seed):
    """The force solve and the step are separate, so each checks the other."""
    scene = random_scene(seed, joints=3, collides=False, lossy=False)
    scene["world"] |= {"step": 1e-4, "substeps": 1}
    simulation = start(scene)
    simulation.step(500)
    before = [motion_of(simulation, name)[3:] for name in moving(scene)]
    simulation.step()
    bodies = [simulation.free_body(name) for name in moving(scene)]
    simulation.step()
    rates = (np.array([motion_of(simulation, name)[3:] for name in moving(scene)]) - before) / 2e-4
    reported = np.array([[*body.acceleration, body.angular_acceleration] for body in bodies])
    assert reported == pytest.approx(rates, abs=1e-4 * abs(rates).max())


@settings(max_examples=40)
@given(seeds)
def test_impacts_account_for_every_jump_in_momentum(seed):
    scene = random_scene(seed, joints=0, ground=False)
    for body in scene["bodies"].values():
        body |= {"restitution": 1, "friction": 0.1, "kinetic_friction": 0.1}  # so that no contact lasts
    simulation = start(scene)
    before = {name: momenta(simulation, [name]) for name in moving(scene)}
    simulation.step(120)
    assert simulation.impacts()
    for name, was in before.items():
        taken = np.zeros(3)
        for impact in simulation.impacts(name):
            (x, y), (px, py) = impact.point, impact.impulse
            taken += px, py, x * py - y * px + impact.angular_impulse
        assert momenta(simulation, [name]) - was == pytest.approx(taken, abs=1e-8)


@settings(max_examples=6)
@given(seeds)
def test_a_tumbling_heap_gains_no_energy_at_the_sandbox_step(seed):
    """Here the budgets run out, and most landings join the solve unlocated."""
    rng, rough = np.random.default_rng(seed), {"friction": 0.5, "restitution": 0.2}
    walls = {f"w{side}": {"shape": {"kind": "plane"}, "angle": 0.7 * side} | rough for side in (-1, 1)}
    heap = {
        f"b{i}": {"shape": random_shape(rng), "position": [0.5 * (i % 4 - 1.5), 1 + 0.5 * (i // 4)]}
        | {"mass": rng.uniform(1, 3), "spin": rng.uniform(-9, 9)}
        | rough
        for i in range(24)
    }
    energy = energies(start({"format": 1, "world": {"mode": "sandbox"}, "bodies": walls | heap}), 100)
    assert (energy - np.minimum.accumulate(energy)).max() < 1e-3 * energy[0]
