"""Puts a plain island back on its joints after its ticks, and on the energy that it should have."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import spring_energy
from atwood.kernel.heaps.joint_rows import linearise
from atwood.kernel.heaps.joint_solve import push_pivot, push_tie, solve_step
from atwood.kernel.records import BodyType, Law
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import dot, length, rotor_of, scaled
from atwood.kernel.world import World, constraint_at

CLOSED, WIDE = 1e-4, 1e-2  # of the size: a gap that is left, and one that is closed more than once
MAX_PROJECTIONS = 3
BALANCED, BALANCED_IF_HELD = 1e-9, 1e-5  # of the energy of its motion, and of a fall by its size


@small
def shift_bodies(w: World, island: Island) -> float:
    """Move the bodies by their nodes' steps, and count gravity's work. Returns the greatest move, in sizes."""
    most = work = 0.0
    for i in range(island.first_node, island.end_node):
        step, body = w.scratch.nodes[i].step, w.state.bodies[w.scratch.nodes[i].body]
        now, shift = body.now, complex(step[0], step[1])
        rotor = now.rotor * rotor_of(step[2])
        now.position, now.angle = now.position + shift, now.angle + step[2]
        now.rotor, work = scaled(rotor, 1.5 - 0.5 * dot(rotor, rotor)), work + body.mass * dot(w.model.gravity, shift)
        most = max(most, abs(step[0]) + abs(step[1]) + body.size * abs(step[2]))
    for i in range(island.ticks.first_tie, island.ticks.end_tie):
        tie = w.heap.ties[i]
        if tie.is_constant:
            tie.gap += tie.lever_a * w.scratch.nodes[tie.a].step[2] + tie.lever_b * w.scratch.nodes[tie.b].step[2]
    island.ticks.energy += work
    return most / island.size


@small
def twice_kinetic(w: World, island: Island) -> float:
    total = 0.0
    for i in range(island.first_node, island.end_node):
        v, body = w.scratch.nodes[i].velocity, w.state.bodies[w.scratch.nodes[i].body]
        total += body.mass * (v[0] * v[0] + v[1] * v[1]) + body.inertia * v[2] * v[2]
    return total


@small
def energy_in_springs(w: World, island: Island) -> float:
    total = 0.0
    for i in range(island.ticks.first_tie, island.ticks.end_tie):
        tie = w.heap.ties[i]
        if tie.law == Law.SPRING and not tie.is_sideways:
            total += spring_energy(w, w.state.constraints[tie.constraint])
    return total


@small
def unnoticed(w: World, mass: float, twice_kinetic: float) -> float:
    """The gain of energy that the round-off of 32 bits may give in a substep."""
    return 3e-7 * (twice_kinetic + mass * dot(w.model.gravity, w.model.gravity) * w.heap.duration * w.heap.duration)


@kernel
def project_poses(w: World, island: Island) -> None:
    """Close the joints by the least move, weighted by mass."""
    for number in range(MAX_PROJECTIONS if island.ticks.gap > CLOSED else 0):
        for i in range(island.first_node, island.end_node):
            for k in range(3):
                w.scratch.nodes[i].step[k] = 0.0
        for i in range(island.ticks.first_pivot, island.ticks.end_pivot):
            push_pivot(w, w.heap.pivots[i], scaled(w.heap.pivots[i].gap, -island.ticks.penalty))
        for i in range(island.ticks.first_tie, island.ticks.end_tie):
            if w.heap.ties[i].law == Law.EQUALITY:
                push_tie(w, w.heap.ties[i], -island.ticks.penalty * w.heap.ties[i].gap)
        solve_step(w, island)
        if not shift_bodies(w, island) > WIDE or number == MAX_PROJECTIONS - 1:
            break
        island.factored = False
        linearise(w, island)


@kernel
def project_energy(w: World, island: Island) -> float:
    """Scale the motion that the joints allow, so that they have done no work. Returns twice the kinetic energy.

    What the ticks have damped out of fast modes so goes to slow ones. An island that something else holds or presses
    on only gives up a gain, since the work of that is not known closely enough to tell a loss.
    """
    ticks, square = island.ticks, twice_kinetic(w, island)
    loss = ticks.energy - 0.5 * square
    scale = square + ticks.mass * length(w.model.gravity) * island.size
    if not (-loss > BALANCED_IF_HELD * scale if ticks.is_held else abs(loss) > BALANCED * scale):
        return square
    mean = 0j  # the velocity of an island that nothing fixed holds, which must keep its momentum
    for i in range(island.first_node, island.first_node if is_grounded(w, island) else island.end_node):
        node = w.scratch.nodes[i]
        mean += scaled(complex(node.velocity[0], node.velocity[1]), node.mass[0] / ticks.mass)
    for i in range(island.first_node, island.end_node):
        node, body = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body]
        v, step = node.velocity, node.step
        step[0], step[1], step[2] = body.mass * (v[0] - mean.real), body.mass * (v[1] - mean.imag), body.inertia * v[2]
    solve_step(w, island)
    slope = curve = 0.0
    for i in range(island.first_node, island.end_node):
        node, body = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body]
        for k in range(3):
            momentum = (body.mass if k < 2 else body.inertia) * node.step[k]
            slope, curve = slope + momentum * node.velocity[k], curve + momentum * node.step[k]
    share = (math.sqrt(max(slope * slope + 2.0 * curve * loss, 0.0)) - slope) / curve if curve > 0.0 else 0.0
    share = max(min(share, 1.0), -2.0)
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.scratch.nodes[i].velocity[k] += share * w.scratch.nodes[i].step[k]
    return square + share * (2.0 * slope + share * curve)


@small
def is_grounded(w: World, island: Island) -> bool:
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        a, b = w.state.bodies[constraint.coordinate.a], w.state.bodies[constraint.coordinate.b]
        if min(a.type, b.type) < BodyType.FREE and not constraint.state.broken:
            return True
    return False
