"""Further cases of laws that the validation page shows once."""

import math

import numpy as np
import pytest

import atwood
from atwood import Force, Motion, Rod, Spring
from atwood.validation.kit import WEIGHTLESS, axle, ball, bar, box, build, cable, disk, hanging, particle, xy
from atwood.validation.lab import period

G = 9.81
H = 1 / 1200  # s, the substep


@pytest.mark.parametrize("w", [3, 6, 9])
@pytest.mark.parametrize("shaken", [False, True])
def test_an_oscillator_below_at_and_above_resonance(w, shaken):
    """It starts in its steady swing, and must stay in it."""
    swing = (0.02 * (36 + 2j * w) if shaken else 2) / (36 - w * w + 2j * w)
    scene = build(
        WEIGHTLESS,
        block=particle(1 + swing.imag, mass=1, velocity=(w * swing.real, 0)),
        wall=particle(0, motion=Motion(x=f"{0.02 * shaken} m * sin({w} rad/s * t)")),
        spring=Spring(a="block", b="wall", stiffness=36, damping=2, rest_length=1),
        push=Force(a="block", force=(f"{2 * (not shaken)} N * sin({w} rad/s * t)", 0)),
    )
    run = atwood.simulate(scene, 4, 0.02, "block.x")
    assert run["block.x"] - 1 == pytest.approx((swing * np.exp(1j * w * run["t"])).imag, abs=2e-5 * abs(swing))


@pytest.mark.parametrize("stiffness", [4, 40])
def test_a_slow_and_a_quick_torsion_pendulum(stiffness):
    wheel, w = disk(0.3, 0, mass=2, spin=1), math.sqrt(stiffness / 0.09)
    run = atwood.simulate(build(wheel=wheel, pin=axle("wheel", 0, torsional_stiffness=stiffness)), 5, H, "wheel.angle")
    assert period(run["t"], run["wheel.angle"]) == pytest.approx(math.tau / w, rel=6e-6)


def test_a_torsional_damper_s_rate_of_decay():
    pin = axle("wheel", 0, torsional_stiffness=4, torsional_damping=0.05)
    run = atwood.simulate(build(wheel=disk(0.3, 0, mass=2, spin=1), pin=pin), 10, 0.01, ["wheel.angle", "wheel.spin"])
    rate = 0.05 / (2 * 0.09)
    envelope = np.hypot(
        run["wheel.angle"], (run["wheel.spin"] + rate * run["wheel.angle"]) / math.sqrt(4 / 0.09 - rate**2)
    )
    assert -np.polyfit(run["t"], np.log(envelope), 1)[0] == pytest.approx(rate, rel=1e-5)


@pytest.mark.parametrize("share", [1.001, 0.6])
def test_a_pin_s_friction_holds_a_bar_or_lets_it_fall_until_its_work_is_spent(share):
    scene = build(bar=bar(0, 1, 2), pin=axle("bar", 0, friction_torque=share * G))
    fallen = -atwood.simulate(scene, 3, 3, "bar.angle")["bar.angle"][-1]
    assert np.sinc(fallen / math.pi) == pytest.approx(min(share, 1), rel=1e-5)
    assert (abs(fallen) < 1e-12) == (share > 1)


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_a_pin_breaks_under_a_still_load_only_above_its_strength(share):
    scene = build(lamp=disk(0.1, 0, mass=2), pin=axle("lamp", 0, break_force=share * 2 * G))
    run = atwood.simulate(scene, 1, 1, ["pin.broken", "lamp.y"])
    assert [run["pin.broken"][-1], run["lamp.y"][-1]] == pytest.approx([1, -G / 2] if share < 1 else [0, 0], abs=1e-6)


@pytest.mark.parametrize("order", [1, -1])
def test_a_cradle_of_pendulums_passes_the_blow_on_pair_by_pair(order):
    scene = build()
    for i in range(5)[::order]:
        scene.add(f"ball{i}", ball(0.1, 0.2 * i + hanging(1, -0.8 * (i == 0)), mass=1, restitution=0.95))
        scene.add(f"rod{i}", Rod(a=f"ball{i}", at_b=(0.2 * i, 0)))
    rise = atwood.simulate(scene, 1.3, 0.001, "ball4.y")["ball4.y"].max() + 1
    assert rise == pytest.approx((1 - math.cos(0.8)) * (1.95 / 2) ** 8, rel=1e-5)


