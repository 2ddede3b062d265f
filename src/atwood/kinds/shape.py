"""What every shape provides. Its methods are called on a resolved copy."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from atwood.base.errors import InputError
from atwood.figure.marks import Mark, Outline, Role
from atwood.geometry.edges import Edge, Loop, corners, moments
from atwood.geometry.regions import figures_of
from atwood.kernel.records import BodyType
from atwood.lowering.parts import Solid
from atwood.schema.declared import Declared

ROLES: dict[BodyType, Role] = {BodyType.FIXED: "fixed", BodyType.DRIVEN: "driven", BodyType.FREE: "moving"}
ARC_STEP = 0.13  # rad, between the points of a rounded corner as it is drawn
WIRE = 1e-12  # m: the width of a track, which is then drawn as wide as a cord
CURVE_STEP = 0.04  # the same on a curve, which may be far larger than what runs on it


class MassProperties(NamedTuple):
    mass: float
    centre: complex
    gyration: float  # inertia over mass, about that centre


def combined(masses: Sequence[MassProperties]) -> MassProperties:
    """By the parallel-axis theorem. They must not all be massless."""
    mass = math.fsum(each.mass for each in masses)
    centre = sum(each.mass / mass * each.centre for each in masses)
    gyration = math.fsum(each.mass / mass * (each.gyration + abs(each.centre - centre) ** 2) for each in masses)
    return MassProperties(mass, centre, gyration)


@dataclass(frozen=True, slots=True)
class Layer:
    """A mass and the figure that it is spread over. Where layers overlap, their masses add."""

    figure: "Geometry"
    own: MassProperties
    pieces: slice  # those of its compound that make the figure

    def moved(self, shift: complex, rotor: complex) -> "Layer":
        own = self.own._replace(centre=shift + rotor * self.own.centre)
        return Layer(self.figure.moved(shift, rotor), own, self.pieces)


@dataclass(frozen=True, slots=True)
class Geometry:
    """A shape in its own frame: as solids to collide with, and as the loops that bound them."""

    solids: Sequence[Solid]
    loops: Sequence[Loop] = ()
    area: float = 0.0
    centre: complex = 0j  # of its area
    gyration: float = 0.0  # inertia over mass, about that centre
    volume: float | None = None  # if it needs no thickness
    layers: Sequence[Layer] = ()  # if it carries masses of its own

    @staticmethod
    def of(solids: Sequence[Solid], loops: Sequence[Loop]) -> "Geometry":
        return Geometry(solids, loops, *moments([edge for loop in loops for edge in loop]))

    @property
    def edges(self) -> list[Edge]:
        return [edge for loop in self.loops for edge in loop]

    @property
    def own(self) -> MassProperties:
        """Those of its layers. Without any it is uniform, and its mass is left to the body."""
        if self.layers:
            return combined([layer.own for layer in self.layers])
        return MassProperties(0.0, self.centre, self.gyration)

    def moved(self, shift: complex, rotor: complex = 1) -> "Geometry":
        if not shift and rotor == 1:
            return self
        solids = [replace(each, points=tuple(shift + rotor * point for point in each.points)) for each in self.solids]
        if any(len(set(solid.points)) < len(solid.points) for solid in solids):
            raise InputError("its shape is too small for its distance from the centre of mass; check the units")
        loops = [[edge.moved(shift, rotor) for edge in loop] for loop in self.loops]
        layers = [layer.moved(shift, rotor) for layer in self.layers]
        return replace(self, solids=solids, loops=loops, centre=shift + rotor * self.centre, layers=layers)


class Shape(Declared):
    example: ClassVar[Mapping[str, Any]] = {}
    """Its fields. Docs and tests use it."""

    @abstractmethod
    def geometry(self) -> Geometry: ...

    def draw(self, body: str, geometry: Geometry, role: Role) -> list[Mark]:
        """`geometry` is its own, moved to have the body's centre of mass at the origin."""
        figures = figures_of(geometry.loops) if len(geometry.loops) > 1 else [geometry.loops]
        step = CURVE_STEP if any(solid.piece for solid in geometry.solids) else ARC_STEP
        drawn = ([tuple(corners(loop, step)) for loop in figure] for figure in figures)
        return [Outline(body, outer, role, tuple(holes)) for outer, *holes in drawn]
