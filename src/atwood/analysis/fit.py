"""Fits a scene's parameters to measured data."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from atwood.analysis.estimates import Estimate, amount
from atwood.analysis.fitting import Fitting
from atwood.analysis.least_squares import Solution, covariance_of
from atwood.analysis.observations import observations_of
from atwood.analysis.results import Cells, Result, listing
from atwood.analysis.trials import Search, Trials, in_turn, parameters_of
from atwood.analysis.varied import Vary, varied_of
from atwood.analysis.work import Array, Progress, finish
from atwood.analysis.workers import carry_out
from atwood.base.errors import SimulationError
from atwood.kernel.records import Law
from atwood.scene.parameters import Settings
from atwood.scene.scene import Scene
from atwood.schema.problems import FieldError, choices
from atwood.simulation.plot import COLOURS, label, panels
from atwood.simulation.run import time_after

LONG_STEP = 0.05  # s
ENTANGLED = 0.999  # a correlation
MOST_PLOTTED, CURVE = 6, 4000  # columns, and samples of each


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result):
    """The best values, in SI. `fit[name]` prints one with its error."""

    values: dict[str, float]
    errors: dict[str, float]
    """Standard errors. One that the data do not settle is infinite."""
    units: dict[str, str]
    correlations: Array
    """A row and a column for each parameter."""
    residuals: dict[str, Array]
    """For each measure, the data less the fit, in the data's own rows."""
    rms: dict[str, float]
    chi_square: float | None
    """None unless the data came with uncertainties."""
    degrees_of_freedom: int
    runs: int
    _fitting: Fitting

    def __getitem__(self, name: str) -> Estimate:
        if name not in self.values:
            raise FieldError(str(name), f"it was not fitted; {choices(str(name), self.values)}")
        return Estimate(self.values[name], self.errors[name], self.units[name])

    def _tables(self) -> list[Cells]:
        names = list(self.values) if len(self.values) > 1 else []
        values = [
            [name, repr(self[name]), *(f"{each:z.3f}" for each in row[: len(names)])]
            for name, row in zip(self.values, self.correlations, strict=True)
        ]
        misses = [
            [name, str(np.isfinite(self.residuals[name]).sum()), amount(rms, self.units[name], 3)]
            for name, rms in self.rms.items()
        ]
        tables: list[Cells] = [
            [
                ["parameter", "best fit", *(f"correlation with {name}" if len(names) == 2 else name for name in names)],
                *values,
            ],
            [["measure", "rows", "rms residual"], *misses],
        ]
        if self.chi_square is not None:
            tables.append([["χ²", "degrees of freedom"], [f"{self.chi_square:.4g}", str(self.degrees_of_freedom)]])
        return tables

    def _records(self) -> list[list[Any]]:
        rows = zip(self.values, self.correlations.tolist(), strict=True)
        return [
            ["parameter", "value", "error", "unit", *(f"correlation with {name}" for name in self.values)],
            *([name, self.values[name], self.errors[name], self.units[name], *row] for name, row in rows),
        ]

    def _plotted(self, kind: str) -> bytes:
        data, picture = self._fitting.data, io.BytesIO()
        titles = [label(f"{name} [{self.units[name] or 1}]", 32) for name in data.measures]
        times = np.linspace(*self._fitting.span, CURVE)
        (curve,) = finish(in_turn(self._fitting.trials.run([np.array(list(self.values.values()))], times)), None)
        curve = np.full((CURVE, len(titles)), np.nan) if curve is None else curve
        across, along = (data.values[:, 0], curve[:, 0]) if data.times is None else (data.times, times)
        shown = range(data.times is None, min(len(titles), MOST_PLOTTED))
        with panels(picture, kind, self.title, 2 * len(shown), titles[0] if data.times is None else "t [s]") as axes:
            for k, upper, lower in zip(shown, axes[::2], axes[1::2], strict=True):
                style: Any = {"yerr": None if data.errors is None else data.errors[:, k], "fmt": ".", "markersize": 4}
                upper.errorbar(across, data.values[:, k], color=COLOURS[0], elinewidth=0.5, label="data", **style)
                upper.plot(along, curve[:, k], color=COLOURS[1], linewidth=1, label="fit", zorder=3)
                lower.errorbar(across, self.residuals[data.measures[k]], color=COLOURS[0], elinewidth=0.5, **style)
                lower.axhline(0, color=COLOURS[1], linewidth=1)
                upper.set(ylabel=titles[k], xmargin=0.02)
                lower.set(ylabel=f"residual [{data.units[k] or 1}]", xmargin=0.02)
                upper.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
        return picture.getvalue()


def fit(
    scene: Scene,
    data: Mapping[str, Any],
    vary: Vary,
    parameters: Settings | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    uncertainties: Mapping[str, Any] | None = None,
    until: float | str | None = None,
    globally: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = None,
) -> Fit:
    """Find the values of the parameters in `vary` that bring the scene nearest to the data, by least squares.

    `data` has the times under "t", and a column for each measure; or `columns` says which column each measure has.
    Data without times are points for the path that the measures trace up to `until`, such as a coupler curve.
    """
    search = fitted(scene, data, vary, parameters, columns, uncertainties, until, globally)
    return carry_out(search, workers, scheduler, progress)


