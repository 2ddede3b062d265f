"""A scene's tables: functions of one argument, given by points."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictBool

from atwood.base.errors import InputError
from atwood.base.units import parse_unit
from atwood.kernel.instructions import Beyond
from atwood.kernel.interpolants import SLACK
from atwood.schema.declared import Declared
from atwood.schema.fields import About, listed, shown
from atwood.schema.problems import FieldError, choices, within
from atwood.schema.spelling import ANY_CASE
from atwood.schema.values import EXTREME

MOST_TABLES, MOST_POINTS = 1_000, 100_000
Array = NDArray[np.float64]
Points = Sequence[Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-EXTREME, le=EXTREME)]]


class Pieces(NamedTuple):
    """In SI. From each x on, y is a cubic in the distance from that x. The last has only its y."""

    x: Array
    coefficients: Array  # a row for each x, from the constant up


class Lookup(Declared):
    """An entry of `tables`. Expressions call it as a function, such as `thrust(t)`."""

    x: Annotated[Points, listed(MOST_POINTS), About("Its arguments, which rise from each to the next.")]
    y: Annotated[Points, listed(MOST_POINTS), About("Its value at each.")]
    x_unit: Annotated[str, About("The unit of `x`. Default: plain numbers.")] = ""
    y_unit: Annotated[str, About("The unit of `y`. Default: plain numbers.")] = ""
    smooth: Annotated[StrictBool, About("If true, a cubic spline joins the points, and not straight lines.")] = False
    outside: Annotated[
        Literal["error", "hold", "repeat"],
        ANY_CASE,
        About("What happens beyond its ends: the run fails, the value at that end holds, or the table repeats."),
    ] = "error"

    @classmethod
    def from_table(cls, table: Any, x: str | None = None, y: str | None = None, **fields: Any) -> Self:
        """From two columns of what `read_table` gives: by default the first two. A row with a blank is left out."""
        names = list(table)
        x = names[0] if x is None else x
        y = next((name for name in names if name != x), None) if y is None else y
        for field, name in (("x", x), ("y", y)):
            if name not in names:
                reason = "it has one column; give two" if name is None else choices(str(name), names)
                raise FieldError(field, reason if name is None else f"there is no column {shown(name)}; {reason}")
        known = np.isfinite(table[x] + table[y])
        units = {"x_unit": table.units[x], "y_unit": table.units[y]}
        lookup = cls(
            x=table[x][known], y=table[y][known], **{key: unit for key, unit in units.items() if unit} | fields
        )
        lookup.pieces()
        return lookup

    def pieces(self) -> Pieces:
        """Checks it, too."""
        with within("x_unit"):
            x_factor = parse_unit(self.x_unit).factor
        with within("y_unit"):
            y_factor = parse_unit(self.y_unit).factor
        return pieces_of(tuple(self.x), tuple(self.y), x_factor, y_factor, self.smooth, self.outside == "repeat")

    def covers(self, argument: float) -> bool:
        start, end = self.pieces().x[[0, -1]]
        slack = SLACK * max(abs(start), abs(end))
        return self.outside != "error" or bool(start - slack <= argument <= end + slack)

    def value_at(self, name: str, argument: float) -> float:
        x, coefficients = self.pieces()
        if not self.covers(argument):
            raise InputError(self.outside_message(name, argument))
        if self.outside == "repeat":
            argument -= math.floor((argument - x[0]) / (x[-1] - x[0])) * (x[-1] - x[0])
        argument = min(max(argument, x[0]), x[-1])
        piece = np.searchsorted(x, argument, "right") - 1
        return float(np.polyval(coefficients[piece, ::-1], argument - x[piece]))

    def outside_message(self, name: str, argument: float, when: str = "") -> str:
        unit = f" {self.x_unit}".rstrip()
        return (
            f'the table "{name}" is read at {argument / parse_unit(self.x_unit).factor:.9g}{unit}{when}, outside its '
            f'{self.x[0]:g} to {self.x[-1]:g}{unit}; extend it, or give it an "outside" of "hold" or "repeat"'
        )


def interpolants_of(tables: Mapping[str, Lookup]) -> Iterator[tuple[Beyond, Array]]:
    """Each with a row for each of the kernel's breakpoints."""
    for name, table in tables.items():
        with within("tables", name):
            yield Beyond[table.outside.upper()], np.column_stack(table.pieces())


