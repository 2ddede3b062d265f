"""Any smooth curve as a chain of edges, each a polynomial over its chord that matches the curve to round-off.

The fit reads only points, so it does not matter how fast a formula runs along its curve, or that it halts at a cusp.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev, polynomial
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.geometry.edges import Edge
from atwood.kernel.declare import TERMS
from atwood.kernel.vectors import cross, dot

Reals = NDArray[np.float64]
Points = NDArray[np.complex128]
Function = Callable[[Reals], Points]

MOST_EDGES = 10_000
# An edge's slope against its chord. It turns by half a radian at most, so its distance from a point has one minimum.
STEEPEST = 0.28
EXACT = 1e-15  # of the largest coordinate: a fit that is this close is exact
NOISY = 1e-10  # the same, for a formula whose own round-off is larger
SHORTEST = 1e-8  # the same: a shorter edge is straight
NOTABLE = 1e-3  # of an edge's greatest curvature

NODES = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2
GAUSS = np.polynomial.legendre.leggauss(3 * TERMS // 2)
# Row k holds the coefficients of (1 - x²)·T_k(x). Sums of these pass through both ends of the chord.
BASIS = np.array(
    [np.pad(polynomial.polymul(chebyshev.cheb2poly(row), [1, 0, -1]), (0, TERMS))[:TERMS] for row in np.eye(TERMS - 2)]
)


def horner(terms: Sequence[float], x: Any) -> Any:
    total = 0.0
    for term in reversed(terms):
        total = total * x + term
    return total


def differentiated(terms: Sequence[float]) -> list[float]:
    return [power * term for power, term in enumerate(terms)][1:]


class CurvedEdge(Edge):
    """Its `profile` is its height to the left of its chord, as a polynomial. In both, the chord runs from -1 to 1.

    It turns one way, by its `sweep`, and its curvature only rises or only falls. It has no `centre`.
    """

    __slots__ = ()

    @staticmethod
    def of(start: complex, end: complex, profile: Sequence[float]) -> Edge:
        first, last = (math.atan(horner(differentiated(profile), x)) for x in (-1.0, 1.0))
        return CurvedEdge(start, end, 0j, last - first, tuple(profile)) if first != last else Edge(start, end)

    @property
    def length(self) -> float:
        x, weights = GAUSS
        return abs(self.end - self.start) / 2 * float(weights @ np.hypot(1, horner(differentiated(self.profile), x)))

    def local(self, point: complex) -> complex:
        return (2 * point - self.start - self.end) / (self.end - self.start)

    def points(self, shares: Any) -> Any:
        return self.start + (self.end - self.start) * (shares + 0.5j * horner(self.profile, 2 * shares - 1))

    def at(self, share: float) -> complex:
        return (self.end if share else self.start) if share in (0, 1) else complex(self.points(share))

    def heading(self, share: float) -> complex:
        along = (self.end - self.start) * complex(1, horner(differentiated(self.profile), 2 * share - 1))
        return along / abs(along)

    def share_of(self, point: complex) -> float:
        """Where it is nearest to a point."""
        local, slopes = self.local(point), differentiated(self.profile)

        def beyond(x: float) -> float:
            return float(x - local.real + (horner(self.profile, x) - local.imag) * horner(slopes, x))

        inner = [root_of(beyond, -1.0, 1.0)] if beyond(-1.0) < 0 < beyond(1.0) else []
        return (1 + min(*inner, -1.0, 1.0, key=lambda x: abs(complex(x, horner(self.profile, x)) - local))) / 2

    def split(self, shares: Iterable[float]) -> list[Edge]:
        stretches = np.array(list(pairwise([0.0, *shares, 1.0])))
        if len(stretches) == 1:
            return [self]
        fit = Fit(self.points(spread(stretches)), max(abs(self.start), abs(self.end)))
        return [fit.edge(i)._replace(start=self.at(a), end=self.at(b)) for i, (a, b) in enumerate(stretches.tolist())]

    def moved(self, shift: complex, rotor: complex = 1) -> Edge:
        return self._replace(start=shift + rotor * self.start, end=shift + rotor * self.end)

    def reversed(self) -> Edge:
        profile = tuple(term if power % 2 else -term for power, term in enumerate(self.profile))
        return CurvedEdge(self.end, self.start, 0j, -self.sweep, profile)

    def crossings(self, other: Edge) -> list[complex]:
        """Where it passes from one side of the other to the other side."""
        reach = abs(self.end - self.start)
        if abs(other.side_of(self.start)) > 2 * reach:
            return []

        def side(share: float) -> float:
            return other.side_of(self.at(share))

        samples = pairwise((i / 64, side(i / 64)) for i in range(65))
        changes = ((a, b) for (a, p), (b, q) in samples if (p < 0) != (q < 0) and abs(p - q) > 1e-12 * reach)
        return [self.at(root_of(side, a, b)) for a, b in changes]

    def side_of(self, point: complex) -> float:
        """About how far a point is to its left. Beyond its ends, the chord stands for it."""
        local = self.local(point)
        height = horner(self.profile, local.real) if abs(local.real) < 1 else 0.0
        return (local.imag - height) * abs(self.end - self.start) / 2

    def segment(self) -> tuple[float, complex, float]:
        (x, weights), middle, half = GAUSS, (self.start + self.end) / 2, (self.end - self.start) / 2
        y = horner(self.profile, x)
        strips = -weights * y * abs(half) ** 2
        area, first = float(strips.sum()), half * complex(strips @ (x + 0.5j * y))
        own = abs(half) ** 2 * float(strips @ (x * x + y * y / 3))
        return area, area * middle + first, own + 2 * dot(middle, first) + area * dot(middle, middle)

    def bounds(self, point: complex) -> bool:
        return self.side_of(point) * self.sweep > 0 and abs(self.local(point).real) < 1


def root_of(function: Callable[[float], float], low: float, high: float) -> float:
    """By bisection, between two numbers at which the signs differ."""
    is_rising = function(low) < 0
    for _ in range(53):
        middle = (low + high) / 2
        low, high = (middle, high) if (function(middle) < 0) == is_rising else (low, middle)
    return high


def spread(stretches: Reals) -> Reals:
    """A row of Chebyshev's nodes for each pair of ends."""
    return np.asarray(stretches[:, :1] * (1 - NODES) + stretches[:, 1:] * NODES)


