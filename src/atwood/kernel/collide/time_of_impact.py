"""The time of impact: when, within a interval, a stop closes or two shapes first meet. Times are fractions of it."""

from atwood.kernel.collide.manifold import collide, separation_along
from atwood.kernel.coordinates import is_strand, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import SEAM
from atwood.kernel.paths import follow, place
from atwood.kernel.records import BodyType, Contact, Coordinate
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, member

NEVER = 2.0
BISECTIONS = 60
MAX_AXES = 40
SINK = 0.25  # a landing is aimed this share of the tolerance below zero, so that it is sure to touch,
WINDOW = 0.01  # and found to within this share either way: one that sank deeper at each bounce would gain energy


@small
def follow_pair(w: World, a: int, b: int, h: float, fraction: float) -> None:
    """Put two bodies a fraction of the way along their paths."""
    for body in (w.state.bodies[a], w.state.bodies[b]):
        if body.type != BodyType.FIXED:
            follow(body, h, fraction)


@small
def finish_pair(w: World, a: int, b: int, h: float) -> None:
    """Put two bodies back at the end of the interval."""
    for body in (w.state.bodies[a], w.state.bodies[b]):
        if body.type != BodyType.FIXED:
            place(body, h)


@small
def follow_coordinate(w: World, island: Island, coordinate: Coordinate, fraction: float) -> None:
    if is_strand(coordinate):
        for i in range(island.first_member, island.end_member):
            follow(member(w, i), island.h, fraction)
    else:
        follow_pair(w, coordinate.a, coordinate.b, island.h, fraction)


@kernel
def time_of_closing(w: World, island: Island, coordinate: Coordinate, goal: float, tolerance: float) -> float:
    """When a coordinate that ends below its goal falls to it. Leaves its bodies there."""
    early, late, level = 0.0, 1.0, min(goal, -SINK * tolerance)
    follow_coordinate(w, island, coordinate, 0.0)
    if value(w, coordinate) < level - tolerance:
        return 0.0
    for _ in range(BISECTIONS):
        middle = 0.5 * (early + late)
        follow_coordinate(w, island, coordinate, middle)
        gap = value(w, coordinate)
        if abs(gap - level) < WINDOW * tolerance:
            return middle
        early, late = (early, middle) if gap < level else (middle, late)
    return late


@kernel
def time_of_impact(w: World, contact: Contact, h: float, tolerance: float) -> tuple[float, float]:
    """When two shapes that are not engaged meet, and at what gap; leaves them there, with their manifold in `probe`.

    Shapes are apart for as long as some axis separates them. So follow the best axis until it fails, take the best one
    at that time, and go on until one lasts to the end or the shapes touch. The bodies come posed at the end.
    """
    a, b, probe = w.model.shapes[contact.a].body, w.model.shapes[contact.b].body, w.scratch.probe
    probe.axis, is_seamed = contact.axis, w.model.shapes[contact.a].seamed or w.model.shapes[contact.b].seamed
    early, floor = 0.0, floor_under(contact.separation, tolerance)
    for _ in range(0 if contact.passes else MAX_AXES):
        if separation_along(w, contact, probe.axis) >= floor - tolerance:
            return NEVER, 0.0
        late, level = 1.0, min(floor, -SINK * tolerance)
        for _ in range(BISECTIONS):
            middle = 0.5 * (early + late)
            follow_pair(w, a, b, h, middle)
            gap = separation_along(w, contact, probe.axis)
            early, late = (early, middle) if gap < level else (middle, late)
            if abs(gap - level) < WINDOW * tolerance:
                break
        early = middle
        collide(w, contact, probe)
        if probe.cornered:
            floor = min(floor, -2.0 * SEAM * contact.size)  # go on until it is plain which face is met
        elif is_seamed and probe.separation < level - SEAM * contact.size:
            floor = contact.separation = probe.separation  # it was as deep in the piece before
        elif probe.separation < level + 0.5 * SINK * tolerance and probe.count > 0:
            return early, floor
        else:
            floor = floor_under(probe.separation, tolerance) * (2.0 if probe.buried else 1.0)
        finish_pair(w, a, b, h)
    return NEVER, 0.0  # if so many axes held, it is a graze


@small
def floor_under(gap: float, tolerance: float) -> float:
    """The gap to keep to: zero, or no deeper than an overlap that is there already."""
    return gap if gap < -0.5 * SINK * tolerance else 0.0
