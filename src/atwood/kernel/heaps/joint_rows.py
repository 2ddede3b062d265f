"""The rows of a plain island in ticks, kept apart from the large records that they are made from.

A stiffness K is explicit, and so is stable only while h²·K is less than four times the mass that it moves. Beyond a
share of that, it also damps: by as much as keeps it stable at any h. That goes for a spring, and for the geometric
stiffness that tension gives a joint against turning.
"""

import math

from atwood.kernel.coordinates import (
    Jacobian,
    arms,
    bias_acceleration,
    has_face,
    has_world_axis,
    is_angle,
    is_distance,
    jacobian_of,
)
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.records import Pivot, Tie
from atwood.kernel.implicit import positive
from atwood.kernel.records import NOTHING, BodyType, Constraint, Coordinate, Law, Reads
from atwood.kernel.scratch import Island, Node
from atwood.kernel.solve.factor import find_block
from atwood.kernel.tape import evaluate, run
from atwood.kernel.vectors import cross, dot, left, length, scaled, taxicab
from atwood.kernel.world import World, constraint_at

DAMPING, RESOLVED = 0.4, 0.1  # the damper is the first times h²·K, less the second times the mass
FIRMER = 30.0  # a motor's slip adds up, and one on the ground can be made firmer without losing digits
NEAR = 0.15  # of its size: a limit that is further off, beyond what its speed may close, is left out of a tick


@small
def ground_node(w: World) -> int:
    """It stands for all fixed bodies. No island has it, as the ground is in none."""
    return len(w.scratch.nodes) - 1


@small
def node_of(w: World, body: int) -> int:
    return w.scratch.per_body[body].node if w.state.bodies[body].type == BodyType.FREE else ground_node(w)


@small
def block_between(w: World, a: int, b: int) -> int:
    return NOTHING if max(a, b) == ground_node(w) else find_block(w, w.scratch.nodes[min(a, b)].first_block, max(a, b))


@small
def tie_rate(tie: Tie, a: Node, b: Node) -> float:
    v, u = a.velocity, b.velocity
    return tie.along.real * (v[0] - u[0]) + tie.along.imag * (v[1] - u[1]) + tie.lever_a * v[2] + tie.lever_b * u[2]


@kernel
def list_rows(w: World, island: Island) -> None:
    """Make the island's pivots and ties, with their constraints' last forces and places in the active set."""
    ticks, i = island.ticks, island.first_constraint
    ticks.first_pivot = ticks.end_pivot = i // 2
    ticks.first_tie = ticks.end_tie = 2 * i
    while i < island.end_joint:
        constraint, index = constraint_at(w, i), w.scratch.island_constraints[i]
        if constraint.state.broken or constraint.law == Law.ISLAND_EDGE:
            pass
        elif i + 1 < island.end_joint and is_pivot(w, constraint, constraint_at(w, i + 1)):
            open_pivot(w, w.heap.pivots[ticks.end_pivot], index, w.scratch.island_constraints[i + 1])
            ticks.end_pivot, i = ticks.end_pivot + 1, i + 1
        else:
            for side in range(2 if is_distance(constraint.coordinate) else 1):
                open_tie(w, island, w.heap.ties[ticks.end_tie], index, side == 1)
                ticks.end_tie += 1
        i += 1


@small
def is_pivot(w: World, first: Constraint, second: Constraint) -> bool:
    """Whether two constraints hold one point in x and in y, of bodies that turn about it freely."""
    x, y = first.coordinate, second.coordinate
    return (
        first.law == second.law == Law.EQUALITY
        and (has_world_axis(x) and has_world_axis(y))
        and (x.axis == 1.0 and y.axis == 1j and x.a == y.a and x.b == y.b)
        and (x.anchor_a == y.anchor_a and x.anchor_b == y.anchor_b and x.offset == y.offset == 0.0)
        and (turns(w, x.a) or x.anchor_a == 0j)
        and (turns(w, x.b) or x.anchor_b == 0j)
        and x.turn_a == x.turn_b == y.turn_a == y.turn_b == 0.0
    )


@small
def turns(w: World, body: int) -> bool:
    return w.state.bodies[body].inertia > 0.0 or w.state.bodies[body].type == BodyType.FIXED


@small
def open_pivot(w: World, pivot: Pivot, first: int, second: int) -> None:
    x = w.state.constraints[first]
    ends = (x.coordinate.a, x.coordinate.anchor_a), (x.coordinate.b, x.coordinate.anchor_b)
    pivot.sign = 1.0 if node_of(w, x.coordinate.a) < node_of(w, x.coordinate.b) else -1.0
    (pivot.body_a, pivot.anchor_a), (pivot.body_b, pivot.anchor_b) = ends if pivot.sign > 0.0 else (ends[1], ends[0])
    pivot.first, pivot.second, pivot.a, pivot.b = first, second, node_of(w, pivot.body_a), node_of(w, pivot.body_b)
    pivot.block, pivot.impulse = block_between(w, pivot.a, pivot.b), 0j
    pivot.force = scaled(complex(x.state.force, w.state.constraints[second].state.force), pivot.sign)


