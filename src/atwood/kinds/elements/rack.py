import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal

from atwood.base.errors import InputError
from atwood.figure.marks import Mark, Teeth
from atwood.kernel.records import CoordinateKind
from atwood.kernel.vectors import cross, dot
from atwood.kinds.element import require_give
from atwood.kinds.shape import ROLES
from atwood.kinds.wheels import (
    MESH_MEASURES,
    MOST_TEETH,
    PLAY,
    Module,
    PressureAngle,
    Wheeled,
    count_teeth,
    cut_teeth,
    draw_teeth,
    module_of,
    pitch_radius,
    profile,
    spread_of,
)
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Coordinate
from atwood.lowering.expressions import Expr
from atwood.lowering.gear_meshes import add_mesh
from atwood.schema.fields import BodyRef, Measure, Number, Quantity
from atwood.schema.problems import FieldError


@dataclass(frozen=True, slots=True)
class Face:
    """In the rack's own axes."""

    middle: complex
    normal: complex
    half: float


class Rack(Wheeled):
    """A pinion that rolls without slip on the face of a bar that is nearest to it. They never collide with each other.

    It leaves mesh past either end of that face, or if it lifts off by a module.
    """

    kind: Literal["rack"] = "rack"
    a: Annotated[str, BodyRef("The pinion.")]
    b: Annotated[str, BodyRef("The rack: a box, a polygon, a capsule or a plane.")]
    radius: Annotated[Number | None, Quantity("The pinion's pitch radius. Default: its circle.", "m", above=0)] = None
    teeth: Annotated[
        Number | None, Quantity("The pinion's number of teeth. With a module, it gives the radius.", least=1)
    ] = None
    module: Module = None
    pressure_angle: PressureAngle = 0

    measures: ClassVar[Mapping[str, Measure]] = MESH_MEASURES
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "radius": "85 cm"}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        radius, face = self._radius(builder), nearest_face(builder)
        offset = builder.b.local(builder.a.pose.centre) - face.middle
        gap, play = dot(face.normal, offset) - radius, float(self.module or PLAY * radius)
        beyond = abs(cross(face.normal, offset)) > face.half
        if gap < -play and not beyond:
            raise InputError(
                f"the pinion is drawn {-gap:.6g} m into the rack; move it out, or give the radius that acts"
            )
        if gap > play or beyond:
            builder.warn("the pinion starts out of mesh, " + ("past the rack's end" if beyond else f"{gap:.6g} m off"))
        sunk = min(gap, 0.0) if gap >= -play else 0.0
        apart = Coordinate(
            CoordinateKind.BODY_AXIS, builder.a.part, builder.b.part, 0j, face.middle, face.normal, offset=radius + sunk
        )
        slip = replace(apart, axis=1j * face.normal, turn=-radius, turn_b=radius, offset=0.0)
        mesh = add_mesh(builder, slip, apart, play - sunk, spread_of(self.pressure_angle))
        mesh.stop.settings["extent"] = face.half
        self._phase(builder, radius, face)
        return {"force": mesh.force, "radial_force": mesh.radial_force, "engaged": mesh.engaged}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        radius, face = self._radius(builder), nearest_face(builder)
        module, along = module_of(builder, builder.a, radius) or 0.0, -1j * face.normal
        pitch, touch = math.pi * module, dot(along, builder.b.local(builder.a.pose.centre) - face.middle)
        reach = min(face.half, abs(touch) + MOST_TEETH * pitch / 2)
        tooth = touch + (self._phase(builder, radius, face) + 0.5) * pitch
        first = -reach + pitch / 3 + (tooth + reach - pitch / 3) % pitch
        count = min(math.floor((reach - pitch / 3 - first) / pitch) + 1, 10 * MOST_TEETH)
        points = (face.middle + along * complex(first + pitch * x, 0.9 * module * y) for x, y in profile(count))
        teeth = Teeth(
            builder.b.part.name, tuple(points), ROLES[builder.b.part.type], False, framed=face.half < math.inf
        )
        return [draw_teeth(builder, builder.a, radius), teeth]

    def _radius(self, builder: ElementBuilder) -> float:
        teeth = count_teeth("teeth", self.teeth, self.radius)
        if teeth and not self.module:
            raise FieldError("module", 'missing; teeth need one, such as "2 mm"')
        return pitch_radius(builder.a, "radius", teeth * float(self.module or 0.0) / 2 if teeth else self.radius)

    def _phase(self, builder: ElementBuilder, radius: float, face: Face) -> float:
        return cut_teeth(
            builder, builder.a, radius, float(self.module or radius / 8), -builder.b.pose.rotor * face.normal, 0.0
        )


def nearest_face(builder: ElementBuilder) -> Face:
    outline, pinion = builder.b.part.outline, builder.b.local(builder.a.pose.centre)
    if outline.plane:
        return Face(0j, 1j, math.inf)
    straight = [edge for edge in builder.b.part.hull.edges if not edge.sweep]
    if not straight:
        raise FieldError("b", f'"{builder.b.part.name}" has no straight face; make it a box, or use "gears"')
    faces = [Face(edge.at(0.5), -1j * edge.heading(0), edge.length / 2) for edge in straight]
    # Past the end of a long bar the end face is nearer, but it is the long one that the pinion will meet.
    facing = [face for face in faces if dot(face.normal, pinion - face.middle) > 0] or faces
    return max(facing, key=lambda face: (face.half, dot(face.normal, pinion - face.middle)))
