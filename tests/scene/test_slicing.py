"""Cuts against Shapely and the conservation laws."""

import cmath
import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from random_scenes import motion_of, moving, random_scene, seeds, start, step_quietly, xy
from random_shapes import FACETED, KINDS, alone, figure, plates, sheet
from shapely.ops import split

import atwood
from atwood.validation.kit import axle, box, build, cable, disk, ground, hanging, ring, rounded
from atwood.validation.topics.slicing import totals

G = 9.81


def cut_or_miss(target, name, start, end):
    try:
        return target.slice(name, start, end)
    except atwood.InputError as error:
        assert "does not pass through" in str(error)
        return [name]


def line_through(point, angle):
    return xy(point - cmath.rect(9, angle)), xy(point + cmath.rect(9, angle))


def check_cut(body, line):
    scene = atwood.Scene.from_dict(alone(body))
    before = totals(atwood.Simulation(scene), ["it"])
    names = cut_or_miss(scene, "it", *line)
    simulation, whole = atwood.Simulation(scene), figure(body)
    assert totals(simulation, names) == pytest.approx(before, rel=1e-9, abs=1e-9)
    masses = [simulation.measure(f"{name}.mass") for name in names]
    assert masses == sorted(masses, reverse=True)
    # What is drawn differs from what was cut only by the chords that Shapely takes for arcs.
    drawn = [figure(scene.to_dict()["bodies"][name]) for name in names]
    assert (shapely.union_all(drawn, grid_size=1e-12) ^ whole).area < FACETED * 0.4 * whole.length
    return masses, whole


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=5)
@given(seeds)
def test_any_cut_gives_the_pieces_that_shapely_finds(kind, seed):
    rng = np.random.default_rng(seed)
    body = sheet(rng, kind, velocity=[1, -2], spin=3)
    line = line_through(complex(*figure(body).representative_point().coords[0]), rng.uniform(0, math.pi))
    masses, whole = check_cut(body, line)
    if kind != "snapped":  # whether pieces that touch at a point are one is a matter of taste
        areas = sorted((part.area for part in plates(split(whole, shapely.LineString(line)))), reverse=True)
        assert masses == pytest.approx(areas, abs=2 * FACETED * whole.area)


@pytest.mark.parametrize("kind", ["maze", "snapped"])
@settings(max_examples=20)
@given(seeds)
def test_cuts_through_corners_along_edges_and_at_tangents(kind, seed):
    cut_on_the_grid(kind, seed)


def cut_on_the_grid(kind, seed):
    rng = np.random.default_rng(seed)
    point = complex(*rng.integers(-2, 3, 2)) * (0.125 if kind == "maze" else 0.1)
    body = sheet(rng, kind, position=[0, 0], angle=0, velocity=[1, -2], spin=3)
    check_cut(body, line_through(point, math.pi / 4 * rng.integers(8)))


@pytest.mark.parametrize("kind", [*KINDS, "sphere"])
@settings(max_examples=2)
@given(seeds)
def test_pieces_that_are_cut_again_and_again_keep_the_totals(kind, seed):
    rng = np.random.default_rng(seed)
    body = sheet(rng, "circle" if kind == "sphere" else kind, velocity=[1, -2], spin=3, collides=False)
    body["shape"] |= {"sphere": True} if kind == "sphere" else {}
    simulation = start(alone(body))
    before = totals(simulation, ["it"])
    for _ in range(5):
        simulation.step(5)
        index = rng.integers(len(simulation.body_names))
        line = line_through(complex(*simulation.poses()[index, :2]), rng.uniform(0, math.pi))
        cut_or_miss(simulation, simulation.body_names[index], *line)
    assert len(simulation.body_names) > 3
    after = totals(simulation, simulation.body_names)
    assert after[:4] == pytest.approx(before[:4], rel=1e-9, abs=1e-9)
    # A piece of a sphere is cut again as a plate, whose parts may have more inertia than it has, and so spin slower.
    assert after[4] < before[4] + 1e-9 if kind == "sphere" else after[4] == pytest.approx(before[4], rel=1e-9)


