"""What has been done to a simulation since its start, so that a summary which is asked for late can still cover it all.

Nothing is followed until it is asked for, which keeps other runs fast. The run is then repeated with that summary.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

MOST_EDITS = 100_000


@dataclass(frozen=True, slots=True)
class Edit:
    """A call of one of a simulation's methods. Each holds the one before, so a snapshot shares them at no cost."""

    earlier: "Edit | None"
    count: int
    substeps: int  # where the clock stood
    method: Callable[..., object]
    arguments: tuple[Any, ...]
    named: dict[str, Any]


def after(
    last: Edit | None, substeps: int, method: Callable[..., object], arguments: tuple[Any, ...], named: dict[str, Any]
) -> Edit:
    """Past the limit they are only counted."""
    count = last.count + 1 if last else 1
    return Edit(last if count <= MOST_EDITS else None, count, substeps, method, arguments, named)


def in_order(last: Edit | None) -> Iterator[Edit]:
    edits = []
    while last:
        edits.append(last)
        last = last.earlier
    return reversed(edits)
