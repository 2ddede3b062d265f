"""Finds a circle or a corner that a span has met during the interval."""

from atwood.kernel.cables.bodies import distance_to_span
from atwood.kernel.cables.geometry import leaving
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import centre_of, motion_of, onward, span_between
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF, TOUCH
from atwood.kernel.records import NOTHING, Shape
from atwood.kernel.vectors import Vec, cross, dot, left, length, scaled, taxicab
from atwood.kernel.world import World

FLAT = 0.1  # rad: a corner whose edge runs further than this to the other side is being crossed, not met


@kernel
def find_catch(w: World, cable: Cable) -> bool:
    """Whether an updated cable has sunk into something that it can catch on. Writes the deepest in `scratch.catch`."""
    w.scratch.catch.depth, index = 0.0, cable.first
    while w.state.waypoints[index].next != NOTHING:
        start = w.state.waypoints[index]
        following = start.next
        while w.state.waypoints[following].lifted:
            wheel = w.state.waypoints[following]
            if offer(w, cable, index, wheel.body, wheel.anchor, abs(wheel.radius), 0):
                w.scratch.catch.lifted = following
            following = wheel.next
        for i in range(cable.first_near, cable.end_near):
            offer_shape(w, cable, index, w.model.shapes[w.scratch.nearby[i]])
        index = following
    return w.scratch.catch.depth > 0.0


@kernel
def offer_shape(w: World, cable: Cable, index: int, shape: Shape) -> None:
    """Offer each corner of a shape, or its circle, as a catch for one span."""
    along, rotor = w.state.waypoints[index].along, w.state.bodies[shape.body].now.rotor
    for corner in range(shape.count):
        point, sense = w.model.vertices[shape.first + corner].point, 0
        if shape.count > 1:
            ahead = rotor * (w.model.vertices[shape.first + (corner + 1) % shape.count].point - point)
            behind = rotor * (w.model.vertices[shape.first + (corner + shape.count - 1) % shape.count].point - point)
            first, second = cross(along, ahead) / length(ahead), cross(along, behind) / length(behind)
            sense = 1 if first + second > 0.0 else -1
            if min(sense * first, sense * second) < -FLAT:
                continue
        if offer(w, cable, index, shape.body, point, shape.radius, sense):
            w.scratch.catch.lifted, w.scratch.catch.corner = NOTHING, shape.corner + corner


@kernel
def offer(w: World, cable: Cable, index: int, body: int, anchor: Vec, radius: float, sense: int) -> bool:
    """Take a circle that was clear of a span and now cuts it, if it is the deepest yet. `sense` 0: from either side."""
    start = w.state.waypoints[index]
    end, now, before = onward(w, start), w.state.bodies[body].now, motion_of(w, body, True)
    offset = now.position + now.rotor * anchor - leaving(start)
    tolerance = TOUCH * (radius if radius > 0.0 else cable.size) + 16.0 * ROUND_OFF * taxicab(now.position + offset)
    place = dot(start.along, offset)
    if not tolerance < place < start.span - tolerance:
        return False
    span = span_between(w, start, end, True)
    earlier = (
        before.position + before.rotor * anchor - centre_of(w, start, True) + scaled(left(span.along), start.radius)
    )
    if sense == 0:
        sense = 1 if cross(span.along, earlier) > 0.0 else -1
    depth, catch = radius - sense * cross(start.along, offset), w.scratch.catch
    if depth <= catch.depth + tolerance or sense * cross(span.along, earlier) < -4.0 * tolerance:
        return False
    if distance_to_span(earlier, span.along, span.length) < radius - 4.0 * tolerance:
        return False
    catch.depth, catch.after, catch.place = depth, index, place
    catch.body, catch.anchor, catch.radius, catch.sense = body, anchor, sense * radius, sense
    return True


@small
def place_along(w: World, start: Waypoint, point: Waypoint) -> float:
    return dot(start.along, centre_of(w, point, False) - leaving(start))
