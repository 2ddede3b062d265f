"""Finds constraints that cannot be met, and tells them from a solve that merely stopped early."""

import math

from atwood.kernel.accuracy import size_of
from atwood.kernel.cables.strands import motion_of
from atwood.kernel.coordinates import jacobian_of, rate_for, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import JAMMED, SOFTNESS, TORN, TORN_IN_TICKS
from atwood.kernel.paths import drive
from atwood.kernel.records import NOTHING, BodyType, Law
from atwood.kernel.report import fail, note_lapse
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.slack import strain_of
from atwood.kernel.solve.residuals import is_equality
from atwood.kernel.stability import has_dependent_rows
from atwood.kernel.tape import evaluate
from atwood.kernel.unilateral import touch_tolerance
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, World, constraint_at

CONFLICT = 1e-3  # of the island's speeds
NEAR_LOCK, AT_LOCK = 10.0, 500.0  # times a motor's speed: about 1e-2 and 1e-6 rad from a dead point
UNMET = 1e-3  # of a formula's value


@kernel
def diagnose_failure(w: World, island: Island) -> None:
    """Rows that cannot all hold push against each other with 1/SOFTNESS times any impulse that motion could need."""
    if island.stage != Stage.IMPACT:
        refuse_dead_point(w, island, NEAR_LOCK)
    speed, impulse, culprit = island.tolerance, 0.0, NOTHING
    for i in range(island.first_node, island.end_node):
        before = w.scratch.nodes[i].before
        speed = max(
            speed, abs(before[0]) + abs(before[1]) + abs(before[2]) * w.state.bodies[w.scratch.nodes[i].body].size
        )
        speed = max(speed, (abs(w.scratch.nodes[i].applied[0]) + abs(w.scratch.nodes[i].applied[1])) / island.heaviest)
    driven, violation = False, 0.0
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        constraint = w.state.constraints[row.constraint]
        if constraint.law == Law.EQUALITY and abs(strain_of(w, constraint)) > JAMMED * constraint.size:
            fail(w, Status.JAMMED, row.constraint, NOTHING)
        speed, driven = max(speed, abs(row.target)), driven or (constraint.law == Law.VELOCITY and not row.bounded)
        if not row.bounded and constraint.play == 0.0:
            violation = max(violation, -row.rate if constraint.law == Law.UNILATERAL else abs(row.rate))
        if abs(row.impulse) > impulse:
            impulse, culprit = abs(row.impulse), row.constraint
    conflict = (driven or island.has_drivers) and min(
        violation, impulse * SOFTNESS / island.heaviest
    ) > CONFLICT * speed
    refuse_loop(w, island)
    if culprit != NOTHING and conflict:
        if culprit < w.model.joint_constraints:
            fail(w, Status.JAMMED, culprit, NOTHING)
        else:
            coordinate = w.state.constraints[culprit].coordinate
            fail(w, Status.CRUSHED, min(coordinate.a, coordinate.b), max(coordinate.a, coordinate.b))
    note_lapse(w, w.state.progress.lapses.solves, island)


@kernel
def refuse_loop(w: World, island: Island) -> None:
    """After a failed solve, blame a formula that reads its own effect and is far from met."""
    for i in range(island.first_constraint_row, island.end_row if island.feedback else 0):
        row = w.scratch.rows[i]
        if w.state.constraints[row.constraint].law == Law.FEEDBACK and not abs(row.impulse - row.bias) <= UNMET * abs(
            row.bias
        ):
            fail(w, Status.LOOP, row.constraint, NOTHING)


@small
def has_only_equalities(w: World, island: Island) -> bool:
    for i in range(island.first_constraint_row, island.end_row):
        if not is_equality(w.scratch.rows[i]) and (w.scratch.rows[i].at_bound == 0 or w.scratch.rows[i].impulse != 0.0):
            return False
    return island.end_row > island.first_constraint_row and not island.has_ropes


