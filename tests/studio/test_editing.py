"""Gestures, and the scene that they leave."""

import json
import re
from math import cos, radians, sin

import pytest
from playwright.sync_api import expect

import atwood
from atwood.kinds import ELEMENTS, SHAPES


def test_every_kind_has_a_tool_that_makes_a_scene_which_runs(user):
    user.tool("Ground")
    user.click((0, -0.5))
    user.make("Circle", "ball", (-1.8, 2.2))
    user.make("Circle", "ball2", (-1, 2.2))
    user.make("Belt", "belt", (-1.8, 2.2), (-1, 2.2))
    user.make("Torque", "torque", (-1.8, 2.2))
    user.make("Ring", "ring", (0, 2.2), (0.2, 2.2), drag=True)
    user.make("Circle", "ball3", (0.8, 2.2))
    user.make("Box", "block", (0.4, 2), (1.6, 2.1), drag=True)
    user.make("Rack", "rack", (1.4, 2.05), (0.8, 2.2))
    user.make("Slider", "slider", (1.4, 2.05), (1.9, 2.06), drag=True)
    user.make("Particle", "particle", (-1.8, 1))
    user.make("Rod", "rod", (-1.8, 1), (-1.8, 1.6), drag=True)
    user.make("Spring", "spring", (-1.2, 1), (-1.8, 1))
    user.make("Force", "force", (-1.8, 1), (-1.5, 0.7), drag=True)
    user.make("Rope", "rope", (-0.8, 1.5), (0.2, 1.5), drag=True)
    expect(user.page.get_by_text("Approximation. A rope is a chain")).to_be_visible()
    user.make("Polygon", "shape", (-1, -0.5), (-0.2, -0.5), (-0.2, 0), (-0.6, -0.2), (-1, 0), (-1, -0.5))
    user.field("Material").select_option("wood")
    user.has("Friction", "")
    loop = [(0.7 + r * cos(k / 2), 0.9 + r * sin(k / 2)) for k, r in enumerate([0.35, 0.35, 0.15] * 5)]
    user.make("Freehand", "shape2", *loop, drag=True)
    user.make("Drag", "drag", (0.7, 0.9))
    user.make("Bar", "bar", (1.4, 0.6), (1.9, 0.6), drag=True)
    user.make("Box", "block2", (1.9, 0.7))
    user.make("Unite", "bar", (1.5, 0.6), (1.9, 0.75))
    expect(user.field("Mass")).to_have_attribute("placeholder", "2 kg")  # each piece keeps its own
    user.make("Section", "section", (1.6, 0.6))
    user.make("Point", "point", (-1, 2.2))
    user.make("Charge", "charge", (-0.3, 0.5))
    user.make("Ellipse", "ellipse", (-1.8, 0))
    user.make("Cam", "cam", (-1.3, 0.4))
    user.make("Slot", "slot", (-1.8, 0), (-1.5, 0.1), drag=True)
    user.make("Curve", "track", (1.3, 1.5), (1.6, 1.3), (1.9, 1.5), (1.9, 1.5))
    user.make("Pool", "pool", (0.2, -0.5), (2, 0.2), drag=True)

    scene = atwood.Scene.from_dict(user.scene())
    elsewhere = {"cable", "gears", "weld", "capsule"}  # in test_problems.py
    made = {each.kind for each in [*scene.elements.values(), *(body.shape for body in scene.bodies.values())] if each}
    assert made | elsewhere == {*ELEMENTS, *SHAPES}
    simulation = atwood.Simulation(scene)
    assert simulation.measure("shape.mass") == pytest.approx(600 * 0.1 * (0.8 * 0.5 - 0.8 * 0.2 / 2))
    assert simulation.measure("bar.mass") == 2
    simulation.step(24)
    assert simulation.warnings == []


