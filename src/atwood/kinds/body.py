"""A body: its fields, its measures, and how it is lowered and drawn."""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.figure.marks import Arrow, Label, Mark, Symbol
from atwood.kernel.instructions import Op
from atwood.kernel.limits import STILL
from atwood.kernel.records import BodyType
from atwood.kinds import AnyShape
from atwood.kinds.material import Friction, KineticFriction, Restitution, RollingResistance, Stuff, stuff_named
from atwood.kinds.shape import ROLES, Geometry
from atwood.lowering.expressions import ZERO, Expr, Vector, apply, expr
from atwood.lowering.ledger import driver_measure
from atwood.lowering.parts import Hull, Part, Pose, Solid, Tags
from atwood.lowering.scene import LoweredScene
from atwood.schema.declared import Declared
from atwood.schema.fields import About, MaterialRef, Measure, Number, Pair, Point, Quantity, Ref, vector
from atwood.schema.problems import FieldError, within
from atwood.schema.values import EXTREME

DRIVING = {
    "power": Measure("W", "The rate at which it does work on the other bodies."),
    "work": Measure("J", "The work that it has done on the other bodies since the start."),
}


class Motion(Declared):
    """A prescribed motion: each field is an offset from the starting pose."""

    x: Annotated[Number, Quantity("How far it has moved to the right.", "m", reads="time")] = 0
    y: Annotated[Number, Quantity("How far it has moved upwards.", "m", reads="time")] = 0
    angle: Annotated[Number, Quantity("How far it has turned about the body's position.", "rad", reads="time")] = 0


