"""The error of the variables that have a rate. They have no speed to be compared with, so each has its own range."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.instructions import Variable
from atwood.kernel.limits import TINY
from atwood.kernel.noise import ROUNDING
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.tape import run
from atwood.kernel.world import World

# Of a substep, or a shorter span: what a variable would gain in this time counts as its range, so it can leave rest.
BRIEFEST = 1e-6
FORESIGHT = 100.0  # substeps: the same, where the error is only estimated


@small
def has_variables(island: Island) -> bool:
    return island.first_variable != NOTHING


@small
def range_of_variable(variable: Variable) -> float:
    return max(variable.high, variable.value) - min(variable.low, variable.value)


@small
def restart_variables(w: World, island: Island) -> None:
    """Start the next step from where the last one ended."""
    index = island.first_variable
    while index != NOTHING:
        w.state.variables[index].start, index = w.state.variables[index].value, w.state.variables[index].next


@kernel
def extrapolate_variables(w: World, island: Island, row: int, power: float) -> float:
    """Add the present values to their tableaus, whose errors are series in this power of the step.

    Leaves each at its best value, and returns the largest last correction, as a share.
    """
    index, worst, interval = island.first_variable, 0.0, island.h * row
    while index != NOTHING:
        variable, start = w.state.variables[index], w.kept.variables[index].value
        best, correction = variable.value - start, 0.0
        for column in range(row - 1):
            earlier, variable.tableau[column] = variable.tableau[column], best
            correction = (best - earlier) / (math.pow(row / (row - column - 1), power) - 1.0)
            best += correction
        variable.tableau[row - 1], variable.start, variable.value = best, start, start + best
        scale = (
            range_of_variable(variable)
            + abs(best) * BRIEFEST * min(island.control.span, 1.0) * w.model.substep / interval
        )
        noise = ROUNDING * abs(variable.value) + 8.0 * interval * variable.noise + TINY
        share = (abs(correction) + variable.residual) / (scale + noise / w.model.tolerance)
        worst, index = max(worst, share) if math.isfinite(share) else math.inf, variable.next
    return worst


@kernel
def change_of_rates(w: World, island: Island, fraction: float) -> float:
    """The error of one step at most, over this fraction of each variable's range."""
    index, worst = island.first_variable, 0.0
    while index != NOTHING:
        variable = w.state.variables[index]
        own = run(w, variable.formula + 1) * variable.rate  # which the two halves miss, as both read m
        error = 0.5 * island.h * island.h * abs(variable.curving + (own if math.isfinite(own) else 0.0))
        allowed = fraction * (range_of_variable(variable) + FORESIGHT * w.model.substep * abs(variable.rate))
        allowed += ROUNDING * abs(variable.value) + 8.0 * island.h * variable.noise + TINY
        worst, index = max(worst, (error + variable.residual) / allowed), variable.next
    return worst


@kernel
def place_variables(w: World, island: Island, share: float) -> None:
    """Put the variables a share of the way through the interval. That is 0 first, and 1 last."""
    index = island.first_variable
    while index != NOTHING:
        variable = w.state.variables[index]
        variable.end = variable.value if share == 0.0 else variable.end
        sag = 0.5 * share * (1.0 - share) * island.h * island.h * variable.curving
        inner = variable.start + share * (variable.end - variable.start) - sag
        variable.value, index = variable.end if share == 1.0 else inner, variable.next
