from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from atwood.base.errors import InputError
from atwood.figure.marks import Line, Mark, Symbol
from atwood.kinds.element import Span, draw_mount, require_give
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr


class Rod(Span):
    """A massless bar, hinged at both ends: it keeps two points as far apart as they are drawn."""

    kind: Literal["rod"] = "rod"

    example: ClassVar[Mapping[str, Any]] = {"a": "right", "at_b": [0, 1]}

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        on_a, on_b = self.ends(builder)
        if abs(on_a - on_b) <= 1e-12 * abs(on_a):
            raise InputError("its ends are at the same point; move one, or use a pin")
        distance = builder.distance(on_a, on_b)
        constraint = builder.hold(distance.beyond(abs(on_a - on_b)), "tension")
        return {"tension": -constraint.force, "length": distance.value}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        on_a, on_b = self.ends(builder)
        start, end = builder.a.anchor(on_a), builder.b.anchor(on_b)
        return [*draw_mount(builder, on_a, on_b), Line(start, end, "link"), Symbol(start, "pin"), Symbol(end, "pin")]
