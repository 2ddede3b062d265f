"""Ropes that are drawn round things start taut and run smoothly, and no rope pushes."""

import cmath
import math

import numpy as np
import pytest
from random_machines import scene_of, wheel
from random_scenes import start, xy

import atwood

G = 9.81


def run(bodies, elements, until, *measures, **world):
    scene = atwood.Scene.from_dict(scene_of(bodies, elements, **world))
    return atwood.simulate(scene, until, until / 20, list(measures))


def supports(size):
    """Each is 2·size wide, with the points that somebody might type for a rope over it."""
    arch = [cmath.rect(size, angle) for angle in np.linspace(math.pi, 0, 13)]
    corners = [size * (-1 + 1j), size * (1 + 1j)]
    return {
        "on the rim": (wheel(size, 0j), arch),
        "clear of the rim": (wheel(size, 0j), [1.06 * point for point in arch]),
        "by two corners": (wheel(size, 0j), corners),
        "square beam": ({"shape": {"kind": "box", "width": 2 * size, "height": 2 * size}}, corners),
        "capsule": (
            {"shape": {"kind": "capsule", "length": size, "radius": size / 2}},
            [size * (x + 0.5j) for x in (-1, 1)],
        ),
        "ellipse": (
            {"shape": {"kind": "ellipse", "width": 2 * size, "height": 1.5 * size}},
            [complex(point.real, 0.75 * point.imag) for point in arch],
        ),
    }


@pytest.mark.parametrize(("seed", "how"), list(enumerate(supports(1))))
def test_an_atwood_machine_starts_taut_and_does_not_break_its_rope(seed, how):
    rng = np.random.default_rng(seed)
    size, light, ratio = 10 ** rng.uniform(-2, 0.5), 10 ** rng.uniform(-1, 2), rng.uniform(1.1, 2)
    (support, points), side, radius = supports(size)[how], 4 * size, 0.02 * size
    gain, tension = G * (ratio - 1) / (ratio + 1), 2 * G * light * ratio / (ratio + 1)
    bodies = {
        "support": support | {"fixed": True},
        "a": {"position": [-size - radius, -side], "mass": ratio * light},
        "b": {"position": [size + radius, -side], "mass": light},
    }
    line = {"kind": "rope", "a": "a", "b": "b", "through": list(map(xy, points)), "diameter": 2 * radius}
    line |= {"mass_per_length": 1e-4 * light / size, "break_tension": 1.4 * tension}
    found = run(bodies, {"line": line}, math.sqrt(size / gain), "a.y", "line.tension", "line.broken")
    assert found["line.broken"][-1] == 0
    assert [found["line.tension"][0], np.median(found["line.tension"])] == pytest.approx([tension] * 2, rel=0.01)
    assert -side - found["a.y"][-1] == pytest.approx(size / 2, rel=0.01)


def test_a_yo_yo_starts_on_a_taut_string():
    turns = [xy(cmath.rect(0.041, -angle)) for angle in np.linspace(0.1, 3 * math.pi, 60)]
    line = {"kind": "rope", "a": "disk", "at_a": [0.041, 0], "at_b": [-0.041, 0.1], "through": turns}
    line |= {"diameter": 0.002, "mass_per_length": 0.001}
    found = run({"disk": wheel(0.04, 0j, mass=0.3)}, {"line": line}, 0.2, "disk.y", "line.end_tension")
    gain = G / (1 + (40 / 41) ** 2 / 2)
    assert found["line.end_tension"][0] == pytest.approx(0.3 * (G - gain), rel=0.01)
    assert found["disk.y"][-1] == pytest.approx(-gain * 0.02, rel=0.01)


def test_only_ropes_find_a_corner_rounded_and_a_saved_run_keeps_it_so():
    bodies = {
        "table": {"shape": {"kind": "box", "width": 2, "height": 1}, "position": [-1, -0.5], "fixed": True},
        "a": {"mass": 1, "position": [-1, 0.1]},
        "b": {"mass": 1, "position": [0.004, -0.5]},
        "bead": wheel(0.002, -0.003 + 0.002j, mass=1),
    }
    scene = scene_of(bodies, {"line": {"kind": "rope", "a": "a", "b": "b", "through": [[0, 0]], "links": 40}})
    first = start(scene | {"pairs": [{"a": "bead", "b": "line", "collides": False}]})
    first.step(12)
    second = start(first._written())
    for each in (first, second):
        each.step(12)
    assert first.measure("bead.y") == pytest.approx(0.002)
    assert first.measure("b.y") == second.measure("b.y") < -0.51


@pytest.mark.parametrize("stiffness", [None, 5e4])
@pytest.mark.parametrize("length", [0.05, 3])
def test_a_straight_rope_lets_its_ends_pass_and_holds_them_on_the_other_side(length, stiffness):
    bodies = {"a": {"mass": 1, "velocity": [4 * length, 0]}, "b": {"mass": 3, "position": [length, 0]}}
    line = {"kind": "rope", "a": "a", "b": "b", "links": 8, "mass_per_length": 1e-4 / length}
    line |= {"axial_stiffness": stiffness * length} if stiffness else {}
    found = run(bodies, {"line": line}, 0.6, "a.x", "b.x", "world.energy", gravity=[0, 0])
    early = found["t"] < 0.45
    assert found["a.x"][early] == pytest.approx(4 * length * found["t"][early], abs=1e-3 * length)
    assert max(found["a.x"] - found["b.x"]) < 1.02 * length
    assert max(found["world.energy"]) < 1.001 * found["world.energy"][0]


@pytest.mark.parametrize("gap", [0.01, 0.2])
def test_a_chain_that_lands_on_end_goes_on_falling_freely(gap):
    bodies = {"floor": {"shape": {"kind": "plane"}}, "top": {"mass": 1e-6, "position": [0, 2 + gap]}}
    found = run(bodies, {"line": {"kind": "rope", "a": "top", "at_b": [0, gap], "free_end": True}}, 0.6, "top.y")
    assert found["top.y"] == pytest.approx(2 + gap - G * found["t"] ** 2 / 2, abs=0.01)


@pytest.mark.parametrize(("share", "breaks"), [(0.4, False), (1.1, True), (30, True)])
@pytest.mark.parametrize(("mass", "speed"), [(0.2, 1.3), (40, 3)])
def test_a_jerk_breaks_a_rope_by_its_impulse(mass, speed, share, breaks):
    line = {"kind": "rope", "a": "load", "at_b": [0, 0], "links": 10, "mass_per_length": 1e-4 * mass}
    line["break_tension"] = mass * speed / 0.001 / share
    bodies = {"load": {"mass": mass, "position": [0, -1], "velocity": [0, speed]}}
    found = run(bodies, {"line": line}, 2.2 * speed / G, "line.broken", "load.vy")
    assert (found["line.broken"][-1] > 0) == breaks
    assert found["load.vy"][-1] == pytest.approx(
        -1.2 * speed if breaks else 0, abs=1.01 * speed / max(share, 1) * breaks + 1e-6
    )
