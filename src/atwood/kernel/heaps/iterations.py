"""Gauss-Seidel iterations over the batches, eight contacts at a time.

A tick has two. The drift's finds the velocities that the bodies move with, from half of the tick's impulses, and the
kick's those that they end with. A gap is closed no faster than within the tick, and an overlap only goes no deeper.
"""

from typing import NamedTuple

from atwood.kernel.declare import Job, Table, kernel, small
from atwood.kernel.heaps.records import BATCH_BYTES, CACHED_BATCHES, Batch, Points, Rows
from atwood.kernel.lanes import (
    Lanes,
    Quad,
    gather,
    larger,
    load,
    prefetch,
    scatter,
    smaller,
    spread,
    store,
    where_positive,
)
from atwood.kernel.limits import SETTLED
from atwood.kernel.parallel import HEAVY, parallel_for
from atwood.kernel.world import TaskContext, World


class Moves(NamedTuple):
    """The velocities, or the displacements, of the two bodies of each lane."""

    x_a: Lanes
    y_a: Lanes
    turn_a: Lanes
    x_b: Lanes
    y_b: Lanes
    turn_b: Lanes


@small
def iterate(w: World, job: Job) -> float:
    """Threads share one colour at a time. They do meet at bodies that nothing moves, but write back what they read."""
    if len(w.io.helpers) == 0:
        return parallel_for(w, job, 0, w.heap.batch_count, HEAVY)
    most, ends, count = 0.0, w.heap.colour_ends, w.heap.batch_count
    for number in range(w.heap.colours):
        colour = w.heap.colours - 1 - number if w.heap.backwards else number
        first, end = ends[colour - 1] if colour > 0 else 0, ends[colour]
        first, end = (count - end, count - first) if w.heap.backwards else (first, end)
        most = max(most, parallel_for(w, job, first, end, HEAVY))
    return most


@small
def batch_at(w: World, place: int, end: int) -> Batch:
    if w.heap.batch_count > CACHED_BATCHES:
        prefetch(in_order(w, min(place + 2, end - 1)), BATCH_BYTES)
    return in_order(w, place)


@small
def in_order(w: World, place: int) -> Batch:
    return w.heap.batches[w.heap.order[w.heap.batch_count - 1 - place if w.heap.backwards else place]]


@small
def moves_of(quads: Table[Quad], batch: Batch) -> Moves:
    a, b = gather(quads, batch.a, 0), gather(quads, batch.b, 0)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def put_moves(quads: Table[Quad], batch: Batch, v: Moves) -> None:
    scatter(quads, batch.a, v.x_a, v.y_a, v.turn_a)
    scatter(quads, batch.b, v.x_b, v.y_b, v.turn_b)


@small
def along(v: Moves, rows: Rows, x: Lanes, y: Lanes) -> Lanes:
    turning = load(rows.lever_a) * v.turn_a + load(rows.lever_b) * v.turn_b
    rate: Lanes = x * (v.x_a - v.x_b) + y * (v.y_a - v.y_b) + turning
    return rate


@small
def pushed(v: Moves, batch: Batch, rows: Rows, x: Lanes, y: Lanes, impulse: Lanes) -> Moves:
    a, b = load(batch.inv_mass_a), load(batch.inv_mass_b)
    turn_a = v.turn_a + load(batch.inv_inertia_a) * load(rows.lever_a) * impulse
    turn_b = v.turn_b + load(batch.inv_inertia_b) * load(rows.lever_b) * impulse
    return Moves(
        v.x_a + a * x * impulse,
        v.y_a + a * y * impulse,
        turn_a,
        v.x_b - b * x * impulse,
        v.y_b - b * y * impulse,
        turn_b,
    )


@small
def gap_of(batch: Batch, points: Points, shifts: Moves) -> Lanes:
    gap: Lanes = load(points.gap) + along(shifts, points.rows, load(batch.normal_x), load(batch.normal_y))
    return gap


@small
def impulse_of(rows: Rows) -> Lanes:
    impulse: Lanes = load(rows.warm) + load(rows.extra)
    return impulse


@small
def gentle_speed(w: World, batch: Batch) -> Lanes:
    """A contact that closes more slowly has no impact."""
    fall = spread(w.model.gravity.real) * load(batch.normal_x) + spread(w.model.gravity.imag) * load(batch.normal_y)
    speed: Lanes = spread(SETTLED) * load(batch.size) + spread(2.0 * w.model.substep) * larger(fall, -fall)
    return speed


