"""Gives `gather` and `scatter` of kernel/lanes.py their instructions, which depend on the size of a table's records."""

from collections.abc import Sequence
from typing import Any

from numba import types

from atwood.kernel import lanes
from atwood.kernel.declare import WIDTH
from atwood.native.compiler import extension
from atwood.native.compiler.lanes import LANES, QUAD, WORD, shuffle, start_of
from atwood.native.compiler.operations import operation


def transposed(builder: Any, rows: Sequence[Any]) -> list[Any]:
    """Each half of four vectors, as a 4 × 4 matrix."""

    def mix(a: Any, b: Any, pattern: Sequence[int]) -> Any:
        return shuffle(builder, a, b, [half + each % 4 + WIDTH * (each // 4) for half in (0, 4) for each in pattern])

    pairs = [[mix(rows[k], rows[k + 1], pattern) for k in (0, 2)] for pattern in ((0, 4, 1, 5), (2, 6, 3, 7))]
    return [mix(a, b, pattern) for a, b in pairs for pattern in ((0, 1, 4, 5), (2, 3, 6, 7))]


def quad_places(builder: Any, table: Any, records: Any, at: Any) -> list[Any]:
    indices = (builder.load(builder.gep(start_of(builder, at, WORD), [WORD(k)])) for k in range(WIDTH))
    return [builder.bitcast(extension.item_of(builder, table, records, i)[1], QUAD.as_pointer()) for i in indices]


@operation(lanes.gather, types.UniTuple(LANES, 4), is_typed=True)
def gather(builder: Any, table: Any, records: Any, at: Any, group: Any) -> Any:
    rows = [builder.load(builder.gep(place, [group]), align=4) for place in quad_places(builder, table, records, at)]
    return transposed(builder, [shuffle(builder, rows[k], rows[k + 4], range(WIDTH)) for k in range(4)])


@operation(lanes.scatter, types.none, is_typed=True)
def scatter(builder: Any, table: Any, quads: Any, at: Any, x: Any, y: Any, turn: Any) -> None:
    rows = transposed(builder, [x, y, turn, turn])
    for k, place in enumerate(quad_places(builder, table, quads, at)):
        half = k // 4 * 4
        builder.store(shuffle(builder, rows[k % 4], rows[k % 4], range(half, half + 4)), place, 4)
