"""The impacts of a run that are worth a mark on its timeline."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.geometry.points import pair
from atwood.scene.model import Model
from atwood.simulation.impacts import Impact, impacts_in

MOST_BODIES = 24  # a crowd's impacts would be a blur
MOST_MARKS = 200
MOST_ENTRIES = 2048  # of the kernel's log, between two looks at it
NOTABLE = 0.02  # of the largest impulse so far
LINGER = 24  # steps for which an impact stays in view, so that it is seen as the run plays


@dataclass(frozen=True, slots=True)
class Mark:
    model: Model
    entries: NDArray[Any]


class ImpactLog:
    def __init__(self, start: float, step: float) -> None:
        self.start, self.step, self._largest = start, step, 0.0
        self._marks: dict[int, Mark] = {}  # by the step that ends after them

    def add(self, model: Model, entries: NDArray[Any]) -> None:
        sizes = abs(entries["wrench"]["force"])
        ticks = np.maximum(np.ceil((entries["time"] - self.start) / self.step - 1e-6), 1).astype(int)
        for tick in sorted(set(ticks.tolist())):  # np.unique would import numpy.ma, which is slow
            size = float(sizes[ticks == tick].max())
            self._largest = max(self._largest, size)
            if size > NOTABLE * self._largest and len(self._marks) < MOST_MARKS:
                self._marks.setdefault(tick, Mark(model, entries[ticks == tick]))

    def forget_after(self, tick: int) -> None:
        self._marks = {each: mark for each, mark in self._marks.items() if each <= tick}

    def times(self) -> list[float]:
        return [self.start + tick * self.step for tick in sorted(self._marks)]

    def before(self, tick: int, bodies: list[str]) -> list[Impact]:
        """The impulses on these bodies in the latest marked step, if that is not long ago."""
        mark = next((self._marks[each] for each in range(tick, tick - LINGER, -1) if each in self._marks), None)
        if not (mark and bodies):
            return []
        summed: dict[tuple[str, str, str], Impact] = {}
        for impact in (each for each in impacts_in(mark.model, mark.entries) if each.body in bodies):
            key = impact.body, impact.source, impact.role
            summed[key] = joined(summed[key], impact) if key in summed else impact
        largest = max((math.hypot(*each.impulse) for each in summed.values()), default=0.0)
        return [each for each in summed.values() if math.hypot(*each.impulse) > 1e-9 * largest]


def joined(first: Impact, second: Impact) -> Impact:
    """As those at the two ends of a face are one, between the two."""
    one, other = complex(*first.impulse), complex(*second.impulse)
    share = abs(other) / (abs(one) + abs(other) or 1.0)
    point = complex(*first.point) * (1 - share) + complex(*second.point) * share
    turning = first.angular_impulse + second.angular_impulse
    return replace(first, impulse=pair(one + other), point=pair(point), angular_impulse=turning)
