"""How the kernel owns up: to a fault that ends the run, or to a lapse of accuracy that does not."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import SHORTEST_SPAN
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.state import Lapse
from atwood.kernel.world import Status, World


@kernel
def fail(w: World, status: Status, culprit: int, other: int) -> None:
    """Record the fault that ends the run."""
    if w.io.status == Status.DONE:  # the first fault is the cause; later ones follow from it
        w.io.status, w.io.culprit, w.io.other_culprit, w.io.fault_time = status, culprit, other, w.scratch.time


@small
def is_overdrawn(island: Island) -> bool:
    """Whether the exact solver has spent its budget of work on an island."""
    return island.control.work > 1.0


@kernel
def ask_for_span(w: World, excess: float) -> bool:
    """Keep the macro step short enough for something that finds it `excess` times too long. True: it is given up."""
    span = w.state.progress.span
    if excess > 0.5:
        w.scratch.most_intervals = max(w.scratch.most_intervals, w.scratch.interval_budget)  # so that it does not grow
    if 1.0 < excess < math.inf and w.scratch.is_bounded and span > (1e-9 if w.model.research else SHORTEST_SPAN):
        w.scratch.reached = span / excess if w.model.research else max(span / excess, SHORTEST_SPAN)
        fail(w, Status.BUSY, NOTHING, NOTHING)
    return w.io.status == Status.BUSY


@kernel
def note_lapse(w: World, lapse: Lapse, island: Island) -> None:
    """Count a lapse of accuracy against an island."""
    count_lapse(lapse, island.time, w.scratch.members[island.first_member])


@small
def count_lapse(lapse: Lapse, time: float, body: int) -> None:
    if lapse.count == 0:
        lapse.time, lapse.body = time, body
    lapse.count += 1


@small
def time_at(w: World, span: float) -> float:
    """The time this many substeps into the macro step. Counting substeps keeps round-off from adding up."""
    return w.state.progress.origin + (w.state.progress.substeps + (w.state.progress.fraction + span)) * w.model.substep
