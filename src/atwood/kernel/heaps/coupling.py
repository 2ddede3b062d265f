"""Steps the islands that touch the heap within its ticks, so that joints and contacts act on each other at once.

The contacts' iterations treat a jointed body as a loose one. After each, its island takes the impulse that they gave
it, and tells them how it really moves. A plain island does that in one solve. Any other is advanced by the exact
solver, under the contacts' force, and so keeps its cables, gears, formulas and events.
"""

from atwood.kernel.advance import advance
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.joints import drift_joints, kick_joints, open_ticks, take_velocities
from atwood.kernel.heaps.projection import twice_kinetic, unnoticed
from atwood.kernel.lanes import Quad
from atwood.kernel.report import time_at
from atwood.kernel.scratch import Island, Node
from atwood.kernel.vectors import Vec, scaled, taxicab
from atwood.kernel.world import World


@small
def linear_of(quad: Quad) -> Vec:
    return complex(quad.x, quad.y)


@small
def put(quad: Quad, linear: Vec, angular: float) -> None:
    quad.x, quad.y, quad.turn = linear.real, linear.imag, angular


@small
def is_ticked(w: World, island: Island) -> bool:
    return island.coupled and not island.ticks.asleep


@kernel
def open_coupled(w: World, island: Island) -> None:
    """Make an island ready for the ticks. Its bodies' increments are whole accelerations, not the contacts' part."""
    mass, ticks = 0.0, island.ticks
    for i in range(island.first_node, island.end_node):
        body, grain = w.state.bodies[w.scratch.nodes[i].body], w.heap.grains[w.scratch.nodes[i].body]
        increment, state, mass = w.heap.increments[w.scratch.nodes[i].body], body.state, mass + body.mass
        grain.linear = scaled(grain.force, w.heap.tick / grain.mass)
        grain.angular = grain.moment * w.heap.tick / grain.inertia if grain.inertia > 0.0 else 0.0
        put(increment, scaled(state.warm_acceleration, w.heap.tick), w.heap.tick * state.warm_angular_acceleration)
    if island.plain:
        open_ticks(w, island, w.heap.tick)
    else:
        take_velocities(w, island)
        ticks.end_tie, ticks.is_pushed, first = (
            ticks.first_tie,
            False,
            w.heap.grains[w.scratch.members[island.first_member]],
        )
        first.gain, first.is_driven = -unnoticed(w, mass, twice_kinetic(w, island)), island.has_drivers


@small
def press(w: World, node: Node, linear: Vec, angular: float) -> None:
    """Set the contacts' impulse on a node, from the change of velocity that it would give a loose body."""
    body = w.state.bodies[node.body]
    node.pressed[0], node.pressed[1] = body.mass * linear.real, body.mass * linear.imag
    node.pressed[2] = body.inertia * angular


@small
def press_half(w: World, island: Island, is_drift: bool) -> None:
    """Take what the last iteration did to each body that has contacts, with half of their earlier impulse."""
    for i in range(island.first_node, island.end_node):
        node, grain = w.scratch.nodes[i], w.heap.grains[w.scratch.nodes[i].body]
        if grain.colours == 0:
            continue
        speed, increment, first = w.heap.speeds[node.body], w.heap.increments[node.body], w.heap.first_speeds[node.body]
        linear = linear_of(speed) - complex(node.velocity[0], node.velocity[1]) - scaled(linear_of(increment), 0.5)
        angular = speed.turn - node.velocity[2] - 0.5 * increment.turn
        press(w, node, linear + scaled(grain.linear, 0.5), angular + 0.5 * grain.angular)
        if is_drift:  # a bounce is no part of the next tick's impulse, and this change no part of this tick's kick
            bounce = linear_of(first) - complex(node.velocity[0], node.velocity[1])
            node.change[0], node.change[1] = (linear - bounce).real, (linear - bounce).imag
            node.change[2] = angular - (first.turn - node.velocity[2])
        else:
            grain.linear += linear + complex(node.change[0], node.change[1])
            grain.angular += angular + node.change[2]
            # Anything less is the round-off of 32 bits.
            noise = 1e-5 * (taxicab(linear_of(speed)) + taxicab(linear_of(increment)))
            island.ticks.is_held = island.ticks.is_held or taxicab(grain.linear) > noise


@small
def tell_heap(w: World, island: Island) -> None:
    """Give the iterations the nodes' velocities, and count the work of the contacts."""
    work = 0.0
    for i in range(island.first_node, island.end_node):
        node, grain = w.scratch.nodes[i], w.heap.grains[w.scratch.nodes[i].body]
        if grain.colours != 0:
            put(w.heap.speeds[node.body], complex(node.velocity[0], node.velocity[1]), node.velocity[2])
            for k in range(3):
                work += 0.5 * node.pressed[k] * (node.before[k] + node.velocity[k])
    island.ticks.energy += work
    w.heap.grains[w.scratch.members[island.first_member]].gain += work


@kernel
def step_half(w: World, island: Island, is_drift: bool, begin: float, middle: float, end: float) -> None:
    """After an iteration: take the island through that half of the tick, whose times are in substeps."""
    press_half(w, island, is_drift)
    if not island.plain:
        advance_pressed(w, island, begin if is_drift else middle, middle if is_drift else end)
    elif is_drift:
        drift_joints(w, island, time_at(w, end))
    else:
        kick_joints(w, island)
    tell_heap(w, island)
    if not (is_drift or island.plain):  # it has not moved at its middle velocity, as the iterations took it to
        tell_shifts(w, island)


@small
def tell_shifts(w: World, island: Island) -> None:
    for i in range(island.first_node, island.end_node):
        index = w.scratch.nodes[i].body
        now, start = w.state.bodies[index].now, w.saved.bodies[index].now
        put(w.heap.shifts[index], now.position - start.position, now.angle - start.angle)


@small
def advance_pressed(w: World, island: Island, begin: float, end: float) -> None:
    """Advance an island by the exact solver, with the contacts' impulses as steady loads."""
    per_time = 2.0 / w.heap.tick
    for i in range(island.first_node, island.end_node):
        node, scratch = w.scratch.nodes[i], w.scratch.per_body[w.scratch.nodes[i].body]
        pressed, velocity = node.pressed, node.velocity
        node.first_velocity[0], node.first_velocity[1], node.first_velocity[2] = velocity[0], velocity[1], velocity[2]
        scratch.load, scratch.load_torque = scaled(complex(pressed[0], pressed[1]), per_time), per_time * pressed[2]
    advance(w, island, begin, end)
    for i in range(island.first_node, island.end_node):
        node, now = w.scratch.nodes[i], w.state.bodies[w.scratch.nodes[i].body].now
        node.velocity[0], node.velocity[1], node.velocity[2] = now.velocity.real, now.velocity.imag, now.spin
        for k in range(3):
            node.before[k] = node.first_velocity[k]
