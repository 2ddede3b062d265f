"""Where commands write: results to standard output or a file, and all else to standard error."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import typer

from atwood.base.errors import InputError
from atwood.base.files import save

STANDARD = Path("-")
PIPE_CLOSED = 141  # as a shell reports SIGPIPE


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def write(text: str, path: Path = STANDARD) -> None:
    if path != STANDARD:
        save(path, text.encode())
        return
    if sys.stdout is None:  # closed before the start
        raise typer.Exit(PIPE_CLOSED)
    try:
        sys.stdout.write(text[:-1])  # unbuffered, a write that is cut short fails only at the next one
        sys.stdout.write(text[-1:])
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(PIPE_CLOSED) from None
        raise InputError(f"cannot write to standard output: {error.strerror}; send it elsewhere") from None


def check_outputs(paths: Mapping[str, Path | None], source: Path | None = None, kind: str = "scene") -> None:
    """Refuse, before any work is done, the paths (by option) that could not be written or would destroy something."""
    taken = {os.path.realpath(source): f"it is the {kind} file"} if source else {}
    for option, path in paths.items():
        if path is not None and path != STANDARD:
            real = os.path.realpath(path)
            if trouble := taken.get(real) or obstacle(path, Path(real).parent):
                raise InputError(f"{option}: cannot write {path}: {trouble}; choose another path")
            taken[real] = f"{option} writes it too"


def obstacle(path: Path, folder: Path) -> str | None:
    try:
        if path.is_dir():
            return "it is a folder"
        if path.exists() and not os.access(path, os.W_OK):
            return "it is read-only"
        if path.exists() and not path.is_file():  # a device or a pipe is written in place
            return None
        if not folder.is_dir():
            return f"there is no folder {path.parent}"
    except OSError as error:
        return error.strerror
    return None if os.access(folder, os.W_OK) else "its folder is read-only"