class Fit:
    """The polynomial of least squares through each row of points, of the lowest degree that round-off allows."""

    def __init__(self, points: Points, scale: float) -> None:
        self.starts, self.ends = points[:, 0], points[:, -1]
        halves = (self.ends - self.starts)[:, None] / 2
        self.is_tiny = abs(points - points[:, :1]).max(1) <= SHORTEST * scale
        local = (points - points[:, :1]) / np.where(halves == 0, scale, halves) - 1
        self.is_graph = (np.diff(local.real) > -1e-9).all(1) & (abs(local.imag) < 1).all(1) & (halves[:, 0] != 0)
        local = np.where((self.is_graph & ~self.is_tiny)[:, None], local, 2 * NODES - 1)
        x, y = local.real, local.imag
        q, r = np.linalg.qr((1 - x * x)[..., None] * chebyshev.chebvander(x, TERMS - 3))
        parts = np.einsum("ijk,ij->ik", q, y)
        rest = ((y - np.einsum("ijk,ik->ij", q, parts)) ** 2).sum(1)
        squares = np.cumsum(np.c_[rest, parts[:, ::-1] ** 2], 1)[:, ::-1]  # what is left with 0, 1, 2... terms
        errors = np.sqrt(squares / len(NODES)) * abs(halves) / scale
        self.counts = (errors > np.maximum(1.5 * errors[:, -1:], EXACT / 8)).sum(1)
        self.errors, self.has_levelled = errors[:, -1], self.counts <= TERMS - 6
        kept = np.where(np.arange(TERMS - 2) < self.counts[:, None], parts, 0.0)
        self.profiles = np.linalg.solve(r + 1e-30 * np.eye(TERMS - 2), kept[..., None])[..., 0] @ BASIS
        slopes = polynomial.polyder(self.profiles.T)[..., None]
        self.slopes = polynomial.polyval(x, slopes, tensor=False)
        self.curvatures = polynomial.polyval(x, polynomial.polyder(slopes), tensor=False) / (1 + self.slopes**2) ** 1.5

    def is_good(self, noise: float) -> NDArray[np.bool_]:
        is_close = (self.errors <= EXACT / 2) | (self.has_levelled & (self.errors <= noise))
        return np.asarray(self.is_tiny | (self.is_graph & is_close & (abs(self.slopes).max(1) <= STEEPEST)))

    def edge(self, row: int) -> Edge:
        terms = self.counts[row] and self.counts[row] + 2
        return CurvedEdge.of(complex(self.starts[row]), complex(self.ends[row]), self.profiles[row, :terms].tolist())

    def turning_points(self, row: int) -> list[float]:
        """The shares of a stretch at which the curvature changes its sign, or has a peak."""
        curvatures = self.curvatures[row]
        if (least := NOTABLE * abs(curvatures).max()) == 0:
            return []
        found = []
        if curvatures.min() < -least and curvatures.max() > least:
            found += zeros(NODES, curvatures)
        first, last = sorted(curvatures[[0, -1]])
        if curvatures.min() < first - least or curvatures.max() > last + least:
            found += zeros((NODES[1:] + NODES[:-1]) / 2, np.diff(curvatures) / np.diff(NODES))
        return sorted(set(found))


