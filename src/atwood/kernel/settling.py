"""Makes a state consistent, when it is new, edited, or changed by an event."""

from atwood.kernel.breaking import break_overloaded
from atwood.kernel.collide.contacts import refit
from atwood.kernel.collide.manifold import collide
from atwood.kernel.controller import open_controller, weigh_work
from atwood.kernel.copies import restore_state, save_state
from atwood.kernel.declare import kernel, small
from atwood.kernel.forces import solve_forces, try_forces
from atwood.kernel.heaps.forces import load_islands
from atwood.kernel.heaps.preloading import preload
from atwood.kernel.impacts import correct_velocities, resolve_impacts
from atwood.kernel.infeasible import refuse_moved_drivers, refuse_torn_joints
from atwood.kernel.limits import SHORTEST_SPAN, WORK
from atwood.kernel.machines import settle_machines
from atwood.kernel.macro_step import give_up_if_overdrawn, prepare, set_margins, shorten_span
from atwood.kernel.paths import drive_all
from atwood.kernel.records import NOTHING
from atwood.kernel.report import time_at
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.sleep import wake_all
from atwood.kernel.slots import find_slots
from atwood.kernel.switches import find_sides
from atwood.kernel.unilateral import touch_limits
from atwood.kernel.world import Status, World


@kernel
def settle_state(w: World) -> Status:
    """Find what touches, and correct velocities by impulses."""
    w.io.status, w.scratch.time = Status.DONE, time_at(w, 0.0)
    refuse_moved_drivers(w)
    if w.io.status != Status.DONE:
        return w.io.status
    drive_all(w, w.scratch.time)
    wake_all(w)
    find_slots(w)
    for i in range(w.state.progress.contacts):
        collide(w, w.state.contacts[i], w.scratch.probe)
        refit(w, i, w.scratch.probe)
    fit_span(w)
    save_state(w)
    is_settled = False
    while not is_settled:
        if not prepare(w, True):
            return Status.FULL
        settle_machines(w)
        if w.state.progress.heaped > 0:
            load_islands(w)
        is_settled = True
        for i in range(w.scratch.island_count):
            if w.io.status == Status.DONE and not settle_island(w, w.scratch.islands[i]):
                is_settled = False
        if not is_settled:
            restore_state(w)
    for i in range(w.scratch.island_count):
        find_sides(w, w.scratch.islands[i], 0.0, True)
        if w.scratch.islands[i].feedback:  # to refuse a loop that has no solution
            solve_forces(w, w.scratch.islands[i])
        break_overloaded(w, w.scratch.islands[i])
        if not w.model.research and w.io.status == Status.DONE:
            store_forces(w, w.scratch.islands[i])
    if w.io.status != Status.DONE:
        restore_state(w)
    elif w.state.progress.heaped > 0 and w.state.progress.soft_contacts == 0 and time_at(w, 0.0) == 0.0:
        preload(w)
    return w.io.status


@small
def store_forces(w: World, island: Island) -> None:
    """Give an island with contacts its true forces as its warm start, for the heap to take over."""
    if island.end_contact == island.first_contact or island.has_ropes:
        return
    island.stage, island.time = Stage.FORCES, w.scratch.time
    if try_forces(w, island, True):
        for i in range(island.first_constraint_row, island.end_row):
            w.state.constraints[w.scratch.rows[i].constraint].state.force = w.scratch.rows[i].impulse


@kernel
def fit_span(w: World) -> None:
    """Set the margins, for a macro step that is short enough for them."""
    while set_margins(w) > 1.0 and w.state.progress.span > SHORTEST_SPAN ** (3 if w.model.research else 1):
        w.scratch.reached = w.state.progress.span
        shorten_span(w)


@small
def settle_island(w: World, island: Island) -> bool:
    """False: the exact solver could not afford it."""
    open_controller(w, island, 1.0)
    weigh_work(w, island)
    refuse_torn_joints(w, island)
    touch_limits(w, island)
    correct_velocities(w, island)
    resolve_impacts(w, island, False, WORK)
    return give_up_if_overdrawn(w, island) == NOTHING
