"""A coordinate's value, gradient and second derivative at the bodies' present motion.

This is the only file that tells the kinds of coordinate apart. A new kind needs its Jacobian and its bias acceleration.
`value`, `rate` and `noise` take any coordinate. The other calculations are for those of two bodies.
"""

import math
from typing import NamedTuple

from atwood.kernel.cables.strands import strand_noise, strand_rate, strand_value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import Constraint, Coordinate, CoordinateKind, Motion, Wrench
from atwood.kernel.tangency import arcs_of, motion_at, tangency, travel_on_a, turning_shares
from atwood.kernel.vectors import Vec, cross, direction, dot, into, left, length, scaled, taxicab
from atwood.kernel.world import World


class Jacobian(NamedTuple):
    """A coordinate's value and its Jacobian [along, lever_a, -along, lever_b]."""

    value: float
    along: Vec
    lever_a: float
    lever_b: float


@small
def is_strand(coordinate: Coordinate) -> bool:
    """Whether it is a cable's, and so of many bodies."""
    return coordinate.kind == CoordinateKind.STRAND


@small
def is_angle(coordinate: Coordinate) -> bool:
    """Whether it has no anchors, so that its force is a pure torque."""
    return coordinate.kind == CoordinateKind.ANGLE


@small
def has_face(coordinate: Coordinate) -> bool:
    """Whether it is the height of a's anchor over a line that moves with b."""
    return coordinate.kind == CoordinateKind.BODY_AXIS


@small
def is_anchored(coordinate: Coordinate) -> bool:
    """Whether it is of two bodies, with anchors that are fixed in them."""
    return coordinate.kind <= CoordinateKind.NEGATIVE_DISTANCE


@small
def has_world_axis(coordinate: Coordinate) -> bool:
    return coordinate.kind == CoordinateKind.WORLD_AXIS


@small
def is_distance(coordinate: Coordinate) -> bool:
    return coordinate.kind == CoordinateKind.DISTANCE


@small
def is_polar(coordinate: Coordinate) -> bool:
    """Whether it is read from the direction `axis`, and so wraps round at half a turn from there."""
    return coordinate.kind == CoordinateKind.POLAR_ANGLE


@small
def is_curved(coordinate: Coordinate) -> bool:
    """Whether its anchors slide along curves, to stay on their common normal."""
    return CoordinateKind.CURVE <= coordinate.kind <= CoordinateKind.NEGATIVE_ARC


@small
def arms(w: World, coordinate: Coordinate) -> tuple[Vec, Vec, Vec]:
    """From each centre of mass to its anchor, and from b's anchor to a's, in world axes."""
    a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
    arm_a, arm_b = a.rotor * coordinate.anchor_a, b.rotor * coordinate.anchor_b
    if is_curved(coordinate):
        found = tangency(w, coordinate)
        arm_a, arm_b = found.arm_a, found.arm_b
    return arm_a, arm_b, (a.position - b.position) + (arm_a - arm_b)


# With n the gradient of the kind's function with respect to d, and r_a, r_b the arms:
#   WORLD_AXIS         n·d      n fixed              J = [n, r_a × n, -n, -r_b × n]
#   BODY_AXIS          n·d      n turns with b       J = [n, r_a × n, -n, -(r_b + d) × n]
#   DISTANCE           |d|      n = d/|d|            J as for WORLD_AXIS
#   NEGATIVE_DISTANCE  -|d|     n = -d/|d|           the same
#   POLAR_ANGLE        R·arg d  n = R·left(d)/|d|²   the same
@small
def jacobian_of(w: World, coordinate: Coordinate) -> Jacobian:
    a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
    turns = coordinate.turn_a * a.angle + coordinate.turn_b * b.angle - coordinate.offset
    if coordinate.kind == CoordinateKind.ANGLE:
        return Jacobian(turns, 0j, coordinate.turn_a, coordinate.turn_b)
    if is_curved(coordinate):
        return curved_jacobian(w, coordinate, turns)
    arm_a, arm_b, d = arms(w, coordinate)
    if coordinate.kind == CoordinateKind.WORLD_AXIS:
        along = coordinate.axis
        value = dot(along, d)
    elif coordinate.kind == CoordinateKind.BODY_AXIS:
        along = b.rotor * coordinate.axis
        value = dot(along, d)
        arm_b += d
    elif coordinate.kind == CoordinateKind.DISTANCE:
        along = direction(d)
        value = length(d)
    elif coordinate.kind == CoordinateKind.NEGATIVE_DISTANCE:
        along = -direction(d)
        value = -length(d)
    else:
        radius = -(coordinate.turn_a + coordinate.turn_b)
        along = scaled(left(d), radius / dot(d, d)) if d != 0j else left(coordinate.axis)
        value = radius * math.atan2(cross(coordinate.axis, d), dot(coordinate.axis, d))
    return Jacobian(
        value + turns, along, cross(arm_a, along) + coordinate.turn_a, coordinate.turn_b - cross(arm_b, along)
    )


