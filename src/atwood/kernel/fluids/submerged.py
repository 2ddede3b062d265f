"""The liquid that a body displaces from a pool, or from what another body carries."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass, is_source
from atwood.kernel.fluids.hollows import hollows_within, is_in_hollow
from atwood.kernel.fluids.outlines import ball_within, outline_within, reach_of, waterline_at
from atwood.kernel.fluids.puddles import levelling, mark_contents
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.records import NOTHING
from atwood.kernel.report import fail
from atwood.kernel.vectors import Vec, clamp, into, left, length, scaled
from atwood.kernel.world import Status, World

DRY = 1e-13  # of the body's area or volume: less may be round-off


@kernel
def submerge(w: World, immersion: Immersion) -> None:
    """Set the immersion's `volume` at the present poses. A body that lies in another's dry hollow displaces nothing."""
    immersion.volume, immersion.gravity, immersion.current = 0.0, w.model.gravity, 0j
    immersion.enclosed = measure_in_contents(w, immersion)
    traps = is_source(w, immersion) and not immersion.off
    immersion.trapped = w.state.bodies[immersion.body].state.contents.trapped if traps else 0.0
    if not immersion.enclosed:
        measure_under(w, immersion)
    if immersion.under > 0.0 and not immersion.off and (immersion.enclosed or not is_cargo(w, immersion)):
        immersion.volume = immersion.under * (1.0 if immersion.hull.ball > 0.0 else immersion.hull.thickness)
        if immersion.volume == 0.0:
            fail(w, Status.FLAT, immersion.body, NOTHING)


@kernel
def measure_under(w: World, immersion: Immersion) -> None:
    """Work out what is under the surface, unless the pose and the flooding are those last seen."""
    body = w.state.bodies[immersion.body]
    if not is_sealed(w, immersion):
        immersion.under, immersion.dry, immersion.wet = 0.0, 0, 0
        return
    if (
        immersion.position == body.now.position
        and immersion.rotor == body.now.rotor
        and immersion.flooded == body.state.flooded
    ):
        return
    immersion.position, immersion.rotor, immersion.flooded = body.now.position, body.now.rotor, body.state.flooded
    measure_within(w, immersion, immersion.pool.low - body.now.position, immersion.pool.high - body.now.position)


@kernel
def measure_within(w: World, immersion: Immersion, low: Vec, high: Vec) -> None:
    """Work out what is in a box of liquid, whose corners are given from the centre of mass."""
    hull, rotor, size = immersion.hull, w.state.bodies[immersion.body].now.rotor, immersion.reach
    immersion.under, immersion.arm, immersion.afloat, immersion.whole, immersion.dry, immersion.wet = (
        0.0,
        0j,
        0.0,
        hull.volume,
        0,
        0,
    )
    immersion.waterline = immersion.waterline_moment = 0.0
    if max(low.real, low.imag, -high.real, -high.imag) >= size:
        return
    if hull.ball > 0.0:
        centre = rotor * hull.centre
        under, moment = ball_within(hull.ball, low - centre, high - centre)
        moment, least = moment + scaled(centre, under), DRY * hull.volume
    else:
        (under, moment), least = outline_within(w, hull, rotor, low, high), DRY * size * size
    for level, sign in ((high.imag, 1.0), (low.imag, -1.0)):
        if abs(level) < size and immersion.added_density > 0.0 and not immersion.welded:
            area, lever = waterline_at(w, hull, rotor, low, complex(high.real, level))
            immersion.waterline += sign * area
            immersion.waterline_moment += sign * lever
    if hull.capacity > 0.0 and under > least:
        hollow, hollow_moment = hollows_within(w, immersion, rotor, low, high)
        # Drag takes a boat for a solid once its hollow displaces as much as its skin, and so has no jump.
        immersion.whole += hull.capacity * clamp(hollow / under, 0.0, 1.0)
        under, moment = (hollow, hollow_moment) if immersion.welded else (under + hollow, moment + hollow_moment)
    if under > least:
        immersion.under, immersion.arm = under, scaled(moment, 1.0 / under)
        immersion.afloat = clamp(1.0 - (high.imag - reach_of(w, hull, left(rotor.conjugate()))) / size, 0.0, 1.0)


@kernel
def is_sealed(w: World, immersion: Immersion) -> bool:
    """Whether no weld of its hull has broken."""
    for i in range(len(w.model.bonds) if immersion.glued else 0):
        weld = w.state.constraints[w.model.bonds[i].constraint]
        is_own = w.state.bodies[weld.coordinate.a].weldment == w.state.bodies[immersion.body].weldment
        if w.model.bonds[i].rigid and is_own and weld.state.broken:
            return False
    return True


@small
def are_apart(w: World, vessel: Immersion, other: Immersion) -> bool:
    """Whether a body is no part of a vessel."""
    here, there = w.state.bodies[vessel.body], w.state.bodies[other.body]
    return here.weldment != there.weldment if vessel.glued else here.cluster != there.cluster


@small
def is_cargo(w: World, immersion: Immersion) -> bool:
    """Whether the centre of what is under lies in a dry hollow of another body."""
    index, point = immersion.first_vessel, immersion.position + immersion.arm
    while index != NOTHING:
        vessel = w.model.immersions[index]
        body = w.state.bodies[vessel.body]
        if are_apart(w, vessel, immersion) and length(point - body.now.position) < vessel.reach:
            measure_under(w, vessel)
            if vessel.dry != 0 and is_in_hollow(
                w, vessel.hull.first, vessel.hull.end, body.now.rotor, point - body.now.position
            ):
                return True
        index = vessel.next_vessel
    return False


@kernel
def measure_in_contents(w: World, immersion: Immersion) -> bool:
    """If a body lies in the liquid that another carries, work out what is under that, and how that liquid moves."""
    index, now = immersion.first_vessel, w.state.bodies[immersion.body].now
    while index != NOTHING:
        vessel = w.model.immersions[index]
        body, index = w.state.bodies[vessel.body], vessel.next_vessel
        contents, centre = body.state.contents, body.now.position - now.position
        if (
            carried_mass(w, vessel) > 0.0
            and are_apart(w, vessel, immersion)
            and length(centre) < vessel.reach + immersion.reach
        ):
            turn, corner = (
                levelling(contents.down),
                complex(vessel.reach + immersion.reach, vessel.reach + immersion.reach),
            )
            middle = complex((turn * contents.centre).real, contents.level)
            surface = (centre + body.now.rotor * into(turn, middle)).imag
            measure_within(w, immersion, centre - corner, complex((centre + corner).real, surface))
            immersion.rotor, arm = 0j, immersion.arm - centre  # what was measured is not the pool's
            mark_contents(w, vessel, contents)
            point = turn * into(body.now.rotor, arm)
            if (
                immersion.under > 0.0
                and point.imag < contents.level
                and is_in_hollow(w, vessel.hull.first, vessel.hull.end, turn, point)
            ):
                immersion.gravity = scaled(body.now.rotor * contents.down, contents.gravity)
                immersion.current = body.now.velocity + scaled(left(arm), body.now.spin)
                return True
    return False
