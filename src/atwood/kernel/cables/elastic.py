"""The tension of strands that stretch, and how such a cable slips over a rough drum if it has no mass."""

import math

from atwood.kernel.cables.geometry import arc_of, free_length, share_ahead, update_geometry
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward, passing, slack_of, slack_rate, span_between, strand_end
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World

SHORTEST = 1e-3  # of the cable's size: a shorter strand stretches as if it were this long
SHORTEST_HEAVY = 1e-2  # the same with mass, or it would ring too fast
MAX_ITERATIONS = 2000
MAX_EXPONENT = 30.0  # of μ·θ: beyond it the weaker side's tension is lost in round-off


@small
def is_spring(cable: Cable) -> bool:
    """Whether its strands are springs. With mass they have stops instead, and a hidden body stretches (sags.py)."""
    return cable.stiffness > 0.0 and cable.density == 0.0


@small
def unstretched(w: World, cable: Cable, start: Waypoint, stretch: float) -> float:
    """A strand that vanishes would be infinitely stiff, and with mass it would ring infinitely fast."""
    return max(free_length(w, start) - stretch, (SHORTEST_HEAVY if cable.density > 0.0 else SHORTEST) * cable.size)


@small
def stretch_force(w: World, cable: Cable, start: Waypoint) -> float:
    """The force against a heavy strand's stretch, after `update_flow`."""
    force = cable.stiffness * start.sag.imag + cable.damping * start.sag_velocity.imag
    return force / unstretched(w, cable, start, -start.slack)


@kernel
def strain_energy(w: World, cable: Cable, start: Waypoint) -> float:
    """How much a heavy strand's elastic energy falls for each metre of cable that it gains."""
    length = unstretched(w, cable, start, -start.slack)
    return 0.5 * cable.stiffness * (start.sag.imag / length) ** 2 if length > SHORTEST_HEAVY * cable.size else 0.0


@small
def survey(w: World, start: Waypoint) -> None:
    """Write a strand's slack and its rate in its first waypoint. What follows reads those."""
    start.slack, start.loosening = slack_of(w, start, False), slack_rate(w, start, False)


@kernel
def tension_of(w: World, cable: Cable, start: Waypoint) -> float:
    """The tension of an elastic strand. Writes its present stiffness and damping in its constraint."""
    survey(w, start)
    return surveyed_tension(w, cable, start)


@small
def surveyed_tension(w: World, cable: Cable, start: Waypoint) -> float:
    pull = pull_of(w, cable, start)
    return max(pull, 0.0) if start.slack < 0.0 else 0.0


@kernel
def pull_of(w: World, cable: Cable, start: Waypoint) -> float:
    """Its tension, if it could push."""
    constraint, end, length = (
        w.state.constraints[start.strand],
        strand_end(w, start),
        unstretched(w, cable, start, -start.slack),
    )
    constraint.stiffness, constraint.damping = cable.stiffness / length, cable.damping / length
    leaving = 0.0 if end.next == NOTHING else w.state.constraints[end.strand].state.creep + end.carried
    rate = leaving - constraint.state.creep - start.carried - start.loosening
    return constraint.damping * rate - constraint.stiffness * start.slack


@kernel
def update_stretch(w: World, cable: Cable, moved: bool) -> None:
    """Set how far each strand is stretched, and what each wheel carries. A cable that has `moved` is surveyed first."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING:
        if moved:
            survey(w, start)
        stretch = max(-start.slack, 0.0)
        start.stretched = stretch / (unstretched(w, cable, start, stretch) + stretch)
        start = strand_end(w, start)
    find_carried(w, cable)


@small
def carried_by(start: Waypoint, point: Waypoint, speed: float) -> float:
    """Minus the stretch in the cable that goes from one strand to the next at this speed."""
    return -speed * (start.stretched if speed > 0.0 else point.stretched)


@small
def find_carried(w: World, cable: Cable) -> None:
    """A wheel takes cable on as it is stretched where it arrives, and so passes less of it than its rim's speed.

    That speed is counted past the place where two strands meet, which moves round the wheel as the spans turn.
    """
    start = before = w.state.waypoints[cable.first]
    point = onward(w, start)
    while point.next != NOTHING:
        if point.holds:
            turning = point.turning + share_ahead(w, point) * (before.turning - point.turning)
            rim = passing(w, point, False) - point.radius * turning
            point.carried, start = carried_by(start, point, rim), point
        before, point = point, onward(w, point)


@small
def take_mean_turning(w: World, cable: Cable, h: float) -> None:
    """Give each span the rate at which it has turned over the drift."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        end = onward(w, point)
        earlier = span_between(w, point, end, True).heading
        point.turning, point = (span_between(w, point, end, False).heading - earlier) / h, end


