import copy
import json
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import atwood
from atwood import Body, Circle, Parameter, Pin, PinMotor, Polygon, Rod, Scene, World

NOTE = {"list": [1, 2.0, None, True, {"kind": "?"}], "big": 10**30, "text": "2 m  é 力 \n"}


def everything():
    """Fields at their defaults, in both forms and with `extra` at every level: all that a writer might tidy away."""
    return {
        "$schema": "scene-1.json",
        "format": 1,
        "title": "",
        "parameters": {"bare": "2  kg", "whole": {"value": 3}, "ranged": {"value": 1.0, "min": 0, "extra": NOTE}},
        "world": {"gravity": [0, -9.81], "step": None, "extra": NOTE},
        "bodies": {
            "z": {"shape": {"kind": "circle", "radius": "10cm", "extra": NOTE}, "mass": "bare", "extra": NOTE},
            "a": {"position": [5, 0.0], "motion": {"x": "1 m/s * t", "extra": NOTE}, "fixed": False, "extra": None},
        },
        "elements": {"p": {"kind": "pin", "a": "z", "at": [0, 0], "motor": {"speed": 1, "extra": NOTE}, "extra": 0}},
        "extra": copy.deepcopy(NOTE),
    }


def spelling(data):
    """Unlike ==, it tells 1 from 1.0 and from true."""
    return json.dumps(data, sort_keys=True)


def pendulum():
    scene = Scene(parameters={"m": Parameter(value="2 kg", max="5 kg")})
    scene.add("bob", Body(mass="m", position=(1, 0)))
    scene.add("arm", Rod(a="bob", at_b=(0, 0)))
    return scene


def refusal(action, *arguments, **fields):
    with pytest.raises(atwood.InputError) as caught:
        action(*arguments, **fields)
    return str(caught.value)


def test_fields_are_kept_as_written(tmp_path):
    scene = Scene.from_dict(everything())
    scene.save(tmp_path / "first.json")
    atwood.load(tmp_path / "first.json").save(str(tmp_path / "second.json"))
    assert spelling(scene.to_dict()) == spelling(everything())
    assert spelling(json.loads((tmp_path / "first.json").read_bytes())) == spelling(everything())
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()
    assert list(scene.bodies) == list(scene.to_dict()["bodies"]) == ["z", "a"]


def test_a_saved_simulation_is_the_unchanged_scene_and_a_state(tmp_path):
    simulation = atwood.Simulation(Scene.from_dict(everything()), {"bare": "3 kg"})
    simulation.step(3)
    simulation.save(tmp_path / "later.json")
    data = atwood.load(tmp_path / "later.json").to_dict()
    assert data.pop("state")["parameters"] == {"bare": "3 kg"}
    assert spelling(data) == spelling(everything())


def empty_out(data):
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            empty_out(item)
        data.clear()


def test_a_scene_shares_nothing_with_its_caller():
    given = copy.deepcopy(everything())
    scene = Scene.from_dict(given)
    assert spelling(given) == spelling(everything())
    empty_out(given)
    empty_out(scene.to_dict())
    assert spelling(scene.to_dict()) == spelling(everything())


def test_scenes_share_nothing_with_each_other():
    first = pendulum()
    second = copy.copy(first)
    second.remove("bob")
    assert (list(first.bodies), list(first.elements), list(Scene().bodies)) == (["bob"], ["arm"], [])


def test_editing_a_scene_leaves_its_running_simulation_alone():
    scene = pendulum()
    simulation = atwood.Simulation(scene)
    assert scene.remove("bob") == ["bob", "arm"]
    simulation.step(10)
    assert simulation.measure("arm.length") == pytest.approx(1)
    assert atwood.Simulation(scene).body_names == []


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_is_the_same_scene(duplicate):
    scene = Scene.from_dict(everything())
    twin = duplicate(scene)
    assert spelling(twin.to_dict()) == spelling(everything())
    assert atwood.simulate(twin, 0.1).csv() == atwood.simulate(scene, 0.1).csv()
    assert duplicate(scene.elements["p"]) == scene.elements["p"]


def test_a_refusal_survives_pickling():
    with pytest.raises(atwood.InputError) as caught:
        Scene.from_dict({"format": 1, "bodies": {"b": {"mass": "2 m"}}})
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_constructors_make_what_a_file_holds():
    scene = Scene(title="Wheel", parameters={"r": "10 cm"}, world=World(mode="sandbox"))
    scene.add("wheel", Body(shape=Circle(radius="r"), mass=2))
    scene.add("axle", Pin(a="wheel", at=(0, 0), motor=PinMotor(speed="60 rpm")))
    assert scene.to_dict() == {
        "format": 1,
        "title": "Wheel",
        "parameters": {"r": "10 cm"},
        "world": {"mode": "sandbox"},
        "bodies": {"wheel": {"shape": {"kind": "circle", "radius": "r"}, "mass": 2}},
        "elements": {"axle": {"kind": "pin", "a": "wheel", "at": [0, 0], "motor": {"speed": "60 rpm"}}},
    }
    assert repr(scene.bodies["wheel"]) == "Body(shape=Circle(kind='circle', radius='r'), mass=2)"
    assert scene.parameters == {"r": 0.1}


