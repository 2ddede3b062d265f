"""Finds the switches that the motion may slide along, and mixes the forces and rates on their two sides.

A force that is dry friction becomes that, which is quicker. The kernel finds any other's share (kernel/switches.py).
"""

from atwood.kernel.instructions import Op
from atwood.kernel.ledger.records import Total
from atwood.kernel.records import Law
from atwood.lowering.derivative import derivative, leaf_rate
from atwood.lowering.dry_friction import make_frictions
from atwood.lowering.expressions import FORCE_READS, Expr, apply, reads, walk
from atwood.lowering.identities import ratio_of
from atwood.lowering.ledger import net_power
from atwood.lowering.scene import LoweredScene
from atwood.lowering.switches import Slide, mixed, on_side, switches_in, with_inequalities

ACCELERATIONS = (Op.AX, Op.AY, Op.ANGULAR_ACCELERATION)
WITHOUT_RATES = FORCE_READS | {Op.TOTAL, Op.LENGTH, Op.WOUND}


def find_sliding_modes(lowered: LoweredScene) -> tuple[list[Slide], list[Slide]]:
    """Returns those that are friction, and those that the kernel is to follow."""
    for variable in lowered.variables:
        variable.rate = variable.rate and with_inequalities(variable.rate)
    frictions, others = make_frictions(lowered.constraints), list[Slide]()
    forces = [each for each in lowered.constraints if each.law == Law.FORCE]
    roots = [(each.formula, True) for each in forces] + [(each.rate, False) for each in lowered.variables]
    for root, is_force in roots:
        for switch in switches_in(root) if root else ():
            is_new = not any(ratio_of(switch, each.switch) for each in frictions + others)
            if is_new and (rate := rate_of(lowered, switch)) and acts_on_itself(lowered, switch, rate, is_force):
                share = Expr(Op.SHARE, index=len(others))
                others.append(Slide(switch, apply(Op.GE, share, 0), share))
    for force in forces:
        force.formula = force.formula and mixed(force.formula, others)
        if force.friction and force.friction.bound:
            force.friction.bound = mixed(force.friction.bound, others)
    for variable in lowered.variables:
        variable.rate = variable.rate and mixed(variable.rate, frictions + others)
    return frictions, others


def rate_of(lowered: LoweredScene, switch: Expr) -> Expr | None:
    """None if it reads what has no known rate. The ledger gives the energy's, unless cables or pools hold some."""

    def is_energy(leaf: Expr) -> bool:
        return (leaf.op, leaf.index) == (Op.TOTAL, Total.ENERGY) and not (lowered.routes or lowered.pools)

    if any(leaf.op in WITHOUT_RATES and not is_energy(leaf) for leaf in walk(switch)):
        return None
    return derivative(switch, lambda leaf: net_power() if is_energy(leaf) else leaf_rate(leaf))


def acts_on_itself(lowered: LoweredScene, switch: Expr, rate: Expr, is_in_force: bool) -> bool:
    """Whether its rate may jump as it flips."""
    accelerates = any(lowered.parts[leaf.index].free for leaf in walk(rate) if leaf.op in ACCELERATIONS)
    return (is_in_force and (accelerates or reads(rate, (Op.FLOW,)))) or on_side(rate, switch, 1) is not rate
