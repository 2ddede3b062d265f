"""Expressions: expressions over the kernel's state, which kinds build with ordinary arithmetic."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from typing import Any

from atwood.kernel.instructions import Op
from atwood.lusine import ir

FORCE_READS = frozenset(op for op in Op if Op.AX <= op < Op.ADD and op not in (Op.ASLEEP, Op.BROKEN, Op.ENGAGED))
SOLVED_READS = FORCE_READS | {Op.SHARE}  # a measure that has one must wait for the present forces
VELOCITY_READS = frozenset((Op.VX, Op.VY, Op.SPIN, Op.TOTAL))
MOTION_READS = frozenset(op for op in Op if Op.X <= op < Op.AX)


@dataclass(frozen=True, eq=False, slots=True)
class Expr:
    op: Op | None  # None: a scene's name, looked up once every element is lowered
    operands: tuple["Expr", ...] = ()
    value: float = 0.0
    index: int = 0  # of the body, constraint or slot that it reads
    name: str = ""
    source: Any = None  # the call that a name stands for, or the summary, account or variable that it reads

    def equals(self, value: float) -> bool:
        return self.op == Op.CONSTANT and self.value == value

    def __add__(self, other: "Expr | float") -> "Expr":
        other = expr(other)
        return other if self.equals(0) else self if other.equals(0) else apply(Op.ADD, self, other)

    def __sub__(self, other: "Expr | float") -> "Expr":
        other = expr(other)
        return self if other.equals(0) else -other if self.equals(0) else apply(Op.SUB, self, other)

    def __mul__(self, other: "Expr | float") -> "Expr":
        other = expr(other)
        if self.equals(0) or other.equals(0):
            return ZERO
        return other if self.equals(1) else self if other.equals(1) else apply(Op.MUL, self, other)

    def __truediv__(self, other: "Expr | float") -> "Expr":
        return self if self.equals(0) else apply(Op.DIV, self, other)

    def __neg__(self) -> "Expr":
        return expr(0.0 - self.value) if self.op == Op.CONSTANT else apply(Op.SUB, ZERO, self)  # never prints as -0


def expr(value: Expr | float) -> Expr:
    return value if isinstance(value, Expr) else Expr(Op.CONSTANT, value=float(value))


def apply(op: Op, *operands: Expr | float) -> Expr:
    return Expr(op, tuple(map(expr, operands)))


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Expr, ...]


def called(function: str, key: str, *arguments: Expr) -> Expr:
    """A summary. Like a name it is looked up later, by a key that says what it is."""
    return Expr(None, name=key, source=Call(function, arguments))


ZERO, ONE, TIME = expr(0.0), expr(1.0), Expr(Op.TIME)


@dataclass(frozen=True, slots=True)
class Vector:
    x: Expr
    y: Expr

    @staticmethod
    def of(value: complex) -> "Vector":
        return Vector(expr(value.real), expr(value.imag))

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: Expr | float) -> "Vector":
        return Vector(self.x * factor, self.y * factor)

    def left(self) -> "Vector":
        return Vector(-self.y, self.x)

    def turned(self, rotor: "Vector") -> "Vector":
        return Vector(rotor.x * self.x - rotor.y * self.y, rotor.y * self.x + rotor.x * self.y)

    def dot(self, other: "Vector") -> Expr:
        return self.x * other.x + self.y * other.y

    def cross(self, other: "Vector") -> Expr:
        return self.x * other.y - self.y * other.x

    def length(self) -> Expr:
        return apply(Op.HYPOT, self.x, self.y)


def from_lusine(expression: ir.Expression) -> Expr:
    match expression:
        case ir.Constant(value):
            return expr(value)
        case ir.Variable(name):
            return Expr(None, name=name)
        case ir.Call(op=function, operands=operands, text=text) if text:
            return called(function, text, *map(from_lusine, operands))
    return Expr(Op[expression.op.upper()], tuple(map(from_lusine, expression.operands)))


def walk(root: Expr) -> Iterator[Expr]:
    """Each distinct expression, after its operands. Derivatives grow too deep for recursion."""
    seen, stack = set(), [(root, False)]
    while stack:
        current, expanded = stack.pop()
        if expanded:
            yield current
        elif current not in seen:
            seen.add(current)
            stack.append((current, True))
            stack.extend((operand, False) for operand in reversed(current.operands))


def reads(root: Expr, ops: Container[Op | None]) -> bool:
    return any(leaf.op in ops for leaf in walk(root))


def is_nonlinear(root: Expr) -> bool:
    """Whether it is anything but linear in what varies."""
    varies: set[Expr] = set()
    for expr in walk(root):
        moving = [operand in varies for operand in expr.operands]
        is_scaling = (expr.op == Op.MUL and not all(moving)) or (expr.op == Op.DIV and not moving[1])
        if any(moving) and not is_scaling and expr.op not in (Op.ADD, Op.SUB, Op.NEG):
            return True
        if any(moving) or not (moving or expr.op in (Op.CONSTANT, Op.INPUT)):
            varies.add(expr)
    return False


def rewritten(root: Expr, change: Callable[[Expr, Expr], Expr]) -> Expr:
    """`change` is given each operation as it was, and with its new operands. What it leaves alone is shared."""
    new: dict[Expr, Expr] = {}
    for node in walk(root):
        operands = tuple(new[operand] for operand in node.operands)
        new[node] = change(node, node if operands == node.operands else replace(node, operands=operands))
    return new[root]


def with_leaves(root: Expr, change: Callable[[Expr], Expr]) -> Expr:
    return rewritten(root, lambda old, new: new if old.operands else change(old))
