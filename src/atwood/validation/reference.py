"""Numerical methods for the laws that have no closed form. They share no code with the engine."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from atwood.validation.lab import Series

Rates = Callable[..., Sequence[float]]
Function = Callable[[Any], Any]

PRECISION = 1e-13
MOST_HALVINGS = 12
NODES, WEIGHTS = np.polynomial.legendre.leggauss(80)


def integrate(rates: Rates, start: Sequence[float], times: Series) -> Series:
    """Solve y' = rates(t, *y) from `start` at `times[0]`. Returns a series for each part of y."""
    states = [np.array(start, dtype=float)]
    for begin, end in pairwise(times.tolist()):
        states.append(_extrapolate(rates, states[-1], begin, end, MOST_HALVINGS))
    return np.array(states).T


def _extrapolate(rates: Rates, state: Series, begin: float, end: float, halvings: int) -> Series:
    """Gragg, Bulirsch and Stoer: the midpoint rule errs in even powers of its step, which are removed one by one."""
    row: list[Series] = []
    for level in range(1, 8):
        above, row = row, [_midpoints(rates, state, begin, end, 2 * level)]
        for back, coarser in enumerate(above, 1):
            row.append(row[-1] + (row[-1] - coarser) / ((level / (level - back)) ** 2 - 1))
        if level > 2 and np.abs(row[-1] - row[-2]).max() <= PRECISION * np.abs(row[-1]).max():
            return row[-1]
    if not halvings:
        raise ArithmeticError(f"the reference integration does not converge at t = {begin:g}")
    middle = (begin + end) / 2
    return _extrapolate(rates, _extrapolate(rates, state, begin, middle, halvings - 1), middle, end, halvings - 1)


def _midpoints(rates: Rates, state: Series, begin: float, end: float, count: int) -> Series:
    step = (end - begin) / count
    before: Series = state
    now: Series = state + step * np.array(rates(begin, *state.tolist()))
    for index in range(1, count):
        before, now = now, before + 2 * step * np.array(rates(begin + index * step, *now.tolist()))
    return now


def quadrature(function: Function, low: float, high: float) -> float:
    """The integral of a smooth function, by Gauss and Legendre."""
    half = (high - low) / 2
    return float(half * WEIGHTS @ function(low + half * (NODES + 1)))


def root(function: Function, low: float, high: float) -> float:
    """Where a function changes sign, to the last bit."""
    rising = function(low) < 0
    if rising == (function(high) < 0):
        raise ArithmeticError(f"the function has one sign at both {low:g} and {high:g}")
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if (function(middle) < 0) == rising else (low, middle)
    return middle


def slope(function: Function, x: Series, step: float = 0.003) -> Any:
    """The derivative of a function that varies on a scale of about 1, by differences of sixth order."""
    near, middle, far = (function(x + k * step) - function(x - k * step) for k in (1, 2, 3))
    return (45 * near - 9 * middle + far) / (60 * step)
