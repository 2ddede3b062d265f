"""Bodies as they go into the kernel."""

import cmath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from atwood.figure.marks import Anchor
from atwood.geometry.edges import Edge
from atwood.kernel.instructions import Op
from atwood.kernel.records import GROUND, BodyType
from atwood.lowering.expressions import ONE, ZERO, Expr, Vector


@dataclass(frozen=True, slots=True)
class Pose:
    centre: complex = 0j
    angle: float = 0.0

    @property
    def rotor(self) -> complex:
        return cmath.rect(1.0, self.angle)

    def point(self, local: complex) -> complex:
        return self.centre + self.rotor * local


class CurvePiece(NamedTuple):
    """What a piece of a curve has besides its ends. Pieces are numbered within their figure."""

    profile: tuple[float, ...]
    number: int
    pieces: int  # in the figure
    before: int
    after: int
    start_corner: int  # as in the kernel
    end_corner: int
    thin: bool = False


@dataclass(frozen=True, slots=True)
class Solid:
    """All within `radius` of a point, a line or a convex outline, counter-clockwise about the centre of mass."""

    points: tuple[complex, ...] = (0j,)
    radius: float = 0.0
    plane: bool = False
    hollow: float = 0.0  # a ring's inner radius
    piece: CurvePiece | None = None  # instead, the points lie along this; or the one point is the corner at its start

    @property
    def max_extent(self) -> float:
        return max(map(abs, self.points))


@dataclass(frozen=True, slots=True)
class Hull:
    """A body as fluids see it, about its centre of mass."""

    edges: Sequence[Edge] = ()
    centre: complex = 0j  # of its volume
    volume: float = 0.0
    thickness: float = 0.0  # 0: not known, or a sphere
    ball: float = 0.0  # a sphere's radius
    plates: Sequence[int] = ()  # of welded bodies: the one that each edge is on


class Surface(NamedTuple):
    friction: float = 0.0
    kinetic_friction: float = 0.0
    rolling_resistance: float = 0.0
    restitution: float = 0.0


class Tags(NamedTuple):
    """The names that a scene's pairs may know a body by, the least particular first."""

    preset: str = ""  # its material, if the table of those that are built in speaks for it
    material: str = ""
    group: str = ""
    name: str = ""


class Seam(NamedTuple):
    """A corner at which a surface runs on to another fixed piece."""

    ghost: complex  # the direction in which it does, in the body's axes
    exposed: int  # which of the piece's own faces it comes from
    neighbour: int  # the other piece's body


@dataclass(slots=True)
class Part:
    name: str
    type: BodyType
    pose: Pose = field(default_factory=Pose)
    origin: complex = 0j  # of its frame, from its centre of mass
    velocity: complex = 0j
    spin: float = 0.0
    mass: float = 0.0
    inertia: float = 0.0
    charge: float = 0.0
    size: float = 0.0  # 0: unknown until its constraints are
    solids: Sequence[Solid] = (Solid(),)
    seams: dict[tuple[int, int], Seam] = field(default_factory=dict)  # by the numbers of a solid and its point
    roundings: dict[complex, Solid] = field(default_factory=dict)  # the disks that ropes meet in place of corners
    hull: Hull = field(default_factory=Hull)
    layers: Sequence[tuple[Sequence[Edge], float]] = ()  # if it is not uniform: figures, with their shares of its mass
    collides: bool = False
    surface: Surface = field(default_factory=Surface)
    tags: Tags = field(default_factory=Tags)
    immersions: list[int] = field(default_factory=list)
    path: tuple[Expr, Expr, Expr] | None = None  # a driven centre's x, y and angle
    index: int = GROUND
    lent_inertia: float = 0.0  # what the kernel gives a particle whose angle is locked to something
    owner: str = ""  # the element that it is a hidden piece of
    settings: dict[str, float] = field(default_factory=dict)  # further fields of the kernel's body

    @property
    def label(self) -> str:
        """What users know it as."""
        return self.owner or self.name

    @property
    def outline(self) -> Solid:
        """Its only solid; for a body of several, a point."""
        return self.solids[0] if len(self.solids) == 1 else Solid()

    @property
    def circular(self) -> bool:
        return len(self.outline.points) == 1 and self.outline.radius > 0.0

    @property
    def round(self) -> bool:
        """Whether it is a circle or a ring about its centre of mass."""
        return self.circular and not self.outline.points[0]

    @property
    def corners(self) -> list[tuple[complex, float]]:
        """With their radii, in the order of the kernel's vertices."""
        return [(point, solid.radius) for solid in self.solids for point in solid.points]

    @property
    def free(self) -> bool:
        return self.type == BodyType.FREE

    @property
    def turns(self) -> bool:
        """Whether a torque can turn it."""
        return self.free and self.inertia > 0.0

    @property
    def pointlike(self) -> bool:
        return self.free and self.inertia == 0.0

    def read(self, op: Op) -> Expr:
        if self.index == GROUND:
            return ONE if op == Op.ROTOR_X else ZERO
        return Expr(op, index=self.index)

    @property
    def rotor(self) -> Vector:
        return Vector(self.read(Op.ROTOR_X), self.read(Op.ROTOR_Y))

    def point(self, local: complex) -> Vector:
        """Where a point that rides with it is now."""
        return Vector(self.read(Op.X), self.read(Op.Y)) + Vector.of(local).turned(self.rotor)

    def anchor(self, local: complex = 0j) -> Anchor:
        return Anchor(None if self.index == GROUND else self.name, local)


@dataclass(frozen=True, slots=True)
class End:
    """A body, and its pose on the drawing that an element's points refer to."""

    part: Part
    pose: Pose

    def local(self, point: complex) -> complex:
        offset = point - self.pose.centre
        # A point typed to be the centre is the centre, although the two were rounded differently.
        return 0j if abs(offset) <= 1e-15 * abs(point) else self.local_direction(offset)

    def drawn(self, point: complex) -> complex:
        """Where a point of the body's own frame is drawn."""
        return self.pose.point(self.part.origin + point)

    def local_direction(self, direction: complex) -> complex:
        return direction * self.pose.rotor.conjugate()

    def anchor(self, point: complex) -> Anchor:
        return self.part.anchor(self.local(point))


def clusters(count: int, joins: Iterable[tuple[int, int]]) -> list[int]:
    """For each body, the first of all those that it is joined to."""
    parents = list(range(count))

    def root(body: int) -> int:
        while parents[body] != body:
            parents[body] = body = parents[parents[body]]
        return body

    for a, b in joins:
        first, second = sorted((root(a), root(b)))
        parents[second] = first
    return [root(body) for body in range(count)]
