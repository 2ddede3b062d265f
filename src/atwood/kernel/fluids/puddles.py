"""The liquid that a body's basins can hold. `down` is the way that it lies, as a unit vector in the body's axes."""

import math
from typing import NamedTuple

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.hollows import is_in_hollow, perimeter_at, trace_arcs
from atwood.kernel.fluids.outlines import share_at
from atwood.kernel.fluids.records import Hull, Immersion
from atwood.kernel.records import Contents
from atwood.kernel.vectors import Vec, cross, dot, length, scaled
from atwood.kernel.world import World

BRIM = 1e-11  # of a hull's reach: how far below its rim a full hollow's surface lies


class Pocket(NamedTuple):
    """A run of arcs. If it is open, it ends on the convex hull both ways, and what covers an end has spilt."""

    first: int
    end: int
    is_open: bool


class Puddle(NamedTuple):
    """What lies below a level in some basins. Points are in axes in which that is level."""

    level: float
    spills: bool
    basins: int
    area: float
    moment: Vec
    width: float
    middle: float  # of its surface,
    inertia: float  # and the second moment about that


@small
def levelling(down: Vec) -> Vec:
    """The turn from the body's axes to those in which its liquid is level."""
    return -1j * down.conjugate()


@kernel
def pocket_of(w: World, hull: Hull, basin: int) -> Pocket:
    """The arcs that a basin's liquid can reach."""
    arcs, first, end = w.model.arcs, hull.end, hull.first
    for i in range(hull.first, hull.end):
        if arcs[i].basin == basin:
            first, end = min(first, i), i + 1
    while not (arcs[first].outer or first == hull.first or arcs[first - 1].closes):
        first -= 1
    while not (arcs[end - 1].closes or arcs[end].outer):
        end += 1
    return Pocket(first, end, arcs[first].outer)


@kernel
def puddle_at(w: World, immersion: Immersion, pocket: Pocket, down: Vec, basins: int, level: float) -> Puddle:
    """Also marks the perimeters that hold it as `dry`, since the pool's own liquid is not there."""
    arcs, turn, far = w.model.arcs, levelling(down), 2.0 * immersion.reach
    trace_arcs(w, pocket.first, pocket.end, turn, complex(-far, -far), complex(far, level))
    immersion.rotor = 0j  # the arcs no longer describe what the pool wets
    for i, share in ((pocket.first, 0.0), (pocket.end - 1, 1.0)):
        if pocket.is_open and -dot(down, arcs[i].end if share else arcs[i].start) < level:
            wetted = perimeter_at(w, arcs[i], share)
            wetted.exit = wetted.entry
    spills, found, area, moment, width, first, second = False, basins, 0.0, 0j, 0.0, 0.0, 0.0
    for i in range(pocket.first, pocket.end):
        wetted = arcs[i].wetted
        wetted.dry = wetted.used and (wetted.basins & basins) != 0 and wetted.exit.real < wetted.entry.real
    for i in range(pocket.first, pocket.end):
        wetted = arcs[i].wetted
        p, q = wetted.exit, wetted.entry
        dips = wetted.used and q.real < p.real and is_in_hollow(w, pocket.first, pocket.end, turn, wetted.sample)
        wetted.inner = wetted.dry or dips  # as the shoulder of a tilted bottle does
        spills = spills or (wetted.used and (wetted.basins & basins) != 0 and not wetted.dry)
        if wetted.inner:
            area -= wetted.area + 0.5 * cross(p, q)
            moment -= wetted.moment + scaled(p + q, cross(p, q) / 6.0)
            across, middle = q.real - p.real, 0.5 * (p.real + q.real)
            found, width, first = found | wetted.basins, width + across, first + across * middle
            second += across * (middle * middle + across * across / 12.0)
    middle = first / width if width > 0.0 else 0.0
    return Puddle(level, spills, found, area, moment, width, middle, second - first * middle)


