"""Where an element is mounted. Its `lower` asks the site for gauges, and gives each a law."""

import math
from dataclasses import dataclass, field

from atwood.assembly.assembly import Assembly
from atwood.assembly.links import Gauge, Link
from atwood.assembly.parts import End
from atwood.assembly.terms import ZERO, Term, Vector
from atwood.kernel.records import Base, Law, Op


@dataclass
class Site:
    assembly: Assembly
    name: str
    a: End
    b: End
    links: list[Link] = field(default_factory=list)

    def term(self, written: float | str) -> Term:
        """A field that may vary in time."""
        return self.assembly.term(written)

    def angle(self) -> Gauge:
        """How far a has turned against b since they were drawn."""
        arm = max((end.part.size for end in (self.a, self.b) if end.part.turns), default=1.0)
        return Gauge(Base.NONE, self.a.part, self.b.part, turn=arm, rest=arm * (self.a.pose.angle - self.b.pose.angle))

    def apart(self, point: complex, axis: complex) -> Gauge:
        """How far a's copy of a point is from b's, along a fixed axis."""
        return Gauge(Base.POINT, self.a.part, self.b.part, self.a.local(point), self.b.local(point), axis)

    def offset(self, point: complex, axis: complex) -> Gauge:
        """How far a's copy of a point is from b's, along an axis that turns with b."""
        along = self.b.local_direction(axis / abs(axis))
        return Gauge(Base.AXIS, self.a.part, self.b.part, self.a.local(point), self.b.local(point), along)

    def distance(self, on_a: complex, on_b: complex) -> Gauge:
        return Gauge(Base.DISTANCE, self.a.part, self.b.part, self.a.local(on_a), self.b.local(on_b))

    def hold(self, gauge: Gauge, role: str = "reaction") -> Link:
        """Keep a gauge at zero."""
        return self._link(gauge, Law.HOLD, role)

    def hold_point(self, point: complex) -> Gauge:
        """Keep the two bodies' copies of a point together."""
        self.hold(self.apart(point, 1))
        return self.hold(self.apart(point, 1j)).gauge

    def limit(self, gauge: Gauge, low: float, high: float) -> None:
        self._link(gauge.beyond(low), Law.STOP, "stop")
        self._link(-gauge.beyond(high), Law.STOP, "stop")

    def drive(self, gauge: Gauge, speed: Term | None, limit: float = math.inf, role: str = "motor") -> Link:
        """Keep a gauge's rate at `speed`, or at zero, with a force of at most `limit`."""
        formula = None if speed is None else speed * gauge.unit
        return self._link(gauge, Law.DRIVE, role, formula, limit=limit / gauge.unit)

    def spring(self, gauge: Gauge, stiffness: float, damping: float) -> Link:
        square = gauge.unit**2
        return self._link(gauge, Law.SPRING, "spring", stiffness=stiffness / square, damping=damping / square)

    def push(self, gauge: Gauge, force: Term) -> Link:
        return self._link(gauge, Law.PUSH, "applied", force * (1.0 / gauge.unit))

    def break_at(self, force: float) -> None:
        """Let all the links go once the first two, which hold a point, carry more than this."""
        self.links[0].settings.update(strength=force, group=len(self.links))

    def never_collide(self) -> None:
        self.assembly.exclusions.add((self.a.part.index, self.b.part.index))

    def fuse(self) -> None:
        """Count the two as one rigid body for good, so that nothing fused to either collides with the other."""
        self.assembly.fusions.append((self.a.part.index, self.b.part.index))

    def force(self) -> Vector:
        """The sum of all that the links apply to a."""
        total = Vector(ZERO, ZERO)
        for link in self.links:
            if link.gauge.base != Base.NONE:
                total += Vector(Term(Op.FX, index=link.index), Term(Op.FY, index=link.index))
        return total

    def couple(self) -> Term:
        """The sum of the pure torques that they apply to a."""
        turning = (link for link in self.links if link.gauge.base == Base.NONE)
        return sum((link.force * math.copysign(1.0, link.gauge.turn) for link in turning), ZERO)

    def _link(self, gauge: Gauge, law: Law, role: str, formula: Term | None = None, **settings: float) -> Link:
        link = Link(gauge, law, self.name, role, len(self.assembly.links), formula, settings)
        self.assembly.links.append(link)
        self.links.append(link)
        return link
