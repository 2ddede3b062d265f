from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Coil, Mark
from atwood.kinds.element import Span, draw_mount
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr
from atwood.schema.fields import Number, Quantity


class Spring(Span):
    """A massless spring and damper: tension = stiffness · (length - rest length) + damping · (its rate)."""

    kind: Literal["spring"] = "spring"
    stiffness: Annotated[Number, Quantity("0 leaves only the damper.", "N/m", least=0)]
    damping: Annotated[Number, Quantity("Force against each m/s of stretching.", "N*s/m", least=0)] = 0
    rest_length: Annotated[Number | None, Quantity("Default: as drawn.", "m", least=0)] = None

    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "stiffness": "40 N/m", "rest_length": "80 cm"}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        on_a, on_b = self.ends(builder)
        distance = builder.distance(on_a, on_b)
        rest = abs(on_a - on_b) if self.rest_length is None else float(self.rest_length)
        constraint = builder.spring(distance.beyond(rest), float(self.stiffness), float(self.damping))
        return {"tension": -constraint.force, "length": distance.value}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        on_a, on_b = self.ends(builder)
        return [*draw_mount(builder, on_a, on_b), Coil(builder.a.anchor(on_a), builder.b.anchor(on_b))]
