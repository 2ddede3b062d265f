"""What all results share: they show as tables and a plot, and save as CSV or JSON."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from atwood.base.files import as_path, save
from atwood.base.text_tables import lines_of
from atwood.figure.markup import grid
from atwood.simulation import notebook
from atwood.simulation.columns import as_text, csv_text
from atwood.simulation.plot import check_measures, plot_format

Cells = Sequence[Sequence[str]]  # a row of headings, and the rows below it

MOST_ROWS, MOST_COLUMNS = 30, 9  # that are shown of a table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    title: str
    notes: list[str]
    """What the numbers alone do not say."""

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [self._text(), "\n".join(f"note: {note}" for note in self.notes)]))

    def _repr_html_(self) -> str:
        return self._page(notebook.plot(lambda: self._picture("png")))

    def _page(self, *more: str) -> str:
        tables = (grid(*shortened(cells)) for cells in self._tables())
        return notebook.page([f"note: {note}" for note in self.notes], *tables, *more)

    def csv(self) -> str:
        """One header row, then numbers in SI that read back exactly."""
        header, *rows = self._records()
        return csv_text(header, ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows))

    def to_dict(self) -> dict[str, Any]:
        """Its members as JSON's types. A number that is not finite is None, and a complex one is a pair."""
        return {each.name: plain(getattr(self, each.name)) for each in fields(self) if not each.name.startswith("_")}

    def json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False) + "\n"

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        save(as_path(path), self.csv().encode())

    def save_json(self, path: str | os.PathLike[str]) -> None:
        save(as_path(path), self.json().encode())

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG or SVG. It needs matplotlib."""
        file = as_path(path)
        save(file, self._picture(plot_format(file)))

    def _picture(self, kind: str) -> bytes:
        check_measures(1)
        return self._plotted(kind)

    def _text(self) -> str:
        return "\n\n".join(map(as_lines, self._tables()))

    def _tables(self) -> list[Cells]:
        raise NotImplementedError

    def _records(self) -> list[list[Any]]:
        raise NotImplementedError

    def _plotted(self, kind: str) -> bytes:
        raise NotImplementedError


def shortened(cells: Cells) -> Cells:
    """CSV and JSON have the rest."""
    rows = [[*row[:MOST_COLUMNS], *["…"] * (len(row) > MOST_COLUMNS)] for row in cells[: 1 + MOST_ROWS]]
    more = len(cells) - len(rows)
    return [*rows, [f"{more} more", *["…"] * (len(rows[0]) - 1)]] if more else rows


def as_lines(cells: Cells) -> str:
    return "\n".join(lines_of(list(zip(*shortened(cells), strict=True)), words=1))


def listing(names: Sequence[str], most: int = 6) -> str:
    *first, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f"{', '.join(first)} and {last}" if first else last


def plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, complex):
        return [value.real, value.imag]
    return None if isinstance(value, float) and not math.isfinite(value) else value
