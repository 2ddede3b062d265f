"""Bounds what an island's formulas may have done between the moments at which the steps read them.

The error control sees only those moments, and a pulse or a switch may fall between them. So each instruction is read at
three moments of the interval. It is *resolved* if its operands keep to a stretch on which it is smooth; a parabola
through the three values then stands for it. One that is not resolved may take any value in the image of its operands'
ranges, and interval arithmetic carries that to the result. Using it only there avoids its usual overestimate.
"""

import math

from atwood.kernel.accuracy import size_of, usual_time
from atwood.kernel.coordinates import jacobian_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.crossing import may_skip_pool
from atwood.kernel.gravitation import unseen_encounter
from atwood.kernel.instructions import Op, Side
from atwood.kernel.interpolants import first_corner, on_piece, piece_at, stray_of
from atwood.kernel.limits import FINE, ROUND_OFF, SLOW, TINY
from atwood.kernel.paths import drive_island, first_driven, interpolate
from atwood.kernel.ranges import ENDLESS, Range, difference, hull, image, is_branch, is_resolved, is_smooth
from atwood.kernel.records import NOTHING, BodyType, Constraint, Law
from atwood.kernel.scratch import Enclosure, Island
from atwood.kernel.stability import usual_phase
from atwood.kernel.switches import has_switches
from atwood.kernel.tape import run
from atwood.kernel.variables import has_variables, place_variables, range_of_variable
from atwood.kernel.vectors import taxicab
from atwood.kernel.world import World, constraint_at, member

INSIDE = 0.41421356237309515  # of the interval: an irrational share, so that no sine is in step with all three moments
CURVING = 2.5  # times the parabola's, which is enough to hold any convex function
JUMP = 1e-3  # of a speed's smooth change in the interval: a switch that makes less is only a kink
START, INNER, END = 0, 1, 2


@kernel
def bound_unseen(w: World, island: Island) -> None:
    """Set the trial's `unseen` error, in tolerances, what the formulas that cause it switch on, and its `longest`."""
    trial = island.trial
    trial.by_state, trial.speed_jumps, trial.longest, trial.corner = False, False, math.inf, 0.0
    unseen = bound_formulas(w, island) if island.nonlinear else 0.0
    if trial.by_state and trial.is_still:  # the poses have no digits left to locate a switch by
        unseen = 0.0
    if island.attracts:
        unseen = max(unseen, unseen_encounter(w, island.h))
    if island.has_fluids and may_skip_pool(w, island):
        unseen = math.inf
    trial.unseen = unseen / (
        min(w.model.tolerance, FINE) * trial.scale + trial.residual + ROUND_OFF * trial.speed + TINY
    )
    if island.nonlinear and has_variables(island):
        trial.unseen = max(trial.unseen, math.inf if trial.flips else bound_rates(w, island))
        trial.by_state = trial.by_state or trial.flips
    if has_switches(island):
        trial.unseen = max(trial.unseen, bound_switches(w, island))


@kernel
def bound_switches(w: World, island: Island) -> float:
    """How far a switch that the motion is on may have moved away unseen, as when a set point jumps. In bands."""
    index, unseen, rounding = island.first_switch, 0.0, island.trial.rounding
    while index != NOTHING:
        switch = w.model.switches[index]
        if switch.first_side >= Side.RESTING:
            spread = enclose(w, island, switch.formula, math.inf, island.h / usual_time(w, island))
            unseen = max(unseen, spread / (switch.band + TINY))
        index = switch.next
    island.trial.rounding = rounding
    return unseen


@kernel
def bound_rates(w: World, island: Island) -> float:
    """The most that any variable may have gained or lost unseen, in tolerances."""
    index, unseen, rounding = island.first_variable, 0.0, island.trial.rounding
    while index != NOTHING:
        variable = w.state.variables[index]
        spread = enclose(w, island, variable.formula, math.inf, 1.0)
        scale = range_of_variable(variable) + spread * usual_time(w, island)
        allowed = min(w.model.tolerance, FINE) * scale + island.h * variable.noise + ROUND_OFF * abs(variable.value)
        unseen, index = max(unseen, island.h * spread / (allowed + TINY)), variable.next
    island.trial.rounding = rounding
    return unseen


