"""What every element provides, and what several share. Methods are called on a resolved copy."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Protocol, Self

from atwood.base.errors import InputError
from atwood.figure.marks import Line, Mark, Symbol
from atwood.geometry.edges import encloses, sides
from atwood.geometry.points import pair
from atwood.kernel.records import GROUND, BodyType
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Coordinate
from atwood.lowering.expressions import Expr
from atwood.lowering.parts import End, Part, Solid
from atwood.schema.declared import Declared
from atwood.schema.fields import BodyRef, Measure, Pair, Point, vector
from atwood.schema.problems import FieldError

TOTALS = {
    "fx": Measure("N", "All that it applies to `a`, to the right."),
    "fy": Measure("N", "All that it applies to `a`, upwards."),
    "torque": Measure("N*m", "All that it applies to `a`, about `at`."),
}


class Pieces(Protocol):
    """What a body has been cut into."""

    @property
    def shares(self) -> Mapping[str, float]:
        """Of its mass, by name."""

    def nearest(self, point: complex) -> str:
        """To a point in the axes of the whole body."""


class Element(Declared):
    example: ClassVar[Mapping[str, Any]]
    """Its fields in a scene whose bodies `left` and `right` stand at (0, 0) and (1, 0). Docs and tests use it."""

    surrounds: ClassVar[bool] = False
    """It acts on whatever is in it, and so is lowered after all the others."""

    @abstractmethod
    def bodies(self) -> dict[str, str | None]:
        """The body that each of the builder's ends is on, by field. None is the world."""

    @abstractmethod
    def point_on(self, field: str) -> tuple[float | str, float | str] | None:
        """Where it is mounted on that body, if it says. A rope can stand for a body only where it does."""

    def hidden_parts(self) -> int:
        """How many bodies of its own it will make, once its fields have their values."""
        return 0

    def without(self, body: str) -> Self | None:
        """What is left of it once one of its bodies is removed."""
        return None

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        """What stands for it, as written, once one of its bodies is cut."""
        raise InputError(f'it needs "{body}" whole; remove it first')

    @abstractmethod
    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        """Make its constraints, and return a expression for each of its measures."""

    @abstractmethod
    def draw(self, builder: ElementBuilder) -> list[Mark]: ...


class Joint(Element):
    a: Annotated[str, BodyRef("The body that it acts on.")]
    b: Annotated[str | None, BodyRef("The other body. Default: the fixed world.")] = None

    def bodies(self) -> dict[str, str | None]:
        return {"a": self.a, "b": self.b}

    def point_on(self, field: str) -> tuple[float | str, float | str] | None:
        point: tuple[float | str, float | str] | None = getattr(self, f"at_{field}", getattr(self, "at", None))
        return point

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        end = "a" if self.a == body else "b"
        field = next((name for name in (f"at_{end}", "at") if name in type(self).model_fields), None)
        written = self.point_on(end)
        drawn = point_or_centre(None, builder.a if field == "at" else builder.ends[end])
        if written is not None:
            drawn = vector(builder.lowered.values.numbers(written, Point("")))
        placed = {field: pair(drawn)} if field and written is None else {}
        return [self.model_copy(update={end: pieces.nearest(builder.ends[end].local(drawn))} | placed)]


class Span(Joint):
    """Runs from a point of one body to a point of another."""

    at_a: Annotated[Pair | None, Point("Its end on `a`. Default: the centre of mass.")] = None
    at_b: Annotated[Pair | None, Point("Its end on `b`. Default: the centre of mass.")] = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "tension": Measure("N", "Positive when it pulls its ends together."),
        "length": Measure("m", "Between its ends."),
    }

    def ends(self, builder: ElementBuilder) -> tuple[complex, complex]:
        if self.at_b is None and builder.b.part.index == GROUND:
            raise FieldError("at_b", 'missing; give the fixed point that it hangs from, or name a body "b"')
        return point_or_centre(self.at_a, builder.a), point_or_centre(self.at_b, builder.b)


def point_or_centre(point: tuple[float | str, float | str] | None, end: End) -> complex:
    return end.pose.centre if point is None else vector(point)


def totals(builder: ElementBuilder) -> dict[str, Expr]:
    force = builder.force()
    return {"fx": force.x, "fy": force.y, "torque": builder.couple()}


def require_give(builder: ElementBuilder) -> None:
    """A rigid element needs a free end if the other is driven."""
    parts = builder.a.part, builder.b.part
    if not any(part.free for part in parts) and any(part.type == BodyType.DRIVEN for part in parts):
        raise InputError("neither of its bodies is free, and one is driven; free one, or remove this element")


def require_turning(builder: ElementBuilder, field: str) -> None:
    if not (builder.a.part.turns or builder.b.part.turns):
        raise FieldError(
            field, f'nothing here can turn; "{builder.a.part.name}" must be free, with a shape or an inertia'
        )


def apply_limits(builder: ElementBuilder, coordinate: Coordinate, limits: tuple[float | str, float | str]) -> None:
    low, high = map(float, limits)
    if not low <= 0.0 <= high:
        raise FieldError(
            "limits", f"it starts at 0, outside [{low:g}, {high:g}]; give [low, high] from the pose as drawn"
        )
    builder.limit(coordinate, low, high)


def draw_mount(builder: ElementBuilder, on_a: complex, on_b: complex) -> list[Mark]:
    """A bar out to each end that lies off its body, and a support under an end that the world holds."""
    marks: list[Mark] = []
    for end, point in ((builder.a, on_a), (builder.b, on_b)):
        if end.part.index == GROUND:
            marks.append(Symbol(end.anchor(point), "support", -1 if (builder.a.pose.centre - point).imag < 0 else 1))
        marks += draw_bracket(end.part, end.local(point))
    return marks


def draw_bracket(part: Part, local: complex) -> list[Mark]:
    """A bar out to a point that rides with a body but lies off it."""
    if part.index == GROUND or distance_to(part, local) <= 1e-9 * abs(local):  # one typed on the rim may be a hair off
        return []
    return [Line(part.anchor(), part.anchor(local), "link")]


def distance_to(part: Part, point: complex) -> float:
    """From a point in a body's own axes. A ring's hole counts as part of it."""
    return min(distance_to_solid(solid, point) for solid in part.solids)


def distance_to_solid(solid: Solid, point: complex) -> float:
    if len(solid.points) == 1:
        return max(point.imag if solid.plane else abs(point - solid.points[0]) - solid.radius, 0.0)
    edges = sides(solid.points)
    if len(edges) > 2 and encloses(edges, point):
        return 0.0
    return max(min(edge.distance(point) for edge in edges) - solid.radius, 0.0)
