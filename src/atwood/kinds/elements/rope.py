import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.figure.marks import Mark, Symbol, Trace
from atwood.geometry.edges import sides
from atwood.kernel.records import BodyType, CoordinateKind
from atwood.kinds import draping, hanging
from atwood.kinds.element import TOTALS, Span, draw_mount
from atwood.kinds.tightening import Taut, tightened
from atwood.kinds.wraps import Wrap, find_wraps
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Coordinate
from atwood.lowering.expressions import ZERO, Expr
from atwood.lowering.parts import End, Hull, Part, Pose, Solid, Surface
from atwood.lowering.routes import TYPED
from atwood.schema.fields import About, Measure, Number, Pair, Point, Quantity, listed, vector, whole
from atwood.schema.problems import FieldError, within
from atwood.schema.spelling import ANY_CASE

USUAL_LINKS, MOST_CHOSEN, MOST_LINKS = 30, 500, 2000
MOST_IN_CASE = 150  # links, for something that it may never meet
SEATED = 0.5  # friction is slow to settle on a link that starts less firmly on a wheel than this
MOST_POINTS = 20_000
CROWDED = 20_000  # bodies and links, beyond which no rope takes more than the usual links
CALMING = 0.2 * math.sqrt(9.81)  # the default damping of a rope 1 m long
# A shape y under a drag c per length dies at the rate c·∫y'² / 2ρ∫y². This is L²·∫y'² / ∫y², with 0, 1 and 2 clamps.
SLOPES = math.pi**2, 11.51, 12.30


class Losses(NamedTuple):
    drag: float  # against turning, per length
    stretching: float  # the retardation of its springs: their damping over their stiffness
    bending: float


