"""Rounds the corners that ropes are drawn over, for ropes alone. Rigid links would catch on a sharp one."""

import cmath
import math
from itertools import combinations

from atwood.kernel.vectors import dot
from atwood.lowering.parts import Part, Solid

SAME = 1e-9  # of the body's size: corners that are nearer than this are one
ROOM = 0.49  # of each side that meets at a corner: the most that its rounding takes


def is_sharp(solid: Solid) -> bool:
    return len(solid.points) > 2 and not (solid.radius or solid.piece)


def round_corner(part: Part, corner: complex, radius: float) -> Solid:
    """The disk that takes a corner's place. It has this radius if there is room, and the corner has none yet."""
    for known, disk in part.roundings.items():
        if abs(known - corner) <= SAME * part.size:
            return disk
    sides = [
        solid.points[index + step] - corner
        for solid in filter(is_sharp, part.solids)
        for index, point in enumerate(solid.points, -len(solid.points))
        for step in (1, len(solid.points) - 1)
        if abs(point - corner) <= SAME * part.size
    ]
    first, second = max(combinations(sides, 2), key=lambda pair: abs(cmath.phase(pair[1] / pair[0])))
    half = cmath.phase(second / first) / 2
    radius = min(radius, ROOM * min(abs(first), abs(second)) * abs(math.tan(half)))
    inwards = cmath.rect(radius / abs(math.sin(half)), cmath.phase(first) + half)
    part.roundings = {**part.roundings, corner: Solid((corner + inwards,), radius)}
    return part.roundings[corner]


def rounded_solids(part: Part) -> list[Solid]:
    """A body as ropes meet it: its rounded corners are cut off where their disks touch the sides."""
    solids = list(part.solids)
    for corner, disk in part.roundings.items():
        outwards = corner - disk.points[0]
        level = dot(outwards, disk.points[0]) + disk.radius**2
        solids = [
            clipped(solid, outwards, level)
            if is_sharp(solid) and min(abs(point - corner) for point in solid.points) <= SAME * part.size
            else solid
            for solid in solids
        ]
    return [solid for solid in solids if solid.points] + list(part.roundings.values())


def clipped(solid: Solid, outwards: complex, level: float) -> Solid:
    points = []
    for start, end in zip(solid.points, solid.points[1:] + solid.points[:1], strict=True):
        before, after = dot(outwards, start) - level, dot(outwards, end) - level
        points += [start] if before <= 0 else []
        if before * after < 0:
            points.append(start + (end - start) * before / (before - after))
    return Solid(tuple(points))
