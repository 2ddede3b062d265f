import math
import pickle
from collections.abc import Mapping

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atwood.base.errors import InputError
from atwood.base.units import parse_unit
from atwood.lusine import ir
from atwood.lusine.builtins import BUILTINS
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import LusineError, Type, check_expression, is_name

VARIABLES = {
    "t": (2, "s"),
    "m": (3, "kg"),
    "m1": (5, "kg"),
    "m2": (7, "kg"),
    "g": (10, "m/s2"),
    "s": (4, "m"),
    "h": (6, "m"),
    "L": (8, "m"),
    "k": (0.5, ""),
    "bob.x": (1.5, "m"),
    "m.x": (2.5, "m"),
}
SCOPE = {name: Type(parse_unit(unit).dimension) for name, (_, unit) in VARIABLES.items()}
VALUES = {name: value for name, (value, _) in VARIABLES.items()}


def value_of(text):
    return evaluate(check_expression(text, SCOPE).expression, VALUES)


def depth(expression):
    return 1 + max(map(depth, getattr(expression, "operands", ())), default=0)


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        # A unit follows a number, whatever is in scope.
        ("2 m", 2, "m"),
        ("2 * m", 6, "kg"),
        ("6 m / t", 3, "m/s"),
        ("9.81 m/s2", 9.81, "m/s2"),
        ("4 N/m", 4, "N/m"),
        ("2 kN*m", 2000, "J"),
        ("2 kg*m2", 2, "kg*m2"),
        ("2 N*m*s/rad", 2, "J*s"),
        ("36 km/h", 10, "m/s"),
        ("2 1/s", 2, "1/s"),
        # It ends before anything that is no unit.
        ("3 rad/s*t", 6, ""),
        ("10 N/s*t^2", 40, "N*s"),
        ("2 m/s2*m1", 10, "N"),
        ("2 N*m.x", 5, "J"),
        ("2 m*min(k, 1)", 1, "m"),
        # Typeset and hurried spellings.
        ("2kg", 2, "kg"),
        ("−3\u00a0µm", -3e-6, "m"),
        ("2 N·m", 2, "J"),
        ("3 × 2 m/s²", 6, "m/s2"),
        ("2 m^2", 2, "m2"),
        ("sin(30°)", 0.5, ""),
        ("50% * L", 4, "m"),
        ("100 % - k", 0.5, ""),
        ("7 % 4", 3, ""),
        # Operators and functions.
        ("-2^2", -4, ""),
        ("2^3^2", 512, ""),
        ("2^-1", 0.5, ""),
        ("(2 m)^2", 4, "m2"),
        ("(L^2 * s * 2)^(1/3)", 8, "m"),
        ("k^(t / 1 s)", 0.25, ""),
        ("sqrt(2 * g * 5 m)", 10, "m/s"),
        ("-t % 3 s", 1, "s"),
        ("atan2(s, s)", math.pi / 4, ""),
        ("sign(-L)", -1, ""),
        ("max(s, L, h, 0)", 8, "m"),
        ("hypot(1 m, 2 m, 2 m)", 3, "m"),
        ("clamp(L, 0, h)", 6, "m"),
        ("t < 1 s ? 5 N : 0", 0, "N"),
        ("t < 1 s ? 0 : t < 3 s ? 2 N : 3 N", 2, "N"),
        ("true || false && false ? 1 : 2", 1, ""),
        ("!(t > 0) == false ? 1 : 2", 1, ""),
    ],
)
def test_values_and_dimensions(text, value, unit):
    assert value_of(text) == pytest.approx(value, rel=1e-15, abs=0)
    assert check_expression(text, SCOPE).type.dimension == parse_unit(unit).dimension


def test_a_conversion_is_rounded_once():
    assert [value_of(text) for text in ("35 cm", "180 deg", "1.1 kN")] == [0.35, math.pi, 1100]


def test_the_checked_form():
    checked = check_expression("bob.x > -2 cm", SCOPE)
    assert checked.expression == ir.Operation("gt", (ir.Variable("bob.x"), ir.Constant(-0.02)))
    assert (checked.type.boolean, checked.names) == (True, {"bob.x"})


@pytest.mark.parametrize("op", BUILTINS)
def test_every_builtin_can_be_written(op):
    builtin = BUILTINS[op]
    operand = "(k < 1)" if op in ("and", "or", "not") else "k"
    if builtin.spelling == op:
        text = f"{op}({', '.join([operand] * builtin.arity)})"
    else:
        text = [f"{builtin.spelling}{operand}", f"{operand} {builtin.spelling} {operand}", "k < 1 ? k : k"]
        text = text[builtin.arity - 1]
    expression = check_expression(text, SCOPE).expression
    assert (expression.op, len(expression.operands)) == (op, builtin.arity)
    assert type(evaluate(expression, VALUES)) is float


@pytest.mark.parametrize(("text", "fits"), [("0", True), ("-(0.0)", True), ("0 m", False), ("1 - 1", False)])
def test_only_a_bare_zero_fits_any_dimension(text, fits):
    assert check_expression(text, {}).type.any_dimension is fits


