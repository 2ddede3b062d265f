"""Coordinates and constraints as they go into the kernel."""

from dataclasses import dataclass, field, replace

from atwood.kernel.instructions import Op
from atwood.kernel.records import CoordinateKind, Law
from atwood.lowering.expressions import Expr, Vector, apply
from atwood.lowering.parts import Part


@dataclass(frozen=True, slots=True)
class Coordinate:
    """The kernel's coordinate of the same name. An angle is kept there as an arc: `unit` metres for each radian."""

    kind: CoordinateKind
    a: Part
    b: Part
    anchor_a: complex = 0j
    anchor_b: complex = 0j
    axis: complex = 0j
    turn: float = 0.0  # of a
    turn_b: float = 0.0
    offset: float = 0.0
    piece: int = 0  # of b's curve, near a's anchor

    @property
    def is_angle(self) -> bool:
        return self.kind == CoordinateKind.ANGLE

    @property
    def is_strand(self) -> bool:
        return self.kind == CoordinateKind.STRAND

    @property
    def has_face(self) -> bool:
        return self.kind == CoordinateKind.BODY_AXIS

    @property
    def has_world_axis(self) -> bool:
        return self.kind == CoordinateKind.WORLD_AXIS

    @property
    def unit(self) -> float:
        return abs(self.turn) if self.kind == CoordinateKind.ANGLE else 1.0

    def beyond(self, value: float) -> "Coordinate":
        """The same coordinate, read from `value`."""
        return replace(self, offset=self.offset + value * self.unit)

    def __neg__(self) -> "Coordinate":
        assert self.kind in (CoordinateKind.ANGLE, CoordinateKind.WORLD_AXIS, CoordinateKind.BODY_AXIS)
        return replace(self, axis=-self.axis, turn=-self.turn, turn_b=-self.turn_b, offset=-self.offset)

    @property
    def span(self) -> Vector:
        """From b's anchor to a's, now."""
        return self.a.point(self.anchor_a) - self.b.point(self.anchor_b)

    @property
    def value(self) -> Expr:
        """In metres or radians. Only for the coordinates of joints, which are an angle or a length but not both."""
        if self.kind == CoordinateKind.ANGLE:
            return (self.a.read(Op.ANGLE) - self.b.read(Op.ANGLE)) * (self.turn / self.unit) - self.offset / self.unit
        if self.kind == CoordinateKind.DISTANCE:
            return self.span.length() - self.offset
        axis = Vector.of(self.axis)
        return self.span.dot(axis.turned(self.b.rotor) if self.kind == CoordinateKind.BODY_AXIS else axis) - self.offset


@dataclass(slots=True)
class Constraint:
    coordinate: Coordinate
    law: Law
    owner: str
    role: str  # what the free-body diagram calls its force
    index: int
    formula: Expr | None = None
    settings: dict[str, float] = field(default_factory=dict)  # further fields of the kernel's constraint
    follows: bool = False  # its formula is a position, and not a speed
    bound: Expr | None = None  # on its force, if that varies
    friction: "Constraint | None" = None  # the part of an applied force that may stick (dry_friction.py)
    across: "Constraint | None" = None  # the y of a force, if this is its x

    @property
    def is_mesh(self) -> bool:
        return "mesh.play" in self.settings

    @property
    def is_breakable(self) -> bool:
        return "breakable.strength" in self.settings

    @property
    def force(self) -> Expr:
        """The force or torque with which it makes its coordinate grow."""
        return Expr(Op.REACTION, index=self.index) * self.coordinate.unit + (
            self.friction.force if self.friction else 0
        )

    @property
    def broken(self) -> Expr:
        return Expr(Op.BROKEN, index=self.index)


@dataclass(frozen=True, slots=True)
class Mesh:
    hold: Constraint
    push: Constraint
    stop: Constraint

    @property
    def force(self) -> Expr:
        return apply(Op.ABS, self.hold.force)

    @property
    def radial_force(self) -> Expr:
        return self.push.force + self.stop.force

    @property
    def engaged(self) -> Expr:
        return Expr(Op.ENGAGED, index=self.hold.index)


def breakable_elements(constraints: list[Constraint]) -> set[str]:
    return {constraint.owner for constraint in constraints if constraint.is_breakable}
