"""Gauss-Seidel iterations over the batches, eight contacts at a time.

A tick has two. The first finds the velocities that the bodies move with, from half of the tick's impulses, and treats
an overlap as a heavily damped spring. The second, which relaxes, takes out the speed that the springs gave them. A gap
is closed no faster than within the tick.
"""

from typing import NamedTuple

from atwood.kernel.declare import Job, kernel, small
from atwood.kernel.heaps.records import BATCH_BYTES, Batch, Points, Rows
from atwood.kernel.lanes import (
    Lanes,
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
    most, ends = 0.0, w.heap.colour_ends
    for colour in range(w.heap.colours):
        most = max(most, parallel_for(w, job, ends[colour - 1] if colour > 0 else 0, ends[colour], HEAVY))
    return most


@small
def batch_at(w: World, place: int, end: int) -> Batch:
    prefetch(w.heap.batches[w.heap.order[min(place + 2, end - 1)]], BATCH_BYTES)
    return w.heap.batches[w.heap.order[place]]


@small
def speeds_of(w: World, batch: Batch) -> Moves:
    a, b = gather(w.heap.speeds, batch.a), gather(w.heap.speeds, batch.b)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def put_speeds(w: World, batch: Batch, v: Moves) -> None:
    scatter(w.heap.speeds, batch.a, v.x_a, v.y_a, v.turn_a)
    scatter(w.heap.speeds, batch.b, v.x_b, v.y_b, v.turn_b)


@small
def shifts_of(w: World, batch: Batch) -> Moves:
    a, b = gather(w.heap.shifts, batch.a), gather(w.heap.shifts, batch.b)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def put_shifts(w: World, batch: Batch, v: Moves) -> None:
    scatter(w.heap.shifts, batch.a, v.x_a, v.y_a, v.turn_a)
    scatter(w.heap.shifts, batch.b, v.x_b, v.y_b, v.turn_b)


@small
def gains_of(w: World, batch: Batch) -> Moves:
    a, b = gather(w.heap.gains, batch.a), gather(w.heap.gains, batch.b)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def put_gains(w: World, batch: Batch, v: Moves) -> None:
    scatter(w.heap.gains, batch.a, v.x_a, v.y_a, v.turn_a)
    scatter(w.heap.gains, batch.b, v.x_b, v.y_b, v.turn_b)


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
def changed(v: Moves, batch: Batch, rows: Rows, x: Lanes, y: Lanes, change: Lanes, relaxing: bool) -> Moves:
    """With a change to a row's impulse. What it ends the tick with counts towards its total."""
    impulse = load(rows.impulse) + change
    store(rows.impulse, impulse)
    if relaxing:
        store(rows.total, load(rows.total) + impulse)
    return pushed(v, batch, rows, x, y, change)


@small
def applied(rows: Rows, relaxing: bool) -> Lanes:
    """The part of a row's impulse that the velocities hold so far."""
    return load(rows.impulse) if relaxing else spread(0.5) * load(rows.impulse)


@small
def lone_change(w: World, v: Moves, batch: Batch, points: Points, relaxing: bool) -> tuple[Lanes, Lanes]:
    """The change of impulse that a point would take alone if it could pull, and how that falls with its rate."""
    rows, gap, mass, per_tick = points.rows, load(points.present_gap), load(points.rows.mass), spread(1.0 / w.heap.tick)
    rate, zero = along(v, rows, load(batch.normal_x), load(batch.normal_y)), spread(0.0)
    if relaxing:
        if batch.bounces:  # what is about to bounce must keep its speed
            per_tick = where_positive(load(batch.restitution), spread(1e6) * per_tick, per_tick)
        return -mass * (rate + per_tick * larger(gap, zero)), mass
    leak = where_positive(gap, zero, spread(w.heap.leak))
    mass = mass - leak * mass
    rate = rate + per_tick * where_positive(gap, gap, spread(w.heap.bias_rate) * gap)
    return -mass * rate - leak * load(rows.impulse), mass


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
    impulse = load(rows.impulse) - load(rows.mass) * along(v, rows, x, y)
    return changed(v, batch, rows, x, y, smaller(larger(impulse, -most), most) - load(rows.impulse), True)


@small
def solve_batch(w: World, batch: Batch, relaxing: bool) -> None:
    """One iteration over a batch. Only the second has friction: against the springs' push it makes tall piles lean."""
    v, x, y = speeds_of(w, batch), load(batch.normal_x), load(batch.normal_y)
    (first, first_mass), held = lone_change(w, v, batch, batch.first, relaxing), applied(batch.first.rows, relaxing)
    if batch.paired:
        second, second_mass = lone_change(w, v, batch, batch.second, relaxing)
        coupling, other = load(batch.coupling), applied(batch.second.rows, relaxing)
        first, second = press_pair(first, second, first_mass * coupling, second_mass * coupling, -held, -other)
        v, normal = changed(v, batch, batch.second.rows, x, y, second, relaxing), (held + first) + (other + second)
    else:
        first = larger(first, -held)
        normal = held + first
    v = changed(v, batch, batch.first.rows, x, y, first, relaxing)
    if relaxing:
        v = solve_friction(v, batch, batch.sliding, -y, x, load(batch.friction) * normal)
        if batch.rolls:
            v = solve_friction(v, batch, batch.rolling, spread(0.0), spread(0.0), load(batch.resistance) * normal)
    put_speeds(w, batch, v)


@kernel
def warm_start_task(w: World, task: TaskContext) -> float:
    """Add the impulses that the last substep ended with to the gains."""
    for i in range(task.first, task.end):
        batch = batch_at(w, i, task.end)
        x, y, zero = load(batch.normal_x), load(batch.normal_y), spread(0.0)
        v = pushed(gains_of(w, batch), batch, batch.first.rows, x, y, load(batch.first.rows.impulse))
        if batch.paired:
            v = pushed(v, batch, batch.second.rows, x, y, load(batch.second.rows.impulse))
        if batch.rolls:
            v = pushed(v, batch, batch.rolling, zero, zero, load(batch.rolling.impulse))
        put_gains(w, batch, pushed(v, batch, batch.sliding, -y, x, load(batch.sliding.impulse)))
    return 0.0


@kernel
def solve_task(w: World, task: TaskContext) -> float:
    """The first iteration, which pushes overlaps out."""
    for i in range(task.first, task.end):
        solve_batch(w, batch_at(w, i, task.end), False)
    return 0.0


@kernel
def relax_task(w: World, task: TaskContext) -> float:
    """Update the gaps from the bodies' shifts, and iterate without the springs."""
    for i in range(task.first, task.end):
        batch = batch_at(w, i, task.end)
        shifts, x, y = shifts_of(w, batch), load(batch.normal_x), load(batch.normal_y)
        store(batch.first.present_gap, load(batch.first.gap) + along(shifts, batch.first.rows, x, y))
        if batch.paired:
            store(batch.second.present_gap, load(batch.second.gap) + along(shifts, batch.second.rows, x, y))
        solve_batch(w, batch, True)
    return 0.0
