import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import StrictBool

from atwood.figure.marks import Cord, Mark, Symbol
from atwood.geometry.points import pair
from atwood.kernel.cables.strands import tangent
from atwood.kernel.instructions import Op
from atwood.kernel.records import GROUND
from atwood.kinds.element import Element, Pieces, draw_bracket, point_or_centre
from atwood.kinds.stop import Stop
from atwood.kinds.wheels import draw_circle, draw_step
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.lowering.parts import Pose
from atwood.lowering.routes import TYPED, Waypoint, first_crossed, lay, rim_point
from atwood.lowering.strands import thread
from atwood.schema.fields import About, Measure, Number, Quantity, listed
from atwood.schema.problems import FieldError, within

MOST_STOPS = 200
SAG = "A heavy span is straight while it is taut, and has one shape while it is slack. Use a rope for whatever whips."


class Cable(Element):
    """A line that pulls and never pushes. Its spans are straight, and its tensions exact.

    It snaps taut without a rebound. It leaves a wheel that it no longer bends round, and lands on it again. An end
    that is drawn up to a wheel or an eyelet jams just short of it, by a thousandth of its spans' total length.
    """

    kind: Literal["cable"] = "cable"
    path: Annotated[
        Sequence[Stop], listed(MOST_STOPS), About("Its stops: the points and wheels that it passes, from end to end.")
    ]
    length: Annotated[
        Number | None,
        Quantity("Its unstretched length, with what is wound on drums. Default: taut as drawn.", "m", above=0),
    ] = None
    axial_stiffness: Annotated[
        Number | None, Quantity("Its tension divided by its strain (EA). Default: it does not stretch.", "N", above=0)
    ] = None
    axial_damping: Annotated[Number, Quantity("The tension for each unit of its rate of strain.", "N*s", least=0)] = 0
    mass_per_length: Annotated[
        Number,
        Quantity(
            "Its mass for each metre. A slack span pulls on its ends as a catenary does.",
            "kg/m",
            least=0,
            approximation=SAG,
        ),
    ] = 0
    wraps: Annotated[
        StrictBool, About("If true, it catches on the circles and corners that it meets, and slides on them.")
    ] = False
    break_tension: Annotated[
        Number | None, Quantity("The tension above which it breaks. Default: it never does.", "N", above=0)
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "tension": Measure(
            "N", "Its tension at its first end. `tension_1`, `tension_2`, ... are where it leaves each stop."
        ),
        "end_tension": Measure("N", "Its tension at its last end."),
        "length": Measure("m", "The present length of its path, with what is wound on drums."),
        "wound": Measure("m", "The length that is on its drums."),
        "broken": Measure("", "1 once it has parted, else 0."),
    }
    fitted: ClassVar[bool] = True
    example: ClassVar[Mapping[str, Any]] = {"path": [{"body": "left"}, {"at": [0.5, 1]}, {"body": "right"}]}

    def all_measures(self) -> Mapping[str, Measure]:
        spans = {
            f"tension_{n}": Measure("N", f"Its tension where it leaves stop {n}.") for n in range(1, len(self.path))
        }
        return {**super().all_measures(), **spans}

    def bodies(self) -> dict[str, str | None]:
        return {field_of(index, stop): stop.around or stop.body for index, stop in enumerate(self.path)}

    def point_on(self, field: str) -> tuple[float | str, float | str] | None:
        return self.path[list(self.bodies()).index(field)].at

    def with_point(self, field: str, point: complex) -> Self:
        stops = zip(self.bodies(), self.path, strict=True)
        path = tuple(stop.model_copy(update={"at": pair(point)}) if own == field else stop for own, stop in stops)
        return self.model_copy(update={"path": path})

    def without(self, body: str) -> Self | None:
        kept = tuple(stop for stop in self.path if body not in (stop.around, stop.body))
        ends_remain = kept and kept[0] is self.path[0] and kept[-1] is self.path[-1]
        return self.model_copy(update={"path": kept}) if ends_remain else None

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        path = list(self.path)
        for index, stop in enumerate(self.path):
            if stop.around == body:
                return super().divided(body, builder, pieces)
            if stop.body == body:
                end = builder.ends[field_of(index, stop)]
                drawn = point_or_centre(builder.lowered.values.resolve(stop).at, end)
                moved = {"body": pieces.nearest(end.local(drawn)), "at": stop.at or pair(drawn)}
                path[index] = stop.model_copy(update=moved)
        return [self.model_copy(update={"path": tuple(path)})]

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        if len(self.path) < 2:
            raise FieldError("path", f"it has {len(self.path)} stops; give from 2 to {MOST_STOPS}")
        if self.axial_damping and self.axial_stiffness is None:
            raise FieldError("axial_damping", 'a cable that does not stretch has none; give an "axial_stiffness" too')
        points, poses = self._waypoints(builder), {end.part.index: end.pose for end in builder.ends.values()}
        head = [tie(points[0], points[1], poses, 1)] if points[0].sense else []
        tail = [tie(points[-1], points[-2], poses, -1)] if points[-1].sense else []
        points = head + points + tail
        points[0].holds = points[-1].holds = True
        path = lay(points, poses)
        size = math.fsum(span.length for span in path.spans) or path.length
        length = self._length(path.length)
        route = thread(
            builder,
            points,
            length,
            max(size, length - path.length),
            density=float(self.mass_per_length),
            stiffness=float(self.axial_stiffness or 0.0),
            damping=float(self.axial_damping),
            wraps=self.wraps,
        )
        if self.wraps and (crossed := first_crossed(builder.lowered.parts, points, path, poses)):
            builder.warn(
                f'it starts through "{crossed.name}", and catches on that only once clear; add a stop round it'
            )
        if self.break_tension is not None:
            builder.break_at(float(self.break_tension))
        start, index = route.first + len(head), len(builder.lowered.routes) - 1
        spans = {f"tension_{n}": Expr(Op.TENSION_OUT, index=start + n - 1) for n in range(1, len(self.path))}
        return spans | {
            "tension": spans["tension_1"],
            "end_tension": Expr(Op.TENSION_IN, index=start + len(self.path) - 1),
            "length": Expr(Op.LENGTH, index=index),
            "wound": Expr(Op.WOUND, index=index),
            "broken": builder.constraints[0].broken,
        }

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        assert builder.route
        points = [point for point in builder.route.points if not point.lifted]
        stops = tuple((point.part.anchor(point.anchor), point.sense * point.radius) for point in points)
        marks: list[Mark] = [Cord(stops, slack=any(point.slack > TYPED * builder.route.length for point in points))]
        for index, point in enumerate(points):
            anchor, is_end = stops[index][0], index in (0, len(points) - 1)
            if point.sense == 0 and point.part.index == GROUND and is_end:
                other = points[1 if index == 0 else -2]
                marks.append(
                    Symbol(anchor, "support", -1 if other.centre(other.part.pose).imag <= point.anchor.imag else 1)
                )
            if point.sense and point.corner is None:
                marks += draw_step(point.part, point.radius)
            if point.wrap > math.tau and point.radius:
                marks.append(draw_circle(point.part, point.radius, "rope", point.radius / 12))
            if point.sense == 0:
                marks += [*draw_bracket(point.part, point.anchor), Symbol(anchor, "knot" if is_end else "eyelet")]
        return marks

    def _waypoints(self, builder: ElementBuilder) -> list[Waypoint]:
        points, ends = [], list(builder.ends.values())
        for index, (stop, end) in enumerate(zip(self.path, ends, strict=True)):
            with within("path", index):
                point = stop.waypoint(end, index in (0, len(ends) - 1))
            point.wrap += float(stop.wound or 0.0) / (point.radius or 1.0)
            points.append(point)
        centres = [point.centre(end.pose) for point, end in zip(points, ends, strict=True)]
        for index in range(1, len(points)):
            if points[index - 1].sense or points[index].sense or self.length is None:
                refuse_clash(index, points[index - 1], points[index], abs(centres[index] - centres[index - 1]))
        return points

    def _length(self, drawn: float) -> float:
        length = drawn if self.length is None else float(self.length)
        if self.axial_stiffness is None and length < drawn * (1 - TYPED):
            wound = ", with what is wound on its drums" * any(stop.wound for stop in self.path)
            raise FieldError(
                "length",
                f"{length:.7g} m is shorter than its path, which is {drawn:.7g} m{wound}; give at least that, "
                'leave "length" out to make it taut, or give an "axial_stiffness" to stretch it',
            )
        return length if self.axial_stiffness else max(length, drawn)


