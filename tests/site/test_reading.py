"""Searching the site, and reading past a replay."""

from pathlib import Path

import pytest
from browser import chromium  # noqa: F401
from playwright.sync_api import expect

import atwood
from atwood.pages.rendering import bundle
from atwood.site.build import Site
from atwood.studio.replay import replay
from atwood.validation import Report
from atwood.validation.provenance import provenance

ROOT = Path(__file__).parents[2]
QUESTIONS = {
    "newtons cradle": "Newton's cradle",
    "Newton’s cradle": "Newton's cradle",
    "cable mass?": "cable",
    "Why does a ladder slip?": "Ladder against a smooth wall",
    "How do I share the studio with my class?": "A class",
    "archim": "Archimedes",
    "pendulms": "pendulum",
    "release_when": "events",
}


def test_search_takes_questions_slips_and_half_typed_words(chromium):  # noqa: F811
    site = Site(Report((), provenance()), edition=None)
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(site.page("search.html", "search.html", index=list(site.index()), script=bundle("search"))[1])
        for question, title in QUESTIONS.items():
            page.locator("main").get_by_role("searchbox").fill(question)
            best = page.locator("#results h2").all_text_contents()[:3]
            assert any(title.lower() in each.lower() for each in best), (question, best)
        page.locator("main").get_by_role("searchbox").fill("center")
        expect(page.locator("#results mark").first).to_have_text("centre", ignore_case=True)
        page.locator("main").get_by_role("searchbox").fill("zzyzx (")
        expect(page.get_by_role("status")).to_have_text("No results")


@pytest.mark.parametrize("over", [".stage", ".plot"])
def test_the_wheel_and_a_swipe_over_a_replay_scroll_the_page(chromium, tmp_path, over):  # noqa: F811
    (tmp_path / "replay.html").write_text(replay(atwood.load(ROOT / "examples/rolling_race.json"), 0.1), "utf-8")
    frame = '<iframe src="replay.html#embedded" style="width: 288px; height: 580px"></iframe>'
    (tmp_path / "page.html").write_text(f'<!DOCTYPE html><body style="height: 3000px">{frame}')
    with chromium.new_context(viewport={"width": 320, "height": 700}, has_touch=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        player = page.frame_locator("iframe")
        assert player.get_by_label("Timeline").bounding_box()["width"] > 240
        expect(player.locator(".plot").get_by_text("[m/s]")).to_be_in_viewport(ratio=1)
        box = player.locator(over).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] - 10
        page.mouse.move(x, y)
        page.mouse.wheel(0, 100)
        page.wait_for_function("scrollY === 100")
        page.evaluate("scrollTo(0, 0)")
        screen = context.new_cdp_session(page)
        for kind, up in [("Start", 0), *(("Move", 20 * k) for k in range(1, 7))]:
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y - up}]})
        page.wait_for_function("scrollY > 50")
