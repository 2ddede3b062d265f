"""Counts degrees of freedom and redundant constraints, from the rank of the joints' Jacobian."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from atwood.lowering.parts import Part, clusters
from atwood.scene.assembly.closure import listing
from atwood.scene.assembly.linkage import Condition, Equations, Linkage, turns
from atwood.scene.assembly.sparse import Array
from atwood.scene.limits import MOST_COUNTED, check_count

DEPENDENT = 1e-9  # a singular value, where each row has length 1


@dataclass(frozen=True, slots=True)
class Redundancy:
    """Elements that hold the same thing between them, so that statics cannot tell how they share a load."""

    elements: tuple[str, ...]
    count: int
    """How many of their constraints could go."""


@dataclass(frozen=True, slots=True)
class Mobility:
    """How the free bodies can move from where they stand. Contacts, cables, ropes and limits are not counted."""

    degrees_of_freedom: int
    driven: int
    """How many of those are taken by motors and by rods of changing length."""
    redundancies: tuple[Redundancy, ...]

    @property
    def redundant(self) -> int:
        """The number of redundant constraints."""
        return sum(each.count for each in self.redundancies)

    def __str__(self) -> str:
        freedom = f"{self.degrees_of_freedom} degree{'s' * (self.degrees_of_freedom != 1)} of freedom"
        lines = [f"{freedom}, {self.driven} driven" if self.driven else freedom]
        lines += [
            f"{each.count} redundant constraint{'s' * (each.count != 1)} among {listing(each.elements)}"
            for each in self.redundancies
        ]
        return "\n".join(lines if self.redundancies else [*lines, "No redundant constraints"])


def mobility_of(linkage: Linkage, broken: Iterable[str]) -> Mobility:
    freedom = sum(2 + turns(part) for part in linkage.lowered.parts if part.free and not part.owner)
    driven, redundancies = 0, []
    for mechanism in (each for each in linkage.mechanisms(broken=broken) if each.parts):
        check_count("bodies in a mechanism whose freedom is counted", len(mechanism.parts), MOST_COUNTED)
        joints = mechanism.joints + mechanism.meshes
        rows = unit_rows(linkage, mechanism.parts, joints + mechanism.motors)
        left, singular, _ = np.linalg.svd(rows, full_matrices=len(rows) > rows.shape[1])
        rank = held = int((singular > DEPENDENT).sum())
        if mechanism.motors:
            held = int(np.linalg.matrix_rank(rows[: len(joints)], DEPENDENT)) if joints else 0
        freedom, driven = freedom - held, driven + rank - held
        redundancies += grouped(joints + mechanism.motors, left[:, rank:])
    return Mobility(freedom, driven, tuple(redundancies))


def unit_rows(linkage: Linkage, parts: Sequence[Part], conditions: Sequence[Condition]) -> Array:
    equations = Equations(linkage, parts, conditions)
    jacobian = equations.at(equations.state())[1]
    return jacobian.dense() / np.maximum(jacobian.norms(), DEPENDENT)[:, None]


def grouped(conditions: Sequence[Condition], stresses: Array) -> list[Redundancy]:
    """The columns are the self-stresses. The projector on them links the rows of one group, and its trace counts."""
    projector = stresses @ stresses.T
    stressed = np.flatnonzero(projector.diagonal() > DEPENDENT**1.5)
    projector, names = projector[np.ix_(stressed, stressed)], [conditions[row].name for row in stressed.tolist()]
    joins = [(a, b) for a, b in np.argwhere(np.tril(abs(projector) > DEPENDENT)).tolist()]
    groups = defaultdict(list)
    for row, first in enumerate(clusters(len(names), [*joins, *enumerate(map(names.index, names))])):
        groups[first].append(row)
    return [
        Redundancy(tuple(dict.fromkeys(names[row] for row in rows)), round(projector.diagonal()[rows].sum()))
        for rows in groups.values()
    ]
