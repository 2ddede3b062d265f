"""How ropes choose their links, meet each other, and take a jerk."""

import cmath
import math

import numpy as np
import pytest
from random_machines import scene_of, wheel
from random_scenes import start, xy
from scipy.optimize import brentq

import atwood


def over_a_peg(**rope):
    arch = [xy(cmath.rect(0.155, angle)) for angle in np.linspace(math.pi, 0, 200)]
    loads = {name: {"position": [x, -0.6], "mass": mass} for name, x, mass in (("a", -0.155, 3), ("b", 0.155, 2))}
    line = {"kind": "rope", "a": "a", "b": "b", "through": arch, "diameter": 0.01, **rope}
    return scene_of(loads | {"peg": wheel(0.15, 0j, fixed=True)}, {"line": line})


def pieces(simulation):
    return len(simulation._written()["state"]["elements"]["line"]["pieces"])


def test_a_saved_rope_keeps_its_thirty_links():
    scene = over_a_peg(links=30)
    scene["bodies"]["peg"]["shape"]["radius"] = 0.147  # which clears the chords of so few links
    first = start(scene)
    first.step(24)
    saved = first._written()
    del saved["elements"]["line"]["links"]
    second = start(saved)
    assert pieces(second) == 30 < pieces(start(over_a_peg()))
    assert second.measure("world.energy") == pytest.approx(first.measure("world.energy"), rel=1e-6)


def test_a_rope_keeps_its_links_when_its_peg_is_taken_away():
    simulation = start(over_a_peg())
    simulation.step(24)
    count, energy = pieces(simulation), simulation.measure("world.energy")
    simulation.remove("peg")
    assert pieces(simulation) == count
    assert simulation.measure("world.energy") == pytest.approx(energy, rel=1e-6)


def test_ropes_that_start_across_each_other_pass_through():
    def swing(*names):
        places = {"left": (-0.6, 0.2), "right": (0.7, -0.2)}
        bodies = {name: {"position": [places[name][0], -0.8], "mass": 1} for name in names}
        ropes = {
            f"{name}_line": {"kind": "rope", "a": name, "at_b": [places[name][1], 0], "links": 7} for name in names
        }
        simulation = start(scene_of(bodies, ropes))
        simulation.step(240)
        return simulation.measure("left.x")

    assert swing("left", "right") == pytest.approx(swing("left"), abs=1e-9)


@pytest.mark.parametrize("mode", ["research", "sandbox"])
@pytest.mark.parametrize("seed", range(6))
def test_a_rope_that_snaps_taut_holds_and_gains_no_energy(seed, mode):
    rng = np.random.default_rng(seed)
    length, mass, end = (
        rng.uniform(0.5, 3),
        10 ** rng.uniform(-1, 3),
        cmath.rect(rng.uniform(0.3, 0.9), rng.uniform(-1, 0.5)),
    )
    line = {"kind": "rope", "a": "load", "at_b": [0, 0], "length": length, "links": int(rng.integers(6, 25))}
    scene = scene_of({"load": {"position": xy(length * end), "mass": mass}}, {"line": line}, mode=mode)
    simulation = start(scene)
    first, reach, energy = simulation.measure("world.energy"), [], []
    while simulation.time < 1.5:
        simulation.step(1)
        reach.append(math.hypot(simulation.measure("load.x"), simulation.measure("load.y")))
        energy.append(simulation.measure("world.energy"))
    assert 0.99 * length < max(reach) < (1 + 1e-6) * length
    assert max(energy) - first < 1e-3 * mass * 9.81 * length


def test_a_rope_takes_enough_links_for_a_peg_that_it_can_reach():
    def links(peg):
        bodies = {
            "peg": {"shape": {"kind": "circle", "radius": 0.05}, "position": peg, "fixed": True},
            "bob": {"mass": 1, "position": [1.5, 0]},
        }
        data = {
            "format": 1,
            "bodies": bodies,
            "elements": {"line": {"kind": "rope", "a": "bob", "at_b": [0, 0], "diameter": 0.01}},
        }
        return len(atwood.Scene.from_dict(data)._model().elements["line"].builder.parts)

    assert 1.5 / links([0, -0.8]) / 0.055 <= 0.25
    assert links([0, -1.8]) == 30


