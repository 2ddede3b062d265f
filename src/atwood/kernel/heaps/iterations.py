"""Gauss-Seidel iterations over the batches, eight contacts at a time.

A biased one treats an overlap as a heavily damped spring, solved implicitly. The bodies then move, and a relaxing
one takes out the speed that the springs gave them. A gap is closed no faster than within the tick.
"""

from typing import NamedTuple

from atwood.kernel.declare import Job, kernel, small
from atwood.kernel.heaps.records import BATCH_BYTES, Batch, Points, Rows
from atwood.kernel.lanes import Lanes, gather, larger, load, prefetch, scatter, smaller, spread, store, where_positive
from atwood.kernel.parallel import HEAVY, parallel_for
from atwood.kernel.world import TaskContext, World

# A spring of angular frequency PHASE / tick on each contact's own mass, at this many times critical damping.
PHASE, DAMPING = 1.0, 8.0
BIAS_RATE = PHASE / (2.0 * DAMPING + PHASE)  # of an overlap, in a tick
IMPULSE_SCALE = 1.0 / (1.0 + PHASE * (2.0 * DAMPING + PHASE))  # of an impulse, in a iteration


class Moves(NamedTuple):
    """The velocities, or the displacements, of the two bodies of each lane."""

    x_a: Lanes
    y_a: Lanes
    turn_a: Lanes
    x_b: Lanes
    y_b: Lanes
    turn_b: Lanes


@small
def iterate(w: World, job: Job) -> None:
    """Threads share one colour at a time. They do meet at bodies that nothing moves, but write back what they read."""
    if len(w.io.helpers) == 0:
        parallel_for(w, job, 0, w.heap.batch_count, HEAVY)
        return
    for colour in range(w.heap.colours):
        parallel_for(w, job, w.heap.colour_ends[colour - 1] if colour > 0 else 0, w.heap.colour_ends[colour], HEAVY)


@small
def batch_at(w: World, place: int, end: int) -> Batch:
    prefetch(w.heap.batches[w.heap.order[min(place + 2, end - 1)]], BATCH_BYTES)
    return w.heap.batches[w.heap.order[place]]


@small
def speeds_of(w: World, batch: Batch) -> Moves:
    a, b = gather(w.heap.speeds, batch.a), gather(w.heap.speeds, batch.b)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def shifts_of(w: World, batch: Batch) -> Moves:
    a, b = gather(w.heap.shifts, batch.a), gather(w.heap.shifts, batch.b)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def earlier_speeds_of(w: World, batch: Batch) -> Moves:
    """At the start of the tick."""
    a, b = gather(w.heap.gains, batch.a), gather(w.heap.gains, batch.b)
    return Moves(a[0], a[1], a[2], b[0], b[1], b[2])


@small
def put_back(w: World, batch: Batch, v: Moves) -> None:
    scatter(w.heap.speeds, batch.a, v.x_a, v.y_a, v.turn_a)
    scatter(w.heap.speeds, batch.b, v.x_b, v.y_b, v.turn_b)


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
def changed(v: Moves, batch: Batch, rows: Rows, x: Lanes, y: Lanes, impulse: Lanes, last: bool) -> Moves:
    """With a row's impulse set anew. The `last` one of a tick counts towards its total."""
    change = impulse - load(rows.impulse)
    store(rows.impulse, impulse)
    if last:
        store(rows.total, load(rows.total) + impulse)
    return pushed(v, batch, rows, x, y, change)


@small
def unclamped_impulse(v: Moves, batch: Batch, points: Points, per_tick: Lanes, relaxing: bool) -> tuple[Lanes, Lanes]:
    """The impulse that a point would take alone if it could pull, and how that falls with each unit of its rate."""
    rows, gap, mass = points.rows, load(points.present_gap), load(points.rows.mass)
    rate = along(v, rows, load(batch.normal_x), load(batch.normal_y))
    if relaxing:
        return load(rows.impulse) - mass * (rate + per_tick * larger(gap, spread(0.0))), mass
    kept = where_positive(gap, spread(1.0), spread(1.0 - IMPULSE_SCALE))
    rate = rate + per_tick * where_positive(gap, gap, spread(BIAS_RATE) * gap)
    return kept * (load(rows.impulse) - mass * rate), kept * mass


