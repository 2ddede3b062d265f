"""Position correction: moves bodies out of the overlaps that the ticks have let in, and gives them no speed.

The contacts are swept from the bottom up, and the upper body of each takes most of the move, as a lift. So one sweep
corrects a whole pile (shock propagation). A cluster takes only the share of its correction that the energy which it
has lost in this substep pays for. So this never adds energy, and nothing stirs in a pile at rest.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.clusters import crowd_between, crowd_of
from atwood.kernel.heaps.contact_rows import rows_at
from atwood.kernel.heaps.coupling import is_ticked, linear_of, put
from atwood.kernel.heaps.energy_check import sum_energies
from atwood.kernel.heaps.joint_solve import solve_step
from atwood.kernel.heaps.projection import is_grounded, shift_bodies
from atwood.kernel.heaps.records import AHEAD, ROWS_BYTES, ContactRows, Freedom, Grain, PointRow
from atwood.kernel.lanes import Quad, prefetch
from atwood.kernel.limits import SLOP, TOO_DEEP
from atwood.kernel.records import BodyType
from atwood.kernel.scratch import Island, Node
from atwood.kernel.solve.factor import factor, substitute
from atwood.kernel.vectors import Vec, clamp, cross, direction, dot, scaled, taxicab
from atwood.kernel.world import World

SWEPT_WORK, SWEEP_COST = 2500, 200  # in contacts: what further pairs of sweeps may take, and the least for one
WALL_SWEEPS = 3
WEDGED_SHARE = 0.5  # of the loss, beside an anchored island. A pile that stays wedged in one would else never rest
LONGEST = 0.25  # of the size: more would drive a body into shapes that it has no contact with
SLACK = 0.5  # of the slop: a lesser overlap is not swept again
LIFTING = 20.0  # how much more easily the upper body of a level contact rises than the two otherwise part
HEADROOM = 0.3  # of half its thickness: how far above where it started a body may be lifted
JOINTED = 0.3  # of that, for a body of an island that is joined to nothing fixed. Any other island is not lifted
FURTHER = 4.0  # times the move that an island's pushes would give it: the most that it takes
MOST_PUSH, MOST_OUT_OF_WALLS = 0.07, 0.25  # of an island's body, in sizes: it moves along its joints' tangents


@kernel
def correct_positions(w: World) -> bool:
    """Says whether any body has been moved."""
    heap, is_deep = w.heap, False
    for i in range(heap.batch_count):
        is_deep = is_deep or heap.batches[i].is_deep
    if not (is_deep and sum_energies(w)):
        return False
    rank_bodies(w)
    (count, walled), work = sort_upwards(w), SWEEP_COST + w.scratch.heaped_pairs + w.model.joint_constraints
    for _ in range(1 + SWEPT_WORK // work):
        if work < SWEPT_WORK:  # lifts leave a body tilted, and its sides in overlap
            sweep_upwards(w, count, 0.0)
        if sweep_upwards(w, count, LIFTING) < TOO_DEEP:
            break
    for _ in range(WALL_SWEEPS):
        if sweep_walls(w, walled) == 0.0:
            break
    pay_for_pushes(w)
    return True


@small
def rank_bodies(w: World) -> None:
    heap, up = w.heap, direction(-w.model.gravity)
    heap.up = up if w.model.gravity != 0j else 0j
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        grain = heap.grains[index]
        grain.freedom = Freedom.LOOSE if grain.mass > 0.0 else Freedom.NONE
        grain.headroom = max(-dot(up, linear_of(heap.shifts[index])), 0.0) + HEADROOM * grain.min_extent
        put(heap.pushes[index], 0j, 0.0)
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if is_ticked(w, island):
            freedom = Freedom.ANCHORED if is_grounded(w, island) else Freedom.JOINTED
            crowd_of(w, w.scratch.members[island.first_member]).is_anchored |= freedom == Freedom.ANCHORED
            for j in range(island.first_node, island.end_node):
                node = w.scratch.nodes[j]
                heap.grains[node.body].freedom, node.change[0], node.change[1], node.change[2] = freedom, 0.0, 0.0, 0.0


@small
def opening(rows: ContactRows, row: PointRow, a: Quad, b: Quad) -> float:
    """How much two moves widen a point's gap."""
    return rows.normal_x * (a.x - b.x) + rows.normal_y * (a.y - b.y) + row.lever_a * a.turn + row.lever_b * b.turn


