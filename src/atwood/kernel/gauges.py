"""A gauge's value, gradient and second derivative at the bodies' present motion.

`value`, `rate` and `noise` take any gauge. The rest are for those of two bodies.
"""

import math
from typing import NamedTuple

from atwood.kernel.cables.strands import strand_noise, strand_rate, strand_value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import Base, Gauge, Link, Motion, Wrench
from atwood.kernel.vectors import Vec, cross, direction, dot, left, length, scaled, taxicab
from atwood.kernel.world import World


class Reading(NamedTuple):
    """A gauge's value and its Jacobian [along, lever_a, -along, lever_b]."""

    value: float
    along: Vec
    lever_a: float
    lever_b: float


@small
def arms(w: World, gauge: Gauge) -> tuple[Vec, Vec, Vec]:
    """From each centre of mass to its anchor, and from b's anchor to a's, in world axes."""
    a, b = w.bodies[gauge.a].now, w.bodies[gauge.b].now
    arm_a, arm_b = a.rotor * gauge.anchor_a, b.rotor * gauge.anchor_b
    return arm_a, arm_b, (a.position - b.position) + (arm_a - arm_b)


# With n the gradient of the base with respect to d, and r_a, r_b the arms:
#   POINT     n·d      n fixed              J = [n, r_a × n, -n, -r_b × n]
#   AXIS      n·d      n turns with b       J = [n, r_a × n, -n, -(r_b + d) × n]
#   DISTANCE  |d|      n = d/|d|            J as for POINT
#   NEARNESS  -|d|     n = -d/|d|           J as for POINT
#   BEARING   R·arg d  n = R·left(d)/|d|²   J as for POINT
@small
def read(w: World, gauge: Gauge) -> Reading:
    a, b = w.bodies[gauge.a].now, w.bodies[gauge.b].now
    turns = gauge.turn_a * a.angle + gauge.turn_b * b.angle - gauge.rest
    if gauge.base == Base.NONE:
        return Reading(turns, 0j, gauge.turn_a, gauge.turn_b)
    arm_a, arm_b, d = arms(w, gauge)
    if gauge.base == Base.POINT:
        along = gauge.axis
        value = dot(along, d)
    elif gauge.base == Base.AXIS:
        along = b.rotor * gauge.axis
        value = dot(along, d)
        arm_b += d
    elif gauge.base == Base.DISTANCE:
        along = direction(d)
        value = length(d)
    elif gauge.base == Base.NEARNESS:
        along = -direction(d)
        value = -length(d)
    else:
        radius = -(gauge.turn_a + gauge.turn_b)
        along = scaled(left(d), radius / dot(d, d)) if d != 0j else left(gauge.axis)
        value = radius * math.atan2(cross(gauge.axis, d), dot(gauge.axis, d))
    return Reading(value + turns, along, cross(arm_a, along) + gauge.turn_a, gauge.turn_b - cross(arm_b, along))


@small
def rate_for(reading: Reading, a: Motion, b: Motion) -> float:
    return dot(reading.along, a.velocity - b.velocity) + reading.lever_a * a.spin + reading.lever_b * b.spin


@small
def rate_of(w: World, gauge: Gauge, reading: Reading) -> float:
    return rate_for(reading, w.bodies[gauge.a].now, w.bodies[gauge.b].now)


@kernel
def value(w: World, gauge: Gauge) -> float:
    return strand_value(w, gauge) if gauge.base == Base.PATH else read(w, gauge).value


@kernel
def rate(w: World, gauge: Gauge) -> float:
    return strand_rate(w, gauge, False) if gauge.base == Base.PATH else rate_of(w, gauge, read(w, gauge))


@kernel
def final_rate(w: World, gauge: Gauge) -> float:
    """Follows the drift, which leaves the bodies with their mean velocities: the rate that the part would end with."""
    if gauge.base == Base.PATH:
        return 2.0 * strand_rate(w, gauge, False) - strand_rate(w, gauge, True)
    reading = read(w, gauge)
    return 2.0 * rate_of(w, gauge, reading) - rate_for(reading, w.bodies[gauge.a].start, w.bodies[gauge.b].start)


@small
def anchor_velocity(w: World, gauge: Gauge) -> Vec:
    """The rate of d."""
    a, b = w.bodies[gauge.a].now, w.bodies[gauge.b].now
    arm_a, arm_b, _ = arms(w, gauge)
    return a.velocity - b.velocity + left(scaled(arm_a, a.spin) - scaled(arm_b, b.spin))


@kernel
def curvature(w: World, gauge: Gauge) -> float:
    """The gauge's second derivative if neither body accelerated: (dJ/dt)·v."""
    if gauge.base == Base.NONE:
        return 0.0
    a, b = w.bodies[gauge.a].now, w.bodies[gauge.b].now
    arm_a, arm_b, d = arms(w, gauge)
    along, speed = read(w, gauge).along, anchor_velocity(w, gauge)
    centripetal = dot(along, scaled(arm_b, b.spin * b.spin) - scaled(arm_a, a.spin * a.spin))
    if gauge.base == Base.AXIS:
        return centripetal + b.spin * (2.0 * cross(along, speed) - b.spin * dot(along, d))
    if (gauge.base == Base.DISTANCE or gauge.base == Base.NEARNESS) and d != 0j:
        return centripetal + cross(along, speed) * cross(along, speed) / dot(along, d)
    if gauge.base == Base.BEARING and d != 0j:
        return centripetal - 2.0 * dot(along, speed) * dot(d, speed) / dot(d, d)
    return centripetal


@small
def noise(w: World, gauge: Gauge) -> float:
    """The round-off in a gauge's value."""
    if gauge.base == Base.PATH:
        return strand_noise(w, gauge)
    a, b = w.bodies[gauge.a].now, w.bodies[gauge.b].now
    total = abs(gauge.turn_a) * (1.0 + abs(a.angle)) + abs(gauge.turn_b) * (1.0 + abs(b.angle)) + abs(gauge.rest)
    if gauge.base != Base.NONE:
        total += taxicab(a.position) + taxicab(b.position) + taxicab(gauge.anchor_a) + taxicab(gauge.anchor_b)
    return ROUND_OFF * total


@small
def anchor_point(w: World, gauge: Gauge) -> Vec:
    a = w.bodies[gauge.a].now
    return a.position + a.rotor * gauge.anchor_a


@kernel
def describe(w: World, link: Link, amount: float, wrench: Wrench) -> None:
    """Write a link's force or impulse as a vector at a point, or as a couple."""
    gauge = link.gauge
    reading, d = read(w, gauge), arms(w, gauge)[2]
    wrench.force = scaled(reading.along, amount)
    wrench.couple, wrench.couple_b = amount * gauge.turn_a, amount * gauge.turn_b
    wrench.point = anchor_point(w, gauge)
    wrench.point_b = wrench.point if gauge.base in (Base.AXIS, Base.NEARNESS) else wrench.point - d
    square = dot(reading.along, reading.along)
    if gauge.turn_a != 0.0 and square > 0.25:  # friction or a tooth: the force alone, where its moment is that couple
        wrench.point -= scaled(left(reading.along), gauge.turn_a / square)
        wrench.point_b, wrench.couple, wrench.couple_b = wrench.point, 0.0, 0.0
    elif link.skin > 0.0:
        wrench.point_b = wrench.point = wrench.point - scaled(reading.along, link.skin)
