"""Steps the variables that have a rate, by the implicit midpoint rule, in halves on either side of the bodies' step.

    before:  m = s0 + (h/2) r(q0, v0, m)        after:  s1 = m + (h/2) r(q1, v1, m)

Forces read m. The whole is symmetric in time as RATTLE is, so the same tableau raises its order and measures its error.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.forces import solve_forces_in_step
from atwood.kernel.jacobians import duration_of, is_implicit
from atwood.kernel.noise import ROUNDING, noise_of_formula
from atwood.kernel.paths import drive_island, first_driven, move
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.tape import evaluate, run
from atwood.kernel.variables import range_of_variable
from atwood.kernel.vectors import scaled
from atwood.kernel.world import World, member

MAX_SWEEPS = 30
SETTLED = 1e-4  # of the tolerance
STEADY = 0.01  # sweeps whose steps change by a lesser share go back and forth across a switch


@small
def find_forces_for_rates(w: World, island: Island) -> None:
    if island.rates_read_forces:
        solve_forces_in_step(w, island)


@kernel
def open_variables(w: World, island: Island) -> None:
    """The half step before the drift, by Newton's method on each variable in turn.

    An implicit step is all of this half. It reads the motion as forecast for its end, or a stiff variable would lag.
    """
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        body.now = body.start
        if is_implicit(island):
            move(body, island.h, body.start.velocity, body.start.spin)
            body.now.velocity = body.start.velocity + scaled(body.state.warm_acceleration, island.h)
            body.now.spin = body.start.spin + island.h * body.state.warm_angular_acceleration
    drive_island(w, island, island.end_time if is_implicit(island) else island.time)
    index, duration = island.first_variable, duration_of(island)
    while index != NOTHING:
        w.state.variables[index].value, index = w.state.variables[index].start, w.state.variables[index].next
    for sweep in range(MAX_SWEEPS):
        find_forces_for_rates(w, island)
        index, settled = island.first_variable, True
        while index != NOTHING:
            variable = w.state.variables[index]
            variable.rate = evaluate(w, variable.formula)
            slope = run(w, variable.formula + 1)
            step = variable.start + duration * variable.rate - variable.value
            step /= 1.0 - duration * slope if -math.inf < slope < 0.0 else 1.0
            least = SETTLED * w.model.tolerance * range_of_variable(variable) + ROUNDING * abs(variable.value)
            if sweep == MAX_SWEEPS - 1 and abs(abs(step) / variable.residual - 1.0) < STEADY:
                island.trial.flips = island.trial.flips or abs(step) > least / SETTLED
            variable.value, variable.residual, index = variable.value + step, abs(step), variable.next
            settled = settled and abs(step) <= least
        if settled:
            return


@small
def lead_speeds(w: World, island: Island, ahead: bool) -> None:
    """Carry the variables that set a motor's speed to the end of the step, for the kick; or bring them back."""
    index = island.first_variable
    while index != NOTHING:
        variable = w.state.variables[index]
        if variable.sets_speed and ahead:
            variable.end, variable.value = variable.value, variable.value + 0.5 * island.h * variable.rate
        elif variable.sets_speed:
            variable.value = variable.end
        index = variable.next


@kernel
def close_variables(w: World, island: Island) -> None:
    """The half step after the kick. An implicit step has none."""
    find_forces_for_rates(w, island)
    index = island.first_variable
    while index != NOTHING:
        variable = w.state.variables[index]
        rate = evaluate(w, variable.formula)
        variable.curving, variable.rate = (rate - variable.rate) / island.h, rate
        variable.noise, index = noise_of_formula(w, variable.formula), variable.next
    index = island.first_variable
    while index != NOTHING and not is_implicit(island):
        variable = w.state.variables[index]
        variable.value, index = variable.value + 0.5 * island.h * variable.rate, variable.next
