"""The browser edition's `sitecustomize`. It spares Python's start the work whose results the build already knows.

Importing the engine compiles a thousand small texts, for dataclasses, annotations and regular expressions, and searches
the folders for 600 modules. trace.py keeps the results. This reaches into Python's library, so look at it whenever
Pyodide's version changes.
"""

import marshal
import os
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from typing import Any

LIBRARY = __file__.rpartition("/")[0]
RESULTS: dict[tuple[object, ...], Any] = {}
PLACES: dict[str, str] = {}  # of the modules, in the library


def remembered(make: Callable[..., Any]) -> Callable[..., Any]:
    def recall(*arguments: object) -> Any:
        if (key := (make.__name__, *arguments)) not in RESULTS:
            RESULTS[key] = make(*arguments)
        return RESULTS[key]

    return recall


@remembered
def code_of(text: str, name: str, mode: str) -> Any:
    return compile(text, name, mode, dont_inherit=True)


@remembered
def program_of(pattern: str | bytes, flags: int) -> tuple[object, ...]:
    """What `re` gives its matcher."""
    compiler = import_module("re._compiler")
    parsed = compiler._parser.parse(pattern, flags)
    code, state = list(map(int, compiler._code(parsed, flags))), parsed.state
    names = {number: name for name, number in state.groupdict.items()}
    return int(flags | state.flags), code, state.groups - 1, state.groupdict, tuple(map(names.get, range(state.groups)))


class Finder:
    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        return spec_from_file_location(name, f"{LIBRARY}/{PLACES[name]}") if name in PLACES else None


def install() -> None:
    if os.access(file := f"{LIBRARY}/shortcuts", os.R_OK):  # it is not, while trace.py makes it
        with open(file, "rb") as stream:  # noqa: PTH123
            results, places = marshal.loads(stream.read())
        RESULTS.update(results)
        PLACES.update(places)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder)

    def names_in(module: str) -> dict[str, Any]:
        return vars(import_module(module))

    names_in("collections")["eval"] = lambda text, names: eval(code_of(text, "<string>", "eval"), names)
    matcher, plain = import_module("_sre").compile, names_in("re._compiler")["compile"]
    names_in("re._compiler")["compile"] = lambda pattern, flags=0: (
        matcher(pattern, *program_of(pattern, int(flags))) if type(pattern) is str else plain(pattern, flags)
    )
    names_in("annotationlib")["compile"] = code_of
    names_in("dataclasses")["exec"] = lambda text, *names: exec(code_of(text, "<string>", "exec"), *names)


if __name__ == "sitecustomize":
    install()
