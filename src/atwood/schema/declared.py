"""The base of every part of a scene file."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, dataclass_transform

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from atwood.base.errors import InputError
from atwood.schema.fields import About, FreeForm, Measure
from atwood.schema.problems import explained

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(BaseModel)

Data = dict[str, Any]
"""A JSON object."""


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(Field,))
class Explaining(ModelMetaclass):
    """Makes a constructor refuse in the same words as the loader."""

    def __call__(cls, *arguments: Any, **fields: Any) -> Any:
        try:
            return super().__call__(*arguments, **fields)
        except ValidationError as error:
            raise explained(error, cls, cls.__name__) from None


class Declared(BaseModel, metaclass=Explaining):
    """Immutable, and holds its fields as they were written: expressions get values only in a resolved copy."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    measures: ClassVar[Mapping[str, Measure]] = {}
    approximation: ClassVar[str] = ""
    """If the whole kind is a model, and not an exact law: what that leaves out."""

    extra: Annotated[FreeForm, About("Anything of your own. It is kept as it is.")] = None

    def model_post_init(self, _: Any) -> None:
        if "kind" in self.__dict__:
            self.__pydantic_fields_set__.add("kind")  # a file needs it, although Python's class implies it

    @classmethod
    def read(cls, data: object, place: str = "") -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise explained(error, cls, place) from None

    def having(self, fields: dict[str, Any]) -> Self:
        """A copy with these as all of its fields, unchecked. It takes a quarter of the time of `model_copy`."""
        copy, assign = object.__new__(type(self)), object.__setattr__
        assign(copy, "__dict__", fields)
        assign(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__)
        assign(copy, "__pydantic_extra__", None)
        assign(copy, "__pydantic_private__", None)
        return copy

    def all_measures(self) -> Mapping[str, Measure]:
        """Its kind's, and any that depend on its fields."""
        return self.measures

    def approximations(self) -> list[str]:
        """Of its kind, and of those of its fields that are not turned off."""
        used = (note for name, note in notes_of(type(self)).items() if getattr(self, name) not in (0, False))
        return list(dict.fromkeys(filter(None, [self.approximation, *(note.approximation for note in used)])))

    def written(self) -> Data:
        """The fields that were given, as JSON data."""
        keys = keys_of(type(self))
        return {keys[name]: as_data(value) for name, value in self.__repr_args__()}

    def _as_data(self) -> Any:
        return self.written()

    def __repr_args__(self) -> Iterator[tuple[str, Any]]:
        given = self.model_fields_set
        return ((name, getattr(self, name)) for name in keys_of(type(self)) if name in given)

    if not TYPE_CHECKING:  # a type checker would take it to allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            kind = type(self).__name__
            raise InputError(f"{kind}.{name}: it cannot be changed; make a new {kind}, or use a parameter")


def as_data(value: Any) -> Any:
    if value is None or isinstance(value, float | int | str):
        return value
    if isinstance(value, tuple | list):
        return [as_data(item) for item in value]
    return {key: as_data(item) for key, item in value.items()} if isinstance(value, dict) else value._as_data()


@cache
def keys_of(kind: type[Declared]) -> dict[str, str]:
    """Each field's key in a file, in the order in which they are written."""
    names = sorted(kind.model_fields, key=lambda name: (name != "kind", name == "extra", name.endswith("_when")))
    return {name: kind.model_fields[name].alias or name for name in names}


@cache
def notes_of(kind: type[Declared]) -> dict[str, About]:
    return {
        name: note for name, field in kind.model_fields.items() for note in field.metadata if isinstance(note, About)
    }
