"""An SVG's shapes as runs of points and curves. svgelements reads the paths."""

import re
from collections.abc import Mapping
from typing import Any

import svgelements as elements

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.importing.curves import Run, arc, bezier
from atwood.importing.limits import Budget
from atwood.importing.svg.placing import NUMBER, length

PATH = re.compile(rf"\s*+(?:[Mm](?:[\s,MmZzLlHhVvCcSsQqTtAa]|{NUMBER})*+)?")


class Path(elements.Path):  # type: ignore[misc]
    """S mirrors only a cubic's control point, and T only a quadratic's. svgelements would mirror either."""

    def smooth_cubic(self, *points: Any, **options: Any) -> Any:
        if isinstance(self[-1], elements.QuadraticBezier):
            self.line(self.current_point)
        return super().smooth_cubic(*points, **options)

    def smooth_quad(self, *points: Any, **options: Any) -> Any:
        if isinstance(self[-1], elements.CubicBezier):
            self.line(self.current_point)
        return super().smooth_quad(*points, **options)


def segments_of(tag: str, own: Mapping[str, str], viewport: complex, budget: Budget) -> list[Any]:
    def read(*names: str) -> list[float]:
        wholes = (viewport.imag if "y" in name or name == "height" else viewport.real for name in names)
        return [length(own, name, whole) for name, whole in zip(names, wholes, strict=True)]

    if tag in ("circle", "ellipse", "rect"):
        radii = read("rx", "ry") if tag != "circle" else [length(own, "r", abs(viewport) / 2**0.5)] * 2
        rx, ry = (
            radius if own.get(name, "auto") != "auto" else max(radii)
            for name, radius in zip(("rx", "ry"), radii, strict=True)
        )
        if tag != "rect":
            return list(elements.Ellipse(*read("cx", "cy"), rx, ry).segments(False)) if min(rx, ry) > 0 else []
        x, y, width, height = read("x", "y", "width", "height")
        rect = elements.Rect(x, y, width, height, min(rx, width / 2), min(ry, height / 2))
        return list(rect.segments(False)) if min(width, height) > 0 else []
    if tag == "line":
        text = "M {} {} L {} {}".format(*read("x1", "y1", "x2", "y2"))
    elif tag == "path":
        text = own.get("d", "").removeprefix("none")
    else:
        text = f"M {own['points']} {'Z' * (tag == 'polygon')}" if own.get("points", "").strip() else ""
    count_path(text, budget)
    if (match := PATH.match(text)) and (rest := text[match.end() :]):
        raise InputError(f"the <{tag}> cannot be read from {quote(rest[:20])}; mend it, or export it again")
    return list(Path(text).segments(False))


def count_path(text: str, budget: Budget) -> None:
    """At each Z, svgelements looks back to the last M. A second look counts as reading all of that again."""
    since_move, closed = 0, False
    for word in re.finditer(rf"{NUMBER}|(?P<move>[Mm])|(?P<close>[Zz])", text):
        budget.spend("numbers", since_move if closed and word["close"] else 1)
        since_move, closed = (0, False) if word["move"] else (since_move + 1, closed or bool(word["close"]))


def runs_of(segments: list[Any]) -> list[Run]:
    runs: list[Run] = []
    for before, segment in zip([None, *segments], segments, strict=False):
        if isinstance(segment, elements.Move):
            runs.append([])
        elif isinstance(before, elements.Close):
            runs.append(runs[-1][-1:])
        runs[-1] += run_of(segment)
    return runs


def run_of(segment: Any) -> Run:
    end = complex(*segment.end)
    if isinstance(segment, elements.CubicBezier):
        return bezier(complex(*segment.start), complex(*segment.control1), complex(*segment.control2), end)
    if isinstance(segment, elements.QuadraticBezier):
        return bezier(complex(*segment.start), complex(*segment.control), end)
    if isinstance(segment, elements.Arc) and segment.sweep:
        centre = complex(*segment.center)
        first, start = complex(*segment.prx) - centre, complex(*segment.start) - centre
        second = 1j * first * segment.ry / segment.rx
        # Turned to start where the arc does, the half axes give the same ellipse.
        cos, sin = (start / first).real, (start / second).real
        return arc(centre, start, second * cos - first * sin, 0, segment.sweep, end)
    return [end]
