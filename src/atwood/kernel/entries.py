"""What Python asks of the kernel: settle, step, observe and sample."""

from atwood.kernel.breaking import break_overloaded
from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.knots import aim_knots
from atwood.kernel.collide.contacts import refit
from atwood.kernel.collide.manifold import collide
from atwood.kernel.columns import read_columns
from atwood.kernel.controller import open_controller
from atwood.kernel.copies import restore_state, save_state
from atwood.kernel.declare import entry, kernel, small
from atwood.kernel.forces import find_forces, solve_forces
from atwood.kernel.impacts import correct_velocities, resolve_impacts
from atwood.kernel.infeasible import refuse_moved_drivers, refuse_torn_joints
from atwood.kernel.islands import find_islands
from atwood.kernel.limits import ROUND_OFF, WORK
from atwood.kernel.machines import settle_machines
from atwood.kernel.macro_step import macro_step, prepare, shorten_span, step_on
from atwood.kernel.paths import drive_all
from atwood.kernel.report import time_at
from atwood.kernel.sleep import wake_all
from atwood.kernel.slots import find_slots
from atwood.kernel.snapping import snap_island
from atwood.kernel.unilateral import touch_limits
from atwood.kernel.world import Status, World

PAUSE = 2_000_000  # units of effort: some hundredths of a second


@entry
def settle(w: World) -> Status:
    """Make a new or edited state consistent: find what touches, and correct velocities by impulses."""
    w.io.status, w.scratch.time = Status.DONE, time_at(w, 0.0)
    refuse_moved_drivers(w)
    if w.io.status != Status.DONE:
        return w.io.status
    drive_all(w, w.scratch.time)
    wake_all(w)
    find_slots(w)
    for i in range(w.state.progress.contacts):
        collide(w, w.state.contacts[i], w.scratch.probe)
        refit(w, i, w.scratch.probe)
    save_state(w)
    if not prepare(w):
        return Status.FULL
    settle_machines(w)
    for i in range(w.scratch.island_count):
        open_controller(w, w.scratch.islands[i], 1.0)
        refuse_torn_joints(w, w.scratch.islands[i])
        touch_limits(w, w.scratch.islands[i])
        correct_velocities(w, w.scratch.islands[i])
        resolve_impacts(w, w.scratch.islands[i], False, WORK)
    for i in range(w.scratch.island_count):
        if w.scratch.islands[i].feedback:  # to refuse a loop that has no solution
            solve_forces(w, w.scratch.islands[i])
        break_overloaded(w, w.scratch.islands[i])
    if w.io.status != Status.DONE:
        restore_state(w)
    return w.io.status


@entry
def snap_to_supports(w: World) -> Status:
    """Before a drawing is first settled: move what is a hair off its support onto it."""
    w.io.status, w.scratch.time = Status.DONE, time_at(w, 0.0)
    drive_all(w, w.scratch.time)
    save_state(w)
    if not prepare(w):
        return Status.FULL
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
    while w.state.progress.substeps < until:
        if w.io.effort > PAUSE:
            return Status.PAUSED
        w.state.progress.span = min(w.state.progress.span, until - w.state.progress.substeps)
        status = step_on(w)
        if status != Status.DONE:
            return status
    w.scratch.time = time_at(w, 0.0)
    return Status.DONE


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
    """Fill `samples` with the columns at each of `times`. Each side trip is undone, so the motion stays the same."""
    w.io.effort = 0
    while w.io.sampled < len(w.io.times):
        status = go_to(w, w.io.times[w.io.sampled])
        if status != Status.DONE:
            return status
        between = substeps_to(w, w.io.times[w.io.sampled]) > 0.0
        read_columns(w, with_forces != 0)
        if between:
            w.saved.progress.lapses = w.state.progress.lapses
            restore_state(w)
        if w.io.status != Status.DONE:
            return w.io.status
        w.io.sampled += 1
    return Status.DONE


@entry
def stop_at(w: World, time: float) -> Status:
    """Go on to any time, and count substeps from there."""
    w.io.effort = 0
    status = go_to(w, time)
    if status == Status.DONE:
        w.state.progress.origin, w.state.progress.substeps, w.state.progress.fraction = time, 0, 0.0
    return status


@kernel
def go_to(w: World, time: float) -> Status:
    """Take the macro steps that end by a time, and a side trip for the rest. The clock stays before the side trip."""
    w.io.status = Status.DONE
    while w.io.effort <= PAUSE:
        ahead = substeps_to(w, time)
        is_last = ahead < w.state.progress.span
        status = step_on(w) if not is_last else side_trip(w, ahead) if ahead > 0.0 else Status.DONE
        if status == Status.BUSY:
            status, is_last = shorten_span(w), False
        if status != Status.DONE:
            return status
        if is_last:
            w.scratch.time = time
            return Status.DONE if find_islands(w) else Status.FULL  # only a state not yet stepped can lack them
    return Status.PAUSED


@small
def substeps_to(w: World, time: float) -> float:
    """Within round-off of either end of the next macro step, it is just that end."""
    ahead = (time - w.state.progress.origin) / w.model.substep - w.state.progress.substeps - w.state.progress.fraction
    rounding = 4.0 * ROUND_OFF * time / w.model.substep
    return (
        max(ahead, w.state.progress.span)
        if ahead + rounding >= w.state.progress.span
        else ahead
        if ahead > rounding
        else 0.0
    )


@kernel
def side_trip(w: World, span: float) -> Status:
    """Go part of the way through the next macro step. BUSY only if the whole of it is, so sampling changes nothing."""
    status = macro_step(w, span, True)
    if status != Status.BUSY:
        return status
    w.io.status = Status.DONE
    status = macro_step(w, w.state.progress.span, True)
    if status == Status.BUSY or status == Status.FULL:
        return status
    restore_state(w)
    w.io.status = Status.DONE
    return macro_step(w, span, False)
