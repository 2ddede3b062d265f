"""Lays a rope's links taut on the wheels and corners that it is drawn round.

Links that start a hair slack would come taut with a jerk. So they are placed as a tension would leave them, by taking
them for an elastic band. That is straight but for the pushes of what it lies on, and is linear in those pushes.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.vectors import cross
from atwood.kinds.draping import NEAR, Points, distances
from atwood.lowering.parts import Part, Solid
from atwood.lowering.rounding import is_sharp, round_corner

Numbers = NDArray[np.float64]

# A rope lies on what it is drawn this near to: a share of the radius or of its own length, or else its diameter.
CLOSE, SLOP = 0.1, 0.005
ROUNDING = 1 / 40  # of a rope's length: the radius that it finds on a sharp corner
SLIGHT = 1e-3  # rad: a lesser turn is no wrap
ROUNDS, PIVOTS = 200, 100
EASING = 0.5  # of each round's change: with all of it, links on a wheel would rock to and fro
SETTLED = 1e-10  # of a link
GIVE = 1e-11  # of a link's compliance, at each push: two links may both touch at their joint


class Wrap(NamedTuple):
    """Where a line goes round a circle, the end of a capsule or the corner of a polygon."""

    part: Part
    centre: complex
    radius: float  # of the rope's centre line
    angle: float  # by which it turns to the left
    first: int  # the line's points that are on it
    last: int


def find_wraps(line: Points, radius: float, parts: Sequence[Part]) -> Iterator[Wrap]:
    """Also rounds the sharp corners that the line goes over."""
    steps = np.diff(line)
    turns, length = np.angle(steps[1:] * steps[:-1].conj()), float(abs(steps).sum())
    for part in parts:
        for solid in (solid for solid in part.solids if not (solid.plane or solid.piece)):
            rounding = ROUNDING * length if is_sharp(solid) else solid.radius
            touch = solid.radius + radius + max(2 * radius, CLOSE * solid.radius, SLOP * length)
            points = {point: part.pose.point(point) for point in solid.points}
            for point, centre in ((point, at) for point, at in points.items() if abs(at - line[0]) < length + touch):
                away = abs(line[1:-1] - centre)
                for start, end in runs(away < NEAR * touch):
                    angle, middle = float(turns[start:end].sum()), (start + end) // 2
                    heading = steps[middle] / abs(steps[middle]) + steps[middle + 1] / abs(steps[middle + 1])
                    is_inside = angle * cross(heading, sum(points.values()) / len(points) - line[middle + 1]) > 0
                    is_on = distances(np.array([centre]), line[start : end + 2]).min() < touch
                    if is_inside and is_on and abs(angle) > SLIGHT and away.min() >= (1 - CLOSE) * solid.radius:
                        disk = round_corner(part, point, rounding) if is_sharp(solid) else Solid((point,), solid.radius)
                        yield Wrap(part, part.pose.point(disk.points[0]), disk.radius + radius, angle, start + 1, end)


def runs(marks: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start of each stretch that is true, and the place after its end."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def tightened(joints: Points, line: Points, radius: float, wraps: Sequence[Wrap], knots: dict[int, range]) -> Points:
    """The `joints` are spaced evenly along the line. Where that sags or bends away from the wraps, they stay.

    `knots` gives the links that pass through a drum, by its index.
    """
    links, along = len(joints) - 1, np.concatenate([[0.0], np.cumsum(abs(np.diff(line)))])
    link, places, taut = along[-1] / links, np.arange(links + 1), joints.copy()
    along, is_free = along / link, (places > 0) & (places < links)
    on = sorted({0, len(line) - 1, *(index for wrap in wraps for index in range(wrap.first, wrap.last + 1))})
    for i, j in pairwise(on):
        if j > i + 1 and distances(line[i + 1 : j], line[[i, j]]).max() > 2 * radius:
            is_free &= (places < along[i + 1] - 0.5) | (places > along[j - 1] + 0.5)
    for start, end in runs(is_free):
        near = [
            (index - start + 1, wrap)
            for wrap in wraps
            for reach in [2 + (wrap.radius + abs(line[wrap.first] - wrap.centre)) / link]
            for index in range(max(int(along[wrap.first] - reach), start - 1), min(int(along[wrap.last] + reach), end))
            if index not in knots.get(wrap.part.index, ())
        ]
        if near:
            taut[start:end] = band(joints[start - 1 : end + 1], near)[1:-1]
    return taut


def band(joints: Points, near: Sequence[tuple[int, Wrap]]) -> Points:
    """Equal links between two held ends, each of which keeps clear of the wraps that it is `near`."""
    links = np.array([index for index, _ in near])
    centres = np.array([wrap.centre for _, wrap in near])
    radii, senses = np.array([(wrap.radius, np.sign(wrap.angle)) for _, wrap in near]).T
    compliances, presses = np.ones(len(joints) - 1), np.zeros(len(near), bool)
    for _ in range(ROUNDS):
        steps = np.diff(joints)[links]
        beside = ((centres - joints[links]) / steps).real
        shares = beside.clip(0, 1)
        offsets = joints[links] + shares * steps - centres
        normals = np.where((shares == beside) | (abs(offsets) < radii / 2), -1j * senses * steps, offsets)
        normals /= abs(normals)

        def at_contacts(values: Points, shares: Numbers = shares) -> Points:
            return np.asarray((1 - shares) * values[..., links] + shares * values[..., links + 1])

        # A unit force at s moves the band at t by s·(1 - t) of its whole compliance, for shares s ≤ t of that.
        s = np.concatenate([[0.0], np.cumsum(compliances)]) / compliances.sum()
        loaded = np.stack([s[links], s[links + 1]])[..., None]
        spread = compliances.sum() * np.minimum(loaded, s) * (1 - np.maximum(loaded, s))
        moves = normals[:, None] * ((1 - shares)[:, None] * spread[0] + shares[:, None] * spread[1])
        straight = joints[0] + s * (joints[-1] - joints[0])
        gaps = ((at_contacts(straight) - centres) * normals.conj()).real - radii
        pushes = least_pushes((at_contacts(moves) * normals.conj()).real + GIVE * np.eye(len(near)), gaps, presses)
        taut: Points = straight + pushes @ moves
        lengths = abs(np.diff(taut))
        if abs(taut - joints).max() < SETTLED * lengths.mean():
            break
        joints = joints + EASING * (taut - joints)
        compliances *= (lengths.mean() / lengths) ** EASING
    return taut


def least_pushes(yields: Numbers, gaps: Numbers, presses: NDArray[np.bool_]) -> Numbers:
    """Pushes that leave no gap negative, and act only where it is zero. `presses` is a guess, which it corrects."""
    pushes = np.zeros(len(gaps))
    for _ in range(PIVOTS + len(gaps)):
        pushes[:] = 0
        pushes[presses] = np.linalg.solve(yields[presses][:, presses], -gaps[presses])
        errors = np.where(presses, pushes, gaps + yields @ pushes)
        if errors.min() >= 0:
            break
        presses[np.argmin(np.where(presses, errors, 0) if pushes.min() < 0 else errors)] ^= True
    return pushes
