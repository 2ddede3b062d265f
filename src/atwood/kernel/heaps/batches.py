"""Deals the contacts out into batches, and takes their forces back."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.iterations import batch_at, impulse_of, update_gaps
from atwood.kernel.heaps.records import (
    CACHED_BATCHES,
    CONTACT_BYTES,
    Batch,
    Grain,
    Points,
    Rows,
    SoftContact,
    SoftPoint,
)
from atwood.kernel.heaps.soft_contacts import normal_of, soft_contact_at, travel_of
from atwood.kernel.lanes import Lanes, greatest, larger, load, prefetch, smaller, spread, store, where_positive
from atwood.kernel.limits import AT_REST, SETTLED
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, cross, dot, length, scaled, taxicab
from atwood.kernel.world import TaskContext, World

BITS = 62
SLOP = 2e-3  # of the size
NOTICED = 0.1  # of that: the least growth of an overlap in a substep that is sinking
# What a dent shrinks by, of the way that its bodies travel against each other. It costs what such a friction would.
RECOVERY = 0.1
LEVEL = 0.05  # the steepest slope of a contact in a tower


@kernel
def colour_contacts(w: World) -> bool:
    """Give each contact a lane. False: a table is full."""
    w.heap.colours = w.heap.batch_count = 0
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        if pair.meets:
            if w.heap.batch_count == len(w.heap.batches):
                w.io.required.batches = w.io.required.order = w.io.required.colour_ends = 2 * w.heap.batch_count
                return False
            batch = w.heap.batches[batch_for(w, colour_for(w.heap.grains[pair.body_a], w.heap.grains[pair.body_b]))]
            batch.soft_contacts[batch.count], batch.count = pair.soft_contact, batch.count + 1
            w.heap.grains[pair.body_a].presses += pair.presses
            w.heap.grains[pair.body_b].presses += pair.presses
    count, ends, last = 0, w.heap.colour_ends, w.heap.colours - 1
    # Every other substep takes the colours backwards. One order alone would shear a pile as it settles.
    for colour in range(w.heap.colours // 2 if w.state.progress.substeps % 2 else 0):
        ends[colour], ends[last - colour] = ends[last - colour], ends[colour]
    for colour in range(w.heap.colours):
        index = w.heap.colour_ends[colour]
        while index != NOTHING:
            w.heap.order[count], index, count = index, w.heap.batches[index].earlier, count + 1
        w.heap.colour_ends[colour] = count
    return True


@kernel
def fill_task(w: World, task: TaskContext) -> float:
    """Fill the lanes, and sum the last forces on the bodies. Returns 1 if any may bounce."""
    bounces = False
    for i in range(task.first, task.end):
        batch = batch_ahead(w, i, task.end)
        open_batch(batch)
        for k in range(batch.count):
            fill_lane(w, soft_contact_at(w, batch.soft_contacts[k]), batch, k)
        close_batch(w, batch)
        bounces = bounces or batch.bounces
    return 1.0 if bounces else 0.0


@small
def batch_ahead(w: World, place: int, end: int) -> Batch:
    """As `batch_at`, and prefetches the next one's contacts too."""
    batch = w.heap.batches[w.heap.order[min(place + 1, end - 1)]]
    for k in range(batch.count if w.heap.batch_count > CACHED_BATCHES else 0):
        prefetch(soft_contact_at(w, batch.soft_contacts[k]), CONTACT_BYTES)
    return batch_at(w, place, end)


@small
def colour_for(a: Grain, b: Grain) -> int:
    """The first that neither body has. The order of the pairs alone decides it, so a resumed run has the same."""
    colour = trailing_ones((a.colours | b.colours) & ((1 << BITS) - 1))
    if colour == BITS:
        colour += max(a.overflow, b.overflow)
    for grain in (a, b):
        if grain.inv_mass > 0.0:
            grain.colours |= 1 << min(colour, BITS)
            grain.overflow = max(grain.overflow, colour - BITS + 1)
    return colour


