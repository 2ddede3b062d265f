from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Mark, Symbol
from atwood.kinds.element import TOTALS, Joint, apply_limits, draw_mount, require_give, require_turning, totals
from atwood.kinds.joints import KineticFriction, OnA, OnB, add_friction, add_motor, shared_point
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Measure, Number, Pair, Point, Quantity
from atwood.schema.problems import FieldError


class PinMotor(Declared):
    """Turns `a` against `b`."""

    speed: Annotated[Number | None, Quantity("The spin that the motor keeps up.", "rad/s", reads="measures")] = None
    angle: Annotated[
        Number | None, Quantity("Instead of a speed: the angle that the motor follows.", "rad", reads="time")
    ] = None
    max_torque: Annotated[
        Number | None, Quantity("The most torque that the motor can give. Default: no limit.", "N*m", least=0)
    ] = None


class Pin(Joint):
    """A hinge: two bodies share a point and turn about it. They collide with each other only once it breaks."""

    kind: Literal["pin"] = "pin"
    at: Annotated[Pair | None, Point("The point that the two bodies share.")] = None
    on_a: OnA = None
    on_b: OnB = None
    motor: Annotated[PinMotor | None, About("A motor that turns `a` against `b`.")] = None
    limits: Annotated[
        Pair | None, Quantity("Its lowest and highest angle. It stops there without a bounce.", "rad")
    ] = None
    torsional_stiffness: Annotated[
        Number, Quantity("The stiffness of a spring in the hinge, which is relaxed as drawn.", "N*m/rad", least=0)
    ] = 0
    torsional_damping: Annotated[
        Number, Quantity("The torque that resists each rad/s of spin.", "N*m*s/rad", least=0)
    ] = 0
    friction_torque: Annotated[
        Number, Quantity("A torque of dry friction that does not depend on the load.", "N*m", least=0)
    ] = 0
    friction: Annotated[
        Number, Quantity("The μ in a friction torque of up to μ · radius · the size of the pin's force.", least=0)
    ] = 0
    kinetic_friction: KineticFriction = None
    radius: Annotated[Number | None, Quantity("The radius of its bearing, which `friction` needs.", "m", above=0)] = (
        None
    )
    break_force: Annotated[
        Number | None, Quantity("The force above which it breaks. Default: it never does.", "N", above=0)
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = TOTALS | {
        "angle": Measure("rad", "How far `a` has turned against `b`, counted from the drawing."),
        "spin": Measure("rad/s", "How fast that angle changes."),
        "gap": Measure("m", "How far the two bodies have come apart at the pin."),
        "broken": Measure("", "1 once it has broken, else 0."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "at": [0.5, 0], "limits": ["-30 deg", "30 deg"]}

    def is_dimensioned(self) -> bool:
        return super().is_dimensioned() or bool(self.motor and self.motor.angle is not None)

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        on_a, on_b = shared_point(self, builder)
        point, angle = builder.hold_point(on_a, on_b), builder.angle(on_a).beyond(builder.zero)
        if self.motor:
            require_turning(builder, "motor")
            add_motor(builder, angle, self.motor.speed, ("angle", self.motor.angle), self.motor.max_torque)
        if self.limits:
            apply_limits(builder, angle, self.limits, from_drawing=not (self.motor and self.motor.angle))
        if self.torsional_stiffness or self.torsional_damping:
            require_turning(builder, "torsional_stiffness" if self.torsional_stiffness else "torsional_damping")
            builder.spring(angle, float(self.torsional_stiffness), float(self.torsional_damping))
        if self.friction:
            require_turning(builder, "friction")
            if self.radius is None:
                raise FieldError("radius", 'missing; friction acts at the radius of the bearing, such as "5 mm"')
        coefficients, radius = (self.friction, self.kinetic_friction), float(self.radius or 0.0)
        add_friction(builder, angle, builder.constraints[:2], coefficients, radius, float(self.friction_torque))
        if self.break_force is None:
            builder.never_collide()
        else:
            builder.break_at(float(self.break_force))
            builder.collide_once_broken()
        turned = {"angle": angle.value, "spin": derivative(angle.value)}
        return totals(builder) | turned | {"gap": point.span.length(), "broken": builder.constraints[0].broken}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        at, on_b = shared_point(self, builder)
        spiral = [Symbol(builder.a.anchor(at), "spiral")] if self.torsional_stiffness else []
        mount = draw_mount(builder, at, on_b, bool(self.active_when))
        return [*mount, *spiral, Symbol(builder.a.anchor(at), "motor" if self.motor else "pin")]
