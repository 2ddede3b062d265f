"""Decides which bodies are grains. Only an `unjointed` one may be: it has a shape, and nothing is fastened to it."""

import math

from atwood.kernel.collide.boxes import crosses, overlap
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.batches import BITS
from atwood.kernel.heaps.records import Crowd
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.limits import FEW, HEAP, LOPSIDED, MAX_EXACT, MAX_LOPSIDED, MIN_HEAP, RESTLESS, REVIEW, SLEEP_TIME
from atwood.kernel.records import BodyType
from atwood.kernel.report import count_lapse, time_at
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.world import World


@kernel
def sort_crowds(w: World) -> bool:
    """Choose the grains, and mark the candidates that are a heap's. False: a table is full."""
    mark_pairs(w)
    if w.state.progress.grains > 0 and w.state.progress.substeps % REVIEW == 0:
        release_settled(w)
    if w.scratch.unjointed_pairs >= (MIN_HEAP - 1 if w.state.progress.grains == 0 else 1):
        recruit(w)
    if w.state.progress.grains == 0:
        w.state.progress.soft_contacts = 0
        return True
    required = w.io.required
    required.soft_contacts = required.other_soft_contacts = w.scratch.heaped_pairs
    required.batches = required.order = most_batches(w)
    required.colour_ends = BITS + w.scratch.heaped_pairs
    fits = required.soft_contacts <= min(
        len(w.heap.soft_contacts), len(w.heap.other_soft_contacts)
    ) and required.colour_ends <= len(w.heap.colour_ends)
    return fits and required.batches <= len(w.heap.batches)


@small
def most_batches(w: World) -> int:
    """Each colour may end in a batch that is not full."""
    return w.scratch.heaped_pairs // WIDTH + (BITS if 2 * w.scratch.most_pairs < BITS else w.scratch.heaped_pairs) + 1


@kernel
def mark_pairs(w: World) -> None:
    """Sort the near pairs into the exact solver's and the heap's, and count those that might start or join a heap."""
    w.scratch.exact_pairs = w.scratch.heaped_pairs = w.scratch.unjointed_pairs = w.scratch.most_pairs = 0
    for i in range(len(w.state.bodies) if w.state.progress.grains > 0 else 0):
        w.heap.grains[i].overflow = 0
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        a, b = w.scratch.bounds[pair.a], w.scratch.bounds[pair.b]
        pair.near, pair.heaped = overlap(a.tight, b.tight), a.grain or b.grain
        if a.endless or b.endless:
            pair.near = (
                crosses(w, w.model.shapes[pair.a], b.tight)
                if a.endless
                else crosses(w, w.model.shapes[pair.b], a.tight)
            )
        if not pair.near:
            continue
        w.scratch.unjointed_pairs += 1 if a.unjointed and b.unjointed and not (a.grain and b.grain) else 0
        if pair.heaped:
            pair.soft_contact, w.scratch.heaped_pairs = w.scratch.heaped_pairs, w.scratch.heaped_pairs + 1
            for bounds in (a, b):
                w.heap.grains[bounds.body].overflow += 1 if bounds.moves else 0
                w.scratch.most_pairs = max(w.scratch.most_pairs, w.heap.grains[bounds.body].overflow)
        else:
            w.scratch.exact_pairs += 1


@small
def open_crowds(w: World) -> None:
    for i in range(len(w.state.bodies)):
        crowd = w.heap.crowds[i]
        crowd.count = crowd.pairs = crowd.retreats = 0
        crowd.log_mass, crowd.sleep_time = 0.0, math.inf
        crowd.has_grain, crowd.restless, w.scratch.per_body[i].root = False, False, i


