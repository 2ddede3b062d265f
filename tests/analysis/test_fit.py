import json
import math
import re

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

import atwood
from atwood import Body, Force, Parameter, Pin, PinMotor, Scene, Spring, World

TIMES = np.linspace(0, 6, 121)


def oscillator(**parameters):
    usual = {"m": "1 kg", "k": "40 N/m", "c": "0.5 N*s/m", "x0": "0.1 m", "unused": 1}
    scene = Scene(parameters=usual | parameters, world=World(gravity=(0, 0), step=0.1))
    scene.add("cart", Body(mass="m", position=("x0", 0)))
    scene.add("spring", Spring(a="cart", at_b=(-5, 0), rest_length=5, stiffness="k", damping="c"))
    return scene


def ringing(t, k, c, x0=0.1):
    """Of 1 kg."""
    rate = math.sqrt(k - c * c / 4)
    return x0 * np.exp(-c * t / 2) * (np.cos(rate * t) + c / 2 / rate * np.sin(rate * t))


def noisy(k=36, c=0.4, times=TIMES, seed=1):
    return {"t": times, "cart.x": ringing(times, k, c) + np.random.default_rng(seed).normal(0, 0.002, len(times))}


@pytest.mark.parametrize("guess", ["6 N/m", "40 N/m", "200 N/m"])
def test_it_agrees_with_a_fit_of_the_formula_from_any_phase(guess):
    data = noisy()
    best, spread = curve_fit(ringing, *data.values(), [36, 0.4, 0.1], xtol=1e-12, ftol=1e-12)
    errors = np.sqrt(np.diag(spread))
    found = atwood.fit(oscillator(k=guess, x0="5 cm"), data, ["k", "c", "x0"])
    assert list(found.values.values()) == approx(best, rel=2e-5)
    assert list(found.errors.values()) == approx(errors, rel=2e-3)
    assert found.correlations == approx(spread / np.outer(errors, errors), abs=2e-3)
    assert found.residuals["cart.x"] == approx(data["cart.x"] - ringing(TIMES, *best), abs=1e-6)
    assert found.notes == []


def test_data_that_start_late_are_found_by_a_scan():
    found = atwood.fit(oscillator(k="70 N/m"), noisy(times=np.linspace(4, 6, 60)), ["k", "c"])
    assert found.values["k"] == approx(36, abs=4 * found.errors["k"]) and found.errors["k"] < 0.1


def test_one_sigma_errors_cover_the_truth_two_times_in_three():
    scene = Scene(parameters={"g": "9.8 m/s2"}, world=World(gravity=(0, "-g"), step=1))
    scene.add("ball", Body(mass=1, velocity=(0, 3)))
    random, times, hits = np.random.default_rng(0), np.linspace(0, 1, 40), []
    for _ in range(200):
        heights = 3 * times - 9.81 / 2 * times**2 + random.normal(0, 0.02, 40)
        found = atwood.fit(scene, {"t": times, "ball.y": heights}, "g", workers=1)
        hits.append(abs(found.values["g"] - 9.81) < found.errors["g"])
    assert np.mean(hits) == approx(0.68, abs=0.08)  # 2.4 standard deviations of such a count


def test_rows_may_be_in_any_order_repeated_or_blank():
    times = np.array([2, 0.3, np.nan, 1, 1, 0.7, 1.5, 0.1])
    values = np.where(times == 0.7, np.nan, ringing(times, 36, 0.4))
    found = atwood.fit(oscillator(), {"t": times, "cart.x": values}, ["k", "c"])
    assert found.values == approx({"k": 36, "c": 0.4}, rel=1e-7) and found.degrees_of_freedom == 4
    assert list(np.flatnonzero(np.isnan(found.residuals["cart.x"]))) == [2, 5]


def test_uncertainties_weigh_the_rows_and_set_the_errors():
    data, sigma = noisy(), np.linspace(0.001, 0.004, len(TIMES))
    best, spread = curve_fit(ringing, *data.values(), [36, 0.4], sigma=sigma, absolute_sigma=True)
    found = atwood.fit(oscillator(), data | {"cart.x uncertainty": sigma}, ["k", "c"])
    assert list(found.values.values()) == approx(best, rel=2e-5)
    assert list(found.errors.values()) == approx(np.sqrt(np.diag(spread)), rel=2e-3)
    assert found.chi_square == approx((((data["cart.x"] - ringing(TIMES, *best)) / sigma) ** 2).sum(), rel=1e-6)
    boastful = atwood.fit(oscillator(), data, ["k", "c"], uncertainties={"cart.x": "0.5 mm"})
    assert "times the uncertainties" in boastful.notes[0]


def test_columns_of_different_units_are_weighted_by_their_scatter():
    exact = -36 * ringing(TIMES, 36, 0) + np.random.default_rng(2).normal(0, 1e-4, len(TIMES))
    found = atwood.fit(oscillator(c="0 N*s/m"), noisy(c=0) | {"cart.ax": exact}, "k")
    assert found.values["k"] == approx(36, abs=4 * found.errors["k"]) and found.errors["k"] < 1e-4


