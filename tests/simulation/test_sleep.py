"""What sleeps wakes when it should, and ends where it would have ended awake."""

import numpy as np
import pytest
from hypothesis import given, settings
from random_scenes import random_scene, seeds, start, step_quietly

import atwood
from atwood import Body, Drag, Force, Motion, PinMotor, Rod, Rope, Spring, Torque, Weld, World
from atwood.validation.kit import axle, ball, box, build, cable, cw, disk, ground, pool, ring

G = 9.81
MODES = pytest.mark.parametrize("mode", ["research", "sandbox"])


def run_for(simulation, seconds):
    end = simulation.time + seconds - 1e-9
    while simulation.time < end:
        step_quietly(simulation, 6)


def asleep(simulation, *names):
    return [bool(simulation.measure(f"{name}.asleep")) for name in names]


def bedroom(mode, sleep=True):
    """A stack on a table; apart from it a chain of two bobs, and a weight on a rope."""
    scene = atwood.Scene(world=World(mode=mode, sleep=sleep), parameters={"push": "0 N"})
    items = {
        "table": box(3, 0.2, -0.1j, fixed=True, friction=0.5),
        "lower": box(0.6, 0.3, 0.15j, mass=2, friction=0.5, thickness=0.1),
        "upper": box(0.4, 0.3, 0.45j, mass=1, friction=0.5, thickness=0.1),
        "first": disk(0.1, 5 + 1j, mass=1),
        "second": disk(0.1, 5, mass=1),
        "weight": disk(0.1, 8, mass=1),
        "hand": Force(a="lower", force=("push", 0)),
        "upper_rod": Rod(a="first", at_b=(5, 2)),
        "lower_rod": Rod(a="second", b="first"),
        "rope": Rope(a="weight", at_b=(8, 1), links=5),
    }
    for name, item in items.items():
        scene.add(name, item)
    simulation = atwood.Simulation(scene)
    run_for(simulation, 1)
    assert asleep(simulation, "lower", "upper", "first", "second", "weight") == [sleep] * 5
    return simulation


EDITS = {
    "the support is removed": ("upper", lambda it: it.remove("table")),
    "the body below is removed": ("upper", lambda it: it.remove("lower")),
    "a joint is removed": ("second", lambda it: it.remove("upper_rod")),
    "a rope is removed": ("weight", lambda it: it.remove("rope")),
    "a load is set": ("upper", lambda it: it.set("push", 17)),
    "a force is added": ("first", lambda it: it.add("it", Force(a="second", force=(3, 0)))),
    "a rope is pulled": ("weight", lambda it: it.add("it", Force(a="rope", at=(8, 0.5), force=(3, 0)))),
    "a torque is added": ("second", lambda it: it.add("it", Torque(a="second", torque=0.01))),
    "a spring is added": (
        "upper",
        lambda it: it.add("it", Spring(a="upper", at_b=(0, 2), stiffness=20, rest_length=0)),
    ),
    "a motor is added": ("first", lambda it: it.add("it", axle("first", 5 + 1j, motor=PinMotor(speed=1)))),
    "a pool is added": ("upper", lambda it: it.add("it", pool(2, 1).model_copy(update={"surface": 2}))),
    "a body is dropped": ("first", lambda it: it.add("it", ball(0.1, 4.5, mass=1, velocity=(4, 0.3)))),
    "a driven body comes": (
        "upper",
        lambda it: it.add("it", box(0.2, 0.2, -0.5 + 0.15j, motion=Motion(x="1 m/s * (t - 1 s)"))),
    ),
    "it is cut aslant": ("upper", lambda it: it.slice("upper", (-0.2, 0.32), (0.2, 0.56))),
}


@MODES
@pytest.mark.parametrize("edit", EDITS)
def test_after_an_edit_it_moves_as_if_it_had_been_awake(mode, edit):
    (name, change), moves = EDITS[edit], []
    for sleep in (True, False):
        simulation = bedroom(mode, sleep)
        change(simulation)
        row = simulation.body_names.index(name)
        before = simulation.poses()[row]
        run_for(simulation, 0.4)
        moves.append(simulation.poses()[row] - before)
    assert abs(moves[1]).max() > 0.01
    assert moves[0] == pytest.approx(moves[1], abs=1e-7)


