"""The three links of a gear mesh, a rack or a belt (kernel/meshes.py)."""

from dataclasses import dataclass, replace

from atwood.assembly.links import Gauge, Link
from atwood.assembly.site import Site
from atwood.assembly.terms import Term, apply
from atwood.kernel.records import Base, Law, Op


@dataclass(frozen=True, slots=True)
class Mesh:
    hold: Link
    push: Link
    stop: Link

    @property
    def force(self) -> Term:
        return apply(Op.ABS, self.hold.force)

    @property
    def radial_force(self) -> Term:
        return self.push.force + self.stop.force

    @property
    def engaged(self) -> Term:
        return Term(Op.ENGAGED, index=self.hold.index)


def rolling(site: Site, radius_a: float, radius_b: float) -> Gauge:
    """How far two circles about the bodies' centres have slipped on each other. A negative radius is an inside."""
    between = site.a.pose.centre - site.b.pose.centre
    axis = between / abs(between)
    return Gauge(Base.BEARING, site.a.part, site.b.part, axis=axis, turn=-radius_a, turn_b=-radius_b)


def parting(site: Site, inside: bool, distance: float) -> Gauge:
    """How far the centres are from `distance`: further apart, or nearer together for a mesh on the `inside`."""
    base, sign = (Base.NEARNESS, -1) if inside else (Base.DISTANCE, 1)
    return Gauge(base, site.a.part, site.b.part, rest=sign * distance)


def add_mesh(
    site: Site, slip: Gauge, apart: Gauge, play: float, spread: float, least: float = 0.0, roles: bool = True
) -> Mesh:
    """Hold `slip` while `apart` is within `play` of zero, pushing along that with `spread` times the force."""
    along, across = ("tooth force", "radial force") if roles else ("", "")
    site.never_collide()
    hold = site.link(slip, Law.HOLD, along, play=play)
    pushes = bool(spread or least)
    push = site.link(replace(apart, rest=0.0), Law.FOLLOW, across * pushes, leans=pushes, friction=spread, limit=least)
    return Mesh(hold, push, site.link(apart, Law.STOP, across))
