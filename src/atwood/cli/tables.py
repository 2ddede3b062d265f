"""Results as plain text tables. A cell is never cut or wrapped to fit the terminal: that could misstate a number."""

import math
from collections.abc import Container, Sequence

import numpy as np

from atwood.base.rounding import DIGITS, numbers, round_up
from atwood.base.text_tables import lines_of
from atwood.simulation.columns import Columns, headings
from atwood.simulation.free_bodies import FreeBody, balance_of
from atwood.simulation.run import Run

MOST_ROWS = 101
ROWS_AT_EACH_END = 15  # of a longer table


def distinct(values: Sequence[float]) -> list[str]:
    """With enough digits to tell them apart."""
    spellings = (numbers(values, digits) for digits in range(DIGITS, 13))
    return next((cells for cells in spellings if len(set(cells)) == len(set(values))), list(map(repr, values)))


def table_of(result: Columns, given: int, failed: Container[int] = ()) -> str:
    """The first columns are `given`, and the rest measured. NaN is a row that `failed`, or has no value yet."""
    columns, edge = list(result.values()), ROWS_AT_EACH_END
    count = len(columns[0])
    rows = list(range(count)) if count <= MOST_ROWS else [*range(edge), *range(count - edge, count)]
    cells = [distinct(column[rows].tolist()) for column in columns[:given]]
    for column in columns[given:]:
        known = np.nan_to_num(column)
        spelt = numbers(known[rows].tolist(), scale=float(abs(known).max()))
        blanks = {row: "failed" if row in failed else "none" for row in rows if math.isnan(column[row])}
        cells.append([blanks.get(row, cell) for row, cell in zip(rows, spelt, strict=True)])
    lines = lines_of([[heading, *column] for heading, column in zip(headings(result), cells, strict=True)])
    if count > len(rows):
        lines.insert(2 + edge, f"... {count - len(rows)} more rows; --csv writes them all")
    return "\n".join(lines) + "\n"


def rounded_up(bound: float) -> str:
    return "none" if math.isnan(bound) else f"{round_up(bound):g}" if 0 < bound < math.inf else f"{bound:g}"


def errors_table(run: Run) -> str:
    """The bounds of a run that was checked."""
    last, worst = (
        [rounded_up(np.fmax.reduce(each[span])) for each in run.errors.values()]
        for span in (slice(-1, None), slice(None))
    )
    columns = ["error of", *headings(run)[1:]], ["at the end", *last], ["at most", *worst]
    return "\n".join(lines_of(columns, words=1)) + "\n"


def forces_table(diagram: FreeBody) -> str:
    caption, columns, remarks = balance_of(diagram)
    lines = lines_of(columns, words=2)
    lines.insert(2 + len(diagram.forces), lines[1])
    return "\n\n".join([caption, "\n".join(lines), *remarks]) + "\n"
