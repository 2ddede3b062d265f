"""Takes back any energy that a cluster has gained in the macro step without a source.

Iterations that stop short leave contacts elastic, so that a pile would spring back from a landing; and ticks err. The
cluster is slowed, and if that is not enough it backtracks along its way. Its gain is never more than its kinetic energy
and its rise together, so this suffices. All of it is treated alike, which keeps its joints and its gaps. Only a body or
an island that is fast, such as a ball that rolls over a pile, is left out, and gives back no more than its own gain.

A landing may also spring back within the macro step, so a cluster is slowed by what it has gained since its lowest.
That is done in a frame which moves with its support, or with as much of its momentum as no support can have changed.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import kinetic_energy
from atwood.kernel.heaps.clusters import crowd_between, crowd_of
from atwood.kernel.heaps.coupling import linear_of
from atwood.kernel.heaps.forces import wrench_of
from atwood.kernel.heaps.projection import is_grounded, twice_kinetic, unnoticed
from atwood.kernel.heaps.records import Batch, Crowd, Energies, Grain, SoftContact, Support
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.lanes import load, lowest_bit, store
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.records import Body, BodyType
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import Vec, clamp, direction, dot, left, length, rotor_of, scaled, taxicab
from atwood.kernel.world import TaskContext, World

UNSEEN = 0.01  # of the energy that a cluster has lost: a lesser rebound within a macro step is left
BETWEEN = 1.25  # times the rebound that is seen, as its lowest point lies between two of the ticks that are noted
SLOWEST, OUTWEIGHS = 0.2, 3.0  # a fast body's least speed, in sizes; and its least energy over its contacts' work
LEAST_LOSS = 1e-4  # of the fall of a body by its own thickness: a lesser loss pays for no position correction


@small
def note_energies(w: World) -> None:
    """After a tick. An island's gain is the work of its contacts, which is counted as it goes."""
    parallel_for(w, note_task, 0, len(w.model.movers), MEDIUM)
    w.heap.checks += 1


@kernel
def note_task(w: World, task: TaskContext) -> float:
    for i in range(task.first, task.end):
        index = w.model.movers[i]
        grain, speed, shift = w.heap.grains[index], w.heap.speeds[index], w.heap.shifts[index]
        if grain.type == BodyType.GRAIN and grain.colours != 0:
            linear = 0.5 * dot(linear_of(speed), linear_of(speed)) - dot(grain.linear, linear_of(shift))
            angular = 0.5 * speed.turn * speed.turn - grain.angular * shift.turn
            grain.gain = grain.mass * linear + grain.inertia * angular - grain.first_energy
        grain.energies.noted[w.heap.checks] = grain.gain
    return 0.0


@small
def rebound_of(w: World, energies: Energies) -> float:
    """The gain since the lowest of those that were noted."""
    lowest = last = energies.noted[max(w.heap.checks - 1, 0)]
    for k in range(w.heap.checks - 1):
        lowest = min(lowest, energies.noted[k])
    return last - lowest


@kernel
def find_supports(w: World) -> None:
    """Find what the contacts with immovable bodies do to each cluster."""
    for i in range(w.heap.batch_count):
        batch = w.heap.batches[i]
        lanes = batch.grounded & batch.pressed
        while lanes:
            add_support(w, batch, lowest_bit(lanes))
            lanes &= lanes - 1


@small
def add_support(w: World, batch: Batch, k: int) -> None:
    is_a = batch.inv_mass_a[k] == 0.0
    body, crowd = batch.a[k] if is_a else batch.b[k], crowd_of(w, batch.b[k] if is_a else batch.a[k])
    grain, shift, support = w.heap.grains[body], w.heap.shifts[body], Support.FIXED
    if grain.type == BodyType.DRIVEN and (linear_of(shift) != 0j or shift.turn != 0.0):
        force, on_a, on_b = wrench_of(w, soft_contact_at(w, batch.soft_contacts[k]), True, True)
        force, moment = (-force, -on_a) if is_a else (force, -on_b)
        # The force is a mean, and may have acted when the body was at its fastest.
        doubt = 0.5 * w.heap.duration**2 * (taxicab(force) * taxicab(grain.linear) + abs(moment * grain.angular))
        crowd.supply += dot(force, linear_of(shift)) + moment * shift.turn + doubt
        crowd.frame, support = linear_of(w.heap.speeds[body]), Support.CARRIED
    crowd.support = max(crowd.support, support if batch.friction[k] > 0.0 else Support.SMOOTH)


