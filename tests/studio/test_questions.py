"""Impacts, totals, the ledger, pausing, reading a graph, variables and tables, as a user meets them."""

import math
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio_user import number_in

EXAMPLES = Path(__file__).parents[2] / "examples"


def term(user, name):
    return user.page.locator(".readout dt").get_by_text(name, exact=True).locator("xpath=following::dd[1]")


def test_an_impact_has_a_mark_an_arrow_and_a_row_and_leaves_the_total_momentum(user):
    user.choose(EXAMPLES / "impulse.json", "File", "Open…")
    user.has("Title", "Momentum and impulse")
    user.play_until(0.7)
    user.select("second")
    user.page.get_by_role("button", name="Impact before").click()
    expect(user.drawing.get_by_text("J = 1.067 N·s").first).to_be_visible()
    user.tab("Forces")
    expect(user.page.get_by_role("table", name="Impact on second")).to_contain_text("1.0667")
    user.tab("Measures")
    user.drawing.press("Control+a")
    expect(user.page.get_by_role("table", name="Totals of")).to_be_visible()
    expect(user.reading("px")).to_have_text("1 kg·m/s")


def test_play_pauses_at_a_condition_and_the_ledger_and_a_graph_are_read_there(user):
    user.choose(EXAMPLES / "work_and_energy.json", "File", "Open…")
    user.has("Title", "Work and energy")
    user.type("Pause when", "crate.x")
    expect(user.page.get_by_role("alert")).to_contain_text("not a condition")
    user.type("Pause when", "crate.x > 1.5 m")
    user.press("Read off", "Play")
    expect(user.page.get_by_text("Paused, as crate.x > 1.5 m")).to_be_visible()
    user.tab("Measures")
    expect(user.reading("x")).to_have_text("1.5 m")
    assert number_in(user.reading("lost to friction").inner_text()) == pytest.approx(0.3 * 1.5 * 9.81 * 1.5, rel=1e-5)
    expect(user.drawing.get_by_text("Lost: friction")).to_be_visible()
    expect(term(user, "highest")).to_have_text("12 J")


def test_variables_and_tables_are_made_and_renamed(user):
    user.load({"format": 1, "title": "Bare", "bodies": {"post": {"fixed": True}}})
    file = {"name": "flow.csv", "mimeType": "text/csv", "buffer": b"t [ms],q [1/s]\n0,0\n500,8\n4000,8\n"}
    user.choose(file, "Table from a file…")
    user.press("Make the table", "Add a state")
    user.type("Rate of state", "flow(t) * cos(pi * t / 1 s)")
    user.press("Settings of flow")
    user.type("Name of flow", "tap")
    user.has("Rate of state", "tap(t) * cos(pi * t / 1 s)")
    user.press("Settings of state", "Graph state", "Read off")
    user.play_until(0.75)
    expect(term(user, "maxima at")).to_contain_text("0.5")
    assert number_in(term(user, "highest").inner_text()) == pytest.approx(8 / math.pi - 16 / math.pi**2, rel=1e-5)
