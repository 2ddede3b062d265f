from math import pi, sqrt
from typing import Any

import numpy as np

from atwood.kinds.elements.pin import PinMotor
from atwood.kinds.elements.slider import Slider
from atwood.kinds.stop import Stop
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import axle, box, build, cable, ccw, cw, disk, g, particle, xy
from atwood.validation.lab import Lab
from atwood.validation.topics.statics import diagram, total

topic = Topic("Pulleys, tackles and drums")

R, LEFT, RIGHT = 0.25, 0.9, 1.4  # the Atwood machine's wheel, and how far below its centre the weights start


def machine(m1: float, m2: float, over: Stop | None = None, wheel: float = 0, **line: Any) -> Scene:
    """An Atwood machine. A wheel with a mass turns on a pin; one without is fixed."""
    scene = build(
        wheel=disk(R, 0, mass=wheel) if wheel else disk(R, 0, fixed=True),
        left=box(0.2, 0.2, complex(-R, -LEFT), mass=m1, collides=False),
        right=box(0.2, 0.2, complex(R, -RIGHT), mass=m2, collides=False),
        line=cable("left", over or cw("wheel"), "right", **line),
    )
    if wheel:
        scene.add("pin", axle("wheel", 0))
    return scene


def hoist(load: float, weight: float, grip: bool = True, **line: Any) -> Scene:
    """A movable pulley, on a cable that runs from the ceiling under it and over a fixed wheel to a counterweight."""
    return build(
        pulley=disk(R, complex(-2 * R, -RIGHT), mass=load),
        wheel=disk(R, 0, fixed=True),
        weight=box(0.2, 0.2, complex(R, -LEFT), mass=weight),
        line=cable(-3 * R, ccw("pulley", grip=grip), cw("wheel"), "weight", **line),
    )


@topic.benchmark("Atwood machine", "a = (m₁ − m₂) g / (m₁ + m₂),  T = 2 m₁ m₂ g / (m₁ + m₂)")
def atwood_machine(lab: Lab) -> Checks:
    """5 kg and 3 kg hang over a smooth, fixed wheel."""
    y, first, last, length = lab.at(machine(5, 3), 0.9, "left.y", "line.tension", "line.end_tension", "line.length")
    yield relative("drop in 0.9 s", -y - LEFT, g / 4 * 0.9**2 / 2, "m", EXACT)
    yield relative("tension at each end", [first, last], 2 * 5 * 3 * g / 8, "N", EXACT)
    yield relative("length", length, LEFT + RIGHT + pi * R, "m", EXACT)


@topic.benchmark("Atwood machine: the free bodies", "the wheel carries 2T, less than the two weights")
def atwood_diagram(lab: Lab) -> Checks:
    """The forces that the diagrams show, with the cable sliding over a pinned wheel of 2 kg."""
    scene, tension = machine(5, 3, cw("wheel", grip=False), wheel=2), 2 * 5 * 3 * g / 8
    left, wheel = diagram(lab, scene, "left"), diagram(lab, scene, "wheel")
    yield relative("cable on m₁", xy(total(left, "line")), (0, tension), "N", EXACT)
    yield relative("cable on the wheel", xy(total(wheel, "line")), (0, -2 * tension), "N", EXACT)
    yield relative("pin on the wheel", xy(total(wheel, "pin")), (0, 2 * tension + 2 * g), "N", EXACT)


@topic.benchmark("Atwood machine with a heavy wheel", "a = (m₁ − m₂) g / (m₁ + m₂ + I / r²)")
def heavy_wheel(lab: Lab) -> Checks:
    """The cable grips a 6 kg disk, and the difference of its two tensions turns it."""
    a = 2 * g / (8 + 6 / 2)
    y, spin, *tensions = lab.at(machine(5, 3, wheel=6), 1, "left.y", "wheel.spin", "line.tension_1", "line.tension_2")
    yield relative("drop in 1 s", -y - LEFT, a / 2, "m", EXACT)
    yield relative("the wheel's spin", spin, a / R, "rad/s", EXACT)
    yield relative("the two tensions", tensions, [5 * (g - a), 3 * (g + a)], "N", EXACT)


