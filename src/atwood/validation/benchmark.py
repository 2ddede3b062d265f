"""The records: a topic holds benchmarks, and a benchmark is a law with a function that tries it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

from atwood.validation.checks import Checks
from atwood.validation.lab import Lab

Trial = Callable[[Lab], Checks]


@dataclass(frozen=True, slots=True)
class Benchmark:
    topic: str
    title: str
    law: str
    trial: Trial

    @property
    def name(self) -> str:
        return self.trial.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.trial) or "").split())


@dataclass(frozen=True, slots=True)
class Topic:
    title: str
    benchmarks: list[Benchmark] = field(default_factory=list)

    def benchmark(self, title: str, law: str) -> Callable[[Trial], Trial]:
        """Record a function that builds a scene, runs it in the lab and yields checks. Its docstring is shown too."""

        def record(trial: Trial) -> Trial:
            self.benchmarks.append(Benchmark(self.title, title, law, trial))
            return trial

        return record
