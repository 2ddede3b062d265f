"""Prints the kernel in use, and then a hash of the motion of each scene in ./examples, and of a heap."""

import hashlib
import math
import warnings
from pathlib import Path

import atwood
from atwood.kernel.records import BodyType
from atwood.native.targets import own_target

SHAPES = [
    {"kind": "circle", "radius": 0.2},
    {"kind": "box", "width": 0.3, "height": 0.25},
    {"kind": "capsule", "length": 0.2, "radius": 0.1},
]


def heap():
    walls = {"left": (0, -math.pi / 2), "right": (6, math.pi / 2), "floor": (0, 0)}
    bodies = {name: {"shape": {"kind": "plane"}, "position": [x, 0], "angle": a} for name, (x, a) in walls.items()}
    for k in range(144):
        place = [0.3 + 0.48 * (k % 12) + 0.05 * math.sin(k), 0.3 + 0.5 * (k // 12)]
        bodies[f"b{k}"] = {"shape": SHAPES[k % 3], "position": place, "angle": k, "mass": 1, "friction": 0.5}
    scene = atwood.Scene.from_dict({"format": 1, "world": {"mode": "sandbox"}, "bodies": bodies})
    simulation = atwood.Simulation(scene)
    simulation.step(90)
    assert (simulation._engine.memory["bodies"]["type"] == BodyType.GRAIN).any(), "the vector solver had no work"
    return scene


warnings.simplefilter("ignore", atwood.AccuracyWarning)
print(own_target())
scenes = {file.stem: atwood.load(file) for file in sorted(Path("examples").glob("*.json"))} | {"heap": heap()}
for name, scene in scenes.items():
    print(name, hashlib.sha256(atwood.simulate(scene, until=2, every=0.5).csv().encode()).hexdigest())
