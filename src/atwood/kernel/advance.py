"""Takes one island through a macro step, interval by interval: attempt, judge, and commit or undo.

`attempt` moves the island and writes what it finds in `island.trial`. `judge` turns that into one verdict, and pays
for any bisection. `commit` does whatever happens at an instant.

A new kind of event is found in `events.py`, which sets `trial.event` so that it is located. `commit` tests for it
again, and acts. The conditions that a scene itself states are watched between macro steps, in `summaries/`.
"""

import math

from atwood.kernel.accuracy import is_exact, learn_scale, measure_motion
from atwood.kernel.breaking import break_loose, break_overloaded
from atwood.kernel.controller import (
    bisect,
    close_controller,
    is_shortest,
    move_on,
    open_controller,
    pay_to_bisect,
    plan_interval,
    shorten,
    weigh_work,
)
from atwood.kernel.copies import keep, undo
from atwood.kernel.declare import kernel, small
from atwood.kernel.enclosure import bound_unseen
from atwood.kernel.events import find_events, has_new_support
from atwood.kernel.extrapolation import extrapolate
from atwood.kernel.impacts import has_arrivals, resolve_impacts
from atwood.kernel.implicit import leave_implicit
from atwood.kernel.infeasible import (
    AT_LOCK,
    diagnose_failure,
    find_jumper,
    has_only_equalities,
    refuse_dead_point,
    refuse_singularity,
)
from atwood.kernel.jacobians import is_implicit
from atwood.kernel.landings import drift_to_landing
from atwood.kernel.limits import CHATTER, CREDIT, ROUNDS_PER_LANDING
from atwood.kernel.machines import creep, update_machines
from atwood.kernel.paths import drive_island, first_driven
from atwood.kernel.rattle import kick
from atwood.kernel.records import NOTHING
from atwood.kernel.report import fail, is_overdrawn, note_lapse
from atwood.kernel.ropes import scale_down
from atwood.kernel.rows import store_warm_start
from atwood.kernel.scratch import Island, Verdict
from atwood.kernel.servos import refuse_jumps
from atwood.kernel.slots import follow_slots
from atwood.kernel.stability import bound_skipped, estimate_error, has_dependent_rows, keep_loads
from atwood.kernel.summaries.instants import note_instant
from atwood.kernel.summaries.records import InstantKind
from atwood.kernel.switches import has_switches, hold_sides, open_switches, restart_shares, unlock_switches
from atwood.kernel.unilateral import refresh_stops
from atwood.kernel.variables import has_variables
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, World, member

SUDDEN = 256.0  # times more closely a jump in a force is located, since its error is of first order in the time
BRINK = 1e-11  # of the time: a formula that fails so soon does fail, and a shorter step might move nothing


@kernel
def advance(w: World, island: Island, begin: float, end: float) -> None:
    """Step an island between two times, in substeps from the macro step's start. It stops early if overdrawn."""
    control = open_controller(w, island, end - begin)
    control.done, control.renewed, control.span, control.bound = begin, begin, end, end
    weigh_work(w, island)
    while control.done < end and w.io.status == Status.DONE and not is_overdrawn(island):
        plan_interval(w, island)
        keep(w, island)
        if has_switches(island):
            open_switches(w, island)
            keep(w, island)  # with the scales that it has widened
        unlocated = w.state.progress.lapses.landings.count
        attempt(w, island)
        verdict = judge(w, island)
        if verdict == Verdict.ACCEPT:
            commit(w, island)
            move_on(w, island)
            continue
        undo(w, island)
        w.state.progress.lapses.landings.count = unlocated  # nothing was let through
        if verdict == Verdict.SHORTEN:
            shorten(w, island)
        elif verdict == Verdict.BISECT:
            bisect(control, island.trial.event and island.trial.solved)
            if island.trial.corner > 0.0 and island.trial.unseen > 1.0:
                control.bound = control.corner = control.done + island.trial.corner * (control.end - control.done)
        elif verdict == Verdict.IMPACT:
            take_speed_jump(w, island)
    close_controller(w, island)


