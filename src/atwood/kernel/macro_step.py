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
from atwood.kernel.excess import shed_excess
from atwood.kernel.fluids.flooding import flood_all
from atwood.kernel.gliding import glide
from atwood.kernel.heaps.crowds import sort_crowds
from atwood.kernel.heaps.step import body_at, step_heap
from atwood.kernel.islands import find_islands
from atwood.kernel.limits import MAX_REDOS, ROUND_OFF
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.paths import drive_all
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.report import count_lapse, fail, time_at
from atwood.kernel.scratch import Island
from atwood.kernel.sleep import sleep_through, update_sleep_time
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, TaskContext, World

MIN_MARGIN = 0.01  # of a body's size
INTERVALS, INTERVALS_PER_BODY = 32, 2  # that an island may take in one macro step


@kernel
def macro_step(w: World, span: float, is_bounded: bool) -> Status:
    """Islands are drawn up from how far each body is expected to move. If one moves further, all is done again.

    If it `is_bounded`, it gives up as BUSY once an island has taken more intervals than a new macro step would cost.
    """
    w.scratch.interval_budget, w.scratch.most_intervals = (
        max(INTERVALS, INTERVALS_PER_BODY * len(w.state.bodies)) if is_bounded else 1 << 62,
        0,
    )
    if w.scratch.all_asleep:
        w.saved.progress = w.state.progress
        return w.io.status
    save_state(w)
    for attempt in range(MAX_REDOS + 1):
        if not prepare(w):
            return Status.FULL
        w.scratch.all_asleep = (
            w.model.sleep_threshold > 0.0 and len(w.model.drivers) == 0 and not w.scratch.contacts_changed
        )
        if w.state.progress.grains > 0:
            step_heap(w, span)
        for i in range(w.scratch.island_count):
            step_island(w, w.scratch.islands[i], span)
        drive_all(w, time_at(w, span))
        flood_all(w, False)
        if w.io.status != Status.DONE:
            restore_state(w)
            break
        outside = widen_margins(w, span)
        if outside == NOTHING:
            break
        if attempt < MAX_REDOS:
            restore_state(w)
        else:
            count_lapse(w.state.progress.lapses.reaches, w.scratch.time, outside)
    return w.io.status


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
    eventful = w.state.progress.grains > 0
    for i in range(w.scratch.island_count):
        eventful = eventful or w.scratch.islands[i].eventful
    return eventful


@small
def step_island(w: World, island: Island, span: float) -> None:
    """Take one island through the macro step, unless it sleeps."""
    if w.model.sleep_threshold > 0.0 and sleep_through(w, island, span):
        return
    if not (island.glides and glide(w, island, span)):
        advance(w, island, span)
        if island.glides or (island.passive and island.control.hurry > 0):
            shed_excess(w, island)
    if w.model.sleep_threshold > 0.0:
        update_sleep_time(w, island, span)


@kernel
def prepare(w: World) -> bool:
    """Find the contacts and islands for a substep from the saved state. False: a table is full."""
    parallel_for(w, margin_task, 0, len(w.state.bodies), MEDIUM)
    if find_candidates(w) and sort_crowds(w) and gather_contacts(w) and collect_cable_bodies(w) and find_islands(w):
        return True
    restore_state(w)
    return False


@kernel
def margin_task(w: World, task: TaskContext) -> float:
    """Set how far each body is expected to move in the macro step, which is its speculative margin."""
    duration = w.state.progress.span * w.model.substep
    for i in range(task.first, task.end):
        body, scratch = body_at(w, i, task.end), w.scratch.per_body[i]
        body.travel = 0.0
        if body.type != BodyType.FIXED:
            speed = (
                length(body.now.velocity)
                + body.max_extent * abs(body.now.spin)
                + duration * length(body.state.warm_acceleration)
            )
            scratch.margin = max(2.0 * duration * speed + MIN_MARGIN * body.size, scratch.min_margin)
    return 0.0


@kernel
def widen_margins(w: World, span: float) -> int:
    """Widen the speculative margin of each body that has outrun it. Returns one of them, or NOTHING."""
    outside = NOTHING
    for index in range(len(w.state.bodies)):
        body, before = w.state.bodies[index], w.saved.bodies[index].now
        if not body.needs_ccd or body.type == BodyType.GRAIN:
            continue
        if body.type == BodyType.DRIVEN:
            chord = length(body.now.position - before.position) + body.max_extent * abs(body.now.angle - before.angle)
            body.travel = chord + span * w.model.substep * length(body.now.velocity - before.velocity)
        if body.travel > w.scratch.per_body[index].margin:
            w.scratch.per_body[index].min_margin, outside = 2.0 * body.travel, index
    return outside