@pytest.mark.parametrize(
    ("text", "cycles"),
    [
        ("5 kHz", True),
        ("-2 * f", True),
        ("f + 1 rad/s", True),
        ("f / (2 * pi)", True),
        ("1 / (1 / f)", True),
        ("sin(30 deg) * f", True),
        ("true ? f : 0", True),
        ("2 * pi * 5 Hz", False),
        ("f * 2 * pi", False),
        ("tau * f", False),
        ("f * 360 deg", False),
        ("2 * pi / (1 / f)", False),
        ("f / 50 Hz / 1 s", False),
        ("300 rpm", False),
    ],
)
def test_hertz_counts_cycles_until_an_angle_multiplies_it(text, cycles):
    scope = {"f": check_expression("5 Hz", {}).type, "tau": check_expression("2 * pi", {}).type}
    assert check_expression(text, scope).type.cycles is cycles


@pytest.mark.parametrize("name", ["m", "min", "sin", "float", "host", "in", "if", "θ", "bob_2", "true_x", "and"])
def test_any_name_can_be_a_variable_or_a_body(name):
    assert is_name(name)
    checked = check_expression(f"min({name}, sin({name}.x)) * 2", {name: Type(), f"{name}.x": Type()})
    assert checked.names == {name, f"{name}.x"}


@pytest.mark.parametrize("text", ["", "2a", "a.b", "a b", "a-b", "true", "false", "a²", "a\n", "½"])
def test_illegal_names(text):
    assert not is_name(text)


def test_a_sound_expression_never_lists_its_scope():
    class Endless(Mapping):
        __len__ = __iter__ = None

        def __getitem__(self, name):
            return SCOPE[name]

    assert check_expression("pi * 2 N/m * bob.x", Endless()).names == {"bob.x"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("L + m", '"L" is a length (m) but "m" is a mass (kg); "+" needs the same dimension in both'),
        ("t < 1", '"t" is a time (s) but "1" is a plain number; "<" needs the same dimension in both'),
        ("sin(t)", 'sin takes a plain number, but "t" is a time (s); divide it by a time'),
        ("L^k", '"L" is a length (m), so its exponent must be a constant; or first divide it by a length'),
        ("L^pi", '"L" is a length (m), so its exponent must be a simple fraction, such as "2" or "(1/3)"'),
        ("L^1e300", "the unit's power goes beyond 99; first divide the base by a length"),
        ("k ? 1 : 2", '"k" is a plain number, not a condition; compare it with something, as in "x > 0"'),
        ("0 < k < 1", '"0 < k" is a condition, not a number; join comparisons as in "a < b && b < c"'),
        ("true == 0", '"true" is a condition but "0" is a plain number; "==" needs two numbers or two conditions'),
        ("bob.z", 'unknown name "bob.z"; did you mean "bob.x"?'),
        ("2 * kN", 'unknown name "kN"; write "1 kN" for the unit, or did you mean "k"?'),
        ("1 m/sec", '"sec" is neither a unit nor a known name; did you mean "s"?'),
        ("sinn(1)", 'unknown function "sinn"; did you mean "sin"?'),
        ("ln(2)", 'unknown function "ln"; write "log(x)"'),
        ("k(1 + k)", '"k" is not a function; to multiply by it, put "*" before the "("'),
        ("atan2(1)", 'atan2 takes 2 arguments, not 1; write "atan2(a, b)"'),
        ("sin(1,5)", "sin takes 1 argument, not 2; write a decimal point, not a decimal comma"),
        ("1,5 kg", 'a number takes no decimal comma or thousands separator; write "1.5" or "1500"'),
        ("2 pi", '"pi" is not a unit; to multiply by it, write "2 * pi"'),
        ("2 m1", '"m1" is not a unit; to multiply by it, write "2 * m1"'),
        ("1e999", "the number is too large; keep it below 1e308"),
        ("2 m ^ 2", 'the power could be of the unit or of the quantity; write it as "2 m^2" or as "(2 m)^2"'),
        ("10^-3 deg", 'the unit would belong to the exponent; multiply the power by "1 deg"'),
        ("1/4 rev", 'the unit would divide too; write "1/4 * 1 rev", or "1/(4 rev)" if it should'),
        ("7 % -3", '"%" could be a percentage or a remainder; write it as "50% - x" or as "7 % (-x)"'),
        (" ", 'the expression is empty; give a value, such as "2 kg"'),
        ("1 +", 'the expression ends after "+"; add what follows it'),
        ("(50%", 'a "(" is never closed; add the ")"'),
        ("1)", 'unexpected ")"; remove it, or add its "("'),
        ("t**2", '"**" is not an operator; write a power with "^"'),
        ("7 // 2", '"//" is not an operator; write "a / b", or "floor(a / b)" for its whole part'),
        ("k > 0 and k < 1", 'write "&&" for and, "||" for or, and "!" for not'),
        ("2 N m", 'unexpected "m"; a unit follows a number and holds no spaces, as in "2 N*m"; or multiply by "1 m"'),
    ],
)
def test_refusals(text, reason):
    with pytest.raises(LusineError) as refusal:
        check_expression(text, SCOPE)
    assert refusal.value.reason == reason


