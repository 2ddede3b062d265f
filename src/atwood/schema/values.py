"""Gives fields their values: checks each expression's names and unit, evaluates it, and checks its bounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from atwood.base.errors import InputError
from atwood.base.units import Dimension, parse_unit
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import Checked, Type, check_expression
from atwood.schema.declared import Declared, notes_of
from atwood.schema.fields import Quantity, shown
from atwood.schema.problems import within

D = TypeVar("D", bound=Declared)

TIME = "t"
ANGULAR = {"rad": ("an angle", "30 deg"), "rad/s": ("a spin", "3 rad/s"), "N*m": ("a torque", "2 N*m")}


@cache
def dimension_of(unit: str) -> Dimension:
    return parse_unit(unit).dimension


def check_unit(text: str, found: Type, unit: str) -> None:
    dimension = dimension_of(unit)
    noun, example = ANGULAR.get(unit, (dimension.noun, f"2 {unit}" if unit else "0.5"))
    if found.boolean or not (found.any_dimension or found.dimension == dimension):
        raise InputError(f'{shown(text)} is {found.noun}; give {noun}, such as "{example}"')
    if found.cycles and unit == "rad/s":
        raise InputError(f"{shown(text)} is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm")


def check_bounds(written: float | str, value: float, quantity: Quantity) -> None:
    unit = f" {quantity.unit}".rstrip()
    if value <= quantity.above:
        raise InputError(f"{shown(written)} is too small; give more than {quantity.above:g}{unit}")
    if value < quantity.least:
        raise InputError(f"{shown(written)} is too small; give at least {quantity.least:g}{unit}")
    if value > quantity.most:
        raise InputError(f"{shown(written)} is too large; give at most {quantity.most:g}{unit}")


@dataclass
class Values:
    """The names that expressions may use: parameters, the time and measures. Only parameters have values."""

    scope: Mapping[str, Type]
    parameters: Mapping[str, float]
    fixed_by: dict[str, str] = field(
        default_factory=dict
    )  # a parameter that cannot change in a run, and a text using it
    _checked: dict[str, Checked] = field(default_factory=dict)

    def check(self, text: str) -> Checked:
        if text not in self._checked:
            self._checked[text] = check_expression(text, self.scope)
        return self._checked[text]

    def resolve(self, declared: D) -> D:
        """A copy whose expressions are numbers. Those that may vary in time are checked and stay text."""
        notes, changes = notes_of(type(declared)), {}
        for name, value in declared.__dict__.items():
            if value is not None and name in declared.model_fields_set:
                note = notes.get(name)
                with within(name):
                    if isinstance(note, Quantity):
                        changes[name] = self.numbers(value, note)
                    elif isinstance(value, Declared):
                        changes[name] = self.resolve(value)
        return declared.model_copy(update=changes)

    def numbers(self, value: Any, quantity: Quantity) -> Any:
        if not isinstance(value, tuple | list):
            return self.number(value, quantity)
        items = []
        for index, item in enumerate(value):
            with within(f"[{index}]"):
                items.append(self.numbers(item, quantity))
        return tuple(items)

    def number(self, written: float | str, quantity: Quantity) -> float | str:
        if not isinstance(written, str):
            check_bounds(written, written, quantity)
            return float(written)
        checked = self.check(written)
        for name in sorted(checked.names - self.parameters.keys()):
            if quantity.reads == "parameters" or (quantity.reads == "time" and name != TIME):
                allowed = "parameters" if quantity.reads == "parameters" else "t and parameters"
                raise InputError(f'{shown(written)} uses "{name}", which changes during a run; use only {allowed} here')
        check_unit(written, checked.type, quantity.unit)
        if quantity.reads != "parameters":
            return written
        self.fixed_by.update(dict.fromkeys(checked.names, written))
        value = evaluate(checked.expression, self.parameters)
        check_bounds(written, value, quantity)
        return value
