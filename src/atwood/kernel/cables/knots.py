"""Knots: an end or an eyelet that is drawn up to the next waypoint is held there, by a rough stop across the span."""

from atwood.kernel.cables.geometry import is_first
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward
from atwood.kernel.collide.contacts import release
from atwood.kernel.declare import kernel
from atwood.kernel.limits import SEAM
from atwood.kernel.records import NOTHING, BodyType, CoordinateKind
from atwood.kernel.vectors import left, length
from atwood.kernel.world import World

KNOT = 1e-3  # of the cable's size: the shortest span


@kernel
def aim_knots(w: World, cable: Cable) -> None:
    """Set each knot's constraints across the span that leaves its waypoint, or for the last the one that arrives."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING:
        end = onward(w, start)
        is_last = end.next == NOTHING
        has_knot = start.body != end.body and not (is_last and is_first(w, start))
        if start.knot != NOTHING:
            aim_knot(w, cable, start, end, start, has_knot and not is_last and start.sense * end.sense == 0)
        if is_last and end.knot != NOTHING:
            aim_knot(w, cable, start, end, end, has_knot)
        index = start.next
        while w.state.waypoints[index].lifted:
            if w.state.waypoints[index].knot != NOTHING:
                aim_knot(w, cable, start, end, w.state.waypoints[index], False)
            index = w.state.waypoints[index].next
        start = end


@kernel
def is_butting(w: World, load: Waypoint, wheel: Waypoint) -> bool:
    """Whether the body at a cable's end has been drawn against the wheel, which it would else be dragged over."""
    body = w.state.bodies[load.body]
    if not (
        wheel.named and wheel.sense != 0 and body.type == BodyType.FREE and (load.next == NOTHING or is_first(w, load))
    ):
        return False
    if length(load.centre - wheel.centre) > 2.0 * (body.size + abs(wheel.radius)):
        return False
    for i in range(w.state.progress.contacts):
        a, b = w.model.shapes[w.state.contacts[i].a].body, w.model.shapes[w.state.contacts[i].b].body
        if w.state.contacts[i].touching and (min(a, b), max(a, b)) == (
            min(load.body, wheel.body),
            max(load.body, wheel.body),
        ):
            return True
    return False


@kernel
def aim_knot(w: World, cable: Cable, start: Waypoint, end: Waypoint, owner: Waypoint, needed: bool) -> None:
    """Fit the three constraints of `owner`'s knot to a span, or turn them off if they are not `needed`."""
    stop, friction, rim = (
        w.state.constraints[owner.knot],
        w.state.constraints[owner.knot_friction],
        w.state.constraints[owner.knot_rim],
    )
    stop.state.broken, rim.state.broken = not needed, not needed or start.radius == end.radius
    if rim.state.broken:
        release(rim.state)
    if not needed:
        release(stop.state)
        return
    coordinate = stop.coordinate
    coordinate.a, coordinate.anchor_a, coordinate.b, coordinate.anchor_b = (
        end.body,
        end.anchor,
        start.body,
        start.anchor,
    )
    knot = KNOT * cable.size
    depth = knot if start.span > (1.0 - SEAM) * knot else 0.5 * knot
    stop.state.touching = stop.state.touching or is_butting(w, start, end) or is_butting(w, end, start)
    coordinate.axis, coordinate.offset = start.along, start.span if stop.state.touching else min(depth, start.span)
    friction.coordinate = rim.coordinate = coordinate
    friction.coordinate.axis = left(start.along)
    # An end that winds itself up comes in across its span, past that stop, and meets the wheel itself.
    rim.coordinate.kind = CoordinateKind.DISTANCE
    rim.coordinate.offset = length(complex(end.radius - start.radius, min(0.9 * knot, start.span)))
