"""Where two of the heap's shapes may meet within the substep."""

import math

from atwood.kernel.collide.contacts import is_buried
from atwood.kernel.collide.joined import are_joined, find_clusters, were_joined
from atwood.kernel.collide.manifold import collide_within, face_over_seam, is_in_hole, on_face, world_normal
from atwood.kernel.collide.overrides import mix_surfaces
from atwood.kernel.collide.shapes import is_piece, vertex
from atwood.kernel.coordinates import anchor_point, has_face, jacobian_of
from atwood.kernel.declare import WIDTH, Table, kernel, small
from atwood.kernel.heaps.contact_rows import leave_out, normal_of, rows_at, write_rows
from atwood.kernel.heaps.records import AHEAD, CACHED_BATCHES, CONTACT_BYTES, ContactRows, Grain, SoftContact, SoftPoint
from atwood.kernel.heaps.warm_start import inherit_forces
from atwood.kernel.lanes import prefetch
from atwood.kernel.limits import CRUSHING, FORESIGHT, HEAVY_LOAD, LOOSE_OVERLAP, OVERLAP, RECYCLED, SEAM
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.records import NOTHING, BodyType, Contact, ReferenceFace, Shape
from atwood.kernel.scratch import Feature, Manifold, Pair
from atwood.kernel.vectors import Vec, cross, direction, dot, into, length, scaled, taxicab
from atwood.kernel.world import TaskContext, World

SWEEPS = 4
NEARBY = 0.1  # of the size: the points of shapes that meet after less travel than this are found where they stand


@small
def contact_list(w: World, parity: int) -> Table[SoftContact]:
    if parity:
        return w.heap.other_soft_contacts
    return w.heap.soft_contacts


@small
def soft_contact_at(w: World, index: int) -> SoftContact:
    return contact_list(w, w.state.progress.parity)[index]


@small
def load_ratio(w: World, a: Grain, b: Grain, inv_mass_a: float, inv_mass_b: float, from_b: Vec) -> float:
    """The greatest mass that is known to bear on either body, over its own: its mechanism's, or the one above it."""
    ratio, height = max(a.burden * inv_mass_a, b.burden * inv_mass_b), -dot(from_b, w.model.gravity)
    if a.unjointed and height > 0.0 and inv_mass_b > ratio * inv_mass_a and inv_mass_a > 0.0:
        return inv_mass_b / inv_mass_a
    if b.unjointed and height < 0.0 and inv_mass_a > ratio * inv_mass_b and inv_mass_b > 0.0:
        return inv_mass_a / inv_mass_b
    return ratio


@small
def allowed_overlap(w: World, a: Grain, b: Grain, size: float) -> float:
    """Sandbox mode lets a crowd of like bodies sink further, as holding it up would take many more ticks."""
    is_strict = w.model.research or w.heap.load_ratio > CRUSHING
    if is_strict or load_ratio(w, a, b, a.inv_mass, b.inv_mass, a.position - b.position) > HEAVY_LOAD:
        return min(OVERLAP * size, LOOSE_OVERLAP * (a.min_extent + b.min_extent))
    return LOOSE_OVERLAP * min(a.min_extent, b.min_extent)


@kernel
def renew_soft_contacts(w: World) -> None:
    """Make the new list from the old: a contact and its rows for each of the heap's near pairs."""
    count = w.scratch.heaped_pairs
    has_more = parallel_for(w, renew_task, 0, count, MEDIUM) > 0.0
    w.state.progress.soft_contacts, w.state.progress.parity = count, 1 - w.state.progress.parity
    if len(w.model.bonds) > 0:
        find_clusters(w)
    for i in range(count if has_more else 0):
        rows = w.heap.contact_rows[i]
        if rows.meeting != 0.0:
            finish_contact(w, soft_contact_at(w, i), rows)


