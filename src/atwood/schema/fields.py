"""Field types. A declaration's fields carry these as annotations, and loader, docs and studio all read them."""

import json
import math
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral, Real
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, GetCoreSchemaHandler, GetJsonSchemaHandler, PlainValidator, WithJsonSchema
from pydantic_core import CoreSchema, core_schema

from atwood.base.errors import InputError
from atwood.base.quantities import is_quantity, spelt
from atwood.base.text import composed, plain_name
from atwood.base.units import parse_unit

DEEPEST = 64
SPECIAL_UNITS = {  # those that their dimension would misname
    "": ("a plain number", "0.5"),
    "rad": ("an angle", "30 deg"),
    "rad/s": ("a spin", "3 rad/s"),
    "Hz": ("a frequency", "2 Hz"),
    "N*m": ("a torque", "2 N*m"),
    "N*m/rad": ("a torsional stiffness", "2 N*m/rad"),
    "N*m*s/rad": ("a torsional damping", "2 N*m*s/rad"),
}


def shown(value: object) -> str:
    """A value as its user would have written it, cut short."""
    try:
        text = json.dumps(value, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        name = type(value).__name__
        text = f"the class {value.__name__}" if isinstance(value, type) else f"a{'n' * (name[0] in 'AEIOaeio')} {name}"
    text = text if len(text) <= 60 else text[:57] + "..."
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def wanted(unit: str | None) -> str:
    """The remedy for a value that is not a quantity in this unit; with None, in any."""
    if unit is None:
        return 'give one in SI, or text with a unit, such as "30 cm"'
    noun, example = SPECIAL_UNITS.get(unit) or (parse_unit(unit).dimension.noun, f"2 {unit}")
    return f'give {noun}, such as "{example}"' if unit else f"give {noun}, such as {example}"


class NotANumber(ValueError):
    """It holds the cause alone: the remedy depends on the unit, which whoever catches it knows."""

    def reason(self, unit: str | None = None) -> str:
        return f"{self.args[0]}; {wanted(unit)}"

    def __str__(self) -> str:
        return self.reason()


def number(value: object) -> float | str:
    if (type(value) is float or type(value) is int) and -1e300 < value < 1e300:  # nearly all of a large scene
        return value
    if isinstance(value, str):
        return composed(str(value))
    if is_quantity(value):
        try:
            return spelt(value)
        except (ValueError, OverflowError) as error:
            raise NotANumber(str(error)) from None
    if isinstance(value, bool) or not isinstance(value, float | int | Real):
        raise NotANumber(f"{shown(value)} is not a number")
    try:
        finite = math.isfinite(value)
    except OverflowError:
        finite = False
    if not finite:
        raise NotANumber(f"{shown(value)} is not a finite number")
    return float(value) if isinstance(value, float) or not isinstance(value, Integral) else int(value)


def unpacked(value: Any) -> object:
    """An array, with or without a unit, as a list."""
    is_array = isinstance(value.magnitude if is_quantity(value) else value, np.ndarray)
    return value.tolist() if is_array else value


def listed(most: int) -> BeforeValidator:
    """Marks a field that is a list. It is counted before any of its items is read."""

    def items(value: object) -> tuple[object, ...]:
        value = unpacked(value)
        if not isinstance(value, list | tuple):
            raise ValueError(f"{shown(value)} does not fit; give a list in brackets")
        if len(value) > most:
            raise ValueError(f"it has {len(value):,} items; give at most {most:,}")
        return tuple(value)

    return BeforeValidator(items)


def pair(value: object) -> object:
    value = value if type(value) is list else unpacked(value)
    if not isinstance(value, (list, tuple)) or len(value) != 2:
        raise ValueError(f"{shown(value)} is not a pair; give two values in brackets, such as [0, 1]")
    return tuple(value)


def json_copy(value: object, depth: int = 0) -> Any:
    """A copy of free-form data, provided that a file can hold it."""
    if depth > DEEPEST:
        raise ValueError(f"nested more than {DEEPEST} deep; flatten it")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"JSON cannot hold {shown(value)}; give a finite number, or null")
    if value is None or isinstance(value, float | int | str):
        return value
    if isinstance(value, list | tuple):
        return [json_copy(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        raise ValueError(f"JSON cannot hold {shown(value)}; give text, numbers, lists and dicts")
    for key in value:
        if not isinstance(key, str):
            raise ValueError(f"JSON cannot hold the key {shown(key)}; give text in quotes")
    return {key: json_copy(item, depth + 1) for key, item in value.items()}


FreeForm = Annotated[Any, PlainValidator(json_copy, json_schema_input_type=Any)]

Number = Annotated[float | str, PlainValidator(number), WithJsonSchema({"type": ["number", "string"]})]
"""A number in SI, or an expression with units."""

Pair = Annotated[tuple[Number, Number], BeforeValidator(pair)]


def vector(value: tuple[float | str, float | str]) -> complex:
    """A resolved pair as a vector."""
    return complex(float(value[0]), float(value[1]))


def whole(value: float | str) -> int:
    """A resolved count."""
    if float(value) % 1:
        raise InputError(f"{value} is not a whole number; give one, such as {math.ceil(float(value))}")
    return int(value)


@dataclass(frozen=True)
class About:
    """What a field means."""

    text: str
    approximation: str = field(default="", kw_only=True)
    """If it turns on a model, and not an exact law: what that leaves out."""

    def facts(self) -> dict[str, Any]:
        return {"description": self.text} | ({"x-approximation": self.approximation} if self.approximation else {})

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(schema) | self.facts()


@dataclass(frozen=True)
class Quantity(About):
    """Every number in the field has this unit and lies within these bounds."""

    unit: str = ""
    _: KW_ONLY
    above: float = -math.inf
    least: float = -math.inf
    most: float = math.inf
    reads: Literal["parameters", "u", "time", "measures"] = "parameters"  # all allow parameters; the last, the time

    def facts(self) -> dict[str, Any]:
        bounds = {"exclusiveMinimum": self.above, "minimum": self.least, "maximum": self.most}
        bounds = {word: bound for word, bound in bounds.items() if math.isfinite(bound)}
        return super().facts() | bounds | {"x-unit": self.unit, "x-reads": self.reads}


@dataclass(frozen=True)
class Point(Quantity):
    """A place on the drawing, which then rides with a body."""

    unit: str = "m"

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-pick": "point"}


@dataclass(frozen=True)
class LocalPoint(Quantity):
    """A place in a body's own frame."""

    unit: str = "m"

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-pick": "local"}


@dataclass(frozen=True)
class Condition(About):
    """It holds a condition over measures."""

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-reads": "measures"}


@dataclass(frozen=True)
class Ref(About):
    """It holds a name."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(plain_name, handler(source))


@dataclass(frozen=True)
class BodyRef(Ref):
    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-pick": "body"}


@dataclass(frozen=True)
class MaterialRef(Ref):
    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-pick": "material"}


@dataclass(frozen=True)
class Measure:
    """Something that can be read from a body or an element while it runs."""

    unit: str
    text: str
