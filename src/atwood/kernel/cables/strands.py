"""The geometry of spans, and the coordinate of a strand: the spans between two waypoints that hold the cable.

A span leaves one circle and meets the next along their common tangent e. With d between the centres and Δr between
the signed radii, d = ℓ·e + Δr·left(e). An arc is its radius times the difference of two headings α, so each span adds
ℓ - Δr·α to the path, and the gradient of that with respect to d is just e.

Without mass, the coordinate is the slack. With mass there are two, the gaps from the sag to its stops (sags.py), and
`axis` is 1 for the lower one and -1 for the upper.
"""

import math
from typing import NamedTuple

from atwood.kernel.cables.catenary import SHORTEST_LEVER, depth_of
from atwood.kernel.cables.records import Waypoint
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import NOTHING, BodyType, Coordinate, Motion
from atwood.kernel.vectors import Vec, cross, direction, dot, left, rotor_of, scaled, taxicab
from atwood.kernel.world import World


class Span(NamedTuple):
    along: Vec
    length: float
    heading: float


@kernel
def tangent(between: Vec, step: float, near: float) -> Span:
    """The span between circles whose centres are so far apart and whose radii differ by `step`, headed nearest `near`.

    Circles that have no such tangent get the one that they had when they last did: of no length.
    """
    length = math.sqrt(max(dot(between, between) - step * step, 0.0))
    if between == 0j:
        return Span(rotor_of(near), 0.0, near)
    along = direction(between * complex(length, -step))
    return Span(along, length, unwrapped(math.atan2(along.imag, along.real), near))


@small
def unwrapped(angle: float, near: float) -> float:
    return angle if abs(near - angle) < 3.0 else angle + math.tau * math.floor((near - angle) / math.tau + 0.5)


@small
def onward(w: World, point: Waypoint) -> Waypoint:
    """The next waypoint that the cable lies on."""
    following = w.state.waypoints[point.next]
    while following.lifted:
        following = w.state.waypoints[following.next]
    return following


@small
def downwards(w: World) -> Vec:
    return direction(w.model.gravity) if w.model.gravity != 0j else 0j


@small
def motion_of(w: World, index: int, earlier: bool) -> Motion:
    """A body's motion now, or at the start of the interval."""
    body = w.state.bodies[index]
    return body.start if earlier and body.type != BodyType.FIXED else body.now


@small
def centre_of(w: World, point: Waypoint, earlier: bool) -> Vec:
    motion = motion_of(w, point.body, earlier)
    return motion.position + motion.rotor * point.anchor


@small
def velocity_of(w: World, point: Waypoint, earlier: bool) -> Vec:
    motion = motion_of(w, point.body, earlier)
    return motion.velocity + scaled(left(motion.rotor * point.anchor), motion.spin)


@small
def frame_angle(w: World, start: Waypoint, end: Waypoint, earlier: bool) -> float:
    """What a span's heading is kept from. One that stays on a drum may turn any amount in a interval."""
    return motion_of(w, start.body, earlier).angle if start.body == end.body else 0.0


@kernel
def span_between(w: World, start: Waypoint, end: Waypoint, earlier: bool) -> Span:
    """The span between two waypoints, now or at the interval's start. It is cached in `start.tangent`."""
    between = centre_of(w, end, earlier) - centre_of(w, start, earlier)
    kept, step, near = start.tangent, end.radius - start.radius, start.heading + frame_angle(w, start, end, earlier)
    if between == 0j:
        return tangent(between, step, near)
    if between != kept.between or step != kept.step:
        kept.between, kept.step = between, step
        kept.along, kept.length, kept.heading = tangent(between, step, 0.0)
    return Span(kept.along, kept.length, unwrapped(kept.heading, near))


@small
def passed(w: World, point: Waypoint, earlier: bool) -> float:
    """How much cable has gone past a waypoint that holds it."""
    slipped = (
        0.0 if point.feed == NOTHING else w.state.bodies[point.feed].size * motion_of(w, point.feed, earlier).angle
    )
    angle = motion_of(w, point.body, earlier).angle
    return point.radius * (angle - point.mean_lag * (angle - w.state.bodies[point.body].start.angle)) + slipped


@small
def lever_of(point: Waypoint) -> float:
    """How much cable a waypoint passes as its body turns by a radian."""
    return point.radius * (1.0 - point.lag)


@small
def passing(w: World, point: Waypoint, earlier: bool) -> float:
    """The speed at which cable goes past a waypoint that holds it."""
    slip = 0.0 if point.feed == NOTHING else w.state.bodies[point.feed].size * motion_of(w, point.feed, earlier).spin
    return lever_of(point) * motion_of(w, point.body, earlier).spin + slip


