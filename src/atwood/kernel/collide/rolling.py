"""Follows a point of contact along a curve, from piece to piece, and finds when a curve first meets something."""

import math

from atwood.kernel.collide.contacts import constraint_index, constraint_of, release
from atwood.kernel.collide.manifold import collide_within
from atwood.kernel.collide.time_of_impact import (
    BISECTIONS,
    NEVER,
    SINK,
    WINDOW,
    finish_pair,
    floor_under,
    follow_pair,
)
from atwood.kernel.coordinates import anchor_point, is_curved, jacobian_of, rate, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import SEAM
from atwood.kernel.records import CONTACT_CONSTRAINTS, NOTHING, SLIDING, Body, Contact, Coordinate
from atwood.kernel.scratch import Feature, Island
from atwood.kernel.state import State
from atwood.kernel.tangency import tangency
from atwood.kernel.vectors import dot, length
from atwood.kernel.world import World

# No axis separates a shape from a hollow curve, so a landing is found by looking at short intervals.
STRIDE = 0.25  # of the smaller shape's size: the most that two near shapes move between looks,
MOST_STRIDES = 64  # unless that would take more than this many
SAME = 1e-3  # of that size, or in radians


@small
def is_same_pair(w: World, first: Contact, second: Contact) -> bool:
    shapes = w.model.shapes
    return shapes[first.a].body == shapes[second.a].body and shapes[first.b].body == shapes[second.b].body


@kernel
def is_same_point(w: World, first: Coordinate, second: Coordinate, size: float) -> bool:
    """Whether two stops between the same bodies push at the same place, and the same way."""
    cosine = dot(jacobian_of(w, first).along, jacobian_of(w, second).along) * (1.0 if first.a == second.a else -1.0)
    if cosine < 1.0 - 0.5 * SAME * SAME:
        return False
    reach = SAME * size + (0.0 if first.a == second.a else abs(value(w, first)))
    return length(anchor_point(w, first) - anchor_point(w, second)) < reach


@kernel
def hand_over(w: World, island: Island) -> None:
    """Move each engaged stop that has left its piece to the contact of the piece that it is on, by their manifolds.

    Its coordinate holds along the whole curve, so it may as well have been there from the start of the interval.
    """
    for i in range(island.first_contact, island.end_contact if len(w.model.pieces) > 0 else 0):
        old = w.scratch.island_contacts[i]
        for slot in range(SLIDING if w.scratch.manifolds[old].count == 0 else 0):
            stop = constraint_of(w, old, slot)
            if stop.state.engaged and is_curved(stop.coordinate):
                new = heir_of(w, island, old, stop.coordinate)
                if new != NOTHING:
                    move_constraints(w, w.state, old, new)
                    move_constraints(w, w.kept, old, new)


@small
def heir_of(w: World, island: Island, old: int, coordinate: Coordinate) -> int:
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        contact, manifold = w.state.contacts[index], w.scratch.manifolds[index]
        is_idle = not (constraint_of(w, index, 0).state.engaged or constraint_of(w, index, 1).state.engaged)
        may_take = manifold.count > 0 and is_idle and is_same_pair(w, contact, w.state.contacts[old])
        if may_take and is_same_point(w, coordinate, manifold.first.coordinate, contact.size):
            return index
    return NOTHING


@small
def move_constraints(w: World, state: State, old: int, new: int) -> None:
    for slot in range(CONTACT_CONSTRAINTS):
        state.constraints[constraint_index(w, new, slot)] = state.constraints[constraint_index(w, old, slot)]
        release(state.constraints[constraint_index(w, old, slot)].state)
    state.contacts[new].touching, state.contacts[old].touching = state.contacts[old].touching, False
    state.contacts[new].separation = min(state.contacts[new].separation, state.contacts[old].separation)


@kernel
def has_run_off(w: World, coordinate: Coordinate, extent: float, size: float) -> bool:
    """Whether a curved stop has passed a corner or an end of either curve, or the end of its face."""
    found = tangency(w, coordinate)
    beyond = abs(found.on_b.beyond) if coordinate.piece_b >= 0 else abs(found.on_b.start) - extent
    return beyond > SEAM * size or abs(found.on_a.beyond) > SEAM


@small
def travel_of(body: Body, h: float) -> float:
    """A bound on how far its outline moves in the interval, at the greatest speed that it has in it."""
    speed = length(body.mean_velocity) + length(body.mean_velocity - body.start.velocity)
    return h * (speed + body.max_extent * (abs(body.mean_spin) + abs(body.mean_spin - body.start.spin)))


