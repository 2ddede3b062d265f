"""Scenes that are given by their dimensions, against plane geometry."""

import cmath
import math
import random
import re

import numpy as np
import pytest
from random_linkages import bar, four_bar, frames, pin, random_dyads, rocker_angle, rough_drawing

import atwood


def started(data, *measures, **parameters):
    simulation = atwood.Simulation(atwood.Scene.from_dict(data), parameters)
    return [simulation.measure(each) for each in measures]


def scene(bodies, elements, **more):
    return {"format": 1, "bodies": bodies, "elements": elements} | more


@pytest.mark.parametrize(("seed", "count", "travel"), [*((s, 1 + s % 4, 3.0) for s in range(12)), (0, 30, 0.1)])
def test_a_rough_linkage_of_any_size_is_assembled_on_its_branch(seed, count, travel):
    generator = random.Random(seed)
    size, drawn = 10 ** generator.uniform(-4, 3), generator.uniform(-3, 3)
    angle = drawn + generator.uniform(-travel, travel)
    dyads = random_dyads(generator, count, size, np.linspace(drawn, angle, 20), 0.35)
    data = rough_drawing(generator, dyads, size, drawn, 0.15) | {"start": {"crank.angle": angle}}
    found = started(data, *(f"{name}.angle" for name in data["bodies"]))
    exact = frames(dyads, angle)[0]
    assert np.exp(1j * np.array(found)) == pytest.approx([exact[name][1] for name in data["bodies"]], abs=1e-10)


@pytest.mark.parametrize(("angles", "side"), [((0.8, 0.5, 1.8), 1), ((0.8, -1.0, 4.0), -1)])
def test_a_sweep_over_a_length_stays_on_its_branch(angles, side):
    data = four_bar(0.4, 0.1, "reach", 0.3, angles, parameters={"reach": "35 cm"}, start={"crank.angle": 1})
    lengths = np.linspace(0.06, 0.655, 12)  # from one dead point nearly to the other
    found = atwood.sweep(atwood.Scene.from_dict(data), {"reach": lengths}, 1e-12, ["rocker.angle"], workers=1)
    exact = [rocker_angle(0.4, 0.1, each, 0.3, 1, side) for each in lengths]
    assert np.exp(1j * found["rocker.angle"]) == pytest.approx(np.exp(1j * np.array(exact)), abs=1e-9)


@pytest.mark.parametrize("angle", [2, 4, 6, -1, 500])
def test_a_parallelogram_stays_one_beyond_its_flat_pose(angle):
    (rocker,) = started(four_bar(0.4, 0.1, 0.4, 0.1, (0.8, 0.1, 0.9), start={"crank.angle": angle}), "rocker.angle")
    assert math.remainder(rocker - angle, math.tau) == pytest.approx(0, abs=1e-10)


def test_a_rocker_goes_the_short_way_and_links_in_one_line_find_a_fold():
    (rocker,) = started(four_bar(0.4, 0.3, 0.22, 0.3, start={"crank.angle": "320 deg"}), "rocker.angle")
    assert math.remainder(rocker, math.tau) == pytest.approx(rocker_angle(0.4, 0.3, 0.22, 0.3, math.radians(320)))
    assert started(four_bar(0.4, 0.1, 0.35, 0.3, (0, 0, 0)), "hip.gap") == pytest.approx([0], abs=1e-14)


def test_what_is_left_free_stays_as_it_is_drawn():
    bodies = {f"b{k}": bar(0j, 0.3 * k, 1) for k in range(3)} | {"bob": {"position": [6, -8], "mass": 1}}
    elements = {f"p{k}": pin(f"b{k}", 0, f"b{k - 1}" if k else None, 1) for k in range(3)}
    elements["rod"] = {"kind": "rod", "a": "bob", "at_b": [0, 0], "length": 1}
    assert started(scene(bodies, elements), "b1.angle", "b2.angle", "bob.x") == pytest.approx([0.3, 0.6, 0.6], abs=1e-9)
    driven = four_bar(0.4, 0.1, 0.35, 0.3)
    assert started(driven, "crank.angle") == pytest.approx([0.8], abs=1e-13)
    driven["elements"]["foot"]["motor"] = {"speed": 1}
    assert started(driven, "rocker.angle") == pytest.approx([1.8], abs=1e-13)


