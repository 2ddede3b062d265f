"""Does a search's runs as a sweep does: on all cores, or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from atwood.analysis.trials import Batch, Search
from atwood.analysis.work import Progress, finish
from atwood.base.processes import cores
from atwood.sweeps.attempt import attempting

T = TypeVar("T")


def run_here(batch: Batch) -> None:
    for row in range(batch.plan.runs):
        batch.keep(finish(attempting(batch.plan, row), None))


@contextmanager
def running(workers: int | None, scheduler: str | None, progress: Progress) -> Iterator[Callable[[Batch], None]]:
    if sys.platform == "emscripten":  # a browser has no threads
        yield run_here
        return
    # These need a compiler and threads, which the studio's browser edition lacks.
    from atwood.sweeps.cluster import connected, run_on_client
    from atwood.sweeps.local import run_locally
    from atwood.sweeps.sweep import check_means

    check_means(workers, scheduler)
    tell = progress or (lambda _: None)
    with ExitStack() as stack:
        client = stack.enter_context(connected(scheduler)) if scheduler else None

        def run(batch: Batch) -> None:
            def report(under_way: float) -> None:
                tell(batch.share(under_way))

            if client:
                run_on_client(batch.plan, range(batch.plan.runs), batch.keep, report, client)
            else:
                run_locally(batch.plan, range(batch.plan.runs), batch.keep, report, int(workers or cores()))

        yield run
    tell(1.0)


def carry_out(search: Search[T], workers: int | None, scheduler: str | None, progress: Progress) -> T:
    with running(workers, scheduler, progress) as run:
        while True:
            try:
                run(next(search))
            except StopIteration as end:
                result: T = end.value
                return result
