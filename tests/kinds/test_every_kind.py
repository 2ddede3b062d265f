"""What every kind of shape and element must do. A new kind is tested here through its `example`."""

import json
import math
import re
from xml.etree import ElementTree

import pytest

import atwood
from atwood.kinds import ELEMENTS, SHAPES
from atwood.kinds.body import Body
from atwood.kinds.element import WORK
from atwood.scene.document import World
from atwood.schema.declared import keys_of, notes_of
from atwood.schema.fields import Quantity
from atwood.schema.problems import models_in

KINDS = SHAPES | ELEMENTS
NEEDED = {"shape": {"kind": "circle", "radius": 1}, "to": [0, 0]}
every_kind = pytest.mark.parametrize("name", KINDS)


def scene_of(name):
    """The data of a scene with the kind's example in it, that example, and its place."""
    example = {"kind": name, **json.loads(json.dumps(KINDS[name].example))}
    left = {"shape": {"kind": "box", "width": 0.2, "height": 0.1}, "mass": 1, "velocity": [0.1, 0.2], "friction": 0.3}
    right = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 2, "position": [1, 0], "spin": 1, "friction": 0.3}
    left, right = (body | {"thickness": 0.1} for body in (left, right))
    data = {"format": 1, "bodies": {"left": left, "right": right}}
    if name in ELEMENTS:
        return data | {"elements": {"it": example}}, example, "elements.it"
    data["bodies"] = {
        "left": left | {"position": [0.05, 0.3]},
        "it": {"shape": example, "fixed": name == "plane", "mass": 3, "friction": 0.3},
        "floor": {"shape": {"kind": "plane"}, "position": [0, -0.11], "friction": 0.3},
    }
    return data, example, "bodies.it.shape"


def measures_of(name):
    return {f"it.{measure}": each.unit for measure, each in ELEMENTS.get(name, Body).measures.items()}


def quantities(declared, path=()):
    """For each quantity at any depth: its path, and fields that put a wrong unit in it."""
    for field, note in notes_of(declared).items():
        hint, field = declared.model_fields[field].annotation, keys_of(declared)[field]
        if isinstance(note, Quantity):
            depth = str(hint).count("tuple[") + str(hint).count("Sequence[")
            yield ".".join((*path, field)) + "[0]" * depth, {field: ["1 cd", ["1 cd", 0], [["1 cd", 0]]][depth]}
        elif len(inner := models_in(hint)) == 1:
            needed = {key: NEEDED.get(key, 0) for key, each in inner[0].model_fields.items() if each.is_required()}
            listed = "Sequence[" in str(hint)
            for place, bad in quantities(inner[0], (*path, field + "[0]" * listed)):
                yield place, {field: [needed | bad] if listed else needed | bad}


@every_kind
def test_it_is_public_and_documented(name):
    kind = KINDS[name]
    assert getattr(atwood, kind.__name__) is kind
    assert kind.__doc__
    assert set(notes_of(kind)) == set(kind.model_fields) - {"kind"}


@every_kind
def test_round_trip(name, tmp_path):
    data, example, _ = scene_of(name)
    atwood.Scene.from_dict(data).save(tmp_path / "scene.json")
    assert atwood.load(tmp_path / "scene.json").to_dict() == data
    assert KINDS[name](**KINDS[name].example).written() == example


@every_kind
def test_every_measure_is_finite_and_has_its_unit(name):
    measures = measures_of(name)
    # Adding one of the declared unit to it shows that expressions see that unit too.
    sums = [f"{measure} + 1 {unit}" for measure, unit in measures.items()]
    run = atwood.simulate(atwood.Scene.from_dict(scene_of(name)[0]), 0.5, 0.05, [*measures, *sums])
    assert all(math.isfinite(value) for column in run.values() for value in column)
    assert {measure: run.units[measure] for measure in measures} == measures


@pytest.mark.parametrize("name", ELEMENTS)
def test_it_lowers_just_the_measures_that_it_declares(name):
    model = atwood.Scene.from_dict(scene_of(name)[0])._model()
    assert model.elements["it"].measures.keys() == model.document.elements["it"].all_measures().keys() - WORK.keys()


def assert_unit_refused(data, place):
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Scene.from_dict(data)
    assert re.fullmatch(re.escape(f'{place}: "1 cd" is a quantity in cd; give ') + ".*, such as .*", str(refusal.value))


@pytest.mark.parametrize(
    ("name", "field", "bad"), [(name, *each) for name in KINDS for each in quantities(KINDS[name])]
)
def test_a_wrong_unit_is_refused_in_every_field(name, field, bad):
    data, example, place = scene_of(name)
    example.update(bad)
    assert_unit_refused(data, f"{place}.{field}")


@pytest.mark.parametrize(("field", "bad"), list(quantities(Body)))
def test_a_wrong_unit_is_refused_in_a_body(field, bad):
    assert_unit_refused({"format": 1, "bodies": {"b": bad}}, f"bodies.b.{field}")


@pytest.mark.parametrize(("field", "bad"), list(quantities(World)))
def test_a_wrong_unit_is_refused_in_the_world(field, bad):
    assert_unit_refused({"format": 1, "world": bad}, f"world.{field}")


@every_kind
def test_it_is_drawn(name):
    scene = atwood.Scene.from_dict(scene_of(name)[0])
    drawing = scene.svg(labels=False)
    scene.remove("it")
    assert ElementTree.fromstring(drawing).tag.endswith("svg")
    assert drawing != scene.svg(labels=False)
    assert not re.search(r"\b(nan|inf)\b", drawing)


@every_kind
def test_forces_sum_to_mass_times_acceleration(name):
    scene = atwood.Scene.from_dict(scene_of(name)[0])
    simulation, sources = atwood.Simulation(scene), set()
    for _ in range(12):
        for body in scene.bodies.keys() - {"floor"}:
            diagram = simulation.free_body(body)
            sources |= {each.source for each in diagram.forces}
            if not scene.bodies[body].fixed:
                assert complex(*diagram.net_force) == pytest.approx(
                    diagram.mass * complex(*diagram.acceleration), abs=1e-8
                )
                assert diagram.net_torque == pytest.approx(diagram.inertia * diagram.angular_acceleration, abs=1e-8)
        simulation.step(11)
    assert ("it" in sources) == (name not in ("point", "section"))


@every_kind
def test_a_saved_run_goes_on_bit_for_bit(name, tmp_path):
    unbroken = atwood.Simulation(atwood.Scene.from_dict(scene_of(name)[0]))
    unbroken.step(70)
    unbroken.save(tmp_path / "later.json")
    resumed = atwood.Simulation(atwood.load(tmp_path / "later.json"))
    for simulation in (unbroken, resumed):
        simulation.step(70)
    assert resumed.time == unbroken.time
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()
    assert list(map(resumed.measure, measures_of(name))) == list(map(unbroken.measure, measures_of(name)))
