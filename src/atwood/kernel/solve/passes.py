"""Repeats proximal passes until the true equations hold."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.feedback import feedback_square, relax_feedback
from atwood.kernel.limits import (
    FINEST_PRECISION,
    PRECISION,
    ROPE_PRECISION,
    STUCK,
)
from atwood.kernel.records import NOTHING
from atwood.kernel.report import is_overdrawn
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.solve.cones import cone_pass
from atwood.kernel.solve.ladder import Method
from atwood.kernel.solve.mixing import BEST, PRESENT, mix, overlap, recall, recent, remember, unknowns
from atwood.kernel.solve.newton import proximal_pass
from atwood.kernel.solve.residuals import equality_error, is_equality, set_bounds, update_residuals
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World

STALLED = 1e3  # tolerances within which a solve that has stopped improving is accepted
FORCE_GOAL = 1e-3  # tolerances: along a long lever, small errors in acceleration add up to large ones in force
INCONSISTENT = 10.0  # tolerances: by less than this, redundant rows may ask for what cannot be
MAX_BREAKAWAYS, MAX_IN_TURN = 12, 4
LOOP_PATIENCE = 24  # passes before a loop through formulas counts as stalled, and not as only slow
GUESS_PRECISION = 0.01 * PRECISION  # a guess that passes is the next guess too, so its error adds up
IDLE = 1e5  # tolerances: friction with less slip and less effect than this is idle


@kernel
def solve(w: World, island: Island) -> bool:
    """Solve with static friction, then again with kinetic friction wherever that slips. Sets the rows' `slip`."""
    solved = again = True
    is_ordered = w.model.research and island.eventful and island.stage != Stage.IMPACT and not island.has_ropes
    for _ in range(MAX_BREAKAWAYS):
        solved, again = converge(w, island), False
        if solved and is_ordered and give_way_in_turn(w, island):
            again = True
            continue
        for i in range(island.first_row, island.end_row):
            row = w.scratch.rows[i]
            if row.bounded and not row.locked and slip_of(w, row) not in (0, row.slip):
                constraint = w.state.constraints[row.constraint]
                row.slip = slip_of(w, row)
                again = again or (constraint.kinetic_friction != constraint.friction and row.high > 0.0)
        if not again:
            break
    for i in range(island.first_row, island.end_row):
        if w.scratch.rows[i].bounded and not w.scratch.rows[i].locked:
            w.scratch.rows[i].slip = slip_of(w, w.scratch.rows[i])
    if solved and island.stage <= Stage.KICK:
        island.trial.residual = max(island.trial.residual, island.residual)
    return solved and not again


@small
def is_giving_way(w: World, row: Row) -> bool:
    """Whether a static friction has begun to slip in this solve, and will hold less for it."""
    if not (row.bounded and row.slip == 0 and not row.locked and row.high > 0.0):
        return False
    constraint = w.state.constraints[row.constraint]
    return constraint.kinetic_friction != constraint.friction and constraint.cable == NOTHING and slip_of(w, row) != 0


@kernel
def give_way_in_turn(w: World, island: Island) -> bool:
    """If a few static frictions slip at once, let only the one go that a rising load would have overcome first.

    Another may then hold, as a block does on one that has begun to slide under it. Returns whether it did so.
    """
    count = 0
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        row.gives_way = is_giving_way(w, row)
        count += row.gives_way
    if not 1 < count <= MAX_IN_TURN:
        return False
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if row.gives_way:
            row.bounded, row.low, row.high, row.at_bound = False, -math.inf, math.inf, 0
    first, most = NOTHING, 1.0 if converge(w, island) else math.inf
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if row.gives_way:
            row.bounded = True
            set_bounds(w, row)
            if abs(row.impulse) > most * row.high > 0.0:
                first, most = i, abs(row.impulse) / row.high
    if first == NOTHING:
        converge(w, island)
        return False
    w.scratch.rows[first].slip = -1 if w.scratch.rows[first].impulse > 0.0 else 1
    return True


@small
def slip_of(w: World, row: Row) -> int:
    """It takes both speed and a spent bound: a redundant row can sit on its bound without slipping."""
    room = row.impulse - row.low if row.rate > 0.0 else row.high - row.impulse
    if (
        room > 0.01 * (row.high - row.low)
        or abs(row.rate) <= STUCK * w.state.constraints[row.constraint].size + 10.0 * row.tolerance
    ):
        return 0
    return 1 if row.rate > 0.0 else -1


@small
def precision_of(w: World, island: Island) -> float:
    if island.has_ropes and island.stage != Stage.FORCES:
        return ROPE_PRECISION
    return clamp(w.model.tolerance, FINEST_PRECISION, PRECISION)