@small
def trailing_ones(bits: int) -> int:
    """Their number, summed in parallel. A loop's branch would be mispredicted for most contacts."""
    ones = bits & ~(bits + 1)
    ones -= (ones >> 1) & 0x5555555555555555
    ones = (ones & 0x3333333333333333) + ((ones >> 2) & 0x3333333333333333)
    return ((ones + (ones >> 4)) & 0x0F0F0F0F0F0F0F0F) % 255


@small
def batch_for(w: World, colour: int) -> int:
    while w.heap.colours <= colour:
        w.heap.colour_ends[w.heap.colours], w.heap.colours = NOTHING, w.heap.colours + 1
    latest = w.heap.colour_ends[colour]
    if latest == NOTHING or w.heap.batches[latest].count == WIDTH:
        batch = w.heap.batches[w.heap.batch_count]
        batch.count, batch.earlier, w.heap.colour_ends[colour], w.heap.batch_count = (
            0,
            latest,
            w.heap.batch_count,
            w.heap.batch_count + 1,
        )
    return w.heap.colour_ends[colour]


@small
def clear(rows: Rows) -> None:
    zero = spread(0.0)
    store(rows.lever_a, zero)
    store(rows.lever_b, zero)
    store(rows.warm, zero)
    store(rows.extra, zero)
    store(rows.total, zero)


@small
def clear_points(points: Points) -> None:
    clear(points.rows)
    store(points.gap, spread(0.0))


@small
def open_batch(batch: Batch) -> None:
    """A lane that stays empty joins the ground to itself."""
    batch.columns = batch.grounded = 0
    batch.paired = batch.rolls = batch.bounces = False
    for k in range(WIDTH):
        batch.a[k] = batch.b[k] = 0
    zero = spread(0.0)
    store(batch.inv_mass_a, zero)
    store(batch.inv_inertia_a, zero)
    store(batch.inv_mass_b, zero)
    store(batch.inv_inertia_b, zero)
    store(batch.normal_x, zero)
    store(batch.normal_y, zero)
    store(batch.friction, zero)
    store(batch.gentle, zero)
    store(batch.allowed, spread(1.0))
    store(batch.slop, spread(1.0))
    store(batch.dent, zero)
    store(batch.sharing, zero)
    clear(batch.sliding)
    clear_points(batch.first)


@small
def fill_lane(w: World, contact: SoftContact, batch: Batch, k: int) -> None:
    """Write one contact's Jacobians, masses and warm start in lane k of a batch."""
    here, there = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b]
    normal, surface, tick, zero = normal_of(contact, here, there), contact.surface, w.heap.tick, spread(0.0)
    batch.a[k], batch.b[k], batch.normal_x[k], batch.normal_y[k] = here.slot, there.slot, normal.real, normal.imag
    batch.grounded |= (min(here.slot, there.slot) == 0) << k
    batch.inv_mass_a[k], batch.inv_inertia_a[k] = here.inv_mass, here.inv_inertia
    batch.inv_mass_b[k], batch.inv_inertia_b[k] = there.inv_mass, there.inv_inertia
    batch.friction[k] = surface.kinetic_friction if contact.slips else surface.friction
    batch.allowed[k], batch.gentle[k] = contact.allowed, SETTLED * contact.size
    batch.sharing[k] = shared_inv_mass(here) + shared_inv_mass(there)
    if contact.dent > 0.0:
        turn = w.heap.duration * abs(w.heap.speeds[here.slot].turn - w.heap.speeds[there.slot].turn)
        travel = taxicab(travel_of(w, here, there)) + turn * contact.size
        contact.dent = max(min(contact.dent, contact.sunk) - RECOVERY * travel, 0.0)
    batch.dent[k], batch.slop[k] = contact.dent, SLOP * contact.size
    arm_a, arm_b = fill_point(w, contact, contact.first, batch.first, k, normal)
    force = contact.first.force
    on_a, on_b = force * cross(arm_a, normal), -force * cross(arm_b, normal)
    if contact.count == 2:
        if not batch.paired:
            batch.paired = True
            clear_points(batch.second)
            store(batch.coupling, zero)
        is_level = abs(cross(normal, w.model.gravity)) < LEVEL * abs(dot(normal, w.model.gravity))
        if min(here.inv_mass, there.inv_mass) > 0.0 and max(here.presses, there.presses) <= 2.0:
            batch.columns |= (is_level and contact.first.force > 0.0) << k
        other_a, other_b = fill_point(w, contact, contact.second, batch.second, k, normal)
        force += contact.second.force
        on_a += contact.second.force * cross(other_a, normal)
        on_b -= contact.second.force * cross(other_b, normal)
        arm_a, arm_b, batch.coupling[k] = scaled(arm_a + other_a, 0.5), scaled(arm_b + other_b, 0.5), 1.0
    lever_a, lever_b = dot(arm_a, normal), -dot(arm_b, normal)
    fill_row(batch.sliding, k, lever_a, lever_b, tick * contact.friction)
    on_a, on_b = on_a + lever_a * contact.friction, on_b + lever_b * contact.friction
    if surface.rolling_resistance > 0.0:
        if not batch.rolls:
            batch.rolls = True
            clear(batch.rolling)
            store(batch.resistance, zero)
        radius, batch.resistance[k] = (
            rolling_radius(w.model.shapes[contact.a], w.model.shapes[contact.b]),
            surface.rolling_resistance,
        )
        fill_row(batch.rolling, k, radius, -radius, tick * contact.resistance)
        on_a, on_b = on_a + radius * contact.resistance, on_b - radius * contact.resistance
    if surface.restitution > 0.0:
        if not batch.bounces:
            batch.bounces = True
            store(batch.restitution, zero)
        batch.restitution[k] = surface.restitution
    push = normal * complex(force, contact.friction)
    add_force(here, push, on_a)
    add_force(there, -push, on_b)


