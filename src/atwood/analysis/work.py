"""Long work as a generator that yields the share done, so that the studio can pause it between requests."""

from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

Array = NDArray[np.float64]
Progress = Callable[[float], object] | None
Work = Generator[float, None, T]


def finish(work: Work[T], progress: Progress) -> T:
    report = progress or (lambda _: None)
    while True:
        try:
            report(next(work))
        except StopIteration as end:
            report(1.0)
            result: T = end.value
            return result


def between(start: float, end: float, work: Work[T]) -> Work[T]:
    """The same work, as a part of a larger one."""
    while True:
        try:
            yield start + (end - start) * next(work)
        except StopIteration as last:
            result: T = last.value
            return result
