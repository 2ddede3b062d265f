"""Internal forces, against a bar that is made of two halves with a weld between them."""

import cmath
import random

import numpy as np
import pytest
from random_linkages import xy

import atwood

NAMES = "axial_force", "shear_force", "bending_moment"


def loaded(generator, holder, rotor):
    """Elements of every sort on a bar from -1 to 1. `holder` names the body at a place along it."""
    places = [complex(generator.uniform(-1, 1), generator.uniform(-0.1, 0.1)) for _ in range(6)]
    hinge, spring, push, twist, line, air = ((holder(place.real), xy(rotor * place)) for place in places)
    return {
        "hinge": {"kind": "pin", "a": "trolley", "b": hinge[0], "at": hinge[1], "friction": 0.3, "radius": 0.05},
        "rail": {"kind": "slider", "a": "trolley", "axis": [1, 0.1]},
        "spring": {
            "kind": "spring",
            "a": spring[0],
            "at_a": spring[1],
            "at_b": [0, 3],
            "stiffness": 9,
            "rest_length": 2,
        },
        "push": {"kind": "force", "a": push[0], "at": push[1], "force": [3, "5 N * cos(4 rad/s * t)"]},
        "twist": {"kind": "torque", "a": twist[0], "at": twist[1], "torque": 2},
        "line": {"kind": "cable", "path": [{"body": line[0], "at": line[1]}, {"at": [1, 4]}, {"body": "weight"}]},
        "air": {"kind": "drag", "a": air[0], "at": air[1], "linear": 0.7},
    }


def plate(low, high, angle):
    shape = {"kind": "polygon", "vertices": [[low, -0.1], [high, -0.1], [high, 0.1], [low, 0.1]]}
    return {"shape": shape, "angle": angle, "mass": 1.5 * (high - low), "collides": False}


@pytest.mark.parametrize("seed", range(4))
def test_a_section_carries_what_a_weld_would(seed):
    angle, cut = random.Random(-seed - 1).uniform(-1, 1), 0.5 * seed - 0.7
    rotor, others = (
        cmath.rect(1, angle),
        {"trolley": {"mass": 1, "inertia": 1}, "weight": {"position": [1, 2], "mass": 1}},
    )
    whole = loaded(random.Random(seed), lambda _: "bar", rotor) | {
        "cut": {"kind": "section", "a": "bar", "at": xy(rotor * cut)}
    }
    halves = loaded(random.Random(seed), lambda x: "far" if x > cut else "near", rotor)
    halves["cut"] = {"kind": "weld", "a": "near", "b": "far", "at": xy(rotor * cut)}
    pieces = {"near": plate(-1, cut, angle), "far": plate(cut, 1, angle)}
    one, two = (
        atwood.Simulation(atwood.Scene.from_dict({"format": 1, "bodies": bodies | others, "elements": elements}))
        for bodies, elements in (({"bar": plate(-1, 1, angle)}, whole), (pieces, halves))
    )
    for _ in range(4):
        force = complex(two.measure("cut.fx"), two.measure("cut.fy")) / cmath.rect(1, two.measure("near.angle"))
        found = [one.measure(f"cut.{name}") for name in NAMES]
        assert found == pytest.approx([force.real, -force.imag, two.measure("cut.torque")], abs=1e-6)
        diagram = one.internal_forces("bar")
        assert [np.interp(1 + cut, diagram["position"], diagram[name]) for name in NAMES] == pytest.approx(
            found, abs=1e-6
        )
        assert [diagram[name][end] for name in NAMES for end in (0, -1)] == pytest.approx([0] * 6, abs=1e-9)
        one.step(30), two.step(30)


def beam(elements, **fields):
    bodies = {"beam": {"shape": {"kind": "box", "width": 2, "height": 0.1}, "position": [1, 0], "mass": 10} | fields}
    return atwood.Scene.from_dict({"format": 1, "world": {"gravity": [0, -10]}, "bodies": bodies, "elements": elements})


@pytest.mark.parametrize("root", [0, 2])
@pytest.mark.parametrize(
    "shape", [{}, {"shape": None, "inertia": 10 / 3}, {"shape": {"kind": "capsule", "length": 2, "radius": 1e-9}}]
)
def test_a_section_at_a_cantilevers_root_is_just_inside_it(root, shape):
    wall, cut = ({"kind": kind, "a": "beam", "at": [root, 0]} for kind in ("weld", "section"))
    simulation = atwood.Simulation(beam({"wall": wall, "cut": cut}, **shape))
    assert [simulation.measure(f"cut.{name}") for name in NAMES] == pytest.approx([0, 100 * (1 - root), -100], abs=1e-6)


def test_contacts_and_a_compounds_masses_count():
    """A plank of 2 kg lies on two rollers, with a head of 6 kg on its last half metre."""
    pieces = [
        {"shape": {"kind": "box", "width": width, "height": 0.1}, "position": [x, 0], "mass": mass}
        for width, x, mass in ((2, 0, 2), (0.5, 0.75, 6))
    ]
    scene = beam(
        {"cut": {"kind": "section", "a": "beam", "at": [1, 0]}}, shape={"kind": "compound", "pieces": pieces}, mass=8
    )
    for name, x in (("left", 0.2), ("right", 1.8)):
        scene.add(name, atwood.Body(shape=atwood.Circle(radius=0.1), position=(x, -0.15), fixed=True))
    support = (20 * 0.8 + 60 * 0.05) / 1.6
    assert atwood.Simulation(scene).measure("cut.bending_moment") == pytest.approx(support * 0.8 - 10 * 0.5)


def test_what_statics_leaves_open_is_flagged():
    pins = {name: {"kind": "pin", "a": "beam", "at": [x, 0]} for name, x in (("left", 0), ("right", 2))}
    scene = beam(pins | {"cut": {"kind": "section", "a": "beam", "at": [0.5, 0]}})
    assert atwood.simulate(scene, 0.01, 0.01, [f"cut.{name}" for name in NAMES]).indeterminate == ["cut.axial_force"]


def test_what_is_not_known_is_refused():
    cut = {"cut": {"kind": "section", "a": "beam", "at": [1, 0]}}
    for fields, reason in (({"fixed": True}, "must be free"), ({"centre_of_mass": [0.2, 0]}, "how its mass lies")):
        with pytest.raises(atwood.InputError, match=f"elements.cut.a: .*{reason}"):
            beam(cut, **fields)
    pool = {"pool": {"kind": "pool", "left": -5, "right": 5, "bottom": -5, "surface": 0}}
    with pytest.raises(atwood.SimulationError, match=r"elements.cut: .* in a pool"):
        atwood.simulate(beam(cut | pool, thickness=0.1), 0.1, 0.1, ["cut.shear_force"])
