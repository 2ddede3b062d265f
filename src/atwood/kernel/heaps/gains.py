"""Takes back any energy that a cluster has gained in the macro step without a source.

Iterations that stop short leave contacts elastic, so that a pile would spring back from a landing; and ticks err. So
the cluster is slowed, and if that is not enough it is set back along its way. Its gain is never more than its kinetic
energy and its rise together, so this always suffices. All of it is treated alike, which keeps its joints and its gaps.

A landing may also spring back within the macro step, so a cluster is slowed by what it has gained since its lowest.
That is done in a frame which moves with as much of its momentum as nothing outside can have changed.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import kinetic_energy
from atwood.kernel.heaps.batches import batch_ahead
from atwood.kernel.heaps.coupling import linear_of
from atwood.kernel.heaps.projection import is_grounded, unnoticed
from atwood.kernel.heaps.records import Crowd, SoftContact, Support
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.lanes import load, store
from atwood.kernel.parallel import LIGHT, parallel_for
from atwood.kernel.records import BodyType
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.vectors import Vec, clamp, direction, dot, left, length, rotor_of, scaled
from atwood.kernel.world import TaskContext, World

UNSEEN = 0.01  # of a cluster's energy of motion: a lesser rebound within a macro step is left
BETWEEN = 1.25  # times the rebound that is seen, as its lowest point lies between two of the ticks that are noted
STOPPED = 0.5  # a cluster that gives up more of its speed cannot pay for pushing its overlaps out


@small
def note_energies(w: World) -> None:
    """After a tick. An island's is the work of its contacts so far."""
    heap = w.heap
    parallel_for(w, note_task, 0, len(w.model.movers), LIGHT)
    for i in range(w.scratch.island_count):
        if w.scratch.islands[i].coupled:
            grain = heap.grains[w.scratch.members[w.scratch.islands[i].first_member]]
            grain.energies[heap.checks] = grain.gain
    heap.checks += 1


@kernel
def note_task(w: World, task: TaskContext) -> float:
    for i in range(task.first, task.end):
        grain, speed, shift = w.heap.grains[w.model.movers[i]], w.heap.speeds[i + 1], w.heap.shifts[i + 1]
        energy = 0.0
        if grain.unjointed and grain.colours != 0:
            linear = 0.5 * dot(linear_of(speed), linear_of(speed)) - dot(grain.linear, linear_of(shift))
            angular = 0.5 * speed.turn * speed.turn - grain.angular * shift.turn
            energy = linear / grain.inv_mass + angular / grain.inv_inertia
        grain.energies[w.heap.checks] = energy
    return 0.0


@kernel
def remove_gains(w: World) -> float:
    """Returns the energy that it has taken."""
    if not find_gains(w):
        return 0.0
    taken, set_back = 0.0, 0
    find_supports(w)
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        if is_gaining(w, index):
            add_body(w, index)
    for i in range(len(w.model.movers)):  # a root comes before the rest of its cluster
        index = w.model.movers[i]
        if root_of(w, index) == index and w.heap.crowds[index].owed > 0.0:
            taken += plan_removal(w, w.heap.crowds[index])
        if is_gaining(w, index) and not is_driven(w, index):
            take_back(w, index)
            set_back += crowd_of(w, index).setback > 0.0
    if 2 * set_back > len(w.model.movers) and w.heap.batch_count > 0:
        w.state.progress.stiffening = max(w.state.progress.stiffening, w.heap.loading)
    for i in range(w.heap.batch_count):
        batch = batch_ahead(w, i, w.heap.batch_count)
        for k in range(batch.count):
            crowd, other = crowd_at(w, batch.a[k], batch.b[k]), crowd_at(w, batch.b[k], batch.a[k])
            if max(crowd.owed, other.owed) > 0.0:
                contact = soft_contact_at(w, batch.soft_contacts[k])
                gap = min(batch.first.gap[k], batch.second.gap[k]) if contact.count == 2 else batch.first.gap[k]
                unload(contact, max(-gap, 0.0), crowd if crowd.owed > other.owed else other)
    return taken


@small
def crowd_of(w: World, index: int) -> Crowd:
    return w.heap.crowds[root_of(w, index)]


