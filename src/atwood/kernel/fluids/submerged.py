"""The liquid that a body displaces from a pool, and the flooding of its hollows."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.hollows import hollows_within, is_in_hollow
from atwood.kernel.fluids.outlines import ball_within, outline_within, reach_of
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.records import NOTHING, Body
from atwood.kernel.report import fail
from atwood.kernel.vectors import clamp, left, length, scaled
from atwood.kernel.world import Status, World

DRY = 1e-13  # of the body's area or volume: less may be round-off
GAS = 0.02  # of the densest pool's density: a lighter one is the air above it, and swamps nothing


@kernel
def submerge(w: World, immersion: Immersion) -> None:
    """Set the immersion's `volume` at the present poses. A body that lies in another's dry hollow displaces nothing."""
    measure_under(w, immersion)
    immersion.volume = 0.0
    if immersion.under > 0.0 and not (immersion.off or is_cargo(w, immersion)):
        immersion.volume = immersion.under * (1.0 if immersion.hull.ball > 0.0 else immersion.hull.thickness)
        if immersion.volume == 0.0:
            fail(w, Status.FLAT, immersion.body, NOTHING)


@kernel
def measure_under(w: World, immersion: Immersion) -> None:
    """Work out what is under the surface, unless the pose and the flooding are those last seen."""
    body, hull = w.state.bodies[immersion.body], immersion.hull
    if (
        immersion.position == body.now.position
        and immersion.rotor == body.now.rotor
        and immersion.flooded == body.state.flooded
    ):
        return
    low, high, rotor = immersion.pool.low - body.now.position, immersion.pool.high - body.now.position, body.now.rotor
    immersion.position, immersion.rotor, immersion.flooded = body.now.position, rotor, body.state.flooded
    immersion.under, immersion.arm, immersion.afloat, immersion.whole, immersion.dry, immersion.wet = (
        0.0,
        0j,
        0.0,
        hull.volume,
        0,
        0,
    )
    if max(low.real, low.imag, -high.real, -high.imag) >= body.size:
        return
    if hull.ball > 0.0:
        centre = rotor * hull.centre
        under, moment = ball_within(hull.ball, low - centre, high - centre)
        moment, least = moment + scaled(centre, under), DRY * hull.volume
    else:
        (under, moment), least = outline_within(w, hull, rotor, low, high), DRY * body.size * body.size
    if hull.capacity > 0.0 and under > least:
        hollow, hollow_moment = hollows_within(w, immersion, rotor, low, high)
        # Drag takes a boat for a solid once its hollow displaces as much as its skin, and so has no jump.
        immersion.whole += hull.capacity * clamp(hollow / under, 0.0, 1.0)
        under, moment = under + hollow, moment + hollow_moment
    if under > least:
        immersion.under, immersion.arm = under, scaled(moment, 1.0 / under)
        immersion.afloat = clamp(1.0 - (high.imag - reach_of(w, hull, left(rotor.conjugate()))) / body.size, 0.0, 1.0)


@small
def is_cargo(w: World, immersion: Immersion) -> bool:
    """Whether the centre of what is under lies in a dry hollow of another body."""
    index, point = immersion.first_vessel, immersion.position + immersion.arm
    while index != NOTHING:
        vessel = w.model.immersions[index]
        body = w.state.bodies[vessel.body]
        if vessel.body != immersion.body and length(point - body.now.position) < body.size:
            measure_under(w, vessel)
            if vessel.dry != 0 and is_in_hollow(w, vessel.hull, body.now.rotor, point - body.now.position):
                return True
        index = vessel.next_vessel
    return False


@kernel
def find_flooding(w: World, body: Body) -> tuple[int, int]:
    """The bits of the basins that liquid lies in at the present pose, and of those that keep it out."""
    index, densest, wet, dry = body.immersion, 0.0, 0, 0
    while index != NOTHING:
        index, densest = w.model.immersions[index].next, max(densest, w.model.immersions[index].density)
    index = body.immersion
    while index != NOTHING:
        immersion = w.model.immersions[index]
        if immersion.hull.capacity > 0.0 and immersion.density > GAS * densest:
            measure_under(w, immersion)
            if immersion.under > 0.0 and not is_cargo(w, immersion):
                wet, dry = wet | immersion.wet, dry | immersion.dry
        index = immersion.next
    return wet, dry


@small
def is_swamping(w: World, body: Body) -> bool:
    """Whether liquid has come into a hollow that was dry."""
    return body.state.dry != 0 and (find_flooding(w, body)[0] & body.state.dry) != 0


@small
def flood(w: World, body: Body) -> None:
    """Remember which of its basins are flooded."""
    body.state.flooded, body.state.dry = find_flooding(w, body)


@kernel
def flood_all(w: World) -> None:
    """Update which basins are flooded, for every body that has any."""
    for i in range(len(w.model.immersions)):
        if w.model.immersions[i].hull.capacity > 0.0:
            flood(w, w.state.bodies[w.model.immersions[i].body])
