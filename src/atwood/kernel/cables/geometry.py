"""Works out a whole cable's geometry and motion at the present poses, into its waypoints, for others to read."""

import math

from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import centre_of, onward, span_between, strand_end, velocity_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, cross, dot, left, scaled
from atwood.kernel.world import World

SHORTEST_SPAN = 1e-9  # of the cable's size: a shorter one's heading says nothing


@small
def is_whole(w: World, cable: Cable) -> bool:
    return not w.state.constraints[cable.constraint].state.broken


@kernel
def update_geometry(w: World, cable: Cable) -> None:
    """Write each waypoint's centre, velocity, span, wrap and distance along its strand."""
    start = holder = w.state.waypoints[cable.first]
    locate(w, start)
    heading = 0.0
    while start.next != NOTHING:
        end = onward(w, start)
        locate(w, end)
        span = span_between(w, start, end, False)
        start.along, end.arrival, start.span = span.along, span.along, span.length
        start.turning = cross(span.along, end.velocity - start.velocity) / max(span.length, SHORTEST_SPAN * cable.size)
        if start.body == end.body:
            start.turning = w.state.bodies[start.body].now.spin
        if is_first(w, start):
            start.arrival, start.wrap = span.along, 0.0
        elif start.sense == 0:
            start.wrap = abs(math.atan2(cross(start.arrival, span.along), dot(start.arrival, span.along)))
        else:
            start.wrap = start.sense * (span.heading - heading)
        start.distance = 0.0 if start.holds else start.distance + arc_of(start)
        end.distance = start.distance + span.length
        if end.holds:
            holder.reach, holder = end.distance, end
        start, heading = end, span.heading
    start.along, start.span, start.turning, start.wrap = start.arrival, 0.0, 0.0, 0.0


@small
def locate(w: World, point: Waypoint) -> None:
    point.arm = w.state.bodies[point.body].now.rotor * point.anchor
    point.centre, point.velocity = centre_of(w, point, False), velocity_of(w, point, False)


@small
def is_first(w: World, point: Waypoint) -> bool:
    return point.next == w.state.waypoints[w.model.cables[point.cable].first].next


@small
def arc_of(point: Waypoint) -> float:
    return abs(point.radius) * point.wrap


@small
def leaving(point: Waypoint) -> Vec:
    """Where its span starts."""
    return point.centre - scaled(left(point.along), point.radius)


@small
def arriving(point: Waypoint) -> Vec:
    return point.centre - scaled(left(point.arrival), point.radius)


@small
def centripetal(w: World, point: Waypoint) -> Vec:
    """The acceleration of its centre if its body's velocities were constant."""
    spin = w.state.bodies[point.body].now.spin
    return scaled(point.arm, -spin * spin)


@small
def span_bias(w: World, start: Waypoint, end: Waypoint) -> float:
    """The second derivative of what a span adds to the path, if no body accelerated."""
    return dot(start.along, centripetal(w, end) - centripetal(w, start)) + start.span * start.turning * start.turning


@kernel
def strand_bias(w: World, start: Waypoint) -> float:
    """The second derivative of a strand's stretch, if no body accelerated."""
    total = 0.0
    while True:
        end = onward(w, start)
        total += span_bias(w, start, end)
        if end.holds:
            return total
        start = end


@small
def is_drum(w: World, before: Waypoint, point: Waypoint) -> bool:
    """Whether an end is tied to the very wheel that the cable next passes round."""
    if point.next == NOTHING or point.radius == 0.0:
        return False
    after = onward(w, point)
    return (is_first(w, before) and before.body == point.body) or (after.next == NOTHING and after.body == point.body)


@small
def share_ahead(w: World, point: Waypoint) -> float:
    """The share of its arc that stretches with the strand that starts there. A drum's all goes with its tied end."""
    first = w.state.waypoints[w.model.cables[point.cable].first]
    if point.next == NOTHING or (point.body == first.body and point.next == onward(w, first).next):
        return 0.0
    is_wound = onward(w, point).next == NOTHING and onward(w, point).body == point.body
    return 1.0 if is_wound else 0.5 + w.state.constraints[point.strand].state.lean


@kernel
def free_length(w: World, start: Waypoint) -> float:
    """How much of a strand can stretch: a part of the arcs at its ends too, but nothing of a drum within it."""
    last = strand_end(w, start)
    total = start.reach + share_ahead(w, start) * arc_of(start) + (1.0 - share_ahead(w, last)) * arc_of(last)
    while True:
        end = onward(w, start)
        if end.holds:
            return total
        total -= arc_of(end) if is_drum(w, start, end) else 0.0
        start = end


@kernel
def path_length(w: World, cable: Cable, wound_only: bool) -> float:
    """The length of the spans and arcs, or only of what is wound on drums."""
    update_geometry(w, cable)
    start, total = w.state.waypoints[cable.first], 0.0
    while start.next != NOTHING:
        end = onward(w, start)
        total += (0.0 if wound_only else start.span) + (
            arc_of(end) if is_drum(w, start, end) or not wound_only else 0.0
        )
        start = end
    return total
