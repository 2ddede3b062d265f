"""Unites the heap's bodies that are joined or in contact, and sums the contacts' last forces on each."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.contact_rows import rows_at
from atwood.kernel.heaps.records import Crowd, Grain, Support
from atwood.kernel.records import BodyType
from atwood.kernel.union_find import join_roots
from atwood.kernel.vectors import Vec
from atwood.kernel.world import World


@kernel
def link_contacts(w: World) -> None:
    """Also marks the islands that have a contact as coupled."""
    heap, roots, movers = w.heap, w.scratch.roots, w.model.movers
    for i in range(len(movers)):
        roots[movers[i]] = heap.grains[movers[i]].unit
    for i in range(w.scratch.heaped_pairs):
        rows = rows_at(w, i)
        here, there, presses = heap.grains[rows.a], heap.grains[rows.b], rows.force != 0j
        add_force(here, rows.force, rows.moment_a, presses)
        add_force(there, -rows.force, rows.moment_b, presses)
        if (roots[rows.a] != roots[rows.b]) & (min(here.mass, there.mass) > 0.0):
            join_roots(w, rows.a, rows.b)
    for i in range(len(movers)):  # a body's parent comes before it
        index = movers[i]
        grain = heap.grains[index]
        grain.cluster = roots[index] = roots[roots[index]]
        if grain.cluster == index:
            crowd = heap.crowds[index]
            crowd.support, crowd.supply, crowd.frame, crowd.is_anchored = Support.NONE, 0.0, 0j, False
        if grain.type == BodyType.FREE and grain.touches:
            w.scratch.islands[w.scratch.per_body[index].island].coupled = True


@small
def add_force(grain: Grain, force: Vec, moment: float, presses: bool) -> None:
    """In 64 bits, so that the iterations have only what is left of the balance to work on."""
    grain.force, grain.moment = grain.force + force, grain.moment + moment
    grain.presses, grain.touches = grain.presses + presses, True


@small
def crowd_of(w: World, body: int) -> Crowd:
    return w.heap.crowds[w.heap.grains[body].cluster]


@small
def crowd_between(w: World, a: int, b: int) -> Crowd:
    """Of a contact's two bodies, one of which may be immovable."""
    return crowd_of(w, a if w.heap.grains[a].mass > 0.0 else b)
