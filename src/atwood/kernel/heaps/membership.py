"""Chooses each cluster's solver. This is the only place that does; a cluster is bodies that are joined or near.

The exact solver has all clusters in research mode, and the *delicate* ones in sandbox mode, for as long as it can
afford them. The heap has the rest. One that the exact solver could not afford stays there, for longer each time.
"""

import math

from atwood.kernel.collide.boxes import crosses, overlap, overlap_if_rounded
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.batches import BITS
from atwood.kernel.heaps.records import Crowd
from atwood.kernel.heaps.soft_contacts import load_ratio
from atwood.kernel.heaps.survey import fits_heap, is_delicate_body, is_delicate_constraint
from atwood.kernel.limits import (
    FIRST_STAY,
    LOPSIDED,
    MAX_RETREATS,
    MIN_HEAP,
    RESEARCH_PAIRS,
    RESTLESS,
    REVIEW,
    SANDBOX_PAIRS,
)
from atwood.kernel.records import NOTHING, Body, BodyType, Shape
from atwood.kernel.report import count_lapse, time_at
from atwood.kernel.scratch import Pair
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.world import World


@kernel
def sort_crowds(w: World, only_join: bool) -> bool:
    """Move bodies into the heap and out of it, and say whether any moved. `only_join`: just those that must go in."""
    mark_pairs(w)
    progress = w.state.progress
    if w.model.research:
        is_review = progress.heaped > 0 and progress.substeps % REVIEW == 0
        if not (is_review or w.scratch.mixed_pairs > 0 or w.scratch.exact_pairs >= MIN_HEAP or w.scratch.overdrawn):
            return False
    elif progress.heaped == w.heap.free_bodies and w.heap.all_plain:
        return False
    find_crowds(w)
    changed = False
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        body = w.state.bodies[index]
        if body.type < BodyType.FREE:
            continue
        state, crowd = body.state, w.heap.crowds[root_of(w, index)]
        if state.stay == 0.0 and (crowd.overdrawn or (crowd.restless and crowd.count >= MIN_HEAP)):
            state.stay, state.retreats = FIRST_STAY * (1 << crowd.retreats), min(crowd.retreats + 1, MAX_RETREATS)
        elif crowd.pairs > (RESEARCH_PAIRS if w.model.research else SANDBOX_PAIRS) and not is_few_on_curves(w, crowd):
            state.stay = max(state.stay, FIRST_STAY)
        by_choice = crowd.heaped if only_join else not (w.model.research or crowd.delicate)
        heaped = (by_choice or state.stay > 0.0 or crowd.stay > 0.0) and not crowd.unfit
        if heaped != state.heaped:
            hand_over(w, index, heaped)
            changed = True
    return changed


@small
def is_few_on_curves(w: World, crowd: Crowd) -> bool:
    """Whether its many pairs may only be those of the pieces of curves."""
    return crowd.count < MIN_HEAP and len(w.model.pieces) > 0


@small
def hand_over(w: World, index: int, heaped: bool) -> None:
    body, progress = w.state.bodies[index], w.state.progress
    body.type = BodyType.GRAIN if heaped and body.unjointed else BodyType.FREE
    body.state.heaped, body.state.debt, body.state.interval, body.state.explicit = heaped, 0.0, 0.0, 0.0
    progress.heaped += 1 if heaped else -1
    w.scratch.islands_valid, w.scratch.contacts_changed = False, True
    if not heaped:
        body.state.warm_acceleration, body.state.warm_angular_acceleration = 0j, 0.0
    elif w.model.research:
        count_lapse(progress.lapses.heaps, time_at(w, 0.0), index)


@kernel
def find_crowds(w: World) -> None:
    """Unite the clusters, and describe each at its root."""
    for i in range(len(w.state.bodies)):
        crowd, w.scratch.roots[i] = w.heap.crowds[i], i
        crowd.count, crowd.pairs, crowd.retreats, crowd.stay = 0, 0, 0, 0.0
        crowd.heaped = crowd.delicate = crowd.unfit = crowd.restless = crowd.overdrawn = False
    for i in range(w.model.joint_constraints):
        constraint = w.state.constraints[i]
        a, b = constraint.coordinate.a, constraint.coordinate.b
        if min(w.state.bodies[a].type, w.state.bodies[b].type) >= BodyType.FREE and not constraint.state.broken:
            join_roots(w, a, b)
        if is_delicate_constraint(w, constraint):
            w.heap.crowds[a].delicate = w.heap.crowds[b].delicate = True
    for i in range(len(w.model.cables)):
        hub, point = w.model.cables[i].hub, w.model.cables[i].first
        w.heap.crowds[hub].delicate = True
        while point != NOTHING:
            if w.state.bodies[w.state.waypoints[point].body].type >= BodyType.FREE:
                join_roots(w, hub, w.state.waypoints[point].body)
            point = w.state.waypoints[point].next
    for i in range(w.scratch.candidate_count):
        if w.scratch.candidates[i].near:
            add_pair(w, w.scratch.candidates[i])
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        body, own, crowd = w.state.bodies[index], w.heap.crowds[index], w.heap.crowds[root_of(w, index)]
        crowd.pairs += own.pairs if root_of(w, index) != index else 0
        crowd.count += body.unjointed
        crowd.stay, crowd.retreats = max(crowd.stay, body.state.stay), max(crowd.retreats, body.state.retreats)
        crowd.heaped, crowd.unfit = crowd.heaped or body.state.heaped, crowd.unfit or not fits_heap(body)
        crowd.delicate = crowd.delicate or own.delicate or is_delicate_body(w, body)
        crowd.restless = crowd.restless or (body.state.debt > RESTLESS and not body.state.heaped)
        crowd.overdrawn = crowd.overdrawn or w.scratch.per_body[index].overdrawn