@small
def add_force(grain: Grain, force: Vec, moment: float) -> None:
    """In 64 bits, so that the iterations have only what is left of the balance to work on."""
    if grain.inv_mass > 0.0:
        grain.force, grain.moment = grain.force + force, grain.moment + moment


@small
def shared_inv_mass(grain: Grain) -> float:
    """Many contacts on a light body would each take up what the last had given it, and flutter. So they split its mass.

    A joint does not give as a contact would, so that a jointed body can have fewer.
    """
    return grain.inv_mass * max(grain.presses * grain.per_press, 1.0)


@small
def arms_of(contact: SoftContact, point: SoftPoint, here: Grain, there: Grain, normal: Vec) -> tuple[Vec, Vec]:
    return here.rotor * point.on_a - scaled(normal, contact.radius_a), there.rotor * point.on_b + scaled(
        normal, contact.radius_b
    )


@small
def fill_point(
    w: World, contact: SoftContact, point: SoftPoint, points: Points, k: int, normal: Vec
) -> tuple[Vec, Vec]:
    here, there = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b]
    arm_a, arm_b = arms_of(contact, point, here, there, normal)
    fill_row(points.rows, k, cross(arm_a, normal), -cross(arm_b, normal), w.heap.tick * point.force)
    points.gap[k] = dot(normal, here.position - there.position + (arm_a - arm_b)) + contact.depth
    return arm_a, arm_b


@small
def fill_row(rows: Rows, k: int, lever_a: float, lever_b: float, impulse: float) -> None:
    rows.lever_a[k], rows.lever_b[k], rows.warm[k] = lever_a, lever_b, impulse


@small
def close_batch(w: World, batch: Batch) -> None:
    """Work out what follows from the levers, for all lanes at once."""
    linear, first, second = load(batch.inv_mass_a) + load(batch.inv_mass_b), batch.first, batch.second
    fall = spread(w.model.gravity.real) * load(batch.normal_x) + spread(w.model.gravity.imag) * load(batch.normal_y)
    store(batch.gentle, load(batch.gentle) + spread(2.0 * w.model.substep) * larger(fall, -fall))
    store(batch.sharing, where_positive(linear, load(batch.sharing) / linear, linear))
    store(first.inv_mass, set_effective_mass(batch, first.rows, linear))
    set_effective_mass(batch, batch.sliding, linear)
    store(first.present_gap, load(first.gap))
    if batch.paired:
        linear = linear * load(batch.coupling)  # which so far is 1 where there is a second point
        store(second.inv_mass, set_effective_mass(batch, second.rows, linear))
        store(second.present_gap, load(second.gap))
        store(batch.coupling, load(batch.sharing) * (linear + turning(batch, first.rows, second.rows)))
    if batch.rolls:
        set_effective_mass(batch, batch.rolling, spread(0.0))


