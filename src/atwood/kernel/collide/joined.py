"""Which bodies pass through each other: those that a joint holds together, and those that one has left in overlap.

A pair that only breakable joints hold has its contacts all along, marked `passes`, so that they can act in the very
instant of a break.
"""

from atwood.kernel.collide.overrides import overridden
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import BodyType, Bond, ContactProperty, Shape
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.world import World


@small
def pair_key(w: World, a: int, b: int) -> int:
    return min(a, b) * len(w.state.bodies) + max(a, b)


@small
def can_collide(w: World, a: int, b: int) -> bool:
    """Whether two bodies can ever meet."""
    here, there = w.state.bodies[a], w.state.bodies[b]
    if here.cluster == there.cluster or max(here.type, there.type) < BodyType.FREE:
        return False
    if here.stationary and there.stationary and BodyType.FIXED in (here.type, there.type):
        return False
    key, low, high = pair_key(w, a, b), 0, len(w.model.exclusions)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if w.model.exclusions[middle] < key else (low, middle)
    return low == len(w.model.exclusions) or w.model.exclusions[low] != key


@kernel
def always_meet(w: World, a: Shape, b: Shape) -> bool:
    """Whether nothing lets two shapes pass through each other, now or later."""
    if not can_collide(w, a.body, b.body) or has_bond(w, a.body, b.body, False):
        return False
    return overridden(w, a, b, ContactProperty.COLLIDES, 1.0) != 0.0


@small
def is_intact(w: World, bond: Bond) -> bool:
    index = bond.constraint
    while index < bond.end and not w.state.constraints[index].state.broken:
        index += 1
    return index == bond.end


@kernel
def has_bond(w: World, a: int, b: int, or_broken: bool) -> bool:
    """Whether a breakable joint holds two bodies; `or_broken`, or once did."""
    key, low, high = pair_key(w, a, b), 0, len(w.model.bonds)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if w.model.bonds[middle].key < key else (low, middle)
    while low < len(w.model.bonds) and w.model.bonds[low].key == key:
        if or_broken or is_intact(w, w.model.bonds[low]):
            return True
        low += 1
    return False


@small
def were_joined(w: World, a: int, b: int) -> bool:
    """Whether breakable joints held two bodies together before any broke."""
    return w.state.bodies[a].weldment == w.state.bodies[b].weldment or has_bond(w, a, b, True)


@small
def are_joined(w: World, a: int, b: int) -> bool:
    """Whether they still do, by the clusters of `find_clusters`."""
    return root_of(w, a) == root_of(w, b) or has_bond(w, a, b, False)


@kernel
def find_clusters(w: World) -> None:
    """Unite the bodies that unbroken welds make one. `root_of` then gives each body's cluster."""
    for i in range(len(w.state.bodies)):
        w.scratch.roots[i] = w.state.bodies[i].cluster
    for i in range(len(w.model.bonds)):
        constraint = w.state.constraints[w.model.bonds[i].constraint]
        if w.model.bonds[i].rigid and not constraint.state.broken:
            join_roots(w, constraint.coordinate.a, constraint.coordinate.b)