@kernel
def slack_of(w: World, start: Waypoint, earlier: bool) -> float:
    """The slack of the strand that starts at a waypoint; negative if it is stretched."""
    total, offset = passed(w, start, earlier), w.state.constraints[start.strand].coordinate.offset
    while True:
        end = onward(w, start)
        span = span_between(w, start, end, earlier)
        total -= span.length - (end.radius - start.radius) * span.heading
        if end.holds:
            return total - passed(w, end, earlier) - offset
        start = end


@kernel
def slack_rate(w: World, start: Waypoint, earlier: bool) -> float:
    """The rate of that at the present poses, with the present velocities or those of the interval's start."""
    total = passing(w, start, earlier)
    while True:
        end = onward(w, start)
        along = span_between(w, start, end, False).along
        total -= dot(along, velocity_of(w, end, earlier) - velocity_of(w, start, earlier))
        if end.holds:
            return total - passing(w, end, earlier)
        start = end


@kernel
def sag_depth(w: World, start: Waypoint) -> tuple[float, float]:
    """How deep a heavy strand can sag, and the derivative of that by its slack."""
    slack = slack_of(w, start, False) + w.state.bodies[start.sag_body].now.position.imag
    down, size, total, slope = downwards(w), w.model.cables[start.cable].size, 0.0, 0.0
    point = start
    while True:
        end = onward(w, point)
        span = span_between(w, point, end, False)
        depth = depth_of(scaled(span.along, span.length), point.portion * slack, down, size)
        total, slope = total + point.portion * depth.value, slope + point.portion * point.portion * depth.by_slack
        if end.holds:
            return (1.0 + start.excess) * total, (1.0 + start.excess) * slope
        point = end


@kernel
def depth_rate(w: World, start: Waypoint, earlier: bool) -> float:
    """The rate of that depth, as `slack_rate` is of the slack."""
    slack = slack_of(w, start, False) + w.state.bodies[start.sag_body].now.position.imag
    loosens = slack_rate(w, start, earlier) + motion_of(w, start.sag_body, earlier).velocity.imag
    down, size, total = downwards(w), w.model.cables[start.cable].size, 0.0
    point = start
    while True:
        end = onward(w, point)
        span, moves = span_between(w, point, end, False), velocity_of(w, end, earlier) - velocity_of(w, point, earlier)
        if span.length > SHORTEST_LEVER * size:
            moves += scaled(span.along, (end.radius - point.radius) * cross(span.along, moves) / span.length)
        depth = depth_of(scaled(span.along, span.length), point.portion * slack, down, size)
        total += point.portion * (dot(depth.by_chord, moves) + depth.by_slack * point.portion * loosens)
        if end.holds:
            return (1.0 + start.excess) * total
        point = end


@kernel
def strand_value(w: World, coordinate: Coordinate) -> float:
    start = w.state.waypoints[coordinate.waypoint]
    if coordinate.axis == 0j:
        return slack_of(w, start, False)
    return sag_depth(w, start)[0] - dot(coordinate.axis, w.state.bodies[start.sag_body].now.position)


@kernel
def strand_rate(w: World, coordinate: Coordinate, earlier: bool) -> float:
    start = w.state.waypoints[coordinate.waypoint]
    if coordinate.axis == 0j:
        return slack_rate(w, start, earlier)
    return depth_rate(w, start, earlier) - dot(coordinate.axis, motion_of(w, start.sag_body, earlier).velocity)


@small
def strand_leverage(w: World, coordinate: Coordinate) -> float:
    """The strand's mean tension, for each newton on this coordinate."""
    return 1.0 if coordinate.axis == 0j else sag_depth(w, w.state.waypoints[coordinate.waypoint])[1]


@kernel
def strand_noise(w: World, coordinate: Coordinate) -> float:
    """The round-off in its value."""
    start = w.state.waypoints[coordinate.waypoint]
    total = abs(w.state.constraints[start.strand].coordinate.offset) + abs(passed(w, start, False))
    while True:
        end = onward(w, start)
        total += taxicab(centre_of(w, start, False)) + taxicab(centre_of(w, end, False))
        heading = start.heading + frame_angle(w, start, end, False)
        total += (abs(start.radius) + abs(end.radius)) * (2.0 + abs(heading))
        if end.holds:
            return ROUND_OFF * (total + abs(passed(w, end, False))) * strand_leverage(w, coordinate)
        start = end


@small
def strand_end(w: World, start: Waypoint) -> Waypoint:
    end = onward(w, start)
    while not end.holds:
        end = onward(w, end)
    return end
