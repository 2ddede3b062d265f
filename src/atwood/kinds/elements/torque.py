from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.assembly.site import Site
from atwood.assembly.terms import Term
from atwood.figure.marks import Label, Mark, Turn
from atwood.kinds.element import Element
from atwood.schema.fields import Measure, Number, Quantity
from atwood.schema.problems import FieldError


class Torque(Element):
    """A torque from outside the scene."""

    kind: Literal["torque"] = "torque"
    torque: Annotated[Number, Quantity("Counter-clockwise.", "N*m", reads="measures")]

    measures: ClassVar[Mapping[str, Measure]] = {"torque": Measure("N*m", "What it applies to `a`.")}
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "torque": "0.1 N*m - 0.02 N*m*s * right.spin"}

    def lower(self, site: Site) -> Mapping[str, Term]:
        if site.a.part.pointlike:
            raise FieldError("a", f'"{self.a}" is a particle, which does not turn; give it an inertia or a shape')
        return {"torque": site.push(site.angle(), site.term(self.torque)).force}

    def draw(self, site: Site) -> list[Mark]:
        torque, at = site.assembly.typical(self.torque), site.a.part.anchor()
        return [Turn(at, 1 if torque > 0 else -1, "load", site.name) if torque else Label(at, site.name)]
