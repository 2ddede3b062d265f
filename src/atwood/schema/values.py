"""Gives fields their values: checks each expression's names and unit, evaluates it, and checks its bounds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from atwood.base.dimensions import Dimension
from atwood.base.errors import InputError
from atwood.base.units import parse_unit
from atwood.lusine import ir
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import Checked, Type, check_expression
from atwood.lusine.front.check import Extended, Function
from atwood.schema.declared import Declared, keys_of, notes_of
from atwood.schema.fields import Quantity, shown, wanted
from atwood.schema.problems import within

D = TypeVar("D", bound=Declared)

TIME, ALONG = "t", "u"
EXTREME = 1e60  # squares and products of masses, sizes and speeds must stay within a float's range
IN_RADIANS = ("rad", "rad/s")
FRACTION = re.compile(r"\s*(-?[0-9.]+) ?/ ?([0-9.]+) ?([^\W\d]\S*)\s*")  # as in "1/240 s"


@cache
def dimension_of(unit: str) -> Dimension:
    return parse_unit(unit).dimension


def check_unit(text: str, found: Type, unit: str) -> None:
    if found.boolean or not (found.any_dimension or found.dimension == dimension_of(unit)):
        fraction = FRACTION.fullmatch(text)
        if fraction and found.dimension**-1 == dimension_of(unit):
            mended = fraction.expand(r"\1 \3 / \2")
            raise InputError(f'{shown(text)} is {found.noun}, as the unit is below the line; write "{mended}"')
        raise InputError(f"{shown(text)} is {found.noun}; {wanted(unit)}")
    if found.cycles and unit in IN_RADIANS:
        raise InputError(f"{shown(text)} is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm")
    if found.angular and not found.cycles and unit == "Hz":
        raise InputError(f"{shown(text)} is a spin, which is 2π times a frequency; {wanted(unit)}")


def is_value(written: object, quantity: Quantity) -> bool:
    """Whether it is a float that is plainly within its bounds, or a pair of them."""
    if type(written) is float:
        usual = 1 / EXTREME < abs(written) < EXTREME or not written
        return usual and written > quantity.above and quantity.least <= written <= quantity.most
    return (
        type(written) is tuple
        and len(written) == 2
        and is_value(written[0], quantity)
        and is_value(written[1], quantity)
    )


def check_bounds(written: float | str, value: float, quantity: Quantity) -> None:
    least = max(quantity.least, 1 / EXTREME if quantity.above == 0 else -EXTREME)
    most = min(quantity.most, EXTREME)
    if value <= quantity.above:
        complaint = f"too small; give more than {quantity.above:g}"
    elif value < least:
        complaint = f"too small; give at least {least:g}"
    elif value > most:
        complaint = f"too large; give at most {most:g}"
    else:
        return
    raise InputError(f"{shown(written)} is {complaint} {quantity.unit}".rstrip())


class CurveFormula(str):
    """A field in `u` as it was written, with its expression, in which the parameters have become their values."""

    expression: ir.Expression


@dataclass
class CurveScope(Extended):
    """A scene's names and functions, and `u`."""

    outer: Mapping[str, Type]

    def functions(self) -> Mapping[str, Function]:
        return self.outer.functions() if isinstance(self.outer, Extended) else {}

    def explain(self, name: str) -> str | None:
        return self.outer.explain(name) if isinstance(self.outer, Extended) else None

    def __getitem__(self, name: str) -> Type:
        return Type() if name == ALONG else self.outer[name]

    def __iter__(self) -> Iterator[str]:
        return chain([ALONG], self.outer)

    def __len__(self) -> int:
        return 1 + len(self.outer)


def with_values(expression: ir.Expression, values: Mapping[str, float]) -> ir.Expression:
    if isinstance(expression, ir.Operation):
        return replace(expression, operands=tuple(with_values(each, values) for each in expression.operands))
    if isinstance(expression, ir.Variable) and expression.name != ALONG:
        return ir.Constant(values[expression.name])
    return expression


