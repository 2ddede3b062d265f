"""Gives a cable's waypoints their constraints: strands with their sags, feeds with their friction, and knots."""

from dataclasses import replace

from atwood.kernel.records import GROUND, BodyType, CoordinateKind, Law
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Constraint, Coordinate
from atwood.lowering.parts import Part, Pose
from atwood.lowering.routes import Route, Waypoint

KNOT_FRICTION = 5.0  # of a knot: enough to stop whatever swing the end arrives with


def thread(builder: ElementBuilder, points: list[Waypoint], length: float, size: float, **settings: float) -> Route:
    """`settings` are the fields of the kernel's cable. `size` is that of its spans, which tolerances are shares of."""
    lowered, heavy, elastic = builder.lowered, settings["density"] > 0, settings["stiffness"] > 0
    first = lowered.routes[-1].first + len(lowered.routes[-1].points) if lowered.routes else 0
    free = [point.part for point in points if point.part.free]
    masses = [part.mass for part in free] or [part.mass for part in lowered.parts if part.free] or [1.0]
    lightest = min(*masses, settings["density"] * size / (10 * len(points)) or masses[0])
    rough = any(point.friction for point in points)
    creeps = rough and elastic and not heavy
    world = lowered.parts[GROUND]

    def feed() -> Part:
        return builder.add_part(Pose(), lightest, lightest * size**2, size, massless=True).part

    def constraint(coordinate: Coordinate, law: Law, index: int, **more: float) -> Constraint:
        made = builder.constraint(coordinate, law, "", None, cable=len(lowered.routes), size=size, **more)
        made.settings["coordinate.waypoint"] = first + index
        return made

    for index, point in enumerate(points):
        is_last = index == len(points) - 1
        if point.part.type != BodyType.FIXED:
            point.part.size = point.part.size or size
            if settings["wraps"]:
                point.part.settings["needs_ccd"] = True
        if is_drum(points, index):  # the tied end holds it already: what is wound is a strand only to keep its stretch
            point.holds, point.friction = elastic and not heavy, 0.0
        # A cable's mass moves on by itself when a span goes slack, so each stop needs a feed.
        slides = heavy and not point.holds and not is_drum(points, index)
        if slides or (point.friction and not creeps):
            point.holds, point.constraints["feed"] = True, feed().index
        if point.holds and not is_last:
            strand = Coordinate(CoordinateKind.STRAND, world, world)
            law = Law.SPRING if elastic and not heavy else Law.UNILATERAL
            stops = [constraint(replace(strand, axis=side), law, index) for side in ((1, -1) if heavy else (0,))]
            point.constraints["strand"] = stops[0].index
        if point.friction and not creeps:
            slip = Coordinate(CoordinateKind.ANGLE, builder.parts[-1], world, turn=size)
            point.constraints["friction_constraint"] = constraint(slip, Law.VELOCITY, index).index
        if has_knot(points, index, bool(settings["wraps"])):
            knot = Coordinate(CoordinateKind.WORLD_AXIS, world, world, axis=1)
            stop = constraint(knot, Law.UNILATERAL, index)
            friction = constraint(
                knot, Law.VELOCITY, index, normal=stop.index, friction=KNOT_FRICTION, kinetic_friction=KNOT_FRICTION
            )
            rim = constraint(knot, Law.UNILATERAL, index)
            stop.role = friction.role = rim.role = "jam"
            point.constraints |= {"knot": stop.index, "knot_friction": friction.index, "knot_rim": rim.index}
    for point in points[:-1] if heavy else ():
        if point.holds:  # it starts deeper than any sag, so that the kernel hangs it
            sag = builder.add_part(
                Pose(2 * (length + size)), lightest, lightest * size**2, size, massless=True, inner=True
            )
            point.constraints["sag_body"] = sag.part.index
    hub = next(iter(free + builder.parts), None) or feed()
    more = {"size": size, "lightest": lightest, "has_capstans": rough and not creeps, "creeps": creeps}
    more["grips"] = heavy and elastic and any(point.radius and point.part.type != BodyType.FIXED for point in points)
    more["end_constraint"] = builder.constraints[-1].index + 1
    builder.route = Route(points, length, hub, builder.constraints[0].index, first, settings | more)
    lowered.routes.append(builder.route)
    return builder.route


def is_drum(points: list[Waypoint], index: int) -> bool:
    tied = [points[end] for end in (0, len(points) - 1) if abs(end - index) == 1]
    return points[index].sense != 0 and any(end.part is points[index].part for end in tied)


def has_knot(points: list[Waypoint], index: int, wraps: bool) -> bool:
    """Whether the span that a waypoint guards may ever have a point at one end and something else at the other."""
    if index in (0, len(points) - 1):
        return wraps or len(points) > 2
    return index < len(points) - 2 and not (points[index].sense and points[index + 1].sense)
