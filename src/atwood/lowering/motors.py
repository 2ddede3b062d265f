"""A motor whose speed depends on its own force, as an electric motor's does, is a force that depends on its speed."""

from atwood.kernel.instructions import Op
from atwood.kernel.records import Law
from atwood.lowering.constraints import Constraint
from atwood.lowering.derivative import derivative, linear_in
from atwood.lowering.expressions import ONE, ZERO, Expr, Vector, apply, walk
from atwood.lowering.parts import clusters
from atwood.lowering.scene import LoweredScene

PASSED_ON = (Op.REACTION, Op.FX, Op.FY, Op.TENSION_IN, Op.TENSION_OUT)


def force_for(lowered: LoweredScene, motor: Constraint, speed: Expr) -> Expr | None:
    """The force at which the formula gives the present speed, as one Newton step from the present force.

    The kernel iterates that to its fixed point. None if the formula reads no force that the motor's changes.
    """
    coordinate = motor.coordinate
    axis = Vector.of(coordinate.axis).turned(coordinate.b.rotor) if coordinate.has_face else Vector.of(coordinate.axis)
    shares = {Op.REACTION: ONE, Op.FX: axis.x, Op.FY: axis.y}
    slope = derivative(speed, lambda leaf: shares[leaf.op] if leaf.op in shares and leaf.index == motor.index else ZERO)
    slope = rough_slope(lowered, motor, speed) if slope.equals(0) else slope
    if slope.equals(0):
        return None
    force = Expr(Op.REACTION, index=motor.index) - (speed - derivative(coordinate.value) * coordinate.unit) / slope
    most = motor.settings["limit"]
    return force if most == float("inf") else apply(Op.MAX, apply(Op.MIN, force, most), -most)


def rough_slope(lowered: LoweredScene, motor: Constraint, speed: Expr) -> Expr:
    """Of a speed by the motor's force, where it reads a force that rigid joints or a cable pass on from it.

    Each such force is taken to change as much as the motor's own. The sign is that of a stable motor, which slows
    under load. The iteration needs no more than that.
    """
    reads = {(leaf.op, leaf.index) for leaf in walk(speed) if leaf.op and leaf.op in PASSED_ON}
    if not reads:
        return ZERO
    joints = [each for each in lowered.constraints if each.law in (Law.EQUALITY, Law.VELOCITY)]
    routes = [route for route in lowered.routes if not route.settings["stiffness"]]
    ties = [(each.coordinate.a, each.coordinate.b) for each in joints]
    ties += [(route.hub, point.part) for route in routes for point in route.points]
    cluster = clusters(len(lowered.parts), [(a.index, b.index) for a, b in ties if a.free and b.free])
    driven = {cluster[part.index] for part in (motor.coordinate.a, motor.coordinate.b) if part.free}
    passed = {
        (op, each.index)
        for each in joints
        for op in (Op.REACTION, Op.FX, Op.FY)
        if each.owner != motor.owner and driven & {cluster[each.coordinate.a.index], cluster[each.coordinate.b.index]}
    }
    passed |= {
        (op, route.first + place)
        for route in routes
        for place in range(len(route.points))
        for op in (Op.TENSION_IN, Op.TENSION_OUT)
        if cluster[route.hub.index] in driven
    }
    slopes = (linear_in(speed, Expr(op, index=index))[0] for op, index in sorted(reads & passed))
    return -sum((apply(Op.ABS, slope) for slope in slopes if not slope.equals(0)), ZERO)
