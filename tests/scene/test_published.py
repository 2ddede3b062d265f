"""The JSON Schema and the reference are made from the declarations, and must not fall behind them."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import atwood
from atwood.kinds import ELEMENTS, SHAPES
from atwood.pages import reference
from atwood.scene.json_schema import json_schema

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "schema/scene-1.json").read_bytes())
VALIDATOR = Draft202012Validator(SCHEMA)


def test_the_schema_is_current():
    assert json.loads(json_schema()) == SCHEMA, "run: atwood schema > schema/scene-1.json"


def test_the_reference_is_current():
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert page == reference.render(), "run: python -m atwood.pages.reference > docs/reference.md"


def test_the_schema_is_a_valid_one():
    assert list(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(SCHEMA)) == []


@pytest.mark.parametrize("file", sorted((ROOT / "examples").glob("*.json")), ids=lambda file: file.stem)
def test_the_schema_accepts_examples_and_their_saved_simulations(file, tmp_path):
    simulation = atwood.Simulation(atwood.load(file))
    simulation.step(5)
    simulation.save(tmp_path / "later.json")
    for each in (file, tmp_path / "later.json"):
        assert list(VALIDATOR.iter_errors(json.loads(each.read_bytes()))) == []


def test_the_schema_accepts_every_kind():
    bodies = {name: {"shape": {"kind": name, **kind.example}} for name, kind in SHAPES.items()}
    elements = {name: {"kind": name, **kind.example} for name, kind in ELEMENTS.items()}
    assert list(VALIDATOR.iter_errors({"format": 1, "bodies": bodies, "elements": elements})) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"format": 2},
        {"bodys": {}},
        {"bodies": {"t": {"mass": 1}}},
        {"bodies": {"b": {"mas": 1}}},
        {"bodies": {"b": {"mass": True}}},
        {"bodies": {"b": {"mass": 0}}},
        {"bodies": {"b": {"mass": 1, "restitution": 2}}},
        {"bodies": {"b": {"mass": 1, "position": [1, 2, 3]}}},
        {"bodies": {"b": {"mass": 1, "shape": {"radius": 1}}}},
        {"bodies": {"b": {"mass": 1, "shape": {"kind": "box", "radius": 1}}}},
        {"bodies": {"b": {"mass": 1}}, "elements": {"e": {"kind": "slider", "a": "b"}}},
        {"parameters": {"m": {"min": 1}}},
        {"parameters": {"m": [1]}},
        {"world": {"mode": "fast"}},
        {"state": {"time": -1, "bodies": {}}},
    ],
    ids=json.dumps,
)
def test_the_schema_rejects_what_the_loader_does(fields):
    assert not VALIDATOR.is_valid({"format": 1} | fields)
    with pytest.raises(atwood.InputError):
        atwood.Scene.from_dict({"format": 1} | fields)
