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
from atwood.schema.fields import BodyRef, Condition, Measure, Pair, Point, vector
from atwood.schema.problems import FieldError

TOTALS = {
    "fx": Measure("N", "The whole force that it applies to `a`, to the right."),
    "fy": Measure("N", "The whole force that it applies to `a`, upwards."),
    "torque": Measure("N*m", "The whole torque that it applies to `a`, about `at`."),
}


WORK = {
    "power": Measure("W", "The rate at which it does work on its bodies."),
    "work": Measure("J", "The work that it has done on its bodies since the start, in impacts too."),
}
MOTOR_WORK = {
    "motor_power": Measure("W", "The power of its motor alone."),
    "motor_work": Measure("J", "The work of its motor alone."),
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

    fitted: ClassVar[bool] = False
    """It takes its shape from where its bodies stand, and so is mounted on them once they are assembled."""

    release_when: Annotated[
        str | None, Condition("A condition. From the first moment that it holds, the element lets go for good.")
    ] = None
    active_when: Annotated[
        str | None,
        Condition("The element acts only while this condition holds. A joint takes hold again where its bodies are."),
    ] = None

    def all_measures(self) -> Mapping[str, Measure]:
        if not (motor := getattr(self, "motor", None)):
            return {**self.measures, **WORK}
        effort, unit = ("torque", "N*m") if hasattr(motor, "max_torque") else ("force", "N")
        own = Measure(unit, f"The {effort} of its motor alone, without its spring, friction and limits.")
        return {**self.measures, **WORK, f"motor_{effort}": own, **MOTOR_WORK}

    @abstractmethod
    def bodies(self) -> dict[str, str | None]:
        """The body that each of the builder's ends is on, by field. None is the world."""

    @abstractmethod
    def point_on(self, field: str) -> tuple[float | str, float | str] | None:
        """Where it is mounted on that body, if it says. A rope can stand for a body only where it does."""

    def with_point(self, field: str, point: complex) -> Self:
        """The same, but mounted there. Only what is `fitted` needs it."""
        raise NotImplementedError

    def is_dimensioned(self) -> bool:
        """Whether it asks for something that the drawing may not fit."""
        return False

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

    def with_point(self, field: str, point: complex) -> Self:
        name = next((name for name in (f"at_{field}", "at") if name in type(self).model_fields), None)
        return self.model_copy(update={name: pair(point)}) if name else self

    def drawn_point(self, field: str, builder: ElementBuilder) -> complex | None:
        """As `point_on`, but also for a point that is given in the body's own frame."""
        if (own := getattr(self, f"on_{field}", None)) is not None:
            return builder.ends[field].drawn(vector(own))
        return None if (point := self.point_on(field)) is None else vector(point)

    def is_dimensioned(self) -> bool:
        return any(getattr(self, field, None) is not None for field in ("on_a", "on_b"))

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        end, resolved, joint = "a" if self.a == body else "b", builder.lowered.values.resolve(self), self
        drawn = resolved.drawn_point(end, builder)
        if drawn is None:  # the whole body's centre, or its other copy of a shared point
            fields = "ab" if "at" in type(self).model_fields else end
            given = (resolved.drawn_point(field, builder) for field in fields)
            drawn = next((each for each in given if each is not None), builder.ends[fields[0]].pose.centre)
            joint = self.with_point(end, drawn)
        return [joint.model_copy(update={end: pieces.nearest(builder.ends[end].local(drawn))})]


class Span(Joint):
    """Runs from a point of one body to a point of another."""

    at_a: Annotated[Pair | None, Point("Its end on `a`. Default: the centre of mass.")] = None
    at_b: Annotated[Pair | None, Point("Its end on `b`. Default: the centre of mass.")] = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "tension": Measure("N", "Its force, which is positive when it pulls its ends together."),
        "length": Measure("m", "The distance between its ends."),
    }

    def ends(self, builder: ElementBuilder) -> tuple[complex, complex]:
        for field in "ab":
            if self.point_on(field) is not None and getattr(self, f"on_{field}", None) is not None:
                raise FieldError(f"on_{field}", f'it has an "at_{field}" already; give one or the other')
        on_a, on_b = (self.drawn_point(field, builder) for field in "ab")
        if on_b is None and builder.b.part.index == GROUND:
            raise FieldError("at_b", 'missing; give the fixed point that it hangs from, or name a body "b"')
        return builder.a.pose.centre if on_a is None else on_a, builder.b.pose.centre if on_b is None else on_b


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


def apply_limits(
    builder: ElementBuilder, coordinate: Coordinate, limits: tuple[float | str, float | str], from_drawing: bool = True
) -> None:
    """Unless it is read `from_drawing`, it is the assembly that brings the coordinate within them."""
    low, high = map(float, limits)
    if not (from_drawing or low <= high):
        raise FieldError("limits", f"{low:g} is above {high:g}; give [low, high]")
    if from_drawing and not low <= 0.0 <= high:
        raise FieldError(
            "limits", f"it starts at 0, outside [{low:g}, {high:g}]; give [low, high] from the pose as drawn"
        )
    builder.limit(coordinate, low, high)


def draw_mount(builder: ElementBuilder, on_a: complex, on_b: complex, switched: bool = False) -> list[Mark]:
    """A bar out to each end that lies off its body, and a support under an end that the world holds.

    A joint that is `switched` takes hold of `b` wherever it then is, so `b` has no bar.
    """
    marks: list[Mark] = []
    for end, point in ((builder.a, on_a), (builder.b, on_b)):
        if end.part.index == GROUND:
            marks.append(Symbol(end.anchor(point), "support", -1 if (builder.a.pose.centre - point).imag < 0 else 1))
        if not (switched and end is builder.b):
            marks += draw_bracket(end.part, end.local(point))
    return marks


def draw_bracket(part: Part, local: complex) -> list[Mark]:
    """A bar out to a point that rides with a body but lies off it."""
    if part.index == GROUND or distance_to(part, local) <= 1e-9 * abs(local):  # one typed on the rim may be a hair off
        return []
    return [Line(part.anchor(), part.anchor(local), "link")]


def distance_to(part: Part, point: complex) -> float:
    """From a point in a body's own axes. A ring's hole counts as part of it."""
    if any(solid.piece for solid in part.solids) and part.hull.edges:
        return 0.0 if encloses(part.hull.edges, point) else min(edge.distance(point) for edge in part.hull.edges)
    return min(distance_to_solid(solid, point) for solid in part.solids)


def distance_to_solid(solid: Solid, point: complex) -> float:
    if len(solid.points) == 1:
        return max(point.imag if solid.plane else abs(point - solid.points[0]) - solid.radius, 0.0)
    edges = sides(solid.points)
    if len(edges) > 2 and encloses(edges, point):
        return 0.0
    return max(min(edge.distance(point) for edge in edges) - solid.radius, 0.0)