def field_of(index: int, stop: Stop) -> str:
    return f"path[{index}].{'body' if stop.around is None else 'around'}"


def refuse_clash(index: int, start: Waypoint, end: Waypoint, distance: float) -> None:
    """There must be a tangent from one waypoint to the next."""
    step = abs(end.sense * end.radius - start.sense * start.radius)
    if distance > 0.0 and distance >= step * (1 - 1e-9):
        return
    if start.sense and end.sense:
        reason = (
            f'no straight span runs from "{start.part.name}" to "{end.part.name}" with these turns, as they overlap'
        )
        raise FieldError(("path", index), f"{reason}; move them apart")
    if start.sense or end.sense:
        wheel, place = (start, index) if start.sense else (end, index - 1)
        reason = f'it lies inside the wheel "{wheel.part.name}", {distance:.6g} m from its centre'
        raise FieldError(("path", place), f"{reason}; move it out to at least {wheel.radius:.6g} m")
    raise FieldError(
        ("path", index), "it is at the same point as the stop before it; move one, remove one, or give a length"
    )


def tie(drum: Waypoint, other: Waypoint, poses: Mapping[int, Pose], onwards: int) -> Waypoint:
    """The point of a drum's rim at which its cable ends. The path runs from drum to other if `onwards` is 1."""
    pose, step = poses[drum.part.index], other.sense * other.radius - drum.sense * drum.radius
    heading = tangent(onwards * (other.centre(poses[other.part.index]) - pose.centre), onwards * step, 0.0).heading
    point = rim_point(0j, drum.radius, drum.sense, heading - onwards * drum.sense * drum.wrap)
    drum.wrap -= 1.0  # `trace` takes the next wrap above this, which rounding then cannot make a turn too many
    return Waypoint(drum.part, point * pose.rotor.conjugate())