@kernel
def elastic_energy(w: World, cable: Cable) -> float:
    start, total = w.state.waypoints[cable.first], 0.0
    while start.next != NOTHING:
        slack = slack_of(w, start, False)
        stretch = max(-slack, 0.0) if cable.density == 0.0 else w.state.bodies[start.sag_body].now.position.imag
        total += 0.5 * cable.stiffness * stretch * stretch / unstretched(w, cable, start, -slack)
        start = strand_end(w, start)
    return total


@kernel
def let_creep(w: World, cable: Cable, h: float) -> None:
    """Pass cable over each waypoint that holds it, as its stretch demands.

    A wheel carries stretched cable from strand to strand, which is summed by the trapezium rule. On a rough one it also
    slips until the two tensions are within e^(μθ) of each other. With no mass that takes no time, so it follows from
    the poses alone, as in plasticity. Solved together, the two are symmetric in time as RATTLE is, unless the cable is
    damped.
    """
    first = w.state.waypoints[cable.first]
    point = strand_end(w, first)
    if point.next == NOTHING:
        return
    update_geometry(w, cable)
    take_mean_turning(w, cable, h)
    find_carried(w, cable)  # the strands' stretch is still that of the drift's start
    while point.next != NOTHING:
        state = w.state.constraints[point.strand].state
        point.first_carried, point.mean_carried, point.first_lean, state.creep = point.carried, 0.0, state.lean, 0.0
        point = strand_end(w, point)
    for sweep in range(MAX_ITERATIONS):
        update_stretch(w, cable, sweep == 0)
        start, point, most = first, strand_end(w, first), 0.0
        while point.next != NOTHING:
            shift = arc_of(point) * (w.state.constraints[point.strand].state.lean - point.first_lean) / h
            mean = 0.5 * (point.first_carried + point.carried) + carried_by(start, point, shift)
            change, point.mean_carried = (mean - point.mean_carried) * h, mean
            pass_over(w, start, point, change)
            if point.friction > 0.0:
                share_arc(w, cable, start, point)
                most = max(most, abs(slip_over(w, cable, start, point, h)))
            start, point, most = point, strand_end(w, point), max(most, abs(change))
        if most <= 16.0 * ROUND_OFF * cable.size:
            return


@kernel
def share_arc(w: World, cable: Cable, start: Waypoint, point: Waypoint) -> None:
    """Divide a rough arc between its two strands, so that it stretches as if its strain grew by e^λ along it.

    A length at the strain ε is stretched by the share q = ε / (1 + ε), whose mean over the arc is Δ ln(1 + ε) / λ.
    """
    behind, ahead = surveyed_tension(w, cable, start), surveyed_tension(w, cable, point)
    most = min(point.friction * point.wrap, MAX_EXPONENT)
    growth = clamp(math.log(ahead / behind), -most, most) if ahead + behind > 0.0 else 0.0
    lean, first = -growth / 12.0, (ahead + behind) / cable.stiffness / (1.0 + math.exp(growth))
    if abs(growth) > 1e-3:
        last = first * math.exp(growth)
        mean, least = (math.log1p(last) - math.log1p(first)) / growth, first / (1.0 + first)
        lean = (mean - least) / (last / (1.0 + last) - least) - 0.5
    w.state.constraints[point.strand].state.lean = lean


@kernel
def slip_over(w: World, cable: Cable, start: Waypoint, point: Waypoint, h: float) -> float:
    """Set how far the cable has slipped forwards over one waypoint in this interval, and return the change."""
    behind, ahead = w.state.constraints[start.strand], w.state.constraints[point.strand]
    so_far = ahead.state.creep * h
    # Before any of that slip, and allowed to be negative: a slack strand gives up its slack for nothing.
    back, front = pull_of(w, cable, start), pull_of(w, cable, point)
    firm_behind, firm_ahead = behind.stiffness + behind.damping / h, ahead.stiffness + ahead.damping / h
    back, front = back - firm_behind * so_far, front + firm_ahead * so_far
    ratio, slip = math.exp(min(point.friction * point.wrap, MAX_EXPONENT)), 0.0
    if front > ratio * max(back, 0.0):
        slip = min((front - ratio * back) / (firm_ahead + ratio * firm_behind), front / firm_ahead)
    elif back > ratio * max(front, 0.0):
        slip = -min((back - ratio * front) / (firm_behind + ratio * firm_ahead), back / firm_behind)
    ahead.state.creep = slip / h
    pass_over(w, start, point, slip - so_far)
    return slip - so_far


@small
def pass_over(w: World, start: Waypoint, point: Waypoint, length: float) -> None:
    """Move a length of cable from one strand to the next."""
    w.state.constraints[start.strand].coordinate.offset += length
    w.state.constraints[point.strand].coordinate.offset -= length
    start.slack, point.slack = start.slack - length, point.slack + length
