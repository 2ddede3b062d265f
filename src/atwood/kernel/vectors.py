"""Plane vectors are complex numbers: multiplying by a unit one (a rotor) turns, and by 1j turns a quarter left."""

import math

from atwood.kernel.declare import small

Vec = complex


@small
def dot(a: Vec, b: Vec) -> float:
    return a.real * b.real + a.imag * b.imag


@small
def cross(a: Vec, b: Vec) -> float:
    return a.real * b.imag - a.imag * b.real


@small
def left(a: Vec) -> Vec:
    return complex(-a.imag, a.real)


@small
def scaled(a: Vec, factor: float) -> Vec:
    return complex(a.real * factor, a.imag * factor)


@small
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@small
def taxicab(a: Vec) -> float:
    """A cheap bound on the length, for tolerances."""
    return abs(a.real) + abs(a.imag)


@small
def direction(a: Vec) -> Vec:
    size = length(a)
    return scaled(a, 1.0 / size) if size > 0.0 else 1.0 + 0j


@small
def into(rotor: Vec, a: Vec) -> Vec:
    """A world vector in the axes of a body with this rotor."""
    return complex(dot(rotor, a), cross(rotor, a))


@small
def rotor_of(angle: float) -> Vec:
    if abs(angle) > 0.03:
        return complex(math.cos(angle), math.sin(angle))
    # Nearly every angle is one step's turn, for which these series are exact to round-off.
    s = angle * angle
    cosine = 1.0 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720 - s * (1 / 40320))))
    return complex(cosine, angle - angle * s * (1 / 6 - s * (1 / 120 - s * (1 / 5040))))


@small
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@small
def scatter(index: int) -> float:
    """A fixed number between 0.5 and 1.5 with no pattern in `index`, to start an iteration from."""
    x = (index + 1) * (index + 2) * 0.6180339887498949
    return 0.5 + x - math.floor(x)
