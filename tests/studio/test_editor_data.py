"""What the server works out for the editor: names in expressions, typed units, defaults, hulls and pivots."""

import copy
import json
from math import pi
from pathlib import Path

import pytest

import atwood
from atwood.base.errors import InputError
from atwood.studio.actions import Grab, Pull, Release
from atwood.studio.defaults import defaults
from atwood.studio.expressions import split_names, value_of, with_unit
from atwood.studio.hulls import hull
from atwood.studio.readings import noise, swings
from atwood.studio.session import Session

EXAMPLES = Path(__file__).parents[2] / "examples"


def lesson(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("2 m * m", ["m"]),
        ("3 rad/s*t + 4 N/m * bob.x", ["t", "bob"]),
        ("min(min, 2 min)", ["min"]),
        ("−𝛼 · 2 kg", ["𝛼"]),
        ("x . y + (k *", ["x", "k"]),
        ("1e3", []),
    ],
)
def test_names_are_told_from_units_functions_and_measures(text, names):
    (pieces,) = split_names([text])
    assert ("".join(pieces), pieces[1::2]) == (text, names)


@pytest.mark.parametrize(
    ("typed", "shown", "unit", "value"),
    [
        ("90-30", "", "rad", pi / 3),
        ("-60", "-30 rpm", "rad/s", -2 * pi),
        ("2 * (10 + 5)", "4 cm", "m", 0.3),
        ("1/4", "1 rev", "rad", pi / 2),
        ("1 m + 5", "30 cm + 1 in", "m", 1.05),
        ("max(10, 2^4) - sqrt(4)", "1 g", "kg", 0.014),
        ("1 < 2 ? 30 : 60", "", "rad", pi / 6),
        ("60 * sin(30 deg)", "", "rad", pi / 6),
        ("pi / 2", "10 deg", "rad", pi / 2),
        ("2 * atan(1) + 90", "10 deg", "rad", pi),
        ("0.5", "1 rad", "rad", 0.5),
        ("3", "2 s * 5 m/s2", "m/s", 3),
        ("40", "25 %", "", 0.4),
    ],
)
def test_a_bare_number_takes_the_unit_that_the_field_shows(typed, shown, unit, value):
    simulation = atwood.Simulation(atwood.Scene())
    text = with_unit(typed, shown, unit)
    assert simulation.measure(text) == pytest.approx(value, rel=1e-14)
    assert with_unit(text, text, unit) == text
    assert value_of(text, unit)[0] != 0  # it has the field's dimension


def test_a_field_that_takes_any_unit_keeps_that_of_a_lone_quantity():
    shown = ["30 deg", "−2 cm", "true", "2 kg * ball.vx", "4"]
    assert [with_unit("5", each) for each in shown] == ["5 deg", "5 cm", "5", "5", "5"]


def test_names_and_mistakes_are_left_as_typed():
    assert with_unit("2 * slope + 5", "", "rad") == "2 * slope + 5 deg"
    assert [with_unit(text, "1 cm", "m") for text in ("L", "2 +", "1,5", "2 kg")] == ["L", "2 +", "1,5", "2 kg"]


def test_a_slider_starts_in_the_unit_that_was_shown():
    assert value_of("90 rpm - 30 rpm", "rad/s") == (pytest.approx(60), "rpm")
    assert value_of(pi, "rad") == (pytest.approx(180), "deg")
    with pytest.raises(InputError, match="changes with t"):
        value_of("2 N/s * t", "N")


def left_out(written, stated, path=()):
    """The places of the values that are stated for fields which the scene leaves out."""
    for key, value in enumerate(stated) if isinstance(stated, list) else stated.items():
        if isinstance(value, dict | list):
            yield from left_out(written[key] if isinstance(key, int) else written.get(key, {}), value, (*path, key))
        elif value is not None and key not in written:
            yield (*path, key), value


