"""Scenes spoilt at random either run or are refused: nothing else may escape."""

import copy
import json
import math
import warnings
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import atwood
from atwood.kinds import ELEMENTS, SHAPES
from atwood.scene.json_schema import json_schema
from atwood.simulation import engine

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.json"))
FIELDS = sorted({key for part in json.loads(json_schema())["$defs"].values() for key in part["properties"]})
BODY_NUMBERS = ["angle", "spin", "inertia", "friction", "rolling_resistance", "restitution"]
NUMBERS = [0, 1, -1, 2, 0.5, -0.0, 1e-9, 1e9, 1e-59, 1e59, -1e59, 5e-324, 1e308, 10**400, math.nan, math.inf]
TEXTS = ["", " ", "t", "world", "left", "right", "right.x", "2 kg", "1e9 m", "1/0", "5 Hz", "(", "\0", "\ud800", "true"]
FORMULAS = ["1 m * sqrt(t / 1 s)", "1 m / (t / 1 s)", "1 N * exp(1e6 * t / 1 s)", "1 rad/s * right.vy / 1 m/s", "0 * t"]
OTHERS = [None, True, False, [], {}, [0, 0], [1e-59, 0], [1e59, -1e59], [[0, 0], [1, 0], [0, 1e-59]], {"x": "1 m"}]
ODDITIES = [*NUMBERS, *TEXTS, *FORMULAS, *OTHERS, *SHAPES, *ELEMENTS]


@cache
def sound_scenes():
    scenes = [json.loads(file.read_bytes()) for file in EXAMPLES]
    for name, kind in ELEMENTS.items():
        bodies = {
            "left": {"shape": {"kind": "box", **SHAPES["box"].example}, "mass": 1},
            "right": {"shape": {"kind": "polygon", **SHAPES["polygon"].example}, "mass": 2, "position": [1, 0]},
        }
        bodies = {key: body | {"thickness": "10 cm"} for key, body in bodies.items()}  # for a pool
        world = {"gravity": [0, -9.81], "step": "4 ms"}
        scenes.append(
            {"format": 1, "world": world, "bodies": bodies, "elements": {"it": {"kind": name, **kind.example}}}
        )
    with TemporaryDirectory() as folder:
        for data in scenes[::4]:
            simulation = atwood.Simulation(atwood.Scene.from_dict(data))
            simulation.step(5)
            simulation.save(file := Path(folder) / "later.json")
            scenes.append(json.loads(file.read_bytes()))
    return scenes


def slots(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        if key != "solver":  # its many numbers would take most of the draws
            yield from slots(data[key])


def change_a_number(data, random):
    """It leaves the form sound, and so gets past the loader to the engine."""
    numbers = [(holder, key) for holder, key in slots(data) if is_number(holder[key])]
    numbers += [(body, random.choice(BODY_NUMBERS)) for body in data["bodies"].values()]
    holder, key = random.choice(numbers)
    holder[key] = random.choice([random.choice(NUMBERS[:11]), random.choice([1, 1, -1]) * 10 ** random.uniform(-8, 8)])


def is_number(value):
    return str(value).lstrip("-")[:1].isdigit()


def change_anything(data, random):
    holder, key = random.choice(list(slots(data)))
    other, other_key = random.choice(list(slots(data)))
    value = copy.deepcopy(random.choice([random.choice(NUMBERS), random.choice(ODDITIES), other[other_key]]))
    action = random.choice(["replace", "replace", "replace", "delete", "add", "rename"])
    if action == "replace":
        holder[key] = value
    elif action == "delete":
        del holder[key]
    elif isinstance(holder, list):
        holder.append(value)
    else:
        holder[random.choice(FIELDS if action == "add" else TEXTS)] = value if action == "add" else holder.pop(key)


def exercise(data, file):
    scene = atwood.Scene.from_dict(data)
    scene.save(file)
    assert atwood.load(file).to_dict() == data
    assert "nan" not in scene.svg(labels=False).partition("<rect")[2]
    simulation = atwood.Simulation(scene)
    simulation.step(3)
    assert np.isfinite(simulation.poses()).all()
    for name in simulation.body_names:
        simulation.free_body(name)
    simulation.save(file)
    atwood.Simulation(atwood.load(file)).step()


@patch.object(engine, "MOST_PAUSES", engine.LOOK)  # refuse what would take seconds, and not only hours
@settings(derandomize=True, max_examples=600, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True), st.integers(1, 3))
def test_a_mutated_scene_runs_or_is_refused(random, mutations):
    data = copy.deepcopy(random.choice(sound_scenes()))
    mutate = random.choice([change_a_number, change_anything])
    for _ in range(mutations):
        mutate(data, random)
    with warnings.catch_warnings(), TemporaryDirectory() as folder:
        warnings.simplefilter("ignore", atwood.AccuracyWarning)
        try:
            exercise(data, Path(folder) / "scene.json")
        except atwood.AtwoodError as error:
            message = str(error)
            assert ";" in message, "a refusal gives a remedy"
            assert all(line.isprintable() and len(line) < 500 for line in message.splitlines())
