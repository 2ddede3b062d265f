"""Finds the hollows of a body that keep a pool's liquid out. Points are from its centre of mass, in world axes.

The surface cuts the outline into wetted perimeters, each from where it goes under to where it comes up. The solid lies
to the left of the outline, so one that comes up to the left of where it went under is the inside of a hollow, with
solid all round it up to the surface. Such a hollow is dry, as far as the pool goes: it may carry liquid of its own
(contents.py).
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.outlines import arc_within, confined, is_below, next_crossing, point_at
from atwood.kernel.fluids.records import Arc, Immersion, Perimeter
from atwood.kernel.vectors import Vec, cross, dot, left, scaled
from atwood.kernel.world import World

BANK = 1e-3  # of a body's size: a pool that ends this close to its side does not lie outside it


@kernel
def hollows_within(w: World, immersion: Immersion, rotor: Vec, low: Vec, high: Vec) -> tuple[float, Vec]:
    """The area that dry hollows add to the solid's, and its first moment. Adds to its waterline, `dry` and `wet`."""
    hull, body = immersion.hull, w.state.bodies[immersion.body]
    if high.imag > immersion.reach:
        immersion.wet = hull.basins
        return 0.0, 0j
    trace_arcs(w, hull.first, hull.end, rotor, low, high)
    # A pool that lies within a body's width is that vessel's contents.
    is_afloat, near, far = False, low.real + BANK * body.size, high.real - BANK * body.size
    for i in range(hull.first, hull.end):
        wetted = w.model.arcs[i].wetted
        if wetted.used and wetted.entry.real < wetted.exit.real:
            is_afloat = is_afloat or near < wetted.entry.real < far or near < wetted.exit.real < far
    for i in range(hull.first, hull.end):
        wetted = w.model.arcs[i].wetted
        is_hollow = wetted.used and wetted.basins != 0 and wetted.exit.real < wetted.entry.real
        immersion.dry |= wetted.basins if is_afloat and is_hollow else 0
        wetted.dry = is_afloat and is_hollow and (wetted.basins & body.state.flooded) == 0  # until it has its contents
    area, moment = 0.0, 0j
    for i in range(hull.first, hull.end):
        wetted = w.model.arcs[i].wetted
        # A hollow runs clockwise, so its area is negative. Solid that stands in it must not count twice.
        may_stand = wetted.used and immersion.dry != 0
        wetted.inner = wetted.dry or (may_stand and is_in_hollow(w, hull.first, hull.end, rotor, wetted.sample))
        if wetted.inner:
            p, q = confined(wetted.exit, low, high), confined(wetted.entry, low, high)
            immersion.waterline += hull.thickness * (q.real - p.real)
            immersion.waterline_moment += hull.thickness * 0.5 * (q.real * q.real - p.real * p.real)
            area -= wetted.area + 0.5 * cross(p, q)
            moment -= wetted.moment + scaled(p + q, cross(p, q) / 6.0)
        elif wetted.used:
            immersion.wet |= wetted.basins & ~immersion.dry if wetted.exit.real < wetted.entry.real else wetted.basins
    return area, moment


@kernel
def trace_arcs(w: World, first: int, end: int, rotor: Vec, low: Vec, high: Vec) -> None:
    """Find their wetted perimeters in a box. A part of a loop is taken to be closed."""
    for i in range(first, end):
        if w.model.arcs[i].closes or i == end - 1:
            trace_loop(w, first, i + 1, rotor, low, high)
            first = i + 1


@kernel
def trace_loop(w: World, first: int, end: int, rotor: Vec, low: Vec, high: Vec) -> None:
    """Sum each wetted perimeter of one loop into the arc on which it goes under.

    The first lap only finds which perimeter the loop starts on. A loop that is all under is one perimeter.
    """
    up, current, was_under = left(rotor.conjugate()), first, False
    for lap in range(2):
        for i in range(first, end):
            wetted = w.model.arcs[i].wetted
            wetted.used, wetted.basins, wetted.area, wetted.moment = False, 0, 0.0, 0j
        for i in range(first, end):
            arc, done = w.model.arcs[i], 0.0
            arc.continues, arc.dip = current, 2.0
            while done < 1.0:
                fraction = next_crossing(arc, up, high.imag, done)
                is_under, point = is_below(arc, up, high.imag, done, fraction), rotor * point_at(arc, done)
                if is_under and not was_under:
                    current, arc.dip, arc.wetted.entry = i, done, point
                    arc.wetted.exit = point if lap == 0 else arc.wetted.exit
                elif was_under and not is_under:
                    w.model.arcs[current].wetted.exit = point
                if is_under and lap == 1:
                    add_piece(w.model.arcs[current].wetted, arc, done, fraction, rotor, low, high)
                was_under, done = is_under, fraction


@small
def add_piece(wetted: Perimeter, arc: Arc, start: float, end: float, rotor: Vec, low: Vec, high: Vec) -> None:
    area, moment = arc_within(arc, start, end, rotor, low, high)
    point = rotor * point_at(arc, 0.5 * (start + end))
    if not wetted.used or point.imag < wetted.sample.imag:
        wetted.sample = point
    wetted.used, wetted.area, wetted.moment = True, wetted.area + area, wetted.moment + moment
    wetted.basins |= arc.basin if start == 0.0 or arc.sweep < 0.0 else 0


@small
def perimeter_at(w: World, arc: Arc, share: float) -> Perimeter:
    """The one that a point of an arc is on, if that is below the surface."""
    return arc.wetted if share >= arc.dip else w.model.arcs[arc.continues].wetted


@kernel
def is_in_hollow(w: World, first: int, end: int, rotor: Vec, point: Vec) -> bool:
    """Whether a dry hollow holds a point that is below the surface, by the crossings of a level ray to its left."""
    up, winding = left(rotor.conjugate()), 0
    for i in range(first, end):
        arc, done = w.model.arcs[i], 0.0
        was_below = dot(up, arc.start) < point.imag
        while done <= 1.0:
            fraction = next_crossing(arc, up, point.imag, done) if done < 1.0 else 2.0
            below = is_below(arc, up, point.imag, done, fraction) if done < 1.0 else dot(up, arc.end) < point.imag
            if (
                below != was_below
                and perimeter_at(w, arc, done).dry
                and (rotor * point_at(arc, done)).real < point.real
            ):
                winding += 1 if below else -1
            was_below, done = below, fraction
    return winding != 0
