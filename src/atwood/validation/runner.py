"""Runs benchmarks. Whatever goes wrong in one becomes a failure, and the rest still run."""

import warnings
from collections.abc import Callable

from atwood.base.errors import AccuracyWarning
from atwood.validation.benchmark import Benchmark
from atwood.validation.checks import Check
from atwood.validation.lab import Lab
from atwood.validation.provenance import provenance
from atwood.validation.report import Outcome, Report
from atwood.validation.topics import BENCHMARKS


def run_all(progress: Callable[[int, int], None] | None = None) -> Report:
    """Run every benchmark. `progress` is told how many are done, and of how many."""
    tell = progress or (lambda done, total: None)
    outcomes: list[Outcome] = []
    tell(0, len(BENCHMARKS))
    for benchmark in BENCHMARKS:
        outcomes.append(run_one(benchmark))
        tell(len(outcomes), len(BENCHMARKS))
    return Report(tuple(outcomes), provenance())


def run_one(benchmark: Benchmark) -> Outcome:
    lab, faults = Lab(), []
    checks: list[Check] = []
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            for check in benchmark.trial(lab):
                checks.append(check)
        except Exception as error:
            faults.append(f"raised {type(error).__name__}: {error}")
    lapses = (each.message for each in heard if issubclass(each.category, AccuracyWarning))
    faults += dict.fromkeys(f"gave up accuracy: {lapse}" for lapse in lapses)
    if not faults and not (checks and lab.scene):
        faults.append("ran no scene" if checks else "checked nothing")
    return Outcome(benchmark, lab.scene, tuple(checks), tuple(faults))
