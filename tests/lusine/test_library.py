"""The built-in mathematics against float64, and the library against formulas."""

import numpy as np
import pytest
from backends import BACKENDS, after, load
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

COUNT = 4000
# Each function's reference, the range of its arguments' sizes, and its greatest error in units of the last place.
FUNCTIONS = {
    "sin(x)": (lambda x, y: np.sin(x), (1e-6, 1e4), 2),
    "cos(x)": (lambda x, y: np.cos(x), (1e-6, 1e4), 2),
    "tan(x)": (lambda x, y: np.tan(x), (1e-6, 1e4), 4),
    "asin(x)": (lambda x, y: np.arcsin(x), (1e-3, 1), 4),
    "acos(x)": (lambda x, y: np.arccos(x), (1e-3, 1), 4),
    "atan(x)": (lambda x, y: np.arctan(x), (1e-3, 1e3), 4),
    "atan2(x, y)": (np.arctan2, (1e-2, 1e2), 4),
    "exp(x)": (lambda x, y: np.exp(x), (1e-3, 85), 2),
    "log(abs(x))": (lambda x, y: np.log(abs(x)), (1e-36, 1e36), 2),
    "log2(abs(x))": (lambda x, y: np.log2(abs(x)), (1e-2, 1e2), 2),
    "log10(abs(x))": (lambda x, y: np.log10(abs(x)), (1e-2, 1e2), 4),
    "sinh(x)": (lambda x, y: np.sinh(x), (1e-3, 88), 2),
    "cosh(x)": (lambda x, y: np.cosh(x), (1e-3, 88), 2),
    "tanh(x)": (lambda x, y: np.tanh(x), (1e-3, 1e2), 4),
    "hypot(x, y)": (np.hypot, (1e-30, 1e30), 2),
    "abs(x)^y": (lambda x, y: abs(x) ** y, (0.1, 3), 8),
    "x^floor(y)": (lambda x, y: x ** np.floor(y), (0.1, 8), 8),
    "x % y": (np.mod, (1e-3, 1e3), 0.5),
    "round(x) + ceil(y) + trunc(y)": (lambda x, y: np.round(x) + np.ceil(y) + np.trunc(y), (0.1, 1e3), 0),
}


def sampled(cases, backend):
    """Each case is an expression and the range of its arguments. Gives x, y and the result for each."""
    members = "".join(f"vector<float, 3> f{k};" for k in range(len(cases)))
    sweeps = (
        f"""for each (at) {{ let x = draw(1, {low:e}, {high:e}); let y = draw(2, {low:e}, {high:e});
                             at.f{k} = {{x, y, {text}}}; }}"""
        for k, (text, (low, high)) in enumerate(cases)
    )
    text = f"""struct cell {{ {members} }}; lattice<cell, 1> at(size = {COUNT});
        float draw(int seed, float low, float high) {{
          let size = min(high, exp(lusine.random.between(seed, index(at), log(low), log(high))));
          return lusine.random.hash(seed + 2, index(at)) < 0 ? -size : size;
        }}
        void main() {{ {"".join(sweeps)} }}"""
    return [each.T for each in after(text, backend)["at"].values()]


@pytest.fixture(scope="module")
def samples():
    return dict(
        zip(FUNCTIONS, sampled([(text, sizes) for text, (_, sizes, _) in FUNCTIONS.items()], "cpu"), strict=True)
    )


@pytest.mark.parametrize("text", FUNCTIONS)
def test_accuracy(samples, text):
    reference, _, ulps = FUNCTIONS[text]
    x, y, found = samples[text].astype(float)
    exact = reference(x, y)
    assert (abs(found - exact) / np.spacing(abs(exact).astype(np.float32))).max() <= ulps


@pytest.mark.parametrize("backend", BACKENDS[1:])
def test_the_mathematics_gives_the_same_bits_everywhere(samples, backend):
    texts = ["sin(x)", "exp(x)", "log(abs(x))", "atan2(x, y)", "x % y"]
    for text, found in zip(texts, sampled([(text, FUNCTIONS[text][1]) for text in texts], backend), strict=True):
        assert found.tobytes() == samples[text].tobytes(), text


def test_the_sine_of_a_huge_angle():
    ((x, _, found),) = (each.astype(float) for each in sampled([("sin(x)", (1e4, 1e8))], "cpu"))
    assert abs(found - np.sin(x)).max() < 2e-7


def test_exact_cases():
    cases = {
        "pow(2, ten) + ten^(ten - 7) + (-2)^(ten - 7)": 1024 + 1000 - 8,
        "hypot(3, 4, ten + 2) + log2(1024) + exp(0) + log(1) + cos(0) + 0^(ten / 4)": 25,
        "round(2.5) - round(-0.5) + round(0.49999997) + tanh(1e9) + exp(-1e9) + atan2(0, 0)": 5,
        "(-7.5) % 2 + 7.5 % (-2) + 6 % (ten - 7) + sign(0.0) + int(-2.9)": -2,
    }
    body = ", ".join(cases)
    text = f"host float ten = 10; array<float, {len(cases)}> r; void main() {{ r = {{{body}}}; }}"
    assert after(text)["r"].tolist() == list(cases.values())


