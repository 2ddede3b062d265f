"""Bodies meet again when nothing joins them any more; those that overlap then, once they have parted."""

import math

import pytest

import atwood
from atwood import Body, Box, Circle, Compound, Force, Pin, Plane, Scene, Simulation, Weld

G = 9.81


def box(width, height, x, y, **fields):
    return Body(shape=Box(width=width, height=height), position=(x, y), **fields)


def scene_of(**items):
    scene = Scene()
    for name, item in items.items():
        scene.add(name, item)
    return scene


@pytest.mark.parametrize("joint", [Weld, Pin])
@pytest.mark.parametrize("size", [0.003, 0.7, 40])
def test_a_block_slides_on_the_table_that_it_was_glued_to(joint, size):
    """The glue lets go under 3 kg g upwards and 40 N sideways, which is when the push starts."""
    scene = scene_of(
        table=box(2000 * size + 10, size, 0, -size / 2, fixed=True, friction=0.25),
        block=box(2 * size, size, 0, size / 2, mass=3, friction=0.25),
        glue=joint(a="block", b="table", at=(0, size / 2), break_force=45),
        push=Force(a="block", force=("t < 0.1 s ? 0 N : 40 N", 0)),
    )
    run = atwood.simulate(scene, until=0.5, every=0.25, measure=["block.x", "block.y", "block.normal_force"])
    assert run["block.y"] == pytest.approx(size / 2, rel=1e-8)
    assert run["block.normal_force"] == pytest.approx([0, 3 * G, 3 * G])
    assert run["block.x"][-1] == pytest.approx((40 / 3 - 0.25 * G) * 0.4**2 / 2, rel=1e-7)


@pytest.mark.parametrize("mode", ["research", "sandbox"])
@pytest.mark.parametrize(("size", "depth"), [(0.01, 0.0005), (0.1, 0.003), (0.1, 0.03), (5, 0.2)])
def test_a_block_that_was_glued_a_little_into_its_table_goes_no_deeper(size, depth, mode):
    scene = scene_of(
        table=box(2000 * size, size, 0, -size / 2, fixed=True, friction=0.25),
        block=box(2 * size, size, 0, size / 2 - depth, mass=3, friction=0.25),
        glue=Weld(a="block", b="table", at=(0, 0), break_force=31),
        push=Force(a="block", force=("t < 0.1 s ? 0 N : 12 N", 0)),
    )
    scene.world = atwood.World(mode=mode)
    run = atwood.simulate(scene, until=0.5, every=0.25, measure=["block.x", "block.y"])
    assert run["block.y"] == pytest.approx(size / 2 - depth, rel=1e-6)
    assert run["block.x"][-1] == pytest.approx((12 / 3 - 0.25 * G) * 0.4**2 / 2, rel=1e-3)


def test_a_block_that_was_glued_into_a_tile_slides_on_over_the_seams():
    scene = scene_of(
        **{f"tile{i}": box(0.5, 0.1, 0.5 * i, -0.05, fixed=True) for i in range(4)},
        block=box(0.2, 0.1, 0, 0.048, mass=2),
        glue=Weld(a="block", b="tile0", at=(0, 0), break_force=22),
        push=Force(a="block", force=("t < 0.1 s ? 0 N : 16 N", 0)),
    )
    assert atwood.simulate(scene, 0.7, 0.1, "block.x")["block.x"][-1] == pytest.approx(4 * 0.6**2, rel=1e-6)


def test_the_table_takes_the_blow_that_breaks_the_glue():
    scene = scene_of(
        table=box(3, 0.1, 0, -0.05, fixed=True),
        block=box(0.4, 0.2, 0, 0.1, mass=1),
        glue=Weld(a="block", b="table", at=(0, 0), break_force=100),
        ball=Body(shape=Circle(radius=0.05), position=(0, 0.5), velocity=(0, -300), mass=1),
    )
    run = atwood.simulate(scene, until=0.1, every=0.1, measure=["glue.broken", "block.y", "ball.y"])
    assert [column[-1] for column in list(run.values())[-3:]] == pytest.approx([1, 0.1, 0.25], abs=1e-8)


