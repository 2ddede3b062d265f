"""The scene that a reader builds, with the notes on what it could not bring."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.importing.curves import Curves
from atwood.importing.limits import Budget
from atwood.lusine.front import is_name
from atwood.scene.names import RESERVED
from atwood.schema.declared import Data
from atwood.schema.fields import shown

MOST_NAMED = 5  # places in one note


class NoUnit(InputError):
    """A drawing does not say how large it is."""


class Draft:
    """It uses no name that is `taken`. Of a drawing it takes the `layers` (default: all), `without` some figures."""

    def __init__(
        self, taken: Iterable[str] = (), layers: Collection[str] | None = None, without: Collection[str] = ()
    ) -> None:
        self.chosen, self.without = layers, without
        self.layers: dict[str, None] = {}  # all that were met, in order
        self.figures: dict[str, complex] = {}  # the width and height of each that was found, holes included
        self.holes: set[str] = set()
        self.data: Data = {}
        self.budget, self.curves = Budget(), Curves()
        self._remarks: dict[str, Counter[str]] = {}
        self._names = Counter([*RESERVED, *taken])

    def add(self, group: str, wish: str, value: object) -> str:
        """Returns its name."""
        self.data.setdefault(group, {})[name := self.name(wish)] = value
        return name

    def figure(self, wish: str, extent: complex) -> str:
        self.figures[name := self.name(wish)] = extent
        return name

    def offered(self) -> dict[str, str]:
        """The figures that are no holes, with their sizes. The largest, perhaps a frame, is first."""
        names = [name for name in self.figures if name not in self.holes]
        sizes = {name: 1000 * self.figures[name] for name in sorted(names, key=lambda name: -abs(self.figures[name]))}
        return {name: f"{size.real:.4g} × {size.imag:.4g} mm" for name, size in sizes.items()}

    def takes(self, layer: str) -> bool:
        self.layers[layer] = None
        return self.chosen is None or layer in self.chosen

    def name(self, wish: str) -> str:
        """The nearest to `wish` that is free, and that an expression can spell. It is then taken."""
        letters = (letter if is_name(f"_{letter}") else " " for letter in unicodedata.normalize("NFKC", wish[:60]))
        stem = "_".join("".join(letters).split()).strip("_")
        name = stem = next(name for name in (stem, f"part_{stem}".strip("_"), "part") if is_name(name))
        while self._names[name]:
            self._names[stem] += 1
            name = f"{stem}_{self._names[stem]}"
        self._names[name] = 1
        return name

    def note(self, remark: str, place: str = "") -> None:
        self._remarks.setdefault(remark, Counter()).update([place] if place else [])

    def leave_out(self, what: str, place: str = "") -> None:
        self.note(f"left out {what}", place)

    def notes(self) -> list[str]:
        """A line for each kind of remark, however many places it is about."""
        lines = []
        for remark, counts in self._remarks.items():
            places = [quote(place, 90)[1:-1] + f" ({n} times)" * (n > 1) for place, n in counts.items()]
            more = [f"and {len(places) - MOST_NAMED} more"] * (len(places) > MOST_NAMED)
            lines.append(f"{remark}: {', '.join(places[:MOST_NAMED] + more)}" if places else remark)
        return lines


@contextmanager
def refusing(cause: str, remedy: str) -> Iterator[None]:
    """Round a library's work on a file. They promise no kind of exception for a damaged one, and raise many."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        detail = f" ({shown(str(error))[1:-1]})" if str(error) else ""
        raise InputError(f"{cause}{detail}; {remedy}") from error
