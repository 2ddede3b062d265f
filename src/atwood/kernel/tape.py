"""Runs formulas. They are data, so loading a scene or moving a slider never compiles."""

import math

from atwood.kernel.cables.geometry import path_length
from atwood.kernel.declare import entry, kernel, small
from atwood.kernel.energy import total_of
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.instructions import Instruction, Op
from atwood.kernel.interpolants import read_table
from atwood.kernel.ledger.flows import flow_of
from atwood.kernel.records import NOTHING, Body, Constraint
from atwood.kernel.report import fail
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, World


@entry
def evaluate(w: World, index: int) -> float:
    """A formula's value now. One that is not finite is a fault."""
    result = 0.0 if index == NOTHING else run(w, index)
    if math.isfinite(result):
        return result
    fail(w, Status.BAD_FORMULA, index, NOTHING)
    return 0.0


@kernel
def run(w: World, index: int) -> float:
    """Run a formula's instructions, leaving each one's value on the tape."""
    formula = w.model.formulas[index]
    for i in range(formula.first, formula.end):
        step = w.model.tape[i]
        if step.op >= Op.ADD:
            step.value = compute(
                w, step.op, w.model.tape[step.a].value, w.model.tape[step.b].value, w.model.tape[step.c].value
            )
        elif step.op != Op.CONSTANT:
            step.value = look_up(w, step)
    return w.model.tape[formula.end - 1].value


@small
def look_up(w: World, step: Instruction) -> float:
    if step.op == Op.TIME:
        return w.scratch.time
    if step.op == Op.INPUT:
        return w.model.inputs[step.a]
    if Op.TOTAL <= step.op < Op.X or step.op == Op.FLOW:
        return of_world(w, step)
    if step.op >= Op.DRAG_X:
        return of_immersion(step.op, w.model.immersions[step.a])
    if step.op >= Op.TENSION_IN:
        return (
            w.state.waypoints[step.a].tension_in if step.op == Op.TENSION_IN else w.state.waypoints[step.a].tension_out
        )
    return (
        of_body(step.op, w.state.bodies[step.a])
        if step.op < Op.BROKEN
        else of_constraint(step.op, w.state.constraints[step.a])
    )


@small
def compute(w: World, op: Op, a: float, b: float, c: float) -> float:
    """A table's operands are its argument, its number and the order of its derivative."""
    return read_table(w, int(b), a, int(c)) if op == Op.TABLE else operate(op, a, b, c)


# fmt: off
@kernel
def of_world(w: World, step: Instruction) -> float:
    op = step.op
    return (
        w.state.variables[step.a].value if op == Op.VARIABLE else
        w.watch.summaries[step.a].now.value if op == Op.SUMMARY else
        w.watch.summaries[step.a].now.extent if op == Op.EXTENT else
        w.state.accounts[step.a].booked if op == Op.ACCOUNT else
        w.model.switches[step.a].share if op == Op.SHARE else
        flow_of(w, w.state.accounts[step.a]) if op == Op.FLOW else
        total_of(w, step.a) if op == Op.TOTAL else
        path_length(w, w.model.cables[step.a], op == Op.WOUND)
    )


@small
def of_body(op: Op, body: Body) -> float:
    return (
        body.now.position.real if op == Op.X else
        body.now.position.imag if op == Op.Y else
        body.now.angle if op == Op.ANGLE else
        body.now.velocity.real if op == Op.VX else
        body.now.velocity.imag if op == Op.VY else
        body.now.spin if op == Op.SPIN else
        body.now.rotor.real if op == Op.ROTOR_X else
        body.now.rotor.imag if op == Op.ROTOR_Y else
        body.acceleration.real if op == Op.AX else
        body.acceleration.imag if op == Op.AY else
        body.angular_acceleration if op == Op.ANGULAR_ACCELERATION else
        body.normal_force if op == Op.NORMAL_FORCE else
        length(body.friction) if op == Op.FRICTION_FORCE else
        truth(body.state.asleep)
    )


@small
def of_immersion(op: Op, immersion: Immersion) -> float:
    return (
        (immersion.drag.force + immersion.magnus).real if op == Op.DRAG_X else
        (immersion.drag.force + immersion.magnus).imag if op == Op.DRAG_Y else
        immersion.drag.couple if op == Op.DRAG_TORQUE else
        immersion.volume
    )


@small
def of_constraint(op: Op, constraint: Constraint) -> float:
    return (
        truth(constraint.state.broken) if op == Op.BROKEN else
        truth(constraint.state.engaged) if op == Op.ENGAGED else
        constraint.reaction if op == Op.REACTION else
        constraint.wrench.force.real if op == Op.FX else
        constraint.wrench.force.imag
    )


@small
def operate(op: Op, a: float, b: float, c: float) -> float:
    if op == Op.SELECT:  # the branch not taken may be undefined
        return a if math.isnan(a) else b if a != 0.0 else c
    if op == Op.AND or op == Op.OR:
        return a if math.isnan(a) or (a != 0.0) == (op == Op.OR) else b
    if not (math.isfinite(a) and math.isfinite(b)):  # a comparison, min or max would hide it
        return math.nan
    return (
        a + b if op == Op.ADD else
        a - b if op == Op.SUB else
        a * b if op == Op.MUL else
        a / b if op == Op.DIV else
        -a if op == Op.NEG else
        truth(a < b) if op == Op.LT else
        truth(a <= b) if op == Op.LE else
        truth(a > b) if op == Op.GT else
        truth(a >= b) if op == Op.GE else
        truth(a == b) if op == Op.EQ else
        truth(a != b) if op == Op.NE else
        truth(a == 0.0) if op == Op.NOT else
        function(op, a, b)
    )


@kernel
def function(op: Op, a: float, b: float) -> float:
    return (
        math.pow(a, b) if op == Op.POW else
        a % b if op == Op.MOD else
        abs(a) if op == Op.ABS else
        truth(a > 0.0) - truth(a < 0.0) if op == Op.SIGN else
        a // 1.0 if op == Op.FLOOR else
        -(-a // 1.0) if op == Op.CEIL else
        math.sqrt(a) if op == Op.SQRT else
        math.exp(a) if op == Op.EXP else
        math.log(a) if op == Op.LOG else
        math.sin(a) if op == Op.SIN else
        math.cos(a) if op == Op.COS else
        math.tan(a) if op == Op.TAN else
        math.asin(a) if op == Op.ASIN else
        math.acos(a) if op == Op.ACOS else
        math.atan(a) if op == Op.ATAN else
        math.atan2(a, b) if op == Op.ATAN2 else
        math.sinh(a) if op == Op.SINH else
        math.cosh(a) if op == Op.COSH else
        math.tanh(a) if op == Op.TANH else
        min(a, b) if op == Op.MIN else
        max(a, b) if op == Op.MAX else
        math.hypot(a, b)
    )
# fmt: on


@small
def truth(holds: bool) -> float:
    return 1.0 if holds else 0.0
