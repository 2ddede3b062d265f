"""Runs under Pyodide at build time: uses the studio, and compiles the modules that this imports to bytecode.

In output.zip, `core/` has those that running a scene needs, and `files/` those that reading a user's files adds.
"""

import json
import marshal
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
from typing import Any

LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
SAMPLES = LIBRARY / "samples"


def ask(method: str, **fields: object) -> Any:
    from atwood.studio.in_browser import respond

    reply = json.loads(respond(f"{method} {json.dumps(fields)}"))
    assert "error" not in reply, f"{method}: {reply['error']}"
    return reply["result"]


def run_scenes() -> None:
    for file in SAMPLES.glob("*.json"):
        scene = ask("open_scene", name=file.name, content=b64encode(file.read_bytes()).decode())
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
    for name in ("atwood.studio.warm_up", "lzma", "tarfile"):  # the last two open the other packs
        import_module(name)


def modules_in(package: str) -> list[str]:
    return [module.name for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")]


def read_files() -> None:
    from atwood.importing.reading import READERS, imported

    for name in (*modules_in("atwood.importing"), *modules_in("atwood.tables"), "numpy.ma", "numpy.polynomial"):
        import_module(name)
    for name in modules_in("encodings"):
        with suppress(ImportError):  # some are for Windows alone
            import_module(name)
    drawing = import_module("ezdxf").new(units=4)
    drawing.modelspace().add_circle((0, 0), 1)
    drawing.saveas(SAMPLES / "drawing.dxf")
    for file in SAMPLES.iterdir():
        if file.suffix in READERS:
            imported(file.read_bytes(), file.name)
    import_module("openpyxl").Workbook().save(SAMPLES / "table.xlsx")
    import_module("openpyxl").load_workbook(SAMPLES / "table.xlsx", read_only=True)


class Compiler:
    """Compiling is most of the work. So each source is compiled once, and the next build is given the results."""

    def __init__(self) -> None:
        self.known: dict[bytes, bytes] = marshal.loads((LIBRARY / "bytecode").read_bytes() or marshal.dumps({}))
        self.used: dict[bytes, bytes] = {}

    def bytecode(self, source: bytes, path: str) -> bytes:
        key = sha256(path.encode() + source).digest()
        if key not in self.known:
            level = 0 if path.startswith("site-packages/atwood/") else 2  # our docstrings are shown to users
            self.known[key] = marshal.dumps(compile(source, path, "exec", dont_inherit=True, optimize=level))
        return self.used.setdefault(key, self.known[key])

    def source_to_code(self, source: bytes, file: str, *_: object, **__: object) -> Any:
        return marshal.loads(self.bytecode(source, path_of(file)))


def path_of(file: str) -> str:
    """In the library. What Python imported before this script came from its own archive."""
    return file.partition(".zip/")[2] or Path(file).relative_to(LIBRARY).as_posix()


def main() -> None:
    warnings.simplefilter("ignore")
    with zipfile.ZipFile("input.zip") as given:
        given.extractall(LIBRARY)
    compiler, packs = Compiler(), dict[str, str]()
    SourceFileLoader.source_to_code = compiler.source_to_code  # type: ignore[method-assign,assignment]
    sys.path.insert(0, str(LIBRARY))
    for pack, use in (("core", run_scenes), ("files", read_files)):
        use()
        for module in list(sys.modules.values()):
            if file := getattr(module, "__dict__", {}).get("__file__"):
                packs.setdefault(path_of(file), pack)
    with zipfile.ZipFile("output.zip", "w") as output:
        for path, pack in packs.items():
            content = (LIBRARY / path).read_bytes()
            if path.endswith(".py"):
                path, content = f"{path}c", MAGIC_NUMBER + bytes(12) + compiler.bytecode(content, path)
            output.writestr(f"{pack}/{path}", content)
        output.writestr("bytecode", marshal.dumps(compiler.used))


if __name__ == "__main__":
    main()
