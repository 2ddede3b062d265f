from math import pi

import pytest
from drawings import parts, svg
from pytest import approx

from atwood.base.errors import InputError
from atwood.importing.draft import Draft
from atwood.importing.reading import imported

SQUARES = "M0 0H40V40H0Z M10 10H30V30H10Z"
QUARTERS = "M60 50C60 55.523 55.523 60 50 60S40 55.523 40 50 44.477 40 50 40 60 44.477 60 50Z"
INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
EXACT = 1e-9


@pytest.mark.parametrize(
    ("body", "kind", "area", "centre", "error"),
    [
        ('<rect x="10" y="20" width="30" height="40"/>', "polygon", 1200, 25 + 60j, EXACT),
        ('<rect width="50%" height="40" rx="10"/>', "curve", 2000 - 100 * (4 - pi), 25 + 80j, EXACT),
        ('<polygon points="0,100 30,100 0,70"/>', "polygon", 450, 10 + 10j, EXACT),
        ('<circle cx="30" cy="40" r="10"/>', "circle", 100 * pi, 30 + 60j, EXACT),
        ('<circle r="5" transform="translate(50,50) rotate(33) scale(-2 2)"/>', "circle", 100 * pi, 50 + 50j, EXACT),
        ('<circle r="10" transform="skewX(40)"/>', "curve", 100 * pi, 100j, EXACT),
        ('<ellipse rx="20" ry="10" transform="scale(1 2)"/>', "circle", 400 * pi, 100j, EXACT),
        ('<path d="M40 50a10 10 0 1 0 20 0a10 10 0 1 0-20 0z"/>', "circle", 100 * pi, 50 + 50j, EXACT),
        (f'<path d="{QUARTERS}"/>', "circle", 100 * pi, 50 + 50j, 5e-4),
        ('<path d="M0 100Q15 40 30 100Z"/>', "curve", 2 / 3 * 30 * 30, 15 + 12j, EXACT),  # Archimedes' parabola
        ('<path d="M0 100A10 20 90 0 1 40 100Z"/>', "curve", 100 * pi, 20 + 40j / 3 / pi, EXACT),
        (f'<path fill-rule="evenodd" d="{SQUARES}"/>', "polygon", 1200, 20 + 80j, EXACT),
        (f'<path d="{SQUARES}"/>', "polygon", 1600, 20 + 80j, EXACT),
        ('<path d="M0 0H40V40H0Z M10 10V30H30V10Z"/>', "polygon", 1200, 20 + 80j, EXACT),
        ('<path fill-rule="evenodd" d="M0 0H40V40H0Z M20 0L30 20H10Z"/>', "polygon", 1400, 20 + 79.047619j, 1e-5),
        ('<g style="fill:none"><circle r="20"/><circle r="10"/></g>', "ring", 300 * pi, 100j, EXACT),
        (
            '<style>.a,.b{fill:none}</style><circle class="b" r="2"/><circle class="a" r="1"/>',
            "ring",
            3 * pi,
            100j,
            EXACT,
        ),
        ('<line x2="30"/><path d="M0 30V0"/><polyline points="30 0 0 30"/>', "polygon", 450, 10 + 90j, EXACT),
        (
            '<g transform="scale(2)"><g transform="translate(5)"><circle r="1"/></g></g>',
            "circle",
            4 * pi,
            10 + 100j,
            EXACT,
        ),
        (
            '<svg x="10" width="20" height="40" viewBox="0 0 2 2"><circle r="1"/></svg>',
            "circle",
            100 * pi,
            10 + 90j,
            EXACT,
        ),
        (
            '<symbol id="s" viewBox="0 0 2 2"><circle r="1"/></symbol><use href="#s" y="7" width="8" height="8"/>',
            *("circle", 16 * pi, 93j, EXACT),
        ),
    ],
)
def test_a_shape_keeps_its_area_and_place(body, kind, area, centre, error):
    assert parts(svg(body), "a.svg") == [(kind, approx(area, rel=error), approx(centre, rel=error))]


@pytest.mark.parametrize(
    ("page", "unit", "side"),
    [
        ('width="2in" height="1in" viewBox="0 0 200 100"', None, 2.54),
        ('width="5cm" viewBox="-7 3 10 20"', None, 50),
        ('width="72pt" height="500pt" viewBox="0 0 10 10"', None, 25.4),
        ('width="100%" viewBox="0,0,50,50"', None, 254 / 96),
        ("", None, 254 / 96),
        ('width="2in" height="1in" viewBox="0 0 200 100"', "cm", 100),
        ("", "2.5 mm", 25),
    ],
)
def test_units(page, unit, side):
    assert parts(svg('<rect width="10" height="10"/>', page), "a.svg", unit)[0][1] == approx(side**2, rel=EXACT)


