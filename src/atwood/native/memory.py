"""The memory that the kernel works on: one `World` record, and the NumPy arrays that its tables point at."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.world import Status, World
from atwood.native.layout import dtype_of, field_of, fields_of, is_table, item_hint
from atwood.native.machine import compiled

FULL = Status.FULL.value  # a member is slow to look up
COPIES = ("saved", "kept")
CACHE_LINE = 64  # bytes


def tables_of_world() -> Iterator[tuple[str, np.dtype[Any], int]]:
    """Each table's name, its item, and its place among the world's words. A copy's name is like `saved.bodies`."""
    for part, record in fields_of(World).items():
        for name, hint in fields_of(record).items():
            if is_table(hint):
                place = field_of(dtype_of(World), f"{part}.{name}")[0] // 8
                yield f"{part}.{name}" if part in COPIES else name, dtype_of(item_hint(hint)), place


ITEMS = {name: item for name, item, _ in tables_of_world()}
PLACES = {name: place for name, _, place in tables_of_world()}
EMPTY = {name: np.zeros(0, item) for name, item in ITEMS.items()}


def aligned_zeros(length: int, item: np.dtype[Any]) -> NDArray[Any]:
    """They start on a cache line, so that no vector in them lies across two."""
    raw = np.zeros(length * item.itemsize + CACHE_LINE, np.uint8)
    return np.frombuffer(raw.data, item, length, -raw.ctypes.data % CACHE_LINE)


class Memory:
    def __init__(self) -> None:
        self._header = np.zeros(1, dtype_of(World))
        self.address = self._header.ctypes.data
        self.bytes = self._header.view(np.uint8).data
        self.words = self.bytes.cast("q")  # the world again, for what is read or set too often to go through NumPy
        self._tables = dict(EMPTY)
        self.model, self.io, self.scratch = (self._header[0][part] for part in ("model", "io", "scratch"))
        self.watch = self._header[0]["watch"]
        self.progress = self._header[0]["state"]["progress"]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._tables[name]

    def __setitem__(self, name: str, table: Any) -> None:
        """A table of the state gets copies of the same length."""
        self._point(name, table)
        if f"saved.{name}" in ITEMS:
            self.resize(f"saved.{name}", len(table))
            self._point(f"kept.{name}", np.zeros(len(table), ITEMS[name]))

    def _point(self, name: str, table: Any) -> None:
        array = self._tables[name] = np.ascontiguousarray(table, ITEMS[name])
        self.words[PLACES[name]], self.words[PLACES[name] + 1] = array.ctypes.data, len(array)

    def resize(self, name: str, length: int) -> NDArray[Any]:
        """Give a table a new length, keeping what it holds. New items are zero."""
        old, new = self[name], aligned_zeros(length, ITEMS[name])
        new[: len(old)].view(np.uint8)[:] = old[:length].view(np.uint8)  # NumPy would copy a record field by field
        self[name] = new
        return new

    def copy(self, shortened: str) -> "Memory":
        """One table keeps only its first item."""
        other = Memory()
        other._header[:] = self._header
        for name, table in self._tables.items():
            is_stale = name.startswith("kept.")  # it lasts only within a call
            other._point(
                name,
                np.zeros(len(table), table.dtype) if is_stale else table[: 1 if name == shortened else None].copy(),
            )
        return other

    def call(self, entry: Callable[..., Any], *arguments: float) -> Any:
        return compiled(entry)(self.address, *arguments)

    def run(self, entry: Callable[..., Status], *arguments: float) -> int:
        """Call an entry that may run out of room, lengthening tables until it does not."""
        while (status := compiled(entry)(self.address, *arguments)) == FULL:
            required = self.io["required"]
            for name, length in zip(required.dtype.names, required.item(), strict=True):
                if length > len(self[name]):
                    self.resize(name, length + length // 2 + 8)
        return int(status)