def fitted(
    scene: Scene,
    data: Mapping[str, Any],
    vary: Vary,
    settings: Settings | None = None,
    columns: Mapping[str, str] | None = None,
    uncertainties: Mapping[str, Any] | None = None,
    until: float | str | None = None,
    globally: bool = False,
) -> Search[Fit]:
    parameters, model = parameters_of(scene, settings), scene._model()
    varied, seen = varied_of(parameters, vary), observations_of(model, data, columns, uncertainties)
    if globally:
        varied.check_bounded()
    start = model.document.state.time if model.document.state else 0.0
    if seen.times is None and (until is None or len(seen.measures) < 2):
        raise FieldError("data", 'it has no times; give a column "t", or for a path two columns and the time `until`')
    if seen.times is not None:
        if until is not None:
            raise FieldError("until", "the data have their own times; remove this, or those for a path")
        if (first := np.nanmin(seen.times)) < start:
            raise FieldError(("data", "t"), f"{first:g} s is before the scene starts, at {start:g} s; shift the times")
    end = time_after(model, parameters, start, "until", until if seen.times is None else float(np.nanmax(seen.times)))
    trials = Trials(with_long_steps(scene), varied.names, seen.measures, end, settings)
    fitting = Fitting(trials, varied, seen, start, end)
    if fitting.count < (least := len(varied.names) + (seen.errors is None)):
        raise FieldError("data", f"{fitting.count} numbers are too few for these parameters; give at least {least}")
    best = yield from fitting.solve(globally)
    if best is None:
        raise SimulationError(
            f"no run reached the end of the data; the first failed at its start values: {trials.failures[0]}"
        )
    return result_of(fitting, best)


def with_long_steps(scene: Scene) -> Scene:
    """The tolerance alone sets the accuracy of a motion without events, so that need not pause 240 times a second."""
    model, world = scene._model(), scene._document.world
    bodies, laws = model.tables.arrays["bodies"], model.tables.arrays["constraints"]["law"]
    has_events = bodies["needs_ccd"].sum() > 1 or np.isin(laws, (Law.UNILATERAL, Law.VELOCITY, Law.COMPLIANT)).any()
    if (
        has_events
        or len(bodies) > 1 + len(model.bodies)
        or world.mode != "research"
        or world.step
        or scene._document.state
    ):
        return scene
    return Scene._holding(scene._document.model_copy(update={"world": world.model_copy(update={"step": LONG_STEP})}))


def result_of(fitting: Fitting, best: Solution) -> Fit:
    varied, seen, jacobian = fitting.varied, fitting.data, best.jacobian
    freedom, (covariance, loose) = fitting.count - len(varied.names), covariance_of(jacobian)
    roots = np.sqrt(np.diag(covariance))
    correlations = covariance / np.outer(roots, roots)
    errors = np.where(loose, np.inf, roots * (math.sqrt(best.cost / freedom) if seen.errors is None else 1.0))
    residuals = np.full(seen.values.shape, np.nan)
    residuals[fitting.rows] = -fitting.table(best)

    idle = ~jacobian.any(axis=0)
    notes = [
        f"{name} has no effect on these measures, so the data say nothing of it"
        for name in np.compress(idle, varied.names)
    ]
    if tied := np.compress(loose & ~idle, varied.names).tolist():
        notes.append(f"the data cannot tell {listing(tied)} apart: other values fit as well; fix one, or measure more")
    notes += [
        f"the data can hardly tell {varied.names[j]} and {varied.names[k]} apart: their correlation is {each:.4f}"
        for j, k in combinations(np.flatnonzero(~loose), 2)
        if abs(each := correlations[j, k]) > ENTANGLED
    ]
    notes += varied.at_bounds(best.point) + doubts(fitting, best, freedom)
    return Fit(
        title=fitting.trials.plan.scene.title,
        notes=[*seen.notes, *notes, *fitting.trials.notes(best.point, recent=8 * len(varied.names))],
        values=varied.named(best.point),
        errors=varied.named(errors),
        units=dict(zip([*varied.names, *seen.measures], [*varied.units, *seen.units], strict=True)),
        correlations=correlations,
        residuals=dict(zip(seen.measures, residuals.T, strict=True)),
        rms=dict(zip(seen.measures, np.sqrt(np.nanmean(residuals**2, axis=0)).tolist(), strict=True)),
        chi_square=None if seen.errors is None else best.cost,
        degrees_of_freedom=freedom,
        runs=fitting.trials.count,
        _fitting=fitting,
    )


def doubts(fitting: Fitting, best: Solution, freedom: int) -> list[str]:
    """Why the errors may be too small. Each test is passed by chance once in some thousands of times."""
    notes = [] if best.converged else ["the search was still moving when it gave up; start again from these values"]
    if fitting.data.errors is not None and freedom:
        # The cube root of χ² over its degrees of freedom is nearly normal (Wilson and Hilferty).
        variance = 2 / (9 * freedom)
        if (best.cost / freedom) ** (1 / 3) > 1 - variance + 3.5 * math.sqrt(variance):
            ratio = math.sqrt(best.cost / freedom)
            notes.append(f"the residuals are {ratio:.2g} times the uncertainties, so those or the scene may be wrong")
    shares = np.nan_to_num(fitting.table(best) / fitting.spreads)
    pattern = (shares[1:] * shares[:-1]).sum() - 3.5 * (shares**2).sum() / math.sqrt(fitting.count)
    if fitting.data.times is not None and pattern > 0 and abs(shares).max() > 1e-5:
        notes.append("the residuals follow a pattern, so the scene may lack something, and the errors are too small")
    return notes
