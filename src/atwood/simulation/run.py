"""A whole run at once, sampled as it goes."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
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
from atwood.simulation.clock import MOST_SAMPLES, check_samples, sample_times
from atwood.simulation.columns import Columns, table_of
from atwood.simulation.plot import plot_format, plotted
from atwood.simulation.quiet import Quiet
from atwood.simulation.simulation import Simulation

MOST_SUBSTEPS = 1e13
HOUR_OF_STEPS = 1e9  # times the moving bodies, of which up to 100 count
SUITED_STEPS = 10_000
LATER = 1e-3  # of a run's length
SECONDS = Quantity("", "s")


@dataclass(frozen=True, eq=False, repr=False)
class Run(Columns):
    """The samples of a run in SI: `run["t"]`, and an array for each measure."""

    warnings: list[str]
    """Where the run had to give up accuracy. Empty if it never did."""
    indeterminate: list[str]
    """The measures that statics does not settle: each is one of many sets of reactions that balance."""
    errors: Mapping[str, NDArray[np.float64]]
    """For each measure, a bound on the error of each sample. Empty unless the run was made with `check`."""
    stopped: bool
    """Whether its `stop` came to hold. That moment is then the last sample."""
    _scene: Scene
    _settings: Mapping[str, float | str]

    def __repr__(self) -> str:
        return f"<Run: {len(self[TIME])} samples of {', '.join(self)}>"

    def __str__(self) -> str:
        return table_of(self, given=1, saver="save_csv").rstrip()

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
    until: float | str | None = None,
    every: float | str | None = None,
    measure: str | Iterable[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    *,
    times: Iterable[float | str] | None = None,
    stop: str | None = None,
    progress: Callable[[float], object] | None = None,
    check: bool = False,
) -> Run:
    """Run a scene up to the time `until`, sampling measures (any expressions) each `every` seconds, or at `times`.

    By default it samples the pose of each moving body at every step. It ends early at the first moment when the
    condition `stop` holds. A summary that has no value yet is NaN. `progress` is told the share done, now and then.
    With `check`, a second and finer run gives the `errors`.
    """
    return (checked if check else record)(Simulation(scene, parameters), until, every, measure, progress, times, stop)


def checked(
    simulation: Simulation,
    until: float | str | None,
    every: float | str | None,
    measure: str | Iterable[str] | None,
    progress: Callable[[float], object] | None,
    times: Iterable[float | str] | None = None,
    stop: str | None = None,
) -> Run:
    """As `record`, and then again more finely, to bound the errors."""
    report = progress or (lambda _: None)
    engine = simulation._engine
    names = list(measure_names(engine.model, measure))
    simulation._ask(names, stop)
    resumed = simulation.snapshot() if engine.model.document.state else None
    run = record(simulation, until, every, names, lambda share: report(share / 3), times, stop)
    names, moments = list(run)[1:], run[TIME].copy()
    if run.stopped:  # the finer run stops a little sooner or later
        moments[-1] += max(engine.model.step, LATER * moments[-1])
    try:
        finer = Quiet(finer_scene(engine.model), simulation._settings)
        if resumed:
            finer._inherit(resumed)
        fine = record(finer, None, None, names, lambda share: report((1 + 2 * share) / 3), moments, stop)
    except SimulationError as error:
        raise SimulationError(f"{FAILS}: {error}") from None
    rows = np.minimum(np.arange(len(moments)), len(fine[TIME]) - 1)
    return replace(
        run, errors={name: error_bounds(engine, run.units[name], run[name], fine[name][rows]) for name in names}
    )


def record(
    simulation: Simulation,
    until: float | str | None,
    every: float | str | None,
    measure: str | Iterable[str] | None,
    progress: Callable[[float], object] | None,
    times: Iterable[float | str] | None = None,
    stop: str | None = None,
) -> Run:
    """Sample a simulation from its present time. It is left at the last macro step that is not after its end."""
    engine, start = simulation._engine, simulation.time
    model = engine.model
    if until is None and times is None:
        raise FieldError("until", "missing; give the time at which the run ends, or the `times` to sample")
    if every is not None and times is not None:
        raise FieldError("every", "it has `times` already; give one or the other")
    moments = None if times is None else given_times(model, start, times)
    end = moments[-1] if until is None and moments is not None else end_time(simulation, "until", until)
    gap = seconds(model, model.parameters, "every", model.step if every is None else every, Quantity("", "s", above=0))
    names = list(measure_names(model, measure))
    simulation._ask(names, stop)
    readings = {name: engine.reading(name) for name in names if name != TIME}
    refuse_hours(model, "times" if until is None else "until", float(end) if until is None else until, end - start)
    if moments is None:
        moments = sample_times(start, end, gap, len(readings))
    elif moments[-1] > end:
        raise FieldError("times", f"{moments[-1]:g} s is after `until`; leave that out, or give a later one")
    elif stop is not None and moments[-1] < end:
        moments = np.append(moments, end)
    if times is not None:
        check_samples(len(moments), len(readings))
    report = progress or (lambda _: None)
    values, indeterminate = engine.sample(
        moments, list(readings.values()), lambda time: report((time - start) / (end - start or 1)), stop
    )
    report(1.0)
    if engine.stop_time is not None:
        moments = np.append(moments[: len(values) - 1], engine.stop_time)
    return Run(
        {TIME: moments} | {name: np.ascontiguousarray(column) for name, column in zip(readings, values.T, strict=True)},
        model.document.title,
        {TIME: "s"} | {name: reading.unit for name, reading in readings.items()},
        simulation.warnings,
        [name for name, flag in zip(readings, indeterminate, strict=True) if flag],
        {},
        engine.stop_time is not None,
        Scene._holding(model.document),
        dict(simulation._settings),
    )


def given_times(model: Model, start: float, times: Iterable[float | str]) -> NDArray[np.float64]:
    """In seconds, and in order."""
    if isinstance(times, np.ndarray) and times.ndim == 1 and times.dtype.kind in "fiu" and np.isfinite(times).all():
        moments = times.astype(float)
    else:
        try:
            written = [] if isinstance(times, str | bytes | Mapping) else list(islice(times, MOST_SAMPLES + 1))
        except TypeError:
            written = []
        with within("times"):
            moments = np.array([seconds(model, model.parameters, *each, SECONDS) for each in enumerate(written)])
    if not len(moments):
        raise FieldError("times", f'{shown(times)} is not a list of times; give one, such as [0, 0.5, "2 s"]')
    if len(back := np.flatnonzero(np.diff(moments, prepend=start) < 0)):
        at = int(back[0])
        before = f"the {moments[at - 1]:g} s before it" if at else f"the start, at {start:g} s"
        raise FieldError(("times", at), f"{moments[at]:g} s is earlier than {before}; give them in order, from then on")
    time_after(model, model.parameters, start, "times", float(moments[-1]))
    return moments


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


def seconds(model: Model, parameters: Parameters, name: str | int, given: object, quantity: Quantity) -> float:
    try:
        written = number(given)
    except NotANumber as error:
        raise FieldError((name,), error.reason("s")) from None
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
