"""The reference manual of scene files, in Markdown, made from the declarations."""

import inspect
import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from atwood.kinds import ELEMENTS, SHAPES
from atwood.kinds.body import Body
from atwood.kinds.material import Material, Pairing
from atwood.kinds.presets import DENSITIES, FRICTION
from atwood.scene.document import Document, Parameter, World
from atwood.schema.declared import Declared, keys_of, notes_of
from atwood.schema.fields import About, BodyRef, Point, Quantity
from atwood.schema.problems import models_in

INTRODUCTION = """\
# Reference

Every field and measure of a [scene file](scenes.md). A number is a JSON number in the unit shown, or an
[expression](expressions.md) in any unit of that dimension. A field marked (t) may also use the time `t`, and one marked
(t, measures) any measure as well. Every object may also have `extra`, which is kept as it is.

In Python each part of a scene is a class with the same fields: `atwood.Body(...)`, `atwood.Pin(...)`.

This page is made from the source. To bring it up to date: `python -m atwood.pages.reference > docs/reference.md`."""

ELEMENTS_NOTE = """\
The examples belong to a scene whose bodies `left` and `right` stand at (0, 0) and (1, 0). Points and axes are in world
coordinates at the start, and then ride with their bodies.

An element also has the measures `power` and `work`, which it gives to its bodies. One with a motor has `motor_power`,
`motor_work`, and `motor_torque` or `motor_force`, for the motor alone."""

PRESETS_NOTE = """\
## Built-in materials

Two of these take their pair's dry friction from the table; without an entry, the smaller of their own (that of each on
itself). None bounces or resists rolling. Sources differ by up to a factor of two, so trust the first digit only.
Densities are typical values; wood's runs from 300 to 900 kg/m³."""

READS = {"parameters": "", "u": " (u)", "time": " (t)", "measures": " (t, measures)"}


def render() -> str:
    blocks = [INTRODUCTION]
    for heading, declared in (
        ("Scene", Document),
        ("Parameter", Parameter),
        ("World", World),
        ("Body", Body),
        ("Material", Material),
        ("Pairing", Pairing),
    ):
        blocks += section(f"## {heading}", declared, nested=declared is not Document)
    blocks += presets()
    for heading, kinds in (("## Shapes", SHAPES), (f"## Elements\n\n{ELEMENTS_NOTE}", ELEMENTS)):
        blocks.append(heading)
        for name, kind in kinds.items():
            blocks += section(f"### {kind.__name__}", kind, example={"kind": name, **kind.example})
    return "\n\n".join(blocks) + "\n"


def presets() -> Iterator[str]:
    yield PRESETS_NOTE
    yield table(("Material", "Density, kg/m³"), [(f"`{name}`", f"{value:g}") for name, value in DENSITIES.items()])
    rows = [
        (f"{a}, {b}", f"{entry.static:g}", f"{entry.kinetic:g}", entry.source, entry.estimate)
        for (a, b), entry in FRICTION.items()
    ]
    yield table(("Pair", "Static", "Kinetic", "Source", "An estimate, because"), rows)


def section(
    heading: str, declared: type[Declared], nested: bool = True, example: Mapping[str, Any] | None = None
) -> Iterator[str]:
    yield heading
    yield inspect.cleandoc(declared.__doc__ or "")
    if declared.approximation:
        yield labelled(declared.approximation)
    if example:
        yield f"```json\n{json.dumps(example, ensure_ascii=False)}\n```"
    if rows := list(field_rows(declared, "", nested)):
        yield table(("Field", "Takes", "Default", "Meaning"), rows)
    if declared.measures:
        measures = [(f"`{name}`", measure.unit, measure.text) for name, measure in declared.measures.items()]
        yield table(("Measure", "Unit", "Meaning"), measures)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def field_rows(declared: type[Declared], prefix: str, nested: bool) -> Iterator[tuple[str, str, str, str]]:
    for name, key in keys_of(declared).items():
        if name in ("kind", "extra"):
            continue
        field, note = declared.model_fields[name], notes_of(declared)[name]
        reads = READS[note.reads] if isinstance(note, Quantity) else ""
        yield (
            f"`{prefix}{key}`{reads}",
            takes(field.annotation, note),
            default(field),
            f"{note.text} {labelled(note.approximation)}".strip(),
        )
        inner = models_in(field.annotation)
        if nested and len(inner) == 1 and issubclass(inner[0], Declared):
            yield from field_rows(inner[0], f"{prefix}{key}{'[]' * (Sequence in origins(field.annotation))}.", nested)


def labelled(approximation: str) -> str:
    return approximation and f"**A model.** {approximation}"


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "" if field.default_factory or field.default in (None, "", {}, ()) else f"`{json.dumps(field.default)}`"


def origins(hint: Any) -> set[Any]:
    """The types that a hint is built from, at any depth."""
    return {get_origin(hint) or hint}.union(
        *(origins(part) for part in get_args(hint) if get_origin(part) or isinstance(part, type))
    )


def takes(hint: Any, note: About) -> str:
    parts = origins(hint)
    if isinstance(note, Quantity):
        form = (
            "list of pairs" if Sequence in parts else "point" if isinstance(note, Point) else "pair" * (tuple in parts)
        )
        bounds = (("above", note.above), ("at least", note.least), ("at most", note.most))
        limits = [f"{words} {bound:g}" for words, bound in bounds if math.isfinite(bound)]
        return ", ".join(filter(None, [form, note.unit or "number" * (not form), *limits]))
    if isinstance(note, BodyRef):
        return "a body's name"
    for part in (hint, *get_args(hint)):
        if get_origin(part) is Literal:
            return " or ".join(f"`{json.dumps(choice)}`" for choice in get_args(part))
    if models_in(hint):
        return "list of objects" if Sequence in parts else "object"
    return "`true` or `false`" if bool in parts else "any unit" if float in parts else "text"


if __name__ == "__main__":
    sys.stdout.buffer.write(render().encode())
