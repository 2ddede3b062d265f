"""A particle has no inertia. That must not stop other bodies from turning, or hide a torque."""

import pytest

import atwood
from atwood import Body, Force, Pin, Slider, Torque, Weld, World
from atwood.validation.kit import build, g


def measures(scene, *names, until=1):
    run = atwood.simulate(scene, until=until, measure=names)
    return [run[name][-1] for name in names]


@pytest.mark.parametrize("ends", [{"a": "bob", "b": "bar"}, {"a": "bar", "b": "bob"}])
def test_a_welded_particle_swings_with_its_bar(ends):
    bar, bob = Body(position=(0.5, 0), mass=3, inertia=0.25), Body(position=(1, 0), mass=2)
    scene = build(bar=bar, bob=bob, hinge=Pin(a="bar", at=(0, 0)), glue=Weld(at=(0.8, 0), **ends))
    assert measures(scene, "bar.angular_acceleration", until=0) == pytest.approx([-(1.5 + 2) * g / (1 + 2)])


def test_a_particle_on_a_rail_carries_the_torque_of_what_is_welded_to_it():
    cart, arm = Body(mass=1), Body(position=(2, 0), mass=3, inertia=1)
    scene = build(cart=cart, arm=arm, rail=Slider(a="cart", axis=(1, 0)), root=Weld(a="arm", b="cart", at=(0, 0)))
    assert measures(scene, "arm.y", "root.torque", "rail.torque") == pytest.approx([0, 6 * g, 6 * g], abs=1e-9)


def test_a_torque_on_a_loose_particle_is_reported():
    scene = build(bob=Body(position=(1, 0), mass=1), hinge=Pin(a="bob", at=(0, 0)))
    with pytest.warns(
        atwood.AccuracyWarning, match="bob is a particle and does not turn, so it takes up the torque of hinge"
    ):
        atwood.Simulation(scene)


def test_loads_between_two_bodies_act_on_both():
    bodies = {"a": Body(mass=1, inertia=2), "b": Body(mass=4, inertia=8)}
    scene = build(
        World(gravity=(0, 0)), **bodies, f=Force(a="a", b="b", force=(2, 0)), q=Torque(a="a", b="b", torque=4)
    )
    assert measures(scene, "a.vx", "b.vx", "a.spin", "b.spin") == pytest.approx([2, -0.5, 2, -0.5])


@pytest.mark.parametrize("ends", [{"a": "bead", "b": "wire"}, {"a": "wire", "b": "bead"}])
def test_a_bead_clamped_to_a_spinning_wire_keeps_the_angular_momentum(ends):
    wire, bead = Body(mass=1, inertia=2, spin=3), Body(mass=0.5, position=(1, 0), velocity=(0, 3))
    rail = Slider(axis=(1, 0), at=(1, 0), **ends)
    simulation = atwood.Simulation(
        build(World(gravity=(0, 0)), wire=wire, bead=bead, hub=Pin(a="wire", at=(0, 0)), rail=rail)
    )
    simulation.step(120)
    x, y, _ = simulation.poses()[1]
    simulation.add("clamp", Weld(a="bead", b="wire", at=(x, y)))
    simulation.step(120)
    assert x * x + y * y > 4
    assert simulation.measure("wire.spin") == pytest.approx(3 * 2.5 / (2 + 0.5 * (x * x + y * y)), rel=1e-8)
