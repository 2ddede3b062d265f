"""Where compiled kernels are kept: inside the package if it came as a wheel, and otherwise in the user's cache."""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from atwood.base.cache import CACHE_FOLDER, cache_folder
from atwood.base.errors import AtwoodError
from atwood.base.files import write_atomically
from atwood.native.targets import CHECKED, WASM, architecture, own_target

PACKAGE = Path(__file__).parents[1]
SHIPPED = PACKAGE / "native/compiled"
SOURCES = ("kernel/**/*.py", "native/compiler/*.py", "native/layout.py", "native/symbols.py", "native/targets.py")
TRANSLATION = "bitcode"  # is kept as if it were a target
KEPT_BUILDS = 8  # for each target
MISFIT = "The engine that came with atwood was compiled for another system, source or setting, or is damaged."
SEAL = 32  # bytes: a file starts with the SHA-256 of the rest


def file_name(target: str) -> str:
    """It holds a hash of all that the machine code depends on, so that an edit never runs stale.

    The versions of Python, Numba and LLVM are left out: the code calls none of them, and serves under any.
    """
    digest = hashlib.sha256(f"{sys.platform} {architecture()} {bool(os.environ.get(CHECKED))}".encode())
    for file in sorted(file for pattern in SOURCES for file in PACKAGE.glob(pattern)):
        digest.update(file.relative_to(PACKAGE).as_posix().encode() + b"\0" + file.read_bytes())
    return f"kernel-{digest.hexdigest()[:24]}-{target}.bin"


def cache_file() -> Path:
    return cache_folder() / file_name(own_target())


def sealed(code: bytes) -> bytes:
    return hashlib.sha256(code).digest() + code


def find(name: str) -> bytes | None:
    """A file that is damaged counts as missing."""
    for folder in (SHIPPED, cache_folder()):
        with suppress(OSError):
            if (stored := (folder / name).read_bytes()) == sealed(stored[SEAL:]):
                return stored[SEAL:]
    return None


def keep(name: str, code: bytes) -> None:
    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / name, sealed(code))
    with suppress(OSError):  # another process may be clearing them too
        for old in sorted(folder.glob(f"kernel-*-{name.rpartition('-')[2]}"), key=os.path.getmtime)[:-KEPT_BUILDS]:
            old.unlink()


@contextmanager
def writing_cache() -> Iterator[Path]:
    folder = cache_folder()
    try:
        yield folder
    except OSError as error:
        raise AtwoodError(
            f"cannot keep the compiled engine in {folder}: {error.strerror}; "
            f"set {CACHE_FOLDER} to a folder that you can write to"
        ) from None


def compile_kernel(targets: Sequence[str]) -> dict[str, bytes]:
    """The files to keep, by name: one for each target, and the translation unless that is kept already."""
    from atwood.native.compiler.build import build  # only a cold start pays for this import

    known = find(file_name(TRANSLATION))
    codes, translation = build(targets, known)
    return dict(zip(map(file_name, targets), codes, strict=True)) | (
        {} if known else {file_name(TRANSLATION): translation}
    )


def object_code(target: str) -> bytes:
    """The kernel for a target, compiled now if it is not kept anywhere."""
    if code := find(file_name(target)):
        return code
    with writing_cache() as folder:  # better to fail now than after a minute
        folder.mkdir(parents=True, exist_ok=True)
        (trial := folder / f".{os.getpid()}").touch()
        trial.unlink(missing_ok=True)
    if SHIPPED.is_dir() and target != WASM:
        print(MISFIT, file=sys.stderr)
    files = compile_kernel([target])
    with writing_cache():
        for name, content in files.items():
            keep(name, content)
    return files[file_name(target)]
