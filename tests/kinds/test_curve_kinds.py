"""Curves as they are written: their mass properties against formulas and Shapely, their cuts, and their refusals."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from pytest import approx
from random_curves import CURVED, curved_shape
from random_scenes import seeds
from random_shapes import alone, figure, plates, polar_moment
from shapely.ops import split

import atwood
from atwood.validation.topics.slicing import totals

TURN = {"from": 0, "to": "2 * pi"}
PARABOLA = {"x": "u * 1 m", "y": "u^2 * 1 m", "from": -1, "to": 1}
CAM = {"kind": "cam", "base_radius": 0.03}


def weighed(shape, **fields):
    simulation = atwood.Simulation(
        atwood.Scene.from_dict(alone({"shape": shape} | (fields or {"density": 10, "thickness": 0.1})))
    )
    return [simulation.measure(f"it.{name}") for name in ("mass", "x", "y", "inertia")]


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({"kind": "ellipse", "width": 4, "height": 2}, [2 * math.pi, 0, 0, 2.5 * math.pi]),
        ({"x": "2 m * cos(u)", "y": "-1 m * sin(u)"} | TURN, [2 * math.pi, 0, 0, 2.5 * math.pi]),
        ({"x": "cos(u)^3 * 1 m", "y": "sin(u)^3 * 1 m"} | TURN, [3 * math.pi / 8, 0, 0, 21 * math.pi / 256]),
        (
            {"x": "(u <= 1 ? u : 2 - u) * 1 m", "y": "(u <= 1 ? sqrt(1 - u^2) : 0) * 1 m", "from": -1, "to": 3},
            [math.pi / 2, 0, 4 / (3 * math.pi), math.pi / 4 - 8 / (9 * math.pi)],
        ),
        (
            {"x": "2 m * cos(u)", "y": "2 m * sin(u)", "holes": [{"x": "cos(u) * 1 m", "y": "sin(u) * 1 m"} | TURN]}
            | TURN,
            [3 * math.pi, 0, 0, 7.5 * math.pi],
        ),
        (
            {"kind": "cam", "base_radius": 2, "lift": "0.5 m * (1 - cos(u))"},
            [6.25 * math.pi, -0.5, 0, 2.5**4 * math.pi / 2],
        ),
    ],
    ids=["ellipse", "clockwise", "astroid", "half disk by a root", "with a hole", "a harmonic cam is a disk"],
)
def test_mass_properties_are_exact(shape, expected):
    assert weighed({"kind": "curve"} | shape) == approx(expected, rel=1e-12, abs=1e-12)


def test_a_cam_takes_its_lift_from_a_table():
    angles = np.arange(0, 361, 10)
    lifts = (0.5 * (1 - np.cos(np.radians(angles)))).tolist()
    table = {"x": angles.tolist(), "y": lifts, "x_unit": "deg", "y_unit": "m", "smooth": True, "outside": "repeat"}
    data = alone({"shape": {"kind": "cam", "base_radius": 2, "lift": "rise(u + 1)"}, "density": 1, "thickness": 1})
    simulation = atwood.Simulation(atwood.Scene.from_dict(data | {"tables": {"rise": table}}))
    found = [simulation.measure(f"it.{name}") for name in ("mass", "x", "y")]
    assert found == approx([6.25 * math.pi, -0.5 * math.cos(1), 0.5 * math.sin(1)], rel=1e-5)


def test_an_open_curve_is_a_wire():
    arc = {"kind": "curve", "sides": [{"to": [1, 0]}, {"to": [-1, 0], "sweep": "180 deg"}]}
    assert weighed(arc, mass=3) == approx([3, 0, 2 / math.pi, 3 * (1 - 4 / math.pi**2)], abs=1e-12)


def test_a_turn_that_is_typed_to_five_digits_is_closed():
    assert weighed({"kind": "curve", "x": "cos(u) * 1 m", "y": "sin(u) * 1 m", "from": 0, "to": 6.2832})[0] == approx(
        math.pi, rel=1e-4
    )


@pytest.mark.parametrize("kind", CURVED)
@settings(max_examples=2)
@given(seeds)
def test_cut_and_united_curves_are_what_shapely_finds(kind, seed):
    rng = np.random.default_rng(seed)
    (shape, drawn), disk = (
        curved_shape(rng, kind),
        {"shape": {"kind": "circle", "radius": 0.1}, "position": [0.2, 0.05]},
    )
    whole = drawn | figure(disk)
    body = {
        "shape": {"kind": "compound", "pieces": [{"shape": shape}, disk]},
        "density": 10,
        "thickness": 0.1,
        "spin": 3,
    }
    assert weighed(body["shape"]) == approx(
        [whole.area, *whole.centroid.coords[0], polar_moment(whole)], rel=2e-4, abs=1e-6
    )
    scene, point, way = (
        atwood.Scene.from_dict(alone(body)),
        drawn.representative_point().coords[0],
        rng.uniform(-9, 9, 2),
    )
    before = totals(atwood.Simulation(scene), ["it"])
    names = scene.slice("it", point, tuple(point + way))
    simulation = atwood.Simulation(scene)
    areas = sorted(
        (part.area for part in plates(split(whole, shapely.LineString([point - way, point + way])))), reverse=True
    )
    assert [simulation.measure(f"{name}.mass") for name in names] == approx(areas, abs=1e-4 * whole.area)
    assert totals(simulation, names) == approx(before, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ({}, 'shape: it has no curve; give either "x"'),
        (PARABOLA | {"points": [[0, 0], [1, 1]]}, "it has a formula and points"),
        ({"x": "u * 1 m", "y": 0, "to": 1}, "shape.from: missing"),
        (PARABOLA | {"y": "1 m / u"}, "shape.y: it has no value at u = 0;"),
        (PARABOLA | {"y": "sign(u - 0.25) * 1 m"}, "jumps by 2 m at u = 0.25"),
        (PARABOLA | {"y": "u^2"}, 'as in "(u^2) * 1 m"'),
        (PARABOLA | {"y": "t * 1 m/s"}, "use only u and parameters"),
        (PARABOLA | {"y": "sin(1e5 * u) * 1 m"}, "more detail than 10,000 pieces"),
        (PARABOLA | {"x": 1, "y": 2}, "a single point"),
        ({"x": "sin(u) * 1 m", "y": "sin(2 * u) * (2 + sin(u)) * 1 m"} | TURN, "crosses itself"),
        ({"points": [[0, 0], [1, 0], [1, 0]]}, "points[2]: it is the same as the point before"),
        (PARABOLA | {"holes": [PARABOLA]}, "holes: the curve is open"),
        (CAM | {"lift": "1 cm * (1 - cos(4 * u))"}, "a flat follower would undercut the cam at 45.0°"),
        (
            CAM | {"roller_radius": 0.02, "lift": "2 cm * (1 - cos(4 * u))"},
            "the roller would undercut the cam at 45.0°",
        ),
        (CAM | {"lift": "1 mm * u"}, "shape.lift: it jumps at 0.0°"),
        (CAM | {"lift": "1 mm * abs(u - pi)"}, "its slope jumps at"),
    ],
)
def test_a_bad_curve_is_refused(shape, words):
    with pytest.raises(atwood.InputError) as refusal:
        weighed({"kind": "curve"} | shape, mass=1)
    assert words in str(refusal.value)


def bead_at(position, **slot):
    data = alone({"position": position, "mass": 1}, wire={"kind": "slot", "a": "it"} | slot)
    return atwood.Simulation(atwood.Scene.from_dict(data)).poses()[0, :2]


@pytest.mark.parametrize(
    ("slot", "words"),
    [
        ({}, 'axis: missing; give an "axis"'),
        ({"path": PARABOLA, "limits": [0, 1]}, 'limits: a "path" has its own direction and ends'),
        ({"path": PARABOLA | {"y": "abs(u) * 1 m"}}, "path: it has a corner at ["),
        ({"path": PARABOLA | {"y": "(u^2 + 1) * 1 m"}}, "the nearest on it is ["),
    ],
)
def test_a_bad_slot_is_refused(slot, words):
    with pytest.raises(atwood.InputError) as refusal:
        bead_at([0, 0], **slot)
    assert words in str(refusal.value)


@pytest.mark.parametrize(("position", "slot"), [([0.3333, 0.1111], {}), ([0.9, 0], {"on_a": [0, 0]})])
def test_a_bead_is_assembled_onto_its_wire(position, slot):
    x, y = bead_at(position, path=PARABOLA, **slot)
    assert y == approx(x * x, abs=1e-11) and (position[0] - x) + 2 * x * (position[1] - y) == approx(0, abs=1e-6)
