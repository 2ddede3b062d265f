"""Lays a rope's links taut on what it is drawn round.

Links that start a hair slack would come taut with a jerk. So they are placed as a tension would leave them, by taking
them for an elastic band. That is straight but for the pushes of what it lies on, and is linear in those pushes.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwood.kinds.draping import Points, distances
from atwood.kinds.wraps import Numbers, Wrap, runs

Indices = NDArray[np.intp]

ROUNDS, PIVOTS = 200, 100
EASING = 0.5  # of each round's change: with all of it, links on a wheel would rock to and fro
SETTLED = 1e-10  # of a link
GIVE = 1e-11  # of a link's compliance, at each push: two links may both touch at their joint


class Taut(NamedTuple):
    joints: Points
    seating: float  # the least push on a link that touches, over the greatest


def tightened(joints: Points, line: Points, radius: float, wraps: Sequence[Wrap], knots: dict[int, range]) -> Taut:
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
    seating = 1.0
    for start, end in runs(is_free):
        near = []
        for wrap in wraps:
            reach = 2 + 2 * abs(line[wrap.first] - wrap.centres).clip(max=2 * wrap.part.size + link).min() / link
            indices = np.arange(start - 1, end)
            indices = indices[(indices > along[wrap.first] - reach) & (indices < along[wrap.last] + reach)]
            indices = np.setdiff1d(indices, np.array(knots.get(wrap.part.index, ()), int)) - (start - 1)
            near += [(indices, wrap)] if len(indices) else []
        if near:
            stretch = band(joints[start - 1 : end + 1], near)
            taut[start:end], seating = stretch.joints[1:-1], min(seating, stretch.seating)
    return Taut(taut, seating)


def band(joints: Points, near: Sequence[tuple[Indices, Wrap]]) -> Taut:
    """Equal links between two held ends, which keep clear of the wraps that they are `near`."""
    links = np.concatenate([indices for indices, _ in near])
    senses = np.concatenate([np.full(len(indices), np.sign(wrap.angle)) for indices, wrap in near])
    compliances, presses, change = np.ones(len(joints) - 1), np.zeros(len(links), bool), 0.0
    for _ in range(ROUNDS):
        centres, radii = np.hstack([nearest_circles(joints, *each) for each in near])
        steps, radii = np.diff(joints)[links], radii.real
        beside = ((centres - joints[links]) / steps).real
        shares = beside.clip(0, 1)
        offsets = between(joints, links, shares) - centres
        normals = np.where((shares == beside) | (abs(offsets) < radii / 2), -1j * senses * steps, offsets)
        normals /= abs(normals)
        # A unit force at s moves the band at t by s·(1 - t) of its whole compliance, for shares s ≤ t of that.
        s = np.concatenate([[0.0], np.cumsum(compliances)]) / compliances.sum()
        loaded = np.stack([s[links], s[links + 1]])[..., None]
        spread = compliances.sum() * np.minimum(loaded, s) * (1 - np.maximum(loaded, s))
        moves = normals[:, None] * ((1 - shares)[:, None] * spread[0] + shares[:, None] * spread[1])
        straight = joints[0] + s * (joints[-1] - joints[0])
        # A link that slides along its tangent lifts off the circle by half of what this takes off.
        gaps = ((between(straight, links, shares) - centres) * normals.conj()).real - radii + change**2 / radii
        yields = (between(moves, links, shares) * normals.conj()).real + GIVE * np.eye(len(links))
        pushes = least_pushes(yields, gaps, presses)
        taut = straight + pushes @ moves
        lengths = abs(np.diff(taut))
        change = min(abs(taut - joints).max(), 0.01 * lengths.mean())
        if change < SETTLED * lengths.mean():
            taut = joints
            break
        joints = joints + EASING * (taut - joints)
        compliances *= (lengths.mean() / lengths) ** EASING
    return Taut(taut, pushes[presses].min() / pushes.max() if pushes.max() > 0 else 1.0)


def between(values: Points, links: Indices, shares: Numbers) -> Points:
    """What the joints' values come to, some way along each of some links."""
    return np.asarray((1 - shares) * values[..., links] + shares * values[..., links + 1])


def nearest_circles(joints: Points, links: Indices, wrap: Wrap) -> Points:
    """A row with the centre of the wrap's circle for each link, and a row of their radii."""
    nearest = distances(wrap.feet, joints[links[0] : links[-1] + 2]).argmin(axis=0)[links - links[0]]
    return np.array([wrap.centres[nearest], wrap.radii[nearest]])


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
