"""A curve as a scene gives it: by a formula, through points, or side by side. Shapes and slots both take one."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict, Field

from atwood.base.errors import InputError
from atwood.geometry.curves import MOST_EDGES, Function, Points, Reals, arc, fitted, straightened
from atwood.geometry.edges import Edge
from atwood.geometry.points import pair
from atwood.geometry.splines import Bezier, beziers, controls_of, spline
from atwood.kernel.declare import TERMS
from atwood.lowering.expressions import Expr
from atwood.lowering.formulas import formula_of, smooth_stretches, values_of
from atwood.lusine import ir
from atwood.schema.declared import Data, Declared
from atwood.schema.fields import About, Number, Pair, Quantity, listed, vector
from atwood.schema.problems import FieldError, within
from atwood.schema.values import CurveFormula

MOST_POINTS = 1000
MEETS = 1e-4  # of the curve's size: nearer ends were meant to meet, as when 6.2832 is typed for 2π
FIRST_STRETCHES = 8  # into which a formula's range is cut, so that the fit sees its narrow bumps
FORMS = {"a formula": ("x", "y", "from_", "to"), "points": ("points",), "sides": ("sides",)}


class Side(Declared):
    """A stretch of a curve, from the end of the last one. It is straight, unless it has a sweep or controls."""

    to: Annotated[Pair, Quantity("The point at which this side ends.", "m")]
    sweep: Annotated[
        Number,
        Quantity("Makes it a circular arc, which turns left by this angle.", "rad", above=-math.tau, most=math.tau),
    ] = 0
    controls: Annotated[
        Sequence[Pair], listed(TERMS), Quantity("Makes it a Bézier curve, with these inner control points.", "m")
    ] = ()
    weights: Annotated[
        Sequence[Number],
        listed(TERMS),
        Quantity("A weight for each control point. The two ends have weight 1.", above=0),
    ] = ()

    def line(self, start: complex) -> Edge | Bezier:
        end, sweep = vector(self.to), float(self.sweep)
        if len(self.weights) not in (0, len(self.controls)):
            raise FieldError("weights", f"it has {len(self.weights)}; give {len(self.controls)}, one for each control")
        if self.controls:
            if sweep:
                raise FieldError("sweep", 'it has "controls" as well; give one or the other')
            weights = map(float, self.weights or [1.0] * len(self.controls))
            return (start, *map(vector, self.controls), end), (1.0, *weights, 1.0)
        if sweep and (start == end or sweep == math.tau):
            raise FieldError("sweep", "an arc cannot be a whole circle; give two halves")
        return arc(start, end, sweep if abs(sweep) > 1e-7 else 0.0)

    @staticmethod
    def of(edge: Edge) -> Data:
        """The fields that give an edge exactly."""
        if edge.profile:
            return {"to": pair(edge.end), "controls": list(map(pair, controls_of(edge)))}
        return {"to": pair(edge.end)} | ({"sweep": edge.sweep} if edge.sweep else {})


class Path(Declared):
    """A curve: a formula in `u`, a spline through `points`, or a chain of `sides`. It is closed if its ends meet."""

    model_config = ConfigDict(validate_by_name=True)

    x: Annotated[Number | None, Quantity("The curve's x, as a formula in the plain number `u`.", "m", reads="u")] = None
    y: Annotated[Number | None, Quantity("The curve's y, as a formula in `u`.", "m", reads="u")] = None
    from_: Annotated[Number | None, Field(alias="from"), Quantity("The first `u`. In Python it is `from_`.")] = None
    to: Annotated[Number | None, Quantity("The last `u`.")] = None
    points: Annotated[
        Sequence[Pair],
        listed(MOST_POINTS),
        Quantity("Instead of formulas: points for a smooth spline. Repeat the first to close it.", "m"),
    ] = ()
    sides: Annotated[
        Sequence[Side],
        listed(MOST_EDGES),
        About("Instead of formulas: lines, arcs and Bézier curves. The first only says where to start."),
    ] = ()

    def edges(self) -> Sequence[Edge]:
        """If it is closed, the last ends just where the first starts."""
        given = [
            form for form, fields in FORMS.items() if any(getattr(self, each) not in (None, ()) for each in fields)
        ]
        if len(given) != 1:
            has = " and ".join(given) or "no curve"
            raise InputError(f'it has {has}; give either "x", "y", "from" and "to", or "points", or "sides"')
        edges = self._spline() if self.points else self._chain() if self.sides else self._formula()
        if not edges:
            raise InputError("the curve is a single point; give it some length")
        if len(edges) > MOST_EDGES:
            raise InputError(f"the curve has more detail than {MOST_EDGES:,} pieces can hold; shorten or smooth it")
        return edges

    def _formula(self) -> Sequence[Edge]:
        if self.x is None or self.y is None or self.from_ is None or self.to is None:
            missing = next(name for name in FORMS["a formula"] if getattr(self, name) is None)
            raise FieldError(missing.strip("_"), 'missing; a formula needs "x", "y", "from" and "to"')
        low, high = float(self.from_), float(self.to)
        if abs(high - low) <= 1e-6 * abs(high):
            raise FieldError("to", f'u would hardly move from {low:g}; give a "to" that differs more from "from"')
        edges = formula_edges(bound(self.x), bound(self.y), min(low, high), max(low, high))
        return edges if low < high else backwards(edges)

    def _spline(self) -> Sequence[Edge]:
        points = [vector(point) for point in self.points]
        near = MEETS * max(abs(point - points[0]) for point in points)
        points[-1] = points[0] if abs(points[-1] - points[0]) <= near else points[-1]
        for index, (last, point) in enumerate(pairwise(points), 1):
            if abs(point - last) <= 1e-3 * near:
                raise FieldError(("points", index), "it is the same as the point before it; remove one")
        if len(points) < (4 if points[-1] == points[0] else 2):
            raise FieldError("points", "too few; give at least two, or three and then the first again for a loop")
        return spline_edges(tuple(points))

    def _chain(self) -> Sequence[Edge]:
        if self.sides[0].sweep or self.sides[0].controls:
            raise FieldError(("sides", 0), 'the first only says where the curve starts; give it just a "to"')
        sides, start, lines, edges = list(self.sides), vector(self.sides[0].to), list[Any](), list[Edge]()
        if abs(vector(sides[-1].to) - start) <= MEETS * max(abs(vector(side.to) - start) for side in sides):
            sides[-1] = sides[-1].model_copy(update={"to": sides[0].to})
        for index, (last, side) in enumerate(pairwise(sides), 1):
            with within("sides", index):
                lines.append(side.line(vector(last.to)))
        for is_plain, group in groupby(lines, lambda line: isinstance(line, Edge)):
            if is_plain:
                edges += [half for edge in group if edge.start != edge.end for half in edge.facets(math.pi)]
            else:  # fitting them together is far quicker
                edges += bezier_edges(tuple(group))
        return straightened(edges)

    @staticmethod
    def of(edges: Sequence[Edge]) -> Data:
        """The fields that give a chain of edges exactly."""
        return {"sides": [{"to": pair(edges[0].start)}, *map(Side.of, edges)]}


def backwards(edges: Sequence[Edge]) -> list[Edge]:
    return [edge.reversed() for edge in reversed(edges)]


def bound(resolved: float | str) -> ir.Expression:
    """A field in u, with its parameters put in."""
    return resolved.expression if isinstance(resolved, CurveFormula) else ir.Constant(float(resolved))


def reader(field: str, formula: Expr) -> Callable[[Reals], Reals]:
    def read(u: Reals) -> Reals:
        with within(field):
            return values_of(formula, u)

    return read


# The studio lowers a scene again at each edit.
spline_edges, bezier_edges = lru_cache(maxsize=256)(spline), lru_cache(maxsize=4096)(beziers)


@lru_cache(maxsize=256)
def formula_edges(x: ir.Expression, y: ir.Expression, low: float, high: float) -> Sequence[Edge]:
    formulas = formula_of(x), formula_of(y)
    across, up = map(reader, "xy", formulas)
    return traced(lambda u: across(u) + 1j * up(u), smooth_stretches(formulas, low, high))


def traced(function: Function, stretches: Sequence[tuple[float, float]]) -> list[Edge]:
    """The edges of a formula. Where a stretch starts a hair from the end of the last, it is eased over to meet it."""
    lows, highs = np.array(stretches).T
    samples = function(np.linspace(lows, highs, 33))
    gaps, size = np.roll(samples[-1], 1) - samples[0], abs(samples - samples[0, 0]).max()
    gaps[0] *= (closed := abs(gaps[0]) <= MEETS * size)
    if (jumps := abs(gaps) > MEETS * size).any():
        raise InputError(
            f"the curve jumps by {abs(gaps[jumps][0]):.3g} m at u = {lows[jumps][0]:.6g}; make it continuous"
        )

    def eased(u: Reals) -> Points:
        i = np.searchsorted(lows[1:], u[:, u.shape[1] // 2], "right")[:, None]
        return np.asarray(function(u.clip(lows[i], highs[i])) + gaps[i] * ((highs[i] - u) / (highs[i] - lows[i])))

    counts = np.ceil(FIRST_STRETCHES * (highs - lows) / (highs[-1] - lows[0]) - 1e-6).astype(int).clip(1)
    breaks = [
        u for low, high, count in zip(lows, highs, counts, strict=True) for u in np.linspace(low, high, count + 1)[:-1]
    ]
    edges = fitted(eased, [*map(float, breaks), float(highs[-1])])
    return [*edges[:-1], edges[-1]._replace(end=edges[0].start)] if closed and edges else edges
