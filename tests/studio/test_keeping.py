"""Work is never lost: not by a reload, by looking at other scenes, by Undo, or between the clipboard and a scene."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_user import TABLET, Server, User, visit

import atwood

ROOT = Path(__file__).parents[2]
SHELF = "atwood.drafts.e3b0c44298fc1c14"  # of a studio without a file


def lesson(name):
    return json.loads((ROOT / f"examples/{name}.json").read_text(encoding="utf-8"))


def reload(user):
    user.page.reload()
    expect(user.drawing).to_be_visible()


def test_what_is_on_the_screen_is_always_what_comes_back(user):
    chance, keys = random.Random(21), user.drawing.press

    def point():
        return round(chance.uniform(-1.5, 1.5), 1), round(chance.uniform(0.3, 1.8), 1)

    def draw():
        user.tool(chance.choice(["Box", "Circle", "Particle"]))
        user.click(point())

    def on_all(*presses):
        return lambda: [keys(key) for key in ("Control+a", *presses)]

    def take_back(*presses):
        """An edit, and Undo after it has been autosaved, which returns to the scene that the page opened with."""
        return lambda: (on_all(*presses)(), user.page.wait_for_timeout(300), keys("Control+z"))

    actions = [
        *[draw, lambda: keys("Control+z")] * 2,
        lambda: keys("Control+y"),
        lambda: user.type("Title", f"Work {chance.randrange(100)}"),
        lambda: user.press("Velocity"),
        lambda: user.press("File", "New"),
        lambda: (keys("Escape"), user.press(chance.choice(["Add a state", "Add a table"]))),
        lambda: (keys("Escape"), user.type("Pause when", f"t > {chance.randrange(9)} s")),
        lambda: user.load(lesson(chance.choice(["balanced_pole", "ballistic_pendulum", "rough_road", "scissor_lift"]))),
        on_all("ArrowUp", "["),
        on_all("Control+d"),
        on_all("Control+x", "Control+v"),
        take_back("Delete"),
    ]
    draw()
    reload(user)
    rest = chance.sample(2 * actions, 2 * len(actions))
    for turn in [[actions[-1]], *(rest[start::7] for start in range(7))]:
        for action in turn:
            action()
        keys("Escape")
        shown, listed = user.written(), user.page.locator(".things").all_inner_texts()
        reload(user)
        assert user.written() == shown
        assert user.page.locator(".things").all_inner_texts() == listed


def test_the_last_releases_drafts_open_whole_and_stay_until_they_are_deleted(user):
    (stored,) = json.loads((ROOT / "tests/stored/drafts-1.json").read_text(encoding="utf-8"))
    older = [stored | {"id": f"{k}", "time": k, "scene": stored["scene"] | {"title": f"No. {k}"}} for k in range(11)]
    user.page.evaluate("([key, all]) => localStorage.setItem(key, JSON.stringify(all))", [SHELF, [stored, *older]])
    reload(user)
    del stored["scene"]["extra"]["studio"]["camera"]
    assert user.written() == stored["scene"]

    user.load(stored["scene"] | {"title": "Edited"})
    user.type("Description", "My own words")
    for count in range(3):
        user.load({"format": 1, "title": f"Looked at {count}", "bodies": {"dot": {"mass": 1}}})
        user.press("Velocity", "Zoom in")
    reload(user)
    user.has("Title", "Looked at 2")
    user.press("Gallery", "Your recent work")
    cards = user.page.locator(".exhibit b")
    expect(cards).to_have_text(["Edited", stored["scene"]["title"], *(f"No. {k}" for k in reversed(range(11)))])
    for answer, left in (("dismiss", 13), ("accept", 12)):
        user.page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        user.button("Delete this work").last.click()
        expect(cards).to_have_count(left)
    cards.first.click()
    user.has("Description", "My own words")

    # With the storage full, the studio says so, and nothing that it holds is pushed out.
    fill = "for (let n = 1 << 22, k = 0; n; ) try { localStorage[k++] = 'x'.repeat(n) } catch { n >>= 1 }"
    user.page.evaluate(f"() => {{ {fill} }}")
    for title in ("One too many", "Two too many"):
        user.load({"format": 1, "title": "Long", "description": "word " * 1000})
        user.type("Title", title)
    expect(user.page.get_by_role("alert")).to_contain_text("no room to autosave")
    user.press("Gallery", "Your recent work")
    expect(cards).to_have_count(13)


def test_each_tab_comes_back_to_its_own_scene(chromium, tmp_path):
    file = tmp_path / "class.json"
    file.write_text(json.dumps({"format": 1, "title": "The file's", "bodies": {"dot": {"mass": 1}}}))
    with Server(tmp_path, file) as server, visit(chromium, server.link) as first:
        first.field("Description").fill("Typed, and not yet entered")
        reload(first)
        first.has("Description", "Typed, and not yet entered")
        second = User(first.page.context.new_page())
        second.page.goto(server.link)
        second.has("Description", "Typed, and not yet entered")
        second.load({"format": 1, "title": "Another"})
        second.type("Description", "Not the file's")
        reload(second)
        second.has("Description", "Not the file's")
        reload(first)
        first.has("Description", "Typed, and not yet entered")
        first.press("Undo")
        first.has("Description", "")
        expect(first.page.get_by_text("class.json", exact=True)).to_be_visible()  # and not "edited"


def test_no_slip_of_the_hand_loses_an_edit(studio):
    with studio(**TABLET) as user:
        user.make("Box", "block", (0, 1), (0.1, 1.1), drag=True)
        user.touch([(0.08, 1.08), (0.3, 1.08), (0.57, 1.07)])  # a finger is as large as this block
        user.has("Position x", "0.5 m")
        user.has("Width", "0.1 m")

        user.type("Velocity x", "3")
        user.type("Velocity y", "4")
        user.type("Velocity x", " ")
        user.has("Velocity x", "0 m/s")
        user.has("Velocity y", "4 m/s")

        # In Safari a tap on a button does not even take the focus from the field.
        user.page.evaluate("void (onmousedown = (event) => !event.target.closest('button'))")
        taps = [("Thickness", "Make a slider for thickness"), ("Spin", "Duplicate"), ("Mass", "Deselect")]
        for label, button in taps:
            user.field(label).tap()
            user.field(label).fill("9")
            user.button(button).tap()
        user.has("block_thickness", "9 cm")
        copy = user.scene()["bodies"]["block2"]
        assert (copy["spin"], copy["mass"]) == (9, "9 kg")

        user.press("Undo", "Velocity", "Redo")
        expect(user.button("Velocity")).to_have_attribute("aria-pressed", "true")
        assert user.scene()["bodies"]["block2"]["mass"] == "9 kg"

        user.make("Circle", "ball", (-0.5, 1.5))
        user.tool("Cable")
        user.click((-0.5, 1.5))
        user.drawing.press("Control+z")
        user.click((0.5, 1), (0.5, 2))
        user.drawing.press("Enter")
        user.has("Name", "cable")
        assert [stop.get("body") for stop in user.scene()["elements"]["cable"]["path"]] == ["block", None]


TETHERED = {
    "format": 1,
    "title": "Tethered",
    "parameters": {"mu": 0.9},
    "pairs": [{"a": "floor", "b": "block", "friction": "mu"}],
    "bodies": {
        "floor": {"shape": {"kind": "plane"}, "angle": "20 deg", "friction": 0.1},
        "block": {
            "shape": {"kind": "box", "width": 0.2, "height": 0.2},
            "position": ["-0.1 m * sin(20 deg)", "0.1 m * cos(20 deg)"],
            "angle": "20 deg",
            "mass": 2,
            "velocity": ["-2 m/s * cos(20 deg)", "-2 m/s * sin(20 deg)"],
        },
    },
    "elements": {"tether": {"kind": "cable", "path": [{"body": "block"}, {"body": "floor"}], "length": 0.2}},
}


def motion(data, names):
    """How far these bodies go and turn in half a second."""
    simulation = atwood.Simulation(atwood.Scene.from_dict(data))
    rows, start = [simulation.body_names.index(name) for name in names], simulation.poses()
    simulation.step(120)
    return (simulation.poses() - start)[rows]


def test_a_copy_keeps_its_friction_and_what_ties_it_to_the_floor(user):
    expected = motion(TETHERED, ["block"])
    user.load(TETHERED)
    user.select("block")
    user.press("Duplicate")
    expect(user.button("Select tether2")).to_be_visible()
    assert motion(user.scene(), ["block2"]) == pytest.approx(expected, abs=1e-9)
    x, y, push = user.measure("block2.x - block.x", "block2.y - block.y", "block2.normal_force")
    assert (y / x, push) == pytest.approx((np.tan(np.radians(20)), 2 * 9.81 * np.cos(np.radians(20))))
    assert x > 0.2

    user.drawing.press("Control+z")
    user.select("block")
    user.drawing.press("Control+x")
    user.drawing.press("Control+v")
    expect(user.button("Select tether")).to_be_visible()
    assert user.written() == TETHERED | {"extra": {"studio": {}}}


def test_a_copied_ladder_is_told_of_an_endless_wall_and_takes_a_box_along(user):
    data, notice = lesson("ladder"), user.page.get_by_text("The copy does not reach wall, which is endless")
    user.load(data)
    user.select("ladder")
    user.press("Duplicate")
    expect(notice).to_be_visible()

    data["bodies"]["wall"] = {"shape": {"kind": "box", "width": 1, "height": 5}, "position": [-0.5, 2.5], "fixed": True}
    user.load(data | {"title": "On a box"})
    user.drawing.press("Control+a")
    user.press("Duplicate")
    assert user.measure("wall2.normal_force") == pytest.approx([12 * 9.81 * np.tan(np.radians(25)) / 2])
    expect(notice).to_have_count(0, timeout=1000)


def test_a_copy_of_a_scene_moves_as_the_original_does(user):
    """By the real clipboard. test_copies.py tries every lesson."""
    for name in ("winch", "balanced_pole", "rough_road"):
        data = lesson(name)
        user.load(data)
        user.drawing.press("Control+a")
        expect(user.button("Duplicate")).to_be_visible()
        user.drawing.press("Control+c")
        user.press("File", "New")
        user.drawing.press("Control+v")
        expect(user.button("Duplicate")).to_be_visible()
        assert motion(user.scene(), data["bodies"]).tolist() == motion(data, data["bodies"]).tolist(), name