@pytest.fixture(scope="module")
def slowing():
    return load(
        """host struct { float<m/s> velocity; float friction; float<m/s2> gravity; float<s> dt; } s; float<m/s> after;
        void main() { after = lusine.integrator.rolling_resistance(s.dt, s.gravity, s.friction, s.velocity); }"""
    )


@given(st.floats(-5, 5, width=32, allow_subnormal=False), *[st.floats(2**-10, high, width=32) for high in (1, 30, 0.5)])
def test_rolling_resistance_slows_and_never_reverses(slowing, velocity, friction, gravity, dt):
    for name, value in {"velocity": velocity, "friction": friction, "gravity": gravity, "dt": dt}.items():
        slowing.set(f"s.{name}", value)
    slowing.step()
    found = slowing.globals()["after"]
    assert found == pytest.approx(np.sign(velocity) * max(0, abs(velocity) - friction * gravity * dt), abs=1e-6)
    assert found * velocity >= 0 and abs(found) <= abs(velocity)


@pytest.mark.parametrize(
    ("start", "push", "end"),
    [(0, 4.9, 0), (0, 6, 3), (5, 0, 2), (2, 0, 0), (1, -4.9, 0), (3, -9, -6 * 0.75), (-3, 9, 6 * 0.75)],
)
@pytest.mark.parametrize("steps", [1, 64])
def test_sliding_friction_is_exact_for_a_steady_push(start, push, end, steps):
    text = f"""float<m/s> v = {start} m/s;
        void main() {{ v = lusine.integrator.sliding_friction(v, {push} m/s2, 0.5, 0.3, 10 m/s2, 1 s / {steps}); }}"""
    assert after(text, steps=steps)["v"] == pytest.approx(end, abs=1e-5)


def test_drag_follows_its_exact_solution():
    found = after(
        """float<m/s> slow = 3 m/s; vector<float<m/s>, 2> fast = {30 m/s, -40 m/s};
        void main() { slow = lusine.integrator.linear_drag(slow, 0.5 N*s/m, 2 kg, 0.25 s);
                      fast = lusine.integrator.quadratic_drag(fast, 0.01 kg/m, 2 kg, 0.25 s); }""",
        steps=16,
    )
    assert found["slow"] == pytest.approx(3 * np.exp(-1), rel=1e-6)
    assert found["fast"] == pytest.approx(np.array([30, -40]) / (1 + 0.01 * 50 * 4 / 2), rel=1e-6)


def test_euler_is_of_first_order_and_verlet_of_second():
    text = """host float<s> dt; float<m> size = 1 m; float<rad> angle = 1; float<rad/s> spin;
        void main() {
          size = lusine.integrator.euler(size, -size / 1 s, dt);
          let pull = -angle / 1 s2;
          angle = lusine.integrator.verlet_position(angle, spin, pull, dt);
          spin = lusine.integrator.verlet_velocity(spin, pull, -angle / 1 s2, dt);
        }"""
    runs = [after(text, steps=n, settings={"dt": 1 / n}) for n in (16, 32)]
    coarse, fine = (np.array([run["size"] - np.exp(-1), run["angle"] - np.cos(1)]) for run in runs)
    assert np.log2(coarse / fine) == pytest.approx([1, 2], abs=0.03)


def test_random_numbers_are_spread_evenly_and_independently():
    found = after(
        """struct draws { float even; float normal; int die; }; lattice<draws, 2> at(size = 200);
        void main() { for each (at) { let seed = index(at).x; let draw = index(at).y;
          at = {lusine.random.uniform(seed, draw), lusine.random.normal(seed, draw),
                lusine.random.integer(seed, draw, count = 6)};
        } }"""
    )["at"]
    even = found["even"]
    assert even.min() >= 0 and even.max() < 1
    assert stats.kstest(even.ravel(), "uniform").pvalue > 0.001
    assert stats.kstest(found["normal"].ravel(), "norm").pvalue > 0.001
    assert stats.chisquare(np.bincount(found["die"].ravel(), minlength=6)).pvalue > 0.001
    for a, b in [
        (even[1:], even[:-1]),
        (even[:, 1:], even[:, :-1]),
        (np.triu(even - 0.5, 1), np.triu(even.T - 0.5, 1)),
    ]:
        assert stats.pearsonr(a.ravel(), b.ravel()).pvalue > 0.001


def test_a_seed_gives_the_numbers_of_its_definition():
    """Stored programs depend on them."""

    def mixed(x):
        for shift, root in [(16, (1 + 5**0.5) / 2), (15, 2**0.5), (15, 3**0.5)]:
            x = (x ^ x >> shift) * (int(root % 1 * 2**32) | 1) % 2**32
        return x ^ x >> 16

    text = "lattice<float, 1> at(size = 50); void main() { at = lusine.random.uniform(-7, index(at)); }"
    assert after(text)["at"].tolist() == [(mixed(mixed(1013904242 - 7) ^ draw) >> 8) / 2**24 for draw in range(50)]