# The feet stay where the height is least, so its Jacobian is that of WORLD_AXIS. With the letters of tangency.py, and
# a circle a of radius r = -turn_a, the arc's rate is u - (height - r)·Ω + r·ω_b before the turns are added.
@kernel
def curved_jacobian(w: World, coordinate: Coordinate, turns: float) -> Jacobian:
    found, turn_a, turn_b = tangency(w, coordinate), coordinate.turn_a, coordinate.turn_b
    if coordinate.kind == CoordinateKind.CURVE:
        along, value = found.normal, found.height
    else:
        sign = 1.0 if coordinate.kind == CoordinateKind.ARC else -1.0
        (by_sliding, by_a, by_b), gap = turning_shares(found), found.height + turn_a
        along, value = scaled(left(found.normal), sign * (1.0 - gap * by_sliding)), sign * arcs_of(w, coordinate, found)
        turn_a, turn_b = turn_a - sign * gap * by_a, turn_b + sign * (turn_a - gap * by_b)
    return Jacobian(value + turns, along, cross(found.arm_a, along) + turn_a, turn_b - cross(found.arm_b, along))


@kernel
def curved_bias(w: World, coordinate: Coordinate) -> float:
    """An arc's leaves out the gap times the rate of Ω, as it is needed only where the two touch."""
    a, b, found = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now, tangency(w, coordinate)
    parting, sliding, turning = motion_at(found, a, b)
    centripetal = scaled(found.arm_b, b.spin * b.spin) - scaled(found.arm_a, a.spin * a.spin)
    if coordinate.kind == CoordinateKind.CURVE:
        on_a = travel_on_a(found, a, b, sliding, turning)
        on_b = sliding + on_a - found.height * turning
        return dot(found.normal, centripetal) + turning * sliding - a.spin * on_a + b.spin * on_b
    bias = cross(found.normal, centripetal) - 2.0 * parting * turning
    return bias if coordinate.kind == CoordinateKind.ARC else -bias


@small
def rate_for(jacobian: Jacobian, a: Motion, b: Motion) -> float:
    return dot(jacobian.along, a.velocity - b.velocity) + jacobian.lever_a * a.spin + jacobian.lever_b * b.spin


@small
def rate_of(w: World, coordinate: Coordinate, jacobian: Jacobian) -> float:
    return rate_for(jacobian, w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now)


@kernel
def value(w: World, coordinate: Coordinate) -> float:
    """Of any coordinate, at the present poses."""
    return strand_value(w, coordinate) if coordinate.kind == CoordinateKind.STRAND else jacobian_of(w, coordinate).value


@kernel
def rate(w: World, coordinate: Coordinate) -> float:
    """J·v, at the present poses and velocities."""
    return (
        strand_rate(w, coordinate, False)
        if coordinate.kind == CoordinateKind.STRAND
        else rate_of(w, coordinate, jacobian_of(w, coordinate))
    )


@kernel
def final_rate(w: World, coordinate: Coordinate) -> float:
    """The rate that the interval would end with. The bodies must have their mean velocities, as after the drift."""
    if coordinate.kind == CoordinateKind.STRAND:
        return 2.0 * strand_rate(w, coordinate, False) - strand_rate(w, coordinate, True)
    jacobian = jacobian_of(w, coordinate)
    return 2.0 * rate_of(w, coordinate, jacobian) - rate_for(
        jacobian, w.state.bodies[coordinate.a].start, w.state.bodies[coordinate.b].start
    )


@small
def anchor_velocity(w: World, coordinate: Coordinate) -> Vec:
    """The rate of d."""
    a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
    arm_a, arm_b, _ = arms(w, coordinate)
    return a.velocity - b.velocity + left(scaled(arm_a, a.spin) - scaled(arm_b, b.spin))


