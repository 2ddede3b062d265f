"""Follows each basin of a body: under the pool, keeping it out, or carrying some of it away."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import (
    carried_mass,
    flow_in,
    follow_gravity,
    have_flown,
    hollow_speed,
    is_source,
    lay_level,
    slosh,
    source_of,
)
from atwood.kernel.fluids.puddles import settle_contents
from atwood.kernel.fluids.submerged import is_cargo, is_sealed, measure_under
from atwood.kernel.fluids.swamping import aim_trapped, release_trapped, shift_trapped, still_contents, trap
from atwood.kernel.records import NOTHING, Body, BodyType
from atwood.kernel.world import World

GAS = 0.02  # of the densest pool's density: a lighter one is the air above it, and swamps nothing


@kernel
def find_flooding(w: World, body: Body) -> tuple[int, int, int]:
    """The bits of the basins that are open to a pool, those that keep one out, and the number of the first's pool."""
    index, densest, wet, dry, pool = body.immersion, 0.0, 0, 0, 0
    while index != NOTHING:
        index, densest = w.model.immersions[index].next, max(densest, w.model.immersions[index].density)
    index = body.immersion
    while index != NOTHING:
        immersion = w.model.immersions[index]
        if immersion.hull.capacity > 0.0 and immersion.density > GAS * densest:
            measure_under(w, immersion)
            if (immersion.wet | immersion.dry) != 0 and not is_cargo(w, immersion):
                wet, dry, pool = (
                    wet | immersion.wet,
                    dry | immersion.dry,
                    immersion.pool_number if immersion.wet != 0 else pool,
                )
        index = immersion.next
    return wet, dry & ~wet, pool


@kernel
def has_crossed_surface(w: World, body: Body) -> bool:
    """Whether the rim of a hollow has gone under or come up, or its contents have left its floor."""
    if have_flown(w, body) or (body.state.dry | body.state.flooded) == 0:
        return have_flown(w, body)
    wet, dry, _ = find_flooding(w, body)
    return ((wet & body.state.dry) | (dry & body.state.flooded)) != 0


@kernel
def flood(w: World, body: Body, h: float, is_stepped: bool) -> bool:
    """Remember which of its basins are flooded, and what the others carry. `h` is its last interval, or 0.

    Unless it `is_stepped`, its liquid is given its speed for nothing. Returns whether that liquid has jolted it.
    """
    state, contents, before, was_dry = body.state, body.state.contents, body.state.flooded, body.state.dry
    (flooded, dry, pool), index, centre = find_flooding(w, body), source_of(w, body), contents.centre
    carried, is_jolted = 0.0 if index == NOTHING else carried_mass(w, w.model.immersions[index]), False
    is_emptied = have_flown(w, body)
    if contents.area > 0.0 and h > 0.0:
        follow_gravity(w, w.model.immersions[index], h)
        contents.flow = flow_in(body, body.now.rotor)
        is_jolted = flooded != before and still_contents(w, index)
    elif contents.area == 0.0 or body.type != BodyType.FREE:
        lay_level(w, body, body.type == BodyType.DRIVEN and contents.area > 0.0)
    state.flooded, state.dry, emerged, swamped = flooded, dry, before & ~flooded, flooded & ~before
    contents.basins = (contents.basins | before) & ~flooded
    if contents.basins == 0 or index == NOTHING or is_emptied or not is_sealed(w, w.model.immersions[index]):
        contents.basins, contents.area = 0, 0.0
    elif h == 0.0 or flooded != before:
        settle_contents(w, w.model.immersions[index], emerged)
    contents.hollow_speed, contents.pool = hollow_speed(body, body.now.rotor), pool if pool != 0 else contents.pool
    index = source_of(w, body)
    if index == NOTHING or (before | flooded) == 0:
        return False
    immersion = w.model.immersions[index]
    gain = carried_mass(w, immersion) - carried
    if is_stepped and emerged != 0 and gain > 0.0:
        is_jolted = release_trapped(w, index, gain) or is_jolted
    elif is_stepped and swamped != 0 and immersion.added_density > 0.0:
        is_jolted = trap(w, index, swamped & was_dry, max(-gain, 0.0), centre) or is_jolted
    aim_trapped(w, immersion, not is_stepped or flooded != before)
    if not is_stepped and (body.type < BodyType.FREE or flooded != before):
        contents.trapped = contents.room
    return is_jolted


@kernel
def move_liquid(w: World, body: Body, h: float) -> None:
    """For the drift just taken: move what its hollows carry or trap."""
    if body.state.contents.area > 0.0:
        slosh(w, w.model.immersions[source_of(w, body)], h)
    shift_trapped(body.state.contents, h)


@small
def flood_all(w: World, with_free: bool) -> None:
    """The same for the bodies that no island steps, or `with_free` for all, as they stand."""
    for i in range(len(w.model.immersions)):
        body = w.state.bodies[w.model.immersions[i].body]
        if w.model.immersions[i].hull.capacity > 0.0 and (with_free or body.type != BodyType.FREE):
            is_stepped = body.type == BodyType.GRAIN and not with_free
            if is_stepped and is_source(w, w.model.immersions[i]):
                shift_trapped(body.state.contents, w.heap.duration)
            flood(w, body, 0.0, is_stepped)