@lru_cache(16)
def pieces_of(
    xs: tuple[float, ...], ys: tuple[float, ...], x_factor: float, y_factor: float, smooth: bool, repeats: bool
) -> Pieces:
    if len(xs) < 2:
        raise FieldError("x", f"it has {len(xs)} point{'s' * (not xs)}; give at least 2")
    if len(ys) != len(xs):
        raise FieldError("y", f'it has {len(ys):,} values and "x" has {len(xs):,}; give one for each')
    x, y = np.array(xs, float) * x_factor, np.array(ys, float) * y_factor
    gaps = np.diff(x)
    if len(backwards := np.flatnonzero(gaps <= 1e-15 * abs(x[1:]) + 1 / EXTREME)):
        at = int(backwards[0]) + 1
        raise FieldError(("x", at), f"{xs[at]:.15g} is not above the {xs[at - 1]:.15g} before it; give rising values")
    if repeats and abs(y[-1] - y[0]) > 1e-9 * abs(y).max() and smooth:
        raise FieldError("y", f"it ends at {ys[-1]:g}, and starts at {ys[0]:g}; to repeat smoothly, make them equal")
    chords = np.diff(y) / gaps
    slopes = spline_slopes(gaps, chords, repeats) if smooth else np.append(chords, 0.0)
    coefficients = np.zeros((len(x), 4))
    coefficients[:, 0], coefficients[:-1, 1] = y, slopes[:-1]
    if smooth:
        coefficients[:-1, 2] = (3 * chords - 2 * slopes[:-1] - slopes[1:]) / gaps
        coefficients[:-1, 3] = (slopes[:-1] + slopes[1:] - 2 * chords) / gaps**2
    return Pieces(x, coefficients)


def spline_slopes(gaps: Array, chords: Array, repeats: bool) -> Array:
    """Those that make the curvature continuous. Unless it repeats, the two pieces at each end are one cubic."""
    if len(gaps) == 1:
        return np.repeat(chords, 2)
    before, after = gaps[:-1], gaps[1:]
    inner = after, 2 * (before + after), before, 3 * (after * chords[:-1] + before * chords[1:])
    if repeats:  # every slope is linear in the one at the seam
        seam = np.zeros(len(before))
        seam[0] -= after[0]
        seam[-1] -= before[-1]
        fixed, each = solve_tridiagonal(*inner), solve_tridiagonal(*inner[:3], seam)
        first, last = gaps[0], gaps[-1]
        known = 3 * (first * chords[-1] + last * chords[0]) - first * fixed[-1] - last * fixed[0]
        slope = known / (2 * (first + last) + first * each[-1] + last * each[0])
        return np.concatenate([[slope], fixed + slope * each, [slope]])
    if len(gaps) == 2:  # a parabola
        bend = (chords[1] - chords[0]) / gaps.sum()
        return np.array([chords[0] - bend * gaps[0], chords[0] + bend * gaps[0], chords[1] + bend * gaps[1]])

    def end(near: int, far: int) -> float:
        span = gaps[near] + gaps[far]
        return float(((gaps[near] + 2 * span) * gaps[far] * chords[near] + gaps[near] ** 2 * chords[far]) / span)

    firsts, lasts = (0.0, gaps[1], gaps[:2].sum(), end(0, 1)), (gaps[-2:].sum(), gaps[-2], 0.0, end(-1, -2))
    return solve_tridiagonal(*(np.concatenate([[a], row, [b]]) for a, row, b in zip(firsts, inner, lasts, strict=True)))


def solve_tridiagonal(below: Array, diagonal: Array, above: Array, known: Array) -> Array:
    """By Thomas's algorithm."""
    pivots, values, upper = diagonal.tolist(), known.tolist(), above.tolist()
    for i, lower in enumerate(below.tolist()[1:], 1):
        pivots[i] -= lower / pivots[i - 1] * upper[i - 1]
        values[i] -= lower / pivots[i - 1] * values[i - 1]
    values[-1] /= pivots[-1]
    for i in range(len(values) - 2, -1, -1):
        values[i] = (values[i] - upper[i] * values[i + 1]) / pivots[i]
    return np.array(values)
