"""Follows docs/first-lesson.md step by step. With ATWOOD_PICTURES=1, it makes its pictures and the README's again."""

import os
import re
from math import cos, radians, sin
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio_user import number_in

DOCS = Path(__file__).parents[2] / "docs"


def test_the_studio_shows_what_the_first_lesson_says(studio):
    lesson = (DOCS / "first-lesson.md").read_text(encoding="utf-8")
    weight, normal, friction, net, acceleration, held = re.findall(r"`((?:\w = )?\d+\.\d{2,}[^`]*)`", lesson)
    with studio(viewport={"width": 1200, "height": 800}) as user:

        def see(picture, *texts):
            for text in texts:
                expect(user.page.get_by_text(text).first).to_be_attached()
            if os.environ.get("ATWOOD_PICTURES"):
                user.drawing.focus()
                user.page.mouse.move(0, 0)
                user.page.screenshot(path=DOCS / f"{picture}.png", animations="disabled")

        user.make("Ground", "ramp", (0, 0.8), (0.9, 1.2), drag=True)
        user.type("Angle", "30")
        user.make("Box", "block", (0.6, 1.4))
        user.type("Mass", "2")
        user.type("Friction", "0.3")
        see("first-lesson-drawn", weight, normal, friction)

        user.tab("Forces")
        see("first-lesson-forces", net)

        user.tab("Measures")
        user.press("Graph speed")
        user.play_until(0.8)
        user.press("Compare")
        user.type("Formula", re.search(r"```text\n(.*)", lesson)[1])
        see("first-lesson-graph", acceleration, "at most")
        assert number_in(acceleration) == pytest.approx(9.81 * (sin(radians(30)) - 0.3 * cos(radians(30))), abs=5e-4)

        user.press("Reset", "Compare")
        user.tab("Properties")
        user.select("ramp")
        user.press("Make a slider for angle")
        user.select("block")
        user.field("ramp_angle slider").fill("15")
        see("first-lesson-slider", held)

        if os.environ.get("ATWOOD_PICTURES"):
            user.page.set_viewport_size({"width": 1360, "height": 900})
            user.open_lesson("Block pulled along a table")
            user.select("block")
            user.tab("Forces")
            user.play_until(2.2)
            user.scrub(1.2)
            see("studio", "T = 13.912 N")
