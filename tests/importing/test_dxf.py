import io
from itertools import pairwise
from math import pi, sqrt

import ezdxf
import numpy as np
import pytest
from drawings import dxf, parts, plate
from pytest import approx
from scipy.interpolate import CubicSpline

from atwood.base.errors import InputError
from atwood.importing.draft import Draft
from atwood.importing.reading import imported

BELOW = {"extrusion": (0, 0, -1)}


def part(kind, area, centre, error=1e-9):
    return kind, approx(area, rel=error), approx(centre, abs=10 * error)


def test_bulges_mirrors_ellipses_and_splines():
    def draw(space):
        space.add_lwpolyline([(0, 0, 0), (40, 0, 1), (40, 20, 0), (0, 20, 1)], "xyb", close=True)
        space.add_lwpolyline([(90, 0, -1), (110, 0, -1)], "xyb", close=True, dxfattribs=BELOW)
        space.add_ellipse((0, 100), (12, 16), 0.5)
        corners = [(210, 0), (210, 10), (200, 10), (190, 10), (190, 0), (190, -10), (200, -10), (210, -10), (210, 0)]
        space.add_rational_spline(corners, [1, sqrt(0.5)] * 4 + [1], 2, [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4])

    assert parts(dxf(draw), "a.dxf") == [
        part("curve", 800 + 100 * pi, 20 + 10j),
        part("circle", 100 * pi, -100),
        part("curve", 200 * pi, 100j),
        part("circle", 100 * pi, 200),
    ]


def test_loose_lines_are_joined_across_small_gaps_and_doubles_count_once():
    def draw(space):
        space.add_arc((0, 0), 30, 0, 90, dxfattribs=BELOW)
        space.add_line((0, 0), (-30, 1e-5))
        space.add_line((0, 30), (0, 0))
        space.add_line((0, 0), (0, 30))
        space.add_line((0, 0), (9, -9))

    assert parts(dxf(draw), "a.dxf") == [part("curve", 225 * pi, 40 / pi * (-1 + 1j), 1e-5)]
    assert imported(dxf(draw), "a.dxf").notes == ["left out lines that close no outline: part"]


def test_loops_in_loops_are_holes_and_then_solid_again():
    content = dxf(lambda space: [space.add_circle((0, 0), radius) for radius in (30, 20, 20, 10)])
    assert parts(content, "a.dxf") == [part("ring", 500 * pi, 0), part("circle", 100 * pi, 0)]


def test_blocks_are_placed_turned_and_scaled():
    def draw(space):
        space.doc.blocks.new("peg", base_point=(1, 0)).add_circle((6, 0), 1)
        space.doc.blocks.new("pair").add_blockref("peg", (0, 0)).grid((1, 2), (0, 10))
        space.add_blockref("pair", (100, 0), {"rotation": 90, "xscale": -2, "yscale": 2})

    assert parts(dxf(draw), "a.dxf") == [part("circle", 4 * pi, 100 - 10j), part("circle", 4 * pi, 100 - 30j)]


@pytest.mark.parametrize("version", ["", "9 $ACADVER 1 AC1009", "9 $ACADVER 1 AC1015"])
@pytest.mark.parametrize("marker", ["", "100 AcDbPolyline", "100 AcDbEntity 100 AcDbPolyline"])
def test_a_script_may_leave_out_the_subclass_markers_and_the_version(version, marker):
    words = f"""0 SECTION 2 HEADER {version} 9 $INSUNITS 70 4 0 ENDSEC 0 SECTION 2 ENTITIES
        0 LWPOLYLINE 8 link {marker} 90 4 70 1 10 0 20 0 10 40 20 0 42 1 10 40 20 20 10 0 20 20 42 1
        0 LWPOLYLINE 70 1 10 90 20 0 10 99 20 0 10 90 20 9 60 1
        0 SPLINE 71 1 40 0 40 0 40 1 40 2 40 3 40 3 10 0 20 50 10 6 20 50 10 0 20 56 10 0 20 50
        0 MTEXT 1 label 0 LEADER 0 HATCH 0 DIMENSION 0 TEXT 1 label 0 ENDSEC 0 EOF"""
    content = "\n".join(words.split()).encode()
    assert parts(content, "a.dxf") == [part("curve", 800 + 100 * pi, 20 + 10j), part("polygon", 18, 2 + 52j)]
    assert list(imported(content, "a.dxf").scene.bodies) == ["link", "part"]


