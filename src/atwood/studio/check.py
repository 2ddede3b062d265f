"""Repeats a run more finely, to see how many digits of its results can be trusted."""

import math
from collections.abc import Sequence
from time import process_time

import numpy as np

from atwood.base.errors import SimulationError
from atwood.schema.declared import Data
from atwood.simulation.checking import FAILS, MARGIN, error_bounds, finer_scene, least_error, scale_of
from atwood.simulation.quiet import Quiet
from atwood.studio.cursor import Samples
from atwood.studio.diagram import diagram
from atwood.studio.history import History

MOST_DIGITS = 12
MOST_SAMPLES = 2000


class Check:
    def __init__(self, history: History, tick: int, texts: Sequence[str], bodies: Sequence[str]) -> None:
        finer = Quiet(finer_scene(history.near(0).engine.model))
        self._runs = history, History(finer, [(2 * at, action) for at, action in history.actions])
        for run in self._runs:
            run.follow(texts)
        self._cursors = [run.near(0) for run in self._runs]
        self._samples = [Samples(texts, 0, factor * (tick // MOST_SAMPLES + 1)) for factor in (1, 2)]
        self._ends, self._texts, self._bodies = (tick, 2 * tick), texts, bodies

    def work(self, deadline: float) -> float:
        """Returns the share that is done."""
        for index, (run, end) in enumerate(zip(self._runs, self._ends, strict=True)):
            if self._cursors[index].tick < end and (index == 0 or process_time() < deadline):
                self._cursors[index] = run.go(self._cursors[index], end, deadline, self._samples[index])
            if run.fault and run.end < end:
                raise SimulationError(f"{FAILS}: {run.fault}")
        return (sum(cursor.tick for cursor in self._cursors) + 1) / (sum(self._ends) + 1)

    def report(self) -> Data:
        run, cursor = self._runs[0], self._cursors[0]
        return {
            "time": run.time_of(cursor.tick),
            "step": run.step,
            "sandbox": cursor.engine.model.document.world.mode == "sandbox",
            "rows": [*self._measure_rows(), *(row for body in self._bodies for row in self._force_rows(body))],
            "warnings": cursor.simulation.warnings,
        }

    def _measure_rows(self) -> list[Data]:
        rows, engine = [], self._cursors[0].engine
        lasts = (cursor.read(self._texts) for cursor in self._cursors)
        series = (samples.columns() for samples in self._samples)
        for text, value, other, coarse, fine in zip(self._texts, *lasts, *series, strict=True):
            known = np.isfinite(coarse - fine)
            if math.isfinite(value - other):
                unit, values = engine.reading(text).unit, np.append(coarse[known], value)
                bounds, peak = (
                    error_bounds(engine, unit, values, np.append(fine[known], other)),
                    float(abs(values).max()),
                )
                row = compared(text, unit, value, other, float(bounds[-1]), max(peak, scale_of(engine, unit)))
                throughout = digits(peak, float(np.sort(bounds)[-2:].min()))  # one sample may lie on an impact
                rows.append(row | {"throughout": throughout, "unique": text not in self._samples[0].open})
        return rows

    def _force_rows(self, body: str) -> list[Data]:
        coarse, fine = (diagram(cursor.engine, body).forces for cursor in self._cursors)
        peak, rows = max((math.hypot(*each.force) for each in coarse), default=0.0), []
        for each in (force for force in coarse if force.role != "weight" and any(force.force)):
            alike = [other for other in fine if (other.source, other.role) == (each.source, each.role)]
            twin = min(alike, key=lambda other: math.dist(other.point, each.point), default=None)
            sizes = math.hypot(*each.force), math.hypot(*twin.force) if twin else 0.0
            error = MARGIN * abs(sizes[0] - sizes[1]) + least_error(self._cursors[0].engine, "N", peak)
            row = compared(f"{each.role} on {body} from {each.source}", "N", *sizes, error, peak)
            rows.append(row | {"unique": each.unique})
        return rows


def compared(name: str, unit: str, value: float, other: float, error: float, scale: float) -> Data:
    """A value that is next to nothing beside its scale has no digits of its own, and only an error."""
    trusted = None if abs(value) <= error <= 1e-4 * scale else digits(abs(value), error)
    return {"name": name, "unit": unit, "value": value, "halved": other, "error": error, "digits": trusted}


def digits(size: float, error: float) -> int:
    if not error:
        return MOST_DIGITS
    return min(max(math.floor(math.log10(size / error)), 0), MOST_DIGITS) if size else 0
