"""Books what happens in no time: an impact's work and impulses, and the energy of a spring that is switched."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.energy import spring_energy
from atwood.kernel.ledger.records import Account, AccountKind
from atwood.kernel.ledger.work import work_of_constraint, work_of_fluid, work_of_heavy_cable
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING, Constraint
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, member


@small
def has_immersion(account: Account, index: int) -> bool:
    return account.kind == AccountKind.FLUIDS or account.first_immersion <= index < account.end_immersion


@small
def book_fluid(w: World, index: int, work: float) -> None:
    """The work that an immersion has done in an instant."""
    for i in range(len(w.state.accounts)):
        w.state.accounts[i].booked += work if has_immersion(w.state.accounts[i], index) else 0.0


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
                if has_immersion(account, index):
                    account.booked += work_of_fluid(w, w.model.immersions[index], True)
                index = w.model.immersions[index].next
        index = island.first_cable
        while index != NOTHING:
            account.booked += work_of_heavy_cable(w, account, w.model.cables[index])
            index = w.model.cables[index].next


@kernel
def book_spring(w: World, constraint: Constraint, on: bool) -> None:
    """A spring that lets go loses what it held. One that is switched on has been given it."""
    for i in range(len(w.state.accounts)):
        if w.state.accounts[i].kind == (AccountKind.SUPPLIED if on else AccountKind.BREAKS):
            w.state.accounts[i].booked += spring_energy(w, constraint) * (1.0 if on else -1.0)
