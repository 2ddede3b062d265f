from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Arrow, Label, Mark
from atwood.kinds.element import TOTALS, Joint, point_or_centre
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr, Vector
from atwood.schema.fields import About, Measure, Pair, Point, Quantity
from atwood.schema.spelling import ANY_CASE


class Force(Joint):
    """A force on `a`, such as a hand's or a thruster's. Its opposite acts on the point of `b` that starts at `at`."""

    kind: Literal["force"] = "force"
    force: Annotated[Pair, Quantity("Its x and y components.", "N", reads="measures")]
    at: Annotated[Pair | None, Point("Where it acts. Default: the centre of mass.")] = None
    frame: Annotated[
        Literal["world", "body"], ANY_CASE, About("With `body`, x and y are the body's own axes and turn with it.")
    ] = "world"

    measures: ClassVar[Mapping[str, Measure]] = {name: TOTALS[name] for name in ("fx", "fy")}
    example: ClassVar[Mapping[str, Any]] = {
        "a": "right",
        "force": [0, "20 N + 5 N * sin(3 rad/s * t)"],
        "at": [1.05, 0],
        "frame": "body",
    }

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        force, at = Vector(*map(builder.expr, self.force)), point_or_centre(self.at, builder.a)
        if self.frame == "body":
            force = force.turned(builder.a.part.rotor)
        builder.push_point(at, force)
        return {"fx": builder.force().x, "fy": builder.force().y}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        x, y = map(builder.lowered.typical, self.force)
        at = builder.a.anchor(point_or_centre(self.at, builder.a))
        if x is None or y is None:
            return [Label(at, builder.name)]
        return [Arrow(at, complex(x, y), "load", builder.name, turns=self.frame == "body")]
