"""Goes part of the way through a macro step, for a sample."""

from atwood.kernel.copies import restore_state
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.macro_step import macro_step, next_span
from atwood.kernel.world import Status, World


@small
def substeps_to(w: World, time: float) -> float:
    """Within round-off of either end of the next macro step, it is just that end."""
    ahead = (time - w.state.progress.origin) / w.model.substep - w.state.progress.substeps - w.state.progress.fraction
    rounding, span = 4.0 * ROUND_OFF * time / w.model.substep, next_span(w)
    return max(ahead, span) if ahead + rounding >= span else ahead if ahead > rounding else 0.0


@kernel
def side_trip(w: World, span: float) -> Status:
    """Go part of the way through the next macro step. BUSY only if the whole of it is, so sampling changes nothing."""
    status = macro_step(w, span, True)
    if status != Status.BUSY:
        return status
    w.io.status = Status.DONE
    status = macro_step(w, next_span(w), True)
    if status == Status.BUSY or status == Status.FULL:
        return status
    restore_state(w)
    w.io.status = Status.DONE
    return macro_step(w, span, False)
