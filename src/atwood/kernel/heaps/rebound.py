"""Contacts can do no work on a cluster, though their springs give back what a hard landing pressed into them."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.projection import is_grounded
from atwood.kernel.heaps.records import Crowd
from atwood.kernel.records import Body, BodyType
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.vectors import direction, dot, left, scaled
from atwood.kernel.world import World


@kernel
def unite_touching(w: World) -> None:
    """Unite the bodies that soft contacts join, directly or through an island."""
    for i in range(len(w.model.movers)):
        w.scratch.per_body[w.model.movers[i]].root = w.model.movers[i]
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        for j in range(island.first_node, island.end_node if island.coupled else 0):
            join_roots(w, w.scratch.members[island.first_member], w.scratch.nodes[j].body)
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        if pair.meets and w.heap.grains[pair.body_a].slot > 0 and w.heap.grains[pair.body_b].slot > 0:
            join_roots(w, pair.body_a, pair.body_b)


@kernel
def stop_rebounds(w: World) -> None:
    """Slow each cluster by the work that its contacts have done. A free one keeps its level momentum."""
    total = 0.0
    for i in range(len(w.model.movers)):
        total += w.heap.grains[w.model.movers[i]].work
    if not total > 0.0:
        return
    unite_touching(w)
    for i in range(len(w.model.movers)):
        crowd = w.heap.crowds[w.model.movers[i]]
        crowd.work, crowd.mass, crowd.kinetic, crowd.momentum, crowd.grounded = 0.0, 0.0, 0.0, 0j, False
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if island.coupled and (not island.plain or is_grounded(w, island)):
            w.heap.crowds[root_of(w, w.scratch.members[island.first_member])].grounded = True
    for i in range(len(w.model.movers)):
        body, crowd = w.state.bodies[w.model.movers[i]], w.heap.crowds[root_of(w, w.model.movers[i])]
        crowd.work += -math.inf if body.type == BodyType.DRIVEN else w.heap.grains[w.model.movers[i]].work
        if body.type >= BodyType.FREE and not body.massless:
            now, crowd.mass = body.now, crowd.mass + body.mass
            crowd.kinetic += 0.5 * (body.mass * dot(now.velocity, now.velocity) + body.inertia * now.spin * now.spin)
            crowd.momentum += scaled(now.velocity, body.mass)
    for i in range(len(w.model.movers)):
        body, crowd = w.state.bodies[w.model.movers[i]], w.heap.crowds[root_of(w, w.model.movers[i])]
        if body.type >= BodyType.FREE and crowd.work > 0.0:
            slow_down(w, body, crowd)


@small
def slow_down(w: World, body: Body, crowd: Crowd) -> None:
    level, mean = left(direction(w.model.gravity)), scaled(crowd.momentum, 1.0 / crowd.mass)
    mean = 0j if crowd.grounded else scaled(level, dot(level, mean)) if w.model.gravity != 0j else mean
    kinetic = crowd.kinetic - 0.5 * crowd.mass * dot(mean, mean)
    kept = math.sqrt(1.0 - crowd.work / kinetic) if kinetic > crowd.work else 0.0
    body.now.velocity, body.now.spin = mean + scaled(body.now.velocity - mean, kept), kept * body.now.spin
