"""A straight or circular stretch of an outline. The solid lies to its left, so a hole runs clockwise.

Any other curve is a subclass, in curves.py.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from atwood.kernel.vectors import cross, dot

TANGENT = 1e-14  # of the radius squared: the root of round-off would put a touch out by half its digits
CUSP = 1e-4  # rad, from half a turn


class Edge(NamedTuple):
    start: complex
    end: complex
    centre: complex = 0j
    sweep: float = 0.0  # 0: it is straight; at most half a turn either way
    profile: tuple[float, ...] = ()  # of a `CurvedEdge`

    @property
    def radius(self) -> float:
        return abs(self.start - self.centre)

    @property
    def length(self) -> float:
        return abs(self.sweep) * self.radius if self.sweep else abs(self.end - self.start)

    def at(self, share: float) -> complex:
        if share in (0, 1):
            return self.end if share else self.start
        if self.sweep:
            return self.centre + (self.start - self.centre) * cmath.rect(1, share * self.sweep)
        return self.start + share * (self.end - self.start)

    def heading(self, share: float) -> complex:
        along = 1j * self.sweep * (self.at(share) - self.centre) if self.sweep else self.end - self.start
        return along / abs(along)

    def share_of(self, point: complex) -> float:
        """Where its line or circle is nearest to a point."""
        if self.sweep:
            return 0.5 + cmath.phase((point - self.centre) / (self.at(0.5) - self.centre)) / self.sweep
        return ((point - self.start) / (self.end - self.start)).real

    def distance(self, point: complex) -> float:
        return abs(self.at(min(max(self.share_of(point), 0.0), 1.0)) - point)

    def split(self, shares: Iterable[float]) -> list["Edge"]:
        stretches = pairwise([0.0, *shares, 1.0])
        return [Edge(self.at(a), self.at(b), self.centre, (b - a) * self.sweep) for a, b in stretches]

    def facets(self, step: float) -> list["Edge"]:
        """Equal stretches of at most `step` radians."""
        count = math.ceil(abs(self.sweep) / step - 1e-9)
        return self.split(i / count for i in range(1, count))

    def moved(self, shift: complex, rotor: complex = 1) -> "Edge":
        return Edge(shift + rotor * self.start, shift + rotor * self.end, shift + rotor * self.centre, self.sweep)

    def reversed(self) -> "Edge":
        return Edge(self.end, self.start, self.centre, -self.sweep)

    def crossings(self, other: "Edge") -> list[complex]:
        """Where its whole line or circle meets the other's."""
        if other.profile:
            return other.crossings(self)
        if not self.sweep and not other.sweep:
            along, slant = self.end - self.start, cross(self.end - self.start, other.end - other.start)
            return (
                [self.start + along * cross(other.start - self.start, other.end - other.start) / slant] if slant else []
            )
        if not other.sweep:
            return other.crossings(self)
        if self.sweep:  # two circles meet on one line, across that of their centres
            apart = self.centre - other.centre
            if not apart:
                return []
            foot = apart * (0.5 + (other.radius**2 - self.radius**2) / (2 * dot(apart, apart)))
            along = 1j * apart / abs(apart)
        else:
            along = self.heading(0)
            foot = 1j * along * cross(along, self.start - other.centre)
        square = (other.radius - abs(foot)) * (other.radius + abs(foot))
        if abs(square) <= TANGENT * other.radius**2:
            return [other.centre + foot]
        return [other.centre + foot + side * math.sqrt(square) * along for side in (1, -1)] if square > 0 else []

    def side_of(self, point: complex) -> float:
        """How far a point is to the left of its line or circle."""
        if self.sweep:
            return math.copysign(1.0, self.sweep) * (self.radius - abs(point - self.centre))
        return cross(self.heading(0), point - self.start)

    def segment(self) -> tuple[float, complex, float]:
        """What lies between it and its chord: the area, and its first and polar moments about the origin."""
        r, centre, sweep = self.radius, self.centre, self.sweep
        area = r * r * (sweep - math.sin(sweep)) / 2
        bulge = 2 / 3 * r * r * math.sin(sweep / 2) ** 3 * (self.at(0.5) - centre)
        own = r**4 * (sweep / 4 - math.sin(sweep) * (2 + math.cos(sweep)) / 12)
        return area, area * centre + bulge, own + 2 * dot(centre, bulge) + area * dot(centre, centre)

    def bounds(self, point: complex) -> bool:
        """Whether a point on its side of the chord lies between the two."""
        return abs(point - self.centre) < self.radius


Loop = Sequence[Edge]


class Moments(NamedTuple):
    area: float
    centre: complex
    gyration: float  # the mean square of the distance from the centre


def sides(points: Sequence[complex]) -> list[Edge]:
    return [Edge(p, q) for p, q in zip(points, [*points[1:], *points[:1]], strict=True)]


def circle(radius: float) -> list[Edge]:
    """Clockwise if the radius is negative."""
    sweep = math.copysign(math.pi, radius)
    return [Edge(radius + 0j, -radius + 0j, 0j, sweep), Edge(-radius + 0j, radius + 0j, 0j, sweep)]


def corners(loop: Loop, step: float) -> list[complex]:
    """The start of each edge, and points along it at most `step` radians apart."""
    counts = (max(math.ceil(abs(edge.sweep) / step - 1e-9), 1) for edge in loop)
    return [edge.at(i / count) for edge, count in zip(loop, counts, strict=True) for i in range(count)]


def turn_between(before: Edge, after: Edge) -> float:
    """Counter-clockwise. At a cusp it is half a turn: to the left round a horn, and to the right in a notch."""
    turn = cmath.phase(after.heading(0) / before.heading(1))
    if abs(turn) < math.pi - CUSP:
        return turn
    shorter = min(before.length, after.length) / 2
    width = (after.at(shorter / after.length) - before.at(1 - shorter / before.length)) / before.heading(1)
    return math.pi if width.imag > -1e-9 * shorter else -math.pi


def moments(edges: Sequence[Edge]) -> Moments:
    """Of the figure that they bound: a triangle on each chord, and the segment beyond it."""
    origin = edges[0].start  # so that far-off points lose no digits
    area, first, polar = 0.0, 0j, 0.0
    for edge in edges:
        near = edge.moved(-origin)
        p, q = near.start, near.end
        part = cross(p, q) / 2
        area, first, polar = area + part, first + part * (p + q) / 3, polar + part * (dot(p, p + q) + dot(q, q)) / 6
        if edge.sweep:
            part, part_first, part_polar = near.segment()
            area, first, polar = area + part, first + part_first, polar + part_polar
    if not area:
        return Moments(0.0, origin, 0.0)
    return Moments(area, origin + first / area, polar / area - abs(first / area) ** 2)


def encloses(edges: Iterable[Edge], point: complex) -> bool:
    total = 0.0
    for edge in edges:
        p, q = edge.start - point, edge.end - point
        angle = math.atan2(cross(p, q), dot(p, q))
        # Seen from within its segment, an arc only ever turns its own way.
        goes_round = angle * edge.sweep < 0 and edge.bounds(point)
        total += angle + goes_round * math.copysign(math.tau, edge.sweep)
    return abs(total) > math.pi
