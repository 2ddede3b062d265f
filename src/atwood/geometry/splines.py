"""Cubic splines through points, and Bézier curves."""

import math
from collections.abc import Sequence

import numpy as np

from atwood.geometry.curves import Points, Reals, fitted
from atwood.geometry.edges import Edge


def spline(through: Sequence[complex]) -> list[Edge]:
    """Its slope and curvature are continuous. It is periodic if its last point is its first.

    The parameter runs along the chords. At an open end, one cubic serves for two stretches ("not a knot").
    """
    points = np.array(through, complex)
    steps: Reals = np.abs(np.diff(points))
    knots, slopes = np.r_[0, np.cumsum(steps)], np.asarray(np.diff(points) / steps, complex)
    bends = second_derivatives(steps, slopes, through[0] == through[-1])

    def function(u: Reals) -> Points:
        i = np.searchsorted(knots[1:-1], u, "right")
        past, ahead = u - knots[i], knots[i + 1] - u
        sag = ((steps[i] + ahead) * bends[i] + (steps[i] + past) * bends[i + 1]) * ahead / (6 * steps[i])
        return np.where(ahead == 0, points[i + 1], points[i] + past * (slopes[i] - sag))

    return fitted(function, knots.tolist())


def second_derivatives(steps: Reals, slopes: Points, closed: bool) -> Points:
    """At each point. Each row of the equations makes the slope continuous at one of them."""
    count = len(steps)
    matrix, jumps = np.zeros((count + 1, count + 1)), np.zeros(count + 1, complex)
    for i in range(0 if closed else 1, count):
        for column, weight in (((i - 1) % count, steps[i - 1]), (i, 2 * (steps[i - 1] + steps[i])), (i + 1, steps[i])):
            matrix[i, column] += weight
        jumps[i] = 6 * (slopes[i] - slopes[i - 1])
    if closed:
        matrix[count, [0, count]] = 1, -1
    elif count > 2:
        matrix[0, :3] = steps[1], -steps[0] - steps[1], steps[0]
        matrix[count, -3:] = steps[-1], -steps[-2] - steps[-1], steps[-2]
    else:  # a parabola, or a line
        matrix[0, :2], matrix[count, -2:] = (1, -1), (-1, 1) if count == 2 else (0, 1)
    x, y = np.linalg.solve(matrix, np.c_[jumps.real, jumps.imag]).T
    return np.asarray(x + 1j * y)


Bezier = tuple[tuple[complex, ...], tuple[float, ...]]  # its control points, ends included, and their weights


def beziers(chain: Sequence[Bezier]) -> list[Edge]:
    """Of Bézier curves that lie end to end. With weights that differ, one is rational, and can be any conic."""
    degrees = np.array([len(controls) - 1 for controls, _ in chain])
    powers = np.arange(degrees.max() + 1)
    points, factors = np.zeros((len(chain), len(powers)), complex), np.zeros((len(chain), len(powers)))
    for row, (controls, weights) in enumerate(chain):
        points[row, : len(controls)] = controls
        factors[row, : len(controls)] = [math.comb(len(controls) - 1, k) * weight for k, weight in enumerate(weights)]

    def function(u: Reals) -> Points:
        rows = u[:, u.shape[1] // 2, None].astype(int).clip(max=len(chain) - 1)
        t = (u - rows).clip(0, 1)[..., None]
        shares = factors[rows] * t**powers * (1 - t) ** (degrees[rows][..., None] - powers).clip(0)
        return np.asarray((shares / shares.sum(-1, keepdims=True) * points[rows]).sum(-1))

    return fitted(function, range(len(chain) + 1))


def controls_of(edge: Edge) -> list[complex]:
    """The inner control points of the Bézier curve that a curved edge is.

    Control point k of the power xⁿ is its blossom: the mean product of n numbers drawn from k ones and the rest -1.
    """
    degree = len(edge.profile) - 1

    def blossom(n: int, k: int) -> float:
        ways = (math.comb(k, n - j) * math.comb(degree - k, j) * (-1) ** j for j in range(n + 1))
        return int(sum(ways)) / math.comb(degree, n)

    heights = (math.fsum(term * blossom(n, k) for n, term in enumerate(edge.profile)) for k in range(1, degree))
    return [edge.start + (edge.end - edge.start) * complex(k / degree, y / 2) for k, y in enumerate(heights, 1)]
