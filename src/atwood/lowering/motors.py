"""A motor whose speed depends on its own force, as an electric motor's does, is a force that depends on its speed."""

from atwood.kernel.records import Op
from atwood.lowering.constraints import Constraint
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import ONE, ZERO, Expr, Vector, apply


def force_for(motor: Constraint, speed: Expr) -> Expr | None:
    """The force at which the formula gives the present speed, as one Newton step from the present force.

    The kernel iterates that to its fixed point. None if the formula does not read the motor's force.
    """
    coordinate = motor.coordinate
    axis = Vector.of(coordinate.axis).turned(coordinate.b.rotor) if coordinate.has_face else Vector.of(coordinate.axis)
    shares = {Op.REACTION: ONE, Op.FX: axis.x, Op.FY: axis.y}
    slope = derivative(speed, lambda leaf: shares[leaf.op] if leaf.op in shares and leaf.index == motor.index else ZERO)
    if slope.equals(0):
        return None
    force = Expr(Op.REACTION, index=motor.index) - (speed - derivative(coordinate.value) * coordinate.unit) / slope
    most = motor.settings["limit"]
    return force if most == float("inf") else apply(Op.MAX, apply(Op.MIN, force, most), -most)
