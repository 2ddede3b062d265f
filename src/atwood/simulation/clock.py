"""Times as the fractions that their users meant, so that three steps of 0.05 s end at 0.15 s."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError

MOST_SAMPLES = 200_000_000  # numbers in one run: 1.6 GB


@lru_cache(64)
def meant(value: float) -> Fraction:
    simple = Fraction(value).limit_denominator(10**9)
    return simple if float(simple) == value else Fraction(repr(value))


def check_samples(count: int, columns: int) -> None:
    if count * (columns + 1) > MOST_SAMPLES:
        raise InputError(f"times: {count:,} samples of {columns} measures are too many to hold; give fewer")


def sample_times(start: float, until: float, every: float, columns: int) -> NDArray[np.float64]:
    """start, start + every, ... and `until` itself as the last."""
    intervals = (until - start) / every
    if intervals * (columns + 1) > MOST_SAMPLES:
        raise InputError(f"every: {every:g} s makes {intervals:.3g} samples, too many to hold; sample less often")
    slack = 1e-9 + 4 * math.ulp(until) / every  # of an interval: a sample this near `until` is `until`, rounded
    if until > start and slack > 0.1:
        raise InputError(f"every: {every:g} s is lost in rounding at t = {until:g} s; sample less often")
    count = max(math.ceil(intervals - slack), 1) if until > start else 0
    first, gap = meant(start), meant(every)
    scale = math.lcm(first.denominator, gap.denominator)
    if scale < 2**53 / max(until, every, 1.0):  # whole numbers, so one rounding in all
        times = (float(first * scale) + float(gap * scale) * np.arange(count)) / scale
    else:
        times = start + every * np.arange(count)
    return np.append(times, until)
