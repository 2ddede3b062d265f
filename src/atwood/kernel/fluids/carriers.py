"""Finds the vessel whose liquid each body may lie in. It reads that vessel's motion, so the two must step together."""

import math

from atwood.kernel.declare import kernel
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import length
from atwood.kernel.world import World


@kernel
def find_carriers(w: World) -> None:
    """Set each immersion's `carrier`, which is the nearest such vessel or else its own body."""
    for i in range(len(w.model.immersions)):
        immersion = w.model.immersions[i]
        index, carrier, nearest = immersion.first_vessel, immersion.body, math.inf
        while index != NOTHING:
            vessel = w.model.immersions[index]
            body, index = w.state.bodies[vessel.body], vessel.next_vessel
            if (body.state.contents.basins | body.state.flooded) != 0 and vessel.body != immersion.body:
                distance = length(body.now.position - w.state.bodies[immersion.body].now.position)
                if distance < min(vessel.reach + immersion.reach, nearest):
                    carrier, nearest = vessel.body, distance
        w.scratch.islands_valid = w.scratch.islands_valid and carrier == immersion.carrier
        immersion.carrier = carrier
