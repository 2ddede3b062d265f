"""The slack of a heavy strand: its weight, which is a catenary's, and the forces of mass that passes into it.

The spans stay straight, keep the cable's own density and move lengthwise with one end, the support. What is left over,
the slack s, is taken up at the other, loose end. Half of its mass rises and falls with each end, as in a fold, and it
moves sideways with the support. All forces here follow from that Lagrangian, so none of them changes the energy.
"""

import math
from typing import NamedTuple

from atwood.kernel.cables.geometry import arriving, leaving
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward, passing, strand_end
from atwood.kernel.declare import kernel, small
from atwood.kernel.vectors import Vec, direction, dot, left, length, scaled
from atwood.kernel.world import World

# Of the cable's size. A catenary's tension is infinite at no slack, where the cable is taken to be straight. So its
# energy is blended in over this much.
MIN_SAG = 1e-4
SHORTEST_LEVER = 1e-6  # of the cable's size: a span that is shorter cannot be turned


class Sag(NamedTuple):
    energy: float
    tension: float  # minus its derivative by the slack
    pull: Vec  # and by the chord


@kernel
def catenary_parameter(excess: float) -> float:
    """The k at which sinh(k) / k = 1 + excess, by Newton's method on the logarithms."""
    k, goal = math.sqrt(6.0 * excess), math.log1p(excess)
    if excess < 1e-6:
        return k * (1.0 - 0.15 * excess)
    k = min(k, 2.0 * goal + 2.0)
    for _ in range(8):
        k -= (math.log(math.sinh(k) / k) - goal) / (1.0 / math.tanh(k) - 1.0 / k)
    return k


# A catenary of length L and weight w per length, between ends X across and Y apart in height, has
#   sinh(k) / k = √(L² - Y²) / X,   a = X / 2k,   U = w (a X / 2 - (L² - Y²) coth(k) / 4)
# above the energy of a straight line of the same mass. ∂U/∂X = w a, ∂U/∂Y = w Y coth(k) / 2, ∂U/∂L = -w L coth(k) / 2.
@kernel
def sag_of(w: World, cable: Cable, start: Waypoint) -> Sag:
    """The catenary's energy, less what the strand would have with its slack lying at the loose end."""
    slack, weight = start.slack, cable.density * length(w.model.gravity)
    if start.uniform or slack <= 0.0 or weight == 0.0:
        return Sag(0.0, 0.0, 0j)
    chord, point = scaled(start.along, start.span), onward(w, start)
    while not point.holds:
        chord, point = chord + scaled(point.along, point.span), onward(w, point)
    up, span = -direction(w.model.gravity), length(chord)
    rise, across, spare = dot(up, chord), dot(left(up), chord), slack * (2.0 * span + slack)
    square, a, coth = across * across + spare, 0.0, 1.0
    if across * across > 1e-24 * square:
        k = catenary_parameter(spare / (abs(across) * (math.sqrt(square) + abs(across))))
        a, coth = 0.5 * across / k, 1.0 / math.tanh(k)
    side, mean = 0.5 if start.hangs_from_end else -0.5, 0.5 * (span + slack) * coth
    energy = 0.5 * a * across - 0.25 * square * coth + side * slack * rise
    pull = scaled(direction(chord) if span > 0.0 else start.along, mean) - up * complex(
        0.5 * rise * coth + side * slack, a
    )
    x = min(slack / (MIN_SAG * cable.size), 1.0)
    blend, slope = weight * x * x * (3.0 - 2.0 * x), weight * 6.0 * x * (1.0 - x) / (MIN_SAG * cable.size)
    return Sag(blend * energy, blend * (mean - side * rise) - slope * energy, scaled(pull, blend))


@small
def slack_mass(cable: Cable, start: Waypoint) -> float:
    return 0.0 if start.uniform else cable.density * max(start.slack, 0.0)


@kernel
def slack_energy(w: World, cable: Cable, start: Waypoint) -> float:
    """The potential energy that a strand has beyond that of its straight spans and arcs."""
    loose = leaving(start) if start.hangs_from_end else arriving(strand_end(w, start))
    return sag_of(w, cable, start).energy - slack_mass(cable, start) * dot(w.model.gravity, loose)


