"""Bounces in a heap. The ticks stop whatever closes; then each contact gives back e² of the energy that it took.

Counting energy, where a target speed would serve for a lone pair, keeps it through a chain of collisions too.
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.iterations import Moves, along, earlier_speeds_of, iterate, pushed, put_back, speeds_of
from atwood.kernel.heaps.records import Batch, Rows
from atwood.kernel.lanes import Lanes, larger, load, root, scatter, smaller, spread, store, where_positive
from atwood.kernel.parallel import LIGHT, parallel_for
from atwood.kernel.world import TaskContext, World

FASTEST = 3.0  # times the speed of closing: a light grain that stopped a heavy one would else get all of its energy


@small
def bounce(w: World) -> None:
    """Apply restitution, once the ticks are over."""
    parallel_for(w, clear_task, 0, len(w.state.bodies), LIGHT)
    iterate(w, charge_task)
    iterate(w, bounce_task)


@small
def parting(w: World, v: Moves, batch: Batch, rows: Rows) -> Lanes:
    """A tick moves a grain at the speed with which it ends, so that speed is half a tick's fall behind its position."""
    x, y, zero, one = load(batch.normal_x), load(batch.normal_y), spread(0.0), spread(1.0)
    falls = where_positive(load(batch.inv_mass_a), one, zero) - where_positive(load(batch.inv_mass_b), one, zero)
    fall = spread(0.5 * w.heap.tick * w.model.gravity.real) * x + spread(0.5 * w.heap.tick * w.model.gravity.imag) * y
    rate: Lanes = along(v, rows, x, y) + falls * fall
    return rate


@small
def count_loss(w: World, before: Moves, after: Moves, batch: Batch, rows: Rows) -> None:
    first, last, impulse = parting(w, before, batch, rows), parting(w, after, batch, rows), load(rows.impulse)
    store(batch.loss, load(batch.loss) - spread(0.5) * impulse * (first + last))
    store(batch.closing, larger(load(batch.closing), where_positive(impulse, -first, spread(0.0))))


@kernel
def count_task(w: World, task: TaskContext) -> float:
    """Add the energy that each contact has taken in this tick to its `loss`."""
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        if batch.bounces:
            before, after = earlier_speeds_of(w, batch), speeds_of(w, batch)
            count_loss(w, before, after, batch, batch.first.rows)
            if batch.paired:
                count_loss(w, before, after, batch, batch.second.rows)
    return 0.0


@kernel
def clear_task(w: World, task: TaskContext) -> float:
    """Once the ticks are over, `gains.x` holds each body's debt."""
    for i in range(task.first, task.end):
        w.heap.gains[i].x = 0.0
    return 0.0


@kernel
def charge_task(w: World, task: TaskContext) -> float:
    """Charge both bodies with any work that their contact has done, which another contact has counted as a loss."""
    zero = spread(0.0)
    for i in range(task.first, task.end):
        batch = w.heap.batches[w.heap.order[i]]
        if batch.bounces:
            debts, work = earlier_speeds_of(w, batch), larger(-load(batch.loss), zero)
            a, b = (
                where_positive(load(batch.inv_mass_a), work, zero),
                where_positive(load(batch.inv_mass_b), work, zero),
            )
            scatter(w.heap.gains, batch.a, debts.x_a + a, zero, zero)
            scatter(w.heap.gains, batch.b, debts.x_b + b, zero, zero)
    return 0.0


@small
def after_debts(w: World, batch: Batch, loss: Lanes) -> Lanes:
    debts, zero = earlier_speeds_of(w, batch), spread(0.0)
    for_a = smaller(loss, debts.x_a)
    for_b = smaller(loss - for_a, debts.x_b)
    scatter(w.heap.gains, batch.a, debts.x_a - for_a, zero, zero)
    scatter(w.heap.gains, batch.b, debts.x_b - for_b, zero, zero)
    rest: Lanes = loss - for_a - for_b
    return rest


@small
def rebound(w: World, batch: Batch, rate: Lanes, inv_mass: Lanes) -> Lanes:
    """The impulse that raises the square of a contact's rate by what its energy is worth."""
    zero, restitution, closing = spread(0.0), load(batch.restitution), load(batch.closing)
    leaving, coming, bounces = (
        larger(rate, zero),
        smaller(rate, zero),
        smaller(restitution, closing - load(batch.gentle)),
    )
    loss = after_debts(w, batch, where_positive(bounces, larger(load(batch.loss), zero), zero))
    wanted = root(leaving * leaving + restitution * restitution * (coming * coming + spread(2.0) * inv_mass * loss))
    most = leaving - coming + spread(FASTEST) * restitution * closing
    return where_positive(bounces, (smaller(wanted, most) - rate) / inv_mass, zero)


@small
def push_off(v: Moves, batch: Batch, rows: Rows, share: Lanes, impulse: Lanes) -> Moves:
    """What has bounced starts the next substep free."""
    push = where_positive(impulse, share * impulse, spread(0.0))
    store(rows.total, load(rows.total) + push)
    store(rows.impulse, where_positive(impulse, spread(0.0), load(rows.impulse)))
    return pushed(v, batch, rows, load(batch.normal_x), load(batch.normal_y), push)


@kernel
def bounce_task(w: World, task: TaskContext) -> float:
    """Two points push off in the proportion in which they have pressed."""
    zero, one = spread(0.0), spread(1.0)
    for i in range(task.first, task.end):
        batch = w.heap.batches[w.heap.order[i]]
        if not batch.bounces:
            continue
        v, first, second, share = speeds_of(w, batch), batch.first.rows, batch.second.rows, one
        rate, inv_mass = parting(w, v, batch, first), one / load(first.mass)
        if batch.paired:
            pressed = load(second.total)
            other = where_positive(pressed, pressed / (load(first.total) + pressed), zero)
            share, own = one - other, where_positive(other, other / load(second.mass), zero)
            rate = share * rate + other * parting(w, v, batch, second)
            inv_mass = share * share * inv_mass + other * (own + spread(2.0) * share * load(batch.coupling))
        impulse = rebound(w, batch, rate, inv_mass)
        v = push_off(v, batch, first, share, impulse)
        put_back(w, batch, push_off(v, batch, second, one - share, impulse) if batch.paired else v)
    return 0.0
