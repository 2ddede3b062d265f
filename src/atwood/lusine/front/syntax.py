"""The syntax tree: what was written, and where. It knows nothing of what the names mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass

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


# Only programs have the rest.


@dataclass(frozen=True, slots=True)
class Text:
    span: Span

    def of(self, source: str) -> str:
        return re.sub(r"\\(.)", r"\1", self.span.of(source)[1:-1])


@dataclass(frozen=True, slots=True)
class Labelled:
    """The argument `label = value`."""

    span: Span
    label: Name
    value: "Expression"


@dataclass(frozen=True, slots=True)
class Index:
    span: Span
    whole: "Expression"
    indices: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Member:
    """A member of anything but a name, whose members are in its `dotted`."""

    span: Span
    whole: "Expression"
    name: str


@dataclass(frozen=True, slots=True)
class Braces:
    """A vector, array or struct, from its parts. Without a type it takes the one that is needed."""

    span: Span
    type: "TypeName | None"
    arguments: tuple["Expression", ...]


Expression = Number | Name | Operator | Call | Group | Text | Labelled | Index | Member | Braces


@dataclass(frozen=True, slots=True)
class TypeName:
    span: Span
    name: str
    unit: str = ""
    item: "TypeName | Struct | None" = None
    count: Expression | None = None


@dataclass(frozen=True, slots=True)
class Declarator:
    name: Name
    value: Expression | None


@dataclass(frozen=True, slots=True)
class Declaration:
    span: Span
    modifier: str  # "host", "output", "const" or none
    type: "TypeName | Struct"
    declarators: tuple[Declarator, ...]


@dataclass(frozen=True, slots=True)
class Struct:
    span: Span
    name: Name | None
    members: tuple[Declaration, ...]


@dataclass(frozen=True, slots=True)
class Block:
    span: Span
    statements: tuple["Statement", ...]


@dataclass(frozen=True, slots=True)
class Assignment:
    span: Span
    target: Expression
    sign: str  # of the operator in `+=` and its like; none in `=`
    value: Expression


@dataclass(frozen=True, slots=True)
class Conditional:
    """An `if` with all its `else if`s."""

    span: Span
    arms: tuple[tuple[Expression, "Statement"], ...]
    otherwise: "Statement | None"


@dataclass(frozen=True, slots=True)
class Loop:
    span: Span
    first: "Statement | None"
    condition: Expression | None
    next: "Statement | None"
    body: "Statement"


@dataclass(frozen=True, slots=True)
class EachCell:
    span: Span
    lattice: Name
    body: "Statement"


@dataclass(frozen=True, slots=True)
class Jump:
    span: Span
    word: str  # "break", "continue" or "return"
    value: Expression | None


Statement = Block | Declaration | Assignment | Call | Conditional | Loop | EachCell | Jump


@dataclass(frozen=True, slots=True)
class Function:
    span: Span
    result: TypeName | Struct
    name: Name
    parameters: tuple[tuple[TypeName | Struct, Name], ...]
    body: Block


@dataclass(frozen=True, slots=True)
class Lattice:
    span: Span
    type: TypeName | Struct
    name: Name
    arguments: tuple[Labelled, ...]


# A Name here is the namespace, and a Block is what runs at the start.
Item = Name | Block | Function | Lattice | Declaration | Struct


def descendants(root: Statement) -> Iterator[object]:
    """Every node under this one. It does not recurse, as nothing has yet limited the depth."""
    pending: list[object] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            pending += node
        elif is_dataclass(node) and not isinstance(node, Span):
            yield node
            pending += (getattr(node, field.name) for field in fields(node))
