"""The mass of a cable, as lumps: each has a mass m and one speed c·v, and adds m·(c·v)²/2 to the kinetic energy.

With V a waypoint's velocity and u the cable's speed past it, the cable in a span moves along it at e·V + u, and across
it in proportion between the two ends; two Gauss points in each direction make that exact. On an arc it moves at
V + u·t, and with t̄ the mean of the tangent t, the energy is that of V + u·t̄ plus a share 1 - |t̄|² of that of u.

A limp strand hangs by one span from its upper end, and pulls on nothing else.
"""

import math
from typing import NamedTuple

from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward, passing, strand_end, strand_rate, strand_value
from atwood.kernel.cables.survey import (
    arc_of,
    arriving,
    centripetal,
    is_first,
    leaving,
    span_curvature,
    strand_curvature,
)
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import TOUCH
from atwood.kernel.records import NOTHING, Mobility
from atwood.kernel.vectors import Vec, dot, left, length, scaled
from atwood.kernel.world import World

# A waypoint's lumps: three for its arc, then two along its span and two across.
ARC_X, ARC_Y, ARC_FLOW, ALONG, ACROSS, LUMPS = 0, 1, 2, 3, 5, 7
LIMP = 0.02  # of a strand: with less slack its mass lies as if it were taut, so that a flutter changes no energy
GAUSS = 0.5 - math.sqrt(1 / 12)


class Lump(NamedTuple):
    """Its speed is near·V + far·(the next waypoint's V) + flow·(u + share·(the rate of the strand's stretch))."""

    mass: float
    near: Vec
    far: Vec
    flow: float
    share: float
    swing: float  # the acceleration that the span's turning gives it


@kernel
def survey_flow(w: World, cable: Cable) -> None:
    """Follows `survey`."""
    index = cable.first
    point = w.waypoints[index]
    while point.next != NOTHING:
        end = onward(w, point)
        if point.holds:
            index = w.links[point.strand].gauge.waypoint
            point.flow, point.flow_bias = passing(w, point, False), 0.0
            describe_strand(w, cable, point)
        point.holder = index
        end.flow = point.flow - dot(point.along, end.velocity - point.velocity)
        end.flow_bias = point.flow_bias - span_curvature(w, point, end)
        point = end
    point.flow = 0.0


@kernel
def describe_strand(w: World, cable: Cable, start: Waypoint) -> None:
    link, end = w.links[start.strand], strand_end(w, start)
    slack = strand_value(w, link.gauge)
    start.stretching, start.stretch_bias = -strand_rate(w, link.gauge, False), strand_curvature(w, start)
    start.taut = slack < LIMP * start.reach
    start.density = cable.density * max(1.0 + slack / max(start.reach, 1e-3 * cable.size), 0.0)
    # So the strand's own row carries the tension at its lower end, which is the first to fall to zero.
    rise = dot(w.gravity, leaving(start) - arriving(end))
    if abs(rise) > TOUCH * cable.size * length(w.gravity):
        start.hangs_from_end = rise > 0.0
    else:
        start.hangs_from_end = is_first(w, start) and w.bodies[start.body].mobility == Mobility.FREE


@small
def share_at(cable: Cable, holder: Waypoint, distance: float) -> float:
    if holder.taut and cable.stiffness > 0.0:
        return distance / holder.reach
    return 1.0 if holder.hangs_from_end else 0.0


@small
def arc_share(w: World, cable: Cable, point: Waypoint) -> float:
    return 0.0 if point.holds else share_at(cable, w.waypoints[point.holder], point.distance - 0.5 * arc_of(point))


@small
def true_flow(w: World, cable: Cable, point: Waypoint) -> float:
    return point.flow + arc_share(w, cable, point) * w.waypoints[point.holder].stretching


@small
def arc_density(w: World, cable: Cable, point: Waypoint) -> float:
    return cable.density if point.holds else w.waypoints[point.holder].density


