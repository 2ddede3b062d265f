"""Gives a cable's waypoints their links: strands, feeds with their friction, and jams."""

from atwood.assembly.links import Gauge, Link
from atwood.assembly.parts import Part, Pose
from atwood.assembly.routes import Route, Waypoint
from atwood.assembly.site import Site
from atwood.kernel.records import GROUND, Base, Law, Mobility

KNOT_FRICTION = 5.0  # of a jam: enough to stop whatever swing the end arrives with


def thread(site: Site, points: list[Waypoint], length: float, size: float, **settings: float) -> Route:
    """`settings` are the fields of the kernel's cable. `size` is that of its spans, which tolerances are shares of."""
    assembly, heavy, elastic = site.assembly, settings["density"] > 0, settings["stiffness"] > 0
    first = assembly.routes[-1].first + len(assembly.routes[-1].points) if assembly.routes else 0
    free = [point.part for point in points if point.part.free]
    masses = [part.mass for part in free] or [part.mass for part in assembly.parts if part.free] or [1.0]
    lightest = min(*masses, settings["density"] * size / (10 * len(points)) or masses[0])
    rough = any(point.friction for point in points)
    creeps = rough and elastic and not heavy
    world = assembly.parts[GROUND]

    def feed() -> Part:
        return site.add_part(Pose(), lightest, lightest * size**2, size, massless=True).part

    def link(gauge: Gauge, law: Law, index: int, **more: float) -> Link:
        made = site.link(gauge, law, "", None, cable=len(assembly.routes), size=size, **more)
        made.settings["gauge.waypoint"] = first + index
        return made

    for index, point in enumerate(points):
        is_last = index == len(points) - 1
        if point.part.mobility != Mobility.FIXED:
            point.part.size = point.part.size or size
            if settings["wraps"]:
                point.part.settings["watched"] = True
        # A cable's mass moves on by itself when a span goes slack, so each stop needs a feed.
        slides = heavy and not point.holds and not is_drum(points, index)
        if slides or (point.friction and not creeps):
            point.holds, point.links["feed"] = True, feed().index
        if point.holds and not is_last:
            strand = Gauge(Base.PATH, world, world)
            point.links["strand"] = link(strand, Law.SPRING if elastic else Law.STOP, index).index
        if point.friction and not creeps:
            slip = Gauge(Base.NONE, site.parts[-1], world, turn=size)
            point.links["drag"] = link(slip, Law.DRIVE, index).index
        if can_jam(points, index, bool(settings["wraps"])):
            knot = Gauge(Base.POINT, world, world, axis=1)
            stop = link(knot, Law.STOP, index)
            friction = link(knot, Law.DRIVE, index, leans=True, friction=KNOT_FRICTION, kinetic_friction=KNOT_FRICTION)
            rim = link(knot, Law.STOP, index)
            stop.role = friction.role = rim.role = "jam"
            point.links["jam"] = stop.index
    site.links[0].settings["group"] = len(site.links)
    hub = next(iter(free + site.parts), None) or feed()
    more = {"size": size, "lightest": lightest, "rubs": rough and not creeps, "creeps": creeps}
    site.route = Route(points, length, hub, site.links[0].index, first, settings | more)
    assembly.routes.append(site.route)
    return site.route


def is_drum(points: list[Waypoint], index: int) -> bool:
    tied = [points[end] for end in (0, len(points) - 1) if abs(end - index) == 1]
    return points[index].sense != 0 and any(end.part is points[index].part for end in tied)


def can_jam(points: list[Waypoint], index: int, wraps: bool) -> bool:
    """Whether the span that a waypoint guards may ever have a point at one end and something else at the other."""
    if index in (0, len(points) - 1):
        return wraps or len(points) > 2
    return index < len(points) - 2 and not (points[index].sense and points[index + 1].sense)
