"""Sets formulas and numbers as HTML. Every piece of the text that it is given is escaped."""

import re

from markupsafe import Markup

_LETTER = "A-Za-zΑ-Ωα-ωẍ"
_TOKEN = re.compile(
    rf"(?P<script>[_^])(?:\{{(?P<long>[^}}]*)\}}|(?P<short>[{_LETTER}0-9]+))"
    rf"|(?P<variable>(?<![{_LETTER}'])(?![πΣΔ])[{_LETTER}](?![{_LETTER}]))"
    r"|(?P<other>.)",
    re.DOTALL,
)


def formula(text: str) -> Markup:
    """Lone letters go in italics; x_k and x_{max} are lowered, and e^{−t} is raised."""
    return Markup().join(map(_set, _TOKEN.finditer(text)))


def _set(token: re.Match[str]) -> Markup:
    if token["script"]:
        script = token["long"] or token["short"] or ""
        return Markup("<sub>{}</sub>").format(script) if token["script"] == "_" else _raised(formula(script))
    return Markup("<i>{}</i>" if token["variable"] else "{}").format(token[0])


def _raised(text: str) -> Markup:
    return Markup("<sup>{}</sup>").format(text)


def power_of_ten(exponent: int) -> Markup:
    return "10" + _raised(_signed(str(exponent)))


def scientific(value: float, digits: int = 2) -> Markup:
    """1.2 × 10⁻⁷; with one digit, a whole power of ten stands alone."""
    if value == 0:
        return Markup("0")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return ("" if mantissa == "1" else f"{_signed(mantissa)}\u2009×\u2009") + power_of_ten(int(exponent))


def decimal(value: float, digits: int = 9) -> Markup:
    """A measured value, with enough digits to show where it parts from another."""
    if value and not 1e-4 <= abs(value) < 10**digits:
        return scientific(value, 3)
    return Markup.escape(_signed(f"{value:z.{digits}g}"))


def _signed(number: str) -> str:
    return number.replace("-", "−")
