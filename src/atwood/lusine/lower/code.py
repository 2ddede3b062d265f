"""The statements being written, with the registers, memory and faults that they use."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from atwood.base.errors import InputError
from atwood.base.spans import Span
from atwood.lusine import ir
from atwood.lusine.front.source import Problem
from atwood.lusine.ir import Constant, Expression, Kind, Memory, Variable, integer
from atwood.lusine.primitives import apply

MOST_STATEMENTS = 50_000
MOST_TURNS = 50_000  # of all the loops of one cell, which cannot pause as the rest of a program can
OVERRUN = f"the loops of one cell ran too long; keep them below {MOST_TURNS:,} turns in all"
_MOST_WORDS = {
    Memory.STATE: (1 << 22, "the globals and locals", "make the arrays smaller, or use a lattice"),
    Memory.CELLS: (1 << 25, "the lattices and their sums", "use fewer cells, or fewer members in each"),
    Memory.SCRATCH: (1 << 10, "the locals of one cell", "make its arrays smaller, or make them global"),
}


class TooLarge(InputError):
    """The code has grown so much that checking the rest would only take time."""


class Code:
    def __init__(self, words: dict[Memory, int]) -> None:
        self.block: list[ir.Statement] = []
        self.words = dict(words)
        self.faults: dict[Problem, int] = {}
        self.site = Span(0, 0)  # what a fault would blame
        self.certain = True  # a requirement that is known to fail is refused now, as it is neither dead nor in a call
        self._unrolled = 0
        self._names = count()
        self.work = 0

    def spend(self) -> None:
        self.work += 1
        if self.work > MOST_STATEMENTS:
            raise TooLarge(
                f"with its calls written out the program has over {MOST_STATEMENTS:,} operations; "
                "put calls that repeat in a loop"
            )

    def emit(self, *statements: ir.Statement) -> None:
        self.spend()
        self.block += statements

    def variable(self, kind: Kind) -> Variable:
        return Variable(f"v{next(self._names)}", kind)

    def held(self, value: Expression) -> Variable:
        variable = self.variable(value.kind)
        self.emit(ir.Assign(variable, value))
        return variable

    def op(self, op: str, *operands: Expression | int) -> Expression:
        result = apply(op, *(integer(each) if isinstance(each, int) else each for each in operands))
        return self.held(result) if isinstance(result, ir.Operation) else result

    def allocate(self, memory: Memory, words: int) -> int:
        address, (most, what, remedy) = self.words[memory], _MOST_WORDS[memory]
        if address + words > most:
            raise InputError(f"{what} need more than {most:,} numbers; {remedy}")
        self.words[memory] += words
        return address

    def load(self, memory: Memory, address: Expression, kind: Kind) -> Expression:
        word = self.variable(Kind.INT if kind is Kind.BOOL else kind)
        self.emit(ir.Load(word, memory, address))
        return self.op("ne", word, 0) if kind is Kind.BOOL else word

    def store(self, memory: Memory, address: Expression, value: Expression) -> None:
        self.emit(ir.Store(memory, address, self.op("select", value, 1, 0) if value.kind is Kind.BOOL else value))

    def fault(self, reason: str) -> int:
        return self.faults.setdefault(Problem(self.site, reason), len(self.faults))

    def require(self, condition: Expression, reason: str) -> None:
        if condition == ir.FALSE and self.certain:
            raise InputError(reason)
        if condition != ir.TRUE:
            self.emit(ir.Require(condition, self.fault(reason)))

    @contextmanager
    def into(self, block: list[ir.Statement], *, dead: bool = False) -> Iterator[list[ir.Statement]]:
        outer = self.block, self.certain
        self.block, self.certain = block, self.certain and not dead
        try:
            yield block
        finally:
            self.block, self.certain = outer

    def branch(self, condition: Expression, then: Sequence[ir.Statement], otherwise: Sequence[ir.Statement]) -> None:
        if isinstance(condition, Constant):
            self.emit(*(then if condition.value else otherwise))
        elif then or otherwise:
            self.emit(ir.If(condition, tuple(then), tuple(otherwise)))

    @contextmanager
    def when(self, condition: Expression) -> Iterator[None]:
        with self.into([], dead=condition == ir.FALSE) as block:
            yield
        self.branch(condition, block, ())

    def choose(
        self,
        condition: Expression,
        blocks: tuple[list[ir.Statement], list[ir.Statement]],
        results: tuple[Sequence[Expression], Sequence[Expression]],
    ) -> tuple[Expression, ...]:
        """The results of the first block if the condition holds, or else of the second."""
        harmless = all(isinstance(statement, ir.Assign | ir.Load) for block in blocks for statement in block)
        if isinstance(condition, Constant):
            self.branch(condition, *blocks)
        elif harmless:  # running both needs no jump, so several cells can go at once
            self.emit(*blocks[0], *blocks[1])
        else:
            chosen = tuple(self.variable(part.kind) for part in results[0])
            for block, parts in zip(blocks, results, strict=True):
                block += map(ir.Assign, chosen, parts)
            self.branch(condition, *blocks)
            return chosen
        return tuple(self.op("select", condition, a, b) for a, b in zip(*results, strict=True))

    @contextmanager
    def unrolling(self, most: int) -> Iterator[None]:
        """Write out up to this many repeats, rather than make a loop."""
        self._unrolled = most
        try:
            yield
        finally:
            self._unrolled = 0

    def repeat(self, times: int, body: Callable[[Expression], None]) -> None:
        if times <= max(2, self._unrolled):
            for index in range(times):
                body(integer(index))
            return
        counter = self.held(integer(0))
        with self.into([]) as block:
            self.branch(self.op("ge", counter, times), [ir.Break()], ())
            body(counter)
            self.emit(ir.Assign(counter, apply("add", counter, integer(1))))
        self.emit(ir.Loop(tuple(block), self.fault(OVERRUN)))