@pytest.mark.parametrize(
    "name", ["coupled_pendulums", "rope_bridge", "winch", "conveyor", "rack_and_pinion", "dart", "jumping_cam"]
)
def test_writing_out_a_default_changes_nothing(name):
    def poses(data):
        simulation = atwood.Simulation(atwood.Scene.from_dict(data))
        simulation.step(12)
        return simulation.poses()

    data = lesson(name)
    for element in data["elements"].values():
        element.pop("rest_length", None)
    expected, tried = poses(data), 0
    for (*holder, key), value in left_out(data, defaults(atwood.Scene.from_dict(data)._model())):
        edited = place = copy.deepcopy(data)
        for step in holder:
            place = place[step] if isinstance(step, int) else place.setdefault(step, {})
        place[key] = value
        try:
            moved = poses(edited)
        except InputError:  # it cannot stand beside another field, as a density cannot beside a mass
            continue
        tried += 1
        assert moved == pytest.approx(expected, abs=1e-9), (holder, key)
    assert tried > 5


def test_a_hull_has_the_round_corners_that_collide():
    box = {"kind": "box", "width": 4, "height": 2, "rounding": 0.5}
    body = {"shape": box, "mass": 1, "centre_of_mass": [1, 0]}
    found = hull(atwood.Scene.from_dict({"format": 1, "bodies": {"b": body}})._model().part("b"))
    assert sorted(found["corners"]) == [((x, y), 0.5) for x in (-2.5, 0.5) for y in (-0.5, 0.5)]
    assert (len(found["sides"]), sum(arc["sweep"] for arc in found["arcs"])) == (4, pytest.approx(2 * pi))


@pytest.mark.parametrize("ends", [{"at_b": [3, 4]}, {"b": "post"}])
def test_a_swing_is_measured_about_the_fixed_point(ends):
    bodies = {"bob": {"mass": 1, "position": [4, 3]}, "post": {"fixed": True, "position": [3, 4]}}
    scene = atwood.Scene.from_dict(
        {"format": 1, "bodies": bodies, "elements": {"arm": {"kind": "rod", "a": "bob"} | ends}}
    )
    assert atwood.Simulation(scene).measure(swings(scene._model())["bob"]) == pytest.approx(pi / 4)


@pytest.mark.parametrize("size", [1e-9, 1, 1e6])
def test_what_counts_as_rounding_error_scales_with_the_scene(size):
    ball = {"shape": {"kind": "circle", "radius": size}, "mass": size**3}
    levels = noise(atwood.Scene.from_dict({"format": 1, "bodies": {"ball": ball}})._model())
    assert (levels["m"] / size, levels["N"] / (9.81 * size**3)) == pytest.approx((1e-9, 1e-9))


def test_what_reads_a_variable_with_a_mistake_is_not_told_to_define_it():
    variables = {"lean": "pole.angle", "wanted": "2 * lean"}
    first, second = Session().load({"format": 1, "variables": variables})["problems"]
    assert (first.path[1], second.text) == ("lean", 'it reads "lean", which has a mistake; mend that first')


def test_without_gravity_a_motor_sets_the_scale_of_rounding_error():
    levels = Session().load(lesson("geneva_drive"))["stage"]["noise"]
    assert levels["rad/s"] == pytest.approx(1e-9 * pi)


@pytest.mark.parametrize("name", ["pendulum", "double_pendulum", "coupled_pendulums", "interrupted_pendulum"])
def test_pulling_a_pendulum_raises_no_warning(name):
    simulation = atwood.Simulation(atwood.Scene.from_dict(lesson(name)))
    model = simulation._engine.model
    body = next(name for name in simulation.body_names if model.part(name).free)
    x, y = simulation.measure(f"{body}.x"), simulation.measure(f"{body}.y")
    Grab(action="grab", body=body, at=(x + 0.01, y)).apply(simulation)
    for move in range(20):
        Pull(action="pull", to=(x - 0.02 * move, y)).apply(simulation)
        simulation.step(4)
    Release(action="release").apply(simulation)
    simulation.step(20)
    assert simulation.measure(f"{body}.x") != x
    assert simulation.warnings == []