@topic.benchmark("Movable pulley", "a = (2m − M) g / (4m + M + I / r²)")
def movable_pulley(lab: Lab) -> Checks:
    """Half its mass holds it still. More lifts it, half as far as the weight falls."""
    rise = (2 * 4 - 6) * g / (4 * 4 + 6 + 3) / 2
    pulley, weight, length = lab.at(hoist(6, 4), 1, "pulley.y", "weight.y", "line.length")
    yield relative("rise in 1 s", pulley + RIGHT, rise, "m", EXACT)
    yield relative("the weight's drop", -weight - LEFT, 2 * rise, "m", EXACT)
    yield relative("length", length, 2 * RIGHT + LEFT + 2 * pi * R, "m", EXACT)
    yield absolute("drift in balance, 5 s", lab.at(hoist(6, 3), 5, "pulley.y")[0] + RIGHT, 0, "m", EXACT)


@topic.benchmark("Six-sheave tackle", "a = (6m − M) g / (36m + M + 91 I / r²)")
def six_sheaves(lab: Lab) -> Checks:
    """The rim of sheave n runs n times as fast as the load, so each of the seven spans has a tension of its own."""
    r, sheave, block, hand = 0.12, 0.8, 100, 25
    scene = build(
        block=box(1.3, 0.2, 4 * r - 1.3j, mass=block, collides=False),
        guide=Slider(a="block", axis=(0, 1)),
        hand=box(0.16, 0.2, 11 * r - 0.5j, mass=hand),
    )
    stops = []
    for n in range(1, 7):
        name, place, on_block = f"sheave{n}", complex(2 * r * (n - 1), -1.3 * (n % 2)), n % 2
        scene.add(name, disk(r, place, mass=sheave))
        scene.add(f"pin{n}", axle(name, place, b="block" if on_block else None))
        stops.append(ccw(name) if on_block else cw(name))
    scene.add("line", cable(-r, *stops, "hand"))
    load = block + 3 * sheave
    a = (6 * hand - load) * g / (36 * hand + load + 91 * sheave / 2)
    exact = [hand * (g - 6 * a) - sheave / 2 * a * sum(range(n, 7)) for n in range(1, 8)]
    y, *tensions = lab.at(scene, 1, "block.y", *(f"line.tension_{n}" for n in range(1, 8)))
    yield relative("rise in 1 s", y + 1.3, a / 2, "m", EXACT)
    yield relative("tensions", tensions, exact, "N", EXACT)


@topic.benchmark("Stepped pulley", "α = (m₁ r₁ − m₂ r₂) g / (I + m₁ r₁² + m₂ r₂²)")
def stepped_pulley(lab: Lab) -> Checks:
    """2 kg unwinds from the large step and winds 5 kg onto the small one, for ten turns."""
    scene = build(
        wheel=disk(0.1, 0, mass=4, inertia=0.03),
        pin=axle("wheel", 0),
        light=particle(-0.1 - 0.4j, mass=2),
        heavy=particle(0.02 - 1.5j, mass=5),
        outer=cable(ccw("wheel", wound=7), "light"),
        inner=cable(cw("wheel", radius=0.02, wound=0.1), "heavy"),
    )
    alpha = (2 * 0.1 - 5 * 0.02) * g / (0.03 + 2 * 0.1**2 + 5 * 0.02**2)
    time = sqrt(2 * 20 * pi / alpha)
    angle, tension, *wound = lab.at(scene, time, "wheel.angle", "inner.tension", "outer.wound", "inner.wound")
    yield relative("angle", angle, 20 * pi, "rad", EXACT)
    yield relative("tension on 5 kg", tension, 5 * (g + 0.02 * alpha), "N", EXACT)
    yield relative("cable on each step", wound, [7 - 2 * pi, 0.1 + 0.4 * pi], "m", EXACT)


