from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Mark, Rail
from atwood.kinds.element import TOTALS, Joint, apply_limits, require_give, totals
from atwood.kinds.joints import HeldAngle, KineticFriction, OnA, OnB, add_friction, add_motor, hold_angle, shared_point
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Measure, Number, Pair, Point, Quantity, vector
from atwood.schema.problems import FieldError


class SliderMotor(Declared):
    """Moves `a` along the axis."""

    speed: Annotated[Number | None, Quantity("The speed that the motor keeps up.", "m/s", reads="measures")] = None
    offset: Annotated[
        Number | None, Quantity("Instead of a speed: the offset that the motor follows.", "m", reads="time")
    ] = None
    max_force: Annotated[
        Number | None, Quantity("The most force that the motor can give. Default: no limit.", "N", least=0)
    ] = None


class Slider(Joint):
    """Lets `a` move along an axis of `b`, without turning against it. They never collide with each other."""

    kind: Literal["slider"] = "slider"
    axis: Annotated[
        Pair, Quantity("The direction of sliding, of any length. It turns with `b`. With `on_b`, it is in `b`'s frame.")
    ]
    at: Annotated[Pair | None, Point("The point of `a` that runs on it. Default: the centre of mass.")] = None
    on_a: OnA = None
    on_b: OnB = None
    angle: HeldAngle = None
    motor: Annotated[SliderMotor | None, About("A motor that moves `a` along the axis.")] = None
    limits: Annotated[Pair | None, Quantity("Its lowest and highest offset. It stops there without a bounce.", "m")] = (
        None
    )
    friction: Annotated[
        Number, Quantity("The μ in a friction of up to μ times the force across the axis.", least=0)
    ] = 0
    kinetic_friction: KineticFriction = None

    measures: ClassVar[Mapping[str, Measure]] = TOTALS | {
        "offset": Measure("m", "How far `a` is along the axis, from `on_b`, or else from where it was drawn."),
        "speed": Measure("m/s", "How fast the offset changes."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "axis": [2, -1], "limits": [0, "20 cm"]}

    def is_dimensioned(self) -> bool:
        return super().is_dimensioned() or self.angle is not None or bool(self.motor and self.motor.offset is not None)

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        (on_a, on_b), axis = shared_point(self, builder, builder.a.pose.centre), self._axis(builder)
        if not axis:
            raise FieldError("axis", "[0, 0] has no direction; give one, such as [1, 0]")
        builder.never_collide()
        across = builder.hold(builder.offset(on_a, 1j * axis, on_b))
        hold_angle(builder, on_a, self.angle)
        offset = builder.offset(on_a, axis, on_b).beyond(builder.zero)
        if self.motor:
            if not (builder.a.part.free or builder.b.part.free):
                raise FieldError("motor", "neither of its bodies can move; free one")
            add_motor(builder, offset, self.motor.speed, ("offset", self.motor.offset), self.motor.max_force)
        if self.limits:
            apply_limits(builder, offset, self.limits, from_drawing=not self.is_dimensioned())
        add_friction(builder, offset, [across], (self.friction, self.kinetic_friction))
        return totals(builder) | {"offset": offset.value, "speed": derivative(offset.value)}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        limits, axis = self.limits and (float(self.limits[0]), float(self.limits[1])), self._axis(builder)
        at = shared_point(self, builder, builder.a.pose.centre)[1] + builder.zero * axis / abs(axis)
        return [Rail(builder.b.anchor(at), builder.b.local_direction(axis), limits)]

    def _axis(self, builder: ElementBuilder) -> complex:
        """On the drawing."""
        return vector(self.axis) if self.on_b is None else vector(self.axis) * builder.b.pose.rotor
