"""Chooses the end that a heavy strand's mass moves with. A change is a plastic impact, so it never adds energy."""

from atwood.kernel.cables.geometry import arriving, is_first, leaving
from atwood.kernel.cables.lumps import PILE, lump_of, speed_of
from atwood.kernel.cables.records import Cable, Support, Waypoint
from atwood.kernel.cables.slack import sideways_share, slack_mass, upright
from atwood.kernel.cables.strands import onward, strand_end, strand_value
from atwood.kernel.cables.sums import add_centre, add_lump_speed
from atwood.kernel.declare import kernel
from atwood.kernel.limits import TOUCH
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.vectors import dot, left, length, scaled
from atwood.kernel.world import World

STEEP = 0.7  # the sine of the slope beyond which a slack strand hangs from its upper end


@kernel
def best_support(w: World, cable: Cable, start: Waypoint) -> int:
    """A taut strand hangs from its upper end, so that its row has the lower end's tension, which is the least."""
    constraint, chord = w.state.constraints[start.strand], arriving(strand_end(w, start)) - leaving(start)
    slack, present, touch = strand_value(w, constraint.coordinate), constraint.state.support, TOUCH * cable.size
    has_end = present == Support.START or present == Support.END
    if cable.stiffness > 0.0 and slack <= (-touch if has_end else touch):
        return Support.BOTH
    rise, least = (
        -dot(w.model.gravity, chord),
        touch if slack <= touch and cable.stiffness == 0.0 else STEEP * length(chord),
    )
    if abs(rise) > least * length(w.model.gravity):
        return Support.END if rise > 0.0 else Support.START
    if has_end:
        return present
    is_load = is_first(w, start) and w.state.bodies[start.body].type == BodyType.FREE
    return Support.END if is_load else Support.START


@kernel
def needs_new_support(w: World, cable: Cable) -> bool:
    """Whether a strand of an updated cable must change its support while its two ends move differently."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING and cable.density > 0.0:
        state = w.state.constraints[start.strand].state
        if (cable.stiffness > 0.0 or not state.engaged) and best_support(w, cable, start) != state.support:
            return True
        start = strand_end(w, start)
    return False


@kernel
def choose_supports(w: World, cable: Cable, velocity_jump: bool) -> None:
    """Set each strand's `support`. If an impact follows, note for it what the support was."""
    start = w.state.waypoints[cable.first]
    while start.next != NOTHING and cable.density > 0.0:
        state, best = w.state.constraints[start.strand].state, best_support(w, cable, start)
        start.rehung = velocity_jump and state.support != best and state.support != Support.UNKNOWN
        start.was_uniform, start.hung_from_end = state.support == Support.BOTH, state.support == Support.END
        state.support, start = best, strand_end(w, start)


@kernel
def hand_over(w: World, cable: Cable, start: Waypoint) -> None:
    """Sum the impulse with which a strand's mass keeps its momentum through a change of support."""
    uniform, from_end, point, end = start.uniform, start.hangs_from_end, start, strand_end(w, start)
    start.uniform, start.hangs_from_end, start.rehung = start.was_uniform, start.hung_from_end, False
    share = sideways_share(w, start, True)
    while True:
        for slot in range(PILE):
            start.uniform, start.hangs_from_end = start.was_uniform, start.hung_from_end
            before = speed_of(w, point, lump_of(w, cable, point, slot))
            start.uniform, start.hangs_from_end = uniform, from_end
            lump = lump_of(w, cable, point, slot)
            add_lump_speed(w, point, lump, lump.mass * (before - speed_of(w, point, lump)))
        point = onward(w, point)
        if point.holds:
            break
    side, moved = left(upright(w)), slack_mass(cable, start) * (share - sideways_share(w, start, True))
    add_centre(w, end if from_end else start, scaled(side, moved * dot(side, end.velocity - start.velocity)))
