"""Measures the part of a body's outline or ball that lies in a box, exactly. Points are from its centre of mass."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.records import Arc, Hull
from atwood.kernel.vectors import Vec, clamp, cross, direction, dot, left, length, scaled
from atwood.kernel.world import World


@kernel
def reach_of(w: World, hull: Hull, along: Vec) -> float:
    """How far the outline reaches along a unit vector in its own axes."""
    farthest = -math.inf
    for i in range(hull.first, hull.end):
        arc = w.model.arcs[i]
        farthest = max(farthest, dot(along, arc.start))
        if arc.sweep > 0.0 and share_at(arc, along) < 1.0:
            farthest = max(farthest, dot(along, arc.centre) + length(arc.start - arc.centre))
    return farthest


@small
def share_at(arc: Arc, outwards: Vec) -> float:
    """How far along its circle an arc comes to a direction from its centre; beyond its end, above 1."""
    first = arc.start - arc.centre
    angle = math.copysign(1.0, arc.sweep) * math.atan2(cross(first, outwards), dot(first, outwards))
    return (angle if angle >= 0.0 else angle + math.tau) / abs(arc.sweep)


@small
def point_at(arc: Arc, fraction: float) -> Vec:
    if fraction == 0.0 or fraction == 1.0:
        return arc.end if fraction == 1.0 else arc.start
    if arc.sweep == 0.0:
        return arc.start + scaled(arc.end - arc.start, fraction)
    return arc.centre + (arc.start - arc.centre) * complex(
        math.cos(fraction * arc.sweep), math.sin(fraction * arc.sweep)
    )


@kernel
def next_crossing(arc: Arc, normal: Vec, level: float, after: float) -> float:
    """The first share beyond `after` at which an arc meets the line normal·p = level; or 1."""
    first = second = 1.0
    if arc.sweep == 0.0:
        near, far = dot(normal, arc.start) - level, dot(normal, arc.end) - level
        first = near / (near - far) if near * far < 0.0 else 1.0
    else:
        cosine = (level - dot(normal, arc.centre)) / length(arc.start - arc.centre)
        if abs(cosine) < 1.0:
            turn = complex(cosine, math.sqrt((1.0 - cosine) * (1.0 + cosine)))
            first, second = share_at(arc, normal * turn), share_at(arc, normal * turn.conjugate())
    return min(first if first > after else 1.0, second if second > after else 1.0, 1.0)


@small
def confined(point: Vec, low: Vec, high: Vec) -> Vec:
    return complex(clamp(point.real, low.real, high.real), clamp(point.imag, low.imag, high.imag))


@small
def inner_point(arc: Arc, start: float, end: float) -> Vec:
    """Between a piece of an arc and its chord. The arc may touch a line without crossing it, but this never does."""
    return scaled(point_at(arc, 0.5 * (start + end)), 0.5) + scaled(point_at(arc, start) + point_at(arc, end), 0.25)


@small
def is_below(arc: Arc, normal: Vec, level: float, start: float, end: float) -> bool:
    """Which side of the line normal·p = level a piece lies on, given that it does not cross it."""
    return dot(normal, inner_point(arc, start, end)) < level


@kernel
def outline_within(w: World, hull: Hull, rotor: Vec, low: Vec, high: Vec) -> tuple[float, Vec]:
    """The area and its first moment."""
    area, moment = 0.0, 0j
    for i in range(hull.first, hull.end):
        part, part_moment = arc_within(w.model.arcs[i], 0.0, 1.0, rotor, low, high)
        area, moment = area + part, moment + part_moment
    return area, moment


@kernel
def waterline_at(w: World, hull: Hull, rotor: Vec, low: Vec, high: Vec) -> tuple[float, float]:
    """The area that the top of a box cuts from a body, and its first moment in x. It closes what lies below it."""
    if hull.ball > 0.0:
        centre = rotor * hull.centre
        area = math.pi * max(hull.ball * hull.ball - (high.imag - centre.imag) ** 2, 0.0)
        return area, area * centre.real
    width, moment, up = 0.0, 0.0, left(rotor.conjugate())
    for i in range(hull.first, hull.end):
        arc, done = w.model.arcs[i], 0.0
        while done < 1.0:
            fraction = next_crossing(arc, up, high.imag, done)
            if is_below(arc, up, high.imag, done, fraction):
                p = clamp((rotor * point_at(arc, done)).real, low.real, high.real)
                q = clamp((rotor * point_at(arc, fraction)).real, low.real, high.real)
                width, moment = width + q - p, moment + 0.5 * (q * q - p * p)
            done = fraction
    return width * hull.thickness, moment * hull.thickness


# Moving each point of the outline to the nearest of the box leaves a closed curve round just the part within it. Cut
# where it crosses the box's lines, it is chords and arcs: a triangle from the origin for each, and a circle's segment.
@kernel
def arc_within(arc: Arc, done: float, end: float, rotor: Vec, low: Vec, high: Vec) -> tuple[float, Vec]:
    """What a piece of an arc adds to the area and its first moment."""
    area, moment, across = 0.0, 0j, rotor.conjugate()
    p = confined(rotor * point_at(arc, done), low, high)
    while done < end:
        fraction = min(next_crossing(arc, across, low.real, done), next_crossing(arc, across, high.real, done))
        fraction = min(fraction, next_crossing(arc, left(across), low.imag, done))
        fraction = min(fraction, next_crossing(arc, left(across), high.imag, done), end)
        q = confined(rotor * point_at(arc, fraction), low, high)
        area, moment = area + 0.5 * cross(p, q), moment + scaled(p + q, cross(p, q) / 6.0)
        if arc.sweep != 0.0:
            inner = rotor * inner_point(arc, done, fraction)
            if low.imag < inner.imag < high.imag and low.real < inner.real < high.real:
                sweep, radius, centre = (
                    (fraction - done) * arc.sweep,
                    length(arc.start - arc.centre),
                    rotor * arc.centre,
                )
                segment, middle = (
                    0.5 * radius * radius * (sweep - math.sin(sweep)),
                    point_at(arc, 0.5 * (done + fraction)),
                )
                bulge = scaled(direction(rotor * middle - centre), 2.0 / 3.0 * (radius * math.sin(0.5 * sweep)) ** 3)
                area, moment = area + segment, moment + scaled(centre, segment) + bulge
        p, done = q, fraction
    return area, moment


@kernel
def ball_within(radius: float, low: Vec, high: Vec) -> tuple[float, Vec]:
    """The volume, and its first moment about the ball's centre."""
    volume, moment = 0.0, 0j
    for x, y, sign in (
        (low.real, low.imag, 1.0),
        (high.real, low.imag, -1.0),
        (low.real, high.imag, -1.0),
        (high.real, high.imag, 1.0),
    ):
        wedge, wedge_moment = unit_wedge(clamp(x / radius, -1.0, 1.0), clamp(y / radius, -1.0, 1.0))
        volume, moment = volume + sign * wedge, moment + scaled(wedge_moment, sign)
    return volume * radius**3, scaled(moment, radius**4)


# The part of the unit ball with x > a and y > b, by the divergence theorem. Its edge is 2c long. The moment in x is the
# integral of (1 - r²)/2 over its face x = a, which is a circle's segment of half-angle θ_a; and so for y.
@kernel
def unit_wedge(a: float, b: float) -> tuple[float, Vec]:
    if max(a, b) == 1.0:
        return 0.0, 0j
    face_a, face_b = (1.0 - a) * (1.0 + a), (1.0 - b) * (1.0 + b)
    c = math.sqrt(max(face_a - b * b, 0.0))
    angle_a, angle_b = math.atan2(c, b), math.atan2(c, a)
    volume = 2.0 * (a * b * c + math.atan2(c, a * b)) - a * (3.0 - a * a) * angle_a - b * (3.0 - b * b) * angle_b
    x = 3.0 * face_a * face_a * angle_a - b * c * (5.0 * face_a - 2.0 * b * b)
    y = 3.0 * face_b * face_b * angle_b - a * c * (5.0 * face_b - 2.0 * a * a)
    return volume / 3.0, complex(x / 12.0, y / 12.0)
