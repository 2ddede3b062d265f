"""Eight 32-bit numbers that are worked on at once. They add, subtract, multiply and divide with each other.

These definitions say what each operation means. The compiler (native/compiler/lanes.py) gives each its instructions.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.declare import WIDTH, Indices, Record, Single, Singles, Table

Lanes = NDArray[np.float32]


class Quad(Record):
    x: Single
    y: Single
    turn: Single
    spare: Single  # so that one instruction moves it


def prefetch(record: Record, size: int) -> None:
    """Start to bring the first bytes of a record into the cache. A large heap mostly waits for memory otherwise."""


def spread(value: float) -> Lanes:
    return np.full(WIDTH, value, np.float32)


def load(values: Singles) -> Lanes:
    return np.array([values[k] for k in range(WIDTH)], np.float32)


def store(values: Singles, lanes: Lanes) -> None:
    for k in range(WIDTH):
        values[k] = lanes[k]


def where_positive(test: Lanes, yes: Lanes, no: Lanes) -> Lanes:
    return np.where(test > 0, yes, no)


def larger(a: Lanes, b: Lanes) -> Lanes:
    return np.where(a > b, a, b)


def smaller(a: Lanes, b: Lanes) -> Lanes:
    return np.where(a < b, a, b)


def root(a: Lanes) -> Lanes:
    return np.sqrt(a)


def greatest(a: Lanes) -> float:
    return float(a.max())


def positives(a: Lanes) -> int:
    """A bit for each lane that is."""
    return sum(1 << k for k in range(WIDTH) if a[k] > 0)


def lowest_bit(bits: int) -> int:
    """Its place. There must be one."""
    return (bits & -bits).bit_length() - 1


def load_pair(quads: Table[Quad], pair: int) -> Lanes:
    """The two quads from 2·pair on."""
    return np.array([(q.x, q.y, q.turn, q.spare) for q in (quads[2 * pair], quads[2 * pair + 1])], np.float32).ravel()


def store_pair(quads: Table[Quad], pair: int, lanes: Lanes) -> None:
    for k in range(2):
        quad = quads[2 * pair + k]
        quad.x, quad.y, quad.turn, quad.spare = lanes[4 * k : 4 * k + 4]


def gather(records: Table[Any], at: Indices, group: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """A group of four numbers from each of eight records, whose first fields are such groups."""
    rows = [np.frombuffer(records[at[k]], np.float32, 4, 16 * group) for k in range(WIDTH)]
    first, second, third, fourth = np.array(rows).T
    return first, second, third, fourth


def scatter(quads: Table[Quad], at: Indices, x: Lanes, y: Lanes, turn: Lanes) -> None:
    for k in range(WIDTH):
        quads[at[k]].x, quads[at[k]].y, quads[at[k]].turn = x[k], y[k], turn[k]
