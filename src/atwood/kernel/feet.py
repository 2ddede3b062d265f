"""Keeps an interval so short that the feet of curved constraints travel smoothly within it."""

import math

from atwood.kernel.cables.strands import motion_of
from atwood.kernel.coordinates import is_curved
from atwood.kernel.curves import FAR
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import Body, BodyType, Coordinate, Law
from atwood.kernel.scratch import Island
from atwood.kernel.tangency import tangency, tangency_of
from atwood.kernel.vectors import cross, length
from atwood.kernel.world import World, constraint_at

MOST_CHANGE = 0.15  # of a Jacobian in one interval, weighted by mass: more would not be extrapolated smoothly
SHORTEST = 1e-6  # of a substep, in sandbox mode: what changes faster has leapt, and no interval would follow it


@kernel
def bound_travel(w: World, island: Island) -> None:
    """Lower the trial's `longest`. An oval that nearly fits its hollow rolls over almost as abruptly as a box does."""
    span = island.h / w.model.substep
    for i in range(island.first_constraint, island.end_constraint if len(w.model.pieces) > 0 else 0):
        kept = w.kept.constraints[w.scratch.island_constraints[i]]
        constraint = kept if kept.state.engaged else constraint_at(w, i)
        if constraint.law <= Law.UNILATERAL and constraint.state.engaged and is_curved(constraint.coordinate):
            excess = change_of(w, constraint.coordinate) / MOST_CHANGE
            if excess > 1.0 and span > (2.0 * island.control.resolution if w.model.research else SHORTEST):
                island.trial.longest = min(island.trial.longest, span / min(excess, 4.0))


@kernel
def change_of(w: World, coordinate: Coordinate) -> float:
    """Of its Jacobian, over the interval."""
    a, b = w.state.bodies[coordinate.a], w.state.bodies[coordinate.b]
    start = tangency_of(w, coordinate, motion_of(w, coordinate.a, True), motion_of(w, coordinate.b, True), FAR)
    end = tangency(w, coordinate)
    change = length(end.normal - start.normal)
    change += per_gyration(a, cross(end.arm_a, end.normal) - cross(start.arm_a, start.normal))
    return change + per_gyration(b, cross(end.arm_b, end.normal) - cross(start.arm_b, start.normal))


@small
def per_gyration(body: Body, lever: float) -> float:
    turns = body.type == BodyType.FREE and body.inertia > 0.0
    return abs(lever) * math.sqrt(body.mass / body.inertia) if turns else 0.0
