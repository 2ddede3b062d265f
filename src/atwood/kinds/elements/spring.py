from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.assembly.site import Site
from atwood.assembly.terms import Term
from atwood.figure.marks import Coil, Mark
from atwood.kinds.element import Span, draw_mount
from atwood.schema.fields import Number, Quantity


class Spring(Span):
    """A massless spring and damper: tension = stiffness · (length - rest length) + damping · (its rate)."""

    kind: Literal["spring"] = "spring"
    stiffness: Annotated[Number, Quantity("0 leaves only the damper.", "N/m", least=0)]
    damping: Annotated[Number, Quantity("Force against each m/s of stretching.", "N*s/m", least=0)] = 0
    rest_length: Annotated[Number | None, Quantity("Default: as drawn.", "m", least=0)] = None

    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "stiffness": "40 N/m", "rest_length": "80 cm"}

    def lower(self, site: Site) -> Mapping[str, Term]:
        on_a, on_b = self.ends(site)
        distance = site.distance(on_a, on_b)
        rest = abs(on_a - on_b) if self.rest_length is None else float(self.rest_length)
        link = site.spring(distance.beyond(rest), float(self.stiffness), float(self.damping))
        return {"tension": -link.force, "length": distance.value}

    def draw(self, site: Site) -> list[Mark]:
        on_a, on_b = self.ends(site)
        return [*draw_mount(site, on_a, on_b), Coil(site.a.anchor(on_a), site.b.anchor(on_b))]
