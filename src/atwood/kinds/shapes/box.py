from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.assembly.parts import Solid
from atwood.kinds.shape import Geometry, Shape
from atwood.schema.fields import Number, Quantity


class Box(Shape):
    """A rectangle, centred on the body's position."""

    kind: Literal["box"] = "box"
    width: Annotated[Number, Quantity("Along the body's x axis.", "m", above=0)]
    height: Annotated[Number, Quantity("Along the body's y axis.", "m", above=0)]

    example: ClassVar[Mapping[str, Any]] = {"width": "30 cm", "height": "20 cm"}

    def geometry(self) -> Geometry:
        x, y = float(self.width) / 2, float(self.height) / 2
        corners = complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y)
        return Geometry(Solid(corners), area=4 * x * y, gyration=(x * x + y * y) / 3)
