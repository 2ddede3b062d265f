"""Finds what a rope is drawn round: circles, capsules, the corners of polygons, and curves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from atwood.kernel.vectors import cross
from atwood.kinds.draping import NEAR, Points, distances
from atwood.lowering.parts import Part, Solid
from atwood.lowering.rounding import disk_at

Numbers = NDArray[np.float64]

# A rope lies on what it is drawn this near to: a share of the radius or of its own length, or else its diameter.
CLOSE, SLOP = 0.1, 0.005
ROUNDING = 1 / 40  # of a rope's length: the radius that it finds on a sharp corner
SLIGHT = 1e-3  # rad: a lesser turn is no wrap
SAMPLES = 8  # circles for each point of a curve's piece,
SUNK = 2e-7  # and the most that they stand out of it between their feet, as a share of their radii


class Wrap(NamedTuple):
    """A stretch of a rope that goes round a circle; or round a curve, as its circles of curvature."""

    part: Part
    centres: Points
    radii: Numbers  # of the rope's centre line
    feet: Points  # where each of several circles is true
    angle: float  # by which the rope turns to the left
    first: int  # the points of its line that are on it
    last: int


def find_wraps(line: Points, radius: float, parts: Sequence[Part]) -> Iterator[Wrap]:
    """Also rounds the sharp corners that the line goes over."""
    length = float(abs(np.diff(line)).sum())
    slop = max(2 * radius, SLOP * length)
    for part in parts:
        if abs(part.pose.centre - line[0]) < length + 2 * part.size + slop:
            for solid in part.solids:
                yield from () if solid.plane or solid.piece else round_points(line, radius, slop, part, solid)
            yield from round_curves(line, radius, slop, part)


def round_points(line: Points, radius: float, slop: float, part: Part, solid: Solid) -> Iterator[Wrap]:
    touch = solid.radius + radius + max(slop, CLOSE * solid.radius)
    centres = np.array([part.pose.point(point) for point in solid.points])
    for point, centre in zip(solid.points, centres, strict=True):
        away = abs(line[1:-1] - centre)
        for first, last, angle in turns(line, away < NEAR * touch):
            is_on = distances(np.array([centre]), line[first - 1 : last + 2]).min() < touch
            is_outside = away.min() >= (1 - CLOSE) * solid.radius
            if is_on and is_outside and angle * side_of(line, (first + last) // 2, centres.mean()) > 0:
                disk = disk_at(part, solid, point, ROUNDING * float(abs(np.diff(line)).sum()))
                at = np.array([part.pose.point(disk.points[0])])
                yield Wrap(part, at, np.array([disk.radius + radius]), at, angle, first, last)


def round_curves(line: Points, radius: float, slop: float, part: Part) -> Iterator[Wrap]:
    pieces = [solid for solid in part.solids if solid.piece and len(solid.points) > 1]
    if not pieces or not (circles := np.hstack([circles_of(part, solid) for solid in pieces])).size:
        return
    (feet, centres), inner = circles, line[1:-1]
    nearest = np.array([abs(feet - point).argmin() for point in inner])
    radii = abs(feet - centres)
    is_thin = any(solid.piece and solid.piece.thin for solid in pieces)  # then only one of its sides is convex
    is_near = abs(inner - feet[nearest]) < radius + slop
    is_outside = abs(inner - centres[nearest]) - radii[nearest] > (0 if is_thin else -slop)
    for first, last, angle in turns(line, is_near & is_outside):
        middle = (first + last) // 2
        if angle * side_of(line, middle, centres[nearest[middle - 1]]) > 0:
            stretch = line[first - 1 : last + 2]
            kept = distances(feet, stretch).min(axis=1) < radius + slop + CLOSE * part.size
            yield Wrap(part, centres[kept], (1 - SUNK) * radii[kept] + radius, feet[kept], angle, first, last)


def circles_of(part: Part, solid: Solid) -> Points:
    """A row of points along the convex part of a piece, and a row of its centres of curvature there."""
    assert solid.piece
    start, end = part.pose.point(solid.points[0]), part.pose.point(solid.points[-1])
    height, x = Polynomial(solid.piece.profile or (0.0,)), np.linspace(-1, 1, SAMPLES * len(solid.points))
    x = x[height.deriv(2)(x) > SLIGHT]
    feet, tangents = x + 1j * height(x), 1 + 1j * height.deriv()(x)
    centres = feet + 1j * tangents * abs(tangents) ** 2 / height.deriv(2)(x)
    return np.asarray((start + end) / 2 + (end - start) / 2 * np.array([feet, centres]))


def turns(line: Points, marks: NDArray[np.bool_]) -> Iterator[tuple[int, int, float]]:
    """The first and last of each run of a line's inner points that are marked, and how far it turns there."""
    steps = np.diff(line)
    for start, end in runs(marks):
        angle = float(np.angle(steps[start + 1 : end + 1] * steps[start:end].conj()).sum())
        if abs(angle) > SLIGHT:
            yield start + 1, end, angle


def side_of(line: Points, index: int, point: complex) -> float:
    """Positive if a point is to the left of a line, as seen from one of its corners."""
    before, after = np.exp(1j * np.angle(np.diff(line[index - 1 : index + 2])))
    return cross(before + after, point - line[index])


def runs(marks: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start of each stretch that is true, and the place after its end."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
