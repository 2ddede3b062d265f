"""A body as a bar: which way it runs, and how its mass lies along it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from atwood.base.errors import InputError
from atwood.geometry.edges import Edge, corners, moments
from atwood.geometry.regions import split_at
from atwood.kernel.sections import Piece
from atwood.kernel.vectors import dot
from atwood.lowering.parts import Part, Solid

MOST_HEADINGS = 32  # of the longest sides, along which it may run
STATIONS = 41  # evenly along it, for its diagrams
OFF_CENTRE = 1e-9  # of its size


@dataclass(frozen=True)
class Bar:
    """All is in the body's axes, from its centre of mass."""

    part: Part
    axis: complex
    start: float  # along the axis
    end: float
    width: float

    @staticmethod
    def of(part: Part, axis: complex | None = None) -> "Bar":
        """By default it runs the way in which it is narrowest. Without a shape it is thin, and lies along x."""
        if not part.turns:
            raise InputError(f'"{part.name}" must be free, with a shape or an inertia, for all its loads to be known')
        if tuple(part.solids) == (Solid(),):
            half = math.sqrt(3 * part.inertia / part.mass)
            return Bar(part, axis or 1, -half, half, 0.0)
        if not part.hull.edges:
            raise InputError(f'"{part.name}" has no solid outline to cut through; give it one')
        if abs(sum(share * moments(edges).centre for edges, share in figures_of(part))) > OFF_CENTRE * part.size:
            raise InputError(
                f'"{part.name}" has a "centre_of_mass" of its own, so how its mass lies along it is not known; '
                "make it a compound whose pieces have masses"
            )
        points = np.array(corners(part.hull.edges, 0.02))
        sides = sorted(part.hull.edges, key=lambda edge: -abs(edge.end - edge.start))[:MOST_HEADINGS]
        chords = (edge.end - edge.start for edge in sides if edge.end != edge.start)
        headings = [1, 1j, *(each / abs(each) * (1 if (each.real, each.imag) > (0, 0) else -1) for each in chords)]
        axis = axis or min(headings, key=lambda each: round(np.ptp((points / each).imag) / part.size, 3))
        along = points / axis
        return Bar(part, axis, float(along.real.min()), float(along.real.max()), float(np.ptp(along.imag)))

    @cached_property
    def stations(self) -> dict[float, Piece]:
        return {at: self.beyond(at) for at in np.linspace(self.start, self.end, STATIONS).tolist()}

    def beyond(self, distance: float) -> Piece:
        """What lies further along the axis than this. An inertia that is not its shape's is made up evenly."""
        if not self.part.hull.edges:
            share = min(max((self.end - distance) / (self.end - self.start), 0.0), 1.0)
            return Piece(share, self.axis * self.end * (1 - share), share**3)
        mass, first, polar, whole = 0.0, 0j, 0.0, 0.0
        for edges, share in figures_of(self.part):
            area, centre, gyration = moments(edges)
            whole += share * (gyration + abs(centre) ** 2)
            cut, centre, gyration = moments(self._clipped(edges, distance))
            own = share * cut / area
            mass, first, polar = mass + own, first + own * centre, polar + own * (gyration + abs(centre) ** 2)
        centre, gyration = first / (mass or 1.0), self.part.inertia / self.part.mass
        return Piece(mass, centre, (polar + mass * (gyration - whole - abs(centre) ** 2)) / gyration)

    def _clipped(self, edges: Sequence[Edge], distance: float) -> list[Edge]:
        """Moments are sums of triangles from the first point. With that on the cut, the cut's own sides add nothing."""
        cut = self.axis * distance
        knife, tolerance = Edge(cut, cut + 1j * self.axis * self.part.size), 1e-11 * self.part.size
        parts = (part for edge in edges for part in split_at(edge, edge.crossings(knife), tolerance))
        return [Edge(cut, cut), *(part for part in parts if dot(self.axis, part.at(0.382)) > distance)]


def figures_of(part: Part) -> Sequence[tuple[Sequence[Edge], float]]:
    return part.layers or [(part.hull.edges, 1.0)]
