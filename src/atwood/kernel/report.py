"""How the kernel owns up: to a fault that ends the run, or to a lapse of accuracy that does not."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.scratch import Island
from atwood.kernel.state import Lapse
from atwood.kernel.world import Status, World


@kernel
def fail(w: World, status: Status, culprit: int, other: int) -> None:
    """Record the fault that ends the run."""
    if w.io.status == Status.DONE:  # the first fault is the cause; later ones follow from it
        w.io.status, w.io.culprit, w.io.other_culprit, w.io.fault_time = status, culprit, other, w.scratch.time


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
