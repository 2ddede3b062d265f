"""After the ticks: gives the contacts their forces, and judges how far they have sunk."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.iterations import gentle_speed, impulse_of, update_gaps
from atwood.kernel.heaps.records import CACHED_BATCHES, FORCES_BYTES, Batch, Points, Rows, SoftPoint
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.lanes import (
    Lanes,
    greatest,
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
from atwood.kernel.limits import AT_REST, SLOP, TOO_DEEP
from atwood.kernel.vectors import length
from atwood.kernel.world import TaskContext, World

PRESSED = 0.5  # times F·tick² / m: about the overlap that the ticks let a force press in
NOTICED = 0.1  # of the slop: the least growth of an overlap in a substep that is sinking


@kernel
def collect_task(w: World, task: TaskContext) -> float:
    """Copy the batches' impulses back to their contacts, as forces. Returns the greatest `sinking`."""
    worst, leaning = spread(0.0), 0.0
    for i in range(task.first, task.end):
        batch, ahead = w.heap.batches[i], w.heap.batches[min(i + 1, task.end - 1)]
        for k in range(ahead.count if w.heap.batch_count > CACHED_BATCHES else 0):
            prefetch(soft_contact_at(w, ahead.soft_contacts[k]).first, FORCES_BYTES)
        if w.heap.duration > 1.5 * w.heap.tick:
            forget_impacts(w, batch)
        worst, slop, gap = larger(worst, deepest(w, batch)), spread(SLOP) * load(batch.size), least_gaps(batch)
        batch.sinks = positives(growth_of(batch.first) - spread(NOTICED) * slop) != 0
        batch.is_deep = positives(-gap - spread(TOO_DEEP) * load(batch.size)) != 0
        columns = batch.columns
        while columns:
            leaning, columns = max(leaning, buckling(w, batch, lowest_bit(columns))), columns & (columns - 1)
        collect(w, batch)
    return max(greatest(worst), min(leaning, 1.0))


@kernel
def sinking_task(w: World, task: TaskContext) -> float:
    """The greatest `sinking` after a position correction."""
    worst = spread(0.0)
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        by_ticks = deepest(w, batch)
        update_gaps(w, batch)  # which may deepen one overlap to lessen another, whatever the ticks
        worst = larger(worst, smaller(by_ticks, deepest(w, batch)))
    return greatest(worst)


@small
def least_gaps(batch: Batch) -> Lanes:
    gap = load(batch.first.present_gap)
    if batch.paired:
        return where_positive(load(batch.second.rows.mass), smaller(gap, load(batch.second.present_gap)), gap)
    return gap


@small
def normal_impulses(batch: Batch) -> tuple[Lanes, Lanes, Lanes]:
    """Of both points together: the warm start, what was added to that, and the total of the additions."""
    first, second = batch.first.rows, batch.second.rows
    warm, extra, total = load(first.warm), load(first.extra), load(first.total)
    if batch.paired:
        return warm + load(second.warm), extra + load(second.extra), total + load(second.total)
    return warm, extra, total


@small
def forget_impacts(w: World, batch: Batch) -> None:
    """Carry over at most twice the earlier ticks' mean impulse. An impact in the last one would else push again."""
    (warm, extra, total), zero = normal_impulses(batch), spread(0.0)
    most = spread(2.0) * larger(warm + (total - extra) * spread(w.heap.tick / (w.heap.duration - w.heap.tick)), zero)
    lost = where_positive(warm + extra - most, spread(1.0) - most / (warm + extra), zero)
    for rows in (batch.first.rows, batch.sliding):
        store(rows.extra, load(rows.extra) - lost * impulse_of(rows))
    if batch.paired:
        store(batch.second.rows.extra, load(batch.second.rows.extra) - lost * impulse_of(batch.second.rows))


