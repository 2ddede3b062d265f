"""Reads the summaries' formulas at a point, and finds what may have happened unseen between two points."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.instructions import Op
from atwood.kernel.interpolants import first_corner, stray_of
from atwood.kernel.noise import STALE, band_gain, carry_noise, noise_of
from atwood.kernel.observation import find_forces
from atwood.kernel.ranges import Range, is_resolved
from atwood.kernel.records import NOTHING
from atwood.kernel.stability import has_dependent_rows
from atwood.kernel.summaries.instants import is_near_impact
from atwood.kernel.summaries.records import FAILED, PLACE, Observer, Summary, SummaryKind
from atwood.kernel.summaries.rows import cell_of, neighbour, place_of, point
from atwood.kernel.tape import compute, look_up
from atwood.kernel.world import Status, World

WINDOW = 8.0  # times the noise: how near two sides must be to be equal, so that a search for a crossing ends there
FADED = 40.0  # an exponential that has fallen by so many powers hides nothing


@kernel
def read_point(w: World, observer: Observer, row: int, place: float) -> None:
    """Fill a row from the present state, which is so far into the macro step."""
    points, at_impact, w.watch.sizes.island = w.watch.points, is_near_impact(w, place), STALE
    gain = 1.0
    for i in range(len(w.model.switches)):  # two values that a switch may hold together are equal within its band
        gain = band_gain(w) if w.model.switches[i].may_slide else gain
    if observer.reads_forces and w.io.status == Status.DONE:
        find_forces(w, False)
    points[row + PLACE], points[row + FAILED] = place, 0.0 if w.io.status == Status.DONE else 1.0
    for number in range(observer.first, observer.end if w.io.status == Status.DONE else 0):
        summary = w.watch.summaries[number]
        formula = w.model.formulas[summary.formula]
        for i in range(w.scratch.island_count if summary.kind == SummaryKind.DRIFT else 0):
            island = w.scratch.islands[i]
            observer.undetermined = observer.undetermined or (island.slides and has_dependent_rows(w, island))
        for i in range(formula.first, formula.end):
            step, cell = w.model.tape[i], row + cell_of(w, summary, i)
            if step.op < Op.ADD:
                points[cell] = step.value if step.op == Op.CONSTANT else look_up(w, step)
                points[cell + 1] = gain * noise_of(w, step, points[cell], at_impact)
        work_out(w, summary, row)


@kernel
def work_out(w: World, summary: Summary, row: int) -> None:
    """Work out a row's operations from its leaves and from the summaries under trial, each with its noise."""
    points, formula = w.watch.points, w.model.formulas[summary.formula]
    for i in range(formula.first, formula.end):
        step, cell = w.model.tape[i], row + cell_of(w, summary, i)
        if step.op == Op.SUMMARY or step.op == Op.EXTENT:
            inner = w.watch.summaries[step.a].next
            points[cell] = inner.value if step.op == Op.SUMMARY else inner.extent
        if step.op < Op.ADD:
            continue
        first, second = row + cell_of(w, summary, step.a), row + cell_of(w, summary, step.b)
        third = row + cell_of(w, summary, step.c)
        a, b, c = points[first], points[second], points[third]
        may_touch = step.op in (Op.LE, Op.GE) and is_near_impact(w, place_of(w, row))
        window = WINDOW if may_touch or step.op in (Op.EQ, Op.NE) else 1.0
        if Op.LT <= step.op <= Op.NE and abs(a - b) <= window * (points[first + 1] + points[second + 1]):
            a = b
        elif step.op == Op.SIGN and abs(a) <= points[first + 1]:
            a = 0.0
        points[cell] = compute(w, step.op, a, b, c)
        points[cell + 1] = carry_noise(
            w, step.op, (a, b, c), (points[first + 1], points[second + 1], points[third + 1])
        )


@kernel
def range_between(w: World, observer: Observer, summary: Summary, cell: int, other: int) -> Range:
    """What a value, less any other, may come to between the last point and the next, beyond its noise.

    It strays from its two ends by no more than it strays from the straight line on either side.
    """
    points, last, new, margin = w.watch.points, point(observer, 0), point(observer, 1), math.inf
    start, end = difference(w, last, cell, other), difference(w, new, cell, other)
    slope = (end - start) / (place_of(w, new) - place_of(w, last))
    for near, far in ((last, neighbour(w, observer, summary, -1)), (new, neighbour(w, observer, summary, 2))):
        if far != NOTHING:
            beside = difference(w, far, cell, other) - difference(w, near, cell, other)
            stray = abs(slope - beside / (place_of(w, far) - place_of(w, near))) * (
                place_of(w, new) - place_of(w, last)
            )
            margin = stray if stray < margin else margin
    noise = points[new + cell + 1] + (points[new + other + 1] if other != NOTHING else 0.0)
    low, high = min(start, end) - margin + 4.0 * noise, max(start, end) + margin - 4.0 * noise
    return Range(low, high) if low < high and margin < math.inf else Range(end, end)


@small
def difference(w: World, row: int, cell: int, other: int) -> float:
    return w.watch.points[row + cell] - (w.watch.points[row + other] if other != NOTHING else 0.0)


@kernel
def is_unresolved(w: World, observer: Observer, summary: Summary, first: int, end: int) -> bool:
    """Whether any of these instructions switches between the last point and the next, or may hide a pulse there."""
    last, new = point(observer, 0), point(observer, 1)
    for i in range(first, end):
        step, cell = w.model.tape[i], cell_of(w, summary, i)
        if step.op <= Op.MUL or step.op == Op.NEG or Op.AND <= step.op <= Op.SELECT or step.op == Op.TABLE:
            continue
        before, after = w.watch.points[last + cell], w.watch.points[new + cell]
        if not (math.isfinite(before) and math.isfinite(after)):
            continue
        if (Op.LT <= step.op <= Op.NE or step.op == Op.SIGN) and before != after:
            return True
        a, b = cell_of(w, summary, step.a), cell_of(w, summary, step.b)
        span = range_between(w, observer, summary, a, NOTHING)
        if (step.op == Op.EXP and span.high < -FADED) or (step.op == Op.TANH and max(span.low, -span.high) > FADED):
            continue
        if not is_resolved(
            step.op,
            span,
            range_between(w, observer, summary, b, NOTHING),
            range_between(w, observer, summary, a, b),
        ):
            return True
    return False


@kernel
def corner_between(w: World, observer: Observer) -> float:
    """The place between the last point and the next at which a table has a corner that shows, or NOTHING."""
    points, last, new = w.watch.points, point(observer, 0), point(observer, 1)
    for number in range(observer.first, observer.end if len(w.model.interpolants) > 0 else 0):
        summary = w.watch.summaries[number]
        formula = w.model.formulas[summary.formula]
        for i in range(formula.first, formula.end if summary.active else 0):
            step = w.model.tape[i]
            if step.op == Op.TABLE:
                a, table = cell_of(w, summary, step.a), w.model.interpolants[int(w.model.tape[step.b].value)]
                start, end, order = points[last + a], points[new + a], int(w.model.tape[step.c].value)
                stray = stray_of(w, table, order, min(start, end), max(start, end), 0.5 * (start + end))
                share = first_corner(w, table, start, end)
                if share > 0.0 and stray > w.model.tolerance * table.height + points[new + cell_of(w, summary, i) + 1]:
                    return place_of(w, last) + share * (place_of(w, new) - place_of(w, last))
    return NOTHING
