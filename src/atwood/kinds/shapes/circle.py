import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import StrictBool

from atwood.assembly.parts import Solid
from atwood.figure.marks import Anchor, Disc, Mark, Role
from atwood.kinds.shape import Geometry, Shape
from atwood.schema.fields import About, Number, Quantity


class Circle(Shape):
    """A disk, or a ball."""

    kind: Literal["circle"] = "circle"
    radius: Annotated[Number, Quantity("Its radius.", "m", above=0)]
    sphere: Annotated[StrictBool, About("Gives it a ball's volume and inertia.")] = False

    example: ClassVar[Mapping[str, Any]] = {"radius": "10 cm"}

    def geometry(self) -> Geometry:
        r = float(self.radius)
        if self.sphere:
            return Geometry(Solid(radius=r), gyration=0.4 * r * r, volume=4 / 3 * math.pi * r * r * r)
        return Geometry(Solid(radius=r), area=math.pi * r * r, gyration=0.5 * r * r)

    def draw(self, centre: Anchor, role: Role) -> Mark:
        return Disc(centre, float(self.radius), role)
