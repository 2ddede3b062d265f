"""Graphs in a real browser: what they say, how they compare data, and how they are zoomed and exported."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_user import TABLET, number_in

from atwood.figure.style import LIGHT

EXAMPLES = Path(__file__).parents[2] / "examples"
TIMES = np.arange(181) / 30


def open_lesson(user, folder, name, **sheet):
    data = json.loads((EXAMPLES / f"{name}.json").read_bytes())
    data["extra"]["studio"] |= sheet
    (folder / "lesson.json").write_text(json.dumps(data))
    user.choose(folder / "lesson.json", "File", "Open…")
    user.has("Title", data["title"])


def swing(damping):
    """The lesson's block: 1 kg on 20 N/m, from 40 cm."""
    decay = damping / 2
    rate = np.sqrt(20 - decay**2)
    return 0.4 * np.exp(-decay * TIMES) * (np.cos(rate * TIMES) + decay / rate * np.sin(rate * TIMES))


def lay_over(user, folder):
    (folder / "lab.csv").write_text("t [s],x [m]\n" + "".join(map("{},{}\n".format, TIMES, swing(0.5))))
    user.press("Compare")
    user.choose(folder / "lab.csv", "Measured data (CSV)…")
    user.press("Lay it over")
    return user.page.locator(".score", has_text="lab.csv").get_by_role("definition")


def rms(score):
    figure = score.inner_text().partition("rms")[2]  # none, while it is being worked out again
    return number_in(figure) if figure else float("nan")


def texts_of(svg):
    return list(ElementTree.fromstring(svg).itertext())


def test_each_curve_has_its_own_slope_and_its_body_s_colour(user, tmp_path):
    open_lesson(user, tmp_path, "projectile", colours={"ball": 2})
    user.play_until(0.25)
    curves = user.page.locator(".readout .curve")
    expect(curves).to_have_text(["ball.vx4.49951 m/sslope0 m/s²", "ball.vy2.90981 m/sslope−9.81 m/s²"])
    svg = user.download("Export this graph", "Export as SVG")
    drawn = [path for path in ElementTree.fromstring(svg) if path.get("stroke") == LIGHT["rim2"]]
    assert [bool(path.get("stroke-dasharray")) for path in drawn] == [False, True] * 2  # the curves, and their key
    assert {"ball.vx", "ball.vy"} <= set(texts_of(svg))


def test_data_are_scored_in_full_whatever_has_been_played_and_keep_their_unit(user, tmp_path):
    open_lesson(user, tmp_path, "mass_on_a_spring")
    score = lay_over(user, tmp_path)
    expect(score).to_contain_text("over all 181 rows")
    assert (user.end(), rms(score)) == (0, pytest.approx(np.sqrt(np.mean((swing(0) - swing(0.5)) ** 2)), rel=0.01))
    assert user.page.locator(".plot").bounding_box()["height"] >= 180

    user.page.get_by_role("textbox", name="damping").fill("0.5 N*s/m")
    user.page.keyboard.press("Enter")
    user.wait_for(lambda: rms(score) < 1e-6)
    rows = list(csv.DictReader(user.download("Export this graph", "Export as CSV").decode().splitlines()))
    assert [float(row["lab.csv: block.x [m]"]) for row in rows] == swing(0.5).tolist()
    assert "lab.csv" in texts_of(user.download("Export this graph", "Export as SVG"))

    for field, other, back, clash in [
        ("Measure", "block.vx", "block.x", "its y is in m, but the graph's is in m/s"),
        ("Against", "coil.tension", "t", "its x is in s, but the graph's is in N"),
    ]:
        user.type("Formula", " ")
        user.type(field, other)
        expect(user.page.get_by_role("article").get_by_role("alert")).to_contain_text(clash)
        expect(score).to_have_count(0)
        user.type(field, back)
        expect(score).to_contain_text("over all 181 rows")


