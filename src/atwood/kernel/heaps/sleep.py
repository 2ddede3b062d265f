"""Clusters of the heap that are at rest are not stepped."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.coupling import put
from atwood.kernel.heaps.gains import unite_islands
from atwood.kernel.heaps.records import Grain
from atwood.kernel.limits import SETTLED
from atwood.kernel.rattle import speed_of
from atwood.kernel.records import Body, BodyType
from atwood.kernel.sleep import count_rest, fall_asleep, has_rested, may_sleep
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.world import World

STILL, PATIENCE = 1e-8, 3.0  # of its size in a second; and how many times longer a faster body must rest


@small
def is_stepped(w: World, index: int) -> bool:
    """Whether the ticks move a body, unless it sleeps."""
    type = w.state.bodies[index].type
    return type == BodyType.GRAIN or (
        type == BodyType.FREE and w.scratch.islands[w.scratch.per_body[index].island].coupled
    )


@small
def count_settling(w: World, body: Body, grain: Grain) -> None:
    """A deep pile may creep for long, so what touches something may sleep before it is still, but takes longer to."""
    is_creeping = grain.colours != 0 and speed_of(body, body.now) > STILL * body.size
    count_rest(
        body, w.heap.duration / (PATIENCE if is_creeping else 1.0), SETTLED if is_creeping else w.model.sleep_threshold
    )


@kernel
def find_sleepers(w: World, span: float) -> bool:
    """Hold still each cluster in which all have rested, and leave its contacts as they are. True: all are such."""
    rested = 0
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        body = w.state.bodies[index]
        is_ready = speed_of(body, body.now) == 0.0 if body.type == BodyType.DRIVEN else has_rested(w, body)
        w.heap.crowds[index].awake, rested = not is_ready, rested + is_ready
    if rested == 0:
        return False
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if island.coupled and not may_sleep(w, island, span):
            w.heap.crowds[w.scratch.members[island.first_member]].awake = True
    unite_islands(w)
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        if pair.meets and w.heap.grains[pair.body_a].slot > 0 and w.heap.grains[pair.body_b].slot > 0:
            join_roots(w, pair.body_a, pair.body_b)
    for i in range(len(w.model.movers)):
        if w.heap.crowds[w.model.movers[i]].awake:
            w.heap.crowds[root_of(w, w.model.movers[i])].awake = True
    all_asleep = True
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        if is_stepped(w, index) and w.heap.crowds[root_of(w, index)].awake:
            all_asleep = False
        elif is_stepped(w, index):
            hold_still(w, index)
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        if pair.meets:
            pair.meets = w.heap.grains[pair.body_a].inv_mass + w.heap.grains[pair.body_b].inv_mass > 0.0
    return all_asleep


@small
def hold_still(w: World, index: int) -> None:
    body, grain = w.state.bodies[index], w.heap.grains[index]
    grain.inv_mass, grain.inv_inertia, grain.linear, grain.angular = 0.0, 0.0, 0j, 0.0
    put(w.heap.speeds[grain.slot], 0j, 0.0)
    fall_asleep(w, body)
    if body.type == BodyType.FREE:
        w.scratch.islands[w.scratch.per_body[index].island].ticks.asleep = True
