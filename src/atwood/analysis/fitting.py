"""The search for the parameters that bring a scene nearest to its data."""

import numpy as np

from atwood.analysis import paths
from atwood.analysis.least_squares import Problem, Solution, minimise
from atwood.analysis.observations import Observations
from atwood.analysis.trials import Search, Trials
from atwood.analysis.varied import Varied
from atwood.analysis.work import Array

FOLLOWS = 0.4  # of the data's spread: a run that stays nearer than this is still in phase
SCAN, SCAN_REACH = 64, 5.0  # values of each parameter; and how many times smaller or larger, if it has no bounds
STARTS = 3  # of a scan's best, from which to try again
GLOBAL_SCAN, GLOBAL_STARTS = 200, 4  # the same over the whole box, for each parameter


class Fitting:
    """It keeps the rows that hold a number, in order of time."""

    def __init__(self, trials: Trials, varied: Varied, data: Observations, start: float, end: float) -> None:
        self.trials, self.varied, self.data, self.span = trials, varied, data, (start, end)
        rows = np.flatnonzero(~np.isnan(data.values).all(axis=1))
        self.rows = rows if data.times is None else rows[np.argsort(data.times[rows], kind="stable")]
        self.values = data.values[self.rows]
        self.known = ~np.isnan(self.values)
        self.signal = self.values - np.nanmean(self.values, axis=0)
        self.alike = np.equal.outer(data.units, data.units)  # columns of one unit share a weight
        sizes = self.pooled(self.values)
        spreads = np.maximum(self.pooled(self.signal), np.where(sizes > 0, 1e-3 * sizes, 1.0))
        self.spreads = np.broadcast_to(spreads, self.values.shape)
        self.weights = 1 / (self.spreads if data.errors is None else data.errors[self.rows])

    @property
    def count(self) -> int:
        """Of independent residuals: a point of a path is free to slide along it."""
        return int(self.known.sum()) - (len(self.rows) if self.data.times is None else 0)

    def pooled(self, columns: Array) -> Array:
        """The root mean square over each column and those of its unit."""
        pooled: Array = np.sqrt(self.alike @ np.nansum(columns**2, axis=0) / (self.alike @ self.known.sum(axis=0)))
        return pooled

    def misses(self, points: list[Array], rows: int | None = None) -> Search[list[Array | None]]:
        """The run less the data, in the first so many rows."""
        if self.data.times is None:
            runs = yield from self.trials.run(points, np.linspace(*self.span, paths.SAMPLES))
            return [
                run if run is None else paths.nearest_on(run, self.values, self.weights) - self.values for run in runs
            ]
        times, places = np.unique(self.data.times[self.rows[:rows]], return_inverse=True)
        runs = yield from self.trials.run(points, times)
        return [run if run is None else run[places] - self.values[:rows] for run in runs]

    def problem(self, rows: int | None = None) -> Problem:
        weights, known = self.weights[:rows], self.known[:rows]

        def residuals(points: list[Array]) -> Search[list[Array | None]]:
            found = yield from self.misses(points, rows)
            return [each if each is None else (each * weights)[known] for each in found]

        signal = float(np.linalg.norm((self.spreads[:rows] * weights)[known]))
        return Problem(residuals, self.varied, signal, rough=rows is not None)

    def table(self, solution: Solution) -> Array:
        """Its misses, with their blanks."""
        table = np.full(self.values.shape, np.nan)
        table[self.known] = solution.residuals
        table /= self.weights
        return table

    def solve(self, globally: bool) -> Search[Solution | None]:
        count = len(self.varied.names)
        self.trials.expected = 40 * count + globally * count * (GLOBAL_SCAN + GLOBAL_STARTS * 40 * count)
        best = yield from self.follow(self.varied.start)
        if globally:
            corners = np.random.default_rng(0).random((GLOBAL_SCAN * count, count))
            points = self.varied.low + corners * (self.varied.high - self.varied.low)
            best = yield from self.try_again(best, list(points), GLOBAL_STARTS * count)
        elif best is None or self.is_astray(best):
            best = yield from self.try_again(best, self.scan(), STARTS)
        # Columns of different units are weighted by their own scatter, which only the fit shows.
        for _ in range(0 if self.data.errors is not None or self.alike.all() else 10):
            if best is None:
                break
            old, self.weights = self.weights, 1 / np.maximum(self.pooled(self.table(best)), 1e-9 * self.spreads)
            best = yield from minimise(self.problem(), best.point, best.steps)
            if np.ptp(np.log(self.weights / old)) < 0.01:
                break
        return best

    def follow(self, point: Array) -> Search[Solution | None]:
        """Fits the data's start, and then ever more, so that no stage begins a swing out of phase."""
        steps, total = None, len(self.rows)
        rows = max(2 * len(point), total // 128)
        while self.data.times is not None and 2 * rows < total:
            (misses,) = yield from self.misses([point], 8 * rows)
            rows = max(2 * rows, 0 if misses is None else self.in_phase(misses))
            if 2 * rows >= total or not (stage := (yield from minimise(self.problem(rows), point, steps))):
                break
            point, steps = stage.point, stage.steps
        return (yield from minimise(self.problem(), point, steps))

    def in_phase(self, misses: Array) -> int:
        """The number of rows before a run leaves the data for the first time."""
        width = max(len(misses) // 50, min(5, len(misses)))
        squares = np.convolve(np.nanmean((misses / self.spreads[0]) ** 2, axis=1), np.ones(width) / width, "valid")
        return int(np.argmax(squares > FOLLOWS**2)) + width if (squares > FOLLOWS**2).any() else len(misses)

    def is_astray(self, solution: Solution) -> bool:
        """Whether it leaves so much of the data unexplained that it may be a false minimum."""
        shares = self.table(solution) / self.spreads
        return bool(np.nanmean(shares**2) > (FOLLOWS if self.data.times is not None else 0.05) ** 2 / 4)

    def scan(self) -> list[Array]:
        """Each parameter in turn, over a wide range."""
        varied, points = self.varied, []
        for k, size in enumerate(varied.sizes(varied.start)):
            start, low, high = varied.start[k], varied.low[k], varied.high[k]
            near = start * np.geomspace(1 / SCAN_REACH, SCAN_REACH, SCAN) if start else size * np.linspace(-3, 3, SCAN)
            values = [
                *near[(low <= near) & (near <= high)],
                *(np.linspace(low, high, SCAN) if high - low < np.inf else ()),
            ]
            points += [np.where(np.arange(len(varied.names)) == k, value, varied.start) for value in values]
        return points

    def try_again(self, best: Solution | None, points: list[Array], starts: int) -> Search[Solution | None]:
        """From the points that do best."""
        costs: list[float] = []
        for first in range(0, len(points), SCAN):  # long columns would not fit in memory all at once
            found = yield from self.problem().residuals(points[first : first + SCAN])
            costs += [np.inf if each is None else float(each @ each) for each in found]
        for index in np.argsort(costs)[:starts]:
            other = (yield from self.follow(points[index])) if costs[index] < np.inf else None
            best = other if other and (best is None or other.cost < best.cost) else best
        return best