def test_units():
    def disk(space):
        space.add_circle((0, 0), 1)

    assert parts(dxf(disk, units=1), "a.dxf") == [part("circle", pi * 25.4**2, 0)]
    assert parts(dxf(disk, units=1), "a.dxf", "cm") == [part("circle", pi * 100, 0)]
    bare = b"0\nSECTION\n2\nENTITIES\n0\nCIRCLE\n10\n0\n20\n0\n40\n1\n0\nENDSEC\n0\nEOF\n"
    assert parts(bare, "a.dxf", "mm") == [part("circle", pi, 0)]
    for content in (bare, dxf(disk, units=0)):
        with pytest.raises(InputError, match="does not say what its unit is"):
            imported(content, "a.dxf")


def test_binary_and_windows_files_give_the_same():
    clean = dxf(plate)
    scene = imported(clean, "a.dxf").scene.to_dict()
    assert len(scene["bodies"]) == 6
    for content in (dxf(plate, binary=True), b"\xef\xbb\xbf" + clean.replace(b"\n", b" \r\n")):
        assert imported(content, "a.DXF").scene.to_dict() == scene


def test_what_is_left_out_is_listed():
    def draw(space):
        space.doc.layers.add("off").off()
        space.doc.linetypes.add("CENTER", [2, 1.25, -0.25, 0.25, -0.25])
        space.add_circle((0, 0), 9, {"layer": "Räder"})
        for settings in ({"layer": "off"}, {"linetype": "CENTER"}, {"extrusion": (1, 0, 1)}):
            space.add_circle((0, 0), 5, settings)
        space.add_text("A")
        space.add_lwpolyline([(20, 0), (30, 9), (30, 0), (20, 9)], close=True)

    scene, notes = imported(dxf(draw), "a.dxf")
    assert list(scene.bodies) == ["Räder", "part", "part_2"]
    assert [note.removeprefix("left out ").partition(":")[0] for note in notes] == [
        *("what is hidden", "dashed lines", "what is tilted out of the xy plane", "what is no outline"),
        "outlines that cross themselves were divided there",
    ]


def test_damage_that_can_be_skipped_is_noted():
    content = dxf(lambda space: space.add_circle((0, 0), 1)).replace(b"  0\nAPPID\n", b"  0\nAPPIX\n", 1)
    [note] = imported(content, "a.dxf").notes
    assert note.startswith("it is damaged, so check the result") and "APPIX" in note


def test_an_old_file_is_in_the_code_page_that_it_names():
    drawing, stream = ezdxf.new("R2000", units=4), io.StringIO()
    drawing.encoding = "cp1250"
    drawing.modelspace().add_circle((0, 0), 1, {"layer": "Długość"})
    drawing.write(stream)
    assert list(imported(stream.getvalue().encode("cp1250"), "a.dxf").scene.bodies) == ["Długość"]


def test_a_decimal_comma_is_refused():
    with pytest.raises(InputError, match=r"a number cannot be read.*1,25"):
        imported(dxf(lambda space: space.add_circle((0, 0), 1.25)).replace(b"1.25\n", b"1,25\n"), "a.dxf")


