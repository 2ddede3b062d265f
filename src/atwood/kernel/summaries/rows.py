"""Where an observer keeps its points."""

from atwood.kernel.declare import small
from atwood.kernel.records import NOTHING
from atwood.kernel.summaries.records import FAILED, PAST, PLACE, Observer, Summary
from atwood.kernel.world import World


@small
def row_at(observer: Observer, number: int) -> int:
    """The first cell of a row."""
    return observer.first_cell + number * observer.width


@small
def stacked(observer: Observer, depth: int) -> int:
    return row_at(observer, 2 * PAST + depth)


@small
def point(observer: Observer, number: int) -> int:
    """The row of a point, or NOTHING. The last one passed is 0, and the one under trial is 1."""
    if number > 0:
        return stacked(observer, observer.ahead - number) if number <= observer.ahead else NOTHING
    return row_at(observer, (observer.ring.head + PAST + number) % PAST) if -number < observer.ring.count else NOTHING


@small
def neighbour(w: World, observer: Observer, summary: Summary, number: int) -> int:
    """The same, if the summary has values there."""
    row = NOTHING if number > 1 and summary.nested else point(observer, number)
    return NOTHING if row != NOTHING and w.watch.points[row + FAILED] != 0.0 else row


@small
def place_of(w: World, row: int) -> float:
    return w.watch.points[row + PLACE]


@small
def cell_of(w: World, summary: Summary, instruction: int) -> int:
    """Where in a row an instruction's value is. Its noise follows."""
    return summary.slot + 2 * (instruction - w.model.formulas[summary.formula].first)


@small
def copy_cells(w: World, source: int, target: int, count: int) -> None:
    for i in range(count):
        w.watch.points[target + i] = w.watch.points[source + i]
