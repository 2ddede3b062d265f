"""A whole run at once, sampled at even times."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import SimulationError
from atwood.base.files import as_path, save
from atwood.base.rounding import round_up
from atwood.kernel.records import BodyType
from atwood.scene.model import Model
from atwood.scene.parameters import Parameters
from atwood.scene.scene import Scene
from atwood.schema.fields import NotANumber, Quantity, number, shown
from atwood.schema.problems import FieldError, within
from atwood.schema.values import TIME, Values
from atwood.simulation import notebook
from atwood.simulation.animation import animated, video_format
from atwood.simulation.checking import FAILS, error_bounds, finer_scene
from atwood.simulation.clock import sample_times
from atwood.simulation.columns import Columns
from atwood.simulation.plot import plot_format, plotted
from atwood.simulation.quiet import Quiet
from atwood.simulation.simulation import Simulation

MOST_SUBSTEPS = 1e13
HOUR_OF_STEPS = 1e9  # times the moving bodies, of which up to 100 count
SUITED_STEPS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Run(Columns):
    """The samples of a run in SI: `run["t"]`, and an array for each measure."""

    warnings: list[str]
    """Where the run had to give up accuracy. Empty if it never did."""
    indeterminate: list[str]
    """The measures that statics does not settle: each is one of many sets of reactions that balance."""
    errors: Mapping[str, NDArray[np.float64]]
    """For each measure, a bound on the error of each sample. Empty unless the run was made with `check`."""
    _scene: Scene
    _settings: Mapping[str, float | str]

    def __repr__(self) -> str:
        return f"<Run: {len(self[TIME])} samples of {', '.join(self)}>"

    def _repr_html_(self) -> str:
        open_measures = [f"note: statics does not settle {name}" for name in self.indeterminate]
        remarks = [*(f"warning: {warning}" for warning in self.warnings), *open_measures]
        first = list(self)[1 : notebook.MOST_COLUMNS]
        return notebook.page(
            remarks,
            notebook.table(self),
            notebook.plot(lambda: self._plotted("png", first)),
            notebook.motion(self._again(), float(self[TIME][-1])),
        )

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG or SVG of the measures against time, with a panel for each unit. It needs matplotlib."""
        file = as_path(path)
        save(file, self._plotted(plot_format(file), list(self)[1:]))

    def animate(
        self,
        path: str | os.PathLike[str],
        *,
        speed: float | str | None = None,
        width: int = 640,
        height: int = 400,
        labels: bool = True,
    ) -> None:
        """Write the motion as a GIF or an MP4. It needs matplotlib, and for an MP4 ffmpeg.

        It plays at `speed` times real time: by default 1, or what makes it last from 1 to 20 s.
        """
        file = as_path(path)
        save(file, animated(self._again(), float(self[TIME][-1]), video_format(file), speed, width, height, labels))

    def _plotted(self, kind: str, measures: list[str]) -> bytes:
        return plotted(kind, self.title, self[TIME], {name: self[name] for name in measures}, self.units)

    def _again(self) -> Simulation:
        """The same steps give the same bits, so a run keeps its start in place of its frames."""
        return Quiet(self._scene, self._settings)


