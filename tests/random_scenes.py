"""Seeded random scenes, as the data of their files."""

import cmath
import copy
import math
import warnings

import numpy as np
from hypothesis import strategies as st

import atwood

seeds = st.integers(0, 2**32 - 1)
JOINTS = ("pin", "weld", "slider", "rod", "spring")


def xy(point):
    return [float(point.real), float(point.imag)]


def random_shape(rng):
    kind, size = rng.choice(["circle", "box", "polygon", "rounded"]), rng.uniform(0.1, 0.2)
    if kind == "rounded":
        ring, capsule = {"kind": "ring", "inner_radius": 0.8 * size}, {"kind": "capsule", "length": size}
        box = {"kind": "box", "width": 1.6 * size, "height": size, "rounding": size * rng.uniform(0.02, 0.4)}
        return [ring | {"radius": size}, capsule | {"radius": 0.4 * size}, box, box][rng.integers(4)]
    if kind == "circle":
        return {"kind": "circle", "radius": size}
    if kind == "box":
        return {"kind": "box", "width": 1.6 * size, "height": size * rng.uniform(0.5, 1.2)}
    count = rng.integers(3, 7)
    angles = (np.arange(count) + rng.uniform(-0.25, 0.25, count)) * math.tau / count
    return {"kind": "polygon", "vertices": [xy(cmath.rect(size, angle)) for angle in angles]}


def random_joint(rng, kind, a, b, bodies, lossy):
    start, end = (complex(*bodies[name]["position"]) for name in (a, b))
    near = lambda point: xy(point + complex(*rng.uniform(-0.1, 0.1, 2)))  # noqa: E731
    joint = {"kind": kind, "a": a, "b": b}
    if kind in ("rod", "spring"):
        joint |= {"at_a": near(start), "at_b": near(end)}
    else:
        joint["at"] = near((start + end) / 2)
    if kind == "spring":
        joint |= {"stiffness": rng.uniform(5, 60), "rest_length": 0.5, "damping": lossy * rng.uniform(0, 1)}
    if kind == "slider":
        joint["axis"] = xy(cmath.rect(1, rng.uniform(0, math.tau)))
    if kind == "pin":
        joint["torsional_stiffness"] = rng.uniform(0, 2)
    if lossy and kind == "pin":
        joint |= {"friction_torque": rng.uniform(0, 0.05), "torsional_damping": rng.uniform(0, 0.02)}
    if lossy and kind in ("pin", "slider"):
        joint["limits"] = [-rng.uniform(0.1, 0.5), rng.uniform(0.1, 0.5)]
    return joint


def random_scene(seed, *, count=4, joints=2, ground=True, collides=True, lossy=True):
    """Bodies on a ring, thrown at each other, some of them joined in a chain. With `ground` they fall on a floor."""
    rng = np.random.default_rng(seed)

    def surface():
        friction = lossy * rng.uniform(0, 0.8)
        return {
            "friction": friction,
            "kinetic_friction": friction * rng.uniform(0.6, 1),
            "rolling_resistance": lossy * rng.uniform(0, 0.03),
            "restitution": rng.uniform(0, 1) if lossy else 1,
            "collides": collides,
        }

    bodies = {}
    for i in range(count):
        outwards = cmath.rect(1, math.tau * (i + rng.uniform(-0.05, 0.05)) / count)
        bodies[f"b{i}"] = surface() | {
            "shape": random_shape(rng),
            "mass": 10 ** rng.uniform(-0.5, 0.5),
            "position": xy(0.8j + 0.5 * outwards),
            "angle": rng.uniform(-3, 3),
            "velocity": xy(complex(*rng.uniform(-0.3, 0.3, 2)) - 1.5 * outwards),
            "spin": rng.uniform(-3, 3),
        }
    elements = {
        f"j{i}": random_joint(rng, str(rng.choice(JOINTS)), f"b{i}", f"b{i + 1}", bodies, lossy) for i in range(joints)
    }
    if ground:
        bodies["floor"] = surface() | {"shape": {"kind": "plane"}, "angle": rng.uniform(-0.1, 0.1)}
    return {"format": 1, "world": {"gravity": [0, -9.81 * ground]}, "bodies": bodies, "elements": elements}


def mirrored(scene):
    """Its image in the y axis."""
    image = copy.deepcopy(scene)
    for item in [*image["bodies"].values(), *image["elements"].values()]:
        for field in item.keys() & {"position", "velocity", "at", "at_a", "at_b", "axis"}:
            item[field][0] *= -1
        for field in item.keys() & {"angle", "spin"}:
            item[field] *= -1
        for vertex in item.get("shape", {}).get("vertices", ()):
            vertex[0] *= -1
        if item.get("kind") == "pin" and "limits" in item:
            item["limits"] = [-limit for limit in reversed(item["limits"])]
    return image


def start(scene, **parameters):
    return atwood.Simulation(atwood.Scene.from_dict(scene), parameters)


def step_quietly(simulation, count):
    """For laws that must hold even where the engine says that it has given up some accuracy."""
    with warnings.catch_warnings(action="ignore", category=atwood.AccuracyWarning):
        simulation.step(count)


def moving(scene):
    return [name for name, body in scene["bodies"].items() if "mass" in body]


def motion_of(simulation, name):
    return np.array([simulation.measure(f"{name}.{measure}") for measure in ("x", "y", "angle", "vx", "vy", "spin")])
