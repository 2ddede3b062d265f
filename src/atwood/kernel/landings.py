"""Checks a drift for stops that it ran through. The interval is cut short at a landing, or the stop joins the solve."""

from atwood.kernel.collide.contacts import adopt, constraint_of
from atwood.kernel.collide.manifold import collide
from atwood.kernel.collide.rolling import hand_over, time_of_meeting
from atwood.kernel.collide.shapes import is_piece
from atwood.kernel.collide.time_of_impact import (
    NEVER,
    finish_pair,
    floor_under,
    follow_pair,
    time_of_closing,
    time_of_impact,
)
from atwood.kernel.coordinates import anchor_point, rate, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import CREDIT, SEAM, SHORT, SHORTEST_INTERVAL, SOFT
from atwood.kernel.paths import place_island
from atwood.kernel.rattle import drift
from atwood.kernel.records import Constraint
from atwood.kernel.report import is_overdrawn, note_lapse, time_at
from atwood.kernel.rows import keep_guess
from atwood.kernel.scratch import Feature, Island
from atwood.kernel.unilateral import gentle_speed, is_engaged, is_on_rope, is_stop, touch_tolerance
from atwood.kernel.vectors import length
from atwood.kernel.world import World, constraint_at

CLEAR = NEVER  # nothing landed
JOINED = 1.0  # a stop has joined, so the same interval must be drifted again
SOFT_COST = 2.0  # bisections
MAX_CUTS = 8  # of one interval
MAX_DRIFTS = 16


@kernel
def drift_to_landing(w: World, island: Island) -> bool:
    """Drift across the interval, and move its `end` back to the first landing. Returns whether that solved."""
    control, solved, fraction = island.control, True, 1.0
    start, whole = control.done, control.end
    for attempt in range(MAX_DRIFTS):
        if fraction < 1.0:
            control.end = min(control.end, start + max(fraction * (control.end - start), SHORTEST_INTERVAL))
        island.h, island.end_time = (control.end - start) * w.model.substep, time_at(w, control.end)
        island.is_short, island.trial.landed = control.end - start < SHORT * control.usual, control.end < whole
        solved = drift(w, island)
        fraction = first_landing(w, island, control.landings > 0 and attempt < MAX_CUTS)
        if fraction == CLEAR or is_overdrawn(island):
            return solved
        keep_guess(w, island)
        if attempt >= 2:  # the path is no parabola here, so stop short and let the next interval land
            fraction = fraction * fraction * fraction
    note_lapse(w, w.state.progress.lapses.landings, island)
    return solved


@kernel
def first_landing(w: World, island: Island, may_cut: bool) -> float:
    """CLEAR, JOINED, or the fraction of the interval to keep. Also fills the contacts' manifolds for its end."""
    fraction = CLEAR
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if is_stop(constraint) and not constraint.state.engaged:
            fraction = min(fraction, land_limit(w, island, constraint, may_cut))
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        collide(w, w.state.contacts[index], w.scratch.manifolds[index])
    hand_over(w, island)
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        if is_engaged(w, index):
            fraction = min(fraction, land_other_point(w, island, index, may_cut))
        else:
            fraction = min(fraction, land_shapes(w, island, index, may_cut))
    for i in range(island.first_contact, island.end_contact if fraction == CLEAR else 0):
        index = w.scratch.island_contacts[i]
        deepest = min(w.state.contacts[index].separation, 0.0) - 3.0 * SEAM * w.state.contacts[index].size
        manifold = w.scratch.manifolds[index]
        if manifold.separation < deepest and not (manifold.buried or is_engaged(w, index)):
            # The sweep ran out of axes, or a corner curved in unseen.
            note_lapse(w, w.state.progress.lapses.landings, island)
    return fraction


@kernel
def should_cut(w: World, island: Island, constraint: Constraint, fraction: float, speed: float, may_cut: bool) -> bool:
    """Whether to cut the interval at a landing. A gentle one needs no cut, nor does a rope's or one at the start."""
    if (
        is_on_rope(w, constraint)
        or speed >= -gentle_speed(constraint)
        or fraction * island.h < SHORTEST_INTERVAL * w.model.substep
    ):
        return False
    control = island.control
    if may_cut and control.crowded and -speed * (1.0 + 10.0 * constraint.restitution) < SOFT * constraint.size:
        may_cut = control.debt < CREDIT - SOFT_COST
        control.debt += SOFT_COST if may_cut else 0.0
    if not may_cut:
        note_lapse(w, w.state.progress.lapses.landings, island)
    return may_cut


