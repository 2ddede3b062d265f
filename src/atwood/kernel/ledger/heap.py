"""Books the work and the impulses of the heap's contacts, a macro step at a time."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.forces import wrench_of
from atwood.kernel.heaps.records import SoftContact
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.ledger.records import Account, AccountKind
from atwood.kernel.ledger.work import sense_of, weight_of
from atwood.kernel.records import BodyType
from atwood.kernel.vectors import Vec, dot, scaled
from atwood.kernel.world import World


@small
def mean_power(w: World, index: int, force: Vec, moment: float) -> float:
    if w.state.bodies[index].type == BodyType.FIXED:
        return 0.0
    now, start = w.state.bodies[index].now, w.saved.bodies[index].now
    return 0.5 * (dot(force, start.velocity + now.velocity) + moment * (start.spin + now.spin))


@kernel
def book_heap(w: World) -> None:
    """Each contact's mean force does its work at the mean of the velocities before and after, as an impulse does."""
    for number in range(len(w.state.accounts)):
        account, rate = w.state.accounts[number], 0.0
        for i in range(w.state.progress.soft_contacts):
            if soft_contact_at(w, i).count > 0:
                rate += rate_of_contact(w, account, soft_contact_at(w, i))
        account.booked += w.heap.duration * rate
        if account.kind == AccountKind.IMPACTS:
            account.booked += unseen_work(w)


@small
def book_rebounds(w: World, energy: float) -> None:
    """What is taken from a cluster that would spring back is lost in its impact."""
    for number in range(len(w.state.accounts)):
        if w.state.accounts[number].kind == AccountKind.IMPACTS:
            w.state.accounts[number].booked -= energy


@small
def rate_of_contact(w: World, account: Account, contact: SoftContact) -> float:
    kind, a, b = account.kind, contact.body_a, contact.body_b
    if kind >= AccountKind.IMPULSE_X:
        force = wrench_of(w, contact, True, True)[0]
        part = force.real if kind == AccountKind.IMPULSE_X else force.imag
        return part * sense_of(account, a, b)
    force, on_a, on_b = wrench_of(w, contact, kind != AccountKind.FRICTION, kind != AccountKind.IMPACTS)
    counts = kind == AccountKind.FRICTION or kind == AccountKind.IMPACTS
    first, second = weight_of(w, account, a, counts), weight_of(w, account, b, counts)
    return first * mean_power(w, a, force, on_a) + second * mean_power(w, b, -force, on_b)


@small
def unseen_work(w: World) -> float:
    """That of the joints' limits; and what the mean velocities make of gravity's, beyond what it is."""
    work = 0.0
    for i in range(w.scratch.island_count):
        work += w.scratch.islands[i].ticks.stopped
    for i in range(len(w.model.movers)):
        index = w.model.movers[i]
        body, weight = w.state.bodies[index], scaled(w.model.gravity, w.state.bodies[index].mass)
        if w.heap.grains[index].colours != 0:
            work += w.heap.duration * mean_power(w, index, weight, 0.0)
            work -= dot(weight, body.now.position - w.saved.bodies[index].now.position)
    return work
