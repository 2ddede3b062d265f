"""Buoyancy against Shapely and SciPy, and the laws that hold whatever the fluids apply."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from random_scenes import motion_of, moving, random_scene, seeds, start, step_quietly
from random_shapes import FACETED, KINDS, figure, sheet
from scipy.integrate import quad

G = 9.81
HOLLOW = ("star", "soft star", "maze", "compound", "snapped")


def pool(left, bottom, right, surface, **fields):
    return {"kind": "pool", "left": left, "bottom": bottom, "right": right, "surface": surface} | fields


def random_sides(rng):
    """Each of the four cuts the body, or lies clear of it."""
    return (rng.choice([1, 5], 4) * rng.uniform(0.01, 0.3, 4) * [-1, -1, 1, 1] + rng.uniform(-0.2, 0.2)).tolist()


def lift_on(body, sides):
    """The volume that is under, and its first moment."""
    simulation = start({"format": 1, "bodies": {"it": body}, "elements": {"water": pool(*sides)}})
    lifts = [each for each in simulation.free_body("it").forces if each.role == "buoyancy"]
    volume = simulation.measure("water.displaced")
    assert sum(each.force[1] for each in lifts) == pytest.approx(1000 * G * volume)
    return np.array([volume, *(volume * np.array(lifts[0].point if lifts else (0, 0)))])


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(seeds)
def test_buoyancy_acts_at_the_centre_of_what_is_under(kind, seed):
    rng = np.random.default_rng(seed)
    body, sides = sheet(rng, kind, centre_of_mass=rng.uniform(-0.1, 0.1, 2).tolist()), random_sides(rng)
    sides[3] = 5 if kind in HOLLOW else sides[3]  # which floods every hollow
    under = figure(body) & shapely.box(*sides)
    exact = 0.1 * under.area * np.array([1, *(under.centroid.coords[0] if under.area else (0, 0))])
    assert lift_on(body, sides) == pytest.approx(exact, abs=0.1 * figure(body).area * 2 * FACETED)


@settings(max_examples=30)
@given(seeds)
def test_buoyancy_where_the_pool_s_sides_meet_corners_edges_and_tangents(seed):
    rng = np.random.default_rng(seed)
    body = sheet(rng, "snapped", position=[0, 0], angle=math.pi / 2 * int(rng.integers(4)))
    sides = (0.1 * (rng.integers(1, 5, 4) * [-1, -1, 1, 1] + rng.integers(-1, 2))).tolist()
    exact = 0.1 * (figure(body) & shapely.box(*sides)).area
    assert lift_on(body, sides)[0] == pytest.approx(exact, abs=0.1 * figure(body).area * 2 * FACETED)


@pytest.mark.parametrize("angle", [0, math.pi / 2])
def test_a_disk_that_just_touches_every_side_is_all_under(angle):
    disk = {"shape": {"kind": "circle", "radius": 0.25}, "mass": 1, "thickness": 1, "angle": angle}
    assert lift_on(disk, [-0.25, -0.25, 0.25, 0.25]) == pytest.approx([math.pi / 16, 0, 0], abs=1e-12)


@settings(max_examples=20)
@given(seeds)
def test_a_ball_s_buoyancy_in_any_corner_of_a_pool(seed):
    left, bottom, right, surface = sides = random_sides(np.random.default_rng(seed))

    def cut(x):
        """The area of the ball's section at x between the bottom and the surface, and its moment in y."""
        r = math.sqrt(0.09 - x * x)
        y = np.clip([bottom, surface], -r, r)
        half = np.sqrt((r - y) * (r + y))
        return np.diff(y * half + r * r * np.arcsin(y / r))[0], -2 / 3 * np.diff(half**3)[0]

    low, high = np.clip([left, right], -0.3, 0.3)
    kinks = [side * math.sqrt(max(0.09 - y * y, 0)) for y in (bottom, surface) for side in (1, -1)]
    parts = (lambda x: cut(x)[0], lambda x: x * cut(x)[0], lambda x: cut(x)[1])
    exact = [quad(part, low, high, points=np.clip(kinks, low, high), epsabs=1e-13)[0] for part in parts]
    ball = {"shape": {"kind": "circle", "radius": 0.3, "sphere": True}, "mass": 5}
    assert lift_on(ball, sides) == pytest.approx(exact, abs=1e-10)


def in_fluids(seed, **options):
    """Joined bodies of about water's density, off balance, in a gale over two pools, and attracting each other."""
    rng, scene = np.random.default_rng(seed), random_scene(seed, **options)
    scene["world"] |= {"air_density": 30, "wind": [2, 0.5], "gravitational_constant": 0.1}
    scene["elements"] |= {"water": pool(-9, -9, 9, 0.5), "oil": pool(-9, 0.5, 9, 0.9, density=700)}
    for name in moving(scene):
        body = scene["bodies"][name]
        body |= {"thickness": 0.03, "centre_of_mass": rng.uniform(-0.03, 0.03, 2).tolist()}
        scene["elements"][f"air_{name}"] = random_drag(rng, name, body)
    return scene


