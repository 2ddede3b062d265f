"""Motors and cylinders that follow a position, which is a formula of time.

Each is a velocity constraint whose speed is that formula's derivative. Its drift takes the formula's chord in place of
the mean of two speeds, so that no error adds up. One with a limit slips as a clutch does, and does not make up for it.
"""

import math

from atwood.kernel.coordinates import is_distance
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ANGLE_STRAIN, ROUND_OFF, TORN
from atwood.kernel.records import NOTHING, Constraint
from atwood.kernel.report import fail
from atwood.kernel.scratch import Island
from atwood.kernel.tape import evaluate
from atwood.kernel.vectors import clamp
from atwood.kernel.world import Status, World, constraint_at


@small
def position_and_speed(w: World, constraint: Constraint, time: float) -> tuple[float, float]:
    now, w.scratch.time = w.scratch.time, time
    position, speed = evaluate(w, constraint.formula - 1), evaluate(w, constraint.formula)
    w.scratch.time = now
    return position, speed


@kernel
def closing_rate(w: World, island: Island, index: int, value: float, rounding: float) -> float:
    """The mean rate for a drift, from the coordinate's value at its start and the round-off in that."""
    constraint = w.state.constraints[index]
    start, first_speed = position_and_speed(w, constraint, island.time)
    end, last_speed = position_and_speed(w, constraint, island.end_time)
    if is_distance(constraint.coordinate) and end + constraint.coordinate.offset <= 0.0:
        fail(w, Status.SHRUNK, index, NOTHING)
    chord, mean = (end - start) / island.h, 0.5 * (first_speed + last_speed)
    rounding += ROUND_OFF * (abs(end) + abs(mean * island.time))
    rate = chord if abs(chord - mean) * island.h > 4.0 * rounding else mean
    if island.is_short or constraint.limit < math.inf:
        return rate
    lead, spare = value - start, ANGLE_STRAIN * rounding
    closing = (clamp(lead, -spare, spare) - lead) / island.h
    island.trial.residual = max(island.trial.residual, 0.125 * abs(closing))  # it is no part of the motion
    return rate + closing


@kernel
def refuse_jumps(w: World, island: Island) -> None:
    """Fail if a position has gone further in the interval than its speeds explain."""
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if constraint.follows and not constraint.state.broken:
            start, first_speed = position_and_speed(w, constraint, island.time)
            end, last_speed = position_and_speed(w, constraint, island.end_time)
            if abs(end - start) - 2.0 * island.h * max(abs(first_speed), abs(last_speed)) > TORN * constraint.size:
                fail(w, Status.TORN, w.scratch.island_constraints[i], NOTHING)