@small
def moving_density(w: World, cable: Cable, point: Waypoint) -> float:
    """Of a waypoint's arc, as far as it takes part in the motion."""
    return arc_density(w, cable, point) if point.holds or w.waypoints[point.holder].taut else 0.0


@small
def mean_tangent(point: Waypoint) -> Vec:
    arc = arc_of(point)
    return scaled(leaving(point) - arriving(point), 1.0 / arc) if arc > 1e-6 * abs(point.radius) else point.along


@small
def fraction_of(slot: int) -> float:
    """How far along its span a lump is."""
    return GAUSS if slot in (ALONG, ACROSS) else 1.0 - GAUSS


@kernel
def lump_of(w: World, cable: Cable, point: Waypoint, slot: int) -> Lump:
    holder = w.waypoints[point.holder]
    if slot < ALONG:
        mass, mean = moving_density(w, cable, point) * arc_of(point), mean_tangent(point)
        share = arc_share(w, cable, point)
        if slot == ARC_FLOW:
            return Lump(mass * (1.0 - dot(mean, mean)), 0j, 0j, 1.0, share, 0.0)
        axis = 1.0 + 0j if slot == ARC_X else 1j
        return Lump(mass, axis, 0j, dot(axis, mean), share, 0.0)
    mass, fraction, turning = 0.5 * holder.density * point.span, fraction_of(slot), point.turning
    if slot < ACROSS:
        hangs = onward(w, point).holds if holder.hangs_from_end else point.holds
        mass = mass if holder.taut or hangs else 0.0
        share = share_at(cable, holder, point.distance + fraction * point.span)
        return Lump(mass, point.along, 0j, 1.0, share, -fraction * point.span * turning * turning)
    end, across = onward(w, point), left(point.along)
    near = (1.0 - fraction) * (2.0 * true_flow(w, cable, point) - point.radius * turning)
    far = fraction * (2.0 * true_flow(w, cable, end) - end.radius * turning)
    mass = mass if holder.taut else 0.0
    return Lump(mass, scaled(across, 1.0 - fraction), scaled(across, fraction), 0.0, 0.0, turning * (near + far))


@small
def unforced(w: World, point: Waypoint, lump: Lump) -> float:
    """A lump's acceleration if no body accelerated, less that of gravity."""
    holder, fall = w.waypoints[point.holder], dot(w.gravity, lump.near + lump.far)
    if not holder.taut:
        return -fall
    whirl = dot(lump.near, centripetal(w, point)) + dot(lump.far, centripetal(w, onward(w, point)))
    return whirl + lump.flow * (point.flow_bias + lump.share * holder.stretch_bias) + lump.swing - fall


@small
def turn_force(w: World, cable: Cable, point: Waypoint) -> Vec:
    """What it takes out of a waypoint to turn the cable that streams past it."""
    flow = true_flow(w, cable, point)
    return scaled(point.arrival - point.along, moving_density(w, cable, point) * flow * flow)


@kernel
def mass_energy(w: World, cable: Cable) -> float:
    """Kinetic and potential. Follows `survey_flow`."""
    point, total = w.waypoints[cable.first], 0.0
    while point.next != NOTHING:
        end, holder = onward(w, point), w.waypoints[point.holder]
        for slot in range(LUMPS):
            lump = lump_of(w, cable, point, slot)
            speed = dot(lump.near, point.velocity) + dot(lump.far, end.velocity)
            speed += lump.flow * (point.flow + lump.share * holder.stretching)
            total += 0.5 * lump.mass * speed * speed
        arc = scaled(point.centre, arc_of(point)) - scaled(left(leaving(point) - arriving(point)), point.radius)
        total -= arc_density(w, cable, point) * dot(w.gravity, arc)
        total -= holder.density * point.span * 0.5 * dot(w.gravity, leaving(point) + arriving(end))
        point = end
    return total
