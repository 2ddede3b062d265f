import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from pydantic import StrictBool

from atwood.figure.marks import Anchor, Disc, Mark, Role
from atwood.geometry.edges import circle
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.parts import Solid
from atwood.schema.fields import About, Number, Quantity


class Circle(Shape):
    """A disk, or a ball."""

    kind: Literal["circle"] = "circle"
    radius: Annotated[Number, Quantity("Its radius.", "m", above=0)]
    sphere: Annotated[StrictBool, About("Gives it a ball's volume, inertia and frontal area.")] = False

    example: ClassVar[Mapping[str, Any]] = {"radius": "10 cm"}

    def geometry(self) -> Geometry:
        r = float(self.radius)
        disk = Geometry([Solid(radius=r)], [circle(r)], math.pi * r * r, gyration=0.5 * r * r)
        return replace(disk, gyration=0.4 * r * r, volume=4 / 3 * math.pi * r * r * r) if self.sphere else disk

    def draw(self, body: str, geometry: Geometry, role: Role) -> list[Mark]:
        return [Disc(Anchor(body, geometry.centre), float(self.radius), role)]
