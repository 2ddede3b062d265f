"""Changes a cable's route between intervals: it leaves what it no longer bends round, and lands on what it has met."""

from atwood.kernel.cables.catching import find_catch, place_along
from atwood.kernel.cables.geometry import update_geometry
from atwood.kernel.cables.jolts import give_to_one, give_to_two, joined, piece_of, remember_speeds
from atwood.kernel.cables.knots import aim_knots
from atwood.kernel.cables.lumps import update_flow, weight_energy
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.sags import fit_sag, relax_sags, rescale_portions, share_slack, strand_mass
from atwood.kernel.cables.strands import frame_angle, onward, slack_of, span_between
from atwood.kernel.collide.contacts import release
from atwood.kernel.declare import entry, kernel, small
from atwood.kernel.limits import MAX_CATCHES, SEAM, TINY, TOUCH
from atwood.kernel.records import NOTHING, Constraint, Law
from atwood.kernel.vectors import length, scaled
from atwood.kernel.world import World

MAX_CHANGES = 4 * MAX_CATCHES  # after one interval


@kernel
def needs_rerouting(w: World, cable: Cable) -> bool:
    """Whether the cable must leave a waypoint, or catch on something."""
    update_geometry(w, cable)
    return find_lift(w, cable) != NOTHING or find_catch(w, cable)


@kernel
def reroute(w: World, cable: Cable, changes: bool) -> bool:
    """Make the `changes` that `needs_rerouting` has found, and keep the headings. False: some change was not made."""
    if changes and cable.density > 0.0:
        remember_speeds(w, cable)
    for _ in range(MAX_CHANGES):
        if not changes:
            break
        before = find_lift(w, cable)
        if before != NOTHING:
            if cable.density > 0.0:
                lift_heavy(w, cable, before)
            else:
                lift(w, cable, before)
        elif not find_catch(w, cable):
            changes = False
        elif not land(w, cable):
            break
        update_geometry(w, cable)
    if cable.density > 0.0:
        relax_sags(w, cable)
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        end = onward(w, point)
        set_heading(w, point, span_between(w, point, end, False).heading)
        point = end
    aim_knots(w, cable)
    return not changes


@small
def set_heading(w: World, point: Waypoint, heading: float) -> None:
    point.heading = heading - frame_angle(w, point, onward(w, point), False)


@kernel
def find_lift(w: World, cable: Cable) -> int:
    """The waypoint before the one that the cable bends furthest the wrong way round."""
    found, least, before = NOTHING, -TOUCH, cable.first
    index = w.state.waypoints[before].next
    while index != NOTHING:
        point = w.state.waypoints[index]
        if not point.lifted:
            if point.wrap < least:
                found, least = before, point.wrap
            if not point.named and is_pierced(w, w.state.waypoints[before], point):
                return before
            before = index
        index = point.next
    return found


@small
def is_pierced(w: World, before: Waypoint, point: Waypoint) -> bool:
    """Whether an eyelet has passed into a circle that the cable has caught on, so that no tangent leads to it."""
    after, inside = onward(w, point), (1.0 - SEAM) * abs(point.radius)
    first = before.sense == 0 and length(before.centre - point.centre) < inside
    return first or (after.sense == 0 and length(after.centre - point.centre) < inside)


@kernel
def strand_over(w: World, cable: Cable, index: int) -> Constraint:
    """The constraint of the strand that a waypoint's span belongs to."""
    at, constraint = cable.first, NOTHING
    while True:
        point = w.state.waypoints[at]
        constraint = point.strand if point.holds and not point.lifted else constraint
        if at == index:
            return w.state.constraints[constraint]
        at = point.next


@entry
def set_slack(w: World, strand: int, slack: float) -> None:
    """Set a strand's offset so that it has this slack now."""
    coordinate = w.state.constraints[strand].coordinate
    coordinate.offset += slack_of(w, w.state.waypoints[coordinate.waypoint], False) - slack


@entry
def read_slack(w: World, strand: int) -> float:
    """The slack of a strand. It updates the whole cable's geometry too."""
    update_geometry(w, w.model.cables[w.state.constraints[strand].cable])
    return slack_of(w, w.state.waypoints[w.state.constraints[strand].coordinate.waypoint], False)


@kernel
def lift(w: World, cable: Cable, index: int) -> None:
    """Take the cable off the waypoint after `index`, and join the strands that met there."""
    before = w.state.waypoints[index]
    point = onward(w, before)
    heading = span_between(w, before, point, False).heading
    if point.named:
        point.lifted = True
    else:
        while w.state.waypoints[index].next != NOTHING and w.state.waypoints[w.state.waypoints[index].next].lifted:
            index = w.state.waypoints[index].next
        w.state.waypoints[index].next, point.used = point.next, False
    set_heading(w, before, heading)
    if point.holds:  # its two strands become one, in which all that it adds to either cancels
        behind, ahead = strand_over(w, cable, index), w.state.constraints[point.strand]
        behind.coordinate.offset += ahead.coordinate.offset
        behind.state.touching, behind.state.engaged = behind.state.touching and ahead.state.touching, False
        release(ahead.state)
        ahead.state.broken = True
        if point.friction_constraint != NOTHING:
            release(w.state.constraints[point.friction_constraint].state)


