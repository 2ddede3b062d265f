"""The kernel's records as plain bytes. NumPy goes through a record field by field, which takes ten times as long."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.world import World
from atwood.native.layout import dtype_of, field_of


def bytes_of(path: str) -> slice:
    """Where a field of the world lies, by its dotted name."""
    start, dtype = field_of(dtype_of(World), path)
    return slice(start, start + dtype.itemsize)


def word_of(path: str) -> int:
    """Where a whole-number field lies among the world's words."""
    return int(bytes_of(path).start) // 8


def copy_of(table: NDArray[Any]) -> NDArray[Any]:
    return np.frombuffer(bytearray(table.tobytes()), table.dtype)


def numbers(records: NDArray[Any]) -> list[list[float]]:
    """Each record as a flat list."""
    return [list(row) for row in zip(*(column.tolist() for column in columns(records)), strict=True)]


def fill(records: NDArray[Any], rows: Any) -> None:
    fields = columns(records)
    for column, values in zip(fields, np.array(rows, float).reshape(len(records), len(fields)).T, strict=True):
        column[:] = values


def columns(records: NDArray[Any]) -> list[NDArray[Any]]:
    if records.dtype.names:
        return [column for name in records.dtype.names for column in columns(records[name])]
    return [records.real, records.imag] if records.dtype.kind == "c" else [records]
