"""Where two of the heap's shapes may meet within the substep."""

import math

from atwood.kernel.collide.contacts import is_buried
from atwood.kernel.collide.joined import are_joined, find_clusters, were_joined
from atwood.kernel.collide.manifold import collide_within, face_over_seam, is_in_hole, on_face, world_normal
from atwood.kernel.collide.overrides import mix_surfaces
from atwood.kernel.collide.shapes import is_piece, vertex
from atwood.kernel.coordinates import anchor_point, has_face, jacobian_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.records import Grain, SoftContact, SoftPoint
from atwood.kernel.heaps.warm_start import inherit_forces
from atwood.kernel.limits import CRUSHING, FORESIGHT, HEAVY_LOAD, LOOSE_OVERLAP, OVERLAP, RECYCLED, SEAM
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.records import NOTHING, BodyType, Contact, ReferenceFace, Shape
from atwood.kernel.scratch import Feature, Manifold, Pair
from atwood.kernel.vectors import Vec, cross, direction, dot, into, length, scaled, taxicab
from atwood.kernel.world import TaskContext, World

SWEEPS = 4
NEARBY = 0.1  # of the size: the points of shapes that meet after less travel than this are found where they stand


@small
def soft_contact_at(w: World, index: int) -> SoftContact:
    return w.heap.other_soft_contacts[index] if w.state.progress.parity else w.heap.soft_contacts[index]


@small
def next_contact_at(w: World, index: int) -> SoftContact:
    return w.heap.soft_contacts[index] if w.state.progress.parity else w.heap.other_soft_contacts[index]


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
    """Make the new list from the old: a contact for each of the heap's near pairs."""
    sweeps = parallel_for(w, renew_task, 0, w.scratch.candidate_count, MEDIUM) > 0.0
    w.state.progress.soft_contacts, w.state.progress.parity = w.scratch.heaped_pairs, 1 - w.state.progress.parity
    if len(w.model.bonds) > 0:
        find_clusters(w)
    for i in range(w.scratch.candidate_count if sweeps or len(w.model.bonds) > 0 else 0):
        pair = w.scratch.candidates[i]
        if pair.meeting > 0.0 and (is_piece(w.model.shapes[pair.a]) or is_piece(w.model.shapes[pair.b])):
            sweep_piece(w, pair, soft_contact_at(w, pair.soft_contact))
        elif pair.meeting > 0.0:
            sweep(w, pair, soft_contact_at(w, pair.soft_contact))
        if pair.meets and soft_contact_at(w, pair.soft_contact).passes:
            review_passing(w, pair, soft_contact_at(w, pair.soft_contact))


@kernel
def renew_task(w: World, task: TaskContext) -> float:
    """Give each near pair its contact, with its last warm start. Returns 1 if any needs more, on one thread."""
    olds, more = w.state.progress.soft_contacts, False
    old = place_among_olds(w, w.scratch.candidates[task.first]) if task.first < task.end else 0
    for i in range(task.first, task.end):
        pair = w.scratch.candidates[i]
        pair.meets, pair.meeting = False, 0.0
        if not (pair.near and pair.heaped):
            continue
        while old < olds and precedes(soft_contact_at(w, old), pair):
            old += 1
        contact, a, b = next_contact_at(w, pair.soft_contact), w.model.shapes[pair.a], w.model.shapes[pair.b]
        last = soft_contact_at(w, old) if old < olds else contact
        was_near = old < olds and last.a == pair.a and last.b == pair.b
        known = was_near and last.count > 0
        if known and w.state.progress.parity:
            w.heap.soft_contacts[pair.soft_contact] = last
        elif known:
            w.heap.other_soft_contacts[pair.soft_contact] = last
        else:
            contact.a, contact.b, contact.count, contact.reference = pair.a, pair.b, 0, ReferenceFace.WORLD
            contact.first.force = contact.second.force = contact.friction = contact.resistance = contact.depth = 0.0
            contact.first.mean_force = contact.second.mean_force = contact.mean_friction = contact.mean_resistance = 0.0
            contact.slips = contact.passes = False
            contact.origin, contact.rotor, contact.clearance = (
                last.origin,
                last.rotor,
                last.clearance if was_near else 0.0,
            )
        pair.body_a, pair.body_b, pair.presses = a.body, b.body, contact.first.force + contact.second.force > 0.0
        origin = contact.origin
        pair.meets = fit(w, task, pair, contact, a, b)
        if not pair.meets:
            contact.count = 0
        if not known and (pair.meets or pair.meeting > 0.0):
            open_soft_contact(w, contact, a, b)
        if not known and pair.meets and w.saved.progress.contacts > 0:
            inherit_forces(w, contact)
        if pair.meets and (contact.depth > 0.0 or contact.origin != origin or not known):
            review_depth(w, contact, known)
        more = more or pair.meeting > 0.0 or contact.passes
    return 1.0 if more else 0.0


