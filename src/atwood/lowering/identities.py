"""Tells whether two expressions are the same but for a constant factor, and takes factors out of products."""

import math
import random
from dataclasses import replace

from atwood.kernel.instructions import Op
from atwood.kernel.tape import operate
from atwood.lowering.expressions import Expr, expr, walk

ARITHMETIC = (Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG)
POWERS: dict[Op | None, tuple[int, ...]] = {Op.MUL: (1, 1), Op.DIV: (1, -1), Op.NEG: (1,)}  # of each one's operands


def divided(product: Expr, factor: Expr, power: int = 1) -> Expr | None:
    """A product with one of its factors taken out; or with a `power` of -1, one of its divisors."""
    if power == 1 and (ratio := ratio_of(product, factor)):
        return expr(ratio)
    for place, sign in enumerate(POWERS.get(product.op, ())):
        if rest := divided(product.operands[place], factor, power * sign):
            return replace(product, operands=(*product.operands[:place], rest, *product.operands[place + 1 :]))
    return None


def ratio_of(a: Expr, b: Expr) -> float:
    """The constant a / b, or 0 if algebra alone does not make it one."""
    try:
        first, second = (fingerprint(a, seed) / fingerprint(b, seed) for seed in range(2))
    except (ArithmeticError, ValueError):
        return 0.0
    return first if math.isclose(first, second, rel_tol=1e-12) else 0.0


def leaves_of(root: Expr) -> frozenset[tuple[Op | None, int]]:
    """What it reads. Two expressions that differ in this need not be compared."""
    return frozenset((node.op, node.index) for node in walk(root) if not node.operands and node.op != Op.CONSTANT)


def fades(root: Expr, zero: Expr) -> bool:
    """Whether algebra alone makes it 0 wherever the expression `zero` is."""
    try:
        return fingerprint(root, 0, zero) == 0
    except (ArithmeticError, ValueError):
        return False


def fingerprint(root: Expr, seed: int, zero: Expr | None = None) -> float:
    """Its value in a random state, in which the expression `zero` is 0 (Schwartz and Zippel's test of identities).

    Functions are taken as random too. Otherwise `max(v, 0.001)` would pass for v, as it nearly always equals it.
    """
    values: dict[Expr, float] = {}
    constants: set[Expr] = set()
    for node in walk(root):
        assert node.op is not None
        op, operands = node.op, [values[operand] for operand in node.operands]
        if op == Op.CONSTANT or (zero and ratio_of(node, zero)):
            values[node] = node.value if op == Op.CONSTANT else 0.0
            constants.add(node)
        elif operands and op != Op.TABLE and constants.issuperset(node.operands):
            values[node] = operate(op, *(operands * 3)[:3])
            constants.add(node)
        elif (
            op in ARITHMETIC
            or (op == Op.SELECT and node.operands[0] in constants)
            or (op == Op.POW and node.operands[1] in constants and operands[1] % 1 == 0)
        ):
            values[node] = operate(op, *(operands * 3)[:3])
        else:
            if op == Op.HYPOT:
                op, operands = Op.SQRT, [operands[0] ** 2 + operands[1] ** 2]
            key = getattr(node.source, "key", "")  # of a summary or an account
            values[node] = random.Random(f"{seed} {op} {node.index} {key} {[f'{x:.9g}' for x in operands]}").random()
    return values[root]
