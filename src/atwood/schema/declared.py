"""The base of every part of a scene file."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from atwood.schema.fields import About, Measure
from atwood.schema.problems import explained

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(BaseModel)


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

    extra: Annotated[JsonValue, About("Anything of your own. It is kept as it is.")] = None

    def model_post_init(self, _: Any) -> None:
        if "kind" in self.__dict__:
            self.__pydantic_fields_set__.add("kind")  # a file needs it, although Python's class implies it

    @classmethod
    def read(cls, data: object, place: str = "") -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise explained(error, cls, place) from None

    def written(self) -> dict[str, Any]:
        """The fields that were given, as JSON data."""
        return self.model_dump(mode="json", exclude_unset=True, by_alias=True)


@cache
def notes_of(kind: type[Declared]) -> dict[str, About]:
    return {
        name: note for name, field in kind.model_fields.items() for note in field.metadata if isinstance(note, About)
    }