@kernel
def sort_upwards(w: World) -> tuple[int, int]:
    """List the contacts of the clusters that have lost energy, by height. Their gaps become what may still close."""
    heap, up, count, walled, low, high = w.heap, w.heap.up, 0, 0, math.inf, -math.inf
    listed, buckets = heap.upwards, w.scratch.heaped_pairs // 4 + 1
    for i in range(w.scratch.heaped_pairs):
        rows = rows_at(w, i)
        here, there = heap.grains[rows.a], heap.grains[rows.b]
        if here.mass + there.mass > 0.0 and crowd_between(w, rows.a, rows.b).loses:
            is_walled = min(here.freedom, there.freedom) <= Freedom.ANCHORED
            for row in (rows.first, rows.second):
                gap = row.gap + opening(rows, row, heap.shifts[rows.a], heap.shifts[rows.b])
                room = gap + (SLOP if is_walled else TOO_DEEP) * rows.size
                row.gap = room if room > 0.0 else max(gap + SLOP * rows.size, -LONGEST * rows.size)
            normal = complex(rows.normal_x, rows.normal_y)
            height = dot(up, here.position) + rows.sliding_a * dot(up, normal) + rows.first.lever_a * cross(up, normal)
            rows.height, low, high = height, min(low, height), max(high, height)
            listed[count].unsorted, listed[walled].walled, count = i, i, count + 1
            walled += is_walled
    for i in range(buckets + 2):
        listed[i].start = 0
    scale = buckets / (high - low) if high > low else 0.0
    for i in range(count):
        listed[i].bucket = min(max(int(scale * (heap.contact_rows[listed[i].unsorted].height - low)), 0), buckets)
        listed[listed[i].bucket + 1].start += 1
    for i in range(buckets):
        listed[i + 1].start += listed[i].start
    for i in range(count):
        bucket = listed[listed[i].bucket]
        listed[bucket.start].contact, bucket.start = listed[i].unsorted, bucket.start + 1
    return count, walled


@kernel
def sweep_upwards(w: World, count: int, lifting: float) -> float:
    """Returns the deepest overlap that it has met, in sizes."""
    deepest = 0.0
    for i in range(count):
        prefetch(w.heap.contact_rows[w.heap.upwards[min(i + AHEAD, count - 1)].contact], ROWS_BYTES)
        deepest = max(deepest, correct(w, w.heap.contact_rows[w.heap.upwards[i].contact], lifting))
    follow_islands(w, MOST_PUSH)
    return deepest


@kernel
def sweep_walls(w: World, count: int) -> float:
    """The same for the contacts with what is anchored, and then with what is fixed, which so has the last word."""
    deepest = 0.0
    for freedom in (Freedom.ANCHORED, Freedom.NONE):
        for i in range(count):
            rows = w.heap.contact_rows[w.heap.upwards[i].walled]
            if min(w.heap.grains[rows.a].freedom, w.heap.grains[rows.b].freedom) == freedom:
                deepest = max(deepest, correct(w, rows, 0.0))
    follow_islands(w, MOST_OUT_OF_WALLS)
    return deepest


@small
def correct(w: World, rows: ContactRows, lifting: float) -> float:
    """Returns the overlap that it has taken out, in sizes."""
    a, b = w.heap.pushes[rows.a], w.heap.pushes[rows.b]
    first, second = (
        -rows.first.gap - opening(rows, rows.first, a, b),
        -rows.second.gap - opening(rows, rows.second, a, b),
    )
    if max(first, second) <= SLACK * SLOP * rows.size:
        return 0.0
    push_apart(w, rows, first, second, lifting)
    return max(first, second) / rows.size


@small
def follow_islands(w: World, furthest: float) -> None:
    for i in range(w.scratch.island_count):
        if is_ticked(w, w.scratch.islands[i]):
            follow_joints(w, w.scratch.islands[i], furthest)


@kernel
def push_apart(w: World, rows: ContactRows, first: float, second: float, lifting: float) -> None:
    """Take out the overlaps of a contact's two points together, by the least move."""
    here, there, normal = w.heap.grains[rows.a], w.heap.grains[rows.b], complex(rows.normal_x, rows.normal_y)
    gives_a, gives_b = gives_way(here, there), gives_way(there, here)
    linear, turn_a, turn_b = (
        gives_a * here.inv_mass + gives_b * there.inv_mass,
        gives_a * here.inv_inertia,
        gives_b * there.inv_inertia,
    )
    slope, one, two = dot(normal, w.heap.up), rows.first, rows.second
    upper, pushed = w.heap.grains[rows.a if slope > 0.0 else rows.b], w.heap.pushes[rows.a if slope > 0.0 else rows.b]
    lifting *= 1.0 if upper.freedom == Freedom.LOOSE else JOINTED if upper.freedom == Freedom.JOINTED else 0.0
    lift = lifting * abs(slope) * slope * slope * linear
    linear += lift * abs(slope)
    on_first = linear + turn_a * one.lever_a * one.lever_a + turn_b * one.lever_b * one.lever_b
    push, other = first / on_first, 0.0
    between = linear + turn_a * one.lever_a * two.lever_a + turn_b * one.lever_b * two.lever_b
    if second > between * max(push, 0.0):
        on_second = linear + turn_a * two.lever_a * two.lever_a + turn_b * two.lever_b * two.lever_b
        both = (first * on_second - second * between) / (on_first * on_second - 0.99999 * between * between)
        other = max(second - between * max(both, 0.0), 0.0) / on_second
        push = max(first - between * other, 0.0) / on_first
    room = max(upper.headroom - dot(w.heap.up, linear_of(pushed)), 0.0)
    if lift * (push + other) > room:
        push, other = push * room / (lift * (push + other)), other * room / (lift * (push + other))
    force = scaled(normal, push + other)
    put(pushed, linear_of(pushed) + scaled(w.heap.up, lift * (push + other)), pushed.turn)
    if gives_a:
        move(w.heap.pushes[rows.a], here, force, push * one.lever_a + other * two.lever_a)
    if gives_b:
        move(w.heap.pushes[rows.b], there, -force, push * one.lever_b + other * two.lever_b)


