"""Seeded random tackles, gear trains and riggings, as the data of their files."""

import cmath
import copy
import math

import numpy as np
from random_scenes import xy

OPPOSITE = {"cw": "ccw", "ccw": "cw"}


def wheel(radius, at, **fields):
    return {"shape": {"kind": "circle", "radius": radius}, "position": xy(at), **fields}


def scene_of(bodies, elements, **world):
    return {"format": 1, "world": world, "bodies": bodies, "elements": elements}


def random_tackle(seed):
    """A hand pulls down on a cable that runs to and fro between fixed sheaves and a block on a rail.

    Returns the scene, the number of falls that carry the block, and the inertia that the hand feels.
    """
    rng = np.random.default_rng(seed)
    pairs, mass = rng.integers(1, 4), rng.uniform(1, 30)
    bodies = {"block": {"position": [0, -3], "mass": mass}}
    elements = {"rail": {"kind": "slider", "a": "block", "axis": [0, 1]}}
    path, x, falls, inertia = [{"at": [0, 0]}], 0.0, 2 * pairs, 0.0
    for i in range(falls):
        radius, on_block, grips = rng.uniform(0.05, 0.2), i % 2 == 0, bool(rng.integers(2))
        centre, x = complex(x + radius, -3 * on_block + rng.uniform(-0.3, 0.3)), x + 2 * radius
        bodies[f"s{i}"] = wheel(radius, centre, mass=rng.uniform(0.1, 2))
        elements[f"p{i}"] = {"kind": "pin", "a": f"s{i}", "b": "block" if on_block else None, "at": xy(centre)}
        path.append({"around": f"s{i}", "turn": "ccw" if on_block else "cw", "grip": grips})
        mass += on_block * bodies[f"s{i}"]["mass"]
        inertia += (
            grips * bodies[f"s{i}"]["mass"] / 2 * ((i + 1) / falls) ** 2
        )  # each rim is faster by the block's speed
    bodies["hand"] = {"position": [x, -1.9], "mass": rng.uniform(0.1, 1)}
    elements["line"] = {"kind": "cable", "path": [*path, {"body": "hand"}]}
    elements["pull"] = {"kind": "force", "a": "hand", "force": [0, -9.81 * mass / falls * rng.uniform(0.7, 1.3)]}
    return scene_of(bodies, elements), falls, inertia + mass / falls**2 + bodies["hand"]["mass"]


def random_train(seed):
    """Shafts in a row, each driving the next by gears, internal gears or a belt. Returns each one's ratio too."""
    rng = np.random.default_rng(seed)
    bodies, elements, centre, ratios = {}, {}, 0j, [1.0]
    for i in range(rng.integers(2, 7)):
        if i:
            first, second = rng.uniform(0.05, 0.3), rng.uniform(0.35, 0.6)
            first, second = (first, second) if rng.integers(2) else (second, first)
            stage = {"a": f"w{i - 1}", "b": f"w{i}", "radius_a": first, "radius_b": second}
            kind, sense = [("gears", -1), ("gears", 1), ("belt", -1), ("belt", 1)][rng.integers(4)]
            if kind == "gears":
                stage["pressure_angle"], distance = rng.uniform(0, 0.4), abs(first - sense * second)
            else:
                stage["crossed"], distance = sense < 0, (first + second) * rng.uniform(1, 3)
            elements[f"m{i}"] = stage | {"kind": kind}
            centre += cmath.rect(distance, rng.uniform(0, math.tau))
            ratios.append(ratios[-1] * sense * first / second)
        bodies[f"w{i}"] = {"position": xy(centre), "mass": 1, "inertia": rng.uniform(0.01, 1) / ratios[-1] ** 2}
        elements[f"p{i}"] = {"kind": "pin", "a": f"w{i}", "at": xy(centre)}
    elements["drive"] = {"kind": "torque", "a": "w0", "torque": rng.uniform(1, 5)}
    elements["load"] = {"kind": "torque", "a": f"w{i}", "torque": -rng.uniform(0, 1) / ratios[-1]}
    return scene_of(bodies, elements), ratios


