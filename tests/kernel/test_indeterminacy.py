"""What statics leaves open is flagged however it is read, and what it settles is not."""

import pytest

import atwood
from atwood import Body, Box, Pin, Scene

OPEN = [
    "p.fx",
    "p.fx / 1 GN",
    "p.fx / 1 nN",
    "p.fx * 1 mm + q.fy * 1 km",
    "p.fx > 1 GN ? 1 : 0",
    "max(p.fx, 1 GN)",
    "floor(p.fx / 1 GN + 0.5)",
    "hypot(p.fx, p.fy)",
    "p.fx - q.fx",
    "p.fx * q.fx",
    "integral(p.fx)",
    "highest(integral(p.fx * p.fy))",
]
SETTLED = [
    "p.fy",
    "p.fy / 1 nN",
    "(p.fx + q.fx) / 1 nN",
    "(p.fx + q.fy) / 1 kN + q.fx / 1 kN",
    "t < 0 s ? p.fx : p.fy",
    "b.ax * 1e12",
    "integral(p.fx + q.fx)",
    "p.work",
]


@pytest.mark.parametrize(("length", "mass"), [(0.004, 2e-5), (3, 7), (500, 4e6)])
def test_a_beam_on_two_pins(length, mass):
    scene = Scene()
    scene.add("b", Body(shape=Box(width=length, height=length / 30), mass=mass))
    scene.add("p", Pin(a="b", at=(-length / 2, 0)))
    scene.add("q", Pin(a="b", at=(length / 3, 0)))
    assert atwood.simulate(scene, until=0.02, measure=OPEN + SETTLED).indeterminate == OPEN


def test_an_impulse_from_redundant_supports_is_flagged():
    names = ["impulse_y(plank, leg_0)", "impulse_y(plank, world)", "world.work", "world.dissipated"]

    def flagged(places):
        leg = {"shape": {"kind": "circle", "radius": 0.05}, "fixed": True}
        bodies = {f"leg_{i}": leg | {"position": [x, -0.1]} for i, x in enumerate(places)}
        bodies["plank"] = {"shape": {"kind": "box", "width": 2, "height": 0.1}, "mass": 3}
        scene = atwood.Scene.from_dict({"format": 1, "bodies": bodies})
        return atwood.simulate(scene, 0.1, 0.05, names).indeterminate

    assert flagged([-0.8, 0.7]) == []
    assert flagged([-0.8, 0.1, 0.7]) == ["impulse_y(plank, leg_0)"]


def test_the_work_of_one_of_two_motors_on_a_shaft_is_flagged_but_not_their_sum():
    motor = {"kind": "pin", "a": "wheel", "at": [0, 0], "motor": {"speed": 2}}
    elements = {"first": motor, "second": motor, "brake": {"kind": "torque", "a": "wheel", "torque": -3}}
    wheel = {"shape": {"kind": "circle", "radius": 0.2}, "mass": 1, "spin": 2}
    scene = atwood.Scene.from_dict({"format": 1, "bodies": {"wheel": wheel}, "elements": elements})
    names = ["first.work", "first.work + second.work", "brake.work", "world.work"]
    assert atwood.simulate(scene, 0.1, 0.05, names).indeterminate == ["first.work"]