@pytest.mark.parametrize(
    ("head", "page", "pixels"),
    [
        ("<!-- Generator: Adobe Illustrator 27.0.0, SVG Export Plug-In -->", 'viewBox="0 0 595 842"', 72),
        ("", 'data-name="Layer 1" width="595px" height="842px"', 72),
        ("<!-- Generator: Adobe Illustrator 16 -->", 'width="1in" height="1in" viewBox="0 0 50 50"', 50),
        ("", f'{INKSCAPE} inkscape:version="0.48.4 r9939" width="210mm" height="297mm"', 90),
        ("", f'{INKSCAPE} inkscape:version="0.92.4" width="210mm" height="297mm"', 96),
    ],
)
def test_a_program_s_own_pixels(head, page, pixels):
    content = head.encode() + svg('<rect width="10" height="10"/>', page)
    assert parts(content, "a.svg")[0][1] == approx((254 / pixels) ** 2, rel=EXACT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1250", "iso-8859-2"])
def test_it_is_in_the_encoding_that_it_declares(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + svg('<circle id="Długość" r="1"/>').decode()
    assert list(imported(text.encode(encoding), "a.svg").scene.bodies) == ["Długość"]


def test_a_dashed_line_and_an_unseen_page_cut_nothing():
    body = """<g fill="none"><rect width="100" height="100"/><g stroke="red" transform="translate(50 50)">
        <circle r="20" stroke-dasharray="none"/><circle r="18" stroke-dasharray="2"/></g></g>"""
    assert parts(svg(body), "a.svg") == [("circle", approx(400 * pi), approx(50 + 50j))]


@pytest.mark.parametrize("layer", ['id="{}"', 'inkscape:groupmode="layer" inkscape:label="{}"'])
def test_layers_can_be_chosen(layer):
    body = "".join(f'<g {layer.format(name)}><g id="g{name}"><circle id="on_{name}" r="1"/></g></g>' for name in "ab")
    draft = Draft(layers=["b"])
    assert list(imported(svg(body + '<circle r="2"/>', INKSCAPE), "a.svg", draft=draft).scene.bodies) == ["on_b"]
    assert list(draft.layers) == ["a", "b", "unnamed"]


def test_a_plate_with_too_many_curves_gets_straight_sides_and_no_more_than_a_polygon_may_have(monkeypatch):
    monkeypatch.setattr("atwood.importing.shapes.MOST_CURVES", 700)
    holes = "".join(f'<circle cx="{5 + n % 15 * 6}" cy="{5 + n // 15 * 6}" r="1"/>' for n in range(180))
    scene, notes = imported(svg(f'<g fill="none"><rect width="99" height="99"/>{holes}</g>'), "a.svg")
    assert "too many curves" in notes[0] and "to keep to 20,000 vertices" in notes[1]
    assert scene._model().bodies["rect"][1].mass * 1e5 == approx(99**2 - 180 * pi, rel=2e-4)


def test_curves_stay_as_they_were_drawn():
    path = "M10 90H50A10 10 0 0 0 50 70C40 70 40 50 30 50Q10 50 10 90Z"
    scene, _ = imported(svg(f'<path id="a" d="{path}"/>'), "a.svg")
    sides = scene.to_dict()["bodies"]["a"]["shape"]["sides"]
    assert [side["sweep"] for side in sides if "sweep" in side] == approx([pi / 2, pi / 2])
    assert sorted(len(side["controls"]) for side in sides if "controls" in side) == [1, 2]


def test_an_outline_that_crosses_itself_gives_what_is_painted():
    assert [area for _, area, _ in parts(svg('<path d="M0 0L20 20V0L0 20Z"/>'), "a.svg")] == approx([100, 100])


def test_names_can_be_used_in_expressions():
    ids = ["left wheel", "t", "density", "3", "&lt;script&gt;", "колесо", "a", "a", "a_2"]
    scene = imported(svg("".join(f'<circle id="{name}" r="1"/>' for name in ids)), "a.svg").scene
    assert list(scene.bodies) == ["left_wheel", "t_2", "density_2", "part_3", "script", "колесо", "a", "a_2", "a_2_2"]


def test_what_is_left_out_is_listed():
    body = """<circle r="1" clip-path="url(#c)"/><marker><circle r="9"/></marker>
        <text>A</text><image/><g display="none"><circle r="2"/></g>
        <use href="other.svg#a"/><line id="axis" x2="5"/><circle id="dot"/>"""
    scene, notes = imported(svg(body, ""), "a.svg")
    assert list(scene.bodies) == ["circle"]
    assert notes == [
        "it gives no real size, so 96 pixels were taken as an inch; give a unit to change that",
        "left out clips and masks, so their shapes are whole: line 1",
        "left out text (convert it to paths): line 2",
        "left out pictures: line 2",
        "left out what is hidden: line 2",
        "left out copies of what is not in the file: line 3",
        "left out shapes without area: dot",
        "left out lines that close no outline: axis",
    ]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('\n<circle r="1,5"/>', 'a.svg: line 2: r "1,5" is not a length'),
        ('<path d="M0 0 L 5 x"/>', 'line 1: the <path> cannot be read from "x"'),
        ('<path d="M0 0 L5 5 L3 0 L 5"/>', "line 1: the <path> cannot be read"),
        ('<circle r="1" transform="rotat(3)"/>', 'transform "rotat.3." cannot be read'),
        ('<circle r="1e99"/>', "line 1: a point is not a number, or is beyond"),
        ("<circle>", "line 1: it is not well-formed XML .mismatched tag"),
        ("<text>A</text>", "nothing in it makes a body.*\n  left out text"),
    ],
)
def test_refusals(body, message):
    with pytest.raises(InputError, match=message):
        imported(svg(body), "a.svg")
