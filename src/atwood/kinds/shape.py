"""What every shape provides. Its methods are called on a resolved copy."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from atwood.assembly.parts import Solid
from atwood.figure.marks import Anchor, Mark, Outline, Role
from atwood.schema.declared import Declared


@dataclass(frozen=True, slots=True)
class Geometry:
    solid: Solid
    centre: complex = 0j  # of mass, in the body's frame
    area: float = 0.0
    gyration: float = 0.0  # inertia over mass
    volume: float | None = None  # if it needs no thickness


class Shape(Declared):
    example: ClassVar[Mapping[str, Any]] = {}
    """Its fields. Docs and tests use it."""

    @abstractmethod
    def geometry(self) -> Geometry: ...

    def draw(self, centre: Anchor, role: Role) -> Mark:
        return Outline(centre.body, self.geometry().solid.points, role)
