"""Particles have no inertia and never turn, so a torque on one needs care."""

from atwood.assembly.links import Link
from atwood.assembly.parts import Part, clusters
from atwood.kernel.records import GROUND, Base, Law, Mobility


def hold_locked_particles(parts: list[Part], links: list[Link]) -> None:
    """Mark those whose angle is locked to the world: given an inertia they stay still, and their locks carry torque."""
    breakable = {link.owner for link in links if link.settings.get("strength")}
    locks = (link for link in links if link.law == Law.HOLD and link.gauge.base == Base.NONE)
    joins = [(link.gauge.a.index, link.gauge.b.index) for link in locks if link.owner not in breakable]
    joins += [(GROUND, part.index) for part in parts if part.mobility == Mobility.FIXED]
    for part, cluster in zip(parts, clusters(len(parts), joins), strict=True):
        part.held = part.pointlike and cluster == GROUND


def twisted_particle(links: list[Link]) -> tuple[Part, str] | None:
    """A particle that nothing holds, and an element that puts a torque on it."""
    for link in links:
        gauge = link.gauge
        couple = gauge.turn != 0.0 and (gauge.a.turns or gauge.b.turns)
        for part, twists in ((gauge.a, gauge.anchor_a), (gauge.b, gauge.anchor_b or gauge.base == Base.AXIS)):
            if part.pointlike and not part.held and (couple or twists):
                return part, link.owner
    return None
