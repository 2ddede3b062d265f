"""A force that switches on a velocity, as `-2 N * sign(box.vx)` does, can hold that velocity: a sliding mode.

Filippov's solution then takes the mean of the force's two values, plus whatever fraction of their half difference keeps
the motion on the switch. That is dry friction. So the half difference becomes the bound of a velocity constraint, which
sticks and breaks loose exactly. Other forces with the same switch take the same fraction.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from atwood.kernel.records import Law, Op
from atwood.kernel.tape import operate
from atwood.lowering.constraints import Constraint
from atwood.lowering.derivative import derivative, linear_in
from atwood.lowering.expressions import VELOCITY_READS, ZERO, Expr, apply, expr, walk

ABOVE, BELOW = (Op.GT, Op.GE), (Op.LT, Op.LE)


def argument_of(node: Expr) -> Expr | None:
    """What a switch takes the sign of. The divisor of `x / abs(x)` counts as one."""
    if node.op in ABOVE + BELOW:
        return node.operands[0] - node.operands[1]
    if node.op == Op.DIV and node.operands[1].op == Op.ABS:
        return node.operands[1].operands[0]
    return node.operands[0] if node.op == Op.SIGN else None


def may_slide(force: Expr) -> bool:
    """Whether it has a switch at all. Its names need not be looked up yet."""
    return any(map(argument_of, walk(force)))


def find_sliding_modes(constraints: Sequence[Constraint]) -> None:
    """Put each force's reserved `friction` to use, if the force can hold one of its own switches."""
    forces = [each for each in constraints if each.friction]
    held: list[Expr] = []
    for force in forces:
        assert force.formula
        for switch in filter(None, map(argument_of, walk(force.formula))):
            if not any(ratio_of(switch, other) for other in held) and hold(force, switch, forces):
                held.append(switch)
                break


def hold(force: Constraint, switch: Expr, forces: Sequence[Constraint]) -> bool:
    """Rewrite the forces that have this switch. Whenever they drive the motion away from it, they act as written."""
    assert force.formula and force.friction
    friction, above = force.friction, on_side(force.formula, switch, 1)
    if above is force.formula or not (found := held_speed(force, switch)):
        return False
    half = (above - on_side(force.formula, switch, -1)) * 0.5
    friction.formula, slope = found
    friction.law, friction.role = Law.VELOCITY, force.role
    friction.bound = apply(Op.MAX, -half * apply(Op.SIGN, slope), 0)
    for other in forces:
        assert other.formula
        above, below = (on_side(other.formula, switch, side) for side in (1, -1))
        if above is not other.formula:
            share = ZERO if other is force else (above - below) * Expr(Op.REACTION, index=friction.index) / half
            other.formula = apply(Op.SELECT, friction.bound, (above + below + share) * 0.5, other.formula)
    return True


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


def is_constant(root: Expr) -> bool:
    return all(node.operands or node.op in (Op.CONSTANT, Op.INPUT) for node in walk(root))


def on_side(root: Expr, switch: Expr, side: int) -> Expr:
    """A formula on one side of a switch. One without that switch is returned itself."""
    new: dict[Expr, Expr] = {}
    for node in walk(root):
        operands = tuple(new[operand] for operand in node.operands)
        new[node] = node if operands == node.operands else replace(node, operands=operands)
        if (argument := argument_of(node)) and (ratio := ratio_of(argument, switch)):
            sign = math.copysign(1.0, ratio * side)
            if node.op != Op.DIV:
                new[node] = expr(sign if node.op == Op.SIGN else (sign > 0) == (node.op in ABOVE))
            elif rest := divided(node.operands[0], argument):
                new[node] = rest * sign
    return new[root]


def divided(product: Expr, factor: Expr) -> Expr | None:
    """A product with one of its factors taken out."""
    if ratio := ratio_of(product, factor):
        return expr(ratio)
    for place in {Op.MUL: (0, 1), Op.DIV: (0,), Op.NEG: (0,)}.get(product.op or Op.CONSTANT, ()):
        if rest := divided(product.operands[place], factor):
            return replace(product, operands=(*product.operands[:place], rest, *product.operands[place + 1 :]))
    return None


def ratio_of(a: Expr, b: Expr) -> float:
    """The constant a / b, or 0 if that differs between two arbitrary states."""
    try:
        first, second = (sampled(a, seed) / sampled(b, seed) for seed in range(2))
    except (ArithmeticError, ValueError):
        return 0.0
    return first if math.isclose(first, second, rel_tol=1e-12) else 0.0


def sampled(root: Expr, seed: int) -> float:
    values: dict[Expr, float] = {}
    for node in walk(root):
        assert node.op is not None
        if node.operands:
            values[node] = operate(node.op, *([values[operand] for operand in node.operands] * 3)[:3])
        else:
            is_given = node.op == Op.CONSTANT
            values[node] = node.value if is_given else random.Random(f"{seed} {node.op} {node.index}").random()
    return values[root]
