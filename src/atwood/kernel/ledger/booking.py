"""Books what happens in no time: an impact's work and impulses, and the energy of a spring that is switched."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import kinetic_energy, spring_energy
from atwood.kernel.ledger.records import Account, AccountKind
from atwood.kernel.ledger.work import work_of_constraint, work_of_fluid
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING, Constraint
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, member


@kernel
def book_impact(w: World, island: Island) -> None:
    """The island's bodies have their earlier velocities in `start`."""
    for number in range(len(w.state.accounts)):
        account = w.state.accounts[number]
        for i in range(island.first_constraint, island.end_constraint):
            account.booked += work_of_constraint(w, account, w.scratch.island_constraints[i], True)
        for i in range(island.first_member, first_driven(island)):
            index = member(w, i).immersion
            while index != NOTHING:
                if account.kind == AccountKind.FLUIDS or account.first_immersion <= index < account.end_immersion:
                    account.booked += work_of_fluid(w, w.model.immersions[index], True)
                index = w.model.immersions[index].next
        if bears_mass(w, island, account):
            account.booked += work_of_lumps(w, island)


@small
def bears_mass(w: World, island: Island, account: Account) -> bool:
    """Whether an account is that of the island's first heavy cable, or of all cables if it has one."""
    index = island.first_cable
    while index != NOTHING and w.model.cables[index].density == 0.0:
        index = w.model.cables[index].next
    return index != NOTHING and (account.kind == AccountKind.CABLES or account.cable == index)


@kernel
def work_of_lumps(w: World, island: Island) -> float:
    """What the mass of cables did on free bodies: all of their gain in energy that nothing else explains."""
    total, on_free = 0.0, w.scratch.account
    for i in range(island.first_member, first_driven(island)):
        body = member(w, i)
        total += 0.0 if body.massless else kinetic_energy(body, body.now) - kinetic_energy(body, body.start)
        index = body.immersion
        while index != NOTHING:
            total, index = total - work_of_fluid(w, w.model.immersions[index], True), w.model.immersions[index].next
    # Between them, these three accounts hold all the work of constraints on free bodies.
    on_free.a = NOTHING
    for kind in (AccountKind.SUPPLIED, AccountKind.IMPACTS, AccountKind.CABLES):
        on_free.kind = kind
        for i in range(island.first_constraint, island.end_constraint):
            total -= work_of_constraint(w, on_free, w.scratch.island_constraints[i], True)
    return total


@kernel
def book_spring(w: World, constraint: Constraint, on: bool) -> None:
    """A spring that lets go loses what it held. One that is switched on has been given it."""
    for i in range(len(w.state.accounts)):
        if w.state.accounts[i].kind == (AccountKind.SUPPLIED if on else AccountKind.BREAKS):
            w.state.accounts[i].booked += spring_energy(w, constraint) * (1.0 if on else -1.0)
