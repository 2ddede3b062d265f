"""Friction in pins and sliders, against Newton's and Euler's equations solved apart from the engine."""

import cmath
import math
import random

import numpy as np
import pytest
from random_linkages import frames, random_dyads, rough_drawing
from scipy.optimize import brentq, fsolve

import atwood
from atwood.validation.kit import build

G = 9.81


def rough_linkage(seed, count, friction):
    generator = random.Random(seed)
    dyads = random_dyads(generator, count, 0.3, np.linspace(0, math.tau, 40), 0.4)
    scene = rough_drawing(generator, dyads, 0.3, 0.0, 0.1) | {"start": {"crank.angle": 0}}
    for pin in scene["elements"].values():
        pin |= {"friction": friction * generator.uniform(0.3, 1), "radius": 0.03}
    return scene, dyads


def inverse_dynamics(scene, dyads, angle, speed):
    """The pins' forces and the motor's torque. The motion comes from differences of the geometry's poses."""
    names, step = list(scene["bodies"]), 2e-3
    lengths = np.array([body["shape"]["vertices"][1][0] for body in scene["bodies"].values()])
    masses = np.array([body["mass"] for body in scene["bodies"].values()])
    posed = [frames(dyads, angle + k * step)[0] for k in range(-2, 3)]
    centres = np.array([[at[n][0] + at[n][1] * far / 2 for n, far in zip(names, lengths, strict=True)] for at in posed])
    angles = np.array([[cmath.phase(at[name][1] / posed[2][name][1]) for name in names] for at in posed])
    rate, bend = (
        np.array([1, -8, 0, 8, -1]) / 12 * speed / step,
        np.array([-1, 16, -30, 16, -1]) / 12 * (speed / step) ** 2,
    )
    spins = dict(zip(names, rate @ angles, strict=True)) | {None: 0.0}

    def unbalanced(unknowns):
        forces = -masses * (bend @ centres + 1j * G)
        moments = -masses * lengths**2 * (1 + 1 / 25**2) / 12 * (bend @ angles)
        moments[0] += unknowns[-1]
        for pin, force in zip(scene["elements"].values(), unknowns[:-1].view(complex), strict=True):
            point = posed[2][pin["a"]][0] + posed[2][pin["a"]][1] * complex(*pin["on_a"])
            couple = -pin["friction"] * pin["radius"] * abs(force) * np.sign(spins[pin["a"]] - spins[pin["b"]])
            for body, sign in ((names.index(pin[end]), sign) for end, sign in (("a", 1), ("b", -1)) if pin[end]):
                forces[body] += sign * force
                moments[body] += sign * (couple + ((point - centres[2][body]).conjugate() * force).imag)
        return np.concatenate([forces.real, forces.imag, moments])

    return fsolve(unbalanced, np.ones(3 * len(names)), xtol=1e-11)[:-1].view(complex)


@pytest.mark.parametrize("seed", range(3))
def test_the_reactions_of_a_driven_linkage_with_rough_pins(seed):
    scene, dyads = rough_linkage(seed, 1 + seed, 0.3)
    scene["elements"]["drive"]["motor"] = {"speed": 4}
    names = [f"{pin}.f{axis}" for pin in scene["elements"] for axis in "xy"]
    run = atwood.simulate(atwood.Scene.from_dict(scene), 1.5, 0.3, names)
    for row, time in enumerate(run["t"]):
        expected = inverse_dynamics(scene, dyads, 4 * time, 4)
        found = np.array([run[name][row] for name in names]).view(complex)
        assert abs(found - expected).max() < 1e-6 * abs(expected).max()


@pytest.mark.parametrize("seed", range(2))
def test_a_free_linkage_loses_energy_and_then_stands_quite_still(seed):
    scene, _ = rough_linkage(seed, 1 + seed % 2, 1.0)
    run = atwood.simulate(atwood.Scene.from_dict(scene), 15, 0.1, ["world.energy", "world.dissipated", "crank.angle"])
    assert np.ptp(run["world.energy"] + run["world.dissipated"]) < 1e-7
    assert np.diff(run["world.energy"]).max() < 1e-9
    assert np.ptp(run["crank.angle"][-30:]) < 1e-11


