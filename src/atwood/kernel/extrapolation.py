"""Richardson extrapolation, which both raises the order and measures the error (Gragg, Bulirsch and Stoer's method).

Row k of the tableau crosses the interval in k RATTLE steps. RATTLE is symmetric, so its error is a series in h², and
each row cancels one more term. The last correction is the measured error. No step runs backwards, so stops and
friction need no special care. The result leaves the constraints by less than its error, and the next step closes that.
"""

import math

from atwood.kernel.accuracy import allowance, is_followed, size_of
from atwood.kernel.coordinates import is_strand
from atwood.kernel.copies import undo
from atwood.kernel.declare import kernel, small
from atwood.kernel.events import has_changed_contact_state, refit_stops
from atwood.kernel.jacobians import is_implicit
from atwood.kernel.limits import MAX_ROWS, ROWS_AMONG_EVENTS
from atwood.kernel.machines import creep
from atwood.kernel.paths import drive_island, first_driven, move
from atwood.kernel.rattle import drift, kick
from atwood.kernel.records import NOTHING
from atwood.kernel.report import time_at
from atwood.kernel.rows import store_warm_start
from atwood.kernel.scratch import Island
from atwood.kernel.switches import restart_shares, sweep_switches
from atwood.kernel.variables import extrapolate_variables, has_variables, restart_variables
from atwood.kernel.vectors import Vec
from atwood.kernel.world import World, constraint_at, member

# The state vector has, for each body, its mean velocity and its last one, each as (x, y, angle); then one number for
# each joint's constraint. The row in progress lies first in `tableau`, and the latest entry of each column follows.
PER_BODY = 6
UNSTABLE = 0.1  # of the scale: a larger error tells nothing of the right length
SLIGHT = 1e-3  # of the scale
INNER = 1e-2  # what the error of a cable's stretch counts for: where that matters, it shows in the bodies' own errors
STALL = 0.03  # of the last correction


@small
def is_symmetric(island: Island) -> bool:
    return island.symmetric and not (is_implicit(island) or island.on_switch)


@small
def most_rows(w: World, island: Island) -> int:
    """More digits are worth a higher order. But events are sought along one step, which must stay near the path."""
    rows = max(int(0.5 - 0.5 * math.log10(w.model.tolerance)), 2)
    is_limited = island.eventful and not is_implicit(island)
    needs_more = not is_symmetric(island) or (island.has_loads and island.first_cable != NOTHING)  # such a cable rings
    return min(rows, ROWS_AMONG_EVENTS + needs_more if is_limited else MAX_ROWS)


@small
def order_of(island: Island, rows: int) -> int:
    """The power of the length that the measured error grows with."""
    return max(2 * rows - 1 if is_symmetric(island) else rows, 2)


@small
def tolerance_at(w: World, island: Island, rows: int) -> float:
    """The first correction grows as h³, and the error of its result as h⁵. Allow for half of that difference.

    The same serves at every row of a step that is not symmetric, where a row gains only one order. An interval that
    spans substeps gets no such allowance, so that saving time costs no accuracy. By default it comes to 1e-8.
    """
    if is_implicit(island):  # a stiff load magnifies an error of speed into one of force
        return w.model.tolerance / island.trial.stiffness
    if island.on_switch:  # the motion must keep within its band
        return w.model.tolerance
    is_allowed = rows == 2 and island.control.end - island.control.done <= 1.0
    return (
        max(w.model.tolerance**0.75 / 3.0, w.model.tolerance)
        if is_allowed or not is_symmetric(island)
        else w.model.tolerance
    )


@small
def state_length(island: Island) -> int:
    constraints = island.end_joint - island.first_constraint if island.first_cable != NOTHING else 0
    return PER_BODY * (island.end_node - island.first_node) + constraints


@kernel
def extrapolate(w: World, island: Island) -> bool:
    """Add rows until the error is within the tolerance, or plainly will not be. False: one of them was not smooth."""
    trial, most, interval = island.trial, most_rows(w, island), island.h
    correction = share = math.inf
    power = 2.0 if is_symmetric(island) else 1.0
    add_means(w, island, 0)
    add_row(w, island, 1)
    if has_variables(island):
        extrapolate_variables(w, island, 1, power)
    for rows in range(2, most + 1):
        if not cross_in_steps(w, island, rows):
            return False
        add_row(w, island, rows)
        last, correction = correction, last_correction(w, island, rows)
        trial.rows, trial.error = rows, correction / allowance(island, tolerance_at(w, island, rows))
        trial.stalled, gain = STALL * last < correction < SLIGHT * trial.scale, correction / last
        if has_variables(island):
            earlier, share = share, extrapolate_variables(w, island, rows, power)
            if share > trial.error * tolerance_at(w, island, rows):
                trial.error, trial.stalled, gain = share / tolerance_at(w, island, rows), False, share / earlier
        if trial.error <= 1.0:
            break
        if not (correction <= UNSTABLE * trial.scale and trial.error < math.inf):
            trial.error = math.inf
            break
        forecast = trial.error * math.pow(0.7 * gain, most - rows) if rows > 2 else 0.0
        if forecast > 1.0:
            trial.error, trial.rows = forecast, most
            break
    island.time, island.h = time_at(w, island.control.done), interval
    take_state(w, island)
    return not trial.error <= 1.0 or refit_stops(w, island)


