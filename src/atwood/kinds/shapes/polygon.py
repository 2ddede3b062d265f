import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator

from atwood.assembly.parts import Solid
from atwood.kinds.shape import Geometry, Shape
from atwood.schema.fields import Pair, Quantity, listed, vector
from atwood.schema.problems import FieldError
from atwood.schema.values import EXTREME

STRAIGHT = 1e-12  # rad: a corner that turns less is none


class Polygon(Shape):
    """A convex outline. Its centre of mass need not be at the body's position."""

    kind: Literal["polygon"] = "polygon"
    vertices: Annotated[
        Sequence[Pair], BeforeValidator(listed), Quantity("Its corners in the body's frame, either way round.", "m")
    ]

    example: ClassVar[Mapping[str, Any]] = {"vertices": [[0, 0], ["30 cm", 0], [0, "20 cm"]]}

    def geometry(self) -> Geometry:
        points = convex_corners([vector(vertex) for vertex in self.vertices])
        # Triangles fan out from the first corner, so that far-off vertices lose no digits.
        fan = [(p - points[0], q - points[0]) for p, q in edges(points)]
        area = sum(cross(p, q) for p, q in fan) / 2
        if area < 1 / EXTREME:
            raise FieldError("vertices", f"the outline's area is below {1 / EXTREME:g} m2; check the units")
        centre = points[0] + sum(cross(p, q) * (p + q) for p, q in fan) / (6 * area)
        corners = tuple(point - centre for point in points)
        moment = sum(cross(p, q) * (abs(p) ** 2 + (p.conjugate() * q).real + abs(q) ** 2) for p, q in edges(corners))
        return Geometry(Solid(corners), centre, area, moment / (12 * area))


def cross(p: complex, q: complex) -> float:
    return (p.conjugate() * q).imag


def edges(points: Sequence[complex]) -> list[tuple[complex, complex]]:
    return list(zip(points, [*points[1:], *points[:1]], strict=True))


def convex_corners(given: list[complex]) -> list[complex]:
    """The outline counter-clockwise, without repeated points or those on a straight edge."""
    points = [p for p, q in edges(given) if p != q]
    headings = [math.atan2((q - p).imag, (q - p).real) for p, q in edges(points)]
    turns = [math.remainder(heading - headings[i - 1], math.tau) for i, heading in enumerate(headings)]
    corners = [(point, turn) for point, turn in zip(points, turns, strict=True) if abs(turn) > STRAIGHT]
    if len(corners) < 3 or any(abs(turn) > math.pi - STRAIGHT for turn in turns):
        raise FieldError("vertices", "the outline has no area, or doubles back; give three or more corners in order")
    total = sum(turns)
    if round(abs(total) / math.tau) != 1:
        raise FieldError("vertices", "the outline crosses itself; list the corners in order round it")
    for point, turn in corners:
        if turn * total < 0:
            raise FieldError(
                f"vertices[{given.index(point)}]", "the outline turns inwards here; weld convex bodies together instead"
            )
    return [point for point, _ in (corners if total > 0 else reversed(corners))]
