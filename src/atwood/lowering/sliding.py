"""Finds the switches on the motion in a scene's forces and rates, for the kernel to follow (kernel/switches.py)."""

from atwood.kernel.instructions import Op
from atwood.kernel.ledger.records import Total
from atwood.kernel.records import Law
from atwood.lowering.derivative import derivative, leaf_rate
from atwood.lowering.dry_friction import components_of
from atwood.lowering.expressions import FORCE_READS, MOTION_READS, Expr, Vector, reads, walk
from atwood.lowering.identities import leaves_of, ratio_of
from atwood.lowering.ledger import net_power
from atwood.lowering.mixing import Switch, mixed
from atwood.lowering.scene import LoweredScene
from atwood.lowering.switches import on_side, switches_in

MOST_SLIDING = 8  # switches of one formula, whose length may double with each
ACCELERATIONS = (Op.AX, Op.AY, Op.ANGULAR_ACCELERATION)
WITHOUT_RATES = FORCE_READS | {Op.TOTAL, Op.LENGTH, Op.WOUND}


def find_switches(lowered: LoweredScene) -> list[Switch]:
    """Also rewrites the forces and the rates to follow them."""
    forces, found = [each for each in lowered.constraints if each.law == Law.FORCE], list[Switch]()
    roots = [(each.formula, True) for each in forces] + [(each.rate, False) for each in lowered.variables]
    for root, is_force in roots:
        room = MOST_SLIDING
        for argument in switches_in(root) if root else ():
            leaves = leaves_of(argument)
            is_known = any(each.leaves == leaves and ratio_of(argument, each.argument) for each in found)
            is_new = moves(lowered, argument) and not is_known
            if is_new and (rate := rate_of(lowered, argument)) and not rate.equals(0):
                may_slide = (is_force and is_forced(lowered, rate)) or on_side(rate, argument, 1) is not rate
                found.append(Switch(argument, Expr(Op.SHARE, index=len(found)), may_slide and room > 0))
                room -= may_slide
    for force in forces:
        force.formula = force.formula and mixed(force.formula, found)
        if force.friction and force.friction.bound:
            force.friction.bound = mixed(force.friction.bound, found)
    for variable in lowered.variables:
        variable.rate = variable.rate and mixed(variable.rate, found)
    return found


def moves(lowered: LoweredScene, root: Expr) -> bool:
    """Whether it reads a free body, or a variable that has a rate."""
    return any(
        (leaf.op in MOTION_READS and lowered.parts[leaf.index].free)
        or (leaf.op == Op.VARIABLE and leaf.source.hub)
        or (leaf.op == Op.TOTAL and any(part.free for part in lowered.parts))
        for leaf in walk(root)
    )


def is_forced(lowered: LoweredScene, rate: Expr) -> bool:
    return reads(rate, (Op.FLOW,)) or any(
        leaf.op in ACCELERATIONS and lowered.parts[leaf.index].free for leaf in walk(rate)
    )


def rate_of(lowered: LoweredScene, argument: Expr) -> Expr | None:
    """Where it is zero. None if it reads what has no known rate.

    The ledger gives the energy's, unless cables or pools hold some. A speed can only grow from zero.
    """

    def is_energy(leaf: Expr) -> bool:
        return (leaf.op, leaf.index) == (Op.TOTAL, Total.ENERGY) and not (lowered.routes or lowered.pools)

    if any(leaf.op in WITHOUT_RATES and not is_energy(leaf) for leaf in walk(argument)):
        return None
    for node in walk(argument):
        for vector in components_of(node):
            if ratio := ratio_of(argument, node):
                return Vector(derivative(vector.x), derivative(vector.y)).length() * ratio
    return derivative(argument, lambda leaf: net_power() if is_energy(leaf) else leaf_rate(leaf))
