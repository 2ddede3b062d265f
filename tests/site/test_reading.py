"""Searching the site, and reading past a replay."""

import pytest
from browser import chromium  # noqa: F401
from playwright.sync_api import expect

from atwood.pages.rendering import bundle
from atwood.site.build import Site
from atwood.studio.replay import replay
from atwood.validation import Report
from atwood.validation.provenance import provenance

QUESTIONS = {
    "newtons cradle": "Newton's cradle",
    "Newton’s cradle": "Newton's cradle",
    "cable mass?": "cable",
    "Why does a ladder slip?": "Ladder against a smooth wall",
    "How do I share the studio with my class?": "A class",
    "archim": "Archimedes",
    "pendulms": "pendulum",
    "release_when": "events",
    "fourbar": "Four-bar linkage",
    "four bar": "Four-bar linkage",
    "four-bar": "Four-bar linkage",
    "see-saw": "Seesaw",
    "SHM": "Mass on a spring",
    "simple harmonic motion": "Mass on a spring",
}
TOPS = "(stage) => [...stage.querySelectorAll('text')].map((each) => [each.textContent, each.getBBox().y])"


@pytest.fixture(scope="module")
def site():
    return Site(Report((), provenance()), edition=None)


def test_search_takes_questions_slips_and_half_typed_words(chromium, site):  # noqa: F811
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
def test_on_a_phone_a_replay_can_be_seen_and_scrolled_past(chromium, site, tmp_path, over):  # noqa: F811
    (lesson,) = (each for each in site.lessons if each.name == "mass_on_a_spring")
    pages = [site.page("lesson.html", lesson.place, lesson=lesson), site.page("site.css", "site.css")]
    for place, text in [*pages, (lesson.replay, replay(lesson.scene, 0.1))]:
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / place).write_text(text, "utf-8")
    with chromium.new_context(viewport={"width": 320, "height": 900}, has_touch=True) as context:
        page = context.new_page()
        page.goto((tmp_path / lesson.place).as_uri())
        player = page.frame_locator("iframe")
        assert player.get_by_label("Timeline").bounding_box()["width"] > 240
        expect(player.locator(".plot").get_by_text("block.x [m]")).to_be_in_viewport(ratio=1)
        tops = dict(player.locator(".stage").evaluate(TOPS))
        assert tops["N = 9.81 N"] > tops["Total + lost − in"]  # the scene is under the energy bars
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
        expect(player.get_by_role("button", name="Pause")).to_be_attached()