@kernel
def finish_contact(w: World, contact: SoftContact, rows: ContactRows) -> None:
    """The rare work that needs one thread. A negative `meeting` asks only whether the shapes still pass."""
    if rows.meeting > 0.0 and (is_piece(w.model.shapes[contact.a]) or is_piece(w.model.shapes[contact.b])):
        sweep_piece(w, contact)
    elif rows.meeting > 0.0:
        sweep(w, contact, rows.meeting)
    if contact.count > 0 and contact.passes:
        review_passing(w, contact)
    if contact.count > 0 and not contact.passes:
        write_rows(w, contact, rows)
    else:
        leave_out(rows)


@kernel
def renew_task(w: World, task: TaskContext) -> float:
    """Give each near pair its contact, with its last warm start. Returns 1 if any needs `finish_contact`."""
    progress, has_more = w.state.progress, False
    olds, news, count = contact_list(w, progress.parity), contact_list(w, 1 - progress.parity), progress.soft_contacts
    old = place_among_olds(w, w.scratch.found[task.first]) if task.first < task.end else 0
    for i in range(task.first, task.end):
        pair, contact, rows = w.scratch.found[i], news[i], rows_at(w, i)
        if count > WIDTH * CACHED_BATCHES:
            prefetch(olds[min(old + AHEAD, count - 1)], CONTACT_BYTES)
            prefetch(news[min(i + AHEAD, task.end - 1)], CONTACT_BYTES)
        while old < count and precedes(olds[old], pair):
            old += 1
        last = olds[old] if old < count else contact
        was_near = old < count and last.a == pair.a and last.b == pair.b
        known, old = was_near and last.count > 0, old + was_near
        if known:
            news[i] = last
        else:
            start_contact(w, contact, pair)
            contact.origin, contact.rotor, contact.clearance = (
                last.origin,
                last.rotor,
                last.clearance if was_near else 0.0,
            )
        rows.meeting = 0.0
        if not fit(w, task, contact, rows):
            contact.count = 0
            if rows.meeting == 0.0:
                leave_out(rows)
                continue
        if not known:
            open_soft_contact(w, contact)
        here, there = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b]
        if contact.count > 0:
            if here.is_new | there.is_new | here.embedded | there.embedded | (contact.depth > 0.0):
                review_depth(w, contact, last, known)
            write_rows(w, contact, rows)
        if contact.passes and rows.meeting == 0.0:
            rows.meeting = -1.0
        has_more |= rows.meeting != 0.0
    return 1.0 if has_more else 0.0


@small
def start_contact(w: World, contact: SoftContact, pair: Pair) -> None:
    a, b = w.model.shapes[pair.a], w.model.shapes[pair.b]
    contact.a, contact.b, contact.body_a, contact.body_b = pair.a, pair.b, a.body, b.body
    contact.radius_a, contact.radius_b, contact.size = a.radius, b.radius, min(a.size, b.size)
    contact.count, contact.reference, contact.is_round = 0, ReferenceFace.WORLD, False


@kernel
def open_soft_contact(w: World, contact: SoftContact) -> None:
    """For shapes that have come within reach of each other."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    mix_surfaces(w, a, b, contact.surface)
    contact.allowed = allowed_overlap(w, w.heap.grains[a.body], w.heap.grains[b.body], contact.size)
    if a.curved or b.curved:  # a track has no thickness, so what sinks deep comes out on its other side
        contact.allowed = min(contact.allowed, OVERLAP * contact.size)
    contact.first.force = contact.second.force = contact.friction = contact.resistance = contact.depth = 0.0
    contact.first.mean_force = contact.second.mean_force = contact.mean_friction = contact.mean_resistance = 0.0
    contact.peak, contact.slips, contact.passes = 0.0, False, len(w.model.bonds) > 0 and were_joined(w, a.body, b.body)
    if contact.count > 0 and w.saved.progress.contacts > 0:
        inherit_forces(w, contact)


@kernel
def review_depth(w: World, contact: SoftContact, last: SoftContact, known: bool) -> None:
    """An overlap that bodies came with is not corrected, and only goes no deeper.

    One that was drawn deep in another goes on meeting it at new points, for which the same holds.
    """
    here, there, overlap = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b], -least_gap(w, contact)
    sunk = max(-least_gap(w, last) - contact.depth, 0.0) if known else 0.0
    is_new, has_jumped = here.is_new or there.is_new, overlap - contact.depth - sunk > FORESIGHT * contact.size
    if is_new and overlap - sunk > FORESIGHT * contact.size:
        for body in (w.state.bodies[contact.body_a], w.state.bodies[contact.body_b]):
            body.state.embedded = body.type != BodyType.FIXED
    is_kept = (is_new and not known) or (has_jumped and (here.embedded or there.embedded))
    contact.depth = max(overlap - sunk, 0.0) if is_kept else min(max(overlap, 0.0), contact.depth)


@small
def review_passing(w: World, contact: SoftContact) -> None:
    """Shapes that a breakable joint held pass through each other until it has broken and neither is buried."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    contact.passes = are_joined(w, a.body, b.body) or is_buried(w, a, b, least_gap(w, contact))


