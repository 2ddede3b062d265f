"""The liquid that is trapped in a swamped hollow, and moves with the body.

It is what the hollow could hold at its present tilt, and it takes added mass along as a dry hollow would. The pool
bears its weight, so all of it counts as added mass. It follows a change with a lag, and what comes in is brought
up to speed by the slam. Where a rim crosses the surface, trapped liquid and contents turn into each other. Any that
lacks its new speed then takes it from the body, in an impact without a rebound. So none of this adds energy.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import kinetic_energy
from atwood.kernel.fluids.contents import carried_mass, slosh_rate, surface_of
from atwood.kernel.fluids.forces import added_mass, velocity_at
from atwood.kernel.fluids.puddles import BRIM, brimful, pocket_of
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.fluids.submerged import submerge
from atwood.kernel.ledger.booking import book_fluid
from atwood.kernel.limits import STILL
from atwood.kernel.records import NOTHING, Body, Contents
from atwood.kernel.vectors import Vec, cross, dot, into, left, length, rotor_of, scaled
from atwood.kernel.world import World

FORESIGHT = 0.1  # of the time in which it follows a change, or of a radian: how far ahead its room is worked out


@kernel
def swamped_volume(w: World, immersion: Immersion, basins: int, turn: float) -> float:
    """What some basins could hold, after a turn of the body. A tank's are above its pool, and trap none."""
    now, area = w.state.bodies[immersion.body].now, 0.0
    down, surface = into(now.rotor * rotor_of(turn), -1j), immersion.pool.high.imag - now.position.imag
    while basins != 0:
        basin = basins & -basins
        full = brimful(w, immersion, pocket_of(w, immersion.hull, basin), down, basin)
        area += full.area if full.level <= surface + (abs(turn) + BRIM) * immersion.reach else 0.0
        basins &= ~full.basins
    return area * immersion.hull.thickness


@kernel
def aim_trapped(w: World, immersion: Immersion, afresh: bool) -> None:
    """When it is due, foresee how the mass that the trapped liquid tends to will change; `afresh`, set that mass."""
    body = w.state.bodies[immersion.body]
    contents, basins = body.state.contents, body.state.flooded if immersion.added_density > 0.0 else 0
    density, contents.slosh_rate = immersion.density + immersion.added_density, slosh_rate(w, immersion)
    contents.trapped *= basins != 0
    if afresh:
        contents.room = density * swamped_volume(w, immersion, basins, 0.0)
    if afresh or contents.foreseen <= 0.0:
        contents.foreseen = max(FORESIGHT / (contents.slosh_rate + abs(body.now.spin) + STILL), w.model.substep)
        later = density * swamped_volume(w, immersion, basins, body.now.spin * contents.foreseen)
        contents.room_rate = (later - contents.room) / contents.foreseen


@small
def shift_trapped(contents: Contents, time: float) -> None:
    """Solve m' = slosh_rate · (room - m) over a time in which the room changes steadily."""
    if contents.slosh_rate > 0.0:
        excess = contents.trapped - contents.room + contents.room_rate / contents.slosh_rate
        contents.trapped += excess * math.expm1(-contents.slosh_rate * time) + contents.room_rate * time
        contents.room, contents.foreseen = contents.room + contents.room_rate * time, contents.foreseen - time


@kernel
def still_contents(w: World, index: int) -> bool:
    """Stop their flow against the hollow, before their mass changes. True: the body was jolted."""
    body = w.state.bodies[w.model.immersions[index].body]
    momentum = scaled(surface_of(body), carried_mass(w, w.model.immersions[index]) * body.state.contents.flow)
    body.state.contents.flow = body.state.contents.share = 0.0
    return jolt(w, index, 0j, momentum)


@kernel
def release_trapped(w: World, index: int, mass: float) -> bool:
    """A rim has come up with this mass of new contents, and a dry hollow's added mass. True: the body was jolted."""
    immersion = w.model.immersions[index]
    body, added = w.state.bodies[immersion.body], mass * immersion.added_density / immersion.density
    contents, velocity = body.state.contents, velocity_at(body, body.now.rotor * immersion.hull.centre)
    share = min(contents.trapped / (mass + added), 1.0)
    contents.trapped -= share * (mass + added)
    lag = scaled(velocity, share) - velocity_at(body, body.now.rotor * contents.centre)
    return jolt(w, index, scaled(velocity, added * (share - 1.0)), scaled(lag, mass))


@kernel
def trap(w: World, index: int, basins: int, mass: float, centre: Vec) -> bool:
    """The rim of some dry basins has gone under, with contents of this mass and centre. True: the body was jolted."""
    immersion = w.model.immersions[index]
    body = w.state.bodies[immersion.body]
    body.state.contents.trapped += mass + immersion.added_density * swamped_volume(w, immersion, basins, 0.0)
    lead = scaled(left(body.now.rotor * (centre - immersion.hull.centre)), body.now.spin)
    return jolt(w, index, scaled(lead, mass), 0j)


@kernel
def jolt(w: World, index: int, on_added: Vec, on_contents: Vec) -> bool:
    """Give a body and its liquid impulses at its added mass and at its contents. False: they are only round-off."""
    immersion = w.model.immersions[index]
    body = w.state.bodies[immersion.body]
    middle, arm = body.now.rotor * immersion.hull.centre, body.now.rotor * body.state.contents.centre
    mass, centre, inertia = whole_inertia(w, body)
    if length(on_added) + length(on_contents) <= STILL * body.size * mass:
        return False
    moment, energy = cross(middle - centre, on_added) + cross(arm - centre, on_contents), kinetic_energy(body, body.now)
    spin = moment / inertia if body.inertia > 0.0 else 0.0
    body.now.velocity += scaled(on_added + on_contents, 1.0 / mass) - scaled(left(centre), spin)
    body.now.spin += spin
    book_fluid(w, index, kinetic_energy(body, body.now) - energy)
    return True


@kernel
def whole_inertia(w: World, body: Body) -> tuple[float, Vec, float]:
    """Of a body with its added masses and contents: the mass, the arm of its centre, and the inertia about that."""
    index, mass, moment, inertia, held = body.immersion, body.mass, 0j, body.inertia, body.state.contents.centre
    while index != NOTHING:
        immersion = w.model.immersions[index]
        if immersion.density > 0.0:
            submerge(w, immersion)
            for anchor, part in ((immersion.hull.centre, added_mass(immersion)), (held, carried_mass(w, immersion))):
                mass, moment, inertia = mass + part, moment + scaled(anchor, part), inertia + part * dot(anchor, anchor)
        index = immersion.next
    return mass, scaled(body.now.rotor * moment, 1.0 / mass), inertia - dot(moment, moment) / mass
