"""Reads a sample's columns, and flags those that statics leaves open."""

import math

from atwood.kernel.collide.contacts import constraint_count
from atwood.kernel.declare import kernel, small
from atwood.kernel.instructions import Formula, Instruction, Op
from atwood.kernel.ledger.records import AccountKind
from atwood.kernel.noise import STALE, measure_sizes
from atwood.kernel.observation import find_forces
from atwood.kernel.reactions import tally
from atwood.kernel.records import NOTHING
from atwood.kernel.summaries.records import SummaryKind
from atwood.kernel.tape import compute, evaluate, look_up, operate, run
from atwood.kernel.world import World

CANCELLED = 1e-3  # two changes cancel if they leave less than this share of what each does alone


@kernel
def read_columns(w: World, with_forces: bool) -> None:
    """Write the next row of `samples`. Leaves the reactions at another solution, if there is one."""
    for i in range(len(w.watch.summaries)):
        with_forces = with_forces or w.watch.summaries[i].reads_forces
    if with_forces:
        find_forces(w, True)
    first = w.io.sampled * len(w.io.columns)
    for i in range(len(w.io.columns)):
        column = w.io.columns[i]
        is_known = column.known == NOTHING or evaluate(w, column.known) != 0.0
        w.io.samples[first + i] = evaluate(w, column.formula) if is_known else math.nan
    least = least_change(w) if with_forces else math.inf
    if least == math.inf:
        return
    for i in range(len(w.watch.summaries)):
        run(w, w.watch.summaries[i].formula)
    add_null_space(w)
    for i in range(len(w.watch.summaries)):  # each comes after those that it reads
        is_indeterminate(w, w.model.formulas[w.watch.summaries[i].formula], least)
    for i in range(len(w.io.columns)):
        column = w.io.columns[i]
        if not (column.indeterminate or math.isnan(w.io.samples[first + i])):
            column.indeterminate = is_indeterminate(w, w.model.formulas[column.formula], least)


@small
def least_change(w: World) -> float:
    """The least change of a force that counts. It is infinite if all are unique."""
    least = math.inf
    for i in range(constraint_count(w)):
        if w.state.constraints[i].null_reaction != 0.0:
            least = min(least, w.state.constraints[i].min_null_reaction)
    return least


@small
def add_null_space(w: World) -> None:
    """Add the null-space parts to the reactions and accelerations."""
    for i in range(constraint_count(w)):
        w.state.constraints[i].reaction += w.state.constraints[i].null_reaction
    tally(w)
    for i in range(len(w.state.bodies)):
        w.state.bodies[i].acceleration += w.state.bodies[i].null_acceleration
        w.state.bodies[i].angular_acceleration += w.state.bodies[i].null_angular_acceleration


@kernel
def is_indeterminate(w: World, formula: Formula, least: float) -> bool:
    """Whether a formula, whose instructions hold their usual values, depends on the choice of solution.

    Only its leaves are judged by how much they change, since only their unit is known. From there on indeterminacy
    is inherited, so neither a scale factor nor a comparison hides it.
    """
    for i in range(formula.first, formula.end):
        step, other = w.model.tape[i], w.scratch.alternatives[i]
        other.value, other.differs = step.value, False
        if step.op >= Op.ADD:
            other.value = compute(
                w,
                step.op,
                w.scratch.alternatives[step.a].value,
                w.scratch.alternatives[step.b].value,
                w.scratch.alternatives[step.c].value,
            )
            other.differs = inherits(w, step, other.value)
            other.value = other.value if other.differs else step.value
        elif step.op == Op.SUMMARY:
            summary = w.watch.summaries[step.a]
            root = w.model.formulas[summary.formula].end - 1
            other.differs, operand = w.scratch.alternatives[root].differs, w.model.tape[root].b
            if other.differs and summary.kind == SummaryKind.INTEGRAL:  # changes that cancel in the operands do here
                other.value += w.scratch.alternatives[operand].value - w.model.tape[operand].value
        elif step.op >= Op.AX:
            value = look_up(w, step)
            other.differs = abs(value - step.value) > least_of(w, step, least)
            other.value = value if other.differs else step.value
    return w.scratch.alternatives[formula.end - 1].differs


@small
def least_of(w: World, step: Instruction, least: float) -> float:
    """The least change of a leaf that counts, given that of a force."""
    if step.op == Op.FLOW and w.state.accounts[step.a].kind < AccountKind.IMPULSE_X:
        w.watch.sizes.island = STALE
        return least * measure_sizes(w, NOTHING).speed
    return 0.0 if step.op <= Op.ANGULAR_ACCELERATION else least


@small
def inherits(w: World, step: Instruction, changed: float) -> bool:
    """Whether an operation is indeterminate through an operand. `changed` is its value in the other solution."""
    a, b = w.model.tape[step.a].value, w.model.tape[step.b].value
    first, second = w.scratch.alternatives[step.a], w.scratch.alternatives[step.b]
    if step.op == Op.SELECT:
        return first.differs or w.scratch.alternatives[step.b if a != 0.0 else step.c].differs
    # As in a sum of reactions, or friction over load.
    if first.differs and second.differs and step.a != step.b and step.op != Op.TABLE:
        alone = abs(operate(step.op, first.value, b, 0.0) - step.value)
        alone += abs(operate(step.op, a, second.value, 0.0) - step.value)
        return not abs(changed - step.value) < CANCELLED * alone
    if step.op == Op.MUL or step.op == Op.DIV:
        return (first.differs and b != 0.0) or (second.differs and a != 0.0) or changed != step.value
    return first.differs or second.differs
