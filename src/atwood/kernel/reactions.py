"""Turns a solve's answer into what measures and formulas read: accelerations, reactions and wrenches."""

from atwood.kernel.cables.elastic import tension_of
from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.tensions import compute_tensions, find_burdens
from atwood.kernel.collide.contacts import constraint_count
from atwood.kernel.coordinates import describe, is_strand, jacobian_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.forces import tally_heap
from atwood.kernel.loads import is_load, load_of
from atwood.kernel.records import CONTACT_CONSTRAINTS, NOTHING, SLIDING, Law
from atwood.kernel.scratch import Island
from atwood.kernel.sections import tally_sections
from atwood.kernel.world import World, constraint_at


@kernel
def take_reactions(w: World, island: Island, duration: float) -> None:
    """Set the island's accelerations and reactions from the solve in progress, whose forces act for this duration.

    Without a duration there is no answer to take, and those of the last step serve.
    """
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        constraint.reaction = constraint.state.force if duration == 0.0 else 0.0
        if is_load(constraint):
            constraint.reaction = load_of(w, constraint, jacobian_of(w, constraint.coordinate))
        elif is_strand(constraint.coordinate) and constraint.law == Law.SPRING and not constraint.state.broken:
            constraint.reaction = tension_of(
                w, w.model.cables[constraint.cable], w.state.waypoints[constraint.coordinate.waypoint]
            )
    for i in range(island.first_row, island.end_row):
        w.scratch.rows[i].reaction = w.scratch.rows[i].impulse / duration if duration > 0.0 else 0.0
        if i >= island.first_constraint_row and duration > 0.0:
            w.state.constraints[w.scratch.rows[i].constraint].reaction = w.scratch.rows[i].reaction
    for i in range(island.first_node, island.end_node):
        body, after, before = (
            w.state.bodies[w.scratch.nodes[i].body],
            w.scratch.nodes[i].velocity,
            w.scratch.nodes[i].before,
        )
        body.acceleration, body.angular_acceleration = (
            body.state.warm_acceleration,
            body.state.warm_angular_acceleration,
        )
        if duration > 0.0:
            body.acceleration = complex((after[0] - before[0]) / duration, (after[1] - before[1]) / duration)
            body.angular_acceleration = (after[2] - before[2]) / duration


@kernel
def tally_cable(w: World, cable: Cable) -> None:
    """Set an updated cable's tensions and pulls from its strands' reactions."""
    index = cable.first
    while index != NOTHING:
        point = w.state.waypoints[index]
        point.load = w.state.constraints[point.strand].reaction if point.strand != NOTHING else 0.0
        point.tension_in = point.tension_out = point.burden_couple = 0.0
        point.pull_in = point.pull_out = point.burden = 0j
        index = point.next
    if is_whole(w, cable):
        compute_tensions(w, cable, False, 1.0)
        find_burdens(w, cable)


@small
def tally_constraint(w: World, index: int) -> None:
    """Write one constraint's wrench, and add a contact's force to its bodies' sums."""
    constraint = w.state.constraints[index]
    if index >= w.model.joint_constraints and constraint.reaction == 0.0 and not constraint.state.touching:
        constraint.wrench.force, constraint.wrench.couple, constraint.wrench.couple_b = 0j, 0.0, 0.0
    elif not is_strand(constraint.coordinate):
        describe(w, constraint, constraint.reaction, constraint.wrench)
        a, b = w.state.bodies[constraint.coordinate.a], w.state.bodies[constraint.coordinate.b]
        if index >= w.model.joint_constraints and constraint.law == Law.UNILATERAL:
            a.normal_force += constraint.reaction
            b.normal_force += constraint.reaction
        elif (
            index >= w.model.joint_constraints and (index - w.model.joint_constraints) % CONTACT_CONSTRAINTS == SLIDING
        ):
            a.friction += constraint.wrench.force
            b.friction -= constraint.wrench.force


@kernel
def tally(w: World) -> None:
    """Turn reactions into wrenches, and sum each body's contact forces."""
    for i in range(len(w.state.bodies)):
        w.state.bodies[i].normal_force, w.state.bodies[i].friction = 0.0, 0j
    if w.state.progress.heaped > 0:
        tally_heap(w)
    for i in range(len(w.model.cables)):
        tally_cable(w, w.model.cables[i])
    for i in range(constraint_count(w)):
        tally_constraint(w, i)
    tally_sections(w)


@kernel
def tally_island(w: World, island: Island) -> None:
    """The same for one island. It holds all that its formulas read."""
    for i in range(island.first_constraint, island.end_constraint):
        coordinate = constraint_at(w, i).coordinate
        for body in (w.state.bodies[coordinate.a], w.state.bodies[coordinate.b]):
            body.normal_force, body.friction = 0.0, 0j
    if w.state.progress.heaped > 0:
        tally_heap(w)
    index = island.first_cable
    while index != NOTHING:
        tally_cable(w, w.model.cables[index])
        index = w.model.cables[index].next
    for i in range(island.first_constraint, island.end_constraint):
        tally_constraint(w, w.scratch.island_constraints[i])
    tally_sections(w)