@kernel
def lift_heavy(w: World, cable: Cable, index: int) -> None:
    """The same for a cable with mass, whose centre stays at its height."""
    before = w.state.waypoints[index]
    point, start = onward(w, before), w.state.waypoints[before.holder]
    piece, energy, now = (
        joined(piece_of(before), piece_of(point)),
        weight_energy(w, cable),
        w.state.bodies[start.sag_body].now,
    )
    lift(w, cable, index)
    update_geometry(w, cable)
    before.portion += point.portion
    if point.holds:
        upper, gone = w.state.constraints[point.strand + 1].state, w.state.bodies[point.sag_body].now
        release(upper)
        now.position, gone.velocity, upper.broken = now.position + scaled(1j, gone.position.imag), 0j, True
        share_slack(w, cable, start)
    update_flow(w, cable)
    now.position += (weight_energy(w, cable) - energy) / (strand_mass(w, start) * length(w.model.gravity) + TINY)
    fit_sag(w, cable, start)
    update_flow(w, cable)
    give_to_one(before, piece)


@kernel
def land(w: World, cable: Cable) -> bool:
    """Put the cable on `scratch.catch`. False: it has no room for another waypoint in this substep."""
    catch = w.scratch.catch
    before, behind = w.state.waypoints[catch.after], strand_over(w, cable, catch.after)
    start, piece = w.state.waypoints[behind.coordinate.waypoint], piece_of(before)
    heading, slack = span_between(w, before, onward(w, before), False).heading, slack_of(w, start, False)
    if catch.lifted == NOTHING and cable.catches == 0:
        return False
    point = w.state.waypoints[insert(w, cable) if catch.lifted == NOTHING else catch.lifted]
    point.lifted, point.radius, point.sense = False, catch.radius, catch.sense
    set_heading(w, before, heading)
    set_heading(w, point, heading)
    update_geometry(w, cable)
    point.portion = before.portion * point.span / (before.span + point.span)
    before.portion -= point.portion
    if point.holds:
        divide(w, cable, behind, point, slack)
    if cable.density > 0.0:
        fit_sag(w, cable, start)
        if point.holds:
            fit_sag(w, cable, point)
        update_flow(w, cable)
        give_to_two(w, cable, before, piece)
    return True


@kernel
def insert(w: World, cable: Cable) -> int:
    """Make a waypoint of the catch, link it into the cable, and return its index."""
    catch, index = w.scratch.catch, 0
    while w.state.waypoints[index].used:
        index += 1
    point, start = w.state.waypoints[index], w.state.waypoints[catch.after]
    before = start
    while w.state.waypoints[before.next].lifted and place_along(w, start, w.state.waypoints[before.next]) < catch.place:
        before = w.state.waypoints[before.next]
    point.used, point.cable, point.next, before.next = True, start.cable, before.next, index
    point.body, point.anchor, point.corner = catch.body, catch.anchor, catch.corner
    point.named = point.holds = False
    point.strand = point.sag_body = point.feed = point.friction_constraint = point.knot = NOTHING
    point.friction = point.haul = point.moment = point.lag = point.lag_rate = 0.0
    cable.catches -= 1
    return index


@kernel
def divide(w: World, cable: Cable, behind: Constraint, point: Waypoint, slack: float) -> None:
    """Share a strand's slack between its two parts. An impact then brings the wheel to the cable's speed."""
    start, ahead = w.state.waypoints[behind.coordinate.waypoint], w.state.constraints[point.strand]
    fraction = point.reach / (point.reach + start.reach)
    if cable.density > 0.0:
        fraction = 1.0 - rescale_portions(w, start)
        rescale_portions(w, point)
        sag, new = w.state.bodies[start.sag_body].now, w.state.bodies[point.sag_body].now
        new.position = complex(sag.position.real, fraction * sag.position.imag)
        sag.position, new.velocity = sag.position - scaled(1j, new.position.imag), sag.velocity
    set_slack(w, point.strand, fraction * slack)
    set_slack(w, start.strand, (1.0 - fraction) * slack)
    behind.state.engaged, behind.state.touching = False, behind.state.touching and behind.law == Law.UNILATERAL
    ahead.state = behind.state
    ahead.state.creep = ahead.state.lean = 0.0
    if point.friction_constraint != NOTHING:
        w.state.constraints[point.friction_constraint].state.engaged = True
