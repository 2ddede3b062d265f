"""A mechanism stays together, however it is edited."""

import cmath
import math

import pytest
from playwright.sync_api import expect
from random_linkages import rocker_angle
from studio_user import number_in

import atwood


def draw_four_bar(user):
    corners = (-1, 0.5), (-0.8, 1), (0.6, 1.7), (0.9, 0.5)
    for name, start, end in (("bar", 0, 1), ("bar2", 1, 2), ("bar3", 3, 2)):
        user.make("Bar", name, corners[start], corners[end], drag=True)
    user.make("Motor", "motor", corners[0])
    for name, corner in zip(("pin", "pin2", "pin3"), corners[1:], strict=True):
        user.make("Pin", name, corner)


def ends_of(scene, name):
    """Of a bar, as it is written."""
    body = scene["bodies"][name]
    angle = atwood.Simulation(atwood.Scene.from_dict({"format": 1, "bodies": {"it": body}})).measure("it.angle")
    half = cmath.rect(body["shape"]["length"] / 2, angle)
    return complex(*body["position"]) - half, complex(*body["position"]) + half


def test_a_rough_four_bar_takes_its_four_lengths_and_swings_exactly(user):
    draw_four_bar(user)
    for name, length in (("bar", 0.4), ("bar2", 1.75), ("bar3", 1.5)):
        user.select(name)
        user.type("Length", str(length))
    user.select("pin3")
    user.type("On b x", "1")
    user.drawing.press("Escape")
    expect(user.page.get_by_text("1 degree of freedom, 1 driven.")).to_be_visible()

    # The rocker turns back where the crank and the coupler are in line.
    near, far = (math.acos((2**2 + 1.5**2 - reach**2) / (2 * 2 * 1.5)) for reach in (1.75 - 0.4, 1.75 + 0.4))
    scene = user.scene()
    angles = atwood.simulate(atwood.Scene.from_dict(scene), until=2, every=2e-4, measure=["bar3.angle"])["bar3.angle"]
    assert angles.max() - angles.min() == pytest.approx(far - near, abs=1e-7)
    crank, coupler, rocker = (ends_of(scene, name) for name in ("bar", "bar2", "bar3"))
    assert [*crank, coupler[1], rocker[0]] == pytest.approx([-1 + 0.5j, coupler[0], rocker[1], 1 + 0.5j], abs=1e-12)

    for reach, expected in ((1.75 + 0.4, far), (1.75 - 0.4, near)):
        in_line = math.acos((2**2 + reach**2 - 1.5**2) / (2 * 2 * reach)) + math.pi * (reach < 1.75)
        user.tab("Properties")
        user.select("bar")
        user.type("Angle", f"{in_line!r} rad")
        user.select("bar3")
        user.tab("Measures")
        shown = pytest.approx(180 - math.degrees(expected), rel=1e-5)
        user.wait_for(lambda shown=shown: number_in(user.reading("angle").inner_text()) == shown)
    user.tab("Forces")
    expect(user.page.get_by_text("Bending moment", exact=True)).to_be_attached()


@pytest.mark.parametrize("edition", ["server"])
def test_a_drag_moves_the_linkage_through_its_motion_unless_ctrl_is_held(user):
    draw_four_bar(user)
    lengths = [1.9, *(abs(end - start) for start, end in (ends_of(user.scene(), n) for n in ("bar", "bar2", "bar3")))]
    user.drawing.press("Escape")
    user.drag((-0.9, 0.75), (-1.1, 0.8), (-1.4, 0.5))
    scene = user.scene()
    crank, rocker = ends_of(scene, "bar"), ends_of(scene, "bar3")
    assert (crank[0], rocker[0]) == pytest.approx((-1 + 0.5j, 0.9 + 0.5j), abs=1e-12)
    angle = cmath.phase(crank[1] - crank[0])
    assert abs(angle) == pytest.approx(math.pi, abs=0.02)
    assert cmath.phase(rocker[1] - rocker[0]) == pytest.approx(rocker_angle(*lengths, angle), abs=1e-10)

    user.press("Undo")
    drawn = user.scene()
    user.page.keyboard.down("Control")
    user.drag((-0.9, 0.75), (-1.4, 0.75))
    user.page.keyboard.up("Control")
    bodies = user.scene()["bodies"]
    assert bodies["bar"]["position"] == pytest.approx([-1.4, 0.75], abs=0.06)
    assert bodies["bar2"] == drawn["bodies"]["bar2"]