@kernel
def sum_energies(w: World) -> bool:
    """Sum the gains over the clusters. Says whether any has lost a noticeable amount."""
    any_loses, fall = False, LEAST_LOSS * length(w.model.gravity)
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        grain, crowd = w.heap.grains[index], crowd_of(w, index)
        if grain.cluster == index:
            crowd.gain, crowd.mass, crowd.lift, crowd.loses = -crowd.supply, 0.0, 0.0, crowd.supply > 0.0
            store(crowd.energies.noted, load(grain.energies.noted))
        else:
            store(crowd.energies.noted, load(crowd.energies.noted) + load(grain.energies.noted))
        crowd.gain, crowd.mass = crowd.gain + grain.gain, crowd.mass + grain.mass
        crowd.loses |= grain.touches & (-grain.gain >= fall * grain.mass * grain.min_extent)
        any_loses |= crowd.loses
    return any_loses


@kernel
def remove_excess(w: World) -> float:
    """Returns the energy that it has taken."""
    if not find_excess(w):
        return 0.0
    movers, taken = w.model.movers, 0.0
    for i in range(w.scratch.island_count):
        add_island(w, w.scratch.islands[i])
    for i in range(len(movers)):
        if crowd_of(w, movers[i]).excess > 0.0:
            add_body(w, movers[i])
    for i in range(len(movers)):  # a root comes before the rest of its cluster
        crowd = crowd_of(w, movers[i])
        if crowd.excess > 0.0:
            taken += plan_removal(w, crowd) if w.heap.grains[movers[i]].cluster == movers[i] else 0.0
            take_back(w, movers[i])
    parallel_for(w, unload_task, 0, w.scratch.heaped_pairs if w.heap.batch_count > 0 else 0, MEDIUM)
    return taken


@small
def find_excess(w: World) -> bool:
    """False: no cluster has any."""
    movers, most, struck = w.model.movers, 0.0, 0
    for i in range(len(movers)):
        most = max(most, w.heap.grains[movers[i]].gain)
    for i in range(w.heap.batch_count if most == 0.0 else 0):
        struck |= w.heap.batches[i].struck
    if most == 0.0 and struck == 0:
        return False
    sum_energies(w)
    most = 0.0
    for i in range(len(movers)):
        if w.heap.grains[movers[i]].cluster == movers[i]:
            most = max(most, open_account(w, w.heap.crowds[movers[i]]))
    return most > 0.0


@small
def open_account(w: World, crowd: Crowd) -> float:
    """Returns its excess. A driven body's work is known only for the whole macro step, and so hides any rebound."""
    rebound, loss = rebound_of(w, crowd.energies), abs(crowd.energies.noted[max(w.heap.checks - 1, 0)])
    is_seen = rebound > UNSEEN * loss + unnoticed(w, crowd.mass, 0.0) and crowd.supply == 0.0
    crowd.excess = max(crowd.gain, BETWEEN * rebound if is_seen else 0.0)
    if crowd.excess > 0.0:
        crowd.mass = crowd.kinetic = crowd.rise = crowd.fast_gain = crowd.fast_gains = 0.0
        crowd.momentum = crowd.impulse = crowd.weight = 0j
    return crowd.excess


@small
def add_island(w: World, island: Island) -> None:
    index = w.scratch.members[island.first_member]
    if island.end_node > island.first_node and crowd_of(w, index).excess > 0.0:
        first = w.heap.grains[index]
        first.kinetic = 0.5 * twice_kinetic(w, island)
        if first.is_driven or not island.plain or is_grounded(w, island):
            crowd_of(w, index).support = Support.FIXED


@small
def add_body(w: World, index: int) -> None:
    body, start, grain, crowd = (
        w.state.bodies[index],
        w.saved.bodies[index].now,
        w.heap.grains[index],
        crowd_of(w, index),
    )
    kinetic = kinetic_energy(body, body.now)
    if grain.unit == index:
        grain.kinetic = kinetic if grain.type == BodyType.GRAIN else grain.kinetic
        grain.is_fast = crowd.support == Support.FIXED and is_fast(w, body, grain)
        if grain.is_fast:
            crowd.fast_gain, crowd.fast_gains = crowd.fast_gain + grain.gain, crowd.fast_gains + max(grain.gain, 0.0)
        elif grain.type == BodyType.FREE and w.scratch.islands[w.scratch.per_body[index].island].plain:
            crowd.rise += w.scratch.islands[w.scratch.per_body[index].island].ticks.stored
    if body.massless or grain.mass == 0.0 or w.heap.grains[grain.unit].is_fast:
        return
    weight = scaled(grain.linear if grain.type == BodyType.GRAIN else w.model.gravity, body.mass)
    crowd.mass, crowd.weight, crowd.kinetic = crowd.mass + body.mass, crowd.weight + weight, crowd.kinetic + kinetic
    crowd.rise -= dot(weight, body.now.position - start.position)
    crowd.momentum += scaled(body.now.velocity, body.mass)
    crowd.impulse += scaled(body.now.velocity - start.velocity, body.mass) - scaled(weight, w.heap.duration)


