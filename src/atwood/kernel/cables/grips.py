"""How a wheel turns with a cable that has both mass and stretch.

A rim that keeps pace with cable at the strain ε passes only 1 / (1 + ε) of its own speed in unstretched cable. The
rest, ε / (1 + ε), is its lag. ε is the mean of the strains on its two sides, at which the wheel's torque is exactly
its radius times the difference of the tensions, and no energy is lost.
"""

from atwood.kernel.cables.elastic import SHORTEST_HEAVY, pass_over, unstretched
from atwood.kernel.cables.geometry import is_drum
from atwood.kernel.cables.rates import growth_of
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward, slack_of, slack_rate, strand_end
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.world import World


@small
def is_gripping(w: World, point: Waypoint) -> bool:
    """Whether a waypoint that holds the cable is a wheel that turns with it."""
    is_wheel = point.radius != 0.0 and w.state.bodies[point.body].type != BodyType.FIXED
    return is_wheel and (point.feed == NOTHING or point.friction > 0.0)


@small
def passing_bias(w: World, point: Waypoint) -> float:
    """The acceleration of the cable past a waypoint that holds it, if no body had any."""
    return -point.lag_rate * point.radius * w.state.bodies[point.body].now.spin


@kernel
def update_lags(w: World, cable: Cable) -> None:
    """Write the lag of each wheel of an updated cable. Its rate follows from the lags of its neighbours too."""
    start, behind = w.state.waypoints[cable.first], 0.0
    while start.next != NOTHING:
        length = unstretched(w, cable, start, -slack_of(w, start, False))
        strain = w.state.bodies[start.sag_body].now.position.imag / length
        start.lag = (behind + strain) / (2.0 + behind + strain) if is_gripping(w, start) else 0.0
        start.stretched, start, behind = strain, strand_end(w, start), strain
    start, behind, arriving = w.state.waypoints[cable.first], 0.0, 0.0
    while start.next != NOTHING:
        growth, arriving = lengthening(w, start, arriving)
        length = unstretched(w, cable, start, -slack_of(w, start, False))
        thinning = start.stretched * growth if length > SHORTEST_HEAVY * cable.size else 0.0
        rate = (w.state.bodies[start.sag_body].now.velocity.imag - thinning) / length
        start.lag_rate = 0.5 * (behind + rate) * (1.0 - start.lag) ** 2 if is_gripping(w, start) else 0.0
        start, behind = strand_end(w, start), rate


@small
def lengthening(w: World, start: Waypoint, arriving: float) -> tuple[float, float]:
    """The rate of a strand's unstretched length, and how fast its last span turns, given that of the span before it."""
    total = slack_rate(w, start, False) + 0.5 * start.radius * (start.turning - arriving)
    while True:
        end = onward(w, start)
        winding = end.radius * (end.turning - start.turning)
        total += growth_of(w, start)
        if end.holds:
            return total + 0.5 * winding, start.turning
        total, start = total + (0.0 if is_drum(w, start, end) else winding), end


@kernel
def settle_lags(w: World, cable: Cable) -> None:
    """After a drift: make what each wheel has lagged by a part of its strands' lengths."""
    start = w.state.waypoints[cable.first]
    point = strand_end(w, start)
    while point.next != NOTHING:
        body = w.state.bodies[point.body]
        pass_over(w, start, point, -point.mean_lag * point.radius * (body.now.angle - body.start.angle))
        point.mean_lag, start, point = 0.0, point, strand_end(w, point)
