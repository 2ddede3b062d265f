"""Rewrites a formula to follow the shares of its switches, and so to take its mean while the motion slides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from atwood.kernel.instructions import AT_ZERO, Op
from atwood.lowering.expressions import ONE, Expr, apply, rewritten, walk
from atwood.lowering.identities import leaves_of
from atwood.lowering.switches import argument_of, beside, on_side


@dataclass(frozen=True, eq=False)
class Switch:
    """One whose side is decided outside the formulas that have it."""

    argument: Expr  # what it takes the sign of
    share: Expr  # of the time for which that is positive; or AS_WRITTEN or AT_ZERO
    may_slide: bool

    @cached_property
    def leaves(self) -> frozenset[tuple[Op | None, int]]:
        return leaves_of(self.argument)


def mixed(root: Expr, switches: Sequence[Switch]) -> Expr:
    """A formula that follows these switches' shares. It reads only one side of each, unless the share lies between."""
    mixer = Mixer()

    def decided(old: Expr, new: Expr) -> Expr:
        leaves = (argument := argument_of(old)) and leaves_of(argument)
        alike = (each for each in switches if each.leaves == leaves) if leaves else ()
        switch = next((each for each in alike if beside(old, each.argument, 1)), None)
        if switch is None:
            return new
        below, zero, above = (on_side(old, switch.argument, side) for side in (-1, 0, 1))
        locked = apply(Op.SELECT, apply(Op.GT, switch.share, 0), above, below)
        written = apply(Op.SELECT, apply(Op.EQ, switch.share, AT_ZERO), zero, new)
        node = apply(Op.SELECT, apply(Op.GE, switch.share, 0), locked, written)
        if switch.may_slide:
            mixer.sides[node] = switch, below, replace(node)
        return node

    return mixer.mean(rewritten(root, decided)) if switches else root


class Mixer:
    """Takes a formula's mean over both sides of each switch that slides."""

    def __init__(self) -> None:
        self.sides: dict[Expr, tuple[Switch, Expr, Expr]] = {}  # of each comparison: below, and above or as locked
        self.means: dict[Expr, Expr] = {}
        self.switch_in: dict[Expr, Switch | None] = {}

    def mean(self, root: Expr) -> Expr:
        for node in walk(root):
            inner = (self.switch_in[operand] for operand in node.operands)
            self.switch_in[node] = self.sides[node][0] if node in self.sides else next(filter(None, inner), None)
        needed = {root}
        for node in reversed(list(walk(root))):
            needed.update(node.operands if node in needed and self.is_linear(node) else ())
        for node in (each for each in walk(root) if each in needed and each not in self.means):
            if not (switch := self.switch_in[node]):
                self.means[node] = node
            elif self.is_linear(node):
                self.means[node] = replace(node, operands=tuple(self.means[each] for each in node.operands))
            else:
                below, above = (self.mean(self.with_side(node, switch, is_above)) for is_above in (False, True))
                slides = apply(Op.GT, switch.share * (ONE - switch.share), 0)
                self.means[node] = apply(Op.SELECT, slides, below + switch.share * (above - below), above)
        return self.means[root]

    def is_linear(self, node: Expr) -> bool:
        """In those of its operands that have a switch."""
        has = [self.switch_in[operand] is not None for operand in node.operands]
        return (any(has) and node not in self.sides) and (
            node.op in (Op.ADD, Op.SUB, Op.NEG)
            or (node.op == Op.MUL and not all(has))
            or (node.op == Op.DIV and not has[1])
            or (node.op == Op.SELECT and not has[0])
        )

    def with_side(self, root: Expr, switch: Switch, is_above: bool) -> Expr:
        def sided(old: Expr, new: Expr) -> Expr:
            if old in self.sides:
                own, below, above = self.sides[old]
                return old if own is not switch else above if is_above else below
            if new.op == Op.SELECT and new.operands[0].op == Op.CONSTANT:
                return new.operands[1 if new.operands[0].value else 2]
            return new

        return rewritten(root, sided)
