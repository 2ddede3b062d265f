"""A process for each connection, so that a heavy or broken scene costs only its own user anything."""

import asyncio
import json
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from atwood.base.errors import AccuracyWarning
from atwood.studio.messages import answer
from atwood.studio.methods import engine_methods

if sys.platform != "linux":  # Windows cannot fork, and macOS's libraries are not safe across one
    PROCESSES = multiprocessing.get_context("spawn")
else:  # a fork of a process that has done the setting up starts at once, and shares their memory
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload([__name__, "atwood.studio.warm_up"])


@dataclass(frozen=True, slots=True)
class Allowance:
    seconds: float  # for one request
    memory: int | None  # bytes


def warm_up() -> None:
    """Has the process that workers are forked from set itself up, while the browser is still opening."""
    process = PROCESSES.Process(daemon=True)
    process.start()
    process.join()


class Worker:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._thread = ThreadPoolExecutor(1)
        self._process: Any = None

    async def ask(self, request: str) -> str:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._exchange, request)

    def close(self) -> None:
        if self._process:
            self._process.kill()
        self._thread.submit(self._stop)
        self._thread.shutdown(wait=False)

    def _exchange(self, request: str) -> str:
        try:
            if not self._process:
                self._start()
            self._pipe.send_bytes(request.encode(errors="replace"))
            if self._pipe.poll(self._allowance.seconds):
                return self._pipe.recv_bytes().decode()
            cause = f"the scene took over {self._allowance.seconds:g} s for one step"
        except (EOFError, OSError):
            cause = "the engine stopped on this scene"
        self._stop()
        return json.dumps({"error": f"{cause}; make it simpler, or undo the last edit", "lost": True})

    def _start(self) -> None:
        self._pipe, theirs = PROCESSES.Pipe()
        process = PROCESSES.Process(target=serve, args=(theirs, self._allowance.memory), daemon=True)
        process.start()
        self._process = process
        theirs.close()
        self._pipe.recv_bytes()  # its start is not counted against a scene

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.join()
            self._pipe.close()


def leave_with_server() -> None:
    """A server that is killed cannot end its workers, and one of them may be deep in a step."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def serve(pipe: Any, memory: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends it
    warnings.simplefilter("ignore", AccuracyWarning)  # frames carry these
    if memory and sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # not every system has this limit
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    threading.Thread(target=leave_with_server, daemon=True).start()
    methods = engine_methods()
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"")
        while True:
            pipe.send_bytes(answer(methods, pipe.recv_bytes().decode()))
