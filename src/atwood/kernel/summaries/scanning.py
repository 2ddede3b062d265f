"""Goes through a macro step from point to point, and takes a side trip wherever two are too far apart."""

from atwood.kernel.copies import restore_state
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.macro_step import macro_step, next_span
from atwood.kernel.records import NOTHING
from atwood.kernel.report import time_at
from atwood.kernel.state import Lapses
from atwood.kernel.summaries.accumulating import Need, accumulate, is_due
from atwood.kernel.summaries.instants import first_unread
from atwood.kernel.summaries.reading import corner_between, read_point
from atwood.kernel.summaries.records import AHEAD, BRACKET, FAILED, PAST, PLACE, RESOLUTION, Observer
from atwood.kernel.summaries.rows import copy_cells, place_of, point, row_at, stacked
from atwood.kernel.world import Status, World

SPLIT = 0.41421356237309515  # of a stretch: an irrational share, so that no vibration is in step with the points
CREDIT, RESERVE = 8192.0, 1024.0  # side trips that may be taken at once; the last of them only locate conditions
EARNINGS = 64.0  # in a substep, or in a macro step that is shorter
FOLLOWED, FAST = 4.0, 1e-5  # what a stretch earns whose change was followed, if it is this much of the span
CORNER = 16.0  # what each corner of a table earns
DEAR = 32.0  # what a side trip for accuracy costs where the steps are only approximate


@kernel
def travel_to(w: World, place: float) -> Status:
    """Bring the state to a place in the macro step, from its start. After a fault it is at the start."""
    if w.watch.place != place:
        w.io.status = Status.DONE
        if w.watch.place > 0.0:
            restore_state(w)
        w.io.status = macro_step(w, place, place == next_span(w)) if place > 0.0 else Status.DONE
        w.watch.place = place if w.io.status == Status.DONE else 0.0
        w.io.effort += len(w.state.bodies)
    w.scratch.time = time_at(w, w.watch.place)
    return w.io.status


@small
def coarse_lapses(lapses: Lapses) -> int:
    return lapses.solves.count + lapses.landings.count + lapses.changes.count + lapses.chatter.count


@small
def is_approximate(w: World) -> bool:
    """Whether the macro step just taken was without error control, anywhere."""
    approximate = not w.model.research or w.state.progress.heaped > 0
    for i in range(w.scratch.island_count):
        approximate = approximate or w.scratch.islands[i].has_ropes
    return approximate or coarse_lapses(w.state.progress.lapses) > coarse_lapses(w.saved.progress.lapses)


@kernel
def open_scan(w: World, observer: Observer) -> None:
    """Go back to what the observer knew at the start of the macro step."""
    copy_cells(w, row_at(observer, PAST), row_at(observer, 0), PAST * observer.width)
    observer.ring, observer.ahead = observer.kept, 0
    for number in range(observer.first, observer.end):
        w.watch.summaries[number].last = w.watch.summaries[number].now


@kernel
def close_scan(w: World, observer: Observer, place: float) -> None:
    """Keep what was found up to the place from which the next macro step starts."""
    for number in range(PAST):
        w.watch.points[row_at(observer, number) + PLACE] -= place
    copy_cells(w, row_at(observer, 0), row_at(observer, PAST), PAST * observer.width)
    observer.ring.debt = max(observer.ring.debt - EARNINGS * place / min(w.state.progress.span, 1.0), 0.0)
    observer.kept = observer.ring
    for number in range(observer.first, observer.end):
        w.watch.summaries[number].now = w.watch.summaries[number].last


@small
def push(w: World, observer: Observer, place: float) -> None:
    """Read a point that lies before all the others ahead."""
    travel_to(w, place)
    read_point(w, observer, stacked(observer, observer.ahead), place)
    observer.ahead += 1


@kernel
def pass_point(w: World, observer: Observer) -> None:
    """Make the point under trial the last one passed."""
    ring = observer.ring
    ring.head, ring.count = (ring.head + 1) % PAST, min(ring.count + 1, PAST)
    copy_cells(w, point(observer, 1), point(observer, 0), observer.width)
    observer.ahead -= 1
    for number in range(observer.first, observer.end):
        w.watch.summaries[number].last = w.watch.summaries[number].next


@kernel
def start_afresh(w: World, observer: Observer) -> bool:
    """Take the present state as a first point. Returns whether it has an event."""
    open_scan(w, observer)
    w.watch.place, w.watch.instant_count, observer.ring.count = 0.0, 0, 0
    push(w, observer, 0.0)
    if w.io.status != Status.DONE:
        return False
    accumulate(w, observer)
    pass_point(w, observer)
    due = is_due(w, observer)
    if w.io.status == Status.DONE:
        close_scan(w, observer, 0.0)
    return due


@kernel
def scan(w: World, observer: Observer, end: float) -> float:
    """Pass points up to the place `end`, or to the first event. Returns the place of the last.

    The run may fail before `end`. That fault stands, unless an event comes first.
    """
    open_scan(w, observer)
    push(w, observer, end)
    observer.span = min(end, 1.0)
    resolution = max(RESOLUTION * observer.span, 2.0 * ROUND_OFF * abs(time_at(w, end)) / w.model.substep)
    while observer.ahead > 0 and w.io.status != Status.FULL:
        low, high = place_of(w, point(observer, 0)), place_of(w, point(observer, 1))
        failed = w.watch.points[point(observer, 1) + FAILED] != 0.0
        need = Need.LOCATION if failed else accumulate(w, observer)
        place = first_unread(w, observer, low, high)
        locates = need == Need.LOCATION or place != NOTHING
        if place == NOTHING and not failed and high - low > BRACKET:
            place = corner_between(w, observer)
            observer.ring.debt -= CORNER if place != NOTHING else 0.0
        if (need != Need.NOTHING or place != NOTHING) and high - low > resolution and observer.ahead < AHEAD:
            if pay(w, observer, locates):
                push(w, observer, place if place != NOTHING else low + SPLIT * (high - low))
                if failed or not has_fault(w):
                    continue
                observer.ahead -= 1  # the whole step does not meet this fault
            if not failed:
                accumulate(w, observer)
        if failed:
            travel_to(w, 0.0)
            push(w, observer, high)  # to meet the fault again
            return high
        if (
            need == Need.NOTHING
            and observer.advanced
            and not observer.approximate
            and high - low > FAST * observer.span
        ):
            observer.ring.debt -= FOLLOWED
        w.io.status = Status.DONE
        pass_point(w, observer)
        w.scratch.time = time_at(w, high)
        if is_due(w, observer) or w.io.status != Status.DONE:
            return high
    return end


@small
def has_fault(w: World) -> bool:
    return w.io.status != Status.DONE and w.io.status != Status.FULL


@small
def pay(w: World, observer: Observer, locates: bool) -> bool:
    """Pay for a side trip, if there is credit. Without one, a step that was exact is no longer so."""
    cost = DEAR if observer.approximate and not locates else 1.0
    if observer.ring.debt + cost <= (CREDIT if locates else CREDIT - RESERVE):
        observer.ring.debt += cost
        return True
    if locates or not observer.approximate:
        observer.approximate, w.watch.lapsed = True, True
    return False
