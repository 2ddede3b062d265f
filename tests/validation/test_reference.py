"""The benchmarks' own instruments, against SciPy and closed forms."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import ellipk, fresnel

from atwood import Body
from atwood.validation.kit import build, g
from atwood.validation.lab import Lab, period
from atwood.validation.reference import integrate, quadrature, root, slope
from atwood.validation.topics.oscillations import lengthening


@pytest.mark.parametrize("samples", [2, 61])
def test_integration_agrees_with_scipy_however_few_the_samples(samples):
    def rates(t, angle, rate):
        return [rate, -9 * math.sin(angle) - 0.2 * rate + 2 * math.cos(2 * t)]

    times = np.linspace(0, 6, samples)
    theirs = solve_ivp(lambda t, y: rates(t, *y), (0, 6), [2.5, 0], "DOP853", times, rtol=1e-13, atol=1e-14)
    assert integrate(rates, [2.5, 0], times) == pytest.approx(theirs.y, abs=1e-10)


def test_integration_refuses_a_jump():
    with pytest.raises(ArithmeticError, match="does not converge"):
        integrate(lambda t, x: [1.0 if t < 0.3 else -1.0], [0], np.array([0.0, 1.0]))


@pytest.mark.parametrize("degrees", [1, 90, 160])
def test_a_pendulums_period_is_the_elliptic_integral(degrees):
    angle = math.radians(degrees)
    assert lengthening(angle) == pytest.approx(2 / math.pi * ellipk(math.sin(angle / 2) ** 2), rel=1e-12)


def test_quadrature_gives_fresnels_integral():
    assert quadrature(lambda t: np.sin(math.pi * t**2 / 2), 0, 3) == pytest.approx(fresnel(3)[0], abs=1e-13)


def test_roots_either_way_up():
    assert root(math.cos, 0, 3) == pytest.approx(math.pi / 2, abs=1e-15)
    assert root(lambda x: x * x - 2, 0, 3) == pytest.approx(math.sqrt(2), abs=1e-15)
    with pytest.raises(ArithmeticError, match="one sign"):
        root(math.exp, 0, 3)


def test_slope():
    x = np.linspace(0, 6, 20)
    assert slope(np.sin, x) == pytest.approx(np.cos(x), abs=1e-12)


def test_a_period_is_timed_between_samples():
    t = np.arange(0, 4, 0.01)
    assert period(t, np.sin(5.3 * t + 1)) == pytest.approx(math.tau / 5.3, rel=1e-8)
    with pytest.raises(ValueError, match="no whole cycle"):
        period(t, np.sin(t + 3))


def test_the_moment_of_a_condition():
    time, y = Lab().when(build(stone=Body(mass=1)), "stone.y < -2 m", 1, "t", "stone.y")
    assert (time, y) == pytest.approx((math.sqrt(4 / g), -2), abs=1e-9)
