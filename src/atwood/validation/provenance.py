"""Which code was validated, where and when."""

import platform
import subprocess
from dataclasses import dataclass
from datetime import UTC, date, datetime
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, slots=True)
class Provenance:
    version: str
    commit: str | None
    dirty: bool
    day: date
    platform: str


def provenance(package: Path = PACKAGE) -> Provenance:
    # An environment may lie inside some other project's checkout, whose commit says nothing about this code.
    tracked = _git(package, "ls-files", "__init__.py")
    commit = _git(package, "rev-parse", "--short=10", "HEAD") if tracked else None
    return Provenance(
        version=metadata.version("atwood"),
        commit=commit,
        dirty=commit is not None and _git(package, "status", "--porcelain") != "",
        day=datetime.now(UTC).date(),
        platform=f"Python {platform.python_version()}, {platform.system()} {platform.machine()}",
    )


def _git(folder: Path, *arguments: str) -> str | None:
    command = ["git", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()
