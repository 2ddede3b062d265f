"""Deals the contacts out into batches, and takes their forces back."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.records import BATCH_BYTES, CONTACT_BYTES, Batch, Grain, Points, Rows, SoftContact, SoftPoint
from atwood.kernel.heaps.soft_contacts import normal_of, soft_contact_at
from atwood.kernel.lanes import Lanes, greatest, larger, load, prefetch, smaller, spread, store, where_positive
from atwood.kernel.limits import SETTLED
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, cross, dot, left, length, scaled
from atwood.kernel.world import TaskContext, World

BITS = 62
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
    """Fill the lanes, with the impulses of one tick. Returns 1 if any may bounce."""
    bounces = False
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        look_ahead(w, i, task.end)
        open_batch(batch)
        for k in range(batch.count):
            fill_lane(w, soft_contact_at(w, batch.soft_contacts[k]), batch, k)
        close_batch(w, batch)
        bounces = bounces or batch.bounces
    return 1.0 if bounces else 0.0


@small
def look_ahead(w: World, index: int, end: int) -> None:
    """Prefetch the batches and contacts that come next."""
    prefetch(w.heap.batches[min(index + 2, end - 1)], BATCH_BYTES)
    batch = w.heap.batches[min(index + 1, end - 1)]
    for k in range(batch.count):
        prefetch(soft_contact_at(w, batch.soft_contacts[k]), CONTACT_BYTES)


@small
def colour_for(a: Grain, b: Grain) -> int:
    """The first that neither body has. The order of the pairs alone decides it, so a resumed run has the same."""
    taken, colour = a.colours | b.colours, 0
    while colour < BITS and (taken >> colour) & 1:
        colour += 1
    if colour == BITS:
        colour += max(a.overflow, b.overflow)
    for grain in (a, b):
        if grain.inv_mass > 0.0:
            grain.colours |= 1 << min(colour, BITS)
            grain.overflow = max(grain.overflow, colour - BITS + 1)
    return colour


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
    store(rows.impulse, zero)
    store(rows.total, zero)


@small
def clear_points(points: Points) -> None:
    clear(points.rows)
    store(points.gap, spread(0.0))


@small
def open_batch(batch: Batch) -> None:
    """A lane that stays empty joins the ground to itself."""
    batch.columns = 0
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
    store(batch.sharing, zero)
    clear(batch.sliding)
    clear_points(batch.first)


@small
def fill_lane(w: World, contact: SoftContact, batch: Batch, k: int) -> None:
    """Write one contact's Jacobians, masses and warm start in lane k of a batch."""
    here, there = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b]
    normal, surface, tick, zero = normal_of(contact, here, there), contact.surface, w.heap.tick, spread(0.0)
    batch.a[k], batch.b[k], batch.normal_x[k], batch.normal_y[k] = here.slot, there.slot, normal.real, normal.imag
    batch.inv_mass_a[k], batch.inv_inertia_a[k] = here.inv_mass, here.inv_inertia
    batch.inv_mass_b[k], batch.inv_inertia_b[k] = there.inv_mass, there.inv_inertia
    batch.friction[k] = surface.kinetic_friction if contact.slips else surface.friction
    batch.allowed[k], batch.gentle[k] = contact.allowed, SETTLED * contact.size
    batch.sharing[k] = shared_inv_mass(here) + shared_inv_mass(there)
    arm_a, arm_b = fill_point(w, contact, contact.first, batch.first, k, normal)
    if contact.count == 2:
        if not batch.paired:
            batch.paired = True
            clear_points(batch.second)
            store(batch.coupling, zero)
        is_level = abs(cross(normal, w.model.gravity)) < LEVEL * abs(dot(normal, w.model.gravity))
        if min(here.inv_mass, there.inv_mass) > 0.0 and max(here.presses, there.presses) <= 2.0:
            batch.columns |= (is_level and contact.first.force > 0.0) << k
        other_a, other_b = fill_point(w, contact, contact.second, batch.second, k, normal)
        arm_a, arm_b, batch.coupling[k] = scaled(arm_a + other_a, 0.5), scaled(arm_b + other_b, 0.5), 1.0
    fill_row(batch.sliding, k, cross(arm_a, left(normal)), -cross(arm_b, left(normal)), tick * contact.friction)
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
    if surface.restitution > 0.0:
        if not batch.bounces:
            batch.bounces = True
            store(batch.restitution, zero)
        batch.restitution[k] = surface.restitution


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
    rows.lever_a[k], rows.lever_b[k], rows.impulse[k] = lever_a, lever_b, impulse


