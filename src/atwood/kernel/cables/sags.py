"""The sag of a heavy strand: a hidden body, whose x is how far the strand's mass lies below its chords.

The sag moves freely between two stops, as deep as a catenary below the chords and as high above them. On the lower one
the strand pulls as a catenary does in the gravity that it feels. The two meet where there is no slack, and so hold a
taut strand straight; each then bears the tension of one end. The body's y is the strand's elastic stretch, which adds
to its slack. So a heavy strand acts on its ends only through stops, and cannot push.
"""

import math

from atwood.kernel.cables.catenary import MIN_SAG, SHORTEST_LEVER, depth_of
from atwood.kernel.cables.elastic import unstretched
from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.lumps import MEAN_X, is_tie, loose_in, update_flow
from atwood.kernel.cables.rates import Rate, biased, chord_rate, chord_velocity, loosening, no_rate, plus
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import (
    depth_rate,
    downwards,
    onward,
    sag_depth,
    slack_of,
    slack_rate,
    strand_end,
    strand_value,
)
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import TORN, TOUCH
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import clamp, dot, length, scaled
from atwood.kernel.world import World

NUDGE = 1e-5  # of a span's chord and slack: the step over which its depth's gradient is differenced
STRIDE = 0.5  # of its slack: the most that a strand on a stop gains or loses in one interval,
FIRST_STRIDE = 0.02 * MIN_SAG  # and this share of the cable's size


@kernel
def deepening(w: World, cable: Cable, point: Waypoint, with_bias: bool) -> Rate:
    """What one span adds to the rate of both its strand's stops."""
    if is_tie(w, cable, point):
        return no_rate()
    chord, slack, down = scaled(point.along, point.span), loose_in(w, point), downwards(w)
    depth, loosens, moves = depth_of(chord, slack, down, cable.size), loosening(w, point), chord_velocity(w, point)
    rate = plus(chord_rate(w, cable, point, depth.by_chord), depth.by_slack, loosens)
    pace = length(moves) / max(point.span + slack, SHORTEST_LEVER * cable.size)
    pace += abs(loosens.value) / (abs(slack) + FIRST_STRIDE * cable.size)
    if with_bias and pace > 0.0:
        time = NUDGE / pace
        ahead = depth_of(chord + scaled(moves, time), slack + time * loosens.value, down, cable.size)
        behind = depth_of(chord - scaled(moves, time), slack - time * loosens.value, down, cable.size)
        change = dot(ahead.by_chord - behind.by_chord, moves) + (ahead.by_slack - behind.by_slack) * loosens.value
        rate = biased(rate, 0.5 * change / time)
    return plus(no_rate(), point.portion * (1.0 + w.state.waypoints[point.holder].excess), rate)


@small
def loose_of(w: World, start: Waypoint, earlier: bool) -> float:
    """The slack that is free to sag in a strand."""
    body = w.state.bodies[start.sag_body]
    return slack_of(w, start, earlier) + (body.start if earlier else body.now).position.imag


@kernel
def is_abrupt(w: World, cable: Cable) -> bool:
    """Whether a strand on a stop has changed its slack by so large a share that the stop has curved out of sight."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING:
        if w.kept.constraints[start.strand].state.engaged or w.kept.constraints[start.strand + 1].state.engaged:
            lagged = (
                w.state.constraints[start.strand].coordinate.offset - w.kept.constraints[start.strand].coordinate.offset
            )
            before, after = loose_of(w, start, True) + lagged, loose_of(w, start, False)
            if abs(after - before) > STRIDE * max(min(before, after), 0.0) + FIRST_STRIDE * cable.size:
                return w.model.gravity != 0j
        start = strand_end(w, start)
    return False


@kernel
def lifting_speed(w: World, cable: Cable, h: float) -> float:
    """The most by which a sag's speed may err, if a stop has let go of it in the interval or is about to.

    A step gives a stop its mean force, or none. So no row of the tableau can tell if it lets go near either end.
    """
    start, force = w.state.waypoints[cable.first], 0.0
    while start.next != NOTHING:
        for index in (start.strand, start.strand + 1):
            before, after = w.kept.constraints[index].state, w.state.constraints[index].state
            holds = after.engaged and after.at_bound == 0 and after.force > 0.5 * before.force
            if before.engaged and before.at_bound == 0 and not holds:
                force = max(force, before.force)
        start = strand_end(w, start)
    return 0.5 * h * force / (cable.density * cable.size)


@kernel
def lower_forces(w: World, cable: Cable, duration: float) -> None:
    """After a drift too short to learn forces from. `lifting_speed` must not go on reading a fall from old ones."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING:
        for index in (start.strand, start.strand + 1):
            stop = w.state.constraints[index]
            if stop.row != NOTHING:
                stop.state.force = min(stop.state.force, w.scratch.rows[stop.row].impulse / duration)
        start = strand_end(w, start)


@kernel
def rescale_portions(w: World, start: Waypoint) -> float:
    """Make the portions of a strand's spans add up to 1, and return what they did."""
    total, count, point = 0.0, 0, start
    while count == 0 or not point.holds:
        total, count, point = total + point.portion, count + 1, onward(w, point)
    for _ in range(count):
        start.portion = start.portion / total if total > 0.0 else 1.0 / count
        start = onward(w, start)
    return total


