"""Makes a state consistent, when it is new, edited, or changed by an event."""

from atwood.kernel.breaking import break_overloaded
from atwood.kernel.collide.contacts import refit
from atwood.kernel.collide.manifold import collide
from atwood.kernel.controller import open_controller
from atwood.kernel.copies import restore_state, save_state
from atwood.kernel.declare import kernel
from atwood.kernel.forces import solve_forces
from atwood.kernel.impacts import correct_velocities, resolve_impacts
from atwood.kernel.infeasible import refuse_moved_drivers, refuse_torn_joints
from atwood.kernel.limits import WORK
from atwood.kernel.machines import settle_machines
from atwood.kernel.macro_step import prepare
from atwood.kernel.paths import drive_all
from atwood.kernel.report import time_at
from atwood.kernel.sleep import wake_all
from atwood.kernel.slots import find_slots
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
    save_state(w)
    if not prepare(w):
        return Status.FULL
    settle_machines(w)
    for i in range(w.scratch.island_count):
        open_controller(w, w.scratch.islands[i], 1.0)
        refuse_torn_joints(w, w.scratch.islands[i])
        touch_limits(w, w.scratch.islands[i])
        correct_velocities(w, w.scratch.islands[i])
        resolve_impacts(w, w.scratch.islands[i], False, WORK)
    for i in range(w.scratch.island_count):
        if w.scratch.islands[i].feedback:  # to refuse a loop that has no solution
            solve_forces(w, w.scratch.islands[i])
        break_overloaded(w, w.scratch.islands[i])
    if w.io.status != Status.DONE:
        restore_state(w)
    return w.io.status
