import json
import math
import sys

import numpy as np
import pytest
from pytest import approx

import atwood
from atwood import Body, Parameter, Scene, World

G = 9.81
LANDING = {"until": 5, "stop": "ball.y < 0"}


def throw(height=2):
    parameters = {"v": Parameter(value="9 m/s", min=1, max=12), "aim": Parameter(value=0.2, min=0, max=1.5)}
    scene = Scene(parameters=parameters, world=World(step=0.25))
    scene.add("ball", Body(mass=1, position=(0, height), velocity=("v * cos(aim)", "v * sin(aim)")))
    return scene


def plane(**starts):
    """For objectives that are formulas of x and y."""
    return Scene(parameters={name: Parameter(value=starts.get(name, 0), min=-4, max=4) for name in "xy"})


def test_the_longest_throw_uses_all_its_speed():
    found = atwood.optimise(throw(), maximise="ball.x", vary=["aim", "v"], **LANDING)
    assert found.values == approx({"aim": math.atan(12 / math.sqrt(144 + 4 * G)), "v": 12}, rel=1e-5)
    assert found.best == approx(12 / G * math.sqrt(144 + 4 * G), rel=1e-9) and "v is at its max" in found.notes[0]
    assert found.history[-1] == approx(found.best) and "data:image/png" in found._repr_html_()


def test_the_least_speed_that_reaches_a_target():
    found = atwood.optimise(throw(), minimise="v", vary=["aim", "v"], subject_to="ball.x == 8 m", **LANDING)
    assert found.best == approx(math.sqrt(G * (math.hypot(8, 2) - 2)), rel=1e-7)
    assert found.constraints == approx({"ball.x == 8 m": 8}, rel=1e-8)


@pytest.mark.parametrize(
    ("objective", "constraints", "best"),
    [
        ("100 * (y - x^2)^2 + (1 - x)^2", [], [1, 1]),
        ("abs(x - 1) + 2 * abs(y + x)", [], [1, -1]),
        ("x + y", ["x^2 + y^2 <= 2", "(y > 0 ? x : x) >= -3"], [-1, -1]),
        ("(x - 3)^2 + (y - 1)^2 + 0 * sqrt(3.5 - x)", [], [3, 1]),
    ],
)
def test_valleys_kinks_constraints_and_failing_runs(objective, constraints, best):
    found = atwood.optimise(plane(), minimise=objective, vary=["x", "y"], until=0, subject_to=constraints, workers=1)
    assert list(found.values.values()) == approx(best, abs=1e-4)


@pytest.mark.parametrize(
    ("objective", "constraints", "best"),
    [
        ("cosh(x - 3.3)", [], 3.3),
        ("abs(x + 1.7)", [], -1.7),
        ("x", [], -4),
        ("x", ["x^2 <= 2"], -math.sqrt(2)),
        ("x", ["x^3 == 8"], 2),
        ("-x + 0 * sqrt(3.5 - x)", [], 3.5),
    ],
)
def test_one_parameter_needs_no_scipy(objective, constraints, best, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    found = atwood.optimise(plane(), minimise=objective, vary="x", until=0, subject_to=constraints, workers=1)
    assert found.values["x"] == approx(best, abs=1e-6) and len(found.history) < 70


def test_only_a_global_search_leaves_the_nearest_valley():
    asked = {"minimise": "min((x + 3)^2, 30 * (x - 2)^2 - 1)", "vary": "x", "until": 0, "workers": 1}
    assert atwood.optimise(plane(x=-3), **asked).values["x"] < 0
    assert atwood.optimise(plane(x=-3), **asked, globally=True).values["x"] == approx(2, abs=1e-5)


def test_ctrl_c_keeps_the_best_so_far():
    def progress(share):
        if share > 0.2 and share < 1:
            raise KeyboardInterrupt

    found = atwood.optimise(plane(), minimise="cosh(x - 3) + (y - x)^4", vary=["x", "y"], until=0, progress=progress)
    x, y = found.values.values()
    assert found.interrupted and "best so far" in found.notes[0]
    assert found.best == approx(math.cosh(x - 3) + (y - x) ** 4) and found.best < math.cosh(3)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"minimise": "x"}, "one of maximise and minimise"),
        ({"maximise": "z"}, "z"),
        ({"subject_to": "x"}, "not one comparison"),
        ({"subject_to": "x > 0 && y > 0"}, "not one comparison"),
        ({"subject_to": "x > 5"}, 'no run met "x > 5" with the rest: at best x is 4'),
    ],
)
def test_a_bad_question_is_refused(changes, said):
    with pytest.raises(atwood.InputError, match=said):
        atwood.optimise(plane(), **{"maximise": "x", "vary": "x", "until": 0} | changes)


def test_both_aims_that_hit_are_found():
    found = atwood.solve(throw(1e-12), "ball.x", "600 cm", {"aim": (0.1, 1.5)}, **LANDING, parameters={"aim": 1})
    low = math.asin(6 * G / 81) / 2
    assert found.solutions == approx([low, math.pi / 2 - low], rel=1e-8) and found.value == found.solutions[1]


def test_a_target_that_is_only_just_reached_between_two_trials():
    found = atwood.solve(plane(), "-(x - 1.1)^2", -1e-6, "x", 0)
    assert found.solutions == approx([1.099, 1.101], rel=1e-7)


def test_a_parameter_without_bounds_is_followed_outwards():
    assert atwood.solve(Scene(parameters={"k": "2 N/m"}), "k^2", "1e4 N2/m2", {"k": (0, None)}, 0).value == approx(100)


@pytest.mark.parametrize(("measure", "said"), [("x^2", "between 0 and 16; change"), ("x > 1 ? 30 : 0", "jumps past")])
def test_a_target_out_of_reach_says_what_was_reached(measure, said):
    with pytest.raises(atwood.InputError, match=said):
        atwood.solve(plane(), measure, 20, "x", 0)


def test_a_run_that_ends_before_its_condition_is_noted():
    found = atwood.optimise(throw(), maximise="ball.x", vary="aim", until=0.1, stop="ball.y < 0")
    assert any("did not hold" in note for note in found.notes)


def test_the_commands(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    throw().save("throw.json")
    landing = "--vary aim --until 5 --stop 'ball.y < 0'"
    status, text, _ = command(f"optimise throw.json --maximise ball.x {landing} --subject-to 'aim < 30 deg' --json -")
    assert status == 0 and json.loads(text)["values"]["aim"] == approx(math.pi / 6)
    status, text, _ = command(f"solve throw.json --measure t --target '1.5 s' {landing} --csv - --plot t.png")
    assert status == 0 and np.loadtxt(text.splitlines()[1:], delimiter=",") == approx(
        [math.asin((G * 0.75 - 2 / 1.5) / 9), 1.5]
    )
