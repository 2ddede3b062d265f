"""Lends the kernel threads for a call. They only help: it gives the same bits with any number, or with none."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache

from atwood.base.errors import InputError
from atwood.base.processes import cores
from atwood.base.spans import quote
from atwood.kernel.parallel import assist
from atwood.native.memory import Memory

THREADS = "ATWOOD_THREADS"
MOST_THREADS, MOST_BY_DEFAULT = 64, 8


def thread_count() -> int:
    """By default for half of the cores: helpers spin as they wait, and two of the cores counted are often one."""
    asked = os.environ.get(THREADS, "").strip()
    if not asked:
        return max(1, min(cores() // 2, MOST_BY_DEFAULT))
    if not (asked.isdecimal() and 1 <= int(asked) <= MOST_THREADS):
        raise InputError(f"{THREADS}: {quote(asked)} does not fit; give a whole number from 1 to {MOST_THREADS}")
    return int(asked)


@cache
def pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, as a fork has none of its parent's threads."""
    return ThreadPoolExecutor(MOST_THREADS, "atwood-helper")


@contextmanager
def helped(memory: Memory, helpers: int) -> Iterator[list[Future[int]]]:
    """Gives how many shares each helper will have done."""
    if len(memory["helpers"]) < helpers:  # never shortened, and only ever from none: a late helper may still look
        memory.resize("helpers", helpers)
    call, tallies = memory.io["call"], []
    try:
        with suppress(RuntimeError):  # no thread starts once Python is shutting down
            for worker in range(helpers):
                tallies.append(pool(os.getpid()).submit(memory.call, assist, worker, int(call["value"])))
        yield tallies
    finally:
        call["value"] += 1
