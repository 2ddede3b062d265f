"""The syntax tree: what was written, and where. It knows nothing of what the names mean."""

from dataclasses import dataclass

from atwood.base.spans import Span


@dataclass(frozen=True, slots=True)
class Number:
    span: Span
    digits: str
    unit: str  # empty for a bare number


@dataclass(frozen=True, slots=True)
class Name:
    span: Span
    dotted: str


@dataclass(frozen=True, slots=True)
class Operator:
    span: Span
    sign: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Call:
    span: Span
    function: Name
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Group:
    """An expression in parentheses."""

    span: Span
    inner: "Expression"


Expression = Number | Name | Operator | Call | Group