@small
def open_tie(w: World, island: Island, tie: Tie, index: int, is_sideways: bool) -> None:
    constraint = w.state.constraints[index]
    coordinate, state, law = constraint.coordinate, constraint.state, Law.SPRING if is_sideways else constraint.law
    tie.constraint, tie.a, tie.b, tie.is_sideways = (
        index,
        node_of(w, coordinate.a),
        node_of(w, coordinate.b),
        is_sideways,
    )
    tie.law, tie.block, tie.force, tie.total = law, block_between(w, tie.a, tie.b), state.force, 0.0
    tie.bias, tie.closing, tie.target, tie.penalty, tie.impulse = 0.0, 0.0, 0.0, island.ticks.penalty, 0.0
    tie.high = 0.5 * island.h * constraint.limit if law == Law.VELOCITY else math.inf
    tie.low, tie.at_bound = 0.0 if law == Law.UNILATERAL else -tie.high, state.at_bound if law == Law.VELOCITY else 0
    tie.is_constant, tie.near, tie.is_far = (
        is_angle(coordinate) and not constraint.varies,
        NEAR * constraint.size,
        False,
    )
    tie.penalty *= FIRMER if law == Law.VELOCITY and tie.block == NOTHING else 1.0
    if law == Law.UNILATERAL:
        tie.at_bound = state.at_bound if state.engaged else -1
    elif law == Law.VELOCITY and constraint.formula != NOTHING:
        tie.closing = tie.target = evaluate(w, constraint.formula)
    if tie.is_constant:
        take_jacobian(w, island, tie, coordinate, jacobian_of(w, coordinate))


@small
def take_jacobian(w: World, island: Island, tie: Tie, coordinate: Coordinate, jacobian: Jacobian) -> None:
    tie.gap = jacobian.value
    if not island.factored:
        tie.along = jacobian.along
        tie.lever_a = jacobian.lever_a if turns(w, coordinate.a) else 0.0
        tie.lever_b = jacobian.lever_b if turns(w, coordinate.b) else 0.0


@kernel
def linearise(w: World, island: Island) -> None:
    """Aim the rows at the present poses. While the island stays `factored`, they keep their Jacobians."""
    nodes, ticks, h, per_tick, gap = w.scratch.nodes, island.ticks, island.h, 1.0 / island.h, 0.0
    # Each half makes up for the rate that the penalty lets a force have.
    ticks.elastic, give = 0.0, 0.5 * h / ticks.penalty
    for i in range(island.first_node, island.end_node):
        nodes[i].stiffness = 0.0
    for i in range(ticks.first_pivot, ticks.end_pivot):
        pivot = w.heap.pivots[i]
        a, b = w.state.bodies[pivot.body_a].now, w.state.bodies[pivot.body_b].now
        arm_a, arm_b = a.rotor * pivot.anchor_a, b.rotor * pivot.anchor_b
        pivot.gap = (a.position - b.position) + (arm_a - arm_b)
        bend = scaled(arm_a, a.spin * a.spin) - scaled(arm_b, b.spin * b.spin)
        pivot.closing = scaled(bend, 0.5 * h) - scaled(pivot.gap, per_tick) + scaled(pivot.force, give)
        gap = max(gap, taxicab(pivot.gap))
        nodes[pivot.a].stiffness += dot(pivot.force, arm_a)
        nodes[pivot.b].stiffness -= dot(pivot.force, arm_b)
        if not island.factored:
            pivot.arm_a, pivot.arm_b = arm_a, arm_b
    for i in range(ticks.first_tie, ticks.end_tie):
        tie = w.heap.ties[i]
        if not (tie.is_constant and tie.law <= Law.VELOCITY):
            follow(w, island, tie, w.heap.ties[i - tie.is_sideways].force)
        elif tie.law == Law.EQUALITY:
            tie.closing = -tie.gap * per_tick
        if tie.law == Law.UNILATERAL:
            tie.closing, tie.target = -tie.gap * per_tick, -max(tie.gap, 0.0) * per_tick
            tie.is_far = tie.at_bound != 0 and tie.gap > tie.near + 2.0 * h * abs(
                tie_rate(tie, nodes[tie.a], nodes[tie.b])
            )
        elif tie.law == Law.VELOCITY:
            tie.closing = tie.target + 0.5 * h * tie.force / tie.penalty
        elif tie.law == Law.EQUALITY:
            tie.target = give * tie.force
            tie.closing, gap = tie.closing + tie.target, max(gap, abs(tie.gap))
    ticks.gap = gap / island.size
    for i in range(island.first_node, island.first_node if island.factored else island.end_node):
        nodes[i].damper = damper(h, abs(nodes[i].stiffness), nodes[i].mass[2]) if nodes[i].inv_mass[2] > 0.0 else 0.0


