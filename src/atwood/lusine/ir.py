"""The intermediate form: checked code in SI, with its units erased.

A scene's field is one expression, computed in float64. A program is statements over such expressions, in binary32.
It has only scalars: vectors and structs have become their parts, and each call of its functions has become their body.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum

MAX_DEPTH = 100
"""The front end makes no expression deeper than this, so a walk over one may recurse."""


class Kind(Enum):
    FLOAT = "float"
    INT = "int"
    BOOL = "bool"


@dataclass(frozen=True, slots=True)
class Constant:
    """A number in SI. False is 0 and true is 1."""

    value: float
    kind: Kind = Kind.FLOAT


@dataclass(frozen=True, slots=True)
class Variable:
    """In a scene, a value that the caller supplies, by its full dotted name. In a program, a register."""

    name: str
    kind: Kind = Kind.FLOAT


@dataclass(frozen=True, slots=True)
class Operation:
    """`op` is a key of `builtins.BUILTINS` in a scene, and of `primitives.PRIMITIVES` in a program."""

    op: str
    operands: tuple["Expression", ...]
    kind: Kind = Kind.FLOAT


@dataclass(frozen=True, slots=True)
class Call(Operation):
    """In a scene, of a function that the scene itself adds."""

    text: str = ""  # as it was written
    value: Callable[..., float] | None = None  # of constant operands, if it has one


Expression = Constant | Variable | Operation


class Memory(Enum):
    """An array of 32-bit words, each a float or an int."""

    STATE = "state"  # the globals, and the locals that are assigned to
    CELLS = "cells"  # the lattices
    SCRATCH = "scratch"  # the locals of one cell of a sweep
    LAUNCH = "launch"  # how many workgroups a GPU starts for each sweep


@dataclass(frozen=True, slots=True)
class Assign:
    target: Variable
    value: Expression


@dataclass(frozen=True, slots=True)
class Load:
    target: Variable
    memory: Memory
    address: Expression


@dataclass(frozen=True, slots=True)
class Store:
    memory: Memory
    address: Expression
    value: Expression


@dataclass(frozen=True, slots=True)
class Require:
    """Unless the condition holds, the run soon stops with this fault. The code in between must be safe to run."""

    condition: Expression
    fault: int


@dataclass(frozen=True, slots=True)
class If:
    condition: Expression
    then: "Block"
    otherwise: "Block" = ()


@dataclass(frozen=True, slots=True)
class Loop:
    body: "Block"
    overrun: int = 0  # in a sweep, the fault of a loop that goes on too long


@dataclass(frozen=True, slots=True)
class Break:
    pass


@dataclass(frozen=True, slots=True)
class Sweep:
    """Runs its body once for each cell, in any order or all at once, with the cell's indices in AXES."""

    size: tuple[int, int, int]
    body: "Block"
    margin: int = 0  # INTERIOR may be true only where x is at least this far from both ends


Statement = Assign | Load | Store | Require | If | Loop | Break | Sweep
Block = tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Subroutine:
    """A mathematical function of floats, with no branch or effect. Its name may be the `op` of an operation."""

    name: str
    parameters: tuple[Variable, ...]
    body: Block
    result: Expression


AXES = tuple(Variable(name, Kind.INT) for name in "xyz")
INTERIOR = Variable("interior", Kind.BOOL)
TRUE, FALSE = Constant(1, Kind.BOOL), Constant(0, Kind.BOOL)


def integer(value: int) -> Constant:
    return Constant(value, Kind.INT)


def inner_blocks(statement: Statement) -> tuple[Block, ...]:
    match statement:
        case If(_, then, otherwise):
            return then, otherwise
        case Loop(body) | Sweep(_, body):
            return (body,)
    return ()


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in inner_blocks(statement):
            yield from walk(inner)


def rewrite(block: Block, change: Callable[[Statement], Block]) -> Block:
    """Replace every statement, from the inside out."""
    result: list[Statement] = []
    for statement in block:
        match statement:
            case If(condition, then, otherwise):
                statement = If(condition, rewrite(then, change), rewrite(otherwise, change))
            case Loop(body) | Sweep(_, body):
                statement = replace(statement, body=rewrite(body, change))
        result += change(statement)
    return tuple(result)


def reads(statement: Statement) -> Iterator[Variable]:
    """The variables that a statement reads itself, leaving out those of its inner blocks."""
    match statement:
        case Assign(_, only) | Load(_, _, only) | Require(only) | If(only):
            pending = [only]
        case Store(_, address, value):
            pending = [address, value]
        case _:
            pending = []
    while pending:
        match pending.pop():
            case Variable() as variable:
                yield variable
            case Operation(_, operands):
                pending += operands
