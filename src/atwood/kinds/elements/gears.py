from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.figure.marks import Mark
from atwood.kinds.element import require_give
from atwood.kinds.wheels import (
    MESH_MEASURES,
    PLAY,
    Module,
    PressureAngle,
    Wheeled,
    count_teeth,
    cut_teeth,
    draw_teeth,
    module_of,
    pitch_radius,
    spread_of,
)
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.lowering.gear_meshes import add_mesh, parting, rolling
from atwood.schema.fields import About, BodyRef, Measure, Number, Quantity
from atwood.schema.problems import FieldError


class Gears(Wheeled):
    """Two gear wheels in mesh. Their pitch circles, about their centres of mass, roll without slip or backlash.

    They never collide with each other. They leave mesh if they part by a module, and meet again in an impact.
    """

    kind: Literal["gears"] = "gears"
    b: Annotated[str, BodyRef("The other gear.")]
    radius_a: Annotated[
        Number | None,
        Quantity("The pitch radius of `a`. Default: that of its circle, or of a ring's hole.", "m", above=0),
    ] = None
    radius_b: Annotated[Number | None, Quantity("The pitch radius of `b`, with the same default.", "m", above=0)] = None
    teeth_a: Annotated[Number | None, Quantity("The number of teeth on `a`, instead of its radius.", least=1)] = None
    teeth_b: Annotated[
        Number | None,
        Quantity("The number of teeth on `b`. With both counts, the module defaults to what fits.", least=1),
    ] = None
    module: Module = None
    pressure_angle: PressureAngle = 0
    internal: Annotated[
        StrictBool | None,
        About("If true, the smaller gear runs inside the larger. Default: true if its centre is drawn there."),
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = MESH_MEASURES
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "teeth_a": 16, "teeth_b": 24}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        first, second = self._radii(builder)
        inside, distance = first * second < 0, abs(builder.a.pose.centre - builder.b.pose.centre)
        pitch, play = abs(first + second), float(self.module or PLAY * min(abs(first), abs(second)))
        gap = pitch - distance if inside else distance - pitch
        fit = f"their centres are {distance:.6g} m apart, and pitch radii of {abs(first):.6g} and {abs(second):.6g} m"
        if gap < -play:
            raise InputError(f"{fit} need {pitch:.6g} m; move one, or give the radii that act")
        if gap > play:
            builder.warn(f"the gears start out of mesh: {fit} need {pitch:.6g} m")
        apart = parting(builder, inside, distance if gap < 0 else pitch)
        mesh = add_mesh(
            builder, rolling(builder, first, second), apart, play - min(gap, 0), spread_of(self.pressure_angle)
        )
        self._cut(builder, first, second)
        return {"force": mesh.force, "radial_force": mesh.radial_force, "engaged": mesh.engaged}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        first, second = self._radii(builder)
        return [draw_teeth(builder, builder.a, first), draw_teeth(builder, builder.b, second)]

    def _radii(self, builder: ElementBuilder) -> tuple[float, float]:
        """Negative for teeth on the inside."""
        distance = abs(builder.a.pose.centre - builder.b.pose.centre)
        if distance <= 1e-12 * abs(builder.a.pose.centre):
            raise InputError("the two have one centre, so they cannot mesh; to turn them together, use a weld")
        holes = builder.a.part.outline.hollow, builder.b.part.outline.hollow
        in_ring = distance < max(holes)
        given_a, given_b = self._given(distance, in_ring if self.internal is None else self.internal)
        first = pitch_radius(builder.a, "radius_a", given_a, in_ring and holes[0] > holes[1])
        second = pitch_radius(builder.b, "radius_b", given_b, in_ring and holes[1] > holes[0])
        if not (distance < max(first, second) if self.internal is None else self.internal):
            return first, second
        if first == second:
            raise InputError("a gear cannot run inside one of its own size; move them apart, or give other radii")
        return (-first, second) if first > second else (first, -second)

    def _given(self, distance: float, internal: bool) -> tuple[float | str | None, float | str | None]:
        """The pitch radii that its own fields set."""
        first = count_teeth("teeth_a", self.teeth_a, self.radius_a)
        second = count_teeth("teeth_b", self.teeth_b, self.radius_b)
        module = float(self.module or 0.0)
        if first and second and not module:
            module = 2 * distance / ((abs(first - second) or 1) if internal else first + second)
        if (first or second) and not module:
            raise FieldError("module", 'missing; give one, such as "2 mm", or give the teeth of both gears')
        return first * module / 2 if first else self.radius_a, second * module / 2 if second else self.radius_b

    def _cut(self, builder: ElementBuilder, first: float, second: float) -> None:
        """Where they touch, a tooth of one lies in a gap of the other."""
        ends = [(builder.a, first), (builder.b, second)]
        ends.sort(key=lambda each: module_of(builder, *each) is None)
        (leader, radius), (follower, other) = ends
        fitted = self.teeth_a and 2 * abs(first) / float(self.teeth_a)
        module = module_of(builder, leader, radius) or float(self.module or fitted or min(abs(first), abs(second)) / 8)
        towards = (follower.pose.centre - leader.pose.centre) * (-1 if other < 0 else 1)
        offset = cut_teeth(builder, leader, radius, module, towards, 0.0)
        sign = 1 if first * second < 0 else -1
        cut_teeth(builder, follower, other, module, sign * towards, sign * offset + 0.5)
