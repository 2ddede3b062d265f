"""Follows each basin of a body: under the pool, keeping it out, or carrying some of it away."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass, is_source, level_contents
from atwood.kernel.fluids.submerged import is_cargo, is_sealed, measure_under
from atwood.kernel.fluids.swamping import aim_trapped, release_trapped, shift_trapped, trap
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
    """Whether the rim of a hollow has gone under, or come up."""
    if (body.state.dry | body.state.flooded) == 0:
        return False
    wet, dry, _ = find_flooding(w, body)
    return ((wet & body.state.dry) | (dry & body.state.flooded)) != 0


@small
def source_of(w: World, body: Body) -> int:
    """The immersion that the liquid in its hollows is from, or NOTHING."""
    index = body.immersion
    while index != NOTHING and not is_source(w, w.model.immersions[index]):
        index = w.model.immersions[index].next
    return index


@kernel
def flood(w: World, body: Body, h: float, is_stepped: bool) -> bool:
    """Remember which of its basins are flooded, and level what the others carry. `h` is its last interval, or 0.

    Unless it `is_stepped`, its liquid is given its speed for nothing. Returns whether that liquid has jolted it.
    """
    state, contents, before, was_dry = body.state, body.state.contents, body.state.flooded, body.state.dry
    state.flooded, state.dry, pool = find_flooding(w, body)
    contents.area_rate, contents.centre_rate, contents.gravity_rate, contents.level_rate = 0.0, 0j, 0j, 0.0
    contents.basins, index, centre = (contents.basins | before) & ~state.flooded, source_of(w, body), contents.centre
    carried = 0.0 if index == NOTHING else carried_mass(w, w.model.immersions[index])
    emerged, swamped, is_jolted = before & ~state.flooded, state.flooded & ~before, False
    if contents.basins != 0 and index != NOTHING and is_sealed(w, w.model.immersions[index]):
        level_contents(w, w.model.immersions[index], emerged, h)
    else:
        contents.basins = 0
    contents.area, contents.pool = contents.area * (contents.basins != 0), pool if pool != 0 else contents.pool
    index = source_of(w, body)
    if index == NOTHING or (before | state.flooded) == 0:
        return False
    immersion = w.model.immersions[index]
    gain = carried_mass(w, immersion) - carried
    if is_stepped and emerged != 0 and gain > 0.0:
        is_jolted = release_trapped(w, index, gain)
    elif is_stepped and swamped != 0 and immersion.added_density > 0.0:
        is_jolted = trap(w, index, swamped & was_dry, max(-gain, 0.0), centre)
    aim_trapped(w, immersion, h == 0.0 or state.flooded != before)
    if not is_stepped and (body.type < BodyType.FREE or state.flooded != before):
        contents.trapped = contents.room
    return is_jolted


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