def test_sliders_and_welds_in_their_own_frames():
    bodies = {
        "crank": bar(0.1j, 1, 0.1),
        "rod": bar(0.2j, -0.2, 0.4),
        "piston": {"mass": 1, "inertia": 1, "angle": 0.3},
    }
    bodies |= {"flag": bar(1j, 1, 0.1), "frame": {"fixed": True, "position": [1, 1], "angle": "90 deg"}}
    elements = {
        "drive": pin("crank", 0, "frame", 0),
        "knee": pin("rod", 0, "crank", 0.1),
        "wrist": pin("piston", 0, "rod", 0.4),
        "rail": {"kind": "slider", "a": "piston", "b": "frame", "on_b": [0.02, 0], "axis": [0, -1], "angle": 0},
        "seam": pin("flag", 0, "rod", 0.2) | {"kind": "weld", "angle": "30 deg"},
    }
    found = started(scene(bodies, elements, start={"crank.angle": 2}), "rail.offset", "piston.angle", "flag.angle")
    slope = math.asin((0.02 - 0.1 * math.sin(2)) / 0.4)
    exact = 0.1 * math.cos(2) + 0.4 * math.cos(slope), math.pi / 2, slope + math.pi / 6
    assert found == pytest.approx(exact, abs=1e-13)


def test_start_takes_expressions_and_velocities():
    start = {"atan2(bob.x, -bob.y)": "release", "bob.speed": "2 m/s"}
    rod = {"kind": "rod", "a": "bob", "at_b": [0, 0]}
    data = scene({"bob": {"position": [0, -1], "mass": 1}}, {"rod": rod}, start=start, parameters={"release": "10 deg"})
    assert started(data, "bob.x", "bob.speed", "rod.speed", release="30 deg") == pytest.approx([0.5, 2, 0], abs=1e-13)
    step = 1e-6
    ratio = (rocker_angle(0.4, 0.1, 0.35, 0.3, 1 + step) - rocker_angle(0.4, 0.1, 0.35, 0.3, 1 - step)) / (2 * step)
    data = four_bar(0.4, 0.1, 0.35, 0.3, start={"crank.angle": 1, "crank.spin": 2})
    assert started(data, "crank.spin", "rocker.spin") == pytest.approx([2, 2 * ratio], rel=1e-8)


def test_gears_springs_cables_and_ropes_go_along(tmp_path):
    def wheel(x, radius):
        return {"shape": {"kind": "circle", "radius": radius}, "position": [x, 0], "mass": 1}

    bodies = {"small": wheel(0, 0.1), "large": wheel(0.3, 0.2), "load": {"position": [0.5, -1], "mass": 1}}
    elements = {
        **{f"{name}_axle": {"kind": "pin", "a": name, "at": bodies[name]["position"]} for name in ("small", "large")},
        "mesh": {"kind": "gears", "a": "small", "b": "large"},
        "spring": {"kind": "spring", "a": "large", "at_a": [0.5, 0], "at_b": [1, 0], "stiffness": 10},
        "line": {"kind": "cable", "path": [{"body": "large", "at": [0.5, 0]}, {"body": "load"}]},
        "cord": {"kind": "rope", "a": "large", "at_a": [0.5, 0], "at_b": [2, 0], "mass_per_length": 0.1, "length": 2},
    }
    simulation = atwood.Simulation(atwood.Scene.from_dict(scene(bodies, elements, start={"small.angle": 1})))
    rim = 0.3 + cmath.rect(0.2, -0.5)
    found = map(simulation.measure, ("large.angle", "spring.tension", "line.length"))
    assert list(found) == pytest.approx([-0.5, 10 * (abs(rim - 1) - 0.5), abs(rim - (0.5 - 1j))], abs=1e-12)
    simulation.step(5)
    simulation.remove("small")  # what `start` named is gone, and the rest stays as it was assembled
    simulation.save(tmp_path / "later.json")
    resumed = atwood.Simulation(atwood.load(tmp_path / "later.json"))
    for each in (simulation, resumed):
        each.step(5)
    assert resumed.poses().tobytes() == simulation.poses().tobytes()
    assert resumed.measure("line.length") == pytest.approx(abs(rim - (0.5 - 1j)), abs=1e-9)


def test_an_assembled_link_is_cut_during_a_run():
    simulation = atwood.Simulation(
        atwood.Scene.from_dict(
            scene({"arm": bar(1j, 0, 1)}, {"p": pin("arm", 0.9, None, 0)}, start={"arm.angle": math.pi / 2})
        )
    )
    assert simulation.slice("arm", (-1, -0.2), (1, -0.2)) == ["arm", "arm_2"]
    simulation.step(24)
    assert [simulation.measure(each) for each in ("arm.y", "arm_2.y")] == pytest.approx([-0.55 - 0.04905, -0.05])


LOOP = r"the loop of drive, knee, hip and foot \(through crank, coupler and rocker\) fails to close by"


