"""Changes a cable's route between intervals: it leaves what it no longer bends round, and lands on what it has met."""

from atwood.kernel.cables.catching import find_catch, place_along
from atwood.kernel.cables.geometry import update_geometry
from atwood.kernel.cables.knots import aim_knots
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import frame_angle, onward, span_between, strand_value
from atwood.kernel.cables.supports import choose_supports, needs_new_support
from atwood.kernel.collide.contacts import release
from atwood.kernel.declare import entry, kernel, small
from atwood.kernel.limits import MAX_CATCHES, SEAM, TOUCH
from atwood.kernel.records import NOTHING, Constraint, Law
from atwood.kernel.vectors import Vec, dot, left, length, scaled
from atwood.kernel.world import World

MAX_CHANGES = 4 * MAX_CATCHES  # after one interval


@kernel
def needs_rerouting(w: World, cable: Cable) -> bool:
    """Whether the cable must leave a waypoint, catch on something, or change a strand's support."""
    update_geometry(w, cable)
    return find_lift(w, cable) != NOTHING or find_catch(w, cable) or needs_new_support(w, cable)


@kernel
def reroute(w: World, cable: Cable, changes: bool) -> bool:
    """Make the `changes` that `needs_rerouting` has found, and keep the headings. False: some change was not made."""
    velocity_jump = changes
    for _ in range(MAX_CHANGES):
        if not changes:
            break
        before = find_lift(w, cable)
        if before != NOTHING:
            lift(w, cable, before)
        elif not find_catch(w, cable):
            changes = False
        elif not land(w, cable):
            break
        update_geometry(w, cable)
    choose_supports(w, cable, velocity_jump)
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
    w.state.constraints[strand].coordinate.offset += strand_value(w, w.state.constraints[strand].coordinate) - slack


@entry
def read_slack(w: World, strand: int) -> float:
    """The slack of a strand. It updates the whole cable's geometry too."""
    update_geometry(w, w.model.cables[w.state.constraints[strand].cable])
    return strand_value(w, w.state.constraints[strand].coordinate)


@kernel
def lift(w: World, cable: Cable, index: int) -> None:
    """Take the cable off the waypoint after `index`, and join the strands that met there."""
    before = w.state.waypoints[index]
    point = onward(w, before)
    heading, after = span_between(w, before, point, False).heading, onward(w, point)
    kink = kink_momentum(cable, before, point, after)
    before.pending_impulse += scaled(kink, (before.span + 2.0 * point.span) / 6.0)
    after.pending_impulse += scaled(kink, (2.0 * before.span + point.span) / 6.0)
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
def land(w: World, cable: Cable) -> bool:
    """Put the cable on `scratch.catch`. False: it has no room for another waypoint in this substep."""
    catch = w.scratch.catch
    before, behind = w.state.waypoints[catch.after], strand_over(w, cable, catch.after)
    heading, slack = span_between(w, before, onward(w, before), False).heading, strand_value(w, behind.coordinate)
    if catch.lifted == NOTHING and cable.catches == 0:
        return False
    point = w.state.waypoints[insert(w, cable) if catch.lifted == NOTHING else catch.lifted]
    point.lifted, point.radius, point.sense = False, catch.radius, catch.sense
    set_heading(w, before, heading)
    set_heading(w, point, heading)
    update_geometry(w, cable)
    after = onward(w, point)
    kink = kink_momentum(cable, before, point, after)
    before.pending_impulse -= scaled(kink, before.span / 6.0)
    point.pending_impulse = scaled(kink, -(before.span + point.span) / 3.0)
    after.pending_impulse -= scaled(kink, point.span / 6.0)
    if point.holds:
        divide(w, behind, point, slack)
    return True


@small
def kink_momentum(cable: Cable, before: Waypoint, point: Waypoint, after: Waypoint) -> Vec:
    """The momentum per length with which two spans in line move sideways at their joint, beyond what one span would.

    It falls to nothing at their far ends. Spans are straight, so meeting or leaving something changes how their mass
    can move; its momentum is shared among their ends, and kept in a plastic impact.
    """
    fraction, across = before.span / max(before.span + point.span, TOUCH * cable.size), left(before.along)
    straight = scaled(before.velocity, 1.0 - fraction) + scaled(after.velocity, fraction)
    return scaled(across, cable.density * dot(across, point.velocity - straight))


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
    point.strand = point.feed = point.friction_constraint = point.knot = NOTHING
    point.friction = 0.0
    cable.catches -= 1
    return index


@kernel
def divide(w: World, behind: Constraint, point: Waypoint, slack: float) -> None:
    """Share a strand's slack between its two intervals. An impact then brings the wheel to the cable's speed."""
    start, ahead = w.state.waypoints[behind.coordinate.waypoint], w.state.constraints[point.strand]
    fraction = point.reach / (point.reach + start.reach)
    set_slack(w, point.strand, fraction * slack)
    set_slack(w, start.strand, (1.0 - fraction) * slack)
    behind.state.engaged, behind.state.touching = False, behind.state.touching and behind.law == Law.UNILATERAL
    ahead.state = behind.state
    ahead.state.creep = ahead.state.lean = 0.0
    if point.friction_constraint != NOTHING:
        w.state.constraints[point.friction_constraint].state.engaged = True
