"""Deals the contacts out into batches, and takes their forces back."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.records import BATCH_BYTES, CONTACT_BYTES, Batch, Grain, Points, Rows, SoftContact, SoftPoint
from atwood.kernel.heaps.soft_contacts import normal_of, soft_contact_at
from atwood.kernel.lanes import Lanes, load, prefetch, spread, store, where_positive
from atwood.kernel.parallel import HEAVY, parallel_for
from atwood.kernel.records import GROUND, NOTHING, Shape
from atwood.kernel.vectors import Vec, cross, dot, left, scaled, taxicab
from atwood.kernel.world import TaskContext, World

BITS = 62


@kernel
def colour_contacts(w: World) -> bool:
    """Put each contact in a lane. Impulses are those of one tick. Returns whether any may bounce."""
    w.heap.colours = w.heap.batch_count = 0
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        if pair.meets:
            batch = w.heap.batches[batch_for(w, colour_for(w.heap.grains[pair.body_a], w.heap.grains[pair.body_b]))]
            batch.soft_contacts[batch.count], batch.count = pair.soft_contact, batch.count + 1
    count = 0
    for colour in range(w.heap.colours):
        index = w.heap.colour_ends[colour]
        while index != NOTHING:
            w.heap.order[count], index, count = index, w.heap.batches[index].earlier, count + 1
        w.heap.colour_ends[colour] = count
    return parallel_for(w, fill_task, 0, w.heap.batch_count, HEAVY) > 0.0


@kernel
def fill_task(w: World, task: TaskContext) -> float:
    """Returns 1 if any may bounce."""
    bounces = False
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        look_ahead(w, i, task.end)
        open_batch(batch)
        for k in range(batch.count):
            fill_lane(w, soft_contact_at(w, batch.soft_contacts[k]), batch, k)
        close_batch(batch)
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
    batch.paired = batch.rolls = batch.bounces = False
    for k in range(WIDTH):
        batch.a[k] = batch.b[k] = GROUND
    zero = spread(0.0)
    store(batch.inv_mass_a, zero)
    store(batch.inv_inertia_a, zero)
    store(batch.inv_mass_b, zero)
    store(batch.inv_inertia_b, zero)
    store(batch.normal_x, zero)
    store(batch.normal_y, zero)
    store(batch.friction, zero)
    clear(batch.sliding)
    clear_points(batch.first)


@small
def fill_lane(w: World, contact: SoftContact, batch: Batch, k: int) -> None:
    """Write one contact's Jacobians, masses and warm start in lane k of a batch."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    normal, surface, tick, zero = normal_of(contact, here, there), contact.surface, w.heap.tick, spread(0.0)
    batch.a[k], batch.b[k], batch.normal_x[k], batch.normal_y[k] = a.body, b.body, normal.real, normal.imag
    batch.inv_mass_a[k], batch.inv_inertia_a[k] = here.inv_mass, here.inv_inertia
    batch.inv_mass_b[k], batch.inv_inertia_b[k] = there.inv_mass, there.inv_inertia
    batch.friction[k] = surface.kinetic_friction if contact.slips else surface.friction
    arm_a, arm_b = fill_point(w, contact, contact.first, batch.first, k, normal)
    if contact.count == 2:
        if not batch.paired:
            batch.paired = True
            clear_points(batch.second)
            store(batch.coupling, zero)
        other_a, other_b = fill_point(w, contact, contact.second, batch.second, k, normal)
        arm_a, arm_b, batch.coupling[k] = scaled(arm_a + other_a, 0.5), scaled(arm_b + other_b, 0.5), 1.0
    fill_row(batch.sliding, k, cross(arm_a, left(normal)), -cross(arm_b, left(normal)), tick * contact.friction)
    if surface.rolling_resistance > 0.0:
        if not batch.rolls:
            batch.rolls = True
            clear(batch.rolling)
            store(batch.resistance, zero)
        radius, batch.resistance[k] = rolling_radius(a, b), surface.rolling_resistance
        fill_row(batch.rolling, k, radius, -radius, tick * contact.resistance)
    if surface.restitution > 0.0:
        if not batch.bounces:
            batch.bounces = True
            store(batch.restitution, zero)
            store(batch.gentle, zero)
            store(batch.closing, zero)
            store(batch.loss, zero)
        batch.restitution[k] = surface.restitution
        batch.gentle[k] = min(a.size, b.size) + 2.0 * w.model.substep * taxicab(w.model.gravity)


