"""Finds the events that an interval has stepped over. The interval is then bisected until they are located."""

from atwood.kernel.breaking import next_to_break
from atwood.kernel.collide.contacts import refit
from atwood.kernel.collide.manifold import collide
from atwood.kernel.coordinates import arms, has_face, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import CABLE_COARSENESS, SEAM
from atwood.kernel.machines import have_machines_changed
from atwood.kernel.records import CONTACT_CONSTRAINTS, NOTHING, Constraint, Law
from atwood.kernel.scratch import Island
from atwood.kernel.unilateral import is_loaded, is_on_rope, is_stop, touch_limits, touch_tolerance
from atwood.kernel.vectors import cross
from atwood.kernel.world import World, constraint_at


@small
def find_events(w: World, island: Island) -> None:
    """Sets the trial's `event` and `breaks`, from the state at the interval's end."""
    trial = island.trial
    trial.event = island.eventful and (have_machines_changed(w, island) or has_changed_contact_state(w, island))
    trial.breaks = next_to_break(w, island) != NOTHING
    trial.event = trial.event or trial.breaks


@kernel
def has_changed_contact_state(w: World, island: Island) -> bool:
    """Whether friction stuck, broke loose or reversed, or a loaded contact ran off the end of its face."""
    control = island.control
    skips_cables = control.end - control.done <= CABLE_COARSENESS * control.resolution
    for i in range(island.first_constraint, island.end_constraint):
        constraint, kept = (
            constraint_at(w, i),
            w.kept.constraints[w.scratch.island_constraints[i]],
        )
        if not kept.state.engaged or (island.has_ropes and is_on_rope(w, constraint)):
            continue
        if constraint.cable != NOTHING and (constraint.normal != NOTHING or skips_cables):
            continue
        if constraint.law == Law.VELOCITY and constraint.state.engaged and constraint.state.slip != kept.state.slip:
            if (
                island.has_ropes and constraint.cable == NOTHING
            ):  # each link that lands tugs it, and the steps are short anyway
                continue
            # Just after an impact its force is not known yet, and if it was stuck it may well slip at once.
            if kept.state.slip != 0 if kept.state.after_impact else is_loaded(w, constraint) or is_loaded(w, kept):
                return True
        elif i >= island.end_joint and constraint.law == Law.UNILATERAL and is_loaded(w, kept) and ran_off(w, kept):
            return True
    return False


@small
def ran_off(w: World, stop: Constraint) -> bool:
    normal = w.state.bodies[stop.coordinate.b].now.rotor * stop.coordinate.axis
    return (
        has_face(stop.coordinate) and abs(cross(normal, arms(w, stop.coordinate)[2])) > stop.extent + SEAM * stop.size
    )


@kernel
def has_new_support(w: World, island: Island) -> bool:
    """Whether a stop has joined the solve softly, or has moved to another feature. Neither is worth locating."""
    for i in range(island.first_constraint, island.end_constraint if island.eventful else 0):
        index = w.scratch.island_constraints[i]
        constraint, slot = w.state.constraints[index], (index - w.model.joint_constraints) % CONTACT_CONSTRAINTS
        if constraint.law == Law.UNILATERAL and constraint.state.engaged:
            other = index if i < island.end_joint else index + 1 - 2 * slot  # a contact's two points may swap places
            if not (
                is_same_support(constraint, w.kept.constraints[index])
                or is_same_support(constraint, w.kept.constraints[other])
            ):
                return True
    return False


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
            return False
    touch_limits(w, island)
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        collide(w, w.state.contacts[index], w.scratch.probe)
        if w.scratch.probe.separation < min(w.scratch.manifolds[index].separation, 0.0) - w.scratch.probe.tolerance:
            return False
        refit(w, index, w.scratch.probe)
    return True
