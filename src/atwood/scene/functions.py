"""The functions that a scene adds to its expressions, with their unit rules: summaries, impulses and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval

from atwood.base.errors import InputError
from atwood.kernel.interpolants import SLACK
from atwood.lusine import ir
from atwood.lusine.builtins import Rule
from atwood.lusine.front import Type, check_expression
from atwood.lusine.front.check import Function
from atwood.lusine.front.rules import Operand, result_type
from atwood.scene.document import Document
from atwood.scene.lookups import Array, Lookup
from atwood.schema.fields import shown
from atwood.schema.problems import choices
from atwood.schema.values import dimension_of

SECONDS = Type(dimension_of("s"))


def need_condition(operand: Operand) -> None:
    result_type(Rule.LOGIC, "!", [operand])


def summarise(name: str, operands: Sequence[Operand], text: str) -> tuple[ir.Expression, Type]:
    numbers, conditions = (operands[1:], operands[:1]) if name == "when" else (operands[:1], operands[1:])
    for condition in conditions:
        need_condition(condition)
    own = result_type(Rule.ALIKE, name, numbers) if numbers else SECONDS
    if name == "integral":
        own = replace(own, dimension=own.dimension * SECONDS.dimension)
    call = ir.Call(name, tuple(each.expression for each in operands), text="".join(text.split()))
    return call, SECONDS if name == "period" else own


def take_impulse(document: Document, name: str, operands: Sequence[Operand], _: str) -> tuple[ir.Expression, Type]:
    on, source = (each.source for each in operands)
    for body, known in ((on, [*document.bodies]), (source, [*document.bodies, "world"])):
        if body not in known:
            raise InputError(f"there is no body {shown(body)}; {choices(body, known)}")
    if on == source:
        raise InputError(f"a body takes no impulse from itself; name another after {shown(on)}")
    return ir.Variable(f"{name}({on},{source})"), Type(dimension_of("N*s"))


def type_in(unit: str) -> Type:
    return check_expression(f"1 {unit}".strip(), {}).type


@dataclass(frozen=True)
class TableReader:
    """Reads a table outside the kernel: at a constant, or along a curve."""

    name: str
    table: Lookup

    def __call__(self, argument: float, *_: float) -> float:
        return self.table.value_at(self.name, argument)

    def along(self, arguments: Array, order: int) -> tuple[Array, Array]:
        """A derivative, which is NaN where the table has no value; and a number that changes at each breakpoint."""
        (x, coefficients), outside = self.table.pieces(), self.table.outside
        laps = np.floor((arguments - x[0]) / (x[-1] - x[0]))
        within = arguments - laps * (x[-1] - x[0]) if outside == "repeat" else arguments.clip(x[0], x[-1])
        piece = np.searchsorted(x[1:-1], within, "right")
        values = polyval(within - x[piece], polyder(coefficients.T, order)[:, piece], tensor=False)
        is_beyond = (abs(arguments - within) > SLACK * abs(x[[0, -1]]).max()) & (outside != "repeat")
        beyond = np.nan if outside == "error" else 0.0 if order else values
        return np.where(is_beyond, beyond, values), piece + laps * len(x)


def read_table(name: str, index: int, table: Lookup, operands: Sequence[Operand], _: str) -> tuple[ir.Expression, Type]:
    (argument,), wanted = operands, type_in(table.x_unit)
    found = result_type(Rule.ALIKE, name, operands)
    if not found.any_dimension and found.dimension != wanted.dimension:
        raise InputError(f'{name} takes {wanted.describe()}, but {argument}; change that, or the table\'s "x_unit"')
    if found.cycles != wanted.cycles and (found.angular or wanted.angular):
        raise InputError(f"{name} is in {table.x_unit}, and {argument}, which differ by 2π; convert it")
    arguments = argument.expression, ir.Constant(index), ir.Constant(0)
    return ir.Call("table", arguments, value=TableReader(name, table.model_copy(update={"extra": None}))), type_in(
        table.y_unit
    )


SUMMARIES = {
    name: Function(partial(summarise, name), (1, 2), f"{name}({'x > 0' if name == 'when' else 'x'})", varies=True)
    for name in ("integral", "mean", "rms", "highest", "lowest", "period", "when")
}


def functions_of(document: Document) -> dict[str, Function]:
    impulses = {
        name: Function(partial(take_impulse, document, name), (2,), f"{name}(ball, wall)", varies=True, of_names=True)
        for name in ("impulse_x", "impulse_y")
    }
    tables = {
        name: Function(partial(read_table, name, index, table), (1,), f"{name}(x)")
        for index, (name, table) in enumerate(document.tables.items())
    }
    return SUMMARIES | impulses | tables
