from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from atwood.base.errors import InputError
from atwood.figure.marks import Mark, Rail, Symbol, Trace
from atwood.geometry.curves import as_polynomials
from atwood.geometry.edges import Edge, corners, turn_between
from atwood.geometry.points import pair
from atwood.geometry.regions import size_of
from atwood.kernel.instructions import Op
from atwood.kernel.records import CoordinateKind, Law
from atwood.kernel.vectors import clamp
from atwood.kinds.curve import Path
from atwood.kinds.element import TOTALS, Joint, apply_limits, draw_bracket, require_give
from atwood.kinds.joints import KineticFriction, OnA, add_friction, shared_point
from atwood.kinds.shape import CURVE_STEP, WIRE
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Constraint, Coordinate
from atwood.lowering.curves import SMOOTH, path_rows
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import ZERO, Expr, Vector, apply
from atwood.schema.fields import About, LocalPoint, Measure, Number, Pair, Point, Quantity, vector
from atwood.schema.problems import FieldError, within

NEAR = 0.01  # of a path's size: a point that is drawn nearer to it than this is moved onto it


class Slot(Joint):
    """Lets a point of `a` run along a line or a curve of `b`, while `a` turns freely. They never collide."""

    kind: Literal["slot"] = "slot"
    at: Annotated[Pair | None, Point("The point of `a` that runs in it. Default: the centre of mass.")] = None
    on_a: OnA = None
    on_b: Annotated[
        Pair | None,
        LocalPoint("A point of the line, or the path's origin, in `b`'s frame. The axis or path is then in it too."),
    ] = None
    axis: Annotated[Pair | None, Quantity("The direction of a straight slot, of any length. It turns with `b`.")] = None
    path: Annotated[
        Path | None, About("Instead of an axis: a smooth curve, which moves with `b`. The point stops at its ends.")
    ] = None
    limits: Annotated[
        Pair | None, Quantity("The ends of a straight slot, from `on_b` or `at`. The point stops there.", "m")
    ] = None
    friction: Annotated[
        Number, Quantity("The μ in a friction of up to μ times the force across the slot.", least=0)
    ] = 0
    kinetic_friction: KineticFriction = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "fx": TOTALS["fx"],
        "fy": TOTALS["fy"],
        "normal_force": Measure("N", "The size of the force across it."),
        "friction_force": Measure("N", "The size of its friction."),
        "speed": Measure("m/s", "How fast the point runs along it."),
    }
    example: ClassVar[Mapping[str, Any]] = {
        "a": "right",
        "path": {"x": "u * 1 m", "y": "(u^2 - 1) * 0.5 m", "from": -2, "to": 2},
    }

    def is_dimensioned(self) -> bool:
        return super().is_dimensioned() or self.path is not None

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        builder.never_collide()
        at, on_b = shared_point(self, builder, builder.a.pose.centre)
        across, along = self._curved(builder, at, self.path) if self.path else self._straight(builder, at, on_b)
        add_friction(builder, along, [across], (self.friction, self.kinetic_friction))
        friction = builder.constraints[-1].force if self.friction else ZERO
        force, rotor = builder.force(), builder.b.part.rotor
        place = (builder.a.part.point(builder.a.local(at)) - builder.b.part.point(0j)).turned(Vector(rotor.x, -rotor.y))
        return {
            "fx": force.x,
            "fy": force.y,
            "normal_force": apply(Op.ABS, across.force),
            "friction_force": apply(Op.ABS, friction),
            "speed": Vector(derivative(place.x), derivative(place.y)).length(),
        }

    def _straight(self, builder: ElementBuilder, at: complex, on_b: complex) -> tuple[Constraint, Coordinate]:
        if self.axis is None:
            raise FieldError("axis", 'missing; give an "axis", such as [1, 0], or a curved "path"')
        if not (axis := vector(self.axis) * self._frame(builder)[1]):
            raise FieldError("axis", "[0, 0] has no direction; give one, such as [1, 0]")
        across, along = builder.hold(builder.offset(at, 1j * axis, on_b)), builder.offset(at, axis, on_b)
        if self.limits:
            apply_limits(builder, along, self.limits, from_drawing=not self.is_dimensioned())
        return across, along

    def _curved(self, builder: ElementBuilder, at: complex, path: Path) -> tuple[Constraint, Coordinate]:
        if self.axis or self.limits:
            raise FieldError("axis" if self.axis else "limits", 'a "path" has its own direction and ends; remove this')
        with within("path"):
            edges = self._in_axes(builder, smooth_edges(path.edges()))
        a, b, pieces, point = builder.a.part, builder.b.part, builder.lowered.pieces, builder.b.local(at)
        first, nearest, size = len(pieces), nearest_edge(edges, point), size_of(edges)
        if edges[nearest].distance(point) > NEAR * size and self.on_a is None:
            x, y = pair(builder.b.pose.point(edges[nearest].at(clamp(edges[nearest].share_of(point), 0.0, 1.0))))
            raise FieldError("at", f"the point is off the path; the nearest on it is [{x:.6g}, {y:.6g}]")
        pieces += path_rows(edges, first)
        a.size, farthest = a.size or size / 2, max((edge.end for edge in edges), key=abs)
        along = Coordinate(CoordinateKind.ARC, a, b, builder.a.local(at), farthest, piece=first + nearest)
        across = builder.hold(replace(along, kind=CoordinateKind.CURVE))
        if edges[0].start != edges[-1].end:
            length = pieces[-1]["start"] + pieces[-1]["length"]
            builder.constraint(along, Law.UNILATERAL, "stop")
            builder.constraint(replace(along, kind=CoordinateKind.NEGATIVE_ARC, offset=-length), Law.UNILATERAL, "stop")
        return across, along

    def _frame(self, builder: ElementBuilder) -> tuple[complex, complex]:
        """The origin and the rotor, on the drawing, of the frame that the axis or the path is given in."""
        return (0j, 1) if self.on_b is None else (builder.b.drawn(vector(self.on_b)), builder.b.pose.rotor)

    def _in_axes(self, builder: ElementBuilder, edges: Sequence[Edge]) -> list[Edge]:
        """The path, from b's centre of mass and in its axes."""
        origin, rotor = self._frame(builder)
        shift, turn = builder.b.local(origin), builder.b.local_direction(rotor)
        return [edge.moved(shift, turn) for edge in edges]

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        (at, on_b), b = shared_point(self, builder, builder.a.pose.centre), builder.b
        marks = draw_bracket(builder.a.part, builder.a.local(at))
        marks += [] if builder.a.part.pointlike else [Symbol(builder.a.anchor(at), "pin")]
        if self.path:
            edges = self._in_axes(builder, self.path.edges())
            return [Trace(b.part.anchor().body, (*corners(edges, CURVE_STEP), edges[-1].end), "link", WIRE), *marks]
        assert self.axis
        limits = self.limits and (float(self.limits[0]), float(self.limits[1]))
        return [Rail(b.anchor(on_b), b.local_direction(vector(self.axis) * self._frame(builder)[1]), limits), *marks]


def nearest_edge(edges: Sequence[Edge], point: complex) -> int:
    """Only those whose ends are near enough are searched."""
    gaps = [abs(edge.start - point) for edge in edges]
    least = min(gaps)
    near = (i for i, edge in enumerate(edges) if gaps[i] <= least + 1.1 * abs(edge.end - edge.start))
    return min(near, key=lambda i: edges[i].distance(point))


def smooth_edges(given: Sequence[Edge]) -> list[Edge]:
    """Beside a cusp at an end, the pieces are so short that round-off bends their joins."""
    edges, short = as_polynomials(given), 1e-6 * size_of(given)
    for i in range(edges[0].start != edges[-1].end, len(edges)):
        if abs(turn_between(edges[i - 1], edges[i])) >= (SMOOTH if abs(edges[i].end - edges[i].start) > short else 0.1):
            x, y = pair(edges[i].start)
            raise InputError(f"it has a corner at [{x:.6g}, {y:.6g}], which nothing could pass; round it off")
    return edges
