import cmath
import json
import math
import re
import subprocess
from itertools import combinations
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atwood.base.errors import InputError
from atwood.figure import glyphs, style, typescript
from atwood.figure.marks import (
    Anchor,
    Arrow,
    Coil,
    Cord,
    Disc,
    Fields,
    Glyph,
    Ground,
    Label,
    Line,
    Mark,
    Outline,
    Rail,
    Symbol,
    Teeth,
    Trace,
    Turn,
)
from atwood.figure.page import Page
from atwood.figure.svg import render

ORIGIN = Anchor(None, 0)
ON_BODY = Anchor("body", 0)
STILL = {"body": (0j, 0.0)}


def find(svg, tag, **attributes):
    elements = ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}")
    return [element for element in elements if attributes.items() <= element.attrib.items()]


def position(element, x="cx", y="cy"):
    """In pixels, with y up."""
    return complex(float(element.get(x)), -float(element.get(y)))


def points(path):
    return [complex(float(x), -float(y)) for x, y in re.findall(r"([-\d.]+) ([-\d.]+)", path.get("d"))]


def every_mark(size):
    far = Anchor("body", size)
    return [
        Disc(ON_BODY, size / 2, "moving"),
        Fields(1j, -2.0),
        Outline("body", (0, size, size * 1j), "driven"),
        Trace("body", (0, size), "rope", size / 20),
        Teeth("body", (0, size * (0.2 + 1j), size * (0.4 + 1j), 0.6 * size), "fixed", closed=False),
        Cord(((ORIGIN, 0), (far, size / 3), (ON_BODY, 0))),
        Ground(Anchor(None, -size * 1j), 1),
        Line(ORIGIN, far, "link"),
        Coil(ORIGIN, far),
        Rail(ORIGIN, 1j, (-size, size)),
        Rail(ORIGIN, 1, None),
        Arrow(far, 1j, "velocity", "v"),
        Turn(far, -1, "load", "torque"),
        Label(ON_BODY, "body"),
        *(Symbol(far, glyph) for glyph in get_args(Glyph)),
    ]


def test_every_kind_of_mark_draws_something():
    marks = every_mark(1)
    assert {type(mark) for mark in marks} == set(get_args(Mark))
    furniture = len(ElementTree.fromstring(render([Label(ORIGIN, "")], {})))
    for mark in marks:
        assert len(ElementTree.fromstring(render([mark], STILL))) > furniture, mark


def test_the_studio_s_copy_of_the_style_is_current():
    assert (Path(__file__).parents[2] / "web/src/studio/view/style.ts").read_text("utf-8") == typescript.render()


@pytest.mark.parametrize("length", [30, 150, 700])
def test_the_studio_draws_the_same_spring(length):
    module = (Path(__file__).parents[2] / "web/src/studio/view/glyphs.ts").as_uri()
    script = f"console.log(JSON.stringify((await import('{module}')).coil([0, 0], [{length}, 0], {length})))"
    theirs = json.loads(subprocess.run(["deno", "eval", "--no-config", script], capture_output=True, check=True).stdout)
    glyphs.coil(page := Page(0), 0, length)
    assert page.elements[0].runs[0] == pytest.approx([complex(x, -y) for x, y in theirs])


def test_every_mark_has_a_layer_and_every_glyph_a_shape():
    layered = {mark.__name__ for mark in get_args(Mark)} - {"Disc", "Outline", "Symbol", "Label"}
    assert set(style.LAYERS) == {"solid", "liquid", *layered, *get_args(Glyph)}
    assert set(glyphs.GLYPHS) == set(get_args(Glyph))


def test_marks_ride_with_their_body_and_y_is_up():
    marks = [Symbol(ORIGIN, "pin"), Symbol(Anchor("body", 1), "pin")]
    origin, rider = map(position, find(render(marks, {"body": (2, math.pi / 2)}), "circle"))
    assert cmath.phase(rider - origin) == pytest.approx(cmath.phase(2 + 1j), abs=1e-3)


@pytest.mark.parametrize(("turns", "heading"), [(False, 1), (True, 1j)])
def test_an_arrow_has_a_fixed_length_and_turns_only_if_asked(turns, heading):
    svg = render([Arrow(ON_BODY, 1e9, "load", turns=turns)], {"body": (0, math.pi / 2)})
    shaft, head = map(points, find(svg, "path", stroke=style.STROKE["load"]))
    assert head[1] - shaft[0] == pytest.approx(heading * style.ARROW["length"], abs=0.02)


@pytest.mark.parametrize("sense", [1, -1])
def test_a_positive_turn_is_counter_clockwise(sense):
    a, b, c = points(find(render([Turn(ORIGIN, sense, "load")], {}), "path", stroke=style.STROKE["load"])[0])[:9:3]
    assert ((c - b) / (b - a)).imag * sense > 0