@small
def precedes(contact: SoftContact, pair: Pair) -> bool:
    return contact.a < pair.a or (contact.a == pair.a and contact.b < pair.b)


@small
def place_among_olds(w: World, pair: Pair) -> int:
    low, high = 0, w.state.progress.soft_contacts
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if precedes(soft_contact_at(w, middle), pair) else (low, middle)
    return low


@small
def span_of(soft_point: SoftPoint, a: Grain, b: Grain) -> Vec:
    return (a.position - b.position) + (a.rotor * soft_point.on_a - b.rotor * soft_point.on_b)


@kernel
def least_gap(w: World, contact: SoftContact) -> float:
    """Of its points, at the start of the substep."""
    here, there = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b]
    normal, other = normal_of(contact, here, there), contact.second if contact.count == 2 else contact.first
    gap = min(dot(normal, span_of(contact.first, here, there)), dot(normal, span_of(other, here, there)))
    return gap - contact.radius_a - contact.radius_b


@small
def margin_of(a: Grain, b: Grain, size: float) -> float:
    """The widest gap that may close: as they move now, or by more than is harmless if either is stopped."""
    return FORESIGHT * size + max(taxicab(a.travel - b.travel), a.reach + b.reach) + a.spread + b.spread


@small
def fit(w: World, task: TaskContext, contact: SoftContact, rows: ContactRows) -> bool:
    """Bring its points up to date. False: the shapes are too far apart to meet."""
    here, there = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b]
    if contact.reference != ReferenceFace.WORLD:
        origin, rotor = into(here.rotor, there.position - here.position), into(here.rotor, there.rotor)
        moved = taxicab(origin - contact.origin) + NEARBY * taxicab(here.travel - there.travel)
        if max(moved, contact.size * taxicab(rotor - contact.rotor)) < RECYCLED * contact.size:
            return True
    elif not contact.is_round:
        a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
        if a.count + b.count == 2 and is_solid(a, b):
            contact.first.on_a, contact.first.on_b = w.model.vertices[a.first].point, w.model.vertices[b.first].point
            contact.is_round = True
    return fit_circles(contact, here, there) if contact.is_round else fit_outlines(w, task, contact, rows)


@small
def is_solid(a: Shape, b: Shape) -> bool:
    """Whether both are convex and bounded."""
    return a.hollow + b.hollow == 0.0 and not (a.plane or b.plane or a.curved or b.curved)


@small
def fit_circles(contact: SoftContact, here: Grain, there: Grain) -> bool:
    span, travel = span_of(contact.first, here, there), here.travel - there.travel
    radius, square = contact.radius_a + contact.radius_b, dot(travel, travel)
    if dot(span, span) > (radius + margin_of(here, there, contact.size)) ** 2:
        return False
    room, approach = dot(span, span) - radius * radius, -dot(span, travel)
    if (square > (0.1 * NEARBY * contact.size) ** 2) & (min(room, approach) > 0.0):  # where they touch or pass
        span += scaled(travel, min((approach - math.sqrt(max(approach**2 - square * room, 0.0))) / square, 1.0))
    contact.count, contact.normal = 1, direction(span)
    return True


