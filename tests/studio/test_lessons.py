"""Every lesson can be seen and read from start to end, on a desktop, a tablet and a phone."""

import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pydantic_core import to_json
from studio_user import DESKTOP, TABLET, visit

import atwood
from atwood.studio import replay

ROOT = Path(__file__).parents[2]
LESSONS = {file.stem: json.loads(file.read_bytes()) for file in sorted(ROOT.glob("examples/*.json"))}
PHONE = TABLET | {"viewport": {"width": 360, "height": 740}}
DEVICES = {"desktop": DESKTOP, "tablet": TABLET, "phone": PHONE}


@pytest.fixture(scope="module")
def stages(chromium, server):
    """The size of the stage on each device, with a lesson whose graph leaves it least room."""
    sizes = {}
    for device, options in DEVICES.items():
        with visit(chromium, server[0].link, **options) as user:
            user.choose(ROOT / "examples/rolling_race.json", "File", "Open…")
            expect(user.page.get_by_role("definition")).to_have_count(7)
            sizes[device] = [user.drawing.bounding_box()[side] for side in ("width", "height")]
    return sizes


@pytest.fixture(scope="module")
def judge(chromium):
    command = ["deno", "bundle", "--quiet", "--no-config", "--format=iife", Path(__file__).with_name("legibility.ts")]
    with chromium.new_context() as context:
        page = context.new_page()
        page.add_script_tag(content=subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout)
        yield lambda shot, sizes: page.evaluate(
            "([replay_data, sizes]) => sizes.map((size) => faults(JSON.parse(replay_data), size))",
            [to_json(shot, inf_nan_mode="null").decode(), sizes],
        )


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@pytest.mark.parametrize("name", LESSONS)
def test_bodies_arrows_and_labels_stay_in_view_and_apart(name, stages, judge, monkeypatch):
    """At the defaults for twice as long as its replay, and at both ends of each slider for as long as its replay."""
    data, found = LESSONS[name], []
    assert data["extra"]["studio"]["follow"]
    sliders = {key: each for key, each in data["parameters"].items() if isinstance(each, dict)}
    for moved in [{}, *({key: each[end]} for key, each in sliders.items() for end in ("min", "max"))]:
        monkeypatch.setattr(replay, "MOST_FRAMES", 6 if moved else 24)
        scene = atwood.Scene.from_dict(data | {"parameters": data["parameters"] | moved})
        shot = replay.replay_data(scene, data["extra"]["duration"] * (1 if moved else 2))
        for device, faults in zip(stages, judge(shot, list(stages.values())), strict=True):
            found += [f"{device}, {moved}: {fault}" for fault in faults]
    assert not found, "\n".join(found)


def test_the_judge_finds_fault_with_a_stage_that_is_too_small(judge):
    [faults] = judge(replay.replay_data(atwood.load(ROOT / "examples/truss.json"), 0.01), [[150, 70]])
    assert {"a body is out of sight", "an arrow is out of sight"} <= {fault.partition(" at ")[0] for fault in faults}


def in_view(user, text):
    label, stage = user.drawing.get_by_text(text).first, user.drawing.bounding_box()
    box = label.bounding_box() if label.count() else None
    return bool(box) and all(
        stage[low] <= box[low] <= stage[low] + stage[side] - box[side]
        for low, side in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_the_view_follows_a_slider_and_a_run_until_the_lesson_ends(studio, device):
    with studio(**DEVICES[device]) as user:
        user.choose(ROOT / "examples/pendulum.json", "File", "Open…")
        expect(user.button("Undo")).to_be_in_viewport(ratio=1)
        user.page.get_by_role("slider", name="release").fill("170")
        user.wait_for(lambda: in_view(user, "C = ") and in_view(user, "bob"))

        user.choose(ROOT / "examples/incline.json", "File", "Open…")
        user.has("Title", "Block on an incline")
        user.field("Speed").select_option("4 ×")
        user.press("Play")
        expect(user.page.get_by_text("The lesson ends here")).to_be_visible()
        expect(user.page.get_by_role("timer")).to_have_text("5.0000 s")
        user.wait_for(lambda: all(in_view(user, text) for text in ("W = ", "N = ", "f = ")))
        stored, written = user.scene()["extra"]["studio"], LESSONS["incline"]["extra"]["studio"]
        assert stored["follow"] and stored["camera"]["centre"] == pytest.approx(written["camera"]["centre"])
        user.press("Play")
        user.wait_until(5.5)


def test_a_user_who_looks_closer_is_not_overruled(user):
    user.choose(ROOT / "examples/projectile.json", "File", "Open…")
    following = user.button("Keep everything in view")
    expect(following).to_have_attribute("aria-pressed", "true")
    user.press("Zoom out")
    expect(following).to_have_attribute("aria-pressed", "true")
    user.press(*["Zoom in"] * 5)
    expect(following).to_have_attribute("aria-pressed", "false")
    user.wait_for(lambda: not in_view(user, "W = "))
    assert "follow" not in user.scene()["extra"]["studio"]
    following.click()
    user.wait_for(lambda: in_view(user, "W = "))


def test_in_a_scene_of_ones_own_names_keep_to_their_bodies_and_the_view_offers_to_follow(user):
    user.make("Particle", "particle", (0, 0))
    user.make("Particle", "particle2", (0.1, 0))
    places = """(names) => names.map((name) =>
      [...document.querySelectorAll(".surface text")].find((text) => text.textContent === name)?.x.baseVal[0].value)"""
    user.wait_for(lambda: all(user.page.evaluate(places, ["particle", "particle2"])))
    first, second = user.page.evaluate(places, ["particle", "particle2"])
    assert first < user.at(0.05, 0)[0] - user.drawing.bounding_box()["x"] < second
    user.press("Play", "Follow it")
    user.wait_for(lambda: in_view(user, "W = "))
