"""Figures as the shapes and bodies of a scene."""

import math
from collections.abc import Sequence

import numpy as np

from atwood.base.errors import InputError
from atwood.geometry.nearby import Points, cross, edges_of
from atwood.geometry.overlay import Figure, Rule, area, filled, positive, simplified
from atwood.importing.curves import Bezier
from atwood.importing.draft import Draft
from atwood.importing.limits import Budget, TooMuch
from atwood.importing.outlines import extent, thickness
from atwood.kinds.shapes.curve import MOST_HOLES, Curve
from atwood.kinds.shapes.polygon import MOST_VERTICES
from atwood.schema.declared import Data

ROUND = 7e-4  # of the radius. Drawing programs' four Béziers stray by 3e-4, and our sides by as much
DIGITS = 12
MOST_SIDES, MOST_CURVES = 1500, 6000  # of a figure that keeps its curves; and of those, in a drawing
SLIVER = 1e-7  # of a figure's size
FINE, COARSEST = 1e-4, 0.03  # of an outline's thickness: how far its sides may stray, to spare vertices
STUFF = {"density": "1000 kg/m3", "thickness": "10 mm"}  # a drawing does not say what its parts are made of


def figures_in(loops: Sequence[Points], rule: Rule, budget: Budget) -> list[Figure]:
    """What paint would cover. A loop closes itself, and may cross itself and the others."""
    if not (loops := [loop for loop in loops if len(loop) > 2]):
        return []
    points = np.concatenate(loops)
    return filled(loops, rule, max(SLIVER * abs(extent(points)), 1e-12 * abs(points).max(), 1e-30), budget.spend)


def thinned(loop: Points, needed: Sequence[bool] | bool = False, share: float = FINE) -> Points:
    """A small fillet on a large part needs fewer sides than a curve that is all of one."""
    return simplified(loop, share * thickness(loop), needed) if len(loop) > 3 else loop


def area_of(figure: Figure) -> float:
    return math.fsum(map(area, figure))


def add_body(name: str, figures: Sequence[Figure], stuff: Data, draft: Draft) -> None:
    """Its holes may have cut it in pieces, and then there are more bodies."""
    pieces = []
    for figure in figures:
        exact = round_shape_of(figure) or curve_of(figure, name, draft)
        pieces += (
            [(figure, *exact)] if exact else [(each, *shape_of(each)) for each in within_limit(figure, name, draft)]
        )
    for index, (figure, shape, centre) in enumerate(pieces):
        body = {"shape": shape, "position": tidy(centre, figure)} | stuff
        draft.data.setdefault("bodies", {})[draft.name(name) if index else name] = body


def within_limit(figure: Figure, name: str, draft: Draft) -> list[Figure]:
    """With no more vertices than a polygon may have."""
    share, loops = FINE, figure
    while sum(map(len, loops)) > MOST_VERTICES:
        if (share := 2 * share) > COARSEST:
            raise TooMuch(f"{name} needs more than {MOST_VERTICES:,} vertices; simplify it, or leave it out")
        loops = [thinned(loop, share=share) for loop in figure]
    if loops is figure:
        return [figure]
    draft.note(f"to keep to {MOST_VERTICES:,} vertices, sides stray by up to {share:.2%} of a loop's thickness", name)
    return figures_in(loops, positive, draft.budget)


def round_shape_of(figure: Figure) -> tuple[Data, complex] | None:
    """A circle or a ring, and where its origin lies: at its centre."""
    if len(figure) <= 2 and (outer := circle_of(figure[0])):
        radius = float(f"{outer[1]:.{DIGITS - 2}g}")
        if len(figure) == 1:
            return {"kind": "circle", "radius": radius}, outer[0]
        if (inner := circle_of(figure[1])) and abs(inner[0] - outer[0]) <= ROUND * (radius - inner[1]):
            return {"kind": "ring", "radius": radius, "inner_radius": float(f"{inner[1]:.{DIGITS - 2}g}")}, outer[0]
    return None


def centre_of(figure: Figure) -> complex:
    p, q = (points - figure[0][0] for points in edges_of(figure))
    return complex(figure[0][0] + ((p + q) * cross(p, q)).sum() / (3 * cross(p, q).sum()))


def shape_of(figure: Figure) -> tuple[Data, complex]:
    return polygon_of(figure, centre := centre_of(figure)), centre


def curve_of(figure: Figure, name: str, draft: Draft) -> tuple[Data, complex] | None:
    """With the curves that it was drawn with, if it has any."""
    runs, centre = [draft.curves.run_of(loop) for loop in figure], centre_of(figure)
    if not (count := sum(isinstance(item, Bezier) for run in runs for item in run)):
        return None
    if sum(map(len, runs)) > MOST_SIDES or len(runs) > MOST_HOLES or draft.curves.restored + count > MOST_CURVES:
        draft.note("there are too many curves to keep, so these have short straight sides", name)
        return None
    draft.curves.restored += count

    def side_of(item: complex | Bezier) -> Data:
        if not isinstance(item, Bezier):
            return {"to": tidy(item - centre, figure)}
        *controls, end = np.array(item.controls[1:]) - centre
        if sweep := item.sweep():
            return {"to": tidy(end, figure), "sweep": round(sweep, DIGITS)}
        weights = [round(weight, DIGITS) for weight in item.weights[1:-1]]
        side = {"to": tidy(end, figure), "controls": tidy(np.array(controls), figure)}
        return side | ({"weights": weights} if set(weights) != {1} else {})

    outline, *holes = ({"sides": list(map(side_of, run))} for run in runs)
    shape = {"kind": "curve"} | outline | ({"holes": holes} if holes else {})
    try:
        Curve.read(shape).geometry()
    except InputError:  # a sliver between two curves that cross, whose corners are known too roughly
        return None
    return shape, centre


def polygon_of(figure: Figure, origin: complex = 0j) -> Data:
    shell, *holes = ({"vertices": tidy(loop - origin, figure)} for loop in figure)
    return {"kind": "polygon"} | shell | ({"holes": holes} if holes else {})


def circle_of(loop: Points) -> tuple[complex, float] | None:
    """The centre and radius, if the middles of its sides lie on one circle as well as its corners."""
    middle = loop.mean()
    size = abs(loop - middle).max()
    points = (loop - middle) / size
    (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * points.real, 2 * points.imag, np.ones(len(loop))], abs(points) ** 2)
    centre, radius = complex(x, y), math.sqrt(abs(rest + x * x + y * y))
    reach = abs(np.append(points, (points + np.roll(points, 1)) / 2) - centre)
    round_enough = radius < 2 and abs(reach - radius).max() <= ROUND * radius  # a sliver lies on a huge circle
    return (complex(middle + centre * size), radius * size) if round_enough else None


def tidy(points: complex | Points, figure: Figure) -> object:
    """As coordinates, without the round-off that would make the file hard to read."""
    places = DIGITS - math.ceil(math.log10(abs(extent(figure[0]))))
    array = np.asarray(points)
    return (np.stack([array.real, array.imag], axis=-1).round(places) + 0.0).tolist()
