"""The mass of a cable, as lumps: each has a mass m and one speed c·v, and adds m·(c·v)²/2 to the kinetic energy.

With V a waypoint's velocity and u the cable's speed past it, the cable in a span moves along it at e·V + u, and across
it in proportion between the two ends; two Gauss points in each direction make that exact. On an arc it moves at
V + u·t, and with t̄ the mean of the tangent t, the energy is that of V + u·t̄ plus a share 1 - |t̄|² of that of u.

A strand's slack has lumps too: slack.py says how it moves.
"""

import math

from atwood.kernel.cables.elastic import SHORTEST_HEAVY
from atwood.kernel.cables.geometry import (
    arc_of,
    arriving,
    centripetal,
    leaving,
    span_bias,
    strand_bias,
)
from atwood.kernel.cables.records import Cable, Lump, Support, Waypoint
from atwood.kernel.cables.slack import sideways_share, slack_energy, slack_mass, upright
from atwood.kernel.cables.strands import onward, passing, strand_end, strand_rate, strand_value
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, dot, left, scaled
from atwood.kernel.world import World

# A waypoint's lumps: three for its arc, two along its span, two across, and two for the slack at each end of the span.
ARC_X, ARC_Y, ARC_FLOW, ALONG, ACROSS, PILE, LUMPS = 0, 1, 2, 3, 5, 7, 11
GAUSS = 0.5 - math.sqrt(1 / 12)


@kernel
def update_flow(w: World, cable: Cable) -> None:
    """Work out how an updated cable's material moves past each waypoint, and describe each strand."""
    index, behind = cable.first, 0.0
    point = w.state.waypoints[index]
    while point.next != NOTHING:
        end = onward(w, point)
        if point.holds:
            index = w.state.constraints[point.strand].coordinate.waypoint
            point.flow, point.flow_bias = passing(w, point, False), 0.0
            describe_strand(w, point)
            point.pile, behind = 0.5 * (behind + slack_mass(cable, point)), slack_mass(cable, point)
        point.holder = index
        end.flow = point.flow - dot(point.along, end.velocity - point.velocity)
        end.flow_bias = point.flow_bias - span_bias(w, point, end)
        point = end
    point.flow = 0.0


@kernel
def describe_strand(w: World, start: Waypoint) -> None:
    """Write a strand's slack, its rate of stretch and its support in its first waypoint."""
    constraint = w.state.constraints[start.strand]
    start.slack = strand_value(w, constraint.coordinate)
    start.stretching, start.stretch_bias = -strand_rate(w, constraint.coordinate, False), strand_bias(w, start)
    start.uniform, start.hangs_from_end = (
        constraint.state.support == Support.BOTH,
        constraint.state.support == Support.END,
    )


@small
def density_of(cable: Cable, holder: Waypoint) -> float:
    """Of a strand's spans."""
    return cable.density * (
        max(1.0 + holder.slack / max(holder.reach, 1e-3 * cable.size), 0.0) if holder.uniform else 1.0
    )


@small
def share_at(holder: Waypoint, distance: float) -> float:
    if holder.uniform:
        return distance / holder.reach
    return 1.0 if holder.hangs_from_end else 0.0


@small
def arc_share(w: World, point: Waypoint) -> float:
    return 0.0 if point.holds else share_at(w.state.waypoints[point.holder], point.distance - 0.5 * arc_of(point))


@small
def true_flow(w: World, point: Waypoint) -> float:
    return point.flow + arc_share(w, point) * w.state.waypoints[point.holder].stretching


@small
def arc_density(w: World, cable: Cable, point: Waypoint) -> float:
    return cable.density if point.holds else density_of(cable, w.state.waypoints[point.holder])


@small
def mean_tangent(point: Waypoint) -> Vec:
    arc = arc_of(point)
    return scaled(leaving(point) - arriving(point), 1.0 / arc) if arc > 1e-6 * abs(point.radius) else point.along


@small
def fraction_of(slot: int) -> float:
    """How far along its span a lump is."""
    return GAUSS if slot in (ALONG, ACROSS) else 1.0 - GAUSS