def test_a_rope_that_falls_on_a_pulley_runs_over_it_as_a_fine_one_does():
    bodies = {"a": {"mass": 1, "position": [-0.75, 0]}, "b": {"mass": 1.3, "position": [0.75, 0]}}
    bodies["pulley"], axle = wheel(0.05, -0.08j, mass=0.5), {"kind": "pin", "a": "pulley", "at": [0, -0.08]}

    def drop(**fields):
        line = {"kind": "rope", "a": "a", "b": "b", "diameter": 0.01} | fields
        simulation = start(scene_of(bodies, {"line": line, "axle": axle}))
        simulation.step(150)
        return simulation.measure("b.y")

    assert drop() == pytest.approx(drop(links=200), rel=0.005) != drop(links=30)


def test_a_smaller_tolerance_refines_a_rope_so_that_check_bounds_its_error():
    """A weight bounces on an undamped cord that is too light to matter."""
    cord = {"kind": "rope", "a": "weight", "at_b": [0, 0], "axial_stiffness": 4000, "mass_per_length": 1e-6, "links": 4}
    scene = atwood.Scene.from_dict(
        scene_of({"weight": {"mass": 1, "position": [0, -1]}}, {"cord": cord | {"damping": 0}})
    )
    run = atwood.simulate(scene, 0.5, 0.01, "weight.y", check=True)
    error = abs(run["weight.y"] + 1 + 9.81 / 4000 * (1 - np.cos(math.sqrt(4000) * run["t"])))
    assert error.max() < run.errors["weight.y"].max() < 4 * error.max()


def test_a_loose_pulley_hangs_in_a_rope_as_in_a_smooth_one():
    radius, gap, length = 0.055, 0.4, 1.5
    line = {"kind": "rope", "a": "beam", "at_a": [-gap / 2, 0], "at_b": [gap / 2, 0], "length": length, "damping": 9}
    bodies = {"beam": {"fixed": True}, "pulley": wheel(0.05, -0.62j, mass=5)}
    simulation = start(scene_of(bodies, {"line": line | {"diameter": 0.01, "mass_per_length": 0.01}}))
    assert length / pieces(simulation) / radius <= 0.25
    simulation.step(150)

    def span(lean):
        return (gap / 2 - radius * math.cos(lean)) / math.sin(lean)

    lean = brentq(lambda lean: span(lean) + radius * (math.pi / 2 - lean) - length / 2, 0.01, 1)
    depth = span(lean) * math.cos(lean) - radius * math.sin(lean)
    assert -simulation.measure("lowest(pulley.y)") == pytest.approx(depth, abs=5e-4)


@pytest.mark.parametrize(("side", "fields"), [("a", {}), ("b", {"break_tension": 1e4})])
def test_a_rope_winds_round_the_post_that_it_is_tied_to(side, fields):
    """The ball keeps its speed along an involute, so the square of the free length falls steadily."""
    radius, other = 0.105, "b" if side == "a" else "a"
    bodies = {"post": wheel(0.1, 0j, fixed=True), "ball": {"mass": 1, "position": [1, radius], "velocity": [0, -3]}}
    line = {"kind": "rope", side: "post", f"at_{side}": [0, radius], other: "ball", "diameter": 0.01, "damping": 0}
    simulation = start(scene_of(bodies, {"line": line | {"mass_per_length": 0.002} | fields}, gravity=[0, 0]))
    simulation.step(240)
    free = math.sqrt(1 - 2 * radius * 3)
    assert simulation.measure("hypot(ball.x, ball.y)") == pytest.approx(math.hypot(free, radius), rel=0.01)
