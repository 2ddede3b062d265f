"""What a figure is made of.

A mark is plain data that rides with bodies, so one list of marks serves for every pose. A vector is a complex number,
x + iy, in metres. Only the sense of a direction matters, not its length.
"""

from dataclasses import dataclass
from typing import Literal

Role = Literal["moving", "fixed", "driven", "link", "rope", "load", "velocity", "liquid"]
Glyph = Literal[
    "particle",
    "pin",
    "motor",
    "weld",
    "support",
    "spiral",
    "knot",
    "eyelet",
    "post",
    "air",
    "balance",
    "positive",
    "negative",
    "section",
    "outwards",
    "inwards",
    "field",
]


@dataclass(frozen=True, slots=True)
class Anchor:
    """A point in a body's own axes, from its centre of mass. With no body it is in world coordinates."""

    body: str | None
    point: complex


@dataclass(frozen=True, slots=True)
class Disc:
    """A circle, with a radius line that shows it turning unless it is fixed."""

    centre: Anchor
    radius: float
    role: Role
    hollow: float = 0.0  # a ring's inner radius


@dataclass(frozen=True, slots=True)
class Outline:
    """A closed polygon, whose points are given as an anchor's is. Holes run the other way round."""

    body: str | None
    points: tuple[complex, ...]
    role: Role
    holes: tuple[tuple[complex, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Trace:
    """An open line, whose points are given as an anchor's is."""

    body: str | None
    points: tuple[complex, ...]
    role: Role
    width: float = 0.0  # in metres


@dataclass(frozen=True, slots=True)
class Teeth:
    """Cut into a body's edge. Each has four points: root, tip, tip, root. Unless `framed` they may run off the page."""

    body: str | None
    points: tuple[complex, ...]
    role: Role
    closed: bool
    framed: bool = True


@dataclass(frozen=True, slots=True)
class Cord:
    """A cable or a belt, by straight spans from circle to circle. A radius is positive where it turns left."""

    stops: tuple[tuple[Anchor, float], ...]
    closed: bool = False
    slack: bool = False


@dataclass(frozen=True, slots=True)
class Ground:
    """A half-plane, solid to the right of `direction` (in the body's axes): below, when that is 1."""

    at: Anchor
    direction: complex


@dataclass(frozen=True, slots=True)
class Line:
    start: Anchor
    end: Anchor
    role: Role


@dataclass(frozen=True, slots=True)
class Coil:
    """A spring."""

    start: Anchor
    end: Anchor


@dataclass(frozen=True, slots=True)
class Symbol:
    """A glyph of fixed size on screen, turned to `direction` in the body's axes.

    A support stands on ground to the right of its direction: on a floor for 1, under a ceiling for -1.
    """

    at: Anchor
    glyph: Glyph
    direction: complex = 1


@dataclass(frozen=True, slots=True)
class Rail:
    """A slider's guide along `direction` in the body's axes. Its limits are distances from `at`; None is endless."""

    at: Anchor
    direction: complex
    limits: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class Arrow:
    """An arrow of fixed length on screen with its tail at `at`. Its direction is in the body's axes if it `turns`."""

    at: Anchor
    direction: complex
    role: Role
    label: str = ""
    turns: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    """A curved arrow round a point, counter-clockwise for a positive `sense`."""

    at: Anchor
    sense: int
    role: Role
    label: str = ""


@dataclass(frozen=True, slots=True)
class Label:
    """Text near a point."""

    at: Anchor
    text: str


@dataclass(frozen=True, slots=True)
class Fields:
    """A faint pattern over the whole page: arrows along an electric field, and dots or crosses for a magnetic one."""

    electric: complex
    magnetic: float


Mark = Fields | Disc | Outline | Trace | Teeth | Cord | Ground | Line | Coil | Symbol | Rail | Arrow | Turn | Label
