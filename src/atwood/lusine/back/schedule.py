"""Makes a program one routine that runs the steps asked for, and that can pause and go on later.

It pauses when it has used its fuel, a unit for each turn of a loop. So no call is long, whatever the program's loops:
Ctrl-C works, a page stays alive, and a driver has no long loop to cut short. On a GPU it also pauses at each large
sweep, for the host to run that as a dispatch.

The pauses are numbered in order from 1, and the register `at` is 0 while the code runs. To resume, `at` is set to the
pause's number, and all before that pause is skipped. To pause, it is set beyond every number, and all after is skipped.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from atwood.lusine import ir
from atwood.lusine.back.scopes import unscoped
from atwood.lusine.ir import AXES, Assign, Block, Break, Expression, If, Kind, Load, Loop, Memory, Store, Sweep, integer
from atwood.lusine.model import FAULT, NO_FAULT, RESUME, STARTED, STEPS, Model
from atwood.lusine.primitives import apply

WORKGROUP = 128
TRACED_STEPS = 128  # the most that one call may run while words are traced
_FEW_CELLS = 64  # a dispatch would cost more than a loop over these
_LEAVING = 1 << 24
_DRIVER_TURNS = 60_000  # Mesa's software GPU silently ends a shader's loops after 65,535 turns in all

AT, FUEL, FAULTED, LEFT = (ir.Variable(name, Kind.INT) for name in ("at", "fuel", "fault", "left"))


@dataclass(frozen=True, slots=True)
class Routine:
    """Run `control` until RESUME is 0 or FAULT is set. On a GPU, follow each run with any `sweeps[RESUME]`."""

    control: Block
    sweeps: dict[int, Sweep]
    words: dict[Memory, int]
    trace: int  # row n of this table in the state holds the traced words after the step that left n more to run

    @property
    def most_rounds(self) -> int:
        """How many times a GPU may run the routine and its sweep in one submission, so that none takes long."""
        cells = max((math.prod(sweep.size) for sweep in self.sweeps.values()), default=0)
        return min(256, (1 << 24) // cells) if cells else 2


def schedule(model: Model, *, parallel: bool, traced: Sequence[int] = ()) -> Routine:
    trace = model.words[Memory.STATE]
    code = ir.rewrite(_all_steps(model, trace, traced), _plain)
    if parallel:
        code = ir.rewrite(
            code, lambda s: _serial(s) if isinstance(s, Sweep) and math.prod(s.size) <= _FEW_CELLS else (s,)
        )
    pauses = _Pauses(parallel)
    code = pauses.block(code)
    # A skipped loop still costs that driver a turn, so each unit of fuel may cost it one for every loop.
    loops = sum(isinstance(statement, Loop) for statement in ir.walk(code))
    fuel = max(1, min(8192, _DRIVER_TURNS // (2 * loops) - 1)) if parallel else 1 << 21

    first = trace + TRACED_STEPS * len(traced)
    shared = unscoped(code, apart=tuple(pauses.sweeps.values())) - {AT, FUEL, FAULTED, LEFT}
    saved = {AT: RESUME, FAULTED: FAULT, LEFT: STEPS}
    saved |= {variable: first + k for k, variable in enumerate(sorted(shared, key=lambda variable: variable.name))}
    control = (
        *(Store(Memory.LAUNCH, integer(axis), integer(size)) for axis, size in enumerate((0, 1, 1)) if parallel),
        *_restore(saved),
        Assign(FUEL, integer(fuel)),
        If(apply("eq", FAULTED, integer(NO_FAULT)), (*code, Assign(AT, apply("and", AT, integer(_LEAVING - 1))))),
        *(Store(Memory.STATE, integer(address), _as_word(variable)) for variable, address in saved.items()),
    )
    control = ir.rewrite(
        control, lambda statement: _serial(statement) if isinstance(statement, Sweep) else (statement,)
    )
    sweeps = {number: _dispatched(sweep, saved) for number, sweep in pauses.sweeps.items()}
    return Routine(control, sweeps, model.words | {Memory.STATE: first + len(shared)}, trace)


def _all_steps(model: Model, trace: int, traced: Sequence[int]) -> Block:
    word, row = ir.Variable("word", Kind.INT), apply("mul", apply("sub", LEFT, integer(1)), integer(len(traced)))
    tracing: list[ir.Statement] = []
    for column, address in enumerate(traced):
        tracing += (
            Load(word, Memory.STATE, integer(address)),
            Store(Memory.STATE, apply("add", row, integer(trace + column)), word),
        )
    started, fresh = ir.Variable("started", Kind.INT), ir.Variable("fresh", Kind.BOOL)
    done = If(apply("eq", FAULTED, integer(NO_FAULT)), (Assign(LEFT, apply("sub", LEFT, integer(1))),))
    return (
        Load(started, Memory.STATE, integer(STARTED)),
        Assign(fresh, apply("eq", started, integer(0))),
        If(fresh, (*model.start, Store(Memory.STATE, integer(STARTED), integer(1)))),
        Loop((If(apply("eq", LEFT, integer(0)), (Break(),)), *model.step, *tracing, done)),
    )


def _fault_unless(condition: Expression, fault: int) -> Assign:
    return Assign(FAULTED, apply("min", FAULTED, apply("select", condition, integer(NO_FAULT), integer(fault))))


def _plain(statement: ir.Statement) -> Block:
    """Requirements become arithmetic. A cell's locals become registers, unless one has a computed address."""
    if isinstance(statement, ir.Require):
        return (_fault_unless(statement.condition, statement.fault),)
    if not isinstance(statement, Sweep):
        return (statement,)
    accesses = (each for each in ir.walk(statement.body) if isinstance(each, Load | Store))
    if all(isinstance(each.address, ir.Constant) for each in accesses if each.memory is Memory.SCRATCH):
        return (replace(statement, body=ir.rewrite(statement.body, _in_register)),)
    return (statement,)


