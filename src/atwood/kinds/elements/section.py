from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from atwood.figure.marks import Mark, Symbol
from atwood.kernel.instructions import Op
from atwood.kernel.records import CoordinateKind, Law
from atwood.kinds.element import Element, Pieces
from atwood.lowering.bars import Bar
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Coordinate
from atwood.lowering.expressions import Expr
from atwood.schema.fields import BodyRef, Measure, Pair, Point, Quantity, vector
from atwood.schema.problems import FieldError, within


class Section(Element):
    """A cut across a bar, moving or at rest. It does nothing, and measures what the bar carries there.

    The signs are those of a beam that runs along its axis from left to right. A load at the cut itself counts with the
    nearer end.
    """

    kind: Literal["section"] = "section"
    a: Annotated[str, BodyRef("The bar: a free body. One without a shape is uniform and thin, along its x axis.")]
    at: Annotated[Pair, Point("The point of the cut about which the moment is taken.")]
    axis: Annotated[
        Pair | None, Quantity("The direction of the bar, at right angles to the cut. Default: its long way.")
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "axial_force": Measure("N", "The force along the bar, which is positive in tension."),
        "shear_force": Measure("N", "The force across the bar, which is the slope of the bending moment."),
        "bending_moment": Measure("N*m", "The bending moment, which is positive where the bar sags."),
    }
    example: ClassVar[Mapping[str, Any]] = {"a": "left", "at": [0.05, 0]}

    def bodies(self) -> dict[str, str | None]:
        return {"a": self.a}

    def point_on(self, field: str) -> tuple[float | str, float | str]:
        return self.at

    def divided(self, body: str, builder: ElementBuilder, pieces: Pieces) -> list[Self]:
        resolved = builder.lowered.values.resolve(self)
        axis = resolved._bar(builder).axis * builder.a.pose.rotor
        piece = pieces.nearest(builder.a.local(vector(resolved.at)))
        return [self.model_copy(update={"a": piece, "axis": self.axis or (axis.real, axis.imag)})]

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        part, bar, cut = builder.a.part, self._bar(builder), builder.a.local(vector(self.at))
        idle = Coordinate(CoordinateKind.ANGLE, part, builder.lowered.parts[0])
        indices = [builder.constraint(idle, Law.ISLAND_EDGE, "").index for _ in self.measures]
        fields = {
            "body": part.index,
            "constraint": indices[0],
            "cut": cut,
            "axis": bar.axis,
            "length": bar.end - bar.start,
        }
        builder.lowered.sections.append(fields | bar.beyond((cut / bar.axis).real)._asdict())
        axial, shear, bending = (Expr(Op.REACTION, index=index) for index in indices)
        return {"axial_force": axial, "shear_force": shear, "bending_moment": bending * (bar.end - bar.start)}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        return [Symbol(builder.a.anchor(vector(self.at)), "section", self._bar(builder).axis)]

    def _bar(self, builder: ElementBuilder) -> Bar:
        if builder.a.part.owner:
            raise FieldError("a", f'"{self.a}" is a rope, which measures its own tension; name a body')
        axis = None if self.axis is None else builder.a.local_direction(vector(self.axis))
        if axis == 0:
            raise FieldError("axis", "[0, 0] has no direction; give one, such as [1, 0]")
        with within("a"):
            return Bar.of(builder.a.part, axis and axis / abs(axis))
