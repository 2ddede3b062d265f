"""The scenes and files of ../shared/targets that come without answers that `check.py` could read, and its curves."""

import math
import re
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq

import atwood
from atwood.kernel import entries

HARD, FILES = (Path(__file__).parents[2] / "shared/targets" / name for name in ("hard", "files"))

SAG = brentq(lambda k: math.sinh(k) / k - 1.05, 0.1, 1, xtol=1e-14)  # of a catenary with 5% of slack


def hard(name):
    return atwood.load(HARD / f"{name}.json")


def test_a_linkage_locks_at_its_dead_point():
    with pytest.raises(atwood.SimulationError, match="locks") as fault:
        atwood.simulate(hard("dead_point"), 1)
    assert re.search(r"crank at 151\.193°", str(fault.value))


def test_a_net_of_rods_gains_no_energy():
    energy = atwood.simulate(hard("net_of_rods"), 2, 0.01, "world.energy")["world.energy"]
    assert energy.max() - energy[0] < 1e-6 * abs(energy[0])


@pytest.mark.parametrize("unit", ["1 N", "1 kN"])
def test_a_beam_on_two_pins_is_indeterminate_in_any_unit(unit):
    assert atwood.simulate(hard("beam_on_two_pins"), 0.1, measure=f"p.fx / {unit}").indeterminate == [f"p.fx / {unit}"]


def test_a_heavy_cable_that_is_thrown_gains_no_energy():
    energy = atwood.simulate(hard("heavy_cable_thrown"), 2, 0.01, "world.energy")["world.energy"]
    assert np.diff(energy).max() < 1e-6


def pull_on_the_weight(data):
    forces = atwood.Simulation(atwood.Scene.from_dict(data)).free_body("w").forces
    return next(each.force for each in forces if each.role == "tension")


def test_a_slack_heavy_cable_pulls_a_held_weight_as_a_catenary():
    data = hard("heavy_cable_slack").to_dict()
    data["elements"]["nail"] = {"kind": "pin", "a": "w", "at": [10, 0]}
    assert pull_on_the_weight(data) == pytest.approx([-4.905 * 10 / SAG, -4.905 * 10.5], rel=1e-7)


def test_it_pulls_a_free_weight_by_less_since_its_sag_falls():
    """As the weight gives way by δ, the centre of the cable falls by δ·H / W. A parabola that does so has 6/5 of the
    inertia of its centre, which also moves sideways by δ / 2."""
    mass, weight = 10.5, 10.5 * 9.81
    across = 4.905 * 10 / SAG
    acceleration = across / (10 + mass * (1.2 * (across / weight) ** 2 + 1 / 4))
    expected = -10 * acceleration, -(weight - mass * acceleration * across / weight) / 2
    assert pull_on_the_weight(hard("heavy_cable_slack").to_dict()) == pytest.approx(expected, rel=0.02)


def test_a_rope_is_caught_by_a_rope():
    run = atwood.simulate(hard("rope_on_a_rope"), 2, 0.05, ["c.y", "r.end_y"])
    assert min(run["c.y"].min(), run["r.end_y"].min()) > -0.3  # the lower one hangs 0.28 m deep


def test_ropes_in_a_pool_run_without_a_warning_and_gain_no_energy():
    run = atwood.simulate(hard("rope_in_a_pool"), 2, 0.05, "world.energy")
    assert not run.warnings
    assert np.diff(run["world.energy"]).max() < 1e-6 * run["world.energy"][0]


def run_of(name, until, *measures):
    """A row for each step, with any warning of lost accuracy left to the test's own checks."""
    with warnings.catch_warnings(action="ignore", category=atwood.AccuracyWarning):
        simulation, rows = atwood.Simulation(hard(name)), []
        while not rows or simulation.time < until:
            rows.append([simulation.measure(each) for each in measures])
            simulation.step()
    return simulation, np.array(rows).T


def effort_of(name, steps):
    """The kernel's own count of its work, which is the same on every machine. A unit takes 10 to 20 ns."""
    engine, effort = atwood.Simulation(hard(name))._engine, 0
    while engine.progress["substeps"] < steps * engine.model.substeps:
        engine.memory.run(entries.step, steps * engine.model.substeps)
        effort += int(engine.memory.io["effort"])
    return effort, engine


def test_marbles_bear_a_lid():
    _, (lid, *places) = run_of("lid_on_marbles", 0.8, "P.y", *(f"b{i}.{axis}" for axis in "xy" for i in range(30)))
    centres = np.array(places[:30]) + 1j * np.array(places[30:])
    first, second = np.triu_indices(30, 1)
    assert lid.min() > 0.0665
    assert abs(centres[first] - centres[second]).min() > 0.99 * 0.016