class Body(Declared):
    """A rigid body. Without a shape it is a particle: it touches nothing, and turns only if it has an inertia."""

    shape: Annotated[AnyShape | None, About("Its outline, which is one of the shapes.")] = None
    position: Annotated[Pair, Point("Where it starts. This point is the origin of its own frame.")] = (0, 0)
    angle: Annotated[Number, Quantity("The angle at which it starts, counter-clockwise.", "rad")] = 0
    velocity: Annotated[Pair, Quantity("The starting velocity of its centre of mass.", "m/s")] = (0, 0)
    spin: Annotated[Number, Quantity("Its starting angular velocity, counter-clockwise.", "rad/s")] = 0
    mass: Annotated[
        Number | None,
        Quantity("Its mass. A density, a material or its pieces' masses can give it instead.", "kg", above=0),
    ] = None
    material: Annotated[str | None, MaterialRef("Gives it a density and a surface, where its own fields do not.")] = (
        None
    )
    density: Annotated[
        Number | None, Quantity("Its density. Any shape but a sphere then needs a thickness too.", "kg/m3", above=0)
    ] = None
    thickness: Annotated[
        Number | None,
        Quantity("Its depth into the page. Densities, pools and a drag coefficient need it.", "m", above=0),
    ] = None
    inertia: Annotated[
        Number | None,
        Quantity("Its moment of inertia about its centre of mass. Default: the uniform shape's.", "kg*m2", above=0),
    ] = None
    centre_of_mass: Annotated[
        Pair | None, Quantity("Its centre of mass, in its own frame. Default: the shape's.", "m")
    ] = None
    charge: Annotated[Number, Quantity("Its electric charge, which sits at its centre of mass.", "C")] = 0
    fixed: Annotated[StrictBool, About("If true, it neither moves nor turns.")] = False
    motion: Annotated[Motion | None, About("Makes it follow formulas of time, whatever pushes on it.")] = None
    friction: Friction = None
    kinetic_friction: KineticFriction = None
    rolling_resistance: RollingResistance = None
    restitution: Restitution = None
    group: Annotated[str | None, Ref("A name that `pairs` may know it by, with others of the same group.")] = None
    collides: Annotated[StrictBool, About("If false, it touches nothing.")] = True

    measures: ClassVar[Mapping[str, Measure]] = {
        "x": Measure("m", "The x of its centre of mass."),
        "y": Measure("m", "The y of its centre of mass."),
        "angle": Measure("rad", "Its angle, counter-clockwise. It goes on counting past a full turn."),
        "vx": Measure("m/s", "Its velocity to the right."),
        "vy": Measure("m/s", "Its velocity upwards."),
        "speed": Measure("m/s", "The size of its velocity."),
        "spin": Measure("rad/s", "Its angular velocity, counter-clockwise."),
        "ax": Measure("m/s2", "Its acceleration to the right."),
        "ay": Measure("m/s2", "Its acceleration upwards."),
        "angular_acceleration": Measure("rad/s2", "How fast its spin changes."),
        "px": Measure("kg*m/s", "Its momentum to the right."),
        "py": Measure("kg*m/s", "Its momentum upwards."),
        "angular_momentum": Measure("kg*m2/s", "Its angular momentum about the origin, counter-clockwise."),
        "kinetic_energy": Measure("J", "Its energy of moving and of turning."),
        "potential_energy": Measure("J", "The potential energy of its weight, which is zero at the origin."),
        "mass": Measure("kg", "Its mass, as given or as worked out from the density."),
        "inertia": Measure("kg*m2", "Its moment of inertia about its centre of mass."),
        "normal_force": Measure("N", "The sum of the sizes of its contacts' normal forces."),
        "friction_force": Measure("N", "The size of the vector sum of its contacts' friction."),
        "buoyancy": Measure("N", "The weight of the liquid that it displaces."),
        "asleep": Measure("", "1 while it sleeps, else 0."),
    }

    def all_measures(self) -> Mapping[str, Measure]:
        return {**self.measures, **DRIVING} if self.motion else self.measures

    @staticmethod
    def measure(lowered: LoweredScene, part: Part, name: str) -> Expr:
        position, velocity, spin = part.point(0j), Vector(part.read(Op.VX), part.read(Op.VY)), part.read(Op.SPIN)
        if name in DRIVING:
            return driver_measure(part, name)
        if name in ("px", "py"):
            return (velocity.x if name == "px" else velocity.y) * part.mass
        if name == "angular_momentum":
            return position.cross(velocity) * part.mass + spin * part.inertia
        if name == "kinetic_energy":
            return velocity.dot(velocity) * (part.mass / 2) + spin * spin * (part.inertia / 2)
        if name == "potential_energy":
            return position.dot(Vector.of(-part.mass * lowered.gravity))
        if name == "buoyancy":
            immersions = (lowered.immersions[index] for index in part.immersions)
            displaced = sum(
                (flow.read(Op.DISPLACED) * flow.settings.get("density", 0).real for flow in immersions), ZERO
            )
            return displaced * abs(lowered.gravity)
        if name == "speed":
            return velocity.length()
        if name in ("mass", "inertia"):
            return expr(part.mass if name == "mass" else part.inertia)
        return part.read(Op[name.upper()])

    def lower(self, lowered: LoweredScene, name: str, materials: Mapping[str, Stuff]) -> Part:
        with within("material"):
            stuff = Stuff() if self.material is None else stuff_named(self.material, materials)
        with within("shape"):
            geometry = self.shape.geometry() if self.shape else Geometry([Solid()])
        part = Part(name, self._mobility(geometry), velocity=vector(self.velocity), spin=float(self.spin))
        centre = self.centre(geometry)
        geometry = geometry.moved(-centre)
        part.solids, part.hull = geometry.solids, self._hull(geometry)
        part.layers = [(each.figure.edges, each.own.mass / geometry.own.mass) for each in geometry.layers]
        part.mass = self._mass(part, stuff, geometry.own.mass)
        part.inertia = part.mass * geometry.own.gyration if self.inertia is None else float(self.inertia)
        part.size = max(solid.max_extent + solid.radius for solid in part.solids)
        part.size = part.size or math.sqrt(part.inertia / (part.mass or math.inf))
        measures = part.mass, part.size, min(geometry.area, 1.0)  # a large area is safe if the size is
        if any(value and not 1 / EXTREME <= value <= EXTREME for value in measures):
            raise InputError(f"its mass or size is beyond {1 / EXTREME:g} to {EXTREME:g} in SI; check the units")
        if part.pointlike and part.spin:
            raise FieldError("spin", "a particle does not turn; give it an inertia or a shape")
        part.collides, part.charge = bool(self.shape) and self.collides, float(self.charge)
        stuff = stuff.amended(self) if part.collides else stuff
        part.surface, part.tags = stuff.surface, Tags(stuff.preset, stuff.name, self.group or "", name)
        self._place(lowered, part, centre)
        return part

    def centre(self, geometry: Geometry) -> complex:
        """Of mass, in its frame."""
        if self.centre_of_mass is None:
            return geometry.own.centre
        if not geometry.gyration:
            raise FieldError("centre_of_mass", 'a particle or a plane has it at its "position"; remove this')
        return vector(self.centre_of_mass)

    def draw(self, part: Part, velocity: complex) -> list[Mark]:
        centre = part.anchor()
        marks: list[Mark] = [Symbol(centre, "post" if part.type == BodyType.FIXED else "particle")]
        uneven = self.centre_of_mass is not None
        if self.shape:
            geometry = self.shape.geometry()
            marks = self.shape.draw(part.name, geometry.moved(-self.centre(geometry)), ROLES[part.type])
            uneven = uneven or len(geometry.layers) > 1
        if part.outline.plane:  # its origin is often under what rests on it, and it needs no introduction
            return marks
        if uneven:
            marks.append(Symbol(centre, "balance"))
        if part.charge:
            marks.append(Symbol(centre, "positive" if part.charge > 0 else "negative"))
        velocity = velocity if abs(velocity) > STILL * part.size else 0j
        on_it = part.hull.centre + 1j * (part.outline.hollow + part.outline.radius) / 2 * bool(part.outline.hollow)
        if part.solids[0].piece and not part.hull.edges:  # a track's centre lies off it
            on_it = min((point for point, _ in part.corners), key=abs)
        return [*marks, Arrow(centre, velocity, "velocity"), Label(part.anchor(on_it), part.name)]

    def _hull(self, geometry: Geometry) -> Hull:
        if geometry.volume:
            return Hull(geometry.edges, geometry.centre, geometry.volume, ball=geometry.solids[0].radius)
        thickness = float(self.thickness or 0.0)
        return Hull(geometry.edges, geometry.centre, geometry.area * thickness, thickness)

    def _mobility(self, geometry: Geometry) -> BodyType:
        if geometry.solids[0].plane and (self.motion or ("fixed" in self.model_fields_set and not self.fixed)):
            raise FieldError("motion" if self.motion else "fixed", "a plane is always fixed; use a wide box instead")
        if self.fixed and self.motion:
            raise FieldError("motion", 'a fixed body does not move; remove "fixed" or "motion"')
        if not (self.fixed or self.motion or geometry.solids[0].plane):
            return BodyType.FREE
        if vector(self.velocity) or self.spin:
            field = "spin" if self.spin else "velocity"
            raise FieldError(field, 'only a free body starts with one; to drive a body, give it a "motion"')
        return BodyType.DRIVEN if self.motion else BodyType.FIXED

    def _mass(self, part: Part, stuff: Stuff, of_pieces: float) -> float:
        if self.mass is not None:
            if self.density is not None:
                raise FieldError("density", "it has a mass already; give one or the other")
            return float(self.mass)
        if of_pieces and self.density is None:
            return of_pieces
        density = stuff.density if self.density is None else float(self.density)
        if self.density is None and not (density and self.shape and (part.free or part.hull.volume)):
            if part.free:
                raise FieldError("mass", 'missing; give a mass, such as "2 kg", or a density, or make it "fixed"')
            return 0.0
        if self.shape is None:
            raise FieldError("density", "a particle has no volume; give it a mass or a shape")
        if part.solids[0].piece and not part.hull.edges:
            raise FieldError("mass", 'missing; an open curve has no volume, so give it a mass, or make it "fixed"')
        if not part.hull.ball and self.thickness is None:
            raise FieldError("thickness", 'missing; a density is per volume, so give a thickness, such as "1 cm"')
        return (density or 0.0) * part.hull.volume

    def _place(self, lowered: LoweredScene, part: Part, centre: complex) -> None:
        frame = Pose(vector(self.position), float(self.angle))
        if self.motion:
            offsets = self.motion.x, self.motion.y, self.motion.angle
            x, y, turn = map(lowered.expr, offsets)
            angle = turn + frame.angle
            arm = Vector.of(centre).turned(Vector(apply(Op.COS, angle), apply(Op.SIN, angle)))
            part.path = x + frame.centre.real + arm.x, y + frame.centre.imag + arm.y, angle
            with within("motion"):
                x0, y0, turn0 = map(lowered.at_start, offsets)
            frame = Pose(frame.centre + complex(x0, y0), frame.angle + turn0)
        part.pose, part.origin = Pose(frame.point(centre), frame.angle), -centre