@kernel
def fit_outlines(w: World, task: TaskContext, contact: SoftContact, rows: ContactRows) -> bool:
    a, b, size = w.model.shapes[contact.a], w.model.shapes[contact.b], contact.size
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    origin, rotor = into(here.rotor, there.position - here.position), into(here.rotor, there.rotor)
    margin, travel = margin_of(here, there, size), here.travel - there.travel
    reach = a.max_extent + a.radius + b.max_extent + b.radius + margin
    gap = contact.clearance - taxicab(origin - contact.origin) - b.max_extent * taxicab(rotor - contact.rotor)
    if is_solid(a, b) and (gap > margin or dot(origin, origin) > reach * reach):
        return False
    meets = find_points(w, task, contact, a, b, margin)
    contact.clearance = task.probe.separation if is_solid(a, b) and task.probe.separation > margin else 0.0
    if is_piece(a) or is_piece(b):
        is_near = meets and task.probe.separation < length(travel) / SWEEPS
        rows.meeting = 1.0 / SWEEPS if length(travel) > NEARBY * size and not is_near else 0.0
        return meets
    meeting = time_of_meeting(w, task, travel)
    if meeting < 1.0 and not (a.plane or b.plane) and (not meets or meeting * length(travel) > NEARBY * size):
        rows.meeting = meeting
    return meets


@small
def time_of_meeting(w: World, task: TaskContext, travel: Vec) -> float:
    """The share of this travel after which the axis that was just found no longer separates the shapes."""
    if task.probe.separation <= 0.0 or task.probe.axis.reference >= ReferenceFace.HOLE_A:
        return math.inf
    approach = -dot(world_normal(w, task.trial, task.probe.axis), travel)
    return task.probe.separation / approach if approach > 0.0 else math.inf


@kernel
def sweep(w: World, contact: SoftContact, time: float) -> None:
    """Find the points of fast shapes where they will meet or pass, by conservative advancement.

    Those found at a distance may lie on the wrong face, and would stop a body that is only going by.
    """
    a, b, meets = w.model.shapes[contact.a], w.model.shapes[contact.b], False
    now, grain, other = w.state.bodies[a.body].now, w.heap.grains[a.body], w.heap.grains[b.body]
    start, travel = grain.position, grain.travel - other.travel
    for _ in range(SWEEPS):
        now.position = grain.position = start + scaled(travel, time)
        meets = find_points(w, w.scratch.task, contact, a, b, margin_of(grain, other, contact.size))
        time += time_of_meeting(w, w.scratch.task, travel)
        if time > 1.0 or w.scratch.task.probe.separation < OVERLAP * min(a.size, b.size):
            break
    now.position = grain.position = start
    contact.count = contact.count if meets and least_gap(w, contact) >= 0.0 else 0


@kernel
def sweep_piece(w: World, contact: SoftContact) -> None:
    """The same for a piece of a curve, in equal strides: it has a point only while the other shape is beside it."""
    a, b, meets = w.model.shapes[contact.a], w.model.shapes[contact.b], False
    now, grain, other = w.state.bodies[a.body].now, w.heap.grains[a.body], w.heap.grains[b.body]
    start, travel = grain.position, grain.travel - other.travel
    for stride in range(1, SWEEPS + 2):  # the last is back at the start
        now.position = grain.position = start + scaled(travel, stride % (SWEEPS + 1) / SWEEPS)
        meets = find_points(w, w.scratch.task, contact, a, b, margin_of(grain, other, contact.size))
        now.position = grain.position = start
        meets = meets and least_gap(w, contact) >= 0.0
        if meets and w.scratch.task.probe.separation < length(travel) / SWEEPS:
            break
    contact.count = contact.count if meets else 0