@small
def solve_normal(v: Moves, batch: Batch, per_tick: Lanes, relaxing: bool) -> Moves:
    """Two points are solved together: one after the other, they would tip each box the same way."""
    x, y, zero = load(batch.normal_x), load(batch.normal_y), spread(0.0)
    first, first_mass = unclamped_impulse(v, batch, batch.first, per_tick, relaxing)
    if batch.paired:
        second, second_mass = unclamped_impulse(v, batch, batch.second, per_tick, relaxing)
        first_old, second_old = load(batch.first.rows.impulse), load(batch.second.rows.impulse)
        on_first, on_second = first_mass * load(batch.coupling), second_mass * load(batch.coupling)
        # The first's change if both press. Two points close together would make it singular but for the 0.999.
        both = (first - first_old - on_first * (second - second_old)) / (
            spread(1.0) - spread(0.999) * on_first * on_second
        )
        second = larger(second - on_second * larger(both, -first_old), zero)
        first = first - on_first * (second - second_old)
        v = changed(v, batch, batch.second.rows, x, y, second, relaxing)
    return changed(v, batch, batch.first.rows, x, y, larger(first, zero), relaxing)


@small
def solve_friction(v: Moves, batch: Batch, rows: Rows, x: Lanes, y: Lanes, most: Lanes, last: bool) -> Moves:
    impulse = load(rows.impulse) - load(rows.mass) * along(v, rows, x, y)
    return changed(v, batch, rows, x, y, smaller(larger(impulse, -most), most), last)


@small
def solve_batch(w: World, batch: Batch, per_tick: Lanes, relaxing: bool) -> None:
    """One iteration over a batch: normal impulses, then friction and rolling resistance."""
    v = solve_normal(speeds_of(w, batch), batch, per_tick, relaxing)
    normal = load(batch.first.rows.impulse)
    if batch.paired:
        normal = normal + load(batch.second.rows.impulse)
    v = solve_friction(
        v, batch, batch.sliding, -load(batch.normal_y), load(batch.normal_x), load(batch.friction) * normal, relaxing
    )
    if batch.rolls:
        v = solve_friction(v, batch, batch.rolling, spread(0.0), spread(0.0), load(batch.resistance) * normal, relaxing)
    put_back(w, batch, v)


@kernel
def warm_start_task(w: World, task: TaskContext) -> float:
    """Apply the impulses that the last substep ended with."""
    for i in range(task.first, task.end):
        batch = batch_at(w, i, task.end)
        x, y, zero = load(batch.normal_x), load(batch.normal_y), spread(0.0)
        v = pushed(speeds_of(w, batch), batch, batch.first.rows, x, y, load(batch.first.rows.impulse))
        if batch.paired:
            v = pushed(v, batch, batch.second.rows, x, y, load(batch.second.rows.impulse))
        if batch.rolls:
            v = pushed(v, batch, batch.rolling, zero, zero, load(batch.rolling.impulse))
        put_back(w, batch, pushed(v, batch, batch.sliding, -y, x, load(batch.sliding.impulse)))
    return 0.0


@kernel
def solve_task(w: World, task: TaskContext) -> float:
    """The biased iteration, which pushes overlaps out."""
    per_tick = spread(1.0 / w.heap.tick)
    for i in range(task.first, task.end):
        solve_batch(w, batch_at(w, i, task.end), per_tick, False)
    return 0.0


@kernel
def relax_task(w: World, task: TaskContext) -> float:
    """Update the gaps from the bodies' shifts, and iterate without the bias."""
    per_tick = spread(1.0 / w.heap.tick)
    for i in range(task.first, task.end):
        batch = batch_at(w, i, task.end)
        shifts, x, y = shifts_of(w, batch), load(batch.normal_x), load(batch.normal_y)
        store(batch.first.present_gap, load(batch.first.gap) + along(shifts, batch.first.rows, x, y))
        if batch.paired:
            store(batch.second.present_gap, load(batch.second.gap) + along(shifts, batch.second.rows, x, y))
        solve_batch(w, batch, per_tick, True)
    return 0.0
