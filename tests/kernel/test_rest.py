"""Structures that must stand still, or come to rest, in both modes and at cruel ratios of mass."""

import cmath
import math

import numpy as np
import pytest
from random_scenes import step_quietly

import atwood
from atwood import Pin, PinMotor, Rod, Slider, Weld, World
from atwood.validation.kit import axle, bar, box, build, cable, capsule, disk, ground, particle, polygon, ring, xy

G = 9.81
ROUGH = {"friction": 0.6}
FLOOR = {"floor": ground(**ROUGH)}
STEPS = {"research": 240, "sandbox": 60}  # in a second
MODES = pytest.mark.parametrize("mode", STEPS)


def awake(mode, items):
    return atwood.Simulation(build(World(mode=mode, sleep=False), **items))


def stack(*masses, base=0.0):
    return {f"box{i}": box(0.6, 0.3, 1j * (base + 0.3 * i + 0.15), mass=m, **ROUGH) for i, m in enumerate(masses)}


def cart(mass, wheel):
    items = {"bed": box(1.6, 0.1, 0.35j, mass=mass, **ROUGH)}
    for name, at in (("rear", -0.6 + 0.15j), ("front", 0.6 + 0.15j)):
        items |= {name: disk(0.15, at, mass=wheel, **ROUGH), f"{name}_axle": axle(name, at, b="bed")}
    return items


def pyramid(rows):
    places = [complex(0.52 * (i + row / 2), 0.3 * row + 0.15) for row in range(rows) for i in range(rows - row)]
    return {f"brick{i}": box(0.5, 0.3, place, mass=1, **ROUGH) for i, place in enumerate(places)}


COLUMNS = {
    f"drum{i}_{j}": box(0.3, 0.4, complex(i, 0.4 * j + 0.2), mass=1, **ROUGH) for i in range(6) for j in range(5)
}
STANDING = {
    "900 kg on 1 kg": stack(1, 900),
    "3000 kg on 1 kg": stack(1, 3000),
    "1 kg between 500 kg and 50 kg": stack(500, 1, 50),
    "a loaded cart": cart(2, 0.5) | stack(500, base=0.4),
    "a tonne on wheels of a gram": cart(1000, 0.001),
    "a stack on a cart": cart(2, 0.2) | stack(1, 900, 100, base=0.4),
    "a slab on columns": COLUMNS | {"slab": box(6, 0.3, 2.5 + 2.15j, mass=2000, **ROUGH)},
    "a block on a pyramid": pyramid(8) | {"block": box(0.5, 0.5, 1.82 + 2.65j, mass=1000, **ROUGH)},
    "a pinned wheel under a box": {"wheel": disk(0.2, 0.2j, mass=1, **ROUGH), "pin": axle("wheel", 0.2j)}
    | stack(50, base=0.4),
    "a bob against a wall": {
        "bob": disk(0.2, 0.2 + 1j, mass=40),
        "rod": Rod(a="bob", at_b=(0, 2)),
        "wall": ground(-math.pi / 2),
    },
    "a ring in a ring": {"outer": ring(1, 0.9, 1j, mass=2, **ROUGH), "inner": ring(0.3, 0.2, 0.4j, mass=9, **ROUGH)},
    "a tonne on a truss of 50 g joints": {
        "left": particle(1 + 2j, mass=0.05),
        "right": particle(2 + 2j, mass=0.05),
        "load": particle(1.5 + 1j, mass=1000),
        "top": Rod(a="left", b="right"),
        **{f"{end}_hanger": Rod(a="load", b=end) for end in ("left", "right")},
        **{f"{end}_strut": Rod(a=end, at_b=(x, 1)) for end, x in (("left", 0), ("right", 3))},
        "tie": Rod(a="load", at_b=(0, 1)),
    },
    "a load on a fixed body": {"post": box(1, 1, 2j, fixed=True), "push": atwood.Force(a="post", force=(1e6, 0))},
}


@MODES
@pytest.mark.parametrize("case", STANDING)
def test_it_stands_still(mode, case):
    simulation = awake(mode, STANDING[case] | FLOOR)
    before = simulation.poses()
    simulation.step(2 * STEPS[mode])
    assert simulation.poses() == pytest.approx(before, abs=1e-9)


@MODES
@pytest.mark.parametrize("joint", [Pin, Weld])
@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_dropped_frame_of_bars_comes_to_rest_in_one_piece(mode, joint, restitution):
    corners, items = [1.2j + cmath.rect(0.6, 0.3 + math.tau * i / 3) for i in range(3)], dict(FLOOR)
    for i in range(3):
        start, end = corners[i - 1], corners[i]
        fields = {"angle": cmath.phase(end - start), "mass": 1, "restitution": restitution} | ROUGH
        items[f"bar{i}"] = box(abs(end - start), 0.05, (start + end) / 2, **fields)
        items[f"joint{i}"] = joint(a=f"bar{i}", b=f"bar{(i + 1) % 3}", at=xy(end))
    simulation = awake(mode, items)
    step_quietly(simulation, 5 * STEPS[mode])
    assert max(simulation.measure(f"bar{i}.speed") for i in range(3)) < 1e-8
    assert max(simulation.measure(f"joint{i}.gap") for i in range(3)) < 1e-9
    assert simulation.measure("floor.normal_force") == pytest.approx(3 * G, rel=1e-8)


