"""Looks up the names in an expression, and turns its calls of summaries into what the kernel follows.

A summary may have no value yet. So each expression resolves to a value and to the condition that it has one. Arithmetic
on what is absent is absent, and a comparison with it does not hold.
"""

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple

from atwood.base.errors import InputError
from atwood.kernel.instructions import Op
from atwood.kernel.records import BodyType
from atwood.kernel.summaries.records import SummaryKind
from atwood.lowering.expressions import ONE, TIME, ZERO, Call, Expr, apply, walk
from atwood.lowering.parts import Part
from atwood.lowering.scene import LoweredScene
from atwood.lowering.summaries import Event, Summary, Variable

KINDS = {"highest": SummaryKind.HIGHEST, "period": SummaryKind.PERIOD, "when": SummaryKind.FIRST}
CHANGES = {"drift": SummaryKind.DRIFT, "jumps": SummaryKind.JUMPS}  # the ledger's, which always have a value


class Use(Enum):
    MEASURE = auto()  # it is only asked, and changes nothing
    EVENT = auto()  # it is read between macro steps, and may change the motion
    FORCE = auto()  # it is read within each step


class Partial(NamedTuple):
    value: Expr
    known: Expr = ONE

    @property
    def whole(self) -> Expr:
        """For where there must be a value."""
        return self.value if self.known.equals(1) else apply(Op.SELECT, self.known, self.value, math.nan)


def both(first: Expr, second: Expr) -> Expr:
    return second if first.equals(1) else first if second.equals(1) or first is second else apply(Op.AND, first, second)


def either(first: Expr, second: Expr) -> Expr:
    return ONE if first.equals(1) or second.equals(1) else apply(Op.OR, first, second)


class Resolver:
    def __init__(self, lowered: LoweredScene, look_up: Callable[[str], Expr]) -> None:
        """What `look_up` gives for a name may hold further names and calls."""
        self.lowered, self.look_up = lowered, look_up
        self._found: dict[tuple[str, bool, Use], Partial] = {}

    def resolve(self, root: Expr, use: Use) -> Partial:
        try:
            return self._resolve(root, use)
        except RecursionError:
            raise InputError("its variables and summaries are nested too deeply; simplify them") from None

    def _resolve(self, root: Expr, use: Use) -> Partial:
        done: dict[Expr, Partial] = {}
        for old in walk(root):
            if old.op is None:
                done[old] = self._leaf(old, use)
            else:
                done[old] = combined(old, [done[operand] for operand in old.operands]) if old.operands else Partial(old)
        return done[root]

    def _leaf(self, leaf: Expr, use: Use) -> Partial:
        call = leaf.source if isinstance(leaf.source, Call) else None
        if (key := (leaf.name, bool(call), use)) not in self._found:  # a measure's integral has the measure's name
            found = self._call(leaf.name, call, use) if call else self._resolve(self.look_up(leaf.name), use)
            self._found[key] = found
        return self._found[key]

    def _call(self, key: str, call: Call, use: Use) -> Partial:
        if call.function in ("integral", "mean", "rms"):
            return self._integrated(key, call, use)
        inner = Use.EVENT if use is Use.FORCE else use
        x, condition = self._arguments(call, inner)
        kind = (KINDS | CHANGES).get(call.function, SummaryKind.HIGHEST)
        summary = self._summary(key, kind, condition, x, inner)
        value, known = summary.value, ONE if call.function in CHANGES else summary.extent
        if use is Use.FORCE and kind == SummaryKind.HIGHEST:  # within a step it is x itself, while that sets records
            leads = self._switch(f"{key} leads", both(condition, apply(Op.GE, x, value)))
            value, known = apply(Op.SELECT, leads, self._arguments(call, use)[0], value), either(known, leads)
        elif use is Use.FORCE and call.function in KINDS:  # each change ends a step
            self._switch(f"{key} changes", apply(Op.LT, apply(Op.MOD, known, 2), 1))
        if kind == SummaryKind.PERIOD:
            value = value / known
        return Partial(-value if call.function == "lowest" else value, known)

    def _arguments(self, call: Call, use: Use) -> tuple[Expr, Expr]:
        """The operand as the kernel follows it, and the condition under which it does."""
        first, *rest = (self._resolve(each, use) for each in call.arguments)
        x, condition = (first, rest[0] if rest else Partial(ONE))
        if call.function == "when":
            x, condition = (rest[0] if rest else Partial(TIME), first)
        operand = x.value * x.value if call.function == "rms" else -x.value if call.function == "lowest" else x.value
        return operand, both(condition.value, x.known)

    def _integrated(self, key: str, call: Call, use: Use) -> Partial:
        x, condition = self._arguments(call, use)
        if use is Use.FORCE:
            total = self._state(key, x if condition.equals(1) else apply(Op.SELECT, condition, x, ZERO))
            time = ZERO if call.function == "integral" else self._state(f"{key} time", condition)
        else:
            summary = self._summary(key, SummaryKind.INTEGRAL, condition, x, use)
            total, time = summary.value, summary.extent
        if call.function == "integral":
            return Partial(total)
        has_begun = apply(Op.GT, time, 0)
        mean = apply(Op.SELECT, has_begun, total / time, x)
        root = apply(Op.SQRT, apply(Op.MAX, mean, 0))
        return Partial(root if call.function == "rms" else mean, either(has_begun, condition))

    def _summary(self, key: str, kind: SummaryKind, condition: Expr, x: Expr, use: Use) -> Summary:
        steers = use is not Use.MEASURE
        return Summary(f"{key} (steers)" if steers else key, kind, condition, x, steers, f'"{key}"')

    def _switch(self, key: str, condition: Expr) -> Expr:
        """Whether a condition held at the start of the macro step, which ends whenever that changes."""
        summary = self._summary(key, SummaryKind.SWITCH, condition, ZERO, Use.EVENT)
        self.lowered.events.append(Event(summary))
        return summary.extent

    def _state(self, key: str, rate: Expr) -> Expr:
        variable = add_variable(self.lowered, key, 0.0, has_rate=True)
        variable.rate = rate
        return variable.value


def combined(old: Expr, operands: list[Partial]) -> Partial:
    new = Expr(old.op, tuple(each.value for each in operands))
    if all(each.known is ONE for each in operands):
        return Partial(new)
    if old.op == Op.SELECT:
        return Partial(new, apply(Op.SELECT, operands[0].value, operands[1].known, operands[2].known))
    known = reduce(both, (each.known for each in operands))
    return Partial(both(known, new)) if old.op and Op.LT <= old.op <= Op.NE else Partial(new, known)


def add_variable(lowered: LoweredScene, name: str, start: float, has_rate: bool) -> Variable:
    variable = Variable(name, len(lowered.variables), start)
    if has_rate:
        # Its mass and size are nominal. These leave alone the tolerances of any island that it joins.
        mass = min((part.mass for part in lowered.parts if part.free), default=1.0)
        size = max(part.size for part in lowered.parts) or 1.0
        hub = Part(f"{name}[rate]", BodyType.FREE, mass=mass, size=size, owner=name, settings={"massless": True})
        variable.hub = lowered.add(hub)
    lowered.variables.append(variable)
    return variable
