"""Turns an island's engaged constraints into the solver's rows, and the solver's answer back into motion and state."""

import math

from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.rows import add_strand_rate, open_cable, take_jacobians
from atwood.kernel.collide.contacts import constraint_index
from atwood.kernel.coordinates import Jacobian, is_angle, is_strand, jacobian_of, noise, rate_for, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.feedback import publish
from atwood.kernel.fluids.rows import add_masses
from atwood.kernel.friction import fit_friction
from atwood.kernel.implicit import add_implicit_rows
from atwood.kernel.jacobians import add_jacobian, duration_of, is_implicit, open_row, soften
from atwood.kernel.limits import ANGLE_STRAIN, JAMMED, SOFTNESS, STRAIN, TOUCH
from atwood.kernel.records import CONTACT_CONSTRAINTS, NOTHING, SLIDING, Constraint, Law
from atwood.kernel.report import fail
from atwood.kernel.ropes import needed_inertia
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.servos import closing_rate
from atwood.kernel.slack import bound_link
from atwood.kernel.tape import evaluate
from atwood.kernel.targets import acceleration_target, driven_rate, limit_of, velocity_target
from atwood.kernel.unilateral import is_on_rope, is_resting
from atwood.kernel.vectors import clamp
from atwood.kernel.world import Status, World, constraint_at

ROPE_LEVERAGE = 1e-4  # the friction on a rope's links is found to a thousandth, which is as true as they are


@kernel
def load_velocities(w: World, island: Island) -> None:
    """Start the nodes from the bodies' velocities, guessing that each accelerates as it last did."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        body, duration = w.state.bodies[node.body], duration_of(island)
        node.before[0], node.before[1], node.before[2] = body.now.velocity.real, body.now.velocity.imag, body.now.spin
        node.velocity[0], node.velocity[1] = body.state.warm_acceleration.real, body.state.warm_acceleration.imag
        node.velocity[2] = body.state.warm_angular_acceleration
        for k in range(3):
            if island.stage == Stage.FORCES:
                node.before[k] = 0.0
            node.velocity[k] = node.before[k] + duration * node.velocity[k]


@kernel
def store_velocities(w: World, island: Island) -> None:
    """Give the bodies their nodes' velocities."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        now = w.state.bodies[node.body].now
        now.velocity, now.spin = complex(node.velocity[0], node.velocity[1]), node.velocity[2]


@kernel
def load_rows(w: World, island: Island) -> None:
    """Make the rows for the island's stage, at the bodies' present motion."""
    island.end_row, index = island.first_row, island.first_cable
    while index != NOTHING:
        if is_whole(w, w.model.cables[index]):
            open_cable(w, island, w.model.cables[index])
        index = w.model.cables[index].next
    if island.has_fluids:
        add_masses(w, island)
    if is_implicit(island) and island.stage == Stage.DRIFT:
        add_implicit_rows(w, island)
    island.first_constraint_row = island.end_row
    if island.feedback:
        publish(w, island, 0.0)
    for i in range(island.first_constraint, island.end_joint):
        index = w.scratch.island_constraints[i]
        constraint = w.state.constraints[index]
        constraint.row = NOTHING
        if constraint.normal != NOTHING:
            normal = w.state.constraints[constraint.normal].row
            if normal != NOTHING and not (constraint.idle and island.stage <= Stage.KICK):
                add_row(w, island, index, normal, normal + 1 + constraint.further_normals)
        elif takes_part(w, island, constraint):
            if is_strand(constraint.coordinate):
                add_strand(w, island, index)
            else:
                add_row(w, island, index, 0, 0)
    for i in range(island.first_contact, island.end_contact):
        contact, first = w.scratch.island_contacts[i], island.end_row
        for index in range(constraint_index(w, contact, 0), constraint_index(w, contact, SLIDING)):
            if takes_part(w, island, w.state.constraints[index]):
                add_row(w, island, index, 0, 0)
        end = island.end_row
        if end > first:
            fit_friction(w, contact, island.stage != Stage.FORCES)
            for index in range(
                constraint_index(w, contact, SLIDING), constraint_index(w, contact, CONTACT_CONSTRAINTS)
            ):
                if w.state.constraints[index].friction > 0.0:
                    add_row(w, island, index, first, end)


