"""The parts of a figure that keep their size on the page. Each is defined about the origin, in pixels with y up."""

import cmath
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from atwood.figure import style
from atwood.figure.marks import Glyph, Role
from atwood.figure.page import Page
from atwood.figure.poses import unit
from atwood.figure.style import ARROW, COIL, HATCH, OPACITIES, TURN, WIDTHS


class Piece(NamedTuple):
    """A circle about the origin, or else runs of points: polygons if they have a fill, and open lines if not.

    Colours are names in `style.COLOURS`. In a particle, those of a moving body stand for its own.
    """

    shape: float | Sequence[Sequence[complex]]
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    opacity: float = 1


def hatching(start: complex, end: complex) -> list[Piece]:
    """The edge of something immovable, which lies to the right on the way from `start` to `end`."""
    along, pitch = unit(end - start), HATCH["pitch"]
    roots = (start + along * pitch * (count + 1) for count in range(int(abs(end - start) / pitch)))
    strokes = [(root, root - along * HATCH["depth"] * (1 + 1j)) for root in roots]
    return [
        Piece(strokes, None, "steel", 1, OPACITIES["hatch"]),
        Piece([(start, end)], None, "steel", WIDTHS["ground"]),
    ]


_PIN = Piece(4.2, "card", "ink", 1.8)
_QUARTERS = [[0, *(cmath.rect(5.5 * side, math.pi * step / 12) for step in range(7))] for side in (1, -1)]
_COG = [cmath.rect(12 if step % 4 < 2 else 9, math.tau * step / 32) for step in range(32)]
_GUSTS = [[complex(x, y + math.sin(x / 1.6)) for x in range(-6, 7)] for y in (-4, 0, 4)]

GLYPHS: dict[Glyph, list[Piece]] = {
    "particle": [Piece(9, *style.ROLES["moving"], 2.5)],
    "pin": [_PIN],
    "motor": [Piece([_COG], "driven", "brass", 1.4), _PIN],
    "weld": [Piece([[7 * 1j**corner for corner in range(4)]], "ink", "card")],
    "support": [Piece([[0, -9 - 16j, 9 - 16j]], "fixed", "steel", 1.4), *hatching(-16 - 16j, 16 - 16j)],
    "spiral": [
        Piece([[cmath.rect(4 + step / 5.5, 2.5 * math.tau * step / 72) for step in range(72)]], None, "ink", 1.2)
    ],
    "knot": [Piece(3.2, "rope")],
    "eyelet": [Piece(5.5, None, "ink", 2)],
    "post": [Piece(7, "fixed", "steel", 1.6)],
    "air": [Piece(_GUSTS, None, "sky", 1.3)],
    "balance": [Piece(5.5, "card", "ink", 1.2), *(Piece([quarter], "ink") for quarter in _QUARTERS)],
    "positive": [Piece(6.5, "card"), Piece([(-4.5, 4.5), (-4.5j, 4.5j)], None, "ink", 1.8)],
    "negative": [Piece(6.5, "card"), Piece([(-4.5, 4.5)], None, "ink", 1.8)],
    "section": [Piece([(3 + 13j, 13j, -13j, 3 - 13j)], None, "ink", 1.6)],
    "outwards": [Piece(5.5, None, "sky", 1.2, 0.5), Piece(1.5, "sky", opacity=0.5)],
    "inwards": [
        Piece(5.5, None, "sky", 1.2, 0.5),
        Piece([(-4 - 4j, 4 + 4j), (-4 + 4j, 4 - 4j)], None, "sky", 1.2, 0.5),
    ],
    "field": [Piece([(-13, 13), (8 + 3.5j, 13, 8 - 3.5j)], None, "orange", 1.2, 0.5)],
}
UPRIGHT: tuple[Glyph, ...] = ("air", "positive", "negative", "outwards", "inwards")  # these do not turn with their body


@cache
def radius_of(glyph: Glyph) -> float:
    """Of the circle about the origin that holds the glyph."""
    shapes = (piece.shape for piece in GLYPHS[glyph])
    return max(max(abs(p) for run in each for p in run) if isinstance(each, Sequence) else each for each in shapes)


def symbol(page: Page, glyph: Glyph, at: complex, heading: complex) -> None:
    draw(page, GLYPHS[glyph], at, 1 if glyph in UPRIGHT else heading)


def draw(page: Page, pieces: Sequence[Piece], at: complex = 0, heading: complex = 1) -> None:
    for shape, *names, width, opacity in pieces:
        fill, stroke = (style.faded(style.LIGHT[name], opacity) if name else "none" for name in names)
        if not isinstance(shape, Sequence):
            page.circle(at, shape, fill, stroke, width)
            continue
        runs = [[at + heading * point for point in run] for run in shape]
        if fill == "none":
            page.lines(runs, stroke, width)
        else:
            page.polygon(runs[0], fill, stroke, width, runs[1:])


def arrow(page: Page, line: Sequence[complex], role: Role) -> None:
    """Along a line, with its head at the end. A velocity's is open, to differ from a force's without colour too."""
    tip, heading, colour = line[-1], unit(line[-1] - line[-2]), style.STROKE[role]
    barbs = [tip + heading * ARROW["head"] * complex(-(side**2), ARROW["spread"] * side) for side in (1, 0, -1)]
    if role == "velocity":
        page.lines([line, barbs], colour, ARROW["open"])
    else:
        page.lines([[*line[:-1], tip - 0.8 * ARROW["head"] * heading]], colour, ARROW["solid"])
        page.polygon(barbs, colour, colour, 1)


def turn(page: Page, centre: complex, sense: int, role: Role) -> None:
    """An arc over the top of `centre`, with a head on the end that it turns towards."""
    angles = (
        math.pi / 2 + math.copysign(1, sense) * (TURN["sweep"] * step / 12 - TURN["before"]) for step in range(13)
    )
    arrow(page, [centre + cmath.rect(TURN["radius"], angle) for angle in angles], role)


def coil(page: Page, start: complex, end: complex) -> None:
    """A helix seen from the side."""
    length, along, points = abs(end - start), unit(end - start), int(COIL["points"])
    lead, radius = min(COIL["lead"] * length, COIL["max_lead"]), min(COIL["max_radius"], 2 + length / 12)
    turns = min(max(round(length / COIL["pitch"]), COIL["min_turns"]), COIL["max_turns"])
    loop, steps = min(0.4 * radius, length / 8), int(points * (turns + 0.5))
    helix = []
    for step in range(steps + 1):
        phase, far = math.tau * step / points, lead + loop + (length - 2 * lead - 2 * loop) * step / steps
        helix.append(start + along * complex(far - loop * math.cos(phase), -radius * math.sin(phase)))
    page.lines([[start, *helix, end]], style.INK, WIDTHS["coil"])
