"""Finds the forces that hold a drawn crowd up, where it is too large for the exact solver to find them.

The crowd is let go from rest for a moment, in many ticks, and put back. Its forces swing about those of statics, so
their means are nearer to those than its last warm start was.
"""

from atwood.kernel.copies import restore_state, save_state
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.batches import colour_contacts
from atwood.kernel.heaps.collecting import collect_task
from atwood.kernel.heaps.coupling import linear_of
from atwood.kernel.heaps.pace import STANDING_TICKS, cost_of_tick
from atwood.kernel.heaps.records import SoftContact
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.heaps.step import open_substep, take_ticks
from atwood.kernel.limits import SLOP
from atwood.kernel.parallel import HEAVY, parallel_for
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, World

ROUNDS, MOST_TICKS, WORK = 6, 256, 5_000_000  # the last is in contacts times ticks, for each round
MOMENT = 0.01  # of a substep: too short for a gap to close


@kernel
def preload(w: World) -> None:
    """The first round only finds whether anything presses."""
    progress = w.state.progress
    for number in range(ROUNDS):
        save_state(w)
        is_pressed = let_go(w, MOST_TICKS if number > 0 else 2)
        count, parity, w.io.status = progress.soft_contacts, progress.parity, Status.DONE
        restore_state(w)
        for i in range(w.scratch.island_count):
            w.scratch.islands[i].coupled = False
        if not is_pressed:
            return
        progress.soft_contacts, progress.parity = count, parity
        for i in range(count):
            contact = soft_contact_at(w, i)
            if contact.count == 0:
                continue
            contact.first.force, contact.second.force = contact.first.mean_force, contact.second.mean_force
            contact.friction, contact.resistance, contact.slips = contact.mean_friction, contact.mean_resistance, False
            sink(w, contact)


@small
def sink(w: World, contact: SoftContact) -> None:
    """Count a contact as pressed in by its force, as it would have been by ticks.

    The least vibration would otherwise open it, and closing a gap under a load feeds the vibration.
    """
    inv_mass = w.heap.grains[contact.body_a].inv_mass + w.heap.grains[contact.body_b].inv_mass
    pressed = (contact.first.force + contact.second.force) * inv_mass * (w.model.substep / STANDING_TICKS) ** 2
    contact.depth = contact.depth if contact.depth > SLOP * contact.size else -min(pressed, SLOP * contact.size)


@small
def let_go(w: World, most_ticks: int) -> bool:
    """Says whether it has found any forces."""
    for i in range(len(w.model.movers)):
        now = w.state.bodies[w.model.movers[i]].now
        now.velocity, now.spin = 0j, 0.0
    w.scratch.is_bounded, pressed = False, 0
    open_substep(w, MOMENT)
    if not colour_contacts(w):
        return False
    ticks = max(min(most_ticks, WORK // cost_of_tick(w)), 1)
    w.heap.tick = w.heap.duration / ticks
    take_ticks(w, MOMENT, ticks, True)
    parallel_for(w, collect_task, 0, w.heap.batch_count, HEAVY)
    for i in range(w.heap.batch_count):
        pressed |= w.heap.batches[i].pressed
    fall = 2.0 * w.heap.duration * length(w.model.gravity)
    for i in range(len(w.model.movers)):  # nothing checks the energy here, so a body that is thrown spoils the round
        if w.heap.grains[w.model.movers[i]].touches and not length(linear_of(w.heap.speeds[w.model.movers[i]])) <= fall:
            return False
    return pressed != 0 and w.io.status == Status.DONE