@small
def takes_part(w: World, island: Island, constraint: Constraint) -> bool:
    if constraint.law == Law.UNILATERAL and island.stage == Stage.FORCES:
        return is_resting(w, constraint)
    if constraint.law == Law.COMPLIANT:
        return not constraint.state.broken and (island.stage == Stage.DRIFT or island.stage == Stage.KICK)
    return constraint.state.engaged and not (constraint.law == Law.FEEDBACK and island.stage == Stage.IMPACT)


@kernel
def add_row(w: World, island: Island, index: int, first_normal: int, end_normal: int) -> None:
    """Add a two-body constraint's row. Its friction, if any, is bounded by the rows between the two indices."""
    row, constraint = open_row(w, island, index), w.state.constraints[index]
    jacobian = jacobian_of(w, constraint.coordinate)
    add_jacobian(w, island, row, constraint.coordinate.a, jacobian.along, jacobian.lever_a)
    add_jacobian(w, island, row, constraint.coordinate.b, -jacobian.along, jacobian.lever_b)
    if row.inv_mass == 0.0:
        return
    close_row(w, island, row, constraint, first_normal, end_normal)
    if constraint.law == Law.COMPLIANT:
        aim_spring(w, island, row, constraint, jacobian)
    elif constraint.law == Law.FEEDBACK:
        row.target = 0.0
    elif island.stage == Stage.DRIFT:
        row.gap, row.carried = jacobian.value, driven_rate(w, constraint.coordinate, jacobian)
        aim_at_goal(w, island, row, constraint)
    elif island.stage == Stage.FORCES:
        row.target = acceleration_target(w, constraint, jacobian)
    else:
        row.target = velocity_target(w, constraint, jacobian)
    if constraint.play > 0.0:
        bound_link(w, island, row, constraint, jacobian)
    if constraint.cable != NOTHING and is_angle(constraint.coordinate):
        # A feed's own inverse mass is nominal. With the least, a slipping feed's residual is linear in its impulse.
        w.state.waypoints[constraint.coordinate.waypoint].friction_row, row.inv_mass = (
            island.end_row - 1,
            1.0 / island.heaviest,
        )


@kernel
def add_strand(w: World, island: Island, index: int) -> None:
    """Add the row of a taut strand."""
    row, constraint = open_row(w, island, index), w.state.constraints[index]
    bias = add_strand_rate(w, island, constraint)
    carried = take_jacobians(w, island, w.model.cables[constraint.cable], row, island.stage == Stage.FORCES)
    if row.inv_mass == 0.0:
        # Driven bodies pull on it, and nothing can give.
        if value(w, constraint.coordinate) < -JAMMED * constraint.size:
            fail(w, Status.JAMMED, index, NOTHING)
        return
    close_row(w, island, row, constraint, 0, 0)
    if island.stage == Stage.DRIFT:
        row.gap, row.carried = value(w, constraint.coordinate), carried
        aim_at_goal(w, island, row, constraint)
    else:
        row.target = -bias - carried


@small
def close_row(w: World, island: Island, row: Row, constraint: Constraint, first_normal: int, end_normal: int) -> None:
    """Give a row whose Jacobian is complete its bounds, and warm-start it from its constraint's last force."""
    duration, follows = duration_of(island), constraint.law == Law.DEPENDENT or constraint.law == Law.FEEDBACK
    constraint.row, island.end_row = island.end_row, island.end_row + 1
    is_spring = constraint.law == Law.COMPLIANT
    compliance = (
        1.0 / (duration * constraint.damping + needed_inertia(w, island, constraint.stiffness)) if is_spring else 0.0
    )
    soften(island, row, compliance, SOFTNESS)
    row.low, row.high = 0.0 if constraint.law == Law.UNILATERAL else -math.inf, math.inf
    row.bounded = follows or (constraint.law == Law.VELOCITY and constraint.limit < math.inf)
    row.limit, row.bias, row.first_normal, row.end_normal = (
        limit_of(w, constraint) * duration,
        0.0,
        first_normal,
        end_normal,
    )
    row.impulse, row.at_bound, row.slip, row.noise = (
        constraint.state.force * duration,
        constraint.state.at_bound,
        constraint.state.slip,
        0.0,
    )
    is_coarse = island.has_ropes and end_normal > 0 and not island.has_capstans
    row.leverage = ROPE_LEVERAGE if is_coarse and is_on_rope(w, constraint) else 0.0
    row.locked = follows or (island.stage == Stage.FORCES and row.bounded and row.slip != 0)
    if island.stage == Stage.FORCES and row.low < 0.0 and not row.bounded and not island.slides:
        row.impulse = 0.0  # with no past, redundant joints share a load as evenly as they can


