"""Adds the stretch from the last point to the next to each summary, and says whether it is too long for that."""

import math
from enum import IntEnum

from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import TINY
from atwood.kernel.records import NOTHING
from atwood.kernel.report import fail, time_at
from atwood.kernel.summaries.instants import is_near_impact
from atwood.kernel.summaries.interpolation import crest_of, interpolate, mean_of, value_and_slope
from atwood.kernel.summaries.reading import is_unresolved, work_out
from atwood.kernel.summaries.records import BRACKET, Accumulator, Observer, Summary, SummaryKind
from atwood.kernel.summaries.rows import cell_of, neighbour, place_of, point
from atwood.kernel.world import Status, World

LOOSER = 10.0  # than the world's tolerance: the measured error is that of a lower order than the one taken
APPROXIMATE = 1e-4  # the tolerance where the steps themselves are no better
JUMP = 4.0 * BRACKET  # of the scan's span: an integral's operand that changes within this has jumped,
JUMP_AREA = 10.0  # if the doubt that this leaves is within so many tolerances of the integral's area
SPIKE = 10.0  # times an operand's mean size: a higher peak does not loosen its integral
FINEST = 1e-12
VISIBLE = 1e-3  # of an operand's range
NOISES = 100.0  # of an operand: differences magnify it
PROMINENT = 100.0  # times the error that is allowed: a lesser ripple has no maximum


class Need(IntEnum):
    NOTHING = 0
    ACCURACY = 1  # an operand is not known well enough between the two points
    LOCATION = 2  # a condition changes between them, or may


@kernel
def accumulate(w: World, observer: Observer) -> Need:
    """Set each summary's `next` and `due`. If there is no last point, start from the next."""
    need, observer.advanced = Need.NOTHING, False
    for number in range(observer.first, observer.end):
        summary = w.watch.summaries[number]
        summary.next, summary.due = summary.last, False
        if summary.active and not (summary.kind == SummaryKind.FIRST and summary.last.extent > 0.0):
            if summary.nested:
                work_out(w, summary, point(observer, 1))
            need = max(need, add_stretch(w, observer, summary))
    return need


@kernel
def add_stretch(w: World, observer: Observer, summary: Summary) -> Need:
    points, formula, total = w.watch.points, w.model.formulas[summary.formula], summary.next
    root, last, new = w.model.tape[formula.end - 1], point(observer, 0), point(observer, 1)
    condition, cell = points[new + cell_of(w, summary, root.a)], cell_of(w, summary, root.b)
    held, total.holds, operand = total.holds, condition != 0.0, points[new + cell]
    locates = last != NOTHING and (
        held != total.holds or observer.ring.count + observer.ahead < 3
        or is_unresolved(w, observer, summary, formula.first, root.a + 1)
    )  # fmt: skip
    need = Need.LOCATION if locates else Need.NOTHING
    if summary.kind >= SummaryKind.STOP:
        summary.due = total.holds != held if summary.kind == SummaryKind.SWITCH else total.holds and not held
        total.extent = 1.0 if total.holds else 0.0
    elif math.isnan(condition) or (total.holds and not math.isfinite(operand)):
        if last == NOTHING or place_of(w, new) - place_of(w, last) > BRACKET:  # or it may lie just past a stop
            total.value, total.extent = math.nan, 1.0  # which is a fault for whatever reads it
    elif summary.kind == SummaryKind.FIRST:
        total.value, total.extent = (operand, 1.0) if total.holds else (0.0, 0.0)
    elif summary.kind >= SummaryKind.DRIFT:
        drifts = observer.approximate or (observer.undetermined and not observer.eventful)
        if last != NOTHING and drifts == (summary.kind == SummaryKind.DRIFT):
            is_impact = place_of(w, new) - place_of(w, last) <= JUMP and is_near_impact(w, place_of(w, new))
            counts = drifts or (observer.eventful and not is_impact)
            total.value += operand - points[last + cell] if counts else 0.0
    elif total.holds and math.isfinite(total.value) and not follow_operand(w, observer, summary, cell, held):
        return Need.LOCATION if locates else Need.ACCURACY
    return need