@small
def gives_way(grain: Grain, other: Grain) -> bool:
    """What is joined to the ground may be unable to, so it leaves the move to what is not."""
    return grain.freedom >= min(other.freedom, Freedom.JOINTED)


@small
def move(push: Quad, grain: Grain, force: Vec, moment: float) -> None:
    put(push, linear_of(push) + scaled(force, grain.inv_mass), push.turn + moment * grain.inv_inertia)
    grain.is_pushed = True


@kernel
def follow_joints(w: World, island: Island, furthest: float) -> None:
    """Turn an island's latest pushes into a move that its joints allow, which goes as far along them if it can.

    Its nodes' `change` is its move so far.
    """
    nodes, is_pushed, wanted, reached, most, moved = w.scratch.nodes, False, 0.0, 0.0, 0.0, 0.0
    for i in range(island.first_node, island.end_node):
        grain = w.heap.grains[nodes[i].body]
        is_pushed, grain.is_pushed = is_pushed or grain.is_pushed, False
    if not is_pushed:
        return
    for i in range(island.first_node, island.end_node):
        node, grain, (shift, turn) = nodes[i], w.heap.grains[nodes[i].body], latest_push(w, nodes[i])
        node.step[0], node.step[1], node.step[2] = (
            grain.mass * shift.real,
            grain.mass * shift.imag,
            grain.inertia * turn,
        )
        wanted += grain.mass * dot(shift, shift) + grain.inertia * turn * turn
    if island.plain:
        solve_step(w, island)
    else:
        factor(w, island)
        substitute(w, island)
    for i in range(island.first_node, island.end_node):
        step, grain, (shift, turn) = nodes[i].step, w.heap.grains[nodes[i].body], latest_push(w, nodes[i])
        reached += grain.mass * dot(shift, complex(step[0], step[1])) + grain.inertia * turn * step[2]
        size, change = w.state.bodies[nodes[i].body].size, nodes[i].change
        most = max(most, taxicab(complex(step[0], step[1])) / size + abs(step[2]))
        moved = clamp(taxicab(complex(change[0], change[1])) / size + abs(change[2]), moved, furthest)
    scale = min(wanted / reached, FURTHER, (furthest - moved) / most) if reached > 0.0 else 0.0
    for i in range(island.first_node, island.end_node):
        change = nodes[i].change
        for k in range(3):
            change[k] += scale * nodes[i].step[k]
        put(w.heap.pushes[nodes[i].body], complex(change[0], change[1]), change[2])
    island.ticks.is_pushed = True


@small
def latest_push(w: World, node: Node) -> tuple[Vec, float]:
    push = w.heap.pushes[node.body]
    return linear_of(push) - complex(node.change[0], node.change[1]), push.turn - node.change[2]


@small
def work_against_loads(w: World, body: int) -> float:
    grain, push = w.heap.grains[body], w.heap.pushes[body]
    if grain.type == BodyType.GRAIN:
        return -grain.mass * dot(grain.linear, linear_of(push)) - grain.inertia * grain.angular * push.turn
    return -grain.mass * dot(w.model.gravity, linear_of(push))


@kernel
def pay_for_pushes(w: World) -> None:
    """Move the bodies by as much of their pushes as their clusters can afford."""
    heap, movers = w.heap, w.model.movers
    for i in range(len(movers)):
        crowd_of(w, movers[i]).lift += work_against_loads(w, movers[i])
    for i in range(len(movers)):
        grain, crowd, push, shift = (
            heap.grains[movers[i]],
            crowd_of(w, movers[i]),
            heap.pushes[movers[i]],
            heap.shifts[movers[i]],
        )
        budget = (WEDGED_SHARE if crowd.is_anchored else 0.999) * max(-crowd.gain, 0.0)
        if crowd.lift > budget:
            put(push, scaled(linear_of(push), budget / crowd.lift), push.turn * budget / crowd.lift)
        put(shift, linear_of(shift) + linear_of(push), shift.turn + push.turn)
        heap.grains[grain.unit].gain += work_against_loads(w, movers[i])
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if is_ticked(w, island) and island.ticks.is_pushed:
            for j in range(island.first_node, island.end_node):
                step, push = w.scratch.nodes[j].step, heap.pushes[w.scratch.nodes[j].body]
                step[0], step[1], step[2] = push.x, push.y, push.turn
            energy = island.ticks.energy  # the lift is the contacts' work
            shift_bodies(w, island)
            island.ticks.energy = energy
