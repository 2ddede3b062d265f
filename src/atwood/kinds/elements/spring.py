from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Coil, Mark
from atwood.kinds.element import Span, draw_mount
from atwood.kinds.joints import OnA, OnB
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr
from atwood.schema.fields import Measure, Number, Quantity
from atwood.schema.problems import FieldError


class Spring(Span):
    """A massless spring and damper: tension = stiffness · (length - rest length) + damping · (its rate)."""

    kind: Literal["spring"] = "spring"
    on_a: OnA = None
    on_b: OnB = None
    stiffness: Annotated[
        Number | None,
        Quantity("Its spring constant, or 0 for a damper alone. It needs this or a `tension`.", "N/m", least=0),
    ] = None
    damping: Annotated[Number, Quantity("The force that resists each m/s of stretching.", "N*s/m", least=0)] = 0
    rest_length: Annotated[
        Number | None, Quantity("Its length when it is relaxed. Default: as drawn.", "m", least=0)
    ] = None
    tension: Annotated[
        Number | None, Quantity("A formula of your own, which adds to its tension.", "N", reads="measures")
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {**Span.measures, "speed": Measure("m/s", "How fast its length grows.")}
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "stiffness": "40 N/m", "rest_length": "80 cm"}

    def is_dimensioned(self) -> bool:
        return False  # it stretches to fit

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        if self.stiffness is None and self.tension is None:
            raise FieldError("stiffness", 'missing; give a stiffness, such as "2 N/m", or a law for its "tension"')
        on_a, on_b = self.ends(builder)
        distance = builder.distance(on_a, on_b)
        rest = abs(on_a - on_b) if self.rest_length is None else float(self.rest_length)
        stretch = distance.beyond(rest)
        force = builder.spring(stretch, float(self.stiffness or 0.0), float(self.damping)).force
        if self.tension is not None:
            force += builder.push(stretch, -builder.expr(self.tension), "spring").force
        return {"tension": -force, "length": distance.value, "speed": derivative(distance.value)}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        on_a, on_b = self.ends(builder)
        return [*draw_mount(builder, on_a, on_b), Coil(builder.a.anchor(on_a), builder.b.anchor(on_b))]
