"""Crowds of every kind: nothing gets through, energy does not rise, any load is borne, and no step stalls."""

import cmath
import math
import warnings

import numpy as np
import pytest
from random_scenes import random_shape, start, step_quietly

import atwood
from atwood.kernel import entries
from atwood.validation.kit import xy

G = 9.81
SIDE = 2.0  # of the closed boxes, from the middle


def scene_of(bodies, elements=None, **world):
    return {"format": 1, "world": world, "bodies": bodies, "elements": elements or {}}


def box(width, height, at, **fields):
    return {"shape": {"kind": "box", "width": width, "height": height}, "position": xy(at)} | fields


def disk(radius, at, **fields):
    return {"shape": {"kind": "circle", "radius": radius}, "position": xy(at)} | fields


def trough(width, **fields):
    walls = {"floor": (0, 0), "left": (0, -math.pi / 2), "right": (width, math.pi / 2)}
    return {
        name: {"shape": {"kind": "plane"}, "position": [x, 0], "angle": a} | fields for name, (x, a) in walls.items()
    }


def thin_room(**fields):
    sides = {f"wall{k}": (1j**k * SIDE, math.pi / 2 * (k + 1)) for k in range(4)}
    return {name: box(2.2 * SIDE, 0.01, at, angle=angle, fixed=True, **fields) for name, (at, angle) in sides.items()}


def mixed_scene(seed):
    """Loose shapes and short chains of pins, welds, rods and springs, thrown about in a room with thin walls."""
    rng = np.random.default_rng(seed)
    surface = {"friction": rng.uniform(0, 0.8), "restitution": rng.choice([0, 0, 0.5])}
    bodies, elements, speed, spread = thin_room(**surface), {}, 10 ** rng.uniform(0, 1.6), rng.uniform(0, 2)
    for row in range(6):
        kind, velocity = rng.choice(["none", "none", "pin", "weld", "rod", "spring"]), None
        for place in range(6):
            name, at = f"b{row}_{place}", complex(0.6 * place - 1.5, 0.6 * row - 1.5)
            if velocity is None or kind == "none":
                velocity = cmath.rect(speed * rng.uniform(), rng.uniform(0, math.tau))
            bodies[name] = {"shape": random_shape(rng), "position": xy(at), "angle": rng.uniform(0, math.tau)} | surface
            bodies[name] |= {"mass": 10 ** rng.uniform(0, spread), "velocity": xy(velocity)}
            if place and kind != "none":
                fields = {"spring": {"stiffness": 10 ** rng.uniform(1, 6)}, "rod": {}}.get(kind, {"at": xy(at - 0.3)})
                fields |= {"limits": [-1, 1]} if kind == "pin" and seed % 2 else {}
                elements[f"j{name}"] = {"kind": str(kind), "a": name, "b": f"b{row}_{place - 1}"} | fields
    return scene_of(bodies, elements, mode="sandbox")


def watch(scene, steps):
    """How far any body gets from the middle, and the greatest rise of energy over what there is to lose."""
    simulation, farthest = start(scene), 0.0
    energies = [simulation.measure("world.energy")]
    for _ in range(steps):
        step_quietly(simulation, 1)
        farthest = max(farthest, abs(simulation.poses()[4:, :2]).max())
        energies.append(simulation.measure("world.energy"))
    floor = -G * SIDE * sum(body.get("mass", 0) for body in scene["bodies"].values())
    return farthest, (energies - np.minimum.accumulate(energies)).max() / (energies[0] - floor), simulation


@pytest.mark.parametrize("seed", range(16))
def test_in_a_random_mixed_scene_nothing_gets_out_and_energy_does_not_rise(seed):
    farthest, rise, simulation = watch(mixed_scene(seed), 150)
    assert farthest < SIDE
    assert rise < 1e-6
    assert not any("passed through" in warning for warning in simulation.warnings)


def rise_of(energies):
    return (energies - np.minimum.accumulate(energies)).max()


def energies_of(simulation, steps):
    return np.array([step_quietly(simulation, 1) or simulation.measure("world.energy") for _ in range(steps)])


@pytest.mark.parametrize("friction", [0, 0.6])
def test_a_deep_pile_does_not_spring_back_from_its_landing(friction):
    bodies = marbles(500, 10, 0.1, mass=1, friction=friction) | trough(2.5, friction=friction)
    energies = energies_of(start(scene_of(bodies, mode="sandbox", sleep=False)), 150)
    assert rise_of(energies) < 1e-6 * np.ptp(energies)


