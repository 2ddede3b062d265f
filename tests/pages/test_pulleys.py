"""The applet's geometry against the engine's belt, and the page under a finger."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from backends import deno
from browser import wait_for_text

import atwood
from atwood.pages.pulleys import render

SOURCE = Path(__file__).parents[2] / "web/src/pulleys"
APART = 15
RADII = [(5, 2), (2, 5), (4, 4), (7.5, 7.5), (10, 5), (6.1, 8.9), (0.5, 0.5), (10, 0.5)]
DRIVES = [{"radii": radii, "apart": APART, "crossed": crossed} for radii in RADII for crossed in (False, True)]


def for_each_drive(code):
    """What the applet's own code gives for each drive."""
    return json.loads(
        deno(f"""import {{ beltOf, spins }} from "{(SOURCE / "belt.ts").as_uri()}";
                 import {{ Model }} from "{(SOURCE / "model.ts").as_uri()}";
                 console.log(JSON.stringify({json.dumps(DRIVES)}.map((drive) => {{ {code} }})));""")
    )


def test_lengths_and_spins_are_the_engine_s():
    for drive, found in zip(DRIVES, for_each_drive("return [beltOf(drive).length, ...spins(drive, 3)];"), strict=True):
        wheels = {
            name: {"shape": {"kind": "circle", "radius": radius}, "position": [x, 0], "mass": 1}
            for name, radius, x in zip("ab", drive["radii"], (0, APART), strict=True)
        }
        elements = {
            "shaft_a": {"kind": "pin", "a": "a", "at": [0, 0], "motor": {"speed": 3 / drive["radii"][0]}},
            "shaft_b": {"kind": "pin", "a": "b", "at": [APART, 0]},
            "belt": {"kind": "belt", "a": "a", "b": "b", "crossed": drive["crossed"]},
        }
        simulation = atwood.Simulation(atwood.Scene.from_dict({"format": 1, "bodies": wheels, "elements": elements}))
        simulation.step(10)
        measured = [simulation.measure(name) for name in ("belt.length", "a.spin", "b.spin", "belt.speed")]
        assert measured == pytest.approx([*found, 3], rel=1e-9), drive


def test_the_spans_are_tangent_to_both_wheels():
    ends = for_each_drive("return beltOf(drive).pieces.map((piece) => [piece.at(0), piece.at(1)]);")
    for drive, pieces in zip(DRIVES, np.array(ends) @ [1, 1j], strict=True):
        assert pieces[:, 1] == pytest.approx(np.roll(pieces[:, 0], -1), abs=1e-12)
        for span, wheels in ((pieces[1], (0, 1)), (pieces[3], (1, 0))):
            for point, wheel in zip(span, wheels, strict=True):
                radius = point - wheel * APART
                assert abs(radius) == pytest.approx(drive["radii"][wheel])
                assert (radius.conjugate() * (span[1] - span[0])).real == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("speed", [7, -7])
def test_the_dot_keeps_its_speed_all_the_way_round(speed):
    tracks = for_each_drive(f"""
        const model = Object.assign(new Model(), {{ drive, radii: [...drive.radii], speed: {speed} }});
        return Array.from({{ length: 3000 }}, () => {{
          model.advance(0.005, true);
          return beltOf(drive).pieces[model.dot.piece].at(model.dot.share);
        }});""")
    for drive, track in zip(DRIVES, np.array(tracks) @ [1, 1j], strict=True):
        arcs = 7 * 0.005 / min(drive["radii"])  # a chord is shorter than its arc by a 24th of its angle's square
        assert abs(np.diff(track)) == pytest.approx(7 * 0.005, rel=arcs**2 / 23)
        assert np.ptp(track.real) == pytest.approx(APART + sum(drive["radii"]), abs=1e-3)


def test_the_dot_does_not_jump_when_a_radius_does():
    moves = for_each_drive("""
        return [0, 1, 2, 3].flatMap((piece) => [0, 1].map((wheel) => {
          const model = Object.assign(new Model(), { drive: structuredClone(drive), radii: [...drive.radii] });
          model.dot = { piece, share: 0.6 };
          const dot = () => beltOf(model.drive).pieces[model.dot.piece].at(model.dot.share), [x, y] = dot();
          model.setRadius(wheel, 3);
          model.advance(1e-9, false);
          return Math.hypot(dot()[0] - x, dot()[1] - y);
        }));""")
    assert np.max(moves) < 0.01


def test_a_phone(open_page):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with open_page(render(), **phone) as page:
        touch = page.context.new_cdp_session(page)

        def centre(selector):
            box = page.locator(selector).first.bounding_box()
            return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

        def drag(selector, by):
            page.wait_for_timeout(1000)  # for the view to settle
            start = centre(selector)
            for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", 1)]:
                x, y = start + share * np.array(by)
                touch.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}] * (kind != "touchEnd")}
                )

        wait_for_text(page, ".laws", "5.00 m/s", "5.00 m", "1.00 rad/s", "2.00 m", "2.50 rad/s", "2.50 times smaller")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        metre = (centre("#wheel-b .hub") - centre("#wheel-a .hub"))[0] / APART
        drag("#speed-arrow .handle", [-3.5 * metre, 0])  # half a metre of arrow is 1 m/s
        wait_for_text(page, ".laws", "2.00 m/s", "0.40 rad/s", "turns a minute, clockwise")
        drag("#wheel-b .hub", [0, 3 * metre])
        wait_for_text(page, ".laws", "the same size")
        assert page.evaluate("scrollY") == 0

        page.tap("#construction")
        wait_for_text(
            page, ".equations", "(x − 15)² + y² = 25.00", "y = 5.000", "y = −5.000", f"{30 + 10 * math.pi:.2f} m"
        )
        page.fill("#radius-b", "7")
        page.fill("#radius-a", "10")
        page.tap("#crossed")
        wait_for_text(
            page, "main", "The wheels touch", "x = 8.00", "(8.00, 0.00)", f"{30 * math.pi:.2f} m", "opposite ways"
        )
        assert (page.input_value("#radius-a"), "NaN" in page.inner_html("main")) == ("8", False)
