"""Runs of one scene at trial values of its parameters.

A search is a generator. It yields batches of runs, and whoever drives it fills in their outcomes: all cores or a
cluster (workers.py), or the studio, a little at a time.
"""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from atwood.analysis.work import Array, Work, between
from atwood.scene.parameters import Parameters, Settings
from atwood.scene.scene import Scene
from atwood.schema.fields import shown
from atwood.simulation.simulation import check_arguments
from atwood.sweeps.attempt import Outcome, attempting
from atwood.sweeps.plan import Plan, planned

T = TypeVar("T")


@dataclass(frozen=True)
class Batch:
    plan: Plan
    before: int  # the search's runs so far,
    expected: float  # and about how many it will need
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    def keep(self, outcome: Outcome) -> None:
        self.outcomes[outcome.row] = outcome

    def share(self, under_way: float = 0.0) -> float:
        """Of the whole search. One that takes longer than expected nears 1, and never reaches it."""
        done = (self.before + len(self.outcomes) + under_way) / self.expected
        return done if done < 0.9 else 1 - 0.01 / (done - 0.8)


Search = Generator[Batch, None, T]


def parameters_of(scene: Scene, settings: Settings | None) -> Parameters:
    check_arguments(scene, settings)
    own = scene._model().parameters
    return own.under({**own.settings, **(settings or {})})


class Trials:
    def __init__(
        self,
        scene: Scene,
        names: Sequence[str],
        measures: Sequence[str],
        until: float | str,
        settings: Settings | None,
        stop: str | None = None,
    ) -> None:
        usual = parameters_of(scene, settings)
        others = {name: value for name, value in (settings or {}).items() if name not in names}
        plan = planned(scene, [{name: usual.values[name] for name in names}], until, measures, others, stop)
        self.plan = replace(plan, measures=list(measures))
        self.count, self.expected, self.last_failure = 0, 1.0, 0
        self.failures: list[str] = []
        self.remarks: dict[int, list[str]] = {}  # by the hash of a point

    def batch(self, points: Iterable[Array], times: Array | None = None) -> Batch:
        columns = np.array(list(points)).T.tolist()
        plan = replace(self.plan, varied=dict(zip(self.plan.varied, columns, strict=True)), times=times)
        return Batch(plan, self.count, self.expected)

    def values(self, batch: Batch) -> list[Array | None]:
        """Of each run, a row of the measures for each time. A run that failed, or was not done, has None."""
        found: list[Array | None] = [None] * batch.plan.runs
        for row, outcome in sorted(batch.outcomes.items()):
            self.count += 1
            values = np.reshape(outcome.values, (-1, len(self.plan.measures)))
            lacking = [
                name for name, column in zip(self.plan.measures, values.T, strict=True) if np.isnan(column).any()
            ]
            if outcome.failure or lacking:
                self.failures.append(outcome.failure or f"{lacking[0]} has no value")
                self.last_failure = self.count
                continue
            found[row], point = values, tuple(column[row] for column in batch.plan.varied.values())
            open_ones = (f"statics does not settle {name}, so it is one of many" for name in outcome.indeterminate)
            late = [f"{shown(self.plan.stop)} did not hold before the run's end; give a later `until`"]
            if said := [*outcome.warnings, *open_ones, *late * bool(self.plan.stop and not outcome.stopped)]:
                self.remarks[hash(point)] = said
        return found

    def run(self, points: Iterable[Array], times: Array | None = None) -> Search[list[Array | None]]:
        yield (batch := self.batch(points, times))
        return self.values(batch)

    def notes(self, point: Array, recent: float = np.inf) -> list[str]:
        """On the run that gave the result; and on those that failed, if one of so many `recent` runs did."""
        notes = self.remarks.get(hash(tuple(point.tolist())), [])
        if not self.failures or self.count - self.last_failure > recent:
            return notes
        return [
            *notes,
            f"{len(self.failures)} of {self.count} runs failed and were passed over; the first: {self.failures[0]}",
        ]


def in_turn(search: Search[T]) -> Work[T]:
    """Does a search's runs in this thread, and pauses often."""
    while True:
        try:
            batch = next(search)
        except StopIteration as end:
            result: T = end.value
            return result
        for row in range(batch.plan.runs):
            batch.keep((yield from between(batch.share(), batch.share(1), attempting(batch.plan, row))))
            yield batch.share()
