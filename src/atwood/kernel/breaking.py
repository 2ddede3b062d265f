"""Joints that break. The first two links of a breakable group carry the x and y of its force."""

import math

from atwood.kernel.collide.contacts import release
from atwood.kernel.declare import kernel
from atwood.kernel.forces import solve_forces
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.world import World


@kernel
def most_overloaded(w: World, island: Island, by_impact: bool) -> int:
    """The group that is furthest past its strength, by its reactions or by its impulses spread over an impact."""
    worst, most = NOTHING, 1.0
    for i in range(island.first_link, island.end_joint):
        x = w.links[w.island_links[i]]
        if x.strength > 0.0 and not x.grip.broken:
            y = w.links[w.island_links[i] + 1]
            force = math.hypot(x.reaction, y.reaction)
            if by_impact:
                force = math.hypot(x.impulse, y.impulse) / w.impact_duration
            if force > most * x.strength:
                worst, most = w.island_links[i], force / x.strength
    return worst


@kernel
def next_to_break(w: World, island: Island) -> int:
    if not island.breakable:
        return NOTHING
    time = island.time
    solve_forces(w, island)
    island.time = time
    return most_overloaded(w, island, False)


@kernel
def break_group(w: World, first: int) -> None:
    for i in range(first, first + w.links[first].group):
        release(w.links[i].grip)
        w.links[i].grip.broken = True


@kernel
def break_overloaded(w: World, island: Island) -> None:
    """One at a time, since each break moves the load."""
    first = next_to_break(w, island)
    while first != NOTHING:
        break_group(w, first)
        first = next_to_break(w, island)