@kernel
def refuse_dead_point(w: World, island: Island, runaway: float) -> None:
    """After a failure, blame the motor that bears the most, if the links move this many times as fast as it does.

    Their speed grows as 1 / √(the motor's distance from the dead point).
    """
    speed, most, culprit = 0.0, 0.0, NOTHING
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        speed = max(speed, size_of(body, body.start.velocity, body.start.spin))
    for i in range(island.first_constraint, island.end_joint):
        constraint = w.kept.constraints[w.scratch.island_constraints[i]]
        if constraint.law == Law.VELOCITY and constraint.limit == math.inf and abs(constraint.state.force) > most:
            culprit, most = w.scratch.island_constraints[i], abs(constraint.state.force)
    if culprit == NOTHING or w.io.status != Status.DONE:
        return
    coordinate = w.state.constraints[culprit].coordinate
    driven = abs(
        rate_for(jacobian_of(w, coordinate), motion_of(w, coordinate.a, True), motion_of(w, coordinate.b, True))
    )
    if speed > runaway * driven > 0.0 and has_dependent_rows(w, island):
        w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now = (
            motion_of(w, coordinate.a, True),
            motion_of(w, coordinate.b, True),
        )
        w.io.fault_value = value(w, coordinate)
        fail(w, Status.LOCKED, culprit, NOTHING)


@kernel
def refuse_singularity(w: World, island: Island) -> None:
    """The error is too large in the shortest interval. Blame a force without bound, or else joints that need one."""
    refuse_dead_point(w, island, NEAR_LOCK)
    culprit, most = NOTHING, 0.0
    for i in range(island.first_constraint_row, 0 if island.has_formulas or island.attracts else island.end_row):
        if abs(w.scratch.rows[i].impulse) > most and w.scratch.rows[i].constraint < w.model.joint_constraints:
            culprit, most = w.scratch.rows[i].constraint, abs(w.scratch.rows[i].impulse)
    if culprit != NOTHING:
        fail(w, Status.JAMMED, culprit, NOTHING)
    culprit, most = w.scratch.members[island.first_member], 0.0
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        if length(body.start.velocity) > most:
            culprit, most = w.scratch.nodes[i].body, length(body.start.velocity)
    fail(w, Status.SINGULAR, culprit, NOTHING)


@kernel
def refuse_torn_joints(w: World, island: Island) -> None:
    """Fail if an edit has left a joint open, or a limit passed."""
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        is_held = constraint.law == Law.EQUALITY or (constraint.follows and constraint.limit == math.inf)
        if (is_held and constraint.state.engaged) or constraint.law == Law.UNILATERAL:
            gap = strain_of(w, constraint) - (evaluate(w, constraint.formula - 1) if constraint.follows else 0.0)
            opening = abs(gap) if is_held else -gap
            most = TORN if w.model.research and not island.plain else TORN_IN_TICKS
            if not constraint.state.broken and opening > most * constraint.size + touch_tolerance(w, constraint):
                fail(w, Status.TORN, w.scratch.island_constraints[i], NOTHING)


@kernel
def find_jumper(w: World, island: Island) -> int:
    """After the drift: a driven body that pushes or holds something, and went further than its speeds explain."""
    jumper = NOTHING
    for i in range(island.first_constraint_row, island.end_row):
        constraint = w.state.constraints[w.scratch.rows[i].constraint]
        if w.scratch.rows[i].impulse == 0.0:
            continue
        jumper = max(jumper, if_jumping(w, constraint.coordinate.a), if_jumping(w, constraint.coordinate.b))
        if constraint.cable != NOTHING:
            for j in range(w.model.cables[constraint.cable].first_body, w.model.cables[constraint.cable].end_body):
                jumper = max(jumper, if_jumping(w, w.scratch.cable_bodies[j]))
    return jumper


@small
def if_jumping(w: World, index: int) -> int:
    body = w.state.bodies[index]
    return index if body.type == BodyType.DRIVEN and body.position_jump > TORN * body.size else NOTHING


@kernel
def refuse_moved_drivers(w: World) -> None:
    """After an edit, a driven body that touches something must still be where its formulas put it."""
    for i in range(w.state.progress.contacts):
        for shape in (w.state.contacts[i].a, w.state.contacts[i].b):
            body = w.state.bodies[w.model.shapes[shape].body]
            if w.state.contacts[i].touching and body.type == BodyType.DRIVEN:
                body.start = body.now
                drive(w, w.model.drivers[body.driver])
                moved = length(body.now.position - body.start.position)
                if moved + body.max_extent * abs(body.now.angle - body.start.angle) > TORN * body.size:
                    fail(w, Status.JUMPED, w.model.shapes[shape].body, NOTHING)
                body.now = body.start
