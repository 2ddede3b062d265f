"""A force that switches on a velocity, as `-2 N * sign(box.vx)` does, can hold that velocity: a sliding mode.

Filippov's solution then takes the mean of the force's two values, plus whatever fraction of their half difference keeps
the motion on the switch. That is dry friction. So the half difference becomes the bound of a velocity constraint, which
sticks and breaks loose exactly. Other forces with the same switch take the same fraction.

A force along a velocity in the plane, as `-2 N * puck.vx / puck.speed` is, sticks in the same way. Its two components
then share one bound (kernel/solve/planar.py).
"""

import math
from collections.abc import Container, Sequence
from dataclasses import replace

from atwood.kernel.instructions import Op
from atwood.kernel.records import Law
from atwood.lowering.constraints import Constraint
from atwood.lowering.derivative import derivative, linear_in
from atwood.lowering.expressions import (
    FORCE_READS,
    ONE,
    VELOCITY_READS,
    ZERO,
    Expr,
    Vector,
    apply,
    expr,
    reads,
    walk,
    with_leaves,
)
from atwood.lowering.identities import divided, fingerprint, ratio_of
from atwood.lowering.stiffness import stiffness_and_damping
from atwood.schema.values import TIME

ABOVE, BELOW = (Op.GT, Op.GE), (Op.LT, Op.LE)
STILL = Vector(ZERO, ZERO)


def argument_of(node: Expr) -> Expr | None:
    """What a switch takes the sign of. The divisor of `x / abs(x)` counts as one."""
    if node.op in ABOVE + BELOW:
        return node.operands[0] - node.operands[1]
    if node.op == Op.DIV and node.operands[1].op == Op.ABS:
        return node.operands[1].operands[0]
    return node.operands[0] if node.op == Op.SIGN else None


def may_slide(force: Expr, parameters: Container[str]) -> bool:
    """Whether it has a switch or divides by a speed, or reads a variable that may. Its names are not looked up yet."""
    steps = list(walk(force))
    divisors = [leaf for step in steps if step.op == Op.DIV for leaf in walk(step.operands[1])]
    return (
        any(map(argument_of, steps))
        or any(leaf.name.endswith((".speed", ".vx", ".vy")) for leaf in divisors)
        or any(step.name.isidentifier() and step.name != TIME and step.name not in parameters for step in steps)
    )


def find_sliding_modes(constraints: Sequence[Constraint]) -> None:
    """Put each force's reserved `friction` to use, if the force can hold one of its own switches."""
    forces = [each for each in constraints if each.friction]
    for force in forces:
        assert force.formula
        if force.across and force.across.formula:
            for speed in [*walk(force.formula), *walk(force.across.formula)]:
                if hold_in_plane(force, force.across, speed, forces):
                    break
    held: list[Expr] = []
    for force in forces:
        assert force.formula and force.friction
        for switch in filter(None, map(argument_of, walk(force.formula))) if not force.friction.bound else ():
            if not any(ratio_of(switch, other) for other in held) and hold(force, switch, forces):
                held.append(switch)
                break


def hold(force: Constraint, switch: Expr, forces: Sequence[Constraint]) -> bool:
    """Rewrite the forces that have this switch. Whenever they drive the motion away from it, they act as written."""
    assert force.formula and force.friction
    sides = [
        (each, above, on_side(each.formula, switch, -1))
        for each in forces
        if each.formula and (above := on_side(each.formula, switch, 1)) is not each.formula
    ]
    half = next(((above - below) * 0.5 for each, above, below in sides if each is force), None)
    if half is None:
        return False
    turns = len(sides) > 1 and reads(half, VELOCITY_READS)  # no one coordinate can then hold the switch
    if not (found := held_speed(force, switch) or (None if turns else nearest_speed(force, switch))):
        return False
    bound = make_friction(force, *found, half)
    for each, above, below in sides:
        assert each.formula
        share = ZERO if each is force else (above - below) * fraction_of(force.friction, half)
        each.formula = apply(Op.SELECT, bound, (above + below + share) * 0.5, each.formula)
    return True


def hold_in_plane(x: Constraint, y: Constraint, speed: Expr, forces: Sequence[Constraint]) -> bool:
    """Rewrite the forces that divide by this speed, if it is the one at which these two components' point slips."""
    assert x.formula and x.friction and y.formula and y.friction
    for slip in components_of(speed):
        on_x, on_y = held_speed(x, slip.x), held_speed(y, slip.y)
        if on_x and on_y and abs(ratio_of(on_x[1], on_y[1])) == 1:
            break
    else:
        return False
    size_x = heading(x.formula, speed, slip, Vector(ONE, ZERO)) - heading(x.formula, speed, slip, STILL)
    size_y = heading(y.formula, speed, slip, Vector(ZERO, ONE)) - heading(y.formula, speed, slip, STILL)
    if not (fingerprint(size_x, 0, zero=speed) or fingerprint(size_y, 0, zero=speed)):  # it fades, as drag does
        return False
    holds = apply(Op.OR, make_friction(x, *on_x, size_x), make_friction(y, *on_y, size_y))
    apart = y.friction.index - x.friction.index
    x.friction.settings["across"], y.friction.settings["across"] = apart, -apart
    direction = Vector(fraction_of(x.friction, size_x), fraction_of(y.friction, size_y))
    for force in forces:
        assert force.formula
        new = heading(force.formula, speed, slip, STILL if force is x or force is y else direction)
        force.formula = force.formula if new is force.formula else apply(Op.SELECT, holds, new, force.formula)
    return True


