"""How the kernel's records lie in memory. NumPy and the compiler both read this, so they cannot disagree."""

from enum import IntEnum
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from atwood.kernel.declare import Record, Single, Table

TABLE = np.dtype([("address", np.uint64), ("length", np.int64)])


@cache
def fields_of(record: type[Record]) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def is_record(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Record)


def is_enum(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, IntEnum)


def is_table(hint: Any) -> bool:
    return get_origin(hint) is Table


def inline_length(hint: Any) -> int:
    """The length of an array that lies inside its record, or 0 for any other field."""
    return int(get_args(hint)[1]) if get_origin(hint) is Annotated and hint != Single else 0


def item_hint(hint: Any) -> Any:
    """Of a table, or of an array that lies inside its record."""
    return get_args(get_args(hint)[0] if inline_length(hint) else hint)[0]


@cache
def dtype_of(hint: Any) -> np.dtype[Any]:
    if is_record(hint):
        return np.dtype([(name, dtype_of(field)) for name, field in fields_of(hint).items()], align=True)
    if is_table(hint):
        return np.dtype(TABLE.descr, align=True)
    if inline_length(hint):
        return np.dtype((dtype_of(item_hint(hint)), inline_length(hint)))
    return np.dtype({float: np.float64, Single: np.float32, complex: np.complex128, bool: np.bool_}.get(hint, np.int64))


def field_of(record: np.dtype[Any], path: str) -> tuple[int, np.dtype[Any]]:
    """The first byte and the type of a field, by its dotted name."""
    start = 0
    for name in path.split("."):
        assert record.fields
        start, record = start + record.fields[name][1], record[name]
    return start, record
