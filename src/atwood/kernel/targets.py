"""What each row's J·v must come to, in each stage."""

from atwood.kernel.accuracy import size_of
from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.loads import aim_lumps
from atwood.kernel.coordinates import Jacobian, bias_acceleration, is_strand, jacobian_of, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.jacobians import is_implicit
from atwood.kernel.loads import apply_loads
from atwood.kernel.paths import place_island
from atwood.kernel.records import NOTHING, BodyType, Constraint, Coordinate, Law
from atwood.kernel.ropes import LAG, scale_up
from atwood.kernel.scratch import Island, Row
from atwood.kernel.tape import evaluate
from atwood.kernel.vectors import dot
from atwood.kernel.world import World

SETTLED = 1e-2  # of a change of velocity
BRIEF = 0.01  # of a substep: in a shorter step, round-off may be as large as a coordinate's bend


@small
def driven_rate(w: World, coordinate: Coordinate, jacobian: Jacobian) -> float:
    """The part of a coordinate's rate that the solver has no say in."""
    a, b, total = w.state.bodies[coordinate.a], w.state.bodies[coordinate.b], 0.0
    if a.type == BodyType.DRIVEN:
        total += dot(jacobian.along, a.now.velocity) + jacobian.lever_a * a.now.spin
    if b.type == BodyType.DRIVEN:
        total += jacobian.lever_b * b.now.spin - dot(jacobian.along, b.now.velocity)
    return total


@small
def limit_of(w: World, constraint: Constraint) -> float:
    """The greatest force of a motor or a dry friction, now."""
    return constraint.limit if constraint.bound == NOTHING else evaluate(w, constraint.bound)


@small
def velocity_target(w: World, constraint: Constraint, jacobian: Jacobian) -> float:
    speed = 0.0 if constraint.formula == NOTHING else evaluate(w, constraint.formula)
    return speed - driven_rate(w, constraint.coordinate, jacobian)


@kernel
def acceleration_target(w: World, constraint: Constraint, jacobian: Jacobian) -> float:
    """What J·a must come to in the solve for forces."""
    a, b = w.state.bodies[constraint.coordinate.a], w.state.bodies[constraint.coordinate.b]
    target = (0.0 if constraint.formula == NOTHING else evaluate(w, constraint.formula + 1)) - bias_acceleration(
        w, constraint.coordinate
    )
    if a.type == BodyType.DRIVEN:
        target -= dot(jacobian.along, a.acceleration) + jacobian.lever_a * a.angular_acceleration
    if b.type == BodyType.DRIVEN:
        target -= jacobian.lever_b * b.angular_acceleration - dot(jacobian.along, b.acceleration)
    return target


@small
def free_rate(w: World, row: Row) -> float:
    total = 0.0
    for i in range(row.first_jacobian, row.end_jacobian):
        entries, velocity = w.scratch.jacobians[i].entries, w.scratch.nodes[w.scratch.jacobians[i].node].velocity
        total += entries[0] * velocity[0] + entries[1] * velocity[1] + entries[2] * velocity[2]
    return total


@small
def take_means(w: World, island: Island) -> None:
    """Give the bodies their nodes' velocities as their mean velocities."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        body = w.state.bodies[node.body]
        body.mean_velocity, body.mean_spin = complex(node.velocity[0], node.velocity[1]), node.velocity[2]


@kernel
def has_settled(w: World, island: Island) -> bool:
    """Whether the last pass moved each node by so small a share of its change that a rope's loads may stay."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        body, velocity = w.state.bodies[node.body], complex(node.velocity[0], node.velocity[1])
        moved = size_of(body, velocity - body.mean_velocity, node.velocity[2] - body.mean_spin)
        if not moved <= SETTLED * size_of(body, velocity - body.start.velocity, node.velocity[2] - body.start.spin):
            return False
    return True


@kernel
def reload_drift(w: World, island: Island) -> None:
    """Give the bodies the nodes' velocities as their means, and work out again the loads that depend on them."""
    is_stale = island.velocity_dependent and not (is_implicit(island) or (island.has_ropes and has_settled(w, island)))
    take_means(w, island)
    if (island.has_ropes and scale_up(w, island)) or is_stale:
        place_island(w, island, 0.0)
        apply_loads(w, island, 0.5 * island.h)
        index = island.first_cable
        while index != NOTHING:
            cable = w.model.cables[index]
            if cable.density > 0.0 and is_whole(w, cable):
                aim_lumps(w, island, cable)
            index = cable.next


@kernel
def aim_drift(w: World, island: Island) -> None:
    """Move the bodies to the end of the interval at their mean velocities, and aim each row at its goal there.

    A coordinate changes by h·(J·v + carried + bend), where `carried` comes from driven bodies and `bend` is what
    the Jacobian at the start misses. The target takes the bend of this iterate; the next pass corrects it.
    """
    per_time, bent, is_short = 1.0 / island.h, False, island.h < BRIEF * w.model.substep
    if island.has_formulas:
        place_island(w, island, 0.0)
        for i in range(island.first_constraint_row, island.end_row):
            constraint = w.state.constraints[w.scratch.rows[i].constraint]
            if constraint.varies and constraint.law == Law.VELOCITY and not constraint.follows:
                w.scratch.rows[i].closing = evaluate(w, constraint.formula)
    place_island(w, island, island.h)
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        constraint = w.state.constraints[row.constraint]
        if constraint.law == Law.FEEDBACK:
            continue
        gap = (
            value(w, constraint.coordinate)
            if is_strand(constraint.coordinate)
            else jacobian_of(w, constraint.coordinate).value
        )
        is_mean = constraint.varies and not constraint.follows  # of a speed at the two ends
        wanted = 0.5 * (row.closing + evaluate(w, constraint.formula)) if is_mean else row.closing
        bend = (gap - row.gap) * per_time - free_rate(w, row) - row.carried
        # A bend that round-off cannot tell from the expected one is that, so that short intervals stay exact.
        expected = (
            0.5 * island.h * bias_acceleration(w, constraint.coordinate)
            if is_short and not is_strand(constraint.coordinate)
            else 0.0
        )
        differs = abs(bend - expected) > row.least_bend
        row.target, bent = wanted - row.carried - (bend if differs else expected), bent or differs
        if constraint.law == Law.COMPLIANT:  # its `bias` is the rate that it started with
            mean = free_rate(w, row) + wanted - row.target
            constraint.coasting = mean + LAG * (row.bias - mean)
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if w.state.constraints[row.constraint].law != Law.FEEDBACK:
            row.noise = row.least_bend if bent or row.compliance > 0.0 else 0.0
