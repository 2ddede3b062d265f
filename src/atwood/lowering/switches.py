"""What a formula comes to on either side of a switch, and its mean while the motion slides along one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from atwood.kernel.instructions import Op
from atwood.lowering.expressions import ONE, Expr, apply, expr, walk
from atwood.lowering.identities import divided, ratio_of

ABOVE, BELOW = (Op.GT, Op.GE), (Op.LT, Op.LE)


@dataclass(frozen=True, eq=False)
class Slide:
    """A switch that the motion may slide along."""

    switch: Expr  # what it takes the sign of
    applies: Expr  # whether the share is to be used
    share: Expr  # of the time for which that sign is positive


def argument_of(node: Expr) -> Expr | None:
    """What a switch takes the sign of. The divisor of `x / abs(x)` counts as one."""
    if node.op in ABOVE + BELOW:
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
    """Those at which it jumps. One that only makes a corner, as in `x > most ? most : x`, cannot hold anything."""
    return [switch for switch in filter(None, map(argument_of, walk(root))) if jumps_at(root, switch)]


def jumps_at(root: Expr, switch: Expr) -> bool:
    """False only where algebra shows that its change across the switch is a multiple of the switch."""
    choices = (node for node in walk(root) if node.op == Op.SELECT and beside(node.operands[0], switch, 1))
    corners = {node.operands[0] for node in choices if ratio_of(node.operands[1] - node.operands[2], switch)}
    return any(beside(node, switch, 1) and node not in corners for node in walk(root))


def beside(node: Expr, switch: Expr, side: int) -> Expr | None:
    """One operation on one side of a switch, if that decides it."""
    if node.op in (Op.EQ, Op.NE) and ratio_of(node.operands[0] - node.operands[1], switch):
        return expr(node.op == Op.NE)
    if not (argument := argument_of(node)):
        return None
    if node.op in ABOVE + BELOW and (ratio := ratio_of(argument, apply(Op.ABS, switch))):
        return expr((ratio > 0) == (node.op in ABOVE))
    if not (ratio := ratio_of(argument, switch)):
        return None
    sign = math.copysign(1.0, ratio * side)
    if node.op == Op.DIV:
        return (rest := divided(node.operands[0], argument)) and rest * sign
    return expr(sign if node.op == Op.SIGN else (sign > 0) == (node.op in ABOVE))


def rewritten(root: Expr, change: Callable[[Expr, Expr], Expr]) -> dict[Expr, Expr]:
    """Each operation's new form. `change` is given the old one, and that with its new operands."""
    new: dict[Expr, Expr] = {}
    for node in walk(root):
        operands = tuple(new[operand] for operand in node.operands)
        new[node] = change(node, node if operands == node.operands else replace(node, operands=operands))
    return new


def on_side(root: Expr, switch: Expr, side: int) -> Expr:
    """A formula on one side of a switch. One without that switch is returned itself."""
    return rewritten(root, lambda old, new: beside(old, switch, side) or new)[root]


def mixed(root: Expr, slides: Sequence[Slide]) -> Expr:
    """Its value below each switch that applies, plus each one's share of what it gains above.

    A share of 0 or 1 reads only the one side, as the other may have no value.
    """
    slide_at = {node: slide for slide in slides for node in walk(root) if beside(node, slide.switch, 1)}
    if not slide_at:
        return root

    def lowered(old: Expr, new: Expr) -> Expr:
        if not (slide := slide_at.get(old)):
            return new
        sides = on_side(old, slide.switch, -1), on_side(old, slide.switch, 1)
        return apply(Op.SELECT, slide.applies, apply(Op.SELECT, apply(Op.LT, slide.share, 1), *sides), new)

    below = rewritten(root, lowered)
    total = below[root]
    for slide in dict.fromkeys(slide_at.values()):
        above: dict[Expr, Expr] = {}
        for node in walk(root):
            if slide_at.get(node) is slide:
                above[node] = on_side(node, slide.switch, 1)
            elif any(operand in above for operand in node.operands):
                operands = tuple(above.get(operand, below[operand]) for operand in node.operands)
                above[node] = lowered(node, replace(node, operands=operands))
        is_between = apply(Op.AND, slide.applies, apply(Op.GT, slide.share * (ONE - slide.share), 0))
        total += apply(Op.SELECT, is_between, slide.share * (above[root] - below[root]), 0)
    return total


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

    return rewritten(root, changed)[root]
