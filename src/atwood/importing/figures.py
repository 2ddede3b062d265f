"""A drawing's figures: what is painted, and what would fall from a sheet that is cut along its lines."""

from collections.abc import Sequence

import numpy as np

from atwood.geometry.nearby import Points, edges_of, enclosing, overlapping
from atwood.geometry.overlay import Figure, area, nonzero, positive
from atwood.importing.draft import Draft
from atwood.importing.outlines import Line, extent, outlines
from atwood.importing.shapes import STUFF, add_body, area_of, figures_in, thinned

SPECK = 2e-3  # of an outline's area: less is a slip of the pen, or the difference between two ways to draw a curve


def add_figures(painted: Sequence[tuple[str, Figure]], lines: Sequence[Line], draft: Draft) -> None:
    """A loop in another is its hole, and one in a hole is solid. Each is named, so that the user can leave it out."""
    stuff = {field: draft.add("parameters", field, value) for field, value in STUFF.items()}
    names = [draft.figure(wish, extent(figure[0])) for wish, figure in painted]
    for name, (_, figure) in zip(names, painted, strict=True):
        if name not in draft.without:
            add_body(name, [figure], stuff, draft)
    drawn = [(line.name, loop) for line in outlines(lines, draft) for loop in lobes(line, draft)]
    loops = [loop for _, loop in drawn]
    parents = nesting(loops, draft)
    # The bodies come first, and no name depends on what is left out.
    solids = holes_by_solid(parents, set())
    order = sorted(parents, key=lambda index: (index not in solids, index))
    named = {index: draft.figure(drawn[index][0], extent(loops[index])) for index in order}
    solids = holes_by_solid(parents, {index for index in named if named[index] in draft.without})
    draft.holes = {named[hole] for holes in solids.values() for hole in holes}
    for index, holes in sorted(solids.items()):
        whole = [loops[index], *(loops[hole][::-1] for hole in holes)]
        add_body(named[index], figures_in(whole, positive, draft.budget) if holes else [whole], stuff, draft)
    outermost = [index for index, parent in parents.items() if parent is None]
    if len(outermost) == 1 and outermost[0] in solids and len(solids) > 2:
        draft.note("one outline holds all the others, so leave it out if it is a frame", named[outermost[0]])


def lobes(line: Line, draft: Draft) -> list[Points]:
    """Counter-clockwise. There are several if it crosses itself."""
    loop = thinned(line.points, draft.curves.needed(line.points))
    loops = [figure[0] for figure in figures_in([loop], nonzero, draft.budget)]
    least = SPECK * max(map(area, loops), default=0)
    if len(loops := [loop for loop in loops if area(loop) > least]) > 1:
        draft.note("outlines that cross themselves were divided there", line.name)
    elif not loops:
        draft.leave_out("shapes without area", line.name)
    return loops


def nesting(loops: list[Points], draft: Draft) -> dict[int, int | None]:
    """The smallest loop round each, from the largest down. One that repeats another is not listed."""
    if not loops:
        return {}
    areas, parents = [area(loop) for loop in loops], dict[int, int | None]()
    around, close = enclosing(np.array([loop[0] for loop in loops]), loops), neighbours(loops, draft)

    def covers(outer: int, inner: int) -> bool:
        if outer not in close[inner]:
            return True
        outside = figures_in([loops[inner], loops[outer][::-1]], positive, draft.budget)
        return all(area_of(figure) <= SPECK * areas[inner] for figure in outside)

    for index in sorted(range(len(loops)), key=lambda index: -areas[index]):
        larger = sorted((each for each in {*around[index], *close[index]} if each in parents), key=areas.__getitem__)
        parent = next((each for each in larger if covers(each, index)), None)
        if parent not in close[index] or parent is None or areas[index] < (1 - SPECK) * areas[parent]:
            parents[index] = parent
    return parents


def neighbours(loops: list[Points], draft: Draft) -> list[set[int]]:
    """For each loop, those that it may touch, and that are large enough to hold it."""
    owners = np.repeat(np.arange(len(loops), dtype=np.int64), [len(loop) for loop in loops])
    boxes = np.array([[each.real.min(), each.imag.min(), -each.real.max(), -each.imag.max()] for each in loops])
    slack = 10 * SPECK * np.array([abs(extent(loop)) for loop in loops])
    found: list[set[int]] = [set() for _ in loops]
    for i, j in overlapping(*edges_of(loops), slack.min() * 1e-5):
        draft.budget.spend("pairs of close edges", len(i))
        pairs = np.divmod(np.unique((owners[i] * len(loops) + owners[j])[owners[i] != owners[j]]), len(loops))
        for inner, outer in (pairs, pairs[::-1]):
            fits = (boxes[outer] - boxes[inner]).max(1) <= slack[inner]
            for own, other in zip(inner[fits].tolist(), outer[fits].tolist(), strict=True):
                found[own].add(other)
    return found


def holes_by_solid(parents: dict[int, int | None], left_out: set[int]) -> dict[int, list[int]]:
    solids: dict[int, list[int]] = {}
    for index, parent in parents.items():
        while parent is not None and parent in left_out:
            parent = parents[parent]
        if index in left_out:
            continue
        if parent in solids:
            solids[parent].append(index)
        else:
            solids[index] = []
    return solids
