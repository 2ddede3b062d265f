"""Runs a Lusine program on each back end. What a machine lacks is skipped, unless ATWOOD_TEST_ALL is set."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from deno import find_deno_bin

import atwood
from atwood.lusine.back.javascript import write_javascript
from atwood.lusine.back.schedule import schedule
from atwood.lusine.ir import Memory
from atwood.lusine.model import FAULT, NO_FAULT, RESUME
from atwood.lusine.run.cpu import Cpu

BACKENDS = ["cpu", "gpu", "javascript"]


def lacking(what):
    (pytest.fail if os.environ.get("ATWOOD_TEST_ALL") else pytest.skip)(f"this needs {what}")


def deno(script, data=b""):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "script.js").write_text(script, encoding="utf-8")
        command = [find_deno_bin(), "run", "--quiet", "--no-config", file]
        environment = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
        return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True, env=environment).stdout


class JavaScript(Cpu):
    """The same memory, but the code is the one that pages fall back on."""

    def __init__(self, model):
        routine = schedule(model, parallel=False)
        split = routine.words[Memory.STATE]
        self.words = np.zeros(split + routine.words[Memory.CELLS], np.int32)
        self._memory = {Memory.STATE: self.words[:split], Memory.CELLS: self.words[split:]}
        self.script = f"""
            const words = new Int32Array(await new Response(Deno.stdin.readable).arrayBuffer());
            const run = {write_javascript(routine)}(words.subarray(0, {split}), words.subarray({split}));
            do run(); while (words[{RESUME}] && words[{FAULT}] == {NO_FAULT});
            await new Blob([words]).stream().pipeTo(Deno.stdout.writable);"""

    def run(self):
        self.words[:] = np.frombuffer(deno(self.script, self.words.tobytes()), np.int32)


@cache
def has_gpu():
    try:
        atwood.Program.from_text("void main() {}", backend="gpu")
    except atwood.InputError:
        return False
    return True


def load(text, backend="cpu", **options):
    if backend == "javascript":
        with mock.patch("atwood.lusine.run.cpu.Cpu", JavaScript):
            return atwood.Program.from_text(text, **options)
    if backend == "gpu" and not has_gpu():
        lacking("a GPU, or Debian's mesa-vulkan-drivers")
    return atwood.Program.from_text(text, backend=backend, **options)


def after(text, backend="cpu", steps=1, **options):
    """The globals and the lattices after some steps."""
    program = load(text, backend, **options)
    program.step(steps)
    return program.globals() | program.lattices()