def _in_register(statement: ir.Statement) -> Block:
    def register(address: float, kind: Kind) -> ir.Variable:
        return ir.Variable(f"{kind.value}{address}", kind)

    match statement:
        case Load(target, Memory.SCRATCH, ir.Constant(address)):
            return (Assign(target, register(address, target.kind)),)
        case Store(Memory.SCRATCH, ir.Constant(address), value):
            return (Assign(register(address, value.kind), value),)
    return (statement,)


def _serial(sweep: Sweep) -> Block:
    """The sweep as loops. A row's interior has its own, with no tests for the boundary."""

    def span(axis: ir.Variable, start: int, stop: int, body: Block) -> Block:
        if stop - start <= 1:
            return (Assign(axis, integer(start)), *body) if stop > start else ()
        last = If(apply("ge", axis, integer(stop)), (Break(),))
        return Assign(axis, integer(start)), Loop((*body, Assign(axis, apply("add", axis, integer(1))), last))

    (x, y, z), (width, height, depth) = AXES, sweep.size
    edge, inner = ((Assign(ir.INTERIOR, truth), *sweep.body) for truth in (ir.FALSE, ir.TRUE))
    margin = sweep.margin
    row = (*span(x, 0, margin, edge), *span(x, margin, width - margin, inner), *span(x, width - margin, width, edge))
    return span(z, 0, depth, span(y, 0, height, row))


def _as_word(variable: ir.Variable) -> Expression:
    return apply("select", variable, integer(1), integer(0)) if variable.kind is Kind.BOOL else variable


def _restore(saved: dict[ir.Variable, int]) -> Block:
    code: list[ir.Statement] = []
    for variable, address in saved.items():
        word = ir.Variable(f"{variable.name}_word", Kind.INT) if variable.kind is Kind.BOOL else variable
        code.append(Load(word, Memory.STATE, integer(address)))
        if word is not variable:
            code.append(Assign(variable, apply("ne", word, integer(0))))
    return tuple(code)


def _dispatched(sweep: Sweep, saved: dict[ir.Variable, int]) -> Sweep:
    """The sweep as a kernel of its own, which finds what it needs in the state and leaves any fault there."""

    def watched(statement: ir.Statement) -> Block:  # a loop that a driver cut short left from its end
        if not isinstance(statement, Loop):
            return (statement,)
        body = Assign(cut, ir.FALSE), *statement.body, Assign(cut, ir.TRUE)
        return Assign(cut, ir.FALSE), Loop(body), _fault_unless(apply("not", cut), statement.overrun)

    cut, needed = ir.Variable("cut", Kind.BOOL), unscoped(sweep.body) - {FAULTED, ir.INTERIOR, *AXES}
    body = (
        *_restore({variable: address for variable, address in saved.items() if variable in needed}),
        Assign(ir.INTERIOR, ir.FALSE),
        Assign(FAULTED, integer(NO_FAULT)),
        *ir.rewrite(sweep.body, watched),
        If(apply("ne", FAULTED, integer(NO_FAULT)), (Store(Memory.STATE, integer(FAULT), FAULTED),)),
    )
    return replace(sweep, body=body)


class _Pauses:
    def __init__(self, parallel: bool) -> None:
        self.parallel = parallel
        self.count = 0
        self.sweeps: dict[int, Sweep] = {}

    def within(self, statement: ir.Statement) -> bool:
        if isinstance(statement, If):
            return any(map(self.within, (*statement.then, *statement.otherwise)))
        return isinstance(statement, Loop) or (self.parallel and isinstance(statement, Sweep))

    def block(self, block: Block) -> Block:
        code: list[ir.Statement] = []
        for pausing, run in groupby(block, self.within):
            if pausing:
                code += (part for statement in run for part in self.statement(statement))
            else:
                code.append(If(apply("eq", AT, integer(0)), ir.rewrite(tuple(run), _charged)))
        return tuple(code)

    def statement(self, statement: ir.Statement) -> Block:
        if isinstance(statement, If):  # its condition is a register that its branches leave alone
            branches = (statement.condition, statement.then), (apply("not", statement.condition), statement.otherwise)
            return tuple(self.branch(condition, block) for condition, block in branches if block)
        self.count += 1
        number = self.count
        leave = Assign(AT, integer(_LEAVING + number))
        arrive = If(apply("eq", AT, integer(number)), (Assign(AT, integer(0)),))
        if isinstance(statement, Sweep):
            self.sweeps[number] = statement
            launch = Store(Memory.LAUNCH, integer(0), integer(-(-math.prod(statement.size) // WORKGROUP)))
            return (If(apply("eq", AT, integer(0)), (launch, leave), (arrive,)),)
        assert isinstance(statement, Loop)
        spent = apply("or", apply("lt", FUEL, integer(0)), apply("ne", FAULTED, integer(NO_FAULT)))
        turn = If(apply("eq", AT, integer(0)), (_spend(1), If(spent, (leave,))), (arrive,))
        body = self.block(statement.body)
        return (Loop((If(apply("gt", AT, integer(self.count)), (Break(),)), turn, *body)),)

    def branch(self, condition: Expression, block: Block) -> If:
        body = self.block(block)
        return If(apply("and", apply("le", AT, integer(self.count)), condition), body)


def _spend(fuel: int) -> Assign:
    return Assign(FUEL, apply("max", apply("sub", FUEL, integer(fuel)), integer(-1)))


def _charged(statement: ir.Statement) -> Block:
    return (_spend(math.prod(statement.size) // 8), statement) if isinstance(statement, Sweep) else (statement,)
