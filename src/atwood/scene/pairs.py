"""Works out a scene's materials, and whom each of its pairs is about."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

from atwood.base.errors import InputError
from atwood.kernel.records import ContactProperty
from atwood.kinds.material import PRESETS, Stuff, stuff_named
from atwood.kinds.presets import friction_between, preset_named
from atwood.lowering.overrides import Override, Tag
from atwood.lowering.parts import Part, Tags
from atwood.scene.document import Document
from atwood.schema.fields import shown
from atwood.schema.problems import choices, within
from atwood.schema.values import Values

PRESET, MATERIAL, GROUP, NAME = range(len(Tags._fields))


def materials_of(document: Document, values: Values) -> dict[str, Stuff]:
    materials = {}
    for name, material in document.materials.items():
        with within("materials", name):
            stuff = values.resolve(material).stuff(name)
            if stuff.name in materials:
                raise InputError(f'it is "{stuff.name}" again, spelt another way; keep one of the two')
            materials[stuff.name] = stuff
    return materials


def overrides_of(
    document: Document, values: Values, materials: Mapping[str, Stuff], parts: Sequence[Part]
) -> list[Override]:
    overrides = []
    for a, b in combinations_with_replacement(sorted({part.tags.preset for part in parts} - {""}), 2):
        static, kinetic, _, _ = friction_between(a, b)
        overrides.append(
            Override(
                ((PRESET, a), (PRESET, b)),
                {ContactProperty.FRICTION: static, ContactProperty.KINETIC_FRICTION: kinetic},
            )
        )
    bearers: dict[Tag, set[str]] = {}
    for part in parts if document.pairs else ():
        for tag in enumerate(part.tags):
            bearers.setdefault(tag, set()).add(part.label)
    for index, written in enumerate(document.pairs):
        with within("pairs", index):
            with within("a"):
                first = tag_named(written.a, materials, bearers)
            with within("b"):
                second = tag_named(written.b, materials, bearers)
            overrides.append(Override((first, second), values.resolve(written).traits()))
    return overrides


def tag_named(name: str, materials: Mapping[str, Stuff], bearers: Mapping[Tag, set[str]]) -> Tag:
    material = stuff_named(name, materials).name if name in materials or preset_named(name) else None
    meanings = [tag for tag in ((NAME, name), (GROUP, name), (MATERIAL, material or "")) if tag[1] and tag in bearers]
    if any(bearers[tag] != bearers[meanings[0]] for tag in meanings):
        raise InputError(f"{shown(name)} names more than one of a body, a group and a material; rename one")
    if meanings or material:
        return meanings[0] if meanings else (MATERIAL, material or "")
    known = [*(tag for place, tag in bearers if tag and place >= GROUP), *materials, *PRESETS]
    raise InputError(f"there is no body, group or material {shown(name)}; {choices(name, known)}")
