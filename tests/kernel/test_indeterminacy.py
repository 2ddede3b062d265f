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
