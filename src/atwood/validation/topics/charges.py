from math import sin, sqrt, tan

import numpy as np

from atwood.kinds.elements.rod import Rod
from atwood.scene.document import World
from atwood.validation.benchmark import Topic
from atwood.validation.checks import CONTROLLED, EXACT, Checks, absolute, relative
from atwood.validation.kit import build, g, hanging, particle
from atwood.validation.lab import Lab

topic = Topic("Charges")

K = 8.9875517862e9


@topic.benchmark(
    "A charge in crossed fields", "x = R (ω t − sin ω t),  y = R (1 − cos ω t),  ω = q B / m,  R = E / ω B"
)
def crossed_fields(lab: Lab) -> Checks:
    """A proton starts from rest in 1 kV/m and 10 mT, and draws three arches of a cycloid in 20 µs."""
    mass, charge = 1.6726e-27, 1.6022e-19
    world = World(gravity=(0, 0), electric_field=(0, 1000), magnetic_field=0.01)
    scene, rate = build(world, proton=particle(0, mass=mass, charge=charge)), charge * 0.01 / mass
    t, x, y, energy = lab.run(scene, 2e-5, "t", "proton.x", "proton.y", "world.energy", every=2e-7)
    radius = 1000 / (rate * 0.01)
    yield relative("x", x, radius * (rate * t - np.sin(rate * t)), "m", CONTROLLED)
    yield relative("y", y, radius * (1 - np.cos(rate * t)), "m", CONTROLLED)
    yield absolute("energy, over q E R", energy / (charge * 1000 * radius), 0, "", CONTROLLED)


@topic.benchmark("Two charged pendulums", "k q² / d² = m g tan θ")
def charged_pendulums(lab: Lab) -> Checks:
    """They hang from one point, and their repulsion holds each at 0.3 rad."""
    charge, scene = 2 * 0.5 * sin(0.3) * sqrt(0.002 * g * tan(0.3) / K), build()
    for name, angle in (("left", -0.3), ("right", 0.3)):
        scene.add(name, particle(hanging(0.5, angle), mass=0.002, charge=charge))
        scene.add(f"{name}_thread", Rod(a=name, at_b=(0, 0)))
    x, tension = lab.run(scene, 2, "right.x", "right_thread.tension", every=0.1)
    yield relative("x", x, 0.5 * sin(0.3), "m", EXACT)
    yield relative("tension", tension, 0.002 * g / np.cos(0.3), "N", EXACT)
