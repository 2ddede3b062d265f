"""Joins and cuts figures, each given as the edges that bound it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from atwood.geometry.edges import Edge, Loop, encloses, moments, turn_between
from atwood.kernel.vectors import cross, dot

SAME = 1e-7  # of the figure's size: nearer points are one, as those of a tangent are found only to half the digits
BESIDE = 1e-10  # of that size: how far from an edge to look for what lies on each side


def size_of(edges: Sequence[Edge]) -> float:
    return max(abs(edge.at(share) - edges[0].start) for edge in edges for share in (0.5, 1))


def split_at(edge: Edge, points: Sequence[complex], tolerance: float) -> list[Edge]:
    shares, gap = [0.0], tolerance / edge.length
    for share in sorted(edge.share_of(point) for point in points if edge.distance(point) <= tolerance):
        if shares[-1] + gap < share < 1 - gap:
            shares.append(share)
    return edge.split(shares[1:])


def union(figures: Sequence[Sequence[Edge]]) -> list[Loop]:
    return traced_union(figures)[0]


def traced_union(figures: Sequence[Sequence[Edge]]) -> tuple[list[Loop], dict[complex, int]]:
    """Each stretch of an edge that has nothing outside it. Of several that coincide, the first.

    Also the figure that each is from, by its start.
    """
    size, kept, owners = size_of([edge for figure in figures for edge in figure]), [], {}
    reaches = [(figure[0].start, 1.5 * size_of(figure)) for figure in figures]
    for index, figure in enumerate(figures):
        centre, reach = reaches[index]
        near = [i for i, (at, far) in enumerate(reaches) if i != index and abs(at - centre) <= reach + far]
        others = [edge for i in near for edge in figures[i]]
        for edge in figure:
            points = [
                point
                for other in others
                if abs(other.start - edge.start) <= other.length + edge.length + SAME * size
                for point in (other.start, *edge.crossings(other))
                if other.distance(point) <= SAME * size
            ]
            for part in split_at(edge, points, SAME * size):
                # Off the middle, where a symmetric drawing might have a tangent.
                at, inwards = part.at(0.382), 1j * part.heading(0.382) * BESIDE * size
                if not any(
                    encloses(figures[i], at - inwards) or (i < index and encloses(figures[i], at + inwards))
                    for i in near
                ):
                    kept.append(part)
                    owners[part.start] = index
    return chain(kept, SAME * size), owners


def chain(edges: Sequence[Edge], tolerance: float) -> list[Loop]:
    """Put edges end to end. Where figures touch at a point, turning the most to the left keeps them apart."""
    starts, loops = np.array([edge.start for edge in edges]), []
    waiting = np.ones(len(edges), bool)
    while waiting.any():
        first = index = int(waiting.argmax())
        loop: list[Edge] = []
        while not loop or index != first:
            loop.append(edges[index])
            waiting[index] = index == first
            gaps = np.where(waiting, abs(starts - loop[-1].end), np.inf)
            onward = np.flatnonzero(gaps <= gaps.min() + tolerance).tolist()
            index = max(onward, key=lambda i, last=loop[-1]: turn_between(last, edges[i])) if onward[1:] else onward[0]  # type: ignore[misc]
        waiting[first] = False
        ends = [edge.start for edge in [*loop[1:], loop[0]]]
        loops.append([edge._replace(end=end) for edge, end in zip(loop, ends, strict=True) if end != edge.start])
    return [loop for loop in loops if loop]


def left_of(edges: Sequence[Edge], origin: complex, along: complex) -> list[list[Loop]]:
    """The separate figures on the left of an endless line, each as its outer loop and then its holes."""
    tolerance, knife = SAME * size_of(edges), Edge(origin, origin + along * size_of(edges))
    parts = (part for edge in edges for part in split_at(edge, edge.crossings(knife), tolerance))
    kept = [part for part in parts if cross(along, part.at(0.382) - origin) > 0.1 * tolerance]
    if all(cross(along, part.at(share) - origin) <= 3 * tolerance for part in kept for share in (0, 0.5, 1)):
        return []  # a graze, whose points cannot be told from those of the line
    ends = [(part.end, 1) for part in kept] + [(part.start, -1) for part in kept]
    ends = [(point, step) for point, step in ends if cross(along, point - origin) <= 2 * tolerance]
    depth = 0  # each edge that arrives at the line opens a stretch of the cut, and each that leaves it closes one
    for (p, step), (q, _) in pairwise(sorted(ends, key=lambda end: dot(along, end[0] - origin))):
        depth += step
        if depth > 0 and abs(q - p) > tolerance:
            kept.append(Edge(p, q))
    return figures_of(chain(kept, tolerance))


def figures_of(loops: Sequence[Loop]) -> list[list[Loop]]:
    sized = sorted(((moments(loop).area, loop) for loop in loops), key=lambda each: each[0])
    figures = [[loop] for area, loop in sized if area > 0]
    for hole in (loop for area, loop in sized if area < 0):
        next(figure for figure in figures if encloses(figure[0], hole[0].at(0.382))).append(hole)
    return figures
