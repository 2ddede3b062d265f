"""Finds the parameters that make an expression largest or smallest."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from atwood.analysis.estimates import amount
from atwood.analysis.landscape import GENERATIONS, POPULATION, Constraint, Landscape
from atwood.analysis.results import Cells, Result
from atwood.analysis.trials import Trials, parameters_of
from atwood.analysis.varied import Vary, names_of, varied_of
from atwood.analysis.work import Array, Progress
from atwood.analysis.workers import running
from atwood.base.errors import InputError
from atwood.scene.model import Model
from atwood.scene.parameters import Settings
from atwood.scene.scene import Scene
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError, within
from atwood.simulation.plot import plotted

MOST_CONSTRAINTS = 100


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Optimum(Result):
    """The best values found, in SI."""

    values: dict[str, float]
    objective: str
    best: float
    """The objective at the end of the run with those values."""
    constraints: dict[str, float]
    """The left side of each, in that run."""
    units: dict[str, str]
    history: Array
    """The best so far after each run; NaN until one has met the constraints."""
    interrupted: bool

    def _tables(self) -> list[Cells]:
        return [[["", "at the optimum"], *([name, amount(value, unit)] for name, value, unit in self._records()[1:])]]

    def _records(self) -> list[list[Any]]:
        found = (self.values | {self.objective: self.best} | self.constraints).items()
        return [["name", "value", "unit"], *([name, value, self.units[name]] for name, value in found)]

    def _plotted(self, kind: str) -> bytes:
        runs = np.arange(1.0, len(self.history) + 1)
        return plotted(kind, self.title, runs, {self.objective: self.history}, self.units, "runs")


def optimise(
    scene: Scene,
    *,
    maximise: str | None = None,
    minimise: str | None = None,
    vary: Vary,
    until: float | str,
    stop: str | None = None,
    subject_to: str | Iterable[str] = (),
    parameters: Settings | None = None,
    globally: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = None,
) -> Optimum:
    """Find the values of `vary`, each between its `min` and `max`, that are best for an expression at the run's end.

    `subject_to` are comparisons that must hold then. It climbs from the present values, unless it is to search
    `globally`. After Ctrl-C it returns the best so far.
    """
    varied, model = varied_of(parameters_of(scene, parameters), vary), scene._model()
    varied.check_bounded()
    if (maximise is None) == (minimise is None):
        raise InputError('give one of maximise and minimise, as in maximise="ball.x"')
    objective: Any = minimise if maximise is None else maximise
    texts = names_of("subject_to", subject_to, "ball.y > 1 m", MOST_CONSTRAINTS) if subject_to else []
    constraints = [constraint_of(model, text) for text in texts]
    sides = [side for each in constraints for side in (each.left, each.right)]
    trials = Trials(scene, varied.names, [objective, *sides], until, parameters, stop)
    count, interrupted = len(varied.names), False
    trials.expected = 50 * count + globally * POPULATION * GENERATIONS * count / 3
    with running(workers, scheduler, progress) as run:
        landscape = Landscape(trials, varied, constraints, 1.0 if maximise is None else -1.0, run)
        try:
            landscape.explore(globally)
        except KeyboardInterrupt:
            if not any(each is not None for each in landscape.found.values()):
                raise
            interrupted = True
    return result_of(landscape, objective, interrupted)


def constraint_of(model: Model, text: str) -> Constraint:
    with within("subject_to"):
        model.measure(text)
    outside = [
        sign
        for sign in re.finditer(r"[<>]=?|==|!=|&&|\|\||\?", text)
        if text.count("(", 0, sign.start()) == text.count(")", 0, sign.start())
    ]
    if len(outside) != 1 or outside[0][0][0] not in "<>=":
        raise FieldError("subject_to", f'{shown(text)} is not one comparison; give each as in "ball.y > 1 m"')
    (sign,) = outside
    return Constraint(text, text[: sign.start()].strip(), sign[0][0], text[sign.end() :].strip())


def result_of(landscape: Landscape, objective: str, interrupted: bool) -> Optimum:
    varied, trials, constraints = landscape.varied, landscape.trials, landscape.constraints
    place = min(landscape.found, key=landscape.rank)
    point, values = landscape.point(place), landscape.found[place]
    assert values is not None
    units = dict(zip(varied.names, varied.units, strict=True)) | {objective: trials.plan.units[objective]}
    units |= {each.text: trials.plan.units[each.left] for each in constraints}
    sides = {each.text: float(value) for each, value in zip(constraints, values[1::2], strict=True)}
    notes = [f"it was stopped after {trials.count} runs, and this is the best so far"] * interrupted
    if landscape.rank(place)[0]:
        margins = landscape.score(values)[1:]
        worst = constraints[int(np.argmax(np.where(landscape.equal, abs(margins), -margins)))]
        nearest = f"{worst.left} is {amount(sides[worst.text], units[worst.text])}, at {varied.spelt(point)}"
        reason = f"no run met {shown(worst.text)} with the rest: at best {nearest}"
        if not interrupted:
            raise FieldError("subject_to", f"{reason}; ease it, widen the ranges, or search globally")
        notes.append(reason)
    met = [np.nan if missed else score for missed, score in map(landscape.rank, landscape.found)]
    if np.ptp([each[0] for each in landscape.found.values() if each is not None]) == 0:
        notes.append(f"{objective} was the same in every run; search globally, or vary something else")
    return Optimum(
        title=trials.plan.scene.title,
        notes=[*notes, *varied.at_bounds(point), *trials.notes(point)],
        values=varied.named(point),
        objective=objective,
        best=float(values[0]),
        constraints=sides,
        units=units,
        history=np.fmin.accumulate(met) * landscape.sense * landscape.sizes[0],
        interrupted=interrupted,
    )
