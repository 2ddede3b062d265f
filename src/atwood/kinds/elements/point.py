from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from atwood.figure.marks import Label, Mark, Symbol
from atwood.geometry.points import pair
from atwood.kinds.element import Element, Pieces, draw_bracket
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr, Vector
from atwood.schema.fields import BodyRef, Measure, Pair, vector
from atwood.schema.fields import Point as Place


class Point(Element):
    """A marked point that rides with a body. It does nothing, and measures its own motion."""

    kind: Literal["point"] = "point"
    a: Annotated[str, BodyRef("The body that it rides with.")]
    at: Annotated[Pair, Place("Where it is.")]

    measures: ClassVar[Mapping[str, Measure]] = {
        "x": Measure("m", "Its x coordinate."),
        "y": Measure("m", "Its y coordinate."),
        "vx": Measure("m/s", "Its velocity to the right."),
        "vy": Measure("m/s", "Its velocity upwards."),
        "speed": Measure("m/s", "The size of its velocity."),
        "ax": Measure("m/s2", "Its acceleration to the right."),
        "ay": Measure("m/s2", "Its acceleration upwards."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "at": [1.05, 0.05]}

    def all_measures(self) -> Mapping[str, Measure]:
        return self.measures

    def bodies(self) -> dict[str, str | None]:
        return {"a": self.a}

    def point_on(self, field: str) -> tuple[float | str, float | str]:
        return self.at

    def with_point(self, field: str, point: complex) -> Self:
        return self.model_copy(update={"at": pair(point)})

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        at = vector(builder.lowered.values.resolve(self).at)
        return [self.model_copy(update={"a": pieces.nearest(builder.a.local(at))})]

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        place = builder.a.part.point(builder.a.local(vector(self.at)))
        velocity = Vector(derivative(place.x), derivative(place.y))
        rates = {"vx": velocity.x, "vy": velocity.y, "ax": derivative(velocity.x), "ay": derivative(velocity.y)}
        return rates | {"x": place.x, "y": place.y, "speed": velocity.length()}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        anchor = builder.a.anchor(vector(self.at))
        bracket = draw_bracket(builder.a.part, builder.a.local(vector(self.at)))
        return [*bracket, Symbol(anchor, "knot"), Label(anchor, builder.name)]
