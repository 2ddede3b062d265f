"""Keeps a contact, with its four constraints, for each pair of shapes that may touch within this substep."""

import math

from atwood.kernel.collide.joined import are_joined, find_clusters, were_joined
from atwood.kernel.collide.manifold import collide
from atwood.kernel.collide.overrides import mix_surfaces, rolling_radius
from atwood.kernel.collide.shapes import half_thickness
from atwood.kernel.coordinates import anchor_point, value
from atwood.kernel.declare import entry, kernel, small
from atwood.kernel.limits import HAIR, MAX_HAIR, MIN_HAIR
from atwood.kernel.records import (
    CONTACT_CONSTRAINTS,
    NOTHING,
    ROLLING,
    SLIDING,
    Constraint,
    ConstraintState,
    CoordinateKind,
    Law,
    Shape,
)
from atwood.kernel.scratch import Feature, Manifold
from atwood.kernel.vectors import Vec, clamp, length
from atwood.kernel.world import World


@small
def constraint_index(w: World, contact: int, slot: int) -> int:
    return w.model.joint_constraints + CONTACT_CONSTRAINTS * contact + slot


@small
def constraint_count(w: World) -> int:
    return constraint_index(w, w.state.progress.contacts, 0)


@small
def constraint_of(w: World, contact: int, slot: int) -> Constraint:
    return w.state.constraints[constraint_index(w, contact, slot)]


@kernel
def gather_contacts(w: World) -> bool:
    """List the pairs within their margins, carrying over the saved state's contacts. False: a table is full."""
    w.io.required.contacts, w.io.required.constraints = (
        w.scratch.exact_pairs,
        constraint_index(w, w.scratch.exact_pairs, 0),
    )
    if w.io.required.contacts > len(w.state.contacts) or w.io.required.constraints > len(w.state.constraints):
        return False
    count, old, olds = 0, 0, w.saved.progress.contacts
    for i in range(w.scratch.candidate_count if w.scratch.exact_pairs > 0 else 0):
        a, b = w.scratch.candidates[i].a, w.scratch.candidates[i].b
        if w.scratch.candidates[i].heaped or not w.scratch.candidates[i].near:
            continue
        margin = w.scratch.per_body[w.model.shapes[a].body].margin + w.scratch.per_body[w.model.shapes[b].body].margin
        while old < olds and (w.saved.contacts[old].a, w.saved.contacts[old].b) < (a, b):
            old += 1
        if old < olds and w.saved.contacts[old].a == a and w.saved.contacts[old].b == b:
            if w.saved.contacts[old].separation > margin:
                continue
            if old != count or w.scratch.contacts_changed:
                carry_over(w, old, count)
        else:
            # Its place may hold an old contact that is still to come, so the constraints wait until it is near.
            contact = w.scratch.trial
            contact.a, contact.b, contact.touching, contact.passes, contact.buried = a, b, False, False, False
            contact.size = min(w.model.shapes[a].size, w.model.shapes[b].size)
            collide(w, contact, w.scratch.probe)
            if w.scratch.probe.separation > margin:
                continue
            contact.passes = w.io.unjoined or were_joined(w, w.model.shapes[a].body, w.model.shapes[b].body)
            w.state.contacts[count], w.scratch.contacts_changed = contact, True
            open_contact(w, count)
        count += 1
    w.scratch.contacts_changed = w.scratch.contacts_changed or count != olds
    w.scratch.islands_valid = w.scratch.islands_valid and not w.scratch.contacts_changed
    w.state.progress.contacts, clustered = count, False
    for i in range(count):
        if w.state.contacts[i].passes:
            if not clustered:
                find_clusters(w)
            clustered = True
            review_passing(w, i)
    return True


@small
def hair_of(size: float) -> float:
    """The widest gap or overlap that a drawing of this size has by accident."""
    return clamp(HAIR, MIN_HAIR * size, MAX_HAIR * size)


@kernel
def is_buried(w: World, a: Shape, b: Shape, separation: float) -> bool:
    """Whether an overlap reaches the middle of the thinner shape, as at a hinge. A lesser one only goes no deeper."""
    hair, middle = hair_of(min(a.size, b.size)), min(half_thickness(w, a), half_thickness(w, b))
    return -separation > (max(middle - hair, hair) if middle < math.inf else hair)


@kernel
def review_passing(w: World, index: int) -> None:
    """Let a passing contact act again, unless its bodies are joined, or were left buried and have not yet parted."""
    a, b = w.model.shapes[w.state.contacts[index].a].body, w.model.shapes[w.state.contacts[index].b].body
    if are_joined(w, a, b):
        w.state.contacts[index].buried = False
        return
    first, end = index, index + 1  # contacts are sorted by shape, and shapes by body
    while first > 0 and w.model.shapes[w.state.contacts[first - 1].a].body == a:
        first -= 1
    while end < w.state.progress.contacts and w.model.shapes[w.state.contacts[end].a].body == a:
        end += 1
    overlaps, hair = False, hair_of(min(w.state.bodies[a].size, w.state.bodies[b].size))
    for i in range(first, end):
        contact = w.state.contacts[i]
        if contact.passes and w.model.shapes[contact.b].body == b and not overlaps:
            w.scratch.trial = contact
            w.scratch.trial.passes = False
            collide(w, w.scratch.trial, w.scratch.probe)
            gap = w.scratch.probe.separation
            overlaps = (contact.buried and gap < -hair) or is_buried(
                w, w.model.shapes[contact.a], w.model.shapes[contact.b], gap
            )
    for i in range(first, end):
        contact = w.state.contacts[i]
        if w.model.shapes[contact.b].body == b:
            contact.buried = overlaps
            if contact.passes != overlaps:
                contact.passes = overlaps
                collide(w, contact, w.scratch.probe)
                refit(w, i, w.scratch.probe)


