"""Decides which side of each switch the motion is on. A switch compares two values, and s is their difference.

Away from zero, that is the sign of s. At zero, which round-off blurs, it follows from ds/dt. The motion may leave to a
side. It may rest, as a block's speed does once friction has stopped it. Or both sides may drive it back, as in a
thermostat with no gap. It then slides, and the two sides are mixed in the shares that keep ds/dt at zero (Filippov).
Each step takes the shares of its start, so it is of first order, and is extrapolated as such.

A step reads formulas beside the true path, and so could meet a switch that the path does not. So each is locked while
the steps are taken. Afterwards those that were away from zero act as written, for `enclosure.py` to find any crossing.
"""

import math

from atwood.kernel.accuracy import size_of, usual_time
from atwood.kernel.declare import kernel, small
from atwood.kernel.forces import solve_forces_in_step
from atwood.kernel.instructions import AS_WRITTEN, AT_ZERO, Side, Switch
from atwood.kernel.noise import MEMORY, band_of_formula
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.tape import run
from atwood.kernel.world import World, member

RETURN = 0.25  # the share of s that is taken back in an interval, so that errors do not add up and leave the band
SETTLED, SAME = 1e-12, 1e-9  # changes of a share: one that ends a search, and one that is no event
MAX_STEPS, MAX_SWEEPS = 30, 100
REACH = 0.01  # of an interval: what a switch could give in this time counts as its range
MARGIN = 2.0  # times its bands, by which an interval's end must have changed sides, so that the next start agrees


@small
def has_switches(island: Island) -> bool:
    return island.first_switch != NOTHING


@kernel
def open_switches(w: World, island: Island) -> None:
    """Start an interval, and lock the switches. While a bisection closes in on one, the motion is not there yet."""
    index, island.on_switch = island.first_switch, False
    interval = usual_time(w, island)
    find_sides(w, island, RETURN / interval, island.control.bracket == 0.0)
    if island.eventful and break_loose_from_rest(w, island):
        find_sides(w, island, RETURN / interval, island.control.bracket == 0.0)
    while index != NOTHING:
        switch = w.model.switches[index]
        switch.was_near, switch.first_side, switch.first_share = switch.is_near, switch.side, switch.share
        island.on_switch = island.on_switch or switch.side == Side.SLIDING
        if switch.side < Side.RESTING:
            switch.first_share = AS_WRITTEN if island.control.unlocked else share_on(switch.side)
        elif switch.may_slide:
            widen_ranges(w, island, switch, REACH * interval)
        index = switch.next
    restart_shares(w, island)


@kernel
def break_loose_from_rest(w: World, island: Island) -> bool:
    """Let static friction give way under the forces of rest, before a switch on the speed changes them."""
    index, has_slipped = island.first_switch, False
    while index != NOTHING:
        switch = w.model.switches[index]
        if switch.is_near and switch.reads_forces and switch.side < Side.RESTING:
            share, island.has_forces = switch.share, False
            rate_at(w, island, switch, AT_ZERO)
            for i in range(island.first_constraint_row, island.end_row):
                row = w.scratch.rows[i]
                constraint = w.state.constraints[row.constraint]
                if row.slip != 0 and constraint.state.slip == 0 and constraint.kinetic_friction != constraint.friction:
                    constraint.state.slip, constraint.state.at_bound, has_slipped = row.slip, row.at_bound, True
            switch.share = share
        index = switch.next
    return has_slipped


@small
def share_on(side: Side) -> float:
    return 1.0 if side == Side.ABOVE else 0.0


@kernel
def find_sides(w: World, island: Island, return_rate: float, may_arrive: bool) -> None:
    """For the present state alone. One that the motion only crosses, or has not yet left, is read as written."""
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        difference = run(w, switch.formula)
        switch.band, switch.target = band_of_formula(w, switch.formula, island.eventful), -return_rate * difference
        place(switch, difference, abs(difference) <= switch.band and (may_arrive or switch.was_near))
        index = switch.next
    sweep_switches(w, island, False, False)
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        if switch.is_near and switch.side < Side.RESTING:
            difference = run(w, switch.formula)
            if difference == 0.0:
                switch.share = AS_WRITTEN
            elif not switch.may_slide:
                place(switch, difference, False)
        index = switch.next


@small
def place(switch: Switch, difference: float, is_near: bool) -> None:
    switch.is_near, switch.side = is_near, Side.ABOVE if difference > 0.0 else Side.BELOW
    switch.share = AT_ZERO if is_near else AS_WRITTEN


@kernel
def has_changed_sides(w: World, island: Island) -> bool:
    """At the end of an interval. One that slid or rested may have left its band by the error of a single step."""
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        difference = run(w, switch.formula)
        is_near = switch.first_side >= Side.RESTING or MARGIN * abs(difference) <= switch.band
        place(switch, difference, is_near or (switch.was_near and abs(difference) <= switch.band))
        index = switch.next
    sweep_switches(w, island, False, True)
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        is_held = switch.first_side == Side.SLIDING and switch.side == Side.RESTING
        differs = switch.side != switch.first_side and abs(switch.share - switch.first_share) > SAME
        if (switch.was_near or switch.side == Side.RESTING) and differs and not is_held:
            return True
        index = switch.next
    return False


