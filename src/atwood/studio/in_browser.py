"""What the browser edition's worker (web/src/engine.ts) runs under Pyodide, in place of a server."""

import importlib
import json
import lzma
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from atwood.base.errors import AccuracyWarning, AtwoodError
from atwood.studio.messages import answer, verbs_of
from atwood.studio.methods import engine_methods
from atwood.studio.protocol import Verdict

LIBRARY = Path(__file__).parents[3]


class Packs:
    """An import hook that unpacks a module's pack (site/browser/packs.py), and leaves the rest to the usual finders."""

    def __init__(self, download: Callable[[str], Any], unpack: Callable[[bytes], None]) -> None:
        self._download, self._unpack = download, unpack
        self._index: dict[str, str] = json.loads((LIBRARY / "packs.json").read_bytes())

    def find_spec(self, name: str, *_: object) -> None:
        if pack := self._index.get(name):
            if not (content := self._download(pack)):
                raise AtwoodError("this needs a part of atwood that is not here yet; go online, and reload the page")
            self._unpack(lzma.decompress(content.to_bytes()))
            self._index = {module: other for module, other in self._index.items() if other != pack}
            importlib.invalidate_caches()


def list_benchmarks() -> list[str]:
    from atwood.validation.topics import BENCHMARKS

    return [benchmark.name for benchmark in BENCHMARKS]


def run_benchmark(name: str) -> Verdict:
    from atwood.validation.runner import run_one
    from atwood.validation.topics import BENCHMARKS

    outcome = run_one(next(benchmark for benchmark in BENCHMARKS if benchmark.name == name))
    return {"failures": outcome.failures, "lines": outcome.lines()}


VERBS = {**engine_methods(), **verbs_of(list_benchmarks, run_benchmark)}


def start(download: Callable[[str], Any], unpack: Callable[[bytes], None]) -> Callable[[str], str]:
    sys.meta_path.insert(0, Packs(download, unpack))
    warnings.simplefilter("ignore", AccuracyWarning)  # frames carry these
    return respond


def respond(request: str) -> str:
    return answer(VERBS, request).decode()
