import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import atwood
from atwood.native import machine

PACKAGE = Path(atwood.__file__).parent
ENERGY = """
import sys, atwood
scene = atwood.Scene()
scene.add("b", atwood.Body(mass=2, velocity=(3, 0)))
print(atwood.Simulation(scene).measure("world.energy"), "numba" in sys.modules)
"""


def test_an_edited_callee_never_runs_stale_and_a_warm_start_never_compiles(tmp_path):
    package, cache = shutil.copytree(PACKAGE, tmp_path / "atwood"), tmp_path / "cache"
    cache.mkdir()
    shutil.copy(machine.cache_file(), cache)

    def run():
        settings = os.environ | {"PYTHONPATH": str(tmp_path), machine.CACHE_FOLDER: str(cache)}
        done = subprocess.run([sys.executable, "-c", ENERGY], env=settings, capture_output=True, text=True, check=True)
        return done.stdout.split(), "Compiling" in done.stderr

    assert run() == (["9.0", "False"], False)
    vectors = package / "kernel" / "vectors.py"  # `energy` calls `dot` from another file
    vectors.write_text(
        vectors.read_text().replace("return a.real * b.real + a.imag", "return 2 * a.real * b.real + a.imag")
    )
    assert run() == (["18.0", "False"], True)
    assert run() == (["18.0", "False"], False)


def test_a_damaged_cache_is_made_again(tmp_path):
    file = tmp_path / "kernel-0.bin"
    assert machine.cached(file, lambda: b"first") == b"first"
    assert machine.cached(file, lambda: b"second") == b"first"
    file.write_bytes(file.read_bytes()[:-1])
    assert machine.cached(file, lambda: b"third") == b"third"


def test_a_cache_that_cannot_be_written_says_what_to_set(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(atwood.AtwoodError, match="set ATWOOD_CACHE to a folder"):
        machine.cached(tmp_path / "taken" / "kernel-0.bin", lambda: b"code")
