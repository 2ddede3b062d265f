"""The liquid that a hollow carries once its rim has left the pool.

It lies level in the gravity that it feels, and what would stand above the rim spills and is lost. So a bucket pours
when it is tipped, and stays full when it is whirled. The liquid is a point mass. Within an interval it shifts and
spills at the rates that were foreseen for it, and it is then levelled anew, which makes the whole of second order.
"""

import math
from typing import NamedTuple

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.hollows import trace_hull
from atwood.kernel.fluids.outlines import share_at
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.records import Body, BodyType, Contents
from atwood.kernel.vectors import Vec, cross, direction, dot, into, left, length, rotor_of, scaled
from atwood.kernel.world import World

BRIM = 1e-11  # of a hull's reach: how far below its rim a full hollow's surface lies
SLOSH = 0.5  # of √(reach / g): the time in which the surface follows a change, as the slowest wave lets it
WEIGHTLESS = 1e-3  # of gravity: less has no direction


class Puddle(NamedTuple):
    """What lies below a level in some basins. Points are in axes in which that is level."""

    spills: bool
    basins: int
    area: float
    moment: Vec
    width: float


@small
def is_source(w: World, immersion: Immersion) -> bool:
    """Whether the liquid in its body's hollows is from its pool."""
    return w.state.bodies[immersion.body].state.contents.pool == immersion.pool_number and immersion.hull.capacity > 0.0


@small
def carried_mass(w: World, immersion: Immersion) -> float:
    area = w.state.bodies[immersion.body].state.contents.area
    return immersion.density * immersion.hull.thickness * area if is_source(w, immersion) and not immersion.off else 0.0


@small
def slosh_rate(w: World, immersion: Immersion) -> float:
    return math.sqrt(length(w.model.gravity) / immersion.reach) / SLOSH


@small
def levelling(body: Body) -> Vec:
    """The turn from its own axes to those in which its liquid is level."""
    return -1j * direction(body.state.contents.gravity).conjugate()


@kernel
def puddle_at(w: World, immersion: Immersion, basins: int, level: float) -> Puddle:
    """Also marks the perimeters that hold it as `dry`, since the pool's own liquid is not there."""
    far, hull = 2.0 * immersion.reach, immersion.hull
    trace_hull(w, hull, levelling(w.state.bodies[immersion.body]), complex(-far, -far), complex(far, level))
    immersion.rotor = 0j  # the arcs no longer describe what the pool wets
    spills, found, area, moment, width = False, basins, 0.0, 0j, 0.0
    for i in range(hull.first, hull.end):
        wetted = w.model.arcs[i].wetted
        p, q, is_wet = wetted.exit, wetted.entry, wetted.used and (wetted.basins & basins) != 0
        wetted.dry = wetted.inner = is_wet and p.real < q.real
        spills = spills or (is_wet and not wetted.dry)
        if wetted.dry:
            area, moment = (
                area - wetted.area - 0.5 * cross(p, q),
                moment - wetted.moment - scaled(p + q, cross(p, q) / 6.0),
            )
            found, width = found | wetted.basins, width + q.real - p.real
    return Puddle(spills, found, area, moment, width)


@kernel
def brim_of(w: World, immersion: Immersion, basin: int) -> float:
    """The highest level that a basin holds. It is that of a corner or of an arc's top, so those are bisected."""
    up, margin = left(levelling(w.state.bodies[immersion.body]).conjugate()), BRIM * immersion.reach
    low, high = -2.0 * immersion.reach, 2.0 * immersion.reach
    while True:
        middle, trial = 0.5 * (low + high), math.inf
        for i in range(immersion.hull.first, immersion.hull.end):
            arc = w.model.arcs[i]
            has_top = arc.sweep > 0.0 and share_at(arc, up) < 1.0
            for height in (
                dot(up, arc.start),
                dot(up, arc.centre) + length(arc.start - arc.centre) if has_top else low,
            ):
                trial = height if low < height < high and abs(height - middle) < abs(trial - middle) else trial
        if trial == math.inf:
            return low - margin
        low, high = (low, trial) if puddle_at(w, immersion, basin, trial - margin).spills else (trial, high)


@kernel
def level_for(w: World, immersion: Immersion, basins: int, brim: float, area: float) -> float:
    """The level at which some basins hold an area, by Newton's method within a bracket."""
    low, high, level = -immersion.reach, brim, brim
    for _ in range(60):
        puddle = puddle_at(w, immersion, basins, level)
        if abs(puddle.area - area) <= BRIM * area:
            break
        low, high = (low, level) if puddle.area > area else (level, high)
        level -= (puddle.area - area) / puddle.width if puddle.width > 0.0 else 0.0
        level = level if low < level < high else 0.5 * (low + high)
    return level


@small
def gravity_now(w: World, body: Body) -> Vec:
    """What the contents of a body that is not stepped feel."""
    turning = complex(-body.now.spin * body.now.spin, body.angular_acceleration)
    return into(body.now.rotor, w.model.gravity - body.acceleration) - turning * body.state.contents.centre


