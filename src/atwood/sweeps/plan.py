"""What a sweep is to run. Whatever would spoil every run is refused here, before any starts."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.scene.parameters import Parameters, Settings, unit_of
from atwood.scene.scene import Scene
from atwood.schema.fields import number, shown
from atwood.schema.problems import FieldError, within
from atwood.simulation.clock import meant
from atwood.simulation.run import measure_names, time_after
from atwood.simulation.simulation import check_arguments

MOST_RUNS = 1_000_000

Grid = Mapping[str, Iterable[float | str]]
Rows = Sequence[Settings]


class Evenly(NamedTuple):
    """So many values from one to another, with both."""

    start: float | str
    stop: float | str
    number: int


@dataclass(frozen=True)
class Plan:
    """A run for each combination of the varied values. Rows count through them with the last changing fastest."""

    scene: Scene
    varied: dict[str, list[float]]
    settings: Settings
    until: float | str
    measures: list[str]
    units: dict[str, str]
    version: str
    listed: bool = False  # the varied values make a list of rows, and not a grid
    times: NDArray[np.float64] | None = None  # when to read the measures, if not only at the end
    stop: str | None = None  # a condition that ends a run sooner

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.varied.values()))[: 1 if self.listed else None]

    @property
    def runs(self) -> int:
        return math.prod(self.shape)

    def settings_of(self, row: int) -> Settings:
        settings = dict(self.settings)
        if self.listed:
            return settings | {name: values[row] for name, values in self.varied.items()}
        for name, values in reversed(self.varied.items()):
            row, place = divmod(row, len(values))
            settings[name] = values[place]
        return settings

    def key(self) -> str:
        """A hash of all that was asked."""
        asked = self.scene.to_dict(), self.varied, sorted(self.settings.items()), self.until, self.measures
        return hashlib.sha256(json.dumps([*asked, self.listed, self.stop, self.version]).encode()).hexdigest()


def planned(
    scene: Scene,
    vary: Grid | Rows,
    until: float | str,
    measure: str | Iterable[str] | None,
    parameters: Settings | None,
    stop: str | None = None,
) -> Plan:
    check_arguments(scene, parameters)
    listed = isinstance(vary, list | tuple) and bool(vary) and all(isinstance(row, Mapping) for row in vary)
    vary = columns_of(vary) if listed and not isinstance(vary, Mapping) else vary
    if not (isinstance(vary, Mapping) and vary):
        remedy = 'give a dict, such as {"m1": [1, 2, "3 kg"]}, or a list of rows, such as [{"m1": 1}, {"m1": 2}]'
        raise FieldError("vary", f"{shown(vary)} does not fit; {remedy}")
    model = scene._model()
    usual = model.parameters.under({**model.parameters.settings, **(parameters or {})})
    varied = {name: values_of(usual, name, given) for name, given in vary.items()}
    for name in varied.keys() & (parameters or {}):
        raise FieldError(("parameters", name), "it is both set and varied; remove one")
    check_count((max if listed else math.prod)(list(map(len, varied.values()))))
    time_after(model, usual, model.document.state.time if model.document.state else 0.0, "until", until)
    units = {name: unit_of(usual.types[name]) for name in varied}
    measures = {name: model.measure(name)[1] for name in measure_names(model, measure)}
    measures = {name: unit for name, unit in measures.items() if name not in varied}  # those have their columns
    if stop is not None:
        with within("stop"):
            model.condition(stop)
    own = Scene._holding(model.document, model)  # the user's may be edited while this runs
    return Plan(
        own,
        varied,
        usual.settings,
        number(until),
        list(measures),
        units | measures,
        version("atwood"),
        listed,
        None,
        stop,
    )


def columns_of(rows: Rows) -> Grid:
    for index, row in enumerate(rows):
        for name in sorted(row.keys() ^ rows[0].keys(), key=str):
            raise FieldError(("vary", index), f"only one of it and the first has {shown(name)}; give each row the same")
    return {name: [row[name] for row in rows] for name in rows[0]}


def values_of(parameters: Parameters, name: str, given: Iterable[float | str]) -> list[float]:
    """In SI. One that is out of range fails in its own row, since the range may depend on the other parameters."""
    if isinstance(given, Evenly):
        return spaced(name, parameters.like(name, given.start), parameters.like(name, given.stop), given.number)
    try:
        written = [] if isinstance(given, str | bytes | Mapping) else list(islice(given, MOST_RUNS + 1))
    except TypeError:
        written = []
    if not written:
        raise FieldError(("vary", name), f'{shown(given)} is not a list of values; give one, such as [1, 2, "3 kg"]')
    check_count(len(written))
    return [parameters.like(name, value) for value in written]


def spaced(name: str, start: float, stop: float, count: int) -> list[float]:
    """Each is rounded once, so that the middle of 0.1 and 0.5 is 0.3."""
    check_count(count)
    if count < 1 + (start != stop):
        raise FieldError(("vary", name), f"a count of {count} cannot include both ends; give 2 or more")
    first, gap = meant(start), (meant(stop) - meant(start)) / max(count - 1, 1)
    scale = math.lcm(first.denominator, gap.denominator)
    whole_first, whole_gap = int(first * scale), int(gap * scale)
    return [(whole_first + index * whole_gap) / scale for index in range(count)]


def check_count(runs: int) -> None:
    if runs > MOST_RUNS:
        raise InputError(f"vary: that is more than {MOST_RUNS:,} runs; give fewer values, or make several sweeps")