@small
def turning(batch: Batch, rows: Rows, others: Rows) -> Lanes:
    """The rate that a unit impulse on one row gives another by turning the bodies."""
    of_a = load(batch.inv_inertia_a) * load(rows.lever_a) * load(others.lever_a)
    rate: Lanes = of_a + load(batch.inv_inertia_b) * load(rows.lever_b) * load(others.lever_b)
    return rate


@small
def set_effective_mass(batch: Batch, rows: Rows, linear: Lanes) -> Lanes:
    """Returns its inverse."""
    inv_mass: Lanes = load(batch.sharing) * (linear + turning(batch, rows, rows))
    store(rows.mass, where_positive(inv_mass, spread(1.0) / inv_mass, spread(0.0)))
    return inv_mass


@kernel
def collect_task(w: World, task: TaskContext) -> float:
    """Copy the batches' impulses back to their contacts, as forces. Returns the greatest `sinking`."""
    per_tick, per_time, worst, leaning = 1.0 / w.heap.tick, 1.0 / w.heap.duration, spread(0.0), 0.0
    for i in range(task.first, task.end):
        batch = batch_ahead(w, i, task.end)
        if w.heap.duration > 1.5 * w.heap.tick:
            forget_impacts(w, batch)
        batch.pressed, batch.struck, batch.sinks, by_ticks = 0, 0, is_sinking(batch), deepest(w, batch)
        if w.heap.is_pushed:  # which may deepen one overlap to lessen another, whatever the ticks
            update_gaps(w, batch)
            by_ticks = smaller(by_ticks, deepest(w, batch))
        worst = larger(worst, by_ticks)
        for k in range(batch.count):
            contact = soft_contact_at(w, batch.soft_contacts[k])
            steady = collect(contact, batch, k, per_tick, per_time)
            if batch.columns >> k & 1:
                leaning = max(leaning, buckling(w, contact, batch, k, steady))
    return max(greatest(worst), min(leaning, 1.0))


@small
def forget_impacts(w: World, batch: Batch) -> None:
    """Carry over at most twice the earlier ticks' mean impulse. An impact in the last one would else push again."""
    first, second, zero = batch.first.rows, batch.second.rows, spread(0.0)
    warm, extra, total = load(first.warm), load(first.extra), load(first.total)
    if batch.paired:
        warm, extra, total = warm + load(second.warm), extra + load(second.extra), total + load(second.total)
    most = spread(2.0) * larger(warm + (total - extra) * spread(w.heap.tick / (w.heap.duration - w.heap.tick)), zero)
    lost = where_positive(warm + extra - most, spread(1.0) - most / (warm + extra), zero)
    for rows in (first, second, batch.sliding):
        store(rows.extra, load(rows.extra) - lost * impulse_of(rows))


@kernel
def buckling(w: World, contact: SoftContact, batch: Batch, k: int, force: float) -> float:
    """A contact's load in a tower, over 0.3 of that which would buckle it. That counts as its sinking.

    A column of n bodies of weight W and height H, with the stiffness K against turning between each two, buckles under
    its own weight once n³·W·H = 7.8·K (Greenhill).
    """
    a, b, rows = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b], batch.first.rows
    count = min(force * min(a.inv_mass, b.inv_mass) / length(w.model.gravity), w.heap.columns)
    force = min(force, count * length(w.model.gravity) / min(a.inv_mass, b.inv_mass))
    width = max(abs(rows.lever_a[k] - batch.second.rows.lever_a[k]), min(a.min_extent, b.min_extent)) / w.heap.tick
    stiffness = 0.5 * rows.mass[k] * width * width
    return force * count * count * length(a.position - b.position) / (2.4 * stiffness) if stiffness > 0.0 else 0.0


