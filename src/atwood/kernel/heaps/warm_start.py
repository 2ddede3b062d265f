"""Starts the heap from the exact solver's forces, so that what it takes over at rest does not sink to find them."""

from atwood.kernel.collide.contacts import constraint_index
from atwood.kernel.coordinates import anchor_point
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.records import SoftContact, SoftPoint
from atwood.kernel.records import NOTHING, ROLLING, SLIDING
from atwood.kernel.vectors import Vec, taxicab
from atwood.kernel.world import World


@small
def find_saved(w: World, a: int, b: int) -> int:
    """The exact solver's contact of two shapes at the start of the macro step, or NOTHING."""
    contacts, low, high = w.saved.contacts, 0, w.saved.progress.contacts
    while low < high:
        middle = (low + high) // 2
        if contacts[middle].a == a and contacts[middle].b == b:
            return middle
        low, high = (middle + 1, high) if (contacts[middle].a, contacts[middle].b) < (a, b) else (low, middle)
    return NOTHING


@small
def distance(w: World, contact: SoftContact, point: SoftPoint, to: Vec) -> float:
    grain = w.heap.grains[contact.body_a]
    return taxicab(grain.position + grain.rotor * point.on_a - to)


@kernel
def inherit_forces(w: World, contact: SoftContact) -> None:
    """Give each force of the exact solver's contact to the nearer point of a new soft one."""
    old = find_saved(w, contact.a, contact.b)
    if old == NOTHING:
        return
    for slot in range(SLIDING):
        stop = w.saved.constraints[constraint_index(w, old, slot)]
        if stop.state.touching:
            at = anchor_point(w, stop.coordinate)
            to_first, to_second = distance(w, contact, contact.first, at), distance(w, contact, contact.second, at)
            point = contact.second if contact.count == 2 and to_second < to_first else contact.first
            point.force += max(stop.state.force, 0.0)
    if contact.first.force + contact.second.force > 0.0:
        contact.friction = w.saved.constraints[constraint_index(w, old, SLIDING)].state.force
        contact.resistance = w.saved.constraints[constraint_index(w, old, ROLLING)].state.force
