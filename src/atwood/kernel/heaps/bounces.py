"""Bounces in the heap. Before a tick, each pair that will meet in it collides alone, by Newton's law.

Such a collision cannot add energy, whatever else touches the two. Sweeps repeat, which passes it along a row.
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.iterations import (
    Moves,
    along,
    gap_of,
    gentle_speed,
    impulse_of,
    in_order,
    iterate,
    moves_of,
    press_pair,
    pushed,
    put_moves,
)
from atwood.kernel.heaps.records import Batch, Points
from atwood.kernel.lanes import Lanes, greatest, larger, load, root, smaller, spread, store, where_positive
from atwood.kernel.world import TaskContext, World

MIN_SWEEPS, SWEPT_BATCHES = 6, 256  # a small heap can afford more sweeps than the least
ROUNDED = 1.001  # ticks: one that meets at the very end of a tick would be stopped there, before it could bounce
HELD = 8.0  # ticks' worth of the force that a contact bears: a lesser impulse does not lift it off


@small
def bounce(w: World) -> None:
    for _ in range(MIN_SWEEPS + SWEPT_BATCHES // w.heap.batch_count):
        if iterate(w, bounce_task) <= 0.0:
            break


@small
def impact_of(w: World, batch: Batch, points: Points, v: Moves, shifts: Moves) -> tuple[Lanes, Lanes]:
    """The speed at which a point hits within the tick, or 0 if it does not bounce; and when. Updates its gap."""
    x, y, rows, zero, one = load(batch.normal_x), load(batch.normal_y), points.rows, spread(0.0), spread(1.0)
    gap, rate = gap_of(batch, points, shifts), along(v, rows, x, y)
    store(points.present_gap, gap)
    falls = where_positive(load(batch.inv_mass_a), one, zero) - where_positive(load(batch.inv_mass_b), one, zero)
    fall, gap = falls * (spread(w.model.gravity.real) * x + spread(w.model.gravity.imag) * y), larger(gap, zero)
    speed = root(larger(rate * rate - spread(2.0) * fall * gap, zero))
    time = spread(2.0) * gap / (speed - rate)
    excess = load(rows.mass) * (smaller(speed, -rate) - gentle_speed(w, batch)) - spread(HELD) * impulse_of(rows)
    hits = where_positive(excess, smaller(spread(ROUNDED * w.heap.tick) - time, load(batch.restitution)), zero)
    return where_positive(hits, speed, zero), where_positive(hits, time, spread(w.heap.tick))


@kernel
def bounce_task(w: World, task: TaskContext) -> float:
    """Returns more than 0 if any has bounced."""
    zero, most = spread(0.0), 0.0
    for i in range(task.first, task.end):
        batch = in_order(w, i)
        if not batch.bounces:
            continue
        v, shifts, other = moves_of(w.heap.speeds, batch), moves_of(w.heap.shifts, batch), zero
        speed, time = impact_of(w, batch, batch.first, v, shifts)
        if batch.paired:
            other, later = impact_of(w, batch, batch.second, v, shifts)
            time = smaller(time, later)
        fastest = greatest(speed + other)
        if fastest > 0.0:
            most = max(most, fastest)
            collide_pairs(w, batch, v, shifts, speed, other, time)
    return most


@small
def collide_pairs(w: World, batch: Batch, v: Moves, shifts: Moves, speed: Lanes, other: Lanes, time: Lanes) -> None:
    """Apply the impulses, and set the bodies back by what their new velocities would cover before the impact."""
    x, y, zero, factor = load(batch.normal_x), load(batch.normal_y), spread(0.0), spread(1.0) + load(batch.restitution)
    first_mass = where_positive(speed, load(batch.first.rows.mass), zero)
    first, second = first_mass * factor * speed, zero
    if batch.paired:
        second_mass, coupling = where_positive(other, load(batch.second.rows.mass), zero), load(batch.coupling)
        first, second = press_pair(
            first, second_mass * factor * other, first_mass * coupling, second_mass * coupling, zero, zero
        )
        v = pushed(v, batch, batch.second.rows, x, y, second)
        shifts = pushed(shifts, batch, batch.second.rows, x, y, -time * second)
        store(batch.second.rows.total, load(batch.second.rows.total) + second)
    v, most = pushed(v, batch, batch.first.rows, x, y, first), load(batch.friction) * (first + second)
    friction = smaller(larger(-load(batch.sliding.mass) * along(v, batch.sliding, -y, x), -most), most)
    put_moves(w.heap.speeds, batch, pushed(v, batch, batch.sliding, -y, x, friction))
    shifts = pushed(shifts, batch, batch.first.rows, x, y, -time * first)
    put_moves(w.heap.shifts, batch, pushed(shifts, batch, batch.sliding, -y, x, -time * friction))
    store(batch.first.rows.total, load(batch.first.rows.total) + first)
    store(batch.sliding.total, load(batch.sliding.total) + friction)
