"""A force that switches on a velocity, as `-2 N * sign(box.vx)` does, can hold that velocity: a sliding mode.

Filippov's solution then takes the mean of the force's two values, plus whatever fraction of their half difference keeps
the motion on the switch. That is dry friction. So the half difference becomes the bound of a velocity constraint, which
sticks and breaks loose exactly. Other forces with the same switch take the same fraction.

A force along a velocity in the plane, as `-2 N * puck.vx / puck.speed` is, sticks in the same way. Its two components
then share one bound (kernel/solve/planar.py).
"""

import math
import random
from collections.abc import Container, Sequence
from dataclasses import replace

from atwood.kernel.records import Law, Op
from atwood.kernel.tape import operate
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
    walk,
    with_leaves,
)
from atwood.lowering.stiffness import stiffness_and_damping
from atwood.schema.values import TIME

ABOVE, BELOW = (Op.GT, Op.GE), (Op.LT, Op.LE)
ARITHMETIC = (Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG)
POWERS: dict[Op | None, tuple[int, ...]] = {Op.MUL: (1, 1), Op.DIV: (1, -1), Op.NEG: (1,)}  # of each one's operands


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
            candidates = [*walk(force.formula), *walk(force.across.formula)]
            any(hold_in_plane(force, force.across, speed, forces) for speed in candidates)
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
    friction, above = force.friction, on_side(force.formula, switch, 1)
    half = (above - on_side(force.formula, switch, -1)) * 0.5
    sharing = sum(each.formula is not on_side(each.formula, switch, 1) for each in forces if each.formula)
    turns = sharing > 1 and reads(half, VELOCITY_READS)  # no one coordinate can then hold the switch
    found = held_speed(force, switch) or (None if turns else nearest_speed(force, switch))
    if above is force.formula or not found:
        return False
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


def hold_in_plane(x: Constraint, y: Constraint, speed: Expr, forces: Sequence[Constraint]) -> bool:
    """Rewrite the forces that divide by this speed, if it is the one at which these two components' point slips."""
    assert x.friction and y.friction
    for slip in components_of(speed):
        found = held_speed(x, slip.x), held_speed(y, slip.y)
        if found[0] and found[1] and abs(ratio_of(found[0][1], found[1][1])) == 1:
            break
    else:
        return False
    shares = []
    for force, held, unit, other in ((x, found[0], Vector(ONE, ZERO), y), (y, found[1], Vector(ZERO, ONE), x)):
        assert force.formula and force.friction and other.friction
        size = heading(force.formula, speed, slip, unit) - heading(force.formula, speed, slip, Vector(ZERO, ZERO))
        shares.append((force.friction, held, size, other.friction.index - force.friction.index))
    if not any(fingerprint(size, 0, zero=speed) for _, _, size, _ in shares):  # it fades with the speed, as drag does
        return False
    for friction, (friction.formula, slope), size, friction.settings["across"] in shares:
        friction.law, friction.role = Law.VELOCITY, x.role
        friction.bound = apply(Op.MAX, -size * apply(Op.SIGN, slope), 0)
    direction = Vector(
        *(apply(Op.SELECT, each.bound, Expr(Op.REACTION, index=each.index) / size, 0) for each, _, size, _ in shares)
    )
    holds = apply(Op.OR, *(each.bound for each, *_ in shares))
    for force in forces:
        assert force.formula
        new = heading(force.formula, speed, slip, Vector(ZERO, ZERO) if force in (x, y) else direction)
        force.formula = force.formula if new is force.formula else apply(Op.SELECT, holds, new, force.formula)
    return True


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


def reads(root: Expr, ops: Container[Op | None]) -> bool:
    return any(leaf.op in ops for leaf in walk(root))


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


def divided(product: Expr, factor: Expr, power: int = 1) -> Expr | None:
    """A product with one of its factors taken out; or with a `power` of -1, one of its divisors."""
    if power == 1 and (ratio := ratio_of(product, factor)):
        return expr(ratio)
    for place, sign in enumerate(POWERS.get(product.op, ())):
        if rest := divided(product.operands[place], factor, power * sign):
            return replace(product, operands=(*product.operands[:place], rest, *product.operands[place + 1 :]))
    return None


def ratio_of(a: Expr, b: Expr) -> float:
    """The constant a / b, or 0 if algebra alone does not make it one."""
    try:
        first, second = (fingerprint(a, seed) / fingerprint(b, seed) for seed in range(2))
    except (ArithmeticError, ValueError):
        return 0.0
    return first if math.isclose(first, second, rel_tol=1e-12) else 0.0


def fingerprint(root: Expr, seed: int, zero: Expr | None = None) -> float:
    """Its value in a random state, in which the expression `zero` is 0 (Schwartz and Zippel's test of identities).

    Functions are taken as random too. Otherwise `max(v, 0.001)` would pass for v, as it nearly always equals it.
    """
    values: dict[Expr, float] = {}
    constants: set[Expr] = set()
    for node in walk(root):
        assert node.op is not None
        op, operands = node.op, [values[operand] for operand in node.operands]
        if op == Op.CONSTANT or (zero and ratio_of(node, zero)):
            values[node] = node.value if op == Op.CONSTANT else 0.0
            constants.add(node)
        elif operands and op != Op.TABLE and constants.issuperset(node.operands):
            values[node] = operate(op, *(operands * 3)[:3])
            constants.add(node)
        elif (
            op in ARITHMETIC
            or (op == Op.SELECT and node.operands[0] in constants)
            or (op == Op.POW and node.operands[1] in constants and operands[1] % 1 == 0)
        ):
            values[node] = operate(op, *(operands * 3)[:3])
        else:
            if op == Op.HYPOT:
                op, operands = Op.SQRT, [operands[0] ** 2 + operands[1] ** 2]
            values[node] = random.Random(f"{seed} {op} {node.index} {[f'{x:.9g}' for x in operands]}").random()
    return values[root]