@kernel
def bias_acceleration(w: World, coordinate: Coordinate) -> float:
    """The coordinate's second derivative if neither body accelerated: (dJ/dt)·v."""
    if coordinate.kind == CoordinateKind.ANGLE:
        return 0.0
    if is_curved(coordinate):
        return curved_bias(w, coordinate)
    a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
    arm_a, arm_b, d = arms(w, coordinate)
    along, speed = jacobian_of(w, coordinate).along, anchor_velocity(w, coordinate)
    centripetal = dot(along, scaled(arm_b, b.spin * b.spin) - scaled(arm_a, a.spin * a.spin))
    if coordinate.kind == CoordinateKind.BODY_AXIS:
        return centripetal + b.spin * (2.0 * cross(along, speed) - b.spin * dot(along, d))
    if (coordinate.kind == CoordinateKind.DISTANCE or coordinate.kind == CoordinateKind.NEGATIVE_DISTANCE) and d != 0j:
        return centripetal + cross(along, speed) * cross(along, speed) / dot(along, d)
    if coordinate.kind == CoordinateKind.POLAR_ANGLE and d != 0j:
        return centripetal - 2.0 * dot(along, speed) * dot(d, speed) / dot(d, d)
    return centripetal


@small
def noise(w: World, coordinate: Coordinate) -> float:
    """The round-off in a coordinate's value."""
    if coordinate.kind == CoordinateKind.STRAND:
        return strand_noise(w, coordinate)
    a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
    total = (
        abs(coordinate.turn_a) * (1.0 + abs(a.angle))
        + abs(coordinate.turn_b) * (1.0 + abs(b.angle))
        + abs(coordinate.offset)
    )
    if coordinate.kind != CoordinateKind.ANGLE:
        total += taxicab(a.position) + taxicab(b.position) + taxicab(coordinate.anchor_a) + taxicab(coordinate.anchor_b)
    for index in (coordinate.piece_a, coordinate.piece_b):
        if is_curved(coordinate) and index >= 0:
            piece = w.model.pieces[index]
            total += taxicab(piece.middle) + 2.0 * piece.length
            total += 0.0 if coordinate.kind == CoordinateKind.CURVE else piece.start
    return ROUND_OFF * total


@small
def anchor_point(w: World, coordinate: Coordinate) -> Vec:
    a = w.state.bodies[coordinate.a].now
    return a.position + arms(w, coordinate)[0]


@kernel
def describe(w: World, constraint: Constraint, amount: float, wrench: Wrench) -> None:
    """Write a constraint's force or impulse as a vector at a point, or as a couple."""
    coordinate = constraint.coordinate
    jacobian, d = jacobian_of(w, coordinate), arms(w, coordinate)[2]
    wrench.force = scaled(jacobian.along, amount)
    wrench.couple, wrench.couple_b = amount * coordinate.turn_a, amount * coordinate.turn_b
    wrench.point = anchor_point(w, coordinate)
    wrench.point_b = (
        wrench.point
        if coordinate.kind in (CoordinateKind.BODY_AXIS, CoordinateKind.NEGATIVE_DISTANCE, CoordinateKind.ANGLE)
        or is_curved(coordinate)
        else wrench.point - d
    )
    square = dot(jacobian.along, jacobian.along)
    # Friction or a tooth: the force alone, where its moment is that couple.
    if coordinate.turn_a != 0.0 and square > 0.25:
        wrench.point -= scaled(left(jacobian.along), coordinate.turn_a / square)
        wrench.point_b, wrench.couple, wrench.couple_b = wrench.point, 0.0, 0.0
    elif constraint.skin != 0.0:
        wrench.point_b = wrench.point = wrench.point - scaled(jacobian.along, constraint.skin)


@kernel
def take_hold(w: World, coordinate: Coordinate) -> None:
    """Make a coordinate zero where its bodies are. Along a fixed axis b's anchor moves, so that a pin stays a point."""
    if coordinate.kind == CoordinateKind.WORLD_AXIS:
        coordinate.anchor_b += into(w.state.bodies[coordinate.b].now.rotor, arms(w, coordinate)[2])
    coordinate.offset += value(w, coordinate)
