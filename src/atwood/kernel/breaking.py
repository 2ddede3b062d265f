"""Joints and cables that break, and static friction that breaks loose. Both are judged by the present forces."""

import math

from atwood.kernel.cables.tensions import greatest_snatch, greatest_tension
from atwood.kernel.collide.contacts import release, review_passing
from atwood.kernel.collide.joined import find_clusters
from atwood.kernel.coordinates import rate
from atwood.kernel.declare import kernel, small
from atwood.kernel.forces import solve_forces_in_step
from atwood.kernel.islands import island_of
from atwood.kernel.ledger.booking import book_spring
from atwood.kernel.limits import STILL
from atwood.kernel.reactions import tally_cable
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island, Row
from atwood.kernel.slack import has_given_way
from atwood.kernel.unilateral import is_loaded
from atwood.kernel.world import World, constraint_at

NEAR = 0.9  # of a bound: a step's own forces are right only to first order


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
        if not by_impact and has_given_way(w, x):
            return math.inf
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
    solve_forces_in_step(w, island)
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


@small
def was_static(w: World, row: Row) -> bool:
    """Whether a friction held a load at the start of the interval, and would hold less once it slipped."""
    kept = w.kept.constraints[row.constraint]
    has_held = kept.state.engaged and kept.state.slip == 0 and not kept.state.after_impact
    return row.bounded and kept.kinetic_friction != kept.friction and has_held and is_loaded(w, kept)


@kernel
def is_near_breakaway(w: World, island: Island) -> bool:
    """By the step's last solve. That cannot locate one, as the slip which it shows grows only as the time squared."""
    is_measured = w.model.research and island.eventful and not (island.has_ropes or island.coupled)
    for i in range(island.first_constraint_row, island.end_row if is_measured else 0):
        row = w.scratch.rows[i]
        if not NEAR * row.low <= row.impulse <= NEAR * row.high and was_static(w, row):
            return True
    return False


@kernel
def is_breaking_loose(w: World, island: Island) -> bool:
    """Solve for the present forces, and say whether a static friction gives way under them."""
    solve_forces_in_step(w, island)
    for i in range(island.first_constraint_row, island.end_row):
        if w.scratch.rows[i].slip != 0 and was_static(w, w.scratch.rows[i]):
            return True
    return False


@kernel
def break_loose(w: World, island: Island) -> None:
    """Let the static frictions that give way start the next interval as kinetic ones."""
    for i in range(island.first_constraint_row, island.end_row if is_breaking_loose(w, island) else 0):
        row = w.scratch.rows[i]
        if row.slip != 0 and was_static(w, row):
            state = w.state.constraints[row.constraint].state
            state.slip, state.at_bound, state.force = row.slip, row.at_bound, row.impulse
