"""Where two of a heap's shapes may meet within the substep."""

import math

from atwood.kernel.collide.manifold import collide_within, is_in_hole
from atwood.kernel.collide.overrides import mix_surfaces
from atwood.kernel.coordinates import anchor_point, has_face, jacobian_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.records import Grain, SoftContact, SoftPoint
from atwood.kernel.limits import FORESIGHT, RECYCLED
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.records import ReferenceFace, Shape
from atwood.kernel.scratch import Feature, Pair
from atwood.kernel.vectors import Vec, cross, dot, into, length, scaled, taxicab
from atwood.kernel.world import TaskContext, World


@small
def soft_contact_at(w: World, index: int) -> SoftContact:
    return w.heap.other_soft_contacts[index] if w.state.progress.parity else w.heap.soft_contacts[index]


@small
def renew_soft_contacts(w: World) -> None:
    """Make the new list from the old: a contact for each of the heap's near pairs."""
    parallel_for(w, renew_task, 0, w.scratch.candidate_count, MEDIUM)
    w.state.progress.soft_contacts, w.state.progress.parity = w.scratch.heaped_pairs, 1 - w.state.progress.parity


@kernel
def renew_task(w: World, task: TaskContext) -> float:
    """Give each near pair its contact, with the warm start that it had in the last substep."""
    olds = w.state.progress.soft_contacts
    old = place_among_olds(w, w.scratch.candidates[task.first]) if task.first < task.end else 0
    for i in range(task.first, task.end):
        pair = w.scratch.candidates[i]
        pair.meets = False
        if not (pair.near and pair.heaped):
            continue
        while old < olds and precedes(soft_contact_at(w, old), pair):
            old += 1
        contact = (
            w.heap.soft_contacts[pair.soft_contact]
            if w.state.progress.parity
            else w.heap.other_soft_contacts[pair.soft_contact]
        )
        last, a, b = soft_contact_at(w, old) if old < olds else contact, w.model.shapes[pair.a], w.model.shapes[pair.b]
        known = old < olds and last.a == pair.a and last.b == pair.b and last.count > 0
        if not known:
            contact.a, contact.b, contact.count, contact.reference, contact.slips = (
                pair.a,
                pair.b,
                0,
                ReferenceFace.WORLD,
                False,
            )
            contact.first.force = contact.second.force = contact.friction = contact.resistance = 0.0
        elif w.state.progress.parity:
            w.heap.soft_contacts[pair.soft_contact] = last
        else:
            w.heap.other_soft_contacts[pair.soft_contact] = last
        pair.meets, pair.body_a, pair.body_b = fit(w, task, contact, a, b), a.body, b.body
        if not pair.meets:
            contact.count = 0
        elif not known:
            mix_surfaces(w, a, b, contact.surface)
    return 0.0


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


@small
def fit(w: World, task: TaskContext, contact: SoftContact, a: Shape, b: Shape) -> bool:
    """Bring its points up to date. False: the shapes are too far apart to meet."""
    here, there, size = w.heap.grains[a.body], w.heap.grains[b.body], min(a.size, b.size)
    first, second = w.heap.speeds[a.body], w.heap.speeds[b.body]
    closing = abs(first.x - second.x) + abs(first.y - second.y)
    margin = FORESIGHT * size + w.heap.duration * (
        closing + a.max_extent * abs(first.turn) + b.max_extent * abs(second.turn)
    )
    if a.count + b.count == 2 and a.hollow + b.hollow == 0.0 and not (a.plane or b.plane):
        contact.first.on_a, contact.first.on_b = w.model.vertices[a.first].point, w.model.vertices[b.first].point
        span = span_of(contact.first, here, there)
        if dot(span, span) > (a.radius + b.radius + margin) ** 2:
            return False
        contact.count, contact.normal = 1, scaled(span, 1.0 / length(span)) if span != 0j else 1j
        return True
    origin, rotor = into(here.rotor, there.position - here.position), into(here.rotor, there.rotor)
    moved = max(taxicab(origin - contact.origin) / size, taxicab(rotor - contact.rotor))
    if contact.reference != ReferenceFace.WORLD and moved < RECYCLED:
        return True
    contact.origin, contact.rotor = origin, rotor
    return find_points(w, task, contact, a, b, margin)


@kernel
def find_points(w: World, task: TaskContext, contact: SoftContact, a: Shape, b: Shape, margin: float) -> bool:
    """Run the narrow phase, and write the contact's normal and points. False: there are none."""
    pair_contact, manifold, here = task.trial, task.probe, w.heap.grains[a.body]
    pair_contact.a, pair_contact.b, pair_contact.size, pair_contact.touching = (
        contact.a,
        contact.b,
        min(a.size, b.size),
        True,
    )
    pair_contact.axis.reference, pair_contact.axis.normal = contact.reference, contact.normal
    collide_within(w, pair_contact, manifold, margin)
    if manifold.count == 2 and (is_in_hole(w, a, b) or is_in_hole(w, b, a) or is_ghost(manifold.second, a, b)):
        manifold.count = 1
    if manifold.count > 0 and is_ghost(manifold.first, a, b):
        manifold.first, manifold.count = manifold.second, manifold.count - 1
    if manifold.count == 0:
        return False
    coordinate = manifold.first.coordinate
    normal = scaled(jacobian_of(w, coordinate).along, 1.0 if coordinate.a == a.body else -1.0)
    contact.reference = (
        ReferenceFace.WORLD
        if not has_face(coordinate)
        else ReferenceFace.B
        if coordinate.a == a.body
        else ReferenceFace.A
    )
    contact.normal = normal if not has_face(coordinate) else into(w.heap.grains[coordinate.b].rotor, normal)
    last, had = here.rotor * contact.first.on_a, contact.count
    place(w, contact.first, manifold.first, a, b, normal)
    if manifold.count == 2:
        place(w, contact.second, manifold.second, a, b, normal)
        first, second = (
            cross(normal, here.rotor * contact.first.on_a - last),
            cross(normal, here.rotor * contact.second.on_a - last),
        )
        if had > 0 and abs(second) < abs(first):
            contact.first.force, contact.second.force = contact.second.force, contact.first.force
    else:
        contact.first.force, contact.second.force = contact.first.force + contact.second.force, 0.0
    contact.count = manifold.count
    return True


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
