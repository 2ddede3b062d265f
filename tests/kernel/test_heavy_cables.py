"""Slack cables with mass, against the catenary and the laws of conservation."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from random_machines import random_whip
from random_scenes import seeds, start
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

import atwood

G = 9.81
either_nature = pytest.mark.parametrize("stretch", [{}, {"axial_stiffness": 2e3}], ids=["rigid", "elastic"])


def scene(bodies, path, world=None, **fields):
    line = {"kind": "cable", "path": path} | fields
    return {"format": 1, "world": world or {}, "bodies": bodies, "elements": {"line": line}}


def assert_energy_never_rises(data, until, scale):
    run = atwood.simulate(
        atwood.Scene.from_dict(data), until, until / 200, ["world.energy", "line.tension", "line.end_tension"]
    )
    energy = run["world.energy"]
    assert not run.warnings
    assert max(energy - np.minimum.accumulate(energy)) < 1e-7 * scale
    assert min(run["line.tension"].min(), run["line.end_tension"].min()) >= 0


@settings(max_examples=25)
@given(seeds)
def test_a_slack_span_pulls_on_its_ends_as_a_catenary(seed):
    rng = np.random.default_rng(seed)
    across, rise = 10 ** rng.uniform(-1, 2) * rng.uniform(-1, 1, 2)
    length, density = np.hypot(across, rise) * (1 + 10 ** rng.uniform(-4.5, 0.5)), 10 ** rng.uniform(-2, 1)
    stretch = {"axial_stiffness": 1e17} if rng.random() < 0.3 else {}
    bodies = {"knot": {"mass": 1, "position": [across, rise]}}
    data = scene(bodies, [{"at": [0, 0]}, {"body": "knot"}], length=length, mass_per_length=density, **stretch)
    data["elements"]["nail"] = {"kind": "pin", "a": "knot", "at": [across, rise]}
    simulation = start(data)
    simulation.step(2)
    k = brentq(lambda k: np.sinh(k) / k - np.sqrt(length**2 - rise**2) / abs(across), 1e-6, 50, xtol=1e-14)
    a, middle = across / (2 * k), np.arctanh(rise / length)
    ends = density * G * abs(a) * np.cosh([middle - k, middle + k])
    assert [simulation.measure(f"line.{name}") for name in ("tension", "end_tension")] == pytest.approx(ends, rel=1e-7)
    (pull,) = (each.force for each in simulation.free_body("knot").forces if each.role == "tension")
    assert pull == pytest.approx(-density * G * np.array([a, abs(a) * np.sinh(middle + k)]), abs=1e-7 * ends.max())


@settings(max_examples=10)
@given(seeds)
def test_weights_that_fall_freely_are_not_drawn_together(seed):
    rng = np.random.default_rng(seed)
    place, velocity = rng.uniform(-3, 3, 2), rng.uniform(-3, 3, 2).tolist()
    bodies = {
        "a": {"mass": 1, "velocity": velocity},
        "b": {"mass": 3, "position": place.tolist(), "velocity": velocity},
    }
    length = np.hypot(*place) * (1 + 10 ** rng.uniform(-3, 0))
    data = scene(bodies, [{"body": "a"}, {"body": "b"}], length=length, mass_per_length=rng.uniform(0.05, 2))
    run = atwood.simulate(atwood.Scene.from_dict(data), 0.5, 0.25, ["b.x - a.x", "b.y - a.y", "a.ay", "line.tension"])
    assert pytest.approx(np.tile([*place, -G, 0], (3, 1)), abs=1e-8) == np.array(list(run.values())[1:]).T


def test_a_lift_that_accelerates_is_as_more_gravity():
    """A cart on a rail in the lift is drawn towards a post by its slack cable, until the cable is a fold."""

    def cart_in(gravity, climb):
        lift = {"motion": {"y": f"{climb / 2} m/s2 * t^2"}}
        bodies = {"lift": lift, "cart": {"mass": 2, "position": [3, 1]}}
        path = [{"body": "lift"}, {"body": "cart"}]
        data = scene(bodies, path, {"gravity": [0, -gravity]}, length=3.5, mass_per_length=0.7)
        data["elements"]["rail"] = {"kind": "slider", "a": "cart", "b": "lift", "axis": [1, 0]}
        run = atwood.simulate(atwood.Scene.from_dict(data), 1, 0.1, ["cart.x", "line.tension"])
        return np.array([run["cart.x"], run["line.tension"]])

    assert cart_in(4, 8) == pytest.approx(cart_in(12, 0), rel=1e-7)


@pytest.mark.parametrize("slack", [0.002, 0.05, 0.2])
def test_a_cart_feels_the_inertia_of_the_sag_as_it_would_a_chain_s(slack):
    """The chain is 200 beads on rods. Its first accelerations are those nearest to free fall that keep their lengths.

    Just released, it changes its shape in ways that one sag cannot. Without inertia the cart would start 2 to 10 times
    as fast.
    """
    span, length, cart, count = 4, 4 * (1 + slack), 4, 200
    k = brentq(lambda k: np.sinh(k) / k - length / span, 1e-6, 50)
    headings = np.arctan(np.sinh(k) * (2 * (np.arange(count) + 0.5) / count - 1))
    rods = np.column_stack([np.cos(headings), np.sin(headings)])
    stretch = (np.eye(count)[:, :, None] * rods[:, None] - np.eye(count, k=-1)[:, :, None] * rods[:, None]).reshape(
        count, -1
    )
    mobility = np.append(np.full(2 * count - 2, count / length), [1 / (cart + length / count / 2), 0])
    fall = np.append(np.tile([0, -G], count - 1), [0, 0])
    tensions = np.linalg.solve(stretch * mobility @ stretch.T, stretch @ fall)
    data = scene(
        {"cart": {"mass": cart, "position": [span, 0]}},
        [{"at": [0, 0]}, {"body": "cart"}],
        length=length,
        mass_per_length=1,
    )
    data["elements"]["rail"] = {"kind": "slider", "a": "cart", "axis": [1, 0]}
    assert start(data).measure("cart.ax") == pytest.approx(-mobility[-2] * rods[-1, 0] * tensions[-1], rel=0.2)


def end_of_a_chain(span, length, load, times, count=24):
    """Beads of 1 kg in all hang on rods between two level points, and the end that carries the load is let go."""
    k, rod = brentq(lambda k: np.sinh(k) / k - length / span, 1e-6, 50), length / count
    mobility = 1 / np.append(np.full(count - 1, 1 / count), load + 0.5 / count)
    difference = np.eye(count) - np.eye(count, k=-1)
    coupling = difference * mobility @ difference.T

    def rates(_, state):
        along, spins = np.exp(1j * state[:count]), state[count:]
        turns, fall = coupling * np.outer(along.conj(), along), -1j * G * np.eye(count)[0] * along.conj()
        tensions = np.linalg.solve(turns.real, rod * spins**2 + fall.real)
        return np.append(spins, (fall - turns @ tensions).imag / rod)

    hanging = np.append(np.arctan(np.sinh(k) * (2 * (np.arange(count) + 0.5) / count - 1)), np.zeros(count))
    end = rod * np.exp(1j * solve_ivp(rates, (0, times[-1]), hanging, t_eval=times, rtol=1e-5).y[:count]).sum(0)
    return end - end[0] + span


@pytest.mark.parametrize(
    ("span", "load", "share"), [(2.2, 25, 0.003), (2.2, 1, 0.02), (2.2, 1e-3, 0.07), (1, 1e-3, 0.02)]
)
def test_an_end_that_is_let_go_falls_as_near_to_a_chain_s_as_the_manual_says(span, load, share):
    data = scene({"end": {"mass": load, "position": [span, 0]}}, [{"at": [0, 0]}, {"body": "end"}], length=3)
    data["elements"]["line"]["mass_per_length"] = 1 / 3
    run = atwood.simulate(atwood.Scene.from_dict(data), 0.6, 0.1, ["end.x", "end.y"])
    assert abs(run["end.x"] + 1j * run["end.y"] - end_of_a_chain(span, 3, load, run["t"])).max() < 3 * share


@pytest.mark.parametrize("seed", [1, 4, 8])
def test_a_whip_loses_only_what_its_snatches_take(seed):
    names = ["world.energy", "world.lost_to_cables", "world.lost_to_impacts"]
    run = atwood.simulate(atwood.Scene.from_dict(random_whip(seed)), 1, 0.05, names)
    energy, snatched, otherwise = (run[name] for name in names)
    assert max(np.ptp(energy + snatched), abs(otherwise).max()) < 1e-6 * np.ptp(energy)


@either_nature
@settings(max_examples=5)
@given(seeds)
def test_a_thrown_weight_never_gains_energy(stretch, seed):
    rng = np.random.default_rng(seed)
    reach, angle, density = rng.uniform(0.5, 4), rng.uniform(0, 2 * np.pi), rng.uniform(0.05, 2)
    place, velocity = [reach * np.cos(angle), reach * np.sin(angle)], rng.uniform(-6, 6, 2).tolist()
    length = reach * rng.choice([1, rng.uniform(1, 1.5)])
    bodies = {"bob": {"mass": 2, "position": place, "velocity": velocity}}
    path = [{"at": [0, 0]}, {"body": "bob"}][:: rng.choice([1, -1])]
    data = scene(bodies, path, length=length, mass_per_length=density, **stretch)
    assert_energy_never_rises(data, 2, (2 + density * length) * G * length)


@pytest.mark.parametrize("grip", [True, False])
@either_nature
@settings(max_examples=2)
@given(seeds)
def test_nor_does_one_that_hangs_over_a_pulley(grip, stretch, seed):
    rng = np.random.default_rng(seed)
    bodies = {
        "wheel": {"shape": {"kind": "circle", "radius": 0.3}, "mass": 1},
        "left": {"mass": 1, "position": [-0.3, -4], "velocity": [rng.uniform(-1, 0), rng.uniform(1, 4)]},
        "right": {"mass": rng.uniform(0.8, 1.2), "position": [0.3, -4], "velocity": [0, rng.uniform(1, 4)]},
    }
    path = [{"body": "left"}, {"around": "wheel", "turn": "cw", "grip": grip}, {"body": "right"}]
    data = scene(bodies, path, mass_per_length=rng.uniform(0.05, 0.5), **stretch)
    data["elements"]["axle"] = {"kind": "pin", "a": "wheel", "at": [0, 0]}
    assert_energy_never_rises(data, 1.2, 100)


@pytest.mark.parametrize("wheel", [{"grip": True}, {"grip": False}, None], ids=["gripping", "smooth", "caught"])
@either_nature
@settings(max_examples=2)
@given(seeds)
def test_nor_does_a_slack_one_that_meets_a_wheel_and_leaves_it(wheel, stretch, seed):
    rng = np.random.default_rng(seed)
    bodies = {
        "wheel": {"shape": {"kind": "circle", "radius": 0.2}, "position": [1, -0.22], "mass": 1},
        "bob": {"mass": 1, "position": [2.5, 0], "velocity": rng.uniform(-1, 1, 2).tolist()},
    }
    path = [{"at": [0, 0]}, *([{"around": "wheel", "turn": "cw"} | wheel] if wheel else []), {"body": "bob"}]
    fields = {"length": rng.uniform(2.6, 3.2), "mass_per_length": rng.uniform(0.05, 0.5), "wraps": not wheel}
    data = scene(bodies, path, **fields, **stretch)
    data["elements"]["axle"] = {"kind": "pin", "a": "wheel", "at": [1, -0.22]}
    assert_energy_never_rises(data, 1, 100)


def test_a_sag_that_lies_over_a_peg_is_saved_bit_for_bit():
    bodies = {
        "peg": {"shape": {"kind": "circle", "radius": 0.2}, "position": [1, -0.22], "fixed": True},
        "bob": {"mass": 1, "position": [2.5, 0]},
    }
    data = scene(
        bodies, [{"at": [0, 0]}, {"body": "bob"}], length=3, mass_per_length=0.3, axial_stiffness=2e3, wraps=True
    )
    unbroken, resumed = start(data), start(data)
    unbroken.step(150)
    for _ in range(5):
        resumed = pickle.loads(pickle.dumps(resumed))
        resumed.measure("line.tension")
        resumed.step(30)
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()


@pytest.mark.parametrize("velocity", [[0, 3], [2, 3]])
def test_the_impulse_of_a_snatch_is_the_weight_s_change_of_momentum(velocity):
    bodies = {"bob": {"mass": 2, "position": [0, -1], "velocity": velocity}}
    data = scene(bodies, [{"at": [0, 0]}, {"body": "bob"}], {"gravity": [0, 0]}, length=1.5, mass_per_length=0.8)
    simulation = start(data)
    simulation.step(240)
    (snatch,) = (each for each in simulation.impacts() if each.time > 0)
    times = [snatch.time - 1e-8, snatch.time + 1e-8]
    runs = [atwood.simulate(atwood.Scene.from_dict(data), time, time, ["bob.vx", "bob.vy"]) for time in times]
    change = [2 * (runs[1][name][-1] - runs[0][name][-1]) for name in ("bob.vx", "bob.vy")]
    assert snatch.impulse == pytest.approx(change, abs=1e-5)


def test_two_weights_and_their_slack_cable_keep_their_momentum():
    """They part until it snaps taut, and then move as one."""
    bodies = {"a": {"mass": 1, "velocity": [3, 0]}, "b": {"mass": 2, "position": [2, 0], "velocity": [5, 0]}}
    data = scene(bodies, [{"body": "a"}, {"body": "b"}], {"gravity": [0, 0]}, length=3, mass_per_length=0.5)
    run = atwood.simulate(atwood.Scene.from_dict(data), 1, 0.5, ["a.vx", "b.vx"])
    momentum = 1 * 3 + 2 * 5 + 0.5 * 3 * (3 + 5) / 2
    assert [run["a.vx"][-1], run["b.vx"][-1]] == pytest.approx([momentum / 4.5] * 2, rel=1e-8)


def test_a_snatch_in_sandbox_mode_gives_no_warning():
    bodies = {"bob": {"mass": 2, "position": [2, 0.5], "velocity": [4, 1]}}
    data = scene(bodies, [{"at": [0, 0]}, {"body": "bob"}], {"mode": "sandbox"}, length=2.6, mass_per_length=0.02)
    run = atwood.simulate(atwood.Scene.from_dict(data), 2, 0.1, "world.energy")
    assert not run.warnings
    assert run["world.energy"].max() < run["world.energy"][0] + 1e-2


def test_what_a_stiff_cable_loses_as_it_comes_taut_is_booked_to_it():
    """The load bounces at ω² = EA / m L, and the cable goes limp at the top of each bounce."""
    data = scene({"load": {"mass": 2, "position": [0, -3]}}, [{"at": [0, 0]}, {"body": "load"}], axial_stiffness=6e5)
    data["elements"]["line"]["mass_per_length"] = 0.05
    names = ["period(load.y)", "world.lost_to_impacts", "world.lost_to_cables"]
    run = atwood.simulate(atwood.Scene.from_dict(data), 0.2, 0.2, names)
    assert run["period(load.y)"][-1] == pytest.approx(2 * np.pi * np.sqrt(2.05 * 3 / 6e5), rel=1e-3)
    assert abs(run["world.lost_to_impacts"][-1]) < 0.02 * run["world.lost_to_cables"][-1]
