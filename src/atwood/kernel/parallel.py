"""Shares a job among threads. A job works on a range of items, none of which depends on another.

So the result has the same bits however the range is divided. The caller does any share that no helper has taken, and
never waits for one that is absent.
"""

from enum import IntEnum

from atwood.kernel.atomics import claim, idle, peek, perform, post
from atwood.kernel.declare import Job, entry, kernel, small
from atwood.kernel.world import TaskContext, World

# The fewest items that repay handing them to another core, by what each costs: about 2 µs of work.
LIGHT, MEDIUM, HEAVY = 1024, 128, 32
PATIENCE = 1_000_000  # looks for work before a helper leaves: some hundredths of a second


class TaskStatus(IntEnum):
    DONE = 0
    POSTED = 1
    TAKEN = 2


@small
def parallel_for(w: World, job: Job, first: int, end: int, fewest: int) -> float:
    """Returns the largest of the shares' results."""
    if len(w.io.helpers) > 0 and end - first >= 2 * fewest:
        return split_among(w, job, first, end, min(len(w.io.helpers) + 1, (end - first) // fewest))
    w.scratch.task.first, w.scratch.task.end = first, end
    return perform(job, w, w.scratch.task)


@kernel
def split_among(w: World, job: Job, first: int, end: int, chunks: int) -> float:
    """Post a chunk to each helper, do the first here, and wait for all."""
    each = (end - first) // chunks
    for i in range(chunks - 1):
        task = w.io.helpers[i]
        task.job, task.first, task.end = job, end - (i + 1) * each, end - i * each
        post(task.status, TaskStatus.POSTED)
    w.scratch.task.first, w.scratch.task.end = first, end - (chunks - 1) * each
    largest = perform(job, w, w.scratch.task)
    for i in range(chunks - 1):
        take_task(w, w.io.helpers[i])
    for i in range(chunks - 1):
        while peek(w.io.helpers[i].status) != TaskStatus.DONE:
            idle()
        largest = max(largest, w.io.helpers[i].result)
    return largest


@small
def take_task(w: World, task: TaskContext) -> bool:
    if peek(task.status) != TaskStatus.POSTED or not claim(task.status, TaskStatus.POSTED, TaskStatus.TAKEN):
        return False
    task.result = perform(task.job, w, task)
    post(task.status, TaskStatus.DONE)
    return True


@entry
def assist(w: World, worker: int, call: int) -> int:
    """A helper's interval in one call. Returns how many shares it did."""
    chunks = looks = 0
    while looks < PATIENCE and peek(w.io.call) == call:
        if take_task(w, w.io.helpers[worker]):
            chunks, looks = chunks + 1, 0
        else:
            looks += 1
            idle()
    return chunks
