"""Clusters of the heap that are at rest are not stepped."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.clusters import crowd_between, crowd_of
from atwood.kernel.heaps.coupling import put
from atwood.kernel.heaps.records import Grain
from atwood.kernel.limits import SETTLED
from atwood.kernel.rattle import speed_of
from atwood.kernel.records import Body, BodyType
from atwood.kernel.sleep import count_rest, fall_asleep, has_rested, may_sleep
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
    heap, movers, rested = w.heap, w.model.movers, 0
    for i in range(len(movers)):
        body = w.state.bodies[movers[i]]
        is_ready = speed_of(body, body.now) == 0.0 if body.type == BodyType.DRIVEN else has_rested(w, body)
        heap.crowds[movers[i]].awake, rested = not is_ready, rested + is_ready
        crowd_of(w, movers[i]).awake |= not is_ready
    if rested == 0:
        return False
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if island.coupled and not may_sleep(w, island, span):
            crowd_of(w, w.scratch.members[island.first_member]).awake = True
    for i in range(w.scratch.heaped_pairs if len(w.model.drivers) > 0 else 0):
        rows = heap.contact_rows[i]
        for index in (rows.a, rows.b):
            if heap.grains[index].type == BodyType.DRIVEN and heap.crowds[index].awake:
                crowd_between(w, rows.a, rows.b).awake = True
    all_asleep = True
    for i in range(len(movers)):
        if is_stepped(w, movers[i]) and crowd_of(w, movers[i]).awake:
            all_asleep = False
        elif is_stepped(w, movers[i]):
            hold_still(w, movers[i])
    return all_asleep


@small
def hold_still(w: World, index: int) -> None:
    body, grain = w.state.bodies[index], w.heap.grains[index]
    grain.mass = grain.inertia = grain.inv_mass = grain.inv_inertia = grain.angular = 0.0
    grain.linear, grain.touches = 0j, False
    put(w.heap.speeds[index], 0j, 0.0)
    fall_asleep(w, body)
    if body.type == BodyType.FREE:
        w.scratch.islands[w.scratch.per_body[index].island].ticks.asleep = True
