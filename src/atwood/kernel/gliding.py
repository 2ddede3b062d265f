"""Sandbox mode's way with a linkage that touches nothing, such as a long chain, which needs many short steps.

Nothing can happen to it but motion. So its steps are drifts alone, each with the last one's kick merged in, and only
the last is checked.
"""

import math

from atwood.kernel.advance import add_travel
from atwood.kernel.controller import open_controller
from atwood.kernel.declare import kernel, small
from atwood.kernel.excess import energy_balance
from atwood.kernel.jacobians import duration_of
from atwood.kernel.limits import SHORT
from atwood.kernel.rattle import drift, kick
from atwood.kernel.records import NOTHING, Body
from atwood.kernel.report import time_at
from atwood.kernel.rows import store_warm_start
from atwood.kernel.scratch import Island
from atwood.kernel.stability import steps_needed, usual_phase
from atwood.kernel.vectors import scaled
from atwood.kernel.world import World, constraint_at, member

MARGIN = 1.2  # times the intervals that it has just needed
DAMPING = 0.2
MAX_STEPS = 1024


@kernel
def glide(w: World, island: Island, span: float) -> bool:
    """False: it has left the island as it was, for `advance`. With no events to find, any count of intervals serves."""
    control, surplus = open_controller(w, island, span), 0.0
    for i in range(island.first_member, island.end_member):
        surplus = max(surplus, member(w, i).state.surplus)
    count = usual = max(math.ceil(min(1.0 / control.planned, MAX_STEPS) - 0.5), 2)
    while count <= MAX_STEPS:
        solved = take_steps(w, island, span, count, DAMPING if surplus > 0.0 else 0.0)
        _, gain, most_gain = energy_balance(w, island)
        needed = 2.0 * count
        if solved and gain <= most_gain:
            looks = count != usual or w.state.progress.substeps % 2 == 0  # every other substep is soon enough
            needed = steps_needed(w, island, 1.0, usual_phase(w)) if looks else 0.0
            if needed <= count:
                fewest = max(count - 1 - count // 4, 2) if looks else count
                remember(w, island, max(math.ceil(MARGIN * needed), fewest), max(surplus + gain, 0.0))
                return True
        go_back(w, island)
        count, control.eigenvalue_bound = math.ceil(min(MARGIN * needed, 4.0 * count)), 0.0  # an estimate may be wild
    remember(w, island, count, surplus)
    return False


@small
def remember(w: World, island: Island, count: int, surplus: float) -> None:
    """Store the count of steps, and the energy gained, in the island's bodies."""
    for i in range(island.first_member, island.end_member):
        state = member(w, i).state
        state.interval, state.surplus = 1.0 / min(count, MAX_STEPS), surplus


@kernel
def take_steps(w: World, island: Island, span: float, count: int, damping: float) -> bool:
    """Cross the span in `count` drifts and one kick. Returns whether all were solved."""
    island.h, island.is_short, solved = span * w.model.substep / count, span < SHORT, True
    for number in range(count):
        island.time, island.end_time = time_at(w, span * number / count), time_at(w, span * (number + 1) / count)
        for i in range(island.first_member, island.end_member):
            member(w, i).start = member(w, i).now
        island.merged, island.hasty = number > 0, number < count - 1
        solved = drift(w, island)
        if not solved:
            break
        store_warm_start(w, island, True)
        for i in range(island.first_member, island.end_member):
            learn_and_damp(member(w, i), duration_of(island), damping * island.h if number > 0 else 0.0)
        solved = add_travel(w, island) == NOTHING
        if not solved:
            break
    island.merged, island.hasty = False, True
    solved = solved and kick(w, island, True)
    island.hasty = False
    return solved


@small
def learn_and_damp(body: Body, duration: float, lead: float) -> None:
    """A change of acceleration is -ω²·interval times the velocity in each mode, so adding some of it damps the fastest.

    The errors of single passes feed those modes, and would make a chain thrash. It is damped until it has repaid them.
    """
    trend = scaled(body.mean_velocity - body.start.velocity, 1.0 / duration)
    spin_trend = (body.mean_spin - body.start.spin) / duration
    body.now.velocity += scaled(trend - body.state.warm_acceleration, lead)
    body.now.spin += (spin_trend - body.state.warm_angular_acceleration) * lead
    body.state.warm_acceleration, body.state.warm_angular_acceleration = trend, spin_trend


@small
def go_back(w: World, island: Island) -> None:
    """Restore the island from the saved state."""
    for i in range(island.first_member, island.end_member):
        body, saved = member(w, i), w.saved.bodies[w.scratch.members[i]]
        body.now, body.travel = saved.now, 0.0
        body.state.warm_acceleration, body.state.warm_angular_acceleration = (
            saved.state.warm_acceleration,
            saved.state.warm_angular_acceleration,
        )
    for i in range(island.first_constraint, island.end_constraint):
        constraint_at(w, i).state = w.saved.constraints[w.scratch.island_constraints[i]].state
