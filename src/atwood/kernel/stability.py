"""Estimates the error of a step that cannot be extrapolated: in sandbox mode, with a rope, or across an event.

One step's error is at most of the size of the change in its forces, which is measured for the known loads. Reactions
jump too often for that, so joints are held to a phase instead: of their turning, and of the sideways modes that tension
gives to light links, which need only stay stable.
"""

import math

from atwood.kernel.accuracy import allowance, is_followed, size_of
from atwood.kernel.cables.records import Waypoint
from atwood.kernel.cables.strands import onward
from atwood.kernel.coordinates import anchor_velocity, arms, has_face, is_angle, is_curved, is_distance, is_strand
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import FINE, SLOW
from atwood.kernel.loads import apply_loads
from atwood.kernel.records import BodyType, Constraint, Coordinate, Law
from atwood.kernel.ropes import wave_rate
from atwood.kernel.scratch import Island
from atwood.kernel.solve.factor import factor, substitute
from atwood.kernel.solve.newton import along_step
from atwood.kernel.tangency import motion_at, tangency
from atwood.kernel.variables import change_of_rates, has_variables
from atwood.kernel.vectors import Vec, cross, dot, left, length, scatter, taxicab
from atwood.kernel.world import World, constraint_at

POWER_ITERATIONS = 4
COARSE_PHASE = 0.5  # rad
ROPE_PHASE = 0.2  # rad: the most that a rope's segment turns in one step
WAVE_PHASE, COARSE_WAVE_PHASE = 0.07, 0.3  # rad: of the waves that carry its motion; the second in sandbox mode
STABLE_PHASE = 0.7  # rad: for modes that need only stay stable, which they do up to 2
DEPENDENT = 1e-5  # a pass leaves this much where the least singular value is about 0.03
GROWTH = 1.3  # of the cheap bound, before the mode is worked out again


@small
def usual_phase(w: World) -> float:
    """The angle of a cycle that one step may span, so that no peak passes unseen. By default it is 0.03 rad."""
    return min(1.5 * w.model.tolerance ** (1.0 / 6.0), COARSE_PHASE) if w.model.research else COARSE_PHASE


@small
def rope_fineness(w: World) -> float:
    """The share of their usual phases that a rope's steps keep to.

    It halves for each factor of 64 in the tolerance, so that the finer run of a check sees these steps' error.
    """
    return min(w.model.tolerance / FINE, 1.0) ** (1.0 / 6.0) if w.model.research else 1.0


@kernel
def estimate_error(w: World, island: Island) -> None:
    """Set the trial's error to the square of the step's length over the longest that is allowed."""
    trial, control, phase = island.trial, island.control, usual_phase(w)
    if w.model.research and trial.solved and not (island.has_ropes or trial.event):  # it is one among measured steps
        phase = min(3.0 * (24.0 * w.model.tolerance) ** (1.0 / 3.0), phase)  # a step errs by about phase³ / 24
    steps = steps_needed(w, island, max(1.0, 0.25 / control.planned), phase)
    if island.has_ropes:
        waves = w.model.substep * wave_rate(w, island) / (WAVE_PHASE if w.model.research else COARSE_WAVE_PHASE)
        steps = max(steps, max(waves, 1.0 if rope_fineness(w) < 1.0 else 0.0) / rope_fineness(w))
    trial.rows, trial.error, fraction = 0, (steps * island.h / w.model.substep) ** 2, 0.5 * phase * phase
    if island.has_loads:
        allowed = allowance(island, fraction) + fraction * SLOW * island.size
        trial.error = max(change_of_loads(w, island) / allowed, trial.error)
    if has_variables(island):
        trial.error = max(change_of_rates(w, island, fraction), trial.error)


@kernel
def has_dependent_rows(w: World, island: Island) -> bool:
    """Whether the last solve's rows are nearly dependent: one pass then leaves part of a scattered residual."""
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.scratch.nodes[i].step[k] = 0.0
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        row.change = scatter(i - island.first_row) - 1.0 if row.at_bound == 0 else 0.0
        for j in range(row.first_jacobian, row.end_jacobian):
            for k in range(3):
                w.scratch.nodes[w.scratch.jacobians[j].node].step[k] += (
                    row.penalty * row.change * w.scratch.jacobians[j].entries[k]
                )
    factor(w, island)
    substitute(w, island)
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        for j in range(row.first_jacobian, row.end_jacobian):
            row.change -= along_step(w.scratch.jacobians[j], w.scratch.nodes[w.scratch.jacobians[j].node])
        if row.at_bound == 0 and abs(row.change) > DEPENDENT:
            return True
    return False