@pytest.mark.parametrize(
    ("part", "name", "fields", "moved"),
    [
        ("world", None, {"gravity": [9, -9.81]}, "block"),
        ("bodies", "block", {"friction": 0.1}, "block"),
        ("elements", "spring", {"stiffness": 50}, "weight"),
        ("materials", "felt", {"friction": 0.01}, "block"),
        ("state", "block", {"velocity": [1, 0]}, "block"),
        ("state", "block", {"centre": [0, 1]}, "block"),
    ],
)
def test_an_edit_of_the_saved_file_wakes_it(tmp_path, part, name, fields, moved):
    scene = build(
        World(sleep=True, gravity=(3, -G)),
        {"felt": atwood.Material(friction=0.5)},
        floor=ground(material="felt"),
        block=box(0.6, 0.3, 0.15j, mass=2, friction=0.5),
        weight=Body(mass=1, position=(3, 2)),
        guide=atwood.Slider(a="weight", axis=(0, 1)),
        spring=Spring(a="weight", at_b=(3, 3), stiffness=10 * G, rest_length=0.9),
    )
    simulation = atwood.Simulation(scene)
    run_for(simulation, 1)
    assert asleep(simulation, "block", "weight") == [True, True]
    simulation.save(tmp_path / "later.json")
    data = atwood.load(tmp_path / "later.json").to_dict()
    holder = data["state"]["bodies"] if part == "state" else data[part]
    (holder[name] if name else holder).update(fields)
    resumed = start(data)
    row, before = resumed.body_names.index(moved), resumed.poses()
    run_for(resumed, 0.3)
    assert abs(resumed.poses() - before)[row].max() > 0.01


@MODES
def test_a_touch_wakes_one_island_alone_and_it_sleeps_again(mode):
    simulation = bedroom(mode)
    simulation.add("stone", box(0.2, 0.2, 3j, mass=1, friction=0.5))
    run_for(simulation, 0.6)
    assert asleep(simulation, "lower", "upper", "first", "second", "weight") == [True] * 5
    run_for(simulation, 0.2)
    assert asleep(simulation, "lower", "upper", "first", "second", "weight") == [False] * 2 + [True] * 3
    run_for(simulation, 1)
    still = simulation.poses()
    run_for(simulation, 1)
    assert asleep(simulation, "lower", "upper", "stone") == [True] * 3
    assert np.array_equal(simulation.poses(), still)
    forces = [simulation.measure(each) for each in ("table.normal_force", "upper_rod.tension", "rope.tension")]
    assert forces == pytest.approx([4 * G, 2 * G, G], rel=1e-7)


@MODES
def test_what_is_driven_or_loaded_never_sleeps(mode):
    scene = build(
        World(mode=mode, sleep=True),
        floor=ground(friction=0.5),
        idle=box(0.4, 0.2, 0.1j, mass=1, friction=0.5),
        leant_on=box(0.4, 0.2, 1 + 0.1j, mass=1, friction=0.5),
        hand=Force(a="leant_on", force=(1, 0)),
        wheel=disk(0.2, 2 + 1j, mass=1),
        motor=axle("wheel", 2 + 1j, motor=PinMotor(speed=1e-9)),
        lift=box(1, 0.2, 4 + 1j, motion=Motion(y="1e-9 m/s * t")),
        rider=box(0.4, 0.2, 4 + 1.2j, mass=1),
    )
    simulation = atwood.Simulation(scene)
    run_for(simulation, 2)
    assert asleep(simulation, "idle", "leant_on", "wheel", "lift", "rider") == [True] + [False] * 4