@kernel
def bound_formulas(w: World, island: Island) -> float:
    """The greatest speed that any formula may have given or taken unseen."""
    read_formulas(w, island)
    unseen, least = 0.0, least_jump(w, island)
    fraction = island.h / usual_time(w, island)  # a wrong speed matters while it lasts
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if constraint.varies and constraint.law == Law.VELOCITY and not constraint.state.broken:
            jump = least if constraint.limit == math.inf else math.inf
            unseen = max(unseen, fraction * enclose(w, island, constraint.formula, jump, 1.0))
            limit_phase(w, island, constraint.formula + 1, 1.0)
            if constraint.follows:
                unseen = max(unseen, fraction * enclose(w, island, constraint.formula - 1, least, 1.0 / island.h))
            if constraint.bound != NOTHING:
                unseen = max(unseen, enclose(w, island, constraint.bound, math.inf, island.h * response(w, constraint)))
                limit_phase(w, island, constraint.bound, response(w, constraint))
        elif constraint.varies and not constraint.state.broken:
            unseen = max(unseen, enclose(w, island, constraint.formula, math.inf, island.h * response(w, constraint)))
            limit_phase(w, island, constraint.formula, response(w, constraint))
    for i in range(first_driven(island), island.end_member):
        body = member(w, i)
        for k in range(3):
            first, lever = w.model.drivers[body.driver].formula + 3 * k, body.size if k == 2 else 1.0
            unseen = max(unseen, fraction * enclose(w, island, first, least, lever / island.h))
            unseen = max(unseen, fraction * enclose(w, island, first + 1, least, lever))
            limit_phase(w, island, first + 2, lever)
    island.trial.longest = island.trial.longest if unseen == 0.0 else math.inf  # a jump curves at any length
    return unseen


@kernel
def least_jump(w: World, island: Island) -> float:
    """The least jump in a speed that is taken as an impact.

    That impact gives the speeds of the interval's end all at once, so it must not be mostly their smooth change.
    """
    most = 0.0
    for i in range(first_driven(island), island.end_member):
        body = member(w, i)
        most = max(most, taxicab(body.acceleration) + body.size * abs(body.angular_acceleration))
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if constraint.varies and constraint.law == Law.VELOCITY and w.model.formulas[constraint.formula].timed:
            rate = abs(run(w, constraint.formula + 1))
            most = rate if most < rate < math.inf and not constraint.state.broken else most
    return JUMP * island.h * most


@kernel
def limit_phase(w: World, island: Island, index: int, lever: float) -> None:
    """Lower the trial's `longest` to a small phase of a formula of time, which `lever` makes an acceleration.

    While friction or a stop takes up a load, no motion shows it, and the peak that would free them could be missed.
    """
    formula = w.model.formulas[index]
    if island.eventful and formula.nonlinear and formula.timed:
        values = w.scratch.enclosures[formula.end - 1].values
        start, inner, end = values[START], values[INNER], values[END]
        curving = lever * abs(inner - start - INSIDE * (end - start)) / (0.5 * INSIDE * (1.0 - INSIDE))
        usual = lever * max(abs(start), abs(inner), abs(end)) + taxicab(w.model.gravity) + SLOW * island.size
        longest = usual_phase(w) * math.sqrt(usual / curving) * island.h / w.model.substep
        island.trial.longest = longest if longest < island.trial.longest else island.trial.longest


