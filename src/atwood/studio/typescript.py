"""Writes the types of protocol.py as TypeScript.

python -m atwood.studio.typescript > web/src/studio/model/protocol.ts
"""

import json
import sys
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel

from atwood.figure.marks import Anchor, Glyph, Mark, Role
from atwood.geometry.points import Coordinates
from atwood.schema.declared import Data
from atwood.simulation.free_bodies import AppliedForce, FreeBody
from atwood.simulation.impacts import Impact
from atwood.studio import protocol
from atwood.studio.actions import Action
from atwood.studio.lenient import Problem

HEAD = """\
// deno-fmt-ignore-file
/** Generated from src/atwood/studio/protocol.py, which explains each field: python -m atwood.studio.typescript */

import type { Data, Scene } from "./scene.ts";
import type { Vec } from "./vectors.ts";

export type MarkOf<Name> = Extract<Mark, { mark: Name }>;
"""
RECORDS = {Anchor: "Anchor", AppliedForce: "Force", FreeBody: "Diagram", Impact: "Impact", Problem: "Problem"} | {
    each: name for name, each in vars(protocol).items() if is_typeddict(each)
}
PLAIN = {bool: "boolean", int: "number", float: "number", str: "string", NoneType: "null", Any: "unknown"}
ALIASES = {
    complex: "Vec",
    Coordinates: "Vec",
    Data: "Data",
    protocol.Scene: "Scene",
    protocol.Field: "Field",
    Mark: "Mark",
}
WORDS = {Role: "Role", Glyph: "GlyphName"}
NAMES: dict[Any, str] = {**PLAIN, **ALIASES, **WORDS, **RECORDS}


def spelt(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if name := next((name for known, name in NAMES.items() if known == hint), None):  # not every hint has a hash
        return name
    if origin in (Annotated, NotRequired):
        return spelt(arguments[0])
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(map(spelt, arguments)))
    if origin is dict:
        return f"Record<string, {spelt(arguments[1])}>"
    if origin is list or arguments[1:] == (...,):
        item = spelt(arguments[0])
        return f"({item})[]" if " | " in item else f"{item}[]"
    if origin is tuple:
        items = ", ".join(map(spelt, arguments))
        return "Vec" if items == "number, number" else f"[{items}]"
    return f"{{ {'; '.join(members(hint))} }}"


def members(record: Any) -> Iterator[str]:
    hints = get_type_hints(record, include_extras=True)
    for name in record.model_fields if issubclass(record, BaseModel) else hints:
        yield f"{name}{'?' * (get_origin(hints[name]) is NotRequired)}: {spelt(hints[name])}"


def declarations() -> Iterator[str]:
    yield HEAD
    for record, name in RECORDS.items():
        yield f"export interface {name} {{\n" + "".join(f"  {each};\n" for each in members(record)) + "}\n"
    unions = {name: map(json.dumps, get_args(words)) for words, name in WORDS.items()} | {
        "Field": map(spelt, get_args(protocol.Field)),
        "Action": map(spelt, get_args(get_args(Action)[0])),
        # stage.py adds the name of each mark's class, and that of the body or element that it shows.
        "Mark": (
            f'{{ mark: "{each.__name__}"; owner: string; {"; ".join(members(each))} }}' for each in get_args(Mark)
        ),
    }
    for name, cases in unions.items():
        yield f"export type {name} =" + "".join(f"\n  | {case}" for case in cases) + ";\n"


def source() -> str:
    return "\n".join(declarations())


if __name__ == "__main__":
    sys.stdout.write(source())
