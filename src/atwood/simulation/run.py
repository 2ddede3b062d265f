"""A whole run at once, sampled at even times."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.base.files import save
from atwood.kernel.records import Mobility
from atwood.scene.model import Model
from atwood.scene.scene import Scene
from atwood.schema.fields import Quantity, number, shown
from atwood.schema.problems import FieldError, choices, within
from atwood.schema.values import TIME, Values
from atwood.simulation.clock import sample_times
from atwood.simulation.simulation import Simulation

MOST_SUBSTEPS = 1e13


class UnknownColumn(InputError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False, repr=False)
class Run(Mapping[str, NDArray[np.float64]]):
    """The samples of a run in SI: `run["t"]`, and an array for each measure."""

    _columns: Mapping[str, NDArray[np.float64]]
    title: str
    units: Mapping[str, str]
    warnings: list[str]
    """Where the run had to give up accuracy. Empty if it never did."""
    indeterminate: list[str]
    """The measures that statics does not settle: each is one of many sets of reactions that balance."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        if name not in self._columns:
            raise UnknownColumn(f"{shown(name)} was not measured in this run; {choices(str(name), self._columns)}")
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"<Run: {len(self[TIME])} samples of {', '.join(self)}>"

    def heading(self, name: str) -> str:
        return f"{name} [{self.units[name] or 1}]"

    def csv(self) -> str:
        """One header row, then numbers that read back exactly."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        # A spreadsheet would run a cell that starts with one of these; the apostrophe keeps it text.
        writer.writerow(
            "'" * heading.lstrip().startswith(tuple("=+-@")) + heading for heading in map(self.heading, self)
        )
        writer.writerows(zip(*(column.tolist() for column in self.values()), strict=True))
        return text.getvalue()

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        save(path, self.csv().encode())


def simulate(
    scene: Scene,
    until: float | str,
    every: float | str | None = None,
    measure: str | Iterable[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    *,
    progress: Callable[[float], object] | None = None,
) -> Run:
    """Run a scene up to the time `until`, sampling measures (any expressions) each `every` seconds.

    By default it samples the pose of each moving body at every step. `progress` is told the share done, now and then.
    """
    simulation = Simulation(scene, parameters)
    engine, start = simulation._engine, simulation.time
    model = engine.model
    end = seconds(
        model, "until", until, Quantity("", "s", least=start, most=start + MOST_SUBSTEPS * engine.world["substep"])
    )
    gap = seconds(model, "every", model.step if every is None else every, Quantity("", "s", above=0))
    names = default_measures(model) if measure is None else measure
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    readings = {name: reading for name in names if (reading := engine.reading(name)) and name != TIME}
    times = sample_times(start, end, gap, len(readings))
    report = progress or (lambda _: None)
    values, indeterminate = engine.sample(
        times, list(readings.values()), lambda time: report((time - start) / (end - start or 1))
    )
    report(1.0)
    return Run(
        {TIME: times} | {name: np.ascontiguousarray(column) for name, column in zip(readings, values.T, strict=True)},
        scene.title,
        {TIME: "s"} | {name: reading.unit for name, reading in readings.items()},
        simulation.warnings,
        [name for name, flag in zip(readings, indeterminate, strict=True) if flag],
    )


def seconds(model: Model, name: str, given: object, quantity: Quantity) -> float:
    try:
        written = number(given)
    except ValueError as error:
        raise FieldError(name, str(error).replace("30 cm", "2 s")) from None
    with within(name):
        return float(Values(model.scope, model.parameters.values).number(written, quantity))


def default_measures(model: Model) -> list[str]:
    moving = (part for _, part in model.bodies.values() if part.mobility != Mobility.FIXED)
    return [
        f"{part.name}.{measure}" for part in moving for measure in ("x", "y", "angle")[: 2 if part.pointlike else 3]
    ]
