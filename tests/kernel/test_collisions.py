"""What must touch does, and nothing else."""

import cmath
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_scenes import random_scene, random_shape, seeds, start, step_quietly, xy
from scipy.spatial import ConvexHull

import atwood
from atwood import Body, Box, Circle, Pin, Plane, Polygon, Scene, Simulation, Weld, World


def corners(shape, pose):
    """Of a shape at a pose, with the radius by which it reaches beyond them."""
    radius = shape.get("radius", shape.get("rounding", 0.0))
    if shape["kind"] in ("circle", "ring"):
        local = np.zeros(1)
    elif shape["kind"] == "capsule":
        local = np.array([-0.5, 0.5]) * shape["length"]
    elif shape["kind"] == "box":
        width, height = shape["width"] - 2 * radius, shape["height"] - 2 * radius
        local = np.array([complex(x * width, y * height) / 2 for x in (-1, 1) for y in (-1, 1)])
    else:
        local = np.array([complex(*vertex) for vertex in shape["vertices"]])
        areas = (local.conj() * np.roll(local, -1)).imag
        local -= (areas * (local + np.roll(local, -1))).sum() / (3 * areas.sum())
    return complex(*pose[:2]) + local * cmath.rect(1, pose[2]), radius


def depth(a, b):
    """How far two shapes overlap, from the hull of their Minkowski difference."""
    points, radius = (a[0][:, None] - b[0]).ravel(), a[1] + b[1]
    if len(points) == 1:
        return radius - abs(points[0])
    if len(points) == 2:
        return radius - distance_to_edges(*points)
    hull = ConvexHull(np.column_stack([points.real, points.imag]))
    if hull.equations[:, 2].max() <= 0:
        return radius - hull.equations[:, 2].max()
    return radius - distance_to_edges(*points[hull.simplices.T])


def distance_to_edges(p, q):
    return abs(p + np.clip((-p / (q - p)).real, 0, 1) * (q - p)).min()


@settings(max_examples=25)
@given(seeds)
def test_shapes_never_sink_into_each_other(seed):
    scene = random_scene(seed, count=5, joints=0)
    simulation = start(scene)
    shapes = [body["shape"] for body in scene["bodies"].values()][:5]
    for _ in range(30):
        step_quietly(simulation, 9)
        placed = [corners(shape, pose) for shape, pose in zip(shapes, simulation.poses(), strict=False)]
        assert max(depth(placed[i], placed[j]) for i in range(5) for j in range(i)) < 1e-7


@settings(max_examples=10)
@given(seeds)
def test_the_broad_phase_misses_no_pair(seed):
    rng = np.random.default_rng(seed)
    centres, radii = rng.uniform(0, 12, (300, 2)) * [1, 0.3], 10 ** rng.uniform(-2, -0.5, 300)
    scene = Scene(world=World(gravity=(0, 0)))
    for index, (centre, radius) in enumerate(zip(centres, radii, strict=True)):
        scene.add(str(index), Body(shape=Circle(radius=radius), position=tuple(centre), mass=1))
    with pytest.warns(atwood.AccuracyWarning, match="overlap"):
        found = {(int(contact.a), int(contact.b)) for contact in Simulation(scene).contacts()}
    overlapping = np.linalg.norm(centres[:, None] - centres, axis=2) < radii[:, None] + radii
    assert found == {(a, b) for a, b in np.argwhere(overlapping) if a < b}


@settings(max_examples=60)
@given(seeds, st.floats(1, 3.5))
def test_nothing_passes_through_a_thin_wall(seed, digits):
    rng, speed = np.random.default_rng(seed), 10**digits
    wall = {"shape": {"kind": "box", "width": 1e-4, "height": 1e4}, "position": [2, 0], "fixed": True}
    shot = {"shape": random_shape(rng), "mass": 1, "spin": rng.uniform(-200, 200), "restitution": rng.uniform(0, 1)}
    shot["velocity"] = xy(cmath.rect(speed, rng.uniform(-1, 1)))
    simulation = start({"format": 1, "world": {"gravity": [0, 0]}, "bodies": {"wall": wall, "shot": shot}})
    simulation.step(math.ceil(240 * 5 / speed))
    assert simulation.impacts("wall")
    assert simulation.measure("shot.x") < 2


