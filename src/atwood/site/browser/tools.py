"""What the browser edition takes from elsewhere: Pyodide from npm, wheels from PyPI, and a linker for WebAssembly.

Deno and pip do the fetching, so their own settings choose the registries, and they check the pinned hashes.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from atwood.base.cache import cache_folder
from atwood.base.errors import AtwoodError
from atwood.native.store import object_code
from atwood.native.targets import WASM

HERE = Path(__file__).parent
PINS = ("deno.json", "deno.lock", "requirements.txt")
KEPT = 3  # folders of each kind in the cache


class Unavailable(AtwoodError):
    """The browser edition cannot be made here. The message says why, and how to get it."""


def check_tools() -> None:
    if missing := [name for name in ("deno", "pip", "ziglang") if not find_spec(name)]:
        raise Unavailable(
            f"it needs {' and '.join(missing)}; install atwood with its `site` extra, or in a clone run "
            "`python3 start.py site --output DIR`"
        )


def run(module: str, *arguments: object, folder: Path) -> None:
    settings = {"DENO_NO_UPDATE_CHECK": "1", "DENO_TLS_CA_STORE": "system,mozilla", "NO_COLOR": "1"} | dict(os.environ)
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise AtwoodError(f"{module} failed:\n{(done.stderr or done.stdout).strip()}")


def cached(kind: str, key: bytes, make: Callable[[Path], None]) -> Path:
    """A folder of the cache, which `make` fills the first time. It appears whole or not at all."""
    shelf = cache_folder() / "browser"
    folder = shelf / f"{kind}-{hashlib.sha256(key).hexdigest()[:24]}"
    if not folder.is_dir():
        shelf.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=shelf) as scratch:
            (draft := Path(scratch, kind)).mkdir()
            make(draft)
            if not folder.is_dir():  # another build may have been quicker
                draft.rename(folder)
        for old in sorted(shelf.glob(f"{kind}-*"), key=os.path.getmtime)[:-KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    return folder


def fetched() -> Path:
    """Holds `pyodide/` and `wheels/`."""
    return cached("runtime", b"".join((HERE / name).read_bytes() for name in PINS), fetch)


def fetch(folder: Path) -> None:
    for name in PINS:
        shutil.copy(HERE / name, folder)
    try:
        run("deno", "install", "--quiet", "--frozen", folder=folder)
        shutil.copytree(folder / "node_modules/pyodide", folder / "pyodide")
        shutil.rmtree(folder / "node_modules")
        runtime = json.loads((folder / "pyodide/pyodide-lock.json").read_bytes())["info"]
        platform = f"--platform=pyemscripten_{runtime['abi_version']}_wasm32", f"--python-version={runtime['python']}"
        pinned = "--requirement=requirements.txt", "--require-hashes", "--no-deps", "--only-binary=:all:"
        run("pip", "download", "--quiet", "--retries=1", "--dest=wheels", *platform, *pinned, folder=folder)
    except AtwoodError as error:
        raise Unavailable(
            f"it fetches Pyodide from npm and wheels from PyPI, once; run this again with a network.\n{error}"
        ) from None


def side_module() -> bytes:
    """The kernel, linked so that Pyodide can load it. Its only imports are from libm, which Pyodide has."""
    options = "-shared", "--experimental-pic", "--import-memory", "--unresolved-symbols=import-dynamic", "--strip-all"
    with TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("kernel.o").write_bytes(object_code(WASM))
        run("ziglang", "wasm-ld", *options, "-o", "kernel.so", "kernel.o", folder=folder)
        return (folder / "kernel.so").read_bytes()