@small
def cut_at(fraction: float) -> float:
    return min(fraction, 1.0 - 1e-15)


@kernel
def land_limit(w: World, island: Island, constraint: Constraint, may_cut: bool) -> float:
    """CLEAR, JOINED, or the fraction of the interval at which a joint reaches this limit."""
    tolerance = touch_tolerance(w, constraint)
    if value(w, constraint.coordinate) >= -tolerance:
        return CLEAR
    fraction = time_of_closing(w, island, constraint.coordinate, 0.0, tolerance)
    speed = rate(w, constraint.coordinate)
    place_island(w, island, island.h)
    if should_cut(w, island, constraint, fraction, speed, may_cut):
        return cut_at(fraction)
    constraint.state.engaged, constraint.goal, constraint.min_rate = True, 0.0, 0.0
    return JOINED


@kernel
def land_shapes(w: World, island: Island, index: int, may_cut: bool) -> float:
    """The same for two shapes that were apart, by their time of impact."""
    contact, probe = w.state.contacts[index], w.scratch.probe
    if is_piece(w.model.shapes[contact.a]) or is_piece(w.model.shapes[contact.b]):
        fraction, floor = time_of_meeting(w, island, index)
    else:
        fraction, floor = time_of_impact(w, contact, island.h, w.scratch.manifolds[index].tolerance)
    if fraction == NEVER:
        return CLEAR
    speed = rate(w, probe.first.coordinate)
    if probe.count == 2:
        speed = min(speed, rate(w, probe.second.coordinate))
    finish_pair(w, probe.first.coordinate.a, probe.first.coordinate.b, island.h)
    if should_cut(w, island, constraint_of(w, index, 0), fraction, speed, may_cut):
        return cut_at(fraction)
    contact.axis, contact.touching, contact.separation = probe.axis, True, min(contact.separation, floor)
    for slot in range(probe.count):
        feature = probe.second if slot else probe.first
        join(w, island, constraint_of(w, index, slot), feature, min(floor, feature.gap + floor - probe.separation))
    return JOINED


@kernel
def land_other_point(w: World, island: Island, index: int, may_cut: bool) -> float:
    """Shapes that are held at one point cannot pass through each other, so the end of the interval tells all."""
    contact, manifold = w.state.contacts[index], w.scratch.manifolds[index]
    floor = floor_under(contact.separation, manifold.tolerance)
    if manifold.separation >= floor - manifold.tolerance or manifold.count == 0:
        return CLEAR
    feature = manifold.second if manifold.count == 2 and manifold.second.gap < manifold.first.gap else manifold.first
    first, second = constraint_of(w, index, 0), constraint_of(w, index, 1)
    if holds(first, feature) or holds(second, feature):
        return CLEAR  # the solve fell short, and has said so
    goal = min(floor, feature.gap + floor - manifold.separation)
    point = anchor_point(w, feature.coordinate)
    nearer_second = length(anchor_point(w, second.coordinate) - point) < length(
        anchor_point(w, first.coordinate) - point
    )
    fraction = time_of_closing(w, island, feature.coordinate, goal, manifold.tolerance)
    speed = rate(w, feature.coordinate)
    finish_pair(w, feature.coordinate.a, feature.coordinate.b, island.h)
    if should_cut(w, island, constraint_of(w, index, 0), fraction, speed, may_cut):
        return cut_at(fraction)
    constraint = second if first.state.engaged and (nearer_second or not second.state.engaged) else first
    join(w, island, constraint, feature, goal)
    return JOINED


@small
def holds(constraint: Constraint, feature: Feature) -> bool:
    mine, its = constraint.coordinate, feature.coordinate
    same_vertex = mine.a == its.a and mine.anchor_a == its.anchor_a
    return constraint.state.engaged and same_vertex and mine.kind == its.kind and mine.anchor_b == its.anchor_b


@kernel
def join(w: World, island: Island, constraint: Constraint, feature: Feature, goal: float) -> None:
    """A vertex may start behind the line of the face that it ends on, as when a ball rolls off a corner onto it.

    It is then given the speed that takes it out over this interval, and keeps that speed if it is cut shorter.
    """
    adopt(constraint, feature)
    constraint.state.engaged, constraint.state.touching, constraint.state.at_bound = True, False, 0
    follow_pair(w, constraint.coordinate.a, constraint.coordinate.b, island.h, 0.0)
    constraint.goal = min(goal, value(w, constraint.coordinate))
    constraint.min_rate = (goal - constraint.goal) / island.h
    finish_pair(w, constraint.coordinate.a, constraint.coordinate.b, island.h)
