"""Exact time derivatives of expressions, for the velocity and acceleration of whatever a formula drives."""

from collections.abc import Callable

from atwood.kernel.instructions import Op
from atwood.lowering.expressions import ONE, ZERO, Expr, apply, walk, with_leaves

RATES = {Op.X: Op.VX, Op.Y: Op.VY, Op.ANGLE: Op.SPIN, Op.VX: Op.AX, Op.VY: Op.AY, Op.SPIN: Op.ANGULAR_ACCELERATION}

# The slope of a function of one argument, given the argument x and the value f.
SLOPES: dict[Op | None, Callable[[Expr, Expr], Expr]] = {
    Op.NEG: lambda x, f: -ONE,
    Op.ABS: lambda x, f: apply(Op.SELECT, apply(Op.LT, x, 0), -1, 1),
    Op.SQRT: lambda x, f: ONE / (f * 2),
    Op.EXP: lambda x, f: f,
    Op.LOG: lambda x, f: ONE / x,
    Op.SIN: lambda x, f: apply(Op.COS, x),
    Op.COS: lambda x, f: -apply(Op.SIN, x),
    Op.TAN: lambda x, f: f * f + 1,
    Op.ASIN: lambda x, f: ONE / apply(Op.COS, f),
    Op.ACOS: lambda x, f: -ONE / apply(Op.SIN, f),
    Op.ATAN: lambda x, f: ONE / (x * x + 1),
    Op.SINH: lambda x, f: apply(Op.COSH, x),
    Op.COSH: lambda x, f: apply(Op.SINH, x),
    Op.TANH: lambda x, f: ONE - f * f,
}


def derivative(root: Expr, of_leaf: Callable[[Expr], Expr] | None = None) -> Expr:
    """By time, unless `of_leaf` gives the leaves' derivatives by something else."""
    rates: dict[Expr, Expr] = {}
    for current in walk(root):
        inner = [rates[operand] for operand in current.operands]
        if not inner:
            rates[current] = (of_leaf or leaf_rate)(current)
        else:
            rates[current] = ZERO if all(rate.equals(0) for rate in inner) else chain(current, inner)
    return rates[root]


def linear_in(root: Expr, variable: Expr) -> tuple[Expr, Expr]:
    """The slope by one leaf, and the value where that leaf is zero."""

    def is_variable(leaf: Expr) -> bool:
        return (leaf.op, leaf.index) == (variable.op, variable.index)

    slope = derivative(root, lambda leaf: ONE if is_variable(leaf) else ZERO)
    return slope, with_leaves(root, lambda leaf: ZERO if is_variable(leaf) else leaf)


def leaf_rate(leaf: Expr) -> Expr:
    """Forces and the energy count as constant."""
    if leaf.op in RATES:
        return Expr(RATES[leaf.op], index=leaf.index)
    if leaf.op == Op.ROTOR_X:
        return -Expr(Op.SPIN, index=leaf.index) * Expr(Op.ROTOR_Y, index=leaf.index)
    if leaf.op == Op.ROTOR_Y:
        return Expr(Op.SPIN, index=leaf.index) * Expr(Op.ROTOR_X, index=leaf.index)
    if leaf.op == Op.VARIABLE:
        rate: Expr = leaf.source.rate or ZERO
        return rate
    return ONE if leaf.op == Op.TIME else ZERO


def chain(f: Expr, rates: list[Expr]) -> Expr:
    if len(rates) == 1:
        return SLOPES[f.op](f.operands[0], f) * rates[0] if f.op in SLOPES else ZERO
    if f.op == Op.SELECT:
        return apply(Op.SELECT, f.operands[0], rates[1], rates[2])
    if f.op == Op.TABLE:
        return apply(Op.TABLE, *f.operands[:2], f.operands[2].value + 1) * rates[0]
    (x, y), (dx, dy) = f.operands, rates
    match f.op:
        case Op.ADD:
            return dx + dy
        case Op.SUB:
            return dx - dy
        case Op.MUL:
            return dx * y + x * dy
        case Op.DIV:
            return (dx - f * dy) / y
        case Op.POW:  # x^0 is constant even at x = 0, where 0·x^-1 is not a number
            by_base = apply(Op.SELECT, apply(Op.EQ, y, 0), 0, y * apply(Op.POW, x, y - 1))
            return by_base * dx + f * apply(Op.LOG, x) * dy
        case Op.MOD:
            return dx - apply(Op.FLOOR, x / y) * dy
        case Op.ATAN2:
            return (dx * y - x * dy) / (x * x + y * y)
        case Op.HYPOT:
            return (x * dx + y * dy) / f
        case Op.MIN | Op.MAX:  # at a tie, the one that wins from now on
            first_wins = apply(Op.LT if f.op == Op.MIN else Op.GT, x, y)
            return apply(Op.SELECT, apply(Op.EQ, x, y), apply(f.op, dx, dy), apply(Op.SELECT, first_wins, dx, dy))
    return ZERO  # comparisons and logic
