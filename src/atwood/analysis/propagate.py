"""Carries the parameters' uncertainties through to results."""

import io
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from statistics import NormalDist
from typing import Any

import numpy as np

from atwood.analysis.estimates import Estimate
from atwood.analysis.fit import Fit
from atwood.analysis.results import Cells, Result, listing
from atwood.analysis.trials import Search, Trials, parameters_of
from atwood.analysis.varied import MOST_VARIED, names_of
from atwood.analysis.work import Array, Progress
from atwood.analysis.workers import carry_out
from atwood.base.errors import AtwoodError, InputError, SimulationError
from atwood.lusine.front import names_in
from atwood.scene.parameters import Parameters, Settings
from atwood.scene.scene import Scene
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError, choices
from atwood.simulation.plot import COLOURS, MOST_NAMED, label, panels
from atwood.simulation.run import measure_names
from atwood.sweeps.attempt import Outcome
from atwood.sweeps.plan import MOST_RUNS

MOST_MEASURES = 1000
LEAST_SAMPLES = 20
STEP = 0.01  # standard deviations, for slopes
CURVED = 0.1  # of the error: a result that leaves its tangent by more, one standard deviation out, is not linear
MOST_PLOTTED = 6


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Propagation(Result):
    """In SI. `result[measure]` prints one with its error."""

    values: dict[str, float]
    """With the parameters at their own values; by Monte Carlo, the mean."""
    errors: dict[str, float]
    """One standard deviation."""
    units: dict[str, str]
    shares: dict[str, dict[str, float]]
    """For each measure, each parameter's share of its variance."""
    samples: dict[str, Array]
    """By Monte Carlo, each parameter and each measure in every run that succeeded. Otherwise empty."""

    def __getitem__(self, name: str) -> Estimate:
        if name not in self.values:
            raise FieldError(str(name), f"it was not measured; {choices(str(name), self.values)}")
        return Estimate(self.values[name], self.errors[name], self.units[name])

    def _tables(self) -> list[Cells]:
        rows = (
            [name, repr(self[name]), *(f"{each:z.0%}" for each in own.values())] for name, own in self.shares.items()
        )
        return [[["measure", "value", *self._records()[0][4:]], *rows]]

    def _records(self) -> list[list[Any]]:
        return [
            ["measure", "value", "error", "unit", *(f"share of {name}" for name in next(iter(self.shares.values())))],
            *(
                [name, self.values[name], self.errors[name], self.units[name], *own.values()]
                for name, own in self.shares.items()
            ),
        ]

    def _plotted(self, kind: str) -> bytes:
        picture, names = io.BytesIO(), list(self.values)[:MOST_PLOTTED]
        with panels(picture, kind, self.title, len(names), "share of the variance [%]") as column_of_axes:
            for axes, name in zip(column_of_axes, names, strict=True):
                shares = sorted(self.shares[name].items(), key=lambda item: item[1])[-MOST_NAMED:]
                axes.barh(
                    [label(each, 32) for each, _ in shares], [100 * share for _, share in shares], color=COLOURS[0]
                )
                axes.set_title(label(f"{name} = {self[name]}", 60), loc="right", fontsize="medium")
                axes.set_axisbelow(True)
        return picture.getvalue()


