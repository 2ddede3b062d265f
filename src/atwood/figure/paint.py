"""Draws marks on a page, from the back to the front."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from atwood.figure import glyphs, style
from atwood.figure.labels import Caption
from atwood.figure.marks import (
    Anchor,
    Arrow,
    Coil,
    Cord,
    Disc,
    Fields,
    Glyph,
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
from atwood.figure.page import Page
from atwood.figure.poses import Poses, foot
from atwood.figure.style import ARROW, OPACITIES, RAIL, TURN, WIDTHS
from atwood.figure.view import Box, View

FIELD_PITCH = 110  # pixels
_SOLID, _TEETH = style.LAYERS.index("solid"), style.LAYERS.index("Teeth")


class Gaps(NamedTuple):
    """Clears the band between a gear's roots and tips. This comes before any teeth, as two gears share that band."""

    teeth: Teeth


class Painter:
    def __init__(self, page: Page, poses: Poses, view: View) -> None:
        self.page = page
        self.poses = poses
        self.view = view

    def paint(self, marks: Sequence[Mark]) -> list[Caption]:
        """Draw all but the text, and return that."""
        grounds = [self._across_page(mark) for mark in marks if isinstance(mark, Ground)]
        for start, end in grounds:  # every fill goes under every edge, so that a floor and a wall meet cleanly
            depth = -1j * (end - start)
            self.page.polygon([start, end, end + depth, start + depth], style.EARTH)
        for index, edge in enumerate(grounds):
            if exposed := _exposed(edge, grounds[:index] + grounds[index + 1 :]):
                glyphs.draw(self.page, glyphs.hatching(*exposed))
        gaps = [Gaps(mark) for mark in marks if isinstance(mark, Teeth)]
        for mark in sorted([*marks, *gaps], key=self._depth):
            self._draw(mark)
        return [self._caption(mark) for mark in marks if isinstance(mark, Label | Arrow | Turn)]

    def _depth(self, mark: Mark | Gaps) -> tuple[int, float]:
        """The mark's layer, and its order within that."""
        match mark:
            case Outline(role="liquid"):
                return style.LAYERS.index("liquid"), 0
            case Disc() | Outline():  # a small body goes in front of a large one, which could hide it
                size = Box.around(mark.points or [0]).size if isinstance(mark, Outline) else 2 * mark.radius * (1 + 1j)
                return _SOLID, -size.real * size.imag
            case Gaps():
                return _TEETH, -1
            case Label():
                return 0, 0
        return style.LAYERS.index(mark.glyph if isinstance(mark, Symbol) else type(mark).__name__), 0

    def _draw(self, mark: Mark | Gaps) -> None:
        match mark:
            case Disc():
                self._disc(mark)
            case Outline(points=points, role="liquid") if points:
                self._liquid(mark)
            case Outline(points=points) if points:
                self._outline(mark)
            case Trace(points=points, role=role, width=width) if points:
                line = [self.view(point) for point in self.poses.corners(mark)]
                self.page.lines(
                    [line],
                    style.STROKE[role],
                    max(width * self.view.scale, WIDTHS["cord"]) if width else WIDTHS["trace"],
                )
            case Gaps(teeth) | (Teeth() as teeth) if teeth.points:
                self._teeth(teeth, isinstance(mark, Gaps))
            case Cord(slack=slack):
                line = [self.view(point) for point in self.poses.path(mark)]
                colour = style.faded(
                    style.INK if mark.closed else style.STROKE["rope"], OPACITIES["slack"] if slack else 1
                )
                self.page.lines([line], colour, WIDTHS["belt" if mark.closed else "cord"])
            case Line(start, end, role):
                self.page.lines([(self._at(start), self._at(end))], style.STROKE[role], WIDTHS["link"])
            case Coil(start, end):
                glyphs.coil(self.page, self._at(start), self._at(end))
            case Symbol(at, glyph, direction):
                glyphs.symbol(self.page, glyph, self._at(at), self.poses.heading(at, direction))
            case Rail():
                self._rail(mark)
            case Fields():
                self._fields(mark)
            case Arrow(at, direction, role) if direction:
                glyphs.arrow(self.page, [self._at(at), self._at(at) + self.poses.aim(mark) * ARROW["length"]], role)
            case Turn(at, sense, role) if sense:
                glyphs.turn(self.page, self._at(at), sense, role)

    def _fields(self, fields: Fields) -> None:
        size = self.page.size
        for x, y in product(*(range(0, int(side) - FIELD_PITCH // 4, FIELD_PITCH) for side in (size.real, size.imag))):
            if fields.magnetic:
                glyph: Glyph = "outwards" if fields.magnetic > 0 else "inwards"
                glyphs.symbol(self.page, glyph, complex(x, y) + FIELD_PITCH * (0.25 + 0.25j), 1)
            if fields.electric:
                heading = fields.electric / abs(fields.electric)
                glyphs.symbol(self.page, "field", complex(x, y) + FIELD_PITCH * (0.75 + 0.75j), heading)

    def _outline(self, outline: Outline) -> None:
        corners = [self.view(corner) for corner in self.poses.corners(outline)]
        holes = [[self._at(Anchor(outline.body, point)) for point in hole] for hole in outline.holes]
        fill, stroke, rim = style.FILL[outline.role], style.STROKE[outline.role], _rim(abs(Box.around(corners).size))
        if padding := _padding(corners):
            self.page.polygon(corners, stroke, stroke, padding + rim)
            stroke, rim = fill, max(padding - rim, 0)
        self.page.polygon(corners, fill, stroke, rim, holes)

    def _liquid(self, liquid: Outline) -> None:
        """Its last two points bound its surface, and those of each hole a gap in that."""
        corners, *holes = ([self.view(point) for point in loop] for loop in (liquid.points, *liquid.holes))
        self.page.polygon(corners, style.faded(style.FILL["liquid"], OPACITIES["liquid"]), holes=holes)
        ends = sorted((point for loop in (corners, *holes) for point in loop[-2:]), key=lambda point: point.real)
        self.page.lines(list(zip(ends[::2], ends[1::2], strict=True)), style.STROKE["liquid"], WIDTHS["surface"])

    def _disc(self, disc: Disc) -> None:
        centre, colour = self._at(disc.centre), style.STROKE[disc.role]
        radius = max(disc.radius * self.view.scale, 2)  # a pebble in a landscape still shows
        hole, heading = disc.hollow * self.view.scale, self.poses.heading(disc.centre)
        if hole:
            self.page.circle(centre, (radius + hole) / 2, "none", style.FILL[disc.role], round(radius - hole, 2))
            self.page.circle(centre, hole, "none", colour, _rim(2 * radius))
        self.page.circle(centre, radius, "none" if hole else style.FILL[disc.role], colour, _rim(2 * radius))
        if radius > 4 and disc.role != "fixed":
            self.page.lines([(centre + hole * heading, centre + radius * heading)], colour, 1)

    def _teeth(self, teeth: Teeth, clear: bool) -> None:
        line = [self.view(point) for point in self.poses.corners(teeth)]
        roots, tips = ([point for i, point in enumerate(line) if i % 4 in places] for places in ((0, 3), (1, 2)))
        edge, roots = (each + each[: teeth.closed] for each in (tips if clear else line, roots))
        self.page.polygon([*edge, *reversed(roots)], style.PAPER if clear else style.FILL[teeth.role])
        if not clear:
            self.page.lines([edge], style.STROKE[teeth.role], 1.1)

    def _rail(self, rail: Rail) -> None:
        along = self.poses.heading(rail.at, rail.direction)
        ends = list(self._across_page(rail))
        stops, side_step = [], 1j * along
        for side, limit in enumerate(rail.limits or ()):
            if math.isfinite(limit):
                ends[side] = self._at(rail.at) + along * limit * self.view.scale
                stops.append((ends[side] - side_step * RAIL["stop"], ends[side] + side_step * RAIL["stop"]))
        rails = [[end + sign * side_step * RAIL["gap"] for end in ends] for sign in (1, -1)]
        self.page.lines(rails, style.faded(style.STROKE["fixed"], OPACITIES["rail"]), 1)
        if stops:
            self.page.lines(stops, style.STROKE["fixed"], RAIL["stop_width"])

    def _caption(self, mark: Label | Arrow | Turn) -> Caption:
        at = self._at(mark.at)
        if isinstance(mark, Label):
            return Caption(mark.text, at, 1j)
        if isinstance(mark, Turn):
            return Caption(mark.label if mark.sense else "", at + 1j * TURN["radius"], 1j)
        aim = self.poses.aim(mark)
        return Caption(mark.label if mark.direction else "", at + aim * ARROW["length"], aim)

    def _across_page(self, mark: Ground | Rail) -> tuple[complex, complex]:
        """The ends of a stretch of an endless line that is long enough to cross the page."""
        along = self.poses.heading(mark.at, mark.direction)
        middle = foot(self.page.size / 2, self._at(mark.at), along)
        half = along * (abs(self.page.size) / 2 + 10)
        return middle - half, middle + half

    def _at(self, anchor: Anchor) -> complex:
        return self.view(self.poses.point(anchor))


def _rim(size: float) -> float:
    """The width of a body's outline: thinner for a small one, which would otherwise be all outline."""
    return round(min(WIDTHS["outline"], 0.8 + size / 30), 1)


def _padding(corners: Sequence[complex]) -> float:
    """The thickness to add to a long, thin outline. A strip's width is its area over half its perimeter."""
    edges = list(pairwise([*corners, corners[0]]))
    length = sum(abs(end - start) for start, end in edges) / 2
    area = abs(sum((start.conjugate() * end).imag for start, end in edges)) / 2
    padding = style.THINNEST - WIDTHS["outline"] - area / length if length > 6 * style.THINNEST else 0
    return round(padding, 1) if padding > WIDTHS["outline"] else 0


def _exposed(
    edge: tuple[complex, complex], others: Sequence[tuple[complex, complex]]
) -> tuple[complex, complex] | None:
    """The part of a ground's edge that no other ground buries."""
    start, end = edge
    for origin, onward in others:
        along = (onward - origin) / abs(onward - origin)
        # Half a pixel of grace, so that two grounds that coincide do not bury each other.
        first, last = (((point - origin) / along).imag + 0.5 for point in (start, end))
        if first < 0 and last < 0:
            return None
        if first < 0 or last < 0:
            crossing = start + (end - start) * first / (first - last)
            start, end = (crossing, end) if first < 0 else (start, crossing)
    return start, end
