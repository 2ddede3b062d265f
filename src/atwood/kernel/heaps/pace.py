"""How many ticks the heap takes.

Contacts are rigid, but a tick's two iterations pass a load only so far, so bodies sink while their forces grow. That
overlap falls as the square of the ticks. Their number follows the deepest one, within a budget of work.
"""

import math
from typing import NamedTuple

from atwood.kernel.declare import WIDTH, small
from atwood.kernel.heaps.coupling import is_ticked
from atwood.kernel.heaps.joints import ticks_wanted
from atwood.kernel.limits import MAX_TICKS, MIN_TICKS, TICK_FALL, TICK_WORK
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import clamp, length
from atwood.kernel.world import World

DEEP, SHALLOW, AIM = 0.85, 0.55, 0.7  # of the overlap that is allowed: ticks change outside the first two
# The most stiffening that a substep takes back, as one impact is often followed by another.
RESEARCH_SOFTENING, SANDBOX_SOFTENING = 0.01, 0.3
# In sandbox mode: the ticks while anything sinks, and those that are added as far as they cost no joints.
SINKING_TICKS, CHEAP_TICKS = 3.5, 0.8
FREE_WORK, MOST_FREE_TICKS = 280, 16  # contacts times ticks that take less time than the rest of any substep
STANDING_TICKS, DEEP_PILE = 3, 8000  # with fewer a tall pile sways over; and the pairs for which it needs another
PLAIN_COST, EXACT_COST = 10, 200  # of a constraint in a tick, in contacts


class TickPlan(NamedTuple):
    """Ticks are counted in a whole substep. Stiffening is their number over the usual one."""

    usual: int
    stiffening: float
    most: float  # stiffening that the budget allows
    cost: int  # of a tick, in contacts
    share: float  # of that which the contacts take


@small
def cost_of_tick(w: World) -> int:
    """In contacts."""
    cost = 32 + WIDTH * w.heap.batch_count + len(w.model.movers) // 4
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        cost += rows_of(island) * (PLAIN_COST if island.plain else EXACT_COST) if is_ticked(w, island) else 0
    return cost


@small
def pace_of(w: World, smallest: float) -> TickPlan:
    progress, cost = w.state.progress, cost_of_tick(w)
    usual, share = usual_ticks(w, smallest), WIDTH * w.heap.batch_count / cost
    # A macro step that is cut short wastes less if it is done again, so it may spend more.
    budget = TICK_WORK * (10.0 if w.model.research else 1.0 + 5.0 * share if progress.span < 1.0 else 1.0)
    most = max(budget / (usual * cost), 1.0)
    return TickPlan(usual, clamp(max(progress.stiffening, w.heap.min_stiffening), 1.0, most), most, cost, share)


@small
def rows_of(island: Island) -> int:
    return 1 + island.end_constraint - island.first_constraint


@small
def usual_ticks(w: World, smallest: float) -> int:
    """They are the same whatever sleeps, so that sleep changes nothing."""
    cost = WIDTH + w.scratch.heaped_pairs
    for i in range(w.scratch.island_count):
        cost += PLAIN_COST * rows_of(w.scratch.islands[i]) if w.scratch.islands[i].coupled else 0
    needed = w.model.substep * math.sqrt(length(w.model.gravity) / (TICK_FALL * smallest))
    standing = STANDING_TICKS + min(w.scratch.heaped_pairs // DEEP_PILE, 4)
    least = max(min(FREE_WORK // cost, MOST_FREE_TICKS), standing)
    return math.ceil(clamp(max(needed, 0 if w.model.research else least), MIN_TICKS, MAX_TICKS))


@small
def plan_ticks(w: World, span: float, pace: TickPlan) -> int:
    """Set the tick's length, and return the count in this macro step."""
    wanted = float(math.floor(pace.usual * pace.stiffening) if w.heap.batch_count > 0 else 1)
    for i in range(w.scratch.island_count):
        if is_ticked(w, w.scratch.islands[i]) and w.scratch.islands[i].plain:
            wanted = max(wanted, 0.5 * ticks_wanted(w, w.scratch.islands[i]))
    ticks = math.ceil(span * wanted - 1e-9) if span * wanted > 1.0 else 1
    w.heap.tick = w.heap.duration / ticks
    w.io.effort += ticks * pace.cost
    return ticks


@small
def learn_pace(w: World, span: float, pace: TickPlan, sinking: float) -> bool:
    """Plan the next macro step, from the deepest overlap over what is allowed. True: this one must be done again."""
    least, sinks = 1.0 - min(span, 1.0) * (RESEARCH_SOFTENING if w.model.research else SANDBOX_SOFTENING), False
    change = 1.0 if SHALLOW <= sinking <= DEEP else clamp(math.sqrt(sinking / AIM), least, 4.0)
    for i in range(0 if w.model.research else w.heap.batch_count):
        sinks = sinks or w.heap.batches[i].sinks
    eager = (SINKING_TICKS + CHEAP_TICKS * pace.share) / pace.usual
    w.state.progress.stiffening = clamp(max(pace.stiffening * change, eager if sinks else 1.0), 1.0, pace.most)
    if sinking > 1.0 and 1.3 * pace.stiffening < pace.most:
        w.heap.min_stiffening = pace.stiffening * max(change, 2.0)
        return True
    return False
