"""The kernel's tape against Lusine's own evaluation, and derivatives against finite differences."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import atwood
from atwood import Body, Motion, Scene, Simulation
from atwood.kernel.instructions import Op
from atwood.lusine.builtins import BUILTINS
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import Type, check_expression

FUNCTIONS = "abs sign floor ceil sqrt exp log sin cos tan asin acos atan sinh cosh tanh".split()  # noqa: SIM905
FORMS = [
    *(f"{name}({{0}})" for name in FUNCTIONS),
    *(f"{name}({{0}}, {{1}})" for name in ("min", "max", "hypot", "atan2", "mod")),
    *(f"(({{0}}) {sign} ({{1}}))" for sign in "+-*/^"),
    *(f"({{0}} {sign} {{1}} ? {{1}} : 2 * {{0}})" for sign in ("<", "<=", ">", ">=", "==", "!=")),
    "(!({0} < 0.4) && {1} > 0 ? {0} : -{1})",
    "({0} < 0.4 || {1} > 0.6 ? {0} : -{1})",
]
expressions = st.recursive(
    st.sampled_from(["x", "y", "0.7", "2", "0"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
)


def in_python(text, **values):
    return evaluate(check_expression(text, dict.fromkeys(values, Type())).expression, values)


def test_the_tape_has_every_operation_of_lusine():
    assert {op.name.lower() for op in Op if op >= Op.ADD} == {*BUILTINS, "table"}


@settings(max_examples=500)
@given(expressions, st.floats(-2, 2), st.floats(-2, 2))
def test_the_tape_agrees_with_lusine_on_values_and_on_their_lack(text, x, y):
    simulation = Simulation(Scene(parameters={"x": x, "y": y}))
    try:
        expected = in_python(text, x=x, y=y)
    except atwood.InputError:
        with pytest.raises(atwood.AtwoodError):
            simulation.measure(text)
    else:
        assert simulation.measure(text) == pytest.approx(expected, rel=1e-14, abs=1e-300)


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=5)
@given(st.floats(0.1, 0.35))
def test_a_driven_body_has_the_derivatives_of_its_formula(form, start):
    text = form.format("(x + x*x/3)", "(0.8 - x*x)")
    path = [in_python(text, x=start + 1e-4 * k) for k in (-1, 0, 1)]
    velocity, acceleration = (path[2] - path[0]) / 2e-4, (path[2] - 2 * path[1] + path[0]) / 1e-8
    assume(abs(acceleration) < 1e3)  # not across a jump or a kink
    scene = Scene()
    timed = form.format("(X + X*X/3)", "(0.8 - X*X)").replace("X", f"({start} + t / 1 s)")
    scene.add("b", Body(motion=Motion(angle=timed)))
    simulation = Simulation(scene)
    assert simulation.measure("b.spin") == pytest.approx(velocity, rel=1e-6, abs=1e-6)
    assert simulation.measure("b.angular_acceleration") == pytest.approx(acceleration, rel=1e-5, abs=1e-5)


def test_powers_of_time_have_derivatives_at_zero():
    scene = Scene()
    scene.add("b", Body(motion=Motion(x="3 m/s2 * t^2", y="2 m/s * t^1")))
    simulation = Simulation(scene)
    assert [simulation.measure(f"b.{name}") for name in ("vx", "ax", "vy", "ay")] == [0, 6, 2, 0]
