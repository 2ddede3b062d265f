import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator

from atwood.kernel.vectors import cross
from atwood.kinds.shape import Geometry, Shape, corners_of, edges, rounded
from atwood.schema.fields import Number, Pair, Quantity, listed, vector
from atwood.schema.problems import FieldError
from atwood.schema.values import EXTREME

STRAIGHT = 1e-12  # rad: a corner that turns less is none


class Polygon(Shape):
    """A convex outline. Its centre of mass need not be at the body's position."""

    kind: Literal["polygon"] = "polygon"
    vertices: Annotated[
        Sequence[Pair], BeforeValidator(listed), Quantity("Its corners in the body's frame, either way round.", "m")
    ]

    rounding: Annotated[Number, Quantity("The radius of its corners. Its edges stay as they are.", "m", least=0)] = 0

    example: ClassVar[Mapping[str, Any]] = {"vertices": [[0, 0], ["30 cm", 0], [0, "20 cm"]]}

    def geometry(self) -> Geometry:
        points, radius = convex_corners([vector(vertex) for vertex in self.vertices]), float(self.rounding)
        if sum(cross(p - points[0], q - points[0]) for p, q in edges(points)) < 2 / EXTREME:
            raise FieldError("vertices", f"the outline's area is below {1 / EXTREME:g} m2; check the units")
        if not radius:
            return rounded(points, 0.0)
        # Rounding takes r·tan(turn / 2) off each edge that meets a corner.
        corners = [(point, normal, math.tan(turn / 2)) for point, normal, turn in corners_of(points)]
        pairs = zip(corners, [*corners[1:], corners[0]], strict=True)
        most = min(abs(q - p) / (first + second) for (p, _, first), (q, _, second) in pairs)
        if radius >= most * (1 - 1e-9):
            raise FieldError("rounding", f"{radius:g} m would use up a whole edge; give less than {most:.6g} m")
        return rounded([point - radius * normal * complex(1, cut) for point, normal, cut in corners], radius)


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
