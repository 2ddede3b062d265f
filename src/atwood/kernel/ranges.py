"""Interval arithmetic for the tape's operations. Ends are not rounded outwards, and a NaN is ignored."""

import math
from typing import NamedTuple

from atwood.kernel.declare import kernel, small
from atwood.kernel.instructions import Op
from atwood.kernel.tape import operate
from atwood.kernel.vectors import clamp

WIDE = 1.5  # of the argument of a sine or an exponential
ENDLESS = 1e100  # stands for infinity, which operations refuse
STEEP = 8.0  # of the logarithm of a power


class Range(NamedTuple):
    low: float
    high: float


@small
def hull(span: Range, value: float) -> Range:
    if math.isnan(span.low):
        return Range(value, value)
    return Range(value if value < span.low else span.low, value if value > span.high else span.high)


@small
def difference(a: Range, b: Range) -> Range:
    return Range(a.low - b.high, a.high - b.low)


@small
def width(span: Range) -> float:
    return span.high - span.low


@small
def least_size(span: Range) -> float:
    return max(span.low, -span.high, 0.0)


@small
def greatest_size(span: Range) -> float:
    return max(-span.low, span.high)


@small
def meets_zero(span: Range) -> bool:
    return span.low <= 0.0 <= span.high and span.low < span.high


@small
def is_branch(op: Op) -> bool:
    return Op.MOD <= op <= Op.CEIL or op in (Op.MIN, Op.MAX, Op.ATAN2)


@small
def is_smooth(op: Op) -> bool:
    """Whether it is smooth everywhere, so that a short enough interval resolves it."""
    return op in (Op.SIN, Op.COS, Op.EXP, Op.SINH, Op.COSH, Op.TANH)


@kernel
def is_resolved(op: Op, a: Range, b: Range, gap: Range) -> bool:
    """Whether the operands stay well within one smooth stretch of an operation. `gap` is the range of a - b."""
    if Op.LT <= op <= Op.NE or op in (Op.MIN, Op.MAX):
        return not meets_zero(gap)
    if op in (Op.ABS, Op.SIGN):
        return not meets_zero(a)
    if op in (Op.FLOOR, Op.CEIL):
        return not operate(op, a.low, 0.0, 0.0) < operate(op, a.high, 0.0, 0.0)
    if op == Op.MOD:
        turns = image(Op.DIV, a, b)
        return not turns.low // 1.0 < turns.high // 1.0
    if is_smooth(op):
        return not width(a) > WIDE
    if op == Op.POW:
        is_whole = b.low == b.high == b.low // 1.0 and b.low >= 0.0
        growth = greatest_size(b) * width(a) / greatest_size(a)
        growth += width(b) * abs(math.log(greatest_size(a))) if width(b) > 0.0 else 0.0
        return not growth > STEEP and (is_whole or not width(a) > 2.0 * least_size(a))
    if op == Op.ATAN2 and meets_zero(a) and b.low < 0.0:
        return False
    # The rest have a singularity, and must not move by more than twice their distance from it.
    # fmt: off
    moved = width(b) if op == Op.DIV else width(a) + width(b) if op in (Op.HYPOT, Op.ATAN2) else width(a)
    distance = (
        least_size(b) if op == Op.DIV else
        least_size(a) + least_size(b) if op in (Op.HYPOT, Op.ATAN2) else
        least_size(a) if op in (Op.SQRT, Op.LOG) else
        least_size(a) + 1.0 if op == Op.ATAN else
        1.0 - greatest_size(a) if op in (Op.ASIN, Op.ACOS) else
        0.25 * min(abs(math.cos(a.low)), abs(math.cos(a.high))) if op == Op.TAN else
        math.inf
    )
    # fmt: on
    return not (moved > 2.0 * distance and moved > 0.0)


@kernel
def image(op: Op, a: Range, b: Range) -> Range:
    """All that an operation can give. Between its turning points and jumps, the extremes lie at the operands' ends."""
    if Op.LT <= op <= Op.NE:
        return Range(0.0, 1.0)
    if (op == Op.DIV and meets_zero(b)) or (op == Op.POW and b.low < 0.0 and meets_zero(a)):
        return Range(-ENDLESS, ENDLESS)
    if op == Op.MOD:
        return Range(min(b.low, 0.0), max(b.high, 0.0))
    if op == Op.ATAN2 and meets_zero(a) and b.low < 0.0:
        return Range(-math.pi, math.pi)
    if op == Op.TAN and (a.low / math.pi + 0.5) // 1.0 < (a.high / math.pi + 0.5) // 1.0:
        return Range(-ENDLESS, ENDLESS)
    span = Range(math.nan, math.nan)
    for x in (a.low, a.high, nearest(a, 0.0), nearest(a, -1.0), nearest(a, 1.0)):  # turning points and ends of domains
        for y in (b.low, b.high, nearest(b, 0.0)):
            span = hull(span, clamp(operate(op, x, y, 0.0), -ENDLESS, ENDLESS))
    if op in (Op.SIN, Op.COS):
        crest = (a.low / math.pi - (0.5 if op == Op.SIN else 0.0)) // 1.0 + (0.5 if op == Op.SIN else 0.0)
        for turn in (crest + 1.0, crest + 2.0):
            span = hull(span, operate(op, nearest(a, math.pi * turn), 0.0, 0.0))
    return span


@small
def nearest(span: Range, value: float) -> float:
    return clamp(value, span.low, span.high)
