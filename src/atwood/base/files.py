"""Writing files so that a failure or Ctrl-C never leaves half of one."""

import os
from pathlib import Path
from uuid import uuid4

from atwood.base.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced, and a folder fails here
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: str | os.PathLike[str], content: bytes) -> None:
    """Write a file that the user named."""
    try:
        write_atomically(Path(path), content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another path") from None
