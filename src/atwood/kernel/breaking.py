"""Joints and cables that break."""

import math

from atwood.kernel.cables.tensions import greatest_snatch, greatest_tension
from atwood.kernel.collide.contacts import release, review_passing
from atwood.kernel.collide.joined import find_clusters
from atwood.kernel.coordinates import rate
from atwood.kernel.declare import kernel
from atwood.kernel.forces import solve_forces
from atwood.kernel.islands import island_of
from atwood.kernel.ledger.booking import book_spring
from atwood.kernel.limits import STILL
from atwood.kernel.reactions import tally_cable
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, constraint_at


@kernel
def most_overloaded(w: World, island: Island, by_impact: bool) -> int:
    """The group that is furthest past its strength, by its reactions or by its impulses spread over an impact."""
    worst, most = NOTHING, 1.0
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if constraint.breakable.strength > 0.0 and not constraint.state.broken:
            force = load_on(w, w.scratch.island_constraints[i], by_impact) / (
                w.model.impact_duration if by_impact else 1.0
            )
            if force > most * constraint.breakable.strength:
                worst, most = w.scratch.island_constraints[i], force / constraint.breakable.strength
    return worst


@kernel
def load_on(w: World, first: int, by_impact: bool) -> float:
    """The force or impulse that could break the joint or cable which starts at this constraint."""
    x = w.state.constraints[first]
    if x.cable == NOTHING:
        y = w.state.constraints[x.breakable.y]
        return math.hypot(x.impulse, y.impulse) if by_impact else math.hypot(x.reaction, y.reaction)
    if not by_impact:
        tally_cable(w, w.model.cables[x.cable])
        return greatest_tension(w, w.model.cables[x.cable])
    return greatest_snatch(w, w.model.cables[x.cable])


@kernel
def next_to_break(w: World, island: Island) -> int:
    """Solve for the present forces, and return the first constraint of the most overloaded joint, or NOTHING."""
    if not island.breakable:
        return NOTHING
    time = island.time
    solve_forces(w, island)
    island.time = time
    return most_overloaded(w, island, False)


@kernel
def break_group(w: World, first: int) -> None:
    """Break a joint's constraints, and let the bodies that nothing joins any more meet again."""
    for i in range(first, w.state.constraints[first].breakable.end):
        book_spring(w, w.state.constraints[i], False)
        release(w.state.constraints[i].state)
        w.state.constraints[i].state.broken = True
    find_clusters(w)
    island = w.scratch.islands[island_of(w, first)]
    for i in range(island.first_contact, island.end_contact):
        if w.state.contacts[w.scratch.island_contacts[i]].passes:
            review_passing(w, w.scratch.island_contacts[i])
    for i in range(island.end_joint, island.end_constraint):  # these bear load at once, which may save the next joint
        constraint = constraint_at(w, i)
        constraint.state.engaged = constraint.state.engaged or (
            constraint.state.touching and abs(rate(w, constraint.coordinate)) <= STILL * constraint.size
        )


@kernel
def break_overloaded(w: World, island: Island) -> None:
    """Break the joints that carry too much: one at a time, since each break moves the load."""
    first = next_to_break(w, island)
    while first != NOTHING:
        break_group(w, first)
        first = next_to_break(w, island)
