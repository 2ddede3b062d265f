"""Works out the parameters, each after those that it uses."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import product

from atwood.base.errors import InputError
from atwood.base.text import plain_name
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import Checked, Type, check_expression, names_in
from atwood.lusine.ir import Constant, Expression
from atwood.scene.document import Parameter
from atwood.schema.fields import number, shown
from atwood.schema.problems import FieldError, choices, within
from atwood.schema.values import check_unit

Settings = Mapping[str, float | str]


class Parameters:
    """The declared parameters, with some of them set to other values of the same unit."""

    def __init__(self, declared: Mapping[str, Parameter], settings: Settings) -> None:
        self.declared = declared
        # A text uses only those already worked out, but any other may be what a slip was meant to be.
        self.types = dict.fromkeys(declared, Type())
        self._defaults: dict[str, Expression] = {}  # each after those that it uses
        for name in self._order({}):
            with within("parameters", name):
                checked = self._check(declared[name].value)
            self.types[name], self._defaults[name] = replace(checked.type, any_dimension=False), checked.expression
        self._limits: list[tuple[str, str, Expression]] = []
        for name, bound in product(declared, ("min", "max")):
            if (limit := getattr(declared[name], bound)) is not None:
                with within("parameters", name, bound):
                    self._limits.append((name, bound, self._in_place_of(name, limit)))
        self._work_out(settings)
        for name in declared:
            self.uncertainty(name)

    def under(self, settings: Settings) -> "Parameters":
        """The same with other settings. What is declared is not checked again."""
        other = object.__new__(Parameters)
        vars(other).update(vars(self))
        other._work_out(settings)
        return other

    def like(self, name: str, written: object) -> float:
        """The value of something that stands for the parameter, within its range or not. A bare number is in SI."""
        setting = self._setting(name, written)
        with within("parameters", name):
            return self._like(name, setting)

    def uncertainty(self, name: str) -> float:
        """Zero if it has none."""
        if (written := self.declared[name].uncertainty) is None:
            return 0.0
        with within("parameters", name, "uncertainty"):
            if self.types[name].boolean:
                raise InputError("a condition cannot have one; remove it")
            if (spread := self._like(name, written)) < 0:
                raise InputError(f"{shown(written)} is below zero; give one standard deviation")
        return spread

    def _work_out(self, settings: Settings) -> None:
        settings = {plain_name(name): value for name, value in settings.items()}
        self.settings = settings = {name: self._setting(name, value) for name, value in settings.items()}
        self.values = values = dict.fromkeys(self.declared, 0.0)
        for name in self._order(settings) if str in map(type, settings.values()) else self._defaults:
            with within("parameters", name):
                given = settings.get(name)
                values[name] = evaluate(self._defaults[name], values) if given is None else self._like(name, given)
        for name, bound, limit in self._limits:
            self._check_limit(name, bound, limit)

    def _setting(self, name: str, value: object) -> float | str:
        if name not in self.declared:
            raise InputError(f"there is no parameter {shown(name)}; {choices(str(name), self.declared)}")
        try:
            return number(value)
        except ValueError as error:
            raise FieldError(("parameters", name), str(error)) from None

    def _order(self, settings: Settings) -> list[str]:
        uses = {}
        for name, parameter in self.declared.items():
            with within("parameters", name):
                texts = [text for text in (parameter.value, settings.get(name)) if isinstance(text, str)]
                uses[name] = sorted({used for text in texts for used in names_in(text) if used in self.declared})
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            loop = error.args[1][::-1]
            reason = f"it depends on itself ({' uses '.join(loop)}); give one of these a plain value"
            raise FieldError(("parameters", loop[0]), reason) from None

    def _check(self, written: float | str) -> Checked:
        if not isinstance(written, str):
            return Checked(Constant(written), Type(), frozenset())
        return check_expression(written, self.types)

    def _like(self, name: str, written: float | str) -> float:
        if isinstance(written, str) or self.types[name].boolean:
            return evaluate(self._in_place_of(name, written), self.values)
        return float(written)

    def _in_place_of(self, name: str, written: float | str) -> Expression:
        checked, own = self._check(written), self.types[name]
        if own.boolean:
            if not (checked.type.boolean or written in (0, 1)):
                raise InputError(f'{shown(written)} is not a condition; give "true" or "false", in quotes')
        elif isinstance(written, str):
            check_unit(written, checked.type, unit_of(own))
        return checked.expression

    def _check_limit(self, name: str, bound: str, limit: Expression) -> None:
        with within("parameters", name, bound):
            edge = evaluate(limit, self.values)
        side, sign = ("below", -1) if bound == "min" else ("above", 1)
        if sign * (self.values[name] - edge) > 1e-15 * abs(edge):
            parameter = self.declared[name]
            written, edge_written = shown(self.settings.get(name, parameter.value)), shown(getattr(parameter, bound))
            reason = f"{written} is {side} its {bound} of {edge_written}; stay within it, or change it"
            raise FieldError(("parameters", name), reason)


def unit_of(own: Type) -> str:
    symbol = own.dimension.symbol
    if symbol == "1/s":
        return "Hz" if own.cycles else "rad/s"
    return "rad" if own.angular and not own.cycles and not symbol else symbol
