"""Which stops (contact points and joint limits) touch, and which of those take interval in the steps."""

import math

from atwood.kernel.collide.contacts import constraint_of, refit, release
from atwood.kernel.coordinates import bias_acceleration, final_rate, is_distance, is_strand, noise, rate, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.friction import fit_friction
from atwood.kernel.limits import LOADED, SLOW, STILL, TOUCH
from atwood.kernel.records import NOTHING, BodyType, Constraint, Law
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, constraint_at


@small
def is_stop(constraint: Constraint) -> bool:
    return constraint.law == Law.UNILATERAL and not constraint.state.broken


@small
def is_on_rope(w: World, constraint: Constraint) -> bool:
    """Whether either body is a rope's link. Its landings belong to the model of the rope, and are not located."""
    return (
        w.state.bodies[constraint.coordinate.a].segment.length > 0.0
        or w.state.bodies[constraint.coordinate.b].segment.length > 0.0
    )


@small
def gentle_speed(constraint: Constraint) -> float:
    """A slower landing is taken within a step. A cable's is not, or a sag would rattle where its two stops meet."""
    return (STILL if is_strand(constraint.coordinate) else SLOW) * constraint.size


@small
def touch_tolerance(w: World, constraint: Constraint) -> float:
    return TOUCH * constraint.size + 16.0 * noise(w, constraint.coordinate)


@small
def is_engaged(w: World, contact: int) -> bool:
    return constraint_of(w, contact, 0).state.engaged or constraint_of(w, contact, 1).state.engaged


@kernel
def is_resting(w: World, constraint: Constraint) -> bool:
    """Whether a stop can carry a force now: it is closed, and not on its way open."""
    return constraint.state.engaged and (
        constraint.state.at_bound == 0 or rate(w, constraint.coordinate) <= STILL * constraint.size
    )


@small
def is_loaded(w: World, constraint: Constraint) -> bool:
    """Whether its last force was large enough to accelerate the lighter of its bodies noticeably."""
    a, b = w.state.bodies[constraint.coordinate.a], w.state.bodies[constraint.coordinate.b]
    lighter = min(a.mass if a.type == BodyType.FREE else math.inf, b.mass if b.type == BodyType.FREE else math.inf)
    lighter = lighter if constraint.cable == NOTHING else w.model.cables[constraint.cable].lightest
    return abs(constraint.state.force) > LOADED * constraint.size * lighter


@kernel
def grazes(w: World, constraint: Constraint, speed: float) -> bool:
    """Whether a circle that closes on a corner will pass it without sinking in, as at a seam in a floor."""
    if not is_distance(constraint.coordinate) or speed >= -STILL * constraint.size:
        return False
    return speed * speed < 4.0 * touch_tolerance(w, constraint) * bias_acceleration(w, constraint.coordinate)


@kernel
def touch_limits(w: World, island: Island) -> None:
    """Mark the joints' stops that are closed as touching, and release the others."""
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if is_stop(constraint):
            constraint.state.touching = value(w, constraint.coordinate) <= touch_tolerance(w, constraint)
            if not constraint.state.touching:
                release(constraint.state)


@kernel
def refresh_stops(w: World, island: Island) -> None:
    """After the drift: release the stops that have opened, and engage those that have closed gently."""
    touch_limits(w, island)
    for i in range(island.first_contact, island.end_contact):
        refit(w, w.scratch.island_contacts[i], w.scratch.manifolds[w.scratch.island_contacts[i]])
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        if constraint.state.touching and not constraint.state.engaged:
            speed = final_rate(w, constraint.coordinate)
            is_gentle = -gentle_speed(constraint) <= speed <= SLOW * constraint.size
            constraint.state.engaged = is_gentle and not grazes(w, constraint, speed)


@kernel
def engage_slow_stops(w: World, island: Island) -> None:
    """After impacts: engage the stops that touch, unless they are parting fast."""
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        if constraint.state.touching:
            speed = rate(w, constraint.coordinate)
            constraint.state.engaged = speed <= SLOW * constraint.size and not grazes(w, constraint, speed)
            if speed > STILL * constraint.size:
                constraint.state.at_bound, constraint.state.force = -1, 0.0
    for i in range(island.first_contact, island.end_contact):
        if is_engaged(w, w.scratch.island_contacts[i]):
            fit_friction(w, w.scratch.island_contacts[i], False)
