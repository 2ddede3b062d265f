"""The tension of strands that stretch, and how such a cable slips over a rough drum if it has no mass."""

import math

from atwood.kernel.cables.geometry import free_length, update_geometry
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import passing, strand_end, strand_rate, strand_value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World

SHORTEST, SHORTEST_HEAVY = 1e-3, 1e-2  # of the cable's size: a shorter strand stretches as if it were this long
MAX_ITERATIONS = 2000
CORRECTIONS = 3  # of what the wheels carry in a interval: each gains an order
MAX_EXPONENT = 30.0  # of μ·θ: beyond it the weaker side's tension is lost in round-off


@small
def unstretched(w: World, cable: Cable, start: Waypoint, stretch: float) -> float:
    """A strand that vanishes would be infinitely stiff, and with mass it would ring infinitely fast."""
    return max(free_length(w, start) - stretch, (SHORTEST_HEAVY if cable.density > 0.0 else SHORTEST) * cable.size)


@kernel
def tension_of(w: World, cable: Cable, start: Waypoint) -> float:
    """The tension of an elastic strand. Writes its present stiffness and damping in its constraint."""
    constraint = w.state.constraints[start.strand]
    stretch = -strand_value(w, constraint.coordinate)
    length = unstretched(w, cable, start, stretch)
    constraint.stiffness, constraint.damping = cable.stiffness / length, cable.damping / length
    if stretch <= 0.0:
        return 0.0
    return max(constraint.stiffness * stretch + constraint.damping * stretch_rate(w, start), 0.0)


@small
def stretch_rate(w: World, start: Waypoint) -> float:
    constraint, end = w.state.constraints[start.strand], strand_end(w, start)
    leaving = 0.0 if end.next == NOTHING else w.state.constraints[end.strand].state.creep + end.carried
    return leaving - constraint.state.creep - start.carried - strand_rate(w, constraint.coordinate, False)


@kernel
def update_stretch(w: World, cable: Cable) -> None:
    """Set how far each strand of an updated cable is stretched, and what each wheel carries."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING:
        stretch = max(-strand_value(w, w.state.constraints[start.strand].coordinate), 0.0)
        start.stretched = stretch / (unstretched(w, cable, start, stretch) + stretch)
        start = strand_end(w, start)
    find_carried(w, cable)


@small
def find_carried(w: World, cable: Cable) -> None:
    """A wheel takes cable on as it is stretched where it arrives, and so passes less of it than its rim's speed."""
    start = w.state.waypoints[cable.first]
    point = strand_end(w, start)
    while point.next != NOTHING:
        rim = passing(w, point, False)
        point.carried = -rim * (start.stretched if rim > 0.0 else point.stretched)
        start, point = point, strand_end(w, point)


@kernel
def elastic_energy(w: World, cable: Cable) -> float:
    start, total = w.state.waypoints[cable.first], 0.0
    while start.next != NOTHING:
        stretch = max(-strand_value(w, w.state.constraints[start.strand].coordinate), 0.0)
        total += 0.5 * cable.stiffness * stretch * stretch / unstretched(w, cable, start, stretch)
        start = strand_end(w, start)
    return total


@kernel
def carry_over_wheels(w: World, cable: Cable, h: float) -> None:
    """Move stretched cable from strand to strand, by the trapezium rule, which is symmetric in time as RATTLE is."""
    find_carried(w, cable)  # the strands' stretch is still that of the drift's start
    update_geometry(w, cable)
    for correction in range(CORRECTIONS + 1):
        start, most = w.state.waypoints[cable.first], 0.0
        point = strand_end(w, start)
        while point.next != NOTHING:
            if correction == 0:
                point.first_carried, point.mean_carried = point.carried, 0.0
            mean = 0.5 * (point.first_carried + point.carried)
            change, point.mean_carried = (mean - point.mean_carried) * h, mean
            pass_over(w, start, point, change)
            start, point, most = point, strand_end(w, point), max(most, abs(change))
        update_stretch(w, cable)
        if correction > 0 and most <= ROUND_OFF * cable.size:
            return


@kernel
def let_creep(w: World, cable: Cable, h: float) -> None:
    """Pass cable over each waypoint that holds it, as its stretch demands.

    On a rough one it slips until the two tensions are within e^(μθ) of each other. With no mass that takes no time, so
    it follows from the poses alone, as in plasticity.
    """
    start = w.state.waypoints[cable.first]
    point = strand_end(w, start)
    if point.next == NOTHING:
        return
    carry_over_wheels(w, cable, h)
    while point.next != NOTHING:
        if point.friction > 0.0:
            share_arc(w, cable, start, point)
        w.state.constraints[point.strand].state.creep = 0.0
        start, point = point, strand_end(w, point)
    for _ in range(MAX_ITERATIONS if cable.creeps else 0):
        start, most = w.state.waypoints[cable.first], 0.0
        point = strand_end(w, start)
        while point.next != NOTHING:
            if point.friction > 0.0:
                most = max(most, abs(slip_over(w, cable, start, point, h)))
            start, point = point, strand_end(w, point)
        if most <= 16.0 * ROUND_OFF * cable.size:
            return


@kernel
def share_arc(w: World, cable: Cable, start: Waypoint, point: Waypoint) -> None:
    """Divide a rough arc between its two strands, so that it stretches as if its strain grew by e^λ along it.

    A length at the strain ε is stretched by the share q = ε / (1 + ε), whose mean over the arc is Δ ln(1 + ε) / λ.
    """
    behind, ahead = tension_of(w, cable, start), tension_of(w, cable, point)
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
    tension_of(w, cable, start)
    tension_of(w, cable, point)
    # Before any of that slip, and allowed to be negative: a slack strand gives up its slack for nothing.
    firm_behind, firm_ahead = behind.stiffness + behind.damping / h, ahead.stiffness + ahead.damping / h
    back = -behind.stiffness * strand_value(w, behind.coordinate) + behind.damping * stretch_rate(w, start)
    front = -ahead.stiffness * strand_value(w, ahead.coordinate) + ahead.damping * stretch_rate(w, point)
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