@kernel
def convection(w: World, start: Waypoint, share: float) -> float:
    """The acceleration of cable that is carried along a stretching strand, to where the strand moves faster."""
    if not start.uniform:
        return 0.0
    flow = (1.0 - share) * passing(w, start, False) + share * passing(w, strand_end(w, start), False)
    return start.stretching * flow / max(start.reach, SHORTEST_HEAVY * w.model.cables[start.cable].size)


@kernel
def lump_of(w: World, cable: Cable, point: Waypoint, slot: int) -> Lump:
    """One of a waypoint's lumps, at the present geometry."""
    holder = w.state.waypoints[point.holder]
    if slot < ALONG:
        mass, mean, share = arc_density(w, cable, point) * arc_of(point), mean_tangent(point), arc_share(w, point)
        if slot == ARC_FLOW:
            return Lump(mass * (1.0 - dot(mean, mean)) + (point.pile if point.holds else 0.0), 0j, 0j, 1.0, share, 0.0)
        axis = 1.0 + 0j if slot == ARC_X else 1j
        return Lump(mass, axis, 0j, dot(axis, mean), share, 0.0)
    end = onward(w, point)
    if slot >= PILE:  # its weight is applied with the catenary's, so `bias` cancels it here
        at_end, is_upright = slot >= PILE + 2, (slot - PILE) % 2 == 0
        axis, share = (upright(w), 0.5) if is_upright else (left(upright(w)), sideways_share(w, holder, at_end))
        mass = share * slack_mass(cable, holder) if (end if at_end else point).holds else 0.0
        return Lump(mass, 0j if at_end else axis, axis if at_end else 0j, 0.0, 0.0, dot(w.model.gravity, axis))
    mass, fraction, turning = 0.5 * density_of(cable, holder) * point.span, fraction_of(slot), point.turning
    share = share_at(holder, point.distance + fraction * point.span)
    if slot < ACROSS:
        bias = convection(w, holder, share) - fraction * point.span * turning * turning
        return Lump(mass, point.along, 0j, 1.0, share, bias)
    across, growth = left(point.along), dot(point.along, end.velocity - point.velocity)
    flow = point.flow + share * holder.stretching - fraction * growth
    rolling = turning * ((1.0 - fraction) * point.radius + fraction * end.radius)
    return Lump(
        mass, scaled(across, 1.0 - fraction), scaled(across, fraction), 0.0, 0.0, turning * (2.0 * flow - rolling)
    )


@small
def speed_of(w: World, point: Waypoint, lump: Lump) -> float:
    flow = point.flow + lump.share * w.state.waypoints[point.holder].stretching
    return dot(lump.near, point.velocity) + dot(lump.far, onward(w, point).velocity) + lump.flow * flow


@small
def unforced(w: World, point: Waypoint, lump: Lump) -> float:
    """A lump's acceleration if no body accelerated, less that of gravity."""
    holder, fall = w.state.waypoints[point.holder], dot(w.model.gravity, lump.near + lump.far)
    whirl = dot(lump.near, centripetal(w, point)) + dot(lump.far, centripetal(w, onward(w, point)))
    return whirl + lump.flow * (point.flow_bias + lump.share * holder.stretch_bias) + lump.bias - fall


@small
def turn_force(w: World, cable: Cable, point: Waypoint) -> Vec:
    """What it takes out of a waypoint to turn the cable that streams past it."""
    flow = true_flow(w, point)
    return scaled(point.arrival - point.along, arc_density(w, cable, point) * flow * flow)


@kernel
def mass_energy(w: World, cable: Cable) -> tuple[float, float]:
    """The kinetic and potential energy of a cable after `update_flow`."""
    point, kinetic, total = w.state.waypoints[cable.first], 0.0, 0.0
    while point.next != NOTHING:
        end, holder = onward(w, point), w.state.waypoints[point.holder]
        for slot in range(LUMPS):
            lump = lump_of(w, cable, point, slot)
            kinetic += 0.5 * lump.mass * speed_of(w, point, lump) ** 2
        arc = scaled(point.centre, arc_of(point)) - scaled(left(leaving(point) - arriving(point)), point.radius)
        total -= arc_density(w, cable, point) * dot(w.model.gravity, arc)
        total -= density_of(cable, holder) * point.span * 0.5 * dot(w.model.gravity, leaving(point) + arriving(end))
        total += slack_energy(w, cable, point) if point.holds else 0.0
        point = end
    return kinetic, total