@small
def is_fast(w: World, body: Body, grain: Grain) -> bool:
    """Whether a body or an island has a motion of its own, beside which the work of its contacts is small."""
    least = grain.mass * (SLOWEST * body.size) ** 2 + OUTWEIGHS * abs(grain.gain)
    return grain.is_driven or (grain.kinetic > least and grain.kinetic > OUTWEIGHS * rebound_of(w, grain.energies))


@small
def frame_of(crowd: Crowd) -> Vec:
    """The velocity of its support; but its own mean one, in the directions in which nothing outside has pushed it."""
    if crowd.support >= Support.CARRIED or crowd.mass == 0.0:
        return crowd.frame if crowd.support == Support.CARRIED else 0j
    mean, along = scaled(crowd.momentum, 1.0 / crowd.mass), left(direction(crowd.impulse))
    return crowd.frame + scaled(along, dot(along, mean - crowd.frame)) if crowd.support == Support.SMOOTH else mean


@small
def plan_removal(w: World, crowd: Crowd) -> float:
    """Returns the energy to be taken.

    Its contacts keep their impulse, less the momentum that is taken back, but enough to bear its weight.
    """
    frame, along, impulse = frame_of(crowd), direction(crowd.impulse), length(crowd.impulse)
    kinetic = max(crowd.kinetic - dot(frame, crowd.momentum) + 0.5 * crowd.mass * dot(frame, frame), 0.0)
    rise, crowd.frame = crowd.rise + w.heap.duration * dot(crowd.weight, frame), frame
    of_fast = clamp(crowd.fast_gain, 0.0, max(crowd.gain, 0.0))
    crowd.fast_share, excess = of_fast / crowd.fast_gains if of_fast > 0.0 else 0.0, crowd.excess - of_fast
    crowd.slowing = slowing_for(excess, kinetic)
    crowd.backtrack = clamp((crowd.gain - of_fast - kinetic) / rise, 0.0, 1.0) if rise > 0.0 else 0.0
    lost = crowd.slowing * dot(crowd.momentum - scaled(frame, crowd.mass), along)
    needed = max(impulse - lost, -w.heap.duration * dot(crowd.weight, along), 0.0)
    crowd.needed = needed / impulse if crowd.support != Support.NONE and needed < impulse else 1.0
    return of_fast + min(excess, kinetic) + crowd.backtrack * rise


@small
def slowing_for(excess: float, kinetic: float) -> float:
    """The share of its speed that a motion must give up."""
    return 0.0 if excess <= 0.0 else 1.0 - math.sqrt(1.0 - excess / kinetic) if kinetic > excess else 1.0


@small
def take_back(w: World, index: int) -> None:
    now, start, crowd = w.state.bodies[index].now, w.saved.bodies[index].now, crowd_of(w, index)
    unit = w.heap.grains[w.heap.grains[index].unit]
    if unit.is_driven or unit.mass == 0.0:
        return
    slowing = slowing_for(crowd.fast_share * unit.gain, unit.kinetic) if unit.is_fast else crowd.slowing
    now.velocity, now.spin = now.velocity - scaled(now.velocity - crowd.frame, slowing), (1.0 - slowing) * now.spin
    if crowd.backtrack > 0.0 and not unit.is_fast:
        now.position -= scaled(now.position - start.position - scaled(crowd.frame, w.heap.duration), crowd.backtrack)
        turn = crowd.backtrack * (start.angle - now.angle)
        now.angle, now.rotor = now.angle + turn, now.rotor * rotor_of(turn)


@kernel
def unload_task(w: World, task: TaskContext) -> float:
    for i in range(task.first, task.end):
        rows = w.heap.contact_rows[i]
        if rows.a != rows.b and crowd_between(w, rows.a, rows.b).excess > 0.0:
            unload(soft_contact_at(w, i), crowd_between(w, rows.a, rows.b))
    return 0.0


@small
def unload(contact: SoftContact, crowd: Crowd) -> None:
    """As far as its cluster was stopped, a contact takes the force that holds it.

    The force that it ended with belongs to a motion now undone. So it goes halfway to its mean, without any bounce.
    """
    first, second, share = contact.first, contact.second, 0.5 * crowd.slowing * crowd.needed
    mean, old = first.mean_force + second.mean_force, 1.0 - crowd.slowing + share
    new = share * (contact.peak / mean if mean > contact.peak else 1.0)
    first.force, second.force = old * first.force + new * first.mean_force, old * second.force + new * second.mean_force
    contact.friction = old * contact.friction + new * contact.mean_friction
    contact.resistance = old * contact.resistance + new * contact.mean_resistance
