"""Chooses the part of the world that a figure shows."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from atwood.base.errors import InputError
from atwood.figure import glyphs, style
from atwood.figure.marks import (
    Arrow,
    Coil,
    Cord,
    Disc,
    Fields,
    Ground,
    Label,
    Line,
    Mark,
    Outline,
    Rail,
    Symbol,
    Teeth,
    Trace,
    Turn,
)
from atwood.figure.poses import Poses, foot

MAX_FRINGED = 50  # shots whose glyphs are made room for


class Box(NamedTuple):
    """An upright rectangle, by its lower left and upper right corners."""

    low: complex
    high: complex

    @classmethod
    def around(cls, points: Sequence[complex]) -> "Box":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    @property
    def size(self) -> complex:
        return self.high - self.low

    @property
    def centre(self) -> complex:
        return self.low / 2 + self.high / 2


@dataclass(frozen=True)
class View:
    """Takes the world's `focus` to the page's `origin`, at `scale` pixels to the metre."""

    focus: complex
    origin: complex
    scale: float

    def __call__(self, point: complex) -> complex:
        return self.origin + (point - self.focus) * self.scale


class Shot(NamedTuple):
    """What there is to draw at one instant."""

    marks: Sequence[Mark]
    poses: Poses
    note: str = ""


def fit(shots: Sequence[Shot], room: Box) -> View:
    """The closest view that keeps the marks of every shot inside `room` on the page."""
    marks, poses, _ = shots[0]
    points = [corner for shot in shots for corner in _corners(shot)]
    # An endless mark shows the part of it that is nearest to the rest, wherever it is anchored.
    endless = [mark for mark in marks if isinstance(mark, Ground | Rail)]
    points = points or [poses.point(mark.at) for mark in endless] or [0]
    middle = Box.around(points).centre
    points += [foot(middle, poses.point(mark.at), poses.heading(mark.at, mark.direction)) for mark in endless]
    world = Box.around(points)
    if not all(map(cmath.isfinite, [*points, world.size])):
        raise InputError("cannot draw a mark that is not finite; check its points and its radius")

    scale = min(_scale(world, room.size), _scale_with_surroundings(marks, poses, room, bool(endless)))
    # Glyphs and arrows keep their size, so how far they stick out depends on the scale, which soon settles.
    fringe = [
        (shot.poses.point(mark.at), reach)
        for shot in shots[:: 1 + len(shots) // MAX_FRINGED]
        for mark in shot.marks
        if isinstance(mark, Symbol | Arrow | Turn)
        for reach in _reach(mark, shot.poses)
    ]
    for _ in range(4):
        drawn = _drawn(world, fringe, scale)
        overhang = drawn.size - world.size * scale
        scale = min(scale, _scale(world, room.size - overhang))
    return View(world.centre, room.centre - _drawn(world, fringe, scale).centre, scale)


def _corners(shot: Shot) -> Sequence[complex]:
    """The corners of the shot's bounding box. If a point is not finite, all the points, so that the caller sees it."""
    points = [point for mark in shot.marks for point in _extent(mark, shot.poses)]
    return Box.around(points) if points and all(map(cmath.isfinite, points)) else points


def _extent(mark: Mark, poses: Poses) -> list[complex]:
    match mark:
        case Disc(centre, radius):
            return [poses.point(centre) + radius * corner for corner in (1 + 1j, -1 - 1j)]
        case Outline() | Trace():
            return poses.corners(mark)
        case Teeth():
            return poses.corners(mark) if mark.framed else []
        case Cord():
            return poses.path(mark)
        case Line(start, end) | Coil(start, end):
            return [poses.point(start), poses.point(end)]
        case Rail(at, direction, limits):
            along = poses.heading(at, direction)
            return [poses.point(at) + along * limit for limit in limits or () if math.isfinite(limit)]
        case Symbol(at) | Arrow(at) | Turn(at) | Label(at):
            return [poses.point(at)]
        case Ground() | Fields():
            return []


def _reach(mark: Symbol | Arrow | Turn, poses: Poses) -> list[complex]:
    """How far a mark of fixed size goes from its point, in pixels."""
    if isinstance(mark, Arrow):
        return [poses.aim(mark) * style.ARROW["length"]]
    radius = style.TURN["radius"] if isinstance(mark, Turn) else glyphs.radius_of(mark.glyph)
    return [radius * (1 + 1j), radius * (-1 - 1j)]


def _drawn(world: Box, fringe: Sequence[tuple[complex, complex]], scale: float) -> Box:
    """What is drawn, in pixels from the world's centre."""
    corners = [(corner - world.centre) * scale for corner in world]
    return Box.around(corners + [(point - world.centre) * scale + reach for point, reach in fringe])


def _scale(world: Box, room: complex) -> float:
    width, height = max(room.real, 10), max(room.imag, 10)
    if abs(world.size) <= max(1e-12 * abs(world.centre), 1e-100):  # a single point, give or take rounding
        return min(width, height)
    return 1 / max(world.size.real / width, world.size.imag / height)


def _scale_with_surroundings(marks: Sequence[Mark], poses: Poses, room: Box, grounded: bool) -> float:
    """A lone block that filled the figure would hide the slope that it stands on, and dwarf its arrows."""
    extents = (_extent(mark, poses) for mark in marks if isinstance(mark, Disc | Outline))
    sizes = (Box.around(extent).size for extent in extents if extent)
    smallest = min((abs(size) if grounded else min(size.real, size.imag) for size in sizes), default=0)
    return 0.65 * min(room.size.real, room.size.imag) / smallest if smallest > 1e-100 else math.inf
