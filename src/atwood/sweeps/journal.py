"""Keeps each finished run in a file, so that a sweep which was stopped in any way can go on."""

import json
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import TypeAdapter

from atwood.base.cache import CACHE_FOLDER
from atwood.native.store import cache_file
from atwood.sweeps.attempt import Outcome
from atwood.sweeps.plan import Plan

KEPT_FOR = 30 * 24 * 3600  # s


class Journal:
    def __init__(self, plan: Plan) -> None:
        kernel = cache_file()  # its name tells one build of the engine from another
        self.plan, self.path = plan, kernel.parent / "sweeps" / f"{plan.key()[:32]}-{kernel.stem}.jsonl"
        self.outcomes: dict[int, Outcome] = {}
        self.file: BinaryIO | None = None

    def keep(self, outcome: Outcome) -> None:
        """Any thread may call it: each line is one write."""
        self.outcomes[outcome.row] = outcome
        if file := self.file:
            with self._trying():
                file.write(f"\n{json.dumps(outcome)}".encode())  # the break comes first, to end a line that was cut

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Takes up what an earlier start left. The file goes only once all inside has ended well."""
        with ExitStack() as stack:
            with self._trying():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                clear_old(self.path.parent)
                self.file = stack.enter_context(self.path.open("ab", buffering=0))
                self._read(self.path.read_bytes())
            yield
        with suppress(OSError):
            self.path.unlink()

    def _read(self, content: bytes) -> None:
        reader = TypeAdapter(Outcome)
        for line in content.splitlines():
            with suppress(ValueError):  # a damaged line's run is done again
                outcome = reader.validate_python(json.loads(line))
                expected = 0 if outcome.failure else len(self.plan.measures)
                if 0 <= outcome.row < self.plan.runs and len(outcome.values) == expected:
                    self.outcomes[outcome.row] = outcome

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.file = None
            warnings.warn(
                f"cannot keep finished runs in {self.path.parent}: {error.strerror}, so this sweep could not resume; "
                f"set {CACHE_FOLDER} to a folder that you can write to",
                RuntimeWarning,
                stacklevel=1,
            )


def clear_old(folder: Path) -> None:
    for path in folder.glob("*.jsonl"):
        with suppress(OSError):  # another sweep may have just removed it
            if time.time() - path.stat().st_mtime > KEPT_FOR:
                path.unlink()
