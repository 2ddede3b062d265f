"""Gauges and links as they go into the kernel."""

from dataclasses import dataclass, field, replace

from atwood.assembly.parts import Part
from atwood.assembly.terms import Term, Vector
from atwood.kernel.records import Base, Law, Op


@dataclass(frozen=True, slots=True)
class Gauge:
    """The kernel's gauge of the same name. An angle is kept there as an arc: `unit` metres for each radian."""

    base: Base
    a: Part
    b: Part
    anchor_a: complex = 0j
    anchor_b: complex = 0j
    axis: complex = 0j
    turn: float = 0.0  # of a
    turn_b: float = 0.0
    rest: float = 0.0

    @property
    def unit(self) -> float:
        return abs(self.turn) if self.base == Base.NONE else 1.0

    def beyond(self, value: float) -> "Gauge":
        """The same gauge, read from `value`."""
        return replace(self, rest=self.rest + value * self.unit)

    def __neg__(self) -> "Gauge":
        assert self.base in (Base.NONE, Base.POINT, Base.AXIS)
        return replace(self, axis=-self.axis, turn=-self.turn, turn_b=-self.turn_b, rest=-self.rest)

    @property
    def span(self) -> Vector:
        """From b's anchor to a's, now."""
        return self.a.point(self.anchor_a) - self.b.point(self.anchor_b)

    @property
    def value(self) -> Term:
        """In metres or radians. Only for the gauges of joints, which are an angle or a length but not both."""
        if self.base == Base.NONE:
            return (self.a.read(Op.ANGLE) - self.b.read(Op.ANGLE)) * (self.turn / self.unit) - self.rest / self.unit
        if self.base == Base.DISTANCE:
            return self.span.length() - self.rest
        axis = Vector.of(self.axis)
        return self.span.dot(axis.turned(self.b.rotor) if self.base == Base.AXIS else axis) - self.rest


@dataclass(slots=True)
class Link:
    gauge: Gauge
    law: Law
    owner: str
    role: str  # what the free-body diagram calls its force
    index: int
    formula: Term | None = None
    settings: dict[str, float] = field(default_factory=dict)  # further fields of the kernel's link

    @property
    def force(self) -> Term:
        """The force or torque with which it makes its gauge grow."""
        return Term(Op.REACTION, index=self.index) * self.gauge.unit

    @property
    def broken(self) -> Term:
        return Term(Op.BROKEN, index=self.index)


def breakable_elements(links: list[Link]) -> set[str]:
    return {link.owner for link in links if "strength" in link.settings}
