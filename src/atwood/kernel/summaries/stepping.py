"""Takes a macro step under watch: events may cut it short, a stop may end the run in it, and summaries follow it."""

from atwood.kernel.copies import restore_state
from atwood.kernel.declare import kernel, small
from atwood.kernel.islands import find_islands
from atwood.kernel.macro_step import move_clock, next_span, shorten_span
from atwood.kernel.records import GROUND, NOTHING
from atwood.kernel.report import count_lapse, fail, time_at
from atwood.kernel.settling import settle_state
from atwood.kernel.side_trips import side_trip
from atwood.kernel.state import Progress
from atwood.kernel.summaries.accumulating import is_due
from atwood.kernel.summaries.actions import act
from atwood.kernel.summaries.records import MEASURING, STEERING, Observer
from atwood.kernel.summaries.scanning import close_scan, is_approximate, scan, start_afresh, travel_to
from atwood.kernel.world import Status, World

MAX_ROUNDS = 100  # of events that set each other off at one instant
EVENT, PROGRESS = 128.0, 1e-5  # the side trips that an event earns, if it comes this many substeps after the last


@small
def is_watched(w: World) -> bool:
    return len(w.watch.observers) > 0


@small
def has_summaries(observer: Observer) -> bool:
    return observer.end > observer.first


@small
def forget_points(w: World) -> None:
    """After a change that the motion did not make, the past says nothing of what follows."""
    for i in range(len(w.watch.observers)):
        w.watch.observers[i].kept.count = 0


@kernel
def catch_up(w: World) -> Status:
    """Settle after events, act on those that this sets off, and give each observer its first point."""
    steering, measuring, w.watch.place = w.watch.observers[STEERING], w.watch.observers[MEASURING], 0.0
    w.io.status, w.scratch.time = Status.DONE, time_at(w, 0.0)
    for number in range(MAX_ROUNDS + 1):
        if w.watch.unsettled:
            status = settle_state(w)
            if status != Status.DONE:
                return status
            w.watch.unsettled = False
            forget_points(w)
        if not find_islands(w):
            return Status.FULL
        if not (has_summaries(steering) and steering.kept.count == 0 and start_afresh(w, steering)):
            break
        if number == MAX_ROUNDS:
            for i in range(steering.first, steering.end):
                if w.watch.summaries[i].due:
                    fail(w, Status.CASCADE, w.watch.summaries[i].formula, NOTHING)
        if w.io.status == Status.DONE:
            act(w)
        if w.io.status != Status.DONE:
            break
    if w.io.status == Status.DONE and has_summaries(measuring) and measuring.kept.count == 0:
        w.watch.stopped, w.watch.stop_time = start_afresh(w, measuring) or w.watch.stopped, w.scratch.time
    return w.io.status


@kernel
def watch_step(w: World, ahead: float, keeps: bool) -> Status:
    """Take the next macro step, or a side trip if the place `ahead` or a stop comes first.

    The watch's `place` then says how far that went. If the caller `keeps` it, so do the summaries.
    """
    steering, measuring, whole = w.watch.observers[STEERING], w.watch.observers[MEASURING], next_span(w)
    # Where an event cuts the step must not depend on the samples, so it is looked for in the whole.
    span = whole if has_summaries(steering) and not keeps else min(ahead, whole)
    status = first_trip(w, span)
    if status == Status.BUSY or status == Status.FULL:
        return shorten_span(w) if status == Status.BUSY else status
    steering.approximate = measuring.approximate = is_approximate(w)
    measuring.undetermined = steering.undetermined = False
    steering.eventful = measuring.eventful = changes_in(w.state.progress) > changes_in(w.saved.progress)
    end = scan(w, steering, span) if has_summaries(steering) else span
    fails = has_summaries(steering) and w.io.status != Status.DONE
    place = min(end, ahead)
    if has_summaries(measuring) and w.io.status != Status.FULL:
        w.io.status = Status.DONE
        place = scan(w, measuring, place)
        w.watch.stopped = w.io.status == Status.DONE and is_due(w, measuring)
        w.watch.stop_time = time_at(w, place)
    elif fails and place < end and w.io.status != Status.FULL:
        w.io.status = Status.DONE
    if w.io.status == Status.DONE and has_summaries(steering):
        if place < end and keeps:
            scan(w, steering, place)
        elif place == end and fails and not w.watch.stopped:
            scan(w, steering, span)  # to meet the fault again
    if w.io.status == Status.DONE:
        travel_to(w, place)
    if w.io.status != Status.DONE:
        if w.watch.place > 0.0:
            restore_state(w)
        w.watch.place = 0.0
        return w.io.status
    if w.watch.lapsed:
        count_lapse(w.state.progress.lapses.summaries, time_at(w, 0.0), GROUND)
    is_step = place == end and not w.watch.stopped and (place == whole or end < span)
    return commit(w, place, is_step) if is_step or keeps else Status.DONE


@small
def changes_in(progress: Progress) -> int:
    return progress.unmeasured + progress.events + progress.impacts


@small
def first_trip(w: World, span: float) -> Status:
    """Take the step as it would be taken unwatched, and note its impacts."""
    w.watch.place, w.watch.instant_count, w.watch.records_instants, w.watch.lapsed = 0.0, 0, True, False
    if span < next_span(w):
        status = side_trip(w, span)
        w.watch.place = span if status == Status.DONE else 0.0
    else:
        status = travel_to(w, span)
    w.watch.records_instants = False
    return status


@kernel
def commit(w: World, place: float, is_step: bool) -> Status:
    """Keep the summaries, and act on the events at this place. After a side trip the caller sets the clock."""
    for i in range(len(w.watch.observers)):
        if has_summaries(w.watch.observers[i]):
            close_scan(w, w.watch.observers[i], place)
    if is_due(w, w.watch.observers[STEERING]):
        act(w)
        for i in range(len(w.watch.observers) if place > PROGRESS else 0):
            w.watch.observers[i].kept.debt = max(w.watch.observers[i].kept.debt - EVENT, 0.0)
    if not is_step:
        return w.io.status
    move_clock(w, place)
    w.watch.place = 0.0
    return catch_up(w) if w.watch.unsettled and w.io.status == Status.DONE else w.io.status


@small
def swap_summaries(w: World) -> None:
    """Let formulas read the summaries at the end of a side trip, or again those at its start."""
    for i in range(w.watch.observers[MEASURING].first, w.watch.observers[MEASURING].end):
        summary = w.watch.summaries[i]
        summary.next = summary.now
        summary.now = summary.last
        summary.last = summary.next
