"""The log of impulses, for Python to read."""

from atwood.kernel.cables.geometry import arriving, leaving
from atwood.kernel.cables.strands import onward
from atwood.kernel.coordinates import describe, is_strand
from atwood.kernel.declare import kernel, small
from atwood.kernel.ledger.booking import book_impact
from atwood.kernel.records import CONTACT_CONSTRAINTS, Constraint, Impulse
from atwood.kernel.report import time_at
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import scaled
from atwood.kernel.world import World, constraint_at


@kernel
def log_impulses(w: World, island: Island) -> None:
    """Add an entry to `impulses` for each constraint that took part in the impact, and book its work."""
    book_impact(w, island)
    if w.watch.records_instants and w.watch.instant_count < len(w.watch.instants):
        w.watch.instants[w.watch.instant_count] = (island.time - time_at(w, 0.0)) / w.model.substep
        w.watch.instant_count += 1
    largest = 0.0
    for i in range(island.first_constraint, island.end_constraint):
        largest = max(largest, abs(constraint_at(w, i).impulse))
    for i in range(island.first_constraint, island.end_constraint):
        index = w.scratch.island_constraints[i]
        constraint = w.state.constraints[index]
        if abs(constraint.impulse) <= 1e-13 * largest:
            continue
        if is_strand(constraint.coordinate):
            log_strand(w, island, index, constraint)
        else:
            describe(
                w,
                constraint,
                constraint.impulse,
                new_entry(w, island, index, constraint.coordinate.a, constraint.coordinate.b).wrench,
            )


@kernel
def log_strand(w: World, island: Island, index: int, constraint: Constraint) -> None:
    """Log a strand's impulse, with an entry for each span."""
    start = w.state.waypoints[constraint.coordinate.waypoint]
    while True:
        end = onward(w, start)
        wrench = new_entry(w, island, index, start.body, end.body).wrench
        wrench.force, wrench.couple, wrench.couple_b = scaled(start.along, constraint.impulse), 0.0, 0.0
        wrench.point, wrench.point_b = leaving(start), arriving(end)
        if end.holds:
            return
        start = end


@small
def new_entry(w: World, island: Island, index: int, a: int, b: int) -> Impulse:
    """The table keeps the first entries; later ones all go to its last place, which is not read."""
    entry = w.io.impulses[min(w.state.progress.impulses, len(w.io.impulses) - 1)]
    entry.time, entry.a, entry.b = island.time, a, b
    entry.constraint = (
        index if index < w.model.joint_constraints else -1 - (index - w.model.joint_constraints) % CONTACT_CONSTRAINTS
    )
    w.state.progress.impulses += 1
    return entry
