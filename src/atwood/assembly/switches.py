"""Finds where a formula changes branch by the clock, so that the kernel cannot step over a short pulse."""

from collections.abc import Iterator

from atwood.assembly.terms import Term, apply, walk
from atwood.kernel.records import Op


def branch_of(term: Term) -> Term | None:
    """A whole number that tells which of its branches a term is on."""
    match term.op:
        case Op.LT | Op.LE | Op.GT | Op.GE | Op.SIGN | Op.FLOOR | Op.CEIL:
            return term
        case Op.ABS:
            return apply(Op.LT, term.operands[0], 0)
        case Op.MIN | Op.MAX:
            return apply(Op.LT, *term.operands)
        case Op.MOD:
            return apply(Op.FLOOR, term.operands[0] / term.operands[1])
    return None


def switches_of(root: Term) -> Iterator[Term]:
    """Those of its branches that depend on the time alone."""
    reads: dict[Term, set[Op | None]] = {}
    for term in walk(root):
        reads[term] = set().union(*(reads[operand] for operand in term.operands)) if term.operands else {term.op}
        if reads[term] - {Op.CONSTANT, Op.INPUT} == {Op.TIME} and (branch := branch_of(term)):
            yield branch
