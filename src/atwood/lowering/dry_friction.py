"""A force that switches on its own velocity, as `-2 N * sign(box.vx)` does, can hold that velocity: a sliding mode.

Filippov's solution then takes the mean of the force's two values, plus whatever fraction of their half difference keeps
the motion on the switch. That is dry friction. So the half difference becomes the bound of a velocity constraint, which
sticks and breaks loose exactly. Other forces with the same switch take the same fraction.

A force along a velocity in the plane, as `-2 N * puck.vx / puck.speed` is, sticks in the same way. Its two components
then share one bound (kernel/solve/planar.py).
"""

import math
from collections.abc import Container, Sequence

from atwood.kernel.instructions import AS_WRITTEN, Op
from atwood.kernel.records import Law
from atwood.lowering.constraints import Constraint
from atwood.lowering.derivative import derivative, linear_in
from atwood.lowering.expressions import (
    ONE,
    VELOCITY_READS,
    ZERO,
    Expr,
    Vector,
    apply,
    reads,
    rewritten,
    walk,
)
from atwood.lowering.identities import divided, fades, ratio_of
from atwood.lowering.mixing import Switch, mixed
from atwood.lowering.scene import LoweredScene
from atwood.lowering.switches import ABOVE, BELOW, on_side, switches_in
from atwood.schema.values import TIME

STILL = Vector(ZERO, ZERO)


def may_slide(force: Expr, parameters: Container[str]) -> bool:
    """Whether it has a switch or divides by a speed, or reads a variable that may. Its names are not looked up yet."""
    steps = list(walk(force))
    divisors = [leaf for step in steps if step.op == Op.DIV for leaf in walk(step.operands[1])]
    return (
        any(step.op in (*ABOVE, *BELOW, Op.SIGN) for step in steps)
        or any(leaf.op == Op.ABS or leaf.name.endswith((".speed", ".vx", ".vy")) for leaf in divisors)
        or any(step.name.isidentifier() and step.name != TIME and step.name not in parameters for step in steps)
    )


def make_frictions(lowered: LoweredScene) -> list[Switch]:
    """Put each force's reserved `friction` to use, if the force can hold a switch that no variable's rate has.

    Where something else may hold the same speed, two frictions would share the load in any way. So that is left alone.
    """
    forces, held = [each for each in lowered.constraints if each.friction], list[Switch]()
    rates, may_be_held = [each.rate for each in lowered.variables if each.rate], has_stops(lowered)
    for force in forces:
        assert force.formula
        if force.across and force.across.formula:
            for speed in [*walk(force.formula), *walk(force.across.formula)]:
                if hold_in_plane(force, force.across, speed, forces):
                    break
    for force in forces:
        assert force.formula and force.friction
        for switch in switches_in(force.formula) if not (force.friction.bound or may_be_held) else ():
            is_shared = any(on_side(rate, switch, 1) is not rate for rate in rates)
            is_new = not any(ratio_of(switch, each.argument) for each in held)
            if is_new and not is_shared and (found := hold(force, switch, forces)):
                held.append(found)
                break
    return held


def has_stops(lowered: LoweredScene) -> bool:
    """Whether it has contacts, limits, cables, motors or friction."""
    holds = any(each.law in (Law.UNILATERAL, Law.VELOCITY) for each in lowered.constraints)
    return holds or bool(lowered.routes) or sum(bool(part.collides) for part in lowered.parts) > 1


def hold(force: Constraint, switch: Expr, forces: Sequence[Constraint]) -> Switch | None:
    """Rewrite the forces that have this switch. Whenever they drive the motion away from it, they act as written."""
    assert force.formula and force.friction
    above, below = on_side(force.formula, switch, 1), on_side(force.formula, switch, -1)
    if ratio_of(above, below) == 1 or not (found := held_speed(force, switch)):
        return None
    half, at_rest = (above - below) * 0.5, on_side(force.formula, switch, 0)
    ratios = (ratio_of(at_rest + switch, side + switch) for side in (above, below, (above + below) * 0.5))
    is_between = any(math.isclose(ratio, 1) for ratio in ratios)
    if reads(half, VELOCITY_READS) or not is_between:  # a side may have no value there, or rest has a law of its own
        return None
    bound = make_friction(force, *found, half)
    share = apply(Op.MAX, (fraction_of(force.friction, half) + 1) * 0.5, 0)
    held = Switch(switch, apply(Op.SELECT, bound, share, AS_WRITTEN), may_slide=True)
    force.formula = apply(Op.SELECT, bound, (above + below) * 0.5, force.formula)
    for other in forces:
        other.formula = other.formula if other is force else other.formula and mixed(other.formula, [held])
    return held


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
    if fades(size_x, speed) and fades(size_y, speed):  # as drag does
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

    def headed(old: Expr, new: Expr) -> Expr:
        if old.op in (Op.MUL, Op.DIV) and (whole := divided(new, speed, -1)):
            for component, share in ((slip.x, direction.x), (slip.y, direction.y)):
                new = rest * share if (rest := divided(whole, component)) else new
        return new

    root = on_side(root, speed, 1)
    return rewritten(root, headed)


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
