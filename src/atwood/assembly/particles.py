"""Particles have no inertia, so a torque on one needs care."""

from atwood.assembly.links import Link, breakable_elements
from atwood.assembly.parts import Part, clusters
from atwood.kernel.records import GROUND, Base, Law, Mobility

TOKEN = 1e-10  # of mass · size²


def lend_inertia(parts: list[Part], links: list[Link]) -> None:
    """Let a particle turn with whatever a weld or slider locks it to, since it would otherwise stop that from turning.

    Locked to the world it stays still with any inertia; else it gets one too small to matter.
    """
    breakable = breakable_elements(links)
    locks = [link for link in links if link.law == Law.HOLD and link.gauge.base == Base.NONE]
    joins = [(link.gauge.a.index, link.gauge.b.index) for link in locks if link.owner not in breakable]
    joins += [(GROUND, part.index) for part in parts if part.mobility == Mobility.FIXED]
    cluster = clusters(len(parts), joins)
    for part in (part for link in locks for part in (link.gauge.a, link.gauge.b) if part.pointlike):
        part.lent_inertia = part.mass * part.size**2 * (1.0 if cluster[part.index] == GROUND else TOKEN)


def twisted_particle(links: list[Link]) -> tuple[Part, str] | None:
    """A particle that nothing holds, and an element that puts a torque on it."""
    for link in links:
        gauge = link.gauge
        if "cable" in link.settings:
            continue
        couple = gauge.turn != 0.0 and (gauge.a.turns or gauge.b.turns)
        for part, twists in ((gauge.a, gauge.anchor_a), (gauge.b, gauge.anchor_b or gauge.base == Base.AXIS)):
            if part.pointlike and not part.lent_inertia and (couple or twists):
                return part, link.owner
    return None
