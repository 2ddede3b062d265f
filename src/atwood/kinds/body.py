"""A body: its fields, its measures, and how it is lowered and drawn."""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import StrictBool

from atwood.assembly.assembly import Assembly
from atwood.assembly.parts import Part, Pose, Solid
from atwood.assembly.terms import Term, Vector, apply, term
from atwood.base.errors import InputError
from atwood.figure.marks import Arrow, Ground, Label, Mark, Symbol
from atwood.kernel.limits import STILL
from atwood.kernel.records import Mobility, Op
from atwood.kinds import AnyShape
from atwood.kinds.shape import ROLES, Geometry
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Measure, Number, Pair, Point, Quantity, vector
from atwood.schema.problems import FieldError, within
from atwood.schema.values import EXTREME


class Motion(Declared):
    """A prescribed motion: each field is an offset from the starting pose."""

    x: Annotated[Number, Quantity("To the right.", "m", reads="time")] = 0
    y: Annotated[Number, Quantity("Upwards.", "m", reads="time")] = 0
    angle: Annotated[Number, Quantity("About the body's position.", "rad", reads="time")] = 0


class Body(Declared):
    """A rigid body. Without a shape it is a particle: it touches nothing, and turns only if it has an inertia."""

    shape: Annotated[AnyShape | None, About("Its outline.")] = None
    position: Annotated[Pair, Point("The origin of its frame.")] = (0, 0)
    angle: Annotated[Number, Quantity("Of its frame, counter-clockwise.", "rad")] = 0
    velocity: Annotated[Pair, Quantity("Of its centre of mass.", "m/s")] = (0, 0)
    spin: Annotated[Number, Quantity("About its centre of mass.", "rad/s")] = 0
    mass: Annotated[Number | None, Quantity("A moving body needs this or a density.", "kg", above=0)] = None
    density: Annotated[Number | None, Quantity("Needs a thickness, except in a sphere.", "kg/m3", above=0)] = None
    thickness: Annotated[Number | None, Quantity("Into the page.", "m", above=0)] = None
    inertia: Annotated[
        Number | None, Quantity("About its centre of mass. Default: the uniform shape's.", "kg*m2", above=0)
    ] = None
    fixed: Annotated[StrictBool, About("It neither moves nor turns.")] = False
    motion: Annotated[Motion | None, About("Drives it, whatever pushes on it.")] = None
    friction: Annotated[Number, Quantity("Static. A pair takes the geometric mean.", least=0)] = 0
    kinetic_friction: Annotated[Number | None, Quantity("While sliding. Default: the static one.", least=0)] = None
    rolling_resistance: Annotated[
        Number, Quantity("c in the torque c·N·r against rolling. A pair takes the larger.", least=0)
    ] = 0
    restitution: Annotated[
        Number, Quantity("Normal speed after an impact over that before. A pair takes the larger.", least=0, most=1)
    ] = 0
    collides: Annotated[StrictBool, About("False: it touches nothing.")] = True

    measures: ClassVar[Mapping[str, Measure]] = {
        "x": Measure("m", "Of its centre of mass."),
        "y": Measure("m", "Of its centre of mass."),
        "angle": Measure("rad", "Never wrapped."),
        "vx": Measure("m/s", "Velocity to the right."),
        "vy": Measure("m/s", "Velocity upwards."),
        "speed": Measure("m/s", "The size of its velocity."),
        "spin": Measure("rad/s", "Counter-clockwise."),
        "ax": Measure("m/s2", "Acceleration to the right."),
        "ay": Measure("m/s2", "Acceleration upwards."),
        "angular_acceleration": Measure("rad/s2", "The rate of its spin."),
        "mass": Measure("kg", "Given, or worked out from the density."),
        "inertia": Measure("kg*m2", "About its centre of mass."),
        "normal_force": Measure("N", "The sum of the sizes of its contacts' normal forces."),
        "friction_force": Measure("N", "The size of the vector sum of its contacts' friction."),
    }

    @staticmethod
    def measure(part: Part, name: str) -> Term:
        if name == "speed":
            return Vector(part.read(Op.VX), part.read(Op.VY)).length()
        if name in ("mass", "inertia"):
            return term(part.mass if name == "mass" else part.inertia)
        return part.read(Op[name.upper()])

    def lower(self, assembly: Assembly, name: str) -> Part:
        with within("shape"):
            geometry = self.shape.geometry() if self.shape else Geometry(Solid())
        part = Part(name, self._mobility(geometry), velocity=vector(self.velocity), spin=float(self.spin))
        part.mass = self._mass(geometry, part.free)
        part.inertia = part.mass * geometry.gyration if self.inertia is None else float(self.inertia)
        part.size = geometry.solid.swing + geometry.solid.radius or math.sqrt(part.inertia / (part.mass or math.inf))
        if any(value and not 1 / EXTREME <= value <= EXTREME for value in (part.mass, part.size, geometry.area)):
            raise InputError(f"its mass or size is beyond {1 / EXTREME:g} to {EXTREME:g} in SI; check the units")
        if part.pointlike and part.spin:
            raise FieldError("spin", "a particle does not turn; give it an inertia or a shape")
        part.outline, part.collides = geometry.solid, bool(self.shape) and self.collides
        if part.collides:
            part.surface = self._surface()
        self._place(assembly, part, geometry.centre)
        return part

    def draw(self, part: Part, velocity: complex) -> list[Mark]:
        centre = part.anchor()
        outline = self.shape.draw(centre, ROLES[part.mobility]) if self.shape else None
        outline = outline or Symbol(centre, "post" if part.mobility == Mobility.FIXED else "particle")
        if isinstance(outline, Ground):  # its origin is often under what rests on it, and it needs no introduction
            return [outline]
        velocity = velocity if abs(velocity) > STILL * part.size else 0j
        on_it = part.anchor(1j * (part.outline.hollow + part.outline.radius) / 2) if part.outline.hollow else centre
        return [outline, Arrow(centre, velocity, "velocity"), Label(on_it, part.name)]

    def _mobility(self, geometry: Geometry) -> Mobility:
        if geometry.solid.plane and (self.motion or ("fixed" in self.model_fields_set and not self.fixed)):
            raise FieldError("motion" if self.motion else "fixed", "a plane is always fixed; use a wide box instead")
        if self.fixed and self.motion:
            raise FieldError("motion", 'a fixed body does not move; remove "fixed" or "motion"')
        if not (self.fixed or self.motion or geometry.solid.plane):
            return Mobility.FREE
        if vector(self.velocity) or self.spin:
            field = "spin" if self.spin else "velocity"
            raise FieldError(field, 'only a free body starts with one; to drive a body, give it a "motion"')
        return Mobility.DRIVEN if self.motion else Mobility.FIXED

    def _mass(self, geometry: Geometry, needed: bool) -> float:
        if self.mass is not None and self.density is not None:
            raise FieldError("density", "it has a mass already; give one or the other")
        if self.density is None:
            if self.mass is None and needed:
                raise FieldError("mass", 'missing; give a mass, such as "2 kg", or a density, or make it "fixed"')
            return float(self.mass or 0.0)
        if self.shape is None:
            raise FieldError("density", "a particle has no volume; give it a mass or a shape")
        if geometry.volume is None and self.thickness is None:
            raise FieldError("thickness", 'missing; a density is per volume, so give a thickness, such as "1 cm"')
        return float(self.density) * (geometry.volume or geometry.area * float(self.thickness or 0.0))

    def _surface(self) -> tuple[float, float, float, float]:
        static = float(self.friction)
        kinetic = static if self.kinetic_friction is None else float(self.kinetic_friction)
        if kinetic > static:
            raise FieldError("kinetic_friction", f'{kinetic:g} is above the static {static:g}; raise "friction" too')
        return static, kinetic, float(self.rolling_resistance), float(self.restitution)

    def _place(self, assembly: Assembly, part: Part, centre: complex) -> None:
        frame = Pose(vector(self.position), float(self.angle))
        if self.motion:
            offsets = self.motion.x, self.motion.y, self.motion.angle
            x, y, turn = map(assembly.term, offsets)
            angle = turn + frame.angle
            arm = Vector.of(centre).turned(Vector(apply(Op.COS, angle), apply(Op.SIN, angle)))
            part.path = x + frame.centre.real + arm.x, y + frame.centre.imag + arm.y, angle
            with within("motion"):
                x0, y0, turn0 = map(assembly.at_start, offsets)
            frame = Pose(frame.centre + complex(x0, y0), frame.angle + turn0)
        part.pose = Pose(frame.point(centre), frame.angle)
