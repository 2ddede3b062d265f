"""A scene at rest, as the kernel's solve for forces leaves it: which constraints hold, and how it is free to move.

It reads only the solver's rows and the accelerations, and so knows nothing of the kinds of element.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.analysis.work import Array
from atwood.base.errors import InputError
from atwood.kernel import displacing
from atwood.kernel.records import NOTHING, BodyType, Law
from atwood.simulation.engine import Engine

MOST_BODIES = 1000  # the matrices are dense
UNLOADED = 1e-10  # of the gross force on a body: a smaller force is none
DEPENDENT = 1e-9  # a singular value of the constraints' Jacobian, whose rows are unit vectors
CLOSED = 1e-9  # sizes


def free_bodies(engine: Engine) -> NDArray[np.intp]:
    free = np.flatnonzero(engine.memory["bodies"]["type"] >= BodyType.FREE)
    if len(free) > MOST_BODIES:
        raise InputError(f"the scene has {len(free):,} free bodies and links; this analysis takes {MOST_BODIES:,}")
    return free


def triples(vectors: NDArray[Any], angles: Array) -> Array:
    return np.column_stack([vectors.real, vectors.imag, angles]).ravel()


def halt(engine: Engine) -> None:
    now, free = engine.memory["bodies"]["now"], free_bodies(engine)
    now["velocity"][free], now["spin"][free] = 0, 0
    engine.settle()


def kinetic_energies(engine: Engine) -> Array:
    """Of each body. One that is not free has none."""
    bodies = engine.memory["bodies"]
    energies = bodies["mass"] * abs(bodies["now"]["velocity"]) ** 2 + bodies["inertia"] * bodies["now"]["spin"] ** 2
    return np.where((bodies["type"] >= BodyType.FREE) & ~bodies["massless"], energies / 2, 0.0)


class Statics:
    """A vector has the x, y and angle of each free body in turn."""

    def __init__(self, engine: Engine) -> None:
        state = engine.memory["bodies"]["state"]  # what steps have added to a rope is no part of its statics
        state["scaled_inertia"] = state["usual_tension"] = 0.0
        engine.observe()
        self.engine, self.free = engine, free_bodies(engine)
        memory = engine.memory
        bodies = memory["bodies"][self.free]
        self.poses = triples(bodies["now"]["position"], bodies["now"]["angle"])
        self.sizes = triples(bodies["size"] * (1 + 1j), np.ones(len(bodies)))  # what makes a large move
        self.exists = triples(np.full(len(bodies), 1 + 1j), bodies["inertia"]) > 0
        self.masses = triples(bodies["mass"] * (1 + 1j), bodies["inertia"]) * np.repeat(~bodies["massless"], 3)

        islands = memory["islands"][: memory.scratch["island_count"]]
        self.rows = rows = memory["rows"][spans(islands["first_row"], islands["end_row"])]
        blocks = memory["jacobians"][spans(rows["first_jacobian"], rows["end_jacobian"])]
        owners = np.repeat(np.arange(len(rows)), rows["end_jacobian"] - rows["first_jacobian"])[:, None]
        columns = 3 * np.searchsorted(self.free, memory["nodes"]["body"][blocks["node"]])[:, None] + np.arange(3)
        self.entries = owners, columns, blocks["entries"]
        self.nodes = np.argsort(memory["nodes"]["body"][: len(self.free)])
        gross = abs(memory["nodes"]["applied"][self.nodes]) + self.masses.reshape(-1, 3) * [
            abs(engine.model.gravity),
            0,
            0,
        ]
        np.add.at(gross.reshape(-1), columns, abs(blocks["entries"] * rows["impulse"][owners]))
        force = gross[:, 0] + gross[:, 1] + gross[:, 2] / bodies["size"]
        self.gross = triples(force * (1 + 1j), force * bodies["size"]) * self.exists  # the forces, if none cancelled

        # A stop holds while it pushes. Friction holds while it has room to push and nothing gives way.
        least = np.zeros(len(rows))
        np.maximum.at(least, owners[:, 0], UNLOADED * force[columns[:, 0] // 3])
        is_constraint, self.indices = rows["constraint"] != NOTHING, rows["constraint"]
        self.is_stop = (
            is_constraint & (memory["constraints"]["law"][self.indices * is_constraint] == Law.UNILATERAL)
            if is_constraint.any()
            else is_constraint
        )
        sticks = (rows["high"] - rows["low"] > least) & (
            (rows["at_bound"] == 0) | (abs(rows["rate"]) <= least * rows["inv_mass"])
        )
        self.held = is_constraint & ~rows["locked"] & np.where(self.is_stop, rows["impulse"] > least, sticks)
        self.is_inertial = ~is_constraint & (rows["high"] > 0)
        self.forces = self.net_forces()
        memory["constraints"]["held"] = False
        memory["constraints"]["held"][self.indices[self.held]] = True

    def net_forces(self) -> Array:
        """M times the accelerations, wherever the bodies now are."""
        memory = self.engine.memory
        self.engine.observe()
        memory.call(displacing.sum_forces)
        forces: Array = memory["nodes"]["step"][self.nodes].ravel()
        if self.is_inertial.any():
            bodies = memory["bodies"]
            forces += self.added_momenta(
                triples(bodies["acceleration"][self.free], bodies["angular_acceleration"][self.free])
            )
        return forces

    @cached_property
    def jacobian(self) -> Array:
        matrix = np.zeros((len(self.rows), len(self.poses)))
        np.add.at(matrix, self.entries[:2], self.entries[2])
        return matrix

    def added_momenta(self, velocities: Array) -> Array:
        """Some rows are the inertia of cables and liquids."""
        added = self.jacobian[self.is_inertial]
        momenta: Array = (added @ velocities).T / self.rows["compliance"][self.is_inertial] @ added
        return momenta.T

    def null_space(self, held: NDArray[np.bool_]) -> Array:
        """The motions that these rows allow, as columns that are orthonormal in sizes."""
        matrix = (self.jacobian[held] * self.sizes)[:, self.exists]
        _, values, right = np.linalg.svd(matrix / np.linalg.norm(matrix, axis=1, keepdims=True))
        allowed = right[(values > DEPENDENT).sum() :]
        motions = np.zeros((len(self.poses), len(allowed)))
        motions[self.exists] = allowed.T * self.sizes[self.exists, None]
        return motions

    @cached_property
    def motions(self) -> Array:
        return self.null_space(self.held)

    @cached_property
    def basis(self) -> Array:
        """A column for each degree of freedom, with basisᵀ M basis = 1. A motion that moves no mass is none."""
        own = self.jacobian[self.is_inertial & (self.rows["compliance"] > 0)] * self.sizes
        felt = np.vstack(
            [(self.motions / self.sizes[:, None])[self.masses > 0], own @ (self.motions / self.sizes[:, None])]
        )
        basis = self.motions
        if (self.exists & (self.masses == 0)).any():
            _, values, right = np.linalg.svd(
                felt / np.maximum(np.linalg.norm(felt, axis=1, keepdims=True), 1), full_matrices=False
            )
            basis = basis @ right[values > DEPENDENT].T
        for _ in range(2):  # the second time takes out the first's round-off, which very unequal masses magnify
            values, vectors = np.linalg.eigh(basis.T @ (self.masses[:, None] * basis + self.added_momenta(basis)))
            basis = basis @ vectors / np.sqrt(np.maximum(values, 1e-16 * values.max(initial=0.0)))
        return basis

    @cached_property
    def is_redundant(self) -> bool:
        return bool(self.held.sum() + self.motions.shape[1] > self.exists.sum())

    def reach(self, moves: Array) -> Array:
        """Of a move, or of each column: how far it takes any body, in sizes or radians."""
        reach: Array = (abs(moves.T) / self.sizes).max(axis=-1, initial=0.0)
        return reach

    def displace(self, move: Array) -> bool:
        """Move the bodies as near to that as the held constraints allow. Returns whether those still hold."""
        bodies, (x, y, turn) = self.engine.memory["bodies"], move.reshape(-1, 3).T
        bodies["mean_velocity"][self.free], bodies["mean_spin"][self.free] = x + 1j * y, turn
        self.engine._observed = 0
        return bool(self.engine.memory.call(displacing.displace) < CLOSED)

    def names(self, weights: Array) -> list[str]:
        """The bodies that have any weight to speak of in a vector, the greatest first. A rope stands for its links."""
        each = weights.reshape(-1, 3).max(axis=1, initial=0.0)
        order = (k for k in np.argsort(-each.round(9), kind="stable") if each[k] > 1e-6 * each.max())
        return list(dict.fromkeys(self.engine.model.lowered.parts[self.free[k]].label for k in order))


def spans(firsts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    """The indices from each first up to its end, in one array."""
    lengths = ends - firsts
    indices: NDArray[np.intp] = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    return indices
