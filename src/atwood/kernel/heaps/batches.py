"""Deals the contacts out into batches, whose lanes are solved side by side."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.contact_rows import ABSENT, rows_at
from atwood.kernel.heaps.records import CACHED_BATCHES, ROWS_BYTES, Batch, ContactRows, Grain, Points, Rows
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.lanes import (
    Lanes,
    gather,
    larger,
    load,
    lowest_bit,
    positives,
    prefetch,
    smaller,
    spread,
    store,
    where_positive,
)
from atwood.kernel.records import GROUND, NOTHING
from atwood.kernel.world import TaskContext, World

BITS = 62
LEVEL = 0.05  # the steepest slope of a contact in a tower


@kernel
def colour_contacts(w: World) -> bool:
    """Give each contact that is awake a lane. False: a table is full."""
    heap = w.heap
    heap.colours = heap.batch_count = 0
    for i in range(w.scratch.heaped_pairs):
        rows = rows_at(w, i)
        here, there = heap.grains[rows.a], heap.grains[rows.b]
        if here.mass + there.mass > 0.0:
            if heap.batch_count == len(heap.batches):
                w.io.required.batches = w.io.required.order = w.io.required.colour_ends = 2 * heap.batch_count
                return False
            batch = heap.batches[batch_for(w, colour_for(here, there))]
            batch.a[batch.count], batch.b[batch.count], batch.soft_contacts[batch.count] = rows.a, rows.b, i
            batch.count += 1
    count, ends = 0, heap.colour_ends
    for colour in range(heap.colours):
        index = ends[colour]
        pad(w, heap.batches[index])
        while index != NOTHING:
            heap.order[count], index, count = index, heap.batches[index].earlier, count + 1
        ends[colour] = count
    clear(heap.contact_rows[w.scratch.heaped_pairs])
    return True


@small
def colour_for(a: Grain, b: Grain) -> int:
    """The first that neither body has. The order of the pairs alone decides it, so a resumed run has the same."""
    colour = lowest_bit(~(a.colours | b.colours) | 1 << BITS)
    a.colours |= (a.mass > 0.0) << colour
    b.colours |= (b.mass > 0.0) << colour
    if colour == BITS:
        colour += max(a.overflow, b.overflow)
        a.overflow, b.overflow = (colour - BITS + 1) * (a.mass > 0.0), (colour - BITS + 1) * (b.mass > 0.0)
    return colour


@small
def batch_for(w: World, colour: int) -> int:
    heap = w.heap
    if colour == heap.colours:
        heap.colour_ends[colour], heap.colours = NOTHING, colour + 1
    latest = heap.colour_ends[colour]
    if latest == NOTHING or heap.batches[latest].count == WIDTH:
        batch = heap.batches[heap.batch_count]
        batch.count, batch.earlier, heap.colour_ends[colour] = 0, latest, heap.batch_count
        heap.batch_count += 1
    return heap.colour_ends[colour]


@small
def pad(w: World, batch: Batch) -> None:
    """A lane that stays empty joins the ground to itself, by the rows after the last."""
    for k in range(batch.count, WIDTH):
        batch.a[k], batch.b[k], batch.soft_contacts[k] = GROUND, GROUND, w.scratch.heaped_pairs


@small
def clear(rows: ContactRows) -> None:
    rows.normal_x, rows.normal_y, rows.size, rows.allowed = 0.0, 0.0, 1.0, 1.0
    rows.sliding_a = rows.sliding_b = rows.friction = rows.sliding_force = 0.0
    rows.restitution = rows.rolling_resistance = 0.0
    for row, gap in ((rows.first, 0.0), (rows.second, ABSENT)):
        row.lever_a, row.lever_b, row.gap, row.force = 0.0, 0.0, gap, 0.0


@kernel
def fill_task(w: World, task: TaskContext) -> float:
    """Fill the lanes from their contacts' rows. Returns 1 if any may bounce."""
    bounces = False
    for i in range(task.first, task.end):
        batch, ahead = w.heap.batches[i], w.heap.batches[min(i + 2, task.end - 1)]
        for k in range(WIDTH if w.heap.batch_count > CACHED_BATCHES else 0):
            prefetch(w.heap.contact_rows[ahead.soft_contacts[k]], ROWS_BYTES)
        fill_batch(w, batch)
        bounces = bounces or batch.bounces
    return 1.0 if bounces else 0.0