def test_a_turning_platform_carries_a_crate():
    platform = box(3, 0.2, -0.1j, motion=Motion(angle="0.1 rad/s2 * t^2"), friction=0.9)
    simulation = atwood.Simulation(build(platform=platform, crate=box(0.5, 0.2, 0.5 + 0.1j, mass=2, friction=0.9)))
    simulation.step(480)
    place = -0.1j + (0.5 + 0.2j) * np.exp(0.4j)
    assert simulation.poses() == pytest.approx(np.array([[0, -0.1, 0.4], [*xy(place), 0.4]]), abs=1e-9)


def test_a_load_flies_free_once_its_wrapped_cable_is_taken_away():
    scene = build(bob=particle(hanging(1.2, -0.8), mass=1), peg=disk(0.1, 0.1 - 0.6j, fixed=True))
    scene.add("line", cable(0, "bob", wraps=True))
    simulation = atwood.Simulation(scene)
    simulation.step(170)
    assert math.hypot(*simulation.poses()[0, :2]) < 1.19
    simulation.remove("line")
    assert (simulation.measure("bob.ax"), simulation.measure("bob.ay")) == (0, -G)


def test_a_scene_in_other_units_is_saved_as_written_and_moves_the_same(tmp_path):
    def scene(length, force, torque):
        extras = {"torsional_stiffness": f"2 * {torque} / 1 rad", "friction_torque": f"0.1 * {torque}"}
        pin = axle("bar", 0, limits=("-40 deg", 1), break_force=f"60 * {force}", **extras)
        shape = atwood.Box(width=f"2 * {length}", height=f"0.1 * {length}")
        water = atwood.Pool(left=-5, right=5, bottom=-5, surface=f"-0.5 * {length}", density="1.025 kg/L")
        return build(bar=atwood.Body(shape=shape, position=(length, 0), mass=2, thickness=0.01), pin=pin, water=water)

    ends = []
    for each in (scene("1 m", "1 N", "1 N*m"), scene("1000 mm", "0.001 kN", "100 N*cm")):
        each.save(tmp_path / "scene.json")
        assert atwood.load(tmp_path / "scene.json").to_dict() == each.to_dict()
        ends.append(atwood.simulate(atwood.load(tmp_path / "scene.json"), 1, 0.1, "bar.angle")["bar.angle"])
    assert ends[0].min() < -0.3
    assert ends[1] == pytest.approx(ends[0], abs=1e-9)


@pytest.mark.parametrize(("pull", "expected"), [(7, (2.5, 2.5)), (9, (1, 6))])
def test_stacked_blocks_move_as_one_while_the_friction_between_them_can_hold(pull, expected):
    """The floor gives way first, and then takes so little that 7 N needs only 4.5 N of the 5 N between them."""
    block = {"shape": {"kind": "box", "width": 2, "height": 0.1}, "mass": 1}
    bodies = {"floor": {"shape": {"kind": "plane"}}, "low": block | {"position": [0, 0.05]}}
    pairs = [("floor", "low", 0.2, 0.1), ("low", "top", 0.5, 0.3)]
    scene = {
        "format": 1,
        "world": {"gravity": [0, -10]},
        "bodies": bodies | {"top": block | {"position": [0, 0.15]}},
        "pairs": [dict(zip(("a", "b", "friction", "kinetic_friction"), pair, strict=True)) for pair in pairs],
        "elements": {"hand": {"kind": "force", "a": "top", "force": [pull, 0]}},
    }
    run = atwood.simulate(atwood.Scene.from_dict(scene), 0.2, 0.2, ["low.ax", "top.ax", "low.vx", "top.vx"])
    assert [*run["low.ax"], *run["top.ax"]] == pytest.approx([expected[0]] * 2 + [expected[1]] * 2, rel=1e-9)
    assert [run["low.vx"][-1], run["top.vx"][-1]] == pytest.approx([0.2 * each for each in expected], rel=1e-9)