@small
def upright(w: World) -> Vec:
    return 1j if w.model.gravity == 0j else -direction(w.model.gravity)


@small
def sideways_share(w: World, start: Waypoint, at_end: bool) -> float:
    """Of the slack's mass, that moves sideways with one end."""
    return 0.5 if w.model.gravity == 0j else 1.0 if start.hangs_from_end == at_end else 0.0


@kernel
def carried_velocity(w: World, start: Waypoint, at_end: bool) -> Vec:
    """The momentum that moves with the centre of one end, over the slack's mass."""
    velocity, up = (strand_end(w, start) if at_end else start).velocity, upright(w)
    return up * complex(0.5 * dot(up, velocity), sideways_share(w, start, at_end) * dot(left(up), velocity))


@kernel
def loose_velocity(w: World, start: Waypoint) -> tuple[Vec, Vec]:
    """The velocity of the span's material at the loose end, and the span's direction there."""
    if start.hangs_from_end:
        return start.velocity + scaled(start.along, passing(w, start, False) + start.stretching), start.along
    end = strand_end(w, start)
    return end.velocity + scaled(end.arrival, passing(w, end, False) - start.stretching), end.arrival


# Where a mass m(q) has the velocity v, Lagrange's equations add -ṁ v·∂v/∂q̇ + ½ v² ∂m/∂q to the force -m v̇. Here the
# slack gains ρ ṡ, which the span loses at the loose end. Cable also passes between that span and the arc beyond it.
@kernel
def slack_tension(w: World, cable: Cable, start: Waypoint) -> float:
    """The force that the slack adds to a strand's own, which draws its ends together."""
    if cable.density == 0.0 or start.uniform:
        return 0.0
    end, last = strand_end(w, start), start
    while not (start.hangs_from_end or onward(w, last).holds):
        last = onward(w, last)
    loose, (velocity, along) = start if start.hangs_from_end else end, loose_velocity(w, start)
    speed, flux = dot(along, velocity), passing(w, loose, False) - loose.radius * last.turning
    lag = start.stretching if start.hangs_from_end else -start.stretching  # of the arc behind the span
    square = dot(carried_velocity(w, start, False), start.velocity) + dot(
        carried_velocity(w, start, True), end.velocity
    )
    square += 0.5 * (passing(w, start, False) ** 2 + passing(w, end, False) ** 2) - dot(velocity, velocity)
    return sag_of(w, cable, start).tension + cable.density * (0.5 * square + lag * speed + flux * (speed - 0.5 * lag))


@kernel
def end_load(w: World, cable: Cable, start: Waypoint, at_end: bool) -> tuple[Vec, float]:
    """The slack's force on the centre of one end of a strand, and on the cable that passes there."""
    if start.uniform:
        return 0j, 0.0
    gain, point = -cable.density * start.stretching, strand_end(w, start) if at_end else start
    force, haul = scaled(carried_velocity(w, start, at_end), -gain), -0.5 * gain * passing(w, point, False)
    if start.hangs_from_end == at_end:
        return force, haul
    velocity, along = loose_velocity(w, start)
    return force + scaled(velocity, gain) + scaled(w.model.gravity, slack_mass(cable, start)), haul + gain * dot(
        along, velocity
    )


@kernel
def span_pull(w: World, cable: Cable, point: Waypoint) -> Vec:
    """The slack's force on the far centre of a waypoint's span. The near one takes the opposite."""
    start, end = w.state.waypoints[point.holder], onward(w, point)
    if slack_mass(cable, start) == 0.0:
        return 0j
    pull = sag_of(w, cable, start).pull
    if point.span <= SHORTEST_LEVER * cable.size:
        return 0j if point.body == end.body and point.radius != end.radius else pull
    # Turning the span moves its tangent points round their circles.
    moment, loose = dot(pull, point.along) * (end.radius - point.radius), point if start.hangs_from_end else end
    if loose.holds:
        moment += slack_mass(cable, start) * loose.radius * dot(w.model.gravity, point.along)
    return pull + scaled(left(point.along), moment / point.span)
