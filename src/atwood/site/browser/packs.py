"""Sorts all the Python that the browser edition may need into packs: tar archives of parts of Pyodide's library.

`core` is loaded at the start. Any other is loaded when one of its modules is imported (studio/in_browser.py):
those in `USES` serve the studio's seldom used parts, and each of the rest holds what remains of one package.
"""

import gzip
import io
import json
import lzma
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from atwood.base.files import write_atomically
from atwood.native.side_module import FILE
from atwood.native.store import PACKAGE
from atwood.site.browser import tools
from atwood.studio.gallery import EXAMPLES

Files = dict[str, bytes]

CORE, INDEX, BYTECODE = "core", "packs.json", "bytecode"
USES = ("analyses", "files", "workbooks", "dxf")  # as trace.py names them
OFFLINE = (*USES, "atwood")  # the packs that are kept after a first visit, although they have not been asked for
SITE_PACKAGES = "site-packages"
NEVER_RUN = {"__pycache__", "test", "tests", "f2py", "distutils", "_pyinstaller", "include", "compiled"}  # folders
NEVER_READ = {".pyi", ".pyx", ".pxd", ".c", ".cpp", ".h", ".a", ".css", ".html", ".js", ".png"}
# Pyodide would import asyncio at its start, for an event loop that the engine has no use for.
NO_EVENT_LOOP = {
    "asyncio/__init__.py": b"",
    # A snapshot expects that import to have been made.
    "pyodide/webloop.py": b"from pyodide_js._api import scheduleCallback\ndef _initialize_event_loop(): pass",
}
NO_DOCSTRINGS = {f"{SITE_PACKAGES}/numpy/_core/{name}.py": b"" for name in ("_add_newdocs", "_add_newdocs_scalars")}
HOST_ONLY = {"cli", "pages", "site"}  # of atwood's packages


def packs() -> Files:
    """By name."""
    runtime = tools.fetched()
    library = dict(unzipped(runtime / "pyodide/python_stdlib.zip")) | NO_EVENT_LOOP
    library |= {name: content for name, content in sources(runtime) if is_needed(PurePosixPath(name))} | NO_DOCSTRINGS
    library["sitecustomize.py"] = (tools.HERE / "shortcuts.py").read_bytes()
    samples = [*sorted(EXAMPLES.glob("*.json")), *sorted(EXAMPLES.glob("importing/*"))]
    given = library | {f"samples/{file.name}": file.read_bytes() for file in samples}

    def make(folder: Path) -> None:
        for name, files in sorted_into_packs(library, traced(given, runtime)).items():
            (folder / name).write_bytes(compressed(name, tarred(files)))

    recipe = b"".join((tools.HERE / name).read_bytes() for name in ("packs.py", "trace.js", "trace.py", *tools.PINS))
    return {
        file.name: file.read_bytes() for file in sorted(tools.cached("packs", zipped(given) + recipe, make).iterdir())
    }


def traced(given: Files, runtime: Path) -> Files:
    """What trace.py makes of these files."""
    memo = runtime / BYTECODE
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "input.zip").write_bytes(zipped(given | {BYTECODE: memo.read_bytes() if memo.exists() else b""}))
        script = tools.HERE / "trace.js", runtime / "pyodide", tools.HERE / "trace.py"
        tools.run("deno", "run", "--no-config", "--allow-read", "--allow-write", "--allow-env", *script, folder=folder)
        files = dict(unzipped(folder / "output.zip"))
    write_atomically(memo, files.pop(BYTECODE))
    return files


def compressed(name: str, archive: bytes) -> bytes:
    """A browser undoes gzip by itself, before Python starts. xz is smaller."""
    if name == CORE:
        return gzip.compress(archive, mtime=0)
    return lzma.compress(archive, preset=6 if name in OFFLINE else 0)


def sources(runtime: Path) -> Iterator[tuple[str, bytes]]:
    for wheel in sorted(runtime.glob("wheels/*.whl")):
        yield from ((f"{SITE_PACKAGES}/{name}", content) for name, content in unzipped(wheel))
    for file in sorted(PACKAGE.rglob("*")):
        if (
            file.is_file()
            and (path := file.relative_to(PACKAGE)).parts[0] not in HOST_ONLY
            and EXAMPLES not in file.parents
        ):
            yield f"{SITE_PACKAGES}/atwood/{path.as_posix()}", file.read_bytes()
    yield f"{SITE_PACKAGES}/atwood/{FILE.relative_to(PACKAGE).as_posix()}", tools.side_module()
    version = metadata.version("atwood")
    yield f"atwood-{version}.dist-info/METADATA", f"Name: atwood\nVersion: {version}\n".encode()


def is_needed(path: PurePosixPath) -> bool:
    is_wheels_own = path.parts[1].endswith((".dist-info", ".data"))
    return not is_wheels_own and NEVER_RUN.isdisjoint(path.parts) and path.suffix not in NEVER_READ


def sorted_into_packs(everything: Mapping[str, bytes], traced: Mapping[str, bytes]) -> dict[str, Files]:
    """A traced module goes as bytecode, and any other as source. A data file goes with its package's `__init__`."""
    found, index = defaultdict[str, Files](dict), {}
    for name, content in traced.items():
        pack, _, place = name.partition("/")
        found[pack][place], index[module_of(PurePosixPath(place))] = content, pack
    early = set(index)
    for name in sorted(everything, key=lambda name: not module_of(PurePosixPath(name))):  # modules first
        path = PurePosixPath(name)
        if not (module := module_of(path)):
            owners = (index.get(module_of(folder / "__init__.py")) for folder in path.parents)
            found[next(filter(None, owners), CORE)][name] = everything[name]
        elif module not in early:
            index[module] = module.partition(".")[0] if path.parts[0] == SITE_PACKAGES else "python"
            found[index[module]][name] = everything[name]
    found[CORE][INDEX] = json.dumps({module: pack for module, pack in index.items() if pack != CORE}).encode()
    return found


def module_of(path: PurePosixPath) -> str:
    """Empty for a data file."""
    if not path.name.endswith((".py", ".pyc", "-emscripten.so")):
        return ""
    names = (*path.parts[:-1], path.name.partition(".")[0])
    return ".".join(name for name in names if name not in (SITE_PACKAGES, "__init__"))


def unzipped(file: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        yield from ((each.filename, archive.read(each)) for each in archive.infolist() if not each.is_dir())


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def tarred(files: Mapping[str, bytes]) -> bytes:
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()
