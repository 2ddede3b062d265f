import math

import numpy as np
import pytest
from pytest import approx

import atwood
from atwood import Body, Estimate, Parameter, Scene, World


def throw(**more):
    parameters = {"v": Parameter(value="9 m/s", uncertainty="10 cm/s"), "aim": Parameter(value=0.6, uncertainty=0.01)}
    scene = Scene(parameters=parameters | more, world=World(step=0.5))
    scene.add("ball", Body(mass=1, velocity=("v * cos(aim)", "v * sin(aim)")))
    return scene


PARTS = np.array([0.1 * math.cos(0.6), 0.09 * math.sin(0.6)]) ** 2  # of the variance of x, after a second


@pytest.mark.parametrize(("samples", "tolerance"), [(None, 1e-6), (400, 0.06)])
def test_errors_add_in_quadrature(samples, tolerance):
    found = atwood.propagate(throw(), 1, "ball.x", samples=samples)
    assert found.values["ball.x"] == approx(9 * math.cos(0.6), rel=tolerance / 100)
    assert found.errors["ball.x"] == approx(math.sqrt(PARTS.sum()), rel=tolerance)
    assert list(found.shares["ball.x"].values()) == approx(PARTS / PARTS.sum(), abs=tolerance)
    assert found.notes == [] and "share of aim" in found.csv() and "±" in found._repr_html_()


def test_a_result_at_its_peak_needs_monte_carlo():
    at_peak = {"until": 1, "measure": "ball.x / v", "parameters": {"aim": 0}}
    assert "not linear in aim" in atwood.propagate(throw(), **at_peak).notes[0]
    found = atwood.propagate(throw(), **at_peak, samples=500)
    assert found.errors["ball.x / v"] == approx(0.01**2 / math.sqrt(2), rel=0.1)
    assert found.shares["ball.x / v"] == approx({"v": 0, "aim": 1}, abs=0.01)


def test_a_parameter_follows_those_that_it_is_worked_out_from():
    scene = throw(double=Parameter(value="2 * v", uncertainty="0.15 m/s"))
    assert atwood.propagate(scene, measure="double").errors["double"] == approx(0.25)


def test_a_fit_brings_its_correlations():
    times, scene = np.linspace(0, 1, 30), throw()
    heights = 5 * times - 9.81 / 2 * times**2 + np.random.default_rng(0).normal(0, 0.01, 30)
    data = {"t": times, "ball.x": 7 * times, "ball.y": heights}
    found = atwood.fit(scene, data, ["v", "aim"], uncertainties={"ball.x": 0.5, "ball.y": 0.01})
    rising = atwood.propagate(scene, measure="ball.vy", fit=found)
    assert rising.errors["ball.vy"] == approx(0.01 / np.linalg.norm(times), rel=1e-3)


def test_any_function_of_the_parameters_is_a_result():
    found = atwood.propagate(throw(), measure={"square": lambda parameters: parameters["v"] ** 2})
    assert (found.values["square"], found.errors["square"]) == approx((81, 1.8))


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        ((9.8123, 0.0216, "m/s2"), "9.81 ± 0.02 m/s²"),
        ((9.8123, 0.0146, "N*s/m"), "9.812 ± 0.015 N·s/m"),
        ((9.8123, 0.0971, ""), "9.81 ± 0.10"),
        ((-0.001, 0.3, "m"), "0.0 ± 0.3 m"),
        ((6.674e-11, 3e-14, ""), "(6.674 ± 0.003)e-11"),
        ((12345, 420, "N"), "12300 ± 400 N"),
        ((2, math.inf, "kg"), "2 ± ∞ kg"),
    ],
)
def test_a_value_ends_where_its_error_does(estimate, text):
    assert str(Estimate(*estimate)) == text


@pytest.mark.parametrize(("uncertainty", "said"), [("1 kg", "is a mass"), (-1, "below zero")])
def test_a_bad_uncertainty_is_refused(uncertainty, said):
    with pytest.raises(atwood.InputError, match=f"parameters.v.uncertainty: .*{said}"):
        atwood.propagate(throw(v=Parameter(value="9 m/s", uncertainty=uncertainty)))
