"""Seeded random boats and buckets, as the data of their files."""

import numpy as np


def pond(surface, **fields):
    return {"kind": "pool", "left": -20, "right": 20, "bottom": -20, "surface": surface} | fields


def scene(bodies, **elements):
    return {"format": 1, "bodies": bodies, "elements": elements}


def barge(width, height, wall, mass, **fields):
    x, inner = width / 2, width / 2 - wall
    points = [[-x, 0], [x, 0], [x, height], [inner, height], [inner, wall], [-inner, wall], [-inner, height]]
    return {"shape": {"kind": "polygon", "vertices": [*points, [-x, height]]}, "mass": mass, "thickness": 1} | fields


def random_well(seed):
    """A hand draws a bucket out of the water and shakes it, so that it swings and spills."""
    rng = np.random.default_rng(seed)
    shake = f"{rng.uniform(0.05, 0.2)} m * (1 - cos({rng.uniform(3, 7)} rad/s * t))"
    bodies = {
        "hand": {"motion": {"x": shake, "y": "0.6 m * (1 - cos(1.5 rad/s * t))"}},
        "bucket": barge(0.3, 0.3, 0.01, 3, position=[0, -0.35], thickness=0.2),
    }
    handle = {"kind": "pin", "a": "bucket", "b": "hand", "at": [rng.uniform(-0.05, 0.05), rng.uniform(-0.1, 0.3)]}
    return scene(bodies, water=pond(0), handle=handle)


def random_splash(seed):
    """A boat falls into the water at a slant, and a ball falls in beside it."""
    rng = np.random.default_rng(seed)
    boat = barge(1, 0.5, 0.02, rng.uniform(30, 150), position=[0, rng.uniform(0.2, 0.4)], angle=rng.uniform(-0.3, 0.3))
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "thickness": 1, "density": 10 ** rng.uniform(1.5, 3.5)}
    return scene({"boat": boat, "ball": ball | {"position": [2, rng.uniform(0.2, 2)]}}, water=pond(0))