@dataclass
class Values:
    """The names that expressions may use: parameters, the time and measures. Only parameters have values."""

    scope: Mapping[str, Type]
    parameters: Mapping[str, float]
    fixed_by: dict[str, str] = field(default_factory=dict)
    """Each parameter that cannot change in a run, and a text that uses it."""
    _checked: dict[str, Checked] = field(default_factory=dict)
    _worked_out: dict[tuple[str, Quantity], float] = field(default_factory=dict)  # large scenes repeat their texts

    def check(self, text: str) -> Checked:
        if text not in self._checked:
            self._checked[text] = check_expression(text, self.scope)
        return self._checked[text]

    def rebound(self, parameters: Mapping[str, float]) -> "Values":
        """For other values of the same parameters. No text is checked a second time."""
        constants = {key: value for key, value in list(self._worked_out.items()) if not self._checked[key[0]].names}
        return Values(self.scope, parameters, {}, self._checked, constants)

    def resolve(self, declared: D) -> D:
        """A copy whose expressions are numbers. Those that may vary in time are checked and stay text."""
        changes = self.changes(declared, vars(declared))
        return declared.having(vars(declared) | changes) if changes else declared

    def changes(self, declared: Declared, names: Iterable[str]) -> dict[str, Any]:
        """The values of those of these fields that are not values already."""
        notes, fields, given = notes_of(type(declared)), vars(declared), declared.__pydantic_fields_set__
        changes = {}
        for name in names:
            if name in given and (value := fields[name]) is not None:
                note = notes.get(name)
                if isinstance(note, Quantity):
                    if not is_value(value, note):
                        with within(keys_of(type(declared))[name]):
                            changes[name] = self.numbers(value, note)
                elif isinstance(value, tuple):
                    with within(name):
                        changes[name] = tuple(map(self._resolve_item, range(len(value)), value))
                elif not isinstance(value, str) and isinstance(value, Declared):
                    with within(name):
                        changes[name] = self.resolve(value)
        return changes

    def _resolve_item(self, index: int, item: D) -> D:
        with within(index):
            return self.resolve(item)

    def numbers(self, value: Any, quantity: Quantity) -> Any:
        if not isinstance(value, (tuple, list)):
            return self.number(value, quantity)
        items = []
        for index, item in enumerate(value):
            with within(index):
                items.append(self.numbers(item, quantity))
        return tuple(items)

    def number(self, written: float | str, quantity: Quantity) -> float | str:
        if not isinstance(written, str):
            check_bounds(written, written, quantity)
            return float(written)
        if quantity.reads == ALONG:
            return self._curve_formula(written, quantity)
        if (written, quantity) in self._worked_out:
            return self._worked_out[written, quantity]
        checked = self.check(written)
        for name in sorted(name for name in checked.names if name not in self.parameters):
            if quantity.reads == "parameters" or (quantity.reads == "time" and name != TIME):
                allowed = "parameters" if quantity.reads == "parameters" else "t and parameters"
                raise InputError(f'{shown(written)} uses "{name}", which changes during a run; use only {allowed} here')
        check_unit(written, checked.type, quantity.unit)
        if quantity.reads != "parameters":
            return written
        self.fixed_by.update(dict.fromkeys(checked.names, written))
        value = evaluate(checked.expression, self.parameters)
        check_bounds(written, value, quantity)
        self._worked_out[written, quantity] = value
        return value

    def _curve_formula(self, written: str, quantity: Quantity) -> CurveFormula:
        checked = check_expression(written, CurveScope(self.scope))
        for name in sorted(checked.names - {ALONG, *self.parameters}):
            raise InputError(
                f'{shown(written)} uses "{name}", which changes during a run; use only u and parameters here'
            )
        if checked.type == Type() and ALONG in checked.names:
            raise InputError(f'{shown(written)} is a plain number; give it a length, as in "({written}) * 1 m"')
        check_unit(written, checked.type, quantity.unit)
        self.fixed_by.update(dict.fromkeys(checked.names - {ALONG}, written))
        formula = CurveFormula(written)
        formula.expression = with_values(checked.expression, self.parameters)
        return formula
