"""A value with its standard error, written as a laboratory report would."""

import math
import re
from dataclasses import dataclass

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_DIGITS = 12


@dataclass(frozen=True, slots=True, repr=False)
class Estimate:
    """In SI. It prints as 9.81 ± 0.02 m/s²."""

    value: float
    error: float
    unit: str

    def __repr__(self) -> str:
        return f"{plus_or_minus(self.value, self.error)} {typeset(self.unit)}".rstrip()


def typeset(unit: str) -> str:
    return re.sub(r"(?<=[A-Za-z])\d+", lambda power: power[0].translate(RAISED), unit).replace("*", "·")


def amount(value: float, unit: str, digits: int = 7) -> str:
    return f"{value:z.{digits}g} {typeset(unit)}".rstrip()


def plus_or_minus(value: float, error: float) -> str:
    """The error keeps one digit, or two if the first is a 1. The value ends at the same place."""
    if not 0 < error < math.inf:
        return f"{value:z.7g} ± {'∞' if error else 0}"
    size = max(abs(value), error)
    digits, _, power = f"{max(error, size / 10**MOST_DIGITS):.1e}".partition("e")
    last, first = int(power) - digits.startswith("1"), math.floor(math.log10(size))
    if -4 <= first < 6:
        return " ± ".join(f"{round(each, -last):z.{max(-last, 0)}f}" for each in (value, max(error, 10.0**last)))
    places, scale = max(first - last, 0), 10.0**first
    return f"({value / scale:z.{places}f} ± {max(error, 10.0**last) / scale:.{places}f})e{first}"
