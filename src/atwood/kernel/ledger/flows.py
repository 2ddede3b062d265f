"""The rate of an account, from the present forces."""

from atwood.kernel.collide.contacts import constraint_count
from atwood.kernel.declare import kernel
from atwood.kernel.gravitation import attract
from atwood.kernel.ledger.heavy_cables import dissipation_of
from atwood.kernel.ledger.records import Account, AccountKind
from atwood.kernel.ledger.work import power_of_cable, weight_of, work_of_constraint, work_of_fluid
from atwood.kernel.vectors import dot
from atwood.kernel.world import World


@kernel
def flow_of(w: World, account: Account) -> float:
    kind, total = account.kind, 0.0
    is_element, is_paying = kind == AccountKind.ELEMENT, kind == AccountKind.DRIVEN or kind == AccountKind.SUPPLIED
    for i in range(account.first_constraint, account.end_constraint if is_element else constraint_count(w)):
        total += work_of_constraint(w, account, i, False)
    for i in range(len(w.model.cables) if kind < AccountKind.IMPULSE_X else 0):
        cable, is_counted = w.model.cables[i], kind == AccountKind.CABLES or (is_element and account.cable == i)
        if kind == AccountKind.CABLES and cable.density > 0.0:
            total -= dissipation_of(w, cable)
        elif is_counted or is_paying:
            total += power_of_cable(w, account, cable, is_counted)
    for i in range(
        account.first_immersion, len(w.model.immersions) if kind == AccountKind.FLUIDS else account.end_immersion
    ):
        total += work_of_fluid(w, w.model.immersions[i], False)
    if is_paying and len(w.model.drivers) > 0 and len(w.model.attractors) > 0:
        attract(w)
        for i in range(len(w.model.attractors)):
            body, pull = w.model.attractors[i].body, w.model.attractors[i].pull
            total += weight_of(w, account, body, False) * dot(pull, w.state.bodies[body].now.velocity)
    return total
