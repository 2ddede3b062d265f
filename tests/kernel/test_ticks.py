"""Mechanisms in sandbox mode, which are stepped in ticks."""

import cmath
import math
import pickle

import numpy as np
import pytest
from random_scenes import start, step_quietly
from scipy.integrate import solve_ivp

import atwood
from atwood import Pin, PinMotor, Rod, Slider, Spring, Weld, World
from atwood.validation.kit import axle, bar, box, build, disk, ground, particle, xy

G = 9.81


def dropped_chain(load, links=40):
    """It falls end first on a floor, with a ball on its top."""
    link = {"shape": {"kind": "box", "width": 0.06, "height": 0.3}, "mass": 0.02, "friction": 0.5}
    bodies = {f"k{i}": link | {"position": [0.002 * (i % 2), 1 + 0.3 * i]} for i in range(links)}
    bodies[f"k{links}"] = {"shape": {"kind": "circle", "radius": 0.5}, "position": [0, 1.4 + 0.3 * links], "mass": load}
    bodies["k0"]["velocity"] = [0.5, 0]
    bodies["floor"] = {"shape": {"kind": "plane"}, "friction": 0.5}
    pins = {
        f"p{i}": {"kind": "pin", "a": f"k{i}", "b": f"k{i - 1}", "at": [0, 0.85 + 0.3 * i]} for i in range(1, links + 1)
    }
    return {"format": 1, "world": {"mode": "sandbox"}, "bodies": bodies, "elements": pins}


@pytest.mark.parametrize(("load", "most_gain"), [(0.1, 1e-3), (50, 5e-3)])
def test_a_dropped_chain_keeps_its_joints_stays_on_the_floor_and_gains_next_to_no_energy(load, most_gain):
    scene = dropped_chain(load)
    simulation = start(scene)
    energy = first = simulation.measure("world.energy")
    for _ in range(60):
        step_quietly(simulation, 5)
        assert simulation.measure("world.energy") < energy + most_gain * first
        assert max(simulation.measure(f"{pin}.gap") for pin in scene["elements"]) < 1e-3
        assert simulation.poses()[:-1, 1].min() > 0.03 - 2e-3
        energy = simulation.measure("world.energy")
    assert energy < 0.2 * first


def test_a_dropped_chain_resumes_bit_for_bit():
    unbroken = start(dropped_chain(0.1))
    step_quietly(unbroken, 70)
    resumed = pickle.loads(pickle.dumps(unbroken))
    for simulation in (unbroken, resumed):
        step_quietly(simulation, 60)
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()


def test_a_net_of_rods_that_hangs_by_a_corner_gains_no_energy():
    places = [(i, j) for i in range(8) for j in range(8)]
    knots = {f"k{i}_{j}": {"position": [0.1 * i, -0.1 * j], "mass": 0.01} for i, j in places}
    rods = {f"v{i}_{j}": {"kind": "rod", "a": f"k{i}_{j}", "b": f"k{i}_{j - 1}"} for i, j in places if j}
    rods |= {f"h{i}_{j}": {"kind": "rod", "a": f"k{i}_{j}", "b": f"k{i - 1}_{j}"} for i, j in places if i}
    nail = {"nail": {"kind": "pin", "a": "k0_0", "at": [0, 0]}}
    simulation = start({"format": 1, "world": {"mode": "sandbox"}, "bodies": knots, "elements": rods | nail})
    first, fall = simulation.measure("world.energy"), 0.64 * G * 0.35  # its weight times its drop to hang straight
    for _ in range(30):  # its first row snaps straight at 0.24 s
        step_quietly(simulation, 1)
        assert simulation.measure("world.energy") < first + 0.05 * fall