@pytest.mark.parametrize(("text", "name"), [("2 m/L", "L"), ("2 kg*g", "g"), ("2 m/h", "h"), ("9.8 m/s2*m2", "m2")])
def test_a_unit_that_could_hold_a_variable_is_refused(text, name):
    with pytest.raises(LusineError, match=f'^"{name}" in .* could be the unit or the variable'):
        check_expression(text, SCOPE)
    assert not check_expression(text, {}).names


def test_an_error_shows_its_place_and_survives_pickling():
    with pytest.raises(LusineError) as refusal:
        check_expression("2 * bob.z + 1 m", SCOPE)
    assert str(pickle.loads(pickle.dumps(refusal.value))).splitlines() == [
        'unknown name "bob.z"; did you mean "bob.x"?',
        "  2 * bob.z + 1 m",
        "      ^^^^^",
    ]


@pytest.mark.parametrize(
    "text",
    ["(" * 5000 + "1" + ")" * 5000, "-" * 5000 + "k", "k^" * 5000 + "k", "k*" * 5000 + "k", "1+" * 10**6 + "1"],
    ids=["parentheses", "signs", "powers", "products", "length"],
)
def test_deep_or_huge_input_is_refused(text):
    with pytest.raises(LusineError, match=r"nested more than|shorten it"):
        check_expression(text, SCOPE)


def test_the_deepest_expression_can_be_walked():
    expression = check_expression("abs(" * 99 + "k" + ")" * 99, SCOPE).expression
    assert depth(expression) == ir.MAX_DEPTH
    assert evaluate(pickle.loads(pickle.dumps(expression)), VALUES) == 0.5


def test_long_sums_and_lists_stay_shallow():
    terms = [f"{'+--'[n % 3]} {n}" for n in range(1000)]
    total = check_expression(" ".join(terms), {}).expression
    largest = check_expression(f"max({','.join(terms)})", {}).expression
    assert (evaluate(total, {}), evaluate(largest, {})) == (sum(int(term.replace(" ", "")) for term in terms), 999)
    assert max(depth(total), depth(largest)) < 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("L / (t - 2 s)", "8 / 0 is a division by zero; the divisor must not be zero"),
        ("sqrt(-k)", "sqrt(-0.5) has no value; the argument must not be negative"),
        ("(-8)^k", "(-8) ^ 0.5 has no value; a negative base needs a whole exponent, and zero a positive one"),
        ("exp(1000)", "exp(1000) overflows; keep every value below 1e308"),
        ("1 / (1e200 * 1e200)", "1e+200 * 1e+200 overflows; keep every value below 1e308"),
    ],
)
def test_evaluation_never_gives_nan_or_infinity(text, message):
    with pytest.raises(InputError) as refusal:
        value_of(text)
    assert str(refusal.value) == message


@pytest.mark.parametrize("values", [{}, {"k": math.nan}])
def test_a_variable_needs_a_finite_value(values):
    with pytest.raises(InputError, match=r'^"k" '):
        evaluate(ir.Variable("k"), values)


def test_choices_and_logic_skip_what_they_do_not_need():
    assert [value_of(text) for text in ("k > 0 ? 1 : 1/0", "k > 0 || 1/0 > 0", "k < 0 && 1/0 > 0")] == [1, 1, 0]


def combine(parts):
    """Pairs of a text and its value, by Python's own arithmetic."""
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: (f"({p[0][0]} + {p[1][0]})", p[0][1] + p[1][1])),
        pairs.map(lambda p: (f"({p[0][0]} - {p[1][0]} * {p[0][0]})", p[0][1] - p[1][1] * p[0][1])),
        pairs.map(lambda p: (f"({p[0][0]} / 3 / 7 - -{p[1][0]})", p[0][1] / 3 / 7 + p[1][1])),
        pairs.map(
            lambda p: (f"({p[0][0]} < {p[1][0]} ? 1 : cos({p[1][0]}))", 1 if p[0][1] < p[1][1] else math.cos(p[1][1]))
        ),
    )


@settings(derandomize=True, deadline=None)
@given(st.recursive(st.floats(0, 100).map(lambda x: (repr(x), x)), combine, max_leaves=8))
def test_arithmetic_agrees_with_python_to_the_bit(case):
    text, value = case
    assert value_of(text) == value


PIECES = [
    *"+-*/^%()?:,.<!= \n°²",
    "&&",
    "0",
    "2",
    "1e308",
    "m",
    "t",
    "k",
    "s2",
    "Hz",
    "1/",
    "bob.x",
    "sqrt(",
    "min(",
    "true",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=7).map("".join))
def test_any_text_gives_a_finite_value_or_a_one_line_refusal(text):
    try:
        assert math.isfinite(value_of(text))
    except InputError as error:
        assert getattr(error, "reason", str(error)).isprintable()
        assert ";" in str(error) or "write" in str(error) or "compare" in str(error)