class Rope(Span):
    """A chain of short rigid links with mass, which sags, swings, drapes and collides.

    It never collides with itself, or with a rope that it starts across. It passes through `a` and `b` while it is tied
    to them, except that it winds round a post or a drum whose rim it is tied to. Any element with a point may name a
    rope as its body, to be tied to it.
    """

    kind: Literal["rope"] = "rope"
    length: Annotated[
        Number | None,
        Quantity(
            "Its length. A slack rope starts as a catenary, or lying on a plane. Default: as drawn.", "m", above=0
        ),
    ] = None
    through: Annotated[
        Sequence[Pair],
        listed(MOST_POINTS),
        Point("Instead of a length: points that it starts along, taut on what they go round."),
    ] = ()
    links: Annotated[
        Number | None,
        Quantity(
            "The number of its links. Default: 30, or enough to run smoothly over round things.",
            least=2,
            most=MOST_LINKS,
        ),
    ] = None
    mass_per_length: Annotated[Number, Quantity("Its mass for each metre.", "kg/m", above=0)] = 0.1
    diameter: Annotated[Number | None, Quantity("How thick it is. Default: 1/200 of its length.", "m", above=0)] = None
    axial_stiffness: Annotated[
        Number | None, Quantity("Its tension divided by its strain (EA). Default: it does not stretch.", "N", above=0)
    ] = None
    bending_stiffness: Annotated[
        Number, Quantity("Its bending moment divided by its curvature (EI).", "N*m2", least=0)
    ] = 0
    rest_curve: Annotated[Literal["straight", "drawn"], ANY_CASE, About("The shape that it bends back to.")] = (
        "straight"
    )
    clamp_a: Annotated[StrictBool, About("If true, a rope with bending stiffness leaves `a` at the angle drawn.")] = (
        False
    )
    clamp_b: Annotated[StrictBool, About("If true, a rope with bending stiffness leaves `b` at the angle drawn.")] = (
        False
    )
    free_end: Annotated[StrictBool, About("If true, nothing holds its end at `at_b`.")] = False
    damping: Annotated[
        Number | None,
        Quantity(
            "The rate at which its slowest wave, bend or bounce dies. A rigid swing loses nothing. "
            "Default: 0.2·√(9.81 m/s² / length).",
            "1/s",
            least=0,
        ),
    ] = None
    friction: Annotated[Number, Quantity("Its coefficient of friction, which acts as a body's does.", least=0)] = 0
    collides: Annotated[StrictBool, About("If false, it touches nothing.")] = True
    break_tension: Annotated[
        Number | None, Quantity("The tension above which two links part. Default: they never do.", "N", above=0)
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "tension": Measure("N", "The size of its force on `a`."),
        "end_tension": Measure("N", "The size of its force on `b`."),
        "fx": TOTALS["fx"],
        "fy": TOTALS["fy"],
        "torque": Measure("N*m", "The torque that a clamp applies to `a`, about `at_a`."),
        "end_x": Measure("m", "The x of its end at `b`."),
        "end_y": Measure("m", "The y of its end at `b`."),
        "broken": Measure("", "How many of its joints have parted."),
    }
    approximation: ClassVar[str] = (
        "A rope is a chain of n rigid links, and differs from a true one by about 1/n². Its damping is no law of any "
        "material. For exact tensions, use a cable."
    )
    fitted: ClassVar[bool] = True
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "at_b": [0.5, 1], "length": "1.3 m", "links": 8}

    def hidden_parts(self) -> int:
        return int(self.links or USUAL_LINKS)

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        self._check(builder)
        drums = list(self._drums(builder))
        points, shrink = self._lay(builder, drums)
        losses = self._losses(builder, shrink * math.fsum(abs(q - p) for p, q in pairwise(points)))
        chain = self._segments(builder, points, shrink, losses.drag)
        halves = [end.part.outline.max_extent for end in chain]
        on_a, on_b = builder.a.local(points[0]), builder.b.local(points[-1])
        sides = [(builder.a, on_a, 0.0), *((end, half, half) for end, half in zip(chain, halves, strict=True))]
        nexts = [*((end, -half, half) for end, half in zip(chain, halves, strict=True)), (builder.b, on_b, 0.0)]
        joints = []
        for index in range(len(chain) + (not self.free_end)):
            (a, anchor_a, first), (b, anchor_b, second) = sides[index], nexts[index]
            anchors = anchor_a, anchor_b
            joints.append(self._join(builder.between(a, b), anchors, first + second, losses, index, len(chain)))
            if index < len(chain):
                x, y = joints[-1].constraints[:2]
                b.part.settings |= {"segment.joint_x": x.index, "segment.joint_y": y.index}
        self._pass_through_ends(builder, [joint.constraints[0].index for joint in joints], drums)
        force, end = joints[0].force(), chain[-1].part.point(halves[-1])
        return {
            "tension": force.length(),
            "end_tension": ZERO if self.free_end else joints[-1].force().length(),
            "fx": force.x,
            "fy": force.y,
            "torque": joints[0].couple(),
            "end_x": end.x,
            "end_y": end.y,
            "broken": sum((joint.constraints[0].broken for joint in joints if self.break_tension), ZERO),
        }

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        on_a, on_b = self.ends(builder)
        marks: list[Mark] = [
            Trace(part.name, part.outline.points, "rope", 2 * part.outline.radius) for part in builder.parts
        ]
        marks += [Symbol(builder.a.anchor(on_a), "weld" if self.clamp_a else "knot")]
        if self.free_end:
            return marks + draw_mount(builder.between(builder.a, builder.a), on_a, on_a)
        return [
            *marks,
            *draw_mount(builder, on_a, on_b),
            Symbol(builder.b.anchor(on_b), "weld" if self.clamp_b else "knot"),
        ]

    def _radius(self, length: float) -> float:
        return float(self.diameter or length / 200) / 2

    def _outline(self, builder: ElementBuilder) -> tuple[draping.Points, float]:
        """Its line as drawn, before its links are chosen, and the length of that."""
        on_a, on_b = self.ends(builder)
        line = [on_a, *map(vector, self.through), on_b] if self.through else self._points(builder, USUAL_LINKS)[0]
        return np.array(line), math.fsum(abs(q - p) for p, q in pairwise(line))

    def _around(self, builder: ElementBuilder, drums: list[Part]) -> list[Part]:
        """The bodies that it can touch."""
        ends = builder.a.part, builder.b.part
        parts = builder.lowered.parts if self.collides else ()
        return drums + [part for part in parts if part.collides and not part.owner and all(part is not e for e in ends)]

    def _lay(self, builder: ElementBuilder, drums: list[Part]) -> tuple[list[complex], float]:
        """As `_points`, but taut on what it is drawn round. One that is under way stays as it was laid."""
        if not self.through or (builder.saved_pieces and not builder.laid):
            return self._points(builder, self._count_links(builder, drums))
        line, length = self._outline(builder)
        radius = self._radius(length)
        wraps = list(find_wraps(line, radius, self._around(builder, drums)))
        links = self._count_links(builder, drums, wraps)
        if len(builder.laid) == links + 1:
            return list(builder.laid), 1.0
        if not wraps:
            return self._points(builder, links)

        def taut(links: int) -> Taut:
            joints = np.array(self._points(builder, links)[0])
            knots = {part.index: knot for part, knot in self._knots(builder, drums, links, length / links, radius)}
            return tightened(joints, line, radius, wraps, knots)

        laid = taut(links)
        if (fitting := self._count_links(builder, drums, wraps, laid.joints)) != links:  # it has lost its slack
            laid = taut(fitting)
        if self.friction and self.links is None and not builder.saved_pieces and laid.seating < SEATED:
            laid = max(laid, taut(fitting - 1), taut(fitting + 1), key=lambda each: each.seating)
        builder.laid = laid.joints.tolist()
        return list(builder.laid), 1.0

    def _knots(
        self, builder: ElementBuilder, drums: list[Part], links: int, link: float, radius: float
    ) -> Iterator[tuple[Part, range]]:
        """The links that it takes to get from where it is tied on a drum to its own radius."""
        for end, at, is_a in zip((builder.a, builder.b), self.ends(builder), (True, False), strict=True):
            if (part := end.part) in drums:
                inside = abs(at - part.pose.point(part.outline.points[0]))
                knot = math.sqrt(max((part.outline.radius + radius) ** 2 - inside**2, 0.0))
                count = min(int(knot / link) + 1, links)
                yield part, range(count) if is_a else range(links - count, links)

    def _drums(self, builder: ElementBuilder) -> Iterator[Part]:
        """The round bodies at its ends that it starts outside. A loose one is a bob, unless it is wound up."""
        for part in (builder.a.part, builder.b.part):
            if self.collides and part.collides and part.circular:
                line, length = self._outline(builder)
                radius, centre = self._radius(length), part.pose.point(part.outline.points[0])
                is_wound = any(wrap > math.pi / 2 for _, wrap in draping.wraps(line, radius, [part]))
                is_outside = draping.distances(np.array([centre]), line).min() >= part.outline.radius - radius > 0
                if is_outside and (not part.free or part.name in builder.lowered.pinned or is_wound):
                    yield part

    def _pass_through_ends(self, builder: ElementBuilder, joints: list[int], drums: list[Part]) -> None:
        """A link passes through the body at an end while the joints between them hold. At a drum, only a knot does."""
        links, starts, lowered = builder.parts, [*joints, builder.constraints[-1].index + 1], builder.lowered
        bar = links[0].outline
        knots = {
            part.index: knot for part, knot in self._knots(builder, drums, len(links), 2 * bar.max_extent, bar.radius)
        }
        for part, is_a in ((builder.a.part, True), (builder.b.part, False)):
            if part not in drums and self.break_tension is None:
                lowered.exclusions.add((part.index, links[0].index))
                continue
            for i in knots.get(part.index, range(len(links))) if part.collides else ():
                between = range(starts[0], starts[i + 1]) if is_a else range(starts[i + 1], starts[-1])
                lowered.tethers.append((part.index, links[i].index, between))

    def _check(self, builder: ElementBuilder) -> None:
        if self.through and self.length is not None:
            raise FieldError("length", 'the points that it runs "through" give it one already; remove one of the two')
        if self.free_end and (self.b is not None or self.clamp_b):
            raise FieldError("free_end", 'its end is held by "b" or "clamp_b"; remove one of them')
        for field in ("clamp_a", "clamp_b"):
            if getattr(self, field) and not self.bending_stiffness:
                raise FieldError(field, 'a limp rope cannot be clamped; give it a "bending_stiffness"')

    def _count_links(
        self, builder: ElementBuilder, drums: list[Part], wraps: Sequence[Wrap] = (), taut: draping.Points | None = None
    ) -> int:
        """As given; or those that it has, if it is under way; or enough for the tightest bend that it may meet."""
        if self.links is not None:
            with within("links"):
                return whole(self.links)
        if builder.saved_pieces or not self.collides:
            return min(max(builder.saved_pieces or USUAL_LINKS, 2), MOST_LINKS)
        (on_a, on_b), (line, length), parts = self.ends(builder), self._outline(builder), builder.lowered.parts
        if len(parts) > CROWDED:
            return USUAL_LINKS
        others = self._around(builder, drums)
        pegs = [part for part in others if not part.free or (part.circular and part.name in builder.lowered.pinned)]
        ends = ((on_a, builder.a.part), *([] if self.free_end else [(on_b, builder.b.part)]))
        ties, radius = [at for at, part in ends if part.type == BodyType.FIXED], self._radius(length)
        line, length = (line, length) if taut is None else (taut, float(abs(np.diff(taut)).sum()))
        loose = [] if self.free_end else [part for part in others if part.free]
        slung = draping.bends_under(line, radius, builder.lowered.gravity, loose)
        bend = min([*draping.bends_in_reach(line, ties, radius, pegs), *slung], default=math.inf)
        least = min(max(math.ceil(length / (draping.BEND * bend)), USUAL_LINKS), MOST_IN_CASE)
        curves = [(float(wrap.radii.min()), abs(wrap.angle)) for wrap in wraps if len(wrap.radii) > 1]
        if bends := [*draping.wraps(line, radius, others if self.through else pegs), *curves]:
            friction = float(self.friction) if any(not wrap.part.free for wrap in wraps) else 0.0
            return min(max(draping.smooth_count(length, *min(bends), friction), least), MOST_CHOSEN)
        return least

    def _losses(self, builder: ElementBuilder, length: float) -> Losses:
        """What makes the slowest mode of each kind die at the rate γ of its `damping`."""
        rate = CALMING / math.sqrt(length) if self.damping is None else float(self.damping)
        mass = float(self.mass_per_length) * length
        # The rope's mass over that at each end.
        at_a, at_b = (mass / end.part.mass if is_loose(end) else 0.0 for end in (builder.a, builder.b))
        at_b = math.inf if self.free_end else at_b
        # Under a retardation τ, a mode of frequency ω dies at the rate τ·ω² / 2.
        stretch = stretching_mode(at_a, at_b) ** 2 * float(self.axial_stiffness or math.inf) / (mass * length)
        clamps, at_tip = self.clamp_a + self.clamp_b, at_b if self.clamp_a else at_a
        if clamps == 1 and at_tip > 0:  # its bending is nearly a rigid swing, which the drag would leave alone
            bend = cantilever_mode(at_tip) ** 4 * float(self.bending_stiffness) / (mass * length**3)
            return Losses(0.0, 2 * rate / stretch, 2 * rate / bend)
        return Losses(2 * rate * mass * length / SLOPES[clamps], 2 * rate / stretch, 0.0)

    def _points(self, builder: ElementBuilder, links: int) -> tuple[list[complex], float]:
        """Its joints as drawn, and its unstretched length over theirs."""
        on_a, on_b = self.ends(builder)
        span = abs(on_b - on_a)
        length = span if self.length is None else float(self.length)
        if self.through:
            points = hanging.along_points([on_a, *map(vector, self.through), on_b], links)
            length = math.fsum(abs(q - p) for p, q in pairwise(points))
        elif length > span * (1 + TYPED):
            points = self._slack(builder, on_a, on_b, length, links)
        else:
            points = hanging.straight(on_a, on_b, links)
        if any(abs(q - p) <= 1e-6 * length / links for p, q in pairwise(points)):
            raise InputError('some of its links have no length; move its ends apart, or give it a "length"')
        if self.axial_stiffness is not None:
            return points, min(length / (span or length), 1.0)
        if length < span * (1 - TYPED):
            remedy = 'give at least that, or give an "axial_stiffness" to stretch it'
            raise FieldError("length", f"{length:.7g} m is shorter than its span, which is {span:.7g} m; {remedy}")
        held = not self.free_end and builder.a.part.type == builder.b.part.type == BodyType.FIXED
        if (
            held
            and length <= span * (1 + TYPED)
            and abs((builder.lowered.gravity * (on_b - on_a).conjugate()).imag) > 0
        ):
            remedy = 'give it a longer "length" to sag by, an "axial_stiffness", or a "free_end"'
            raise InputError(f"straight between two fixed points, it would need an infinite tension; {remedy}")
        return points, 1.0

    def _slack(self, builder: ElementBuilder, on_a: complex, on_b: complex, length: float, links: int) -> list[complex]:
        gravity, radius = builder.lowered.gravity, self._radius(length)
        points = hanging.catenary(on_a, on_b, length, links, gravity / abs(gravity) if gravity else -1j)
        planes = (part for part in builder.lowered.parts if part.collides and part.outline.plane and self.collides)
        for floor in (part.pose for part in planes if part not in (builder.a.part, builder.b.part)):
            origin = floor.centre + 1j * floor.rotor * radius
            heights = [((point - origin) / floor.rotor).imag for point in points]
            if min(heights) < 0 <= min(heights[0], heights[-1]):
                return hanging.lying(on_a, on_b, length, links, origin, floor.rotor)
        return points

    def _segments(self, builder: ElementBuilder, points: list[complex], shrink: float, drag: float) -> list[End]:
        lengths = [shrink * abs(q - p) for p, q in pairwise(points)]
        total, density, friction = math.fsum(lengths), float(self.mass_per_length), float(self.friction)
        radius = self._radius(self._outline(builder)[1] if builder.laid else total)
        buckling = float(self.bending_stiffness) * (math.pi / total) ** 2
        start = velocity_at(builder.a, points[0])
        gain = 0j if self.free_end else velocity_at(builder.b, points[-1]) - start
        chain, angle = [], 0.0
        for index, ((p, q), length) in enumerate(zip(pairwise(points), lengths, strict=True)):
            angle += math.remainder(cmath.phase(q - p) - angle, math.tau)
            settings = {"segment.length": length, "segment.leads": index == 0, "segment.damping": drag * length}
            settings |= {"segment.rope_length": total, "segment.buckling": buckling}
            mass = density * length
            end = builder.add_part(
                Pose((p + q) / 2, angle), mass, mass * length**2 / 12, length / 2 + radius, **settings
            )
            part = end.part
            part.solids, part.collides = [Solid((-length / 2, length / 2), radius)], self.collides
            part.surface, part.hull = Surface(friction, friction), hull_of(length, radius)
            part.velocity, part.spin = start + gain * (index + 0.5) / len(lengths), (gain / len(lengths) / (q - p)).imag
            chain.append(end)
        lowered, indices = builder.lowered, [part.index for part in builder.parts]
        lowered.filter_heirs.update(dict.fromkeys(indices, indices))
        lowered.welded += [(indices[0], index) for index in indices]
        if self.collides:
            line = draping.centre_line(builder.parts)
            for first, other in lowered.ropes:  # in a plane, ropes that start across each other could never part
                if draping.are_tangled(line, other, (radius + first.outline.radius) / 2):
                    lowered.welded.append((first.index, indices[0]))
            lowered.ropes.append((builder.parts[0], line))
        return chain

    def _join(
        self,
        builder: ElementBuilder,
        anchors: tuple[complex, complex],
        length: float,
        losses: Losses,
        index: int,
        last: int,
    ) -> ElementBuilder:
        """A joint stands for the `length` of rope from the middle of one link to the middle of the next."""
        first, is_limp = len(builder.constraints), index < last and not self.bending_stiffness
        kind = CoordinateKind.BODY_AXIS if is_limp else CoordinateKind.WORLD_AXIS
        for axis in (1, 1j):
            coordinate = Coordinate(kind, builder.a.part, builder.b.part, *anchors, axis)
            if self.axial_stiffness is None:
                builder.hold(coordinate, "tension")
            else:
                builder.flex(coordinate, float(self.axial_stiffness) / length, losses.stretching, "tension")
        if is_limp:  # it cannot push
            builder.constraints[first].settings["play"] = 2 * builder.b.part.settings["segment.length"]
        is_end = index in (0, last)
        if self.bending_stiffness and (not is_end or (self.clamp_b if index else self.clamp_a)):
            angle = builder.angle() if is_end or self.rest_curve == "drawn" else replace(builder.angle(), offset=0.0)
            builder.flex(angle, float(self.bending_stiffness) / length, losses.bending, "bending")
        if self.break_tension is not None:
            builder.break_at(float(self.break_tension), first)
        return replace(builder, constraints=builder.constraints[first:])


def is_loose(end: End) -> bool:
    return end.part.type == BodyType.FREE and end.part.mass > 0 and not end.part.owner


def stretching_mode(at_a: float, at_b: float) -> float:
    """k·L for the slowest stretching of a rod, given its mass over that at each end."""
    if at_a == at_b == 0:
        return math.pi
    return hanging.bisect(lambda x: x - math.atan(at_a / x) - math.atan(at_b / x), 0.0, math.pi)


def cantilever_mode(at_tip: float) -> float:
    """k·L for the slowest bending of a cantilever, given its mass over that at its tip. By Dunkerley's sum, to 1%."""
    return math.pow(1.8751**-4 + 1 / (3 * at_tip), -0.25)


def hull_of(length: float, radius: float) -> Hull:
    """A bar with the volume of that much rope."""
    corners = [complex(x * length / 2, y * radius) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return Hull(sides(corners), 0j, math.pi * radius**2 * length, math.pi * radius / 2)


def velocity_at(end: End, point: complex) -> complex:
    return end.part.velocity + 1j * end.part.spin * (point - end.pose.centre)