@small
def attempt(w: World, island: Island) -> None:
    """Cross the interval in one step. Where that is smooth and not exact, extrapolate, which measures the error."""
    trial = island.trial
    trial.stiffness, trial.flips = 1.0, False
    take_step(w, island)
    if not may_extrapolate(w, island):
        estimate_error(w, island)
    elif not is_exact(w, island) or has_variables(island):
        is_smooth = extrapolate(w, island)
        if is_smooth and (trial.error <= 1.0 or trial.flips):
            examine(w, island)
        elif is_smooth and trial.stalled:  # near a singular position that is round-off, and closing in loses the branch
            is_smooth = not has_dependent_rows(w, island)
        if not is_smooth or trial.event or trial.unseen > 1.0:  # the one step is what may have to stand
            event, sudden, unseen, by_state = trial.event, trial.sudden, trial.unseen, trial.by_state
            undo(w, island)
            restart_shares(w, island)
            take_step(w, island)
            trial.event, trial.sudden, trial.unseen, trial.by_state = event, sudden, unseen, by_state
            estimate_error(w, island)


@kernel
def take_step(w: World, island: Island) -> None:
    """One RATTLE step across the interval, cut short at a landing."""
    trial = island.trial
    trial.rows, trial.error, trial.residual = 1, 0.0, 0.0
    trial.solved = drift_to_landing(w, island)
    store_warm_start(w, island, not island.is_short)
    trial.jumper = find_jumper(w, island) if island.has_drivers else NOTHING
    if island.has_loads:
        keep_loads(w, island)
    creep(w, island)
    refresh_stops(w, island)
    trial.solved = kick(w, island, not island.is_short) and trial.solved
    measure_motion(w, island)
    examine(w, island)


@small
def may_extrapolate(w: World, island: Island) -> bool:
    """Whether the step can be extrapolated. Within the heap's ticks that is worth it only for formulas."""
    trial = island.trial
    if island.has_ropes or (island.coupled and not (w.model.research or island.has_formulas or island.has_drivers)):
        return False
    if island.is_short and island.eventful and not island.nonlinear:  # so short a step cannot tell sticking from slip
        return False
    return trial.solved and not trial.event and trial.unseen <= 1.0 and not has_new_support(w, island)


@small
def examine(w: World, island: Island) -> None:
    """Look for what the step may have missed. Sets the trial's `unseen`, `event` and `breaks`."""
    if has_switches(island):
        unlock_switches(w, island)
    bound_unseen(w, island)
    bound_skipped(w, island)
    find_events(w, island)


@kernel
def judge(w: World, island: Island) -> Verdict:
    """Where a budget has run out, the interval is accepted as it is, and that is noted as a lapse."""
    trial, control, may_shrink = island.trial, island.control, not is_shortest(w, island)
    if w.io.status == Status.BAD_FORMULA and has_switches(island) and not control.unlocked:
        w.io.status, control.unlocked = Status.DONE, True
        return Verdict.REPEAT
    if w.io.status == Status.BAD_FORMULA and may_shrink and island.h > BRINK * abs(island.time):
        w.io.status = Status.DONE  # the motion may never reach that state
        return Verdict.BISECT
    if is_implicit(island) and (trial.rows == 0 or trial.landed or has_arrivals(w, island)):
        leave_implicit(island)  # what is not smooth may start a vibration
        return Verdict.REPEAT
    if not trial.solved:  # any closer to a dead point, and round-off could carry the linkage past it
        refuse_dead_point(w, island, AT_LOCK)
    if trial.unseen > 1.0 and may_shrink:
        if not trial.by_state or pay_to_bisect(control, trial.unseen):
            return Verdict.BISECT
        return chatter(w, island)
    if control.end - control.done > trial.longest and may_shrink:
        return Verdict.SHORTEN
    if not trial.error <= 1.0 and not trial.speed_jumps:
        if may_shrink:
            return Verdict.SHORTEN
        refuse_singularity(w, island)
    if trial.speed_jumps and control.last_jump != control.done:
        if trial.jumper != NOTHING:
            fail(w, Status.JUMPED, trial.jumper, NOTHING)
        refuse_jumps(w, island)
        control.last_jump = control.done
        return Verdict.IMPACT
    coarseness = (control.end - control.done) / control.resolution
    if not trial.solved:
        # Friction may fail in an interval of any length. Joints alone fail only at a position that they cannot pass.
        is_worth = coarseness > 1.0 and control.debt < CREDIT
        may_retry = is_worth if has_only_equalities(w, island) else control.failures > 0
        if may_shrink and may_retry and pay_to_bisect(control, 2.0):
            control.failures -= 1
            return Verdict.BISECT
        diagnose_failure(w, island)
    may_shrink = may_shrink and control.end - control.done > control.faintest
    if trial.event and coarseness * (SUDDEN if trial.sudden and w.model.research else 1.0) > 1.0 and may_shrink:
        if pay_to_bisect(control, max(coarseness, 1.0)):
            return Verdict.BISECT
        if trial.sudden and not trial.breaks:
            return chatter(w, island)
        if coarseness > 1.0:
            note_lapse(w, w.state.progress.lapses.changes, island)
    return Verdict.ACCEPT


