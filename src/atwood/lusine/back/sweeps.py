"""The two ways to run a sweep: as loops, or as a GPU kernel of its own."""

from dataclasses import replace

from atwood.lusine import ir
from atwood.lusine.ir import AXES, Assign, Block, Break, If, Kind, Load, Loop, Memory, Store, Sweep, integer
from atwood.lusine.model import FAULT, NO_FAULT
from atwood.lusine.primitives import apply

FAULTED = ir.Variable("fault", Kind.INT)
SOUND = apply("eq", FAULTED, integer(NO_FAULT))


def fault_unless(condition: ir.Expression, fault: int) -> Assign:
    """The least number is kept, as that needs no branch and is the same in whatever order the cells run."""
    return Assign(FAULTED, apply("select", condition, FAULTED, apply("min", FAULTED, integer(fault))))


def with_vector_faults(sweep: Sweep) -> Sweep:
    """The same, in the one form that LLVM can run for several cells at once. A long run of it compiles very slowly."""

    def least(statement: ir.Statement) -> Block:
        if not isinstance(statement, ir.Require):
            return (statement,)
        own = apply("select", statement.condition, integer(NO_FAULT), integer(statement.fault))
        return (Assign(FAULTED, apply("min", FAULTED, own)),)

    few = sum(isinstance(statement, ir.Require) for statement in ir.walk(sweep.body)) <= 32
    return replace(sweep, body=ir.rewrite(sweep.body, least)) if few else sweep


def with_registers(sweep: Sweep) -> Sweep:
    """A cell's locals become registers, unless one has a computed address."""

    def register(address: float, kind: Kind) -> ir.Variable:
        return ir.Variable(f"{kind.value}{address}", kind)

    def moved(statement: ir.Statement) -> Block:
        match statement:
            case Load(target, Memory.SCRATCH, ir.Constant(address)):
                return (Assign(target, register(address, target.kind)),)
            case Store(Memory.SCRATCH, ir.Constant(address), value):
                return (Assign(register(address, value.kind), value),)
        return (statement,)

    accesses = (
        each for each in ir.walk(sweep.body) if isinstance(each, Load | Store) and each.memory is Memory.SCRATCH
    )
    fixed = all(isinstance(each.address, ir.Constant) for each in accesses)
    return replace(sweep, body=ir.rewrite(sweep.body, moved)) if fixed else sweep


def as_loops(sweep: Sweep, *, split: bool = False) -> Block:
    """If it is `split`, a row's interior has a loop of its own, with no tests for the boundary."""

    def span(axis: ir.Variable, start: int, stop: int, body: Block) -> Block:
        if stop - start <= 1:
            return (Assign(axis, integer(start)), *body) if stop > start else ()
        last = If(apply("ge", axis, integer(stop)), (Break(),))
        return Assign(axis, integer(start)), Loop((*body, Assign(axis, apply("add", axis, integer(1))), last))

    (x, y, z), (width, height, depth), margin = AXES, sweep.size, sweep.margin
    edge, inner = ((Assign(ir.INTERIOR, truth), *sweep.body) for truth in (ir.FALSE, ir.TRUE))
    parts = [(0, margin, edge), (margin, width - margin, inner), (width - margin, width, edge)]
    row = tuple(statement for part in (parts if split else [(0, width, edge)]) for statement in span(x, *part))
    return span(z, 0, depth, span(y, 0, height, row))


def as_kernel(sweep: Sweep, prologue: Block) -> Sweep:
    """It leaves any fault in the state."""
    cut = ir.Variable("cut", Kind.BOOL)

    def watched(statement: ir.Statement) -> Block:
        """Only a driver that cuts a loop short makes it leave from its end."""
        if not isinstance(statement, Loop):
            return (statement,)
        body = Assign(cut, ir.FALSE), *statement.body, Assign(cut, ir.TRUE)
        return Assign(cut, ir.FALSE), Loop(body), fault_unless(apply("not", cut), statement.overrun)

    body = (
        *prologue,
        Assign(ir.INTERIOR, ir.FALSE),
        Assign(FAULTED, integer(NO_FAULT)),
        *ir.rewrite(sweep.body, watched),
        If(apply("not", SOUND), (Store(Memory.STATE, integer(FAULT), FAULTED),)),
    )
    return replace(sweep, body=body)