def test_it_says_what_the_data_cannot_tell():
    found = atwood.fit(oscillator(), noisy(), ["m", "k", "c", "x0", "unused"])
    assert [name for name, error in found.errors.items() if error < math.inf] == ["x0"]
    assert found.values["k"] / found.values["m"] == approx(36, rel=0.003) and found.values["unused"] == 1
    assert "unused has no effect" in found.notes[0] and "cannot tell m, k and c apart" in found.notes[1]
    assert json.loads(found.json())["errors"]["m"] is None


def test_it_keeps_within_bounds():
    found = atwood.fit(oscillator(c=Parameter(value="1 N*s/m", min="0.6 N*s/m")), noisy(), ["k", "c"])
    (best,), _ = curve_fit(lambda t, k: ringing(t, k, 0.6), *noisy().values(), [36])
    assert found.values == approx({"k": best, "c": 0.6}, rel=1e-4)
    assert "c is at its min" in found.notes[0] and "pattern" in found.notes[1]


def test_trials_that_fail_do_not_hold_up_the_other_parameters():
    found = atwood.fit(oscillator(), noisy(c=-0.05), ["k", "c"])  # a damper refuses to be negative
    (best,), _ = curve_fit(lambda t, k: ringing(t, k, 0), *noisy(c=-0.05).values(), [36])
    assert found.values == approx({"k": best, "c": 0}, rel=1e-4, abs=1e-4)
    assert "runs failed" in found.notes[-1]


def test_points_without_times_are_fitted_by_a_path():
    scene = Scene(parameters={"r": "1 m", "hub": "0 m"}, world=World(gravity=(0, 0), step=0.1))
    scene.add("arm", Body(mass=1, inertia=1, position=("hub + r", 0)))
    scene.add("drive", Pin(a="arm", at=("hub", 0), motor=PinMotor(speed="1 rev/s")))
    points = 0.3 + 1.4 * np.exp(1j * np.array([5, 0.2, 1, 3.3, 2]))
    found = atwood.fit(scene, {"arm.x": points.real, "arm.y": points.imag}, ["r", "hub"], until=1)
    assert found.values == approx({"r": 1.4, "hub": 0.3}, rel=1e-7) and found.degrees_of_freedom == 3


def test_a_scene_that_never_runs_says_why():
    scene = oscillator()
    scene.add("trap", Force(a="cart", force=("1 N * sqrt(1 - t / 1 s)", 0)))
    with pytest.raises(atwood.SimulationError, match="not a finite number"):
        atwood.fit(scene, noisy(), {"c": (0, 1)})


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"vary": ["kk"]}, 'there is no parameter "kk"; did you mean "k"'),
        ({"vary": ["k", "k"]}, "comes twice"),
        ({"vary": {"k": ("1 m", "2 m")}}, "is a length"),
        ({"data": [1, 2]}, "give columns"),
        ({"data": {"cart.x": [1, 2]}}, "it has no times"),
        ({"data": {"t": [0, 1], "cart.z": [1, 2]}}, "cart.z"),
        ({"data": {"t": [0, 1, 2], "cart.x": [1, 2]}}, "it has 3 rows; give 2"),
        ({"data": {"t": [-1, 1], "cart.x": [1, 2]}}, "before the scene starts"),
        ({"data": {"t": [1], "cart.x": [1]}}, "too few"),
        ({"uncertainties": {"cart.x": "1 s"}}, "is a time"),
        ({"uncertainties": {"cart.x": 0}}, "not above 0"),
        ({"globally": True}, "needs its range"),
    ],
)
def test_bad_input_is_refused(changes, said):
    with pytest.raises(atwood.InputError, match=said):
        atwood.fit(oscillator(), **{"data": noisy(), "vary": "k"} | changes)


def test_the_command_fits_a_table_in_its_own_units(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    oscillator().save("cart.json")
    rows = "".join(f"{1000 * t:g};{100 * x:.3f};7\n" for t, x in zip(*noisy().values(), strict=True))
    (tmp_path / "data.csv").write_text("Time (ms);x (cm);frame\n" + rows)
    status, table, notes = command("fit cart.json data.csv --vary k --vary c=0:2 --json fit.json --plot fit.svg")
    assert status == 0 and re.search(r"k +3[56]\.\d+ ± 0\.0\d+ N/m", table) and '"frame"' in notes
    assert json.loads((tmp_path / "fit.json").read_text())["values"] == approx({"k": 36, "c": 0.4}, rel=0.03)
    assert "residual [m]" in (tmp_path / "fit.svg").read_text()
    status, _, refusal = command("fit cart.json data.csv --vary k --column cart.vx=x")
    assert status == 2 and "it is a length, but its measure is a speed" in refusal
