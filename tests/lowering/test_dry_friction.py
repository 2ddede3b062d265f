"""A force that switches on a velocity sticks as dry friction does (Filippov's sliding mode)."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import atwood
from atwood import Body, Box, Force, Plane, Torque, World
from atwood.validation.kit import build, g

SPACE = World(gravity=(0, 0))


def last(scene, *measures):
    run = atwood.simulate(scene, 2, 2, measures)
    return [run[name][-1] for name in measures]


@pytest.mark.parametrize(
    "law",
    [
        "-2 N * sign(b.vx)",
        "2 N * sign(-3 * b.vx)",
        "b.vx > 0 ? -2 N : 2 N",
        "-2 N * b.vx / abs(b.vx)",
        "abs(b.vx) > 0 ? -2 N * sign(b.vx) : 0",
        "b.vx == 0 ? 0 : -2 N * sign(b.vx)",
        "-2 N * b.vx / b.speed",
    ],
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


IN_THE_PLANE = [
    "-2 N * b.v{} / b.speed",
    "b.speed > 0 ? -2 N / b.speed * b.v{} : 0",
    "b.speed == 0 ? 0 : -2 N * (b.v{} / sqrt(b.vx^2 + b.vy^2))",
]


def rubbed(law, velocity, push):
    rub = Force(a="b", force=(law.format("x"), law.format("y")))
    return build(SPACE, b=Body(mass=1, velocity=velocity), rub=rub, push=Force(a="b", force=push))


@pytest.mark.parametrize("law", IN_THE_PLANE)
def test_friction_in_the_plane_stops_a_puck_and_then_holds_it(law):
    """Under a push f across its start at speed v, a puck stops after 2v²F/(4F² - f²) and v²f/(4(F² - f²))."""
    found = last(rubbed(law, (1, 0), (0, 1.5)), "b.x", "b.y", "rub.fx", "rub.fy", "b.speed")
    assert found == pytest.approx([4 / (16 - 1.5**2), 1.5 / (4 * (4 - 1.5**2)), 0, -1.5, 0], rel=1e-7, abs=1e-11)


def test_friction_in_the_plane_gives_way_at_its_size_in_any_direction():
    found = last(rubbed(IN_THE_PLANE[0], (0, 0), ("1.2 N/s * t", "-1.6 N/s * t")), "b.vx", "b.vy", "rub.fx")
    assert found == pytest.approx([0.6, -0.8, -1.2], rel=1e-7)


def test_a_coin_slides_off_a_turntable_as_an_integration_says():
    slip = "(b.vx + 3 rad/s * b.y)", "(b.vy - 3 rad/s * b.x)"
    rub = Force(a="b", force=tuple(f"-2 N * {each} / hypot({slip[0]}, {slip[1]})" for each in slip))

    def rates(t, state):
        x, y, vx, vy = state
        return [vx, vy, *(-2 * np.array([vx + 3 * y, vy - 3 * x]) / math.hypot(vx + 3 * y, vy - 3 * x))]

    def coin(radius, speed):
        return build(SPACE, b=Body(mass=1, position=(radius, 0), velocity=(0, speed)), rub=rub)

    expected = solve_ivp(rates, (0, 2), [0.5, 0, 0, 0], "DOP853", rtol=1e-12, atol=1e-12).y[:2, -1]
    assert last(coin(0.5, 0), "b.x", "b.y") == pytest.approx(expected, rel=1e-7)
    assert last(coin(0.2, 0.6), "b.x", "rub.fx") == pytest.approx(np.array([0.2, -1.8]) * math.cos(6), rel=1e-7)


def test_two_bodies_rub_on_each_other_in_the_plane():
    speed = "hypot(a.vx - b.vx, a.vy - b.vy)"
    rubs = {
        f"on_{x}": Force(a=x, force=tuple(f"-5 N * ({x}.v{k} - {y}.v{k}) / {speed}" for k in "xy"))
        for x, y in ("ab", "ba")
    }
    scene = build(SPACE, a=Body(mass=1, velocity=(3, 3)), b=Body(mass=2), **rubs, push=Force(a="b", force=(0, 3)))
    assert last(scene, "a.vx", "b.vx", "a.vy", "on_b.fy") == pytest.approx([1, 1, 3, -1], rel=1e-7)


def test_friction_along_a_floor_may_divide_by_the_speed():
    block = Body(shape=Box(width=1, height=0.2), position=(0, 0.1), mass=1, velocity=(1, 0), friction=0)
    rub = Force(a="b", force=tuple(f"-0.3 * b.mass * 9.81 m/s^2 * b.v{k} / b.speed" for k in "xy"))
    scene = build(floor=Body(shape=Plane(), friction=0), b=block, rub=rub)
    assert last(scene, "b.x") == pytest.approx([0.5 / (0.3 * g)], rel=1e-8)


def test_a_switch_may_stand_in_a_variable():
    scene = build(SPACE, b=Body(mass=1, velocity=(1, 0)), rub=Force(a="b", force=(0, 0)))
    data = scene.to_dict() | {"variables": {"drag": "-2 N * sign(b.vx)"}}
    data["elements"]["rub"]["force"] = ["drag + 1 N", 0]
    assert last(atwood.Scene.from_dict(data), "b.x", "rub.fx") == pytest.approx([0.5, 0], abs=1e-9)


@pytest.mark.parametrize(
    ("law", "creep"),
    [
        ("-2 N * b.v{} / max(b.speed, 1 mm/s)", 0.5e-3),
        ("-2 N * tanh(b.speed / (1 mm/s)) * b.v{} / b.speed", 1e-3 * math.atanh(0.5)),
    ],
)
def test_a_force_that_is_only_nearly_a_switch_creeps_as_written(law, creep):
    assert last(rubbed(law, (0.1, 0), (1, 0)), "b.vx") == pytest.approx([creep], rel=1e-6)


@pytest.mark.parametrize("switch", ["b.speed < 2 m/s", "b.kinetic_energy < 2 J", "abs(b.vx) < 2 m/s"])
def test_a_cruise_control_holds_its_speed_against_a_drag(switch):
    pushes = {"engine": Force(a="b", force=(f"{switch} ? 4 N : 0", 0)), "drag": Force(a="b", force=(-1, 0))}
    assert last(build(SPACE, b=Body(mass=1), **pushes), "b.x", "engine.fx") == pytest.approx([10 / 3, 1], rel=1e-9)


def test_a_cruise_control_eases_off_as_a_side_force_adds_to_the_speed():
    pushes = {"engine": Force(a="b", force=("b.speed < 2 m/s ? 4 N : 0", 0)), "wind": Force(a="b", force=(-1, 0.5))}
    found = last(build(SPACE, b=Body(mass=1), **pushes), "b.vx", "engine.fx")
    assert found == pytest.approx([math.sqrt(3), 1 - 0.5 / math.sqrt(3)], rel=1e-8)
