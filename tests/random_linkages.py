"""Linkages that are given by their dimensions, with their poses from plane geometry alone."""

import cmath
import math
from dataclasses import dataclass


def xy(point):
    return [point.real, point.imag]


def bar(start, angle, length, mass=1.0):
    """A uniform one, whose frame is at its start and runs along it."""
    vertices = [[0, -length / 50], [length, -length / 50], [length, length / 50], [0, length / 50]]
    shape = {"kind": "polygon", "vertices": vertices}
    return {"shape": shape, "position": xy(start), "angle": angle, "mass": mass, "collides": False}


def pin(a, on_a, b, on_b, **more):
    return {"kind": "pin", "a": a, "b": b, "on_a": xy(complex(on_a)), "on_b": xy(complex(on_b))} | more


def elbow(p, first, q, second, side):
    """Where circles about p and q meet, to the left of p → q if `side` is 1. None if they miss, or nearly."""
    span = abs(q - p)
    cosine = (first**2 + span**2 - second**2) / (2 * first * span)
    return p + first * (q - p) / span * cmath.rect(1, side * math.acos(cosine)) if abs(cosine) < 1 else None


def four_bar(ground, crank, coupler, rocker, angles=(0.8, 0.5, 1.8), **more):
    """The angles are guesses. The lengths may be expressions, so the bars are given no outlines."""
    bodies = {
        name: {"angle": angle, "mass": 1, "inertia": 0.01}
        for name, angle in zip(("crank", "coupler", "rocker"), angles, strict=True)
    }
    elements = {
        "drive": {"kind": "pin", "a": "crank", "on_a": [0, 0], "on_b": [0, 0]},
        "knee": {"kind": "pin", "a": "coupler", "b": "crank", "on_a": [0, 0], "on_b": [crank, 0]},
        "hip": {"kind": "pin", "a": "coupler", "b": "rocker", "on_a": [coupler, 0], "on_b": [rocker, 0]},
        "foot": {"kind": "pin", "a": "rocker", "on_a": [0, 0], "on_b": [ground, 0]},
    }
    return {"format": 1, "bodies": bodies, "elements": elements} | more


def rocker_angle(ground, crank, coupler, rocker, angle, side=1):
    hip = elbow(cmath.rect(crank, angle), coupler, complex(ground), rocker, side)
    return None if hip is None else cmath.phase(hip - ground)


@dataclass
class Dyad:
    """Two bars that meet at an elbow, from a point of each of two earlier bodies (None: the world)."""

    ends: list
    lengths: list
    side: int


def frames(dyads, angle):
    """Each body's origin and rotor, with the crank at this angle; and the least sine of an elbow."""
    found, least = {None: (0j, 1 + 0j), "crank": (0j, cmath.rect(1, angle))}, 1.0
    for number, dyad in enumerate(dyads):
        p, q = (found[body][0] + found[body][1] * point for body, point in dyad.ends)
        if (joint := elbow(p, dyad.lengths[0], q, dyad.lengths[1], dyad.side)) is None:
            return None, 0.0
        first, second = (joint - p) / dyad.lengths[0], (joint - q) / dyad.lengths[1]
        found |= {f"left{number}": (p, first), f"right{number}": (q, second)}
        least = min(least, abs((second / first).imag))
    return found, least


def random_dyads(random, count, size, angles, least_sine):
    """As many as this, that keep clear of their dead points at all of these angles of the crank."""
    dyads = []
    while len(dyads) < count:
        movers = ["crank", *(f"{side}{n}" for n in range(len(dyads)) for side in ("left", "right"))]
        bodies = random.choice(movers[-4:]), random.choice([None, None, *movers[-6:]])
        points = [size * complex(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in bodies]
        lengths = [size * random.uniform(0.5, 3) for _ in bodies]
        dyad = Dyad(list(zip(bodies, points, strict=True)), lengths, random.choice((1, -1)))
        if bodies[0] != bodies[1] and all(frames([*dyads, dyad], angle)[1] > least_sine for angle in angles):
            dyads.append(dyad)
    return dyads


def rough_drawing(random, dyads, size, angle, roughness):
    """Each bar is drawn off its place by up to this many radians and sizes."""
    posed, bodies = frames(dyads, angle)[0], {}
    lengths = {"crank": size} | {
        f"{side}{n}": length
        for n, d in enumerate(dyads)
        for side, length in zip(("left", "right"), d.lengths, strict=True)
    }
    for name, length in lengths.items():
        shift, turn = (roughness * complex(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in range(2))
        drawn = angle if name == "crank" else cmath.phase(posed[name][1])
        bodies[name] = bar(posed[name][0] + size * shift, drawn + turn.real, length, random.uniform(0.5, 2))
    elements = {"drive": pin("crank", 0, None, 0)}
    for n, dyad in enumerate(dyads):
        elements |= {
            f"{side}_end{n}": pin(f"{side}{n}", 0, *end) for side, end in zip(("left", "right"), dyad.ends, strict=True)
        }
        elements[f"elbow{n}"] = pin(f"left{n}", dyad.lengths[0], f"right{n}", dyad.lengths[1])
    return {"format": 1, "bodies": bodies, "elements": elements}
