from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Mark, Symbol
from atwood.kinds.element import TOTALS, Joint, draw_mount, require_give, totals
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.schema.fields import Measure, Number, Pair, Point, Quantity, vector


class Weld(Joint):
    """Makes two bodies one. They collide only once it breaks. A particle without inertia is carried along."""

    kind: Literal["weld"] = "weld"
    at: Annotated[Pair, Point("The point about which its torque is read.")]
    break_force: Annotated[Number | None, Quantity("It lets go above this. Default: never.", "N", above=0)] = None

    measures: ClassVar[Mapping[str, Measure]] = TOTALS | {
        "gap": Measure("m", "Between the two bodies' copies of the point."),
        "broken": Measure("", "1 once it has broken, else 0."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "at": [0.5, 0], "break_force": "2 kN"}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        point = builder.hold_point(vector(self.at))
        builder.hold(builder.angle())
        if self.break_force is None:
            builder.never_collide()
            builder.weld()
        else:
            builder.break_at(float(self.break_force))
            builder.collide_once_broken(rigid=True)
        return totals(builder) | {"gap": point.span.length(), "broken": builder.constraints[0].broken}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        at = vector(self.at)
        return [*draw_mount(builder, at, at), Symbol(builder.a.anchor(at), "weld")]