def test_moving_turning_resizing_and_copying_can_each_be_undone(user):
    user.make("Box", "block", (-0.2, 0.9), (0.2, 1.1), drag=True)
    user.make("Rod", "rod", (0.2, 1.1), (0.5, 2), drag=True)
    drawn = user.scene()
    user.press("Keep joints together")
    user.drag((-0.1, 0.95), (0.91, 1.46))
    user.has("Position x", "1 m")
    user.has("Position y", "1.5 m")
    user.drag((1.3, 1.7), (0.81, 1.8))  # the handle that turns it
    user.has("Angle", "90 deg")
    assert user.scene()["elements"]["rod"] == {"kind": "rod", "a": "block", "at_a": [0.9, 1.7], "at_b": [0.5, 2]}
    user.drag((1.1, 1.3), (1.3, 1.1))
    user.has("Width", "0.6 m")
    user.has("Height", "0.4 m")
    user.drawing.press("ArrowLeft")
    user.has("Position x", "1 m")

    user.drawing.press("Escape")
    user.drag((0.2, 2.3), (1.8, 0.8))
    expect(user.page.get_by_role("heading", name="2 things")).to_be_visible()
    user.page.keyboard.press("Control+c")
    user.page.keyboard.press("Control+v")
    expect(user.drawing.get_by_text("block2")).to_be_attached()
    copy = user.scene()["elements"]["rod2"]
    assert (copy["a"], copy["at_b"]) == ("block2", [1.4, 2])  # beside the original, and clear of it
    user.drawing.press("Delete")
    user.tool("Knife")
    user.drag((0.5, 1.3), (1.5, 1.3))
    expect(user.drawing.get_by_text("block_2")).to_be_attached()
    edited = user.scene()
    assert [body["mass"] for body in edited["bodies"].values()] == pytest.approx([2 / 3, 1 / 3])

    for key, expected in (("Control+z", drawn), ("Control+y", edited)):
        for _ in range(7):
            user.drawing.press(key)
        assert user.scene() == expected


def test_a_mistake_is_shown_in_its_field_and_nothing_runs_until_it_is_mended(user):
    user.make("Circle", "ball", (0, 1))
    user.type("Radius", "2 kg")
    expect(user.field("Radius")).to_have_accessible_description('"2 kg" is a mass; give a length, such as "2 m"')
    user.press("Play")
    expect(user.page.get_by_text("Mend the problems first")).to_be_visible()
    user.type("Radius", "4 in + 1 cm")
    expect(user.page.get_by_role("alert")).to_have_count(0)

    user.press("Make a slider for mass")
    user.has("ball_mass", "1 kg")
    user.press("Settings of ball_mass")
    user.type("Name of ball_mass", "m")
    user.has("Mass", "m")
    user.type("Velocity x", "3 m/s * m / 2 kg")
    user.press("Settings of m")
    user.type("Name of m", "M")
    user.has("Velocity x", "3 m/s * M / 2 kg")
    expect(user.page.get_by_text("= 1.5 m/s, 0 m/s")).to_be_visible()


def test_a_block_stays_on_its_slope_whatever_is_typed(user):
    user.make("Ground", "floor", (0, 0.5))
    user.make("Box", "block", (1, 0.55))
    user.type("Height", "50 cm")
    user.select("floor")
    user.type("Angle", "15")
    user.press("Make a slider for angle")
    user.has("floor_angle", "15 deg")
    user.select("block")
    user.press("Set the friction on floor")
    user.type("On floor friction", "0.9")
    user.type("Name", "crate")
    user.has("Name", "crate")
    scene = atwood.Scene.from_dict(user.scene())
    run = atwood.simulate(scene, 0.1, measure="crate.normal_force", parameters={"floor_angle": "20 deg"})
    assert run["crate.normal_force"] == pytest.approx(9.81 * cos(radians(20)), rel=1e-9)
    assert scene.to_dict()["pairs"] == [{"a": "crate", "b": "floor", "friction": 0.9}]


def test_by_keyboard_alone(user):
    keys = user.page.keyboard
    expect(user.page.get_by_role("heading", name="Draw a problem")).to_be_visible()
    for key in ["c", "ArrowRight", "Enter"]:
        keys.press(key)
    user.has("Name", "ball")
    keys.press("r")
    expect(user.button("Rod")).to_have_attribute("aria-pressed", "true")
    for key in ["Enter", "Shift+ArrowUp", "Shift+ArrowUp", "Enter"]:
        keys.press(key)
    user.has("At b y", "2 m")
    for key in "...,":
        keys.press(key)
    expect(user.page.get_by_role("timer")).to_have_text("0.0083 s")

    # Each control that Tab reaches shows its focus, and each that there is has a name.
    outline = "getComputedStyle(document.activeElement).outlineStyle"
    for _ in range(30):
        keys.press("Tab")
        assert user.page.evaluate(f"document.activeElement === document.body || {outline} === 'solid'")
    for tab in ("Forces", "Measures", "Properties"):
        user.tab(tab)
        controls = re.findall(r"- (?:button|textbox|combobox|slider|switch|tab)\b(.*)", user.page.aria_snapshot())
        assert len(controls) > 50 and all(re.match(r' "\S', each) for each in controls)


