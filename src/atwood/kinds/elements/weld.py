from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from atwood.assembly.site import Site
from atwood.assembly.terms import Term
from atwood.figure.marks import Mark, Symbol
from atwood.kinds.element import TOTALS, Joint, draw_mount, require_give, totals
from atwood.schema.fields import Measure, Number, Pair, Point, Quantity, vector


class Weld(Joint):
    """Makes two bodies one. They never collide, even once it breaks. A particle without inertia is carried along."""

    kind: Literal["weld"] = "weld"
    at: Annotated[Pair, Point("The point about which its torque is read.")]
    break_force: Annotated[Number | None, Quantity("It lets go above this. Default: never.", "N", above=0)] = None

    measures: ClassVar[Mapping[str, Measure]] = TOTALS | {
        "gap": Measure("m", "Between the two bodies' copies of the point."),
        "broken": Measure("", "1 once it has broken, else 0."),
    }
    locks_angle: ClassVar[bool] = True
    example: ClassVar[Mapping[str, Any]] = {"a": "right", "b": "left", "at": [0.5, 0], "break_force": "2 kN"}

    def lower(self, site: Site) -> Mapping[str, Term]:
        require_give(site)
        site.never_collide()
        at = vector(self.at)
        particle, other = (site.a, site.b) if site.a.part.rides_on(site.b.part) else (site.b, site.a)
        rides = particle.part.rides_on(other.part)
        held = particle.pose.centre if rides else at
        point = site.hold_point(held)
        if not rides:
            site.hold(site.angle())
        if self.break_force is not None:
            site.break_at(float(self.break_force))
        elif not rides:
            site.fuse()
        lever = other.part.point(other.local(held)) - other.part.point(other.local(at))
        torque = site.couple() if held == at else lever.cross(site.force())
        return totals(site) | {"torque": torque, "gap": point.span.length(), "broken": site.links[0].broken}

    def draw(self, site: Site) -> list[Mark]:
        at = vector(self.at)
        return [*draw_mount(site, at, at), Symbol(site.a.anchor(at), "weld")]