@kernel
def time_of_meeting(w: World, island: Island, index: int) -> tuple[float, float]:
    """As `time_of_impact`, for a piece of a curve. No axis need part it from the other shape, so this takes strides.

    A feature may first show at either end of a stride, and one that is there at its start may dip and rise again.
    """
    contact, probe, last = w.state.contacts[index], w.scratch.probe, w.scratch.manifolds[index]
    a, b = w.model.shapes[contact.a].body, w.model.shapes[contact.b].body
    travel = travel_of(w.state.bodies[a], island.h) + travel_of(w.state.bodies[b], island.h)
    if contact.passes or travel == 0.0 or (last.count == 0 and max(contact.separation, 0.0) + last.separation > travel):
        return NEVER, 0.0
    stride, early, late = max(STRIDE * contact.size, travel / MOST_STRIDES), 0.0, 0.0
    while True:
        follow_pair(w, a, b, island.h, late)
        collide_within(w, contact, probe, min(stride, travel * (1.0 - late)))
        before, early, late = early, late, min(late + max(stride, probe.separation) / travel, 1.0)
        for slot in range(probe.count):
            feature = probe.second if slot else probe.first
            is_through = feature.gap < -last.tolerance and early > 0.0
            start, end = (before, early) if is_through else (early, late)
            if start < end and (is_through or feature.gap >= -last.tolerance):
                time, floor = time_of_touching(w, island, index, feature, start, end)
                if time != NEVER:
                    probe.first, probe.count, probe.separation = feature, 1, feature.gap
                    return time, floor
        if early == 1.0:
            finish_pair(w, a, b, island.h)
            return NEVER, 0.0


@kernel
def time_of_touching(
    w: World, island: Island, index: int, feature: Feature, early: float, late: float
) -> tuple[float, float]:
    """When a feature falls to the gap that it is to keep, and that gap. Leaves the bodies there, and sets its `gap`."""
    contact, coordinate, tolerance = w.state.contacts[index], feature.coordinate, w.scratch.manifolds[index].tolerance
    follow_pair(w, coordinate.a, coordinate.b, island.h, late)
    gap = value(w, coordinate)
    if gap >= -tolerance and feature.gap > tolerance and rate(w, coordinate) > 0.0:
        late = time_of_nearest(w, coordinate, island.h, early, late)
        gap = value(w, coordinate)
    if gap >= -tolerance or is_held(w, island, contact, coordinate):
        return NEVER, 0.0
    floor = floor_under(deepest_overlap(w, island, contact), tolerance)
    follow_pair(w, coordinate.a, coordinate.b, island.h, 0.0)
    if not has_run_off(w, coordinate, feature.extent, contact.size):  # pushing out what was there would add energy
        floor = min(floor, floor_under(value(w, coordinate), tolerance))
    if gap >= floor - tolerance:
        contact.separation = min(contact.separation, floor)
        return NEVER, 0.0
    level = min(floor, -SINK * tolerance)
    for _ in range(BISECTIONS):
        middle = 0.5 * (early + late)
        follow_pair(w, coordinate.a, coordinate.b, island.h, middle)
        gap = value(w, coordinate)
        early, late = (early, middle) if gap < level else (middle, late)
        if abs(gap - level) < WINDOW * tolerance:
            break
    if feature.gap >= -tolerance and has_run_off(w, coordinate, feature.extent, contact.size):
        return NEVER, 0.0
    feature.gap = gap
    return middle, floor


@small
def time_of_nearest(w: World, coordinate: Coordinate, h: float, early: float, late: float) -> float:
    """For a gap that is opening by the later time. Leaves the bodies there."""
    follow_pair(w, coordinate.a, coordinate.b, h, early)
    gap, closing = value(w, coordinate), -rate(w, coordinate)
    middle = early
    for _ in range(BISECTIONS // 3 if 2.0 * closing * h * (late - early) > gap else 0):
        middle = 0.5 * (early + late)
        follow_pair(w, coordinate.a, coordinate.b, h, middle)
        early, late = (early, middle) if rate(w, coordinate) > 0.0 else (middle, late)
    return middle


@kernel
def is_held(w: World, island: Island, contact: Contact, coordinate: Coordinate) -> bool:
    """Whether the solve has this point already, in the contact of another piece."""
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        for slot in range(SLIDING if is_same_pair(w, contact, w.state.contacts[index]) else 0):
            stop = constraint_of(w, index, slot)
            is_sliding = stop.state.engaged and is_curved(stop.coordinate)
            if is_sliding and is_same_point(w, stop.coordinate, coordinate, SEAM / SAME * contact.size):
                return True
    return False


@small
def deepest_overlap(w: World, island: Island, contact: Contact) -> float:
    """Between two bodies at the start of the interval. One that is there already may pass from piece to piece."""
    least = math.inf
    for i in range(island.first_contact, island.end_contact):
        other = w.kept.contacts[w.scratch.island_contacts[i]]
        least = min(least, other.separation) if is_same_pair(w, contact, other) else least
    return least
