"""Starts what is drawn a hair above or into its support on it.

The solver finds the least displacement, weighted by mass, that closes those gaps and keeps the joints and taut cables.
It is the solve of an impact from rest, with displacements in place of velocities, and is repeated as Newton's method.
"""

from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.rows import open_cable
from atwood.kernel.collide.contacts import constraint_of, hair_of, refit
from atwood.kernel.collide.manifold import collide, collide_within
from atwood.kernel.controller import open_controller, weigh_work
from atwood.kernel.coordinates import anchor_velocity, is_strand, jacobian_of, rate, value
from atwood.kernel.copies import keep, undo
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import HAIR, MIN_HAIR, SLOW
from atwood.kernel.loads import apply_loads
from atwood.kernel.paths import first_driven, move
from atwood.kernel.records import NOTHING, SLIDING, BodyType, Constraint, Law
from atwood.kernel.rows import add_row, add_strand, load_velocities
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.solve.passes import converge
from atwood.kernel.unilateral import is_on_rope, is_stop, touch_tolerance
from atwood.kernel.vectors import clamp, dot, length
from atwood.kernel.world import World, constraint_at, member

ROUNDS = 4  # each squares the error
STEEPEST = 0.05  # the least cosine of a support's slope
FARTHEST = 4.0  # hairs that a body may move for each gap in its island
DEEPEST = 0.1  # of the size: the most that typing can have sunk a small shape


@small
def depth_of(size: float) -> float:
    """The deepest overlap that is a hair. A small gap may be meant, but a small overlap never is."""
    return clamp(HAIR, MIN_HAIR * size, DEEPEST * size)


@kernel
def snap_island(w: World, island: Island) -> None:
    """Leaves the island as it was drawn if its gaps cannot be closed by a small move."""
    open_controller(w, island, 1.0)
    weigh_work(w, island)
    keep(w, island)
    gaps = find_gaps(w, island)
    snapped = gaps > 0
    for _ in range(ROUNDS):
        if snapped:
            snapped = close_gaps(w, island, gaps)
            find_gaps(w, island)
    for i in range(island.first_member, first_driven(island)):
        w.scratch.per_body[w.scratch.members[i]].end = member(w, i).now
    undo(w, island)
    for i in range(island.first_member, first_driven(island) if snapped else 0):
        member(w, i).now = w.scratch.per_body[w.scratch.members[i]].end
    for i in range(island.first_contact, island.end_contact if snapped else 0):
        collide(w, w.state.contacts[w.scratch.island_contacts[i]], w.scratch.probe)
        refit(w, w.scratch.island_contacts[i], w.scratch.probe)


@kernel
def is_support(w: World, constraint: Constraint) -> bool:
    """Whether a contact's point is meant to touch: within a hair, not on its way, and a support or in a fixed body."""
    jacobian = jacobian_of(w, constraint.coordinate)
    if not -depth_of(constraint.size) <= jacobian.value <= hair_of(constraint.size) or is_on_rope(w, constraint):
        return False
    if abs(rate(w, constraint.coordinate)) > SLOW * constraint.size + MIN_HAIR * length(
        anchor_velocity(w, constraint.coordinate)
    ):
        return False
    a, b = w.state.bodies[constraint.coordinate.a], w.state.bodies[constraint.coordinate.b]
    lift = -dot(jacobian.along, w.model.gravity)  # positive if b is under a
    if a.type == b.type:
        return abs(lift) > STEEPEST * length(w.model.gravity)
    return jacobian.value < 0.0 or (lift if a.type == BodyType.FREE else -lift) > STEEPEST * length(w.model.gravity)


@kernel
def find_gaps(w: World, island: Island) -> int:
    """Give the contacts their points within a hair, engage those that are supports, and count the ones that are off."""
    count = 0
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        contact = w.state.contacts[index]
        collide_within(w, contact, w.scratch.probe, hair_of(contact.size))
        refit(w, index, w.scratch.probe)
        for slot in range(SLIDING):
            constraint = constraint_of(w, index, slot)
            constraint.state.engaged = constraint.state.touching and is_support(w, constraint)
            count += constraint.state.engaged and abs(value(w, constraint.coordinate)) > 0.1 * touch_tolerance(
                w, constraint
            )
    return count


@kernel
def close_gaps(w: World, island: Island, gaps: int) -> bool:
    """Take one step of Newton's method. False: the solve failed, or a body is now too far from where it was drawn."""
    load_snapping_rows(w, island)
    is_near = converge(w, island)
    for i in range(island.first_node, island.end_node):
        shift, body, drawn = (
            w.scratch.nodes[i].velocity,
            w.state.bodies[w.scratch.nodes[i].body],
            w.kept.bodies[w.scratch.nodes[i].body].now,
        )
        body.start = body.now
        move(body, 1.0, complex(shift[0], shift[1]), shift[2])
        body.now.velocity, body.now.spin = drawn.velocity, drawn.spin
        moved = length(body.now.position - drawn.position) + body.max_extent * abs(body.now.angle - drawn.angle)
        is_near = is_near and moved <= FARTHEST * gaps * depth_of(body.size)
    return is_near


@kernel
def load_snapping_rows(w: World, island: Island) -> None:
    """A support pulls with a bounded force, so that those which conflict leave the gaps that they must."""
    island.stage, island.h, island.end_row, pull = Stage.IMPACT, 0.0, island.first_row, 0.0
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        body.now.velocity, body.now.spin = 0j, 0.0
        pull += FARTHEST * body.mass * depth_of(body.size)
    load_velocities(w, island)
    apply_loads(w, island, 0.0)
    index = island.first_cable
    while index != NOTHING:
        if is_whole(w, w.model.cables[index]):
            open_cable(w, island, w.model.cables[index])
        index = w.model.cables[index].next
    island.first_constraint_row = island.end_row
    for i in range(island.first_constraint, island.end_constraint):
        constraint, count = constraint_at(w, i), island.end_row
        is_joint = i < island.end_joint
        is_shut = is_stop(constraint) and (
            abs(value(w, constraint.coordinate)) <= hair_of(constraint.size) if is_joint else constraint.state.touching
        )
        if not (is_shut or (constraint.law == Law.EQUALITY and constraint.state.engaged and not constraint.endless)):
            continue
        if is_strand(constraint.coordinate):
            add_strand(w, island, w.scratch.island_constraints[i])
        else:
            add_row(w, island, w.scratch.island_constraints[i], 0, 0)
        if island.end_row > count:
            row, gap = w.scratch.rows[count], value(w, constraint.coordinate)
            row.target, row.impulse, row.at_bound = -gap, 0.0, 0
            if is_shut and (is_strand(constraint.coordinate) if is_joint else constraint.state.engaged):
                row.low = -pull
            elif is_shut:
                row.target = min(-gap, 0.0)
