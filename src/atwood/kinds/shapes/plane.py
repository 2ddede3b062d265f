from typing import Literal

from atwood.figure.marks import Anchor, Ground, Mark, Role
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.parts import Solid


class Plane(Shape):
    """Endless ground, solid below the body's x axis. It is always fixed."""

    kind: Literal["plane"] = "plane"

    def geometry(self) -> Geometry:
        return Geometry([Solid(plane=True)])

    def draw(self, body: str, geometry: Geometry, role: Role) -> list[Mark]:
        return [Ground(Anchor(body, 0j), 1)]