@small
def add_pair(w: World, pair: Pair) -> None:
    """Unite two bodies that are near, and note at one of them what the pair means for its cluster."""
    a, b = w.scratch.bounds[pair.a], w.scratch.bounds[pair.b]
    crowd: Crowd = w.heap.crowds[a.body if a.free else b.body]
    if a.free and b.free:
        join_roots(w, a.body, b.body)
    first, second = w.model.shapes[pair.a], w.model.shapes[pair.b]
    if w.model.research:  # a shorter macro step parts fast bodies, and a rope has no faster solver
        margins = w.scratch.per_body[a.body].margin + w.scratch.per_body[b.body].margin
        crowd.pairs += a.unjointed and b.unjointed and (pair.heaped or margins < 0.5 * min(first.size, second.size))
    else:
        crowd.pairs += 1
        crowd.delicate = crowd.delicate or is_delicate_pair(w, first, second)


@small
def is_delicate_pair(w: World, a: Shape, b: Shape) -> bool:
    """One is hollow, curved or driven unsteadily, a mechanism bounces, or a light body bears a great load."""
    here, there = w.state.bodies[a.body], w.state.bodies[b.body]
    from_b = here.now.position - there.now.position
    return (
        (a.hollow + b.hollow > 0.0 or a.curved or b.curved)
        or (is_unsteady(w, here) or is_unsteady(w, there))
        or ((is_jointed(here) or is_jointed(there)) and a.surface.restitution + b.surface.restitution > 0.0)
        or load_ratio(w, w.heap.grains[a.body], w.heap.grains[b.body], inv_mass(here), inv_mass(there), from_b)
        > LOPSIDED
    )


@small
def is_jointed(body: Body) -> bool:
    return body.type >= BodyType.FREE and not body.unjointed


@small
def inv_mass(body: Body) -> float:
    return 1.0 / body.mass if body.type >= BodyType.FREE else 0.0


@small
def is_unsteady(w: World, body: Body) -> bool:
    """Whether it is driven at anything but a constant velocity. The heap reads its motion only once in a substep."""
    if body.type != BodyType.DRIVEN:
        return False
    first, formulas = w.model.drivers[body.driver].formula, w.model.formulas
    return formulas[first].nonlinear or formulas[first + 3].nonlinear or formulas[first + 6].nonlinear


@kernel
def mark_pairs(w: World) -> None:
    """Find the candidates that are near, and sort them into the exact solver's and the heap's, which go in `found`."""
    exact = heaped = mixed = 0
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        a, b = w.scratch.bounds[pair.a], w.scratch.bounds[pair.b]
        pair.heaped = a.heaped | b.heaped
        pair.near = (
            overlap_if_rounded(a.tight, b.tight, a.radius + b.radius) if pair.heaped else overlap(a.tight, b.tight)
        )
        w.scratch.found[heaped].a, w.scratch.found[heaped].b = pair.a, pair.b
        if a.endless:
            pair.near = crosses(w, w.model.shapes[pair.a], b.tight)
        elif b.endless:
            pair.near = crosses(w, w.model.shapes[pair.b], a.tight)
        exact, heaped = exact + (pair.near & (not pair.heaped)), heaped + (pair.near & pair.heaped)
        mixed += pair.near & a.free & b.free & (a.heaped != b.heaped)
    w.scratch.exact_pairs, w.scratch.heaped_pairs, w.scratch.mixed_pairs = exact, heaped, mixed


@kernel
def has_heap_room(w: World) -> bool:
    """Write the capacities that the heap needs, and say whether its tables have them."""
    if w.state.progress.heaped == 0:
        w.state.progress.soft_contacts, w.state.progress.stiffening = 0, 0.0
        return True
    required, pairs = w.io.required, w.scratch.heaped_pairs
    required.soft_contacts = required.other_soft_contacts = required.contact_rows = required.upwards = pairs + 3
    # Each colour may end in a batch that is not full. Colouring asks for more if it needs more colours than bits.
    required.batches = required.order = required.colour_ends = pairs // WIDTH + BITS + 1
    room = min(
        len(w.heap.soft_contacts), len(w.heap.other_soft_contacts), len(w.heap.contact_rows), len(w.heap.upwards)
    )
    return required.soft_contacts <= room and required.batches <= len(w.heap.batches)


@kernel
def crowding(w: World) -> float:
    """How many times too long the macro step is for a gas, whose fast bodies would each be near very many others."""
    count, mean, square, size = 0, 0j, 0.0, 0.0
    left = bottom = math.inf
    right = top = -math.inf
    for i in range(len(w.model.movers)):
        body = w.state.bodies[w.model.movers[i]]
        if body.unjointed:
            at, velocity = body.now.position, body.now.velocity
            count, mean, size = count + 1, mean + velocity, size + body.size
            square += velocity.real * velocity.real + velocity.imag * velocity.imag
            left, right, bottom, top = min(left, at.real), max(right, at.real), min(bottom, at.imag), max(top, at.imag)
    if count < MIN_HEAP:
        return 0.0
    spread = math.sqrt(max(square - (mean.real * mean.real + mean.imag * mean.imag) / count, 0.0) / count)
    spacing = max(
        2.0 * size / count,
        math.sqrt((right - left) * (top - bottom) / count),
        (right - left + top - bottom + size) / count,
    )
    return w.state.progress.span * w.model.substep * spread / (0.25 * spacing)
