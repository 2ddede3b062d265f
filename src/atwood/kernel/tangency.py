"""The common normal of a curve and what it touches, and how that moves. The curved coordinates follow from it.

A point is a curve of endless curvature, and a face one of none, so one set of formulas serves for every pair.
"""

import math
from typing import NamedTuple

from atwood.kernel.curves import FAR, SHARP, Foot, arc_of, foot_of_curve, foot_of_point
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import HOLE, NOTHING, Coordinate, Motion
from atwood.kernel.vectors import Vec, cross, dot, into, left, scaled
from atwood.kernel.world import World


class Tangency(NamedTuple):
    """Vectors are in world axes."""

    arm_a: Vec  # from each centre of mass to that body's end of the normal
    arm_b: Vec
    normal: Vec  # from b to a
    height: float  # of a's end over b's
    on_a: Foot
    on_b: Foot


@kernel
def tangency_of(w: World, coordinate: Coordinate, a: Motion, b: Motion, walks: int) -> Tangency:
    """At these poses of its bodies. The search walks over at most so many pieces."""
    origin, rotor = into(b.rotor, a.position - b.position), into(b.rotor, a.rotor)
    if coordinate.piece_a >= 0:
        on_a = foot_of_curve(w, coordinate.piece_a, origin, rotor, coordinate.piece_b, coordinate.axis, walks)
    else:
        on_a = Foot(NOTHING, 0.0, coordinate.anchor_a, 0j, SHARP, 0.0, 0.0, 0.0)
    point = origin + rotor * on_a.point
    if coordinate.piece_b >= 0:
        on_b = foot_of_point(w, coordinate.piece_b, point, -1.0 if coordinate.piece_a == HOLE else 1.0, walks)
    else:
        tangent = left(coordinate.axis)
        along = dot(tangent, point - coordinate.anchor_b)
        on_b = Foot(NOTHING, 0.0, coordinate.anchor_b + scaled(tangent, along), tangent, 0.0, along, 0.0, 0.0)
    normal = -left(on_b.tangent)
    return Tangency(
        a.rotor * on_a.point, b.rotor * on_b.point, b.rotor * normal, dot(normal, point - on_b.point), on_a, on_b
    )


@small
def tangency(w: World, coordinate: Coordinate) -> Tangency:
    return tangency_of(w, coordinate, w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now, FAR)


@small
def arcs_of(w: World, coordinate: Coordinate, found: Tangency) -> float:
    """The arc along b less that along a, which runs the other way. A circle a, of radius -turn_a, adds its own."""
    total = arc_of(w, found.on_b) if coordinate.piece_b >= 0 else found.on_b.start
    if coordinate.piece_a >= 0:
        return total + arc_of(w, found.on_a)
    if coordinate.turn_a == 0.0:
        return total
    chord, tangent = w.model.pieces[coordinate.piece_b].half, found.on_b.tangent
    return total - coordinate.turn_a * math.atan2(cross(chord, tangent), dot(chord, tangent))


# Let the ends of the normal move along their bodies at s_a and s_b, and let u be the speed of a's material there over
# b's, all in the direction left(normal). Then the normal turns at
#   Ω = ω_a - κ_a·s_a = ω_b + κ_b·s_b,   and it stays normal if   u + s_a - s_b = height·Ω.
# So Ω = (κ_a·κ_b·u + κ_b·ω_a + κ_a·ω_b) / (κ_a + κ_b + κ_a·κ_b·height).
@small
def turning_shares(found: Tangency) -> tuple[float, float, float]:
    """Ω for a unit of each of u, ω_a and ω_b."""
    of_a, of_b = found.on_a.curvature, found.on_b.curvature
    total = of_a + of_b + of_a * of_b * found.height
    if abs(total) <= 1e-9 * abs(of_a):  # the two fit each other exactly, so any normal serves
        return 0.0, 0.0, 1.0
    return of_a * of_b / total, of_b / total, of_a / total


@small
def motion_at(found: Tangency, a: Motion, b: Motion) -> tuple[float, float, float]:
    """The rate of the height, u and Ω."""
    velocity = a.velocity - b.velocity + left(scaled(found.arm_a, a.spin) - scaled(found.arm_b, b.spin))
    sliding, (by_sliding, by_a, by_b) = cross(found.normal, velocity), turning_shares(found)
    return dot(found.normal, velocity), sliding, by_sliding * sliding + by_a * a.spin + by_b * b.spin


@small
def travel_on_a(found: Tangency, a: Motion, b: Motion, sliding: float, turning: float) -> float:
    """s_a, from the curvature that is the better conditioned."""
    if abs(found.on_a.curvature) > abs(found.on_b.curvature):
        return (a.spin - turning) / found.on_a.curvature
    return found.height * turning - sliding + ((turning - b.spin) / found.on_b.curvature if turning != b.spin else 0.0)
