"""Damped least squares with a sparse Jacobian J, in NumPy alone.

The rows are taken in the levels of a breadth-first search, as Cuthill and McKee order them. A level shares columns
only with its two neighbours, so J·J' is block tridiagonal, and a long linkage costs in proportion to its length.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

BLOCK = 48  # rows: levels are joined until they have this many
LEAST_DAMPING = 1e-12  # of a row's own square: it lets rows be redundant


class Pattern:
    """Where the entries of J are. No place may come twice."""

    def __init__(self, rows: Indices, columns: Indices, shape: tuple[int, int]) -> None:
        self.rows, self.columns, self.shape = rows, columns, shape
        self.is_used = np.bincount(columns, minlength=shape[1]) > 0  # of each column
        self.blocks = blocks_of(rows, columns, shape[0])
        block, place = np.zeros((2, shape[0]), np.intp)
        for number, members in enumerate(self.blocks):
            block[members], place[members] = number, np.arange(len(members))
        order = np.argsort(block[rows], kind="stable")
        self.entries = np.split(order, np.searchsorted(block[rows][order], np.arange(1, len(self.blocks))))
        used = [np.flatnonzero(np.bincount(columns[each])) for each in self.entries]
        self.places = [
            (place[rows[each]], np.searchsorted(own, columns[each]), len(own))
            for each, own in zip(self.entries, used, strict=True)
        ]
        self.shared = [np.intersect1d(*pair, assume_unique=True, return_indices=True)[1:] for pair in pairwise(used)]


def blocks_of(rows: Indices, columns: Indices, count: int) -> list[Indices]:
    columns_of, rows_of = defaultdict(list), defaultdict(list)
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        columns_of[row].append(column)
        rows_of[column].append(row)
    blocks: list[list[int]] = [[]]
    seen: set[int] = set()
    for first in range(count):
        level = {first} - seen
        while level:
            if len(blocks[-1]) >= BLOCK:
                blocks.append([])
            blocks[-1] += sorted(level)
            seen |= level
            level = {other for row in level for each in columns_of[row] for other in rows_of.pop(each, ())} - seen
    return [np.array(each, np.intp) for each in blocks]


@dataclass
class Jacobian:
    pattern: Pattern
    entries: Array
    _factor: list[tuple[Array, Array]] = field(default_factory=list)

    def times(self, vector: Array) -> Array:
        pattern = self.pattern
        return np.bincount(pattern.rows, self.entries * vector[pattern.columns], pattern.shape[0]).astype(float)

    def norms(self) -> Array:
        """Of the rows."""
        return np.sqrt(np.bincount(self.pattern.rows, self.entries**2, self.pattern.shape[0]))

    def dense(self) -> Array:
        matrix = np.zeros(self.pattern.shape)
        matrix[self.pattern.rows, self.pattern.columns] = self.entries
        return matrix

    def solve(self, wanted: Array, damping: Array | None = None) -> Array:
        """The x that minimises |x|² + Σ (J·x - wanted)² / damping. With none: the least x that comes closest."""
        self._factor = self._factor or ([] if damping is not None else self._factored(np.zeros(len(wanted))))
        factor, pattern = self._factor if damping is None else self._factored(damping), self.pattern
        halves = [np.zeros(0)]
        for members, (inverse, below) in zip(pattern.blocks, factor, strict=True):
            halves.append(inverse @ (wanted[members] - below @ halves[-1]))
        multipliers, carried = np.zeros(len(wanted)), np.zeros(len(halves[-1]))
        for members, (inverse, below), half in zip(pattern.blocks[::-1], factor[::-1], halves[:0:-1], strict=True):
            multipliers[members] = (half - carried) @ inverse
            carried = multipliers[members] @ below
        return np.bincount(pattern.columns, self.entries * multipliers[pattern.rows], pattern.shape[1]).astype(float)

    def free_part(self, vector: Array) -> Array:
        """Its projection on the null space. The second pass removes what the least damping left in the first."""
        for _ in range(2):
            vector = vector - self.solve(self.times(vector))
        return vector

    def _factored(self, damping: Array) -> list[tuple[Array, Array]]:
        """The Cholesky factor of J·J' + damping: each diagonal block's inverse, and the block to its left."""
        pattern, factor, last = self.pattern, list[tuple[Array, Array]](), np.zeros((0, 0))
        damping = damping + LEAST_DAMPING * np.maximum(self.norms() ** 2, 1.0)
        for number, (members, (rows, columns, width)) in enumerate(zip(pattern.blocks, pattern.places, strict=True)):
            block, below = np.zeros((len(members), width)), np.zeros((len(members), 0))
            block[rows, columns] = self.entries[pattern.entries[number]]
            if number:
                theirs, ours = pattern.shared[number - 1]
                below = block[:, ours] @ last[:, theirs].T @ factor[-1][0].T
            square = block @ block.T - below @ below.T + np.diag(damping[members])
            factor.append((np.linalg.inv(np.linalg.cholesky(square)), below))
            last = block
        return factor