@small
def fill_batch(w: World, batch: Batch) -> None:
    rows, at, zero = w.heap.contact_rows, batch.soft_contacts, spread(0.0)
    is_thin = take_masses(w, batch)
    linear, (x, y, size, allowed) = load(batch.inv_mass_a) + load(batch.inv_mass_b), gather(rows, at, 0)
    store(batch.normal_x, x)
    store(batch.normal_y, y)
    store(batch.size, size)
    store(batch.allowed, allowed)
    lever_a, lever_b, gap, force = gather(rows, at, 1)
    fill_points(w, batch, batch.first, lever_a, lever_b, gap, force, linear)
    lever_a, lever_b, gap, other = gather(rows, at, 2)
    is_there = spread(0.5 * ABSENT) - gap
    batch.paired, batch.columns = positives(is_there) != 0, 0
    if batch.paired:
        both, g_x, g_y = where_positive(is_there, linear, zero), w.model.gravity.real, w.model.gravity.imag
        fill_points(w, batch, batch.second, lever_a, lever_b, where_positive(is_there, gap, zero), other, both)
        store(batch.coupling, inv_mass_between(batch, batch.first.rows, batch.second.rows, both))
        along, across = spread(LEVEL * g_x) * x + spread(LEVEL * g_y) * y, spread(g_y) * x - spread(g_x) * y
        batch.columns = positives(smaller(smaller(is_there, force), along * along - across * across)) & is_thin
    lever_a, lever_b, friction, force = gather(rows, at, 3)
    store(batch.friction, friction)
    fill_rows(w, batch, batch.sliding, lever_a, lever_b, force, linear)
    restitution, resistance, _, _ = gather(rows, at, 4)
    batch.bounces, batch.rolls = positives(restitution) != 0, positives(resistance) != 0
    if batch.bounces:
        store(batch.restitution, restitution)
    if batch.rolls:
        store(batch.resistance, resistance)
        fill_rolling(w, batch)


@small
def take_masses(w: World, batch: Batch) -> int:
    """Returns a bit for each lane whose two bodies press on one other at most, as in a tower.

    Many contacts on a light body would each take up what the last had given it, and flutter. So they split its mass.
    """
    a, turn_a, presses_a, per_press_a = gather(w.heap.grains, batch.a, 0)
    b, turn_b, presses_b, per_press_b = gather(w.heap.grains, batch.b, 0)
    store(batch.inv_mass_a, a)
    store(batch.inv_inertia_a, turn_a)
    store(batch.inv_mass_b, b)
    store(batch.inv_inertia_b, turn_b)
    shared = a * larger(presses_a * per_press_a, spread(1.0)) + b * larger(presses_b * per_press_b, spread(1.0))
    store(batch.sharing, where_positive(a + b, shared / (a + b), spread(0.0)))
    batch.grounded = positives(a + b) & ~positives(smaller(a, b))
    return positives(smaller(smaller(a, b), spread(2.5) - larger(presses_a, presses_b)))


@small
def fill_points(
    w: World, batch: Batch, points: Points, lever_a: Lanes, lever_b: Lanes, gap: Lanes, force: Lanes, linear: Lanes
) -> None:
    fill_rows(w, batch, points.rows, lever_a, lever_b, force, linear)
    store(points.gap, gap)
    store(points.present_gap, gap)


@small
def fill_rows(w: World, batch: Batch, rows: Rows, lever_a: Lanes, lever_b: Lanes, force: Lanes, linear: Lanes) -> None:
    store(rows.lever_a, lever_a)
    store(rows.lever_b, lever_b)
    inv_mass, zero = inv_mass_between(batch, rows, rows, linear), spread(0.0)
    store(rows.mass, where_positive(inv_mass, spread(1.0) / inv_mass, zero))
    store(rows.warm, spread(w.heap.tick) * force)
    store(rows.extra, zero)
    store(rows.total, zero)


@small
def inv_mass_between(batch: Batch, rows: Rows, others: Rows, linear: Lanes) -> Lanes:
    """The rate that a unit impulse on one row gives another. `linear` is the part that does not come from turning."""
    of_a = load(batch.inv_inertia_a) * load(rows.lever_a) * load(others.lever_a)
    of_b = load(batch.inv_inertia_b) * load(rows.lever_b) * load(others.lever_b)
    rate: Lanes = load(batch.sharing) * (linear + (of_a + of_b))
    return rate


@kernel
def fill_rolling(w: World, batch: Batch) -> None:
    rows = batch.rolling
    for k in range(WIDTH):
        rows.lever_a[k] = rows.warm[k] = 0.0
        if batch.resistance[k] > 0.0:
            contact = soft_contact_at(w, batch.soft_contacts[k])
            radius = rolling_radius(w.model.shapes[contact.a], w.model.shapes[contact.b])
            rows.lever_a[k], rows.warm[k] = radius, contact.resistance
    fill_rows(w, batch, rows, load(rows.lever_a), -load(rows.lever_a), load(rows.warm), spread(0.0))
