"""The one set of names that parameters, bodies and elements share, and the measures under them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from atwood.lusine.front import Type, is_name
from atwood.lusine.front.check import Extended, Function
from atwood.scene.document import Document
from atwood.scene.functions import functions_of
from atwood.schema.declared import Declared
from atwood.schema.fields import Measure, shown
from atwood.schema.problems import FieldError
from atwood.schema.values import TIME, dimension_of

WORLD = "world"
RESERVED = (TIME, "pi", "π", WORLD)
GROUPS = ("parameters", "variables", "tables", "bodies", "elements")
SWING = Measure("rad", "Its angle from straight down, if it hangs from a fixed point.")


def check_name(document: Document, group: str, name: str) -> None:
    """Refuse a name for a member of a group, if it is not one or another group has it."""
    place = group, name
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise FieldError(group, f"{shown(name)} is not a name; give some printable text")
    if name != name.strip():
        raise FieldError(group, f"{shown(name)} starts or ends with a space; remove it")
    if name in RESERVED:
        raise FieldError(place, f'"{name}" is reserved; choose another name')
    if group in GROUPS[:3] and not is_name(name):
        raise FieldError(place, "expressions could not spell it; use letters, digits and _, starting with a letter")
    for other in GROUPS:
        if other != group and name in getattr(document, other):
            raise FieldError(place, f"{other}.{name} has the same name; rename one of them")


@dataclass
class Scope(Extended):
    """Every name that an expression may use. Measures are looked up as they are asked for."""

    document: Document
    parameters: Mapping[str, Type]
    variables: dict[str, Type] = field(default_factory=dict)

    @cached_property
    def _functions(self) -> dict[str, Function]:
        return functions_of(self.document)

    def functions(self) -> Mapping[str, Function]:
        return self._functions

    def explain(self, name: str) -> str | None:
        owner, _, measure = name.rpartition(".")
        if name in self.document.tables:
            return f'"{name}" is a table; give it its argument, as in "{name}(t)"'
        if declared := self.owner(name):
            return f"{shown(name)} is no number; add one of its measures: {', '.join(declared.all_measures())}"
        if not (declared := self.owner(owner)):
            return None
        known = list(declared.all_measures())
        guess = get_close_matches(measure, known, 1, 0.7)
        hint = f'did you mean "{owner}.{guess[0]}"? It has' if guess else "it has"
        return f"{shown(owner)} has no measure {shown(measure)}; {hint} {', '.join(known)}"

    def owner(self, name: str) -> Declared | None:
        document = self.document
        return document.world if name == WORLD else document.bodies.get(name) or document.elements.get(name)

    def measure(self, name: str) -> Measure | None:
        owner, _, measure = name.rpartition(".")
        declared = self.owner(owner)
        if name == TIME:
            return Measure("s", "The time.")
        if measure == "swing_angle" and owner in self.document.bodies:
            return SWING
        return declared.all_measures().get(measure) if declared else None

    def __getitem__(self, name: str) -> Type:
        measure = self.measure(name)
        return Type(dimension_of(measure.unit)) if measure else self.variables.get(name) or self.parameters[name]

    def __iter__(self) -> Iterator[str]:
        yield from (TIME, *self.parameters, *self.variables)
        for name, owner in {WORLD: self.document.world, **self.document.bodies, **self.document.elements}.items():
            yield from (f"{name}.{measure}" for measure in owner.all_measures())

    def __len__(self) -> int:
        return sum(1 for _ in self)
