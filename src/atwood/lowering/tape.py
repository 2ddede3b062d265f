"""Writes expressions as the instructions that the kernel runs."""

from copy import copy
from dataclasses import dataclass, field

from atwood.kernel.instructions import Op
from atwood.lowering.expressions import Expr, apply, is_nonlinear, walk
from atwood.lowering.mixing import Switch, mixed
from atwood.lowering.summaries import Account, Summary

ENTERED = frozenset((Op.SUMMARY, Op.EXTENT, Op.ACCOUNT, Op.FLOW))


@dataclass
class Tape:
    instructions: list[tuple[int, int, int, int, float]] = field(default_factory=list)
    formulas: list[tuple[int, int, bool, bool]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # what to call each formula if it has no value
    # By key: each one's place in the kernel's table, after any that it reads; and a summary's formula.
    summaries: dict[str, tuple[int, Summary, int]] = field(default_factory=dict)
    accounts: dict[str, tuple[int, Account]] = field(default_factory=dict)
    frictions: list[Switch] = field(default_factory=list)  # the switches that dry friction holds,
    switches: list[Switch] = field(default_factory=list)  # and those that the kernel follows

    def mixed(self, root: Expr) -> Expr:
        """A quantity as it is to be measured: its mean, where a switch slides."""
        return mixed(mixed(root, self.frictions), self.switches)

    def place_of(self, source: Summary | Account) -> int:
        """Enters it, if it is new."""
        if isinstance(source, Account):
            return self.accounts.setdefault(source.key, (len(self.accounts), source))[0]
        if source.key not in self.summaries:
            formula = self.add(apply(Op.SELECT, source.condition, self.mixed(source.operand), 0), source.label)
            self.summaries[source.key] = len(self.summaries), source, formula
        return self.summaries[source.key][0]

    def add(self, root: Expr, label: str) -> int:
        exprs = list(walk(root))
        entered = {expr: self.place_of(expr.source) for expr in exprs if expr.op in ENTERED}
        first = len(self.instructions)
        places: dict[Expr, int] = {}
        for expr in exprs:
            assert expr.op is not None, "names are looked up before a term is written"
            operands = (
                [places[operand] for operand in expr.operands] if expr.op >= Op.ADD else [entered.get(expr, expr.index)]
            )
            a, b, c = (operands * 3)[:3]
            places[expr] = len(self.instructions)
            self.instructions.append((expr.op, a, b, c, expr.value))
        timed = any(expr.op == Op.TIME for expr in places)
        self.formulas.append((first, len(self.instructions), is_nonlinear(root), timed))
        self.labels.append(label)
        return len(self.formulas) - 1

    def copy(self) -> "Tape":
        return Tape(**{name: copy(items) for name, items in vars(self).items()})