@small
def growth_of(points: Points) -> Lanes:
    """Of each overlap, in the substep."""
    growth: Lanes = smaller(load(points.gap), spread(0.0)) - load(points.present_gap)
    return growth


@small
def is_sinking(batch: Batch) -> bool:
    return greatest(growth_of(batch.first) - spread(NOTICED) * load(batch.slop)) > 0.0


@small
def deepest(w: World, batch: Batch) -> Lanes:
    first = sinking(w, batch, batch.first)
    if batch.paired:
        return larger(first, where_positive(load(batch.second.rows.mass), sinking(w, batch, batch.second), first))
    return first


@small
def sinking(w: World, batch: Batch, points: Points) -> Lanes:
    """Each overlap, over what is allowed. More ticks would not lessen one that was there already, so it counts less.

    A force counts as the overlap that it would press in.
    """
    gap, per_allowed = load(points.present_gap), spread(1.0) / load(batch.allowed)
    growth = growth_of(points) * per_allowed
    pressure: Lanes = spread(0.5 * w.heap.tick) * impulse_of(points.rows) * load(points.inv_mass) * per_allowed
    fresh = -gap if w.model.research else -gap - load(batch.dent)  # sandbox mode spends no ticks on a dent
    slow = where_positive(growth - spread(1e-4), smaller(fresh * per_allowed, spread(1.0)), spread(0.0))
    return larger(where_positive(growth - spread(0.2), -gap * per_allowed, slow), smaller(pressure, spread(1.0)))


@small
def collect(contact: SoftContact, batch: Batch, k: int, per_tick: float, per_time: float) -> float:
    """Returns the force that it has borne throughout."""
    before = contact.first.force + contact.second.force
    change = abs(batch.first.rows.extra[k]) + abs(batch.sliding.extra[k])
    change += abs(batch.second.rows.extra[k]) if contact.count == 2 else 0.0
    change += abs(batch.rolling.extra[k]) if contact.surface.rolling_resistance > 0.0 else 0.0
    per_tick = per_tick if per_tick * change > AT_REST * before else 0.0
    collect_point(contact.first, batch.first.rows, k, per_tick, per_time)
    contact.second.mean_force = contact.mean_resistance = 0.0
    contact.sunk = max(-batch.first.present_gap[k], 0.0)
    if contact.count == 2:
        contact.sunk = max(contact.sunk, -batch.second.present_gap[k])
        collect_point(contact.second, batch.second.rows, k, per_tick, per_time)
    after, mean = contact.first.force + contact.second.force, contact.first.mean_force + contact.second.mean_force
    force, mean_force = forces_of(contact.friction, batch.sliding, k, per_tick, per_time)
    contact.friction, contact.mean_friction = force if after > 0.0 else 0.0, mean_force
    if contact.surface.rolling_resistance > 0.0:
        force, mean_force = forces_of(contact.resistance, batch.rolling, k, per_tick, per_time)
        contact.resistance, contact.mean_resistance = force if after > 0.0 else 0.0, mean_force
    contact.peak = max(before, after)
    contact.slips = abs(contact.friction) > 0.999 * batch.friction[k] * after
    steady = 2.0 * min(before, after) + batch.gentle[k] * per_time * batch.first.rows.mass[k]
    batch.pressed |= (mean > 0.0) << k
    batch.struck |= (mean > steady) << k
    return min(before, after)


@small
def collect_point(point: SoftPoint, rows: Rows, k: int, per_tick: float, per_time: float) -> None:
    """A force that has fallen to the round-off of its warm start is none."""
    (force, mean), least = forces_of(point.force, rows, k, per_tick, per_time), 1e-6 * point.force
    point.force, point.mean_force = force if force > least else 0.0, mean if mean > least else 0.0


@small
def forces_of(start: float, rows: Rows, k: int, per_tick: float, per_time: float) -> tuple[float, float]:
    """A row's last force and its mean one."""
    return start + per_tick * rows.extra[k], start + per_time * rows.total[k]
