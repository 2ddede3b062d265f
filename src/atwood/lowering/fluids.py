"""Bodies in the air and in pools, as they go into the kernel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from atwood.geometry.curves import as_arcs
from atwood.geometry.edges import corners, moments
from atwood.geometry.hollows import basins, convex_hull, loops_of, outer_starts
from atwood.kernel.instructions import Op
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.vectors import dot
from atwood.lowering.expressions import Expr
from atwood.lowering.parts import Hull, Part
from atwood.lowering.rows import Fields, table

ARC = 0.05  # rad: fluids take a curve as circular arcs of this much
ARC_FIELDS = ("start", "end", "centre", "sweep", "basin", "plate", "outer")


@dataclass(frozen=True, slots=True)
class Immersion:
    part: Part
    owner: str
    index: int
    settings: dict[str, complex]  # fields of the kernel's immersion
    hull: Hull
    is_vessel: bool  # its hollows may keep the liquid out

    def read(self, op: Op) -> Expr:
        return Expr(op, index=self.index)


def immersion_tables(immersions: Sequence[Immersion]) -> dict[str, NDArray[Any]]:
    """Each immersion has its own arcs, as the kernel marks on them what its pool wets."""
    rows: list[Fields] = []
    arcs: list[Fields] = []
    vessels: dict[str, int] = {}  # each pool's latest
    for immersion in immersions:
        part, hull, is_vessel = immersion.part, immersion.hull, immersion.is_vessel
        own = arcs_of(hull, is_vessel)
        outside = moments(convex_hull(hull.edges)).area * hull.thickness if is_vessel else 0.0
        capacity = max(outside - hull.volume, 1e-9 * hull.volume) if is_vessel else 0.0
        rows.append(
            {
                "body": part.index,
                "next": [NOTHING, *part.immersions][part.immersions.index(immersion.index)],
                "hull": (
                    len(arcs),
                    len(arcs) + len(own),
                    hull.centre,
                    hull.thickness,
                    hull.ball,
                    hull.volume,
                    sum({arc["basin"] for arc in own}),
                    capacity,
                ),
                "reach": part.size if hull is part.hull else 1.01 * max(map(abs, corners(hull.edges, 0.1))),
                "vessel": NOTHING,
                "next_vessel": vessels.get(immersion.owner, NOTHING),
            }
            | immersion.settings
        )
        arcs += own
        vessels |= {immersion.owner: immersion.index} if capacity else {}
    for immersion, row in zip(immersions, rows, strict=True):
        row["first_vessel"] = vessels.get(immersion.owner, NOTHING)
    return {"immersions": table("immersions", rows), "arcs": table("arcs", arcs)}


def arcs_of(hull: Hull, is_vessel: bool) -> list[Fields]:
    """Each loop of a vessel starts on its convex hull, so that none of its pockets is cut in two."""
    loops = loops_of(as_arcs(hull.edges, ARC))
    owners = zip(hull.edges, hull.plates or [NOTHING] * len(hull.edges), strict=True)
    marks = zip(basins(loops), (plate for edge, plate in owners for _ in as_arcs([edge], ARC)), strict=True)
    arcs: list[Fields] = []
    for loop in loops:
        outer = outer_starts(loop) if is_vessel else [False] * len(loop)
        rows = [(*edge[:4], *next(marks), is_outer) for edge, is_outer in zip(loop, outer, strict=True)]
        first = outer.index(True) if any(outer) else 0
        for count, row in enumerate(rows[first:] + rows[:first], 1):
            arcs.append(dict(zip(ARC_FIELDS, row, strict=True)) | {"closes": count == len(rows)})
    return arcs


def can_be_dry(part: Part, low: complex, high: complex) -> bool:
    """A fixed body is a tank or a shore, which holds its pool, unless the pool lies all round and under it."""
    points = map(part.pose.point, corners(part.hull.edges, 0.1)) if part.type == BodyType.FIXED else ()
    return all(low.real < point.real < high.real and low.imag < point.imag for point in points)


def frontal_drag(hull: Hull, pressure: float) -> dict[str, complex]:
    """The fields for a force of pressure · speed² on the area across the flow."""
    return {"quadratic": pressure * math.pi * hull.ball**2} if hull.ball else {"frontal": pressure * hull.thickness}


def paddle_moment(hull: Hull) -> float:
    """The torque of a pressure (normal speed)² on the faces that advance, at unit spin: half of t·∮|s|³ ds.

    s = heading · position is an edge's normal speed. Along a line it grows as the distance; an arc is taken as chords.
    """
    total = 0.0
    for facet in (facet for edge in as_arcs(hull.edges, ARC) for facet in edge.facets(0.02)):
        if facet.sweep:
            total += abs(dot(facet.heading(0.5), facet.centre)) ** 3 * facet.length
        else:
            near, far = (dot(facet.heading(0), point) for point in facet[:2])
            total += (far * abs(far) ** 3 - near * abs(near) ** 3) / 4
    return hull.thickness * total / 2


def skin_moment(part: Part) -> float:
    """The torque of a shear (speed)² on a ball, or on a round body's rims and two faces, at unit spin."""
    if part.hull.ball:
        return 0.75 * math.pi**2 * part.hull.ball**5
    outer, inner = part.outline.radius, part.outline.hollow
    return math.tau * (part.hull.thickness * (outer**4 + inner**4) + 0.4 * (outer**5 - inner**5))