def test_the_first_step_of_a_brick_wall_does_not_stall():
    assert effort_of("brick_wall", 1)[0] < 1e6


def test_a_fast_gas_keeps_its_energy_and_costs_in_proportion_to_its_collisions():
    (early, first), (late, second) = effort_of("fast_gas", 1), effort_of("fast_gas", 4)
    assert late / second.progress["impacts"] < min(1.5 * early / first.progress["impacts"], 3e4)
    assert second.measure("world.energy") == pytest.approx(80_000, rel=1e-9)


def test_a_rope_that_starts_in_a_body_gains_no_energy():
    _, (energy,) = run_of("rope_starts_in_a_body", 2, "world.energy")
    assert (energy - np.minimum.accumulate(energy)).max() < 1e-4 * energy[0]


def test_there_is_no_jam_without_a_motor():
    assert run_of("jam_without_a_motor", 3, "world.energy")[0].time >= 3


def test_the_curves_hold():
    subprocess.run([sys.executable, HARD.parents[1] / "acceptance/check.py", HARD.parent / "curves"], check=True)


def test_a_half_disk_that_is_cut_anew_rocks_without_loss():
    """The scene holds the facets that the knife once left, so a whole disk is put in their place and cut."""
    data = hard("sliced_half_disk").to_dict()
    data["bodies"]["d_2"] |= {"shape": {"kind": "circle", "radius": 0.1}, "angle": 0}
    for field in ("inertia", "centre_of_mass", "velocity", "spin"):
        data["bodies"]["d_2"].pop(field, None)
    scene = atwood.Scene.from_dict(data)
    x, y = data["bodies"]["d_2"]["position"]
    halves = scene.slice("d_2", (x, y), (x + 1, y + 0.3))
    scene.remove(max(halves, key=lambda half: atwood.Simulation(scene).measure(f"{half}.y")))
    (half,) = set(halves) & set(scene.bodies)
    run = atwood.simulate(scene, 20, 0.01, ["world.energy", f"{half}.mass", f"{half}.y"])
    rocking = 9.81 * run[f"{half}.mass"][0] * np.ptp(run[f"{half}.y"])
    assert np.ptp(run["world.energy"]) < 1e-6 * rocking


BODIES = {  # the mass and the x of each free body, and the kinds of the elements
    "glued_dumbbell.phn": ([(2, 0), (2, 1), (math.pi / 2, -5)], ["weld"]),
    "scaled_polygon.phn": ([(2, 0), (8, 4), (2 * math.pi, 9)], []),
    "algodoo_rigid_spring.phn": ([(0.02 * math.pi, 1)], ["rod"]),
    "clear_fill.svg": ([(0.036, 0.16 / 3)], []),
    "classorder.svg": ([(0.064 - 0.004 * math.pi, 0.05)], []),
    "transform_origin.svg": ([(0.002, 0.05)], []),
    "illustrator.svg": ([(0.05, 0.0535)], []),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_drawing_or_a_scene_is_imported(name):
    scene, (bodies, kinds) = atwood.import_file(FILES / name)[0], BODIES[name]
    simulation = atwood.Simulation(scene)
    found = [(each.mass, each.centre[0]) for each in map(simulation.free_body, simulation.body_names) if each.free]
    assert np.array(found) == pytest.approx(np.array(bodies), rel=1e-3, abs=1e-6)
    assert [element.kind for element in scene.elements.values()] == kinds


SECOND_ROWS = {
    "tabs_and_spaces.txt": {"t": 0.1, "angle": 0.28, "dt": 0.001, "dangle": 0.01},
    "spaced_headings.txt": {"t": 0.1, "angle": 0.28},
    "tracker_space.txt": {"t": 1 / 30, "x": 0.13, "vx": 5, "y": 0.29},
    "tracker_theta.txt": {"t": 1 / 30, "θr": math.radians(13), "ω": math.radians(29)},
    "ms_minus_one.csv": {"t": 0.2, "v": 3, "a": 9.8},
    "label_column.csv": {"t": 0.2, "x": 0.4},
}


@pytest.mark.parametrize("name", SECOND_ROWS)
def test_a_table_is_read(name):
    table = atwood.read_table(FILES / name)
    assert {column: values[1] for column, values in table.items()} == pytest.approx(SECOND_ROWS[name])


def test_a_blank_cell_keeps_its_place():
    table = atwood.read_table(FILES / "tracker_space.txt")
    assert np.isnan(table["vx"][0]) and table["y"][0] == 0.3
