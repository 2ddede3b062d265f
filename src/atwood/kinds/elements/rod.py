from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.base.errors import InputError
from atwood.figure.marks import Line, Mark, Symbol
from atwood.kinds.element import Span, draw_mount, require_give
from atwood.kinds.joints import OnA, OnB
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr
from atwood.schema.fields import Measure, Number, Quantity, shown
from atwood.schema.problems import within


class Rod(Span):
    """A massless bar, hinged at both ends: it keeps two points a set distance apart."""

    kind: Literal["rod"] = "rod"
    on_a: OnA = None
    on_b: OnB = None
    length: Annotated[
        Number | None,
        Quantity(
            "Its length. A formula of time makes it a hydraulic cylinder. Default: as drawn.",
            "m",
            above=0,
            reads="time",
        ),
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {**Span.measures, "speed": Measure("m/s", "How fast its length grows.")}
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "at_b": [0, 1]}

    def is_dimensioned(self) -> bool:
        return self.length is not None

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        require_give(builder)
        on_a, on_b = self.ends(builder)
        if self.length is None and abs(on_a - on_b) <= 1e-12 * abs(on_a):
            raise InputError("its ends are at the same point; move one, or use a pin")
        distance, written = builder.distance(on_a, on_b), abs(on_a - on_b) if self.length is None else self.length
        with within("length"):
            length = builder.lowered.fixed_at_start(written)
            if not length > 0:
                raise InputError(f"{shown(written)} is {length:g} m at the start; give more than 0 m")
        if builder.lowered.is_timed(written):
            constraint = builder.follow(distance, written, role="tension")
        else:
            constraint = builder.hold(distance.beyond(length), "tension")
        return {"tension": -constraint.force, "length": distance.value, "speed": derivative(distance.value)}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        on_a, on_b = self.ends(builder)
        start, end = builder.a.anchor(on_a), builder.b.anchor(on_b)
        base = Symbol(end, "motor" if builder.constraints[0].follows else "pin")
        return [*draw_mount(builder, on_a, on_b), Line(start, end, "link"), Symbol(start, "pin"), base]
