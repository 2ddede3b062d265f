"""The types of a program's values, and how each lies in memory: its scalars in order, a word each."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from atwood.base.units import parse_unit
from atwood.lusine.front import syntax
from atwood.lusine.front.types import CONDITION, PLAIN, Type
from atwood.lusine.ir import Kind


@dataclass(frozen=True, slots=True, eq=False)
class Scalar:
    kind: Kind
    quantity: Type = PLAIN
    unit: str = ""  # as it was declared, which is how a page shows it
    words = 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scalar) and (self.kind, self.quantity.dimension) == (
            other.kind,
            other.quantity.dimension,
        )

    def __hash__(self) -> int:
        return hash(self.kind)

    def __str__(self) -> str:
        unit = self.unit or self.quantity.dimension.symbol
        return f"float<{unit}>" if unit else self.kind.value


@dataclass(frozen=True, slots=True)
class Vector:
    item: Scalar
    length: int

    @property
    def words(self) -> int:
        return self.length

    def __str__(self) -> str:
        return f"vector<{self.item}, {self.length}>"


@dataclass(frozen=True, slots=True)
class Array:
    item: "Shape"
    length: int

    @property
    def words(self) -> int:
        return self.length * self.item.words

    def __str__(self) -> str:
        return f"array<{self.item}, {self.length}>"


@dataclass(frozen=True, slots=True)
class Member:
    shape: "Shape"
    offset: int
    default: syntax.Expression | None = None


@dataclass(eq=False, slots=True)
class Struct:
    name: str
    members: dict[str, Member] = field(default_factory=dict)
    words: int = 0
    starts_at_zero: bool = True
    nesting: int = 1

    def add(self, name: str, shape: "Shape", default: syntax.Expression | None) -> None:
        self.members[name] = Member(shape, self.words, default)
        self.words += shape.words
        self.starts_at_zero &= default is None and starts_at_zero(shape)
        self.nesting = max(self.nesting, 1 + nesting(shape))

    def __str__(self) -> str:
        return self.name or "struct"


Shape = Scalar | Vector | Array | Struct

FLOAT, INT, BOOL = Scalar(Kind.FLOAT), Scalar(Kind.INT), Scalar(Kind.BOOL, CONDITION)
VOID = Struct("void")
BY_KIND = {scalar.kind: scalar for scalar in (FLOAT, INT, BOOL)}


def members_of(shape: Shape) -> dict[str, Member]:
    """What may follow a dot."""
    if isinstance(shape, Vector):
        letters = (pair for names in ("xyzw", "rgba") for pair in enumerate(names[: shape.length]))
        return {letter: Member(shape.item, offset) for offset, letter in letters}
    return shape.members if isinstance(shape, Struct) else {}


def scalars(shape: Shape, path: str = "") -> Iterator[tuple[str, Scalar]]:
    """Each word's type, with the path that names it."""
    match shape:
        case Scalar():
            yield path, shape
        case Struct(members=members):
            for name, member in members.items():
                yield from scalars(member.shape, f"{path}.{name}")
        case Vector(item, length) if length <= 4:
            yield from ((f"{path}.{letter}", item) for letter in "xyzw"[:length])
        case Vector(item, length) | Array(item, length):
            for index in range(length):
                yield from scalars(item, f"{path}[{index}]")


def kinds(shape: Shape) -> list[Kind]:
    return [scalar.kind for _, scalar in scalars(shape)]


def starts_at_zero(shape: Shape) -> bool:
    if isinstance(shape, Array):
        return starts_at_zero(shape.item)
    return not isinstance(shape, Struct) or shape.starts_at_zero


def nesting(shape: Shape) -> int:
    if isinstance(shape, Array):
        return 1 + nesting(shape.item)
    return shape.nesting if isinstance(shape, Struct) else 0


def shown_unit(scalar: Scalar) -> tuple[str, float]:
    """The unit to show it in, and how much of the SI unit that is."""
    unit = scalar.unit or scalar.quantity.dimension.symbol
    return unit, parse_unit(scalar.unit).factor


def describe(shape: Shape) -> str:
    """For messages: "a length (m)", "a vector<float<m>, 2>"."""
    if isinstance(shape, Scalar) and shape.kind is not Kind.INT:
        return shape.quantity.describe()
    return f"{'an' if str(shape)[0] in 'aeiou' else 'a'} {shape}"