@small
def chatter(w: World, island: Island) -> Verdict:
    """Follow in short, fixed intervals a switch that flips faster than the motion can earn its location."""
    if island.control.end - island.control.done > CHATTER:
        island.trial.unseen = math.inf
        return Verdict.SHORTEN
    note_lapse(w, w.state.progress.lapses.chatter, island)
    return Verdict.ACCEPT


@kernel
def commit(w: World, island: Island) -> None:
    """Learn from the interval, then act on the events at its end: cables and gears, breaks, and impacts."""
    control = island.control
    runaway = add_travel(w, island)
    if runaway != NOTHING:
        fail(w, Status.DIVERGED, runaway, NOTHING)
    learn_scale(w, island)
    if island.has_ropes and not island.is_short:
        scale_down(w, island)
    control.landings -= island.trial.landed
    if w.watch.records_instants and is_instant(w, island):
        note_instant(w, control.done, control.end, InstantKind.CHANGE)
    elif island.has_ropes and w.model.research and control.end < control.span:
        note_instant(w, control.done, control.end, InstantKind.ROPE)
    follow_slots(w, island)
    velocity_jump = update_machines(w, island)
    if island.trial.breaks:
        hold_sides(w, island)
        break_overloaded(w, island)
        break_loose(w, island)
    if velocity_jump or has_arrivals(w, island):
        rounds = resolve_impacts(w, island, velocity_jump, ROUNDS_PER_LANDING * max(control.landings, 0))
        control.landings -= rounds // ROUNDS_PER_LANDING
        w.state.progress.impacts += rounds > 0
    w.state.progress.events += island.trial.event
    w.state.progress.unmeasured += island.trial.rows == 0


@small
def is_instant(w: World, island: Island) -> bool:
    """Whether the interval was shortened for a formula's switch, corner or pulse, or holds a change of contact."""
    trial, control = island.trial, island.control
    is_bisected = control.end == control.bound and control.bracket > 0.0
    is_sharp = trial.unseen > 0.0 or trial.by_state or trial.rows > 2
    if island.nonlinear and (control.rejected or (is_bisected and is_sharp) or control.end == control.corner):
        return True
    return w.model.research and not island.has_ropes and (trial.event or has_new_support(w, island))


@kernel
def take_speed_jump(w: World, island: Island) -> None:
    """A jump in a driven speed is an impact, with the speeds from just after it."""
    drive_island(w, island, island.end_time)
    for i in range(first_driven(island), island.end_member):
        now, start = member(w, i).now, member(w, i).start
        now.position, now.rotor, now.angle = start.position, start.rotor, start.angle
    resolve_impacts(w, island, True, ROUNDS_PER_LANDING * max(island.control.landings, 0))


@kernel
def add_travel(w: World, island: Island) -> int:
    """Add the interval to the bound on how far each outline has moved. Returns a body that has diverged, if any has."""
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        speed = length(body.mean_velocity) + length(body.mean_velocity - body.start.velocity)
        spin = abs(body.mean_spin) + abs(body.mean_spin - body.start.spin)
        body.travel += island.h * (speed + body.max_extent * spin)
        if not math.isfinite(body.travel + length(body.now.velocity) + length(body.now.position) + body.now.spin):
            return w.scratch.members[i]
    return NOTHING