def test_constructors_take_numpy_values_and_fractions():
    scene = Scene()
    outline = Polygon(vertices=np.array([[0, 0], [1, 0], [0, 1]]))
    scene.add("b", Body(shape=outline, mass=np.int64(2), angle=Fraction(1, 2), position=np.array([1, 2], np.float32)))
    shape = {"kind": "polygon", "vertices": [[0, 0], [1, 0], [0, 1]]}
    assert spelling(scene.to_dict()["bodies"]) == spelling(
        {"b": {"shape": shape, "position": [1.0, 2.0], "angle": 0.5, "mass": 2}}
    )


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Body(mas=1), 'Body.mas: unknown field; did you mean "mass"?'),
        (lambda: Circle(radius=True), 'Circle.radius: true is not a number; give a length, such as "2 m"'),
        (lambda: Body(mass=1j), 'Body.mass: a complex is not a number; give a mass, such as "2 kg"'),
        (lambda: Rod(a=Body(mass=1)), "Rod.a: a Body does not fit; give text in quotes"),
        (
            lambda: Body(shape=Rod(a="b")),
            'Body.shape.kind: unknown kind "rod"; use one of circle, ring, box, capsule, polygon, '
            "ellipse, curve, cam, compound, plane",
        ),
        (lambda: setattr(Body(), "mass", 3), "Body.mass: it cannot be changed; make a new Body, or use a parameter"),
        (lambda: Scene(title=0), "title: 0 does not fit; give text in quotes"),
        (
            lambda: pendulum().add("bob", Body()),
            "bodies.bob: this name is taken; choose another, or remove that one first",
        ),
        (lambda: pendulum().add("m", Body()), "bodies.m: parameters.m has the same name; rename one of them"),
        (
            lambda: pendulum().add("b", {"mass": 1}),
            '{"mass": 1} cannot be added; give a Body, or an element such as Pin or Spring',
        ),
        (lambda: pendulum().remove("bobb"), 'there is no body or element "bobb"; did you mean "bob"?'),
        (lambda: pendulum().remove(["bob"]), 'there is no body or element ["bob"]; did you mean "bob"?'),
        (
            lambda: atwood.load({"format": 1}),
            "{'format': 1} is not a path; give the name of a file, such as \"scene.json\"",
        ),
    ],
)
def test_python_is_refused_in_the_same_words(action, message):
    assert refusal(action) == message


def test_an_element_may_be_added_before_its_body():
    scene = Scene(parameters={"m": "2 kg"})
    scene.add("arm", Rod(a="bob", at_b=(0, 1)))
    assert refusal(atwood.Simulation, scene) == 'elements.arm.a: there is no body "bob"; there are none'
    assert scene.parameters == {"m": 2}
    scene.add("bob", Body(mass="m"))
    assert atwood.Simulation(scene).measure("arm.tension") == pytest.approx(2 * 9.81)


def test_every_public_name_loads_and_no_other():
    assert all(hasattr(atwood, name) for name in dir(atwood))
    assert {"Scene", "simulate", "AtwoodError"} <= set(atwood.__all__)
    assert not hasattr(atwood, "Document")


def test_a_type_checker_knows_the_constructors(tmp_path):
    program = """\
import atwood
scene = atwood.Scene(parameters={"m": "2 kg", "k": atwood.Parameter(value=1, min=0)})
scene.add("bob", atwood.Body(shape=atwood.Circle(radius="5 cm"), mass="m", position=(1, "2 m")))
scene.add("tip", atwood.Body(shape=atwood.Polygon(vertices=[(0, 0), (1, 0), (0, 1)]), fixed=True))
scene.add("arm", atwood.Rod(a="bob", at_b=(0, 0)))
highest: float = atwood.simulate(scene, until="1 s")["bob.y"].max()
atwood.Body(mas=1)  # type: ignore[call-arg]
atwood.Circle()  # type: ignore[call-arg]
atwood.Body(fixed="yes")  # type: ignore[arg-type]
atwood.Simulation(scene).step(0.5)  # type: ignore[arg-type]
atwood.Bodie  # type: ignore[attr-defined]
"""
    # Under --strict an ignore that is not needed is an error, so each of the mistakes must be caught.
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "-c", program]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout, result.returncode) == ("Success: no issues found in 1 source file\n", 0)
