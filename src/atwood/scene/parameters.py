"""Works out the parameters, each after those that it uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from atwood.base.errors import InputError
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import Checked, Type, check_expression, names_in
from atwood.lusine.ir import Constant
from atwood.scene.document import Parameter
from atwood.schema.fields import number, shown
from atwood.schema.problems import FieldError, choices, within
from atwood.schema.values import check_unit

Settings = Mapping[str, float | str]


@dataclass
class Parameters:
    """The declared parameters, with some of them set to other values of the same unit."""

    declared: Mapping[str, Parameter]
    settings: Settings
    types: dict[str, Type] = field(default_factory=dict)
    values: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.settings = {name: self._setting(name, value) for name, value in self.settings.items()}
        # A text uses only those already worked out, but any other may be what a slip was meant to be.
        self.types = dict.fromkeys(self.declared, Type())
        for name in self._order():
            with within(f"parameters.{name}"):
                checked = self._check(self.declared[name].value)
                self.types[name] = replace(checked.type, any_dimension=False)
                if name in self.settings:
                    self.values[name] = self._like(name, self.settings[name])
                else:
                    self.values[name] = evaluate(checked.expression, self.values)
        for name in self.declared:
            with within(f"parameters.{name}"):
                self._check_range(name)
        self.values = {name: self.values[name] for name in self.declared}

    def _setting(self, name: str, value: object) -> float | str:
        if name not in self.declared:
            raise InputError(f"there is no parameter {shown(name)}; {choices(str(name), self.declared)}")
        try:
            return number(value)
        except ValueError as error:
            raise FieldError(f"parameters.{name}", str(error)) from None

    def _order(self) -> list[str]:
        uses = {}
        for name, parameter in self.declared.items():
            with within(f"parameters.{name}"):
                texts = [text for text in (parameter.value, self.settings.get(name)) if isinstance(text, str)]
                uses[name] = sorted({used for text in texts for used in names_in(text) if used in self.declared})
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            loop = error.args[1][::-1]
            reason = f"it depends on itself ({' uses '.join(loop)}); give one of these a plain value"
            raise FieldError(f"parameters.{loop[0]}", reason) from None

    def _check(self, written: float | str) -> Checked:
        if not isinstance(written, str):
            return Checked(Constant(written), Type(), frozenset())
        return check_expression(written, self.types)

    def _like(self, name: str, written: float | str) -> float:
        """The value of something that stands for the parameter. A bare number is in SI."""
        checked, own = self._check(written), self.types[name]
        if own.boolean:
            if not (checked.type.boolean or written in (0, 1)):
                raise InputError(f'{shown(written)} is not a condition; give "true" or "false", in quotes')
        elif isinstance(written, str):
            check_unit(written, checked.type, unit_of(own))
        return evaluate(checked.expression, self.values)

    def _check_range(self, name: str) -> None:
        parameter, value = self.declared[name], self.values[name]
        written = shown(self.settings.get(name, parameter.value))
        for bound, limit, sign in (("min", parameter.min, -1), ("max", parameter.max, 1)):
            if limit is None:
                continue
            with within(bound):
                edge = self._like(name, limit)
            if sign * (value - edge) > 1e-15 * abs(edge):
                side = "below" if sign < 0 else "above"
                raise InputError(f"{written} is {side} its {bound} of {shown(limit)}; stay within it, or change it")


def unit_of(own: Type) -> str:
    symbol = own.dimension.symbol
    if symbol == "1/s":
        return "Hz" if own.cycles else "rad/s"
    return "rad" if own.angular and not own.cycles and not symbol else symbol
