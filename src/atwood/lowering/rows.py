"""Makes one of the kernel's tables from dicts."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.native.layout import field_of
from atwood.native.memory import ITEMS

Fields = dict[str, Any]


def table(name: str, rows: Iterable[Fields]) -> NDArray[Any]:
    """A table from its records' fields, by dotted name. Those left out are zero."""
    zeros: Fields = {}
    values = []
    for record in rows:
        if len(filled := zeros | record) > len(zeros):
            zeros = dict.fromkeys(filled, 0)
        values.append(tuple(filled.values()))
    raw = np.zeros(len(values) * ITEMS[name].itemsize, np.uint8)
    if zeros:
        padded = [row + (0,) * (len(zeros) - len(row)) for row in values]
        np.frombuffer(raw.data, flat(name, tuple(zeros)))[:] = padded
    return np.frombuffer(raw.data, ITEMS[name])


@lru_cache(256)
def flat(name: str, paths: tuple[str, ...]) -> np.dtype[Any]:
    """A table's record with only these fields, each in its own place."""
    offsets, formats = zip(*(field_of(ITEMS[name], path) for path in paths), strict=True)
    return np.dtype({"names": paths, "formats": formats, "offsets": offsets, "itemsize": ITEMS[name].itemsize})