@kernel
def converge(w: World, island: Island) -> bool:
    """Take passes as the ladder says (ladder.py) until the equations hold. Failing that, keep the best one."""
    goal = FORCE_GOAL if island.stage == Stage.FORCES else 1.0
    precision = precision_of(w, island)
    stall = STALLED * STALLED if island.feedback else STALLED  # a formula may magnify round-off
    if update_residuals(w, island, min(GUESS_PRECISION, precision)) <= goal:
        return True
    last_error = last_square = least_square = math.inf
    island.relaxation = 1.0
    if island.feedback:
        least_square = residual_square(w, island)
        remember(w, island, BEST)
    level = first = since = 0  # the rung, its method's first pass, and the first that may be mixed
    # Passes are slow until they are mixed on a capstan, and in the long intervals of an island without events.
    may_rest, patience = True, 1 if island.eventful and not island.has_capstans else 6
    for number in range(w.model.ladder[len(w.model.ladder) - 1].end):
        if island.stage != Stage.FORCES and is_overdrawn(island):
            return False
        if number == w.model.ladder[level].end:
            level += 1
            first, since = (
                (first, since) if w.model.ladder[level].method == w.model.ladder[level - 1].method else (number, number)
            )
        rung = w.model.ladder[level]
        rested = may_rest and rung.rests_friction and rest_idle_friction(w, island)
        held = island.has_capstans and rung.holds_capstans and hold_capstans(w, island)
        if island.relaxation < 1.0:
            relax_feedback(w, island)
        if rung.method == Method.PLAIN:
            proximal_pass(w, island)
        else:
            starts_cones = number == 0 or (number == first and w.model.ladder[level - 1].method == Method.PLAIN)
            cone_pass(w, island, starts_cones, rung.method == Method.CONES or number > first)
        error = update_residuals(w, island, precision)
        stalled = error > 0.5 * last_error
        if island.may_project and rung.projects and error > goal and are_targets_inconsistent(w, island, stalled):
            project_targets(w, island)
            update_residuals(w, island, precision)
            since, last_error, last_square, least_square = number + 1, math.inf, math.inf, math.inf
            continue
        enough = 1.0 if rested else (stall if number > LOOP_PATIENCE else STALLED) * goal
        if error <= goal or (stalled and number > patience and error <= enough):
            return True
        may_rest = may_rest and not (stalled and error <= IDLE)
        square = residual_square(w, island)
        if not math.isfinite(square):
            break
        remember(w, island, recent(number - since))
        if square < least_square:
            least_square = square
            remember(w, island, BEST)
        if square > 1e-4 * last_square and rung.mixes and not held and mix(w, island, number - since):
            if update_residuals(w, island, precision) <= goal:
                return True
            if not residual_square(w, island) < square:
                recall(w, island, recent(number - since))
                update_residuals(w, island, precision)
        if island.feedback:  # a nonlinear loop may run away: go back, and take less of each change
            mixed = residual_square(w, island)
            if mixed < least_square:
                least_square = mixed
                remember(w, island, BEST)
            elif mixed > least_square and feedback_square(w, island) > 0.5 * mixed:
                island.relaxation *= 0.25
                recall(w, island, BEST)
                update_residuals(w, island, precision)
        last_error, last_square = error, square
    if least_square < math.inf:
        recall(w, island, BEST)
    if update_residuals(w, island, precision) <= stall:
        return True
    proximal_pass(w, island)  # whatever its bounds, a plain pass leaves nothing closing and adds no energy
    update_residuals(w, island, precision)
    return False


@small
def are_targets_inconsistent(w: World, island: Island, stalled: bool) -> bool:
    """Whether the equalities are off by too little to matter, or by a little that further passes do not lessen."""
    return 0.0 < equality_error(w, island) <= (INCONSISTENT if stalled else 10.0 * FORCE_GOAL)


@small
def project_targets(w: World, island: Island) -> None:
    """Redundant rows' targets clash by the round-off in the state, and each pass answers with more self-stress.

    The rates reached do not clash. Take those as the targets, and start the forces afresh.
    """
    island.may_project = False
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if is_equality(row):
            row.target, row.impulse = row.target + row.rate, 0.0


@small
def rest_idle_friction(w: World, island: Island) -> bool:
    """Keep friction at zero until something slips without it, and say whether any is so kept.

    Where forces are not unique, a pass would otherwise recruit friction merely to even out the normal forces, as
    between two blocks pushed along a floor. The margin allows for the slip that a pass's own softness leaves.
    """
    rested = False
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        idle = max(abs(row.rate), row.inv_mass * abs(row.impulse)) <= IDLE * row.tolerance
        if row.bounded and not row.locked and idle:
            row.low, row.high, rested = 0.0, 0.0, True
    return rested


@small
def hold_capstans(w: World, island: Island) -> bool:
    """Try those that are stuck without bounds. From too low a tension, a bound grows only by e^(-μθ) of the way."""
    held = False
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if row.leverage > 0.0 and row.slip == 0 and row.low < row.high:
            row.low, row.high, row.at_bound, held = -math.inf, math.inf, 0, True
    return held


@small
def residual_square(w: World, island: Island) -> float:
    return overlap(w, unknowns(island), PRESENT, PRESENT)