@small
def changed(v: Moves, batch: Batch, rows: Rows, x: Lanes, y: Lanes, change: Lanes, is_kick: bool) -> Moves:
    """With a change to a row's impulse. What it ends the tick with counts towards its total."""
    extra = load(rows.extra) + change
    store(rows.extra, extra)
    if is_kick:
        store(rows.total, load(rows.total) + extra)
    return pushed(v, batch, rows, x, y, change)


@small
def applied(rows: Rows, is_kick: bool) -> Lanes:
    """The part of a row's impulse that the velocities hold so far."""
    return impulse_of(rows) if is_kick else spread(0.5) * impulse_of(rows)


@small
def lone_change(w: World, v: Moves, batch: Batch, points: Points, is_kick: bool) -> tuple[Lanes, Lanes]:
    """The change of impulse that a point would take alone if it could pull, and how that falls with its rate."""
    rows, gap, mass, per_tick = points.rows, load(points.present_gap), load(points.rows.mass), spread(1.0 / w.heap.tick)
    rate, zero = along(v, rows, load(batch.normal_x), load(batch.normal_y)), spread(0.0)
    if is_kick and batch.bounces:  # what is about to bounce must keep its speed
        per_tick = where_positive(load(batch.restitution), spread(1e6) * per_tick, per_tick)
    return -mass * (rate + per_tick * larger(gap, zero)), mass


@small
def press_pair(
    first: Lanes, second: Lanes, on_first: Lanes, on_second: Lanes, first_least: Lanes, second_least: Lanes
) -> tuple[Lanes, Lanes]:
    """The changes of two points' impulses together, given each alone and how it falls with the other.

    One after the other, they would tip each box the same way. Close together they would be singular but for the 0.999.
    """
    both: Lanes = (first - on_first * second) / (spread(1.0) - spread(0.999) * on_first * on_second)  # type: ignore
    second = larger(second - on_second * larger(both, first_least), second_least)
    return larger(first - on_first * second, first_least), second


@small
def solve_friction(v: Moves, batch: Batch, rows: Rows, x: Lanes, y: Lanes, most: Lanes) -> Moves:
    change, impulse = -load(rows.mass) * along(v, rows, x, y), impulse_of(rows)
    return changed(v, batch, rows, x, y, smaller(larger(change, -most - impulse), most - impulse), True)


@small
def solve_batch(w: World, batch: Batch, is_kick: bool) -> None:
    """One iteration over a batch. Friction is left to the kick's."""
    v, x, y = moves_of(w.heap.speeds, batch), load(batch.normal_x), load(batch.normal_y)
    (first, first_mass), held = lone_change(w, v, batch, batch.first, is_kick), applied(batch.first.rows, is_kick)
    if batch.paired:
        second, second_mass = lone_change(w, v, batch, batch.second, is_kick)
        coupling, other = load(batch.coupling), applied(batch.second.rows, is_kick)
        first, second = press_pair(first, second, first_mass * coupling, second_mass * coupling, -held, -other)
        v, normal = changed(v, batch, batch.second.rows, x, y, second, is_kick), (held + first) + (other + second)
    else:
        first = larger(first, -held)
        normal = held + first
    v = changed(v, batch, batch.first.rows, x, y, first, is_kick)
    if is_kick:
        v = solve_friction(v, batch, batch.sliding, -y, x, load(batch.friction) * normal)
        if batch.rolls:
            v = solve_friction(v, batch, batch.rolling, spread(0.0), spread(0.0), load(batch.resistance) * normal)
    put_moves(w.heap.speeds, batch, v)


@kernel
def drift_task(w: World, task: TaskContext) -> float:
    for i in range(task.first, task.end):
        solve_batch(w, batch_at(w, i, task.end), False)
    return 0.0


@kernel
def kick_task(w: World, task: TaskContext) -> float:
    """Update the gaps from the bodies' shifts, and iterate."""
    for i in range(task.first, task.end):
        batch = batch_at(w, i, task.end)
        update_gaps(w, batch)
        solve_batch(w, batch, True)
    return 0.0


@small
def update_gaps(w: World, batch: Batch) -> None:
    shifts = moves_of(w.heap.shifts, batch)
    store(batch.first.present_gap, gap_of(batch, batch.first, shifts))
    if batch.paired:
        store(batch.second.present_gap, gap_of(batch, batch.second, shifts))
