"""Formulas that jump, switch or change fast."""

import numpy as np
import pytest

import atwood
from atwood import Body, Box, Circle, Force, Motion, Pin, Simulation, World
from atwood.validation.kit import build


@pytest.mark.parametrize(
    "pulse", ["t > 0.1001 s && t < 0.1002 s", "abs(t - 0.10015 s) < 50 us", "mod(t + 0.9 s, 1.0001 s) < 0.1 ms"]
)
def test_a_pulse_shorter_than_a_substep_is_not_missed(pulse):
    scene = build(b=Body(mass=1), blow=Force(a="b", force=(f"{pulse} ? 10 kN : 0", 0)))
    assert atwood.simulate(scene, until=0.2, measure="b.vx")["b.vx"][-1] == pytest.approx(1, rel=1e-3)


def test_a_sine_in_step_with_the_substeps_is_not_taken_for_a_constant():
    scene = build(World(mode="sandbox"), b=Body(mass=1), buzz=Force(a="b", force=("1 N * cos(2 * pi * 120 Hz * t)", 0)))
    assert atwood.simulate(scene, until=1, measure="b.vx")["b.vx"][-1] == pytest.approx(0, abs=1e-6)


def test_a_jump_in_a_driven_speed_is_an_impact():
    paddle = Body(shape=Box(width=0.2, height=1), motion=Motion(x="2 m/s * max(t - 0.1001 s, 0)"))
    ball = Body(shape=Circle(radius=0.1), position=(0.2, 0), mass=3, restitution=0.5)
    tow = {"load": Body(position=(0, 5), mass=1), "hook": Pin(a="load", b="paddle", at=(0, 5), break_force=100)}
    simulation = Simulation(build(World(gravity=(0, 0)), paddle=paddle, ball=ball, **tow))
    simulation.step(48)
    (impact,) = simulation.impacts("ball")
    assert (impact.time, *impact.impulse) == pytest.approx((0.1001, 3 * 2 * 1.5, 0), abs=1e-7)
    assert (simulation.measure("hook.broken"), simulation.measure("load.vx")) == (1, 0)


def test_a_jump_in_a_formula_is_located():
    scene = build(World(gravity=(0, 0)), b=Body(mass=2), kick=Force(a="b", force=("t < 0.3337 s ? 3 N : 0", 0)))
    assert atwood.simulate(scene, until=1, measure="b.vx")["b.vx"][-1] == pytest.approx(1.5 * 0.3337, abs=1e-7)


def test_a_stiff_formula_splits_the_step_as_a_spring_does():
    bob = Body(mass=1, position=(1, 0))
    scene = build(World(gravity=(0, 0)), b=bob, pull=Force(a="b", force=("-1e6 N/m * b.x", 0)))
    run = atwood.simulate(scene, until=0.1, measure="b.x")
    assert run["b.x"] == pytest.approx(np.cos(1000 * run["t"]), abs=100 * 3e-5)


@pytest.mark.parametrize("sign", ["<", "<="])
def test_a_switch_on_the_edge_of_a_substep_is_located(sign):
    for time in np.arange(1, 40) / 20:
        scene = build(b=Body(mass=1), push=Force(a="b", force=(f"t {sign} {time} s ? 1 N : 0", 0)))
        assert atwood.simulate(scene, until=2, every=2, measure="b.vx")["b.vx"][-1] == pytest.approx(time, abs=1e-7)