@pytest.mark.parametrize("load", [2, 20, 500])
def test_a_heavy_box_that_lands_on_light_ones_stays_down_and_leaves_no_deep_overlap(load):
    stack = {f"b{i}": box(0.6, 0.3, complex(2, 0.15 + 0.3 * i), mass=1, friction=0.6) for i in range(3)}
    dropped = {"it": box(0.6, 0.3, 2 + 2j, mass=load, friction=0.6)}
    simulation = start(scene_of(dropped | stack | trough(4, friction=0.6), mode="sandbox"))
    energies = energies_of(simulation, 30)
    assert simulation.poses()[0, 1] < 1.07  # it has landed at 4 m/s, just before
    energies = np.r_[energies, energies_of(simulation, 90)]
    assert rise_of(energies) < 1e-6 * np.ptp(energies)
    assert simulation.poses()[0, 1] == pytest.approx(1.05, abs=4 * 0.01 * 0.3)


@pytest.mark.parametrize("stiffness", [1e2, 1e4, 1e6])
def test_masses_that_swing_on_springs_gain_no_energy(stiffness):
    springs = {"upper": {"a": "near", "at_b": [0, 0]}, "lower": {"a": "far", "b": "near"}}
    springs = {name: ends | {"kind": "spring", "stiffness": stiffness} for name, ends in springs.items()}
    simulation = start(scene_of({"near": disk(0.1, 1, mass=1), "far": disk(0.1, 2, mass=1)}, springs, mode="sandbox"))
    assert rise_of(energies_of(simulation, 300)) < 1e-4 * 3 * G


def test_a_pyramid_that_is_drawn_at_rest_stays_as_drawn():
    places = [complex(i + row / 2 + 1, row + 0.5) for row in range(12) for i in range(12 - row)]
    bodies = {f"b{i}": box(1, 1, at, mass=1, friction=0.6) for i, at in enumerate(places)} | trough(14, friction=0.6)
    simulation = start(scene_of(bodies, mode="sandbox", sleep=False))
    drawn = simulation.poses()
    simulation.step(300)
    assert simulation.poses() == pytest.approx(drawn, abs=1e-9)


def test_a_charge_keeps_to_its_circle_in_sandbox_mode():
    charge = {"it": {"mass": 1, "charge": 1, "velocity": [2, 0]}}
    simulation = start(scene_of(charge, mode="sandbox", gravity=[0, 0], magnetic_field=20))
    simulation.step(300)
    assert simulation.poses()[0, :2] == pytest.approx(xy(0.1j * (cmath.rect(1, -100) - 1)), abs=1e-5)


@pytest.mark.parametrize("speed", [30, 300, 3000])
def test_a_bullet_drives_nothing_through_a_thin_wall(speed):
    row = {f"b{i}": box(0.1, 0.1, 1.5 + 0.12 * i, mass=1) for i in range(3)}
    bullet = {"bullet": disk(0.03, -1.5, mass=20, velocity=[speed, 0])}
    assert watch(scene_of(thin_room() | row | bullet, mode="sandbox", gravity=[0, 0]), 20)[0] < SIDE


@pytest.mark.parametrize("body", [disk(0.1, 0, mass=1), box(0.2, 0.2, 0, mass=1)])
@pytest.mark.parametrize("post", [disk(0.1, 0), box(0.2, 0.2, 0)])
def test_what_flies_past_a_post_is_not_turned_aside(body, post):
    bodies = {"it": body | {"velocity": [50, 0]}, "post": post | {"position": [1.3, 0.21], "fixed": True}}
    simulation = start(scene_of(bodies, mode="sandbox", gravity=[0, 0]))
    simulation.step(6)
    assert simulation.poses()[0] == pytest.approx([5, 0, 0], abs=1e-5)


def test_a_box_slides_over_the_seams_of_a_floor():
    tiles = {f"t{i}": box(0.5, 0.2, 0.5 * i - 0.1j, fixed=True) for i in range(30)}
    simulation = start(scene_of({"it": box(0.4, 0.2, 0.1j, mass=1, velocity=[4, 0])} | tiles, mode="sandbox"))
    simulation.step(180)
    assert simulation.poses()[0] == pytest.approx([12, 0.1, 0], rel=1e-3, abs=1e-3)


def test_a_blow_passes_along_a_row_and_is_logged():
    row = {f"b{i}": disk(0.1, 0.2 * i, mass=1, restitution=1) for i in range(8)}
    cue = {"cue": disk(0.1, -1, mass=1, restitution=1, velocity=[3, 0])}
    simulation = start(scene_of(cue | row, mode="sandbox", gravity=[0, 0]))
    simulation.step(60)
    assert simulation.poses()[:, 0] == pytest.approx([-0.2, *np.arange(7) * 0.2, 1.4 + 2.2], abs=1e-4)
    assert sum(each.impulse[0] for each in simulation.impacts("b7")) == pytest.approx(3, rel=1e-5)