@small
def keep_loads(w: World, island: Island) -> None:
    """Store the drift's known impulses, for `change_of_loads`."""
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.scratch.nodes[i].first_applied[k] = w.scratch.nodes[i].applied[k]


@kernel
def change_of_loads(w: World, island: Island) -> float:
    """The greatest speed that the constraints let the change of the known loads give in half the step."""
    apply_loads(w, island, 0.5 * island.h)
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        for k in range(3):
            is_rope_drag = k == 2 and w.state.bodies[node.body].segment.length > 0.0
            node.step[k] = 0.0 if is_rope_drag else node.applied[k] - node.first_applied[k]
    factor(w, island)
    substitute(w, island)
    most = total = 0.0
    for i in range(island.first_node, island.end_node):
        body, step = w.state.bodies[w.scratch.nodes[i].body], w.scratch.nodes[i].step
        speed = size_of(body, complex(step[0], step[1]), step[2]) if is_followed(body) else 0.0
        most, total = max(most, speed), total + speed
    return most if math.isfinite(total) else math.inf


@kernel
def steps_needed(w: World, island: Island, enough: float, phase: float) -> float:
    """The number of steps that the joints need in a substep. An answer below `enough` may be only a bound."""
    turning = 0.0
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if is_active(constraint) and not is_angle(constraint.coordinate):
            turning = max(turning, turn_rate(w, constraint))
    for i in range(island.end_joint, island.end_constraint if len(w.model.pieces) > 0 else 0):
        stop = constraint_at(w, i)
        if stop.law == Law.UNILATERAL and stop.state.engaged and is_curved(stop.coordinate):
            turning = max(turning, turn_rate(w, stop))
    square, control = geometric_stiffness(w, island, False), island.control
    if square > enough * enough:
        # That bound ignores that constraints tie light bodies to heavy ones, and can be thousands of times too high.
        if square > GROWTH * control.eigenvalue_bound:
            control.eigenvalue_bound, control.eigenvalue = square, fastest_mode(w, island)
        square = control.eigenvalue * max(1.0, square / control.eigenvalue_bound)
    return max(w.model.substep * turning / phase, math.sqrt(square))


@kernel
def bound_skipped(w: World, island: Island) -> None:
    """Lower the trial's `longest` if it has stepped right over a bend of a curve, which its steps may not have felt."""
    for i in range(island.first_constraint, island.end_constraint if len(w.model.pieces) > 0 else 0):
        kept = w.kept.constraints[w.scratch.island_constraints[i]]
        if kept.law <= Law.UNILATERAL and kept.state.engaged and is_curved(kept.coordinate):
            found = tangency(w, kept.coordinate)
            if max(found.on_a.skipped, found.on_b.skipped) > usual_phase(w):
                island.trial.longest = min(island.trial.longest, 0.5 * island.h / w.model.substep)


@small
def is_active(constraint: Constraint) -> bool:
    return (
        not constraint.state.broken
        and constraint.law != Law.ISLAND_EDGE
        and (constraint.law > Law.DEPENDENT or constraint.state.engaged)
    )


@small
def turn_rate(w: World, constraint: Constraint) -> float:
    """How fast a constraint's Jacobian turns."""
    coordinate = constraint.coordinate
    if is_strand(coordinate):
        return strand_turn_rate(w, w.state.waypoints[coordinate.waypoint])
    fastest = spin_of(w, coordinate.a) if coordinate.anchor_a != 0j else 0.0
    if coordinate.anchor_b != 0j or has_face(coordinate):
        fastest = max(fastest, spin_of(w, coordinate.b))
    if is_curved(coordinate):
        a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
        turning = motion_at(tangency(w, coordinate), a, b)[2]
        return max(fastest, abs(turning), abs(turning - a.spin) if coordinate.piece_a >= 0 else 0.0)
    if is_distance(coordinate) and coordinate.offset > 0.0:
        d = arms(w, coordinate)[2]
        fastest = max(
            fastest, abs(cross(d, anchor_velocity(w, coordinate))) / max(dot(d, d), 1e-4 * coordinate.offset**2)
        )
    return fastest


@small
def spin_of(w: World, index: int) -> float:
    """A rope's segment counts for less: it is part of a model, and need not be followed as closely."""
    body = w.state.bodies[index]
    return abs(body.now.spin) * (
        min(usual_phase(w) / (ROPE_PHASE * rope_fineness(w)), 1.0) if body.segment.length > 0.0 else 1.0
    )


