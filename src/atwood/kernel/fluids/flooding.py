"""Follows each basin of a body: under the pool, keeping it out, or carrying some of it away."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import level_contents
from atwood.kernel.fluids.submerged import is_cargo, is_sealed, measure_under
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


@kernel
def flood(w: World, body: Body, h: float) -> None:
    """Remember which of its basins are flooded, and level what the others carry. `h` is its last interval, or 0."""
    state, contents, before = body.state, body.state.contents, body.state.flooded
    state.flooded, state.dry, pool = find_flooding(w, body)
    contents.area_rate, contents.centre_rate, contents.gravity_rate, contents.level_rate = 0.0, 0j, 0j, 0.0
    contents.basins, index = (contents.basins | before) & ~state.flooded, body.immersion
    while index != NOTHING and contents.basins != 0:
        immersion = w.model.immersions[index]
        if immersion.pool_number == contents.pool and immersion.hull.capacity > 0.0 and is_sealed(w, immersion):
            level_contents(w, immersion, before & ~state.flooded, h)
            break
        index = immersion.next
    if index == NOTHING or contents.basins == 0:
        contents.basins, contents.area = 0, 0.0
    contents.pool = pool if pool != 0 else contents.pool


@small
def flood_all(w: World, with_free: bool) -> None:
    """The same for the bodies that no island steps, or `with_free` for all, as they stand."""
    for i in range(len(w.model.immersions)):
        body = w.state.bodies[w.model.immersions[i].body]
        if w.model.immersions[i].hull.capacity > 0.0 and (with_free or body.type != BodyType.FREE):
            flood(w, body, 0.0)
