"""What an interval's error is measured against: the scale of the island's motion, and the noise in its arithmetic.

Errors are speeds. An error in position counts over the time in which the motion changes, and turning at the radius of
gyration. The scale is how far a velocity strays from its own average, now or on average so far. So it needs no unit of
length or time, a steady drift does not loosen it, and a motion that dies away is not followed for ever.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF, SHORTEST_TIME, TINY
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING, Body
from atwood.kernel.scratch import Island, Trial
from atwood.kernel.vectors import Vec, scaled, taxicab
from atwood.kernel.world import World, member

NOISE = 8.0  # times one solve's residual, or one rounding
STEADY = 100.0  # of a solve's tolerances: a lesser change of acceleration is none


@small
def is_followed(body: Body) -> bool:
    return body.inner or not body.massless


@small
def size_of(body: Body, velocity: Vec, spin: float) -> float:
    """The norm of a body's velocity, or of any change in it."""
    return taxicab(velocity) + (math.sqrt(body.inertia / body.mass) * abs(spin) if spin != 0.0 else 0.0)


@small
def deviation(body: Body, velocity: Vec, spin: float) -> float:
    state = body.state
    if state.age == 0.0:
        return size_of(body, velocity - body.start.velocity, spin - body.start.spin)
    return size_of(body, velocity - state.average_velocity, spin - state.average_spin)


@small
def bend_of(body: Body) -> float:
    """Half the interval, times the change of acceleration across it."""
    now, start = body.now, body.start
    velocity = now.velocity + start.velocity - scaled(body.mean_velocity, 2.0)
    return size_of(body, velocity, now.spin + start.spin - 2.0 * body.mean_spin)


@kernel
def measure_motion(w: World, island: Island) -> None:
    """Set the trial's `scale`, `speed`, `phase` and `rounding` from the interval's two ends."""
    scale = speed = place = bend = change = travel = 0.0
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        if is_followed(body):
            now = body.now
            scale = max(scale, body.state.variation, deviation(body, now.velocity, now.spin))
            scale = max(scale, deviation(body, body.mean_velocity, body.mean_spin))
            speed = max(speed, size_of(body, body.start.velocity, body.start.spin))
            place, bend = max(place, size_of(body, body.start.position, body.start.angle)), max(bend, bend_of(body))
            change = max(change, size_of(body, now.velocity - body.start.velocity, now.spin - body.start.spin))
            travel = max(travel, island.h * size_of(body, body.mean_velocity, body.mean_spin))
    island.trial.is_still = travel < NOISE * ROUND_OFF * place and speed > 0.0
    # Rounding a position, or the time that a formula reads, disturbs the forces.
    clock = ROUND_OFF * abs(island.time) + SHORTEST_TIME if island.timed else 0.0
    island.trial.scale, island.trial.speed = scale, speed
    island.trial.phase = min(change / scale + math.sqrt(bend / scale), 1.0) if scale > 0.0 else 0.0
    if island.end_row == island.first_constraint_row and island.first_cable == NOTHING:
        place *= island.trial.phase * island.trial.phase  # with no gap to close, it acts only through a stiffness
    island.trial.rounding = ROUND_OFF * speed + (ROUND_OFF * place + bend * clock) / island.h


@small
def usual_time(w: World, island: Island) -> float:
    """Of an interval that no event has cut short, in seconds."""
    return min(island.control.usual, island.control.span) * w.model.substep


@small
def noise_of(trial: Trial) -> float:
    return NOISE * (trial.residual + trial.rounding) + TINY


@small
def allowance(island: Island, tolerance: float) -> float:
    return tolerance * island.trial.scale + noise_of(island.trial)


@kernel
def is_exact(w: World, island: Island) -> bool:
    """Whether every acceleration has been constant in this interval and the last. Sets the trial's `steady`.

    One interval would not do: it may lie evenly about a crest.
    """
    most, was_steady, island.trial.steady = STEADY * island.tolerance + noise_of(island.trial), True, False
    for i in range(island.first_member, first_driven(island)):
        body, kept = member(w, i), w.kept.bodies[w.scratch.members[i]].state
        gain = body.now.velocity - body.start.velocity - scaled(kept.warm_acceleration, island.h)
        spin_gain = body.now.spin - body.start.spin - kept.warm_angular_acceleration * island.h
        if is_followed(body) and not bend_of(body) + size_of(body, gain, spin_gain) <= most:
            return False
        was_steady = was_steady and body.state.steady
    island.trial.steady = True
    return was_steady


@kernel
def learn_scale(w: World, island: Island) -> None:
    """Add the interval to each body's averages."""
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        body.state.steady = island.trial.steady and island.trial.rows > 0
        if is_followed(body):
            state, weight = body.state, island.h / (body.state.age + island.h)
            state.variation += weight * (deviation(body, body.mean_velocity, body.mean_spin) - state.variation)
            state.average_velocity += scaled(body.mean_velocity - state.average_velocity, weight)
            state.average_spin += weight * (body.mean_spin - state.average_spin)
            state.age += island.h
