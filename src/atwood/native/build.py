"""Builds the kernel's object file: workers translate it, then LLVM links and optimises it once."""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import llvmlite.binding as llvm
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from atwood.base.errors import AtwoodError
from atwood.kernel.declare import ENTRIES
from atwood.native.machine import kernel_functions, symbol_of, target_machine

MOST_WORKERS = 4
OPTIMISER_SHARE = 0.5  # of the time that translation takes, for the progress bar


def build() -> bytes:
    count = len(kernel_functions())
    console = Console(stderr=True)
    with Progress(*Progress.get_default_columns()[:3], TimeElapsedColumn(), console=console) as progress:
        total = count * (1 + OPTIMISER_SHARE)
        task = progress.add_task("Compiling the engine (once)", total=total)
        workers = min(os.cpu_count() or 1, MOST_WORKERS)
        with ThreadPoolExecutor(workers) as pool:
            parts = list(pool.map(lambda k: translate(k, workers, lambda: progress.advance(task)), range(workers)))
        code = optimise(parts)
        progress.update(task, completed=total)
    return code


def translate(share: int, shares: int, advance: Callable[[], None]) -> bytes:
    with TemporaryDirectory() as folder, (Path(folder) / "log").open("w+", encoding="utf-8") as log:
        output = Path(folder) / "kernel.bc"
        command = [sys.executable, "-m", "atwood.native.translate", str(share), str(shares), str(output)]
        settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        settings |= {"NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=settings) as worker:
            for _ in worker.stdout or ():
                advance()
        if worker.returncode:
            log.seek(0)
            raise AtwoodError(f"the engine did not compile:\n{log.read()}")
        return output.read_bytes()


def optimise(parts: list[bytes]) -> bytes:
    machine = target_machine()
    module: Any = llvm.parse_bitcode(parts[0])
    for part in parts[1:]:
        module.link_in(llvm.parse_bitcode(part))
    exported = set(map(symbol_of, ENTRIES))
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and symbol.name not in exported:
            symbol.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.loop_interleaving = False  # loops over records are too short and strided to gain
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))
