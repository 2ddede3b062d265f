"""Pushes out the overlaps that the ticks have let in. It moves bodies, and gives them no speed.

Whatever sinks in loses energy as it does, which pays for its lift. An overlap that could not be paid for (gains.py) is
a *dent*. It shrinks only as its bodies move against each other, so nothing stirs in a pile at rest.
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.coupling import is_ticked, linear_of, tell_shifts
from atwood.kernel.heaps.iterations import excess_of, gap_of, iterate, moves_of, press_pair, pushed, put_moves
from atwood.kernel.heaps.joint_solve import solve_step
from atwood.kernel.heaps.projection import shift_bodies
from atwood.kernel.heaps.records import Batch, Points, SoftContact
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.lanes import Lanes, greatest, larger, load, smaller, spread, where_positive
from atwood.kernel.parallel import HEAVY, parallel_for
from atwood.kernel.records import ReferenceFace
from atwood.kernel.scratch import Island
from atwood.kernel.solve.factor import factor, substitute
from atwood.kernel.vectors import dot, rotor_of, taxicab
from atwood.kernel.world import TaskContext, World

SWEPT_WORK, SWEEP_COST = 3500, 200  # in contacts: what the sweeps may take, and the least for one
SWUNG = 0.05  # rad
# In slops: the most that a sweep pushes. More would drive a body into shapes that it has no contact with.
LONGEST, LONGEST_GROUNDED = 12.5, 40.0
SLACK = 0.25  # of the slop: a lesser excess is left to the ticks
LEAST_PUSH, MOST_PUSH = 1e-4, 0.05  # of an island's body in a sweep, in sizes: it moves along its joints' tangents


@small
def push_out(w: World) -> None:
    islands, work = w.scratch.islands, SWEEP_COST + w.scratch.heaped_pairs + 5 * w.model.joint_constraints
    w.heap.is_pushed = parallel_for(w, curve_task, 0, w.heap.batch_count, HEAVY) > 0.0
    for stage in range(2 if w.heap.is_pushed else 0):  # what is fixed has the last word
        w.heap.only_grounded = stage == 1
        for _ in range(stage + SWEPT_WORK // work):
            if iterate(w, push_task) <= 0.0:
                break
            for i in range(w.scratch.island_count):
                if is_ticked(w, islands[i]):
                    follow_pushes(w, islands[i])


@kernel
def curve_task(w: World, task: TaskContext) -> float:
    """Let the gaps over fixed faces follow the arcs of corners that have swung. Returns 1 if any is then too deep."""
    most = 0.0
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        for k in range(batch.count if batch.grounded else 0):
            turn = w.heap.shifts[batch.a[k] + batch.b[k]].turn if batch.grounded >> k & 1 else 0.0
            if abs(turn) > SWUNG:
                follow_arcs(w, soft_contact_at(w, batch.soft_contacts[k]), batch, k, turn)
        excess = too_deep(w, batch, batch.first, load(batch.first.present_gap))
        if batch.paired:
            excess = larger(excess, too_deep(w, batch, batch.second, load(batch.second.present_gap)))
        most = max(most, greatest(excess - spread(SLACK) * load(batch.slop)))
    return 1.0 if most > 0.0 else 0.0


@kernel
def follow_arcs(w: World, contact: SoftContact, batch: Batch, k: int, turn: float) -> None:
    is_a = batch.a[k] > 0
    if contact.reference != (ReferenceFace.B if is_a else ReferenceFace.A):
        return
    normal = complex(batch.normal_x[k], batch.normal_y[k]) * (1.0 if is_a else -1.0)
    swing = w.heap.grains[contact.body_a if is_a else contact.body_b].rotor * (rotor_of(turn) - complex(1.0, turn))
    for slot in range(contact.count):
        point, points = (contact.second, batch.second) if slot else (contact.first, batch.first)
        change = dot(normal, swing * (point.on_a if is_a else point.on_b))
        points.gap[k], points.present_gap[k] = points.gap[k] + change, points.present_gap[k] + change


@small
def too_deep(w: World, batch: Batch, points: Points, gap: Lanes) -> Lanes:
    """What is fixed does not give, so a load presses nothing into it."""
    load_borne = where_positive(
        smaller(load(batch.inv_mass_a), load(batch.inv_mass_b)), load(points.rows.warm), spread(0.0)
    )
    return where_positive(load(points.rows.mass), excess_of(w, batch, points, gap, load_borne), spread(0.0))


@kernel
def push_task(w: World, task: TaskContext) -> float:
    """One sweep over the shifts. Returns more than 0 if any contact was too deep."""
    zero, most = spread(0.0), 0.0
    for i in range(task.first, task.end):
        batch = w.heap.batches[w.heap.order[i]]
        if w.heap.only_grounded and batch.grounded == 0:
            continue
        shifts = moves_of(w.heap.shifts, batch)
        first, second = too_deep(w, batch, batch.first, gap_of(batch, batch.first, shifts)), zero
        if batch.paired:
            second = too_deep(w, batch, batch.second, gap_of(batch, batch.second, shifts))
        excess = larger(first, second) - spread(SLACK) * load(batch.slop)
        if w.heap.only_grounded:
            excess = where_positive(smaller(load(batch.inv_mass_a), load(batch.inv_mass_b)), zero, excess)
        if greatest(excess) <= 0.0:
            continue
        x, y, most = load(batch.normal_x), load(batch.normal_y), 1.0
        mass = where_positive(excess, load(batch.first.rows.mass), zero)
        longest = spread(LONGEST_GROUNDED if w.heap.only_grounded else LONGEST) * load(batch.slop)
        share = where_positive(excess - longest, longest / excess, spread(1.0))
        first, second = mass * share * first, share * second
        if batch.paired:
            other, coupling = where_positive(excess, load(batch.second.rows.mass), zero), load(batch.coupling)
            first, second = press_pair(first, other * second, mass * coupling, other * coupling, zero, zero)
            shifts = pushed(shifts, batch, batch.second.rows, x, y, second)
        put_moves(w.heap.shifts, batch, pushed(shifts, batch, batch.first.rows, x, y, first))
    return most


@kernel
def follow_pushes(w: World, island: Island) -> None:
    """Move an island by as much of its bodies' pushes as its joints allow."""
    most = 0.0
    for i in range(island.first_node, island.end_node):
        node, shift, turn = w.scratch.nodes[i], 0j, 0.0
        body, grain, start = w.state.bodies[node.body], w.heap.grains[node.body], w.saved.bodies[node.body].now
        if grain.colours != 0:
            shift = linear_of(w.heap.shifts[grain.slot]) - (body.now.position - start.position)
            turn = w.heap.shifts[grain.slot].turn - (body.now.angle - start.angle)
        node.step[0], node.step[1], node.step[2] = body.mass * shift.real, body.mass * shift.imag, body.inertia * turn
        most = max(most, taxicab(shift) / body.size + abs(turn))
    if most < LEAST_PUSH:
        return
    if island.plain:
        solve_step(w, island)
    else:
        factor(w, island)
        substitute(w, island)
    for i in range(island.first_node, island.end_node if most > MOST_PUSH else 0):
        for k in range(3):
            w.scratch.nodes[i].step[k] *= MOST_PUSH / most
    energy = island.ticks.energy  # the lift is the contacts' work
    shift_bodies(w, island)
    w.heap.grains[w.scratch.members[island.first_member]].gain += energy - island.ticks.energy
    island.ticks.energy, island.ticks.is_pushed = energy, True
    tell_shifts(w, island)
