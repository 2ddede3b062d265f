"""What gears, racks and belts share: their pitch circles, and the teeth that are drawn on them."""

import cmath
import math
from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

from atwood.figure.marks import Role, Teeth, Trace
from atwood.kinds.element import Element, Joint, Pieces
from atwood.kinds.shape import ROLES
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.parts import End, Part
from atwood.schema.fields import Measure, Number, Quantity, whole
from atwood.schema.problems import FieldError, within

PLAY = 0.1  # of the smaller pitch radius, if no module is given: the addendum of a gear of 20 teeth
MOST_TEETH = 400  # that are drawn
TOOTH = ((-0.33, -1.0), (-0.14, 1.0), (0.14, 1.0), (0.33, -1.0))  # along it in pitches, and outwards in modules

Module = Annotated[
    Number | None,
    Quantity("The pitch diameter divided by the number of teeth. The two may part by this much.", "m", above=0),
]
PressureAngle = Annotated[
    Number, Quantity("The teeth push the two apart with their force times the tangent of this angle.", "rad", least=0)
]

MESH_MEASURES = {
    "force": Measure("N", "The size of the teeth's force along the pitch line."),
    "radial_force": Measure("N", "The size of their force across it."),
    "engaged": Measure("", "1 while in mesh, else 0."),
}


class Wheeled(Joint):
    fitted: ClassVar[bool] = True

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        return Element.divided(self, body, builder, pieces)


def require_centred(part: Part, field: str) -> None:
    if part.circular and not part.round:
        reason = (
            f'"{part.name}" has its centre of mass off its centre, which a wheel must not; weld a mass to it instead'
        )
        raise FieldError(field, reason)


def pitch_radius(end: End, field: str, radius: float | str | None, inside: bool = False) -> float:
    """As it is given, or that of the body's circle."""
    outline = end.part.outline
    if end.part.pointlike:
        raise FieldError(
            field[-1] if "_" in field else "a",
            f'"{end.part.name}" is a particle, which does not turn; give it an inertia',
        )
    require_centred(end.part, field[-1] if "_" in field else "a")
    if radius is None and not end.part.round:
        raise FieldError(field, f'missing; "{end.part.name}" is not a circle, so give the radius that acts')
    return float(radius or (inside and outline.hollow) or outline.radius)


def count_teeth(field: str, teeth: float | str | None, radius: float | str | None) -> int | None:
    if teeth is not None and radius is not None:
        raise FieldError(field, "it has a pitch radius already; give one or the other")
    with within(field):
        return None if teeth is None else whole(teeth)


def spread_of(pressure_angle: float | str) -> float:
    if float(pressure_angle) > math.radians(60):
        raise FieldError("pressure_angle", f'{pressure_angle:g} rad is above 60 deg; give one such as "20 deg"')
    return math.tan(float(pressure_angle))


def cut_teeth(
    builder: ElementBuilder, end: End, radius: float, module: float, towards: complex, offset: float
) -> float:
    """Give a wheel that has none teeth, `offset` pitches to the left of a direction. Returns their offset."""
    bearing, teeth = cmath.phase(end.local_direction(towards)), builder.lowered.teeth
    count = min(max(round(2 * abs(radius) / module), 6), MOST_TEETH)
    count, angle = teeth.setdefault((end.part.index, radius), (count, bearing + offset * math.tau / count))
    return (angle - bearing) * count / math.tau


def module_of(builder: ElementBuilder, end: End, radius: float) -> float | None:
    """That of the teeth that a wheel has been given already."""
    teeth = builder.lowered.teeth.get((end.part.index, radius))
    return teeth and 2 * abs(radius) / teeth[0]


def profile(count: int) -> Iterator[tuple[float, float]]:
    return ((tooth + along, out) for tooth in range(count) for along, out in TOOTH)


def draw_teeth(builder: ElementBuilder, end: End, radius: float) -> Teeth:
    """A negative radius has its teeth inwards."""
    count, angle = builder.lowered.teeth[end.part.index, radius]
    size, pitch = abs(radius), math.tau / count
    points = [cmath.rect(size + 1.8 * radius / count * out, angle + pitch * along) for along, out in profile(count)]
    return Teeth(end.part.name, tuple(points), ROLES[end.part.type], closed=True)


def draw_circle(part: Part, radius: float, role: Role, width: float = 0.0) -> Trace:
    return Trace(part.name, tuple(cmath.rect(radius, math.tau * i / 72) for i in range(73)), role, width)


def draw_step(part: Part, radius: float) -> list[Trace]:
    """The circle that a cable or a belt runs on, unless it is the body's own."""
    return [] if radius == part.outline.radius else [draw_circle(part, radius, ROLES[part.type])]
