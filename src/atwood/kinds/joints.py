"""What pins, welds, sliders and rods share: points in the bodies' own frames, motors, and friction under load."""

import math
from collections.abc import Sequence
from typing import Annotated

from atwood.kinds.element import Joint
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Constraint, Coordinate
from atwood.schema.fields import LocalPoint, Number, Pair, Quantity
from atwood.schema.problems import FieldError, within

OnA = Annotated[Pair | None, LocalPoint("Its point on `a`, given in `a`'s own frame. The scene is assembled to fit.")]
OnB = Annotated[Pair | None, LocalPoint("Its point on `b`, given in `b`'s own frame, or in the world's.")]
HeldAngle = Annotated[Number | None, Quantity("The angle that it keeps `a` at, against `b`. Default: as drawn.", "rad")]
KineticFriction = Annotated[
    Number | None, Quantity("The coefficient of friction while it slips. Default: its `friction`.", least=0)
]


def shared_point(joint: Joint, builder: ElementBuilder, default: complex | None = None) -> tuple[complex, complex]:
    """Where each body's copy of it is drawn. A copy that is not given lies on the other, or on a's `default`."""
    if all(getattr(joint, field) is not None for field in ("at", "on_a", "on_b")):
        raise FieldError("at", 'it has "on_a" and "on_b" already; give one or the other')
    on_a, on_b = (joint.drawn_point(field, builder) for field in "ab")
    on_a = next((each for each in (on_a, default, on_b) if each is not None), None)
    if on_a is None:
        raise FieldError("at", 'missing; give the point, such as [0, 1], or give "on_a" and "on_b"')
    return on_a, on_a if on_b is None else on_b


def hold_angle(builder: ElementBuilder, at: complex, angle: float | str | None) -> None:
    """Keep the bodies from turning against each other: as they are drawn, or at an angle, give or take whole turns."""
    drawn = builder.a.pose.angle - builder.b.pose.angle
    builder.hold(builder.angle(at).beyond(0.0 if angle is None else math.remainder(float(angle) - drawn, math.tau)))


def add_motor(
    builder: ElementBuilder,
    coordinate: Coordinate,
    speed: float | str | None,
    position: tuple[str, float | str | None],
    limit: float | str | None,
) -> None:
    """`position` is the name and the value of the field that may stand for `speed`."""
    (field, formula), most = position, math.inf if limit is None else float(limit)
    if speed is not None and formula is not None:
        raise FieldError(("motor", field), 'it has a "speed" already; give one or the other')
    if speed is not None:
        builder.drive(coordinate, builder.expr(speed), most)
    elif formula is not None:
        with within("motor", field):
            builder.follow(coordinate, formula, most)
    else:
        raise FieldError(("motor", "speed"), f'missing; give a "speed" to keep, or an "{field}" to follow')


def add_friction(
    builder: ElementBuilder,
    coordinate: Coordinate,
    loads: Sequence[Constraint],
    coefficients: tuple[float | str, float | str | None],
    radius: float = 1.0,
    constant: float = 0.0,
) -> None:
    """Resist a coordinate with up to `constant` + coefficient · radius · (the size of the loads' reaction)."""
    static, kinetic = (float(coefficients[0] if each is None else each) for each in coefficients)
    if kinetic > static:
        raise FieldError("kinetic_friction", f"{kinetic:g} is above its static friction, {static:g}; give at most that")
    if static or constant:
        friction, factor = builder.drive(coordinate, None, constant, "friction"), radius / coordinate.unit
        friction.settings |= {"friction": static * factor, "kinetic_friction": kinetic * factor}
        friction.settings |= {"normal": loads[0].index, "further_normals": len(loads) - 1} if static else {}
