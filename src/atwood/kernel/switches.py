"""Sliding modes: the motion along a switch that would otherwise flip without end (Filippov).

A switch compares two values, and s is their difference. The forces and rates on both of its sides may drive s to zero,
as a thermostat with no gap does. They are then mixed, with the share of the positive side that keeps ds/dt at zero
(lowering/sliding.py). Each step takes the share of its start, so it is of first order, and is extrapolated as such.

A step reads formulas beside the true path, and so could meet a switch that the path does not. So the other switches are
locked to their side while the steps are taken. Afterwards they act as written, for `enclosure.py` to find any crossing.
"""

import math

from atwood.kernel.accuracy import size_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.forces import solve_forces_in_step
from atwood.kernel.instructions import AS_WRITTEN, Switch
from atwood.kernel.noise import noise_of_formula, switching_band
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.tape import run
from atwood.kernel.world import World, member

RETURN = 0.25  # the share of s that is taken back in an interval, so that errors do not add up and leave the band
SETTLED, SAME = 1e-12, 1e-9  # changes of a share: one that ends a search, and one that is no event
MAX_STEPS, MAX_SWEEPS = 30, 100
REACH = 0.01  # of an interval: what a switch could give in this time counts as its range


@small
def has_switches(island: Island) -> bool:
    return island.first_switch != NOTHING


@kernel
def open_switches(w: World, island: Island) -> None:
    """Start an interval. While a bisection closes in on a switch, the motion has not reached it yet."""
    interval = island.control.usual * w.model.substep
    find_sliding(w, island, island.control.bracket == 0.0, RETURN / interval)
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        switch.first_share, switch.first_side, index = switch.share, switch.side, switch.next
        if switch.is_on:
            widen_ranges(w, island, switch, REACH * interval)
        elif abs(switch.target) > 0.0 and not island.control.unlocked:
            switch.first_share = 1.0 if switch.target < 0.0 else 0.0
    restart_shares(w, island)


@kernel
def find_sliding(w: World, island: Island, may_begin: bool, return_rate: float) -> None:
    """Find the switches that the present state is on, and their shares."""
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        difference = run(w, switch.formula)
        switch.band, switch.target = noise_of_formula(w, switch.formula, switching_band(w)), -return_rate * difference
        switch.is_on = abs(difference) <= switch.band and (may_begin or switch.is_on)
        switch.share, index = 0.5 if switch.is_on else AS_WRITTEN, switch.next
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        switch.is_on = switch.is_on and excess(w, island, switch, 1.0) < excess(w, island, switch, 0.0)
        switch.share, index = 0.5 if switch.is_on else AS_WRITTEN, switch.next
    island.on_switch = find_shares(w, island)


@kernel
def find_shares(w: World, island: Island) -> bool:
    """Solve for each in turn, until none changes (Gauss-Seidel). Returns whether the motion slides along any."""
    slides = False
    for _ in range(MAX_SWEEPS):
        index, change, count, slides = island.first_switch, 0.0, 0, False
        while index != NOTHING:
            switch = w.model.switches[index]
            if switch.is_on:
                before = switch.share
                find_share(w, island, switch)
                change, count, slides = max(change, abs(switch.share - before)), count + 1, slides or switch.side == 0
            index = switch.next
        if count <= 1 or change <= 10.0 * SETTLED:
            break
    return slides


@kernel
def find_share(w: World, island: Island, switch: Switch) -> None:
    """By the Illinois method. Its first step is exact, unless the share changes what sticks or touches."""
    last, new, at_last, at_new = 0.0, 1.0, excess(w, island, switch, 0.0), excess(w, island, switch, 1.0)
    switch.side = -1 if not at_last > 0.0 else 1 if not at_new < 0.0 else 0
    switch.share, least = 0.0 if switch.side < 0 else 1.0, SETTLED * (at_last - at_new)
    for _ in range(MAX_STEPS if switch.side == 0 else 0):
        share = new - at_new * (new - last) / (at_new - at_last)
        at_share = excess(w, island, switch, share)
        if not (abs(at_share) > least and abs(share - new) > SETTLED):
            return
        last, at_last = (new, at_new) if at_share * at_new < 0.0 else (last, 0.5 * at_last)
        new, at_new = share, at_share


@kernel
def excess(w: World, island: Island, switch: Switch, share: float) -> float:
    """Give a switch a share, and return how much faster than its target s then grows."""
    switch.share, status = share, w.io.status
    if switch.reads_forces:
        solve_forces_in_step(w, island)
    rate = run(w, switch.formula + 1) if w.io.status == status else math.nan
    w.io.status = status  # a side that has no value here is no fault, but cannot be slid on
    return rate - switch.target


@kernel
def widen_ranges(w: World, island: Island, switch: Switch, time: float) -> None:
    """What a switch has held still from the start has no range of its own to measure errors against."""
    for side in (0.0, 1.0):
        switch.share, index = side, island.first_variable
        if switch.reads_forces or island.rates_read_forces:
            solve_forces_in_step(w, island)
        for i in range(island.first_member, first_driven(island) if switch.reads_forces else 0):
            body = member(w, i)
            reach = time * size_of(body, body.acceleration, body.angular_acceleration)
            body.state.variation = max(body.state.variation, reach)
        while index != NOTHING:
            variable = w.state.variables[index]
            reach = time * abs(run(w, variable.formula))
            variable.high, index = max(variable.high, variable.low + reach), variable.next
    switch.share = switch.first_share


@kernel
def has_changed_sides(w: World, island: Island) -> bool:
    """At the end of an interval: whether the motion has left a switch in it, or has turned back to one."""
    find_shares(w, island)
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        if switch.is_on and switch.side != switch.first_side and abs(switch.share - switch.first_share) > SAME:
            return True
        index = switch.next
    return False


@kernel
def restart_shares(w: World, island: Island) -> None:
    """Give the switches their shares from the start of the interval."""
    index = island.first_switch
    while index != NOTHING:
        w.model.switches[index].share, index = w.model.switches[index].first_share, w.model.switches[index].next


@kernel
def unlock_switches(w: World, island: Island) -> None:
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        switch.share, index = switch.share if switch.is_on else AS_WRITTEN, switch.next
