"""Pieces that meet to within a hair are one surface, and what is a hair off its support starts on it."""

import cmath
import math
import warnings

import numpy as np
import pytest
from random_scenes import xy

import atwood
from atwood import (
    Body,
    Box,
    Cable,
    Capsule,
    Circle,
    Compound,
    Motion,
    Pin,
    Plane,
    Polygon,
    Scene,
    Simulation,
    Weld,
    World,
)

G = 9.81


def typed(point, scale=1):
    """To four decimals, in a drawing that is then scaled."""
    return round(point.real, 4) * scale, round(point.imag, 4) * scale


def ramp(rng, turn, scale, kind="box", length=6, **surface):
    """Tiles of random lengths and depths, whose tops run from 0 along `turn`."""
    scene, low = Scene(), -0.5
    while low < length:
        width, depth = rng.uniform(0.15, 1.5), rng.uniform(0.05, 0.3)
        if kind == "polygon":
            corners = (low, low - 1j * depth, low + width - 1j * depth, low + width)
            pose = {"shape": Polygon(vertices=[typed(corner * turn, scale) for corner in corners])}
        else:
            lap, middle = 0.1 * (kind == "lapped"), (low + width / 2 - 0.5j * depth) * turn
            shape = Box(width=(width + lap) * scale, height=depth * scale)
            pose = {"shape": shape, "position": typed(middle, scale), "angle": cmath.phase(turn)}
        scene.add(f"tile{len(scene.bodies)}", Body(fixed=True, **pose, **surface))
        low += width
    return scene


RIDERS = {
    "box": lambda size: Box(width=3 * size, height=2 * size),
    "disk": lambda size: Circle(radius=size),
    "capsule": lambda size: Capsule(length=4 * size, radius=size),
}


@pytest.mark.parametrize("kind", ["box", "lapped", "polygon"])
@pytest.mark.parametrize("rider", RIDERS)
@pytest.mark.parametrize("seed", range(3))
def test_a_typed_ramp_is_one_slope(kind, rider, seed):
    rng = np.random.default_rng([seed, len(kind), len(rider)])
    slope, scale, size = rng.uniform(0.2, 0.5), [1, 0.02, 1][seed], rng.uniform(0.04, 0.1)
    turn = cmath.rect(1, -slope)
    scene = ramp(rng, turn, scale, kind, friction=0.18)
    start = {"position": typed(1j * size * turn, scale), "angle": -slope}
    scene.add("it", Body(shape=RIDERS[rider](size * scale), mass=1, friction=0.18, restitution=0.5, **start))
    rolls = 2 / 3 * math.sin(slope)
    gain = G * (rolls if rider == "disk" and slope < math.atan(0.54) else math.sin(slope) - 0.18 * math.cos(slope))
    run = atwood.simulate(scene, until=math.sqrt(2 * 5 * scale / gain), measure=["it.speed", "it.normal_force"])
    precision = 1e-3 if kind == "polygon" else 1e-7  # there the slope itself is typed
    assert run["it.speed"] == pytest.approx(gain * run["t"], rel=precision, abs=1e-9)
    assert run["it.normal_force"] == pytest.approx(G * math.cos(slope), rel=precision)


@pytest.mark.parametrize("short", [-1e-6, 0, 1e-9, 1e-7, 1e-6, 2e-5])
@pytest.mark.parametrize("velocity", [7 - 0.1j, -3 - 2j, 0.2 - 5j])
@pytest.mark.parametrize("shape", [Circle(radius=0.6), Polygon(vertices=[(0, -0.6), (0.2, 0.3), (-0.2, 0.3)])])
def test_a_bounce_beside_a_seam_is_a_mirror_image(short, velocity, shape):
    scene = Scene(world=World(gravity=(0, 0)))
    scene.add("left", Body(shape=Box(width=4, height=1), position=(-2, -0.5), fixed=True))
    scene.add("right", Body(shape=Box(width=3, height=0.4), position=(1.5, -0.2), fixed=True))
    start = 0.6j - short - 0.1003 * velocity
    scene.add("it", Body(shape=shape, position=xy(start), velocity=xy(velocity), mass=1, inertia=1e12, restitution=1))
    run = atwood.simulate(scene, until=0.2, every=0.2, measure=["it.vx", "it.vy"])
    assert (run["it.vx"][-1], run["it.vy"][-1]) == pytest.approx(xy(velocity.conjugate()), rel=1e-8)