@small
def response(w: World, constraint: Constraint) -> float:
    """The greatest speed that a unit impulse along a constraint could give."""
    jacobian, most = jacobian_of(w, constraint.coordinate), 0.0
    for body, lever in (
        (w.state.bodies[constraint.coordinate.a], jacobian.lever_a),
        (w.state.bodies[constraint.coordinate.b], jacobian.lever_b),
    ):
        if body.type == BodyType.FREE:
            most = max(most, size_of(body, jacobian.along / body.mass, lever / body.inertia if body.inertia else 0.0))
    return most


@kernel
def read_formulas(w: World, island: Island) -> None:
    """Read every formula at the three moments. The bodies end where they began, at the interval's end."""
    for i in range(island.first_member, first_driven(island)):
        w.scratch.per_body[w.scratch.members[i]].end = member(w, i).now
    for moment in range(3):
        time = island.end_time if moment == END else island.time + moment * INSIDE * island.h
        drive_island(w, island, time)
        for i in range(island.first_member, first_driven(island)):
            body, end = member(w, i), w.scratch.per_body[w.scratch.members[i]].end
            if moment == INNER:
                interpolate(body, end, island.h, INSIDE)
            else:
                body.now = end if moment == END else body.start
        index = island.first_variable
        if index != NOTHING:
            place_variables(w, island, 1.0 if moment == END else moment * INSIDE)
        while index != NOTHING:
            read_formula(w, w.state.variables[index].formula, moment)
            index = w.state.variables[index].next
        index = island.first_switch
        while index != NOTHING:
            read_formula(w, w.model.switches[index].formula, moment)
            index = w.model.switches[index].next
        for i in range(island.first_constraint, island.end_joint):
            constraint = constraint_at(w, i)
            if constraint.varies:
                read_formula(w, constraint.formula, moment)
            if constraint.follows:
                read_formula(w, constraint.formula - 1, moment)
            if constraint.bound != NOTHING:
                read_formula(w, constraint.bound, moment)
            if constraint.varies and constraint.law == Law.VELOCITY and w.model.formulas[constraint.formula].timed:
                read_formula(w, constraint.formula + 1, moment)
        for i in range(first_driven(island), island.end_member):
            for offset in range(9):
                read_formula(w, w.model.drivers[member(w, i).driver].formula + offset, moment)


@kernel
def read_formula(w: World, index: int, moment: int) -> None:
    """Run a nonlinear formula, and store each instruction's value for one of the three moments."""
    formula = w.model.formulas[index]
    if formula.nonlinear:
        run(w, index)
        for i in range(formula.first, formula.end):
            w.scratch.enclosures[i].values[moment] = w.model.tape[i].value


@small
def curve_range(start: float, inner: float, end: float) -> Range:
    """Of a parabola between two values that curves more than the one through the inner value does."""
    curving = CURVING * (inner - start - INSIDE * (end - start)) / (INSIDE * (1.0 - INSIDE))
    span = hull(hull(Range(inner, inner), start), end)
    if abs(curving) > abs(end - start):
        return hull(span, start + (end - start + curving) * (end - start + curving) / (4.0 * curving))
    return span


@small
def range_of(node: Enclosure) -> Range:
    values = node.values
    if node.low == node.high:
        return curve_range(values[START], values[INNER], values[END])
    return hull(hull(Range(node.low, node.high), values[START]), values[END])


@small
def gap_between(a: Enclosure, b: Enclosure) -> Range:
    """The range of a - b, which may be far narrower than their own."""
    if a.low == a.high and b.low == b.high:
        x, y = a.values, b.values
        return curve_range(x[START] - y[START], x[INNER] - y[INNER], x[END] - y[END])
    return difference(range_of(a), range_of(b))


