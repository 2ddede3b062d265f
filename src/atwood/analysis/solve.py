"""Finds the values of one parameter at which a measure reaches a target."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from atwood.analysis.estimates import amount
from atwood.analysis.results import Cells, Result
from atwood.analysis.trials import Search, Trials, parameters_of
from atwood.analysis.varied import Varied, Vary, value_of, varied_of
from atwood.analysis.work import Array, Progress
from atwood.analysis.workers import carry_out
from atwood.base.errors import SimulationError
from atwood.scene.parameters import Settings
from atwood.scene.scene import Scene
from atwood.schema.problems import FieldError, within
from atwood.simulation.plot import plotted

SCAN = 33  # values
DOUBLINGS = 10  # of the search's reach each way, where there is no bound
PRECISION = 1e-11  # of the measure's size
JUMP = 1e-5  # of its change across a bracket: what is left of that at the end is a jump, and no root
ZOOMS = 30


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Root(Result):
    """In SI."""

    parameter: str
    value: float
    """The solution that is nearest to the parameter's present value."""
    solutions: list[float]
    """All that were found, rising."""
    measure: str
    target: float
    units: dict[str, str]
    _curve: Array  # each value tried, and the measure there

    def _tables(self) -> list[Cells]:
        rows = (
            [amount(each, self.units[self.parameter]), amount(self.target, self.units[self.measure])]
            for each in self.solutions
        )
        return [[[self.parameter, self.measure], *rows]]

    def _records(self) -> list[list[Any]]:
        headings = [f"{name} [{self.units[name] or 1}]" for name in (self.parameter, self.measure)]
        return [headings, *([each, self.target] for each in self.solutions)]

    def _plotted(self, kind: str) -> bytes:
        tried, found = self._curve.T
        lines, unit = {self.measure: found, "the target": np.full(len(tried), self.target)}, self.units[self.measure]
        return plotted(kind, self.title, tried, lines, dict.fromkeys(lines, unit), self._records()[0][0])


def solve(
    scene: Scene,
    measure: str,
    target: float | str,
    vary: Vary,
    until: float | str,
    *,
    stop: str | None = None,
    parameters: Settings | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = None,
) -> Root:
    """Find the values of one parameter, between its `min` and `max`, at which a measure ends the run at `target`."""
    return carry_out(solved(scene, measure, target, vary, until, stop, parameters), workers, scheduler, progress)


def solved(
    scene: Scene,
    measure: str,
    target: float | str,
    vary: Vary,
    until: float | str,
    stop: str | None = None,
    settings: Settings | None = None,
) -> Search[Root]:
    varied = varied_of(parameters_of(scene, settings), vary)
    if len(varied.names) > 1:
        raise FieldError("vary", "one target settles one parameter; give one, or use optimise with constraints")
    trials = Trials(scene, varied.names, [measure], until, settings, stop)
    (name,), unit, trials.expected = varied.names, trials.plan.units[measure], 2 * SCAN
    with within("target"):
        goal = value_of(scene._model(settings), target, unit)
    curve = Curve(trials, goal)
    roots = sorted((yield from curve.roots(varied)))
    tried = np.array(sorted(curve.misses.items())) + np.array([0, goal])
    if np.isnan(tried[:, 1]).all():
        raise SimulationError(f"every run failed; the first: {trials.failures[0]}")
    if not roots:
        ends = (amount(end, varied.units[0], 4) for end in tried[[0, -1], 0])
        reached = (amount(each(tried[:, 1]), unit, 6) for each in (np.nanmin, np.nanmax))
        jumps = ", and jumps past the target" * bool(np.nanmin(tried[:, 1]) < goal < np.nanmax(tried[:, 1]))
        found = f"with {name} from {' to '.join(ends)}, {measure} lies between {' and '.join(reached)}{jumps}"
        raise FieldError("target", f"it is never reached: {found}; change the target, or the range")
    value = min(roots, key=lambda root: abs(root - varied.start[0]))
    return Root(
        title=scene.title,
        notes=trials.notes(np.array([value])),
        parameter=name,
        value=value,
        solutions=roots,
        measure=measure,
        target=goal,
        units={name: varied.units[0], measure: unit},
        _curve=tried,
    )


class Curve:
    """The measure less its target, at each value tried. It is NaN where the run failed."""

    def __init__(self, trials: Trials, goal: float) -> None:
        self.trials, self.goal = trials, goal
        self.misses: dict[float, float] = {}

    def at(self, *values: float) -> Search[list[float]]:
        if new := [value for value in dict.fromkeys(values) if value not in self.misses]:
            found = yield from self.trials.run(np.array(new)[:, None])
            self.misses |= {
                x: np.nan if y is None else float(y[-1, 0]) - self.goal for x, y in zip(new, found, strict=True)
            }
        return [self.misses[value] for value in values]

    def brackets(self) -> list[tuple[float, float]]:
        return [(a, b) for a, b in pairwise(sorted(self.misses)) if self.misses[a] * self.misses[b] < 0]

    def roots(self, varied: Varied) -> Search[list[float]]:
        start, low, high, size = (
            float(each[0]) for each in (varied.start, varied.low, varied.high, varied.sizes(varied.start))
        )
        if varied.is_bounded:
            yield from self.at(start, *np.linspace(low, high, SCAN).tolist())
        for doubling in range(0 if varied.is_bounded else DOUBLINGS):
            yield from self.at(*np.clip(start + size * 2**doubling * np.linspace(-1, 1, 9), low, high).tolist())
            if self.brackets():
                break
        known = np.abs([miss for miss in self.misses.values() if not np.isnan(miss)])
        close = PRECISION * max(abs(self.goal), float(np.median(known)) if len(known) else 0.0)
        for _ in range(ZOOMS if len(known) else 0):  # it may just be reached, at a peak or beside the runs that fail
            tried = sorted(self.misses)
            best = int(np.nanargmin([abs(self.misses[value]) for value in tried]))
            if self.brackets() or abs(self.misses[tried[best]]) <= close:
                break
            yield from self.at(*((tried[best] + other) / 2 for other in tried[max(best - 1, 0) : best + 2]))
        roots = [value for value, miss in self.misses.items() if abs(miss) <= close]
        for a, b in self.brackets():
            if a not in roots and b not in roots:
                roots += yield from self.narrow(a, b, close)
        return roots

    def narrow(self, a: float, b: float, close: float) -> Search[list[float]]:
        """By the Illinois method: false position, halving the value at an end that stays."""
        at_a, at_b = self.misses[a], self.misses[b]
        change, width = abs(at_b - at_a), abs(b - a)
        for count in range(100):
            c = (a + b) / 2 if count % 4 == 3 else (a * at_b - b * at_a) / (at_b - at_a)
            (at_c,) = yield from self.at(c)
            if not abs(at_c) > close or abs(b - a) < PRECISION * width:
                break
            (a, at_a), (b, at_b) = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2), (c, at_c)
        return [c] if abs(at_c) <= max(close, JUMP * change) else []
