"""How far a mesh's two sides may close in before its stop holds them."""

from dataclasses import replace

from atwood.assembly.links import Link
from atwood.kernel.meshes import STOP
from atwood.kernel.records import Law

MOUNTED, LOOSE = 0.25, 1e-6  # of its play


def give_clearance(links: list[Link]) -> None:
    """A loose gear rests on its mesh. One on a shaft must not, though the shaft be drawn a little askew."""
    joints = (link for link in links if link.law == Law.HOLD and "play" not in link.settings)
    ends = ((link.gauge.a, link.gauge.b) for link in joints)
    mounted = {part.index for pair in ends if not any(each.owner for each in pair) for part in pair}
    for mesh in (link for link in links if "play" in link.settings):
        stop = links[mesh.index + STOP]
        loose = any(part.free and part.index not in mounted for part in (stop.gauge.a, stop.gauge.b))
        clearance = mesh.settings["play"] * (LOOSE if loose else MOUNTED)
        stop.gauge = replace(stop.gauge, rest=stop.gauge.rest - clearance)
        mesh.settings["play"] += clearance
