"""Moves bodies at rest along their constraints, for the search for a rest state (analysis/).

Each round is the solve of an impact from rest, with displacements in place of velocities: one step of Newton's method
towards the nearest poses, weighted by mass, at which the constraints hold.
"""

import math

from atwood.kernel.collide.contacts import constraint_count
from atwood.kernel.controller import open_controller
from atwood.kernel.coordinates import noise, value
from atwood.kernel.declare import entry, kernel
from atwood.kernel.limits import MIN_HAIR
from atwood.kernel.loads import apply_loads
from atwood.kernel.paths import move
from atwood.kernel.records import BodyType, Law
from atwood.kernel.rows import load_rows, load_velocities
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.slack import strain_of
from atwood.kernel.solve.passes import converge
from atwood.kernel.unilateral import is_stop
from atwood.kernel.world import World

ROUNDS = 10


@entry
def displace(w: World) -> float:
    """Move each free body by its mean velocity, then back onto the constraints that are `held`.

    It follows `observe`. Stuck friction keeps its coordinate, so that what rolls still does. Returns the largest gap
    that is left, in sizes.
    """
    for i in range(constraint_count(w)):
        constraint = w.state.constraints[i]
        if constraint.held or (is_stop(constraint) and constraint.state.engaged):
            gap = value(w, constraint.coordinate)
            is_kept = constraint.law == Law.VELOCITY or gap < -MIN_HAIR * constraint.size
            constraint.goal = gap if is_kept else gap - strain_of(w, constraint) if gap > constraint.size else 0.0
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if body.type == BodyType.FREE:
            body.start = body.now
            move(body, 1.0, body.mean_velocity, body.mean_spin)
    worst = 0.0
    for i in range(w.scratch.island_count):
        island, gap = w.scratch.islands[i], 0.0
        open_controller(w, island, 1.0)
        for _ in range(ROUNDS):
            gap = load_gaps(w, island)
            if gap == 0.0:
                break
            converge(w, island)
            for j in range(island.first_node, island.end_node):
                shift, body = w.scratch.nodes[j].velocity, w.state.bodies[w.scratch.nodes[j].body]
                body.start = body.now
                move(body, 1.0, complex(shift[0], shift[1]), shift[2])
                body.now.velocity, body.now.spin = 0j, 0.0
        worst = max(worst, gap)
    return worst


@kernel
def load_gaps(w: World, island: Island) -> float:
    """Aim the held rows at their goals, and the other stops at no less. Returns the largest miss beyond round-off."""
    island.stage, island.h, worst = Stage.IMPACT, 0.0, 0.0
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        body.now.velocity, body.now.spin = 0j, 0.0
    load_velocities(w, island)
    apply_loads(w, island, 0.0)
    load_rows(w, island)
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        constraint = w.state.constraints[row.constraint]
        pushes = constraint.held or is_stop(constraint) or constraint.play > 0.0
        row.low, row.high = -math.inf if constraint.held else 0.0, math.inf if pushes else 0.0
        row.target = constraint.goal - value(w, constraint.coordinate) if pushes else 0.0
        row.bounded = row.locked = False
        row.impulse, row.at_bound, row.slip, row.noise = 0.0, 0 if pushes else 1, 0, noise(w, constraint.coordinate)
        miss = abs(row.target) if constraint.held else row.target
        worst = max(worst, (miss - 2.0 * row.noise) / constraint.size)
    return worst


@entry
def penetration(w: World) -> float:
    """How far the stops are overrun beyond a hair, summed in sizes. It follows `settle`."""
    total = 0.0
    for i in range(constraint_count(w)):
        constraint = w.state.constraints[i]
        if is_stop(constraint) and constraint.state.touching:
            total += max(-value(w, constraint.coordinate) / constraint.size - MIN_HAIR, 0.0)
    return total


@entry
def sum_forces(w: World) -> None:
    """After `observe`, leave the net force on each node in its `step`.

    That is its mass times its acceleration, but the solve's error in it lies wholly along the constraints.
    """
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        for j in range(island.first_node, island.end_node):
            for k in range(3):
                w.scratch.nodes[j].step[k] = w.scratch.nodes[j].applied[k]
        for j in range(island.first_row, island.end_row):
            row = w.scratch.rows[j]
            for place in range(row.first_jacobian, row.end_jacobian):
                block = w.scratch.jacobians[place]
                for k in range(3):
                    w.scratch.nodes[block.node].step[k] += block.entries[k] * row.impulse
