import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Mark, Rail
from atwood.kinds.element import TOTALS, Joint, apply_limits, point_or_centre, require_give, totals
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Measure, Number, Pair, Point, Quantity, vector
from atwood.schema.problems import FieldError


class SliderMotor(Declared):
    """Moves `a` along the axis."""

    speed: Annotated[Number, Quantity("The speed that it keeps.", "m/s", reads="measures")]
    max_force: Annotated[Number | None, Quantity("Default: no limit.", "N", least=0)] = None


class Slider(Joint):
    """Lets `a` move along an axis of `b`, without turning against it. They never collide with each other."""

    kind: Literal["slider"] = "slider"
    axis: Annotated[Pair, Quantity("Its direction, of any length. It turns with `b`.")]
    at: Annotated[Pair | None, Point("The point of `a` that runs on it. Default: the centre of mass.")] = None
    motor: Annotated[SliderMotor | None, About("Drives the offset.")] = None
    limits: Annotated[Pair | None, Quantity("The lowest and highest offset. They stop dead.", "m")] = None

    measures: ClassVar[Mapping[str, Measure]] = TOTALS | {
        "offset": Measure("m", "Of `a` along the axis, from as drawn."),
        "speed": Measure("m/s", "The offset's rate."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "axis": [2, -1], "limits": [0, "20 cm"]}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        at, axis = point_or_centre(self.at, builder.a), vector(self.axis)
        if not axis:
            raise FieldError("axis", "[0, 0] has no direction; give one, such as [1, 0]")
        builder.never_collide()
        builder.hold(builder.offset(at, 1j * axis))
        builder.hold(builder.angle())
        offset = builder.offset(at, axis)
        if self.motor:
            if not (builder.a.part.free or builder.b.part.free):
                raise FieldError("motor", "neither of its bodies can move; free one")
            most = math.inf if self.motor.max_force is None else float(self.motor.max_force)
            builder.drive(offset, builder.expr(self.motor.speed), most)
        if self.limits:
            apply_limits(builder, offset, self.limits)
        return totals(builder) | {"offset": offset.value, "speed": derivative(offset.value)}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        limits = self.limits and (float(self.limits[0]), float(self.limits[1]))
        at = builder.b.anchor(point_or_centre(self.at, builder.a))
        return [Rail(at, builder.b.local_direction(vector(self.axis)), limits)]
