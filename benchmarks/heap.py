"""Time to drop a heap of boxes and balls into a bin, beside pymunk at the same step of 1/1200 s.

pip install ".[peers]" && python benchmarks/heap.py [COUNT ...]
"""

import math
import random
import sys
import time
import warnings

import pymunk

import atwood
from atwood import Body, Box, Circle, Plane, Scene

DURATION, WIDTH, FRICTION, RESTITUTION = 3, 4.0, 0.5, 0.2
Piece = tuple[bool, float, tuple[float, float], float]  # a ball or else a square; its half width, position and angle


def pieces(count: int) -> list[Piece]:
    rng = random.Random(1)
    places = ((0.25 + 0.5 * (i % 8) + rng.uniform(-0.02, 0.02), 0.3 + 0.5 * (i // 8)) for i in range(count))
    return [(rng.random() < 0.5, rng.uniform(0.1, 0.16), place, rng.uniform(0, math.tau)) for place in places]


def in_atwood(count: int) -> float:
    scene, surface = Scene(), {"friction": FRICTION, "restitution": RESTITUTION}
    for name, x, angle in (("floor", 0, 0), ("left", 0, -math.pi / 2), ("right", WIDTH, math.pi / 2)):
        scene.add(name, Body(shape=Plane(), position=(x, 0), angle=angle, **surface))
    for i, (is_ball, half, position, angle) in enumerate(pieces(count)):
        shape = Circle(radius=half) if is_ball else Box(width=2 * half, height=2 * half)
        scene.add(f"piece{i}", Body(shape=shape, position=position, angle=angle, mass=1, **surface))
    simulation, start = atwood.Simulation(scene), time.process_time()
    with warnings.catch_warnings(action="ignore", category=atwood.AccuracyWarning):
        simulation.step(240 * DURATION)
    return time.process_time() - start


def in_pymunk(count: int) -> float:
    space = pymunk.Space()
    space.gravity, space.collision_slop = (0, -9.81), 1e-3
    walls = [((-1, -1), (WIDTH + 1, -1)), ((-1, -1), (-1, 99)), ((WIDTH + 1, -1), (WIDTH + 1, 99))]
    space.add(*(pymunk.Segment(space.static_body, *ends, 1) for ends in walls))
    for is_ball, half, position, angle in pieces(count):
        body = pymunk.Body()
        body.position, body.angle = position, angle
        shape = pymunk.Circle(body, half) if is_ball else pymunk.Poly.create_box(body, (2 * half, 2 * half))
        shape.mass = 1
        space.add(body, shape)
    for shape in space.shapes:  # it takes the product of a pair's coefficients
        shape.friction, shape.elasticity = math.sqrt(FRICTION), math.sqrt(RESTITUTION)
    start = time.process_time()
    for _ in range(1200 * DURATION):
        space.step(1 / 1200)
    return time.process_time() - start


if __name__ == "__main__":
    print(f"Process time for the first {DURATION} s\n\n| Pieces | atwood | pymunk {pymunk.version} |\n|---|---|---|")
    for number in map(int, sys.argv[1:] or (10, 30, 100)):
        print(f"| {number} | {in_atwood(number):.2f} s | {in_pymunk(number):.2f} s |", flush=True)
