"""A scene as a linear system: ẋ = A x + B u, y = C x + D u."""

import io
import math
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from atwood.analysis.equilibrium import balanced
from atwood.analysis.modes import KINKED, Complex
from atwood.analysis.results import Cells, Result
from atwood.analysis.small_motions import SmallMotions
from atwood.analysis.trials import parameters_of
from atwood.analysis.varied import names_of
from atwood.analysis.work import Array, Progress, Work, between, finish
from atwood.base.errors import InputError
from atwood.scene.model import Model
from atwood.scene.parameters import Parameters, Settings, unit_of
from atwood.scene.scene import Scene
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError, within
from atwood.simulation.engine import Engine
from atwood.simulation.plot import COLOURS, DASHES, MOST_NAMED, label, panels

MOST_PORTS = 1000  # inputs, and likewise outputs
PIVOT = 0.3  # of the largest: a coordinate that moves this much may be a state, if it comes earlier
COORDINATES, RATES = ("x", "y", "angle"), ("vx", "vy", "spin")
BODE_POINTS = 400


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearModel(Result):
    """ẋ = A x + B u and y = C x + D u, in SI. Each of x, u and y is a change from its value at rest."""

    A: Array
    B: Array
    C: Array
    D: Array
    states: list[str]
    """A coordinate for each degree of freedom, the rates of those, and then any variables that take part."""
    inputs: list[str]
    outputs: list[str]
    units: dict[str, str]
    at_rest: dict[str, float]
    """The value of each state, input and output."""
    _freedom: int

    @property
    def poles(self) -> Complex:
        return np.sort_complex(np.linalg.eigvals(self.A).astype(complex))

    def response(self, hertz: ArrayLike) -> Complex:
        """The steady output for a sine of unit size: complex, and indexed by frequency, output and input."""
        try:
            frequencies = np.array(hertz, float).ravel()
        except (TypeError, ValueError):
            frequencies = np.array([np.nan])
        if not np.isfinite(frequencies).all():
            raise FieldError("hertz", f"{shown(hertz)} does not fit; give finite numbers, in Hz")
        count, found = self._freedom, np.zeros((len(frequencies), *self.D.shape), complex)
        for k, s in enumerate(1j * math.tau * frequencies):
            # Each rate is s times its coordinate, which halves the system.
            whole = np.vstack([s * np.eye(len(self.A))[count:] - self.A[count:], self.C])
            matrix = np.hstack([whole[:, :count] + s * whole[:, count : 2 * count], whole[:, 2 * count :]])
            size = matrix.shape[1]
            try:
                found[k] = matrix[size:] @ np.linalg.solve(matrix[:size], self.B[count:]) + self.D
            except np.linalg.LinAlgError:
                raise FieldError(
                    "hertz", f"the response at {frequencies[k]:g} Hz is infinite; leave that out"
                ) from None
        return found

    def _tables(self) -> list[Cells]:
        def table(name: str, matrix: Array, rows: list[str], columns: list[str]) -> Cells:
            cleaned = np.where(abs(matrix) > 1e-9 * abs(matrix).max(axis=1, keepdims=True), matrix, 0.0)
            return [
                [name, *columns],
                *([row, *(f"{each:z.7g}" for each in own)] for row, own in zip(rows, cleaned, strict=True)),
            ]

        return [table(*each) for each in self._blocks() if each[1].size]

    def _blocks(self) -> list[tuple[str, Array, list[str], list[str]]]:
        states, inputs, outputs = self.states, self.inputs, self.outputs
        return [
            ("A", self.A, states, states),
            ("B", self.B, states, inputs),
            ("C", self.C, outputs, states),
            ("D", self.D, outputs, inputs),
        ]

    def _records(self) -> list[list[Any]]:
        names, rows = (
            [*(f"rate of {name}" for name in self.states), *self.outputs],
            np.block([[self.A, self.B], [self.C, self.D]]),
        )
        return [
            ["", *self.states, *self.inputs],
            *([name, *row] for name, row in zip(names, rows.tolist(), strict=True)),
        ]

    def _plotted(self, kind: str) -> bytes:
        """Bode's plot, from a decade below the poles to a decade above."""
        if not self.D.size:
            raise InputError("there is no response to plot; give an input and an output")
        rates = abs(self.poles) / math.tau
        rates = rates[rates > 1e-5 * rates.max()] if rates.any() else np.ones(1)
        hertz = np.union1d(
            np.geomspace(rates.min() / 10.1, rates.max() * 10, BODE_POINTS), np.outer(rates[:50], [0.997, 1.003])
        )
        response, picture = self.response(hertz).reshape(len(hertz), -1), io.BytesIO()
        pairs = [(output, each) for output in self.outputs for each in self.inputs][:MOST_NAMED]
        with panels(picture, kind, self.title, 2, "frequency [Hz]") as (gain, phase):
            for k, (output, each) in enumerate(pairs):
                style: Any = {"color": COLOURS[k % len(COLOURS)], "linestyle": DASHES[k // len(COLOURS)]}
                name = (
                    f"{label(output, 24)} / {label(each, 16)}\n[{self.units[output] or 1} per {self.units[each] or 1}]"
                )
                with np.errstate(divide="ignore"):
                    gain.semilogx(hertz, 20 * np.log10(abs(response[:, k])), label=name, **style)
                lagged = response[:, k] * np.exp(-1e-6j)  # without damping, a resonance turns the phase back, not on
                turns = np.angle(lagged[1:] * lagged[:-1].conj() * np.exp(1e-3j)) - 1e-3
                phase.semilogx(
                    hertz,
                    np.degrees(np.angle(lagged[0] * np.exp(1e-3j)) - 1e-3 + np.append(0, np.cumsum(turns))),
                    **style,
                )
            gain.set_ylabel("gain [dB]")
            phase.set_ylabel("phase [deg]")
            phase.xaxis.set_major_formatter("{x:g}")
            phase.tick_params(which="minor", labelbottom=False)
            gain.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
        return picture.getvalue()


def linearise(
    scene: Scene,
    inputs: str | Iterable[str] = (),
    outputs: str | Iterable[str] = (),
    parameters: Settings | None = None,
    *,
    progress: Progress = None,
) -> LinearModel:
    """The linear system from parameters to measures, about the pose that `modes` takes."""
    return finish(linearised(scene, inputs, outputs, parameters), progress)


def linearised(
    scene: Scene, inputs: str | Iterable[str], outputs: str | Iterable[str], settings: Settings | None
) -> Work[LinearModel]:
    parameters, model = parameters_of(scene, settings), scene._model()
    inputs = names_of("inputs", inputs, "push", MOST_PORTS) if inputs else []
    outputs = names_of("outputs", outputs, "cart.x", MOST_PORTS) if outputs else []
    units = {name: model.measure(name)[1] for name in outputs}
    reader = Engine(model)
    for name in (name for name in outputs if reader.reading(name).keys):
        raise FieldError("outputs", f"{shown(name)} depends on the run's past; give a measure of the present")
    for name in inputs:
        check_input(model, parameters, name)
    motions, notes = yield from between(0, 0.6, balanced(scene, settings))
    motions.watch(outputs)
    yield from between(0.6, 0.8, motions.differ(range(motions.count) if outputs or motions.variables else ()))
    yield from between(0.8, 0.8, motions.differ_variables())
    by_velocity, count = (yield from between(0.8, 1, motions.by_velocity())), motions.count
    by_input = yield from between(1, 1, input_slopes(motions, parameters, inputs))

    chosen, felt = independent(motions), motions.felt(outputs=True)
    forth = motions.basis[chosen]  # from the modal coordinates to the chosen ones
    back, by_pose = np.linalg.inv(forth), np.vstack([-motions.stiffness, motions.by_pose])
    slopes = np.hstack([product(by_pose, back), product(by_velocity, back), motions.by_variable[:, felt], by_input])
    rates = np.vstack([np.eye(count, slopes.shape[1], count), product(forth, slopes[:count]), slopes[count + felt]])
    size, readings = len(rates), slopes[count + len(motions.variables) :]

    parts = [motions.engine.model.lowered.parts[motions.statics.free[k // 3]] for k in chosen]
    variables = [motions.variables[k] for k in felt]
    states = {
        f"{part.name}.{names[k % 3]}": f"{'rad' if k % 3 == 2 else 'm'}{per}"
        for names, per in ((COORDINATES, ""), (RATES, "/s"))
        for part, k in zip(parts, chosen, strict=True)
    } | {each.name: model.measure(each.name)[1] if each.name in model.states else "" for each in variables}
    values = [*motions.statics.poses[chosen], *np.zeros(count)]
    values += [motions.at_rest.memory["variables"]["value"][each.index] for each in variables]
    values += [
        *(parameters.values[name] for name in inputs),
        *motions.read()[len(motions.basis) + len(motions.variables) :],
    ]
    return LinearModel(
        title=scene.title,
        notes=[*notes, *[KINKED] * motions.is_kinked],
        A=rates[:, :size],
        B=rates[:, size:],
        C=readings[:, :size],
        D=readings[:, size:],
        states=list(states),
        inputs=inputs,
        outputs=outputs,
        units=states | {name: unit_of(parameters.types[name]) for name in inputs} | units,
        at_rest=dict(zip([*states, *inputs, *outputs], map(float, values), strict=True)),
        _freedom=count,
    )


def product(left: Array, right: NDArray[Any]) -> Array:
    """What cancels to round-off is zero, since a tiny entry would give a transfer function a false zero."""
    found = left @ right
    return np.where(abs(found) > 1e-11 * (abs(left) @ abs(right)), found, 0.0)


def followers(parameters: Parameters, name: str) -> Array:
    """The rate of each parameter with this one, as others may be worked out from it."""
    step = 1e-6 * (abs(parameters.values[name]) or 1.0)
    free = copy(parameters)
    free._limits = []  # it may stand at the end of its range
    above, below = (free.under({**free.settings, name: free.values[name] + side}).values for side in (step, -step))
    rates: Array = np.subtract(list(above.values()), list(below.values())) / (above[name] - below[name])
    return rates


def check_input(model: Model, parameters: Parameters, name: str) -> None:
    with within("inputs"):
        parameters.like(name, 0)
    if parameters.types[name].boolean:
        raise FieldError(("inputs", name), "it is a condition, which cannot change by degrees; choose another")
    for other in np.compress(followers(parameters, name) != 0, list(model.inputs)):
        if use := model.values.fixed_by.get(other):
            reason = f"it cannot change during a run, since {shown(use)} is worked out once at the start"
        elif model.inputs[other] in model.tables.steering:
            reason = "it sets a motion outright, so that its own rates would be inputs too"
        else:
            continue
        raise FieldError(("inputs", name), f"{reason}; drive the scene by a force or a torque that uses it")


def input_slopes(motions: SmallMotions, parameters: Parameters, names: list[str]) -> Work[Array]:
    values, rates = np.array(list(parameters.values.values())), [followers(parameters, name) for name in names]

    def probe(k: int, change: float) -> Array:
        motions.engine.set_inputs((values + change * rates[k]).tolist())
        return motions.read()

    found = yield from motions.slopes(probe, np.array([1e-3 * (abs(parameters.values[name]) or 1.0) for name in names]))
    motions.engine.set_inputs(values.tolist())
    return found


def independent(motions: SmallMotions) -> NDArray[np.intp]:
    """Coordinates that settle all the rest, by Gram and Schmidt's method. The scene's first bodies are preferred."""
    statics, chosen = motions.statics, []
    rows = np.linalg.qr(motions.basis / statics.sizes[:, None])[0]
    for _ in range(motions.count):
        norms = np.linalg.norm(rows, axis=1)
        chosen.append(k := int(np.argmax(norms >= PIVOT * norms.max())))
        rows -= np.outer(rows @ rows[k], rows[k] / norms[k] ** 2)
    return np.array(sorted(chosen), np.intp)
