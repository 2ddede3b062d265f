"""The search for an optimum, by SciPy's methods where several parameters vary. SciPy is imported only then."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from atwood.analysis.trials import Batch, Trials
from atwood.analysis.varied import Varied
from atwood.analysis.work import Array
from atwood.base.errors import SimulationError

SLACK = 1e-8  # of its sides' size: by how much a constraint may be missed
STEP = 1e-5  # of each range, for gradients
GOLDEN, FINEST = (3 - 5**0.5) / 2, 1e-10  # for one parameter: the share of a gap to step, and the last gap
FAILED = 1e9  # what a run that failed scores, in the objective's own sizes
POPULATION, GENERATIONS = 15, 60  # of the global search; the first is for each parameter


class Constraint(NamedTuple):
    text: str
    left: str
    sign: str
    right: str


class Landscape:
    """Every run so far, by its place in the unit box that the ranges make. SciPy's methods see only its scores."""

    def __init__(
        self, trials: Trials, varied: Varied, constraints: list[Constraint], sense: float, run: Callable[[Batch], None]
    ) -> None:
        self.trials, self.varied, self.constraints, self.sense, self.run = trials, varied, constraints, sense, run
        self.found: dict[tuple[float, ...], Array | None] = {}
        self.signs = np.array([-1.0 if each.sign == "<" else 1.0 for each in constraints])
        self.equal = np.array([each.sign == "=" for each in constraints], bool)
        self.sizes = np.ones(1 + len(constraints))

    def point(self, place: Iterable[float]) -> Array:
        varied = self.varied
        point: Array = np.clip(varied.low + np.array(place) * (varied.high - varied.low), varied.low, varied.high)
        return point

    def scores(self, places: Array) -> Array:
        """For each place, what is to be least, and then each constraint's margin."""
        keys = list(map(tuple, np.clip(np.nan_to_num(places), 0, 1).tolist()))
        if new := [key for key in dict.fromkeys(keys) if key not in self.found]:
            batch = self.trials.batch(map(self.point, new))
            try:
                self.run(batch)
            finally:
                values = self.trials.values(batch)
                self.found |= {
                    new[row]: each if (each := values[row]) is None else each[-1] for row in sorted(batch.outcomes)
                }
        return np.array([self.score(self.found[key]) for key in keys]).reshape(len(keys), len(self.sizes))

    def score(self, values: Array | None) -> Array:
        if values is None:
            return np.array([FAILED, *[-FAILED] * len(self.constraints)])
        scores: Array = np.append(self.sense * values[0], self.signs * (values[1::2] - values[2::2])) / self.sizes
        return scores

    def rank(self, place: tuple[float, ...]) -> tuple[float, float]:
        """By how much it misses the constraints, and then its score."""
        if self.found[place] is None:
            return np.inf, np.inf
        score, *margins = self.score(self.found[place])
        missed = float(np.where(self.equal, np.abs(margins), np.negative(margins)).max(initial=0.0))
        return missed * (missed > SLACK), score

    def best(self) -> Array:
        return np.array(min(self.found, key=self.rank))

    def explore(self, globally: bool) -> None:
        count = len(self.varied.names)
        start = (self.varied.start - self.varied.low) / (self.varied.high - self.varied.low)
        self.scores(np.vstack([start, start + 0.05 * np.eye(count), start - 0.05 * np.eye(count)]))
        if not self.find_sizes():  # look for anywhere that runs
            self.scores(np.random.default_rng(0).random((POPULATION * count, count)))
            if not self.find_sizes():
                raise SimulationError(f"every run failed; the first: {self.trials.failures[0]}")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="scipy")  # about its own steps, which are judged by their runs
            start = self.evolve() if globally else self.best()
            if count == 1:
                self.narrow()
            else:
                self.climb(start)
                self.feel_around(self.best())

    def narrow(self) -> None:
        """Golden sections of the gaps beside the best place. They only compare runs, and so cope with kinks."""
        while True:
            (best,) = self.best()
            gaps = [place - best for (place,) in self.found]
            below = max((gap for gap in gaps if gap < 0), default=0.0)
            above = min((gap for gap in gaps if gap > 0), default=0.0)
            wider = max(below, above, key=abs)
            if 0 < best < 1 and not (below and above):  # nothing worse is known on one side, so it goes on that way
                step = -2 * wider or 0.05
            elif abs(wider) > FINEST:
                step = GOLDEN * wider
            else:
                return
            self.scores(np.array([[best + step]]))

    def at(self, places: Array) -> Array:
        """The scores as SciPy wants them: of one place, or of each column."""
        scores = self.scores(places.T.reshape(-1, len(self.varied.names))).T
        return scores if places.ndim > 1 else scores[:, 0]

    def limits(self, slack: float) -> dict[str, Any]:
        from scipy.optimize import NonlinearConstraint

        low, high = np.where(self.equal, -slack, 0.0), np.where(self.equal, slack, np.inf)
        margins = NonlinearConstraint(lambda places: self.at(places)[1:], low, high)
        return {"bounds": [(0.0, 1.0)] * len(self.varied.names), "constraints": [margins] * bool(self.constraints)}

    def evolve(self) -> Array:
        """Differential evolution, a generation at a time. It would never meet an equality by chance."""
        from scipy.optimize import differential_evolution

        means = {"strategy": "rand1bin", "popsize": POPULATION, "seed": 0, "updating": "deferred", "vectorized": True}
        ends = {"maxiter": GENERATIONS, "tol": 0, "atol": 1e-4, "polish": False}
        place: Array = differential_evolution(
            lambda places: self.at(places)[0], x0=self.best(), **self.limits(0.02), **means, **ends
        ).x
        return place

    def climb(self, start: Array) -> None:
        """Gradients lead quickly to a smooth optimum."""
        from scipy.optimize import minimize

        def part(k: int) -> dict[str, Any]:
            return {"fun": lambda place: self.at(place)[k], "jac": lambda place: self.slopes(place)[k]}

        margins = [part(k) | {"type": "eq" if equal else "ineq"} for k, equal in enumerate(self.equal, 1)]
        options = {"ftol": 1e-13, "maxiter": 30 + 15 * len(start)}
        minimize(
            **part(0), x0=start, method="SLSQP", bounds=[(0, 1)] * len(start), constraints=margins, options=options
        )

    def feel_around(self, start: Array) -> None:
        """A method that needs no gradients copes with kinks and plateaus."""
        from scipy.optimize import minimize

        options = {
            "initial_tr_radius": 0.1,
            "final_tr_radius": 1e-6,
            "feasibility_tol": SLACK,
            "maxfev": 150 * len(start),
        }
        minimize(lambda place: self.at(place)[0], start, method="COBYQA", **self.limits(0.0), options=options)

    def find_sizes(self) -> bool:
        """From the runs so far. False: none has succeeded."""
        if not len(values := np.array([each for each in self.found.values() if each is not None])):
            return False
        peaks = abs(values).max(axis=0)
        sizes = np.append(max(10 * np.ptp(values[:, 0]), 1e-3 * peaks[0]), np.maximum(peaks[1::2], peaks[2::2]))
        self.sizes = np.where(sizes > 0, sizes, 1.0)
        return True

    def slopes(self, place: Array) -> Array:
        """Of each score, by central differences. At the box's edge, or beside a failure, they are one-sided."""
        place, count = np.clip(place, 0, 1), len(place)
        sides = np.clip(place + STEP * np.array([np.eye(count), -np.eye(count)]), 0, 1)
        scores = self.scores(sides.reshape(-1, count)).reshape(2, count, -1)
        failed = scores[..., 0] == FAILED
        sides[failed], scores[failed] = place, self.scores(place[None])[0]
        slopes: Array = (scores[0] - scores[1]).T / np.maximum(np.diag(sides[0] - sides[1]), 1e-300)
        return np.ascontiguousarray(slopes)
