"""What bodies are made of, and what holds between two of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.kernel.records import ContactProperty
from atwood.kinds.presets import DENSITIES, FRICTION, preset_named
from atwood.lowering.parts import Surface
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Number, Quantity, Ref, shown
from atwood.schema.problems import FieldError, choices

Friction = Annotated[
    Number | None,
    Quantity("The coefficient of static friction. Two bodies take the geometric mean of theirs.", least=0),
]
KineticFriction = Annotated[
    Number | None, Quantity("The coefficient of friction while sliding. Default: the static one.", least=0)
]
RollingResistance = Annotated[
    Number | None, Quantity("The c in the torque c·N·r that resists rolling. Two bodies take the larger.", least=0)
]
Restitution = Annotated[
    Number | None,
    Quantity(
        "How it bounces: the speed of parting over that of approach. Two bodies take the larger.", least=0, most=1
    ),
]


@dataclass(frozen=True, slots=True)
class Stuff:
    """A material with all of its values worked out."""

    name: str = ""
    density: float | None = None
    surface: Surface = field(default_factory=Surface)
    preset: str = ""  # whose entries in the table of friction hold for it

    def amended(self, given: Declared) -> "Stuff":
        """With the fields of a body or a material in place of its own. A friction of its own leaves the table."""
        values = {name: float(value) for name in Surface._fields if (value := getattr(given, name)) is not None}
        if not values:
            return self
        if "friction" in values:
            values.setdefault("kinetic_friction", values["friction"])
        static, kinetic, _, _ = surface = self.surface._replace(**values)
        if kinetic > static:
            raise FieldError("kinetic_friction", f'{kinetic:g} is above the static {static:g}; raise "friction" too')
        return Stuff(self.name, self.density, surface, "" if "kinetic_friction" in values else self.preset)


PRESETS = {name: Stuff(name, density, Surface(*FRICTION[name, name][:2]), name) for name, density in DENSITIES.items()}


def stuff_named(name: str, own: Mapping[str, Stuff]) -> Stuff:
    if stuff := own.get(name) or own.get(preset_named(name)) or PRESETS.get(preset_named(name)):
        return stuff
    raise InputError(
        f'there is no material {shown(name)}, built in or in "materials"; {choices(name, {**own, **PRESETS})}'
    )


class Material(Declared):
    """A material of your own. Under the name of one that is built in, it changes only the fields that it gives."""

    density: Annotated[Number | None, Quantity("The density of bodies that give no mass.", "kg/m3", above=0)] = None
    friction: Friction = None
    kinetic_friction: KineticFriction = None
    rolling_resistance: RollingResistance = None
    restitution: Restitution = None

    def stuff(self, name: str) -> Stuff:
        base = PRESETS.get(preset_named(name), Stuff(name))
        density = base.density if self.density is None else float(self.density)
        return Stuff(base.name, density, base.surface, base.preset).amended(self)


class Pairing(Declared):
    """An entry of `pairs`. It sets how two bodies, groups or materials meet, whatever their own fields would give.

    Where several apply, one that names a body outranks one that names a group, which outranks one of materials.
    """

    a: Annotated[str, Ref("A body, a rope, a group or a material.")]
    b: Annotated[str, Ref("The other, which may be the same.")]
    friction: Annotated[Number | None, Quantity("The coefficient of static friction between the two.", least=0)] = None
    kinetic_friction: KineticFriction = None
    rolling_resistance: Annotated[Number | None, Quantity("The rolling resistance between the two.", least=0)] = None
    restitution: Annotated[
        Number | None, Quantity("The coefficient of restitution between the two.", least=0, most=1)
    ] = None
    collides: Annotated[StrictBool | None, About("If false, they pass through each other.")] = None

    def traits(self) -> dict[ContactProperty, float]:
        if self.kinetic_friction is not None and self.friction is None:
            raise FieldError("friction", "missing; a pair's kinetic friction needs its static one beside it")
        given = {trait: getattr(self, trait.name.lower()) for trait in ContactProperty}
        if self.friction is not None:
            given[ContactProperty.KINETIC_FRICTION] = Stuff().amended(self).surface.kinetic_friction
        return {trait: float(value) for trait, value in given.items() if value is not None}
