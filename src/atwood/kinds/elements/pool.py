from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.figure.marks import Mark, Outline
from atwood.kernel.instructions import Op
from atwood.kernel.records import NOTHING
from atwood.kinds.element import Element
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import ZERO, Expr
from atwood.lowering.fluids import can_be_dry, frontal_drag, paddle_moment, skin_moment
from atwood.lowering.hulls import caulked, has_basins, welded_hulls
from atwood.lowering.parts import Part
from atwood.lowering.waterlines import dry_hollows
from atwood.schema.fields import About, Measure, Number, Quantity
from atwood.schema.problems import FieldError

BALL, OTHER = 0.47, 1.0  # drag coefficients
SKIN = 0.01  # of the drag coefficient: that of skin friction
ADDED = "Added mass is the displaced mass, or half of it for a sphere: exact only for a disk or a ball deep under."
DRAG = "A liquid's drag takes one coefficient, and the share of the body's volume that is under."
WAVES = "The liquid makes no waves. Wave damping stands for the energy that they would carry away."


class Pool(Element):
    """A rectangle of still liquid, without walls. It buoys every body and rope that is in it.

    The buoyancy is exact, and acts at the centre of the submerged part. A hollow body stays dry until the liquid comes
    over its rim, and is then full when it is lifted out. A body in a pool needs a `thickness`, unless it is a sphere.
    """

    kind: Literal["pool"] = "pool"
    left: Annotated[Number, Quantity("The x of its left side.", "m")]
    right: Annotated[Number, Quantity("The x of its right side.", "m")]
    bottom: Annotated[Number, Quantity("The y of its bottom.", "m")]
    surface: Annotated[Number, Quantity("The y of its surface.", "m")]
    density: Annotated[Number, Quantity("The density of the liquid.", "kg/m3", above=0)] = 1000
    added_mass: Annotated[
        StrictBool, About("If true, a body that accelerates takes some liquid with it.", approximation=ADDED)
    ] = True
    coefficient: Annotated[
        Number | None,
        Quantity(
            f"The C in a drag of ½·ρ·C·A·v². Default: {BALL} for a sphere, else {OTHER:g}.", least=0, approximation=DRAG
        ),
    ] = None
    wave_damping: Annotated[
        Number, Quantity("The rate at which a floating body's motion dies away.", "1/s", least=0, approximation=WAVES)
    ] = 0.5

    surrounds: ClassVar[bool] = True
    measures: ClassVar[Mapping[str, Measure]] = {
        "displaced": Measure("m3", "The volume of liquid that the bodies in it displace."),
        "buoyancy": Measure("N", "The weight of that much liquid."),
    }
    example: ClassVar[Mapping[str, Any]] = {"left": -1, "right": 2, "bottom": -1, "surface": "2 cm"}

    def bodies(self) -> dict[str, str | None]:
        return {}

    def point_on(self, field: str) -> None:
        return None

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        lowered, (low, high) = builder.lowered, self._corners()
        if lowered.gravity.real or lowered.gravity.imag > 0:
            raise InputError("its surface is level only if gravity points straight down; make the world's so")
        for other, (near, far) in lowered.pools.items():
            if max(low.real, near.real) < min(high.real, far.real) and max(low.imag, near.imag) < min(
                high.imag, far.imag
            ):
                raise InputError(f'it overlaps "{other}"; pools may only touch, as oil lies on water')
        lowered.pools[builder.name] = low, high
        liquid = {
            "density": float(self.density),
            "pool.low": low,
            "pool.high": high,
            "pool_number": len(lowered.pools),
            "calming": float(self.wave_damping),
        }
        parts = [part for part in lowered.parts if part.hull.volume or (part.hull.edges and part.free)]
        hulls, immersions = list(welded_hulls(lowered.welds)), []
        first = len(lowered.immersions) + len(parts)
        plates = {part.index: first + number for number, (_, _, group, _) in enumerate(hulls) for part in group}
        for part in parts:
            hull = caulked(part)
            is_vessel = part.index not in plates and has_basins(hull) and can_be_dry(part, low, high)
            settings = liquid | self._resistance(part) | {"vessel": plates.get(part.index, NOTHING)}
            immersions.append(builder.immerse(part, settings, hull if is_vessel else None))
        for keel, hull, _, can_break in hulls:  # the plates have their own drag
            hollows = {"welded": True, "glued": can_break, "added_density": float(self.density) * self.added_mass}
            immersions.append(builder.immerse(keel, liquid | hollows | {"vessel": plates[keel.index]}, hull))
        displaced = sum((immersion.read(Op.DISPLACED) for immersion in immersions), ZERO)
        return {"displaced": displaced, "buoyancy": displaced * (float(self.density) * abs(lowered.gravity))}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        low, high = self._corners()
        dry = dry_hollows(builder.lowered, builder.name, builder.poses or [part.pose for part in builder.lowered.parts])
        return [
            Outline(None, (low, complex(high.real, low.imag), high, complex(low.real, high.imag)), "liquid", tuple(dry))
        ]

    def _corners(self) -> tuple[complex, complex]:
        low, high = complex(float(self.left), float(self.bottom)), complex(float(self.right), float(self.surface))
        if high.real <= low.real:
            raise FieldError("right", f'{high.real:g} m is not beyond "left"; give more than {low.real:g} m')
        if high.imag <= low.imag:
            raise FieldError("surface", f'{high.imag:g} m is not above "bottom"; give more than {low.imag:g} m')
        return low, high

    def _resistance(self, part: Part) -> dict[str, complex]:
        density, usual = float(self.density), BALL if part.hull.ball else OTHER
        pressure = density / 2 * (usual if self.coefficient is None else float(self.coefficient))
        spin_drag = SKIN * skin_moment(part) if part.circular else paddle_moment(part.hull)
        added = density * self.added_mass * (0.5 if part.hull.ball else 1.0)
        return frontal_drag(part.hull, pressure) | {"spin_quadratic": pressure * spin_drag, "added_density": added}
