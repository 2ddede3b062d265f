"""One macro step of the whole world, which either completes or leaves the state exactly as it was.

Islands choose their own intervals, and meet again at its end. It is usually a substep. It spans a whole step while
nothing can touch or slip, and is a power of a half of a substep while an island needs very many intervals. So the work
between two pauses is bounded, and so is that of a sample inside it.
"""

from atwood.kernel.advance import advance
from atwood.kernel.cables.bodies import collect_cable_bodies
from atwood.kernel.collide.candidates import find_candidates
from atwood.kernel.collide.contacts import gather_contacts
from atwood.kernel.copies import restore_state, save_state
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.carriers import find_carriers
from atwood.kernel.fluids.flooding import flood_all
from atwood.kernel.heaps.energy_check import remove_excess
from atwood.kernel.heaps.joints import tick_island
from atwood.kernel.heaps.membership import crowding, has_heap_room, sort_crowds
from atwood.kernel.heaps.step import finish_body, mover_at, step_heap, stray_of
from atwood.kernel.heaps.survey import survey
from atwood.kernel.islands import find_islands
from atwood.kernel.ledger.heap import book_heap, book_rebounds
from atwood.kernel.limits import MAX_REDOS, ROUND_OFF
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.paths import drive_all, first_driven
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.report import ask_for_span, count_lapse, fail, is_overdrawn, time_at
from atwood.kernel.scratch import Island
from atwood.kernel.sleep import count_rest, sleep_through
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, TaskContext, World, member

MIN_MARGIN = 0.01  # of a body's size
INTERVALS, INTERVALS_PER_BODY = 32, 2  # that an island may take in one macro step


@kernel
def macro_step(w: World, span: float, is_bounded: bool) -> Status:
    """Islands are drawn up from how far each body is expected to move. If one moves further, all is done again.

    If it `is_bounded`, it gives up as BUSY once an island has taken more intervals than a new macro step would cost.
    """
    w.scratch.is_bounded, w.scratch.most_intervals = is_bounded, 0
    w.scratch.interval_budget = max(INTERVALS, INTERVALS_PER_BODY * len(w.state.bodies))
    if w.scratch.all_asleep:
        w.saved.progress = w.state.progress
        return w.io.status
    save_state(w)
    for attempt in range(MAX_REDOS + 1):
        if ask_for_span(w, set_margins(w)):
            break
        if not prepare(w, False):
            return Status.FULL
        outside = step_all(w, span)
        if w.io.status != Status.DONE:
            restore_state(w)
            break
        if outside == NOTHING:
            break
        if attempt < MAX_REDOS:
            restore_state(w)
        else:
            count_lapse(w.state.progress.lapses.reaches, w.scratch.time, outside)
    status, w.io.status = w.io.status, Status.DONE if w.io.status == Status.FULL else w.io.status
    return status


@small
def step_all(w: World, span: float) -> int:
    """Step the heap and the islands. Returns a body for which that must be done again, or NOTHING."""
    w.scratch.all_asleep = (
        w.model.sleep_threshold > 0.0 and len(w.model.drivers) == 0 and not w.scratch.contacts_changed
    )
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        island.coupled, island.ticks.asleep, island.ticks.stopped = False, False, 0.0
    outside = step_heap(w, span) if w.state.progress.heaped > 0 else NOTHING
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if w.io.status == Status.DONE and not island.coupled:
            outside = max(outside, step_island(w, island, span), give_up_if_overdrawn(w, island))
    drive_all(w, time_at(w, span))
    flood_all(w, False)
    if w.state.progress.heaped > 0:
        w.state.progress.unmeasured += 1
        if len(w.state.accounts) > 0:
            book_heap(w)
            w.scratch.all_asleep = False
        if w.io.status == Status.DONE:
            book_rebounds(w, remove_excess(w))
    return max(outside, widen_margins(w, span))


@kernel
def give_up_if_overdrawn(w: World, island: Island) -> int:
    """Mark an island that the exact solver could not afford, and forget its faults. Returns one of it, or NOTHING."""
    if island.plain or not is_overdrawn(island):
        return NOTHING
    for i in range(island.first_member, first_driven(island)):
        w.scratch.per_body[w.scratch.members[i]].overdrawn = True
    w.io.status, w.scratch.overdrawn, island.control.work = Status.DONE, True, 0.0
    return w.scratch.members[island.first_member]


@small
def next_span(w: World) -> float:
    """As planned; or the rest of that, after an event has cut a macro step short."""
    progress = w.state.progress
    return progress.span - progress.fraction % progress.span if progress.fraction > 0.0 else progress.span


