"""Sums a gradient over an updated cable's bodies, in `per_body`. Whoever reads a sum clears it."""

from atwood.kernel.cables.rates import Rate
from atwood.kernel.cables.records import Waypoint
from atwood.kernel.cables.strands import lever_of, onward, strand_end
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.scratch import BodyScratch
from atwood.kernel.vectors import Vec, cross, scaled
from atwood.kernel.world import World


@small
def add_centre(w: World, point: Waypoint, along: Vec) -> None:
    """The velocity of a waypoint's centre, along a vector."""
    if w.state.bodies[point.body].type != BodyType.FIXED:
        w.scratch.per_body[point.body].force += along
        w.scratch.per_body[point.body].torque += cross(point.arm, along)


@small
def add_passing(w: World, point: Waypoint, amount: float) -> None:
    if w.state.bodies[point.body].type != BodyType.FIXED:
        w.scratch.per_body[point.body].torque += amount * lever_of(point)
    if point.feed != NOTHING:
        w.scratch.per_body[point.feed].torque += amount * w.state.bodies[point.feed].size


@kernel
def add_even_flow(w: World, start: Waypoint, until: Waypoint, amount: float) -> None:
    """The cable's speed past a waypoint, if the strand from `start` to there did not stretch."""
    add_passing(w, start, amount)
    while start.next != until.next:
        end = onward(w, start)
        add_centre(w, start, scaled(start.along, amount))
        add_centre(w, end, scaled(start.along, -amount))
        start = end


@kernel
def add_slack(w: World, start: Waypoint, amount: float) -> None:
    """The rate of a strand's slack."""
    end = strand_end(w, start)
    add_even_flow(w, start, end, amount)
    add_passing(w, end, -amount)


@kernel
def add_flow(w: World, point: Waypoint, amount: float) -> None:
    """A heavy cable's speed past a waypoint."""
    if point.holds:
        add_passing(w, point, amount)
    elif amount != 0.0:
        add_even_flow(w, w.state.waypoints[point.holder], point, amount)
        add_slack(w, w.state.waypoints[point.holder], -amount * point.share)


@kernel
def add_rate(w: World, point: Waypoint, rate: Rate, amount: float) -> None:
    """A speed of a waypoint's span."""
    end = onward(w, point)
    add_centre(w, point, scaled(rate.near, amount))
    add_centre(w, end, scaled(rate.far, amount))
    add_flow(w, point, amount * rate.start)
    add_flow(w, end, amount * rate.end)
    w.scratch.per_body[w.state.waypoints[point.holder].sag_body].force += scaled(rate.sag, amount)


@small
def take(scratch: BodyScratch) -> tuple[Vec, float]:
    pull, torque = scratch.force, scratch.torque
    scratch.force, scratch.torque = 0j, 0.0
    return pull, torque