def test_a_score_says_when_the_run_does_not_reach_every_row(user, tmp_path):
    data = {"name": "lab.csv", "x": [1.44, 1.4, 1.2, 0.9], "y": [7.8, 7, 3, -3]}  # from before data named their units
    graph = {"y": [{"of": "coil.tension"}], "x": {"of": "coil.length"}, "data": data}
    open_lesson(user, tmp_path, "mass_on_a_spring", graphs=[graph])
    score = user.page.locator(".score").get_by_role("definition")
    user.field("Speed").select_option("1/10 ×")
    user.play_until(0.125)
    expect(score).to_contain_text("but the run reaches only 2 of its 4 rows")
    user.type("Measure", "block.x")
    expect(user.page.get_by_role("article").get_by_role("alert")).to_contain_text("its y is in N")


def ticks_of(card):
    """The numbers along the time axis."""
    texts = card.locator(".plot g[text-anchor=middle]").all_text_contents()
    return [number_in(text) for text in texts]


def test_graphs_share_the_dock_and_can_be_enlarged_zoomed_and_panned(user, tmp_path):
    open_lesson(
        user, tmp_path, "mass_on_a_spring", graphs=[{"y": [{"of": f"block.{each}"}]} for each in ("x", "vx", "ax")]
    )
    user.play_until(1)
    cards = user.page.get_by_role("article")
    for card in cards.all():
        expect(card).to_be_in_viewport(ratio=0.99)
        assert card.locator(".plot").bounding_box()["height"] >= 140
    card = cards.last
    card.get_by_role("button", name="Enlarge this graph").click()
    expect(cards).to_have_count(1)
    box = card.locator(".plot").bounding_box()
    assert box["height"] > 600 and box["width"] > 800

    def time_at(x):
        user.page.mouse.move(x, middle[1])
        return number_in(card.get_by_role("definition").first.inner_text())

    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    under, beside = time_at(middle[0]), time_at(middle[0] + 200)
    time_at(middle[0])
    user.page.mouse.wheel(0, -1000)
    user.wait_for(lambda: ticks_of(card)[0] > 0)
    assert time_at(middle[0] + 200) - under == pytest.approx((beside - under) / np.exp(0.5), abs=0.01)
    assert time_at(middle[0] + 1) == pytest.approx(under, abs=0.01)
    first = ticks_of(card)[0]
    user.page.mouse.down()
    user.page.mouse.move(middle[0] - 300, middle[1], steps=4)
    user.page.mouse.up()
    user.wait_for(lambda: ticks_of(card)[0] > first)
    user.wait_for(lambda: time_at(middle[0] - 301) == pytest.approx(under, abs=0.01))
    assert user.time() == 1  # a pan does not scrub
    user.press("Show the whole graph")
    user.wait_for(lambda: ticks_of(card)[0] == 0)
    user.press("Enlarge this graph")
    expect(cards).to_have_count(3)


def test_two_fingers_zoom_a_graph(studio, tmp_path):
    with studio(**TABLET) as user:
        open_lesson(user, tmp_path, "projectile")
        user.play_until(0.5)
        box, screen = user.page.locator(".plot").bounding_box(), user.page.context.new_cdp_session(user.page)
        for kind, gap in [("Start", 30), ("Move", 60), ("Move", 90), ("Move", 150), ("End", 0)]:
            fingers = [{"x": box["x"] + 300 + side * gap, "y": box["y"] + 60, "id": side + 1} for side in (-1, 1)]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers if gap else []})
        user.wait_for(lambda: ticks_of(user.page.get_by_role("article"))[0] > 0)
        assert user.time() == 0.5


def test_a_diagram_s_labels_differ_and_its_export_has_the_body_the_time_and_a_key(user, tmp_path):
    open_lesson(user, tmp_path, "raft")
    user.play_until(0.25)
    labels = user.drawing.get_by_text(" = ")
    expect(labels).to_have_count(7)
    assert len({text.partition(" = ")[0] for text in labels.all_text_contents()}) == 7
    texts = texts_of(user.download("Export", "Drawing as SVG"))
    assert {"A raft rights itself at t = 0.25 s", "Dw: wave damping", "W: weight"} <= set(texts)
    user.select("raft")
    user.tab("Forces")
    expect(user.page.get_by_role("table", name="Forces on raft")).to_be_visible()
    texts = texts_of(user.download("Export this diagram", "Export as SVG"))
    assert {"Forces on raft at t = 0.25 s", "B: buoyancy (water)"} <= set(texts)