def test_a_float_and_a_ring_s_load_sleep_until_the_pool_and_the_ring_go():
    raft, hoop = box(1, 0.2, 0, density=500, thickness=1), ring(1, 0.9, 5, fixed=True)
    scene = build(World(sleep=True), raft=raft, water=pool(2, 2), hoop=hoop, disk=disk(0.2, 5 - 0.5j, mass=1))
    simulation = atwood.Simulation(scene)
    run_for(simulation, 1)
    assert asleep(simulation, "raft", "disk") == [True, True]
    assert simulation.measure("raft.buoyancy") == pytest.approx(100 * G)
    simulation.remove("water")
    simulation.remove("hoop")
    simulation.step(24)
    assert [simulation.measure(f"{name}.vy") for name in ("raft", "disk")] == pytest.approx([-0.1 * G] * 2)


SLOW = {
    "a poor balance": {"it": disk(0.1, 1e-10 + 1j, mass=1), "rod": Rod(a="it", at_b=(0, 0))},
    "a slope of a millionth": {"it": box(0.4, 0.2, 0.1j, mass=1, angle=1e-6), "floor": ground(1e-6)},
    "a slow wind": {"it": box(0.4, 0.2, 0.1j, mass=1), "floor": ground(), "air": Drag(a="it", linear=1e-4)},
    "a nearly even machine": {
        "it": Body(mass=1.000001, position=(-0.2, -1)),
        "other": Body(mass=1, position=(0.2, -1)),
        "wheel": disk(0.2, 0, fixed=True),
        "line": cable("it", cw("wheel"), "other"),
    },
    "a load that comes from a measure": {
        "it": box(0.4, 0.2, 0.1j, mass=1),
        "floor": ground(),
        "far": disk(0.1, 9 + 99j, mass=1),
        "hand": Force(a="it", force=("far.vy < -20 m/s ? 1 N : 0", 0)),
    },
    "a weld that breaks elsewhere": {
        "it": box(0.4, 0.2, 0.2j, mass=1),
        "shelf": box(2, 0.2, 0, mass=1),
        "weld": Weld(a="shelf", at=(0, 0), break_force=30),
        "hand": Force(a="shelf", force=(0, "t > 2 s ? -20 N : 0")),
    },
}


@MODES
@pytest.mark.parametrize("case", SLOW)
def test_what_starts_slowly_is_not_put_to_sleep(mode, case):
    ends = []
    for sleep in (True, False):
        simulation = atwood.Simulation(build(World(mode=mode, sleep=sleep, wind=(0.1, 0)), **SLOW[case]))
        before = simulation.poses()[0]
        run_for(simulation, 7)
        ends.append(simulation.poses()[0] - before)
    assert abs(ends[1]).max() > 1e-5
    assert ends[0] == pytest.approx(ends[1], rel=1e-6, abs=1e-9)


@MODES
def test_sleep_does_not_change_where_a_heap_ends(mode):
    ends = []
    for sleep in (True, False):
        scene = build(World(mode=mode, sleep=sleep), floor=ground(friction=0.6))
        for i in range(6):
            scene.add(f"b{i}", box(0.6, 0.3, (0.05 + 0.4j) * (i % 3) + 2 * (i // 3) + 0.3j, mass=1, friction=0.6))
        scene.add("late", box(0.3, 0.3, 0.1 + 40j, mass=0.2, friction=0.6, angle=0.2))
        simulation = atwood.Simulation(scene)
        run_for(simulation, 2.5)
        assert asleep(simulation, "b0", "b3") == [sleep] * 2
        run_for(simulation, 4)
        ends.append(simulation.poses())
    assert ends[0] == pytest.approx(ends[1], abs=1e-6)


@settings(max_examples=5)
@given(seeds)
def test_sleep_does_not_change_a_random_scene(seed):
    scene, ends = random_scene(seed, count=3, joints=1), []
    for body in scene["bodies"].values():
        body |= {"restitution": 0, "friction": 0.8, "rolling_resistance": 0.2}
    scene["bodies"]["floor"]["angle"] = 0  # down a slope some tumble for ever, which magnifies even round-off
    for sleep in (True, False):
        simulation = start(scene | {"world": {"sleep": sleep}})
        run_for(simulation, 6)
        ends.append(simulation.poses())
    assert ends[0] == pytest.approx(ends[1], abs=1e-6)
