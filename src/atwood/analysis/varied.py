"""The parameters that a search may change: where each starts, and how far it may go."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from atwood.analysis.estimates import amount
from atwood.analysis.work import Array
from atwood.base.errors import InputError
from atwood.scene.model import Model
from atwood.scene.parameters import Parameters, unit_of
from atwood.schema.fields import NotANumber, Quantity, number, shown
from atwood.schema.problems import FieldError, within
from atwood.schema.values import Values

Range = tuple[float | str, float | str]
Vary = str | Iterable[str] | Mapping[str, Range | None]

MOST_VARIED = 100


@dataclass(frozen=True)
class Varied:
    names: list[str]
    units: list[str]
    start: Array
    low: Array
    high: Array

    @property
    def is_bounded(self) -> bool:
        return bool(np.isfinite(self.high - self.low).all())

    def check_bounded(self) -> None:
        for name in np.compress(np.isinf(self.high - self.low), self.names):
            raise FieldError(("vary", str(name)), 'this search needs its range; give the parameter a "min" and a "max"')

    def sizes(self, point: Array) -> Array:
        """What a change of each is large or small against."""
        span = self.high - self.low
        size = np.maximum(abs(point), np.where(np.isfinite(span), span / 100, abs(self.start) / 10))
        return np.minimum(np.where(size > 0, size, 1.0), span)

    def named(self, point: Array) -> dict[str, float]:
        return dict(zip(self.names, point.tolist(), strict=True))

    def spelt(self, point: Array) -> str:
        return ", ".join(f"{name} = {amount(point[k], self.units[k])}" for k, name in enumerate(self.names))

    def at_bounds(self, point: Array) -> list[str]:
        """A note for each that has ended at the edge of its range."""
        return [
            f"{name} is at its {side}, {amount(edge[k], self.units[k])}; a wider range may do better"
            for k, name in enumerate(self.names)
            for side, edge in (("min", self.low), ("max", self.high))
            if abs(point[k] - edge[k]) <= 1e-9 * self.sizes(point)[k]
        ]


def value_of(model: Model, given: object, unit: str) -> float:
    """In SI, of a number or an expression that must be in this unit."""
    try:
        written = number(given)
    except NotANumber as error:
        raise InputError(error.reason(unit)) from None
    return float(Values(model.scope, model.parameters.values).number(written, Quantity("", unit)))


def names_of(field: str, given: object, example: str, most: int) -> list[str]:
    """One text, or a list of several that differ."""
    names = [given] if isinstance(given, str) else list(given) if isinstance(given, Iterable) else []
    if not names or not all(isinstance(name, str) for name in names):
        raise FieldError(field, f'{shown(given)} does not fit; give a list of one or more, such as ["{example}"]')
    if len(names) > most:
        raise FieldError(field, f"that is {len(names):,} of them; give at most {most:,}")
    for name in (name for place, name in enumerate(names) if name in names[:place]):
        raise FieldError(field, f"{shown(name)} comes twice; remove one")
    return names


def varied_of(parameters: Parameters, vary: Vary) -> Varied:
    """A range that is given narrows the parameter's own, from its `min` to its `max`."""
    names, edges = names_of("vary", vary, next(iter(parameters.values), "length"), MOST_VARIED), []
    for name in names:
        with within("vary"):
            parameters.like(name, 0)
        if parameters.types[name].boolean:
            raise FieldError(("vary", name), "it is a condition, which cannot change by degrees; set it instead")
        declared, given = parameters.declared[name], vary[name] if isinstance(vary, Mapping) else None
        if given is not None and not (isinstance(given, tuple | list) and len(given) == 2):
            raise FieldError(("vary", name), f'{shown(given)} is not a range; give its ends, such as ("1 m", "2 m")')
        lows, highs = zip((declared.min, declared.max), given or (None, None), strict=True)
        low = max((parameters.like(name, each) for each in lows if each is not None), default=-math.inf)
        high = min((parameters.like(name, each) for each in highs if each is not None), default=math.inf)
        if not low < high:
            raise FieldError(("vary", name), f"it has no room between {low:g} and {high:g}; widen its range")
        edges.append((low, high))
    least, greatest = np.array(edges).T
    start = np.clip([parameters.values[name] for name in names], least, greatest)
    return Varied(names, [unit_of(parameters.types[name]) for name in names], start, least, greatest)
