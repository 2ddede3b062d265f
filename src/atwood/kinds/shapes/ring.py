import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.figure.marks import Anchor, Disc, Mark, Role
from atwood.geometry.edges import circle
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.parts import Solid
from atwood.schema.fields import Number, Quantity
from atwood.schema.problems import FieldError


class Ring(Shape):
    """A disk with a round hole. Bodies may lie in it or on it."""

    kind: Literal["ring"] = "ring"
    radius: Annotated[Number, Quantity("Its outer radius.", "m", above=0)]
    inner_radius: Annotated[Number, Quantity("The radius of its hole.", "m", above=0)]

    example: ClassVar[Mapping[str, Any]] = {"radius": "10 cm", "inner_radius": "8 cm"}

    def geometry(self) -> Geometry:
        outer, inner = float(self.radius), float(self.inner_radius)
        if inner >= outer:
            raise FieldError("inner_radius", f"{inner:g} m leaves no ring; give less than its radius, {outer:g} m")
        area = math.pi * (outer - inner) * (outer + inner)
        loops = [circle(outer), circle(-inner)]
        return Geometry([Solid(radius=outer, hollow=inner)], loops, area, gyration=(outer**2 + inner**2) / 2)

    def draw(self, body: str, geometry: Geometry, role: Role) -> list[Mark]:
        return [Disc(Anchor(body, geometry.centre), float(self.radius), role, float(self.inner_radius))]