@topic.benchmark("Differential windlass", "v = ½ ω (r₁ − r₂),  τ = ½ M g (r₁ − r₂)")
def differential(lab: Lab) -> Checks:
    """One cable winds onto a step of 25 cm and off one of 22 cm, and a pulley of 400 kg hangs in its bight."""
    scene = build(
        drum=disk(0.25, 0, mass=10),
        pulley=disk(0.235, -0.015 - 1.5j, mass=400),
        motor=axle("drum", 0, motor=PinMotor(speed=-8)),
        line=cable(ccw("drum", wound=1), ccw("pulley"), ccw("drum", radius=0.22, wound=12)),
    )
    y, torque = lab.at(scene, 5, "pulley.y", "motor.torque")
    yield relative("rise in 5 s", y + 1.5, 8 * 0.03 / 2 * 5, "m", EXACT)
    yield relative("the motor's torque", -torque, 400 * g * 0.03 / 2, "N·m", EXACT)


@topic.benchmark("A yo-yo falls", "a = g / (1 + I / m r²)")
def yo_yo(lab: Lab) -> Checks:
    """Its string unwinds from a spindle of 3 cm, and stays vertical."""
    scene = build(spool=disk(0.15, 0.03 - 0.5j, mass=0.4), line=cable(0, ccw("spool", radius=0.03, wound=1.5)))
    a = g / (1 + 0.15**2 / 2 / 0.03**2)
    x, y, tension = lab.at(scene, 1.8, "spool.x", "spool.y", "line.tension")
    yield relative("drop in 1.8 s", -y - 0.5, a * 1.8**2 / 2, "m", EXACT)
    yield relative("tension", tension, 0.4 * (g - a), "N", EXACT)
    yield absolute("drift sideways", x - 0.03, 0, "m", EXACT)


@topic.benchmark("A yo-yo comes back", "energy is kept: it climbs to where it began")
def yo_yo_returns(lab: Lab) -> Checks:
    """Its axle runs in an upright guide. The string runs out, swings about its knot, and winds on the other way."""
    r, top, wound = 0.15, 1.0, 0.8
    scene = build(
        spool=disk(r, complex(r, -top), mass=1, inertia=0.6),
        carriage=particle(complex(r, -top), mass=0.1),
        guide=Slider(a="carriage", axis=(0, 1)),
        pin=axle("spool", complex(r, -top), b="carriage"),
        line=cable(0, ccw("spool", wound=wound)),
    )
    t, y, on_spool = lab.run(scene, 5.5, "t", "spool.y", "line.wound", every=0.001)
    back = np.where(t > 3, y, -np.inf).argmax()
    yield relative("lowest point", -y.min(), sqrt((top + wound + r) ** 2 - r**2), "m", SMOOTH)
    yield relative("depth on its return", -y[back], top, "m", SMOOTH)
    yield relative("string wound back", on_spool[back], wound, "m", SMOOTH)


@topic.benchmark("A winch takes on a stretched cord", "v = ω r,  τ = m g r")
def elastic_winch(lab: Lab) -> Checks:
    """The load stretches the cord by a tenth. That stretch is wound up with it, so the load keeps pace with the rim."""
    mass, spin = 3, 2
    scene = build(
        drum=disk(R, 0, mass=1, spin=-spin),
        motor=axle("drum", 0, motor=PinMotor(speed=-spin)),
        load=particle(complex(-R, -3.3), mass=mass, velocity=(0, spin * R)),
        line=cable(ccw("drum", wound=0.4), "load", length=3.4, axial_stiffness=10 * mass * g),
    )
    speed, torque = lab.run(scene, 3, "load.vy", "motor.torque", every=0.25)
    yield relative("speed", speed, spin * R, "m/s", SMOOTH)
    yield relative("torque", torque, -mass * g * R, "N·m", SMOOTH)
