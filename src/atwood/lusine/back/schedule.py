"""Makes a program one routine, which starts it, runs the steps asked for, and can pause on the way."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from atwood.lusine import ir
from atwood.lusine.back.pauses import AT, FUEL, LEAVING, Pauses
from atwood.lusine.back.scopes import taken_by, unscoped
from atwood.lusine.back.sweeps import (
    FAULTED,
    SOUND,
    as_kernel,
    as_loops,
    fault_unless,
    with_registers,
    with_vector_faults,
)
from atwood.lusine.ir import Assign, Block, Break, If, Kind, Load, Loop, Memory, Store, Sweep, integer
from atwood.lusine.model import FAULT, RESUME, STARTED, STEPS, WAITING, Model
from atwood.lusine.primitives import apply

TRACED_STEPS = 128  # the most that one call may run while words are traced
_FEW_CELLS = 64  # a dispatch would cost more than a loop over these
_DRIVER_TURNS = 60_000  # Mesa's software GPU silently ends a shader's loops after 65,535 turns in all
_MOST_DISPATCHES = 512  # in one submission
_LEFT = ir.Variable("left", Kind.INT)


@dataclass(frozen=True, slots=True)
class Routine:
    """Run `control` until RESUME is 0 or FAULT is set.

    On a GPU it stands still while WAITING is n, until `sweeps[n - 1]` has run. It gives the other sweeps no workgroups,
    so a host can submit many of each in turn without looking: a wrong guess does nothing.
    """

    control: Block
    subroutines: list[ir.Subroutine]
    sweeps: list[Sweep]
    plan: list[int]  # the sweeps that a step is likely to wait for
    words: dict[Memory, int]
    trace: int  # row n of this table in the state holds the traced words after the step that left n more to run

    @property
    def most_dispatches(self) -> int:
        """Of sweeps in one submission, so that none takes long."""
        return min(_MOST_DISPATCHES, (1 << 24) // max((math.prod(sweep.size) for sweep in self.sweeps), default=1))


def schedule(model: Model, *, parallel: bool, traced: Sequence[int] = ()) -> Routine:
    def prepared(statement: ir.Statement) -> Block:
        if not isinstance(statement, Sweep):
            return (statement,)
        sweep = with_vector_faults(with_registers(statement))
        return as_loops(sweep) if parallel and math.prod(sweep.size) <= _FEW_CELLS else (sweep,)

    def checked(statement: ir.Statement) -> Block:
        return (fault_unless(statement.condition, statement.fault) if isinstance(statement, ir.Require) else statement,)

    trace, pauses = model.words[Memory.STATE], Pauses(parallel)
    start, step = (ir.rewrite(ir.rewrite(block, prepared), checked) for block in (model.start, model.step))
    code = pauses.block(_all_steps(start, (*step, *_tracing(trace, traced))))
    # A skipped loop still costs that driver a turn, so each unit of fuel may cost it one for every loop.
    loops = sum(isinstance(statement, Loop) for statement in ir.walk(code))
    fuel = max(1, min(8192, _DRIVER_TURNS // (2 * loops) - 1)) if parallel else 1 << 20

    first = trace + TRACED_STEPS * len(traced)
    shared = unscoped(code).union(*map(taken_by, pauses.sweeps)) - {AT, FUEL, FAULTED, _LEFT}
    saved = {AT: RESUME, FAULTED: FAULT, _LEFT: STEPS}
    saved |= {variable: first + k for k, variable in enumerate(sorted(shared, key=lambda variable: variable.name))}
    waiting = ir.Variable("waiting", Kind.INT)
    control = (
        *_restore(saved, saved),
        Assign(FUEL, integer(fuel)),
        Load(waiting, Memory.STATE, integer(WAITING)),
        If(apply("and", SOUND, apply("eq", waiting, integer(0))), code),
        Assign(AT, apply("and", AT, integer(LEAVING - 1))),
        *(Store(Memory.STATE, integer(address), _as_word(variable)) for variable, address in saved.items()),
    )
    sweeps = [as_kernel(sweep, _restore(taken_by(sweep), saved)) for sweep in pauses.sweeps]
    words = model.words | {Memory.STATE: first + len(shared), Memory.LAUNCH: 3 * len(sweeps)}
    numbers = {id(sweep): number for number, sweep in enumerate(pauses.sweeps)}
    plan = [numbers[id(sweep)] for sweep in _likely(step) if parallel]
    return Routine(control, list(model.subroutines.values()), sweeps, plan, words, trace)


def _all_steps(start: Block, step: Block) -> Block:
    started, fresh = ir.Variable("started", Kind.INT), ir.Variable("fresh", Kind.BOOL)
    done = If(SOUND, (Assign(_LEFT, apply("sub", _LEFT, integer(1))),))
    return (
        Load(started, Memory.STATE, integer(STARTED)),
        Assign(fresh, apply("eq", started, integer(0))),
        If(fresh, (*start, Store(Memory.STATE, integer(STARTED), integer(1)))),
        Loop((If(apply("eq", _LEFT, integer(0)), (Break(),)), *step, done)),
    )


def _tracing(trace: int, traced: Sequence[int]) -> Iterable[ir.Statement]:
    word, row = ir.Variable("word", Kind.INT), apply("mul", apply("sub", _LEFT, integer(1)), integer(len(traced)))
    for column, address in enumerate(traced):
        yield Load(word, Memory.STATE, integer(address))
        yield Store(Memory.STATE, apply("add", row, integer(trace + column)), word)


def _as_word(variable: ir.Variable) -> ir.Expression:
    return apply("select", variable, integer(1), integer(0)) if variable.kind is Kind.BOOL else variable


def _restore(variables: Iterable[ir.Variable], addresses: dict[ir.Variable, int]) -> Block:
    code: list[ir.Statement] = []
    for variable in sorted(variables, key=addresses.__getitem__):
        word = ir.Variable(f"{variable.name}_word", Kind.INT) if variable.kind is Kind.BOOL else variable
        code.append(Load(word, Memory.STATE, integer(addresses[variable])))
        if word is not variable:
            code.append(Assign(variable, apply("ne", word, integer(0))))
    return tuple(code)


def _likely(block: Block) -> list[Sweep]:
    """The sweeps in order, if every branch is taken and every loop counts up to the constant in its condition."""
    found: list[Sweep] = []
    for statement in block:
        if isinstance(statement, Sweep):
            found.append(statement)
        elif inner := [sweep for each in ir.inner_blocks(statement) for sweep in _likely(each)]:
            turns = _likely_turns(statement) if isinstance(statement, Loop) else 1
            found += inner * max(1, min(turns, _MOST_DISPATCHES // len(inner)))
    return found


def _likely_turns(loop: Loop) -> int:
    for statement in takewhile(lambda each: not isinstance(each, If), loop.body):
        match statement:
            case Assign(_, ir.Operation("lt" | "le" as op, (_, ir.Constant(bound, Kind.INT)))):
                return int(bound) + (op == "le")
    return 4
