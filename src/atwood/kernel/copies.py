"""Copies the state so as to go back to it: all of it for a macro step, and an island's part for an interval."""

from atwood.kernel.collide.contacts import constraint_index
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.records import AHEAD, BODY_BYTES, CACHED_BODIES
from atwood.kernel.lanes import prefetch
from atwood.kernel.ledger.heavy_cables import note_cables
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.paths import drive_island
from atwood.kernel.records import NOTHING, Body, BodyType
from atwood.kernel.report import time_at
from atwood.kernel.scratch import Island
from atwood.kernel.state import State
from atwood.kernel.world import TaskContext, World, member


@kernel
def save_state(w: World) -> None:
    """Copy the state to `saved`, but for the fixed bodies."""
    w.scratch.contacts_changed, w.scratch.overdrawn, w.heap.min_stiffening = False, False, 0.0
    parallel_for(w, save_task, 0, len(w.model.movers), MEDIUM)
    copy_tables(w, w.state, w.saved)


@kernel
def save_task(w: World, task: TaskContext) -> float:
    for i in range(task.first, task.end):
        index, ahead = w.model.movers[i], w.model.movers[min(i + AHEAD, task.end - 1)]
        if len(w.model.movers) > CACHED_BODIES:
            prefetch(w.state.bodies[ahead], BODY_BYTES)
            prefetch(w.saved.bodies[ahead], BODY_BYTES)
        copy_body(w, w.state, w.saved, index)
        w.scratch.per_body[index].min_margin, w.scratch.per_body[index].overdrawn = 0.0, False
    return 0.0


@kernel
def restore_state(w: World) -> None:
    """Go back to the state in `saved`."""
    w.scratch.islands_valid = w.scratch.islands_valid and not w.scratch.contacts_changed
    w.scratch.contacts_changed = w.scratch.all_asleep = False
    for i in range(len(w.model.movers)):
        copy_body(w, w.saved, w.state, w.model.movers[i])
    copy_tables(w, w.saved, w.state)


@kernel
def copy_tables(w: World, source: State, target: State) -> None:
    """Copy all of a state but its bodies, which threads share."""
    target.progress = source.progress
    plain = w.model.joint_constraints if w.heap.all_plain else 0  # nothing else of these changes
    for i in range(plain):
        target.constraints[i].state = source.constraints[i].state
    for i in range(plain, constraint_index(w, source.progress.contacts, 0)):
        target.constraints[i] = source.constraints[i]
    for i in range(source.progress.contacts):
        target.contacts[i] = source.contacts[i]
    for i in range(len(source.waypoints)):
        target.waypoints[i] = source.waypoints[i]
    for i in range(len(source.variables)):
        variable, other = target.variables[i], source.variables[i]
        variable.value, variable.low, variable.high = other.value, other.low, other.high
    for i in range(len(source.accounts)):
        target.accounts[i].booked = source.accounts[i].booked


@small
def copy_body(w: World, source: State, target: State, index: int) -> None:
    """The heap changes only a part of a body, and least of a grain that it keeps for good."""
    body = source.bodies[index]
    if body.type == BodyType.GRAIN and w.heap.all_plain and not w.model.research:
        copy_grain(body, target.bodies[index])
    elif body.state.heaped:
        copy_motion(body, target.bodies[index])
    else:
        target.bodies[index] = body


@small
def copy_grain(source: Body, target: Body) -> None:
    old, new = source.state, target.state
    target.type, target.now, new.stay, new.retreats = source.type, source.now, old.stay, old.retreats
    new.warm_acceleration, new.warm_angular_acceleration = old.warm_acceleration, old.warm_angular_acceleration
    new.sleep_time, new.sleep_speed, new.asleep = old.sleep_time, old.sleep_speed, old.asleep
    new.heaped, new.seasoned, new.embedded = old.heaped, old.seasoned, old.embedded


@small
def copy_motion(source: Body, target: Body) -> None:
    target.type, target.now, target.state = source.type, source.now, source.state


@kernel
def keep(w: World, island: Island) -> None:
    """Start an interval: copy the island's state to `kept`."""
    island.time = time_at(w, island.control.done)
    drive_island(w, island, island.time)
    copy_island(w, island, w.state, w.kept)
    note_cables(w, island)


@kernel
def undo(w: World, island: Island) -> None:
    """Take the island back to the start of its interval."""
    island.time = time_at(w, island.control.done)
    copy_island(w, island, w.kept, w.state)


@small
def copy_island(w: World, island: Island, source: State, target: State) -> None:
    """Copy an island's part of a state, and start its bodies' paths from there."""
    for i in range(island.first_member, island.end_member):
        copy_motion(source.bodies[w.scratch.members[i]], target.bodies[w.scratch.members[i]])
        member(w, i).start = member(w, i).now
    for i in range(island.first_constraint, island.end_constraint):
        index = w.scratch.island_constraints[i]
        target.constraints[index] = source.constraints[index]
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        target.contacts[index] = source.contacts[index]
    index = island.first_variable
    while index != NOTHING:
        variable = w.state.variables[index]
        target.variables[index].value = variable.start = value = source.variables[index].value
        variable.low, variable.high, index = min(variable.low, value), max(variable.high, value), variable.next
