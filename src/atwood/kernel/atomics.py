"""How threads talk. What one wrote before it posted a signal is there for whichever then sees that signal.

These definitions say what each operation means. The compiler (native/compiler/atomics.py) gives each its instructions.
"""

from atwood.kernel.declare import Job, Record


class Signal(Record):
    value: int


def peek(signal: Signal) -> int:
    return signal.value


def post(signal: Signal, value: int) -> None:
    signal.value = value


def claim(signal: Signal, expected: int, value: int) -> bool:
    """Post the value if the signal is as expected. Of several threads that try, one succeeds."""
    found = peek(signal) == expected
    post(signal, value if found else peek(signal))
    return found


def idle() -> None:
    """Tell the processor that this thread only waits."""


def perform(job: Job, w: Record, task: Record) -> float:
    return job(w, task)
