"""A polynomial for an operand between the last point and the next, with a measure of its error.

Nodes are added one by one, each from the side where the divided difference is smaller, so that they keep clear of a
jump or a corner nearby (the essentially non-oscillatory rule of Harten, Engquist, Osher and Chakravarthy). In smooth
motion they are the ends of earlier macro steps, and cost no side trip.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.summaries.records import PAST, NewtonForm, Observer, Summary
from atwood.kernel.summaries.rows import neighbour, place_of, point
from atwood.kernel.world import World

AMPLE = 1e-3  # of the error that is allowed: more nodes are not worth their time
GROWTH = 2.0  # of a term over the two before it
GAUSS = ((0.4305681557970263, 0.17392742256872692), (0.16999052179242813, 0.32607257743127305))


@kernel
def interpolate(w: World, observer: Observer, summary: Summary, cell: int, allowed: float) -> float:
    """Set the watch's polynomial, and return the larger of its last two terms at the middle."""
    curve, points, last, new = w.watch.polynomial, w.watch.points, point(observer, 0), point(observer, 1)
    start, length = place_of(w, last), place_of(w, new) - place_of(w, last)
    curve.nodes[0], curve.coefficients[0] = 0.0, points[last + cell]
    curve.nodes[1], curve.coefficients[1] = 1.0, points[new + cell] - points[last + cell]
    curve.count, before, after, error = 2, -1, 2, math.inf
    product, earlier, term, weight, reach = -0.25, 0.0, abs(curve.coefficients[1]), 1.0, 0.0
    for count in range(2, PAST + 1):
        chosen, coefficient = 0, math.inf
        for number in (before, after):
            row = neighbour(w, observer, summary, number)
            if row != NOTHING:
                node, divided = (place_of(w, row) - start) / length, points[row + cell]
                for k in range(count):
                    divided = (divided - curve.coefficients[k]) / (node - curve.nodes[k])
                if abs(divided) < abs(coefficient):
                    chosen, coefficient, curve.nodes[count] = number, divided, node
        if chosen == 0:
            break
        before, after = before - (chosen < 0), after + (chosen > 0)
        # From far off a jump looks like a steep line, so a node counts by how much further it is than an even one.
        weight = max(weight, (abs(curve.nodes[count] - 0.5) - 0.5) / (count - 1))
        bound = GROWTH * max(earlier, term) + AMPLE * allowed
        earlier, term = term, weight * abs(coefficient * product)
        if count > 2 and term > bound:  # it has met a pulse, and later terms would not show that
            break
        curve.coefficients[count], product = coefficient, product * (0.5 - curve.nodes[count])
        reach = max(reach, abs(curve.nodes[count] - 0.5) - 0.5)
        if max(earlier, term) < error and reach > 0.25:  # nodes that hug its ends say nothing of its middle
            curve.count, error = count + 1, max(earlier, term)
        if error <= AMPLE * allowed:
            break
    if error > allowed + GROWTH * abs(curve.coefficients[1]):  # if it has to stand, a line is safer
        curve.count = 2
    return error


@small
def value_and_slope(curve: NewtonForm, x: float) -> tuple[float, float]:
    value, slope = curve.coefficients[curve.count - 1], 0.0
    for k in range(curve.count - 2, -1, -1):
        value, slope = curve.coefficients[k] + (x - curve.nodes[k]) * value, value + (x - curve.nodes[k]) * slope
    return value, slope


@small
def mean_of(curve: NewtonForm) -> float:
    """By Gauss's rule of four points, which is exact for it."""
    total = 0.0
    for offset, weight in GAUSS:
        total += weight * (value_and_slope(curve, 0.5 - offset)[0] + value_and_slope(curve, 0.5 + offset)[0])
    return total


@kernel
def crest_of(curve: NewtonForm) -> float:
    """Where between 0 and 1 it has a maximum, or NOTHING."""
    for quarter in range(4):
        low, high = 0.25 * quarter, 0.25 * (quarter + 1)
        if value_and_slope(curve, low)[1] > 0.0 >= value_and_slope(curve, high)[1]:
            for _ in range(48):
                middle = 0.5 * (low + high)
                low, high = (middle, high) if value_and_slope(curve, middle)[1] > 0.0 else (low, middle)
            return low
    return NOTHING
