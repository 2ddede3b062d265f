"""Steps a plain island in ticks: RATTLE with one direct solve for each half, on the exact solver's sparse factor.

A drift aims at the coordinates by their second derivatives, and does not iterate. At the end of the substep the island
is projected onto its joints, and onto the energy that it should have.
"""

import math

from atwood.kernel.breaking import break_group
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.joint_rows import linearise, list_rows, store_rows
from atwood.kernel.heaps.joint_solve import solve_half
from atwood.kernel.heaps.projection import (
    energy_in_springs,
    project_energy,
    project_poses,
    shift_bodies,
    twice_kinetic,
    unnoticed,
)
from atwood.kernel.limits import MAX_JOINT_TICKS, MIN_SOFTNESS, SETTLED, SOFTNESS, TICK_PHASE, TICKED_ROWS
from atwood.kernel.records import NOTHING
from atwood.kernel.report import fail, time_at
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import scaled
from atwood.kernel.world import Status, World, constraint_at, member

WIDEST = 0.02  # of its size: the gap that ticks may leave, for the projection to close
UNMOVED = 1e-4  # of its size: an island that has moved less keeps its factor for the substep
RELAXING = 0.9  # the least share of its ticks that an island keeps from one substep to the next,
IDLE = 1e-8  # unless it has less than this share of the energy of a settled motion


@kernel
def tick_island(w: World, island: Island, span: float) -> None:
    """Take an island that touches nothing through the macro step."""
    ticks = math.ceil(span * ticks_wanted(w, island) - 1e-9)
    open_ticks(w, island, span * w.model.substep / ticks)
    for number in range(ticks):
        drift_joints(w, island, time_at(w, span * (number + 1) / ticks))
        kick_joints(w, island)
    close_ticks(w, island)


@small
def most_ticks(island: Island) -> float:
    return max(MAX_JOINT_TICKS, TICKED_ROWS / max(island.end_joint - island.first_constraint, 2))


@small
def ticks_wanted(w: World, island: Island) -> float:
    """In a substep, as its last one planned."""
    interval = 1.0
    for i in range(island.first_member, island.end_member if island.end_joint > island.first_constraint else 0):
        planned = member(w, i).state.interval
        interval = min(interval, planned if planned > 0.0 else 1.0 / most_ticks(island))
    return min(1.0 / interval, TICKED_ROWS / 2)


@small
def take_velocities(w: World, island: Island) -> None:
    """Start the nodes from the bodies, with nothing pressing on them."""
    for i in range(island.first_node, island.end_node):
        node, now = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body].now
        node.velocity[0], node.velocity[1], node.velocity[2] = now.velocity.real, now.velocity.imag, now.spin
        node.pressed[0] = node.pressed[1] = node.pressed[2] = 0.0


@kernel
def open_ticks(w: World, island: Island, h: float) -> None:
    """Make an island ready for ticks of this length."""
    ticks, mass, lightest = island.ticks, 0.0, math.inf
    take_velocities(w, island)
    for i in range(island.first_node, island.end_node):
        mass, lightest = mass + w.scratch.nodes[i].mass[0], min(lightest, w.scratch.nodes[i].mass[0])
    island.h, island.factored, w.scratch.time = h, False, time_at(w, 0.0)
    ticks.penalty, ticks.energy = min(mass / SOFTNESS, lightest / MIN_SOFTNESS), 0.5 * twice_kinetic(w, island)
    ticks.moved, ticks.is_held, ticks.is_pushed, ticks.mass = 0.0, False, False, mass
    w.heap.grains[w.scratch.members[island.first_member]].gain -= unnoticed(w, mass, 2.0 * ticks.energy)
    list_rows(w, island)
    ticks.stored = -energy_in_springs(w, island)
    linearise(w, island)


@kernel
def drift_joints(w: World, island: Island, end_time: float) -> None:
    """Find the velocities that keep the joints through the tick, and move the bodies by them."""
    solve_half(w, island, True)
    for i in range(island.first_node, island.end_node):
        node, now = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body].now
        now.velocity, now.spin = complex(node.velocity[0], node.velocity[1]), node.velocity[2]
        for k in range(3):
            node.step[k] = island.h * node.velocity[k]
    island.ticks.moved += shift_bodies(w, island)
    if not island.ticks.moved < UNMOVED:
        island.factored, island.ticks.moved = False, 0.0
    w.scratch.time = end_time
    linearise(w, island)


@kernel
def kick_joints(w: World, island: Island) -> None:
    """Find the velocities that the tick ends with, and break what has been overloaded."""
    solve_half(w, island, False)
    if not island.breakable:
        return
    store_rows(w, island)
    worst, most = NOTHING, 1.0
    for i in range(island.first_constraint, island.end_joint):
        x = constraint_at(w, i)
        if x.breakable.strength > 0.0 and not x.state.broken:
            force = math.hypot(x.impulse, w.state.constraints[x.breakable.y].impulse) / island.h
            if force > most * x.breakable.strength:
                worst, most = w.scratch.island_constraints[i], force / x.breakable.strength
    if worst != NOTHING:
        break_group(w, worst)
        w.state.progress.events, island.ticks.is_held = w.state.progress.events + 1, True
        island.factored = False
        list_rows(w, island)
        linearise(w, island)


@kernel
def close_ticks(w: World, island: Island) -> None:
    """Project the island, give the bodies their velocities, and plan the next substep's ticks."""
    ticks, elastic, turning, per_time = island.ticks, island.ticks.elastic, 0.0, 2.0 / island.h
    for i in range(island.first_node, island.end_node):
        node, state = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body].state
        change = complex(node.velocity[0] - node.before[0], node.velocity[1] - node.before[1])
        state.warm_acceleration = scaled(change, per_time)
        state.warm_angular_acceleration = per_time * (node.velocity[2] - node.before[2])
        elastic += abs(node.stiffness) * node.velocity[2] * node.velocity[2]
        turning = max(turning, abs(node.velocity[2]) if node.stiffness != 0.0 else 0.0)
    closing = (island.ticks.gap / WIDEST) ** (1 / 3) * w.model.substep / island.h  # a gap grows as the tick cubed
    if ticks.is_pushed:
        linearise(w, island)
    project_poses(w, island)
    ticks.stored += energy_in_springs(w, island)
    ticks.energy -= ticks.stored
    kinetic, least = project_energy(w, island), ticks.mass * (SETTLED * island.size) ** 2
    gain = 0.5 * kinetic - ticks.energy + max(ticks.stopped, 0.0)
    w.heap.grains[w.scratch.members[island.first_member]].gain += gain
    pace = max(math.sqrt(elastic / (kinetic + least)), 0.5 * turning)  # the first by Rayleigh's quotient
    fewest = RELAXING * ticks_wanted(w, island) if kinetic > IDLE * least else 1.0
    interval = 1.0 / max(min(w.model.substep * pace / TICK_PHASE, most_ticks(island)), closing, fewest, 1.0)
    for i in range(island.first_node, island.end_node):
        node, body = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body]
        body.now.velocity, body.now.spin = complex(node.velocity[0], node.velocity[1]), node.velocity[2]
        body.state.interval = interval
    store_rows(w, island)
    if not math.isfinite(kinetic):
        fail(w, Status.DIVERGED, w.scratch.members[island.first_member], NOTHING)
    island.factored = False