@pytest.mark.parametrize("short", [0, 1e-7, 1e-6, 2e-5])
@pytest.mark.parametrize("velocity", [7 - 0.1j, -3 - 2j])
def test_so_is_one_on_a_tray_that_is_free_to_move(short, velocity):
    tiles = [
        {"shape": Box(width=4, height=1), "position": (-2, -0.5)},
        {"shape": Box(width=3, height=0.4), "position": (1.5, -0.2)},
    ]
    scene = Scene(world=World(gravity=(0, 0)))
    scene.add("tray", Body(shape=Compound(pieces=tiles), mass=3, inertia=1e12))
    start = 0.6j - short - 0.1003 * velocity
    scene.add("it", Body(shape=Circle(radius=0.6), position=xy(start), velocity=xy(velocity), mass=1, restitution=1))
    run = atwood.simulate(scene, until=0.2, every=0.2, measure=["it.vx", "it.vy"])
    assert (run["it.vx"][-1], run["it.vy"][-1]) == pytest.approx((velocity.real, -velocity.imag / 2), rel=1e-8)


@pytest.mark.parametrize("width", [0.015, 0.03, 0.06])
def test_a_typed_ramp_of_small_tiles_is_one_slope_too(width):
    scene, turn = Scene(), cmath.rect(1, -0.4)
    for i in range(40):
        place = {"position": typed(((i - 2) * width - 0.5j * width) * turn), "angle": -0.4}
        scene.add(f"tile{i}", Body(shape=Box(width=width, height=width), fixed=True, **place))
    scene.add("it", Body(shape=Box(width=0.04, height=0.03), position=typed(0.015j * turn), angle=-0.4, mass=1))
    run = atwood.simulate(scene, until=math.sqrt(15 * width), measure="it.speed")
    assert run["it.speed"] == pytest.approx(G * math.sin(0.4) * run["t"], rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("nature", ["welded", "driven"])
@pytest.mark.parametrize(("width", "slope"), [(0.04, 0.5), (0.4, 0.3), (3, 0.7)])
def test_so_is_one_whose_tiles_move_as_one(nature, width, slope):
    """They are carried along steadily: each by the same formula, or welded in a row to a crane."""
    scene, turn, motion = Scene(), cmath.rect(1, -slope), Motion(x="0.1 m/s * t")
    scene.add("tile0", Body(position=(0, -1), motion=motion))
    for i in range(1, 9):
        place = {"position": typed((i - 1 - 0.25j) * width * turn), "angle": -slope}
        held = {"motion": motion} if nature == "driven" else {"mass": 5, "velocity": (0.1, 0)}
        scene.add(f"tile{i}", Body(shape=Box(width=width, height=width / 2), **place, **held))
        if nature == "welded":
            scene.add(f"weld{i}", Weld(a=f"tile{i}", b=f"tile{i - 1}", at=place["position"]))
    place = {"position": typed(0.25j * width * turn), "angle": -slope, "velocity": (0.1, 0)}
    scene.add("it", Body(shape=Box(width=0.8 * width, height=width / 2), mass=1, **place))
    run = atwood.simulate(scene, until=math.sqrt(12 * width / G / math.sin(slope)), measure="it.vy")
    assert run["it.vy"] == pytest.approx(-G * math.sin(slope) ** 2 * run["t"], rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("degrees", [2, 17, 38, 61])
@pytest.mark.parametrize("floor", ["plane", "slab", "tile"])
@pytest.mark.parametrize("uphill", [False, True])
def test_a_typed_ramp_meets_its_floor_without_a_lip(degrees, floor, uphill):
    """A bead of a triangle, which cannot turn, loses only the part of its velocity that is across the new face."""
    turn = cmath.rect(1, math.radians(degrees))
    scene, foot = Scene(world=World(gravity=(0, 0))), 0.31234567 + 0.00004j
    pose = {"position": typed(foot + (1 - 0.1j) * turn), "angle": cmath.phase(turn)}
    scene.add("ramp", Body(shape=Box(width=2, height=0.2), fixed=True, **pose))
    slab = {"shape": Box(width=4, height=0.3), "position": typed(foot.real - 2 * (floor == "tile") - 0.15j)}
    scene.add("floor", Body(fixed=True, **({"shape": Plane()} if floor == "plane" else slab)))
    tip, way = (-0.1, 1) if uphill else (complex(*pose["position"]) + (0.1j - 0.6) * turn, -turn)
    bead = Polygon(vertices=[(0, 0), (0.01, 0.05), (-0.01, 0.05)])
    scene.add("it", Body(shape=bead, position=xy(tip), velocity=xy(complex(way)), mass=1, inertia=1e12))
    run = atwood.simulate(scene, until=1, every=1, measure=["it.vx", "it.vy"])
    after = turn.real * (turn if uphill else -1)
    assert (run["it.vx"][-1], run["it.vy"][-1]) == pytest.approx(xy(complex(after)), abs=1e-4)


@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_a_real_step_is_still_a_step(scale):
    scene = Scene()
    for name, centre in (("low", -0.1j), ("high", 1 - 0.097j)):
        scene.add(name, Body(shape=Box(width=scale, height=0.2 * scale), position=xy(centre * scale), fixed=True))
    shape, speed = Box(width=0.3 * scale, height=0.05 * scale), 0.3 * math.sqrt(scale)
    scene.add("it", Body(shape=shape, position=(0.3 * scale, 0.025 * scale), velocity=(speed, 0), mass=1))
    run = atwood.simulate(scene, until=math.sqrt(scale), measure="it.x")
    assert run["it.x"].max() == pytest.approx(0.35 * scale, rel=1e-2)


def test_each_tile_bears_its_own_load_and_keeps_its_own_friction():
    scene, frictions = Scene(), [0.1, 0.4, 0.025]
    for i, friction in enumerate(frictions):
        pose = {"position": (0.7 * i + 0.35, -0.05 + 6e-5 * (i % 2)), "fixed": True}
        scene.add(f"tile{i}", Body(shape=Box(width=0.7, height=0.1), friction=friction, **pose))
    puck = {"shape": Circle(radius=0.05), "position": (0.1, 0.0501), "mass": 2, "inertia": 1e12}
    scene.add("puck", Body(velocity=(3, 0), friction=0.1, **puck))
    sim, square, time = Simulation(scene), 3**2, 0
    for i, (friction, length) in enumerate(zip(frictions, (0.6, 0.7, 0.7), strict=True)):
        slowing = math.sqrt(0.1 * friction) * G
        (contact,) = sim.contacts()
        assert (contact.a, contact.normal_force) == (f"tile{i}", pytest.approx(2 * G))
        before, square = square, square - 2 * slowing * length
        time += (math.sqrt(before) - math.sqrt(square)) / slowing
        sim.stop_at(time)
        assert sim.measure("puck.vx") == pytest.approx(math.sqrt(square), rel=1e-5)
        sim.stop_at(time + 0.01)


def test_a_tile_that_a_ball_passes_through_hides_no_corner():
    scene = Scene.from_dict({"format": 1, "pairs": [{"a": "ball", "b": "sham", "collides": False}], "bodies": {
        "real": {"shape": {"kind": "box", "width": 1, "height": 1}, "position": [-0.5, -0.5], "fixed": True},
        "sham": {"shape": {"kind": "box", "width": 1, "height": 1}, "position": [0.5, -0.5], "fixed": True},
        "ball": {"shape": {"kind": "circle", "radius": 0.5}, "position": [0.3, 1], "velocity": [0, -1], "mass": 1},
    }, "world": {"gravity": [0, 0]}})  # fmt: skip
    assert atwood.simulate(scene, until=1, measure="ball.vx")["ball.vx"][-1] == pytest.approx(0.6 * 0.8)


@pytest.mark.parametrize("seed", range(4))
def test_a_typed_stack_starts_at_rest_on_a_slope_that_only_static_friction_holds(seed):
    rng, turn = np.random.default_rng(seed), cmath.rect(1, -0.3)
    rough = {"friction": 0.35, "kinetic_friction": 0.1, "restitution": 0.8}
    scene = ramp(rng, turn, 1, length=1, **rough)
    for i in range(3):
        pose = {"position": typed((0.4 + 0.06j * (i + 0.5)) * turn), "angle": round(-0.3 + rng.normal() * 1e-4, 4)}
        scene.add(f"b{i}", Body(shape=Box(width=0.5 - 0.1 * i, height=0.06), mass=1, **pose, **rough))
    run = atwood.simulate(scene, until=0.2, measure=["b2.speed", "b2.normal_force"])
    assert run["b2.speed"] == pytest.approx(0, abs=1e-9)
    assert run["b2.normal_force"] == pytest.approx(G * turn.real)


def test_a_typed_cart_on_a_cable_keeps_its_axles_and_its_tension():
    turn, scene = cmath.rect(1, 0.6), Scene()
    scene.add("slope", Body(shape=Plane(), angle=0.6))
    scene.add("cart", Body(shape=Box(width=0.5, height=0.05), position=typed(0.08j * turn), angle=0.6, mass=3))
    for name, along in (("front", 0.2), ("back", -0.2)):
        axle = typed((along + 0.08j) * turn)
        scene.add(name, Body(shape=Circle(radius=0.08), position=axle, mass=0.5))
        scene.add(f"{name}_axle", Pin(a=name, b="cart", at=axle))
    scene.add("line", Cable(path=[{"body": "cart", "at": typed(0.08j * turn)}, {"at": typed((1 + 0.08j) * turn)}]))
    run = atwood.simulate(scene, until=0.2, measure=["line.tension", "front_axle.gap", "cart.speed"])
    assert run["line.tension"] == pytest.approx(4 * G * turn.imag, rel=1e-3)
    assert run["front_axle.gap"] == pytest.approx(0, abs=1e-12)
    assert run["cart.speed"] == pytest.approx(0, abs=1e-9)


def test_gaps_that_bear_nothing_stay_as_drawn():
    """One ball is a hair from a wall, one is falling onto the floor, and one hangs from a pin just above it."""
    scene, places = Scene(), {"beside": (0.1001, 0.1), "falling": (1, 0.1001), "pinned": (2, 0.1001)}
    scene.add("floor", Body(shape=Plane()))
    scene.add("wall", Body(shape=Plane(), angle=-math.pi / 2))
    for name, place in places.items():
        scene.add(name, Body(shape=Circle(radius=0.1), position=place, velocity=(0, -(name == "falling")), mass=1))
    scene.add("pin", Pin(a="pinned", at=(2, 0.15)))
    assert Simulation(scene).poses()[2:, :2] == pytest.approx(np.array(list(places.values())), abs=1e-12)


@pytest.mark.parametrize("rider", RIDERS)
@pytest.mark.parametrize(("size", "depth"), [(0.002, 1e-4), (0.005, 4e-4), (0.05, 5e-4), (0.05, 0.01), (3, 0.2)])
def test_what_is_drawn_sunk_into_tiles_slides_over_their_seams(rider, size, depth):
    scene, speed = Scene(), math.sqrt(20 * size * G)
    for i in range(6):
        scene.add(
            f"tile{i}", Body(shape=Box(width=9 * size, height=size), position=(9 * i * size, -size / 2), fixed=True)
        )
    scene.add("it", Body(shape=RIDERS[rider](size), position=(0, size - depth), velocity=(speed, 0), mass=1))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*sink no deeper")
        run = atwood.simulate(scene, until=40 * size / speed, measure=["it.vx", "it.y", "it.normal_force"])
    assert run["it.vx"] == pytest.approx(speed, rel=1e-7)
    assert run["it.y"] == pytest.approx(size - depth * (depth > 2e-4), rel=1e-6)
    assert run["it.normal_force"] == pytest.approx(G)