def swing_chain(count, seconds):
    """Links of 1 kg, from level. Returns its widest gap, and its energy over what it gains in falling straight."""
    link = {"shape": {"kind": "box", "width": 0.25, "height": 0.05}, "mass": 1, "collides": False}
    links = {f"l{i}": link | {"position": [0.25 * i + 0.125, 0]} for i in range(count)}
    pins = {
        f"p{i}": {"kind": "pin", "a": f"l{i}", "at": [0.25 * i, 0]} | ({"b": f"l{i - 1}"} if i else {})
        for i in range(count)
    }
    scene = atwood.Scene.from_dict({"format": 1, "world": {"mode": "sandbox"}, "bodies": links, "elements": pins})
    gaps = [f"{name}.gap" for name in pins]
    run = atwood.simulate(scene, seconds, 1 / 60, ["world.energy", *gaps])
    return max(run[gap].max() for gap in gaps), run["world.energy"] / (count * G * 0.125 * count)


def test_a_long_chain_keeps_its_joints_and_its_energy():
    gap, energy = swing_chain(40, 4)
    assert gap < 1e-3
    assert abs(energy).max() < 0.02


@pytest.mark.parametrize("count", [3, 23, 24, 100, 300])
def test_a_chain_of_any_length_keeps_its_energy_for_half_a_minute(count):
    gap, energy = swing_chain(count, 30)
    assert gap < 1e-3
    assert abs(energy).max() < 1e-4


def sandbox(gravity=(0, -G), **items):
    return atwood.Simulation(build(World(mode="sandbox", gravity=gravity), **items))


def test_a_double_pendulum_follows_its_equations():
    def rates(_, state):
        first, second, one, two = state
        sine, cosine = math.sin(first - second), math.cos(first - second)
        pushes = [-two * two * sine - 2 * G * math.sin(first), one * one * sine - G * math.sin(second)]
        return [one, two, *np.linalg.solve([[2, cosine], [cosine, 1]], pushes)]

    upper = -1j * cmath.rect(1, 0.8)
    items = {"upper": particle(upper, mass=1), "lower": particle(upper - 1j, mass=1)}
    simulation = sandbox(**items, first=Rod(a="upper", at_b=(0, 0)), second=Rod(a="lower", b="upper"))
    simulation.step(180)
    first, second = solve_ivp(rates, (0, 3), [0.8, 0, 0, 0], rtol=1e-10, atol=1e-12).y[:2, -1]
    exact = -1j * (cmath.rect(1, first) + cmath.rect(1, second))
    assert simulation.poses()[1, :2] == pytest.approx(xy(exact), abs=0.01)


@pytest.mark.parametrize("frequency", [3, 40, 300])
@pytest.mark.parametrize("damping", [0, 0.02])
def test_a_mass_on_a_spring_keeps_its_period_and_loses_what_its_damper_takes(frequency, damping):
    spring = Spring(a="it", at_b=(0, 1), stiffness=frequency**2, damping=2 * damping * frequency)
    scene = build(World(mode="sandbox"), it=particle(0, mass=1), spring=spring)
    run = atwood.simulate(scene, 20 / frequency, 1 / 60, ["it.y"])
    phase, ringing = frequency * run["t"], math.sqrt(1 - damping**2)
    swing = np.exp(-damping * phase) * (np.cos(ringing * phase) + damping / ringing * np.sin(ringing * phase))
    assert 1 + run["it.y"] * frequency**2 / G == pytest.approx(swing, abs=0.03)


def test_a_spring_far_too_stiff_for_the_ticks_holds_its_load():
    simulation = sandbox(it=particle(0, mass=1), spring=Spring(a="it", at_b=(0, 1), stiffness=1e12))
    simulation.step(120)
    assert abs(simulation.measure("it.y")) < 3 * G / 1e12


def test_a_tumbling_frame_with_redundant_welds_keeps_its_momentum_and_its_spin():
    places, items = [cmath.rect(1, math.tau * i / 6) for i in range(6)], {}
    for i, at in enumerate(places):
        items[f"b{i}"] = disk(0.2, at, mass=1, spin=5, velocity=xy(1 + 5j * at))
        items |= {f"w{i}_{k}": Weld(a=f"b{i}", b=f"b{(i + k) % 6}", at=xy(at)) for k in (1, 2)}
    simulation = sandbox((0, 0), **items)
    simulation.step(300)
    x, y, angle = simulation.poses().T
    assert (x.mean(), y.mean()) == pytest.approx((5, 0), abs=1e-6)
    assert angle == pytest.approx(25, rel=3e-3)