@kernel
def sweep_switches(w: World, island: Island, within_step: bool, at_end: bool) -> None:
    """Settle those at zero in turn, until none changes (Gauss-Seidel). Within a step, only those that slide."""
    island.has_forces = False
    for _ in range(MAX_SWEEPS):
        index, change, count = island.first_switch, 0.0, 0
        while index != NOTHING:
            switch = w.model.switches[index]
            before, index = switch.share, switch.next
            if switch.first_side == Side.SLIDING if within_step else switch.is_near:
                if within_step:
                    find_share(w, island, switch)
                else:
                    margin = MARGIN if switch.first_side == Side.RESTING else 1.0 / MARGIN
                    find_side(w, island, switch, margin if at_end else 1.0)
                change, count = max(change, abs(switch.share - before)), count + 1
        if count <= 1 or change <= 10.0 * SETTLED:
            return


@kernel
def find_side(w: World, island: Island, switch: Switch, margin: float) -> None:
    """Of one that is at zero. A rate counts only if it is more than noise, and would soon take s out of its band."""
    rate, age = rate_at(w, island, switch, AT_ZERO), w.state.bodies[switch.body].state.age
    soon = age if 0.0 < age < MEMORY * w.model.substep else MEMORY * w.model.substep
    least = max(band_of_formula(w, switch.formula + 1, False), switch.band / soon)
    is_still = not abs(rate) > margin * least
    must_return = not is_still or abs(rate - switch.target) > margin * least
    if not (switch.may_slide and must_return and find_share(w, island, switch) > least):
        switch.side = Side.RESTING if is_still else Side.ABOVE if rate > 0.0 else Side.BELOW
        give_share(island, switch, AT_ZERO if is_still else share_on(switch.side))


@kernel
def find_share(w: World, island: Island, switch: Switch) -> float:
    """By the Illinois method, whose first step is exact unless the share changes what sticks or touches.

    Returns how much ds/dt falls from below the switch to above it.
    """
    last, at_last = 0.0, rate_at(w, island, switch, 0.0) - switch.target
    new, at_new = 1.0, rate_at(w, island, switch, 1.0) - switch.target
    switch.side = Side.BELOW if not at_last > 0.0 else Side.ABOVE if not at_new < 0.0 else Side.SLIDING
    jump = at_last - at_new
    give_share(island, switch, share_on(switch.side))
    for _ in range(MAX_STEPS if switch.side == Side.SLIDING else 0):
        share = new - at_new * (new - last) / (at_new - at_last)
        at_share = rate_at(w, island, switch, share) - switch.target
        if not (abs(at_share) > SETTLED * jump and abs(share - new) > SETTLED):
            break
        last, at_last = (new, at_new) if at_share * at_new < 0.0 else (last, 0.5 * at_last)
        new, at_new = share, at_share
    return jump


@small
def give_share(island: Island, switch: Switch, share: float) -> None:
    island.has_forces, switch.share = island.has_forces and share == switch.share, share


@kernel
def rate_at(w: World, island: Island, switch: Switch, share: float) -> float:
    """Give a switch a share, and return ds/dt. A side that has no value here is no fault, but has no rate."""
    give_share(island, switch, share)
    status = w.io.status
    if switch.reads_forces and not island.has_forces:
        solve_forces_in_step(w, island)
        island.has_forces = w.io.status == status
    rate, w.io.status = run(w, switch.formula + 1) if w.io.status == status else math.nan, status
    return rate


@kernel
def widen_ranges(w: World, island: Island, switch: Switch, time: float) -> None:
    """What a switch has held still from the start has no range of its own to measure errors against."""
    for side in (0.0, 1.0):
        switch.share, index, status = side, island.first_variable, w.io.status
        if switch.reads_forces or island.rates_read_forces:
            solve_forces_in_step(w, island)
        w.io.status = status  # a side need have no value at zero
        for i in range(island.first_member, first_driven(island) if switch.reads_forces else 0):
            body = member(w, i)
            reach = time * size_of(body, body.acceleration, body.angular_acceleration)
            if body.state.age == 0.0:  # or the first interval's average would replace it
                body.state.average_velocity, body.state.average_spin = body.now.velocity, body.now.spin
            body.state.variation, body.state.age = max(body.state.variation, reach), max(body.state.age, time / REACH)
        while index != NOTHING:
            variable = w.state.variables[index]
            reach = time * abs(run(w, variable.formula))
            variable.high = max(variable.high, variable.low + reach) if math.isfinite(reach) else variable.high
            index = variable.next
    switch.share = switch.first_share


@kernel
def restart_shares(w: World, island: Island) -> None:
    """Give the switches their shares from the start of the interval."""
    index = island.first_switch
    while index != NOTHING:
        w.model.switches[index].share, index = w.model.switches[index].first_share, w.model.switches[index].next


@small
def hold_sides(w: World, island: Island) -> None:
    """Give the present state the sides of the interval, and the shares that go with them."""
    restart_shares(w, island)
    sweep_switches(w, island, True, False)


@kernel
def unlock_switches(w: World, island: Island) -> None:
    index = island.first_switch
    while index != NOTHING:
        switch = w.model.switches[index]
        switch.share, index = switch.share if switch.was_near else AS_WRITTEN, switch.next
