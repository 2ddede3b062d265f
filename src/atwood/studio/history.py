"""A run that can be visited at any step: its start, what was done to it, and copies kept along the way."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from time import process_time

from atwood.base.errors import InputError, SimulationError
from atwood.simulation.simulation import Simulation
from atwood.studio.actions import Action
from atwood.studio.cursor import Cursor, Samples
from atwood.studio.impact_log import ImpactLog

CHUNK = 64  # steps between looks at the clock, at most
MOST_KEPT = 48
FIRST_GAP = 0.03  # seconds of work between kept copies, which is the longest that scrubbing waits


class History:
    def __init__(self, simulation: Simulation, actions: Sequence[tuple[int, Action]] = ()) -> None:
        self.start, self.step = simulation.time, simulation._engine.model.step
        self.actions = list(actions)
        self.end = 0
        self.fault: str | None = None  # why it cannot go on from its end
        self._kept = [Cursor(simulation).copy()]
        self.impacts = ImpactLog(self.start, self.step)
        self._reached = 0  # by a cursor that follows all that the first copy does
        self._gap, self._work, self._chunk = FIRST_GAP, 0.0, 1

    @cached_property
    def first_energy(self) -> float:
        return self._kept[0].engine.measure("world.energy")

    def time_of(self, tick: int) -> float:
        return self.start + tick * self.step

    def follow(self, texts: Iterable[str]) -> bool:
        """Have the summaries in these measures followed from the start. True: every cursor so far lacks some."""
        first = self._kept[0].simulation
        known = first._covered
        for text in texts:
            with suppress(InputError):
                first._ask([text])
        if first._covered is known:
            return False
        first._engine.catch_up()
        self._kept, self._reached = self._kept[:1], 0
        return True

    def near(self, tick: int, cursor: Cursor | None = None) -> Cursor:
        """The cursor from which that step is soonest reached: the given one, or a new one."""
        kept = next(each for each in reversed(self._kept) if each.tick <= tick)
        return cursor if cursor and kept.tick <= cursor.tick <= tick else kept.copy()

    def go(self, cursor: Cursor, tick: int, deadline: float, samples: Samples | None = None) -> Cursor:
        """On towards a step, until the clock says stop. After a fault the cursor returned is another."""
        while True:
            began = process_time()
            self._apply_acts(cursor)
            next_action = self.actions[cursor.actions][0] if cursor.actions < len(self.actions) else tick
            count = min(tick, next_action, self.end if self.fault else tick, cursor.tick + self._chunk) - cursor.tick
            try:
                cursor.advance(count, samples, self.impacts)
            except SimulationError as error:
                return self._stop(cursor, count, str(error), samples)
            now = process_time()
            self._note(cursor, now - began)
            if not count or cursor.tick == tick or now > deadline:
                self._apply_acts(cursor)
                return cursor

    def do(self, cursor: Cursor, action: Action) -> None:
        """At a cursor that is at the end."""
        action.apply(cursor.simulation)
        self.actions.append((cursor.tick, action))
        cursor.actions += 1
        self.fault = None

    def forget_after(self, cursor: Cursor) -> None:
        if cursor.tick < self.end:
            self.end, self.fault = cursor.tick, None
            del self.actions[cursor.actions :]
            self.impacts.forget_after(cursor.tick)
            self._reached = min(self._reached, cursor.tick)
            self._kept = [each for each in self._kept if each.tick <= cursor.tick]

    def _apply_acts(self, cursor: Cursor) -> None:
        while cursor.actions < len(self.actions) and self.actions[cursor.actions][0] == cursor.tick:
            self.actions[cursor.actions][1].apply(cursor.simulation)
            cursor.actions += 1

    def _stop(self, failed: Cursor, count: int, fault: str, samples: Samples | None) -> Cursor:
        """A fault leaves its cursor within a step, so another is brought to the last whole one."""
        reached = failed.engine.time
        self.fault = fault
        self.end = min(int((reached - self.start) / self.step + 1e-6), failed.tick + max(count - 1, 0))
        del self.actions[failed.actions :]
        return self.go(self.near(failed.tick), self.end, math.inf, samples if count else None)

    def _note(self, cursor: Cursor, work: float) -> None:
        self._chunk = min(2 * self._chunk, CHUNK) if work < 0.005 else max(self._chunk // 4, 1)
        if cursor.tick > self._reached:
            self.end, self._reached, self._work = max(self.end, cursor.tick), cursor.tick, self._work + work
            if self._work > self._gap:
                self._kept.append(cursor.copy())
                self._work = 0.0
            if len(self._kept) > MOST_KEPT:
                self._kept, self._gap = self._kept[::2], 2 * self._gap
