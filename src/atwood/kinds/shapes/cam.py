import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from atwood.base.errors import InputError
from atwood.geometry.curves import Points, Reals
from atwood.kinds.curve import MEETS, bound, traced
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.curves import curved_solids
from atwood.lowering.formulas import SAMPLES, formula_of, slope_of, smooth_stretches, values_of
from atwood.lusine import ir
from atwood.schema.fields import Number, Quantity
from atwood.schema.problems import within


class Cam(Shape):
    """A plate cam, shaped to give a follower its lift. The follower slides along a line through the body's position."""

    kind: Literal["cam"] = "cam"
    base_radius: Annotated[Number, Quantity("Its radius where the lift is 0.", "m", above=0)]
    roller_radius: Annotated[
        Number | None,
        Quantity("The radius of the follower, or 0 for a knife edge. Default: the follower is flat.", "m", least=0),
    ] = None
    lift: Annotated[
        Number,
        Quantity(
            "The follower's lift at the angle `u` round the cam, from 0 to 2π. Its slope must not jump.", "m", reads="u"
        ),
    ]

    example: ClassVar[Mapping[str, Any]] = {
        "base_radius": "8 cm",
        "roller_radius": "2 cm",
        "lift": "2 cm * (1 - cos(u))",
    }

    def geometry(self) -> Geometry:
        with within("lift"):
            roller = None if self.roller_radius is None else float(self.roller_radius)
            return cam(float(self.base_radius), roller, bound(self.lift))


@lru_cache(maxsize=256)
def cam(base: float, roller: float | None, lift: ir.Expression) -> Geometry:
    """A flat face's envelope; or the path of the roller's centre (the pitch curve), moved inwards by its radius."""
    reach = formula_of(lift) + base + (roller or 0.0)
    slope = slope_of(reach)

    def outline(u: Reals) -> Points:
        r, rate, ray = values_of(reach, u), values_of(slope, u), np.exp(1j * u)
        return np.asarray(ray * (r + 1j * rate if roller is None else r - roller * (r - 1j * rate) / np.hypot(r, rate)))

    stretches = smooth_stretches([reach], 0.0, math.tau)
    lows, highs = np.array(stretches).T
    u = np.linspace(lows, highs, max(SAMPLES // len(stretches), 64))
    check_lift(u, values_of(reach, u), values_of(slope, u), values_of(slope_of(slope), u), roller)
    loop = traced(outline, stretches)
    return Geometry.of(curved_solids([loop]), [loop])


def check_lift(u: Reals, r: Reals, slope: Reals, bend: Reals, roller: float | None) -> None:
    """Each column is a stretch in which the lift is smooth."""
    if r.min() <= (roller or 0.0):
        raise InputError(f'at {degrees(u, -r)} it takes the outline through the centre; give a larger "base_radius"')
    for values, what, remedy in (
        (r, "it", "make it continuous, and let it end the turn where it began"),
        (slope, "its slope", "blend the two parts, as harmonic(), cycloidal() and polynomial345() do"),
    ):
        if (jumps := abs(np.roll(values[-1], 1) - values[0])).max() > MEETS * r.min() / 4:
            raise InputError(f"{what} jumps at {degrees(u[0], jumps)}; {remedy}")
    if roller is None:
        if (lack := -(r + bend)).max() >= 0:
            raise InputError(
                f"a flat follower would undercut the cam at {degrees(u, lack)}; "
                f'give a "base_radius" that is more than {lack.max():.3g} m larger, or a gentler lift'
            )
    elif (curvature := (r * r + 2 * slope * slope - r * bend) / np.hypot(r, slope) ** 3).max() * roller >= 1:
        raise InputError(
            f"the roller would undercut the cam at {degrees(u, curvature)}, where its centre turns on a radius of only "
            f'{1 / curvature.max():.3g} m; give a larger "base_radius", a smaller roller or a gentler lift'
        )


def degrees(u: Reals, badness: Reals) -> str:
    """Where it is worst."""
    return f"{math.degrees(u.flat[badness.argmax()]):.1f}°"