@small
def mark_contents(w: World, immersion: Immersion, contents: Contents) -> None:
    """Trace the whole hull, and mark the perimeters that hold its contents."""
    hull = immersion.hull
    puddle_at(w, immersion, Pocket(hull.first, hull.end, False), contents.down, contents.basins, contents.level)


@kernel
def brimful(w: World, immersion: Immersion, pocket: Pocket, down: Vec, basin: int) -> Puddle:
    """The most that a basin holds. Its level is that of a corner or of an arc's top, so those are bisected."""
    low, high = -2.0 * immersion.reach, 2.0 * immersion.reach
    most = Puddle(low, False, basin, 0.0, 0j, 0.0, 0.0, 0.0)
    while True:
        middle, trial = 0.5 * (low + high), math.inf
        for i in range(pocket.first, pocket.end):
            arc = w.model.arcs[i]
            has_top = arc.sweep > 0.0 and share_at(arc, -down) < 1.0
            top = length(arc.start - arc.centre) - dot(down, arc.centre) if has_top else low
            for height in (-dot(down, arc.start), -dot(down, arc.end), top):
                trial = height if low < height < high and abs(height - middle) < abs(trial - middle) else trial
        if trial == math.inf:
            return most
        puddle = puddle_at(w, immersion, pocket, down, basin, trial - BRIM * immersion.reach)
        if puddle.spills:
            high = trial
        else:
            low, most = trial, puddle


@kernel
def filled(w: World, immersion: Immersion, pocket: Pocket, down: Vec, puddle: Puddle, area: float) -> Puddle:
    """A full puddle, lowered until it has this area, by Newton's method within a bracket."""
    low, high, basins = -immersion.reach, puddle.level, puddle.basins
    for _ in range(64):
        if abs(puddle.area - area) <= BRIM * area:
            break
        low, high = (low, puddle.level) if puddle.area > area else (puddle.level, high)
        level = puddle.level - ((puddle.area - area) / puddle.width if puddle.width > 0.0 else 0.0)
        puddle = puddle_at(w, immersion, pocket, down, basins, level if low < level < high else 0.5 * (low + high))
    return puddle


@kernel
def settle_contents(w: World, immersion: Immersion, emerged: int) -> None:
    """Fill the basins that have just `emerged`, spill what cannot stay, and find how the rest lies.

    Several compartments hold the same share of what they could.
    """
    contents, room, moment, inertia, most = w.state.bodies[immersion.body].state.contents, 0.0, 0j, 0.0, 0.0
    loss, lost_moment = 0.0, 0j  # for each radian, of a layer that runs over the rim
    for is_second in (False, True):
        waiting, share = contents.basins, min(contents.area / room, 1.0) if room > 0.0 else 0.0
        while waiting != 0:
            basin = waiting & -waiting
            pocket = pocket_of(w, immersion.hull, basin)
            full = brimful(w, immersion, pocket, contents.down, basin)
            waiting &= ~full.basins
            if full.area <= BRIM * immersion.reach * immersion.reach:
                contents.basins &= ~basin
            elif not is_second:
                contents.basins, room = contents.basins | full.basins, room + full.area
                contents.area += full.area if (full.basins & emerged) != 0 else 0.0
            else:
                puddle = filled(w, immersion, pocket, contents.down, full, share * full.area)
                moment, inertia = moment + puddle.moment, inertia + puddle.inertia
                layer = 0.5 * puddle.width * puddle.width
                loss, lost_moment = loss + layer, lost_moment + scaled(complex(puddle.middle, puddle.level), layer)
                contents.level, most = puddle.level if full.area > most else contents.level, max(most, full.area)
    spills, contents.area = contents.area > room, min(contents.area, room)
    per_area = 1.0 / contents.area if contents.area > 0.0 else 0.0
    back = scaled(levelling(contents.down).conjugate(), per_area)
    contents.centre, contents.radius = back * moment, inertia * per_area
    contents.pouring = back * (scaled(moment, loss * per_area) - lost_moment) if spills else 0j
