"""The liquid that is trapped in a swamped hollow, and moves with the body.

It is what the hollow could hold at its present tilt, and it takes added mass along as a dry hollow would. The pool
bears its weight, so all of it counts as added mass. It follows a change as contents do, and what comes in is brought
up to speed by the slam. Where a rim crosses the surface, trapped liquid and contents turn into each other. Any that
lacks its new speed then takes it from the body, in an impact without a rebound. So none of this adds energy.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import kinetic_energy
from atwood.kernel.fluids.contents import BRIM, brim_of, carried_mass, puddle_at, slosh_rate
from atwood.kernel.fluids.forces import added_mass, velocity_at
from atwood.kernel.fluids.records import Hull, Immersion
from atwood.kernel.fluids.submerged import submerge
from atwood.kernel.ledger.booking import book_fluid
from atwood.kernel.limits import STILL
from atwood.kernel.records import NOTHING, Body, Contents
from atwood.kernel.vectors import Vec, cross, dot, into, left, length, rotor_of, scaled
from atwood.kernel.world import World


@kernel
def holding_basins(w: World, hull: Hull, down: Vec) -> int:
    """The bits of the basins that may hold liquid: all but those whose corners each have a straight way down."""
    basins, first = 0, hull.first
    for i in range(hull.first, hull.end):
        arc, before = w.model.arcs[i], w.model.arcs[max(i - 1, first)]
        drains = arc.sweep == 0.0 and dot(down, arc.end - arc.start) > 0.0
        drains = drains or (i > first and before.sweep == 0.0 and dot(down, before.start - arc.start) > 0.0)
        basins, first = basins | (0 if drains and arc.sweep >= 0.0 else arc.basin), i + 1 if arc.closes else first
    return basins


@kernel
def swamped_volume(w: World, immersion: Immersion, basins: int, turn: float) -> float:
    """What some basins could hold, after a turn of the body. A tank's are above its pool, and trap none."""
    body, area = w.state.bodies[immersion.body], 0.0
    contents, surface = body.state.contents, immersion.pool.high.imag - body.now.position.imag
    felt, contents.gravity = contents.gravity, into(body.now.rotor * rotor_of(turn), w.model.gravity)
    basins &= holding_basins(w, immersion.hull, contents.gravity)
    while basins != 0:
        basin = basins & -basins
        brim = brim_of(w, immersion, basin)
        puddle = puddle_at(w, immersion, basin, brim)
        basins &= ~puddle.basins
        area += puddle.area if not puddle.spills and brim <= surface + (abs(turn) + BRIM) * immersion.reach else 0.0
    contents.gravity = felt
    return area * immersion.hull.thickness


@kernel
def aim_trapped(w: World, immersion: Immersion, afresh: bool) -> None:
    """Set how the mass that the trapped liquid tends to will change in the next substep; and `afresh`, that mass."""
    body = w.state.bodies[immersion.body]
    contents, basins = body.state.contents, body.state.flooded if immersion.added_density > 0.0 else 0
    density, turn = immersion.density + immersion.added_density, body.now.spin * w.model.substep
    if afresh:
        contents.room = density * swamped_volume(w, immersion, basins, 0.0)
    later, contents.slosh_rate = density * swamped_volume(w, immersion, basins, turn), slosh_rate(w, immersion)
    contents.room_rate, contents.trapped = (later - contents.room) / w.model.substep, contents.trapped * (basins != 0)


@small
def shift_trapped(contents: Contents, time: float) -> None:
    """Solve m' = slosh_rate · (room - m) over a time in which the room changes steadily."""
    if contents.slosh_rate > 0.0:
        excess = contents.trapped - contents.room + contents.room_rate / contents.slosh_rate
        contents.trapped += excess * math.expm1(-contents.slosh_rate * time) + contents.room_rate * time
        contents.room += contents.room_rate * time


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
