"""Saving, adding and removing, with cables wound, ropes broken and gears out of mesh."""

import math
import pickle

import numpy as np
import pytest
from random_machines import scene_of, wheel
from random_scenes import start

import atwood

FLOOR = {"shape": {"kind": "plane"}, "position": [0, -2], "friction": 0.5}
CRATE = {"shape": {"kind": "box", "width": 0.3, "height": 0.2}, "mass": 2, "friction": 0.5}


def machine(**cable):
    bodies = {"wheel": wheel(0.2, 0j, mass=1), "left": {"position": [-0.2, -1], "mass": 1}}
    path = [{"body": "left"}, {"around": "wheel", "turn": "cw"}, {"body": "right"}]
    elements = {"axle": {"kind": "pin", "a": "wheel", "at": [0, 0]}, "line": {"kind": "cable", "path": path, **cable}}
    return scene_of(bodies | {"right": {"position": [0.2, -1], "mass": 1.2}}, elements)


SCENES = {
    "wound round a post": scene_of(
        {"post": CRATE | {"fixed": True}, "ball": {"position": [3, 0.1], "mass": 1, "velocity": [0, -12]}},
        {"line": {"kind": "cable", "path": [{"at": [0.15, 0.1]}, {"body": "ball"}], "wraps": True}},
        gravity=[0, 0],
    ),
    "yo-yo": scene_of(
        {"disk": wheel(0.1, 0.1 - 0.5j, mass=1)},
        {"line": {"kind": "cable", "path": [{"at": [0, 0]}, {"around": "disk", "turn": "ccw", "wound": 1}]}},
    ),
    "jammed": machine() | {"world": {"gravity": [0, -90]}},
    "parted cable": machine(break_tension=30) | {"world": {"gravity": [0, -25]}},
    "parted rope": scene_of(
        {"floor": FLOOR, "crate": CRATE | {"position": [1.5, 0]}},
        {"line": {"kind": "rope", "a": "crate", "at_b": [0, 0], "links": 8, "break_tension": 40, "friction": 0.5}},
    ),
    "conveyor": scene_of(
        {
            "a": wheel(0.2, 0j, mass=1, friction=0.5),
            "b": wheel(0.2, 2 + 0j, mass=1),
            "crate": CRATE | {"position": [1, 0.3]},
        },
        {
            "drive": {"kind": "pin", "a": "a", "at": [0, 0], "motor": {"speed": -2}},
            "idler": {"kind": "pin", "a": "b", "at": [2, 0]},
            "line": {"kind": "belt", "a": "a", "b": "b"},
        },
    ),
    "planet": scene_of(
        {"sun": wheel(0.3, 0j, fixed=True), "planet": wheel(0.2, 0.5 + 0j, mass=1, velocity=[0, 8])},
        {"arm": {"kind": "rod", "a": "planet", "b": "sun"}, "line": {"kind": "gears", "a": "planet", "b": "sun"}},
    ),
}
every_scene = pytest.mark.parametrize("name", SCENES)


@every_scene
def test_a_saved_machine_goes_on_bit_for_bit(name):
    unbroken, resumed = start(SCENES[name]), start(SCENES[name])
    unbroken.step(400)
    for _ in range(4):
        resumed = pickle.loads(pickle.dumps(resumed))
        resumed.step(100)
    assert resumed.poses().tobytes() == unbroken.poses().tobytes()
    assert resumed.svg() == unbroken.svg()


@every_scene
def test_another_version_goes_on_from_the_plain_state(name, tmp_path):
    unbroken = start(SCENES[name])
    unbroken.step(300)
    unbroken.save(tmp_path / "later.json")
    data = atwood.load(tmp_path / "later.json").to_dict()
    del data["state"]["solver"]
    resumed = start(data)
    for simulation in (unbroken, resumed):
        simulation.step(10)
    assert resumed.poses() == pytest.approx(unbroken.poses(), abs=1e-4)
    assert resumed.measure("world.energy") == pytest.approx(unbroken.measure("world.energy"), abs=1e-2)


def test_the_saved_scenes_reach_the_states_that_they_are_named_for():
    simulations = {name: start(scene) for name, scene in SCENES.items()}
    for simulation in simulations.values():
        simulation.step(300)
    assert simulations["wound round a post"].measure("hypot(ball.x, ball.y)") < 2.3
    assert simulations["jammed"].measure("left.y") == pytest.approx(-0.002)  # a thousandth of its spans
    assert simulations["parted cable"].measure("line.broken") == 1
    assert simulations["parted rope"].measure("line.broken") >= 1


