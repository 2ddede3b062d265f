"""What every shape provides. Its methods are called on a resolved copy."""

import cmath
import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from atwood.assembly.parts import Solid
from atwood.figure.marks import Anchor, Mark, Outline, Role
from atwood.kernel.records import Mobility
from atwood.kernel.vectors import cross, dot
from atwood.schema.declared import Declared

ROLES: dict[Mobility, Role] = {Mobility.FIXED: "fixed", Mobility.DRIVEN: "driven", Mobility.FREE: "moving"}
ARC_STEP = 0.13  # rad, between the points of a rounded corner as it is drawn


@dataclass(frozen=True, slots=True)
class Geometry:
    solid: Solid
    centre: complex = 0j  # of mass, in the body's frame
    area: float = 0.0
    gyration: float = 0.0  # inertia over mass
    volume: float | None = None  # if it needs no thickness


class Shape(Declared):
    example: ClassVar[Mapping[str, Any]] = {}
    """Its fields. Docs and tests use it."""

    @abstractmethod
    def geometry(self) -> Geometry: ...

    def draw(self, centre: Anchor, role: Role) -> Mark:
        solid = self.geometry().solid
        if not solid.radius:
            return Outline(centre.body, solid.points, role)
        points = []
        for corner, normal, turn in corners_of(solid.points):
            steps = math.ceil(turn / ARC_STEP)
            points += [corner + normal * cmath.rect(solid.radius, turn * i / steps) for i in range(steps + 1)]
        return Outline(centre.body, tuple(points), role)


def edges(points: Sequence[complex]) -> list[tuple[complex, complex]]:
    return list(zip(points, [*points[1:], *points[:1]], strict=True))


def corners_of(points: Sequence[complex]) -> list[tuple[complex, complex, float]]:
    """Each corner of a convex outline, the normal of the edge that arrives there, and the angle that it turns by."""
    if len(points) == 1:
        return [(points[0], 1, math.tau)]
    normals = [-1j * (q - p) / abs(q - p) for p, q in edges(points)]
    return [(point, normals[i - 1], abs(cmath.phase(normals[i] / normals[i - 1]))) for i, point in enumerate(points)]


def rounded(core: Sequence[complex], radius: float) -> Geometry:
    """All within `radius` of a convex outline: triangles, a rectangle on each edge and a sector at each corner."""
    origin = core[0]  # so that far-off vertices lose no digits
    points = [point - origin for point in core]
    pieces: list[tuple[float, complex, float]] = []  # area, and its first and polar moments about the origin
    for p, q in edges(points) if len(points) > 1 else ():
        area = cross(p, q) / 2
        pieces.append((area, area * (p + q) / 3, area * (dot(p, p) + dot(p, q) + dot(q, q)) / 6))
        area, middle = radius * abs(q - p), (p + q) / 2 - 0.5j * radius * (q - p) / abs(q - p)
        pieces.append((area, area * middle, area * (dot(middle, middle) + (abs(q - p) ** 2 + radius**2) / 12)))
    for corner, normal, turn in corners_of(points):
        area, offset = turn * radius**2 / 2, radius**3 / 3 * normal * (cmath.rect(1, turn) - 1) / 1j
        polar = area * (dot(corner, corner) + radius**2 / 2) + 2 * dot(corner, offset)
        pieces.append((area, area * corner + offset, polar))
    area = sum(piece[0] for piece in pieces)
    centre = sum(piece[1] for piece in pieces) / area
    gyration = sum(piece[2] for piece in pieces) / area - dot(centre, centre)
    return Geometry(Solid(tuple(point - centre for point in points), radius), origin + centre, area, gyration)
