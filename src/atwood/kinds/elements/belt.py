import math
from collections.abc import Mapping
from functools import partial, reduce
from typing import Annotated, Any, ClassVar, Literal

from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.figure.marks import Cord, Mark
from atwood.kernel.cables.strands import tangent
from atwood.kernel.instructions import Op
from atwood.kernel.records import CoordinateKind, Law
from atwood.kinds.element import require_give
from atwood.kinds.wheels import PLAY, Wheeled, draw_step, pitch_radius
from atwood.lowering.builder import ElementBuilder, Shown
from atwood.lowering.constraints import Constraint, Coordinate
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import ONE, Expr, Vector, apply, expr
from atwood.lowering.gear_meshes import add_mesh, parting, rolling
from atwood.lowering.parts import End, Pose, Solid, Surface
from atwood.lowering.routes import rim_point
from atwood.schema.fields import About, BodyRef, Measure, Number, Quantity


class Belt(Wheeled):
    """A massless belt round two wheels, which it turns without slip. They never collide with each other.

    It carries bodies that lie on it, and has the same surface as `a`. It never pushes, so the tension of its slack
    side can fall to zero. It lets go if the wheels close in by a tenth of the smaller radius.
    """

    kind: Literal["belt"] = "belt"
    b: Annotated[str, BodyRef("The other wheel.")]
    crossed: Annotated[StrictBool, About("If true, the belt is crossed, so the wheels turn opposite ways.")] = False
    radius_a: Annotated[
        Number | None, Quantity("The radius at which it runs on `a`. Default: that of its circle.", "m", above=0)
    ] = None
    radius_b: Annotated[
        Number | None, Quantity("The radius at which it runs on `b`. Default: that of its circle.", "m", above=0)
    ] = None
    pretension: Annotated[
        Number, Quantity("The least that the mean of its two sides' tensions can be.", "N", least=0)
    ] = 0
    collides: Annotated[StrictBool, About("If false, bodies pass through its spans.")] = True

    measures: ClassVar[Mapping[str, Measure]] = {
        "speed": Measure("m/s", "How fast it runs. This is positive when `a` turns counter-clockwise."),
        "length": Measure("m", "The length of its two spans and two arcs."),
        "tension": Measure("N", "Its tension where it is tightest."),
        "slack_tension": Measure("N", "Its tension where it is slackest."),
        "engaged": Measure("", "1 while it grips, else 0."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "radius_a": "20 cm", "radius_b": "30 cm"}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        first, second = self._radii(builder)
        distance = abs(builder.b.pose.centre - builder.a.pose.centre)
        if distance < (first + abs(second)) * (1 - 1e-9):
            raise InputError(
                f"its wheels overlap: their centres are {distance:.6g} m apart, and their radii add up to "
                f"{first + abs(second):.6g} m; move one away, or make one smaller"
            )
        cosine = tangent(distance, second - first, 0.0).length / distance
        slip, apart, play = (
            rolling(builder, first, -second),
            parting(builder, True, distance),
            PLAY * min(first, abs(second)),
        )
        racks = carry(builder, first, second) if self.collides and builder.a.part.collides and cosine > 1e-6 else []
        mesh = add_mesh(builder, slip, apart, play, cosine, 2 * cosine * float(self.pretension), roles=False)
        if racks:
            mesh.push.settings |= {"spans.leaving": racks[0].index, "spans.returning": racks[1].index}
        between = builder.b.part.point(0j) - builder.a.part.point(0j)
        square, step = between.dot(between), second - first
        span = apply(Op.SQRT, apply(Op.MAX, square - step**2, 0))
        mean = apply(Op.MAX, mesh.engaged * float(self.pretension), mesh.force / 2)
        if cosine > 1e-6:  # or else its spans, which have no length, cannot pull the wheels together
            mean = apply(Op.SELECT, span, mesh.radial_force * between.length() / (span * 2), mean)
        tensions: list[Expr] = []
        for side, sign in enumerate((1, -1)):  # the span that leaves a counter-clockwise, and the one that comes back
            along = between.turned(Vector(span, expr(-sign * step))) * (ONE / square)
            at_b = mean - mesh.hold.force * (sign / 2)
            at_a, across = at_b - racks[side].force * sign if racks else at_b, along.left() * -sign
            builder.shown.append(
                Shown(builder.a.part, "tension", along * at_a, builder.a.part.point(0j) + across * first)
            )
            builder.shown.append(
                Shown(builder.b.part, "tension", along * -at_b, builder.b.part.point(0j) + across * second)
            )
            tensions += at_a, at_b
        turning = between.cross(Vector(derivative(between.x), derivative(between.y))) / square
        arcs = apply(Op.ATAN2, step, span) * (2 * step) + math.pi * (first + abs(second))
        return {
            "speed": (builder.a.part.read(Op.SPIN) - turning) * first,
            "length": span * 2 + arcs,
            "tension": reduce(partial(apply, Op.MAX), tensions),
            "slack_tension": reduce(partial(apply, Op.MIN), tensions),
            "engaged": mesh.engaged,
        }

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        first, second = self._radii(builder)
        belt = Cord(((builder.a.part.anchor(), first), (builder.b.part.anchor(), second)), closed=True)
        return [*draw_step(builder.a.part, first), *draw_step(builder.b.part, abs(second)), belt]

    def _radii(self, builder: ElementBuilder) -> tuple[float, float]:
        """Signed as for a cable that runs counter-clockwise round a."""
        second = pitch_radius(builder.b, "radius_b", self.radius_b)
        return pitch_radius(builder.a, "radius_a", self.radius_a), -second if self.crossed else second


def carry(builder: ElementBuilder, first: float, second: float) -> list[Constraint]:
    """Make each span a solid line without mass, which lies on both wheels and is a rack to the first."""
    a, b, lowered = builder.a, builder.b, builder.lowered
    b.part.surface = Surface(*a.part.surface[:2], *b.part.surface[2:])  # the belt covers it
    b.part.tags = b.part.tags._replace(preset=a.part.tags.preset, material=a.part.tags.material)
    mass = min((end.part.mass for end in (a, b) if end.part.free), default=1.0)
    borne = is_rim(a, first) and is_rim(b, second)
    racks = []
    for (start, near), (end, far) in (((a, first), (b, second)), ((b, second), (a, first))):
        span = tangent(end.pose.centre - start.pose.centre, far - near, 0.0)
        half = span.length / 2
        pose = Pose(rim_point(start.pose.centre, near, 1, span.heading) + half * span.along, span.heading)
        line = builder.add_part(pose, mass, mass * half**2 / 3, half, massless=True, borne=borne)
        line.part.solids, line.part.collides, line.part.surface = [Solid((-half, half))], True, a.part.surface
        line.part.tags = a.part.tags._replace(name=builder.name)
        line.part.velocity = a.part.velocity + span.along * first * a.part.spin
        for wheel, radius in ((a, first), (b, second)):
            builder.hold(Coordinate(CoordinateKind.BODY_AXIS, wheel.part, line.part, axis=1j, offset=radius), "load")
            lowered.filter_heirs.setdefault(wheel.part.index, []).append(line.part.index)
        racks.append(rack_coordinate(a, line, first, -half if start is a else half))
    belts = [part.index for part in lowered.parts if part.collides and part.settings.get("massless")]
    lowered.welded += [(belts[0], part.index) for part in builder.parts]  # belts pass through each other
    return [builder.constraint(coordinate, Law.EQUALITY, "", endless=True) for coordinate in racks]


def is_rim(wheel: End, radius: float) -> bool:
    """Whether a wheel is solid just where a belt of this radius runs."""
    return wheel.part.collides and wheel.part.round and math.isclose(wheel.part.outline.radius, abs(radius))


def rack_coordinate(wheel: End, line: End, radius: float, touch: float) -> Coordinate:
    drawn = radius * (line.pose.angle - wheel.pose.angle)
    return Coordinate(CoordinateKind.BODY_AXIS, wheel.part, line.part, 0j, touch, -1, -radius, radius, drawn)
