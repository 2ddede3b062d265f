"""One browser's simulation. Each request does a little work and answers, so the browser sets the pace."""

import math
from time import process_time
from typing import Annotated

from pydantic import BaseModel, Field

from atwood.base.errors import InputError, SimulationError
from atwood.scene.document import Plain
from atwood.scene.model import Model
from atwood.schema.declared import Data
from atwood.schema.values import dimension_of
from atwood.simulation.simulation import Simulation
from atwood.studio.actions import Action
from atwood.studio.check import Check
from atwood.studio.cursor import Samples
from atwood.studio.history import History
from atwood.studio.lenient import LenientReader, located
from atwood.studio.readings import Noise, noise
from atwood.studio.snapshots import Look, Names, snapshot
from atwood.studio.stage import picture, stage

Count = Annotated[int, Field(ge=0)]

BUDGET = 0.03  # seconds of stepping for a frame
LONG_BUDGET = 0.15  # for work that shows only its progress
REPEAT_BUDGET = 5.0  # for going over the run again
ON_GRID = 1e-6  # of a step


class Watch(BaseModel):
    """The browser keeps the samples, and says how many it has."""

    texts: Names = []
    have: Count = 0
    stride: Annotated[int, Field(ge=1)] = 1


class Session:
    def __init__(self) -> None:
        self._reader = LenientReader()
        self._history: History | None = None
        self._check: Check | None = None
        self._filmed: Model | None = None

    def load(self, scene: Data) -> Data:
        sound, problems = self._reader.read(scene)
        model = self._staged = sound._model()
        self._history = self._check = None
        self._noise = noise(model)
        try:
            self._history = History(Simulation(sound))
        except InputError as error:
            problems.append(located(error))
        else:  # one cursor for what is shown, and one for going over what that has passed
            self._cursor, self._recorder = self._history.near(0), self._history.near(0)
            self._noise = noise(model, self._cursor.spins() if not model.gravity else ())
        live = [name for name in model.inputs if name not in model.values.fixed_by]
        return {"stage": stage(model, self._noise), "problems": problems, "live": live}

    def frame(
        self,
        time: Plain,
        watch: Watch,
        look: Look,
        play: bool = False,
        exact: bool = False,
        actions: tuple[Action, ...] = (),
    ) -> Data:
        """Go to a time: the nearest step's, unless `exact`. To `play` is to forget what once came after."""
        history = self._running()
        self._follow(history, [*watch.texts, *look.texts(self._cursor.engine.model)])
        reply = self._branch(history, actions) if play or actions else {}
        steps = min(max((time - history.start) / history.step, self._cursor.tick if play else 0), 2.0**50)
        tick = math.floor(steps + ON_GRID) if exact else round(steps)
        samples = Samples(watch.texts, watch.have * watch.stride, watch.stride)
        cursor = history.near(tick, self._cursor)
        on_the_way = samples if samples.next >= cursor.tick else None
        cursor = self._cursor = history.go(cursor, tick, process_time() + BUDGET, on_the_way)
        if samples.texts and samples.next <= history.end:  # as when a graph is added after the run
            recorder = history.near(samples.next, self._recorder)
            self._recorder = history.go(recorder, history.end, process_time() + BUDGET, samples)
        fault = history.fault if cursor.tick == history.end else None
        beyond = (steps - tick) * history.step if exact and cursor.tick == tick and steps - tick > ON_GRID else 0.0
        try:
            reply |= snapshot(cursor.later(beyond) if beyond else cursor, look, history)
        except SimulationError as error:
            reply |= snapshot(cursor, Look(), history)
            fault, beyond = fault or str(error), 0.0
        if cursor.engine.model is not self._staged:
            self._staged = cursor.engine.model
            reply["stage"] = stage(self._staged, self._noise)
        return reply | {
            "time": history.time_of(cursor.tick) + beyond,
            "end": history.time_of(history.end),
            "arrived": cursor.tick == tick or bool(fault),
            "recorded": not watch.texts or samples.next > history.end,
            "series": series(self._staged, self._noise, samples, with_units=not watch.have),
            "warnings": cursor.simulation.warnings,
            "fault": fault,
            "marks": history.impacts.times(),
        }

    def snapshots(self, ticks: list[Count], look: Look) -> list[Data]:
        """The sights at as many of these steps as there is time for, each with its picture if that is a new one."""
        history, deadline, frames = self._running(), process_time() + LONG_BUDGET, []
        self._follow(history, look.texts(self._cursor.engine.model))
        for tick in (min(each, history.end) for each in ticks):
            cursor = self._recorder = history.go(history.near(tick, self._recorder), tick, deadline)
            if cursor.tick == tick:
                is_new, self._filmed = not tick or cursor.engine.model is not self._filmed, cursor.engine.model
                news = {"picture": picture(self._filmed)} if is_new else {}
                frames.append(snapshot(cursor, look, history) | {"time": history.time_of(tick)} | news)
            if cursor.tick < tick or process_time() > deadline:
                break
        return frames

    def check(self, texts: Names, bodies: Names, begin: bool) -> Data:
        if begin or not self._check:
            self._check = Check(self._running(), self._cursor.tick, texts, bodies)
        done = self._check.work(process_time() + LONG_BUDGET)
        return {"done": done, "report": self._check.report() if done == 1 else None}

    def _running(self) -> History:
        if not self._history:
            raise InputError("no scene is running; mend its problems first")
        return self._history

    def _follow(self, history: History, texts: list[str]) -> None:
        """A summary that is new needs the run again from its start. A very long one is left part of the way."""
        if history.follow(texts):
            self._recorder = history.near(0)
            self._cursor = history.go(history.near(0), self._cursor.tick, process_time() + REPEAT_BUDGET)

    def _branch(self, history: History, actions: tuple[Action, ...]) -> Data:
        """The run goes its own way from here."""
        if self._recorder.tick >= self._cursor.tick and (actions or self._cursor.tick < history.end):
            self._recorder = history.near(0)
        history.forget_after(self._cursor)
        refusals = {}
        for action in actions:
            try:
                history.do(self._cursor, action)
            except InputError as error:
                refusals["refused"] = str(error)
        return refusals


def series(model: Model, noise: Noise, samples: Samples, with_units: bool) -> list[Data]:
    return [
        {"values": values, "open": text in samples.open} | (unit_or_problem(model, noise, text) if with_units else {})
        for text, values in zip(samples.texts, samples.columns().tolist(), strict=True)
    ]


def unit_or_problem(model: Model, noise: Noise, text: str) -> Data:
    try:
        unit = model.measure(text)[1]
    except InputError as error:
        return {"problem": error.reason}
    return {"unit": unit, "dimension": dimension_of(unit).symbol, "noise": noise.get(unit, 0.0)}