@pytest.mark.parametrize(("share", "holds"), [(0.999, True), (1.001, False)])
def test_a_bar_is_held_while_its_weight_acts_within_the_friction_circle(share, holds):
    bar = {"position": [share * 0.4 * 0.01, -0.3], "mass": 2, "inertia": 0.1}
    axle = {"kind": "pin", "a": "bar", "at": [0, 0], "friction": 0.4, "kinetic_friction": 0.3, "radius": 0.01}
    scene = atwood.Scene.from_dict({"format": 1, "bodies": {"bar": bar}, "elements": {"axle": axle}})
    angle = atwood.simulate(scene, 5, 5, ["bar.angle"])["bar.angle"][-1]
    assert abs(angle) < 1e-14 if holds else angle < -1e-3


@pytest.mark.parametrize("friction", [0.2, 0.7, 0.99, 1.01, 2.0])
@pytest.mark.parametrize("side", [1, -1])
def test_a_piston_locks_itself_once_the_push_lies_within_the_friction_angle(friction, side):
    """A rod at 45° takes the load of a second slider, whatever its size."""
    scene = {
        "format": 1,
        "world": {"gravity": [0, 0]},
        "bodies": {"piston": {"position": [1, 0], "mass": 1}, "ram": {"position": [0, side], "mass": 1}},
        "elements": {
            "rail": {"kind": "slider", "a": "piston", "axis": [1, 0], "friction": friction},
            "guide": {"kind": "slider", "a": "ram", "axis": [0, 1]},
            "rod": {"kind": "rod", "a": "piston", "b": "ram"},
            "push": {"kind": "force", "a": "ram", "force": [0, -100 * side]},
        },
    }
    run = atwood.simulate(atwood.Scene.from_dict(scene), 0.05, 0.05, ["piston.ax", "piston.x"])
    # With C the rod's thrust along either axis: a = C·(1 - μ) for the piston, and a = 100 - C for the ram.
    assert run["piston.ax"][0] == pytest.approx(100 * (1 - friction) / (2 - friction) if friction < 1 else 0, abs=1e-7)
    assert friction < 1 or abs(run["piston.x"][-1] - 1) < 1e-12


def test_a_collar_on_a_turning_arm_feels_the_coriolis_force():
    """r'' = ω²·r - 2·μ·ω·r'."""
    scene = {
        "format": 1,
        "world": {"gravity": [0, 0]},
        "bodies": {
            "arm": {"motion": {"angle": "3 rad/s * t"}},
            "collar": {"position": [0.1, 0], "mass": 1, "inertia": 1, "velocity": [0, 0.3], "spin": 3},
        },
        "elements": {"rail": {"kind": "slider", "a": "collar", "b": "arm", "axis": [1, 0], "friction": 0.4}},
    }
    up, down = (3 * (-0.4 + sign * math.hypot(1, 0.4)) for sign in (1, -1))
    exact = 0.1 * (up * math.exp(down) - down * math.exp(up)) / (up - down)
    assert atwood.simulate(atwood.Scene.from_dict(scene), 1, 1, ["rail.offset"])["rail.offset"][-1] == pytest.approx(
        exact - 0.1, rel=1e-8
    )


def test_friction_follows_a_load_that_changes_its_side():
    """v = v₀ - μ·∫|N| dt, until it sticks."""
    scene = {
        "format": 1,
        "world": {"gravity": [0, 0]},
        "bodies": {"collar": {"mass": 1, "velocity": [2, 0]}},
        "elements": {
            "rail": {"kind": "slider", "a": "collar", "axis": [1, 0], "friction": 0.5},
            "shake": {"kind": "force", "a": "collar", "force": [0, "3 N * sin(7 rad/s * t)"]},
        },
    }

    def speed(time):
        halves, phase = divmod(7 * time, math.pi)
        return 2 - 0.5 * 3 / 7 * (2 * halves + 1 - math.cos(phase))

    stop = brentq(speed, 0, 5)
    speeds = atwood.simulate(atwood.Scene.from_dict(scene), 3, 0.25, ["collar.vx"])["collar.vx"]
    assert speeds == pytest.approx([speed(min(0.25 * k, stop)) for k in range(13)], abs=2e-7)


def test_a_run_stops_without_a_warning_as_a_hinge_breaks_loose():
    hinge, twist = atwood.Pin(a="wheel", at=(0, 0), friction_torque=1), atwood.Torque(a="wheel", torque="1 N*m/s * t")
    scene = build(wheel=atwood.Body(shape=atwood.Circle(radius=0.1), mass=1), hinge=hinge, twist=twist)
    for condition in ("wheel.spin > 0", "wheel.spin != 0", "wheel.angle > 0"):
        run = atwood.simulate(scene, until=2, stop=condition)
        assert (run["t"][-1], len(run.warnings)) == (pytest.approx(1, abs=1e-4), 0)
