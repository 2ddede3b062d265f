from math import cos, pi, sin, tau

import numpy as np
import pytest

from atwood import Body, Box, Capsule, Circle, Polygon, Ring, Scene, Simulation

DENSITY, THICKNESS = 2000, 0.01
TRIANGLE = [(0, 0), (3, 0), (0, 4)]
HEXAGON = [(2 * cos(tau * k / 6), 2 * sin(tau * k / 6)) for k in range(6)]


def properties(body):
    scene = Scene()
    scene.add("b", body)
    return [Simulation(scene).measure(f"b.{name}") for name in ("mass", "inertia", "x", "y")]


@pytest.mark.parametrize(
    ("shape", "area", "gyration", "centre"),
    [
        (Circle(radius=0.3), pi * 0.3**2, 0.3**2 / 2, (0, 0)),
        (Box(width=2, height="50 cm"), 1, (2**2 + 0.5**2) / 12, (0, 0)),
        (Polygon(vertices=TRIANGLE), 6, (3**2 + 4**2 + 5**2) / 36, (1, 4 / 3)),
        (Polygon(vertices=TRIANGLE[::-1]), 6, 50 / 36, (1, 4 / 3)),
        (Polygon(vertices=[(0, 0), (1, 0), (3, 0), (3, 0), (0, 4), (0, 0)]), 6, 50 / 36, (1, 4 / 3)),
        (Polygon(vertices=[(x + 1e6, y - 1e6) for x, y in TRIANGLE]), 6, 50 / 36, (1 + 1e6, 4 / 3 - 1e6)),
        (Polygon(vertices=HEXAGON), 6 * 3**0.5, 5 / 12 * 2**2, (0, 0)),
        (Ring(radius=0.5, inner_radius=0.3), pi * 0.16, (0.5**2 + 0.3**2) / 2, (0, 0)),
        (Box(width=1, height=1, rounding=0.5), pi / 4, 1 / 8, (0, 0)),
        (Capsule(length=2, radius=1), 4 + pi, (8 / 3 + pi / 2 + pi + 8 / 3) / (4 + pi), (0, 0)),
    ],
    ids=[
        "disk",
        "box",
        "triangle",
        "clockwise",
        "spare points",
        "far off",
        "hexagon",
        "ring",
        "all rounding",
        "capsule",
    ],
)
def test_a_plate(shape, area, gyration, centre):
    mass = DENSITY * THICKNESS * area
    found = properties(Body(shape=shape, density=DENSITY, thickness=THICKNESS))
    assert found == pytest.approx([mass, mass * gyration, *centre], rel=1e-13, abs=1e-14)


def test_a_rounded_triangle_against_a_sum_over_a_grid():
    cell, radius = 0.004, 0.6
    grid = np.add.outer(np.arange(cell / 2, 3, cell), 1j * np.arange(cell / 2, 4, cell)).ravel()
    # Its inscribed circle has radius 1 at (1, 1), so the core is the triangle shrunk about that point.
    core = [1 + 1j + (1 - radius) * (complex(*corner) - 1 - 1j) for corner in TRIANGLE]
    sides = [((grid - p) / (q - p), abs(q - p)) for p, q in zip(core, core[1:] + core[:1], strict=True)]
    inside = np.all([offset.imag > 0 for offset, _ in sides], axis=0)
    near = np.any([abs(offset - offset.real.clip(0, 1)) * length < radius for offset, length in sides], axis=0)
    points = grid[inside | near]
    mass, centre = len(points) * cell**2, points.mean()
    found = properties(Body(shape=Polygon(vertices=TRIANGLE, rounding=radius), density=1, thickness=1))
    assert found == pytest.approx([mass, mass * points.var(), centre.real, centre.imag], rel=2e-4)


def test_a_ball_needs_no_thickness():
    mass = DENSITY * 4 / 3 * pi * 0.3**3
    found = properties(Body(shape=Circle(radius=0.3, sphere=True), density=DENSITY))
    assert found == pytest.approx([mass, 2 / 5 * mass * 0.3**2, 0, 0], rel=1e-13)


def test_a_given_inertia_overrides_the_shape_s():
    assert properties(Body(shape=Circle(radius=1), mass=2, inertia="2 kg*m2")) == [2, 2, 0, 0]


def test_the_centre_of_mass_turns_with_the_frame():
    body = Body(shape=Polygon(vertices=TRIANGLE), mass=1, position=(10, 20), angle="90 deg")
    assert properties(body)[2:] == pytest.approx([10 - 4 / 3, 21], rel=1e-15)
