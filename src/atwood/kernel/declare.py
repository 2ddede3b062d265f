"""The words in which the kernel declares its functions and its memory."""

from collections.abc import Callable
from typing import Annotated, Any, Protocol, TypeVar

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

FUNCTIONS: list[Callable[..., Any]] = []
INLINED: set[Callable[..., Any]] = set()
ENTRIES: set[Callable[..., Any]] = set()


class Record:
    """A struct whose fields are its annotations. Passed by reference; storing one in a field or a table copies it."""


class Table(Protocol[T]):
    """An array that Python owns. The kernel never allocates: it asks for a longer table and is called again."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...
    def __len__(self) -> int: ...


Single = Annotated[float, "kept in 32 bits"]
Job = Callable[..., float]  # a kernel function as a value: see parallel.py

# Short arrays that lie inside their record.
Three = Annotated[Table[float], 3]
Twelve = Annotated[Table[float], 12]
Nine = Annotated[Table[float], 9]
TERMS = 16  # of a curve's piece: with so many, a few long pieces match a curve to round-off
Polynomial = Annotated[Table[float], TERMS]  # its coefficients, the constant first
WIDTH = 8  # contacts that are solved at once: so many 32-bit numbers fill a register of AVX2
Singles = Annotated[Table[Single], WIDTH]
Indices = Annotated[Table[int], WIDTH]


def kernel(function: F) -> F:
    """Compile a function, with the signature that its annotations give."""
    FUNCTIONS.append(function)
    return function


def small(function: F) -> F:
    """Compile a function into each of its callers."""
    INLINED.add(function)
    return kernel(function)


def entry(function: F) -> F:
    """Compile a function that Python calls. It takes the world and numbers, and returns a number or nothing."""
    ENTRIES.add(function)
    return kernel(function)
