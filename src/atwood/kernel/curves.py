"""Finds the place on a curve that is nearest to a point, to a face or to another curve.

A curve is a chain of polynomial pieces, with its solid on the left. Each search starts in one piece and walks downhill
into its neighbours, so it follows its own branch of a curve that crosses itself.
"""

import math
from typing import NamedTuple

from atwood.kernel.declare import TERMS, kernel, small
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import NOTHING, CurvePiece
from atwood.kernel.vectors import Vec, clamp, cross, dot, into, left, length, scaled, taxicab
from atwood.kernel.world import World

SHARP = 1e30  # 1/m: the curvature of a corner
FAR = 1 << 30  # pieces to walk
ITERATIONS = 60  # of Newton's method in one piece. If it strays, it bisects
CONVERGED = 1e-10  # of half a chord
UNKNOWN = 4.0  # a bound on x that has not been found
FLAT_SIDE = -1.0
JOIN = 1e-5  # of half a chord: how far to one side of a join two pieces divide what lies there


class Foot(NamedTuple):
    """A place on a curve, in its body's axes."""

    piece: int
    x: float  # along the chord, from -1 to 1
    point: Vec
    tangent: Vec
    curvature: float  # positive where it is convex
    start: float  # the arc at x = -1, counted on from the piece that the search began in
    beyond: float  # how far past an end of the curve the search would go: a length from a point, else an angle
    skipped: float  # the turning of the whole pieces that it has passed over


@small
def place_on(piece: CurvePiece, x: float) -> tuple[Vec, Vec, float, float]:
    """The point, the unit tangent, the curvature, and the rate of the arc with x."""
    y = slope = bend = 0.0
    for k in range(piece.terms - 1, -1, -1):
        y, slope, bend = y * x + piece.heights[k], slope * x + y, bend * x + slope
    along = piece.half * complex(1.0, slope)
    speed = length(along)
    curvature = 2.0 * bend / ((1.0 + slope * slope) * speed)
    return piece.middle + piece.half * complex(x, y), scaled(along, 1.0 / speed), curvature, speed


@small
def arc_of(w: World, foot: Foot) -> float:
    arcs, total = w.model.pieces[foot.piece].arcs, 0.0
    for k in range(TERMS - 1, -1, -1):
        total = total * foot.x + arcs[k]
    return foot.start + total


@small
def along_chord(piece: CurvePiece, point: Vec) -> float:
    return clamp(dot(piece.half, point - piece.middle) / dot(piece.half, piece.half), -1.0, 1.0)


@small
def newton(x: float, ahead: float, slope: float, low: float, high: float) -> tuple[float, float, float]:
    """The next x and its bracket, on the way down to a minimum that lies `ahead` / `slope` further on."""
    low, high = (x, high) if ahead > 0.0 else (low, x)
    x += clamp(ahead / slope, -2.0, 2.0) if slope > 0.0 else math.copysign(2.0, ahead)
    return clamp(x if low < x < high else 0.5 * (low + high), -1.0, 1.0), low, high


@small
def walk_on(w: World, piece: CurvePiece, start: float, way: float) -> tuple[int, float]:
    """The next piece in a direction, and the arc at its start."""
    if way > 0.0:
        return piece.next, start + piece.length
    return piece.previous, start - w.model.pieces[piece.before].length


@kernel
def foot_of_point(w: World, index: int, point: Vec, sense: float, walks: int) -> Foot:
    """The nearest place to a point; with a `sense` of -1, the farthest. Past its ends the curve runs straight on."""
    piece = w.model.pieces[index]
    x, start, came, skipped = along_chord(piece, point), piece.start, 0.0, 0.0
    if sense < 0.0 or -piece.sweep * length(point - piece.middle) > 0.2 * piece.length:
        x = sense * piece.convex_end  # the piece may hold a maximum too, and the minimum lies on this side of it
    low, high, iterations, walks = -UNKNOWN, UNKNOWN, 0, min(walks, piece.end - piece.first)
    while True:
        at, tangent, curvature, speed = place_on(piece, x)
        past = dot(point - at, tangent)
        ahead, slope = sense * past, sense * (1.0 - curvature * cross(tangent, point - at)) * speed
        if abs(ahead) <= CONVERGED * slope:
            step = ahead / slope * speed
            at, tangent = at + scaled(tangent, step), tangent + scaled(left(tangent), curvature * step)
            return Foot(index, x + ahead / slope, at, tangent, curvature, start, 0.0, skipped)
        if abs(ahead) <= ROUND_OFF * taxicab(point) or iterations == ITERATIONS:
            return Foot(index, x, at, tangent, curvature, start, 0.0, skipped)
        if abs(x) < 1.0 or x * ahead < 0.0:
            (x, low, high), iterations = newton(x, ahead, slope, low, high), iterations + 1
            continue
        if x == -came:  # it lies over a join that is not quite smooth
            return Foot(index, x, at, tangent, curvature, start, 0.0, skipped)
        following, onward = walk_on(w, piece, start, x)
        if following == NOTHING or walks == 0:
            return Foot(index, x, at + scaled(tangent, past), tangent, 0.0, start + past, past, skipped)
        skipped += abs(piece.sweep) if came != 0.0 else 0.0
        index, piece, start, came, x = following, w.model.pieces[following], onward, x, -x
        low, high, iterations, walks = -UNKNOWN, UNKNOWN, 0, walks - 1


