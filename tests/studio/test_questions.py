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
    assert b"J: impulse" in user.download("Export", "Drawing as SVG")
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


def test_what_is_typed_for_tables_and_variables_is_kept_and_means_what_it_shows(user):
    user.press("Add a table", "Settings of table")
    user.field("Points of table").fill("0\t0\n0,5\t1,5\n2\t3")
    user.drawing.focus()
    expect(user.page.get_by_role("alert")).to_contain_text("is not a point")
    user.field("Points of table").press("End")
    user.has("Points of table", "0\t0\n0,5\t1,5\n2\t3")
    user.type("Name of table", "mean")
    expect(user.page.get_by_text("mean is a built-in function")).to_be_visible()

    user.choose(EXAMPLES / "balanced_pole.json", "File", "Open…")
    user.type("Start of drive", "2 kN")
    user.type("Start of drive", "0.003")
    user.has("Start of drive", "0.003 kN")
    user.select("cart")
    user.press("Delete")
    expect(user.page.get_by_text("have gone too: wanted, drive")).to_be_visible()
    user.page.get_by_role("status").get_by_role("button", name="Undo").click()
    user.press("Gallery", "Your recent work")
    expect(user.page.locator(".exhibit")).to_have_count(1)  # the scene that has only a table