@small
def arms_of(point: SoftPoint, a: Shape, b: Shape, here: Grain, there: Grain, normal: Vec) -> tuple[Vec, Vec]:
    return here.rotor * point.on_a - scaled(normal, a.radius), there.rotor * point.on_b + scaled(normal, b.radius)


@small
def fill_point(
    w: World, contact: SoftContact, point: SoftPoint, points: Points, k: int, normal: Vec
) -> tuple[Vec, Vec]:
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    arm_a, arm_b = arms_of(point, a, b, here, there, normal)
    fill_row(points.rows, k, cross(arm_a, normal), -cross(arm_b, normal), w.heap.tick * point.force)
    points.gap[k] = dot(normal, here.position - there.position + (arm_a - arm_b))
    return arm_a, arm_b


@small
def fill_row(rows: Rows, k: int, lever_a: float, lever_b: float, impulse: float) -> None:
    rows.lever_a[k], rows.lever_b[k], rows.impulse[k] = lever_a, lever_b, impulse


@small
def close_batch(batch: Batch) -> None:
    """Work out what follows from the levers, for all lanes at once."""
    linear, first, second = load(batch.inv_mass_a) + load(batch.inv_mass_b), batch.first, batch.second
    set_effective_mass(batch, first.rows, linear)
    set_effective_mass(batch, batch.sliding, linear)
    store(first.present_gap, load(first.gap))
    if batch.paired:
        linear = linear * load(batch.coupling)  # which so far is 1 where there is a second point
        set_effective_mass(batch, second.rows, linear)
        store(second.present_gap, load(second.gap))
        store(batch.coupling, linear + turning(batch, first.rows, second.rows))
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
    inv_mass = linear + turning(batch, rows, rows)
    store(rows.mass, where_positive(inv_mass, spread(1.0) / inv_mass, spread(0.0)))


@kernel
def collect_task(w: World, task: TaskContext) -> float:
    """Copy the batches' impulses back to their contacts, as forces."""
    per_tick, per_time = 1.0 / w.heap.tick, 1.0 / w.heap.duration
    for i in range(task.first, task.end):
        batch = w.heap.batches[i]
        look_ahead(w, i, task.end)
        for k in range(batch.count):
            collect(soft_contact_at(w, batch.soft_contacts[k]), batch, k, per_tick, per_time)
    return 0.0


@small
def collect(contact: SoftContact, batch: Batch, k: int, per_tick: float, per_time: float) -> None:
    contact.first.force, contact.first.mean_force = forces_of(batch.first.rows, k, per_tick, per_time)
    contact.friction, contact.mean_friction = forces_of(batch.sliding, k, per_tick, per_time)
    contact.second.mean_force = contact.mean_resistance = 0.0
    if contact.count == 2:
        contact.second.force, contact.second.mean_force = forces_of(batch.second.rows, k, per_tick, per_time)
    if contact.surface.rolling_resistance > 0.0:
        contact.resistance, contact.mean_resistance = forces_of(batch.rolling, k, per_tick, per_time)
    contact.slips = abs(contact.friction) > 0.999 * batch.friction[k] * (contact.first.force + contact.second.force)


@small
def forces_of(rows: Rows, k: int, per_tick: float, per_time: float) -> tuple[float, float]:
    return per_tick * rows.impulse[k], per_time * rows.total[k]
