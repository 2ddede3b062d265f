"""Cables as they go into the kernel: their waypoints, and the path that those make at some poses."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from atwood.kernel.cables.strands import Span, tangent
from atwood.kernel.limits import TOUCH
from atwood.kernel.records import NOTHING
from atwood.lowering.parts import Part, Pose

MISSED = 0.05  # rad: a cable drawn to bend less than this the wrong way passes a wheel by, and not once round it
GRAZE = 1e-6  # of a body's size
TYPED = 1e-6  # of a path: a cable or rope whose length differs from it by only this much was meant to be taut


@dataclass(slots=True)
class Waypoint:
    """The kernel's record of the same name."""

    part: Part
    anchor: complex = 0j
    radius: float = 0.0  # never negative
    sense: int = 0
    holds: bool = False
    friction: float = 0.0
    corner: int | None = None  # None: the scene names it
    lifted: bool = False
    wrap: float = 0.0
    slack: float = 0.0  # of the strand that starts here
    constraints: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(
            ("strand", "sag_body", "feed", "friction_constraint", "knot", "knot_friction", "knot_rim"), NOTHING
        )
    )

    def centre(self, pose: Pose) -> complex:
        return pose.point(self.anchor)


@dataclass(slots=True)
class Route:
    points: list[Waypoint]
    length: float  # unstretched
    hub: Part
    constraint: int
    first: int  # its first waypoint's place in the table, where those that the scene names stand in order
    settings: dict[str, float]  # further fields of the kernel's cable


@dataclass(frozen=True, slots=True)
class Path:
    """Through waypoints that the cable lies on. Each has the span that leaves it, and the last has none."""

    spans: list[Span]
    wraps: list[float]
    lengths: list[float]  # of each span, with half of the arc at either end

    @property
    def length(self) -> float:
        return math.fsum(self.lengths)


def trace(points: Sequence[Waypoint], poses: Mapping[int, Pose] | Sequence[Pose], as_drawn: bool) -> Path:
    """Each wheel is wrapped as nearly as can be by its `wrap`; or, `as_drawn`, by less than a turn more than that."""
    spans: list[Span] = []
    wraps = [0.0]
    for start, end in pairwise(points):
        between = end.centre(poses[end.part.index]) - start.centre(poses[start.part.index])
        heading = spans[-1].heading if spans else 0.0
        expected = start.wrap + (math.pi - MISSED if as_drawn else 0.0)
        span = tangent(between, end.sense * end.radius - start.sense * start.radius, heading + start.sense * expected)
        if spans:
            wraps.append(start.sense * (span.heading - heading))
        spans.append(span)
    wraps.append(0.0)
    arcs = [point.radius * wrap for point, wrap in zip(points, wraps, strict=True)]
    return Path(spans, wraps, [span.length + (arcs[i] + arcs[i + 1]) / 2 for i, span in enumerate(spans)])


def lay(points: Sequence[Waypoint], poses: Mapping[int, Pose]) -> Path:
    """Give waypoints the wraps that they are drawn with, and lift the cable off any wheel that it just misses."""
    as_drawn = True
    while True:
        lying = [point for point in points if not point.lifted]
        path, as_drawn = trace(lying, poses, as_drawn), False
        for point, wrap in zip(lying, path.wraps, strict=True):
            point.wrap = wrap
        missed = min(lying, key=lambda point: point.wrap)
        if missed.wrap >= -TOUCH:
            return path
        missed.lifted = True


def first_crossed(
    parts: Sequence[Part], points: Sequence[Waypoint], path: Path, poses: Mapping[int, Pose]
) -> Part | None:
    """A solid body that a span runs through without ending on it, or in it."""
    for (start, end), span in zip(pairwise(point for point in points if not point.lifted), path.spans, strict=True):
        origin = rim_point(start.centre(poses[start.part.index]), start.radius, start.sense, span.heading)
        for part in parts:
            if part.collides and not (part.owner or part.outline.plane or part is start.part or part is end.part):
                for solid in part.solids:
                    corners = [(part.pose.point(each) - origin) / span.along for each in solid.points]
                    reach = solid.radius - GRAZE * part.size
                    across = min(each.imag for each in corners) < reach and max(each.imag for each in corners) > -reach
                    if across and all(solid.radius < each.real < span.length - solid.radius for each in corners):
                        return part
    return None


def rim_point(centre: complex, radius: float, sense: int, heading: float) -> complex:
    """Where a cable that turns round a circle has this heading."""
    return centre - 1j * sense * cmath.rect(radius, heading)
