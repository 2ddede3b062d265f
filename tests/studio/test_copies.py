"""However a scene is renamed, cut, pasted and copied, it moves as it did."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from random_linkages import four_bar
from studio_editor import running_editor

import atwood
from atwood.scene.names import GROUPS
from atwood.studio.files import editable
from atwood.studio.session import Session

EXAMPLES = Path(__file__).parents[2] / "examples"
FLOOR = {"shape": {"kind": "plane"}, "position": [0.3, -2], "angle": "10 deg"}
PARABOLA = {"x": "u * 1 m", "y": "u^2 * depth", "from": -1, "to": 1}
SCENES = {file.stem: json.loads(file.read_bytes()) for file in sorted(EXAMPLES.glob("*.json"))} | {
    "started": four_bar(0.4, 0.1, "reach", 0.3, parameters={"reach": "35 cm", "first": "100 deg"})
    | {"start": {"crank.angle": "first", "crank.spin": 3}},
    "held by points": {
        "bodies": {"arm": {"mass": 1, "inertia": 0.1, "position": [1, 0]}, "bob": {"mass": 1, "position": [2, -1]}},
        "elements": {
            "hinge": {"kind": "pin", "a": "arm", "at": [0, 0]},
            "tip": {"kind": "point", "a": "arm", "at": [2, 0]},
            "rod": {"kind": "rod", "a": "bob", "b": "arm", "at_b": [2, 0]},
        },
        "start": {"tip.x": "150 cm", "atan2(bob.x - 1 m, -bob.y)": "0.4 rad"},
    },
    "on the floor": {
        "parameters": {"depth": "80 cm"},
        "bodies": {
            "floor": FLOOR,
            "link": {"mass": 1, "inertia": 0.1},
            "weight": {"mass": 1, "position": [1, 1]},
            "bead": {"mass": 1, "position": [0.5, 0.2]},
            "ring": {"mass": 1, "position": [0.5, 0.2]},
        },
        "elements": {
            "hinge": {"kind": "pin", "a": "link", "b": "floor", "on_a": [-0.5, 0], "on_b": [0, 2]},
            "coil": {"kind": "spring", "a": "weight", "b": "floor", "on_b": [1, 4], "stiffness": 30},
            "wire": {"kind": "slot", "a": "bead", "b": "floor", "path": PARABOLA},
            "loop": {"kind": "slot", "a": "ring", "b": "world", "path": PARABOLA},
        },
    },
    "switched": {
        "parameters": {"arm": "2 m", "u": "1 m/s", "depth": "1 m"},
        "tables": {"thrust": {"x": [0, 0.1, 1], "y": [0, 30, 0], "x_unit": "s", "y_unit": "N"}},
        "variables": {
            "fuel": {"start": "1 kg", "rate": "-thrust(t) / 10 m/s"},
            "bumps": {"start": 0, "set": [{"when": "rocket.x > 0.1 m", "to": "bumps + 1"}]},
            "height": "highest(rocket.y)",
            "unread": "bead.y",
        },
        "bodies": {"rocket": {"mass": 1, "velocity": ["u", 0]}, "bead": {"mass": 1, "position": [1, 1]}},
        "elements": {
            "engine": {"kind": "force", "a": "rocket", "force": ["4 N*m/arm", "thrust(t) * fuel / 1 kg"]},
            "latch": {"kind": "rod", "a": "rocket", "at_b": [0, 1], "release_when": "bumps > 0"},
            "wire": {"kind": "slot", "a": "bead", "path": PARABOLA, "release_when": "bead.x < 0.9 m"},
            "kick": {"kind": "force", "a": "bead", "force": [3, 0], "active_when": "wire.normal_force < 1 N"},
        },
        "extra": {"studio": {"pause": "height > 1 m", "graphs": [{"y": [{"of": "fuel"}, {"of": "height"}]}]}},
    },
}
LIKE_UNITS = ["m", "s", "g", "N", "kg", "min", "h"]

editor = pytest.fixture(running_editor, scope="module")


def things(scene):
    return [*scene["bodies"], *scene.get("elements", ())]


def drawing(scene):
    return {"scene": scene, "stage": Session().load(scene)["stage"]}


def planes(scene):
    return [name for name, body in scene["bodies"].items() if body.get("shape", {}).get("kind") == "plane"]


def motion(scene, names):
    """The bodies' poses at the start and half a second later."""
    simulation = atwood.Simulation(atwood.Scene.from_dict(scene))
    rows, start = [simulation.body_names.index(name) for name in names], simulation.poses()
    simulation.step(120)
    return np.stack([start, simulation.poses()])[:, rows]


def clipboard(editor, scene, ids, is_cut=False):
    part = editable(editor("excerpt", scene, ids, is_cut))
    editor.learn(part)
    return part


