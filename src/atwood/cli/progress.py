"""Shows on standard error how far a long job has got. A short one shows nothing."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from atwood.cli.output import say

BAR_DELAY = 0.7  # s
LINE_DELAY = 5.0  # s, before and between the plain lines that a log gets

Report = Callable[[float], None]


@contextmanager
def progress(label: str) -> Iterator[Report]:
    """Yields a function that takes the share done."""
    with ExitStack() as stack:
        yield bar(label, stack) if sys.stderr.isatty() else lines(label)


def bar(label: str, stack: ExitStack) -> Report:
    due, update = time.monotonic() + BAR_DELAY, None

    def report(share: float) -> None:
        nonlocal update
        if update is None and share < 1 and time.monotonic() >= due:
            from rich.console import Console
            from rich.progress import Progress

            display = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            task = display.add_task(label, total=1, completed=0)

            def update(share: float) -> None:
                display.update(task, completed=share)

        if update is not None:
            update(share)

    return report


def lines(label: str) -> Report:
    due, told = time.monotonic() + LINE_DELAY, -1

    def report(share: float) -> None:
        nonlocal due, told
        percent = int(100 * share)
        if told < percent < 100 and time.monotonic() >= due:
            say(f"{label}: {percent}%")
            due, told = time.monotonic() + LINE_DELAY, percent

    return report
