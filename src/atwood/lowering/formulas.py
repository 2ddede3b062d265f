"""Works out the formula of a curve for many values of u at once, and finds where it switches between cases."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from atwood.base.errors import InputError
from atwood.geometry.curves import Reals
from atwood.kernel.instructions import Op
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import ONE, ZERO, Expr, from_lusine, walk
from atwood.lusine import ir

SAMPLES = 4096
MOST_SWITCHES = 1000
BRIEF = 1e-11  # of the range: a shorter case is round-off
SPELT_OTHERWISE = {
    Op.SUB: "subtract", Op.MUL: "multiply", Op.DIV: "divide", Op.NEG: "negative", Op.POW: "power", Op.LT: "less",
    Op.LE: "less_equal", Op.GT: "greater", Op.GE: "greater_equal", Op.EQ: "equal", Op.NE: "not_equal",
    Op.AND: "logical_and", Op.OR: "logical_or", Op.NOT: "logical_not", Op.SELECT: "where", Op.ASIN: "arcsin",
    Op.ACOS: "arccos", Op.ATAN: "arctan", Op.ATAN2: "arctan2", Op.MIN: "minimum", Op.MAX: "maximum",
}  # fmt: skip
CASES: dict[Op | None, Callable[..., Any]] = {  # a number that changes where the operation does
    **dict.fromkeys((Op.LT, Op.GE, Op.MIN, Op.MAX), np.less),
    **dict.fromkeys((Op.LE, Op.GT), np.greater),
    **dict.fromkeys((Op.ABS, Op.SIGN), np.sign),
    Op.FLOOR: np.floor,
    Op.CEIL: np.ceil,
    Op.MOD: np.floor_divide,
}


def formula_of(expression: ir.Expression) -> Expr:
    """A table's number carries what reads it, as there is no kernel here."""
    if not isinstance(expression, ir.Operation):
        return from_lusine(expression)
    operands = list(map(formula_of, expression.operands))
    if isinstance(expression, ir.Call):
        operands[1] = Expr(Op.CONSTANT, source=expression.value)
    return Expr(Op[expression.op.upper()], tuple(operands))


def read_table(step: Expr, values: dict[Expr, Reals]) -> Any:
    """Its values, and the numbers of its pieces."""
    argument, table, order = step.operands
    return table.source.along(np.nan_to_num(values[argument]), int(order.value))


def slope_of(formula: Expr) -> Expr:
    """Its derivative by u, which is its only name."""
    return derivative(formula, lambda leaf: ONE if leaf.op is None else ZERO)


def all_values(steps: Sequence[Expr], u: Reals) -> dict[Expr, Reals]:
    found: dict[Expr, Reals] = {}
    with np.errstate(all="ignore"):  # a case that is not taken may have no value
        for step in steps:
            if step.op is None or not step.operands:
                found[step] = u if step.op is None else np.full(u.shape, step.value)
            elif step.op == Op.TABLE:
                found[step] = read_table(step, found)[0]
            else:
                operation = getattr(np, SPELT_OTHERWISE.get(step.op, step.op.name.lower()))
                found[step] = np.asarray(operation(*(found[each] for each in step.operands)), float)
    return found


def values_of(formula: Expr, u: Reals) -> Reals:
    values = all_values(list(walk(formula)), u)[formula]
    if (missing := ~(abs(values) < 1e60)).any():
        raise InputError(f"it has no value at u = {u[missing][0]:.6g}; mend the formula, or keep u away from there")
    return values


def case_of(step: Expr, values: dict[Expr, Reals]) -> Any:
    if step.op == Op.TABLE:
        return read_table(step, values)[1]
    return CASES[step.op](*(values[each] for each in step.operands))


def smooth_stretches(formulas: Sequence[Expr], low: float, high: float) -> list[tuple[float, float]]:
    """The ranges of u in which no condition flips, and no other function of the formulas has a jump or a corner."""
    steps = [step for formula in formulas for step in walk(formula)]
    switching = [step for step in steps if step.op in CASES or step.op == Op.TABLE]

    def cases(u: Reals) -> Reals:
        values = all_values(steps, u)
        with np.errstate(all="ignore"):
            return np.nan_to_num([case_of(step, values) for step in switching])

    grid = np.linspace(low, high, SAMPLES + 1)
    starts, ends, switches = grid[:-1], grid[1:], list[tuple[float, float]]()
    while switching and (changes := (cases(starts) != cases(ends)).any(0)).any():
        before, ends = starts[changes], ends[changes]
        if len(switches) + len(before) > MOST_SWITCHES:
            raise InputError(f"the formula changes its case more than {MOST_SWITCHES:,} times; shorten the curve")
        starts, first = ends, cases(before)
        for _ in range(48):
            middle = (before + starts) / 2
            is_same = (cases(middle) == first).all(0)
            before, starts = np.where(is_same, middle, before), np.where(is_same, starts, middle)
        switches += zip(before.tolist(), starts.tolist(), strict=True)
    cuts = [low, *(u for switch in sorted(switches) for u in switch), high]
    return [(a, b) for a, b in zip(cuts[::2], cuts[1::2], strict=True) if b - a > BRIEF * (high - low)]