def test_a_motor_lifts_an_arm_to_its_limit_and_no_further_than_its_torque_allows():
    for torque, angle in ((2 * G, 0.5), (0.1 * G, -1)):
        pin = axle("arm", 0, motor=PinMotor(speed=1, max_torque=torque), limits=(-1, 0.5))
        simulation = sandbox(arm=bar(0, 1, 1), pin=pin)
        simulation.step(180)
        assert simulation.measure("pin.angle") == pytest.approx(angle, abs=1e-6)
        assert simulation.measure("pin.fy") == pytest.approx(G, rel=1e-6)


def test_a_slider_crank_follows_its_geometry():
    items = {"crank": bar(0, 0.3, 1), "rod": bar(0.3, 1.3, 1), "piston": box(0.2, 0.2, 1.3, mass=3)}
    items |= {"shaft": axle("crank", 0, motor=PinMotor(speed=30)), "big": Pin(a="rod", b="crank", at=(0.3, 0))}
    simulation = sandbox(**items, small=Pin(a="piston", b="rod", at=(1.3, 0)), bore=Slider(a="piston", axis=(1, 0)))
    simulation.step(100)
    assert simulation.measure("piston.x") == pytest.approx(
        0.3 * math.cos(50) + math.sqrt(1 - (0.3 * math.sin(50)) ** 2), abs=1e-3
    )


def test_a_tonne_on_wheels_of_a_kilogram_drives_at_their_speed():
    items = {"floor": ground(friction=0.8), "bed": box(2, 0.2, 0.6j, mass=1000)}
    for name, at in (("rear", -0.8 + 0.3j), ("front", 0.8 + 0.3j)):
        items[name] = disk(0.3, at, mass=1, friction=0.8)
        items[f"{name}_axle"] = axle(name, at, b="bed", motor=PinMotor(speed=-10, max_torque=400))
    simulation = sandbox(**items)
    simulation.step(180)
    assert simulation.measure("bed.vx") == pytest.approx(3, rel=1e-3)
    assert simulation.measure("rear.y") == pytest.approx(0.3, abs=3e-3)


def hanging_bridge(crates, **fields):
    points = [complex(x, x * x / 40 - 1.6) for x in np.linspace(-8, 8, 33)]
    items = {f"p{i}": bar(points[i], points[i + 1], 0.05, friction=0.6) for i in range(32)}
    ends = [("p0", None), *((f"p{i}", f"p{i - 1}") for i in range(1, 32)), ("p31", None)]
    items |= {f"j{i}": Pin(a=a, b=b, at=xy(points[i]), **fields) for i, (a, b) in enumerate(ends)}
    places = [complex(0.6 * (i % 8) - 2.1, 0.7 * (i // 8)) for i in range(crates)]
    return sandbox(**items, **{f"c{i}": box(0.5, 0.5, at, mass=0.3, friction=0.6) for i, at in enumerate(places)})


def test_a_light_bridge_catches_its_crates_and_its_anchors_bear_them():
    simulation, lifts = hanging_bridge(48), []
    simulation.step(600)
    for _ in range(300):
        simulation.step()
        lifts.append(simulation.measure("j0.fy + j32.fy"))
    assert simulation.poses()[32:, 1].min() > simulation.poses()[:32, 1].min()
    assert np.mean(lifts) == pytest.approx((48 * 0.3 + 32 * 0.05) * G, rel=1e-2)


@pytest.mark.parametrize(("strength", "breaks"), [(100, True), (1e5, False)])
def test_a_loaded_bridge_breaks_if_it_is_too_weak(strength, breaks):
    simulation = hanging_bridge(48, break_force=strength)
    step_quietly(simulation, 180)
    assert any(simulation.measure(f"j{i}.broken") for i in range(33)) == breaks
    assert (simulation.poses()[32:, 1].min() < -10) == breaks