@kernel
def buckling(w: World, batch: Batch, k: int) -> float:
    """A contact's load in a tower, over 0.3 of that which would buckle it. That counts as its sinking.

    A column of n bodies of weight W and height H, with the stiffness K against turning between each two, buckles under
    its own weight once n³·W·H = 7.8·K (Greenhill).
    """
    a, b, rows, other = w.heap.grains[batch.a[k]], w.heap.grains[batch.b[k]], batch.first.rows, batch.second.rows
    force = (rows.warm[k] + other.warm[k] + min(rows.extra[k] + other.extra[k], 0.0)) / w.heap.tick
    weight = length(w.model.gravity) * max(a.mass, b.mass)
    count = min(force / weight, w.heap.columns)
    width = max(abs(rows.lever_a[k] - other.lever_a[k]), min(a.min_extent, b.min_extent)) / w.heap.tick
    stiffness = 0.5 * rows.mass[k] * width * width
    return count * count * count * weight * length(a.position - b.position) / (2.4 * stiffness)


@small
def growth_of(points: Points) -> Lanes:
    """Of each overlap, in the substep."""
    growth: Lanes = smaller(load(points.gap), spread(0.0)) - load(points.present_gap)
    return growth


@small
def deepest(w: World, batch: Batch) -> Lanes:
    first = sinking(w, batch, batch.first)
    return larger(first, sinking(w, batch, batch.second)) if batch.paired else first


@small
def sinking(w: World, batch: Batch, points: Points) -> Lanes:
    """Each overlap, over what is allowed. More ticks would not lessen one that was there already, so it counts less.

    A force counts as the overlap that it would press in.
    """
    per_allowed, mass, zero, one = spread(1.0) / load(batch.allowed), load(points.rows.mass), spread(0.0), spread(1.0)
    overlap, growth = -load(points.present_gap) * per_allowed, growth_of(points) * per_allowed
    pressure: Lanes = spread(PRESSED * w.heap.tick) * impulse_of(points.rows) * per_allowed / mass  # type: ignore[assignment]
    slow = where_positive(growth - spread(1e-4), smaller(overlap if w.model.research else growth, one), zero)
    return where_positive(
        mass, larger(where_positive(growth - spread(0.2), overlap, slow), smaller(pressure, one)), zero
    )


@small
def collect(w: World, batch: Batch) -> None:
    per_tick, per_time, zero = 1.0 / w.heap.tick, 1.0 / w.heap.duration, spread(0.0)
    (before, extra, total), sliding, rolling = normal_impulses(batch), batch.sliding, batch.rolling
    after, mean = before + extra, spread(w.heap.duration * per_tick) * before + total
    steady = spread(2.0 * w.heap.duration * per_tick) * smaller(before, after)
    batch.struck = positives(mean - steady - gentle_speed(w, batch) * load(batch.first.rows.mass))
    batch.pressed = positives(mean - spread(1e-6) * before)
    change = larger(change_of(batch.first.rows), change_of(sliding))
    change = larger(change, change_of(batch.second.rows) if batch.paired else zero)
    change = larger(change, change_of(rolling) if batch.rolls else zero)
    changes = positives(change - spread(AT_REST) * before)
    slips = positives(larger(impulse_of(sliding), -impulse_of(sliding)) - spread(0.999) * load(batch.friction) * after)
    for k in range(batch.count):
        contact, rate = soft_contact_at(w, batch.soft_contacts[k]), per_tick * (changes >> k & 1)
        start, force = contact.first.force, collect_point(contact.first, batch.first.rows, k, rate, per_time)
        if batch.paired:
            start += contact.second.force
            force += collect_point(contact.second, batch.second.rows, k, rate, per_time)
        contact.peak, contact.slips = max(start, force), (slips >> k & 1 != 0) & (force > 0.0)
        contact.mean_friction = contact.friction + per_time * sliding.total[k]
        contact.friction = (contact.friction + rate * sliding.extra[k]) * (force > 0.0)
        if batch.rolls:
            contact.mean_resistance = contact.resistance + per_time * rolling.total[k]
            contact.resistance = (contact.resistance + rate * rolling.extra[k]) * (force > 0.0)


@small
def change_of(rows: Rows) -> Lanes:
    return larger(load(rows.extra), -load(rows.extra))


@small
def collect_point(point: SoftPoint, rows: Rows, k: int, per_tick: float, per_time: float) -> float:
    """Returns its new force. One that has fallen to the round-off of its warm start is none."""
    force, mean = point.force + per_tick * rows.extra[k], point.force + per_time * rows.total[k]
    least = 1e-6 * point.force
    point.force, point.mean_force = abs(force) * (force > least), abs(mean) * (mean > least)
    return point.force
