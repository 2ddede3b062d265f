"""Coulomb's law and Lorentz's force."""

import math
import random

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import atwood

K = 8.9875517862e9


@pytest.mark.parametrize("seed", range(3))
def test_charges_in_fields_move_as_an_independent_integration_has_it(seed):
    generator, count, electric, magnetic = random.Random(seed), 3 + seed, 4e4 - 2e4j, 3e5
    places = np.array([complex(k % 2, k // 2) + generator.uniform(-0.2, 0.2) for k in range(count)])
    masses = np.array([generator.uniform(0.1, 0.5) for _ in places])
    charges = np.array([generator.uniform(2e-6, 6e-6) * (-1 if k == 1 else 1) for k in range(count)])
    bodies = {
        f"b{k}": {"position": [place.real, place.imag], "mass": masses[k], "charge": charges[k], "fixed": k == 0}
        for k, place in enumerate(places)
    }
    world = {"gravity": [0, -1], "electric_field": [electric.real, electric.imag], "magnetic_field": magnetic}

    def rates(_, state):
        at, velocity = state[:count], state[count:]
        apart = at[:, None] - at
        field = electric - 1j * magnetic * velocity + K * (apart / (abs(apart) + np.eye(count)) ** 3) @ charges
        return np.concatenate([velocity, (charges * field / masses - 1j) * (np.arange(count) > 0)])

    exact = solve_ivp(rates, (0, 2), np.concatenate([places, 0 * places]), "DOP853", rtol=1e-12, atol=1e-13).y[
        :count, -1
    ]
    simulation = atwood.Simulation(atwood.Scene.from_dict({"format": 1, "world": world, "bodies": bodies}))
    energy = simulation.measure("world.energy")
    simulation.step(480)
    assert simulation.poses()[:, :2] @ [1, 1j] == pytest.approx(exact, abs=1e-7)
    assert simulation.measure("world.energy") == pytest.approx(energy, abs=1e-8)
    diagram = simulation.free_body("b1")
    assert {each.role for each in diagram.forces} == {"weight", "electric", "magnetic"}
    assert diagram.net_force == pytest.approx(masses[1] * np.array(diagram.acceleration), rel=1e-9)


def test_an_electron_circles_in_a_millitesla():
    mass, charge, speed = 9.109e-31, -1.602e-19, 1e6
    electron = {"mass": mass, "charge": charge, "velocity": [speed, 0]}
    world = {"gravity": [0, 0], "magnetic_field": "1 mT"}
    rate, scene = (
        -charge * 1e-3 / mass,
        atwood.Scene.from_dict({"format": 1, "world": world, "bodies": {"e": electron}}),
    )
    run = atwood.simulate(scene, 5 * math.pi / rate, math.pi / rate, ["e.y"])
    assert run["e.y"][-1] == pytest.approx(2 * speed / rate, rel=1e-7)


def test_an_alpha_particle_is_scattered_by_rutherfords_angle():
    mass, speed, miss, far, charges = 6.64e-27, 1.5e7, 3e-14, 1e-8, (3.2e-19, 1.264e-17)
    bodies = {
        "alpha": {"position": [-far, miss], "velocity": [speed, 0], "mass": mass, "charge": charges[0]},
        "gold": {"fixed": True, "charge": charges[1]},
    }
    scene = atwood.Scene.from_dict({"format": 1, "world": {"gravity": [0, 0]}, "bodies": bodies})
    run = atwood.simulate(scene, 2 * far / speed, 2 * far / speed, ["atan2(alpha.vy, alpha.vx)"])
    exact = 2 * math.atan(K * math.prod(charges) / (mass * speed**2 * miss))
    assert run["atan2(alpha.vy, alpha.vx)"][-1] == pytest.approx(exact, rel=1e-5)


def test_a_cut_shares_the_charge_as_it_does_the_mass():
    scene = atwood.Scene()
    scene.add("bar", atwood.Body(shape=atwood.Box(width=4, height=1), mass=1, charge="8 uC"))
    scene.slice("bar", (1, -1), (1, 1))
    assert [body.charge for body in scene.bodies.values()] == pytest.approx([6e-6, 2e-6])