@small
def aim_spring(w: World, island: Island, row: Row, constraint: Constraint, jacobian: Jacobian) -> None:
    """A rope's spring: impulse = -duration·(stiffness·value + damping·rate) - added mass·(change of rate)."""
    a, b, push = (
        w.state.bodies[constraint.coordinate.a],
        w.state.bodies[constraint.coordinate.b],
        duration_of(island) * constraint.stiffness,
    )
    before = rate_for(jacobian, a.start, b.start) if island.stage == Stage.DRIFT else constraint.coasting
    row.closing = row.compliance * (needed_inertia(w, island, constraint.stiffness) * before - push * jacobian.value)
    row.gap, row.carried, row.bias = jacobian.value, driven_rate(w, constraint.coordinate, jacobian), before
    row.target, row.noise = row.closing - row.carried, row.compliance * push * noise(w, constraint.coordinate)
    row.least_bend = noise(w, constraint.coordinate) / island.h


@small
def aim_at_goal(w: World, island: Island, row: Row, constraint: Constraint) -> None:
    """Set the row's `closing`: the rate that brings its coordinate to its goal by the end of the drift."""
    rounding = noise(w, constraint.coordinate)
    row.least_bend = rounding / island.h
    if constraint.follows:
        row.closing = closing_rate(w, island, row.constraint, row.gap, rounding)
    elif constraint.law == Law.VELOCITY or constraint.law == Law.DEPENDENT:
        row.closing = evaluate(w, constraint.formula)
    elif constraint.law == Law.EQUALITY:
        spare = (ANGLE_STRAIN if constraint.coordinate.turn_a != 0.0 else STRAIN) * rounding
        row.closing = 0.0 if island.is_short else (clamp(row.gap, -spare, constraint.play + spare) - row.gap) / island.h
        island.trial.residual = max(island.trial.residual, 0.125 * abs(row.closing))  # it is no part of the motion
    elif not constraint.state.touching:
        row.closing = (
            (constraint.goal - row.gap) / island.h if row.gap - constraint.goal > rounding else constraint.min_rate
        )
    else:
        # Pushing an overlap out would add energy. Closing a mere hair would let round-off decide which of several
        # supports carries the load. A stiff cable's intervals are too short for its sag to fall through any gap.
        is_sag = is_strand(constraint.coordinate) and constraint.coordinate.axis != 0j
        row.closing = -row.gap / island.h if row.gap > 0.5 * TOUCH * constraint.size + rounding and not is_sag else 0.0


@kernel
def keep_guess(w: World, island: Island) -> None:
    """Let a drift that must be done again start from this one's active set."""
    for i in range(island.first_constraint_row, island.end_row):
        w.state.constraints[w.scratch.rows[i].constraint].state.at_bound = w.scratch.rows[i].at_bound


@kernel
def store_warm_start(w: World, island: Island, with_forces: bool) -> None:
    """Store each row's active set and slip in its constraint, and `with_forces` its multiplier too."""
    for i in range(island.first_contact, island.end_contact):
        for slot in range(SLIDING, CONTACT_CONSTRAINTS):
            w.state.constraints[constraint_index(w, w.scratch.island_contacts[i], slot)].state.engaged = False
    for i in range(
        island.first_constraint, island.end_joint if island.has_meshes or island.first_cable != NOTHING else 0
    ):
        constraint = constraint_at(w, i)
        constraint.state.engaged = constraint.state.engaged and constraint.normal == NOTHING
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        state = w.state.constraints[row.constraint].state
        state.engaged, state.at_bound, state.slip = True, row.at_bound, row.slip
        if with_forces:
            state.force = row.impulse / duration_of(island)
        state.after_impact = island.stage == Stage.IMPACT or (state.after_impact and not with_forces)
    for i in range(island.first_contact, island.end_contact):
        for slot in range(SLIDING, CONTACT_CONSTRAINTS):
            state = w.state.constraints[constraint_index(w, w.scratch.island_contacts[i], slot)].state
            state.force = state.force if state.engaged else 0.0
