"""How two shapes meet: by their own surfaces, unless the scene's pairs or the table of materials say otherwise."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, TAGS, ContactProperty, Shape, Surface
from atwood.kernel.world import World


@small
def overridden(w: World, a: Shape, b: Shape, trait: ContactProperty, usual: float) -> float:
    """The value of the highest-ranking override on any tag of one shape with any of the other, if there is one."""
    return look_up_override(w, a, b, trait, usual) if len(w.model.overrides) > 0 else usual


@kernel
def look_up_override(w: World, a: Shape, b: Shape, trait: ContactProperty, usual: float) -> float:
    rank = NOTHING
    for first in (a.tags.preset, a.tags.material, a.tags.group, a.tags.name):
        for second in (b.tags.preset, b.tags.material, b.tags.group, b.tags.name):
            if first == NOTHING or second == NOTHING:
                continue
            key, low, high = min(first, second) * TAGS + max(first, second), 0, len(w.model.overrides)
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if w.model.overrides[middle].key < key else (low, middle)
            while low < len(w.model.overrides) and w.model.overrides[low].key == key:
                if w.model.overrides[low].trait == trait and w.model.overrides[low].rank > rank:
                    rank, usual = w.model.overrides[low].rank, w.model.overrides[low].value
                low += 1
    return usual


@kernel
def mix_surfaces(w: World, a: Shape, b: Shape, mixed: Surface) -> None:
    """Write the friction, rolling resistance and restitution of two shapes' contact in `mixed`."""
    mine, its = a.surface, b.surface
    mixed.friction = overridden(w, a, b, ContactProperty.FRICTION, mean(mine.friction, its.friction))
    mixed.kinetic_friction = overridden(
        w, a, b, ContactProperty.KINETIC_FRICTION, mean(mine.kinetic_friction, its.kinetic_friction)
    )
    resistance = overridden(
        w, a, b, ContactProperty.ROLLING_RESISTANCE, max(mine.rolling_resistance, its.rolling_resistance)
    )
    mixed.rolling_resistance = resistance if rolling_radius(a, b) > 0.0 else 0.0
    mixed.restitution = overridden(w, a, b, ContactProperty.RESTITUTION, max(mine.restitution, its.restitution))


@small
def mean(a: float, b: float) -> float:
    return a if a == b else math.sqrt(a * b)


@small
def rolling_radius(a: Shape, b: Shape) -> float:
    """Rolling resistance is friction on the arc that the smaller circle rolls through."""
    return min(a.radius, b.radius) if a.radius > 0.0 and b.radius > 0.0 else max(a.radius, b.radius)
