"""Lists the bodies that each cable may act on in this substep, which must share an island, and the shapes near it."""

from atwood.kernel.cables.geometry import is_whole, leaving, update_geometry
from atwood.kernel.cables.lumps import LUMPS
from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.strands import onward
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import MAX_CATCHES
from atwood.kernel.records import NOTHING, Audience, BodyType, Shape
from atwood.kernel.vectors import Vec, clamp, dot, length, scaled
from atwood.kernel.world import World


@kernel
def collect_cable_bodies(w: World) -> bool:
    """List every cable's bodies and nearby shapes, and count its rows. False: a table is full."""
    required, spare = w.io.required, 0
    required.cable_bodies = required.nearby = required.waypoints = 0
    for i in range(len(w.model.cables)):
        cable = w.model.cables[i]
        first, end, rows = cable.first_body, cable.end_body, cable.rows
        cable.catches = MAX_CATCHES if cable.wraps else 0
        points = list_cable_bodies(w, cable)
        cable.rows = LUMPS * (points + cable.catches) if cable.density > 0.0 else 0
        required.waypoints, spare = required.waypoints + points, spare + cable.catches
        w.scratch.islands_valid = w.scratch.islands_valid and (first, end, rows) == (
            cable.first_body,
            cable.end_body,
            cable.rows,
        )
    required.waypoints += spare
    fits = (
        required.waypoints <= len(w.state.waypoints)
        and required.cable_bodies <= len(w.scratch.cable_bodies)
        and required.nearby <= len(w.scratch.nearby)
    )
    w.scratch.islands_valid = w.scratch.islands_valid and fits
    return fits


@kernel
def list_cable_bodies(w: World, cable: Cable) -> int:
    """List one cable's bodies and nearby shapes, and return its number of waypoints."""
    w.scratch.stamp += 1
    cable.first_body, cable.first_near = w.io.required.cable_bodies, w.io.required.nearby
    add_cable_body(w, cable.hub)
    index, points, reach = cable.first, 0, 0.0
    while index != NOTHING:
        point = w.state.waypoints[index]
        add_cable_body(w, point.body)
        add_cable_body(w, cable.hub if point.feed == NOTHING else point.feed)
        add_cable_body(w, cable.hub if point.sag_body == NOTHING else point.sag_body)
        turning = (
            2.0
            * w.state.progress.span
            * w.model.substep
            * abs(w.state.bodies[point.body].now.spin)
            * length(point.anchor)
        )
        index, points, reach = point.next, points + 1, max(reach, w.scratch.per_body[point.body].margin + turning)
    if cable.wraps and is_whole(w, cable):
        update_geometry(w, cable)
        for i in range(len(w.model.shapes)):
            if is_near(w, cable, w.model.shapes[i], reach):
                add_cable_body(w, w.model.shapes[i].body)
                if w.io.required.nearby < len(w.scratch.nearby):
                    w.scratch.nearby[w.io.required.nearby] = i
                w.io.required.nearby += 1
    cable.end_body, cable.end_near = w.io.required.cable_bodies, w.io.required.nearby
    return points


@small
def add_cable_body(w: World, body: int) -> None:
    """Append a body that can move to `cable_bodies`, once for each cable."""
    if w.state.bodies[body].type == BodyType.FIXED or w.scratch.per_body[body].mark == w.scratch.stamp:
        return
    w.scratch.per_body[body].mark = w.scratch.stamp
    if w.io.required.cable_bodies < len(w.scratch.cable_bodies):
        w.scratch.islands_valid = w.scratch.islands_valid and w.scratch.cable_bodies[w.io.required.cable_bodies] == body
        w.scratch.cable_bodies[w.io.required.cable_bodies] = body
    w.io.required.cable_bodies += 1


@small
def distance_to_span(offset: Vec, along: Vec, span: float) -> float:
    """Of a point at an offset from the span's start."""
    return length(offset - scaled(along, clamp(dot(offset, along), 0.0, span)))


@kernel
def is_near(w: World, cable: Cable, shape: Shape, reach: float) -> bool:
    """Whether a span may meet a shape in this macro step."""
    body = w.state.bodies[shape.body]
    if (
        shape.plane
        or shape.ring_slot > 0
        or shape.audience == Audience.ROPES
        or body.massless
        or body.segment.length > 0.0
    ):
        return False
    point, margin = w.state.waypoints[cable.first], 1.02 * shape.size + reach + w.scratch.per_body[shape.body].margin
    while point.next != NOTHING:
        if distance_to_span(body.now.position - leaving(point), point.along, point.span) <= margin:
            return True
        point = onward(w, point)
    return False
