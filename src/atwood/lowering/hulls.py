"""The hull that welded bodies make together, whose hollows keep liquid out although none of them has one alone."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from atwood.geometry.edges import Loop, moments, sides
from atwood.geometry.hollows import basins, loops_of
from atwood.geometry.regions import traced_union, union
from atwood.kernel.limits import HAIR, MAX_HAIR
from atwood.lowering.constraints import Constraint
from atwood.lowering.parts import Hull, Part, Pose

MOST_PLATES = 500  # as many as a compound may have

Weld = Sequence[Constraint]  # its x, y and angle


def has_basins(hull: Hull) -> bool:
    return any(basins(loops_of(hull.edges)))


def welded_groups(welds: Sequence[Weld]) -> Iterator[list[tuple[Part, Pose]]]:
    """The bodies that welds join, each with its pose in the axes of the first."""
    joins: dict[int, list[tuple[Part, Pose]]] = defaultdict(list)
    parts: dict[int, Part] = {}
    for x, _, turn in welds:
        point, angle = x.coordinate, turn.coordinate.offset / turn.coordinate.turn
        parts |= {point.a.index: point.a, point.b.index: point.b}
        joins[point.b.index].append((point.a, Pose(point.anchor_b - cmath.rect(1, angle) * point.anchor_a, angle)))
        joins[point.a.index].append((point.b, Pose(point.anchor_a - cmath.rect(1, -angle) * point.anchor_b, -angle)))
    seen: set[int] = set()
    for index in sorted(parts):
        group = [] if index in seen else [(parts[index], Pose())]
        seen.add(index)
        for part, pose in group:
            for other, within in joins[part.index]:
                if other.index not in seen:
                    seen.add(other.index)
                    group.append((other, Pose(pose.point(within.centre), pose.angle + within.angle)))
        if group:
            yield group


def hair_cracks(loops: Sequence[Loop]) -> Iterator[complex]:
    """The corners at which separate pieces of a figure come within a hair of each other, and were meant to meet."""
    reaches = [(loop[0].start, math.fsum(edge.length for edge in loop) / 2 + HAIR) for loop in loops]
    for loop in loops:
        for point in (edge.start for edge in loop):
            near = (
                other
                for other, (at, far) in zip(loops, reaches, strict=True)
                if other is not loop and abs(point - at) < far
            )
            if any(edge.distance(point) <= HAIR for other in near for edge in other):
                yield point


def patch_over(crack: complex) -> Loop:
    return sides([crack + 2 * HAIR * corner for corner in (1, 1j, -1, -1j)])


def caulked(part: Part) -> Hull:
    """A body's hull, in which pieces that come within a hair of each other meet."""
    loops = loops_of(part.hull.edges) if part.size * MAX_HAIR >= HAIR else []
    outer = [loop for loop in loops if moments(loop).area > 0] if len(loops) > 1 else []
    if not (patches := [patch_over(crack) for crack in hair_cracks(outer)]):
        return part.hull
    return replace(part.hull, edges=[edge for loop in union([part.hull.edges, *patches]) for edge in loop])


def hull_of(group: Sequence[tuple[Part, Pose]]) -> tuple[Part, Hull] | None:
    """The lowest of the plates as drawn, which takes the lift of the hollows, and the outline of all in its axes."""
    plates = [(part, pose) for part, pose in group if part.hull.thickness and part.hull.edges]
    if not 1 < len(plates) <= MOST_PLATES or not all(part.free or part.path for part, _ in group):
        return None
    keel, frame = min(plates, key=lambda plate: plate[0].pose.centre.imag)
    back = frame.rotor.conjugate()
    figures = [
        [edge.moved((pose.centre - frame.centre) * back, pose.rotor * back) for edge in part.hull.edges]
        for part, pose in plates
    ]
    (loops, owners), thickness = traced_union(figures), min(part.hull.thickness for part, _ in plates)
    indices = [part.index for part, _ in plates]
    if cracks := list(hair_cracks(loops)):
        indices += [indices[owners[point]] for point in cracks]
        loops, owners = traced_union(figures + [patch_over(crack) for crack in cracks])
    edges = [edge for loop in loops for edge in loop]
    whole, indices = moments(edges), [indices[owners[edge.start]] for edge in edges]
    hull = Hull(edges, whole.centre, whole.area * thickness, thickness, plates=indices)
    return (keel, hull) if has_basins(hull) else None


def welded_hulls(welds: Sequence[Weld]) -> Iterator[tuple[Part, Hull, list[Part], bool]]:
    """Each with its bodies, and whether it can break. Welds that can count only where the others make no hollow."""
    vessels: set[int] = set()
    for can_break in (False, True):
        for group in welded_groups([weld for weld in welds if can_break or not weld[0].is_breakable]):
            parts = [part for part, _ in group]
            is_needless = can_break and any(part.index in vessels or has_basins(part.hull) for part in parts)
            if not is_needless and (found := hull_of(group)):
                vessels.update(part.index for part in parts)
                yield *found, parts, can_break
