"""Seeded scenes of curved bodies and tracks, and their outlines as Shapely draws them from the same formulas."""

import math

import numpy as np
import shapely
from random_shapes import any_shape, figure
from shapely import affinity

U = np.linspace(0, math.tau, 1501)
PLAIN = ("circle", "box", "capsule", "rounded", "ring")
CURVED = ("ellipse", "lobed", "half", "stadium", "crescent")


def curved_shape(rng, kind):
    """Its fields, and its figure."""
    a, b = rng.uniform(0.15, 0.3, 2).tolist()
    if kind == "ellipse":
        return {"kind": kind, "width": 2 * a, "height": b}, shapely.Polygon(np.c_[a * np.cos(U), b / 2 * np.sin(U)])
    if kind == "lobed":
        n, depth = int(rng.integers(2, 6)), rng.uniform(0.03, 0.3)
        r, text = a * (1 + depth * np.cos(n * U)), f"{a} m * (1 + {depth} * cos({n} * u))"
        shape = {"kind": "curve", "x": f"{text} * cos(u)", "y": f"{text} * sin(u)", "from": 0, "to": "2 * pi"}
        return shape, shapely.Polygon(np.c_[r * np.cos(U), r * np.sin(U)])
    steps = {
        "half": [(a, 0, 0), (-a, 0, math.pi), (a, 0, 0)],
        "stadium": [(b, -a / 2, 0), (b, a / 2, math.pi), (-b, a / 2, 0), (-b, -a / 2, math.pi), (b, -a / 2, 0)],
        "crescent": [(a, 0, 0), (-a, 0, 3.5), (a, 0, -1.5)],
    }[kind]
    shape = {"kind": "curve", "sides": [{"to": [x, y], "sweep": sweep} for x, y, sweep in steps]}
    return shape, figure({"shape": shape})


def shape_and_figure(rng, kind):
    if kind in CURVED:
        return curved_shape(rng, kind)
    shape = any_shape(rng, kind)
    shape = {key: value * 0.6 if isinstance(value, float) else value for key, value in shape.items()}
    return shape, figure({"shape": shape})


def valley(rng):
    """A wavy bowl as an open track, and its line."""
    depth, ripple, waves = rng.uniform(0.3, 0.6), rng.uniform(0, 0.1), rng.uniform(2, 5)
    x = np.linspace(-3.5, 3.5, 6001)
    y = f"({depth} * u^2 + {ripple} * cos({waves} * u)) * 1 m"
    shape = {"kind": "curve", "x": "u * 1 m", "y": y, "from": -3.5, "to": 3.5}
    return shape, shapely.LineString(np.c_[x, depth * x**2 + ripple * np.cos(waves * x)])


def curved_scene(seed, count=2, mode="research", **surface):
    """Bodies that are thrown into a valley or a box. Returns the scene's data, and each body's figure."""
    rng, bodies, figures = np.random.default_rng(seed), {}, {}
    if in_valley := rng.random() < 0.6:
        shape, figures["ground"] = valley(rng)
        bodies["ground"] = {"shape": shape, "fixed": True} | surface
    else:
        for name, x, angle in (("ground", 0, 0), ("left", -1.5, -1.4), ("right", 1.5, 1.4)):
            bodies[name] = {"shape": {"kind": "plane"}, "position": [x, 0], "angle": angle} | surface
            figures[name] = shapely.box(-20, -5, 20, 0)
    for i in range(count):
        kind = rng.choice(CURVED if rng.random() < 0.5 or not (i or in_valley) else PLAIN)
        shape, figures[f"b{i}"] = shape_and_figure(rng, kind)
        start = {"position": [0.85 * (i % 3 - 1), 1.2 + 0.85 * (i // 3)], "angle": rng.uniform(-3, 3)}
        start |= {"velocity": rng.uniform(-1, 1, 2).tolist(), "spin": rng.uniform(-4, 4)}
        bodies[f"b{i}"] = {"shape": shape, "mass": rng.uniform(0.5, 2)} | start | surface
    return {"format": 1, "world": {"mode": mode}, "bodies": bodies}, figures


def deepest_overlap(figures, run, depth):
    """The first two bodies, and the time, at which their figures share more than a skin of this depth."""
    shrunk = {name: each.buffer(-depth) if each.area else each for name, each in figures.items()}
    for k, time in enumerate(run["t"]):
        placed = {}
        for name, own in shrunk.items():
            centre = figures[name].centroid.coords[0] if name.startswith("b") or not own.area else (0, 0)
            turned = affinity.rotate(own, run[f"{name}.angle"][k], centre, use_radians=True)
            placed[name] = affinity.translate(turned, run[f"{name}.x"][k] - centre[0], run[f"{name}.y"][k] - centre[1])
        for a in (name for name in placed if name.startswith("b")):
            if met := [b for b in placed if b != a and placed[a].intersects(placed[b])]:
                return a, met[0], time
    return None
