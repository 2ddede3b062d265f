"""Results as named columns of numbers, with their CSV and their plain text table."""

import csv
import io
import math
import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.base.files import as_path, save
from atwood.base.optional import need
from atwood.base.rounding import DIGITS, numbers
from atwood.base.text_tables import lines_of
from atwood.schema.fields import shown
from atwood.schema.problems import choices

if TYPE_CHECKING:
    import pandas

ROWS_AT_ONCE = 10_000  # as Python's floats they take four times the room
MOST_ROWS = 101
ROWS_AT_EACH_END = 15  # of a longer table


class UnknownColumn(InputError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False, repr=False)
class Columns(Mapping[str, NDArray[np.float64]]):
    _columns: Mapping[str, NDArray[np.float64]]
    title: str
    units: Mapping[str, str]

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        if name not in self._columns:
            kind = type(self).__name__.lower()
            raise UnknownColumn(f"{shown(name)} was not measured in this {kind}; {choices(str(name), self._columns)}")
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def csv(self) -> str:
        """One header row, then numbers that read back exactly. What has no value is left blank."""
        has_blanks = any(np.isnan(column).any() for column in self.values())
        return csv_text(headings(self), map(blanked, rows_of(self)) if has_blanks else rows_of(self))

    def to_pandas(self) -> "pandas.DataFrame":
        """A copy with the same columns, in SI. Their units are in its `attrs["units"]`."""
        need("pandas", "to_pandas")
        import pandas

        frame = pandas.DataFrame(dict(self), copy=True)
        frame.attrs["units"] = dict(self.units)
        return frame

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        save(as_path(path), self.csv().encode())


def headings(columns: Columns) -> list[str]:
    return [f"{' '.join(name.split())} [{columns.units[name] or 1}]" for name in columns]


def distinct(values: Sequence[float]) -> list[str]:
    """With enough digits to tell them apart."""
    spellings = (numbers(values, digits) for digits in range(DIGITS, 13))
    return next((cells for cells in spellings if len(set(cells)) == len(set(values))), list(map(repr, values)))


def table_of(result: Columns, given: int, failed: Container[int] = (), saver: str = "--csv") -> str:
    """The first columns are `given`, and the rest measured. NaN is a row that `failed`, or has no value yet.

    A cell is never cut or wrapped to fit the terminal: that could misstate a number.
    """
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
        lines.insert(2 + edge, f"... {count - len(rows)} more rows; {saver} writes them all")
    return "\n".join(lines) + "\n"


def rows_of(columns: Columns) -> Iterator[tuple[float, ...]]:
    for first in range(0, len(next(iter(columns.values()))), ROWS_AT_ONCE):
        yield from zip(*(column[first : first + ROWS_AT_ONCE].tolist() for column in columns.values()), strict=True)


def blanked(row: Iterable[float]) -> list[float | str]:
    return ["" if math.isnan(value) else value for value in row]


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts with one of these; the apostrophe keeps it text. In much of the world
    it takes a semicolon for the start of a cell."""
    return re.sub(r"(^|;)(?=[-=+@])", r"\1'", cell)


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(rows)
    return text.getvalue()
