"""The log of impulses, for Python to read."""

from atwood.kernel.cables.geometry import arriving, is_whole, leaving
from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.strands import onward
from atwood.kernel.cables.tensions import gather_impulses
from atwood.kernel.coordinates import describe, is_strand
from atwood.kernel.declare import kernel, small
from atwood.kernel.ledger.booking import book_impact
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.records import CONTACT_CONSTRAINTS, GROUND, NOTHING, Constraint, Impulse
from atwood.kernel.report import time_at
from atwood.kernel.scratch import Island
from atwood.kernel.summaries.instants import note_instant
from atwood.kernel.summaries.records import BRACKET, InstantKind
from atwood.kernel.vectors import scaled, taxicab
from atwood.kernel.world import World, constraint_at


@kernel
def log_impulses(w: World, island: Island) -> None:
    """Add an entry to `impulses` for each constraint that took part in the impact, and book its work."""
    book_impact(w, island)
    place = (island.time - time_at(w, 0.0)) / w.model.substep
    note_instant(w, place - BRACKET, place + BRACKET, InstantKind.IMPACT)
    largest = 0.0
    for i in range(island.first_constraint, island.end_constraint):
        largest = max(largest, abs(constraint_at(w, i).impulse))
    for i in range(island.first_constraint, island.end_constraint):
        index = w.scratch.island_constraints[i]
        constraint = w.state.constraints[index]
        if abs(constraint.impulse) <= 1e-13 * largest:
            continue
        if is_strand(constraint.coordinate) and w.model.cables[constraint.cable].density > 0.0:
            continue
        if is_strand(constraint.coordinate):
            log_strand(w, island, index, constraint)
        else:
            describe(
                w,
                constraint,
                constraint.impulse,
                new_entry(w, island.time, index, constraint.coordinate.a, constraint.coordinate.b).wrench,
            )
    index = island.first_cable
    while index != NOTHING:
        log_heavy(w, island, w.model.cables[index], largest)
        index = w.model.cables[index].next


@kernel
def count_impulses(w: World, island: Island, afresh: bool) -> None:
    """Add the solve in progress to what heavy cables have given in this impact, or start that count `afresh`."""
    index = island.first_cable
    while index != NOTHING:
        cable, point = w.model.cables[index], w.model.cables[index].first
        while afresh and point != NOTHING:
            w.state.waypoints[point].given, w.state.waypoints[point].given_couple = 0j, 0.0
            point = w.state.waypoints[point].next
        if not afresh and cable.density > 0.0 and is_whole(w, cable):
            gather_impulses(w, cable)
        index = cable.next


@kernel
def log_heavy(w: World, island: Island, cable: Cable, largest: float) -> None:
    """A cable's own mass takes a part, so each waypoint has an entry of its own."""
    index = cable.first
    while index != NOTHING:
        point, index = w.state.waypoints[index], w.state.waypoints[index].next
        if taxicab(point.given) > 1e-13 * largest + ROUND_OFF * cable.density * cable.size * cable.size:
            wrench = new_entry(w, island.time, cable.constraint, point.body, GROUND).wrench
            wrench.force, wrench.couple, wrench.couple_b = point.given, point.given_couple, 0.0
            wrench.point = wrench.point_b = point.centre


@kernel
def log_strand(w: World, island: Island, index: int, constraint: Constraint) -> None:
    """Log a strand's impulse, with an entry for each span."""
    start = w.state.waypoints[constraint.coordinate.waypoint]
    while True:
        end = onward(w, start)
        wrench = new_entry(w, island.time, index, start.body, end.body).wrench
        wrench.force, wrench.couple, wrench.couple_b = scaled(start.along, constraint.impulse), 0.0, 0.0
        wrench.point, wrench.point_b = leaving(start), arriving(end)
        if end.holds:
            return
        start = end


@small
def new_entry(w: World, time: float, index: int, a: int, b: int) -> Impulse:
    """The table keeps the first entries; later ones all go to its last place, which is not read."""
    entry = w.io.impulses[min(w.state.progress.impulses, len(w.io.impulses) - 1)]
    entry.time, entry.a, entry.b = time, a, b
    entry.constraint = (
        index if index < w.model.joint_constraints else -1 - (index - w.model.joint_constraints) % CONTACT_CONSTRAINTS
    )
    w.state.progress.impulses += 1
    return entry
