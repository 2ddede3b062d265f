"""Islands at rest are not stepped. Nothing needs waking: what comes near joins the island, which is then awake."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.enclosure import bound_unseen
from atwood.kernel.limits import SLEEP_STEPS, SLEEP_TIME, STUCK
from atwood.kernel.paths import drive_island, first_driven
from atwood.kernel.rattle import speed_of
from atwood.kernel.records import NOTHING, Body
from atwood.kernel.report import time_at
from atwood.kernel.scratch import Island
from atwood.kernel.tape import evaluate
from atwood.kernel.world import World, constraint_at, member


@kernel
def sleep_through(w: World, island: Island, span: float) -> bool:
    """Let an island sleep for a share of the substep, if it can."""
    for i in range(island.first_member, first_driven(island)):
        if not has_rested(w, member(w, i)):
            return False
    if not may_sleep(w, island, span):
        return False
    for i in range(island.first_member, first_driven(island)):
        fall_asleep(w, member(w, i))
    return True


@small
def has_rested(w: World, body: Body) -> bool:
    return body.state.sleep_time >= max(SLEEP_TIME, SLEEP_STEPS * w.model.substep)


@kernel
def may_sleep(w: World, island: Island, span: float) -> bool:
    """Whether nothing drives or loads an island in the macro step."""
    island.time, island.end_time, island.h = time_at(w, 0.0), time_at(w, span), span * w.model.substep
    return not (
        island.first_variable != NOTHING
        or island.attracts
        or island.feedback
        or is_driven(w, island)
        or is_loaded(w, island)
        or may_pulse(w, island)
    )


@small
def fall_asleep(w: World, body: Body) -> None:
    if not body.state.asleep:
        body.now.velocity, body.now.spin, body.state.asleep, w.scratch.all_asleep = 0j, 0.0, True, False
        body.state.warm_acceleration, body.state.warm_angular_acceleration = 0j, 0.0


@small
def is_driven(w: World, island: Island) -> bool:
    """Whether a driven body of the island moves during the macro step."""
    drive_island(w, island, island.end_time)
    for i in range(first_driven(island), island.end_member):
        body, before = member(w, i), w.saved.bodies[w.scratch.members[i]].now
        if body.now.position != before.position or body.now.angle != before.angle:
            return True
        if speed_of(body, body.now) + speed_of(body, before) > 0.0:
            return True
    return False


@small
def is_loaded(w: World, island: Island) -> bool:
    """Whether a force or a motor's speed is anything but zero."""
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if constraint.formula != NOTHING and not constraint.state.broken:
            w.scratch.all_asleep = False
            for time in (island.time, island.end_time):
                w.scratch.time = time
                if evaluate(w, constraint.formula) != 0.0:
                    return True
    return False


@small
def may_pulse(w: World, island: Island) -> bool:
    """Whether a formula that is still at both ends of the macro step may act between them."""
    if not island.nonlinear:
        return False
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        body.start, body.mean_velocity, body.mean_spin = body.now, 0j, 0.0
    island.trial.scale = island.trial.residual = island.trial.speed = 0.0
    island.trial.is_still = False
    island.control.usual = island.control.span = 1.0
    bound_unseen(w, island)
    return island.trial.unseen > 0.0


@small
def count_rest(body: Body, duration: float, threshold: float) -> None:
    """Count how long a body has rested: it is very slow and gains no speed, as it would off a poor balance."""
    state, speed = body.state, speed_of(body, body.now) / body.size
    state.asleep = False
    if speed > min(state.sleep_speed + STUCK, threshold):
        state.sleep_time, state.sleep_speed = 0.0, speed
    else:
        state.sleep_time += duration


@small
def wake_all(w: World) -> None:
    w.scratch.all_asleep = False
    for i in range(len(w.state.bodies)):
        w.state.bodies[i].state.sleep_time, w.state.bodies[i].state.asleep = 0.0, False
