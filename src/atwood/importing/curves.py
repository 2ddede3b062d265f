"""A drawing's curves. They become short sides while its figures are found, and then curves again."""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from atwood.geometry.nearby import Points
from atwood.importing.limits import Budget

STEP = math.tau / 128  # the turn from one side to the next
FINEST = 1e-5  # of a curve's size: at a cusp, the sides would otherwise never be short enough
NEAR = 1e-3  # of that size: a corner that is nearer lies on the curve


class Bezier(NamedTuple):
    """A rational Bézier curve. Every arc and spline is a few of these, and stays so under any transform."""

    controls: Sequence[complex]
    weights: Sequence[float]

    def at(self, share: float) -> complex:
        degree = len(self.controls) - 1
        parts = [math.comb(degree, k) * share**k * (1 - share) ** (degree - k) * w for k, w in enumerate(self.weights)]
        return sum(part * point for part, point in zip(parts, self.controls, strict=True)) / math.fsum(parts)

    def part(self, start: float, end: float) -> "Bezier":
        """From one share to another, either way."""
        degree = len(self.controls) - 1
        return span_of(self, [0.0] * degree + [1.0] * degree, start, end)

    def sweep(self) -> float:
        """If it is an arc of a circle, its turn to the left; else 0."""
        if len(self.controls) != 3:
            return 0.0
        before, after = self.controls[1] - self.controls[0], self.controls[2] - self.controls[1]
        turn = cmath.phase(after * before.conjugate())
        is_round = math.isclose(abs(before), abs(after)) and math.isclose(self.weights[1], math.cos(turn / 2))
        return turn if is_round else 0.0


Run = list[complex | Bezier]  # each leads on from the last: straight to a point, or along a curve


def span_of(spline: Bezier, knots: Sequence[float], start: float, end: float) -> Bezier:
    """One span of a B-spline, from its control points and inner knots, by de Boor's blossoms. Its ends weigh 1."""
    degree, found = len(spline.controls) - 1, []
    for count in range(degree + 1):
        rows = [(point * weight, weight) for point, weight in zip(spline.controls, spline.weights, strict=True)]
        for level, at in enumerate([end] * count + [start] * (degree - count)):
            shares = ((at - low) / (high - low) for low, high in zip(knots[level:degree], knots[degree:], strict=False))
            rows = [
                ((1 - share) * p + share * q, (1 - share) * v + share * w)
                for share, ((p, v), (q, w)) in zip(shares, pairwise(rows), strict=True)
            ]
        found += rows
    first, last = found[0][1], found[-1][1]
    weights = [weight / first * (first / last) ** (k / degree) for k, (_, weight) in enumerate(found)]
    return Bezier([point / weight for point, weight in found], weights)


def bezier(*controls: complex) -> Run:
    return [Bezier(controls, [1.0] * len(controls))]


def arc(
    centre: complex, first: complex, second: complex, start: float, sweep: float, end: complex | None = None
) -> Run:
    """Of the ellipse with these two half axes, as its parameter goes on from `start`. Its `end` may be known."""
    count = max(1, math.ceil(min(abs(sweep), math.tau) / (math.pi / 2) - 1e-9))
    weight, angles = math.cos(sweep / count / 2), (start + sweep * k / count / 2 for k in range(2 * count + 1))
    points = [
        centre + (first * math.cos(angle) + second * math.sin(angle)) / (weight if k % 2 else 1)
        for k, angle in enumerate(angles)
    ]
    points[-1] = points[-1] if end is None else end
    return [Bezier(points[k : k + 3], (1.0, weight, 1.0)) for k in range(0, 2 * count, 2)]


def bulged(start: complex, end: complex, bulge: float) -> Run:
    """`bulge` is the tangent of a quarter of the arc's angle, counter-clockwise."""
    if abs(bulge) < FINEST or start == end:
        return [end]
    centre = (start + end) / 2 + 1j * (end - start) * (1 / bulge - bulge) / 4
    return arc(centre, start - centre, 1j * (start - centre), 0, 4 * math.atan(bulge), end)