@small
def crowd_at(w: World, slot: int, other: int) -> Crowd:
    """Of a lane's body, or of its other one if that is fixed."""
    return crowd_of(w, w.model.movers[(slot if slot > 0 else other) - 1])


@small
def is_gaining(w: World, index: int) -> bool:
    return crowd_of(w, index).owed > 0.0 and w.state.bodies[index].type >= BodyType.FREE


@small
def is_driven(w: World, index: int) -> bool:
    """Whether a motor keeps its island at a speed, which is not to be taken from it."""
    if w.state.bodies[index].type != BodyType.FREE:
        return False
    island = w.scratch.islands[w.scratch.per_body[index].island]
    return island.plain and island.ticks.is_driven


@kernel
def unite_islands(w: World) -> None:
    """Start the clusters from the islands that the heap steps."""
    for i in range(len(w.model.movers)):
        w.scratch.roots[w.model.movers[i]] = w.model.movers[i]
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        for j in range(island.first_node, island.end_node if island.coupled or island.plain else 0):
            join_roots(w, w.scratch.members[island.first_member], w.scratch.nodes[j].body)


@small
def find_gains(w: World) -> bool:
    """Sum the gains over the clusters of bodies that have pressed on each other. False: none owes anything."""
    movers, most = w.model.movers, 0.0
    for i in range(len(movers)):
        most = max(most, w.heap.grains[movers[i]].gain)
    if most == 0.0 and not any_struck(w):
        return False
    unite_islands(w)
    for i in range(w.heap.batch_count):
        batch = w.heap.batches[i]
        for k in range(batch.count):
            if (batch.pressed & ~batch.grounded) >> k & 1:
                join_roots(w, movers[batch.a[k] - 1], movers[batch.b[k] - 1])
    for i in range(len(movers)):
        grain, crowd = w.heap.grains[movers[i]], crowd_of(w, movers[i])
        if w.scratch.roots[movers[i]] == movers[i]:
            crowd.gain, crowd.mass = grain.gain, 0.0
            store(crowd.energies, load(grain.energies))
        else:
            crowd.gain += grain.gain
            store(crowd.energies, load(crowd.energies) + load(grain.energies))
        crowd.mass += 1.0 / grain.inv_mass if grain.inv_mass > 0.0 else 0.0
    most = 0.0
    for i in range(len(movers)):
        if w.scratch.roots[movers[i]] == movers[i]:
            most = max(most, open_account(w, w.heap.crowds[movers[i]]))
    return most > 0.0


@small
def any_struck(w: World) -> bool:
    struck = 0
    for i in range(w.heap.batch_count):
        struck |= w.heap.batches[i].struck
    return struck != 0


@small
def open_account(w: World, crowd: Crowd) -> float:
    """Returns what it owes. One that a driven body touches has a source, and owes nothing."""
    lowest = last = crowd.energies[w.heap.checks - 1] if w.heap.checks > 0 else 0.0
    for k in range(w.heap.checks):
        lowest = min(lowest, crowd.energies[k])
    is_seen = last - lowest > UNSEEN * abs(last) + unnoticed(w, crowd.mass, 0.0) and crowd.gain > -math.inf
    crowd.owed = max(crowd.gain, BETWEEN * (last - lowest) if is_seen else 0.0)
    if crowd.owed > 0.0:
        crowd.mass, crowd.kinetic, crowd.rise, crowd.support, crowd.is_driven = 0.0, 0.0, 0.0, Support.NONE, False
        crowd.momentum = crowd.impulse = crowd.weight = 0j
    return crowd.owed


@small
def find_supports(w: World) -> None:
    """Find what holds each cluster, and start its rise from its springs'."""
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        if island.end_node > island.first_node and is_gaining(w, w.scratch.members[island.first_member]):
            crowd = crowd_of(w, w.scratch.members[island.first_member])
            crowd.is_driven = crowd.is_driven or is_driven(w, w.scratch.members[island.first_member])
            crowd.rise += island.ticks.stored if island.plain else 0.0
            if crowd.is_driven or not island.plain or is_grounded(w, island):
                crowd.support = Support.ROUGH
    for i in range(w.heap.batch_count):
        batch = w.heap.batches[i]
        for k in range(batch.count):
            if batch.pressed >> k & 1 and min(batch.inv_mass_a[k], batch.inv_mass_b[k]) == 0.0:
                crowd = crowd_at(w, batch.a[k], batch.b[k])
                is_rough = batch.friction[k] > 0.0 or crowd.support == Support.ROUGH
                crowd.support = Support.ROUGH if is_rough else Support.SMOOTH


