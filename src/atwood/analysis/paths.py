"""The points of a sampled path that lie nearest to some others."""

import numpy as np

from atwood.analysis.work import Array

SAMPLES = 1025
AT_ONCE = 1000  # points
CUBIC = np.linalg.inv(np.vander([-1, 0, 1, 2], increasing=True))  # from four samples to their cubic's coefficients


def nearest_on(path: Array, points: Array, weights: Array) -> Array:
    """Each row is a point. `weights` has a row for each of `points`, and scales its distance along each axis."""
    blocks = (slice(first, first + AT_ONCE) for first in range(0, len(points), AT_ONCE))
    return np.vstack([nearest_to_some(path, points[block], weights[block]) for block in blocks])


def nearest_to_some(path: Array, points: Array, weights: Array) -> Array:
    """From the nearest chord, it goes on by Newton's method along the cubic through the four samples round that."""
    chords, offsets = np.diff(path, axis=0) * weights[:, None], (points[:, None] - path[:-1]) * weights[:, None]
    along = np.clip((chords * offsets).sum(axis=2) / ((chords**2).sum(axis=2) + 1e-300), 0, 1)
    chord = ((offsets - along[..., None] * chords) ** 2).sum(axis=2).argmin(axis=1)
    first = np.clip(chord, 1, len(path) - 3)
    u = (chord - first + along[np.arange(len(points)), chord])[:, None]
    a, b, c, d = np.einsum("ij,njk->ink", CUBIC, path[first[:, None] + np.arange(-1, 3)])
    for _ in range(4):
        gap, tangent = (a + u * (b + u * (c + u * d)) - points) * weights, (b + u * (2 * c + 3 * u * d)) * weights
        square = (tangent**2).sum(axis=1)
        slope = np.maximum(square + (gap * weights * (2 * c + 6 * u * d)).sum(axis=1), square / 10) + 1e-300
        u = np.clip(u - ((gap * tangent).sum(axis=1) / slope)[:, None], -1, 2)
    found: Array = a + u * (b + u * (c + u * d))
    return found
