from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from atwood.geometry.edges import sides
from atwood.geometry.polygons import rounded
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.parts import Solid
from atwood.schema.fields import Number, Quantity
from atwood.schema.problems import FieldError


class Box(Shape):
    """A rectangle, centred on the body's position."""

    kind: Literal["box"] = "box"
    width: Annotated[Number, Quantity("Its size along the body's x axis.", "m", above=0)]
    height: Annotated[Number, Quantity("Its size along the body's y axis.", "m", above=0)]
    rounding: Annotated[Number, Quantity("The radius of its corners. It keeps its outer size.", "m", least=0)] = 0

    example: ClassVar[Mapping[str, Any]] = {"width": "30 cm", "height": "20 cm"}

    def geometry(self) -> Geometry:
        radius, most = float(self.rounding), min(float(self.width), float(self.height)) / 2
        if radius > most * (1 + 1e-12):
            raise FieldError("rounding", f"{radius:g} m is more than half of a side; give at most {most:g} m")
        x, y = (
            half * (half > 1e-12 * radius) for half in (float(self.width) / 2 - radius, float(self.height) / 2 - radius)
        )
        corners = tuple(dict.fromkeys((complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y))))
        width, height = float(self.width) / 2, float(self.height) / 2
        outer = complex(-width, -height), complex(width, -height), complex(width, height), complex(-width, height)
        if not radius:
            return Geometry([Solid(corners)], [sides(outer)], 4 * x * y, gyration=(x * x + y * y) / 3)
        return replace(Geometry.of([Solid(corners, radius)], [rounded(outer, radius)]), centre=0j)