@kernel
def table_range(w: World, island: Island, index: int, order: int, argument: Enclosure) -> Range:
    """Its inner value, give or take how far it strays from that piece's polynomial. Sets the trial's `corner`."""
    table, values, reach = w.model.interpolants[index], argument.values, range_of(argument)
    stray = min(stray_of(w, table, order, reach.low, reach.high, values[INNER]), ENDLESS)
    share = first_corner(w, table, values[START], values[END]) if 0.0 < stray < ENDLESS else 0.0
    if share > 0.0 and not 0.0 < island.trial.corner < share:
        island.trial.corner = share
    span, piece = Range(math.nan, math.nan), piece_at(w, table, values[INNER] if math.isfinite(values[INNER]) else 0.0)
    for x in (argument.low, argument.high):
        span = hull(span, on_piece(w, table, piece, x, order))
    return Range(span.low - stray, span.high + stray)


@small
def gross_of(op: Op, node: Enclosure, a: Enclosure, b: Enclosure, c: Enclosure) -> float:
    """The size that a value would have if nothing in it cancelled, which sets its round-off.

    It is taken at the start, since too long a step can end anywhere.
    """
    if op == Op.SELECT:
        return b.gross if a.values[START] != 0.0 else c.gross
    if op == Op.MUL:
        return max(a.gross * abs(b.values[START]), b.gross * abs(a.values[START]), node.gross)
    if op == Op.DIV and abs(b.values[START]) > 0.0:
        return a.gross / abs(b.values[START])
    return a.gross + b.gross if op in (Op.ADD, Op.SUB) else a.gross if op == Op.NEG else node.gross


@kernel
def enclose(w: World, island: Island, index: int, jump: float, lever: float) -> float:
    """How far a formula may stray from what its readings show, times the `lever` that makes it a speed.

    Sets the trial's `by_state`, and its `speed_jumps` if a switch may change that speed by more than `jump`. Adds the
    formula's round-off to its `rounding`.
    """
    formula, by_state, switches = w.model.formulas[index], False, False
    if not formula.nonlinear:
        return 0.0
    for i in range(formula.first, formula.end):
        step, node = w.model.tape[i], w.scratch.enclosures[i]
        node.low = node.high = node.values[INNER] if math.isfinite(node.values[INNER]) else 0.0
        node.gross = abs(node.values[START]) if math.isfinite(node.values[START]) else 0.0
        node.moves = Op.INPUT < step.op < Op.ADD
        if step.op < Op.ADD:
            continue
        a, b, c = w.scratch.enclosures[step.a], w.scratch.enclosures[step.b], w.scratch.enclosures[step.c]
        node.moves, node.gross = a.moves or b.moves or c.moves, gross_of(step.op, node, a, b, c)
        if step.op == Op.SELECT:
            taken = b if a.low != 0.0 else c
            span = Range(taken.low, taken.high)
            if a.low != a.high:
                span = hull(hull(range_of(b), range_of(c).low), range_of(c).high)
        elif step.op == Op.TABLE:
            span = table_range(w, island, int(b.low), int(c.low), a)
            by_state, switches = by_state or (node.moves and span.low < span.high), switches or span.low < span.high
        elif step.op > Op.MUL and not is_resolved(step.op, range_of(a), range_of(b), gap_between(a, b)):
            span = image(step.op, range_of(a), range_of(b))
            by_state, switches = by_state or (node.moves and not is_smooth(step.op)), switches or is_branch(step.op)
        elif (a.low != a.high or b.low != b.high) and not Op.LT <= step.op <= Op.NE:
            span = image(step.op, Range(a.low, a.high), Range(b.low, b.high))
        else:
            continue
        if span.low < span.high:
            node.low, node.high = span.low, span.high
    spread, trial = w.scratch.enclosures[formula.end - 1].high - w.scratch.enclosures[formula.end - 1].low, island.trial
    if spread > 0.0:
        trial.by_state, trial.speed_jumps = (
            trial.by_state or by_state,
            trial.speed_jumps or (switches and lever * spread > jump),
        )
    trial.rounding = max(trial.rounding, ROUND_OFF * lever * min(w.scratch.enclosures[formula.end - 1].gross, ENDLESS))
    return lever * spread