@kernel
def strand_turn_rate(w: World, start: Waypoint) -> float:
    """How fast a strand's Jacobian turns."""
    fastest = 0.0
    while True:
        end = onward(w, start)
        if start.body != end.body:
            fastest = max(
                fastest, abs(start.turning) * min(start.span / (1e-4 * w.model.cables[start.cable].size), 1.0)
            )
            for point in (start, end):
                fastest = max(fastest, spin_of(w, point.body) if point.anchor != 0j else 0.0)
        if end.holds:
            return fastest
        start = end


@kernel
def geometric_stiffness(w: World, island: Island, multiply: bool) -> float:
    """The trace of M⁻¹K, for the joints' geometric stiffness K. With `multiply`, also adds K·before to each `step`.

    K is weighted by (substep / phase)², so that its largest eigenvalue is the square of the steps needed.
    """
    stable, trace = (w.model.substep / STABLE_PHASE) ** 2, 0.0
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        coordinate, weight = constraint.coordinate, stable * abs(constraint.state.force)
        if not is_active(constraint) or is_angle(coordinate) or is_strand(coordinate) or weight == 0.0:
            continue
        arm_a, arm_b, d = arms(w, coordinate)
        if w.state.bodies[coordinate.a].segment.length == 0.0:  # a rope's added inertia steadies it
            trace += add_stiffness_term(w, coordinate, 0j, 1.0, 0.0, weight * taxicab(arm_a), multiply)
        if w.state.bodies[coordinate.b].segment.length == 0.0:
            reach = taxicab(arm_b + d if has_face(coordinate) else arm_b)
            trace += add_stiffness_term(w, coordinate, 0j, 0.0, 1.0, weight * reach, multiply)
        if is_distance(coordinate) and d != 0j:
            across, span = left(d), max(length(d), 0.01 * coordinate.offset)
            trace += add_stiffness_term(
                w, coordinate, across, cross(arm_a, across), -cross(arm_b, across), weight / span**3, multiply
            )
    return trace


@small
def add_stiffness_term(
    w: World, coordinate: Coordinate, along: Vec, lever_a: float, lever_b: float, weight: float, multiply: bool
) -> float:
    """One term weight·j'j of the stiffness, with j = [along, lever_a, -along, lever_b]."""
    inv_mass = stretch = 0.0
    ends = ((coordinate.a, along, lever_a), (coordinate.b, -along, lever_b))
    for body, gradient, lever in ends:
        if w.state.bodies[body].type == BodyType.FREE:
            node = w.scratch.nodes[w.scratch.per_body[body].node]
            inv_mass += node.inv_mass[0] * dot(gradient, gradient) + node.inv_mass[2] * lever * lever
            stretch += gradient.real * node.before[0] + gradient.imag * node.before[1] + lever * node.before[2]
    if multiply:
        for body, gradient, lever in ends:
            if w.state.bodies[body].type == BodyType.FREE:
                node = w.scratch.nodes[w.scratch.per_body[body].node]
                node.step[0] += weight * stretch * gradient.real
                node.step[1] += weight * stretch * gradient.imag
                node.step[2] += weight * stretch * lever if node.inv_mass[2] > 0.0 else 0.0
    return weight * inv_mass


@kernel
def fastest_mode(w: World, island: Island) -> float:
    """The largest eigenvalue of H⁻¹K by power iteration. H⁻¹ is the inverse mass that the constraints leave."""
    factor(w, island)
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            start = scatter(3 * (i - island.first_node) + k) - 1.0
            w.scratch.nodes[i].step[k] = start * math.sqrt(w.scratch.nodes[i].inv_mass[k])
    growth = 1.0
    for _ in range(POWER_ITERATIONS):
        for i in range(island.first_node, island.end_node):
            for k in range(3):
                w.scratch.nodes[i].before[k], w.scratch.nodes[i].step[k] = w.scratch.nodes[i].step[k] / growth, 0.0
        geometric_stiffness(w, island, True)
        substitute(w, island)
        square = 0.0
        for i in range(island.first_node, island.end_node):
            for k in range(3):
                if w.scratch.nodes[i].inv_mass[k] > 0.0:
                    square += w.scratch.nodes[i].step[k] * w.scratch.nodes[i].step[k] / w.scratch.nodes[i].inv_mass[k]
        growth = math.sqrt(square)
        if growth == 0.0:
            break
    return growth
