"""A rope's damping, and the mass scaling that keeps its stiff modes stable at any step.

Tension T gives a segment of length ℓ the stiffness K = T·ℓ against turning, and a joint's spring has a K of its own.
A step h is stable only while h²·K is less than four times the inertia, so each inertia is raised to about h²·K / 2.
That is selective mass scaling: it takes no energy, and slows a mode of frequency ω by only about (ωh)² / 4 of it.

The kick's added inertia lags a little behind the motion, which damps a mode by a share LAG·(ωh)⁴ / 4 of its energy
in each step. So modes that are too fast for the step die within a few, and those that the step resolves keep their
energy. `wave_rate` tells the controller how fast the modes that carry the motion are.

The scene's own damping is a torque against the difference of each segment's spin from the mean of its piece, which
leaves a rigid swing or spin alone. It is taken at the end of each stage, so any amount of it is stable. A fold
or a buckle turns far faster than a wave does. So the torque has a bound, which is zero in a slack rope.

Slack that a heavy load pulls straight turns all of the load's energy into waves, which give it back within a cycle. A
real rope takes that energy by its give. So in a damped rope, a tension that far outruns its usual one is a jerk, and
damps the waves critically. The usual tension follows the true one by a factor of e in each round trip of a wave.
"""

import math

from atwood.kernel.accuracy import deviation
from atwood.kernel.collide.contacts import constraint_of
from atwood.kernel.coordinates import jacobian_of, rate_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.paths import first_driven
from atwood.kernel.records import ROLLING, Body, Law, SolverState
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World, constraint_at, member

SCALING = 0.5  # the inertia that is needed, over h²·K: twice the least that is stable
LAG = 0.25  # of the drift's change of speed
LEAP, HEADROOM = 1.25, 1.5  # a segment that needs the first times its inertia is given the second times its need
RELAXING = 0.7  # the least share of its scaled inertia that a segment keeps in a step
STEEPEST = 0.3  # rad: the torque stops growing at the spin that the slowest wave has at this slope
JERK = 2.0  # times the usual tension
OWN_GRAVITY = 9.81  # the usual tension is at least the rope's weight under this
QUIVER = 2e-7  # a smaller turn or strain in one step is no motion


@small
def planned_step(w: World, island: Island) -> float:
    """Inertia is scaled for this, so that a step which is cut short changes nothing."""
    return w.model.substep * min(island.control.planned, 1.0)


@small
def needed_inertia(w: World, island: Island, stiffness: float) -> float:
    return SCALING * planned_step(w, island) * planned_step(w, island) * stiffness


@small
def added_inertia(body: Body, state: SolverState) -> float:
    return max(state.scaled_inertia - body.inertia, 0.0)


@small
def is_supported(w: World, index: int) -> bool:
    """A segment that is on or about to touch something turns as its support makes it, which is no wave."""
    return w.scratch.per_body[index].mark == w.scratch.stamp


@small
def damping_of(w: World, index: int, spin: float) -> float:
    """The torque for each rad/s, at this `spin` against the rope's."""
    body = w.state.bodies[index]
    segment, usual = body.segment, body.state.usual_tension
    if is_supported(w, index) or segment.damping == 0.0:
        return 0.0
    if usual == 0.0:
        return segment.damping
    tension, density = tension_at(w, body), body.mass / segment.length
    # The slowest wave has ω = (π / L)·√(T / ρ), and a drag of (2L / π)·√(ρT) for each metre is critical for it.
    impedance = math.sqrt(body.mass * segment.length * max(tension - JERK * usual, 0.0))
    fastest = STEEPEST * math.pi / segment.rope_length * math.sqrt((tension + segment.buckling) / density)
    damping = segment.damping + 2.0 / math.pi * segment.rope_length * impedance
    return damping if abs(spin) <= fastest else damping * fastest / abs(spin)


@small
def end_of_piece(w: World, island: Island, first: int) -> int:
    """The member after an unbroken run of segments. Members stand in the rope's order."""
    end = first + 1
    while end < first_driven(island):
        segment = member(w, end).segment
        if segment.length == 0.0 or segment.leads or w.state.constraints[segment.joint_x].state.broken:
            break
        end += 1
    return end


@kernel
def load_ropes(w: World, island: Island, duration: float) -> None:
    """Add the drag and the added inertia to the segments' nodes."""
    w.scratch.stamp += 1
    for i in range(island.first_contact, island.end_contact):
        contact = w.state.contacts[w.scratch.island_contacts[i]]
        if contact.separation < contact.size:
            pair = constraint_of(w, w.scratch.island_contacts[i], ROLLING).coordinate
            w.scratch.per_body[pair.a].mark = w.scratch.per_body[pair.b].mark = w.scratch.stamp
    first = island.first_member
    while first < first_driven(island):
        end = end_of_piece(w, island, first)
        if member(w, first).segment.length > 0.0:
            load_piece(w, island, first, end, duration)
        first = end


@small
def spin_of(w: World, island: Island, index: int) -> float:
    return (
        w.state.bodies[index].now.spin
        if island.stage == Stage.FORCES
        else w.scratch.nodes[w.scratch.per_body[index].node].before[2]
    )


