"""A place in a run: a simulation that can be copied at the speed of memory, and sampled as it goes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError, SimulationError
from atwood.kernel.world import Status
from atwood.simulation.engine import Engine
from atwood.simulation.simulation import Simulation
from atwood.studio.impact_log import MOST_BODIES, MOST_ENTRIES, ImpactLog


@dataclass
class Samples:
    """Measures at every `stride` steps, from the step `next` on."""

    texts: Sequence[str]
    next: int
    stride: int = 1
    rows: list[NDArray[np.float64]] = field(default_factory=list)
    open: set[str] = field(default_factory=set)  # those that statics does not settle

    def columns(self) -> NDArray[np.float64]:
        return np.concatenate(self.rows).T if self.rows else np.empty((len(self.texts), 0))


@dataclass
class Cursor:
    simulation: Simulation
    tick: int = 0  # steps from the start
    actions: int = 0  # how many of the history's have been applied

    @property
    def engine(self) -> Engine:
        return self.simulation._engine

    def copy(self) -> "Cursor":
        return replace(self, simulation=self.simulation.snapshot())

    def advance(self, count: int, samples: Samples | None, log: ImpactLog) -> None:
        engine = self.engine
        if len(engine.memory["impulses"]) < MOST_ENTRIES:  # a copy has no room for them
            engine.memory.resize("impulses", MOST_ENTRIES)
        engine.progress["impulses"] = 0
        first, each = int(engine.progress["substeps"]), engine.model.substeps
        due = range(samples.next, self.tick + count + 1, samples.stride) if samples else range(0)
        if samples and due:
            if samples.texts:
                substeps = first + (np.array(due) - self.tick) * each
                values, unsettled = self._sample(samples.texts, substeps)
                samples.rows.append(values)
                samples.open |= unsettled
            samples.next = due[-1] + samples.stride
        if left := count - (int(engine.progress["substeps"]) - first) // each:
            self._report_impacts(log)
            engine.step(left)
        self._report_impacts(log)
        self.tick += count

    def _report_impacts(self, log: ImpactLog) -> None:
        engine, logged = self.engine, min(int(self.engine.progress["impulses"]), MOST_ENTRIES - 1)
        if logged and len(engine.model.bodies) <= MOST_BODIES:
            log.add(engine.model, engine.memory["impulses"][:logged])

    def spins(self) -> list[float]:
        """Of all parts. A scene that cannot take its first step has none, and says why in its first frame."""
        with suppress(SimulationError):
            self.engine.observe()
            return [float(spin) for spin in self.engine.memory["bodies"]["now"]["spin"]]
        return []

    def read(self, texts: Sequence[str]) -> list[float]:
        """The present values. NaN stands for none."""
        values: list[float] = self._sample(texts, np.array([self.engine.progress["substeps"]]))[0][0].tolist()
        return values

    def later(self, seconds: float) -> "Cursor":
        """A copy that has gone on by less than a step, to be looked at and thrown away."""
        ahead = self.copy()
        ahead.engine.stop_at(self.engine.time + seconds)
        return ahead

    def _sample(self, texts: Sequence[str], substeps: NDArray[np.int64]) -> tuple[NDArray[np.float64], set[str]]:
        """Also returns the measures that are not unique. One that has no value is NaN, and does not stop the run."""
        engine, readings = self.engine, {}
        for place, text in enumerate(texts):
            with suppress(InputError):
                readings[place] = engine.reading(text)
        times = engine.progress["origin"] + substeps * engine.memory.model["substep"]
        values, unsettled, done = np.full((len(times), len(texts)), np.nan), set[str](), 0
        while done < len(times):
            try:
                flags = engine.sample(times[done:], list(readings.values()), lambda _: None)[1]
            except SimulationError:
                formulas = [reading.formula for reading in readings.values()]
                if engine.memory.io["status"] != Status.BAD_FORMULA or engine.memory.io["culprit"] not in formulas:
                    raise
                flags = []
            good = int(engine.memory.io["sampled"])
            rows = engine.memory["samples"].reshape(len(times) - done, len(readings))
            values[done : done + good, list(readings)] = rows[:good]
            unsettled.update(texts[place] for place, flag in zip(readings, flags, strict=False) if flag)
            done += good
            for place in readings if done < len(times) else ():
                with suppress(SimulationError):
                    values[done, place] = engine.measure(texts[place])
            done += 1
        return values, unsettled