def test_a_body_is_pulled_and_cut_while_it_runs(user):
    user.make("Ground", "floor", (0, 0))
    user.make("Box", "block", (0, 0.1))
    user.tab("Measures")
    user.press("Play")
    expect(user.button("Pause")).to_be_visible()
    user.page.mouse.move(*user.at(0, 0.1))
    user.page.mouse.down()
    user.page.mouse.move(*user.at(1, 1), steps=4)
    expect(user.drawing.get_by_text("F = 9.81 N")).to_be_attached()
    expect(user.reading("x")).to_have_text("1 m")
    user.page.mouse.up()
    expect(user.reading("normal force")).to_have_text("9.81 N")
    user.tool("Knife")
    user.drag((1, 0.5), (1, -0.3))
    expect(user.drawing.get_by_text("W = 4.905 N")).to_have_count(2)
    user.press("Reset")
    expect(user.drawing.get_by_text("W = 9.81 N")).to_have_count(1)
    assert list(user.scene()["bodies"]) == ["floor", "block"]


def test_it_says_when_it_cannot_keep_up_and_an_edit_does_not_wait_for_it(user, tmp_path):
    rope = {"kind": "rope", "a": "bob", "at_b": [0, 0], "length": "1.1 m"}
    scene = {"format": 1, "bodies": {"bob": {"mass": 1, "position": [1, 0]}}, "elements": {"rope": rope}}
    (tmp_path / "slow.json").write_text(json.dumps(scene | {"world": {"substeps": 10**6}}))
    user.choose(tmp_path / "slow.json", "File", "Open…")
    expect(user.button("Select rope")).to_be_visible()
    user.press("Play")
    expect(user.page.get_by_text("Cannot keep up with real time")).to_be_visible()
    user.page.get_by_text("More", exact=True).click()
    user.type("Substeps", "5")
    expect(user.button("Play")).to_be_visible()
    user.field("Speed").select_option("1/1000 ×")
    expect(user.drawing.get_by_text("W = 9.81 N")).to_be_attached()
    user.press("Play")
    user.wait_until(0.0001)
    assert user.time() < 1 / 240  # what it shows is within the first step


def test_a_load_is_hung_on_a_rope_and_copied_with_it(user):
    user.make("Rope", "rope", (-1, 1.5), (1, 1.5), drag=True)
    user.make("Circle", "ball", (0.5, 0.5))
    user.make("Rod", "rod", (0.5, 0.5), (0.5, 1.07), drag=True)
    rod = user.scene()["elements"]["rod"]
    assert (rod["a"], rod["b"], rod["at_b"]) == ("ball", "rope", pytest.approx([0.5, 1.06], abs=0.02))
    user.drawing.press("Control+a")
    user.drawing.press("Control+d")
    user.wait_for(lambda: "rod2" in user.scene()["elements"])
    assert atwood.Scene.from_dict(user.scene()).elements["rod2"].bodies() == {"a": "ball2", "b": "rope2"}


def test_what_is_drawn_against_something_touches_it_exactly(user):
    user.make("Ground", "floor", (0, 0))
    user.make("Ground", "wall", (-1.5, 0.5), (-1.49, 2), drag=True)
    user.type("Friction", "0")
    user.make("Bar", "bar", (-0.5, 0.01), (-1.49, 2), drag=True)
    user.make("Box", "block", (1, 0.03))
    user.make("Box", "block2", (1.02, 0.24))
    user.make("Circle", "ball", (1.8, 0.4), (1.8, 0.02), drag=True)
    simulation = atwood.Simulation(atwood.Scene.from_dict(user.scene()))
    pushes = [simulation.measure(f"{name}.normal_force") / 9.81 for name in ("block2", "block", "ball", "wall")]
    assert pushes[:3] == pytest.approx([1, 3, 1], rel=1e-9)
    assert pushes[3] == pytest.approx(1 / 2 / 2, rel=5e-6)  # the textbook's ladder: m g / (2 tan θ)
    assert simulation.warnings == []