@kernel
def follow_operand(w: World, observer: Observer, summary: Summary, cell: int, held: bool) -> bool:
    """Add to an integral, a highest value or a period. False: a point between the two would improve it."""
    points, total, curve = w.watch.points, summary.next, w.watch.polynomial
    last, new = point(observer, 0), point(observer, 1)
    operand, is_new = points[new + cell], total.extent == 0.0 and total.maxima == 0 and not held
    total.low, total.high = (operand, operand) if is_new else (min(total.low, operand), max(total.high, operand))
    tolerance = APPROXIMATE if observer.approximate else max(LOOSER * w.model.tolerance, FINEST)
    scale = total.high - total.low
    if summary.kind == SummaryKind.INTEGRAL:
        height = max(abs(operand), abs(points[last + cell])) if last != NOTHING and held else abs(operand)
        usual = total.area / total.extent if total.extent > 0.0 else 0.0
        scale = min(max(-total.low, total.high), SPIKE * max(height, usual))
    allowed = tolerance * scale + NOISES * points[new + cell + 1]
    error, length, crest = 0.0, 0.0, float(NOTHING)
    if last != NOTHING and held and math.isfinite(points[last + cell]):
        formula = w.model.formulas[summary.formula]
        error, length = interpolate(w, observer, summary, cell, allowed), place_of(w, new) - place_of(w, last)
        if is_unresolved(w, observer, summary, w.model.tape[formula.end - 1].a + 1, formula.end):
            error, curve.count = math.inf, 2
        observer.advanced = observer.advanced or abs(curve.coefficients[1]) > max(VISIBLE * scale, allowed)
        crest = crest_of(curve) if error <= allowed and summary.kind != SummaryKind.INTEGRAL else NOTHING
    if summary.kind == SummaryKind.INTEGRAL:
        if length == 0.0:
            return True
        time = length * w.model.substep
        part = mean_of(curve) * time
        total.value, total.area, total.extent = total.value + part, total.area + abs(part), total.extent + time
        if error <= allowed:
            return True
        # The errors of short stretches partly cancel, so each may be larger. A jump is left in one that hardly counts.
        area, before = summary.last.area + area_ahead(w, observer, summary, cell) + TINY, points[last + cell]
        share = max(length / observer.span, max(abs(before), abs(operand)) * time / area)
        return error * math.sqrt(min(share, 1.0)) <= allowed or (
            length <= JUMP * observer.span and abs(operand - before) * time <= JUMP_AREA * tolerance * area
        )
    if not held:
        total.rising, total.turn = False, operand
    prominence = max(PROMINENT * allowed, math.sqrt(tolerance) * scale)  # the times of lower maxima are inexact
    for place in (crest, 1.0):
        if place != NOTHING:
            value = operand if place == 1.0 else value_and_slope(curve, place)[0]
            if summary.kind == SummaryKind.HIGHEST:
                total.value, total.extent = max(total.value, value) if total.extent > 0.0 else value, 1.0
            else:
                time = time_at(w, place_of(w, new) - (1.0 - place) * length)
                count_maxima(total, value, time, 0.0 if place < 1.0 else points[new + cell + 1], prominence)
    if summary.kind == SummaryKind.HIGHEST and length > 0.0:  # far below its record it does not matter
        return error <= allowed or max(operand, points[last + cell]) + 16.0 * error < summary.last.value
    return error <= allowed


@kernel
def area_ahead(w: World, observer: Observer, summary: Summary, cell: int) -> float:
    """The least that the points ahead promise to add to an integral's area."""
    area, near = 0.0, point(observer, 1)
    for number in range(2, observer.ahead + 1):
        far = neighbour(w, observer, summary, number)
        if far == NOTHING:
            break
        least = min(abs(w.watch.points[near + cell]), abs(w.watch.points[far + cell]))
        area, near = area + (least * (place_of(w, far) - place_of(w, near)) if math.isfinite(least) else 0.0), far
    return area * w.model.substep


@small
def count_maxima(total: Accumulator, value: float, time: float, noise: float, prominence: float) -> None:
    """A maximum counts once the operand has fallen clearly below it."""
    if not total.rising:
        total.rising, total.turn = value > total.turn + prominence, min(total.turn, value)
    if total.rising and value > total.turn + noise:
        total.turn, total.turn_time = value, time
    elif total.rising and value < total.turn - prominence:
        total.first_time = total.first_time if total.maxima > 0 else total.turn_time
        total.value, total.extent = total.turn_time - total.first_time, total.maxima
        total.rising, total.turn, total.maxima = False, value, total.maxima + 1


@kernel
def is_due(w: World, observer: Observer) -> bool:
    """Whether the point just passed has an event. A condition that has no value there is a fault."""
    due = False
    for number in range(observer.first, observer.end if observer.ends_steps else 0):
        summary = w.watch.summaries[number]
        if summary.active and summary.kind >= SummaryKind.STOP:
            root = w.model.tape[w.model.formulas[summary.formula].end - 1]
            if math.isnan(w.watch.points[point(observer, 0) + cell_of(w, summary, root.a)]):
                fail(w, Status.BAD_FORMULA, summary.formula, NOTHING)
            due = due or summary.due
    return due