def test_a_slider_keeps_to_its_slanting_rail_and_rests_on_its_stop():
    simulation = awake(
        "research", {"it": box(0.3, 0.2, 0, mass=3), "rail": Slider(a="it", axis=(4, 3), limits=(-1, 1))}
    )
    simulation.step(120)
    assert simulation.poses()[0] == pytest.approx(-0.6 * G * 0.5**2 / 2 * np.array([0.8, 0.6, 0]), abs=1e-9)
    simulation.step(600)
    assert simulation.poses()[0] == pytest.approx([-0.8, -0.6, 0], abs=1e-9)


def test_a_heavy_load_swings_on_when_its_light_trolley_hits_the_stop():
    items = {
        "trolley": box(0.3, 0.2, 0, mass=0.1, velocity=(2, 0)),
        "load": particle(-1j, mass=500, velocity=(2, 0)),
        "rail": Slider(a="trolley", axis=(1, 0), limits=(-1, 1)),
        "rod": Rod(a="load", b="trolley"),
    }
    run = atwood.simulate(build(**items), 1.3, 0.001, ["trolley.x", "load.y", "rod.length"])
    assert run["trolley.x"].max() == pytest.approx(1, abs=1e-9)
    assert run["rod.length"] == pytest.approx(1, abs=1e-9)
    assert run["load.y"].max() + 1 == pytest.approx(2**2 / (2 * G), rel=1e-5)


@pytest.mark.parametrize("driven", [True, False])
def test_a_wheel_of_many_welded_parts_turns_as_one(driven):
    items, places = {"hub": disk(0.1, 0, mass=1, spin=2)}, [cmath.rect(1, math.tau * i / 42) for i in range(42)]
    for i, at in enumerate(places):
        items[f"part{i}"] = box(0.05, 0.05, at, mass=0.2, spin=2, velocity=xy(2j * at))
        items[f"weld{i}"] = Weld(a=f"part{i}", b=f"part{i - 1}" if i % 7 else "hub", at=xy(at))
    simulation = awake("research", items | ({"motor": axle("hub", 0, motor=PinMotor(speed=2))} if driven else {}))
    simulation.step(240)
    x, y, angle = simulation.poses().T
    hub = complex(x[0], y[0])
    assert hub == pytest.approx(0 if driven else -0.5j * G, abs=1e-9)
    assert angle == pytest.approx(2, rel=1e-9 if driven else (2 / 1200) ** 2)
    assert x[1:] + 1j * y[1:] - hub == pytest.approx(np.array(places) * cmath.rect(1, angle[0]), abs=1e-9)


@pytest.mark.parametrize(("links", "bob"), [(3, 1000), (120, 0.1)])
def test_a_swinging_chain_keeps_its_pins_closed_and_its_energy(links, bob):
    link = cmath.rect(3 / links, -1.2)
    items = {"bob": particle(links * link, mass=bob), "hook": Pin(a="bob", b=f"link{links - 1}", at=xy(links * link))}
    for i in range(links):
        items[f"link{i}"] = bar(i * link, (i + 1) * link, 0.1, collides=False)
        items[f"pin{i}"] = Pin(a=f"link{i}", b=f"link{i - 1}" if i else None, at=xy(i * link))
    run = atwood.simulate(build(**items), 0.8, 0.1, ["world.energy", *(f"pin{i}.gap" for i in range(links))])
    assert max(run[f"pin{i}.gap"].max() for i in range(links)) < 1e-9
    assert np.ptp(run["world.energy"]) < 1e-5 * (bob + 0.05 * links) * G * 3 * (1 - math.sin(1.2))


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@pytest.mark.parametrize("x", [0, 0.3])
@pytest.mark.parametrize("shape", ["disk", "box", "capsule", "triangle"])
def test_what_is_dropped_into_a_slack_cable_stays_in_it(shape, x):
    body = {
        "disk": disk(0.2, x + 0.4j, mass=2),
        "box": box(0.4, 0.3, x + 0.4j, mass=2, angle=0.2),
        "capsule": capsule(0.3, 0.1, x + 0.4j, mass=2, angle=0.2),
        "triangle": polygon(-0.2j, 0.2 + 0.1j, -0.2 + 0.1j, position=(x, 0.4), mass=2),
    }[shape]
    run = atwood.simulate(build(it=body, line=cable(-1, 1, length=2.6, wraps=True)), 2, 0.05, ["it.y", "line.length"])
    assert -math.sqrt(1.3**2 - 1) < run["it.y"].min() < -0.3  # no point of the cable can be deeper
    assert run["line.length"].max() == pytest.approx(2.6, rel=1e-9)
