"""The intermediate form: checked expressions in SI, with their units erased."""

from dataclasses import dataclass

MAX_DEPTH = 100
"""The front end makes no expression deeper than this, so a walk over one may recurse."""


@dataclass(frozen=True, slots=True)
class Constant:
    """A number in SI. False is 0.0 and true is 1.0."""

    value: float


@dataclass(frozen=True, slots=True)
class Variable:
    """A value that the caller supplies, by its full dotted name."""

    name: str


@dataclass(frozen=True, slots=True)
class Operation:
    """A built-in applied to its operands; `op` is a key of `builtins.BUILTINS`."""

    op: str
    operands: tuple["Expression", ...]


Expression = Constant | Variable | Operation