@pytest.mark.parametrize("edition", ["server"])
def test_a_cart_keeps_its_wheels_and_a_slider_crank_takes_a_longer_rod(user):
    wheel = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1}
    bar = {"kind": "capsule", "length": 0.3, "radius": 0.01}
    bodies = {
        "floor": {"shape": {"kind": "plane"}},
        "cart": {"shape": {"kind": "box", "width": 1, "height": 0.3}, "position": [-1, 0.25], "mass": 1},
        "rear": wheel | {"position": [-1.4, 0.1]},
        "front": wheel | {"position": [-0.6, 0.1]},
        "crank": {"shape": bar | {"length": 0.18}, "position": [0, 1.09], "angle": "90 deg", "mass": 1},
        "link": {"shape": bar, "position": [0.12, 1.09], "angle": -math.asin(0.6), "mass": 1},
        "piston": {"shape": {"kind": "box", "width": 0.1, "height": 0.1}, "position": [0.24, 1], "mass": 1},
        "bob": {"position": [1, 1], "mass": 1},
    }
    elements = {
        **{f"{n}_axle": {"kind": "pin", "a": n, "b": "cart", "at": bodies[n]["position"]} for n in ("rear", "front")},
        "drive": {"kind": "pin", "a": "crank", "at": [0, 1], "motor": {"speed": 1}},
        "knee": {"kind": "pin", "a": "link", "b": "crank", "at": [0, 1.18]},
        "wrist": {"kind": "pin", "a": "piston", "b": "link", "at": [0.24, 1]},
        "rail": {"kind": "slider", "a": "piston", "axis": [1, 0], "limits": [-0.2, 0.3]},
        "line": {"kind": "cable", "path": [{"body": "link", "at": [0.24, 1]}, {"at": [0.24, 2]}], "length": 3},
        "rod": {"kind": "rod", "a": "bob", "at_b": [1, 2]},
    }
    size = [user.drawing.bounding_box()[side] / 200 for side in ("width", "height")]
    sheet = {"studio": {"camera": {"centre": [0, 1], "size": size}}}
    user.load({"format": 1, "title": "Two machines", "bodies": bodies, "elements": elements, "extra": sheet})
    user.drag((-1, 0.25), (-0.6, 0.27), (-0.5, 0.27))
    user.select("link")
    user.type("Length", "0.4")
    user.select("rod")
    user.type("Length", "0.5")
    scene, reach = user.scene(), math.sqrt(0.4**2 - 0.18**2)
    places = {name: complex(*body.get("position", (0, 0))) for name, body in scene["bodies"].items()}
    assert places["cart"].real == pytest.approx(-0.5, abs=0.06)
    assert [places["rear"], places["front"]] == pytest.approx([places["cart"].real + x + 0.1j for x in (-0.4, 0.4)])
    assert [places["piston"], places["bob"]] == pytest.approx([reach + 1j, 1 + 1.5j], abs=1e-12)
    assert scene["elements"]["line"]["path"][0]["at"] == pytest.approx([reach, 1], abs=1e-12)
    assert scene["elements"]["rail"]["limits"] == pytest.approx([0.04 - reach, 0.54 - reach])

    user.select("link")
    user.press("Make a slider for length")
    user.wait_for(lambda: "parameters" in user.scene())
    simulation = atwood.Simulation(atwood.Scene.from_dict(user.scene()), {"link_length": 0.3})
    assert simulation.measure("piston.x") == pytest.approx(0.24, abs=1e-12)
