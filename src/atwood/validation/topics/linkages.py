from cmath import phase, rect
from math import acos, cos, pi, radians, sin

import numpy as np

from atwood.kinds.elements.force import Force
from atwood.kinds.elements.pin import Pin, PinMotor
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.section import Section
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.slot import Slot
from atwood.kinds.elements.spring import Spring
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import CONTROLLED, EXACT, LOCATED, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, axle, bar, box, build, disk, g, xy
from atwood.validation.lab import Lab

topic = Topic("Dimensions, actuators and internal forces")

THIN = 1e-6  # of its length: the depth of a beam that is to be a textbook's


def hinge(a: str, on_a: float, b: str | None, on_b: float) -> Pin:
    return Pin(a=a, b=b, on_a=(on_a, 0), on_b=(on_b, 0))


@topic.benchmark("A four-bar from its lengths", "cos ψ = (d² + c² − (b ± a)²) / 2 d c")
def four_bar_from_lengths(lab: Lab) -> Checks:
    """Links of 40, 10, 35 and 30 cm are drawn roughly. The rocker turns back where crank and coupler are in line."""
    for reach, turn in ((0.45, 0.0), (0.25, pi)):
        scene = Scene(start={"crank.angle": turn + acos((0.4**2 + reach**2 - 0.3**2) / (2 * 0.4 * reach))})
        for name, start, angle, length in (("crank", 0, 1, 0.1), ("coupler", 0.1j, 0.4, 0.35), ("rocker", 0.4, 2, 0.3)):
            scene.add(name, bar(start, start + rect(length, angle), 1, collides=False))
        scene.add("drive", Pin(a="crank", on_a=(-0.05, 0), on_b=(0, 0), motor=PinMotor(speed=3)))
        scene.add("knee", hinge("coupler", -0.175, "crank", 0.05))
        scene.add("hip", hinge("coupler", 0.175, "rocker", 0.15))
        scene.add("foot", hinge("rocker", -0.15, None, 0.4))
        angle, spin = lab.at(scene, 0, "rocker.angle", "rocker.spin")
        yield relative("rocker's angle", angle, pi - acos((0.4**2 + 0.3**2 - reach**2) / (2 * 0.4 * 0.3)), "rad", EXACT)
        yield absolute("its spin there", spin, 0, "rad/s", EXACT)
    yield absolute("degrees of freedom", scene.mobility().degrees_of_freedom, 1, "", 0)


@topic.benchmark("A scissor lift", "T L sin θ = J θ″ + ½ J′ θ′² + dV/dθ")
def scissor_lift(lab: Lab) -> Checks:
    """A cylinder draws the feet of two stages together at 10 cm/s. J is its inertia for the angle θ."""
    scene = build(platform=box(1.2, 0.06, 0.5 + 0.9j, mass=100, collides=False))
    for stage in (0, 1):
        scene.add(f"arm{stage}", bar(0.4j * stage, 0.4j * stage + rect(1, 0.4), 5, collides=False))
        scene.add(f"leg{stage}", bar(0.4j * (stage + 1), 0.4j * (stage + 1) + rect(1, -0.4), 5, collides=False))
        scene.add(f"cross{stage}", hinge(f"arm{stage}", 0, f"leg{stage}", 0))
    scene.add("pivot", hinge("arm0", -0.5, None, 0))
    scene.add("foot", Slot(a="leg0", on_a=(0.5, 0), on_b=(0, 0), axis=(1, 0)))
    scene.add("left", hinge("arm1", -0.5, "leg0", -0.5))
    scene.add("right", hinge("leg1", 0.5, "arm0", 0.5))
    scene.add("hinge", hinge("leg1", -0.5, "platform", -0.5))
    scene.add("roller", Slot(a="arm1", b="platform", on_a=(0.5, 0), on_b=(0, 0), axis=(1, 0)))
    scene.add("cylinder", Rod(a="leg0", on_a=(0.5, 0), at_b=(0, 0), length="0.95 m - 0.1 m/s * t"))
    t, height, tension = lab.run(scene, 4, "t", "platform.y", "cylinder.tension", every=0.25)
    c = 0.95 - 0.1 * t
    s = np.sqrt(1 - c**2)
    rate, sideways, upwards = 0.1 / s, 4 * 5 / 4, 2 * 5 * (0.5**2 + 1.5**2) + 100 * 2**2
    inertia, slope = sideways * s**2 + upwards * c**2 + 4 * 5 / 12, 2 * s * c * (sideways - upwards)
    weight = g * (2 * 5 * (0.5 + 1.5) + 100 * 2) * c
    yield relative("height", height, 2 * s, "m", EXACT)
    yield relative("tension", tension, (rate**2 * (slope / 2 - inertia * c / s) + weight) / s, "N", EXACT)


@topic.benchmark("An arm that follows an angle", "τ = I θ″ + m g r cos θ")
def servo(lab: Lab) -> Checks:
    """Its motor makes it swing as θ = 0.8 sin 5t."""
    motor = PinMotor(angle="0.8 * sin(5 rad/s * t)")
    t, angle, torque = lab.run(
        build(arm=bar(0, 0.6, 2), pin=axle("arm", 0, motor=motor)), 3, "t", "arm.angle", "pin.torque"
    )
    exact = 0.8 * np.sin(5 * t)
    yield relative("angle", angle, exact, "rad", EXACT)
    yield relative("torque", torque, -25 * 0.24 * exact + 2 * g * 0.3 * np.cos(exact), "N*m", EXACT)


