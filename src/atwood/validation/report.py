"""What came of running benchmarks."""

from dataclasses import dataclass

from atwood.scene.scene import Scene
from atwood.validation.benchmark import Benchmark
from atwood.validation.checks import Check
from atwood.validation.provenance import Provenance


@dataclass(frozen=True, slots=True)
class Outcome:
    benchmark: Benchmark
    scene: Scene | None
    checks: tuple[Check, ...]
    faults: tuple[str, ...]
    """An exception, or where accuracy was given up. Each counts as a failed check."""

    @property
    def failures(self) -> int:
        return len(self.faults) + sum(not check.passed for check in self.checks)

    def lines(self) -> list[str]:
        verdicts = [(check.passed, str(check)) for check in self.checks] + [(False, fault) for fault in self.faults]
        return [f"{'PASS' if passed else 'FAIL'} [{self.benchmark.name}] {text}" for passed, text in verdicts]


@dataclass(frozen=True, slots=True)
class Report:
    outcomes: tuple[Outcome, ...]
    provenance: Provenance

    @property
    def failures(self) -> int:
        return sum(outcome.failures for outcome in self.outcomes)

    @property
    def passed(self) -> bool:
        return bool(self.outcomes) and not self.failures

    def lines(self) -> list[str]:
        """Every check's own PASS or FAIL line."""
        return [line for outcome in self.outcomes for line in outcome.lines()]

    def summary(self) -> str:
        return f"{len(self.lines()) - self.failures} passed, {self.failures} failed"
