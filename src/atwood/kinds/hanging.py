"""The shapes in which a rope starts: each gives the points of its joints, from end to end."""

import cmath
import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

BISECTIONS = 56


def straight(start: complex, end: complex, links: int) -> list[complex]:
    return [start + (end - start) * i / links for i in range(links + 1)]


def along_points(corners: Sequence[complex], links: int) -> list[complex]:
    """Equally spaced along the straight lines between some points."""
    distances = np.concatenate([[0.0], np.cumsum(abs(np.diff(corners)))])
    return [complex(np.interp(distance, distances, corners)) for distance in np.linspace(0, distances[-1], links + 1)]


def catenary(start: complex, end: complex, length: float, links: int, down: complex) -> list[complex]:
    """A chain of equal links at rest, whose limit is the catenary.

    Each link points along the force at its middle. In units of a link's weight, that is H across and V + i upwards.
    """
    up, link = -down, length / links
    across = -1j * up * (1 if ((end - start) / (-1j * up)).real >= 0 else -1)
    width, rise = ((end - start) / across).real / link, ((end - start) / up).real / link

    def directions(pull: float) -> np.typing.NDArray[np.complex128]:
        def at(lift: float) -> np.typing.NDArray[np.complex128]:
            forces = pull + 1j * ((pull + links) * math.sinh(lift) + np.arange(links) - (links - 1) / 2)
            return np.asarray(forces / abs(forces))

        return at(bisect(lambda lift: at(lift).imag.sum() - rise, -20.0, 20.0))

    found = directions(math.exp(bisect(lambda pull: directions(math.exp(pull)).real.sum() - width, -12.0, 20.0)))
    steps = link * (found.real * across + found.imag * up)
    # A chain whose ends are one above the other folds, and the two links of the fold must make up what is left.
    fold = min(max(int(np.searchsorted(found.imag, 0.0)), 1), links - 1)
    before = [complex(point) for point in start + np.concatenate([[0], np.cumsum(steps[: fold - 1])])]
    after = [complex(point) for point in end - np.concatenate([np.cumsum(steps[:fold:-1])[::-1], [0]])]
    return [*before, apex(before[-1], after[0], link, before[-1] + complex(steps[fold - 1])), *after]


def lying(start: complex, end: complex, length: float, links: int, origin: complex, along: complex) -> list[complex]:
    """Straight down to a floor and along it, folded back on itself if it is longer than that needs."""
    feet = [origin + along * ((point - origin) / along).real for point in (start, end)]
    middle, heading = (feet[0] + feet[1]) / 2, along * (1 if ((feet[1] - feet[0]) / along).real >= 0 else -1)

    def corners(spread: float) -> list[complex]:
        """From a V at 0 to square corners at 1, and then a fold that grows."""
        first, last = (middle + (foot - middle) * min(spread, 1.0) for foot in feet)
        fold = heading * max(spread - 1.0, 0.0) * length
        points = [start, first, *[middle + fold, middle - fold] * (spread > 1), last, end]
        return [start, *(q for p, q in pairwise(points) if abs(q - p) > 1e-6 * length)]

    legs = list(pairwise(corners(bisect(lambda spread: abs(np.diff(corners(spread))).sum() - length, 0.0, 2.0))))
    counts = [1] * len(legs)
    while sum(counts) < links:
        counts[max(range(len(legs)), key=lambda i: abs(legs[i][1] - legs[i][0]) / counts[i])] += 1
    return [start, *(point for leg, count in zip(legs, counts, strict=True) for point in straight(*leg, count)[1:])]


def apex(first: complex, second: complex, side: float, near: complex) -> complex:
    """The point at `side` from two others, on the side of `near`."""
    middle, half = (first + second) / 2, abs(second - first) / 2
    out = 1j * (second - first) if half > 1e-9 * side else near - middle
    height = cmath.rect(math.sqrt(max(side**2 - half**2, 0.0)), cmath.phase(out))
    return min(middle + height, middle - height, key=lambda point: abs(point - near))


def bisect(rising: Callable[[float], float], low: float, high: float) -> float:
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (low, middle) if rising(middle) > 0 else (middle, high)
    return (low + high) / 2