def traced(curve: Bezier) -> tuple[list[float], list[complex]]:
    """Shares of it, from 0 to 1, between which it turns by no more than a step; and its points there."""
    if len(curve.controls) == 3 and 0 < (weight := curve.weights[1]) < 1 - FINEST:  # an ellipse's, at equal angles
        half = math.acos(weight)
        angles = np.linspace(-half, half, max(math.ceil(2 * half / STEP - 1e-9), 2) + 1)
        t = (1 + np.tan(angles / 2) / np.tan(angles[-1] / 2)) / 2
        parts = np.array([(1 - t) ** 2, 2 * weight * t * (1 - t), t * t])
        return t.tolist(), (np.array(curve.controls) @ (parts / parts.sum(0))).tolist()
    finest = FINEST * math.fsum(abs(q - p) for p, q in pairwise(curve.controls))
    found = {0.0: curve.controls[0], 1.0: curve.controls[-1]}

    def halve(low: float, high: float, middle: complex, depth: int) -> None:
        # The quarters show an S, whose middle lies on its chord.
        p, q, before, after = found[low], found[high], curve.at((3 * low + high) / 4), curve.at((low + 3 * high) / 4)
        along = (q - p) / abs(q - p) if q != p else 0
        bow = max(abs(((z - p) / along).imag if along else z - p) for z in (before, middle, after))
        if depth < 10 and bow > (max(abs(q - p) * STEP / 8, finest) if depth else finest):
            found[half := (low + high) / 2] = middle
            halve(low, half, before, depth + 1)
            halve(half, high, after, depth + 1)

    halve(0.0, 1.0, curve.at(0.5), 0)
    return sorted(found), [found[share] for share in sorted(found)]


class Traced(NamedTuple):
    curve: Bezier
    shares: Sequence[float]
    points: Sequence[complex]

    def share_of(self, point: complex, beside: float) -> float | None:
        """Where a corner lies on it, if it does. Where it crosses itself, that is on the branch `beside` this share."""
        starts, along = np.array(self.points[:-1]), np.diff(self.points)
        near = NEAR * abs(along).sum()
        parts = ((point - starts) / np.where(along == 0, near, along)).real.clip(0, 1)
        gaps = np.pad(abs(starts + parts * along - point), 1, constant_values=np.inf)
        places = np.flatnonzero(gaps[1:-1] <= np.minimum(near, np.minimum(gaps[:-2], gaps[2:])))
        if not len(places):
            return None
        shares = np.interp(places + parts[places], range(len(self.shares)), self.shares)
        share = float(shares[abs(shares - beside).argmin()])
        is_end = abs(self.points[-round(share)] - point) <= near / 10 and abs(share - round(share)) < 0.1
        return float(round(share)) if is_end else share


class Curves:
    """Remembers which curve each corner came from. Finding the figures keeps corners as they are, or drops them."""

    def __init__(self) -> None:
        self._inner: dict[complex, tuple[Traced, float]] = {}
        self._needed: set[complex] = set()  # the ends and the middle of each curve
        self.restored = 0

    def flattened(
        self, run: Iterable[complex | Bezier], place: Callable[[complex], complex], budget: Budget
    ) -> list[complex]:
        """The corners of a run, once it is placed on the page."""
        found = []
        for item in run:
            if not isinstance(item, Bezier):
                budget.spend("vertices")
                found.append(place(item))
                continue
            curve = Bezier(list(map(place, item.controls)), item.weights)
            source = Traced(curve, *traced(curve))
            budget.spend("vertices", len(source.points) - 1)
            self._inner |= {
                point: (source, share) for share, point in zip(source.shares[1:-1], source.points[1:-1], strict=True)
            }
            self._needed |= {*found[-1:], source.points[len(source.points) // 2], source.points[-1]}
            found += source.points[1:]
        return found

    def needed(self, loop: Points) -> list[bool] | bool:
        """The corners that must be kept, for the curves to be found again."""
        return bool(self._needed) and [point in self._needed for point in loop.tolist()]

    def run_of(self, loop: Points) -> Run:
        """A closed loop, from a corner round to that corner, with each stretch that lies on a curve as that curve."""
        points: list[complex] = loop.tolist()
        if self._inner.keys().isdisjoint(points):
            return [*points, points[0]]
        first = next((i for i, point in enumerate(points) if point not in self._inner), 0)
        points = points[first:] + points[: first + 1]
        stretches: list[tuple[Traced | None, float, float, complex, complex]] = []
        for p, q in pairwise(points):
            source, start, end = self._side(p, q)
            if source and p in self._inner and stretches and stretches[-1][0] is source:
                _, start, _, p, _ = stretches.pop()
            stretches.append((source, start, end, p, q))
        run: Run = [points[0]]
        for source, start, end, p, q in stretches:
            if source and start != end:
                part = source.curve.part(start, end)
                turn = (q - p) / (part.controls[-1] - part.controls[0]) if abs(q - p) > abs(part.controls[1] - p) else 1
                run.append(
                    Bezier(
                        [p, *(p + turn * (each - part.controls[0]) for each in part.controls[1:-1]), q], part.weights
                    )
                )
            else:
                run.append(q)
        return run

    def _side(self, p: complex, q: complex) -> tuple[Traced | None, float, float]:
        """The curve that a side lies on, and the shares of its ends."""
        for own, other in ((p, q), (q, p)):
            if own in self._inner:
                source, share = self._inner[own]
                its = self._inner.get(other)
                far = its[1] if its and its[0] is source else source.share_of(other, share)
                if far is not None:
                    return (source, share, far) if own == p else (source, far, share)
        return None, 0.0, 0.0
