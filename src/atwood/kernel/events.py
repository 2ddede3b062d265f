"""Finds the events that an interval has stepped over. The interval is then bisected until they are located."""

import math

from atwood.kernel.breaking import is_breaking_loose, is_near_breakaway, next_to_break
from atwood.kernel.collide.contacts import refit
from atwood.kernel.collide.manifold import collide
from atwood.kernel.collide.rolling import hand_over, has_run_off
from atwood.kernel.coordinates import anchor_velocity, arms, has_face, is_curved, is_strand, rate, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.feet import bound_travel
from atwood.kernel.limits import SEAM, STILL
from atwood.kernel.machines import have_machines_changed
from atwood.kernel.records import CONTACT_CONSTRAINTS, NOTHING, Constraint, Law
from atwood.kernel.scratch import Island
from atwood.kernel.switches import has_changed_sides, has_switches, hold_sides
from atwood.kernel.unilateral import is_loaded, is_on_rope, is_stop, touch_limits, touch_tolerance
from atwood.kernel.vectors import cross, length
from atwood.kernel.world import World, constraint_at


@small
def find_events(w: World, island: Island) -> None:
    """Sets the trial's `event` and its kind, from the state at the interval's end. A curve may lower its `longest`."""
    trial = island.trial
    bound_travel(w, island)
    trial.event = island.eventful and (have_machines_changed(w, island) or has_changed_contact_state(w, island))
    is_near = is_near_breakaway(w, island)
    if is_near or island.breakable:
        hold_sides(w, island)
    trial.breaks = next_to_break(w, island) != NOTHING or (is_near and is_breaking_loose(w, island))
    trial.sudden = trial.breaks or (has_switches(island) and has_changed_sides(w, island))
    trial.event = trial.event or trial.sudden


@kernel
def has_changed_contact_state(w: World, island: Island) -> bool:
    """Whether friction stuck, broke loose or reversed, or a loaded contact left its face, or left or met a curve."""
    for i in range(island.first_constraint, island.end_constraint):
        constraint, kept = (
            constraint_at(w, i),
            w.kept.constraints[w.scratch.island_constraints[i]],
        )
        if island.has_ropes and is_on_rope(w, constraint):
            continue
        if i >= island.end_joint and has_rolled_on(w, island, w.scratch.island_constraints[i]):
            return True
        if not kept.state.engaged:
            continue
        if constraint.cable != NOTHING and constraint.normal != NOTHING:
            continue
        if constraint.law == Law.VELOCITY and constraint.state.engaged and constraint.state.slip != kept.state.slip:
            # Each link that lands tugs it, and the steps are short anyway.
            if island.has_ropes and constraint.cable == NOTHING:
                continue
            # Just after an impact its force is not known yet, and if it was stuck it may well slip at once.
            if kept.state.slip != 0 if kept.state.after_impact else is_loaded(w, constraint) or is_loaded(w, kept):
                return True
        elif i >= island.end_joint and constraint.law == Law.UNILATERAL and has_left(w, constraint, kept):
            return True
    return False


@small
def has_rolled_on(w: World, island: Island, index: int) -> bool:
    """Whether a curve has taken over a load while it moved. The stop that had it held too long, and took energy."""
    stop = w.state.constraints[index]
    if not (is_curved(stop.coordinate) and stop.law == Law.UNILATERAL and is_new_support(w, index, True)):
        return False
    turning = abs(w.state.bodies[stop.coordinate.a].now.spin - w.state.bodies[stop.coordinate.b].now.spin)
    return is_loaded(w, stop) and island.h * (length(anchor_velocity(w, stop.coordinate)) / stop.size + turning) > SEAM


@small
def has_left(w: World, stop: Constraint, kept: Constraint) -> bool:
    return is_loaded(w, kept) and (ran_off(w, kept) or has_lifted(w, stop, kept))


@small
def has_lifted(w: World, stop: Constraint, kept: Constraint) -> bool:
    """Whether something has left a curve. If that was early in the interval, no row of the tableau would tell."""
    is_free = kept.state.at_bound == 0 and (stop.state.at_bound != 0 or not stop.state.engaged)
    return is_curved(kept.coordinate) and is_free and rate(w, kept.coordinate) > STILL * kept.size


@small
def ran_off(w: World, stop: Constraint) -> bool:
    if is_curved(stop.coordinate):
        return has_run_off(w, stop.coordinate, stop.extent, stop.size)
    normal = w.state.bodies[stop.coordinate.b].now.rotor * stop.coordinate.axis
    return (
        has_face(stop.coordinate) and abs(cross(normal, arms(w, stop.coordinate)[2])) > stop.extent + SEAM * stop.size
    )


@kernel
def has_new_support(w: World, island: Island) -> bool:
    """Whether a stop has joined the solve softly, or has moved to another feature. Neither is worth locating."""
    for i in range(island.first_constraint, island.end_constraint if island.eventful else 0):
        if constraint_at(w, i).law == Law.UNILATERAL and is_new_support(
            w, w.scratch.island_constraints[i], i >= island.end_joint
        ):
            return True
    return False


@small
def is_new_support(w: World, index: int, of_contact: bool) -> bool:
    """A contact's two points may swap places."""
    stop, slot = w.state.constraints[index], (index - w.model.joint_constraints) % CONTACT_CONSTRAINTS
    kept, other = w.kept.constraints[index], w.kept.constraints[index + 1 - 2 * slot if of_contact else index]
    return stop.state.engaged and not (is_same_support(stop, kept) or is_same_support(stop, other))


@small
def is_same_support(stop: Constraint, kept: Constraint) -> bool:
    return (
        kept.state.engaged
        and stop.coordinate.kind == kept.coordinate.kind
        and stop.coordinate.anchor_a == kept.coordinate.anchor_a
    )


@kernel
def refit_stops(w: World, island: Island) -> bool:
    """Find what touches at an extrapolated pose. False: it has run into something that the one step had not."""
    if not island.eventful:
        return True
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if (
            is_stop(constraint)
            and not constraint.state.engaged
            and value(w, constraint.coordinate) < -2.0 * touch_tolerance(w, constraint)
        ):
            if is_strand(constraint.coordinate):  # its forces may change too sharply for the one step to stand
                island.trial.unseen = math.inf
            return False
    touch_limits(w, island)
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        manifold = w.scratch.manifolds[index]
        least = min(manifold.separation, 0.0)
        collide(w, w.state.contacts[index], manifold)
        if manifold.separation < least - manifold.tolerance:
            return False
    hand_over(w, island)
    for i in range(island.first_contact, island.end_contact):
        refit(w, w.scratch.island_contacts[i], w.scratch.manifolds[w.scratch.island_contacts[i]])
    return True