def test_a_ball_struck_hard_meets_what_was_out_of_its_reach():
    scene = Scene(world=World(gravity=(0, 0)))
    scene.add("hammer", Body(shape=Circle(radius=0.01), position=(-1, 0), velocity=(900, 0), mass=1, restitution=1))
    scene.add("ball", Body(shape=Circle(radius=0.01), mass=1, restitution=1))
    scene.add("wall", Body(shape=Box(width=0.001, height=1), position=(0.1005, 0), fixed=True))
    run = atwood.simulate(scene, until=0.01, every=0.01, measure=["ball.x", "hammer.x"])
    # The ball goes to the wall and back, and hands the speed on again.
    assert run["ball.x"][-1] == pytest.approx(0, abs=1e-9)
    assert run["hammer.x"][-1] == pytest.approx(-0.02 - (9 - 0.98 - 0.18), abs=1e-9)


SLIDERS = {
    "box": (Box(width=0.37, height=0.2), 0.1),
    "ball": (Circle(radius=0.1), 0.1),
    "tip": (Polygon(vertices=[(0, 0), (0.1, 0.2), (-0.1, 0.2)]), 0.0),
}


@settings(max_examples=60)
@given(st.sampled_from(list(SLIDERS)), st.sampled_from([0.05, 1.0, 1.2, 2.0, 2.7, 30.0]), st.floats(-3, 3))
def test_seams_catch_nothing(name, speed, tilt):
    (shape, height), turn = SLIDERS[name], cmath.rect(1, tilt)
    scene = Scene(world=World(gravity=xy(-9.81j * turn)))
    for i in range(12):
        scene.add(
            f"t{i}",
            Body(shape=Box(width=0.3, height=0.2), position=xy((0.3 * i - 0.1j) * turn), angle=tilt, fixed=True),
        )
    pose = {"position": xy((0.1 + 1j * height) * turn), "angle": tilt, "velocity": xy(speed * turn)}
    scene.add("slider", Body(shape=shape, mass=1, inertia=1e9, restitution=1, **pose))
    run = atwood.simulate(scene, until=min(2, 3 / speed), measure=["slider.speed", "slider.normal_force"])
    assert run["slider.speed"] == pytest.approx(speed, rel=1e-7)
    assert run["slider.normal_force"] == pytest.approx(9.81, rel=1e-7)


def test_joined_bodies_and_welded_clusters_pass_through_each_other():
    scene = Scene()
    for name in "abcd":
        scene.add(name, Body(shape=Box(width=1, height=1), position=(0, 0.5), mass=1, collides=name != "d"))
    scene.add("floor", Body(shape=Plane()))
    scene.add("ab", Weld(a="a", b="b", at=(0, 0)))
    scene.add("bc", Weld(a="b", b="c", at=(0, 0)))
    scene.add("cd", Pin(a="c", b="d", at=(0, 0.5)))
    assert {(contact.a, contact.b) for contact in Simulation(scene).contacts()} == {(name, "floor") for name in "abc"}


def test_an_overlap_at_the_start_is_reported_and_adds_no_energy():
    scene = Scene()
    scene.add("floor", Body(shape=Plane()))
    scene.add("crate", Body(shape=Box(width=1, height=1), position=(0, 0.47), mass=1))
    with pytest.warns(atwood.AccuracyWarning, match="floor and crate overlap by 0.03 m"):
        run = atwood.simulate(scene, until=1, measure="crate.y")
    assert run["crate.y"] == pytest.approx(0.47, abs=1e-12)
