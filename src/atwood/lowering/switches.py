"""What a formula comes to on either side of a switch."""

from itertools import permutations

from atwood.kernel.instructions import Op
from atwood.kernel.tape import operate
from atwood.lowering.expressions import ONE, Expr, apply, expr, rewritten, walk
from atwood.lowering.identities import divided, fades, ratio_of

ABOVE, BELOW = (Op.GT, Op.GE), (Op.LT, Op.LE)
COMPARISONS = (*ABOVE, *BELOW, Op.EQ, Op.NE)


def argument_of(node: Expr) -> Expr | None:
    """What a switch takes the sign of. The divisor of `x / abs(x)` counts as one."""
    if node.op in COMPARISONS:
        return simple_root(node.operands[0] - node.operands[1])
    if node.op == Op.DIV and node.operands[1].op == Op.ABS:
        return node.operands[1].operands[0]
    return simple_root(node.operands[0]) if node.op == Op.SIGN else None


def simple_root(value: Expr) -> Expr:
    """The x of an odd power of x, or of x·|x|. It has the same sign, and crosses zero with a slope."""
    if value.op == Op.POW and value.operands[1].op == Op.CONSTANT and value.operands[1].value % 2 == 1:
        return value.operands[0]
    for x, size in permutations(value.operands) if value.op == Op.MUL else ():
        if size.op == Op.ABS and ratio_of(x, size.operands[0]):
            return x
    return value


def switches_in(root: Expr) -> list[Expr]:
    """The arguments of those at which it jumps. `x > most ? most : x` makes only a corner, and `abs(x) > 0` is on x."""
    found = []
    for switch in filter(None, map(argument_of, walk(root))):
        sizes = (node.operands[0] for node in walk(switch) if node.op == Op.ABS and ratio_of(switch, node))
        found.append(next(sizes, switch))
    return [switch for switch in found if jumps_at(root, switch)]


def jumps_at(root: Expr, switch: Expr) -> bool:
    """False only where algebra shows that its change across the switch fades with the switch's argument."""
    above, zero, below = (on_side(root, switch, side) for side in (1, 0, -1))
    if fades(above - zero, switch) and fades(below - zero, switch):
        return False
    choices = (node for node in walk(root) if node.op == Op.SELECT and beside(node.operands[0], switch, 1))
    corners = {node.operands[0] for node in choices if ratio_of(node.operands[1] - node.operands[2], switch)}
    return any(beside(node, switch, 1) and node not in corners for node in walk(root))


def beside(node: Expr, switch: Expr, side: int) -> Expr | None:
    """One operation, if a switch decides it, where that switch's argument has this sign."""
    if not (argument := argument_of(node)):
        return None
    ratio = ratio_of(argument, switch)
    if not (ratio or (size := ratio_of(argument, apply(Op.ABS, switch)))):
        return None
    sign = operate(Op.SIGN, ratio * side if ratio else size * abs(side), 0.0, 0.0)
    if node.op == Op.DIV:
        return (rest := divided(node.operands[0], argument)) and rest * sign
    assert node.op is not None
    return expr(operate(node.op, sign, 0.0, 0.0))


def on_side(root: Expr, switch: Expr, side: int) -> Expr:
    """A formula on one side of a switch. One without that switch is returned itself."""
    return rewritten(root, lambda old, new: beside(old, switch, side) or new)


def with_inequalities(root: Expr) -> Expr:
    """A test such as `clamp(u, -1, 1) == u`, written as the switches that it is."""

    def passes(limited: Expr, value: Expr) -> Expr | None:
        for inner, limit in permutations(limited.operands) if limited.op in (Op.MIN, Op.MAX) else ():
            if rest := passes(inner, value):
                return apply(Op.AND, rest, apply(Op.LE if limited.op == Op.MIN else Op.GE, value, limit))
        return ONE if ratio_of(limited, value) == 1 else None

    def changed(old: Expr, new: Expr) -> Expr:
        found = old.op in (Op.EQ, Op.NE) and (passes(*new.operands) or passes(*reversed(new.operands)))
        return new if not found else found if old.op == Op.EQ else apply(Op.NOT, found)

    return rewritten(root, changed)