def simulate(
    scene: Scene,
    until: float | str,
    every: float | str | None = None,
    measure: str | Iterable[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    *,
    progress: Callable[[float], object] | None = None,
    check: bool = False,
) -> Run:
    """Run a scene up to the time `until`, sampling measures (any expressions) each `every` seconds.

    By default it samples the pose of each moving body at every step. `progress` is told the share done, now and then.
    With `check`, a second and finer run gives the `errors`.
    """
    return (checked if check else record)(Simulation(scene, parameters), until, every, measure, progress)


def checked(
    simulation: Simulation,
    until: float | str,
    every: float | str | None,
    measure: str | Iterable[str] | None,
    progress: Callable[[float], object] | None,
) -> Run:
    """As `record`, and then again more finely, to bound the errors."""
    report = progress or (lambda _: None)
    run = record(simulation, until, every, measure, lambda share: report(share / 3))
    engine, names = simulation._engine, list(run)[1:]
    start, end = run[TIME][[0, -1]]
    try:
        finer = Quiet(finer_scene(engine.model), simulation._settings)._engine
        readings = [finer.reading(name) for name in names]
        fine = finer.sample(
            run[TIME], readings, lambda time: report((1 + 2 * (time - start) / (end - start or 1)) / 3)
        )[0]
    except SimulationError as error:
        raise SimulationError(f"{FAILS}: {error}") from None
    report(1.0)
    columns = zip(names, fine.T, strict=True)
    return replace(
        run, errors={name: error_bounds(engine, run.units[name], run[name], other) for name, other in columns}
    )


def record(
    simulation: Simulation,
    until: float | str,
    every: float | str | None,
    measure: str | Iterable[str] | None,
    progress: Callable[[float], object] | None,
) -> Run:
    """Sample a simulation from its present time. It is left at the last macro step that is not after `until`."""
    engine, start, end = simulation._engine, simulation.time, end_time(simulation, "until", until)
    model = engine.model
    gap = seconds(model, model.parameters, "every", model.step if every is None else every, Quantity("", "s", above=0))
    names = measure_names(model, measure)
    readings = {name: reading for name in names if (reading := engine.reading(name)) and name != TIME}
    refuse_hours(model, "until", until, end - start)
    times = sample_times(start, end, gap, len(readings))
    report = progress or (lambda _: None)
    values, indeterminate = engine.sample(
        times, list(readings.values()), lambda time: report((time - start) / (end - start or 1))
    )
    report(1.0)
    return Run(
        {TIME: times} | {name: np.ascontiguousarray(column) for name, column in zip(readings, values.T, strict=True)},
        model.document.title,
        {TIME: "s"} | {name: reading.unit for name, reading in readings.items()},
        simulation.warnings,
        [name for name, flag in zip(readings, indeterminate, strict=True) if flag],
        {},
        Scene._holding(model.document),
        dict(simulation._settings),
    )


def end_time(simulation: Simulation, name: str, given: object) -> float:
    model = simulation._engine.model
    return time_after(model, model.parameters, simulation.time, name, given)


def time_after(model: Model, parameters: Parameters, start: float, name: str, given: object) -> float:
    end = seconds(model, parameters, name, given, Quantity("", "s", least=0))
    if end < start:
        raise FieldError(name, f"{shown(given)} is before the saved time, {start!r} s; give a later time, from t = 0")
    if (end - start) / model.step * model.substeps > MOST_SUBSTEPS:
        refuse_length(model, name, given, end - start)
    return end


def refuse_hours(model: Model, name: str, given: object, span: float) -> None:
    """Only at the default step: a scene that gives its own has asked for the wait."""
    moving = sum(part.type != BodyType.FIXED for part in model.lowered.parts)
    if not model.document.world.step and span / model.step * min(moving, 100) > HOUR_OF_STEPS:
        refuse_length(model, name, given, span)


def refuse_length(model: Model, name: str, given: object, span: float) -> NoReturn:
    raise FieldError(
        name,
        f'{shown(given)} is {span / model.step * model.substeps:.3g} substeps away; give the world a longer "step", '
        f'such as "{round_up(span / SUITED_STEPS):g} s", or the run will take hours',
    )


def seconds(model: Model, parameters: Parameters, name: str, given: object, quantity: Quantity) -> float:
    try:
        written = number(given)
    except NotANumber as error:
        raise FieldError(name, error.reason("s")) from None
    with within(name):
        return float(Values(model.scope, parameters.values).number(written, quantity))


def measure_names(model: Model, measure: str | Iterable[str] | None) -> Iterable[str]:
    names = default_measures(model) if measure is None else measure
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else names


def default_measures(model: Model) -> list[str]:
    moving = (part for _, part in model.bodies.values() if part.type != BodyType.FIXED)
    return [
        f"{part.name}.{measure}" for part in moving for measure in ("x", "y", "angle")[: 2 if part.pointlike else 3]
    ]