@small
def add_body(w: World, index: int) -> None:
    body, start, crowd = w.state.bodies[index], w.saved.bodies[index].now, crowd_of(w, index)
    if body.massless or is_driven(w, index):
        return
    weight = scaled(w.heap.grains[index].linear if body.type == BodyType.GRAIN else w.model.gravity, body.mass)
    crowd.mass, crowd.weight = crowd.mass + body.mass, crowd.weight + weight
    crowd.kinetic += kinetic_energy(body, body.now)
    crowd.rise -= dot(weight, body.now.position - start.position)
    crowd.momentum += scaled(body.now.velocity, body.mass)
    crowd.impulse += scaled(body.now.velocity - start.velocity, body.mass) - scaled(weight, w.heap.duration)


@small
def frame_of(crowd: Crowd) -> Vec:
    """Its mean velocity, in the directions in which nothing outside has pushed it."""
    if crowd.mass == 0.0:
        return 0j
    mean, along = scaled(crowd.momentum, 1.0 / crowd.mass), left(direction(crowd.impulse))
    if crowd.support == Support.SMOOTH:
        return scaled(along, dot(along, mean))
    return mean if crowd.support == Support.NONE else 0j


@small
def plan_removal(w: World, crowd: Crowd) -> float:
    """Returns the energy to be taken.

    Its contacts keep their impulse, less the momentum that is taken back, but enough to bear its weight.
    """
    frame, along, impulse = frame_of(crowd), direction(crowd.impulse), length(crowd.impulse)
    kinetic = max(crowd.kinetic - 0.5 * crowd.mass * dot(frame, frame), 0.0)
    rise = crowd.rise + w.heap.duration * dot(crowd.weight, frame)
    crowd.frame, crowd.slowing = frame, 1.0 - math.sqrt(1.0 - crowd.owed / kinetic) if kinetic > crowd.owed else 1.0
    crowd.setback = clamp((crowd.gain - kinetic) / rise, 0.0, 1.0) if rise > 0.0 and not crowd.is_driven else 0.0
    needed = max(impulse - crowd.slowing * dot(crowd.momentum, along), -w.heap.duration * dot(crowd.weight, along), 0.0)
    crowd.needed = needed / impulse if crowd.support != Support.NONE and needed < impulse else 1.0
    return min(crowd.owed, kinetic) + crowd.setback * rise


@small
def take_back(w: World, index: int) -> None:
    now, start, crowd = w.state.bodies[index].now, w.saved.bodies[index].now, crowd_of(w, index)
    now.velocity -= scaled(now.velocity - crowd.frame, crowd.slowing)
    now.position -= scaled(now.position - start.position - scaled(crowd.frame, w.heap.duration), crowd.setback)
    turn = crowd.setback * (start.angle - now.angle)
    now.spin, now.angle, now.rotor = (1.0 - crowd.slowing) * now.spin, now.angle + turn, now.rotor * rotor_of(turn)


@small
def unload(contact: SoftContact, first_overlap: float, crowd: Crowd) -> None:
    """As far as its cluster was stopped, a contact keeps its overlap as a dent, and takes the force that holds it.

    The force that it ended with belongs to a motion now undone. So it goes halfway to its mean, without any bounce.
    """
    contact.sunk += crowd.setback * (first_overlap - contact.sunk)
    contact.dent = max(contact.dent, contact.sunk) if crowd.slowing > STOPPED and crowd.gain > 0.0 else contact.dent
    first, second, share = contact.first, contact.second, 0.5 * crowd.slowing * crowd.needed
    mean, old = first.mean_force + second.mean_force, 1.0 - crowd.slowing + share
    new = share * (contact.peak / mean if mean > contact.peak else 1.0)
    first.force, second.force = old * first.force + new * first.mean_force, old * second.force + new * second.mean_force
    contact.friction = old * contact.friction + new * contact.mean_friction
    contact.resistance = old * contact.resistance + new * contact.mean_resistance
