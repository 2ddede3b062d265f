"""Keeps a fast body from stepping over a pool."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING, Body
from atwood.kernel.scratch import Box, Island
from atwood.kernel.vectors import length, scaled
from atwood.kernel.world import World, member


@kernel
def may_skip_pool(w: World, island: Island) -> bool:
    """Whether a body has moved by more than its size in the interval, on a way that may cross the edge of a pool."""
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        bow = length(scaled(body.mean_velocity - body.start.velocity, 0.25 * island.h))  # of its path from the chord
        index = body.immersion if length(body.now.position - body.start.position) + bow > body.size else NOTHING
        while index != NOTHING:
            immersion = w.model.immersions[index]
            if immersion.density > 0.0 and meets_edge(body, immersion.pool, immersion.reach + bow):
                return True
            index = immersion.next
    return False


@small
def meets_edge(body: Body, box: Box, margin: float) -> bool:
    """Whether the box round its chord, widened by a margin, lies partly inside a box and partly outside."""
    a, b = body.start.position, body.now.position
    left, right = min(a.real, b.real) - margin, max(a.real, b.real) + margin
    bottom, top = min(a.imag, b.imag) - margin, max(a.imag, b.imag) + margin
    is_outside = right < box.low.real or left > box.high.real or top < box.low.imag or bottom > box.high.imag
    is_inside = left > box.low.real and right < box.high.real and bottom > box.low.imag and top < box.high.imag
    return not (is_outside or is_inside)
