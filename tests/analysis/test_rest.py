"""Rest states, modes and linear models, against formulas and against small simulated motions."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import signal
from scipy.optimize import brentq

import atwood

G, TAU = 9.81, math.tau
EXAMPLES = Path(__file__).parents[2] / "examples"
WEIGHTLESS = {"gravity": [0, 0]}
FLOOR = {"shape": {"kind": "plane"}}


def scene(bodies, elements=None, **sections):
    return atwood.Scene.from_dict({"format": 1, **sections, "bodies": bodies, "elements": elements or {}})


def disk(radius, x=0, y=0, **fields):
    return {"shape": {"kind": "circle", "radius": radius}, "position": [x, y], "mass": 1, **fields}


def crate(x, y, **fields):
    return {"shape": {"kind": "box", "width": 0.3, "height": 0.2}, "position": [x, y], "mass": 1, **fields}


def random_mechanism(seed):
    """A tree of pins and sliders, with a spring on each, and a rod that closes a loop."""
    random, bodies, elements = np.random.default_rng(seed), {}, {}
    for k in range(4):
        name, parent = f"b{k}", {"b": f"b{random.integers(k)}"} if k else {}
        centre, at = (np.array([0, -0.6 * k]) + random.uniform(-0.4, 0.4, 2) for _ in range(2))
        bodies[name] = {"mass": random.uniform(0.5, 2), "inertia": random.uniform(0.05, 0.2), "position": list(centre)}
        ends = {"a": name, **parent}
        if random.random() < 0.7:
            elements[f"j{k}"] = {"kind": "pin", **ends, "at": list(at), "torsional_stiffness": random.uniform(5, 30)}
        else:
            axis = random.normal(size=2)
            elements[f"j{k}"] = {"kind": "slider", **ends, "axis": list(axis)}
            elements[f"s{k}"] = {
                "kind": "spring",
                **ends,
                "at_b": list(centre + axis / np.hypot(*axis)),
                "stiffness": 400,
            }
    elements["loop"] = {"kind": "rod", "a": "b3", "at_b": list(random.uniform(1, 2, 2))}
    return scene(bodies, elements)


@pytest.mark.parametrize("seed", range(8))
def test_modes_have_the_periods_of_small_simulated_motions(seed, tmp_path):
    mechanism = random_mechanism(seed)
    found, rest = atwood.modes(mechanism), atwood.equilibrium(mechanism)
    assert found.kinds == ["oscillating"] * 3
    rest.save(tmp_path / "rest.json")
    data = json.loads((tmp_path / "rest.json").read_text())
    for hertz, shape in zip(found.frequencies, found.shapes, strict=True):
        for name, (x, y, angle) in zip(found.body_names, (1e-5 * shape).tolist(), strict=True):
            data["state"]["bodies"][name] |= {"velocity": [x, y], "spin": angle}
        body, axis = np.unravel_index(abs(shape).argmax(), shape.shape)
        speed = f"b{body}.{('vx', 'vy', 'spin')[axis]}"
        run = atwood.simulate(atwood.Scene.from_dict(data), 2.25 / hertz, 0.25 / hertz, speed)
        assert run[speed] / run[speed][0] == approx(np.cos(TAU * hertz * run["t"]), abs=5e-5)  # 4e-6 of the period


def test_a_long_chain_has_the_modes_of_its_tensions():
    count = 60
    bodies = {f"b{k}": {"mass": 1, "position": [0, -0.1 * (k + 1)]} for k in range(count)}
    rods = {
        f"r{k}": {"kind": "rod", "a": f"b{k}", **({"b": f"b{k - 1}"} if k else {"at_b": [0, 0]})} for k in range(count)
    }
    roots = np.polynomial.laguerre.laggauss(count)[0]  # Daniel Bernoulli's
    assert atwood.modes(scene(bodies, rods)).frequencies == approx(np.sqrt(roots * G / 0.1) / TAU, rel=1e-8)


@pytest.mark.parametrize(
    "line",
    [
        {"kind": "spring", "a": "bob", "at_b": [100, 0], "stiffness": 1e7},
        {"kind": "cable", "path": [{"at": [100, 0]}, {"body": "bob"}], "axial_stiffness": 1e7},
    ],
)
def test_a_soft_mode_is_exact_beside_a_very_stiff_one(line):
    hung = scene({"bob": {"mass": 1, "position": [100, -1]}}, {"line": line})
    assert (TAU * atwood.modes(hung).frequencies) ** 2 == approx([G / (1 + G / 1e7), 1e7], rel=1e-8)


def test_redundant_rods_swing_as_one_pendulum():
    rods = {
        f"r{k}": {"kind": "rod", "a": "bar", "at_a": [x + 0.6, -0.8], "at_b": [x, 0]}
        for k, x in enumerate((-1, 0.2, 1))
    }
    swing = scene({"bar": {"mass": 2, "inertia": 1, "position": [0.6, -0.8]}}, rods)
    assert atwood.modes(swing).frequencies == approx([math.sqrt(G) / TAU], rel=1e-9)


def test_a_heavy_cable_adds_its_inertia():
    line = {"kind": "cable", "path": [{"at": [0, 0]}, {"body": "bob"}], "mass_per_length": 0.6}
    found = atwood.modes(scene({"bob": {"mass": 1, "position": [0.6, -0.8]}}, {"line": line}))
    assert found.frequencies == approx([math.sqrt(G * (1 + 0.6 / 2) / (1 + 0.6 / 3)) / TAU], rel=1e-9)


@pytest.mark.parametrize(("kind", "ratio"), [("gears", -3), ("belt", 3)])
def test_wheels_wind_up_their_spring(kind, ratio):
    elements = {
        "first": {"kind": "pin", "a": "small", "at": [0, 0], "torsional_stiffness": 3, "torsional_damping": 0.2},
        "second": {"kind": "pin", "a": "large", "at": [0.4 if ratio < 0 else 1, 0]},
        "train": {"kind": kind, "a": "small", "b": "large"},
        "load": {"kind": "torque", "a": "large", "torque": 60},
    }
    wheels = scene({"small": disk(0.1), "large": disk(0.3, elements["second"]["at"][0])}, elements)
    assert atwood.equilibrium(wheels).measure("small.angle") == approx(60 / ratio / 3, rel=1e-9)
    found = atwood.modes(wheels)
    assert [*found.frequencies, *found.damping_ratios] == approx(
        [math.sqrt(300) / TAU, 0.1 / math.sqrt(0.03)], rel=1e-7
    )


def test_a_ball_that_never_stops_bouncing_settles_in_the_corner():
    slopes = {name: FLOOR | {"angle": angle, "friction": 0} for name, angle in (("left", -0.5), ("right", 0.5))}
    rest = atwood.equilibrium(scene(slopes | {"ball": disk(0.1, 1, 2, friction=0, restitution=1)}))
    assert [rest.measure("ball.x"), rest.measure("ball.y")] == approx([0, 0.1 / math.cos(0.5)], abs=1e-10)
    assert (rest.notes, rest.time) == ([], 0)


def test_a_skid_ends_where_it_would_and_says_that_friction_holds_it():
    bodies = {"floor": FLOOR | {"friction": 0.4}, "box": crate(0, 0.1, friction=0.4, velocity=[3, 0])}
    bodies["bob"] = {"mass": 1, "position": [0.6, 4.2]}  # which never stops
    rest = atwood.equilibrium(scene(bodies, {"arm": {"kind": "rod", "a": "bob", "at_b": [0, 5]}}))
    assert [rest.measure("box.x"), rest.measure("bob.y")] == approx([9 / (0.8 * G), 4], rel=1e-9)
    assert rest.notes == ["friction holds box anywhere in a range; this is one rest state of many"]


def test_a_pile_stays_where_it_settled():
    random = np.random.default_rng(1)
    pile = {f"b{k}": crate(random.uniform(-0.2, 0.2), 0.3 + 0.4 * k, angle=random.random()) for k in range(5)}
    rest = atwood.equilibrium(scene({"floor": FLOOR} | pile))
    before = rest.poses()
    rest.step(100)
    assert rest.poses() == approx(before, abs=1e-9) and before[1:, 1].max() < 1


def test_a_creep_of_days_is_not_waited_for():
    spring = {"kind": "spring", "a": "bob", "at_b": [0, 0], "stiffness": 0.1, "damping": 5000}
    rest = atwood.equilibrium(scene({"bob": {"mass": 1, "position": [0, -1]}}, {"spring": spring}))
    assert rest.measure("bob.y") == approx(-1 - G / 0.1, rel=1e-10)


def test_a_strut_is_unstable_as_drawn_and_settles_buckled():
    hinge = {"kind": "pin", "a": "strut", "at": [0, 0], "torsional_stiffness": 8}
    strut = scene({"strut": {"mass": 1, "inertia": 0.1, "position": [0, 1]}}, {"hinge": hinge})
    found, rest = atwood.modes(strut), atwood.equilibrium(strut)
    assert (found.kinds, found.frequencies) == (["unstable"], approx([-math.sqrt((G - 8) / 1.1) / TAU], rel=1e-8))
    assert abs(rest.measure("strut.angle")) == approx(brentq(lambda a: 8 * a - G * math.sin(a), 0.1, 3), rel=1e-9)
    assert "nudged" in rest.notes[0]


def test_a_load_that_is_ramped_up_is_waited_for():
    elements = {
        "spring": {"kind": "spring", "a": "cart", "at_b": [-1, 0], "stiffness": 10},
        "push": {"kind": "force", "a": "cart", "force": ["2 N * min(max(t / 1 s - 2, 0), 1)", 0]},
    }
    rest = atwood.equilibrium(scene({"cart": {"mass": 1}}, elements, world=WEIGHTLESS))
    assert rest.measure("cart.x") == approx(0.2, rel=1e-9) and rest.time > 3


@pytest.mark.parametrize(
    ("lesson", "said"), [("incline", "block: .* has gone"), ("slider_crank", "flywheel: .* keeps moving")]
)
def test_what_never_rests_is_named(lesson, said):
    with pytest.raises(atwood.SimulationError, match=f"bodies.{said}"):
        atwood.equilibrium(atwood.load(EXAMPLES / f"{lesson}.json"))


def two_carts(damping):
    bodies = {"near": {"mass": 1, "inertia": 1}, "far": {"mass": 2, "inertia": 1, "position": [1, 0]}}
    elements = {f"{name}_rail": {"kind": "slider", "a": name, "axis": [1, 0]} for name in bodies}
    elements["wall"] = {"kind": "spring", "a": "near", "at_b": [-1, 0], "stiffness": 50, "damping": damping}
    elements["link"] = {"kind": "spring", "a": "far", "b": "near", "stiffness": 30}
    elements["drag"] = {"kind": "drag", "a": "far", "quadratic": 5}  # which has no slope at rest
    elements["drive"] = {"kind": "force", "a": "far", "force": ["force", 0]}
    return scene(bodies, elements, parameters={"push": {"value": "0 N", "min": "0 N"}, "force": "2 * push"})


MASS, STIFFNESS = np.diag([1.0, 2]), np.array([[80.0, -30], [-30, 30]])


@pytest.mark.parametrize(("damping", "kinds"), [(2, {"oscillating"}), (40, {"oscillating", "overdamped"})])
def test_damping_ratios_are_those_of_the_true_poles(damping, kinds):
    found = atwood.modes(two_carts(damping))
    poles = np.roots(np.polysub(np.polymul([1, damping, 80], [2, 0, 30]), [900]))
    assert (TAU * found.frequencies) ** 2 == approx(
        np.sort(np.linalg.eigvals(np.linalg.solve(MASS, STIFFNESS))), rel=1e-9
    )
    assert np.sort_complex(found.poles.ravel()) == approx(np.sort_complex(poles), rel=1e-7)
    assert set(found.kinds) == kinds
    assert found.damping_ratios == approx(-found.poles.sum(axis=1).real / (2 * np.sqrt(found.poles.prod(axis=1).real)))


def test_a_force_across_the_velocity_splits_the_frequencies():
    pull = {
        "kind": "force",
        "a": "ion",
        "force": ["-4 N/m * ion.x + 3 kg/s * ion.vy", "-4 N/m * ion.y - 3 kg/s * ion.vx"],
    }
    found = atwood.modes(scene({"ion": {"mass": 1}}, {"pull": pull}, world=WEIGHTLESS))
    assert (TAU * found.frequencies, found.damping_ratios) == (approx([1, 4], rel=1e-8), approx([0, 0]))


def test_forces_without_a_potential_can_flutter():
    pull = {
        "kind": "force",
        "a": "wing",
        "force": ["-4 N/m * wing.x + 3 N/m * wing.y", "-4 N/m * wing.y - 3 N/m * wing.x"],
    }
    found, root = atwood.modes(scene({"wing": {"mass": 1}}, {"pull": pull}, world=WEIGHTLESS)), np.sqrt(4 + 3j)
    assert sorted(found.kinds) == ["oscillating", "unstable"] and TAU * found.frequencies == approx([root.real] * 2)
    assert sorted(found.poles[:, 0].real) == approx([-root.imag, root.imag])


def test_a_linear_model_has_named_states_and_suits_scipy(tmp_path):
    model = atwood.linearise(two_carts(2), "push", ["far.x", "far.ax", "wall.tension"])
    assert model.states == ["near.x", "far.x", "near.vx", "far.vx"]
    assert model.A[2:] == approx(-np.linalg.solve(MASS, np.hstack([STIFFNESS, np.diag([2, 0])])), abs=1e-7)
    assert (model.B.ravel(), model.D.ravel()) == (approx([0, 0, 0, 1], abs=1e-9), approx([0, 1, 0], abs=1e-9))
    assert approx(np.array([[0, 1, 0, 0], [15, -15, 0, 0], [50, 0, 2, 0]]), abs=1e-7) == model.C
    s = 1j * TAU * 0.7
    moves = np.linalg.solve(MASS * s * s + np.diag([2, 0]) * s + STIFFNESS, [0, 2])
    assert model.response(0.7)[0, :, 0] == approx([moves[1], s * s * moves[1], (50 + 2 * s) * moves[0]], rel=1e-7)
    _, steps = signal.step((model.A, model.B, model.C[:1], model.D[:1]), T=np.linspace(0, 400, 2000))
    assert steps[-1] == approx(2 / 50 + 2 / 30, rel=1e-6)
    model.plot(tmp_path / "bode.svg")
    assert "phase [deg]" in (tmp_path / "bode.svg").read_text()


def test_a_reaction_is_an_output():
    elements = {
        "rail": {"kind": "slider", "a": "cart", "axis": [1, 0]},
        "pole": {"kind": "rod", "a": "bob", "b": "cart"},
        "lift": {"kind": "force", "a": "bob", "force": [0, "up"]},
    }
    bodies = {"cart": {"mass": 2, "inertia": 1}, "bob": {"mass": 1, "position": [0, -1]}}
    model = atwood.linearise(scene(bodies, elements, parameters={"up": "1 N"}), "up", "pole.tension")
    assert (model.at_rest["pole.tension"], model.D[0, 0], abs(model.C).max()) == approx((G - 1, -1, 0), abs=1e-7)


@pytest.mark.parametrize(
    ("name", "said"),
    [("mass", "cannot change during a run"), ("speed", "sets a motion outright"), ("masses", "did you mean")],
)
def test_an_input_must_be_able_to_drive_the_scene(name, said):
    motor = {"kind": "pin", "a": "wheel", "at": [0, 0], "motor": {"speed": "speed"}}
    wheel = scene({"wheel": disk(1, mass="mass")}, {"drive": motor}, parameters={"mass": "1 kg", "speed": "0 rad/s"})
    with pytest.raises(atwood.InputError, match=said):
        atwood.linearise(wheel, name, "wheel.angle")


def test_a_speed_that_follows_the_motion_is_refused():
    motor = {"kind": "pin", "a": "wheel", "at": [0, 0], "motor": {"speed": "-wheel.angle / 1 s"}}
    with pytest.raises(atwood.InputError, match=r"elements\.drive: its speed follows the motion"):
        atwood.modes(scene({"wheel": disk(1)}, {"drive": motor}))


def test_a_scene_with_nothing_free_has_no_modes():
    found = atwood.modes(scene({"floor": FLOOR}))
    assert found.kinds == [] and "no modes" in found._repr_html_() and atwood.linearise(scene({})).A.shape == (0, 0)


def test_the_commands_print_and_save(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = f"'{EXAMPLES}/pendulum.json' --set length=2"
    status, table, _ = command(f"equilibrium {file} --measure bob.y --forces bob --output rest.json")
    assert status == 0 and table.split("\n")[2].split() == ["bob.y", "[m]", "-2"] and "tension" in table
    assert atwood.Simulation(atwood.load("rest.json")).measure("bob.y") == approx(-2)
    status, text, _ = command(f"modes {file} --json - --csv modes.csv --plot modes.png")
    assert status == 0 and json.loads(text)["frequencies"] == approx([math.sqrt(G / 2) / TAU])
    assert Path("modes.csv").read_text().startswith("frequency [Hz],damping ratio,kind,bob.x,bob.y,bob.angle\n0.352")
    status, text, _ = command(f"linearise {file} --measure bob.x --json -")
    assert status == 0 and json.loads(text)["A"] == [[0, 1], approx([-G / 2, 0])]


def test_a_controller_s_variables_settle_and_are_states():
    variables = {
        "miss": "height - drone.y",
        "area": {"start": "0 m*s", "rate": "miss"},
        "thrust": {"start": "0 N", "rate": "(20 N/m * miss + 2 N/m/s * area - 8 N*s/m * drone.vy - thrust) / 0.05 s"},
        "clock": {"start": "0 s", "rate": 1},
    }
    elements = {
        "rail": {"kind": "slider", "a": "drone", "axis": [0, 1]},
        "rotor": {"kind": "force", "a": "drone", "force": [0, "thrust"]},
    }
    drone = scene({"drone": {"mass": 1}}, elements, parameters={"height": "1 m"}, variables=variables)
    rest = atwood.equilibrium(drone)
    assert [rest.measure(name) for name in ("drone.y", "area", "thrust")] == approx([1, G / 2, G], rel=1e-9)
    model, s = atwood.linearise(drone, "height", "drone.y"), 1j * TAU * 0.4
    assert model.states == ["drone.y", "drone.vy", "area", "thrust"]
    assert model.response(0.4)[0, 0, 0] == approx(
        (20 + 2 / s) / (s * s * (0.05 * s + 1) + 8 * s + 20 + 2 / s), rel=1e-7
    )
    assert "area and thrust are held" in atwood.modes(drone).notes[-1]


def test_summaries_start_at_the_rest_state_and_are_no_outputs():
    swing = atwood.load(EXAMPLES / "pendulum.json")
    rest = atwood.equilibrium(swing)
    rest.step(10)
    assert [rest.measure("highest(bob.y)"), rest.measure("world.dissipated")] == approx([-1, 0], abs=1e-9)
    with pytest.raises(atwood.InputError, match="depends on the run's past"):
        atwood.linearise(swing, outputs="highest(bob.y)")
