"""A sweep from start to end."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral

from atwood.base.errors import AccuracyWarning
from atwood.base.processes import cores
from atwood.scene.scene import Scene
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError
from atwood.sweeps.cluster import run_on_cluster
from atwood.sweeps.journal import Journal
from atwood.sweeps.local import run_locally
from atwood.sweeps.plan import Grid, Rows, planned
from atwood.sweeps.result import Sweep, gathered, place_of

MOST_WORKERS = 1024


def sweep(
    scene: Scene,
    vary: Grid | Rows,
    until: float | str,
    measure: str | Iterable[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    *,
    stop: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], object] | None = None,
) -> Sweep:
    """Run a scene for each combination of the values in `vary`, and read the measures at the time `until`.

    `vary` may instead be a list of rows, each a dict with one run's values. With `stop`, a run ends and is read at the
    first moment when that condition holds; the measure `t` says when.
    It does `workers` runs at once (by default one for each core), or uses the Dask cluster at `scheduler`. A run
    that fails does not stop the rest. After an interruption, the same call goes on from the runs that had finished.
    """
    check_means(workers, scheduler)
    journal = Journal(planned(scene, vary, until, measure, parameters, stop))
    with journal.opened():
        result = complete(journal, workers, scheduler, progress or (lambda _: None))
    if result.failures:
        warnings.warn(summary(result, "failed", result.failures), RuntimeWarning, stacklevel=2)
    if result.warnings:
        warnings.warn(summary(result, "gave up accuracy", first_warnings(result)), AccuracyWarning, stacklevel=2)
    return result


def check_means(workers: object, scheduler: object) -> None:
    is_count = isinstance(workers, Integral) and not isinstance(workers, bool) and 1 <= int(workers) <= MOST_WORKERS
    if workers is not None and not is_count:
        raise FieldError("workers", f"{shown(workers)} does not fit; give a whole number from 1 to {MOST_WORKERS}")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise FieldError("scheduler", f'{shown(scheduler)} is not an address; give one like "tcp://host:8786"')
    if workers and scheduler:
        raise FieldError("workers", "a cluster has its own; remove this, or the scheduler")


def complete(journal: Journal, workers: int | None, scheduler: str | None, tell: Callable[[float], object]) -> Sweep:
    """Do the runs that the journal lacks."""
    plan, outcomes = journal.plan, journal.outcomes
    rows = [row for row in range(plan.runs) if row not in outcomes]

    def report(under_way: float) -> None:
        tell(min((len(outcomes) + under_way) / plan.runs, 1.0))

    report(0.0)
    if scheduler:
        run_on_cluster(plan, rows, journal.keep, report, scheduler)
    else:
        run_locally(plan, rows, journal.keep, report, int(workers or cores()))
    return gathered(plan, outcomes)


def first_warnings(result: Sweep) -> dict[int, str]:
    return {row: texts[0] for row, texts in result.warnings.items()}


def summary(result: Sweep, what: str, reasons: Mapping[int, str]) -> str:
    row, reason = next(iter(reasons.items()))
    runs = len(next(iter(result.values())))
    return (
        f"{len(reasons)} of {runs} runs {what}{', the first' * (len(reasons) > 1)} at {place_of(result, row)}: {reason}"
    )
