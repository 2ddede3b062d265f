"""The scene as Python sees it."""

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Self

from atwood.base.collector import uncollected
from atwood.base.files import as_path
from atwood.figure.markup import image
from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.kinds.material import Material, Pairing
from atwood.scene.assembly.mobility import Mobility
from atwood.scene.document import FORMAT, Document, Parameter, World
from atwood.scene.editing import add_item, add_named, copied, remove_item
from atwood.scene.files import read_json, write_json
from atwood.scene.lookups import Lookup
from atwood.scene.model import Model
from atwood.scene.parameters import Parameters, Settings
from atwood.scene.slicing import Place, sliced
from atwood.scene.variables import Variable


class Scene:
    """Bodies, the elements that join and load them, and the parameters that their fields use.

    >>> scene = Scene()
    >>> scene.add("bob", Body(mass="2 kg", position=(1, 0)))
    """

    def __init__(
        self,
        *,
        title: str = "",
        parameters: Mapping[str, float | str | Parameter] | None = None,
        variables: Mapping[str, float | str | Variable] | None = None,
        tables: Mapping[str, Lookup] | None = None,
        world: World | None = None,
        materials: Mapping[str, Material] | None = None,
        pairs: Sequence[Pairing] | None = None,
        start: Mapping[str, float | str] | None = None,
    ) -> None:
        fields: dict[str, Any] = {
            "format": FORMAT,
            "title": None if title == "" else title,
            "parameters": parameters,
            "world": world,
        }
        fields |= {"variables": variables, "tables": tables}
        fields |= {"materials": materials, "pairs": pairs, "start": start}
        self._document = Document.read({name: value for name, value in fields.items() if value is not None})
        self._checked: Model | None = None

    @classmethod
    @uncollected()
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read and check the data of a scene file."""
        scene = cls._holding(Document.read(data))
        scene._model()
        return scene

    def to_dict(self) -> dict[str, Any]:
        """The data of its file, with every field as it was written."""
        return self._document.written()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_json(as_path(path), self.to_dict())

    @property
    def title(self) -> str:
        return self._document.title

    @property
    def bodies(self) -> Mapping[str, Body]:
        return MappingProxyType(self._document.bodies)

    @property
    def elements(self) -> Mapping[str, Element]:
        return MappingProxyType(self._document.elements)

    @property
    def variables(self) -> Mapping[str, Variable]:
        return MappingProxyType(self._document.variables)

    @property
    def tables(self) -> Mapping[str, Lookup]:
        return MappingProxyType(self._document.tables)

    @property
    def parameters(self) -> Mapping[str, float]:
        """The value of each, in SI."""
        state = self._document.state
        return MappingProxyType(Parameters(self._document.parameters, state.parameters if state else {}).values)

    @property
    def approximations(self) -> Mapping[str, list[str]]:
        """For each element that uses a model and not an exact law, what that leaves out."""
        return {name: notes for name, element in self.elements.items() if (notes := element.approximations())}

    def add(self, name: str, item: Body | Element | Variable | Lookup) -> None:
        """Add a body, an element, a variable or a table. It is checked when the scene is next run or drawn."""
        self._own()
        if isinstance(item, Variable | Lookup):
            add_named(self._document, name, item)
        else:
            add_item(self._document, name, item)

    def remove(self, name: str) -> list[str]:
        """Remove an element, or a body with the elements on it. Returns the names of all that went."""
        self._own()
        return remove_item(self._document, name)

    def slice(self, name: str, start: Place, end: Place) -> list[str]:
        """Cut a body along the whole line through two points. Returns its pieces' names; the largest keeps its own."""
        document, names = sliced(self._model(), self._document, name, start, end)
        self._document, self._checked = document, Model(document, {})
        return names

    def mobility(self, parameters: Settings | None = None) -> Mobility:
        """Its degrees of freedom and its redundant constraints, at its start or at its saved time."""
        return self._model(parameters).mobility(self._document.state)

    def svg(self, *, width: int = 640, height: int = 400, labels: bool = True) -> str:
        """A drawing of the scene at its start, or at its saved time."""
        return self._model().svg(self._document.state, width, height, labels)

    def __repr__(self) -> str:
        return f"<Scene {self.title!r}: {len(self.bodies)} bodies, {len(self.elements)} elements>"

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_html_(self) -> str:
        return image(self.svg().encode(), "svg+xml", repr(self), 640)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._holding, (copied(self._document),)

    @classmethod
    def _holding(cls, document: Document, checked: Model | None = None) -> Self:
        scene = cls.__new__(cls)
        scene._document, scene._checked = document, checked
        return scene

    def _model(self, settings: Settings | None = None) -> Model:
        if settings:
            return Model(copied(self._document), settings, like=self._checked)
        self._checked = self._checked or Model(self._document, {})
        return self._checked

    def _own(self) -> None:
        """Part from the document that a model, and so perhaps a running simulation, holds."""
        if self._checked:
            self._document, self._checked = copied(self._document), None


def load(path: str | os.PathLike[str]) -> Scene:
    """Read a scene file. If it is a saved simulation, running the scene goes on from where that stopped."""
    return Scene.from_dict(read_json(as_path(path)))