def random_rigging(seed, *, heavy=False, elastic=False, rough=False, wraps=False):
    """Two loads that swing from a cable over wheels and eyelets, perhaps with a free pulley between and pegs below."""
    rng = np.random.default_rng(seed)
    bodies, elements, path, count = {}, {}, [], rng.integers(1, 4)
    for i in range(count):
        centre = complex(1.2 * i, rng.uniform(-0.1, 0.1) + 0.3 * (0 < i < count - 1))
        nature = rng.choice(["eyelet", "fixed", "pinned"])
        stop = {"at": xy(centre)}
        if nature != "eyelet":
            stop = {"around": f"w{i}", "turn": "cw"}
            bodies[f"w{i}"] = wheel(rng.uniform(0.05, 0.2), centre, mass=rng.uniform(0.2, 2), fixed=nature == "fixed")
        if nature == "pinned":
            elements[f"p{i}"] = {"kind": "pin", "a": f"w{i}", "at": xy(centre)}
        path.append(stop | ({"friction": rng.uniform(0, 0.2)} if rough else {}))
        if i < count - 1 and rng.integers(2):
            bodies[f"m{i}"] = wheel(0.1, centre + 0.6 - 1.5j, mass=rng.uniform(3, 4))
            path.append({"around": f"m{i}", "turn": "ccw", "grip": bool(rng.integers(2))})
    for name, side, x in (("left", -1, 0), ("right", 1, 1.2 * (count - 1))):
        centre = x + cmath.rect(rng.uniform(2, 2.5), side * rng.uniform(0.2, 0.6) - math.pi / 2)
        shape = {"kind": "box", "width": 0.3, "height": 0.2}
        bodies[name] = {"shape": shape, "position": xy(centre), "mass": rng.uniform(1.5, 2.2), "collides": False}
        path.insert(len(path) * (side > 0), {"body": name, "at": xy(centre + complex(rng.uniform(-0.03, 0.03), 0.1))})
        if wraps:
            peg = [
                {"kind": "circle", "radius": 0.04},
                shape | {"width": 0.1, "height": 0.1, "rounding": 0.04 * (side > 0)},
            ]
            bodies[f"{name} peg"] = {"shape": peg[rng.integers(2)], "position": [x + side * 0.2, -1.5], "fixed": True}
    line = {"kind": "cable", "path": path, "wraps": wraps, "mass_per_length": heavy * rng.uniform(0.05, 0.4)}
    elements["line"] = line | ({"axial_stiffness": rng.uniform(500, 3000)} if elastic else {})
    return scene_of(bodies, elements)


def random_whip(seed):
    """A weight is thrown on a slack heavy cable, which falls on a spinning wheel: gripping, smooth or unnamed."""
    rng = np.random.default_rng(seed)
    stop = [{"grip": True}, {"grip": False}, None][seed % 3]
    bodies = {
        "wheel": wheel(0.2, 1 - 0.22j, mass=1, spin=rng.uniform(-9, 9)),
        "bob": {"mass": rng.uniform(0.5, 5), "position": [2.5, 0], "velocity": rng.uniform(-2, 2, 2).tolist()},
    }
    path = [{"at": [0, 0]}, *([{"around": "wheel", "turn": "cw"} | stop] if stop else []), {"body": "bob"}]
    line = {"kind": "cable", "path": path, "length": rng.uniform(2.5, 3), "mass_per_length": rng.uniform(0.05, 1)}
    line |= {"wraps": not stop} | ({"axial_stiffness": 10 ** rng.uniform(2.5, 3.5)} if seed % 4 == 3 else {})
    return scene_of(bodies, {"line": line, "axle": {"kind": "pin", "a": "wheel", "at": [1, -0.22]}})


def written_backwards(scene):
    """With each cable's path reversed, and each mesh's two sides swapped."""
    image = copy.deepcopy(scene)
    for element in image["elements"].values():
        if element["kind"] == "cable":
            element["path"] = [stop | {"turn": OPPOSITE.get(stop.get("turn"))} for stop in reversed(element["path"])]
        elif element["kind"] in ("gears", "belt"):
            for first, second in (("a", "b"), ("radius_a", "radius_b")):
                element[first], element[second] = element[second], element[first]
    return image
