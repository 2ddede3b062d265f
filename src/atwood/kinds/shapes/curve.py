import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from atwood.base.errors import InputError
from atwood.figure.marks import Mark, Role, Trace
from atwood.geometry.curves import GAUSS, as_polynomials, differentiated, horner
from atwood.geometry.edges import Edge, Loop, corners, moments
from atwood.geometry.overlay import area, filled, positive
from atwood.kinds.curve import Path, backwards
from atwood.kinds.shape import CURVE_STEP, WIRE, Geometry, Shape
from atwood.lowering.curves import curved_solids
from atwood.schema.fields import About, listed
from atwood.schema.problems import FieldError, within

MOST_HOLES = 500


class Curve(Path, Shape):
    """A curve in the body's frame. Closed, it is a solid outline. Open, it is a thin track with two sides."""

    kind: Literal["curve"] = "curve"
    holes: Annotated[
        Sequence[Path],
        listed(MOST_HOLES),
        About("Its holes: closed curves that lie within it, and do not touch each other."),
    ] = ()

    example: ClassVar[Mapping[str, Any]] = {
        "x": "(9 cm + 2 cm * cos(3 * u)) * cos(u)",
        "y": "(9 cm + 2 cm * cos(3 * u)) * sin(u)",
        "from": 0,
        "to": "2 * pi",
    }

    def geometry(self) -> Geometry:
        loops = [tuple(self.edges())]
        if not is_closed(loops[0]):
            if self.holes:
                raise FieldError("holes", "the curve is open, so it has no inside; make its ends meet, or remove these")
            return track(loops[0])
        for index, hole in enumerate(self.holes):
            with within("holes", index):
                loops.append(tuple(hole.edges()))
                if not is_closed(loops[-1]):
                    raise InputError("its ends do not meet; close it")
        return plate(tuple(loops))

    def draw(self, body: str, geometry: Geometry, role: Role) -> list[Mark]:
        if geometry.loops:
            return super().draw(body, geometry, role)
        edges = self.edges()
        shift = geometry.solids[0].points[0] - edges[0].start
        return [Trace(body, tuple(point + shift for point in [*corners(edges, CURVE_STEP), edges[-1].end]), role, WIRE)]


def is_closed(edges: Sequence[Edge]) -> bool:
    return edges[0].start == edges[-1].end


@lru_cache(maxsize=256)  # the studio lowers a scene again at each edit
def plate(given: tuple[tuple[Edge, ...], ...]) -> Geometry:
    """What lies within the first of some closed curves, and outside the rest. They may run either way round."""
    loops = [loop if (moments(loop).area > 0) == (i == 0) else backwards(loop) for i, loop in enumerate(given)]
    check_simple(loops)
    return Geometry.of(curved_solids(loops), loops)


def check_simple(loops: Sequence[Loop]) -> None:
    """Loops may touch. If they cross, some area counts twice or against the rest, and the sum is not what they fill."""
    facets = [np.array(corners(loop, CURVE_STEP)) for loop in loops]
    size = float(abs(facets[0] - facets[0][0]).max())
    total = math.fsum(map(area, facets))
    if len(facets[0]) < 3 or abs(area(facets[0])) <= 1e-12 * size**2:
        raise InputError("the curve has no area, or crosses itself; give one that goes once round the outline")
    inside = math.fsum(area(loop) for figure in filled(facets, positive, 1e-9 * size) for loop in figure)
    bends = [(abs(edge.end - edge.start), abs(edge.sweep)) for loop in loops for edge in loop if edge.sweep]
    slack = math.fsum(chord**2 * min(CURVE_STEP**2 / sweep, sweep) for chord, sweep in bends)
    if abs(total - inside) > slack / 4 + 1e-7 * size**2:  # the facets of curves that touch may cross
        if len(loops) > 1:
            raise FieldError("holes", "they cross each other or the outline, or lie outside it; move them")
        raise InputError("the curve crosses itself; give one that goes once round the outline, or leave it open")


@lru_cache(maxsize=256)
def track(edges: tuple[Edge, ...]) -> Geometry:
    """A wire, whose mass is spread evenly along it."""
    pieces, (x, weights) = as_polynomials(edges), GAUSS
    halves = np.array([[(edge.end - edge.start) / 2] for edge in pieces])
    starts = np.array([[edge.start - edges[0].start] for edge in pieces])
    points = starts + halves * [x + 1 + 1j * horner(edge.profile, x) for edge in pieces]
    shares = abs(halves) * [weights * np.hypot(1, horner(differentiated(edge.profile), x)) for edge in pieces]
    centre = complex(np.average(points, weights=shares))
    gyration = float(np.average(abs(points - centre) ** 2, weights=shares))
    return Geometry(
        curved_solids([[*pieces, *backwards(pieces)]], thin=True), (), 0.0, edges[0].start + centre, gyration
    )