def zeros(x: Reals, y: Reals) -> list[float]:
    i = np.flatnonzero(y[:-1] * y[1:] < 0)
    return [float(each) for each in x[i] + (x[i + 1] - x[i]) * y[i] / (y[i] - y[i + 1])]


def fitted(function: Function, breaks: Sequence[float]) -> list[Edge]:
    """The edges of a curve that is smooth between each two of its rising `breaks`. What fits ill is halved."""
    waiting = [(low, high, False) for low, high in pairwise(breaks)]
    found: list[tuple[float, Edge]] = []
    scale, noise = 0.0, 10 * EXACT
    while waiting:
        if len(found) + len(waiting) > MOST_EDGES:
            raise InputError(f"the curve has more detail than {MOST_EDGES:,} pieces can hold; shorten or smooth it")
        points = function(spread(np.array([each[:2] for each in waiting])))
        scale, noise = max(scale, float(abs(points).max())), min(4 * noise, NOISY)
        if not scale:
            return []
        fit, stretches, waiting = Fit(points, scale), waiting, []
        for row, ((low, high, is_spiral), is_good) in enumerate(zip(stretches, fit.is_good(noise), strict=True)):
            if not is_good and not low < (low + high) / 2 < high:
                raise InputError(f"the curve jumps at u = {low:.6g}; make it continuous")
            shares = [0.5] if not is_good else [] if is_spiral else fit.turning_points(row)
            if shares:
                cuts = [low, *(low + share * (high - low) for share in shares), high]
                waiting += [(a, b, bool(is_good)) for a, b in pairwise(cuts)]
            elif points[row, 0] != points[row, -1]:
                found.append((low, fit.edge(row)))
    return straightened([edge for _, edge in sorted(found, key=lambda each: each[0])])


def straightened(edges: Sequence[Edge]) -> list[Edge]:
    """Each edge starts just where the last one ends, and straight ones in line are one."""
    chain = list(edges[:1])
    for edge in edges[1:]:
        last = chain[-1]
        if not (last.sweep or edge.sweep) and abs(cmath.phase(edge.heading(0) / last.heading(1))) < 1e-13:
            chain[-1] = Edge(last.start, edge.end)
        elif edge.end != last.end:
            chain.append(edge._replace(start=last.end))
    return chain


def as_polynomials(edges: Iterable[Edge]) -> list[Edge]:
    """With each circular arc as curved edges."""
    found: list[Edge] = []
    for edge in edges:
        if edge.profile or not edge.sweep:
            found.append(edge)
        else:
            facets = edge.facets(1.6 * STEEPEST)
            half = facets[0].sweep / 2
            angles = half * (2 * NODES - 1)
            heights = 2 * np.sin((angles + half) / 2) * np.sin((angles - half) / 2)  # with no digits lost
            profile = Fit(((np.sin(angles) + 1j * heights) / math.sin(half))[None], 1.0).edge(0).profile
            found += [CurvedEdge.of(facet.start, facet.end, profile) for facet in facets]
    return found


def as_arcs(edges: Iterable[Edge], step: float) -> list[Edge]:
    """With each curved edge as circular arcs through three of its points, which turn by about `step` radians."""
    found: list[Edge] = []
    for edge in edges:
        if not edge.profile:
            found.append(edge)
            continue
        count = math.ceil(abs(edge.sweep) / step)
        for i in range(count):
            start, middle, end = (edge.at((i + share) / count) for share in (0, 0.5, 1))
            sweep = 2 * math.atan2(cross(middle - start, end - middle), dot(middle - start, end - middle))
            found.append(arc(start, end, sweep if abs(sweep) > 1e-5 else 0.0))
    return found


def arc(start: complex, end: complex, sweep: float) -> Edge:
    """The circular edge between two points that turns left by an angle."""
    return Edge(start, end, sweep and (start + end) / 2 + 0.5j * (end - start) / math.tan(sweep / 2), sweep)