@pytest.mark.parametrize(
    ("inner", "insert", "shown"),
    [
        ({}, {"layer": "plain"}, True),
        ({}, {}, False),
        ({}, {"layer": "off"}, False),
        ({}, {"layer": "dashed"}, False),
        ({"layer": "PLAIN"}, {"layer": "off"}, True),
        ({"layer": "plain"}, {"layer": "frozen"}, False),
        ({"layer": "plain"}, {"layer": "dashed"}, True),
        ({"linetype": "ByBlock"}, {"layer": "plain", "linetype": "CENTER"}, False),
        ({"linetype": "ByBlock", "layer": "plain"}, {"layer": "dashed"}, False),
        ({"linetype": "Continuous"}, {"layer": "dashed"}, True),
    ],
)
def test_what_a_block_holds_takes_after_its_insert(inner, insert, shown):
    def draw(space):
        layers = space.doc.layers
        space.doc.linetypes.add("CENTER", [2, 1.25, -0.25, 0.25, -0.25])
        layers.get("0").off(), layers.add("off").off(), layers.add("frozen").freeze()
        layers.add("plain"), layers.add("dashed", linetype="CENTER")
        space.doc.blocks.new("pitch").add_circle((0, 0), 5, inner)
        space.doc.blocks.new("gear").add_blockref("pitch", (0, 0), {"linetype": "ByBlock"})
        space.add_blockref("gear", (0, 0), insert)
        space.add_circle((0, 0), 9, {"layer": "plain"})

    assert parts(dxf(draw), "a.dxf") == [part("ring", 56 * pi, 0) if shown else part("circle", 81 * pi, 0)]


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_closed_spline_through_fit_points_is_periodic(repeated):
    points = np.array([(0, 0), (30, -5), (45, 20), (10, 35), (-8, 15), (0, 0)])

    def draw(space):
        space.add_spline(points[: 5 + repeated].tolist()).closed = True

    along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    x, y = CubicSpline(along, points, bc_type="periodic")(np.linspace(0, along[-1], 20_000)).T
    assert parts(dxf(draw), "a.dxf")[0][1] == approx((x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2, rel=5e-4)


def test_a_spline_may_be_closed_by_its_flag_alone():
    def draw(space):
        space.add_open_spline([(-6, -6), (6, -6), (6, 6), (-6, 6)], degree=2).closed = True

    assert parts(dxf(draw), "a.dxf")[0][1] == approx(144 - 4 * 18 / 3, rel=1e-3)  # less four parabolas' corners


def gear(space, rng, slip):
    """Of 24 teeth and 4 windows, in loose lines whose ends are out by up to `slip`. Returns its area."""
    turns = np.exp(2j * pi * np.arange(96) / 96)
    teeth = turns * np.tile([46, 50, 50, 46], 24)
    windows = [turn * np.array([12 - 4j, 35 - 15j, 35 + 15j, 12 + 4j]) for turn in turns[::24]]
    sides = [side for loop in (teeth, *windows) for side in zip(loop, np.roll(loop, -1), strict=True)]
    for side in rng.permutation(sides):
        ends = rng.permutation(side) + slip * rng.random(2) * np.exp(2j * pi * rng.random(2))
        space.add_line(*((end.real, end.imag) for end in ends))
    return (teeth.conj() * np.roll(teeth, -1)).imag.sum() / 2 - 4 * 19 * 23


@pytest.mark.parametrize("seed", range(4))
def test_gaps_far_below_the_features_are_closed(seed):
    areas = []
    content = dxf(lambda space: areas.append(gear(space, np.random.default_rng(seed), 0.05)))
    scene, [note] = imported(content, "a.dxf")
    assert [len(body.shape.holes) for body in scene.bodies.values()] == [4] and "gaps in outlines were closed" in note
    assert parts(content, "a.dxf")[0][1] == approx(areas[0], rel=1e-3)


def test_one_line_closes_a_small_gap_to_itself_but_not_a_wide_one():
    def draw(space):
        space.add_lwpolyline([(0, 0), (50, 0), (50, 50), (0, 50), (0, 0.05)])
        space.add_arc((25, 25), 5, 0, 359.5)
        space.add_arc((10, 10), 5, 0, 340)

    assert parts(dxf(draw), "a.dxf") == [part("curve", 2500 - 25 * pi, 25 + 25j, 1e-5)]


def test_cuts_side_by_side_and_dashes_close_nothing():
    def draw(space):
        space.add_circle((0, 0), 50)
        for y in (0, 0.5):
            space.add_line((-20, y), (20, y))
        for angle in range(0, 360, 5):
            space.add_arc((0, 0), 40, angle, angle + 4)

    assert parts(dxf(draw), "a.dxf") == [part("circle", 2500 * pi, 0)]


def sheet(space):
    space.add_lwpolyline([(-20, -20), (200, -20), (200, 100), (-20, 100)], close=True, dxfattribs={"layer": "frame"})
    corners = [(0, 0), (60, 0), (60, 40), (0, 40), (0, 0)]
    for start, end in pairwise(corners):
        space.add_line(start, end, {"layer": "cut"})
    space.add_line((0, 0), (60, 40), {"layer": "sizes"})
    for x in (30, 100):
        space.add_circle((x, 20), 5, {"layer": "cut"})


@pytest.mark.parametrize("choice", [{"layers": ["cut"]}, {"layers": ["cut", "sizes"]}, {"without": ["frame"]}])
def test_a_frame_and_dimensions_can_be_left_out(choice):
    scene = imported(dxf(sheet), "a.dxf", draft=Draft(**choice)).scene
    areas = sorted(part.mass * 1e5 for _, part in scene._model().bodies.values())
    assert areas == approx([25 * pi, 2400 - 25 * pi], rel=1e-4)


def test_a_sheet_of_many_fine_outlines_that_cross_is_taken():
    def draw(space):
        turns = np.exp(2j * pi * np.arange(3000) / 3000)
        for shift in range(36):
            loop = (30 + (turns**8).real) * turns + 0.2 * shift
            space.doc.blocks.new(f"b{shift}").add_lwpolyline(np.c_[loop.real, loop.imag].tolist(), close=True)
            space.add_blockref(f"b{shift}", (0, 9 * shift))

    assert [area for _, area, _ in parts(dxf(draw), "a.dxf")] == approx([900.5 * pi] * 36, rel=1e-4)