@pytest.mark.parametrize("inertia", [1e-4, 0.05, 3])
def test_a_centre_and_an_inertia_of_one_s_own_keep_the_momenta(inertia):
    plate = box(1, 0.4, 1j, mass=2, inertia=inertia, centre_of_mass=(0.2, 0.05), velocity=(1, 2), spin=3, angle=0.3)
    simulation = atwood.Simulation(build(plate=plate))
    before = totals(simulation, ["plate"])
    after = totals(simulation, simulation.slice("plate", (0, 0), (0.1, 1)))
    assert after[:4] == pytest.approx(before[:4], rel=1e-12)
    assert after[4] <= before[4] * (1 + 1e-12)


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
@settings(max_examples=15)
@given(seeds)
def test_a_cut_in_a_running_mechanism_jolts_nothing(seed):
    rng, scene = np.random.default_rng(seed), random_scene(seed, joints=3, ground=False, collides=False)
    simulation = start(scene)
    simulation.step(40)
    before, energy = totals(simulation, moving(scene)), simulation.measure("world.energy")
    simulation.slice("b1", *line_through(complex(*simulation.poses()[1, :2]), rng.uniform(0, math.pi)))
    assert totals(simulation, simulation.body_names) == pytest.approx(before, abs=1e-8)
    assert simulation.measure("world.energy") == pytest.approx(energy, abs=1e-8)
    step_quietly(simulation, 60)
    assert totals(simulation, simulation.body_names)[:4] == pytest.approx(before[:4], abs=1e-7)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=2)
@given(seeds)
def test_fresh_pieces_do_not_overlap_and_fly_on(kind, seed):
    rng = np.random.default_rng(seed)
    body = sheet(rng, kind, velocity=[1, -2])
    simulation = start(alone(body))
    inside = complex(*figure(body).representative_point().coords[0])
    names = simulation.slice("it", *line_through(inside, rng.uniform(0, math.pi)))
    simulation.step(24)
    assert np.array([motion_of(simulation, name)[3:] for name in names]) - (1, -2, 0) == pytest.approx(0, abs=1e-9)


def test_the_top_of_a_block_slides_down_the_cut():
    simulation = atwood.Simulation(build(block=box(2, 2, 1j, mass=4), floor=ground()))
    simulation.add("clamp", atwood.Weld(a="block", at=(0, 0.1)))
    simulation.step(10)
    _, top = simulation.slice("block", (0, 1.4), (1, 1.7))
    simulation.step(96)
    assert simulation.measure(f"{top}.speed") == pytest.approx(G * math.sin(math.atan(0.3)) * 0.4, rel=1e-9)


@pytest.mark.parametrize("rounding", [0, 0.05])
@pytest.mark.parametrize("line", [((0.3, 0), (0.3, 1)), ((0.03, 0), (0.2, -1))])
def test_a_cable_stays_on_the_corner_that_it_has_caught(rounding, line):
    peg = rounded(0.8, 0.2, rounding, 0.4 - 0.6j, fixed=True)
    scene = build(bob=atwood.Body(mass=1, position=xy(hanging(1.2, -0.6))), peg=peg, line=cable(0, "bob", wraps=True))
    cut, whole = atwood.Simulation(scene), atwood.Simulation(scene)
    cut.step(170)
    assert cut.measure("bob.x") > 0.1
    cut.slice("peg", *line)
    cut.step(300)
    whole.step(470)
    assert cut.poses()[0] == pytest.approx(whole.poses()[0], abs=1e-6)


def test_pieces_inherit_pairs_groups_and_materials():
    block = box(1, 0.2, 0.1j, material="wood", thickness=0.1, velocity=(2, 0), group="cargo")
    pairs = [atwood.Pairing(a="block", b="floor", friction=0.1)]
    simulation = atwood.Simulation(build(None, None, pairs, block=block, floor=ground(material="steel")))
    names = simulation.slice("block", (0.2, 0), (0.2, 1))
    simulation.step(120)
    assert [simulation.measure(f"{name}.vx") for name in names] == pytest.approx([2 - 0.05 * G] * 2, rel=1e-9)
    assert [simulation.measure(f"{name}.mass") for name in names] == pytest.approx([8.4, 3.6], rel=1e-12)


def test_pieces_share_a_drag_and_fall_together():
    scene = build(plank=box(1, 0.1, 0, mass=2), air=atwood.Drag(a="plank", linear=0.6))
    names = scene.slice("plank", (0.2, 0), (0.2, 1))
    run = atwood.simulate(scene, 1, 1, [f"{name}.vy" for name in names])
    assert [run[f"{name}.vy"][-1] for name in names] == pytest.approx([G / 0.3 * math.expm1(-0.3)] * 2, rel=1e-7)


def test_pieces_are_not_round_and_so_lose_their_lift():
    air = atwood.Drag(a="it", magnus=1, area=0.03)
    scene = build(atwood.World(air_density=1.2), it=disk(0.1, 0, mass=1, spin=30, velocity=(5, 0)), air=air)
    scene.slice("it", (0, 0), (0, 1))
    assert atwood.Simulation(scene).measure("air.fy") == 0


