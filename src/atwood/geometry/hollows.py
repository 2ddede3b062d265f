"""The places in an outline that could hold liquid, or keep it out."""

import cmath
from collections.abc import Iterable, Sequence

from atwood.geometry.edges import Edge, Loop, corners, moments, sides
from atwood.kernel.vectors import cross

MOST_BASINS = 52  # each is a bit of a number that is saved as a float
STRAIGHT = 1e-9  # rad


def loops_of(edges: Sequence[Edge]) -> list[Loop]:
    """Split the edges of a figure, which are listed loop by loop."""
    loops: list[Loop] = []
    first = 0
    for index, (edge, following) in enumerate(zip(edges, [*edges[1:], None], strict=False)):
        if following is None or abs(edge.end - edges[first].start) <= abs(edge.end - following.start):
            loops.append(edges[first : index + 1])
            first = index + 1
    return loops


def basins(loops: Sequence[Loop]) -> list[int]:
    """For each edge that is concave, or starts at a concave corner, the bit of its basin; for the others 0.

    The lowest point of a hollow is always such a place. A basin is a run of them with no convex corner between. Where
    there are too many, those that are divided the least sharply are joined. A closed hole has none.
    """
    ridges: list[float] = []  # the convex turning before each concave place
    places: list[int | None] = []
    for loop in loops:
        is_hole, ridge = moments(loop).area < 0, 4 * cmath.tau
        for before, edge in zip([loop[-1], *loop[:-1]], loop, strict=True):
            turn = cmath.phase(edge.heading(0) / before.heading(1))
            is_concave = not is_hole and min(turn, edge.sweep) < -STRAIGHT
            ridge += max(turn, 0.0)
            places.append(len(ridges) if is_concave else None)
            if is_concave:
                ridges.append(ridge)
                ridge = 0.0
            ridge += max(edge.sweep, 0.0)
    divides = sorted((i for i, ridge in enumerate(ridges) if ridge > STRAIGHT), key=lambda i: -ridges[i])[:MOST_BASINS]
    return [0 if place is None else 1 << (sum(divide <= place for divide in divides) - 1) for place in places]


def convex_hull(edges: Sequence[Edge]) -> Loop:
    """With arcs taken as short chords. Andrew's monotone chain."""

    def half(points: Iterable[complex]) -> list[complex]:
        chain: list[complex] = []
        for point in points:
            while len(chain) > 1 and cross(chain[-1] - chain[-2], point - chain[-2]) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]

    ordered = sorted(corners(edges, 0.02), key=lambda point: (point.real, point.imag))
    return sides(half(ordered) + half(reversed(ordered)))


def outer_starts(loop: Loop) -> list[bool]:
    """For each edge, whether it starts on the loop's convex hull. The loop meets the hull's corners in their order."""
    leaving = {side.start: side for side in convex_hull(loop)}
    side, outer = None, []
    for edge in [*loop, *loop]:
        side = leaving.get(edge.start, side)
        chord, offset = (side.end - side.start, edge.start - side.start) if side else (1, 1j)
        outer.append(abs(cross(chord, offset)) <= STRAIGHT * abs(chord) ** 2)
    return outer[len(loop) :]
