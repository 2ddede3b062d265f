"""What holds between two kinds of body in place of the usual mixing, as it goes into the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from atwood.kernel.records import NOTHING, TAGS, ContactProperty
from atwood.lowering.parts import Tags

Tag = tuple[int, str]  # a place among a body's tags, and the name there


@dataclass(frozen=True, slots=True)
class Override:
    between: tuple[Tag, Tag]
    traits: Mapping[ContactProperty, float]


class Overrides:
    """The more particular of two outranks the other; of equals, the later."""

    def __init__(self, overrides: Sequence[Override]) -> None:
        self._ranked = sorted(overrides, key=lambda each: sorted((place for place, _ in each.between), reverse=True))
        named = dict.fromkeys(tag for override in overrides for tag in override.between)
        self._numbers = {tag: number for number, tag in enumerate(named)}

    def numbers(self, tags: Tags) -> tuple[int, ...]:
        if not self._numbers:
            return (NOTHING,) * len(tags)
        return tuple(self._numbers.get(tag, NOTHING) for tag in enumerate(tags))

    def rows(self) -> list[tuple[int, int, int, float]]:
        rows = []
        for rank, override in enumerate(self._ranked):
            low, high = sorted(self._numbers[tag] for tag in override.between)
            rows += [(low * TAGS + high, int(trait), rank, value) for trait, value in override.traits.items()]
        return sorted(rows)
