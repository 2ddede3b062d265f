import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from atwood.geometry import polygons
from atwood.geometry.edges import moments, sides
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.parts import Solid
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Number, Pair, Quantity, listed, vector
from atwood.schema.problems import FieldError
from atwood.schema.values import EXTREME

MOST_VERTICES = 20_000


class Hole(Declared):
    """An opening in a polygon."""

    vertices: Annotated[
        Sequence[Pair], listed(MOST_VERTICES), Quantity("The hole's corners, in the body's frame.", "m")
    ]


class Polygon(Shape):
    """Any outline that does not cross itself. Its centre of mass need not be at the body's position."""

    kind: Literal["polygon"] = "polygon"
    vertices: Annotated[
        Sequence[Pair], listed(MOST_VERTICES), Quantity("Its corners in the body's frame, either way round.", "m")
    ]
    rounding: Annotated[
        Number, Quantity("The radius of its outer corners. Its edges stay as they are.", "m", least=0)
    ] = 0
    holes: Annotated[
        Sequence[Hole],
        listed(MOST_VERTICES),
        About("Its holes. They must lie within it, and must not touch each other."),
    ] = ()

    example: ClassVar[Mapping[str, Any]] = {"vertices": [[0, 0], ["30 cm", 0], [0.1, 0.1], [0, "20 cm"]]}

    def geometry(self) -> Geometry:
        loops, radius = self._loops(), float(self.rounding)
        cores = loops
        if radius:
            most = min(map(polygons.most_rounding, loops))
            if radius >= most * (1 - 1e-9):
                raise FieldError("rounding", f"{radius:g} m would use up a whole edge; give less than {most:.6g} m")
            cores = [polygons.inset(loop, radius) for loop in loops]
            if polygons.first_crossing(cores) or not polygons.is_nested(cores) or moments(sides(cores[0])).area <= 0:
                raise FieldError("rounding", f"the outline is somewhere thinner than twice {radius:g} m; give less")
        solids = [Solid(tuple(piece), radius) for piece in polygons.convex_pieces(cores)]
        return Geometry.of(solids, [polygons.rounded(loop, radius) for loop in loops])

    def _loops(self) -> list[list[complex]]:
        """The outline counter-clockwise, then the holes clockwise."""
        given = {"vertices": self.vertices} | {
            f"holes[{i}].vertices": each.vertices for i, each in enumerate(self.holes)
        }
        if sum(map(len, given.values())) > MOST_VERTICES:
            raise FieldError("vertices", f"there are more than {MOST_VERTICES}; simplify the outline")
        fields, numbers, loops = list(given), [], []
        for field, vertices in given.items():
            points = [vector(vertex) for vertex in vertices]
            numbers.append(polygons.true_corners(points))
            loops.append([points[i] for i in numbers[-1]])
            if len(loops[-1]) < 3 or max(map(abs, polygons.turns(loops[-1]))) > math.pi - polygons.STRAIGHT:
                raise FieldError(field, "the outline has no area, or doubles back; give three or more corners in order")
        if crossing := polygons.first_crossing(loops):
            first, second = (
                f"{fields[loop]}[{numbers[loop][side]}] to [{numbers[loop][(side + 1) % len(numbers[loop])]}]"
                for loop, side in crossing
            )
            own = crossing[0][0] == crossing[1][0]
            remedy = "list the corners in order round the outline" if own else "move the hole clear of it"
            raise FieldError(fields[crossing[1][0]], f"the edge from {first} meets that from {second}; {remedy}")
        if not polygons.is_nested(loops):
            raise FieldError("holes", "one lies outside the outline, or in another hole; move it or remove it")
        areas = [moments(sides(loop)).area for loop in loops]
        if abs(areas[0]) < 1 / EXTREME:
            raise FieldError("vertices", f"the outline's area is below {1 / EXTREME:g} m2; check the units")
        return [loop if (areas[i] > 0) == (i == 0) else loop[::-1] for i, loop in enumerate(loops)]
