from math import asin, cos, sin, sqrt

import numpy as np

from atwood.kinds.elements.force import Force
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import build, cable, disk, g, particle
from atwood.validation.lab import Lab
from atwood.validation.reference import integrate
from atwood.validation.topics.pulleys import LEFT, RIGHT, machine

topic = Topic("Cables: slack, stretch and jams")


@topic.benchmark("Slack, then taut", "free fall, then  v = (m₁ − m₂) g t / (m₁ + m₂)")
def snap(lab: Lab) -> Checks:
    """An Atwood machine starts with 40 cm to spare. The jerk keeps the momentum along the cable."""
    (taut,) = lab.at(machine(5, 3), 0, "line.length")
    scene, jerk = machine(5, 3, length=taut + 0.4), sqrt(0.4 / g)
    y, tension = lab.at(scene, 0.2, "left.y", "line.tension")
    yield relative("free fall for 0.2 s", -y - LEFT, g * 0.2**2 / 2, "m", EXACT)
    yield absolute("tension while slack", tension, 0, "N", EXACT)
    yield relative("drop in 0.8 s", -lab.at(scene, 0.8, "left.y")[0] - LEFT, 0.2 + g / 8 * (0.64 - jerk**2), "m", EXACT)


@topic.benchmark("A bob falls inside its circle", "slack at sin θ = (v₀² / g L − 2) / 3")
def inside_the_circle(lab: Lab) -> Checks:
    """With v₀² = 3.5 g L the cable slackens 30° above the level. It snaps taut at the very bottom, with no rebound."""
    length = 2
    scene = build(bob=disk(0.15, -2j, mass=1, velocity=(sqrt(3.5 * g * length), 0)), line=cable(0, "bob"))
    (y,) = lab.when(scene, "line.tension <= 0 N", 1.2, "bob.y")
    yield relative("angle at which it slackens", asin(y / length), asin(0.5), "rad", SMOOTH)
    (energy,) = lab.at(scene, 2.5, "world.energy")
    yield relative("energy after the jerk", energy, g * length * (1 / 16 - 1), "J", SMOOTH)


@topic.benchmark("A bead on a cable", "it runs on an ellipse; Lagrange's equation, integrated")
def bead(lab: Lab) -> Checks:
    """The cable is threaded through the bead, which slides to and fro in its V."""
    a, b, start = 1.25, 0.75, 0.7

    def rates(t: float, u: float, rate: float) -> list[float]:
        s, c = sin(u), cos(u)
        return [rate, s * ((a**2 - b**2) * c * rate**2 - g * b) / ((a * c) ** 2 + (b * s) ** 2)]

    scene = build(bead=disk(0.08, complex(a * sin(start), -b * cos(start)), mass=2), line=cable(-1, "bead", 1))
    t, x, y = lab.run(scene, 4, "t", "bead.x", "bead.y", every=0.1)
    u = integrate(rates, [start, 0], t)[0]
    yield relative("position", [x, y], [a * np.sin(u), -b * np.cos(u)], "m", SMOOTH)


@topic.benchmark("A weight on an elastic cable", "it settles at  δ = m g L / EA")
def elastic_cable(lab: Lab) -> Checks:
    """Let go with the cable just unstretched, it rings down as on a spring and a damper."""
    m, length, stiffness, damping = 6, 1.5, 225, 18
    line = cable(0, "weight", axial_stiffness=stiffness, axial_damping=damping)
    scene = build(weight=disk(0.15, -1j * length, mass=m), line=line)
    sag, decay = m * g * length / stiffness, damping / (2 * m * length)
    omega = sqrt(g / sag - decay**2)
    t, y, tension = lab.run(scene, 25, "t", "weight.y", "line.tension", every=0.05)
    exact = sag * (1 - np.exp(-decay * t) * (np.cos(omega * t) + decay / omega * np.sin(omega * t)))
    yield relative("stretch", -y - length, exact, "m", SMOOTH)
    yield relative("stretch at rest", -y[-1] - length, sag, "m", EXACT)
    yield relative("tension at rest", tension[-1], m * g, "N", EXACT)


@topic.benchmark("Bungee jump", "T_{max} = m g (1 + √(1 + 2h / δ))")
def bungee(lab: Lab) -> Checks:
    """70 kg falls 8 m before the cord takes hold, and is thrown back to where it began."""
    m, length, stiffness = 70, 10, 3000
    scene = build(jumper=disk(0.5, -2j, mass=m), line=cable(0, "jumper", length=length, axial_stiffness=stiffness))
    sag = m * g * length / stiffness
    peak = 1 + sqrt(1 + 2 * 8 / sag)
    t, y, tension = lab.run(scene, 5.5, "t", "jumper.y", "line.tension", every=0.001)
    yield relative("greatest tension", tension.max(), m * g * peak, "N", SMOOTH)
    yield relative("lowest point", -y.min(), length + sag * peak, "m", SMOOTH)
    yield relative("height regained", y[t > 3].max() - y.min(), 8 + sag * peak, "m", SMOOTH)


@topic.benchmark("Atwood machine with an elastic cable", "T = T₀ (1 − cos ω t),  ω² = EA (m₁ + m₂) / L m₁ m₂")
def elastic_machine(lab: Lab) -> Checks:
    """The stretch is shared along the whole cable, which slides over the wheel."""
    t, tension, length = lab.run(machine(5, 3, axial_stiffness=150), 0.8, "t", "line.tension", "line.length")
    omega = sqrt(150 * 8 / (15 * length[0]))
    yield relative("tension", tension, 2 * 15 * g / 8 * (1 - np.cos(omega * t)), "N", SMOOTH)


@topic.benchmark("A cable parts", "when  m g + F = T_{break}")
def parting(lab: Lab) -> Checks:
    """A pull on a 4 kg weight grows by 30 N a second, and the cable is good for 70 N."""
    scene = build(
        weight=disk(0.15, -1j, mass=4),
        line=cable(0, "weight", break_tension=70),
        pull=Force(a="weight", force=(0, "-30 N/s * t")),
    )
    time = (70 - 4 * g) / 30
    yield relative("time", lab.when(scene, "line.broken > 0", 2, "t")[0], time, "s", SMOOTH)
    yield relative(
        "speed at 2 s", lab.at(scene, 2, "weight.speed")[0], g * (2 - time) + 3.75 * (4 - time**2), "m/s", SMOOTH
    )


@topic.benchmark("An end jams", "the fall ends when the other side runs out")
def jam(lab: Lab) -> Checks:
    """The light weight of an Atwood machine is drawn up to the wheel, or to an eyelet, and both stop dead.

    It jams as a knot would whose size is a thousandth of the spans.
    """
    eyelets = build(
        left=particle(-1j * LEFT, mass=5), right=particle(1 - 1j * RIGHT, mass=3), line=cable("left", 0, 1, "right")
    )
    for name, scene, between in (("a wheel", machine(5, 3), 0), ("an eyelet", eyelets, 1)):
        knot = (LEFT + between + RIGHT) / 1000
        y, tension = lab.at(scene, 2, "left.y", "line.tension")
        yield relative(f"drop, at {name}", -y - LEFT, RIGHT - knot, "m", EXACT)
        yield relative(f"tension, at {name}", tension, 5 * g, "N", EXACT)