@small
def carry_over(w: World, old: int, new: int) -> None:
    """Copy a contact and its constraints from the saved state to their new place."""
    w.state.contacts[new], w.scratch.contacts_changed = w.saved.contacts[old], True
    for slot in range(CONTACT_CONSTRAINTS):
        w.state.constraints[constraint_index(w, new, slot)] = w.saved.constraints[constraint_index(w, old, slot)]


@small
def release(state: ConstraintState) -> None:
    """Take a constraint out of the solve, and clear its warm start."""
    state.touching, state.engaged, state.at_bound, state.slip, state.force = False, False, 0, 0, 0.0


@entry
def open_contact(w: World, index: int) -> None:
    """Make the constraints of a contact whose shapes, axis and `touching` are set."""
    contact = w.state.contacts[index]
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    contact.size = min(a.size, b.size)
    mix_surfaces(w, a, b, w.scratch.mixed)
    is_rope = w.state.bodies[a.body].segment.length + w.state.bodies[b.body].segment.length > 0.0
    for slot in range(CONTACT_CONSTRAINTS):
        constraint = constraint_of(w, index, slot)
        constraint.law = Law.UNILATERAL if slot < SLIDING else Law.VELOCITY
        constraint.coordinate.kind, constraint.coordinate.a, constraint.coordinate.b = (
            CoordinateKind.ANGLE,
            a.body,
            b.body,
        )
        constraint.size, constraint.formula, constraint.skin, constraint.impulse = contact.size, NOTHING, 0.0, 0.0
        constraint.cable = constraint.normal = constraint.bound = NOTHING
        constraint.restitution = 0.0 if is_rope else w.scratch.mixed.restitution
        release(constraint.state)
    sliding, rolling = constraint_of(w, index, SLIDING), constraint_of(w, index, ROLLING)
    sliding.friction, sliding.kinetic_friction = w.scratch.mixed.friction, w.scratch.mixed.kinetic_friction
    rolling.coordinate.turn_a, rolling.coordinate.turn_b, rolling.coordinate.offset = (
        rolling_radius(a, b),
        -rolling_radius(a, b),
        0.0,
    )
    rolling.friction = rolling.kinetic_friction = w.scratch.mixed.rolling_resistance
    collide(w, contact, w.scratch.probe)
    refit(w, index, w.scratch.probe)


@small
def adopt(constraint: Constraint, feature: Feature) -> None:
    """Give a stop the coordinate of a feature."""
    constraint.coordinate, constraint.skin, constraint.extent = feature.coordinate, feature.skin, feature.extent


@small
def distance_from(w: World, constraint: Constraint, point: Vec, tolerance: float) -> float:
    """How far a point is from that of an engaged stop which is still closed; endless for any other."""
    if constraint.state.engaged and value(w, constraint.coordinate) <= tolerance:
        return length(anchor_point(w, constraint.coordinate) - point)
    return math.inf


@kernel
def refit(w: World, index: int, manifold: Manifold) -> None:
    """Give a contact's stops the manifold's features. Each takes over the state of the engaged stop nearest to it."""
    contact = w.state.contacts[index]
    contact.axis, contact.separation, contact.touching = manifold.axis, manifold.separation, manifold.count > 0
    first, second, tolerance = constraint_of(w, index, 0), constraint_of(w, index, 1), manifold.tolerance
    keeps_first = keeps_second = False
    if manifold.count > 0:
        point = anchor_point(w, manifold.first.coordinate)
        to_first, to_second = distance_from(w, first, point, tolerance), distance_from(w, second, point, tolerance)
        swap = to_second < to_first
        if manifold.count == 2:
            point = anchor_point(w, manifold.second.coordinate)
            straight = min(to_first, distance_from(w, second, point, tolerance))
            swap = min(to_second, distance_from(w, first, point, tolerance)) < straight
        keeps_first, keeps_second = to_first < math.inf, to_second < math.inf
        if swap:
            keeps_first, keeps_second = keeps_second, keeps_first
            first.state.force, second.state.force = second.state.force, first.state.force
            first.state.at_bound, second.state.at_bound = second.state.at_bound, first.state.at_bound
    for slot in range(2):
        constraint = second if slot else first
        if slot >= manifold.count or not (keeps_second if slot else keeps_first):
            release(constraint.state)
        else:
            constraint.state.engaged = True
        if slot < manifold.count:
            adopt(constraint, manifold.second if slot else manifold.first)
            constraint.state.touching = True