@small
def damper(h: float, stiffness: float, mass: float) -> float:
    return max(DAMPING * h * h * stiffness - RESOLVED * mass, 0.0)


@kernel
def follow(w: World, island: Island, tie: Tie, force: float) -> None:
    """Bring a tie up to date from its constraint, whose last force also stiffens its bodies against turning."""
    constraint, a, b = w.state.constraints[tie.constraint], w.scratch.nodes[tie.a], w.scratch.nodes[tie.b]
    coordinate = constraint.coordinate
    jacobian, (arm_a, arm_b, d) = jacobian_of(w, coordinate), arms(w, coordinate)
    if tie.is_sideways:
        across = left(jacobian.along)
        take_jacobian(w, island, tie, coordinate, Jacobian(0.0, across, cross(arm_a, across), -cross(arm_b, across)))
        soften(island, tie, a, b, abs(force) / length(d) if d != 0j else 0.0, 0.0)
        return
    take_jacobian(w, island, tie, coordinate, jacobian)
    a.stiffness += force * dot(jacobian.along, arm_a)
    b.stiffness -= force * dot(jacobian.along, arm_b + d if has_face(coordinate) else arm_b)
    if tie.law == Law.EQUALITY:
        tie.closing = -tie.gap / island.h - 0.5 * island.h * bias_acceleration(w, coordinate)
    elif tie.law == Law.VELOCITY and constraint.varies:
        tie.closing = tie.target = evaluate(w, constraint.formula)
    elif tie.law == Law.SPRING:
        tie.bias = -0.5 * island.h * constraint.stiffness * tie.gap
        soften(island, tie, a, b, constraint.stiffness, constraint.damping)
    elif tie.law == Law.FORCE:
        stiffness = damping = 0.0
        if constraint.reads != Reads.NOTHING:
            stiffness, damping = positive(run(w, constraint.formula + 1)), positive(run(w, constraint.formula + 2))
        tie.bias = 0.5 * island.h * (evaluate(w, constraint.formula) + damping * tie_rate(tie, a, b))
        soften(island, tie, a, b, stiffness, damping)


@small
def soften(island: Island, tie: Tie, a: Node, b: Node, stiffness: float, damping: float) -> None:
    """Make a tie a damper. One that is weak enough to be explicit stays out of the factor."""
    rate = tie_rate(tie, a, b)
    island.ticks.elastic += stiffness * rate * rate
    if not island.factored:
        inv_mass = (a.inv_mass[0] + b.inv_mass[0]) * dot(tie.along, tie.along)
        inv_mass += a.inv_mass[2] * tie.lever_a * tie.lever_a + b.inv_mass[2] * tie.lever_b * tie.lever_b
        tie.penalty = 0.5 * island.h * damping + damper(island.h, stiffness, 1.0 / inv_mass)
        tie.at_bound, tie.dissipates = 1 if tie.penalty * inv_mass < 0.25 * RESOLVED else 0, damping > 0.0
    tie.high = tie.bias - tie.penalty * rate


@kernel
def store_rows(w: World, island: Island) -> None:
    """Give the constraints their forces, their impulses over the last tick, and their places in the active set."""
    for i in range(island.ticks.first_pivot, island.ticks.end_pivot):
        pivot = w.heap.pivots[i]
        x, y = w.state.constraints[pivot.first], w.state.constraints[pivot.second]
        x.state.force, y.state.force = pivot.sign * pivot.force.real, pivot.sign * pivot.force.imag
        if island.breakable:
            x.impulse, y.impulse = pivot.impulse.real, pivot.impulse.imag
    for i in range(island.ticks.first_tie, island.ticks.end_tie):
        tie = w.heap.ties[i]
        constraint = w.state.constraints[tie.constraint]
        state = constraint.state
        if not tie.is_sideways:
            state.force = tie.force
            if island.breakable:
                constraint.impulse = tie.total
        if tie.law == Law.UNILATERAL:
            state.at_bound, state.engaged, state.touching = tie.at_bound, tie.at_bound == 0, tie.at_bound == 0
        elif tie.law == Law.VELOCITY:
            state.at_bound, state.slip = tie.at_bound, -tie.at_bound