@small
def gravity_over(w: World, body: Body, centre: Vec, h: float) -> Vec:
    """What contents feel in the middle of the interval just taken, in which this was their mean centre."""
    now, start = body.now, body.start
    turning = complex(-body.mean_spin * body.mean_spin, (now.spin - start.spin) / h)
    felt = w.model.gravity - scaled(now.velocity - start.velocity, 1.0 / h)
    return into(start.rotor * rotor_of(0.5 * h * body.mean_spin), felt) - turning * centre


@small
def follow_gravity(w: World, immersion: Immersion, felt: Vec, duration: float) -> None:
    """Let the gravity by which its contents are level follow one that they feel for a time, which may be infinite."""
    contents, gravity = w.state.bodies[immersion.body].state.contents, length(w.model.gravity)
    if length(felt) > WEIGHTLESS * gravity:
        share = -math.expm1(-duration * slosh_rate(w, immersion))
        contents.gravity += scaled(felt - contents.gravity, share)


@small
def shift_contents(contents: Contents, time: float) -> None:
    """Move them on at their expected rates."""
    contents.area, contents.level = (
        contents.area + time * contents.area_rate,
        contents.level + time * contents.level_rate,
    )
    contents.centre += scaled(contents.centre_rate, time)
    contents.gravity += scaled(contents.gravity_rate, time)


@kernel
def level_contents(w: World, immersion: Immersion, emerged: int, h: float) -> None:
    """Put right what was expected of an interval of this length, and work out what to expect of the next.

    Without a length, take the body as it stands.
    """
    body = w.state.bodies[immersion.body]
    contents, kept = body.state.contents, w.kept.bodies[immersion.body].state.contents
    is_followed = h > 0.0 and kept.area > 0.0
    if is_followed:
        felt, expected = gravity_over(w, body, scaled(kept.centre + contents.centre, 0.5), h), contents.gravity
        contents.area, contents.gravity = kept.area, kept.gravity
        follow_gravity(w, immersion, felt, h)
        # Spread over a substep, so that the round-off in a very short interval counts for little.
        contents.gravity_rate = kept.gravity_rate + scaled(contents.gravity - expected, 1.0 / w.model.substep)
    elif contents.area == 0.0:
        contents.gravity = into(body.now.rotor, w.model.gravity)
    elif body.type < BodyType.FREE:
        follow_gravity(w, immersion, gravity_now(w, body), math.inf)
    settle_contents(w, immersion, emerged)
    if is_followed and contents.area > 0.0:
        foresee(w, immersion)


@kernel
def foresee(w: World, immersion: Immersion) -> None:
    """Set the rates that take the contents to where they will lie after a substep, which no interval exceeds."""
    contents, per_time = w.state.bodies[immersion.body].state.contents, 1.0 / w.model.substep
    basins, area, centre, level = contents.basins, contents.area, contents.centre, contents.level
    gravity, contents.gravity = contents.gravity, contents.gravity + scaled(contents.gravity_rate, w.model.substep)
    settle_contents(w, immersion, 0)
    contents.area_rate, contents.level_rate = (contents.area - area) * per_time, (contents.level - level) * per_time
    contents.centre_rate = scaled(contents.centre - centre, per_time) if contents.area > 0.0 else 0j
    contents.basins, contents.area, contents.centre, contents.level = basins, area, centre, level
    contents.gravity = gravity


@kernel
def settle_contents(w: World, immersion: Immersion, emerged: int) -> None:
    """Fill the basins that have just `emerged`, spill what cannot stay, and find the centre of the rest.

    Several compartments hold the same share of what they could.
    """
    body = w.state.bodies[immersion.body]
    contents, room, moment, most = body.state.contents, 0.0, 0j, 0.0
    for is_second in (False, True):
        waiting, share = contents.basins, min(contents.area / room, 1.0) if room > 0.0 else 0.0
        while waiting != 0:
            basin = waiting & -waiting
            brim = brim_of(w, immersion, basin)
            puddle = puddle_at(w, immersion, basin, brim)
            waiting &= ~puddle.basins
            if puddle.area <= BRIM * immersion.reach * immersion.reach or puddle.spills:
                contents.basins &= ~basin
            elif not is_second:
                contents.basins, room = contents.basins | puddle.basins, room + puddle.area
                contents.area += puddle.area if (puddle.basins & emerged) != 0 else 0.0
            else:
                level = level_for(w, immersion, puddle.basins, brim, share * puddle.area)
                moment += puddle_at(w, immersion, puddle.basins, level).moment
                contents.level, most = level if puddle.area > most else contents.level, max(most, puddle.area)
    contents.area = min(contents.area, room)
    contents.centre = into(levelling(body), scaled(moment, 1.0 / contents.area)) if contents.area > 0.0 else 0j
