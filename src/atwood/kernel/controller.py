"""The step-size controller: how long an island's next interval is, and the budget that pays for locating events.

Lengths and times are in substeps, from the start of the macro step.
"""

import math

from atwood.kernel.collide.contacts import constraint_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.extrapolation import most_rows, order_of
from atwood.kernel.heaps.survey import fits_heap
from atwood.kernel.implicit import GAIN, leave_implicit, try_implicit
from atwood.kernel.limits import (
    CABLE_COARSENESS,
    CHATTER,
    COLLAPSE,
    CREDIT,
    CROWD,
    EARNINGS,
    FINE,
    MAX_EARNINGS,
    MAX_LANDINGS,
    MIN_EARNINGS,
    MIN_HEAP,
    MIN_LANDINGS,
    RATTLING,
    RESEARCH_WORK,
    ROUND_OFF,
    SANDBOX_FINE,
    SANDBOX_WORK,
    SHORTEST_TIME,
    SPARE_STEPS,
    TUMBLE,
    WORK,
)
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING, ROLLING
from atwood.kernel.report import fail, time_at
from atwood.kernel.scratch import Controller, Island
from atwood.kernel.switches import has_switches
from atwood.kernel.unilateral import is_on_rope
from atwood.kernel.vectors import clamp
from atwood.kernel.world import Status, World, member

FEW = 8  # contacts, which research mode can always afford
DISTANT = 0.1  # of the size
DISTANT_WORK = 1.0  # what such a contact counts for in the macro step's budget, in each interval that is cut short
AIM = 0.4  # of the tolerance
SAFETY = 0.8  # of the length that formulas allow
MAX_GROWTH, MAX_SHRINKING = 4.0, 16.0
CALM = 240.0  # intervals that a plan waits to double while its error is only estimated
MAX_FAILURES = 4  # bisections for failed solves, in one macro step: after those the best pass is taken
FAINT = 1 / 64  # of the usual interval: the most to which a slip that short steps cannot show is located
VISIBLE = 1e-4  # rad
SHORT_WORK = 1 / 16  # what an interval that is cut short counts for in the macro step's budget
CHATTER_SPEED = 1e-2  # sizes a second: a slower motion between a switch and a stop earns nothing
EARNED_BY_RADIAN = 4.0  # substeps' worth


