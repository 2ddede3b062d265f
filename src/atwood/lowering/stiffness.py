"""The stiffness and the damping of a force that is a formula, for the implicit method (kernel/implicit.py)."""

from functools import partial

from atwood.kernel.instructions import Op
from atwood.lowering.constraints import Coordinate
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import ONE, ZERO, Expr, Vector, expr


def stiffness_and_damping(coordinate: Coordinate, force: Expr) -> list[Expr]:
    """How a force falls as its first free body moves along its coordinate, and speeds up.

    They need only be about right, so a force at a point is taken to act at the centre.
    """
    body, sign = (coordinate.a, 1) if coordinate.a.free else (coordinate.b, -1)
    along = coordinate.span * (ONE / coordinate.span.length()) if not coordinate.axis else Vector.of(coordinate.axis)
    slopes = []
    for x, y, angle in ((Op.X, Op.Y, Op.ANGLE), (Op.VX, Op.VY, Op.SPIN)):
        moves = {angle: expr(1 / coordinate.turn)} if coordinate.is_angle else {x: along.x, y: along.y}
        slopes.append(derivative(force, partial(move_of, body.index, moves)) * -sign)
    return slopes


def move_of(body: int, moves: dict[Op, Expr], leaf: Expr) -> Expr:
    return moves[leaf.op] if leaf.op in moves and leaf.index == body else ZERO