@kernel
def cross_in_steps(w: World, island: Island, count: int) -> bool:
    """Go back to the interval's start, and cross it in equal steps. False: a solve failed, or friction changed."""
    control = island.control
    undo(w, island)
    restart_shares(w, island)
    length = (control.end - control.done) / count
    island.h, island.end_time = length * w.model.substep, island.time
    for number in range(count):
        is_last = number == count - 1
        island.time = island.end_time
        island.end_time = time_at(w, control.end if is_last else control.done + (number + 1) * length)
        if number > 0:
            drive_island(w, island, island.time)
            for i in range(island.first_member, island.end_member):
                member(w, i).start = member(w, i).now
            restart_variables(w, island)
            if island.on_switch:
                sweep_switches(w, island, True, False)
        # Unless forces depend on velocity, a kick and the next drift are one drift of twice the impulse.
        island.merged = number > 0 and not island.velocity_dependent
        solved = drift(w, island)
        store_warm_start(w, island, not island.is_short)
        island.merged = False
        add_means(w, island, number)
        creep(w, island)
        if is_last or island.velocity_dependent:
            solved = solved and kick(w, island, not island.is_short)
        if not solved or (island.eventful and has_changed_contact_state(w, island)):
            return False
    return True


@small
def add_means(w: World, island: Island, earlier: int) -> None:
    """Sum the steps' mean velocities, which keeps the digits that a difference of positions would lose."""
    at = 0
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        for value in (body.mean_velocity.real, body.mean_velocity.imag, body.mean_spin):
            w.scratch.tableau[at], at = value + (w.scratch.tableau[at] if earlier > 0 else 0.0), at + 1
        at += 3


@kernel
def add_row(w: World, island: Island, row: int) -> None:
    """Complete the state vector, and add it to the tableau by Neville's rule."""
    tableau, count, at = w.scratch.tableau, state_length(island), 0
    for i in range(island.first_member, first_driven(island)):
        now = member(w, i).now
        for k in range(3):
            tableau[at + k] /= row
        tableau[at + 3], tableau[at + 4], tableau[at + 5] = now.velocity.real, now.velocity.imag, now.spin
        at += PER_BODY
    for i in range(count - at):
        tableau[at + i] = constraint_at(w, island.first_constraint + i).coordinate.offset
    for column in range(1, row + 1):
        ratio = row / (row - column) if column < row else math.inf
        weight = 1.0 / ((ratio * ratio if is_symmetric(island) else ratio) - 1.0)
        for i in range(count):
            earlier, tableau[column * count + i] = tableau[column * count + i], tableau[i]
            if column < row:
                tableau[i] += weight * (tableau[i] - earlier)


@small
def vector_at(w: World, at: int) -> Vec:
    return complex(w.scratch.tableau[at], w.scratch.tableau[at + 1])


@kernel
def last_correction(w: World, island: Island, rows: int) -> float:
    """Its largest component, as a speed. That of a position counts over the motion's own time, not the interval."""
    count, worst, total = state_length(island), 0.0, 0.0
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        for offset in range(0, PER_BODY if is_followed(body) else 0, 3):
            best = PER_BODY * (i - island.first_member) + offset
            other = best + (rows - 1) * count
            change = vector_at(w, best) - vector_at(w, other)
            change = complex(change.real, INNER * change.imag) if body.inner else change
            error = size_of(body, change, w.scratch.tableau[best + 2] - w.scratch.tableau[other + 2])
            worst, total = max(worst, error * (1.0 if offset else island.trial.phase)), total + error
    return worst if math.isfinite(total) else math.inf


@kernel
def take_state(w: World, island: Island) -> None:
    """Give the island the extrapolated state, as if it had come there in one step."""
    at = 0
    for i in range(island.first_member, island.end_member):
        body = member(w, i)
        body.start = w.kept.bodies[w.scratch.members[i]].now
        if i < first_driven(island):
            body.mean_velocity, body.mean_spin = vector_at(w, at), w.scratch.tableau[at + 2]
            move(body, island.h, body.mean_velocity, body.mean_spin)
            body.now.velocity, body.now.spin, at = vector_at(w, at + 3), w.scratch.tableau[at + 5], at + PER_BODY
    for i in range(state_length(island) - at):
        coordinate = constraint_at(w, island.first_constraint + i).coordinate
        if is_strand(coordinate):  # its unstretched length changes as wheels carry stretched cable into it
            coordinate.offset = w.scratch.tableau[at + i]