@small
def close_batch(w: World, batch: Batch) -> None:
    """Work out what follows from the levers, for all lanes at once."""
    linear, first, second = load(batch.inv_mass_a) + load(batch.inv_mass_b), batch.first, batch.second
    fall = spread(w.model.gravity.real) * load(batch.normal_x) + spread(w.model.gravity.imag) * load(batch.normal_y)
    store(batch.gentle, load(batch.gentle) + spread(2.0 * w.model.substep) * larger(fall, -fall))
    store(batch.sharing, where_positive(linear, load(batch.sharing) / linear, linear))
    set_effective_mass(batch, first.rows, linear)
    set_effective_mass(batch, batch.sliding, linear)
    store(first.present_gap, load(first.gap))
    if batch.paired:
        linear = linear * load(batch.coupling)  # which so far is 1 where there is a second point
        set_effective_mass(batch, second.rows, linear)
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
def set_effective_mass(batch: Batch, rows: Rows, linear: Lanes) -> None:
    inv_mass: Lanes = load(batch.sharing) * (linear + turning(batch, rows, rows))
    store(rows.mass, where_positive(inv_mass, spread(1.0) / inv_mass, spread(0.0)))


@kernel
def collect_task(w: World, task: TaskContext) -> float:
    """Copy the batches' impulses back to their contacts, as forces. Returns the greatest `sinking`."""
    per_tick, per_time, worst, leaning = 1.0 / w.heap.tick, 1.0 / w.heap.duration, spread(0.0), 0.0
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        look_ahead(w, i, task.end)
        if w.heap.duration > 1.5 * w.heap.tick:
            forget_impacts(w, batch)
        batch.struck, worst = 0, larger(worst, sinking(w, batch, batch.first))
        if batch.paired:
            worst = larger(worst, where_positive(load(batch.second.rows.mass), sinking(w, batch, batch.second), worst))
        for k in range(batch.count):
            contact = soft_contact_at(w, batch.soft_contacts[k])
            steady = collect(contact, batch, k, per_tick, per_time)
            if batch.columns >> k & 1:
                leaning = max(leaning, buckling(w, contact, batch, k, steady))
    return max(greatest(worst), min(leaning, 1.0))


@small
def forget_impacts(w: World, batch: Batch) -> None:
    """Carry over at most twice the earlier ticks' mean impulse. An impact in the last one would else push again."""
    last, total = load(batch.first.rows.impulse), load(batch.first.rows.total)
    if batch.paired:
        last, total = last + load(batch.second.rows.impulse), total + load(batch.second.rows.total)
    most: Lanes = larger(total - last, spread(0.0)) * spread(2.0 * w.heap.tick / (w.heap.duration - w.heap.tick))
    share = where_positive(last - most, most / last, spread(1.0))
    for rows in (batch.first.rows, batch.second.rows, batch.sliding):
        store(rows.impulse, share * load(rows.impulse))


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
    stiffness = 0.5 * rows.mass[k] * width * width * w.heap.bias_rate / w.heap.leak
    return force * count * count * length(a.position - b.position) / (2.4 * stiffness) if stiffness > 0.0 else 0.0


@small
def sinking(w: World, batch: Batch, points: Points) -> Lanes:
    """Each overlap, over what is allowed. More ticks would not lessen one that was there already, so it counts less.

    Nor may there be fewer ticks for a force that has yet to press its contact in.
    """
    gap, per_allowed = load(points.present_gap), spread(1.0) / load(batch.allowed)
    growth = (smaller(load(points.gap), spread(0.0)) - gap) * per_allowed
    pressure: Lanes = spread(w.heap.tick * w.heap.leak / w.heap.bias_rate) * load(points.rows.impulse) * per_allowed
    steady = where_positive(pressure, pressure / load(points.rows.mass), spread(0.0))
    slow = where_positive(growth - spread(1e-4), smaller(-gap * per_allowed, spread(1.0)), spread(0.0))
    return larger(where_positive(growth - spread(0.2), -gap * per_allowed, slow), smaller(steady, spread(0.6)))


@small
def collect(contact: SoftContact, batch: Batch, k: int, per_tick: float, per_time: float) -> float:
    """Returns the force that it has borne throughout."""
    before = contact.first.force + contact.second.force
    contact.first.force, contact.first.mean_force = forces_of(batch.first.rows, k, per_tick, per_time)
    contact.friction, contact.mean_friction = forces_of(batch.sliding, k, per_tick, per_time)
    contact.second.mean_force = contact.mean_resistance = 0.0
    contact.sunk = max(-batch.first.present_gap[k], 0.0)
    if contact.count == 2:
        contact.sunk = max(contact.sunk, -batch.second.present_gap[k])
        contact.second.force, contact.second.mean_force = forces_of(batch.second.rows, k, per_tick, per_time)
    if contact.surface.rolling_resistance > 0.0:
        contact.resistance, contact.mean_resistance = forces_of(batch.rolling, k, per_tick, per_time)
    after, mean = contact.first.force + contact.second.force, contact.first.mean_force + contact.second.mean_force
    contact.slips = abs(contact.friction) > 0.999 * batch.friction[k] * after
    steady = 2.0 * min(before, after) + batch.gentle[k] * per_time * batch.first.rows.mass[k]
    batch.struck |= (mean > steady) << k
    return min(before, after)


@small
def forces_of(rows: Rows, k: int, per_tick: float, per_time: float) -> tuple[float, float]:
    return per_tick * rows.impulse[k], per_time * rows.total[k]