# Each edit gives the next scene, and the new names of those that it has changed.
def rename(editor, scene, chance):
    names = [name for group in GROUPS for name in scene.get(group, ())]
    new = [*(name for name in LIKE_UNITS if name not in names), *(name for name in names if name != "u")]
    changes = dict(zip(names, chance.sample(new, len(names)), strict=True))
    changes |= {name: f"table_{changes[name]}" for name in scene.get("tables", ())}
    return editor("renamed", scene, changes), changes


def cut_and_paste(editor, scene, chance):
    ids = chance.sample(list(scene["bodies"]), chance.randint(1, len(scene["bodies"])))
    pasted, _ = editor("pasted", editor("removed", scene, ids), clipboard(editor, scene, ids, True), True)
    for group in (*GROUPS, "start"):
        assert pasted.get(group, {}) == scene.get(group, {}), (group, ids)
    assert pasted.get("extra", {}).get("studio", {}).get("pause") == scene.get("extra", {}).get("studio", {}).get(
        "pause"
    )
    return pasted, {}


def copy_to_a_new_scene(editor, scene, _):
    return editor("pasted", {"format": 1}, clipboard(editor, scene, things(scene)), False)[0], {}


def duplicate_and_delete_the_original(editor, scene, _):
    if len(planes(scene)) > 1:  # the copy would not reach the wall
        return scene, {}
    both, ids = editor("pasted", scene, clipboard(editor, scene, things(scene)), True)
    originals = [name for name in things(scene) if name not in planes(scene)]
    beside = editor("placedBeside", drawing(both), ids, 0.1)
    return editor("removed", beside, originals), dict(zip(originals, ids, strict=False))


EDITS = [rename, cut_and_paste, copy_to_a_new_scene, duplicate_and_delete_the_original]


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@pytest.mark.parametrize("name", SCENES)
def test_a_scene_moves_as_it_did_after_edits_in_any_order(editor, name):
    scene, chance = {"format": 1} | SCENES[name], random.Random(name)
    bodies = [body for body in scene["bodies"] if body not in planes(scene)]
    expected = motion(scene, bodies)
    for edit in chance.sample(EDITS, len(EDITS)):
        print(edit.__name__)  # shown if it fails
        scene, changes = edit(editor, scene, chance)
        bodies = [changes.get(body, body) for body in bodies]
    found = motion(scene, bodies)
    shift = (found - expected)[0, 0] * [1, 1, 0]
    assert found - shift == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["started", "held by points"])
def test_a_start_goes_with_a_mechanism_that_is_moved(editor, name):
    scene = {"format": 1} | SCENES[name]
    scene["start"] = dict([next(iter(scene["start"].items()))])
    start = motion(scene, scene["bodies"])[0]
    shifted = editor("shifted", drawing(scene), things(scene), [3, 1])
    assert motion(shifted, scene["bodies"])[0] == pytest.approx(start + np.array([3, 1, 0]), abs=1e-7)
    if name == "started":
        turned = editor("turned", drawing(scene), things(scene), 0.5)
        assert motion(turned, scene["bodies"])[0, :, 2] == pytest.approx(start[:, 2] + 0.5)


def test_a_body_takes_the_variables_that_only_it_needs(editor):
    scene = {"format": 1} | SCENES["switched"]
    left = editor("removed", scene, ["rocket"])
    assert (list(left["variables"]), left["extra"]["studio"]["graphs"]) == (
        ["fuel", "unread"],
        [{"y": [{"of": "fuel"}]}],
    )
    assert "pause" not in left["extra"]["studio"]

    scene["elements"] = scene["elements"] | {"kick": {"kind": "force", "a": "bead", "force": ["bumps * 1 N", 0]}}
    assert list(editor("removed", scene, ["rocket"])["variables"]) == ["fuel", "bumps", "unread"]


def test_a_wire_stays_where_it_was_when_its_body_is_united_with_another(editor):
    post = {"shape": {"kind": "box", "width": 0.2, "height": 0.1}, "fixed": True, "collides": False}
    bodies = {"base": post, "post": post | {"position": [1, 0], "angle": 0.4}, "bead": {"mass": 1, "position": [2, 1]}}
    wire = {"kind": "slot", "a": "bead", "on_a": [0, 0], "b": "post", "on_b": [0.1, 0.2], "path": PARABOLA}
    scene = {"format": 1, "parameters": {"depth": "1 m"}, "bodies": bodies, "elements": {"wire": wire}}
    united = editor("united", drawing(scene), "base", "post")
    assert motion(united, ["bead"]) == pytest.approx(motion(scene, ["bead"]), abs=1e-7)
