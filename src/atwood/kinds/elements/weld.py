from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Mark, Symbol
from atwood.kinds.element import TOTALS, Joint, draw_mount, require_give, totals
from atwood.kinds.joints import HeldAngle, OnA, OnB, hold_angle, shared_point
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.schema.fields import Measure, Number, Pair, Point, Quantity


class Weld(Joint):
    """Fixes two bodies together. They collide only once it breaks. A particle without inertia is carried along."""

    kind: Literal["weld"] = "weld"
    at: Annotated[Pair | None, Point("The point about which its torque is read.")] = None
    on_a: OnA = None
    on_b: OnB = None
    angle: HeldAngle = None
    break_force: Annotated[
        Number | None, Quantity("The force above which it breaks. Default: it never does.", "N", above=0)
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = TOTALS | {
        "gap": Measure("m", "How far the two bodies have come apart at the weld."),
        "broken": Measure("", "1 once it has broken, else 0."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "at": [0.5, 0], "break_force": "2 kN"}

    def is_dimensioned(self) -> bool:
        return super().is_dimensioned() or self.angle is not None

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        on_a, on_b = shared_point(self, builder)
        point = builder.hold_point(on_a, on_b)
        hold_angle(builder, on_a, self.angle)
        builder.lowered.welds.append(builder.constraints)
        if self.break_force is None:
            builder.never_collide()
            builder.weld()
        else:
            builder.break_at(float(self.break_force))
            builder.collide_once_broken(rigid=True)
        return totals(builder) | {"gap": point.span.length(), "broken": builder.constraints[0].broken}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        at, on_b = shared_point(self, builder)
        return [*draw_mount(builder, at, on_b, bool(self.active_when)), Symbol(builder.a.anchor(at), "weld")]
