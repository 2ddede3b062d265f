"""Spots what a part stepped over, which would cost it its second order: the part is then halved."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.gauges import arms
from atwood.kernel.limits import SEAM, STILL
from atwood.kernel.paths import first_driven, follow, place_island
from atwood.kernel.records import Base, Law, Link, Mobility
from atwood.kernel.scratch import Island
from atwood.kernel.splitting import phase_of
from atwood.kernel.stops import is_loaded
from atwood.kernel.tape import evaluate
from atwood.kernel.vectors import cross, length
from atwood.kernel.world import World


@kernel
def has_changed_mode(w: World, island: Island) -> bool:
    """Whether friction stuck, broke loose or reversed, or a loaded contact ran off the end of its face."""
    for i in range(island.first_link, island.end_link):
        link, kept = w.links[w.island_links[i]], w.kept_links[w.island_links[i]]
        if not kept.grip.engaged:
            continue
        if link.law == Law.DRIVE and link.grip.engaged and link.grip.slip != kept.grip.slip:
            if not (kept.grip.jolted and kept.grip.slip == 0) and (is_loaded(w, link) or is_loaded(w, kept)):
                return True
        elif i >= island.end_joint and link.law == Law.STOP and is_loaded(w, kept) and ran_off(w, kept):
            return True
    return False


@small
def ran_off(w: World, stop: Link) -> bool:
    normal = w.bodies[stop.gauge.b].now.rotor * stop.gauge.axis
    return stop.gauge.base == Base.AXIS and abs(cross(normal, arms(w, stop.gauge)[2])) > stop.extent + SEAM * stop.size


@kernel
def roughness(w: World, island: Island) -> float:
    """Follows the drift. Above 1, a formula bent more across the part than a sine of the allowed phase would."""
    if not (island.varies or island.driven):
        return 0.0
    worst, allowed = 0.0, phase_of(w) ** 2
    for i in range(island.first_link, island.end_joint):
        w.links[w.island_links[i]].second_difference = 0.0
    if island.varies:
        for share, weight in ((0.0, 1.0), (0.5, -2.0), (1.0, 1.0)):
            sample_formulas(w, island, share, weight)
        place_island(w, island, island.part)
    for i in range(island.first_link, island.end_joint):
        link = w.links[w.island_links[i]]
        if link.varies and not link.grip.broken:
            body = w.bodies[link.gauge.a if w.bodies[link.gauge.a].mobility == Mobility.FREE else link.gauge.b]
            negligible = STILL * link.size * (body.mass if link.law == Law.PUSH else 1.0)
            worst = max(worst, abs(link.second_difference) / (allowed / 4.0 * link.grip.peak + negligible))
    for i in range(first_driven(island), island.end_member):
        body = w.bodies[w.members[i]]
        driver = w.drivers[body.driver]
        driver.peak = max(driver.peak, length(body.mean_velocity) + body.size * abs(body.mean_spin))
        worst = max(worst, body.roughness / (allowed / 12.0 * driver.peak + STILL * body.size))
    return worst


@kernel
def sample_formulas(w: World, island: Island, share: float, weight: float) -> None:
    w.time = island.time + share * island.part
    for i in range(island.first_member, island.end_member):
        follow(w.bodies[w.members[i]], island.part, share)
    for i in range(island.first_link, island.end_joint):
        link = w.links[w.island_links[i]]
        if link.varies and not link.grip.broken:
            amount = evaluate(w, link.formula)
            link.second_difference += weight * amount
            link.grip.peak = max(link.grip.peak, abs(amount))
