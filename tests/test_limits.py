"""The page of limits gives the code's own figures, and a scene past one is refused by name."""

import re
from pathlib import Path

import pytest

import atwood
from atwood.analysis import observations
from atwood.analysis.linearise import MOST_PORTS
from atwood.analysis.optimise import MOST_CONSTRAINTS
from atwood.analysis.propagate import MOST_MEASURES
from atwood.analysis.statics import MOST_BODIES
from atwood.analysis.varied import MOST_VARIED
from atwood.figure.video import MOST_GIF_PIXELS
from atwood.geometry.curves import MOST_EDGES
from atwood.importing import limits as importing
from atwood.kernel.summaries.stepping import MAX_ROUNDS
from atwood.kinds import curve
from atwood.kinds.elements.cable import MOST_STOPS
from atwood.kinds.elements.rope import MOST_LINKS, MOST_POINTS
from atwood.kinds.shapes.compound import MOST_PIECES
from atwood.kinds.shapes.curve import MOST_HOLES
from atwood.kinds.shapes.polygon import MOST_VERTICES
from atwood.lowering.formulas import MOST_SWITCHES
from atwood.lusine import ir
from atwood.lusine.front import parse, source
from atwood.lusine.lower import code, context, declarations, program
from atwood.scene import limits as scene
from atwood.scene import lookups, variables
from atwood.schema.fields import DEEPEST
from atwood.simulation.animation import MOST_FRAMES, MOST_POSES
from atwood.simulation.clock import MOST_SAMPLES
from atwood.studio import server
from atwood.sweeps.plan import MOST_RUNS
from atwood.tables.rows import MOST_CELLS, MOST_COLUMNS, MOST_ROWS

PAGE = Path(__file__).parents[1] / "docs/limits.md"
WORDS = {memory.name: most for memory, (most, *_) in code._MOST_WORDS.items()}
ROWS = {  # by how each starts
    "A scene's file": [scene.MOST_BYTES, scene.MOST_TYPED],
    "Its JSON objects": list(scene.MOST_IN_FILE.values()),
    "Nesting under": [DEEPEST],
    "Bodies": [scene.MOST_MEMBERS],
    "Vertices of a polygon": [MOST_VERTICES, MOST_PIECES],
    "A curve's": [curve.MOST_POINTS, MOST_EDGES, MOST_HOLES, MOST_SWITCHES],
    "Bodies in one mechanism": [scene.MOST_ASSEMBLED, scene.MOST_COUNTED],
    "Measures in `start`": [scene.MOST_MEMBERS],
    "Stops": [MOST_STOPS, MOST_POINTS],
    "Links": [MOST_LINKS, scene.MOST_HIDDEN],
    "Characters": [parse.MAX_LENGTH, ir.MAX_DEPTH],
    "Variables": [variables.MOST_VARIABLES, variables.MOST_RESETS, MAX_ROUNDS],
    "Tables": [lookups.MOST_TABLES, lookups.MOST_POINTS],
    "Samples": [MOST_SAMPLES],
    "Runs": [MOST_RUNS],
    "Free bodies": [MOST_BODIES, MOST_PORTS],
    "Parameters that a search": [MOST_VARIED, MOST_CONSTRAINTS],
    "Rows of data in a fit": [observations.MOST_ROWS, observations.MOST_COLUMNS],
    "Measures that `propagate`": [MOST_MEASURES, MOST_RUNS],
    "Frames": [MOST_FRAMES, MOST_POSES, MOST_GIF_PIXELS],
    "A program's file": [source.MOST_BYTES],
    "Operations": [code.MOST_STATEMENTS],
    "Nested blocks": [program._MOST_NESTING, context.MOST_DEPTH],
    "Numbers in the globals": [WORDS["STATE"], declarations._MOST_SETTINGS],
    "Cells": [declarations.MOST_CELLS, declarations._MOST_CELL_WORDS, WORDS["SCRATCH"]],
    "Numbers in all lattices": [WORDS["CELLS"]],
    "An imported file": [importing.MOST_BYTES],
    "Nesting of groups": [importing.DEEPEST],
    "Elements": [importing.MOST["objects"]],
    "Outlines": [importing.MOST["outlines"]],
    "Vertices, once": [importing.MOST["vertices"]],
    "Crossings": [importing.MOST["crossings"], importing.MOST["pairs of close edges"]],
    "In SVG": [importing.MOST["numbers"], importing.MOST["attributes"]],
    "Lines": [importing.MOST["lines"]],
    "Rows": [MOST_ROWS, MOST_COLUMNS, MOST_CELLS],
    "A message": list(server.MOST_BYTES.values()),
    "One request": [each.seconds for each in server.ALLOWANCES.values()],
    "A guest's memory": [server.ALLOWANCES["guest"].memory],
    "Guests": [server.MOST_GUESTS],
}