def make_friction(force: Constraint, speed: Expr, slope: Expr, size: Expr) -> Expr:
    """Let `size · sign(switch)` of a force hold a speed. Returns its bound, which is 0 where it pushes away."""
    assert force.friction
    force.friction.law, force.friction.role, force.friction.formula = Law.VELOCITY, force.role, speed
    force.friction.bound = apply(Op.MAX, -size * apply(Op.SIGN, slope), 0)
    return force.friction.bound


def fraction_of(friction: Constraint, size: Expr) -> Expr:
    """What `sign(switch)` comes to, between -1 and 1."""
    assert friction.bound
    return apply(Op.SELECT, friction.bound, Expr(Op.REACTION, index=friction.index) / size, 0)


def components_of(speed: Expr) -> list[Vector]:
    """The vector that an expression is the length of, in both orders."""
    sides = list(speed.operands) if speed.op == Op.HYPOT else []
    if speed.op == Op.SQRT and speed.operands[0].op == Op.ADD:
        squares = speed.operands[0].operands
        sides = [each.operands[0] for each in squares if each.operands]
        sides = [side for side, square in zip(sides, squares, strict=False) if ratio_of(square, side * side) == 1]
    return [Vector(*sides), Vector(*reversed(sides))] if len(sides) == 2 else []


def heading(root: Expr, speed: Expr, slip: Vector, direction: Vector) -> Expr:
    """A formula while the speed is above zero, with a direction put in for `slip / speed`."""
    new: dict[Expr, Expr] = {}
    for node in walk(root := on_side(root, speed, 1)):
        operands = tuple(new[operand] for operand in node.operands)
        new[node] = node if operands == node.operands else replace(node, operands=operands)
        if node.op in (Op.MUL, Op.DIV) and (whole := divided(new[node], speed, -1)):
            for component, share in ((slip.x, direction.x), (slip.y, direction.y)):
                new[node] = rest * share if (rest := divided(whole, component)) else new[node]
    return new[root]


def held_speed(force: Constraint, switch: Expr) -> tuple[Expr, Expr] | None:
    """The rate of the force's coordinate at which the switch flips, and which way the switch grows with that rate.

    Both must be linear in one velocity, with constant slopes.
    """
    rate = derivative(force.coordinate.value) * force.coordinate.unit
    for speed in (leaf for leaf in walk(switch) if leaf.op in VELOCITY_READS):
        (own, rest_of_rate), (slope, rest) = linear_in(rate, speed), linear_in(switch, speed)
        if is_constant(own) and is_constant(slope) and not (own * slope).equals(0):
            return rest_of_rate - apply(Op.SELECT, slope, rest * own / slope, 0), slope * own
    return None


def nearest_speed(force: Constraint, switch: Expr) -> tuple[Expr, Expr] | None:
    """The same for a switch such as `car.speed < 2 m/s`, as one Newton step from the present rate.

    The kernel iterates that step. Far from the switch, or where the step is long, the slope is given as 0.
    """
    slope = -stiffness_and_damping(force.coordinate, switch)[1]
    at_rest = with_leaves(switch, lambda leaf: ZERO if leaf.op in VELOCITY_READS else leaf)
    if slope.equals(0) or not ratio_of(at_rest, at_rest) or reads(switch, FORCE_READS):
        return None
    rate, square = derivative(force.coordinate.value) * force.coordinate.unit, switch * switch * 4
    is_short = apply(Op.LT, square, slope * slope * rate * rate)
    is_near = apply(Op.SELECT, apply(Op.LT, square, at_rest * at_rest), is_short, 0)
    return rate - apply(Op.SELECT, is_near, switch / slope, 0), apply(Op.SELECT, is_near, slope, 0)


def is_constant(root: Expr) -> bool:
    return all(node.operands or node.op in (Op.CONSTANT, Op.INPUT) for node in walk(root))


def on_side(root: Expr, switch: Expr, side: int) -> Expr:
    """A formula on one side of a switch. One without that switch is returned itself."""
    new: dict[Expr, Expr] = {}
    size = apply(Op.ABS, switch)
    for node in walk(root):
        operands = tuple(new[operand] for operand in node.operands)
        new[node] = node if operands == node.operands else replace(node, operands=operands)
        if node.op in (Op.EQ, Op.NE) and ratio_of(node.operands[0] - node.operands[1], switch):
            new[node] = expr(node.op == Op.NE)
        elif node.op in ABOVE + BELOW and (ratio := ratio_of(node.operands[0] - node.operands[1], size)):
            new[node] = expr((ratio > 0) == (node.op in ABOVE))
        elif (argument := argument_of(node)) and (ratio := ratio_of(argument, switch)):
            sign = math.copysign(1.0, ratio * side)
            if node.op != Op.DIV:
                new[node] = expr(sign if node.op == Op.SIGN else (sign > 0) == (node.op in ABOVE))
            elif rest := divided(node.operands[0], argument):
                new[node] = rest * sign
    return new[root]