@small
def first_guess(piece: CurvePiece, origin: Vec, rotor: Vec, other: CurvePiece, side: float) -> float:
    """An x over the other piece: at its middle or, in a hollow, at the end toward (1) or from (-1) the more convex."""
    middle, half = into(rotor, other.middle - origin), into(rotor, other.half)
    way = math.copysign(1.0, side * piece.convex_end * dot(half, piece.half)) if other.sweep < 0.0 else 0.0
    return along_chord(piece, middle + scaled(half, way))


@kernel
def foot_of_curve(w: World, index: int, origin: Vec, rotor: Vec, other: int, normal: Vec, walks: int) -> Foot:
    """The lowest place over the curve of the piece `other`; or, if that is NOTHING, over a face with this normal.

    The `origin` and `rotor` are the first curve's, in the other's axes. Where it can go no further, it has a corner.
    Over a hollow there may be two minima. A `normal` of FLAT_SIDE then asks for the one on the piece's flatter side.
    """
    piece = w.model.pieces[index]
    side = -1.0 if normal.real == FLAT_SIDE else 1.0
    x = 0.0 if other == NOTHING else first_guess(piece, origin, rotor, w.model.pieces[other], side)
    start, came, skipped, hollow = piece.start, 0.0, 0.0, 0.0
    low, high, iterations, walks = -UNKNOWN, UNKNOWN, 0, min(walks, piece.end - piece.first)
    while True:
        at, tangent, curvature, speed = place_on(piece, x)
        if other != NOTHING:
            under = foot_of_point(w, other, origin + rotor * at, 1.0, FAR)
            normal = -left(under.tangent)
            height = dot(normal, origin + rotor * at - under.point)
            hollow = -under.curvature / max(1.0 + under.curvature * height, 1e-9)
        ahead, facing = -dot(normal, rotor * tangent), cross(rotor * tangent, normal)
        slope = (curvature * facing - hollow * facing * facing) * speed
        if abs(ahead) <= CONVERGED * slope:
            step = ahead / slope * speed
            at, tangent = at + scaled(tangent, step), tangent + scaled(left(tangent), curvature * step)
            return Foot(index, x + ahead / slope, at, tangent, curvature, start, 0.0, skipped)
        if abs(ahead) <= ROUND_OFF or iterations == ITERATIONS:
            return Foot(index, x, at, tangent, curvature, start, 0.0, skipped)
        if abs(x) < 1.0 or x * ahead < 0.0:
            (x, low, high), iterations = newton(x, ahead, slope, low, high), iterations + 1
            continue
        following, onward = walk_on(w, piece, start, x)
        if x == -came or following == NOTHING or walks == 0 or w.model.pieces[following].sharpest <= hollow:
            return Foot(index, x, at, tangent, SHARP, start, 0.0 if x == -came else ahead, skipped)
        skipped += abs(piece.sweep) if came != 0.0 else 0.0
        index, piece, start, came, x = following, w.model.pieces[following], onward, x, -x
        low, high, iterations, walks = -UNKNOWN, UNKNOWN, 0, walks - 1


@small
def owner_of(w: World, foot: Foot) -> int:
    """The one piece that a place belongs to. Bodies often rest just on a join, so the divide lies to one side of it.

    Only convex pieces meet faces, so they get the join.
    """
    piece = w.model.pieces[foot.piece]
    if foot.x > 1.0 - JOIN and piece.next != NOTHING:
        return piece.next if w.model.pieces[piece.next].sweep > 0.0 or piece.sweep <= 0.0 else foot.piece
    if foot.x < JOIN - 1.0 and piece.previous != NOTHING:
        return piece.previous if w.model.pieces[piece.previous].sweep > 0.0 >= piece.sweep else foot.piece
    return foot.piece


@small
def distance_to_piece(w: World, index: int, point: Vec, enough: float) -> float:
    """An answer above `enough` may be only a bound."""
    piece = w.model.pieces[index]
    least = length(point - piece.middle - scaled(piece.half, along_chord(piece, point))) - piece.bulge
    if least > enough:
        return least
    foot = foot_of_point(w, index, point, 1.0, 0)
    return math.hypot(cross(foot.tangent, point - foot.point), foot.beyond)
