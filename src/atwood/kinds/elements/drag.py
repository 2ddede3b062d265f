import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from atwood.figure.marks import Mark, Symbol
from atwood.kernel.instructions import Op
from atwood.kinds.element import TOTALS, Element, Pieces, draw_bracket
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.lowering.fluids import frontal_drag, paddle_moment, skin_moment
from atwood.lowering.parts import Part
from atwood.schema.fields import BodyRef, Measure, Number, Pair, Point, Quantity, vector
from atwood.schema.problems import FieldError

MOST_LIFT = 0.6  # the lift coefficient at which a spinning ball's levels off
SHAPE_DRAG = (
    "Drag from the shape takes one coefficient for every speed and attitude, and gives a slanting plate no lift."
)
MAGNUS = f"The Magnus lift's coefficient is taken to grow in proportion to the spin ratio, up to {MOST_LIFT}."
SPIN_DRAG = "Spin drag takes a constant coefficient, and is worked out as if the body spun in place."
IN_AIR = ("coefficient", "magnus", "spin_coefficient", "skin_friction")


class Drag(Element):
    """The air's forces on a body. v is the velocity of its centre of pressure through the air. The terms add up."""

    kind: Literal["drag"] = "drag"
    a: Annotated[str, BodyRef("The body that it acts on.")]
    linear: Annotated[Number, Quantity("The b in a drag force of b·v.", "N*s/m", least=0)] = 0
    quadratic: Annotated[Number, Quantity("The k in a drag force of k·v².", "kg/m", least=0)] = 0
    coefficient: Annotated[
        Number,
        Quantity(
            "The C in a drag force of ½·ρ·C·A·v², where A is the area across the flow.",
            least=0,
            approximation=SHAPE_DRAG,
        ),
    ] = 0
    area: Annotated[
        Number | None, Quantity("The area A across the flow. Default: that of the shape.", "m2", above=0)
    ] = None
    at: Annotated[Pair | None, Point("The centre of pressure, where the drag acts. Default: that of the shape.")] = None
    magnus: Annotated[
        Number,
        Quantity("A round body's lift coefficient, divided by its spin ratio ω·r / v.", least=0, approximation=MAGNUS),
    ] = 0
    angular: Annotated[Number, Quantity("The torque that resists each rad/s of spin.", "N*m*s/rad", least=0)] = 0
    spin_coefficient: Annotated[
        Number,
        Quantity(
            "The C in a pressure of ½·ρ·C·v² on each face that the spin drives into the air.",
            least=0,
            approximation=SPIN_DRAG,
        ),
    ] = 0
    skin_friction: Annotated[
        Number, Quantity("The C in a shear of ½·ρ·C·v² against a round body's spin.", least=0, approximation=SPIN_DRAG)
    ] = 0

    measures: ClassVar[Mapping[str, Measure]] = {name: TOTALS[name] for name in ("fx", "fy", "torque")}
    example: ClassVar[Mapping[str, Any]] = {"a": "left", "linear": "0.2 N*s/m", "quadratic": "0.05 kg/m"}

    def bodies(self) -> dict[str, str | None]:
        return {"a": self.a}

    def point_on(self, field: str) -> tuple[float | str, float | str] | None:
        return self.at

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        """Each piece meets the air at its own centre, with its share of what does not follow from its shape."""
        values = builder.lowered.values.resolve(self)
        lost = "at", "area", "magnus", "skin_friction"
        kept = {name: value for name, value in self.written().items() if name not in lost}
        shared = {name: getattr(values, name) for name in ("linear", "quadratic", "angular")}
        shared |= {"area": values.area} if "coefficient" in kept else {}
        return [
            self.read(kept | {"a": piece} | {name: share * value for name, value in shared.items() if value})
            for piece, share in pieces.shares.items()
        ]

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        part, pressure = builder.a.part, (builder.lowered.air_density or 0.0) / 2
        self._check(builder, part)
        settings: dict[str, complex] = {
            "velocity": builder.lowered.wind,
            "anchor": self._centre(builder),
            "quadratic": 0.0,
        }
        if self.area is None:
            settings |= frontal_drag(part.hull, pressure * float(self.coefficient))
        settings["quadratic"] += float(self.quadratic) + pressure * float(self.coefficient) * float(self.area or 0.0)
        spin_drag = float(self.spin_coefficient) * paddle_moment(part.hull) if self.spin_coefficient else 0.0
        spin_drag += float(self.skin_friction) * skin_moment(part)
        radius = part.outline.radius
        area = float(self.area or math.pi * part.hull.ball**2 or 2 * radius * part.hull.thickness)
        settings |= {"lift": pressure * area * float(self.magnus) * radius, "most_lift": pressure * area * MOST_LIFT}
        settings |= {"spin_linear": float(self.angular), "spin_quadratic": pressure * spin_drag}
        flow = builder.immerse(part, settings | {"linear": float(self.linear)})
        return {"fx": flow.read(Op.DRAG_X), "fy": flow.read(Op.DRAG_Y), "torque": flow.read(Op.DRAG_TORQUE)}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        part, centre = builder.a.part, self._centre(builder)
        return [*(draw_bracket(part, centre) if self.at else []), Symbol(part.anchor(centre), "air")]

    def _centre(self, builder: ElementBuilder) -> complex:
        return builder.a.part.hull.centre if self.at is None else builder.a.local(vector(self.at))

    def _check(self, builder: ElementBuilder, part: Part) -> None:
        for field in (field for field in IN_AIR if getattr(self, field)):
            if builder.lowered.air_density is None:
                raise FieldError(field, 'there is no air; give the world an "air_density", such as "1.225 kg/m3"')
            if field in ("magnus", "skin_friction") and not part.circular:
                raise FieldError(
                    field, f'"{self.a}" is not a circle or a ring; for other shapes, give a "spin_coefficient"'
                )
            if not part.hull.volume and (self.area is None or field not in ("coefficient", "magnus")):
                lack = 'a "thickness"' if part.hull.edges else "a shape"
                raise FieldError(
                    field,
                    f'"{self.a}" has no area to meet the air; give it {lack}'
                    + ', or give this an "area"' * (field == "coefficient"),
                )
        if self.area is not None and not {"coefficient", "magnus"} & self.model_fields_set:
            raise FieldError("area", 'it does nothing alone; give a "coefficient" too')
        if part.pointlike and (self.angular or self._centre(builder)):
            field = "angular" if self.angular else "at"
            raise FieldError(field, f'"{self.a}" is a particle, which does not turn; give it an inertia or a shape')
