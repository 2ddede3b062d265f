"""Settle, Modes, Fit and Solve for, in a real browser."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_user import number_in

EXAMPLES = Path(__file__).parents[2] / "examples"


def lesson(name):
    return json.loads((EXAMPLES / f"{name}.json").read_bytes())


def picture(user):
    return user.page.locator(".stage canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_damping_is_fitted_to_a_table(user, tmp_path):
    times, rate = np.arange(181) / 30, math.sqrt(20 - 0.25**2)
    swing = 0.4 * np.exp(-0.25 * times) * (np.cos(rate * times) + 0.25 / rate * np.sin(rate * times))
    swing += np.random.default_rng(0).normal(0, 0.003, len(times))
    (tmp_path / "lab.csv").write_text("t [s],x [cm]\n" + "".join(map("{},{}\n".format, times, 100 * swing)))
    user.load(before := lesson("mass_on_a_spring"))
    user.press("Compare")
    user.choose(tmp_path / "lab.csv", "Measured data (CSV)…")
    user.press("Lay it over", "Fit…")
    user.field("Fit damping").check()
    user.page.get_by_role("dialog").get_by_role("button", name="Fit", exact=True).click()
    expect(user.page.get_by_role("dialog").get_by_role("status")).to_contain_text("differ from the run by 0.00")
    user.press("Close")
    value, error = map(number_in, user.page.get_by_role("note").inner_text().split("±"))
    assert value == pytest.approx(0.5, abs=3 * error) and 0.0005 < error < 0.003
    assert number_in(user.scene()["parameters"]["damping"]["value"]) == pytest.approx(value, abs=error)
    user.press("Undo")
    assert user.scene()["parameters"] == before["parameters"]
    expect(user.page.get_by_role("note")).to_have_count(0)


def test_modes_move_on_the_stage_and_the_rest_state_can_be_kept(user):
    user.load(lesson("pendulum"))
    user.tab("Analysis")
    user.press("Modes")
    mode = user.page.get_by_role("group", name="Modes found").get_by_role("button")
    expect(mode).to_have_attribute("aria-pressed", "true")
    assert number_in(mode.inner_text()) == pytest.approx(math.sqrt(9.81) / math.tau, abs=1e-5)
    seen = set()
    user.wait_for(lambda: seen.add(picture(user)) or len(seen) > 3)
    mode.click()
    expect(mode).to_have_attribute("aria-pressed", "false")

    user.press("Settle", "Keep as the start")
    assert user.measure("bob.x", "bob.y", "bob.speed") == pytest.approx([0, -1, 0], abs=1e-9)
    user.press("Undo")
    assert "state" not in user.scene()

    user.load(lesson("incline"))
    user.press("Settle")
    expect(user.page.get_by_role("tabpanel").get_by_role("alert")).to_contain_text("block: it has no rest state")


def test_a_slider_is_solved_for_and_a_long_search_can_be_stopped(user):
    user.load(lesson("pendulum"))
    user.press("Settings of release", "Solve for release…")
    for label, text in [("So that", "arm.tension"), ("Equals", "39.24 N"), ("At the time", "1 h")]:
        user.field(label).fill(text)
    user.press("Solve")
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    user.press("Stop")
    expect(user.page.get_by_role("progressbar")).to_have_count(0)

    user.field("Equals").fill("49.05 N")  # m g (3 - 2 cos release), at the bottom
    user.field("At the time").fill("5 s")
    user.field("Or as soon as").fill("bob.x < 0")
    user.press("Solve")
    expect(user.page.get_by_role("group", name="Solutions").get_by_role("button")).to_have_count(1)
    user.press("Close")
    assert number_in(user.scene()["parameters"]["release"]["value"]) == pytest.approx(math.degrees(math.acos(0.25)))