@kernel
def step_on(w: World) -> Status:
    """Take the next macro step and move the clock, or find that it must be shorter."""
    span = next_span(w)
    status = macro_step(w, span, True)
    if status == Status.BUSY:
        return shorten_span(w)
    if status == Status.DONE:
        move_clock(w, span)
    return status


@small
def move_clock(w: World, span: float) -> None:
    """After a macro step. Plans the next one's span."""
    progress = w.state.progress
    done = progress.fraction + span
    progress.substeps, progress.fraction = progress.substeps + int(done), done % 1.0
    w.io.effort += 10 + len(w.state.bodies)
    has_room = 4 * w.scratch.most_intervals <= w.scratch.interval_budget
    if progress.span < 1.0:
        progress.span *= 2.0 if has_room and progress.fraction % (2.0 * progress.span) == 0.0 else 1.0
    else:
        spans_step = (has_room or progress.span > 1.0) and w.model.stride > 1 and not is_eventful(w)
        progress.span = w.model.stride - progress.substeps % w.model.stride if spans_step else 1


@kernel
def shorten_span(w: World) -> Status:
    """After BUSY: plan a macro step that ends before the budget ran out."""
    progress, w.io.status = w.state.progress, Status.DONE
    span = 1.0
    while span > w.scratch.reached or span >= progress.span:
        span *= 0.5
    if span <= ROUND_OFF * progress.fraction:
        fail(w, Status.SINGULAR, w.io.culprit, NOTHING)
    else:
        progress.span = span
    return w.io.status


@small
def is_eventful(w: World) -> bool:
    eventful = w.state.progress.heaped > 0
    for i in range(w.scratch.island_count):
        eventful = eventful or w.scratch.islands[i].eventful
    return eventful


@small
def step_island(w: World, island: Island, span: float) -> int:
    """Take an island that has no soft contacts through the macro step, unless it sleeps. Returns as `step_all`."""
    island.control.work, outside = 0.0, NOTHING
    if w.model.sleep_threshold > 0.0 and sleep_through(w, island, span):
        return NOTHING
    w.scratch.all_asleep = False
    if island.plain:
        tick_island(w, island, span)
    else:
        advance(w, island, 0.0, span)
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        if w.model.sleep_threshold > 0.0:
            count_rest(body, span * w.model.substep, w.model.sleep_threshold)
        if body.state.heaped:
            outside = max(outside, finish_body(w, w.scratch.members[i], stray_of(w, w.scratch.members[i])))
    return outside


@kernel
def prepare(w: World, only_join: bool) -> bool:
    """Find the solvers, contacts and islands for a macro step from the saved state. False: a table is full."""
    if not w.heap.surveyed:
        survey(w)
    fits = find_candidates(w)
    while fits and sort_crowds(w, only_join):  # each solver boxes its shapes in its own way, which may bring more near
        set_margins(w)
        fits, only_join = find_candidates(w), True
    find_carriers(w)
    if fits and has_heap_room(w) and gather_contacts(w) and collect_cable_bodies(w) and find_islands(w):
        return True
    restore_state(w)
    return False


@kernel
def set_margins(w: World) -> float:
    """Returns how many times too long the macro step is for them."""
    return crowding(w) if parallel_for(w, margin_task, 0, len(w.model.movers), MEDIUM) > 0.0 else 0.0


@kernel
def margin_task(w: World, task: TaskContext) -> float:
    """Set how far each body is expected to move in the macro step. Returns 1 if a loose one outruns its size."""
    duration, most = w.state.progress.span * w.model.substep, 0.0
    for i in range(task.first, task.end):
        body, scratch = mover_at(w, i, task.end), w.scratch.per_body[w.model.movers[i]]
        speed = length(body.now.velocity) + body.max_extent * abs(body.now.spin)
        speed += 0.0 if body.type == BodyType.GRAIN else duration * length(body.state.warm_acceleration)
        scratch.margin = max(2.0 * duration * speed + MIN_MARGIN * body.size, scratch.min_margin)
        if body.type != BodyType.GRAIN:
            body.travel = 0.0
        most = max(most, 1.0 if body.unjointed and scratch.margin > body.size else 0.0)
    return most


@kernel
def widen_margins(w: World, span: float) -> int:
    """Widen the speculative margin of each body that has outrun it. Returns one of them, or NOTHING."""
    outside = NOTHING
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        body, before = w.state.bodies[index], w.saved.bodies[index].now
        if body.type == BodyType.GRAIN or not body.needs_ccd:
            continue
        if body.type == BodyType.DRIVEN:
            chord = length(body.now.position - before.position) + body.max_extent * abs(body.now.angle - before.angle)
            body.travel = chord + span * w.model.substep * length(body.now.velocity - before.velocity)
        if body.travel > w.scratch.per_body[index].margin:
            w.scratch.per_body[index].min_margin, outside = 2.0 * body.travel, index
    return outside
