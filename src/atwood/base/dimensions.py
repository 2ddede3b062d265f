"""Physical dimensions, and their names in messages."""

from dataclasses import dataclass
from fractions import Fraction

BASE_UNITS = ("kg", "m", "s", "A", "K", "mol", "cd")


@dataclass(frozen=True, slots=True, repr=False)
class Dimension:
    """Exponents of the SI base units. An angle has no dimension, so that a spin times a radius is a speed."""

    exponents: tuple[Fraction, ...] = (Fraction(0),) * len(BASE_UNITS)

    def __mul__(self, other: "Dimension") -> "Dimension":
        return Dimension(tuple(a + b for a, b in zip(self.exponents, other.exponents, strict=True)))

    def __truediv__(self, other: "Dimension") -> "Dimension":
        return Dimension(tuple(a - b for a, b in zip(self.exponents, other.exponents, strict=True)))

    def __pow__(self, power: int | Fraction) -> "Dimension":
        return Dimension(tuple(a * Fraction(power) for a in self.exponents))

    def __repr__(self) -> str:
        return f"Dimension({self.symbol!r})"

    @property
    def symbol(self) -> str:
        """The SI unit in ASCII, such as "m/s2" or "N"; empty for no dimension. `parse_unit` reads it back."""
        if self in _NAMES:
            return _NAMES[self][0]
        powers = list(zip(BASE_UNITS, self.exponents, strict=True))
        above = "*".join(_spell(unit, power) for unit, power in powers if power > 0)
        below = [_spell(unit, -power) for unit, power in powers if power < 0]
        return "/".join([above or "1", *below])

    @property
    def noun(self) -> str:
        """What a message calls such a value: "a length", or failing a name "a quantity in kg*m/s3"."""
        return _NAMES[self][1] if self in _NAMES else f"a quantity in {self.symbol}"


def _spell(unit: str, power: Fraction) -> str:
    if power == 1:
        return unit
    return f"{unit}{power}" if power.denominator == 1 else f"{unit}^({power})"


def base_dimension(unit: str) -> Dimension:
    return Dimension(tuple(Fraction(base == unit) for base in BASE_UNITS))


NONE = Dimension()

_KG, _M, _S = map(base_dimension, ("kg", "m", "s"))
_N = _KG * _M / _S**2
_NAMES = {
    NONE: ("", "a plain number"),
    _KG: ("kg", "a mass"),
    _M: ("m", "a length"),
    _S: ("s", "a time"),
    base_dimension("K"): ("K", "a temperature"),
    _M**2: ("m2", "an area"),
    _M**3: ("m3", "a volume"),
    _S**-1: ("1/s", "a rate"),
    _M / _S: ("m/s", "a speed"),
    _M / _S**2: ("m/s2", "an acceleration"),
    _KG / _M**3: ("kg/m3", "a density"),
    _KG * _M**2: ("kg*m2", "a moment of inertia"),
    _N: ("N", "a force"),
    _N * _S: ("N*s", "a momentum"),
    _N * _M: ("J", "a torque or an energy"),
    _N * _M / _S: ("W", "a power"),
    _N / _M: ("N/m", "a stiffness"),
    _N / _M**2: ("Pa", "a pressure"),
    _N * _S / _M: ("N*s/m", "a damping coefficient"),
}
