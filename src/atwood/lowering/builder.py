"""Where an element is mounted. Its `lower` asks the builder for coordinates, and gives each a law."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from atwood.kernel.instructions import Op
from atwood.kernel.records import BodyType, CoordinateKind, Law
from atwood.lowering.constraints import Constraint, Coordinate
from atwood.lowering.dry_friction import may_slide
from atwood.lowering.expressions import ZERO, Expr, Vector
from atwood.lowering.fluids import Immersion
from atwood.lowering.parts import End, Hull, Part, Pose, Tags
from atwood.lowering.routes import Route
from atwood.lowering.scene import LoweredScene


@dataclass(frozen=True, slots=True)
class Shown:
    """A force for free-body diagrams, in place of constraints that have no role there."""

    part: Part
    role: str
    force: Vector
    point: Vector


@dataclass
class ElementBuilder:
    lowered: LoweredScene
    name: str
    ends: Mapping[str, End]  # by the field that names each
    constraints: list[Constraint] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    shown: list[Shown] = field(default_factory=list)
    route: Route | None = None
    poses: Sequence[Pose] = ()  # of all parts, in the state that is being drawn
    saved_pieces: int = 0  # how many parts it has in the state that the scene starts from
    laid: Sequence[complex] = ()  # where a rope's joints start, if that depends on the bodies around it
    zero: float = 0.0  # where its angle or offset is counted from, if `start` has overruled the drawing
    releases: bool = False  # it may let go, and its bodies are then to collide
    exclusions: list[tuple[int, int]] = field(default_factory=list)  # that last only until then,
    welds: list[tuple[int, int]] = field(default_factory=list)  # and the same of welds

    @property
    def a(self) -> End:
        return self.ends["a"]

    @property
    def b(self) -> End:
        return self.ends["b"]

    @property
    def breakable(self) -> list[Constraint]:
        """The first constraint of each group that can break."""
        return [constraint for constraint in self.constraints if constraint.is_breakable]

    @property
    def switched(self) -> list[Constraint]:
        """Those that let go when it does. A rope stays whole, and only leaves what it was tied to."""
        own = set() if self.route else {part.index for part in self.parts}
        return [each for each in self.constraints if not {each.coordinate.a.index, each.coordinate.b.index} <= own]

    def between(self, a: End, b: End) -> "ElementBuilder":
        """The same element's builder at two other bodies."""
        return replace(self, ends={"a": a, "b": b})

    def add_part(self, pose: Pose, mass: float, inertia: float, size: float, **settings: float) -> End:
        """A free body that is a hidden piece of the element."""
        part = Part(f"{self.name}[{len(self.parts)}]", BodyType.FREE, pose, owner=self.name, settings=settings)
        part.mass, part.inertia, part.size, part.tags = mass, inertia, size, Tags(name=self.name)
        self.parts.append(self.lowered.add(part))
        return End(part, pose)

    def immerse(self, part: Part, settings: dict[str, complex], vessel: Hull | None = None) -> Immersion:
        """`vessel` is the hull whose hollows count, if any does."""
        immersion = Immersion(
            part, self.name, len(self.lowered.immersions), settings, vessel or part.hull, bool(vessel)
        )
        self.lowered.immersions.append(immersion)
        part.immersions.append(immersion.index)
        return immersion

    def warn(self, message: str) -> None:
        self.lowered.warnings[f"elements.{self.name}"] = f"elements.{self.name}: {message}"

    def expr(self, written: float | str) -> Expr:
        """A field that may vary in time."""
        return self.lowered.expr(written)

    def angle(self, at: complex | None = None) -> Coordinate:
        """How far a has turned against b since they were drawn. Its couple acts `at` a point of a."""
        arm = max((end.part.size for end in (self.a, self.b) if end.part.turns), default=1.0)
        drawn = self.a.pose.angle - self.b.pose.angle
        anchor = 0j if at is None else self.a.local(at)
        return Coordinate(CoordinateKind.ANGLE, self.a.part, self.b.part, anchor, 0j, 0j, arm, -arm, arm * drawn)

    def apart(self, point: complex, axis: complex, on_b: complex | None = None) -> Coordinate:
        """How far a's copy of a point is from b's, along a fixed axis. `on_b`: b's copy, if it is drawn elsewhere."""
        anchors = self.a.local(point), self.b.local(point if on_b is None else on_b)
        return Coordinate(CoordinateKind.WORLD_AXIS, self.a.part, self.b.part, *anchors, axis)

    def offset(self, point: complex, axis: complex, on_b: complex | None = None) -> Coordinate:
        """The same along an axis that turns with b."""
        along = self.b.local_direction(axis / abs(axis))
        return replace(self.apart(point, along, on_b), kind=CoordinateKind.BODY_AXIS)

    def distance(self, on_a: complex, on_b: complex) -> Coordinate:
        return Coordinate(CoordinateKind.DISTANCE, self.a.part, self.b.part, self.a.local(on_a), self.b.local(on_b))

    def hold(self, coordinate: Coordinate, role: str = "reaction") -> Constraint:
        """Keep a coordinate at zero."""
        return self.constraint(coordinate, Law.EQUALITY, role)

    def hold_point(self, point: complex, on_b: complex | None = None) -> Coordinate:
        """Keep the two bodies' copies of a point together."""
        self.hold(self.apart(point, 1, on_b))
        return self.hold(self.apart(point, 1j, on_b)).coordinate

    def limit(self, coordinate: Coordinate, low: float, high: float) -> None:
        self.constraint(coordinate.beyond(low), Law.UNILATERAL, "stop")
        self.constraint(-coordinate.beyond(high), Law.UNILATERAL, "stop")

    def drive(
        self, coordinate: Coordinate, speed: Expr | None, limit: float = math.inf, role: str = "motor"
    ) -> Constraint:
        """Keep a coordinate's rate at `speed`, or at zero, with a force of at most `limit`."""
        formula = None if speed is None else speed * coordinate.unit
        return self.constraint(coordinate, Law.VELOCITY, role, formula, limit=limit / coordinate.unit)

    def follow(
        self, coordinate: Coordinate, position: float | str, limit: float = math.inf, role: str = "motor"
    ) -> Constraint:
        """Keep a coordinate at a field that may vary in time, with a force of at most `limit`."""
        start = self.lowered.fixed_at_start(position)
        constraint = self.drive(coordinate.beyond(start), self.expr(position) - start, limit, role)
        constraint.follows = True
        return constraint

    def spring(self, coordinate: Coordinate, stiffness: float, damping: float) -> Constraint:
        square = coordinate.unit**2
        return self.constraint(coordinate, Law.SPRING, "spring", stiffness=stiffness / square, damping=damping / square)

    def flex(self, coordinate: Coordinate, stiffness: float, retardation: float, role: str) -> Constraint:
        """A rope's spring, which may be far too stiff for the step. Its damping is retardation × stiffness."""
        stiffness /= coordinate.unit**2
        return self.constraint(coordinate, Law.COMPLIANT, role, stiffness=stiffness, damping=retardation * stiffness)

    def push(self, coordinate: Coordinate, force: Expr, role: str = "applied") -> Constraint:
        return self._push(coordinate, force, role, may_slide(force, self.lowered.values.parameters))

    def push_point(self, point: complex, force: Vector) -> None:
        slides = any(may_slide(each, self.lowered.values.parameters) for each in (force.x, force.y))
        along_x = self._push(self.apart(point, 1), force.x, "applied", slides)
        along_x.across = self._push(self.apart(point, 1j), force.y, "applied", slides)

    def _push(self, coordinate: Coordinate, force: Expr, role: str, slides: bool) -> Constraint:
        pushing = self.constraint(coordinate, Law.FORCE, role, force * (1.0 / coordinate.unit))
        pushing.friction = self.constraint(coordinate, Law.ISLAND_EDGE, "") if slides else None
        return pushing

    def break_at(self, force: float, first: int = 0) -> None:
        """Break the constraints from `first` on once the first two, which hold a point, carry more than this."""
        x, y = (self.constraints[first:] * 2)[:2]  # a cable may have only one, and needs no y
        x.settings |= {
            "breakable.strength": force,
            "breakable.y": y.index,
            "breakable.end": self.constraints[-1].index + 1,
        }

    def never_collide(self) -> None:
        (self.exclusions.append if self.releases else self.lowered.exclusions.add)(
            (self.a.part.index, self.b.part.index)
        )

    def collide_once_broken(self, rigid: bool = False) -> None:
        """As `never_collide`, and if `rigid` as `weld`, but only until the element breaks."""
        self.lowered.bonds.append((self.breakable[0], rigid))

    def weld(self) -> None:
        """Count the two as one rigid body for good, so that nothing fused to either collides with the other."""
        (self.welds if self.releases else self.lowered.welded).append((self.a.part.index, self.b.part.index))

    def collide_once_released(self) -> None:
        """Only a plain joint's bodies do. Gears and their like always pass through each other."""
        if self.parts or any(each.is_mesh for each in self.constraints):
            self.lowered.exclusions.update(self.exclusions)
        elif self.exclusions:
            self.lowered.bonds.append((self.constraints[0], bool(self.welds)))

    def force(self) -> Vector:
        """The sum of all that the constraints apply to a."""
        total = Vector(ZERO, ZERO)
        for constraint in self.constraints:
            if not constraint.coordinate.is_angle:
                total += Vector(Expr(Op.FX, index=constraint.index), Expr(Op.FY, index=constraint.index))
        return total

    def couple(self) -> Expr:
        """The sum of the pure torques that they apply to a."""
        turning = (constraint for constraint in self.constraints if constraint.coordinate.is_angle)
        return sum(
            (Expr(Op.REACTION, index=constraint.index) * constraint.coordinate.turn for constraint in turning), ZERO
        )

    def constraint(
        self, coordinate: Coordinate, law: Law, role: str, formula: Expr | None = None, **settings: float
    ) -> Constraint:
        constraint = Constraint(coordinate, law, self.name, role, len(self.lowered.constraints), formula, settings)
        self.lowered.constraints.append(constraint)
        self.constraints.append(constraint)
        return constraint
