"""Field types. A declaration's fields carry these as annotations, and loader, docs and studio all read them."""

import json
import math
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, GetJsonSchemaHandler, PlainSerializer, PlainValidator, WithJsonSchema


def shown(value: object) -> str:
    """A value as its user would have written it, cut short."""
    try:
        text = json.dumps(value, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        text = f"a {type(value).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."


def number(value: object) -> float | str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f'{shown(value)} is not a number; give one in SI, or text with a unit, such as "30 cm"')
    if not abs(float(value) if not isinstance(value, int) else value) < 1e300:
        raise ValueError(f"{shown(value)} is not a finite number; give one below 1e300")
    return value if isinstance(value, int) else float(value)


def pair(value: object) -> object:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f"{shown(value)} is not a pair; give two values in brackets, such as [0, 1]")
    return tuple(value)


Number = Annotated[
    float | str,
    PlainValidator(number),
    PlainSerializer(lambda value: value),
    WithJsonSchema({"type": ["number", "string"]}),
]
"""A number in SI, or an expression with units."""

Pair = Annotated[tuple[Number, Number], BeforeValidator(pair)]


def vector(value: tuple[float | str, float | str]) -> complex:
    """A resolved pair as a vector."""
    return complex(float(value[0]), float(value[1]))


@dataclass(frozen=True)
class About:
    """What a field means."""

    text: str

    def facts(self) -> dict[str, Any]:
        return {"description": self.text}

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
    reads: Literal["parameters", "time", "measures"] = "parameters"  # each allows those before it too

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-unit": self.unit, "x-reads": self.reads}


@dataclass(frozen=True)
class Point(Quantity):
    """A place on the drawing, which then rides with a body."""

    unit: str = "m"

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-pick": "point"}


@dataclass(frozen=True)
class BodyRef(About):
    def facts(self) -> dict[str, Any]:
        return super().facts() | {"x-pick": "body"}


@dataclass(frozen=True)
class Measure:
    """Something that can be read from a body or an element while it runs."""

    unit: str
    text: str
