"""Keeps a limp rope from pushing.

Rigid links in a straight line would stand as a column. So the end of each link may slide along the next, by up to twice
that one's length, where it has come out on the far side. Each link then holds as a piece of string would. The row along
the link is in every solve, and its bounds say which way it may act.
"""

import math

from atwood.kernel.coordinates import Jacobian, rate_of, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.jacobians import duration_of
from atwood.kernel.limits import SEAM, SLOW, STRAIN, TOUCH
from atwood.kernel.records import Constraint, Law
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World


@kernel
def strain_of(w: World, constraint: Constraint) -> float:
    """A coordinate's value beyond its play."""
    gap = value(w, constraint.coordinate)
    return gap - clamp(gap, 0.0, constraint.play)


@small
def pull_of(constraint: Constraint, gap: float, force: float) -> float:
    """What is left of a spring's force, if it has play and can only pull."""
    if constraint.play == 0.0:
        return force
    return max(force, 0.0) if gap <= 0.5 * constraint.play else min(force + constraint.stiffness * constraint.play, 0.0)


@kernel
def bound_link(w: World, island: Island, row: Row, constraint: Constraint, jacobian: Jacobian) -> None:
    """Let a row that has been aimed act only at the end of its play that it is nearer to."""
    play = constraint.play
    speed, is_drift = rate_of(w, constraint.coordinate, jacobian), island.stage == Stage.DRIFT
    sense = 1 if jacobian.value + (island.h * speed if is_drift else 0.0) <= 0.5 * play else -1
    room, most = jacobian.value if sense > 0 else play - jacobian.value, math.inf
    is_opening = island.stage == Stage.FORCES and sense * speed > SLOW * constraint.size
    if constraint.law == Law.COMPLIANT:
        shift = 0.0 if sense > 0 else row.compliance * duration_of(island) * constraint.stiffness * play
        row.closing, row.target = row.closing + shift, row.target + shift
    elif is_drift and room > (TOUCH * constraint.size if island.is_short else STRAIN * row.least_bend * island.h):
        row.closing = -sense * room / island.h
    elif not is_drift and (room > SEAM * constraint.size or is_opening):
        most = 0.0
    if constraint.law == Law.EQUALITY and constraint.breakable.strength > 0.0 and island.stage <= Stage.KICK:
        # Each of the step's two stages may add half of the impulse that would break it.
        strength = constraint.breakable.strength
        steady = min(abs(constraint.state.force), strength) * duration_of(island)
        most = min(most, steady + 0.5 * strength * w.model.impact_duration)
    row.low, row.high = (0.0, most) if sense > 0 else (-most, 0.0)
    row.impulse = clamp(row.impulse, row.low, row.high)
    row.slip = 0 if sense > 0 else 1  # or a pass would take it for friction that starts stuck
    row.at_bound = 0 if row.at_bound == 0 and most > 0.0 else -sense


@small
def has_given_way(w: World, constraint: Constraint) -> bool:
    """Whether a jerk has asked for more impulse than a link can pass on."""
    if constraint.play == 0.0 or constraint.law != Law.EQUALITY:
        return False
    gap, least = value(w, constraint.coordinate), SEAM * constraint.size
    room, sense = (gap, 1) if gap <= 0.5 * constraint.play else (constraint.play - gap, -1)
    return room < -least or (room <= least and constraint.state.at_bound == sense)