@kernel
def count_crowds(w: World, body_type: BodyType) -> float:
    """Count the unjointed bodies of one type into their crowds. Returns the greatest mass of any type."""
    heaviest = 0.0
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if body.unjointed:
            crowd, heaviest = w.heap.crowds[root_of(w, i)], max(heaviest, body.mass)
            crowd.has_grain = crowd.has_grain or body.type == BodyType.GRAIN
            if body.type == body_type:
                crowd.count, crowd.log_mass = crowd.count + 1, crowd.log_mass + math.log(body.mass)
                crowd.restless = crowd.restless or body.state.debt > RESTLESS
                crowd.retreats, crowd.sleep_time = (
                    max(crowd.retreats, body.state.retreats),
                    min(crowd.sleep_time, body.state.sleep_time),
                )
    return heaviest


@small
def is_too_large(w: World, crowd: Crowd, heaviest: float) -> bool:
    """A row or a tower never is. Soft contacts would let a heavy body crush light ones, so those get more patience."""
    is_lopsided = math.log(heaviest / LOPSIDED) * crowd.count > crowd.log_mass
    most = MAX_EXACT if w.model.research else MAX_LOPSIDED if is_lopsided else HEAP
    return crowd.count > most and 4 * crowd.pairs > 5 * crowd.count


@kernel
def recruit(w: World) -> None:
    """A cluster becomes grains if it meets one, if it is too large, or once it is deep in debt."""
    open_crowds(w)
    for step in range(2):
        for i in range(w.scratch.candidate_count):
            pair = w.scratch.candidates[i]
            a, b = w.scratch.bounds[pair.a], w.scratch.bounds[pair.b]
            if pair.near and a.unjointed and b.unjointed and not (a.grain and b.grain):
                if step == 0:
                    join_roots(w, a.body, b.body)
                else:
                    w.heap.crowds[root_of(w, a.body)].pairs += 1
    heaviest = count_crowds(w, BodyType.FREE)
    before = w.state.progress.grains
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if body.unjointed and body.type == BodyType.FREE:
            crowd = w.heap.crowds[root_of(w, i)]
            if crowd.has_grain or (crowd.restless and crowd.count >= MIN_HEAP) or is_too_large(w, crowd, heaviest):
                body.type, body.state.sleep_time, body.state.coupling_force, body.state.coupling_torque = (
                    BodyType.GRAIN,
                    0.0,
                    0j,
                    0.0,
                )
                w.state.progress.grains += 1
                if w.model.research:
                    count_lapse(w.state.progress.lapses.heaps, time_at(w, 0.0), i)
    if w.state.progress.grains > before:
        regroup(w)


@kernel
def release_settled(w: World) -> None:
    """Hand back each small cluster that has come to rest. Each time it must rest for longer."""
    open_crowds(w)
    for i in range(w.state.progress.soft_contacts):
        a, b = w.scratch.bounds[soft_contact_at(w, i).a], w.scratch.bounds[soft_contact_at(w, i).b]
        if a.grain and b.grain and soft_contact_at(w, i).count > 0:
            join_roots(w, a.body, b.body)
    count_crowds(w, BodyType.GRAIN)
    before = w.state.progress.grains
    for i in range(len(w.state.bodies)):
        body, crowd = w.state.bodies[i], w.heap.crowds[root_of(w, i)]
        if (
            body.type == BodyType.GRAIN
            and crowd.sleep_time > 0.5 * SLEEP_TIME * (1 << crowd.retreats)
            and crowd.count <= FEW
        ):
            state, body.type = body.state, BodyType.FREE
            state.retreats, state.debt, state.interval, state.sleep_time = min(crowd.retreats + 1, 8), 0.0, 0.0, 0.0
            state.warm_acceleration, state.warm_angular_acceleration = 0j, 0.0
            w.state.progress.grains -= 1
    if w.state.progress.grains < before:
        regroup(w)
        for i in range(len(w.state.bodies) if w.state.progress.grains == 0 else 0):
            w.state.bodies[i].state.coupling_force, w.state.bodies[i].state.coupling_torque = 0j, 0.0


@small
def regroup(w: World) -> None:
    w.scratch.islands_valid, w.scratch.contacts_changed = False, True
    for i in range(len(w.model.shapes)):
        w.scratch.bounds[i].grain = w.state.bodies[w.model.shapes[i].body].type == BodyType.GRAIN
    mark_pairs(w)
