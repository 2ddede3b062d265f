from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Mark, Turn
from atwood.kinds.element import Joint, point_or_centre
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.schema.fields import Measure, Number, Pair, Point, Quantity
from atwood.schema.problems import FieldError


class Torque(Joint):
    """A torque on `a`. The opposite torque acts on `b`."""

    kind: Literal["torque"] = "torque"
    torque: Annotated[Number, Quantity("The torque, counter-clockwise.", "N*m", reads="measures")]
    at: Annotated[
        Pair | None, Point("Where it acts, which matters only to a `section`. Default: the centre of mass.")
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {"torque": Measure("N*m", "The torque that it applies to `a`.")}
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "torque": "0.1 N*m - 0.02 N*m*s * right.spin"}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        if builder.a.part.pointlike:
            raise FieldError("a", f'"{self.a}" is a particle, which does not turn; give it an inertia or a shape')
        angle = builder.angle(point_or_centre(self.at, builder.a))
        return {"torque": builder.push(angle, builder.expr(self.torque)).force}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        sense = -1 if (builder.lowered.typical(self.torque) or 0) < 0 else 1  # if it is not known, the positive one
        return [Turn(builder.a.anchor(point_or_centre(self.at, builder.a)), sense, "load", builder.name)]
