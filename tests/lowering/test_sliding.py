"""A force that switches on a velocity sticks as dry friction does (Filippov's sliding mode)."""

import math

import pytest

import atwood
from atwood import Body, Box, Force, Plane, Torque, World
from atwood.validation.kit import build, g

SPACE = World(gravity=(0, 0))


def last(scene, *measures):
    run = atwood.simulate(scene, 2, 2, measures)
    return [run[name][-1] for name in measures]


@pytest.mark.parametrize(
    "law", ["-2 N * sign(b.vx)", "2 N * sign(-3 * b.vx)", "b.vx > 0 ? -2 N : 2 N", "-2 N * b.vx / abs(b.vx)"]
)
def test_it_stops_a_body_and_then_holds_it(law):
    pushes = {"rub": Force(a="b", force=(law, 0)), "push": Force(a="b", force=(1, 0))}
    assert last(build(SPACE, b=Body(mass=1, velocity=(1, 0)), **pushes), "b.x", "rub.fx") == pytest.approx([0.5, -1])


def test_it_breaks_loose_under_a_rising_torque():
    twist = Torque(a="b", torque="2 N*m/s * t - 3 N*m * sign(b.spin)")
    assert last(build(SPACE, b=Body(mass=1, inertia=2), twist=twist), "b.spin") == pytest.approx([0.125], rel=1e-7)


def test_action_and_reaction_stick_together():
    bodies = {"a": Body(mass=1, velocity=(3, 0)), "b": Body(mass=2)}
    rubs = {f"on_{x}": Force(a=x, force=(f"-2 N * sign({x}.vx - {y}.vx)", 0)) for x, y in ("ab", "ba")}
    scene = build(SPACE, **bodies, **rubs, push=Force(a="b", force=(1, 0)))
    assert last(scene, "a.vx", "b.vx", "on_b.fx") == pytest.approx([5 / 3, 5 / 3, -1 / 3], rel=1e-7)


def test_its_size_may_follow_the_normal_force():
    block = Body(shape=Box(width=1, height=0.2), position=(0, 0.1), mass=1, velocity=(1, 0), friction=0)
    rub = Force(a="b", force=("1 N - 0.3 * b.normal_force * sign(b.vx)", 0))
    scene = build(floor=Body(shape=Plane(), friction=0), b=block, rub=rub)
    assert last(scene, "b.x") == pytest.approx([0.5 / (0.3 * g - 1)], rel=1e-9)


def test_a_bang_bang_controller_slides_along_its_switching_line():
    """It reaches x + v = 0 at t = √2 - 1, and from there x decays as exp(-t)."""
    scene = build(SPACE, b=Body(mass=1, position=(1, 0)), f=Force(a="b", force=("-2 N * sign(b.x + 1 s * b.vx)", 0)))
    reached = math.sqrt(2) - 1
    assert last(scene, "b.x") == pytest.approx([2 * reached * math.exp(reached - 2)], rel=1e-9)


def test_a_force_along_the_motion_acts_as_written():
    scene = build(SPACE, b=Body(mass=1, velocity=(-1, 0)), f=Force(a="b", force=("2 N * sign(b.vx)", 0)))
    assert last(scene, "b.x") == pytest.approx([-6], rel=1e-12)