def test_a_break_splits_a_welded_cluster():
    """The foot is welded to the arm, and only the arm to the table; but it is the foot that stands there."""
    scene = scene_of(
        table=box(9, 0.2, 0, -0.1, fixed=True),
        foot=box(0.6, 0.2, 0, 0.1, mass=2),
        arm=box(0.1, 0.4, 0, 0.3, mass=1),
        bolt=Weld(a="arm", b="foot", at=(0, 0.2)),
        glue=Weld(a="arm", b="table", at=(0, 0.3), break_force=40),
        press=Force(a="arm", force=(0, "-100 N/s * t")),
    )
    run = atwood.simulate(scene, until=0.2, every=0.1, measure=["glue.fy", "foot.normal_force", "foot.y"])
    assert run["glue.fy"] == pytest.approx([3 * G, 3 * G + 10, 0])
    assert run["foot.normal_force"] == pytest.approx([0, 0, 3 * G + 20])
    assert run["foot.y"] == pytest.approx(0.1, abs=1e-9)
    assert not run.indeterminate


def hung_in_a_shelf(**strength):
    """A ball is pinned within the upper of two slabs that make one shelf, above a floor on which it bounces."""
    slabs = [{"shape": {"kind": "box", "width": 1, "height": 0.2}, "position": [0, y]} for y in (2, 1.8)]
    return scene_of(
        floor=Body(shape=Plane()),
        shelf=Body(shape=Compound(pieces=slabs), fixed=True),
        ball=Body(shape=Circle(radius=0.05), position=(0, 2.05), mass=1, restitution=1),
        pin=Pin(a="ball", b="shelf", at=(0, 2.05), **strength),
    )


def height(t):
    """It falls 2 m, rises to the shelf's underside, and comes back from that."""
    fall, clear = math.sqrt(2 * 2 / G), math.sqrt(2 * 0.4 / G)
    return 2.05 - G / 2 * (t if t < fall else clear + abs(t - (2 * fall - clear))) ** 2


@pytest.mark.parametrize("how", ["break", "remove"])
def test_what_overlaps_meets_once_it_has_parted_and_resumes_bit_for_bit(how, tmp_path):
    sim = Simulation(hung_in_a_shelf(break_force=5) if how == "break" else hung_in_a_shelf())
    if how == "remove":
        sim.remove("pin")
    sim.stop_at(0.1)
    sim.save(tmp_path / "falling.json")
    resumed = Simulation(atwood.load(tmp_path / "falling.json"))
    for time in (0.25, 0.9, 1.2):
        for each in (sim, resumed):
            each.stop_at(time)
        assert sim.measure("ball.y") == pytest.approx(height(time), abs=1e-7)
        assert resumed.measure("ball.y") == sim.measure("ball.y")


def test_a_save_without_the_solvers_memory_still_lets_the_overlap_part():
    sim = Simulation(hung_in_a_shelf(break_force=5))
    sim.stop_at(0.1)
    saved = sim._written()
    del saved["state"]["solver"]
    resumed = Simulation(Scene.from_dict(saved))
    resumed.stop_at(1.2)
    assert resumed.measure("ball.y") == pytest.approx(height(1.2), abs=1e-7)


@pytest.mark.parametrize("ends", [("a", "b"), ("b", "a")])
def test_a_rope_that_has_parted_lands_on_the_body_that_it_was_tied_to(ends):
    """It is stretched so far that every joint parts at once."""
    slab, hook = ends
    line = {slab: "slab", f"at_{slab}": (0, 0.05), hook: "hook", "length": 0.9, "links": 4, "friction": 1}
    scene = scene_of(
        slab=box(6, 0.5, 0, -0.25, fixed=True, friction=1),
        hook=Body(position=(1, 0.1), fixed=True),
        line=atwood.Rope(**line, mass_per_length=1, axial_stiffness=1000, break_tension=60),
    )
    simulation = Simulation(scene)
    simulation.step(240)
    assert simulation.measure("line.broken") == 5
    assert simulation.measure("slab.normal_force") == pytest.approx(0.9 * G, rel=1e-6)


def test_a_block_rests_on_its_table_once_their_weld_is_switched_off():
    bodies = {
        "table": {"shape": {"kind": "box", "width": 4, "height": 0.1}, "fixed": True, "position": [0, -0.05]},
        "block": {"shape": {"kind": "box", "width": 0.2, "height": 0.1}, "mass": 2, "position": [0, 0.05]},
    }
    magnet = {"kind": "weld", "a": "block", "b": "table", "at": [0, 0], "active_when": "t < 0.1 s || t > 0.3 s"}
    scene = atwood.Scene.from_dict({"format": 1, "bodies": bodies, "elements": {"magnet": magnet}})
    assert atwood.simulate(scene, 0.5, 0.05, "block.y")["block.y"] == pytest.approx(0.05, abs=1e-8)