def test_the_page_gives_the_figures_of_the_code():
    rows = re.findall(r"^\| (.+) \| ([0-9].*) \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    for (what, stated), (start, figures) in zip(rows, ROWS.items(), strict=True):
        numbers = [int(each.split()[0].replace(",", "")) << 20 * ("MiB" in each) for each in stated.split(";")]
        assert what.startswith(start) and numbers == figures, what


def shaped(**shape):
    return {"bodies": {"it": {"mass": 1, "shape": shape}}}


def ropes(count):
    rope = {"kind": "rope", "a": "it", "at_b": [1, 0], "links": MOST_LINKS}
    return {"bodies": {"it": {"mass": 1}}, "elements": {f"rope{n}": rope for n in range(count)}}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: {"bodies": dict.fromkeys(map(str, range(200_001)))}, "200,001 bodies, and may have 200,000"),
        (lambda: {"pairs": [0] * 200_001}, "pairs: it has 200,001 items; give at most 200,000"),
        (lambda: shaped(kind="polygon", vertices=[0] * 20_001), "vertices: it has 20,001 items; give at most 20,000"),
        (lambda: shaped(kind="compound", pieces=[0] * 501), "pieces: it has 501 items; give at most 500"),
        (lambda: {"elements": {"it": {"kind": "cable", "path": [0] * 201}}}, "path: it has 201 items"),
        (lambda: ropes(51), "102,000 links in its ropes, and may have 100,000"),
        (lambda: {"bodies": {"a" * 10**6: {"mass": 1, "material": "b" * 10**6}}}, "use one of"),
    ],
)
def test_a_scene_that_holds_too_much(make, message):
    """The items of the lists are nonsense, which shows that they are counted before they are read."""
    with pytest.raises(atwood.InputError, match=message):
        atwood.Scene.from_dict({"format": 1} | make())


@pytest.mark.parametrize(("sign", "what"), [("{", "objects"), ("[", "lists"), (",", "values")])
def test_a_file_is_counted_before_it_is_parsed(sign, what, tmp_path):
    (tmp_path / "a.json").write_text(sign * (scene.MOST_IN_FILE[what] + 1))
    with pytest.raises(atwood.InputError, match=f"JSON {what}, and may have"):
        atwood.load(tmp_path / "a.json")


@pytest.mark.parametrize(("read", "size"), [(atwood.load, 256), (atwood.Program, 1)])
def test_a_file_that_is_too_large(read, size, tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate((size << 20) + 1)
    with pytest.raises(atwood.InputError, match=f"larger than {size} MiB"):
        read(tmp_path / "large")


def test_fifty_thousand_bodies_are_saved_and_loaded(tmp_path):
    ball = {"shape": {"kind": "circle", "radius": "1 cm"}, "mass": "1 g"}
    bodies = {f"ball{n}": ball | {"position": divmod(n, 250)} for n in range(50_000)}
    atwood.Scene.from_dict({"format": 1, "bodies": bodies}).save(tmp_path / "heap.json")
    assert len(atwood.load(tmp_path / "heap.json").bodies) == 50_000
