from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.kinds.shape import Geometry, Shape
from atwood.kinds.shapes.box import Box
from atwood.schema.fields import Number, Quantity


class Capsule(Shape):
    """A bar with round ends, centred on the body's position."""

    kind: Literal["capsule"] = "capsule"
    length: Annotated[
        Number, Quantity("The distance between the centres of its ends, along the body's x axis.", "m", least=0)
    ]
    radius: Annotated[Number, Quantity("The radius of its ends.", "m", above=0)]

    example: ClassVar[Mapping[str, Any]] = {"length": "20 cm", "radius": "5 cm"}

    def geometry(self) -> Geometry:
        radius = float(self.radius)
        return Box(width=float(self.length) + 2 * radius, height=2 * radius, rounding=radius).geometry()
