"""Refusals that name the place, the cause and the remedy."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from atwood.base.errors import InputError, nearest
from atwood.lusine.front import LusineError
from atwood.schema.fields import shown

MOST_SHOWN = 8
WANTED = {
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "dict_type": "an object in braces",
    "model_type": "an object in braces",
    "model_attributes_type": "an object in braces",
    "list_type": "a list in brackets",
    "tuple_type": "a list in brackets",
}


class FieldError(InputError):
    """A refusal of one field of the thing in hand; `within` puts the thing's own place before it."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(field, reason)
        self.field, self.reason = field, reason

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}"


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        raise FieldError(joined(place, error.field), error.reason) from None
    except InputError as error:
        raise FieldError(place, error.reason if isinstance(error, LusineError) else str(error)) from None


def joined(place: str, step: str | int) -> str:
    if isinstance(step, int):
        return f"{place}[{step}]"
    return place + step if not place or step.startswith("[") else f"{place}.{step}"


def choices(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not one of those known."""
    names = list(known)
    guess = nearest(name, names)
    if guess is not None:
        return f'did you mean "{guess}"?'
    if not names:
        return "there are none"
    return "use one of " + ", ".join(names[:20]) + (" ..." if len(names) > 20 else "")


def explained(error: ValidationError, root: Any, place: str) -> InputError:
    details = sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")  # a slip explains a lack
    lines = [explain(detail, root, place) for detail in details[:MOST_SHOWN]]
    if len(details) > MOST_SHOWN:
        lines.append(f"and {len(details) - MOST_SHOWN} more")
    return InputError("\n".join(lines))


def explain(detail: ErrorDetails, root: Any, place: str) -> str:
    place, owner = follow(detail["loc"], root, place)
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    name = str(detail["loc"][-1]) if detail["loc"] else ""
    if kind == "extra_forbidden":
        known = [field.alias or key for key, field in owner.model_fields.items()]
        return f"{place}: unknown field; {choices(name, known)}"
    if kind == "missing" and name in owner.model_fields:
        notes = [note.text for note in owner.model_fields[name].metadata if hasattr(note, "text")]
        return f"{place}: missing; add this field" + "".join(f" ({text[0].lower()}{text[1:-1]})" for text in notes)
    if kind == "union_tag_invalid":
        known = context["expected_tags"].replace("'", "").split(", ")
        return f"{place}.kind: unknown kind {shown(context['tag'])}; {choices(context['tag'], known)}"
    if kind == "union_tag_not_found":
        return f'{place}.kind: missing; say which kind it is, as in "kind": "circle" or "kind": "pin"'
    if kind == "value_error":
        return f"{place or 'scene'}: {context['error']}"
    if kind == "recursion_loop":
        return f"{place[:60]}: nested too deeply; flatten it"
    wanted = context["expected"].replace("'", '"') if kind == "literal_error" else WANTED.get(kind)
    remedy = f"give {wanted}" if wanted else detail["msg"].replace("Input", "it")
    return f"{place or 'scene'}: {shown(given)} does not fit; {remedy}"


def models_in(hint: Any) -> list[type[BaseModel]]:
    if get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, BaseModel):
        return [hint]
    return [model for argument in get_args(hint) for model in models_in(argument)]


def follow(location: Sequence[str | int], root: Any, place: str) -> tuple[str, Any]:
    """Spell out pydantic's location, leaving out the kinds that it puts in, and find the class that holds its end."""
    owner, inside, keyed = root, [root], False
    for step in location:
        tagged = [model for model in inside if "kind" in model.model_fields and len(inside) > 1]
        if keyed or isinstance(step, int) or not inside:
            place, keyed = joined(place, step), False
        elif tagged:
            inside = [model for model in tagged if model.model_fields["kind"].default == step]
        else:
            owner, place = inside[0], joined(place, step)
            hint = owner.model_fields[step].annotation if step in owner.model_fields else None
            inside, keyed = models_in(hint), get_origin(hint) is dict
    return place, owner