@pytest.mark.parametrize("restitution", [0.6, 1])
def test_a_ball_bounces_to_the_height_that_its_restitution_gives(restitution):
    scene = scene_of(trough(9) | {"it": disk(0.1, 4 + 2.1j, mass=1, restitution=restitution)}, mode="sandbox")
    run = atwood.simulate(atwood.Scene.from_dict(scene), 1.4, 1 / 60, ["world.energy"])
    assert run["world.energy"][-1] / G - 0.1 == pytest.approx(2 * restitution**2, rel=1e-4)


def marbles(count, across, radius, **fields):
    rng = np.random.default_rng(count)
    places = [
        complex(2.3 * (i % across) + 1.3 + rng.uniform(-0.1, 0.1), 2.2 * (i // across) + 1.5) for i in range(count)
    ]
    return {f"m{i}": disk(radius, radius * at, **fields) for i, at in enumerate(places)}


def deepest(centres, radius):
    distances = abs(centres[:, None] - centres) + np.eye(len(centres))
    return max(2 * radius - distances.min(), radius - centres.imag.min())


@pytest.mark.parametrize(
    ("mode", "count", "load"), [("research", 36, 300), ("research", 150, 20), ("sandbox", 36, 300)]
)
def test_marbles_bear_a_heavy_lid_and_hand_its_weight_to_the_floor(mode, count, load):
    across, radius = round(math.sqrt(count)), 0.01
    width, height = 2.3 * radius * (across + 0.2), 2.2 * radius * (count // across + 2)
    bodies = marbles(count, across, radius, mass=0.004, friction=0.4) | trough(width)
    bodies["lid"] = box(0.99 * width, 0.03, complex(width / 2, height + 0.02), mass=load, friction=0.4)
    simulation = start(scene_of(bodies, mode=mode))
    while simulation.time < 1:
        step_quietly(simulation, 4)
        x, y, _ = simulation.poses()[:count].T
        assert deepest(x + 1j * y, radius) < 0.01 * 2 * radius or (mode == "sandbox" and simulation.time < 0.9)
    assert simulation.measure("floor.normal_force") == pytest.approx((load + 0.004 * count) * G, rel=1e-2)


@pytest.mark.parametrize(("mode", "count"), [("research", 24), ("research", 60), ("sandbox", 60)])
def test_a_light_tray_of_balls_on_a_cable_weighs_as_one_body(mode, count):
    sides = [box(0.7, 0.02, 0.33 - 0.01j), box(0.02, 1.6, -0.01 + 0.8j), box(0.02, 1.6, 0.67 + 0.8j)]
    bodies = marbles(count, 7, 0.04, mass=0.1, friction=0.4, rolling_resistance=0.05)
    bodies["tray"] = {"shape": {"kind": "compound", "pieces": sides}, "mass": 0.01, "friction": 0.4}
    total = 0.1 * count + 0.01
    bodies |= {"wheel": disk(0.5, 0.83 + 20j, fixed=True), "weight": {"position": [1.33, 0], "mass": 0.8 * total}}
    path = [{"body": "tray", "at": [0.33, 1.6]}, {"around": "wheel", "turn": "cw"}, {"body": "weight"}]
    elements = {"guide": {"kind": "slider", "a": "tray", "axis": [0, 1]}, "line": {"kind": "cable", "path": path}}
    simulation = start(scene_of(bodies, elements, mode=mode))
    while simulation.time < 2.5:
        step_quietly(simulation, 6)
    assert simulation.measure("line.tension") == pytest.approx(2 * 0.8 / 1.8 * total * G, rel=1e-2)


def effort_of(simulation, steps):
    """The kernel's own count of its work, which unlike a time is the same on every machine."""
    memory, total = simulation._engine.memory, 0
    for _ in range(steps):
        until = memory.progress["substeps"] + simulation._engine.model.substeps
        while memory.progress["substeps"] < until:
            memory.run(entries.step, until)
            total += int(memory.io["effort"])
    return total


@pytest.mark.parametrize("rows", [6, 14])
def test_a_jittering_wall_of_bouncy_bricks_does_not_stall(rows):
    rng, stuff = np.random.default_rng(rows), {"friction": 0.5, "restitution": 0.5}
    places = [
        complex(0.601 * (i + row % 2 / 2), 0.298 * row + 0.149) for row in range(rows) for i in range(3 - row % 2)
    ]
    bricks = {
        f"b{i}": box(0.6, 0.3, at, mass=1, angle=rng.normal(0, 1e-3), velocity=rng.normal(0, 4e-3, 2).tolist()) | stuff
        for i, at in enumerate(places)
    }
    with warnings.catch_warnings(action="ignore", category=atwood.AccuracyWarning):  # they are drawn into each other
        simulation = start(scene_of(bricks | {"floor": {"shape": {"kind": "plane"}} | stuff}))
    assert effort_of(simulation, 10) < 2e6


def gas(side, speed):
    rng, count = np.random.default_rng(side), side * side
    places = [complex(i % side + 0.5, i // side + 0.5) for i in range(count)]
    velocities = rng.normal(0, speed, (count, 2)).tolist()
    disks = {f"b{i}": disk(0.18, at, mass=1, restitution=1, velocity=velocities[i]) for i, at in enumerate(places)}
    return disks | trough(side) | {"lid": {"shape": {"kind": "plane"}, "position": [0, side], "angle": math.pi}}


def test_a_fast_gas_keeps_its_energy_and_costs_as_much_for_each_collision_at_any_size_and_speed():
    costs = []
    for side, speed in ((6, 1000), (6, 8000), (16, 1000)):
        simulation = start(scene_of(gas(side, speed), gravity=[0, 0]))
        energy, effort = simulation.measure("world.energy"), effort_of(simulation, 3)
        costs.append(effort / simulation._engine.progress["impacts"])
        assert simulation.measure("world.energy") == pytest.approx(energy, rel=1e-9)
    assert max(costs) < 3 * min(costs)


def test_a_fast_gas_keeps_its_energy_and_its_box_in_sandbox_mode():
    simulation = start(scene_of(gas(8, 300), gravity=[0, 0], mode="sandbox"))
    energy = simulation.measure("world.energy")
    simulation.step(30)
    assert simulation.measure("world.energy") == pytest.approx(energy, rel=1e-3)
    assert abs(simulation.poses()[:64, :2] - 4).max() < 4


@pytest.mark.parametrize("count", [25, 45])
def test_a_tall_tower_stands(count):
    tower = {f"b{i}": box(1, 1, complex(4 + 0.01 * (i % 2), i + 0.5), mass=1, friction=0.6) for i in range(count)}
    simulation = start(scene_of(tower | trough(9, friction=0.6), mode="sandbox", sleep=False))
    simulation.step(1200)
    assert simulation.poses()[count - 1] == pytest.approx([4, count - 0.5, 0], abs=0.03)


@pytest.mark.parametrize("mode", ["research", "sandbox"])
def test_a_curved_bowl_holds_a_crowd(mode):
    bowl = {"shape": {"kind": "curve", "x": "u * 1 m", "y": "u^2 * 0.5 m", "from": -2, "to": 2}, "fixed": True}
    bodies = marbles(60, 10, 0.06, mass=1, friction=0.4)
    for number, body in enumerate(bodies.values()):
        body["position"] = xy(complex(*body["position"]) - 0.7 + 0.6j)
        body["shape"] = {"kind": "box", "width": 0.1, "height": 0.08} if number % 3 == 0 else body["shape"]
    simulation = start(scene_of(bodies | {"bowl": bowl | {"friction": 0.4}}, mode=mode))
    while simulation.time < 1.5:
        step_quietly(simulation, 12)
    x, y, _ = simulation.poses()[:60].T
    assert (y - x * x / 2).min() > 0.03


@pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
def test_the_ledger_names_the_causes_of_nearly_all_losses_in_sandbox_mode():
    names = ["world.energy", "world.dissipated", "world.lost_otherwise"]
    bodies = marbles(30, 6, 0.1, mass=1, friction=0.4, velocity=[1, -3]) | trough(1.6, friction=0.4)
    run = atwood.simulate(atwood.Scene.from_dict(scene_of(bodies, mode="sandbox")), 1, 0.1, names)
    assert run["world.dissipated"][-1] > 0.5 * 30 * 3**2
    assert abs(run["world.lost_otherwise"]).max() < 0.03 * run["world.dissipated"][-1]


def test_a_beam_bends_as_much_under_soft_contacts_as_statics_says():
    bodies = {"beam": box(4, 0.2, 0, mass=2, friction=0.5), "load": box(0.2, 0.2, 0.2j, mass=3, friction=0.5)}
    bodies |= {name: disk(0.1, x - 0.2j, fixed=True) for name, x in (("left", -1.9), ("right", 1.9))}
    simulation = start(scene_of(bodies, {"cut": {"kind": "section", "a": "beam", "at": [1, 0]}}, mode="sandbox"))
    simulation.step(120)
    assert abs(simulation.measure("cut.bending_moment")) == pytest.approx((2.5 * 0.9 - 0.5 * 0.5) * G, rel=1e-3)


def test_a_wedge_that_is_pushed_into_the_corner_of_a_bin_stays_out_of_its_wall():
    wedge = {
        "shape": {"kind": "polygon", "vertices": [[-0.2, 0], [0.2, 0], [0, 0.3]]},
        "position": [0.25, 0],
        "mass": 1,
    }
    walls = {"floor": box(4, 1, -0.5j, fixed=True), "wall": box(1, 2, -0.5 + 1j, fixed=True)}
    simulation = start(scene_of({"it": wedge} | walls, mode="sandbox", gravity=[-3, -G]))
    simulation.step(90)
    assert simulation.measure("it.x") == pytest.approx(0.2, abs=2e-3)


@pytest.mark.parametrize(("count", "across", "friction"), [(60, 6, 0.6), (500, 10, 0.6), (900, 40, 0.3)])
def test_a_pile_that_has_fallen_rests_with_overlaps_under_a_hundredth(count, across, friction):
    bodies = marbles(count, across, 0.1, mass=1, friction=friction, velocity=[0, -2])
    simulation = start(scene_of(bodies | trough(0.23 * (across + 0.2), friction=friction), mode="sandbox"))
    step_quietly(simulation, 240)
    x, y, _ = simulation.poses()[:count].T
    assert deepest(x + 1j * y, 0.1) < 0.01 * 2 * 0.1


def bricks(base, **fields):
    places = [complex(i + row / 2 + 1, row + 0.5) for row in range(base) for i in range(base - row)]
    return {f"b{i}": box(1, 1, at, mass=1, friction=0.6) | fields for i, at in enumerate(places)}


@pytest.mark.parametrize("load", [1, 3000])
@pytest.mark.parametrize("base", [21, 22, 23, 24])
def test_a_drawn_pyramid_bears_its_load_alike_as_it_outgrows_the_exact_solver(base, load):
    top = complex(base / 2 + 0.5, base + 0.5)
    bodies = {"load": box(1, 1, top, mass=load, friction=0.6)} | bricks(base) | trough(base + 2, friction=0.6)
    simulation = start(scene_of(bodies, mode="sandbox"))
    step_quietly(simulation, 40)
    assert simulation.poses()[0] == pytest.approx([*xy(top), 0], abs=0.01)
    assert simulation.measure("floor.normal_force") == pytest.approx((load + base * (base + 1) / 2) * G, rel=0.01)


def test_a_ball_rolls_on_while_the_stack_under_it_recovers_from_a_blow():
    slabs = {f"s{i}": box(12, 0.3, complex(7, 0.15 + 0.3 * i), mass=1, friction=0.6) for i in range(12)}
    ball = disk(0.2, 5 + 3.8j, mass=1, friction=0.6, velocity=[1, 0], spin=-5)
    hammer = box(0.5, 0.5, 8 + 4j, mass=4, friction=0.6, velocity=[0, -4])
    scene = scene_of({"ball": ball, "hammer": hammer} | slabs | trough(14, friction=0.6), mode="sandbox")
    simulation = start(scene)
    simulation.step(120)
    assert simulation.measure("ball.vx") == pytest.approx(1, abs=0.02)
    assert simulation.measure("ball.x") == pytest.approx(7, abs=0.03)


@pytest.mark.parametrize("velocity", [1.5j, -1.5j, 2])
def test_a_pile_that_lands_on_a_moving_platform_gains_no_energy_in_its_frame(velocity):
    motion = {"x": f"{velocity.real} m/s * t", "y": f"{velocity.imag} m/s * t"}
    sides = [box(2.9, 0.2, 1.25 - 0.1j), box(0.2, 8, -0.1 + 4j), box(0.2, 8, 2.6 + 4j)]
    bodies = marbles(300, 10, 0.1, mass=1, friction=0.6, velocity=xy(velocity))
    bodies["lift"] = {"shape": {"kind": "compound", "pieces": sides}, "motion": motion, "friction": 0.6}
    simulation, energies = start(scene_of(bodies, mode="sandbox", sleep=False)), []
    for _ in range(120):
        simulation.step()
        now = simulation._engine.memory["bodies"]["now"][1:301]
        kinetic = (abs(now["velocity"] - velocity) ** 2 + 0.1**2 / 2 * now["spin"] ** 2) / 2
        energies.append((kinetic + G * (now["position"] - velocity * simulation.time).imag).sum())
    assert rise_of(np.array(energies)) < 1e-4 * np.ptp(energies)