@topic.benchmark("A spring that hardens", "½ m v² = ¼ k A⁴")
def cubic_spring(lab: Lab) -> Checks:
    """Its tension is k x³, and it is let go from 20 cm."""
    spring = Spring(a="block", at_b=(0, 0), tension="500 N/m3 * (spring.length - 1 m)^3")
    x, speed = lab.run(build(WEIGHTLESS, block=box(0.2, 0.2, 1.2, mass=0.5), spring=spring), 3, "block.x", "block.vx")
    yield relative("energy", 0.25 * speed**2 + 125 * (x - 1) ** 4, 125 * 0.2**4, "J", CONTROLLED)


@topic.benchmark("Friction in a bearing", "θ = I ω² / 2 μ r m g")
def rough_bearing(lab: Lab) -> Checks:
    """A flywheel runs down under its own weight, and then stands still."""
    scene = build(wheel=disk(0.3, 0, mass=4, spin=2), pin=axle("wheel", 0, friction=0.2, radius=0.02))
    angle, spin = lab.at(scene, 4, "wheel.angle", "wheel.spin")
    yield relative("angle", angle, 0.18 * 2**2 / (2 * 0.2 * 0.02 * 4 * g), "rad", LOCATED)
    yield absolute("spin", spin, 0, "rad/s", EXACT)


@topic.benchmark("Friction in a slider", "a = g (sin α − μ cos α), or 0 if tan α ≤ μ")
def rough_slider(lab: Lab) -> Checks:
    """One collar is on a rail just too steep to hold it, and another on one that is just not."""
    scene = build()
    for name, slope, at in (("slips", 22, 0j), ("holds", 21.5, 0.5j)):
        scene.add(name, box(0.2, 0.1, at, mass=3, angle=-radians(slope)))
        scene.add(f"{name}_rail", Slider(a=name, axis=xy(rect(1, -radians(slope))), friction=0.4))
    slipped, held = lab.at(scene, 3, "slips_rail.offset", "holds_rail.offset")
    yield relative("distance", slipped, 4.5 * g * (sin(radians(22)) - 0.4 * cos(radians(22))), "m", EXACT)
    yield absolute("creep", held, 0, "m", EXACT)


@topic.benchmark("A beam on two supports", "M = w x (L − x) / 2 + P b x / L")
def supported_beam(lab: Lab) -> Checks:
    """It is 4 m long, weighs w on each metre, and bears P at b = 1 m from its far end."""
    scene = build(
        beam=box(4, 0.1, 2, mass=40),
        hinge=axle("beam", 0),
        roller=Slot(a="beam", at=(4, 0), axis=(1, 0)),
        load=Force(a="beam", at=(3, 0), force=(0, -500)),
        cut=Section(a="beam", at=(1.5, 0)),
    )
    shear, moment = lab.at(scene, 0.1, "cut.shear_force", "cut.bending_moment")
    yield relative("shear force at 1.5 m", shear, 10 * g * 0.5 + 125, "N", EXACT)
    yield relative("bending moment there", moment, 10 * g * 1.5 * 2.5 / 2 + 125 * 1.5, "N*m", EXACT)
    diagram = lab.start(scene).internal_forces("beam")
    x = diagram["position"]
    exact = 10 * g * x * (4 - x) / 2 + np.minimum(125 * x, 375 * (4 - x))
    yield relative("its diagram", diagram["bending_moment"], exact, "N*m", EXACT)


@topic.benchmark("A falling chimney", "M = m g x (L − x)² sin θ / 4 L²")
def falling_chimney(lab: Lab) -> Checks:
    """A thin bar topples about its foot. It bends most a third of the way up, where its shear force vanishes."""
    lean, heights = 0.1, (2.5, 10 / 3, 7.0)
    up = rect(1, pi / 2 - lean)
    scene = build(chimney=box(10, 10 * THIN, 5 * up, mass=900, angle=phase(up)), foot=axle("chimney", 0))
    for number, x in enumerate(heights):
        scene.add(f"cut{number}", Section(a="chimney", at=xy(x * up)))
    names = [f"cut{number}.{each}" for each in ("bending_moment", "shear_force", "axial_force") for number in range(3)]
    angle, *found = lab.run(scene, 2.4, "chimney.angle", *names, every=0.1)
    tilt, x, weight = pi / 2 - angle, np.array(heights)[:, None] / 10, 900 * g
    pull = 1.5 * (1 + x) * (cos(lean) - np.cos(tilt)) - np.cos(tilt)
    yield relative("bending moment", found[:3], weight * 10 * x * (1 - x) ** 2 * np.sin(tilt) / 4, "N*m", EXACT)
    yield relative("shear force", found[3:6], weight * (1 - x) * (1 - 3 * x) * np.sin(tilt) / 4, "N", EXACT)
    yield relative("axial force", found[6:], weight * (1 - x) * pull, "N", CONTROLLED)