def test_ground_is_solid_on_its_right_and_its_anchor_does_not_move_the_view():
    near, far = (render([Disc(ON_BODY, 1, "moving"), Ground(Anchor(None, x - 1j), 1)], STILL) for x in (0, 1e6))
    assert near == far
    (disc,), (earth,) = find(near, "circle"), find(near, "path", fill=style.EARTH)
    assert max(corner.imag for corner in points(earth)) == pytest.approx(
        position(disc).imag - float(disc.get("r")), abs=0.02
    )


@pytest.mark.parametrize("radius", [1e-12, 3e-6, 0.02, 1, 7e3, 1.5e11])
def test_the_scale_bar_tells_the_truth(radius):
    svg = render([Disc(ORIGIN, radius, "fixed")], {})
    number, unit = find(svg, "text")[0].text.split()
    metres = float(number) * {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3}[unit]
    start, end = points(find(svg, "path", stroke=style.FAINT)[0])[:2]
    assert abs(end - start) / float(find(svg, "circle")[0].get("r")) == pytest.approx(metres / radius, rel=1e-3)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(-7, 7),
    st.complex_numbers(max_magnitude=100),
    st.floats(-9, 9),
    st.sampled_from([(640, 400), (200, 130), (64, 900)]),
)
def test_bodies_and_text_stay_on_the_page_at_any_scale(exponent, centre, angle, size):
    metres = 10.0**exponent
    svg = render(every_mark(metres), {"body": (centre * metres, angle)}, width=size[0], height=size[1], title="All")
    width, height = map(float, ElementTree.fromstring(svg).get("viewBox").split()[2:])
    drawn = [position(circle) for circle in find(svg, "circle")] + [
        position(text, "x", "y") for text in find(svg, "text")
    ]
    drawn += points(find(svg, "path", fill=style.FILL["driven"])[0])
    assert all(0 < point.real < width and 0 < -point.imag < height for point in drawn)
    assert not re.search(r"nan|inf", svg)


def test_a_bar_as_thin_as_a_line_can_be_seen():
    svg = render([Outline(None, (0, 4, 4 + 1e-4j, 1e-4j), "moving")], {})
    assert float(find(svg, "path", stroke=style.STROKE["moving"])[0].get("stroke-width")) == style.THINNEST


def test_scenes_with_no_extent():
    assert not find(render([], {}), "path")
    degenerate = [Coil(ORIGIN, ORIGIN), Outline(None, (), "fixed"), Arrow(ORIGIN, 0, "load"), Disc(ORIGIN, 0, "moving")]
    (dot,) = find(render(degenerate, {}), "circle")
    assert position(dot) == pytest.approx(320 - 200j, abs=30)


def test_figures_can_share_a_page():
    assert not re.search(r"\b(id|class|style|href)\b|url\(", render(every_mark(1), STILL, title="All"))


def test_text_stays_text():
    svg = render([Label(ORIGIN, '<b a="1">&\x00\ud800')], {}, title="</title><script>\uffff")
    assert find(svg, "title")[0].text == "</title><script>"
    assert '<b a="1">&' in [text.text for text in find(svg, "text")]


def test_labels_on_one_point_keep_apart():
    svg = render([Label(ORIGIN, "name")] * 4, {})
    places = [position(text, "x", "y") for text in find(svg, "text") if text.text == "name"]
    assert len(places) == 4
    assert all(abs((a - b).real) > 32 or abs((a - b).imag) > 13 for a, b in combinations(places, 2))


def test_a_crowd_goes_unlabelled():
    marks = [Label(Anchor(None, n / 100), "grain") for n in range(50)] + [Label(Anchor(None, 10), "ball")]
    assert [text.text for text in find(render(marks, {}), "text")[1:]] == ["ball"]  # after the scale bar's


def test_without_labels_only_the_scale_bar_has_text():
    assert len(find(render(every_mark(1), STILL, title="All", labels=False), "text")) == 1


@pytest.mark.parametrize(
    ("radius", "poses", "width", "message"),
    [
        (1, {"Body": (0, 0)}, 640, 'cannot draw "body", which has no pose; did you mean "Body"?'),
        (1, {"body": (0, math.nan)}, 640, 'cannot draw "body", whose pose is not finite; draw it at an earlier time'),
        (math.inf, STILL, 640, "cannot draw a mark that is not finite; check its points and its radius"),
        (1, STILL, 0, "cannot draw 0 by 400 pixels; make each side from 64 to 16384"),
    ],
)
def test_refusals(radius, poses, width, message):
    with pytest.raises(InputError) as refusal:
        render([Disc(ON_BODY, radius, "moving")], poses, width=width)
    assert str(refusal.value) == message