def random_drag(rng, name, body):
    fields = ["linear", "quadratic", "coefficient", "spin_coefficient"]
    fields += ["magnus", "skin_friction"] * (body["shape"]["kind"] in ("circle", "ring"))
    drag = {"kind": "drag", "a": name, "at": (body["position"] + rng.uniform(-0.2, 0.2, 2)).tolist()}
    return drag | {field: rng.uniform(0, 1) for field in fields} | {"angular": rng.uniform(0, 0.01)}


@settings(max_examples=12)
@given(seeds)
def test_forces_sum_to_mass_times_acceleration(seed):
    scene, roles = in_fluids(seed), set()
    simulation = start(scene)
    for _ in range(5):
        for name in moving(scene):
            body = simulation.free_body(name)
            roles |= {each.role for each in body.forces}
            scale = sum(np.hypot(*each.force) + abs(each.torque) for each in body.forces)
            assert body.net_force == pytest.approx(body.mass * np.array(body.acceleration), abs=1e-8 * scale)
            assert body.net_torque == pytest.approx(body.inertia * body.angular_acceleration, abs=1e-8 * scale)
        step_quietly(simulation, 31)
    assert roles >= {"drag", "buoyancy", "added mass", "gravitation"}


@settings(max_examples=12)
@given(seeds)
def test_accelerations_are_the_rates_of_the_velocities(seed):
    scene = in_fluids(seed, collides=False, lossy=False)
    scene["world"] |= {"step": 1e-4, "substeps": 1}
    simulation = start(scene)
    simulation.step(300)
    before = [motion_of(simulation, name)[3:] for name in moving(scene)]
    simulation.step()
    bodies = [simulation.free_body(name) for name in moving(scene)]
    simulation.step()
    rates = (np.array([motion_of(simulation, name)[3:] for name in moving(scene)]) - before) / 2e-4
    reported = np.array([[*body.acceleration, body.angular_acceleration] for body in bodies])
    assert reported == pytest.approx(rates, abs=1e-4 * abs(rates).max())


@pytest.mark.parametrize("mode", ["research", "sandbox"])
@settings(max_examples=15)
@given(seeds)
def test_still_air_never_adds_energy(mode, seed):
    rng, scene = np.random.default_rng(seed), random_scene(seed, joints=0, ground=False, collides=False)
    scene["world"] |= {"mode": mode, "air_density": 10 ** rng.uniform(0, 3.5)}
    for name, body in scene["bodies"].items():
        body |= {"thickness": 0.3, "spin": 10 * body["spin"]}
        scene["elements"][f"air_{name}"] = random_drag(rng, name, body)
    simulation, energy = start(scene), []
    for _ in range(60):
        energy.append(simulation.measure("world.energy"))
        step_quietly(simulation, 1)
    assert np.diff(energy).max() < 0


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=2)
@given(seeds)
def test_a_float_without_damping_keeps_its_energy_with_the_water_s(kind, seed):
    """The water's energy is the work of lifting what is displaced to the surface."""
    body = sheet(np.random.default_rng(seed), kind, density=400, spin=2)
    water = pool(-9, -9, 9, 0, added_mass=False, coefficient=0, wave_damping=0)
    simulation, energy = start({"format": 1, "bodies": {"it": body}, "elements": {"water": water}}), []
    for _ in range(20):
        energy.append(simulation.measure("world.energy"))
        simulation.step(24)
        if any(each.role == "contents" for each in simulation.free_body("it").forces):
            break  # they are taken up at the body's speed
    change = max(np.diff(energy), default=0) if kind in HOLLOW else np.ptp(energy)  # swamping loses some
    assert change < 1e-5 * simulation.measure("it.mass") * G * 0.4


@pytest.mark.parametrize("mode", ["research", "sandbox"])
@pytest.mark.parametrize("density", [1, 30, 300, 950])
@pytest.mark.parametrize("sphere", [True, False])
def test_however_light_a_ball_that_is_let_go_under_water_settles_afloat(mode, density, sphere):
    ball = {"shape": {"kind": "circle", "radius": 0.1, "sphere": sphere}, "position": [0, -1], "density": density}
    bodies, elements = {"it": ball | {"thickness": 0.2}}, {"water": pool(-9, -9, 9, 0)}
    simulation = start({"format": 1, "world": {"mode": mode}, "bodies": bodies, "elements": elements})
    step_quietly(simulation, 30 * (60 if mode == "sandbox" else 240))
    assert simulation.measure("it.speed") < 1e-3
    assert simulation.measure("it.buoyancy") == pytest.approx(simulation.measure("it.mass") * G, rel=1e-2)
