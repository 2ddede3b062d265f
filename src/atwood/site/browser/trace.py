"""Runs under Pyodide at build time: uses the studio, and compiles the modules that this imports to bytecode.

In output.zip, `core/` has those that running a scene needs, and each other folder has those that one use adds.
"""

import json
import marshal
import os
import pkgutil
import sys
import sysconfig
import warnings
import zipfile
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import Any

LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
OURS = "site-packages/atwood/"
SAME_LINE = bytes([0b1_1101_111, 0])  # in a table of lines: eight more instructions, with no columns
SAMPLES, CACHE = LIBRARY / "samples", LIBRARY / "cache"


def ask(method: str, **fields: object) -> Any:
    from atwood.studio.in_browser import respond

    reply = json.loads(respond(f"{method} {json.dumps(fields)}"))
    assert "error" not in reply, f"{method}: {reply['error']}"
    return reply["result"]


def upload(method: str, name: str, **fields: object) -> Any:
    return ask(method, name=name, content=b64encode((SAMPLES / name).read_bytes()).decode(), **fields)


def run_scenes() -> None:
    for file in SAMPLES.glob("*.json"):
        scene = upload("open_scene", file.name)
        bodies = ask("load", scene=scene)["stage"]["free"][:1]
        look = {"diagrams": bodies, "motions": bodies, "measures": bodies[:1], "surfaces": bodies[0], "energy": True}
        ask(
            "frame",
            time=0.01,
            watch={"texts": ["t"]},
            look=look,
            actions=[{"action": "grab", "body": bodies[0], "at": [0, 0]}],
        )
        ask("check", texts=["t"], bodies=bodies, begin=True)
        ask("spell", scene=scene)
    import_module("atwood.studio.warm_up")


def modules_in(package: str) -> list[str]:
    return [module.name for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")]


def analyse() -> None:
    for name in (*modules_in("atwood.analysis"), "numpy.ma"):
        import_module(name)
    scene = upload("open_scene", "pendulum.json")
    ask("find_modes", scene=scene)
    ask("fit", scene=scene, vary=["length"], columns={"t": [0, 0.1, 0.2], "bob.y": [-0.5, -0.53, -0.6]}, until=None)


def import_file(name: str) -> None:
    assert upload("import_file", name, unit=None, taken=[], layers=None, without=[])["result"]


def read_files() -> None:
    for name in modules_in("encodings"):
        with suppress(ImportError):  # some are for Windows alone
            import_module(name)
    (SAMPLES / "table.csv").write_text("t [s],x [cm]\n0,1\n1,2\n")
    upload("open_data", "table.csv", answers={})
    for file in (*SAMPLES.glob("*.svg"), *SAMPLES.glob("*.phn")):
        import_file(file.name)


def read_workbook() -> None:
    book = import_module("openpyxl").Workbook()
    for row in (["t [s]", "x [cm]"], [0, 1], [1, 2]):
        book.active.append(row)
    book.save(SAMPLES / "table.xlsx")
    upload("open_data", "table.xlsx", answers={})


def read_dxf() -> None:
    drawing = import_module("ezdxf").new(units=4)
    drawing.modelspace().add_circle((0, 0), 1)
    drawing.saveas(SAMPLES / "drawing.dxf")
    import_file("drawing.dxf")


USES = {"core": run_scenes, "analyses": analyse, "files": read_files, "workbooks": read_workbook, "dxf": read_dxf}


class Compiler:
    """Compiling is most of the work. So each source is compiled once, and the next build is given the results."""

    def __init__(self) -> None:
        self.known: dict[bytes, bytes] = marshal.loads((LIBRARY / "bytecode").read_bytes() or marshal.dumps({}))
        self.used: dict[bytes, bytes] = {}

    def bytecode(self, source: bytes, path: str) -> bytes:
        key = sha256(path.encode() + source).digest()
        if key not in self.known:
            level = 0 if path.startswith(OURS) else 2  # our docstrings are shown to users
            self.known[key] = marshal.dumps(compile(source, path, "exec", dont_inherit=True, optimize=level))
        return self.used.setdefault(key, self.known[key])

    def source_to_code(self, source: bytes, file: str, *_: object, **__: object) -> Any:
        return marshal.loads(self.bytecode(source, path_of(file)))


def without_lines(code: CodeType) -> CodeType:
    """A traceback then names the first line of each function, and the code compresses to an eighth less."""
    inner = tuple(without_lines(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_consts=inner, co_linetable=SAME_LINE * (len(code.co_code) // 16 + 1))


def path_of(file: str) -> str:
    """In the library. What Python imported before this script came from its own archive."""
    return file.partition(".zip/")[2] or Path(file).relative_to(LIBRARY).as_posix()


def keep_shortcuts() -> None:
    """For shortcuts.py: what it has seen compiled so far, and where the bytecode of each module will be."""
    specs = [getattr(module, "__dict__", {}).get("__spec__") for module in sys.modules.values()]
    paths = {spec.name: path_of(spec.origin) for spec in specs if spec and spec.has_location}
    places = {name: path + "c" * path.endswith(".py") for name, path in paths.items()}
    (LIBRARY / "shortcuts").write_bytes(marshal.dumps((sys.modules["sitecustomize"].RESULTS, places)))


def main() -> None:
    warnings.simplefilter("ignore")
    with zipfile.ZipFile("input.zip") as given:
        given.extractall(LIBRARY)
    compiler, packs = Compiler(), dict[str, str]()
    SourceFileLoader.source_to_code = compiler.source_to_code  # type: ignore[method-assign,assignment]
    sys.path.insert(0, str(LIBRARY))
    os.environ["ATWOOD_CACHE"] = str(CACHE)
    for pack, use in USES.items():
        use()
        for module in list(sys.modules.values()):
            if file := getattr(module, "__dict__", {}).get("__file__"):
                packs.setdefault(path_of(file), pack)
        if pack == "core":
            keep_shortcuts()
    packs |= {path_of(str(file)): "core" for file in (*CACHE.rglob("*"), LIBRARY / "shortcuts") if file.is_file()}
    with zipfile.ZipFile("output.zip", "w") as output:
        for path, pack in packs.items():
            content = (LIBRARY / path).read_bytes()
            if path.endswith(".py"):
                code = compiler.bytecode(content, path)
                code = code if path.startswith(OURS) else marshal.dumps(without_lines(marshal.loads(code)))
                path, content = f"{path}c", MAGIC_NUMBER + bytes(12) + code
            output.writestr(f"{pack}/{path}", content)
        output.writestr("bytecode", marshal.dumps(compiler.used))


if __name__ == "__main__":
    main()