def propagate(
    scene: Scene,
    until: float | str = 0,
    measure: str | Iterable[str] | Mapping[str, Callable[[dict[str, Any]], float]] | None = None,
    parameters: Settings | None = None,
    *,
    stop: str | None = None,
    fit: Fit | None = None,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = None,
) -> Propagation:
    """Find how far each parameter's `uncertainty` leaves the measures at the run's end in doubt.

    It works linearly, or by Monte Carlo with so many `samples`. A `fit` supplies its values, errors and correlations.
    For other results, `measure` may be a dict of functions, each of which is given the parameters.
    """
    for name, count, least in (("samples", samples or LEAST_SAMPLES, LEAST_SAMPLES), ("seed", seed, 0)):
        if (
            samples == 0
            or isinstance(count, bool)
            or not (isinstance(count, Integral) and least <= int(count) <= MOST_RUNS)
        ):
            raise FieldError(name, f"it does not fit; give a whole number from {least} to {MOST_RUNS:,}")
    if not isinstance(fit, Fit | None):
        raise FieldError("fit", f"{shown(fit)} does not fit; give what atwood.fit returned")
    parameters_of(scene, parameters)
    settings = {**(fit.values if fit else {}), **(parameters or {})}
    spread = Spread(parameters_of(scene, settings), fit)
    if isinstance(measure, Mapping):
        trials: Trials = Calls(scene, spread.names, measure, settings)
    else:
        names = names_of("measure", measure_names(scene._model(), measure), "ball.x", MOST_MEASURES)
        trials = Trials(scene, spread.names, names, until, settings, stop)
    search = sampled(trials, spread, int(samples), int(seed)) if samples else linearly(trials, spread)
    return carry_out(search, workers, scheduler, progress)


class Spread:
    """The uncertain parameters, as a joint normal distribution."""

    def __init__(self, parameters: Parameters, fit: Fit | None) -> None:
        errors = {name: parameters.uncertainty(name) for name in parameters.declared} | (fit.errors if fit else {})
        for name in (name for name, error in errors.items() if error == np.inf):
            raise FieldError("fit", f"it does not settle {name}; fit again without that")
        self.parameters, self.names = (
            parameters,
            [name for name in parameters._order(parameters.settings) if errors.get(name)],
        )
        if not self.names:
            raise InputError('no parameter has an uncertainty; give one, as in {"value": "1 m", "uncertainty": "2 mm"}')
        if len(self.names) > MOST_VARIED:
            raise InputError(f"{len(self.names):,} parameters have an uncertainty; give one to at most {MOST_VARIED}")
        self.errors, self.correlations = np.array([errors[name] for name in self.names]), np.eye(len(self.names))
        if fit:
            own = [k for k, name in enumerate(fit.values) if name in self.names]
            places = [self.names.index(name) for name in fit.values if name in self.names]
            self.correlations[np.ix_(places, places)] = fit.correlations[np.ix_(own, own)]
        written = {name: parameters.settings.get(name, parameters.declared[name].value) for name in self.names}
        self.derived = {
            name
            for name, text in written.items()
            if isinstance(text, str) and names_in(text) & parameters.values.keys()
        }

    def point(self, deviations: Array) -> Array:
        """At so many standard deviations. A parameter that is worked out from others follows them too."""
        values: dict[str, float] = {}
        for name, offset in zip(self.names, (deviations * self.errors).tolist(), strict=True):
            own = self.parameters
            if name in self.derived:
                with suppress(InputError):  # one is out of its range, which its run will report
                    own = own.under({**own.settings, **values})
            values[name] = own.values[name] + offset
        return np.array(list(values.values()))


class Calls(Trials):
    """Python's functions, in place of runs."""

    def __init__(self, scene: Scene, names: list[str], functions: Mapping[str, Any], settings: Settings) -> None:
        if not (functions and all(isinstance(name, str) and callable(each) for name, each in functions.items())):
            raise FieldError("measure", "a dict must hold a function under each name; or give a list of measures")
        super().__init__(scene, names, [], 0, settings)
        self.functions = functions
        self.plan.measures.extend(functions)
        self.plan.units.update(dict.fromkeys(functions, ""))

    def run(self, points: Iterable[Array], times: Array | None = None) -> Search[list[Array | None]]:
        batch = self.batch(points)
        for row in range(batch.plan.runs):
            try:
                batch.keep(
                    Outcome(row, [float(each(dict(batch.plan.settings_of(row)))) for each in self.functions.values()])
                )
            except AtwoodError as error:
                batch.keep(Outcome(row, failure=str(error)))
        yield from ()
        return self.values(batch)