@kernel
def open_controller(w: World, island: Island, span: float) -> Controller:
    """Start from what the bodies remember, since islands come and go."""
    control, rows = island.control, 1 + island.end_joint - island.first_constraint
    for i in range(island.first_contact, island.end_contact):
        rows += 3 if w.state.contacts[w.scratch.island_contacts[i]].touching else 0
    control.span, control.longest = span, 1.0 if island.eventful else max(w.state.progress.span, 1.0)
    control.planned, control.calm, control.debt, control.crowded = control.longest, CALM, 0.0, rows > CROWD
    control.work, control.weight, control.distant = 0.0, 0.0, 0
    control.explicit, control.explicit_run = 0.0 if island.end_node == island.first_node else control.longest, 0
    for i in range(island.first_member, first_driven(island)):
        state = member(w, i).state
        control.explicit = min(control.explicit, state.explicit)
        control.explicit_run = max(control.explicit_run, state.explicit_run)
        control.planned = min(control.planned, state.interval) if state.interval > 0.0 else control.planned
        control.calm, control.debt = min(control.calm, state.calm), max(control.debt, state.debt)
    control.earnings = clamp(EARNINGS / (rows * rows), MIN_EARNINGS, MAX_EARNINGS)
    control.credit = RATTLING if w.model.research and not (control.crowded or island.has_ropes) else CREDIT
    control.debt = max(min(control.debt, control.credit) - control.earnings * span, 0.0)
    control.done, control.bound, control.bracket, control.last_jump = 0.0, span, 0.0, -1.0
    control.landings, control.failures = max(min(WORK // rows, MAX_LANDINGS), MIN_LANDINGS), MAX_FAILURES
    control.intervals, control.eigenvalue_bound, control.corner, control.unlocked = 0, 0.0, 0.0, False
    control.rejected, control.most_landings, control.renewed, control.faintest = False, control.landings, 0.0, 0.0
    return control


@kernel
def weigh_work(w: World, island: Island) -> None:
    """Say what a Newton step counts for. That is nothing where the heap has no faster way, or where all is small.

    Also count the contacts that a shorter macro step would spare the island.
    """
    control, close, curved, on_ropes = island.control, 0, 0, 0
    is_few = first_driven(island) - island.first_member < MIN_HEAP  # are no crowd, though near many pieces of a curve
    for i in range(island.first_contact, island.end_contact):
        contact = w.state.contacts[w.scratch.island_contacts[i]]
        if is_on_rope(w, constraint_of(w, w.scratch.island_contacts[i], ROLLING)):
            on_ropes += contact.touching
        elif contact.separation > DISTANT * contact.size:
            control.distant += 1
        elif is_few and (w.model.shapes[contact.a].curved or w.model.shapes[contact.b].curved):
            curved += 1
        else:
            close += 1
    if w.model.research:
        weight = close - FEW
    elif close + curved + on_ropes > 0 or not (island.has_ropes or island.has_meshes or island.first_cable != NOTHING):
        rows = 3 * (close + on_ropes) + island.end_joint - island.first_constraint
        weight = max(rows - 3 * FEW, 1 if curved > 0 else rows // 2 if close > 0 else 0)
    else:
        weight = 0
    for i in range(island.first_member, first_driven(island) if weight > 0 else 0):
        weight = weight if fits_heap(member(w, i)) and not member(w, i).state.heaped else 0
    share = max(w.state.progress.span, 1 / 16)
    budget = RESEARCH_WORK * share + SPARE_STEPS * weight if w.model.research else SANDBOX_WORK * share
    control.weight = weight / budget if weight > 0 else 0.0


@small
def close_controller(w: World, island: Island) -> None:
    """Leave the plan and the debt with the bodies, for the next macro step."""
    control = island.control
    w.scratch.most_intervals = max(w.scratch.most_intervals, control.intervals)
    for i in range(island.first_member, first_driven(island)):
        state = member(w, i).state
        state.explicit, state.explicit_run = control.explicit, control.explicit_run
        state.interval, state.calm, state.debt = control.planned, control.calm, control.debt


@small
def plan_interval(w: World, island: Island) -> None:
    """Divide what is left of the macro step equally, and keep within a bisection's bound. Sets `end`."""
    control, spin = island.control, 0.0
    for i in range(island.first_member, island.end_member if island.end_contact > island.first_contact else 0):
        body = member(w, i)  # the time of impact takes corners to move nearly straight
        spin = max(spin, abs(body.now.spin) if body.max_extent > 0.0 else 0.0)
    control.usual, left = min(control.planned, TUMBLE / (spin * w.model.substep)), control.span - control.done
    count = -(-left / control.usual * (1.0 - 1e-9) // 1.0)  # a float, as it may exceed any integer
    control.end = min(control.done + left / count if count > 1.0 else control.span, control.bound)
    # A step across an event errs as the square of its length, hence the root. By default the share is 6e-5.
    fine = min(w.model.tolerance, FINE if w.model.research else SANDBOX_FINE)
    elapsed = abs(time_at(w, control.span)) / w.model.substep  # a whole run may be far shorter than an interval
    control.resolution = 6.0 * math.sqrt(fine) * min(control.usual, max(control.span, elapsed))
    control.resolution *= CABLE_COARSENESS if island.has_capstans else 1.0


@small
def is_shortest(w: World, island: Island) -> bool:
    """Whether the clock has no digits left to halve the interval. Only formulas of time read the whole clock."""
    control = island.control
    clock = abs(island.time) / w.model.substep if island.timed else w.state.progress.fraction
    return control.end - control.done <= 4.0 * ROUND_OFF * (clock + control.done) + SHORTEST_TIME / w.model.substep


@small
def pay_to_bisect(control: Controller, ratio: float) -> bool:
    """Pay for one bisection, if there is credit for all that it takes to shrink the interval by this ratio."""
    if control.debt + math.log2(min(ratio, 1e12)) > control.credit:
        return False
    control.debt += 1.0
    return True


@small
def bisect(control: Controller, has_event: bool) -> None:
    """Try the first half, and then the rest. The plan stays, as what lies in the bracket is soon passed."""
    control.bracket, control.bound = control.end, 0.5 * (control.done + control.end)
    control.has_event, control.flagged = has_event, control.end - control.done


@small
def fitting_length(island: Island) -> float:
    """The length at which the trial's error would be on its aim."""
    trial, control = island.trial, island.control
    return (control.end - control.done) * math.pow(AIM / trial.error, 1.0 / order_of(island, trial.rows))


@small
def rounded(length: float) -> float:
    """Down, to one of eight lengths in an octave. Scenes that differ only by round-off then take the same steps."""
    return math.pow(2.0, (8.0 * math.log2(length) + 1e-9) // 1.0 / 8.0)


@kernel
def shorten(w: World, island: Island) -> None:
    """Plan shorter intervals, after a trial whose error was too large."""
    control = island.control
    tried, fitting = control.end - control.done, min(fitting_length(island), SAFETY * island.trial.longest)
    fitting = CHATTER if island.trial.unseen > 1.0 else fitting
    control.planned = rounded(min(fitting, 0.7 * tried) if fitting > tried / MAX_SHRINKING else tried / MAX_SHRINKING)
    control.calm, control.eigenvalue_bound, control.rejected = 0.0, 0.0, True
    if control.planned < GAIN * control.explicit:
        leave_implicit(island)
        control.rejected = False


@kernel
def move_on(w: World, island: Island) -> None:
    """Pass an accepted interval, and plan the next. Asks for a shorter macro step if this one has held too many."""
    control = island.control
    is_cut = island.trial.landed or control.end == control.bound < control.span
    control.planned = min(next_length(w, island, is_cut), control.planned if control.rejected else control.longest)
    if SAFETY * island.trial.longest < control.planned and not is_cut:
        control.planned = rounded(SAFETY * island.trial.longest)
    control.done, control.rejected, control.unlocked = control.end, False, False
    if control.planned < GAIN * control.explicit:
        leave_implicit(island)
    elif w.model.research and not is_cut:
        try_implicit(island)
    narrow_bracket(island)
    renew_budgets(w, island)
    # Events have budgets of their own, but a formula may be bisected without end.
    control.intervals += 1.0 if not is_cut else SHORT_WORK if island.nonlinear or island.attracts else 0.0
    control.intervals += DISTANT_WORK * max(control.distant - FEW, 0) if island.trial.landed else 0.0
    is_busy = w.scratch.is_bounded and control.intervals > w.scratch.interval_budget
    if is_busy and control.done < control.span and w.io.status == Status.DONE:
        fail(w, Status.BUSY, w.scratch.members[island.first_member], NOTHING)
        w.scratch.reached = control.done


@small
def next_length(w: World, island: Island, is_cut: bool) -> float:
    """An interval that was cut short says little of how much longer the next may be."""
    trial, control = island.trial, island.control
    if trial.rows == 0:
        return 2.0 * control.planned if not is_cut and has_calmed(island) else control.planned
    if trial.error == 0.0:
        return control.planned * (1.0 if is_cut else MAX_GROWTH)
    if trial.rows == most_rows(w, island):
        return rounded(min(fitting_length(island), MAX_GROWTH * control.planned))
    worthwhile = fitting_length(island) * (trial.rows + 2) / trial.rows  # one more row costs this much more
    return max(rounded(min(worthwhile, MAX_GROWTH * (control.end - control.done))), control.planned)


@small
def narrow_bracket(island: Island) -> None:
    """Bound the next interval by what is left of a bisection's bracket. An event is known to lie there, so halve it."""
    control = island.control
    rest = 0.0 if island.trial.event else control.bracket - control.done
    if island.trial.event:
        control.faintest = 0.0
    elif rest <= 0.0 < control.bracket and control.has_event:  # it has not been found, and would be sought again
        wider = min(2.0 * control.flagged, 8.0 * max(control.faintest, control.resolution))
        control.faintest = min(wider, FAINT * control.usual)
    if rest <= 0.0:
        control.bracket, control.bound = 0.0, control.span
    else:
        control.bound = (
            control.done + 0.5 * rest if control.has_event and rest > control.resolution else control.bracket
        )


@small
def renew_budgets(w: World, island: Island) -> None:
    """Budgets are for what never ends. Smooth motion earns bisections, and impacts that advance the time go on."""
    trial, control = island.trial, island.control
    chatters = has_switches(island) and island.eventful and trial.speed < CHATTER_SPEED * island.size
    if trial.rows > 1 and not chatters:
        # Between the switches of a formula any visible motion earns in full, since only a sliding mode has none.
        earned = max(EARNED_BY_RADIAN * trial.phase, 1.0 if island.nonlinear and trial.phase > VISIBLE else 0.0)
        control.debt = max(control.debt - control.earnings * earned, 0.0)
    if control.landings <= 0 and w.model.research and not control.crowded and control.done - control.renewed > COLLAPSE:
        control.landings, control.renewed = control.most_landings, control.done
        control.intervals += SHORT_WORK * control.most_landings


@small
def has_calmed(island: Island) -> bool:
    """Without extrapolation, each change of length shifts the energy a little. So wait, the less the calmer it is."""
    control = island.control
    spare = 0.5 * fitting_length(island) / control.planned
    control.calm = control.calm + min(spare * spare, CALM / 4.0) if spare > 1.0 else 0.0
    if control.calm < CALM:
        return False
    control.calm = 0.0
    return True
