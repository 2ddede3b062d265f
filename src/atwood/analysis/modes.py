"""Natural frequencies, damping ratios and mode shapes."""

import io
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.analysis.equilibrium import balanced
from atwood.analysis.results import Cells, Result, listing
from atwood.analysis.small_motions import SmallMotions
from atwood.analysis.work import Array, Progress, Work, between, finish
from atwood.scene.parameters import Settings
from atwood.scene.scene import Scene
from atwood.simulation.engine import Engine
from atwood.simulation.plot import COLOURS, label, panels

Complex = NDArray[np.complex128]

UNDAMPED = 1e-8  # a smaller ratio is round-off
MOST_PLOTTED = 6
KINKED = "a force has a kink at this pose, as when a cable is only just taut; its two slopes were averaged"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Modes(Result):
    """An item for each degree of freedom, in order of frequency."""

    frequencies: Array
    """Undamped, in Hz. A free mode has 0. One that topples has minus its rate of growth over 2π."""
    damping_ratios: Array
    """Of a mode that does not oscillate without damping, 0."""
    kinds: list[str]
    """Each is "oscillating", "overdamped", "free" or "unstable"."""
    poles: Complex
    """Two for each mode, in 1/s: its motion is a sum of e^(pole · t)."""
    body_names: list[str]
    shapes: Array
    """By mode and body, the x, y and angle of the undamped motion. The largest move of any point is about 1."""
    _rest: Engine
    _moves: Array  # the same for every part, hidden ones too
    _leaders: list[list[str]]

    def _tables(self) -> list[Cells]:
        rows = (
            [
                str(k + 1),
                f"{hertz:.7g}",
                f"{1 / hertz:.7g}" if hertz > 0 else "",
                f"{self.damping_ratios[k]:.7g}" if hertz > 0 else "",
                self.kinds[k],
                listing(self._leaders[k], 3),
            ]
            for k, hertz in enumerate(self.frequencies)
        )
        return [[["mode", "frequency [Hz]", "period [s]", "damping ratio", "kind", "moves most"], *rows]]

    def _records(self) -> list[list[Any]]:
        names = (f"{name}.{each}" for name in self.body_names for each in ("x", "y", "angle"))
        columns = self.frequencies.tolist(), self.damping_ratios.tolist(), self.kinds, self.shapes
        return [
            ["frequency [Hz]", "damping ratio", "kind", *names],
            *([*row, *shape.ravel().tolist()] for *row, shape in zip(*columns, strict=True)),
        ]

    def _plotted(self, kind: str) -> bytes:
        picture, count = io.BytesIO(), min(len(self.kinds), MOST_PLOTTED)
        places, numbers = np.arange(len(self.body_names)), range(count)
        with panels(picture, kind, self.title, max(count, 1), "body") as column_of_axes:
            for k, axes in zip(numbers, column_of_axes, strict=False):
                for name, colour, column in zip(
                    ("x [m]", "y [m]", "angle [rad]"), COLOURS, self.shapes[k].T, strict=False
                ):
                    axes.plot(places, column, marker="o" if len(places) <= 30 else "", color=colour, label=name)
                axes.set(ylabel=f"mode {k + 1}\n{self.frequencies[k]:.4g} Hz", xmargin=0.05)
                axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
            shown = places[:: len(places) // 10 + 1]
            column_of_axes[-1].set_xticks(shown, [label(self.body_names[k], 12) for k in shown])
        return picture.getvalue()


def modes(scene: Scene, parameters: Settings | None = None, *, progress: Progress = None) -> Modes:
    """The small motions about the scene as drawn if that is an equilibrium, and else about where it settles."""
    return finish(modes_of(scene, parameters), progress)


def modes_of(scene: Scene, settings: Settings | None = None) -> Work[Modes]:
    motions, notes = yield from between(0, 0.8, balanced(scene, settings))
    damping = -(yield from between(0.8, 1, motions.by_velocity()))[: motions.count]
    if held := [motions.variables[k].name for k in motions.felt()]:
        notes.append(f"the variables {listing(held)} are held at their values; linearise gives the poles with them")
    squares, shapes = undamped(motions)
    poles = poles_of(motions.stiffness, damping, squares, shapes)
    turning = (damping - damping.T) / 2  # as a magnetic field's force, which takes no energy but does change the pitch
    if abs(turning).max(initial=0.0) > 1e-7 * (math.sqrt(motions.largest) + abs(damping).max(initial=0.0)):
        squares = poles_of(motions.stiffness, turning, squares, shapes).prod(axis=1)
        squares[abs(squares) <= motions.floor] = 0
    rates = np.where(squares.real < 0, -np.sqrt(-squares + 0j).real, np.sqrt(squares + 0j).real)
    sizes = np.sqrt(abs(poles.prod(axis=1)))
    ratios = np.divide(-poles.sum(axis=1).real, 2 * sizes, out=np.zeros(len(rates)), where=(rates > 0) & (sizes > 0))
    ratios[abs(ratios) < UNDAMPED] = 0.0
    grows = (rates < 0) | (ratios < 0) | ((rates == 0) & (poles.real.sum(axis=1) > math.sqrt(motions.floor) + 1e-9))
    kinds = np.select([grows, rates == 0, ratios >= 1], ["unstable", "free", "overdamped"], "oscillating")

    order, statics, model = np.argsort(rates, kind="stable"), motions.statics, motions.engine.model
    moves = (motions.basis @ shapes[:, order]).T
    levers = np.where(np.arange(len(statics.sizes)) % 3 == 2, np.roll(statics.sizes, 1), 1.0) * (statics.masses > 0)
    largest = moves[np.arange(len(moves)), abs(moves * levers).round(12).argmax(axis=1)] if len(moves) else np.ones(0)
    moves = (moves / largest[:, None]).real
    moves /= abs(moves * levers).max(axis=1, keepdims=True, initial=1e-300)
    of_parts = np.zeros((len(moves), len(model.lowered.parts), 3))
    of_parts[:, statics.free] = np.where(abs(moves * levers) > 1e-12, moves, 0.0).reshape(
        len(moves), len(statics.free), 3
    )
    return Modes(
        title=scene.title,
        notes=[
            *notes,
            *[KINKED] * motions.is_kinked,
            *["nothing is free to move, so there are no modes"] * (not motions.count),
        ],
        frequencies=rates[order] / math.tau,
        damping_ratios=ratios[order],
        kinds=kinds[order].tolist(),
        poles=poles[order],
        body_names=list(model.bodies),
        shapes=of_parts[:, [part.index for _, part in model.bodies.values()]],
        _rest=motions.at_rest,
        _moves=of_parts,
        _leaders=[statics.names(weights * (weights > 0.3)) for weights in abs(moves * levers)],
    )


def undamped(motions: SmallMotions) -> tuple[Complex, Complex]:
    """The squares of the angular frequencies, and a column for each shape. Only forces with no potential need `eig`."""
    stiffness = motions.stiffness
    is_symmetric = abs(stiffness - stiffness.T).max(initial=0.0) <= 1e-9 * motions.largest + motions.floor
    squares, shapes = np.linalg.eigh((stiffness + stiffness.T) / 2) if is_symmetric else np.linalg.eig(stiffness)
    return np.where(abs(squares) > motions.floor, squares, 0j), shapes.astype(complex)


def poles_of(stiffness: Array, damping: Array, squares: Complex, shapes: Complex) -> Complex:
    """The damped system's eigenvalues, dealt in pairs to the undamped modes that their own shapes are most like."""
    count, roots = len(squares), np.sqrt(-squares)
    if abs(damping).max(initial=0.0) <= UNDAMPED * abs(roots[roots != 0]).min(initial=1.0):
        first = np.where(squares.imag < 0, -roots, roots)  # of two modes that flutter, one grows and one dies
        return np.column_stack([first, np.where(squares.imag == 0, -first, first.conj())])
    values, vectors = np.linalg.eig(np.block([[np.zeros((count, count)), np.eye(count)], [-stiffness, -damping]]))
    likeness = abs(np.linalg.lstsq(shapes, vectors[:count])[0]) ** 2
    likeness /= likeness.sum(axis=0)
    dealt: list[list[complex]] = [[] for _ in range(count)]
    for left in (values.imag > 0, values.imag == 0):  # a conjugate pair goes together, and so before the others
        for mode, k in zip(*np.unravel_index(np.argsort(-(likeness * left), axis=None), likeness.shape), strict=True):
            if left[k] and len(dealt[mode]) < 2:
                dealt[mode] += [values[k], values[k].conjugate()] if values[k].imag else [values[k]]
                left[k] = False
                if not left.any():
                    break
    return np.array(dealt, complex)
