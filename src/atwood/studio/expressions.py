"""Reads expressions for the browser, which has no parser of its own. A text may have mistakes, as it is being typed."""

import re
from collections.abc import Iterator
from itertools import pairwise

from atwood.base.errors import InputError
from atwood.base.text import plain_signs
from atwood.base.units import is_unit, parse_unit
from atwood.lusine.builtins import BUILTINS
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import check_expression, names_in
from atwood.lusine.front.parse import parse_expression
from atwood.lusine.front.syntax import Call, Expression, Group, Number, Operator
from atwood.lusine.front.tokens import TERMINALS
from atwood.scene.functions import SUMMARIES
from atwood.schema.values import check_unit

NAME = TERMINALS["NAME"]
# A quantity, a function or a name. Matching the first two keeps the m of "2 m" from being taken for a name.
TOKEN = re.compile(
    rf"{TERMINALS['NUMBER']}(?:\s*(?P<unit>{TERMINALS['UNIT.2']}))?|(?P<call>{NAME})\s*\(|(?P<name>{NAME})(?:\s*\.\s*{NAME})*"
)
OF_ONE_UNIT = ("abs", "min", "max", "clamp", "hypot", "mod")  # functions whose result has their arguments' unit
BUILT_IN = {*BUILTINS, *SUMMARIES, "clamp", "impulse_x", "impulse_y"}
OF_ANGLES = ("asin", "acos", "atan", "atan2")


def split_names(texts: list[str]) -> list[list[str]]:
    """Each text in pieces, of which every second is the name of something in the scene."""
    pieces = []
    for text in texts:
        tokens = (token for token in TOKEN.finditer(plain_signs(text)) if token["call"] not in BUILT_IN)
        names = (token.span(group) for token in tokens for group in ("name", "call") if token[group])
        cuts = [0, *(cut for span in names for cut in span), len(text)]
        pieces.append([text[start:end] for start, end in pairwise(cuts)])
    return pieces


def with_unit(text: str, shown: str, unit: str | None = None) -> str:
    """What was typed over `shown` in a field of this SI unit, with the unit that was shown on each bare term.

    A field that takes any unit, such as a variable's, shows one only if it holds a lone quantity.
    """
    try:
        if unit is None:
            lone = TOKEN.fullmatch(plain_signs(shown).strip().lstrip("+- "))
            unit = lone["unit"] if lone and lone["unit"] and is_unit(lone["unit"]) else ""
        terms = [term for term in terms_of(parse_expression(text)) if is_bare(term)]
    except (InputError, RecursionError):
        return text  # loading the scene reports the mistake in its field
    if unit := unit_shown(shown, unit):
        for term in reversed(terms):
            suffix = f" {unit}" if isinstance(term, Number) else f" * 1 {unit}"
            text = text[: term.span.end] + suffix + text[term.span.end :]
    return text


def value_of(written: float | str, unit: str) -> tuple[float, str]:
    """The value of a constant in a field of this SI unit, in the unit that the field shows; and that unit."""
    value = written
    if isinstance(value, str):
        if names := sorted(names_in(value) - {"pi", "π"}):
            raise InputError(f'"{value}" changes with {names[0]}; type a new name into the formula for a slider')
        checked = check_expression(value, {})
        check_unit(value, checked.type, unit)
        value = evaluate(checked.expression, {})
    shown = unit_shown(str(written), unit)
    return value / parse_unit(shown).factor, shown


def unit_shown(text: str, unit: str) -> str:
    """The first unit in a field's text that fits the field. Without one, a field shows SI, and degrees for an angle."""
    units = (token["unit"] for token in TOKEN.finditer(plain_signs(text)) if token["unit"])
    fitting = (each for each in units if is_unit(each) and parse_unit(each).dimension == parse_unit(unit).dimension)
    return next(fitting, "deg" if unit == "rad" else unit)


def terms_of(node: Expression) -> Iterator[Expression]:
    """The parts that each need the unit of the whole, from left to right."""
    parts: tuple[Expression, ...]
    match node:
        case Group(inner=inner):
            parts = (inner,)
        case Operator(sign="+" | "-", operands=parts):
            pass
        case Operator(sign="?:", operands=operands):
            parts = operands[1:]
        case Call(function=function, arguments=parts) if function.dotted in OF_ONE_UNIT:
            pass
        case _:
            yield node
            return
    for part in parts:
        yield from terms_of(part)


def is_bare(node: Expression) -> bool:
    """Whether it is made of plain numbers alone. A name, pi or an arc tangent may be an angle in radians already."""
    match node:
        case Number(unit=unit):
            return not unit
        case Group(inner=inner):
            return is_bare(inner)
        case Operator(sign=sign, operands=operands):
            return all(map(is_bare, operands[sign == "?:" :]))
        case Call(function=function, arguments=arguments) if function.dotted in (*OF_ONE_UNIT, "sqrt", "floor", "ceil"):
            return all(map(is_bare, arguments))
        case Call(function=function):
            return function.dotted not in OF_ANGLES
    return False
