"""Hollows that keep liquid out, against Shapely and Archimedes."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from random_scenes import seeds, start
from random_shapes import FACETED, KINDS, figure, sheet
from random_vessels import barge, pond, random_well, scene

import atwood

G = 9.81


def displaced_by(solid, surface):
    """What is under, and each piece of the rest that the solid and the surface close in, unless it is a hole."""
    water = shapely.box(-9, -9, 9, surface)
    outlines = shapely.union_all([shapely.Polygon(each.exterior) for each in shapely.get_parts(solid)])
    pieces = shapely.get_parts(water - outlines)
    dry = [each for each in pieces if each.bounds[0] > -9 and each.bounds[3] == surface]
    return shapely.union_all([solid & water, *(shapely.Polygon(each.exterior) for each in dry)]), bool(dry)


def assert_displaces(body, surface):
    simulation = start(scene({"it": body}, water=pond(surface)))
    lifts = [each for each in simulation.free_body("it").forces if each.role == "buoyancy"]
    found = simulation.measure("water.displaced") * np.array([1, *(lifts[0].point if lifts else (0, 0))])
    under, has_hollow = displaced_by(figure(body), surface)
    exact = body["thickness"] * under.area * np.array([1, *(under.centroid.coords[0] if under.area else (0, 0))])
    assert found == pytest.approx(exact, abs=body["thickness"] * figure(body).convex_hull.area * 2 * FACETED)
    return has_hollow


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(seeds)
def test_any_outline_displaces_its_dry_hollows_too(kind, seed):
    rng = np.random.default_rng(seed)
    assert_displaces(sheet(rng, kind), rng.uniform(-0.3, 0.3))


def test_jagged_hulls_at_any_heel():
    rng, hollows = np.random.default_rng(1), 0
    for teeth in [*rng.integers(3, 12, 30), 45]:
        tops = [[x, rng.uniform(0.02, 0.5)] for x in np.linspace(0.6, -0.6, 2 * teeth + 1)]
        shape = {"kind": "polygon", "vertices": [[-0.6, 0], [0.6, 0], *tops]}
        body = {"shape": shape, "mass": 1, "thickness": 0.3, "angle": rng.uniform(-0.7, 0.7)}
        hollows += assert_displaces(body, rng.uniform(0.1, 0.3))
    assert hollows > 20


def test_a_compound_with_ballast_and_a_keel():
    def plate(width, height, x, y):
        return {"shape": {"kind": "box", "width": width, "height": height}, "position": [x, y]}

    ballast = {"shape": {"kind": "circle", "radius": 0.05}, "position": [0.1, 0.07]}
    parts = [plate(1, 0.02, 0, 0), plate(0.02, 0.4, -0.49, 0.2), plate(0.02, 0.4, 0.49, 0.2), plate(0.02, 0.2, 0, -0.1)]
    body = {"shape": {"kind": "compound", "pieces": [*parts, ballast]}, "mass": 1, "thickness": 1}
    for surface in (0.08, 0.3):
        displaced = start(scene({"it": body}, water=pond(surface))).measure("water.displaced")
        assert displaced == pytest.approx(surface + 0.01 + 0.02 * 0.19, rel=1e-12)


@pytest.mark.parametrize("shape", [{"kind": "box", "width": 0.5, "height": 0.2}, {"kind": "circle", "radius": 0.1}])
def test_cargo_in_the_hold_presses_with_its_whole_weight(shape):
    bodies = {"boat": barge(3, 0.8, 0.02, 300), "load": {"shape": shape, "mass": 600, "position": [0, 0.12]}}
    simulation = start(scene(bodies, water=pond(0.3)))
    before = simulation.measure("boat.y")
    simulation.step(60)
    assert simulation.measure("boat.y") == pytest.approx(before, abs=1e-9)
    assert simulation.measure("load.normal_force") == pytest.approx(600 * G)
    assert simulation.measure("load.buoyancy") == 0


def test_a_swamped_hull_stays_full_when_its_rim_comes_up_and_when_it_is_saved(tmp_path):
    wood = 2 * 0.4 - 1.8 * 0.3
    boat = barge(2, 0.4, 0.1, 900 * wood, position=[0, -0.45])
    simulation = start(
        scene(
            {"boat": boat},
            water=pond(0, wave_damping=2, added_mass=False),
            guide={"kind": "slider", "a": "boat", "axis": [0, 1]},
        )
    )
    rise = -simulation.measure("boat.y")
    simulation.step(200)
    simulation.save(tmp_path / "later.json")
    resumed = atwood.Simulation(atwood.load(tmp_path / "later.json"))
    for each in (simulation, resumed):
        each.step(2400)
    assert resumed.measure("boat.y") == simulation.measure("boat.y")
    assert rise + simulation.measure("boat.y") == pytest.approx(0.45 - 0.4 + 0.1 * wood / 2, abs=1e-4)


def carried(simulation, body):
    return sum(
        (np.array(each.force) for each in simulation.free_body(body).forces if each.role == "contents"), np.zeros(2)
    )


@pytest.mark.parametrize("tilt", [0, 0.3, -1, 2])
def test_a_cup_comes_up_full_and_pours_as_it_is_tipped(tilt):
    """It is tipped and righted again. Tipped, its water is a trapezium or a triangle."""
    motion = {"y": "-0.6 m + 1 m/s * t", "angle": f"{tilt} * sin(pi / 2 * min(max(t / 1 s - 2, 0), 2))^2"}
    cup = barge(0.4, 0.5, 0.01, 1, motion=motion)
    del cup["mass"]
    simulation, (width, depth), slope = start(scene({"cup": cup}, water=pond(0))), (0.38, 0.49), math.tan(abs(tilt))
    simulation.step(470)
    assert carried(simulation, "cup") == pytest.approx([0, -1000 * G * width * depth], abs=1e-5)
    simulation.step(600)
    left = 0 if slope < 0 else width * depth - width**2 * slope / 2 if slope < depth / width else depth**2 / (2 * slope)
    assert carried(simulation, "cup")[1] == pytest.approx(-1000 * G * left, rel=0.03)


def test_a_bucket_that_is_wound_out_of_a_well_weighs_what_it_holds():
    bucket = barge(0.3, 0.3, 0.005, 2, position=[0, -0.5], thickness=0.2, velocity=[0, 0.25])
    line = {"kind": "cable", "path": [{"body": "hand"}, {"body": "bucket", "at": [0, 0]}]}
    simulation = start(
        scene({"bucket": bucket, "hand": {"motion": {"y": "2 m + 0.25 m/s * t"}}}, line=line, well=pond(0))
    )
    simulation.step(600)
    assert simulation.measure("line.tension") == pytest.approx(G * (2 + 1000 * 0.2 * 0.29 * 0.295), rel=1e-8)


@pytest.mark.parametrize(("spin", "stays"), [(5, True), (2, False)])
def test_water_stays_in_a_bucket_that_is_whirled_fast_enough(spin, stays):
    """On an arm of 1 m it stays at the top above 3.1 rad/s. The bucket has been dipped, and is far from full."""
    rise = "min(t / 1 s, 2)"
    bucket = barge(0.1, 0.3, 0.005, 1, position=[0, -1.15], thickness=0.1)
    bodies = {"hub": {"motion": {"y": f"0.5 m * ({rise} - sin(pi * {rise}) / pi)"}}, "bucket": bucket}
    drive = {"speed": f"{spin} rad/s * sin(pi / 2 * min(max(t / 1 s - 2, 0), 1))^2"}
    arm = {"kind": "pin", "a": "bucket", "b": "hub", "at": [0, 0], "motor": drive}
    simulation = start(scene(bodies, arm=arm, water=pond(-0.7)))
    simulation.step(240 * 5)
    diagram = simulation.free_body("bucket")
    assert carried(simulation, "bucket").any() == stays
    assert diagram.net_force == pytest.approx(diagram.acceleration, abs=1e-7)


def test_the_swing_of_a_bucket_that_spills_converges_as_the_square_of_the_substep():
    scenes = [atwood.Scene.from_dict(random_well(0) | {"world": {"substeps": count}}) for count in (2, 4, 8)]
    coarse, middle, fine = (atwood.simulate(each, 2, 0.1, "bucket.angle")["bucket.angle"] for each in scenes)
    assert 3 * abs(fine - middle).max() < abs(middle - coarse).max() < 1e-4


def test_a_ball_floats_in_a_bucket_that_has_left_the_pool():
    bucket = barge(0.6, 0.5, 0.02, 1, motion={"y": "-0.55 m + 0.3 m/s * t"})
    del bucket["mass"]
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "thickness": 1, "mass": 5 * math.pi, "position": [0, 0]}
    simulation = start(scene({"bucket": bucket, "ball": ball}, water=pond(0, wave_damping=3)))
    simulation.step(1200)
    assert simulation.measure("ball.y") == pytest.approx(-0.55 + 1.5 + 0.5, abs=2e-3)


def plated(**fields):
    def plate(width, height, x, y, mass):
        return {
            "shape": {"kind": "box", "width": width, "height": height},
            "position": [x, y],
            "mass": mass,
            "thickness": 1,
        }

    bodies = {
        "left": plate(0.01, 0.4, -0.595, 0.21, 15),
        "floor": plate(1.2, 0.01, 0, 0.005, 90),
        "right": plate(0.01, 0.4, 0.595, 0.21, 15),
    }
    welds = {
        f"{side}_seam": {"kind": "weld", "a": side, "b": "floor", "at": bodies[side]["position"]} | fields
        for side in ("left", "right")
    }
    return bodies, welds


@pytest.mark.parametrize("fields", [{}, {"break_force": 1e6}], ids=["welded", "glued"])
def test_a_hull_of_plates_floats_at_the_draught_of_one_body(fields):
    bodies, welds = plated(**fields)
    simulation = start(scene(bodies, water=pond(0.05, wave_damping=4), **welds))
    simulation.step(960)
    assert 0.05 - (simulation.measure("floor.y") - 0.005) == pytest.approx(120 / 1200, rel=1e-4)


@pytest.mark.parametrize("draught", [0.1, 0.25])
def test_the_welds_of_a_hull_bear_the_pressure_on_its_sides(draught):
    bodies, welds = plated()
    bodies["floor"]["mass"] = 1200 * draught - 30
    simulation, depth = start(scene(bodies, water=pond(draught), **welds)), draught - 0.01
    simulation.step(5)
    push = 1000 * G * depth**2 / 2  # a third of the way up; the weld is half way up the plate
    found = [simulation.measure(f"{side}_seam.{name}") for side in ("left", "right") for name in ("fx", "torque")]
    moment = push * (0.2 - depth / 3)
    assert found == pytest.approx([-push, -moment, push, moment], rel=1e-8)
    for name in bodies:
        assert simulation.free_body(name).net_force == pytest.approx([0, 0], abs=1e-6)


@settings(max_examples=5)
@given(seeds)
def test_each_plate_of_a_heeled_hull_feels_the_pressure_on_its_wet_faces(seed):
    """A side has a round rib inside. The pressure is summed over short pieces of all that does not face the hold."""
    rng, (bodies, welds) = np.random.default_rng(seed), plated()
    bodies["rib"] = {"shape": {"kind": "circle", "radius": 0.05}, "position": [0.58, 0.15], "mass": 1, "thickness": 1}
    welds["rivet"] = {"kind": "weld", "a": "rib", "b": "right", "at": [0.58, 0.15]}
    heel, surface = rng.uniform(-0.1, 0.1), rng.uniform(0.1, 0.3)
    for each, field in [(body, "position") for body in bodies.values()] + [(weld, "at") for weld in welds.values()]:
        point = complex(*each[field]) * np.exp(1j * heel)
        each |= {field: [point.real, point.imag]} | ({"angle": heel} if field == "position" else {})
    simulation = start(scene(bodies, water=pond(surface), **welds))
    solid = shapely.union_all([figure(body).buffer(1e-9) for body in bodies.values()])
    hold = displaced_by(solid, surface)[0] - solid
    for name, body in bodies.items():
        points = np.array(shapely.orient_polygons(figure(body)).exterior.segmentize(1e-4).coords) @ [1, 1j]
        middles, steps = (points[1:] + points[:-1]) / 2, np.diff(points)
        outside = middles - 1e-6j * steps / abs(steps)
        is_wet = ~shapely.contains_xy(hold, outside.real, outside.imag)
        pushes = 1000 * G * np.maximum(surface - middles.imag, 0) * is_wet * 1j * steps
        lifts = [each for each in simulation.free_body(name).forces if each.role == "buoyancy"]
        force = sum(complex(*each.force) for each in lifts)
        moment = sum(each.torque + (np.conj(complex(*each.point)) * complex(*each.force)).imag for each in lifts)
        assert [force, moment] == pytest.approx([pushes.sum(), (middles.conj() * pushes).imag.sum()], abs=0.5)


def test_the_welds_of_a_bucket_bear_the_pressure_of_its_contents():
    bodies, welds = plated()
    bodies["crane"] = {"motion": {"y": "0.5 m/s * t"}}
    welds["hook"] = {"kind": "weld", "a": "floor", "b": "crane", "at": [0, 0]}
    simulation = start(scene(bodies, water=pond(0.5), **welds))
    simulation.step(300)
    assert simulation.measure("left_seam.fx") == pytest.approx(1000 * G * 0.4**2 / 2, rel=1e-7)


@pytest.mark.parametrize("flare", [0.3, 0.5, 0.8, 1.1])
def test_plates_whose_corners_were_typed_to_meet_do_not_leak(flare):
    bodies, welds = plated()
    side = 0.6 + 0.01j + (0.005 + 0.2j) * np.exp(-1j * flare)
    for name, sign in (("left", -1), ("right", 1)):
        bodies[name] |= {"position": [round(sign * side.real, 4), round(side.imag, 4)], "angle": -sign * flare}
    displaced = start(scene(bodies, water=pond(0.11), **welds)).measure("water.displaced")
    assert displaced == pytest.approx(1.2 * 0.11 + 0.1 * (0.1 * math.tan(flare) + 0.02 / math.cos(flare)), rel=5e-3)


def test_it_sinks_once_a_seam_has_parted():
    bodies, welds = plated(break_force=1)
    simulation = start(scene(bodies, water=pond(0.1), **welds))
    simulation.step(10)
    assert simulation.measure("water.displaced") < 0.02


def test_a_dry_hollow_is_drawn_as_a_hole_in_the_pool():
    model = atwood.Scene.from_dict(scene({"boat": barge(1, 0.3, 0.05, 100)}, water=pond(0.2)))._model()
    (pool,) = (mark for mark in model.drawing(None)[0] if getattr(mark, "role", "") == "liquid")
    assert [shapely.Polygon([(p.real, p.imag) for p in hole]).area for hole in pool.holes] == pytest.approx(
        [0.9 * 0.15]
    )


def test_a_tank_holds_its_pool():
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1, "thickness": 1, "position": [0, 0.3]}
    for fields in ({}, {"fixed": True}):
        water = pond(0.6, left=-0.5, right=0.5, bottom=0)
        simulation = start(scene({"tank": barge(1, 1, 0.05, 1e3, **fields), "ball": ball}, water=water))
        assert simulation.measure("ball.buoyancy") == pytest.approx(1000 * G * math.pi * 0.01)


def test_a_pool_of_air_swamps_nothing():
    air = pond(30, bottom=0.1, density=1.2)
    simulation = start(scene({"boat": barge(1, 0.3, 0.01, 100)}, water=pond(0.1), air=air))
    simulation.step(30)
    assert simulation.measure("water.displaced") == pytest.approx(0.1, rel=1e-3)


def hoisted(pull, depth, **fields):
    """A bucket of 2 kg that holds 17.11 kg, in water without drag."""
    bucket = barge(0.3, 0.3, 0.005, 2, position=[0, -depth], thickness=0.2) | fields
    return scene(
        {"bucket": bucket},
        hoist={"kind": "force", "a": "bucket", "at": [0, 0.2 - depth], "force": [0, pull]},
        well=pond(0, coefficient=0, wave_damping=0),
    )


def test_a_swamped_bucket_has_the_inertia_of_a_closed_one_that_is_full():
    outside, inside = 1000 * 0.2 * 0.3 * 0.3, 1000 * 0.2 * 0.29 * 0.295
    simulation = start(hoisted(50, 2))
    simulation.step(20)
    assert simulation.measure("bucket.ay") == pytest.approx((50 + G * (outside - inside - 2)) / (2 + inside + outside))
    assert simulation.free_body("bucket").net_force == pytest.approx([0, 2 * simulation.measure("bucket.ay")], abs=1e-7)


SWINGING, PLUNGING = {"angle": 0.5, "spin": 3}, {"velocity": [0.5, -3], "mass": 20, "spin": 1}


@pytest.mark.parametrize(
    ("pull", "depth", "fields", "added_mass"),
    [
        (220, 0.8, {}, True),
        (220, 0.8, {}, False),
        (220, 0.8, SWINGING, True),
        (0, 0.2, PLUNGING, True),
        (0, 0.2, PLUNGING, False),
    ],
)
def test_a_bucket_gains_no_energy_as_its_rim_crosses_the_surface(pull, depth, fields, added_mass):
    data = hoisted(pull, depth, **fields)
    data["elements"]["well"]["added_mass"] = added_mass
    names = ["world.energy - world.work", "world.dissipated", "bucket.y"]
    run = atwood.simulate(atwood.Scene.from_dict(data), 0.5, 0.005, names)
    balance = run[names[0]]
    assert (run["bucket.y"][0] + 0.3) * (run["bucket.y"][-1] + 0.3) < 0
    assert np.diff(balance).max() < 1e-4
    assert np.ptp(balance + run["world.dissipated"]) < 1e-5 * max(np.ptp(balance), 10)


@pytest.mark.parametrize("gap", [1e-5, 1e-4])
def test_the_pieces_of_a_compound_hull_meet_across_a_hair(gap):
    walls = [{"shape": {"kind": "box", "width": 0.01, "height": 0.4}, "position": [x, 0.21 + gap]} for x in (-0.6, 0.6)]
    floor = {"shape": {"kind": "box", "width": 1.21, "height": 0.01}, "position": [0, 0.005]}
    boat = {"shape": {"kind": "compound", "pieces": [floor, *walls]}, "mass": 100, "thickness": 1}
    assert start(scene({"boat": boat}, water=pond(0.2))).measure("water.displaced") == pytest.approx(0.242, rel=1e-4)


def outline(*vertices):
    """Mirrored about the y axis."""
    return {"kind": "polygon", "vertices": [*vertices, *([-x, y] for x, y in reversed(vertices))]}


SHAPES = {
    "bucket": outline([0.15, 0], [0.15, 0.3], [0.14, 0.3], [0.14, 0.01]),
    "tray": outline([0.4, 0], [0.4, 0.08], [0.39, 0.08], [0.39, 0.01]),
    "bowl": outline([0.05, 0], [0.2, 0.1], [0.25, 0.3], [0.24, 0.3], [0.19, 0.11], [0.05, 0.01]),
    "bottle": outline(
        [0.15, 0], [0.15, 0.2], [0.03, 0.25], [0.03, 0.33], [0.02, 0.33], [0.02, 0.245], [0.14, 0.195], [0.14, 0.01]
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", [4, 6])
def test_contents_that_are_shaken_and_spilt_only_take_energy(shape, seed):
    data = random_well(seed)
    data["bodies"]["bucket"]["shape"] = SHAPES[shape]
    names = ["world.work - world.energy", "world.dissipated", "world.work"]
    run = atwood.simulate(atwood.Scene.from_dict(data), 2.2, 0.01, names)
    lost, scale = run[names[0]], abs(run["world.work"]).max()
    assert max((np.maximum.accumulate(lost) - lost).max(), np.ptp(lost - run["world.dissipated"])) < 1e-6 * scale


def test_a_cart_and_its_contents_share_a_push():
    """However they slosh, they end at the speed of one mass. What stays is a trapezium, at the steepest slope."""
    bodies = {"lift": {"motion": {"y": "0.3 m * (1 - cos(pi * min(t / 1 s, 1)))"}}}
    bodies["cart"] = barge(0.4, 0.3, 0.01, 5, position=[0, -0.35], thickness=0.2)
    pushes = "(t > 1 s && t < 4 s ? 60 N : 0 N) - (t > 4 s && t < 4.5 s ? 20 N : 0 N)"
    push = {"kind": "force", "a": "cart", "force": [pushes, 0]}
    rail = {"kind": "slider", "a": "cart", "b": "lift", "axis": [1, 0]}
    simulation, found = start(scene(bodies, water=pond(0), rail=rail, push=push)), []
    for steps in (948, 852):
        simulation.step(steps)
        found.append((simulation.measure("cart.vx"), -carried(simulation, "cart")[1] / G))
    (before, water), (after, left) = found
    assert [water, left] == pytest.approx([200 * 0.38 * (0.29 - 0.19 * 60 / (5 + water) / G)] * 2, rel=1e-6)
    assert (5 + water) * (after - before) == pytest.approx(60 * 0.05 - 20 * 0.5, rel=1e-6)


def test_a_ball_in_a_swinging_bucket_keeps_the_ledger_closed():
    data = random_well(1)
    ball = {"shape": {"kind": "circle", "radius": 0.03}, "thickness": 0.2, "density": 500, "position": [0, -0.02]}
    data["bodies"]["ball"] = ball
    names = ["world.energy + world.dissipated - world.work", "world.work", "ball.buoyancy", "bucket.y"]
    run = atwood.simulate(atwood.Scene.from_dict(data), 1.2, 0.1, names)
    assert run["ball.buoyancy"][run["bucket.y"] > 0].max() > 0
    assert np.ptp(run[names[0]]) < 1e-6 * run["world.work"].max()


@pytest.mark.parametrize("seed", range(4))
def test_a_jagged_tray_comes_up_with_what_its_teeth_can_hold(seed):
    """Over each point the water stands as high as the lower of the highest teeth on its two sides."""
    rng = np.random.default_rng(seed)
    x, y = np.linspace(-0.6, 0.6, 41), rng.uniform(0.02, 0.2, 41)
    tray = {
        "shape": {"kind": "polygon", "vertices": [[-0.6, 0], [0.6, 0], *np.c_[x, y][::-1].tolist()]},
        "thickness": 1,
    }
    simulation = start(scene({"tray": tray | {"motion": {"y": "-0.25 m + 4 m/s * t"}}}, water=pond(0)))
    simulation.step(20)
    floor = np.interp(np.linspace(-0.6, 0.6, 40001), x, y)
    depth = np.minimum(np.maximum.accumulate(floor), np.maximum.accumulate(floor[::-1])[::-1]) - floor
    assert carried(simulation, "tray")[1] == pytest.approx(-1000 * G * np.trapezoid(depth, dx=3e-5), rel=1e-5)


def test_the_highest_buoyancy_of_a_body_that_falls_in_gives_no_warning():
    ball = {"shape": {"kind": "circle", "radius": 0.2}, "position": [0, 0.7], "mass": 30, "thickness": 0.1}
    run = atwood.simulate(atwood.Scene.from_dict(scene({"ball": ball}, water=pond(0))), 1, 1, "highest(ball.buoyancy)")
    assert not run.warnings
    assert run["highest(ball.buoyancy)"][-1] == pytest.approx(4 * math.pi * G)
