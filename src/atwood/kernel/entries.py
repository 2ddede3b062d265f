"""What Python asks of the kernel: settle, step, observe and sample."""

import math

from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.knots import aim_knots
from atwood.kernel.cables.sags import hang_cables
from atwood.kernel.columns import read_columns
from atwood.kernel.copies import restore_state, save_state
from atwood.kernel.declare import entry, kernel
from atwood.kernel.islands import find_islands
from atwood.kernel.macro_step import next_span, prepare, shorten_span, step_on
from atwood.kernel.observation import find_forces
from atwood.kernel.paths import drive_all
from atwood.kernel.report import time_at
from atwood.kernel.settling import fit_span, settle_state
from atwood.kernel.side_trips import side_trip, substeps_to
from atwood.kernel.slots import find_slots
from atwood.kernel.snapping import snap_island
from atwood.kernel.summaries.stepping import catch_up, forget_points, is_watched, swap_summaries, watch_step
from atwood.kernel.world import Status, World

PAUSE = 2_000_000  # units of effort: some hundredths of a second


@entry
def settle(w: World) -> Status:
    """Make a new or edited state consistent."""
    forget_points(w)
    return settle_state(w)


@entry
def begin(w: World) -> Status:
    """Act on the events that an edit has set off, and start the summaries that have no point yet."""
    return catch_up(w) if is_watched(w) else Status.DONE


@entry
def snap_to_supports(w: World) -> Status:
    """Before a drawing is first settled: move what is a hair off its support onto it."""
    w.io.status, w.scratch.time = Status.DONE, time_at(w, 0.0)
    drive_all(w, w.scratch.time)
    fit_span(w)
    save_state(w)
    if not prepare(w, True):
        return Status.FULL
    hang_cables(w)
    for i in range(w.scratch.island_count):
        snap_island(w, w.scratch.islands[i])
    w.io.status = Status.DONE  # settling reports what is wrong with the scene
    return w.io.status


@entry
def resume(w: World) -> None:
    """Work out what a saved state leaves out: driven bodies' motion, slots' pieces, and cables' geometry and knots."""
    drive_all(w, time_at(w, 0.0))
    find_slots(w)
    for i in range(len(w.model.cables)):
        if is_whole(w, w.model.cables[i]):
            update_geometry(w, w.model.cables[i])
            aim_knots(w, w.model.cables[i])


@entry
def step(w: World, until: int) -> Status:
    """Step on until `until` substeps have been taken in all."""
    w.io.effort, w.io.status = 0, Status.DONE
    status = catch_up(w) if is_watched(w) else Status.DONE
    while status == Status.DONE and w.state.progress.substeps < until:
        if w.io.effort > PAUSE:
            return Status.PAUSED
        w.state.progress.span = min(w.state.progress.span, until - w.state.progress.substeps)
        status = watch_step(w, math.inf, False) if is_watched(w) else step_on(w)
    w.scratch.time = time_at(w, 0.0)
    return status


@entry
def observe(w: World, with_null_space: int) -> Status:
    """Work out the forces and accelerations of the present state."""
    w.io.status, w.scratch.time = Status.DONE, time_at(w, 0.0)
    if not find_islands(w):
        return Status.FULL
    find_forces(w, with_null_space != 0)
    return w.io.status


@entry
def sample(w: World, with_forces: int) -> Status:
    """Fill `samples` with the columns at each of `times`, or at a stop, which is the last.

    Each side trip is undone, so the motion stays the same.
    """
    w.io.effort = 0
    while w.io.sampled < len(w.io.times) and not w.watch.stopped:
        status = go_to(w, w.io.times[w.io.sampled], False)
        if status != Status.DONE:
            return status
        between = w.watch.place > 0.0
        if between and is_watched(w):
            swap_summaries(w)
        read_columns(w, with_forces != 0)
        if between and is_watched(w):
            swap_summaries(w)
        if between:
            w.saved.progress.lapses = w.state.progress.lapses
            restore_state(w)
        if w.io.status != Status.DONE:
            return w.io.status
        w.io.sampled += 1
    return Status.DONE


@entry
def stop_at(w: World, time: float) -> Status:
    """Go on to any time, or to a stop, and count substeps from there."""
    w.io.effort = 0
    status = go_to(w, time, True)
    if status != Status.DONE:
        return status
    w.state.progress.origin, w.state.progress.substeps, w.state.progress.fraction = w.scratch.time, 0, 0.0
    return catch_up(w) if w.watch.unsettled else Status.DONE


@kernel
def go_to(w: World, time: float, keeps: bool) -> Status:
    """Take the macro steps that end by a time or a stop, and a side trip for the rest, which the caller `keeps` or not.

    The clock stays before the side trip, and the watch's `place` is its length.
    """
    w.io.status, w.watch.place = Status.DONE, 0.0
    status = catch_up(w) if is_watched(w) else Status.DONE
    while status == Status.DONE and w.io.effort <= PAUSE:
        ahead = 0.0 if w.watch.stopped else substeps_to(w, time)
        if ahead > 0.0 and is_watched(w):
            status = watch_step(w, ahead, keeps)
        elif ahead >= next_span(w):
            status = step_on(w)
        elif ahead > 0.0:
            status = side_trip(w, ahead)
            w.watch.place = ahead if status == Status.DONE else 0.0
            status = shorten_span(w) if status == Status.BUSY else status
        if status == Status.DONE and (ahead == 0.0 or w.watch.place > 0.0):
            w.scratch.time = w.watch.stop_time if w.watch.stopped else time
            return Status.DONE if find_islands(w) else Status.FULL  # only a state not yet stepped can lack them
    return Status.PAUSED if status == Status.DONE else status
