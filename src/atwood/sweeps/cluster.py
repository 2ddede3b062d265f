"""Runs a sweep on a Dask cluster, which gives a lost worker's runs to another. Dask is imported only here."""

import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from importlib.metadata import version
from typing import Any

from atwood.base.errors import AtwoodError, InputError
from atwood.base.optional import need
from atwood.native.machine import engine
from atwood.schema.fields import shown
from atwood.sweeps.attempt import Abandoned, Outcome, attempt
from atwood.sweeps.local import GLANCE
from atwood.sweeps.plan import Plan

PATIENCE = 10  # s for a scheduler to answer
BATCHES_EACH = 8  # for each thread at least, so that all end at about the same time
LARGEST_BATCH = 32  # runs: Dask takes a millisecond or two for a task, and a stopped sweep loses those under way
COMPILING = threading.Lock()


def run_on_cluster(
    plan: Plan, rows: Sequence[int], keep: Callable[[Outcome], None], report: Callable[[float], None], address: str
) -> None:
    with connected(address) as client:
        run_on_client(plan, rows, keep, report, client)


def run_on_client(
    plan: Plan, rows: Sequence[int], keep: Callable[[Outcome], None], report: Callable[[float], None], client: Any
) -> None:
    with closing(arrivals(client, plan, rows)) as batches:
        for batch in batches:
            for outcome in batch:
                keep(outcome)
            report(0.0)


def arrivals(client: Any, plan: Plan, rows: Sequence[int]) -> Generator[list[Outcome], None, None]:
    """Each batch as it finishes, and an empty one now and then while none does."""
    from distributed import as_completed

    address = client.scheduler.address
    try:
        if not (threads := sum(client.nthreads().values())):
            warnings.warn(f"the scheduler at {address} has no workers yet; waiting", RuntimeWarning, stacklevel=1)
        size = min(max(len(rows) // (BATCHES_EACH * max(threads, 1)), 1), LARGEST_BATCH)
        # As a task's result, the plan is sent once, and is made again if the workers that hold it are lost.
        shared = client.submit(received, plan, pure=False)
        batches = [list(rows[first : first + size]) for first in range(0, len(rows), size)]
        tasks = as_completed(client.map(run_batch, batches, plan=shared, pure=False), loop=client.loop)
        while not tasks.is_empty():
            if tasks.has_ready():
                yield next(tasks).result()
            else:
                time.sleep(GLANCE)
                yield []
    except Exception as error:  # the scheduler's, a connection's or a worker's own
        raise AtwoodError(
            f"the cluster at {address} failed ({type(error).__name__}: {' '.join(str(error).split())}); "
            f"check that it runs, with atwood {plan.version} on each machine, and start the sweep again to resume"
        ) from error


def connected(address: str) -> Any:
    need("distributed", "scheduler: a Dask cluster")
    from distributed import Client
    from distributed.comm import get_address_host_port

    try:
        get_address_host_port(address)  # a client that fails on this takes long to close
        return Client(address, timeout=PATIENCE, set_as_default=False)
    except OSError:
        raise InputError(
            f"scheduler: nothing answers at {shown(address)}; check the address, or start one with: dask scheduler"
        ) from None
    except (ValueError, NotImplementedError):
        raise InputError(f'scheduler: {shown(address)} is not an address; give one like "tcp://host:8786"') from None


def received(plan: Plan) -> Plan:
    return plan


def run_batch(rows: list[int], plan: Plan) -> list[Outcome]:
    from distributed import get_worker

    if (own := version("atwood")) != plan.version:
        raise AtwoodError(f"a worker has atwood {own}")
    with COMPILING:
        engine()
    plan.scene._model()  # the runs share its checks
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check(_: float = 0.0) -> None:
        if task.state == "cancelled":  # Dask cannot stop a thread, so a long run would hold its worker to the end
            raise Abandoned

    outcomes = []
    for row in rows:
        check()
        outcomes.append(attempt(plan, row, check))
    return outcomes
