"""The figures that loops of straight sides enclose, however those cross and touch.

Edges are split where they meet (*noding*), which leaves a planar graph. Its faces are solid or empty by their winding
numbers, and the edges between the two kinds bound the figures.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.geometry.nearby import Indices, Points, cross, dot, edges_of, enclosing, merged, overlapping, rays

MOST_ROUNDS = 50  # of noding. A split bends an edge a little, which may take it across another

Figure = list[Points]  # its outline counter-clockwise, then its holes clockwise
Rule = Callable[[Indices], NDArray[np.bool_]]  # which winding numbers are solid
Tally = Callable[[str, int], None]  # is told of work before it is done, and may refuse it


def nonzero(windings: Indices) -> NDArray[np.bool_]:
    return np.not_equal(windings, 0)


def even_odd(windings: Indices) -> NDArray[np.bool_]:
    return np.not_equal(windings % 2, 0)


def positive(windings: Indices) -> NDArray[np.bool_]:
    return windings > 0


def area(loop: Points) -> float:
    """Negative if it runs clockwise."""
    return float(cross(loop[:-1] - loop[0], loop[1:] - loop[0]).sum()) / 2


def filled(loops: Sequence[Points], rule: Rule, gap: float, tally: Tally = lambda *_: None) -> list[Figure]:
    """What comes within `gap` touches. A figure that would touch itself is pared there, so each is a valid polygon."""
    points, edges, counts = noded(*edges_of(list(loops)), gap, tally)
    if not len(edges):
        return []
    solid = rule(windings(points, edges, counts, tally)).reshape(-1, 2)
    bounding = solid[:, 0] != solid[:, 1]
    edges, on_left = edges[bounding], solid[bounding].ravel()
    rims = [edges.ravel()[face] for face in straight_faces(points, edges) if on_left[face[0]]]
    return grouped([simplified(pared(points, rim, gap / 4), gap / 20) for rim in rims])


def noded(starts: Points, ends: Points, gap: float, tally: Tally) -> tuple[Points, Indices, Indices]:
    """Points, edges that meet only at their ends, and how often each is run along, less how often it is run back."""
    points = np.concatenate([starts, ends])
    edges, counts = np.arange(len(points)).reshape(2, -1).T, np.ones(len(starts), np.intp)
    for _ in range(MOST_ROUNDS):
        edges = merged(points, 2 * gap)[edges]
        keys = edges.min(1).astype(np.int64) * len(points) + edges.max(1)
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(which, counts * np.sign(edges[:, 1] - edges[:, 0]), len(firsts)).astype(np.intp)
        edges, counts = np.sort(edges[firsts[counts != 0]]), counts[counts != 0]
        points, split, at = meetings(points, edges, gap, tally)
        if not len(split):
            return points, edges, counts
        each = np.arange(len(edges))
        along = dot(points[at] - points[edges[split, 0]], points[edges[split, 1]] - points[edges[split, 0]])
        split, at = np.r_[each, split, each], np.r_[edges[:, 0], at, edges[:, 1]]
        order = np.lexsort((np.r_[np.full(len(each), -np.inf), along, np.full(len(each), np.inf)], split))
        split, at = split[order], at[order]
        same = split[:-1] == split[1:]
        edges, counts = np.c_[at[:-1], at[1:]][same], counts[split[:-1][same]]
    raise InputError("too many of an outline's edges meet in one place; simplify it")


def meetings(points: Points, edges: Indices, gap: float, tally: Tally) -> tuple[Points, Indices, Indices]:
    """The points with the crossings added; then each edge to split, and the point at which."""
    starts, ends = points[edges.T]
    splits, ats, added = [np.empty(0, np.intp)], [np.empty(0, np.intp)], [points]
    for pair in overlapping(starts, ends, gap):
        tally("pairs of close edges", len(pair[0]))
        crosses = np.ones(len(pair[0]), bool)
        for own, other in (pair, pair[::-1]):
            along, to = ends[own] - starts[own], points[edges[other].T] - starts[own]
            square, ahead, aside = dot(along, along), dot(along, to), cross(along, to)
            touches = (ahead > 0) & (ahead < square) & (aside**2 <= gap**2 * square)
            splits.append(np.stack([own, own])[touches])
            ats.append(edges[other].T[touches])
            crosses &= (aside[0] * aside[1] < 0) & ~touches.any(0)
        tally("crossings", int(crosses.sum()))
        (before, after), first = aside[:, crosses], pair[0][crosses]
        splits += [first, pair[1][crosses]]
        ats += [sum(map(len, added)) + np.arange(len(first))] * 2
        added.append(starts[first] + (ends[first] - starts[first]) * (before / (before - after)))
    return np.concatenate(added), np.concatenate(splits), np.concatenate(ats)


def faces(tails: Indices, headings: Points) -> list[list[int]]:
    """The half-edges round each face of a planar graph, with the face on their left. Edge k has 2k and 2k + 1."""
    order = np.lexsort((np.angle(headings), tails))
    places, sorted_tails = np.arange(len(order)), tails[order]
    first, last = np.searchsorted(sorted_tails, sorted_tails), np.searchsorted(sorted_tails, sorted_tails, "right") - 1
    following = np.empty_like(order)
    following[order ^ 1] = order[np.where(places == first, last, places - 1)]  # the next clockwise from the way back
    onward, found = following.tolist(), []
    for half in range(len(onward)):
        face = []
        while onward[half] >= 0:
            face.append(half)
            onward[half], half = -1, onward[half]
        found += [face] if face else []
    return found


def straight_faces(points: Points, edges: Indices) -> list[list[int]]:
    return faces(edges.ravel(), (points[edges[:, ::-1]] - points[edges]).ravel())


def windings(points: Points, edges: Indices, counts: Indices, tally: Tally) -> Indices:
    """On the left of each half-edge. A ray is cast for each face, from the middle of its tallest edge."""
    (starts, ends), around = points[edges.T], straight_faces(points, edges)
    rises = (points[edges[:, ::-1]] - points[edges]).ravel().imag
    heights = abs(rises).tolist()
    halves = np.array([max(face, key=heights.__getitem__) for face in around])
    own = halves // 2
    totals = np.where(rises[halves] > 0, np.sign(rises[2 * own]) * counts[own], 0)
    for face, edge, sign in rays((starts[own] + ends[own]) / 2, starts, ends):
        tally("pairs of close edges", len(face) // 4)
        totals += np.bincount(face, sign * counts[edge] * (edge != own[face]), len(totals))
    found = np.empty(len(rises), np.intp)
    found[np.concatenate(around)] = np.repeat(totals, [len(face) for face in around])
    return found


def pared(points: Points, rim: Indices, depth: float) -> Points:
    """A corner that the rim passes twice moves into the solid, along its bisector."""
    loop, (_, which, visits) = points[rim], np.unique(rim, return_inverse=True, return_counts=True)
    twice = np.flatnonzero(visits[which] > 1)
    back, ahead = loop[twice - 1] - loop[twice], loop[(twice + 1) % len(loop)] - loop[twice]
    loop[twice] += depth * ahead / abs(ahead) * np.exp(0.5j * (np.angle(back / ahead) % (2 * np.pi)))
    return loop


def simplified(loop: Points, tolerance: float, needed: Sequence[bool] | bool = False) -> Points:
    """Without the corners that it can do without. As in Douglas and Peucker's, a side that strays too far is split."""
    keep = (distances(loop, np.roll(loop, 1), np.roll(loop, -1)) > tolerance) | np.asarray(needed)
    first = int(keep.argmax())
    loop, keep = np.append(np.roll(loop, -first), loop[first]), np.append(np.roll(keep, -first), True)
    keep[0] = True
    while not keep.all():
        kept, others = np.flatnonzero(keep), np.flatnonzero(~keep)
        after = np.searchsorted(kept, others)
        strays = after[distances(loop[others], loop[kept[after - 1]], loop[kept[after]]) > tolerance]
        if not len(strays):
            break
        keep[(kept[strays - 1] + kept[strays]) // 2] = True
    return np.asarray(loop[keep][:-1])


def distances(points: Points, starts: Points, ends: Points) -> NDArray[np.float64]:
    """Of each point from its edge."""
    along, to = ends - starts, points - starts
    share = np.divide(dot(along, to), square := dot(along, along), out=np.zeros(len(to)), where=square > 0)
    aside: Points = to - share.clip(0, 1) * along
    return np.sqrt(dot(aside, aside))


def grouped(loops: list[Points]) -> list[Figure]:
    """Each hole goes to the smallest outline round it."""
    outlines, holes = [loop for loop in loops if area(loop) > 0], [loop for loop in loops if area(loop) < 0]
    figures, areas = [[outline] for outline in outlines], [area(outline) for outline in outlines]
    if holes:
        middles = np.array([(hole[0] + hole[1]) / 2 for hole in holes])
        for hole, around in zip(holes, enclosing(middles, outlines), strict=True):
            figures[min(around, key=areas.__getitem__)].append(hole)
    return figures