@small
def open_soft_contact(w: World, contact: SoftContact, a: Shape, b: Shape) -> None:
    mix_surfaces(w, a, b, contact.surface)
    contact.body_a, contact.body_b, contact.radius_a, contact.radius_b = a.body, b.body, a.radius, b.radius
    contact.size = min(a.size, b.size)
    contact.allowed = allowed_overlap(w, w.heap.grains[a.body], w.heap.grains[b.body], contact.size)
    if a.curved or b.curved:  # a track has no thickness, so what sinks deep comes out on its other side
        contact.allowed = min(contact.allowed, OVERLAP * contact.size)
    contact.sunk = contact.dent = 0.0
    contact.passes = len(w.model.bonds) > 0 and were_joined(w, a.body, b.body)


@small
def review_depth(w: World, contact: SoftContact, known: bool) -> None:
    """An overlap that bodies came with would give energy if it were pushed out, and only goes no deeper.

    One that was drawn deep in another goes on meeting it at new points, for which the same holds.
    """
    here, there, overlap = (
        w.heap.grains[contact.body_a],
        w.heap.grains[contact.body_b],
        max(-least_gap(w, contact), 0.0),
    )
    is_new = not known and (here.is_new or there.is_new)
    has_jumped = overlap - contact.depth - contact.sunk > FORESIGHT * contact.size
    if is_new and has_jumped:
        for body in (w.state.bodies[contact.body_a], w.state.bodies[contact.body_b]):
            body.state.embedded = body.type != BodyType.FIXED
    is_kept = is_new or (has_jumped and (here.embedded or there.embedded))
    contact.depth = overlap - contact.sunk if is_kept else min(overlap, contact.depth)


@small
def review_passing(w: World, pair: Pair, contact: SoftContact) -> None:
    """Shapes that a breakable joint held pass through each other until it has broken and neither is buried."""
    a, b = w.model.shapes[pair.a], w.model.shapes[pair.b]
    contact.passes = are_joined(w, pair.body_a, pair.body_b) or is_buried(w, a, b, least_gap(w, contact))
    pair.meets = not contact.passes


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
def normal_of(contact: SoftContact, a: Grain, b: Grain) -> Vec:
    if contact.reference == ReferenceFace.WORLD:
        return contact.normal
    return (a.rotor if contact.reference == ReferenceFace.A else b.rotor) * contact.normal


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
def travel_of(w: World, a: Grain, b: Grain) -> Vec:
    """How far a would move against b in the substep, at their present velocities."""
    first, second = w.heap.speeds[a.slot], w.heap.speeds[b.slot]
    return complex(w.heap.duration * (first.x - second.x), w.heap.duration * (first.y - second.y))


@small
def margin_of(w: World, a: Shape, b: Shape, travel: Vec) -> float:
    """The widest gap that may close: as they move now, or by more than is harmless if either is stopped."""
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    turning = a.max_extent * abs(w.heap.speeds[here.slot].turn) + b.max_extent * abs(w.heap.speeds[there.slot].turn)
    closing = max(taxicab(travel), here.reach + there.reach) + here.margin + there.margin
    return FORESIGHT * min(a.size, b.size) + closing + w.heap.duration * turning


