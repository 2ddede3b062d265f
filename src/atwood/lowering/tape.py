"""Writes expressions as the instructions that the kernel runs."""

from dataclasses import dataclass, field

from atwood.kernel.records import Op
from atwood.lowering.expressions import Expr, is_nonlinear, walk


@dataclass
class Tape:
    instructions: list[tuple[int, int, int, int, float]] = field(default_factory=list)
    formulas: list[tuple[int, int, bool, bool]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # what to call each formula if it has no value

    def add(self, root: Expr, label: str) -> int:
        first = len(self.instructions)
        places: dict[Expr, int] = {}
        for expr in walk(root):
            assert expr.op is not None, "names are looked up before a term is written"
            operands = [places[operand] for operand in expr.operands] if expr.op >= Op.ADD else [expr.index]
            a, b, c = (operands * 3)[:3]
            places[expr] = len(self.instructions)
            self.instructions.append((expr.op, a, b, c, expr.value))
        timed = any(expr.op == Op.TIME for expr in places)
        self.formulas.append((first, len(self.instructions), is_nonlinear(root), timed))
        self.labels.append(label)
        return len(self.formulas) - 1

    def copy(self) -> "Tape":
        return Tape(list(self.instructions), list(self.formulas), list(self.labels))