def test_a_route_that_does_not_fit_is_refused(tmp_path):
    start(machine()).save(tmp_path / "later.json")
    data = atwood.load(tmp_path / "later.json").to_dict()
    del data["state"]["elements"]["line"]["route"][1]
    with pytest.raises(atwood.InputError, match=r"state\.elements\.line\.route: it does not fit"):
        atwood.Scene.from_dict(data)


def test_a_cable_outlives_its_wheel_but_not_its_end():
    scene = atwood.Scene.from_dict(machine())
    assert scene.remove("wheel") == ["wheel", "axle"]
    assert atwood.Simulation(scene).measure("line.length") == pytest.approx(0.4)
    assert scene.remove("left") == ["left", "line"]
    assert not atwood.Scene.from_dict(scene.to_dict()).elements


@pytest.mark.parametrize("fields", [{}, {"axial_stiffness": 1e4}])
def test_a_wheel_that_is_removed_in_a_run_leaves_its_cable_slack(fields):
    simulation = start(machine(**fields))
    simulation.step(60)
    simulation.remove("wheel")
    speed = simulation.measure("right.vy")
    simulation.step(24)
    assert simulation.measure("line.tension") + simulation.measure("line.end_tension") == pytest.approx(0, abs=1e-9)
    assert simulation.measure("right.vy") == pytest.approx(speed - 0.981)


def test_a_heavy_cable_whose_wheel_is_removed_falls_with_its_weights():
    simulation = start(machine(mass_per_length=0.2))
    simulation.step(60)
    simulation.remove("wheel")
    energy, speed = simulation.measure("world.energy"), simulation.measure("right.vy")
    simulation.step(24)
    assert simulation.measure("world.energy") <= energy + 1e-7
    assert simulation.measure("right.vy") == pytest.approx(speed - 0.981, abs=0.05)


def test_removing_a_peg_frees_what_was_wound_on_it():
    simulation = start(SCENES["wound round a post"])
    simulation.step(300)
    simulation.remove("post")
    assert simulation.measure("line.tension") == 0
    simulation.step(240)
    assert simulation.measure("line.length") == pytest.approx(2.85)


@pytest.mark.parametrize(
    "element", [atwood.Cable(path=[{"at": [0, 0]}, {"body": "ball"}]), atwood.Rope(a="ball", at_b=(0, 0))]
)
def test_a_line_that_is_added_in_a_run_is_taut_as_the_bodies_then_stand(element):
    simulation = start(scene_of({"ball": {"position": [0, -1], "mass": 1}}, {}))
    simulation.step(120)
    simulation.add("line", element)
    simulation = pickle.loads(pickle.dumps(simulation))
    simulation.step(120)
    assert simulation.measure("ball.y") == pytest.approx(-1 - 9.81 / 8)


def test_a_rope_takes_with_it_what_is_tied_to_it():
    bodies = {"post": {"fixed": True}, "load": {"position": [1, -1.5], "mass": 1}}
    ropes = {
        "drop": {"kind": "rope", "a": "span", "at_a": [1, -0.5], "b": "load", "links": 6},
        "span": {"kind": "rope", "a": "post", "at_b": [2, 0], "through": [[1, -0.5]], "links": 8},
    }
    simulation = start(scene_of(bodies, ropes))
    simulation.step(10)
    assert simulation.body_names == ["post", "load"] and simulation.poses().shape == (2, 3)
    assert simulation.remove("post") == ["post", "span", "drop"]
    assert simulation.measure("load.ay") == pytest.approx(-9.81, rel=1e-15)


def test_a_snap_is_logged_and_keeps_angular_momentum():
    simulation = start(machine(length=2 + 0.2 * math.pi + 0.1))
    simulation.step(48)
    for name in ("left", "right"):
        snaps = sum(impact.impulse[1] for impact in simulation.impacts(name))
        assert snaps > 0.5
        assert {(impact.source, impact.role) for impact in simulation.impacts(name)} == {("line", "tension")}
    left, right, spin = map(simulation.measure, ("left.vy", "right.vy", "wheel.spin"))
    assert 0.2 * (1.2 * right - left) + 0.02 * spin == pytest.approx(0.2 * (1 - 1.2) * 9.81 * 0.2)
    assert np.isclose(left, -right)