@kernel
def find_points(w: World, task: TaskContext, contact: SoftContact, a: Shape, b: Shape, margin: float) -> bool:
    """Run the narrow phase, and write the contact's normal and points. False: there are none."""
    trial, manifold, here, there = task.trial, task.probe, w.heap.grains[a.body], w.heap.grains[b.body]
    contact.origin, contact.rotor = into(here.rotor, there.position - here.position), into(here.rotor, there.rotor)
    contact.clearance = 0.0
    trial.a, trial.b, trial.size, trial.touching = contact.a, contact.b, min(a.size, b.size), True
    trial.axis.reference, trial.axis.normal = contact.reference, contact.normal
    collide_within(w, trial, manifold, margin)
    if manifold.count == 2 and (is_in_hole(w, a, b) or is_in_hole(w, b, a) or is_ghost(manifold.second, a, b)):
        manifold.count = 1
    if manifold.count > 0 and is_ghost(manifold.first, a, b):
        manifold.first, manifold.count = manifold.second, manifold.count - 1
    if (
        (a.seamed or b.seamed)
        and a.radius + b.radius == 0.0
        and not (a.curved or b.curved)
        and manifold.separation <= margin
    ):
        cross_seam(w, trial, manifold)
    if manifold.count == 0:
        return False
    coordinate = manifold.first.coordinate
    normal = scaled(jacobian_of(w, coordinate).along, 1.0 if coordinate.a == a.body else -1.0)
    carrier = ReferenceFace.B if coordinate.a == a.body else ReferenceFace.A
    contact.reference = carrier if has_face(coordinate) else ReferenceFace.WORLD
    contact.normal = into(w.heap.grains[coordinate.b].rotor, normal) if has_face(coordinate) else normal
    last, had = here.rotor * contact.first.on_a, contact.count
    place(w, contact.first, manifold.first, a, b, normal)
    if manifold.count == 2:
        place(w, contact.second, manifold.second, a, b, normal)
        first = cross(normal, here.rotor * contact.first.on_a - last)
        if had > 0 and abs(cross(normal, here.rotor * contact.second.on_a - last)) < abs(first):
            contact.first.force, contact.second.force = contact.second.force, contact.first.force
    else:
        contact.first.force, contact.second.force = contact.first.force + contact.second.force, 0.0
        contact.second.mean_force = 0.0
    contact.count = manifold.count
    return True


@kernel
def cross_seam(w: World, trial: Contact, manifold: Manifold) -> None:
    """A body that has sunk a little meets the next tile from within their seam. It passes, unless that tile rises."""
    a, b, axis = w.model.shapes[trial.a], w.model.shapes[trial.b], world_normal(w, trial, manifold.axis)
    tile, rider, outwards = (a, b, -axis) if a.seamed else (b, a, axis)
    here = w.heap.grains[tile.body].rotor
    exposed = face_over_seam(w, tile, rider, into(here, outwards), FORESIGHT * trial.size)
    if exposed == NOTHING:
        return
    manifold.count, face, tip = 0, vertex(w, tile, exposed), vertex(w, rider, 0)
    inwards = into(w.heap.grains[rider.body].rotor, -here * face.normal)
    for i in range(1, rider.count):
        tip = vertex(w, rider, i) if dot(inwards, vertex(w, rider, i).point - tip.point) > 0.0 else tip
    start, end = face, vertex(w, tile, exposed + 1)
    corner = start if cross(face.normal, into(here, outwards)) < 0.0 else end
    if dot(corner.ghost, face.normal) > SEAM:
        on_face(w, manifold, rider, tip, tile, face)


@small
def is_ghost(feature: Feature, a: Shape, b: Shape) -> bool:
    """A vertex that is off the end of its face will pass by it."""
    return (
        has_face(feature.coordinate) and feature.extent == math.inf and feature.gap > 0.0 and not (a.plane or b.plane)
    )


@small
def place(w: World, soft_point: SoftPoint, feature: Feature, a: Shape, b: Shape, normal: Vec) -> None:
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    point, span = anchor_point(w, feature.coordinate), scaled(normal, feature.gap + a.radius + b.radius)
    on_a, on_b = (point, point - span) if feature.coordinate.a == a.body else (point + span, point)
    soft_point.on_a, soft_point.on_b = into(here.rotor, on_a - here.position), into(there.rotor, on_b - there.position)