@pytest.mark.parametrize(
    ("lengths", "start", "message"),
    [
        ((0.4, 0.1, 0.1, 0.15), {}, rf"elements.foot: {LOOP} 0.05 m; change one of its dimensions"),
        ((0.1, 0.1, 0.9, 0.2), {}, rf"elements.foot: {LOOP} 0.5 m"),
        ((0.4, 0.3, 0.2, 0.3), {"crank.angle": math.pi}, rf"start.crank.angle: with this held, {LOOP} 0.2 m"),
        (
            (0.4, 0.1, 0.35, 0.3),
            {"crank.angle": 1, "drive.angle": 2},
            "start.drive.angle: it cannot hold together with crank.angle",
        ),
        (
            (0.4, 0.1, 0.35, 0.3),
            {"crank.spin": 1, "drive.spin": 2},
            "start.drive.spin: it cannot hold together with crank.spin",
        ),
        ((0.4, 0.1, 0.35, 0.3), {"drive.fx": 1}, "start.drive.fx: it does not follow from poses and velocities alone"),
        ((0.4, 0.1, 0.35, 0.3), {"crank.angl": 1}, 'start.crank.angl: .* did you mean "crank.angle"'),
        ((0.4, 0.1, 0.35, 0.3), {"crank.angle": "1 m"}, 'start.crank.angle: "1 m" is a length; give an angle'),
    ],
)
def test_what_cannot_be_assembled_is_refused(lengths, start, message):
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Scene.from_dict(four_bar(*lengths, start=start))
    assert re.match(message, str(refusal.value))


def test_only_the_loop_that_fails_is_named():
    data = four_bar(0.4, 0.1, 0.35, 0.3)
    data["bodies"]["load"] = {"position": [1, 1], "mass": 1}
    for name, x in (("left", 0), ("right", 3)):
        data["elements"][name] = {"kind": "rod", "a": "load", "at_b": [x, 0], "length": 1.25}
    with pytest.raises(atwood.InputError, match=r"the loop of left and right \(through load\) fails to close by 0.5 m"):
        atwood.Scene.from_dict(data)


def test_a_bead_is_taken_along_its_wire():
    wire = {"kind": "slot", "a": "bead", "path": {"x": "u * 1 m", "y": "sin(3 * u) * 1 m", "from": -2, "to": 2}}
    data = scene({"bead": {"mass": 1}}, {"wire": wire})
    assert started(data | {"start": {"bead.x": 1.9}}, "bead.y") == pytest.approx([math.sin(5.7)], abs=1e-8)
    with pytest.raises(atwood.InputError, match=r"elements.wire: once assembled, it is .* past its limit"):
        started(data | {"start": {"bead.x": 2.1}})


def test_nothing_is_assembled_during_a_run():
    simulation = atwood.Simulation(atwood.Scene.from_dict(scene({"bob": {"mass": 1}}, {})))
    with pytest.raises(atwood.InputError, match=r"elements.rod: it does not fit where its bodies stand"):
        simulation.add("rod", atwood.Rod(a="bob", at_b=(0, 1), length=2))


def test_limits_are_kept():
    data = four_bar(0.4, 0.1, 0.35, 0.3)
    data["elements"]["foot"]["limits"] = [0, 1]
    assert started(data, "foot.angle")[0] >= -1e-10
    with pytest.raises(atwood.InputError, match=r"elements.foot: once assembled, it is 0.616° past its limit"):
        started(data | {"start": {"crank.angle": 1}})


def test_freedom_and_redundancy_are_counted():
    bodies = {f"c{k}": bar(k + 0j, 1 + k / 10, 0.5) for k in range(3)} | {"top": bar(0.2 + 0.4j, 0.05, 2)}
    bodies |= {"beam": bar(5j, 0, 1), "ball": {"mass": 1}}
    elements = {f"g{k}": pin(f"c{k}", 0, None, k) for k in range(3)}
    elements |= {f"t{k}": pin(f"c{k}", 0.5, "top", k) for k in range(3)}
    elements |= {"wall": pin("beam", 0, None, 5j) | {"kind": "weld"}, "prop": pin("beam", 1, None, 1 + 5j)}
    elements["g0"]["motor"] = {"speed": 1}
    mobility = atwood.Scene.from_dict(scene(bodies, elements)).mobility()
    assert (mobility.degrees_of_freedom, mobility.driven, mobility.redundant) == (3, 1, 3)
    assert str(mobility).splitlines() == [
        "3 degrees of freedom, 1 driven",
        "1 redundant constraint among g0, g1, g2, t0, t1 and t2",
        "2 redundant constraints among wall and prop",
    ]