@kernel
def share_slack(w: World, cable: Cable, start: Waypoint) -> None:
    """Give each span of an updated strand a portion of the slack by its length."""
    point = start
    while True:
        point.portion = point.span if point.span > SHORTEST_LEVER * cable.size else 0.0
        point = onward(w, point)
        if point.holds:
            break
    rescale_portions(w, start)


@kernel
def strand_mass(w: World, start: Waypoint) -> float:
    """Of its spans, after `update_flow`."""
    total, point = start.masses[MEAN_X], onward(w, start)
    while not point.holds:
        total, point = total + point.masses[MEAN_X], onward(w, point)
    return total


@kernel
def relax_sags(w: World, cable: Cable) -> None:
    """After an interval: forget what earlier changes of route have left, where that no longer matters."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING:
        if start.excess > 0.0:
            depth = sag_depth(w, start)[0] / (1.0 + start.excess)
            if abs(w.state.bodies[start.sag_body].now.position.real) <= depth + TOUCH * cable.size:
                start.excess = 0.0
        if not onward(w, start).holds and abs(slack_of(w, start, False)) <= TOUCH * cable.size:
            share_slack(w, cable, start)
        start = strand_end(w, start)


@kernel
def fit_sag(w: World, cable: Cable, start: Waypoint) -> None:
    """After a change of route. A sag touches nothing, so one that is now too deep stays so until it rises."""
    now, start.excess = w.state.bodies[start.sag_body].now, 0.0
    depth = max(sag_depth(w, start)[0], 0.0)
    if loose_of(w, start, False) > MIN_SAG * cable.size:
        start.excess = max(abs(now.position.real) / depth - 1.0, 0.0)
    else:
        now.position = complex(clamp(now.position.real, -depth, depth), now.position.imag)
    for index in (start.strand, start.strand + 1):
        stop = w.state.constraints[index]
        stop.state.touching = strand_value(w, stop.coordinate) <= TOUCH * cable.size
        stop.state.engaged = stop.state.broken = False


@small
def is_beyond_stops(w: World, cable: Cable, start: Waypoint) -> bool:
    return abs(w.state.bodies[start.sag_body].now.position.real) > sag_depth(w, start)[0] + TOUCH * cable.size


@kernel
def hang_cables(w: World) -> None:
    """Hang each strand whose sag is beyond its stops, as a new one's is."""
    for i in range(len(w.model.cables)):
        cable = w.model.cables[i]
        if cable.density > 0.0 and is_whole(w, cable):
            update_geometry(w, cable)
            start = w.state.waypoints[cable.first]
            while start.next != NOTHING:
                share_slack(w, cable, start)
                if cable.grips and is_beyond_stops(w, cable, start):  # the wheels' lags need its stretch first
                    now = w.state.bodies[start.sag_body].now
                    now.position = complex(now.position.real, max(-slack_of(w, start, False), 0.0))
                start = strand_end(w, start)
            update_flow(w, cable)
            start = w.state.waypoints[cable.first]
            while start.next != NOTHING:
                if is_beyond_stops(w, cable, start):
                    hang(w, cable, start)
                start = strand_end(w, start)


@kernel
def hang(w: World, cable: Cable, start: Waypoint) -> None:
    """As a catenary if it is slack, or is stretched and still would sag. It moves no more than its ends make it."""
    now, loosens, least = w.state.bodies[start.sag_body].now, slack_rate(w, start, False), MIN_SAG * cable.size
    is_slack, stretch, stretching = start.slack > TORN * cable.size, 0.0, 0.0
    if cable.stiffness > 0.0 and abs(start.slack) > TORN * cable.size:
        stretch = hanging_stretch(w, cable, start, max(least - start.slack, 0.0))
        is_slack = is_slack or stretch > 0.0
    if cable.stiffness > 0.0 and is_slack:
        stretch = stretch if stretch > 0.0 else hanging_stretch(w, cable, start, 0.0)
    elif cable.stiffness > 0.0:
        stretch, stretching = (
            max(-start.slack, 0.0),
            max(-loosens, 0.0) if start.slack > -TORN * cable.size else -loosens,
        )
    now.position, now.velocity = complex(0.0, stretch), complex(0.0, stretching)
    sinking = min(depth_rate(w, start, False), 0.5 * max(loosens + stretching, 0.0))
    now.position += math.copysign(max(sag_depth(w, start)[0], 0.0), start.sag.real)
    now.velocity += sinking if is_slack or sinking > 0.0 else 0.0


@kernel
def hanging_stretch(w: World, cable: Cable, start: Waypoint, least: float) -> float:
    """The stretch above `least` at which a strand bears its catenary's mean tension, by bisection; or 0."""
    now, weight = w.state.bodies[start.sag_body].now, strand_mass(w, start) * length(w.model.gravity)
    compliance = unstretched(w, cable, start, -start.slack) / cable.stiffness
    low, high, found = least, least + weight * compliance / math.sqrt(MIN_SAG), 0.0
    for _ in range(60):
        now.position = complex(0.0, 0.5 * (low + high))
        if now.position.imag < compliance * weight * sag_depth(w, start)[1]:
            low = found = now.position.imag
        else:
            high = now.position.imag
    return found