def test_each_rope_keeps_the_piece_that_it_is_tied_to():
    ropes = {name: atwood.Rope(a="beam", at_a=(x, 0.1), at_b=(x, 1), links=5) for name, x in (("p", -0.2), ("q", 0.3))}
    simulation = atwood.Simulation(build(beam=box(1, 0.2, 0, mass=5), **ropes))
    simulation.step(24)
    simulation.slice("beam", (0.1, 0), (0.1, 1))
    assert [simulation.measure(f"{name}.tension") for name in ropes] == pytest.approx([3 * G, 2 * G], rel=1e-6)


@pytest.mark.parametrize("depth", [1e-5, 1e-6, 1e-7, 3e-8, 1e-8])
@pytest.mark.parametrize("body", [box(1, 1, 0, mass=1), disk(0.5, 0, mass=1)])
def test_a_graze_takes_one_sliver_or_misses(body, depth):
    scene = build(it=body)
    names = cut_or_miss(scene, "it", (0.5 - depth, 0), (0.5 - depth, 1))
    assert len(names) == 1 + (depth > 5e-7)
    assert totals(atwood.Simulation(scene), names)[0] == pytest.approx(1, rel=1e-12)


def test_a_ring_that_is_thinner_than_its_facets_are_deep():
    scene = build(it=ring(1, 0.9995, 0, mass=1))
    assert len(scene.slice("it", (0.5, 0), (0.5, 1))) == 2
    assert atwood.Simulation(scene).measure("it_2.mass") == pytest.approx(math.acos(0.5 / 0.99975) / math.pi, rel=1e-7)
    with pytest.raises(atwood.InputError, match=r'^slice: "it" is too thin for its size to be cut; make it thicker$'):
        build(it=ring(1, 1 - 1e-8, 0, mass=1)).slice("it", (0.1, 0), (0.13, 1))


@pytest.mark.parametrize(("kind", "seed"), [("maze", 62), ("snapped", 9004), ("snapped", 48), ("snapped", 203)])
def test_cuts_that_leave_a_pinch_or_pass_a_tangent(kind, seed):
    cut_on_the_grid(kind, seed)


def test_the_pieces_of_a_driven_body_follow_its_motion():
    motion = atwood.Motion(x="1 m/s * t", angle="2 rad/s * t")
    simulation = atwood.Simulation(build(arm=box(2, 0.2, 0, motion=motion)))
    _, tip = simulation.slice("arm", (0.5, 0), (0.5, 1))
    simulation.step(240)
    assert motion_of(simulation, tip)[:3] == pytest.approx([*xy(1 + cmath.rect(0.75, 2)), 2], rel=1e-12)


def test_a_broken_pin_stays_broken_through_a_cut():
    simulation = atwood.Simulation(build(bar=box(1, 0.1, 0, mass=2), pin=axle("bar", 0, break_force=5)))
    simulation.step(24)
    simulation.slice("bar", (0.2, 0), (0.2, 1))
    simulation.step(24)
    assert [simulation.measure(each) for each in ("pin.broken", "bar.vy")] == pytest.approx([1, -0.2 * G], rel=1e-3)


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("wheel", ((5, 0), (5, 1)), 'slice: the line does not pass through "wheel"; move it onto the body'),
        ("wheel", ((0.2, 0), (0.2, 1)), 'slice: the line does not pass through "wheel"; move it onto the body'),
        ("pair", ((0, 5), (1, 5)), 'slice: the line does not pass through "pair"; move it onto the body'),
        ("wheel", ((0, 0), (0, 0)), "slice: its two points are the same; give two points of the line"),
        ("wheel", ((0, 0), (0, 1)), 'elements.line: it needs "wheel" whole; remove it first'),
        (
            "load",
            ((0, -1), (1, -1)),
            'slice: "load" is a particle, a plane or an open curve, with no outline to cut; name another body',
        ),
    ],
)
def test_a_refused_cut_changes_nothing(name, line, message):
    apart = [atwood.Piece(shape=atwood.Circle(radius=0.1), position=(x, 0)) for x in (2, 3)]
    scene = build(
        wheel=disk(0.2, 0, fixed=True),
        pair=atwood.Body(shape=atwood.Compound(pieces=apart), mass=1),
        load=atwood.Body(mass=1, position=(-0.2, -1)),
        line=cable("load", atwood.Stop(around="wheel", turn="cw"), 0.2 - 1j),
    )
    written = scene.to_dict()
    for target in (scene, atwood.Simulation(scene)):
        with pytest.raises(atwood.InputError) as refusal:
            target.slice(name, *line)
        assert str(refusal.value) == message
    assert scene.to_dict() == written