@small
def fit(w: World, task: TaskContext, pair: Pair, contact: SoftContact, a: Shape, b: Shape) -> bool:
    """Bring its points up to date. False: the shapes are too far apart to meet."""
    here, there, size = w.heap.grains[a.body], w.heap.grains[b.body], min(a.size, b.size)
    travel = travel_of(w, here, there)
    if a.count + b.count == 2 and a.hollow + b.hollow == 0.0 and not (a.plane or b.plane or a.curved or b.curved):
        contact.first.on_a, contact.first.on_b = w.model.vertices[a.first].point, w.model.vertices[b.first].point
        span, radius = span_of(contact.first, here, there), a.radius + b.radius
        if dot(span, span) > (radius + margin_of(w, a, b, travel)) ** 2:
            return False
        room, approach, square = dot(span, span) - radius * radius, -dot(span, travel), dot(travel, travel)
        if square > (0.1 * NEARBY * size) ** 2 and min(room, approach) > 0.0:  # the normal where they touch or pass
            span += scaled(travel, min((approach - math.sqrt(max(approach**2 - square * room, 0.0))) / square, 1.0))
        contact.count, contact.normal = 1, direction(span)
        return True
    origin, rotor = into(here.rotor, there.position - here.position), into(here.rotor, there.rotor)
    moved = max((taxicab(origin - contact.origin) + NEARBY * taxicab(travel)) / size, taxicab(rotor - contact.rotor))
    if contact.reference != ReferenceFace.WORLD and moved < RECYCLED:
        return True
    margin = margin_of(w, a, b, travel)
    reach = a.max_extent + a.radius + b.max_extent + b.radius + margin
    is_solid = a.hollow + b.hollow == 0.0 and not (a.plane or b.plane or a.curved or b.curved)
    gap = contact.clearance - taxicab(origin - contact.origin) - b.max_extent * taxicab(rotor - contact.rotor)
    if is_solid and (gap > margin or dot(origin, origin) > reach * reach):
        return False
    meets = find_points(w, task, contact, a, b, margin)
    contact.clearance = task.probe.separation if is_solid and task.probe.separation > margin else 0.0
    if is_piece(a) or is_piece(b):
        is_near = meets and task.probe.separation < length(travel) / SWEEPS
        pair.meeting = 1.0 / SWEEPS if length(travel) > NEARBY * size and not is_near else 0.0
        return meets
    meeting = time_of_meeting(w, task, travel)
    if meeting < 1.0 and not (a.plane or b.plane) and (not meets or meeting * length(travel) > NEARBY * size):
        pair.meeting = meeting
    return meets


@small
def time_of_meeting(w: World, task: TaskContext, travel: Vec) -> float:
    """The share of this travel after which the axis that was just found no longer separates the shapes."""
    if task.probe.separation <= 0.0 or task.probe.axis.reference >= ReferenceFace.HOLE_A:
        return math.inf
    approach = -dot(world_normal(w, task.trial, task.probe.axis), travel)
    return task.probe.separation / approach if approach > 0.0 else math.inf


@kernel
def sweep(w: World, pair: Pair, contact: SoftContact) -> None:
    """Find the points of fast shapes where they will meet or pass, by conservative advancement.

    Those found at a distance may lie on the wrong face, and would stop a body that is only going by.
    """
    a, b = w.model.shapes[pair.a], w.model.shapes[pair.b]
    now, grain = w.state.bodies[a.body].now, w.heap.grains[a.body]
    start, travel, time = grain.position, travel_of(w, grain, w.heap.grains[b.body]), pair.meeting
    for _ in range(SWEEPS):
        now.position = grain.position = start + scaled(travel, time)
        pair.meets = find_points(w, w.scratch.task, contact, a, b, margin_of(w, a, b, travel))
        time += time_of_meeting(w, w.scratch.task, travel)
        if time > 1.0 or w.scratch.task.probe.separation < OVERLAP * min(a.size, b.size):
            break
    now.position = grain.position = start
    pair.meets = pair.meets and least_gap(w, contact) >= 0.0
    contact.count = contact.count if pair.meets else 0


@kernel
def sweep_piece(w: World, pair: Pair, contact: SoftContact) -> None:
    """The same for a piece of a curve, in equal strides: it has a point only while the other shape is beside it."""
    a, b = w.model.shapes[pair.a], w.model.shapes[pair.b]
    now, grain = w.state.bodies[a.body].now, w.heap.grains[a.body]
    start, travel = grain.position, travel_of(w, grain, w.heap.grains[b.body])
    for stride in range(1, SWEEPS + 2):  # the last is back at the start
        now.position = grain.position = start + scaled(travel, stride % (SWEEPS + 1) / SWEEPS)
        pair.meets = find_points(w, w.scratch.task, contact, a, b, margin_of(w, a, b, travel))
        now.position = grain.position = start
        pair.meets = pair.meets and least_gap(w, contact) >= 0.0
        if pair.meets and w.scratch.task.probe.separation < length(travel) / SWEEPS:
            break
    contact.count = contact.count if pair.meets else 0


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