@small
def lag_of(w: World, island: Island, index: int, spin: float) -> float:
    """The angular momentum of a segment's added inertia, less what it would have at the segment's own spin.

    Inertia that has just been added starts at rest, or it would bring energy with it.
    """
    if island.stage > Stage.KICK:
        return 0.0
    body = w.state.bodies[index]
    momentum = added_inertia(body, w.kept.bodies[index].state) * body.start.spin
    lag = momentum - added_inertia(body, body.state) * spin
    return LAG * lag if island.stage == Stage.KICK else lag


@kernel
def load_piece(w: World, island: Island, first: int, end: int, duration: float) -> None:
    """Neither the drag nor the lag has a net torque, so both leave the piece's angular momentum alone."""
    count = swing = total = moment = total_added = total_lag = 0.0
    for i in range(first, end):
        if not is_supported(w, w.scratch.members[i]):
            count, swing = count + 1.0, swing + spin_of(w, island, w.scratch.members[i])
    swing /= max(count, 1.0)
    for i in range(first, end):
        body, spin = member(w, i), spin_of(w, island, w.scratch.members[i])
        damping = damping_of(w, w.scratch.members[i], spin - swing)
        total, moment = total + damping, moment + damping * spin
        total_added += added_inertia(body, body.state)
        total_lag += lag_of(w, island, w.scratch.members[i], spin)
    mean, mean_lag = moment / total if total > 0.0 else 0.0, total_lag / total_added if total_added > 0.0 else 0.0
    for i in range(first, end):
        index = w.scratch.members[i]
        body, node = w.state.bodies[index], w.scratch.nodes[w.scratch.per_body[index].node]
        spin, added = spin_of(w, island, index), added_inertia(body, body.state)
        response = duration * damping_of(w, index, spin - swing)
        node.applied[2] += lag_of(w, island, index, spin) - added * mean_lag - response * (spin - mean)
        inertia = body.inertia + added + (0.0 if island.stage == Stage.FORCES else response)
        island.factored = island.factored and node.mass[2] == inertia
        node.mass[2], node.least[2], node.inv_mass[2] = inertia, inertia, 1.0 / inertia


@kernel
def scale_up(w: World, island: Island) -> bool:
    """Within the drift's solve, raise the inertia of each segment whose tension has outgrown it. True: any has."""
    raised = False
    for i in range(island.first_constraint_row, island.end_row):
        body = w.state.bodies[w.state.constraints[w.scratch.rows[i].constraint].coordinate.b]
        if body.segment.length > 0.0 and body.segment.joint_x == w.scratch.rows[i].constraint:
            x, y = w.scratch.rows[i].impulse, w.scratch.rows[w.state.constraints[body.segment.joint_y].row].impulse
            tension = math.sqrt(x * x + y * y) * 2.0 / planned_step(w, island)
            needed = needed_inertia(w, island, tension * body.segment.length)
            if needed > LEAP * max(body.state.scaled_inertia, body.inertia):
                body.state.scaled_inertia, raised = HEADROOM * needed, True
    return raised


@small
def tension_at(w: World, body: Body) -> float:
    x, y = w.state.constraints[body.segment.joint_x].state.force, w.state.constraints[body.segment.joint_y].state.force
    return math.sqrt(x * x + y * y)


@kernel
def scale_down(w: World, island: Island) -> None:
    """After a step, lower each segment's scaled inertia towards twice its need.

    Below that it stays put, since an inertia that changed in time with a wave would pump it.
    """
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        if body.segment.length > 0.0:
            needed, state = needed_inertia(w, island, tension_at(w, body) * body.segment.length), body.state
            state.scaled_inertia = clamp(2.0 * needed, RELAXING * state.scaled_inertia, state.scaled_inertia)
            follow_tension(w, body, island.h)


@small
def follow_tension(w: World, body: Body, h: float) -> None:
    density, usual = body.mass / body.segment.length, body.state.usual_tension
    tension = max(tension_at(w, body), density * body.segment.rope_length * OWN_GRAVITY)
    growth = math.exp(0.5 * h * math.sqrt(max(tension, usual) / density) / body.segment.rope_length)
    body.state.usual_tension = clamp(tension, usual / growth, usual * growth) if usual > 0.0 else tension


@small
def beyond(rate: float, least: float) -> float:
    return max(rate * rate - least * least, 0.0)


@kernel
def wave_rate(w: World, island: Island) -> float:
    """The frequency of the island's motion by Rayleigh's quotient, √(v'Kv / v'Mv), for the stiffness K of its ropes.

    Each mode counts by its share of the energy. A motion that has died away is set against its former size.
    """
    elastic, kinetic, least, first = 0.0, 0.0, QUIVER / island.h, island.first_member
    while first < first_driven(island):
        end, mean = end_of_piece(w, island, first), 0.0
        for i in range(first, end):
            mean += member(w, i).now.spin / (end - first)
        for i in range(first, end):
            body = member(w, i)
            speed = max(deviation(body, body.now.velocity, body.now.spin), body.state.variation)
            kinetic += 0.0 if body.massless else body.mass * speed * speed
            if body.segment.length > 0.0:
                elastic += tension_at(w, body) * body.segment.length * beyond(body.now.spin - mean, least)
        first = end
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if constraint.law == Law.COMPLIANT and not constraint.state.broken and constraint.state.at_bound == 0:
            elastic += constraint.stiffness * beyond(
                rate_of(w, constraint.coordinate, jacobian_of(w, constraint.coordinate)), least * constraint.size
            )
    return math.sqrt(elastic / kinetic) if kinetic > 0.0 else 0.0
