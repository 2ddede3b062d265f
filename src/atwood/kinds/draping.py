"""How a rope's links fit what is around it at the start: round things, and other ropes."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from atwood.lowering.parts import Part

Points = NDArray[np.complex128]

BEND = 0.25  # rad: the most that links turn from one to the next on something round
NEAR = 1.5  # radii from the centre of something round, within which a rope lies on it


def distances(points: Points, line: Points) -> NDArray[np.float64]:
    """From each point (a row) to each straight piece of a line (a column)."""
    offsets, steps = points[:, None] - line[:-1], np.diff(line)
    shares = np.divide(offsets, steps, out=np.zeros_like(offsets), where=steps != 0).real.clip(0, 1)
    return np.asarray(abs(offsets - shares * steps))


def wraps(line: Points, radius: float, parts: Sequence[Part]) -> Iterator[tuple[float, float]]:
    """The radius and the angle of a rope's bend on each circle, ring and capsule that its line lies on."""
    steps = np.diff(line)
    turns = np.angle(steps[1:] * steps[:-1].conj())
    for part in parts:
        for solid in (*part.solids, *part.roundings.values()):
            if solid.radius > 0 and len(solid.points) <= 2:
                centres, bend = np.array([part.pose.point(point) for point in solid.points]), solid.radius + radius
                if distances(centres, line).min() < NEAR * bend:
                    yield bend, abs(turns[abs(line[1:-1, None] - centres).min(axis=1) < NEAR * bend].sum())


def bends_in_reach(line: Points, ties: Sequence[complex], radius: float, parts: Iterable[Part]) -> Iterator[float]:
    """The radius of a rope's bend on each round thing that it can reach from its fixed ends, or that is near it."""
    length = abs(np.diff(line)).sum()
    for part in parts:
        for solid in part.solids:
            if solid.radius > 0 and len(solid.points) <= 2:
                centres, bend = np.array([part.pose.point(point) for point in solid.points]), solid.radius + radius
                way = sum(abs(centres - tie) - bend for tie in ties) if ties else distances(centres, line) - bend
                if np.min(way) < length:
                    yield bend


def bends_under(line: Points, radius: float, gravity: complex, parts: Iterable[Part]) -> Iterator[float]:
    """The radius of a rope's bend on each round body that lies in it, or would fall into it."""
    for part in parts if gravity else ():
        seen = (line - part.pose.centre) / gravity  # the real axis points down from its centre
        if part.circular and ((seen.imag[:-1] * seen.imag[1:] <= 0) & (seen.real[1:] > 0)).any():
            yield part.outline.radius + radius


def smooth_count(length: float, radius: float, wrap: float, friction: float) -> int:
    """How many links run smoothly round a bend.

    A chain's lever arm ripples as each link comes on and as each goes off. The two ripples cancel if the wrap is a
    whole number of links, so of the first few counts that are enough, this is the one that comes nearest to that.
    The capstan law raises the polygon's error to a power, so a rope that may rub takes more.
    """
    least = math.ceil(length / (BEND * radius) * math.sqrt(1 + 3 * friction * wrap))

    def misfit(count: int) -> float:
        return abs(math.remainder(wrap / (2 * math.atan(length / (2 * count * radius))), 1))

    return min(range(least, least + min(least // 10, 50) + 1), key=misfit)


def centre_line(links: Sequence[Part]) -> Points:
    ends = [link.pose.point(link.outline.points[0]) for link in links]
    return np.array([*ends, links[-1].pose.point(links[-1].outline.points[1])])


def are_tangled(first: Points, second: Points, clearance: float) -> bool:
    """Whether two lines cross, or come within the clearance."""

    def straddles(line: Points, other: Points) -> NDArray[np.bool_]:
        sides = ((other[:, None] - line[:-1]) * np.diff(line).conj()).imag
        return np.asarray(sides[:-1] * sides[1:] < 0)

    if abs(first[0] - second[0]) > abs(np.diff(first)).sum() + abs(np.diff(second)).sum() + clearance:
        return False
    nearest = min(distances(first, second).min(), distances(second, first).min())
    return bool(nearest < clearance or (straddles(first, second) & straddles(second, first).T).any())
