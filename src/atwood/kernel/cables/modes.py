"""The stiffness of a strand, along it and across its spans, for the choice of how to split a substep."""

from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.strands import onward
from atwood.kernel.cables.sums import add_centre, add_slack, take
from atwood.kernel.declare import kernel
from atwood.kernel.gauges import value
from atwood.kernel.records import Law, Link, Mobility
from atwood.kernel.vectors import dot, left, taxicab
from atwood.kernel.world import World


@kernel
def stiffen_strand(w: World, cable: Cable, link: Link, accurate: float, stable: float, multiply: bool) -> float:
    """Its part of `stiffen`, with these weights for the two directions. Follows `survey`."""
    start, trace, force = w.waypoints[link.gauge.waypoint], 0.0, link.grip.force
    if link.law == Law.SPRING:
        if link.grip.slip > 0:  # slack
            return 0.0
        force = link.stiffness * abs(value(w, link.gauge))
        add_slack(w, start, 1.0)
        mobility = summed_mode(w, cable, 1.0, False)
        add_slack(w, start, 1.0)
        weight = accurate * (link.stiffness + link.damping * link.damping * mobility / 16.0)
        trace += summed_mode(w, cable, weight, multiply)
    while True:
        end = onward(w, start)
        if start.body != end.body and force != 0.0:
            add_centre(w, start, left(start.along))
            add_centre(w, end, -left(start.along))
            trace += summed_mode(w, cable, stable * force / max(start.span, 1e-3 * cable.size), multiply)
            for point in (start, end):
                if point.anchor != 0j and w.bodies[point.body].mobility == Mobility.FREE:
                    w.seats[point.body].twist = 1.0
                    trace += summed_mode(w, cable, stable * force * taxicab(point.arm), multiply)
        if end.holds:
            return trace
        start = end


@kernel
def summed_mode(w: World, cable: Cable, weight: float, multiply: bool) -> float:
    """As `mode` in splitting.py, for a j that has been summed over a cable's bodies."""
    mobility = stretch = 0.0
    for i in range(cable.first_hand, cable.end_hand):
        seat = w.seats[w.hands[i]]
        if w.bodies[w.hands[i]].mobility == Mobility.FREE:
            node = w.nodes[seat.node]
            mobility += node.mobility[0] * dot(seat.pull, seat.pull) + node.mobility[2] * seat.twist * seat.twist
            stretch += seat.pull.real * node.before[0] + seat.pull.imag * node.before[1] + seat.twist * node.before[2]
    for i in range(cable.first_hand, cable.end_hand):
        pull, twist = take(w.seats[w.hands[i]])
        if multiply and w.bodies[w.hands[i]].mobility == Mobility.FREE:
            node = w.nodes[w.seats[w.hands[i]].node]
            node.step[0] += weight * stretch * pull.real
            node.step[1] += weight * stretch * pull.imag
            node.step[2] += weight * stretch * twist if node.mobility[2] > 0.0 else 0.0
    return weight * mobility
