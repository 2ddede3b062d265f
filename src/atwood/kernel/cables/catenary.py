"""How far the centre of a slack span's mass can lie below the middle of its chord: as far as a catenary's does."""

import math
from typing import NamedTuple

from atwood.kernel.declare import kernel, small
from atwood.kernel.vectors import Vec, direction, dot, left, length, scaled

# A catenary's tension is infinite at no slack, where a span is taken to be straight. So below this much slack, as a
# share of the cable's size, its depth fades into that of a fold. The fold's share is e^(-u), with u = FADED at that
# slack. It has no corner in any derivative, which a step's measured error would overlook.
MIN_SAG, FADED = 1e-6, 24.0
LEVEL = 0.02  # the sine of the least slope that a fold has: a level span stays straight above 1% of its weight
SHORTEST_LEVER = 1e-6  # of the cable's size: a span that is shorter cannot be turned


class Depth(NamedTuple):
    value: float
    by_chord: Vec  # its derivatives
    by_slack: float


@kernel
def catenary_parameter(excess: float) -> float:
    """The k at which sinh(k) / k = 1 + excess, by Newton's method on the logarithms."""
    if excess < 1e-6:
        return math.sqrt(6.0 * excess) * (1.0 - 0.15 * excess)
    goal = math.log1p(excess)
    k = goal + math.log1p(math.sqrt(6.0 * goal) + 2.0 * goal)  # within half a per cent
    for _ in range(4):
        rise = -math.expm1(-2.0 * k)  # sinh(k) = e^k · rise / 2
        change = (k + math.log(0.5 * rise / k) - goal) / (2.0 / rise - 1.0 - 1.0 / k)
        k -= change
        if abs(change) < 1e-7 * k:
            break
    return k


# A catenary of length L, between ends X across and Y apart in height, has
#   sinh(k) / k = √(L² - Y²) / X,   a = X / 2k,   M = (L² - Y²) coth(k) / 4 - a X / 2,
# where M is L times the depth. ∂M/∂X = -a, ∂M/∂Y = -Y coth(k) / 2, ∂M/∂L = L coth(k) / 2.
@small
def catenary_depth(chord: Vec, slack: float, down: Vec) -> Depth:
    span, fall, across = length(chord), dot(down, chord), dot(left(down), chord)
    whole, spare = span + slack, slack * (2.0 * span + slack)
    square, a, coth = across * across + spare, 0.0, 1.0
    if across * across > 1e-24 * square:
        k = catenary_parameter(spare / (abs(across) * (math.sqrt(square) + abs(across))))
        a, coth = 0.5 * across / k, 1.0 / math.tanh(k)
    depth = (0.25 * square * coth - 0.5 * a * across) / whole
    by_length = 0.5 * coth - depth / whole
    by_ends = scaled(down * complex(0.5 * fall * coth, a), 1.0 / whole)
    return Depth(depth, scaled(direction(chord), by_length) - by_ends, by_length)


@small
def fold_depth(chord: Vec, slack: float, down: Vec, size: float) -> Depth:
    """Slack that lies along the chord, beyond its lower end. It starts to form just when that end's tension is zero."""
    whole = max(length(chord) + slack, SHORTEST_LEVER * size)
    sine, steepness = dot(down, chord) / whole, 1.0 - LEVEL * LEVEL
    slope = 0.5 * math.sqrt(steepness * sine * sine + LEVEL * LEVEL)
    by_fall = 0.25 * steepness * sine * slack / (slope * whole)
    return Depth(slope * slack, scaled(down - scaled(direction(chord), sine), by_fall), slope - by_fall * sine)


@kernel
def depth_of(chord: Vec, slack: float, down: Vec, size: float) -> Depth:
    """`down` is a unit vector, or zero without gravity. The depth then only stands for the slack."""
    if down == 0j:
        return Depth(0.5 * slack, 0j, 0.5)
    x = slack / (MIN_SAG * size)
    u = FADED * x * x * math.sqrt(max(x, 0.0))
    if u > 2.0 * FADED:
        return catenary_depth(chord, slack, down)
    fold = fold_depth(chord, slack, down, size)
    if x < 1e-8:
        return fold
    hung, blend = catenary_depth(chord, slack, down), -math.expm1(-u)
    slope = 2.5 * u * math.exp(-u) / slack
    return Depth(
        fold.value + blend * (hung.value - fold.value),
        fold.by_chord + scaled(hung.by_chord - fold.by_chord, blend),
        fold.by_slack + blend * (hung.by_slack - fold.by_slack) + slope * (hung.value - fold.value),
    )