def linearly(trials: Trials, spread: Spread) -> Search[Propagation]:
    """Runs at one standard deviation show whether the slopes tell the whole story."""
    count, offsets = len(spread.names), np.array([STEP, -STEP, 1, -1])
    trials.expected, centre = 1 + 4 * count, spread.point(np.zeros(count))
    middle, *found = yield from trials.run(
        [centre, *(spread.point(size * axis) for axis in np.eye(count) for size in offsets)]
    )
    if middle is None:
        raise SimulationError(trials.failures[0])
    runs = np.array([np.full(middle.shape[1], np.nan) if each is None else each[-1] for each in found])
    changes = (runs - middle[-1]).reshape(count, 4, -1)
    for name in np.compress(np.isnan(changes[:, :2, 0]).all(axis=1), spread.names):
        raise SimulationError(f"runs fail on both sides of {name}'s value; the first failure: {trials.failures[0]}")
    slopes = np.nanmean(changes[:, :2] / offsets[:2, None], axis=1)
    parts = slopes * (spread.correlations @ slopes)
    variances = np.maximum(parts.sum(axis=0), 0.0)
    bends = np.nan_to_num(abs(changes[:, 2:] - offsets[2:, None] * slopes[:, None])).max(axis=1)
    curved = bends > CURVED * np.sqrt(variances) + 1e-8 * abs(middle[-1]) + 1e-13
    notes = [
        f"{name} is not linear in {listing(np.compress(own, spread.names).tolist())}; give samples, for Monte Carlo"
        for name, own in zip(trials.plan.measures, curved.T, strict=True)
        if own.any()
    ]
    return result_of(trials, spread, middle[-1], variances, parts, notes + trials.notes(centre), {})


def sampled(trials: Trials, spread: Spread, count: int, seed: int) -> Search[Propagation]:
    """By a Latin hypercube. A parameter's share is that of a cubic in it alone, in the best sum of such cubics."""
    random, trials.expected = np.random.default_rng(seed), count
    levels = (np.arange(count) + random.uniform(1e-9, 1, (len(spread.names), count))) / count
    normals = random.permuted(np.vectorize(NormalDist().inv_cdf)(levels), axis=1).T
    sizes, axes = np.linalg.eigh(spread.correlations)
    deviations = normals @ (axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T)
    points = np.array(list(map(spread.point, deviations)))
    found = yield from trials.run(points)
    kept = np.array([each is not None for each in found])
    if kept.sum() < count / 2:
        raise SimulationError(f"{count - kept.sum()} of {count} runs failed; the first: {trials.failures[0]}")
    runs = np.array([each[-1] for each in found if each is not None])
    powers = deviations[kept][..., None] ** np.arange(1, 4 if count >= 30 * len(spread.names) else 2)
    powers, changes = powers - powers.mean(axis=0), runs - runs.mean(axis=0)
    weights = np.linalg.lstsq(powers.reshape(len(runs), -1), changes)[0].reshape(*powers.shape[1:], -1)
    parts = np.einsum("pkm,pkm->pm", weights, np.tensordot(powers, changes, (0, 0))) / (len(runs) - 1)
    columns = dict(zip([*spread.names, *trials.plan.measures], [*points[kept].T, *runs.T], strict=True))
    return result_of(
        trials, spread, runs.mean(axis=0), runs.var(axis=0, ddof=1), parts, trials.notes(points[0]), columns
    )


def result_of(
    trials: Trials,
    spread: Spread,
    values: Array,
    variances: Array,
    parts: Array,
    notes: list[str],
    samples: dict[str, Array],
) -> Propagation:
    names, shares = trials.plan.measures, parts / np.where(variances > 0, variances, np.inf)
    return Propagation(
        title=trials.plan.scene.title,
        notes=notes,
        values=dict(zip(names, values.tolist(), strict=True)),
        errors=dict(zip(names, np.sqrt(variances).tolist(), strict=True)),
        units={name: trials.plan.units[name] for name in (*names, *spread.names)},
        shares={
            name: dict(zip(spread.names, own.tolist(), strict=True)) for name, own in zip(names, shares.T, strict=True)
        },
        samples=samples,
    )
