from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from atwood.assembly.site import Site
from atwood.assembly.terms import Term
from atwood.base.errors import InputError
from atwood.figure.marks import Line, Mark, Symbol
from atwood.kinds.element import Span, draw_mount, require_give


class Rod(Span):
    """A massless bar, hinged at both ends: it keeps two points as far apart as they are drawn."""

    kind: Literal["rod"] = "rod"

    example: ClassVar[Mapping[str, Any]] = {"a": "right", "at_b": [0, 1]}

    def lower(self, site: Site) -> Mapping[str, Term]:
        require_give(site)
        on_a, on_b = self.ends(site)
        if abs(on_a - on_b) <= 1e-12 * abs(on_a):
            raise InputError("its ends are at the same point; move one, or use a pin")
        distance = site.distance(on_a, on_b)
        link = site.hold(distance.beyond(abs(on_a - on_b)), "tension")
        return {"tension": -link.force, "length": distance.value}

    def draw(self, site: Site) -> list[Mark]:
        on_a, on_b = self.ends(site)
        start, end = site.a.anchor(on_a), site.b.anchor(on_b)
        return [*draw_mount(site, on_a, on_b), Line(start, end, "link"), Symbol(start, "pin"), Symbol(end, "pin")]
