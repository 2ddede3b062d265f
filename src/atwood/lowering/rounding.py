"""Rounds the corners that ropes are drawn over, for ropes alone. Rigid links would catch on a sharp one."""

import cmath
import math
from dataclasses import replace
from itertools import combinations

from atwood.geometry.edges import sides
from atwood.kernel.vectors import dot
from atwood.lowering.parts import Part, Solid

SAME = 1e-9  # of the body's size: corners that are nearer than this are one
PROUD = 2e-3  # of a disk's radius
ROOM = 0.49  # of each side that meets at a corner: the most that its rounding takes


def is_sharp(solid: Solid) -> bool:
    return len(solid.points) > 2 and not (solid.radius or solid.piece)


def round_corner(part: Part, corner: complex, radius: float) -> Solid:
    """The disk that takes a corner's place. It has this radius if there is room, and the corner has none yet."""
    for known, disk in part.roundings.items():
        if abs(known - corner) <= SAME * part.size:
            return disk
    edges = [
        solid.points[index + step] - corner
        for solid in filter(is_sharp, part.solids)
        for index, point in enumerate(solid.points, -len(solid.points))
        for step in (1, len(solid.points) - 1)
        if abs(point - corner) <= SAME * part.size
    ]
    first, second = max(combinations(edges, 2), key=lambda pair: abs(cmath.phase(pair[1] / pair[0])))
    half = cmath.phase(second / first) / 2
    radius = min(radius, ROOM * min(abs(first), abs(second)) * abs(math.tan(half)))
    inwards = cmath.rect(radius / abs(math.sin(half)), cmath.phase(first) + half)
    part.roundings = {**part.roundings, corner: Solid((corner + inwards,), radius)}
    return part.roundings[corner]


def disk_at(part: Part, solid: Solid, point: complex, radius: float) -> Solid:
    """What a rope goes round at one of a solid's points. `radius` is for a sharp one."""
    if is_sharp(solid):
        return round_corner(part, point, radius)
    if len(solid.points) > 1:
        part.roundings = {**part.roundings, point: Solid((point,), solid.radius)}
    return Solid((point,), solid.radius)


def rounded_solids(part: Part) -> list[Solid]:
    """A body as ropes meet it: its rounded corners are cut off where their disks touch the sides.

    The disks stand a little proud. A link that lay on a disk and on a side at once would wedge between them.
    """
    solids = []
    for solid in part.solids:
        corners = [at for at in part.roundings if min(abs(point - at) for point in solid.points) <= SAME * part.size]
        if corners and is_sharp(solid):
            for corner in corners:
                solid = clipped(solid, corner, part.roundings[corner])
            solid = inset(solid, PROUD * min(part.roundings[corner].radius for corner in corners))
        elif corners and not solid.piece:
            solid = replace(solid, radius=(1 - PROUD) * solid.radius)
        solids += [solid] if solid.points else []
    return solids + list(part.roundings.values())


def inset(solid: Solid, depth: float) -> Solid:
    inwards = [1j * side.heading(0) for side in sides(solid.points)]
    moves = ((inwards[i - 1] + after) / (1 + dot(inwards[i - 1], after)) for i, after in enumerate(inwards))
    return Solid(tuple(point + depth * move for point, move in zip(solid.points, moves, strict=True)))


def clipped(solid: Solid, corner: complex, disk: Solid) -> Solid:
    outwards, points = corner - disk.points[0], []
    level = dot(outwards, disk.points[0]) + disk.radius**2
    for start, end in zip(solid.points, solid.points[1:] + solid.points[:1], strict=True):
        before, after = dot(outwards, start) - level, dot(outwards, end) - level
        points += [start] if before <= 0 else []
        if before * after < 0:
            points.append(start + (end - start) * before / (before - after))
    return Solid(tuple(points))
