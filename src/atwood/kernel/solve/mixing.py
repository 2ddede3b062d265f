"""Anderson mixing: combines the last passes so that their residuals cancel.

Plain passes crawl where friction feeds back on the normal force, and diverge near a linkage's singular position.
The history is a row of slots, each an iterate (velocities, impulses) followed by its residuals in the same order.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.scratch import Island
from atwood.kernel.world import World

DEPTH = 10
PRESENT = 0  # `update_residuals` writes its residuals here
BEST = 1
MIXED = 2
RECENT = 3  # DEPTH + 1 passes in a ring
BASIS = RECENT + DEPTH + 1
SLOTS = BASIS + DEPTH


@small
def unknowns(island: Island) -> int:
    return 3 * (island.end_node - island.first_node) + island.end_row - island.first_row


@small
def recent(index: int) -> int:
    return RECENT + index % (DEPTH + 1)


@kernel
def remember(w: World, island: Island, slot: int) -> None:
    """Copy the present iterate and its residuals into a slot of the history."""
    count = unknowns(island)
    at = 2 * count * slot
    for i in range(count):
        w.scratch.history[at + count + i] = w.scratch.history[count + i]
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.scratch.history[at + k] = w.scratch.nodes[i].velocity[k]
        at += 3
    for i in range(island.end_row - island.first_row):
        w.scratch.history[at + i] = w.scratch.rows[island.first_row + i].impulse


@kernel
def recall(w: World, island: Island, slot: int) -> None:
    """Make a slot of the history the present iterate."""
    at = 2 * unknowns(island) * slot
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.scratch.nodes[i].velocity[k] = w.scratch.history[at + k]
        at += 3
    for i in range(island.end_row - island.first_row):
        w.scratch.rows[island.first_row + i].impulse = w.scratch.history[at + i]


@small
def overlap(w: World, count: int, a: int, b: int) -> float:
    """The dot product of two slots' residuals."""
    total = 0.0
    for i in range(count):
        total += w.scratch.history[(2 * a + 1) * count + i] * w.scratch.history[(2 * b + 1) * count + i]
    return total


@small
def combine(w: World, count: int, slot: int, a: int, weight: float, b: int) -> None:
    for i in range(2 * count):
        w.scratch.history[2 * slot * count + i] = (
            w.scratch.history[2 * a * count + i] + weight * w.scratch.history[2 * b * count + i]
        )


@kernel
def mix(w: World, island: Island, latest: int) -> bool:
    """Move to the combination of the recent passes with the least residual (Gram-Schmidt). False: there is none."""
    count, newest, columns = unknowns(island), recent(latest), 0
    # A pass brings a capstan only e^(-μθ) of the way, but along a true line.
    least = 1e-20 if island.has_capstans else 1e-6
    combine(w, count, MIXED, newest, 0.0, newest)
    for back in range(1, min(latest, DEPTH) + 1):
        column = BASIS + columns
        combine(w, count, column, recent(latest - back), -1.0, newest)
        whole = overlap(w, count, column, column)
        for earlier in range(BASIS, column):
            fraction = overlap(w, count, column, earlier) / overlap(w, count, earlier, earlier)
            combine(w, count, column, column, -fraction, earlier)
        square = overlap(w, count, column, column)
        if square > max(1e-10 * whole, least * overlap(w, count, newest, newest)) and math.isfinite(square):
            combine(w, count, MIXED, MIXED, -overlap(w, count, column, MIXED) / square, column)
            columns += 1
    if columns > 0:
        recall(w, island, MIXED)
    return columns > 0
