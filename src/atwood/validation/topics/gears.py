from cmath import rect
from math import cos, radians, sin, sqrt, tan, tau
from typing import Any

from atwood.kinds.body import Motion
from atwood.kinds.elements.gears import Gears
from atwood.kinds.elements.pin import PinMotor
from atwood.kinds.elements.rack import Rack
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.torque import Torque
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, LOCATED, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, axle, bar, box, build, cable, cw, disk, g, hanging, particle, ring, xy
from atwood.validation.lab import Lab, period
from atwood.validation.topics.oscillations import lengthening
from atwood.validation.topics.statics import diagram, total

topic = Topic("Gears and racks")

SMALL, LARGE = 0.16, 0.4  # the pitch radii of 16 and 40 teeth of module 20 mm
I_SMALL, I_LARGE = 2 * SMALL**2 / 2, 9 * LARGE**2 / 2
REFLECTED = I_SMALL + I_LARGE * (SMALL / LARGE) ** 2


def pair(motor: PinMotor, **mesh: Any) -> Scene:
    return build(
        WEIGHTLESS,
        pinion=disk(SMALL, 0, mass=2),
        gear=disk(LARGE, SMALL + LARGE, mass=9),
        motor=axle("pinion", 0, motor=motor),
        bearing=axle("gear", SMALL + LARGE),
        mesh=Gears(a="pinion", b="gear", **mesh),
    )


@topic.benchmark("A pair of gears", "θ₂ = −θ₁ z₁ / z₂")
def gear_pair(lab: Lab) -> Checks:
    """16 teeth drive 40 for a thousand turns, and not a billionth of a radian is lost."""
    first, second = lab.run(
        pair(PinMotor(speed=50 * tau), teeth_a=16, teeth_b=40), 20, "pinion.angle", "gear.angle", every=1
    )
    yield relative("the gear's turns", second[-1] / tau, -400, "", EXACT)
    yield absolute("slip", second + first * 16 / 40, 0, "rad", EXACT)


@topic.benchmark("A motor at its limit drives a gear", "α = τ / (I₁ + I₂ r₁² / r₂²)")
def geared_motor(lab: Lab) -> Checks:
    """It gives 0.6 N·m until it reaches 8 rad/s, and nothing after that."""
    scene, alpha = pair(PinMotor(speed=8, max_torque=0.6)), 0.6 / REFLECTED
    yield relative("spin at 1 s", lab.at(scene, 1, "pinion.spin"), alpha, "rad/s", EXACT)
    yield relative("angle at 3 s", lab.at(scene, 3, "pinion.angle"), 8 * 3 - 8**2 / (2 * alpha), "rad", EXACT)


@topic.benchmark("Forces on the teeth", "F = τ / r,  F_r = F tan φ")
def tooth_forces(lab: Lab) -> Checks:
    """The gear turns against a brake of 30 N·m. A pressure angle pushes the shafts apart; without one, nothing does."""
    for degrees in (20, 0):
        scene = pair(PinMotor(speed=3), pressure_angle=radians(degrees))
        scene.add("brake", Torque(a="gear", torque=30))
        exact = 30 / LARGE * complex(tan(radians(degrees)), 1)
        *sizes, fx, fy = lab.at(scene, 0.5, "mesh.radial_force", "mesh.force", "bearing.fx", "bearing.fy")
        drawn = total(diagram(lab, scene, "gear"), "mesh")
        yield relative(f"teeth, at {degrees}°", [sizes, xy(drawn)], xy(exact), "N", EXACT)
        yield relative(f"bearing, at {degrees}°", [fx, fy], xy(-exact), "N", EXACT)


@topic.benchmark("A pinion inside a ring gear", "ω₂ = +ω₁ z₁ / z₂")
def ring_gear(lab: Lab) -> Checks:
    """12 teeth drive 40, the same way round."""
    scene = build(
        annulus=ring(0.46, 0.4, 0, mass=6),
        pinion=disk(0.12, 0.28, mass=1),
        bearing=axle("annulus", 0),
        motor=axle("pinion", 0.28, motor=PinMotor(speed=10)),
        mesh=Gears(a="pinion", b="annulus"),
    )
    yield relative("the ring's angle at 5 s", lab.at(scene, 5, "annulus.angle"), 50 * 12 / 40, "rad", EXACT)


@topic.benchmark("A compound train", "α = τ / Σ I n²,  with n each shaft's share of the first's spin")
def compound_train(lab: Lab) -> Checks:
    """15 teeth drive 45 with a module of 10 mm. On the same shaft, 12 teeth drive 48 with a module of 15 mm."""
    scene = build(
        first=disk(0.075, 0, mass=1, inertia=0.01),
        second=disk(0.225, 0.3, mass=4, inertia=0.18, collides=False),
        third=disk(0.36, 0.75, mass=20, inertia=1.44),
        drive=Torque(a="first", torque=0.5),
        fast=Gears(a="first", b="second", teeth_a=15, teeth_b=45, module=0.01),
        slow=Gears(a="second", b="third", teeth_a=12, teeth_b=48, module=0.015),
        **{f"{name}_pin": axle(name, x) for name, x in (("first", 0), ("second", 0.3), ("third", 0.75))},
    )
    alpha = 0.5 / (0.01 + 0.18 / 3**2 + 1.44 / 12**2)
    angle, *forces = lab.at(scene, 2, "third.angle", "fast.force", "slow.force")
    yield relative("the last shaft's angle", angle, alpha / 12 * 2, "rad", EXACT)
    yield relative("tooth forces", forces, [(0.5 - 0.01 * alpha) / 0.075, 1.44 * alpha / 12 / 0.36], "N", EXACT)


@topic.benchmark("A winch behind two gears", "a = (τ n / r − m g) / (m + (I₂ + n² I₁) / r²)")
def winch(lab: Lab) -> Checks:
    """12 N·m on the pinion lifts 25 kg by a drum of 10 cm on the gear's shaft."""
    scene = build(
        pinion=disk(SMALL, SMALL + LARGE, mass=2),
        gear=disk(LARGE, 0, mass=9),
        load=box(0.25, 0.25, 0.1 - 1.4j, mass=25),
        motor=axle("pinion", SMALL + LARGE, motor=PinMotor(speed=-100, max_torque=12)),
        bearing=axle("gear", 0),
        mesh=Gears(a="pinion", b="gear"),
        line=cable(cw("gear", radius=0.1, wound=0.2), "load"),
    )
    a = (12 * 2.5 / 0.1 - 25 * g) / (25 + REFLECTED * 2.5**2 / 0.1**2)
    y, tension = lab.at(scene, 1.5, "load.y", "line.tension")
    yield relative("rise in 1.5 s", y + 1.4, a * 1.5**2 / 2, "m", EXACT)
    yield relative("tension", tension, 25 * (g + a), "N", EXACT)


@topic.benchmark("Planetary set", "Willis:  (ω_S − ω_C) z_S = (ω_C − ω_R) z_R")
def planetary(lab: Lab) -> Checks:
    """A sun of 20 teeth drives three planets in a ring of 60, which is held or turned. The carrier is braked."""
    for name, outer in (("held", 0), ("turned", -1)):
        scene = build(
            WEIGHTLESS,
            annulus=ring(0.68, 0.6, 0, mass=8),
            carrier=particle(0, mass=3, inertia=0.2),
            sun=disk(0.2, 0, mass=1),
            holder=axle("annulus", 0, motor=PinMotor(speed=outer)),
            bearing=axle("carrier", 0),
            motor=axle("sun", 0, motor=PinMotor(speed=6)),
            brake=Torque(a="carrier", torque=-20),
        )
        for n in range(3):
            planet, place = f"planet{n}", rect(0.4, n * tau / 3)
            scene.add(planet, disk(0.2, place, mass=1))
            scene.add(f"pin{n}", axle(planet, place, b="carrier"))
            scene.add(f"inner{n}", Gears(a="sun", b=planet))
            scene.add(f"outer{n}", Gears(a=planet, b="annulus"))
        carrier = (6 * 20 + outer * 60) / 80
        *angles, on_sun, on_ring = lab.at(scene, 5, "carrier.angle", "planet1.angle", "motor.torque", "holder.torque")
        yield relative(f"carrier and planet, ring {name}", angles, [5 * carrier, 5 * (2 * carrier - 6)], "rad", EXACT)
        yield relative(f"torques, ring {name}", [on_sun, on_ring], [20 / 4, 20 * 3 / 4], "N·m", EXACT)


@topic.benchmark("A planet on a swinging arm", "ω² = g (m + ½ M) / L (1.5 m + ⅓ M)")
def swinging_planet(lab: Lab) -> Checks:
    """The arm carries the planet round a fixed sun, and the planet's spin slows the swing."""
    place = hanging(0.8, 1.0)
    scene = build(
        sun=disk(0.5, 0, fixed=True),
        planet=disk(0.3, place, mass=3),
        arm=bar(0, place, 1.2),
        pivot=axle("arm", 0, b="sun"),
        pin=axle("planet", place, b="arm"),
        mesh=Gears(a="planet", b="sun"),
    )
    t, x, arm, planet = lab.run(scene, 6, "t", "planet.x", "pivot.angle", "planet.angle")
    yield relative("period", period(t, x), tau * sqrt(0.8 * (4.5 + 0.4) / (g * 3.6)) * lengthening(1.0), "s", SMOOTH)
    yield relative("the planet's angle", planet, arm * 0.8 / 0.3, "rad", EXACT)


@topic.benchmark("A loose gear in a ring", "T = 2π √(1.5 (r₂ − r₁) / g),  lengthened as a pendulum's")
def loose_gear(lab: Lab) -> Checks:
    """It has no axle: only its weight keeps it in mesh as it rolls to and fro."""
    scene = build(
        annulus=ring(1.1, 1, 0, fixed=True),
        gear=disk(0.25, hanging(0.75, 0.9), mass=2),
        mesh=Gears(a="gear", b="annulus"),
    )
    t, x, y = lab.run(scene, 6, "t", "gear.x", "gear.y")
    yield relative("period", period(t, x), tau * sqrt(1.5 * 0.75 / g) * lengthening(0.9), "s", SMOOTH)
    yield relative("distance between centres", abs(x + 1j * y), 0.75, "m", EXACT)


@topic.benchmark("Out of mesh and back", "I₁ ω₁ − I₂ ω₂ r₁ / r₂ = τ t,  through the clash too")
def clash(lab: Lab) -> Checks:
    """A torque drives the pinion. The gear is drawn away and coasts once the gap is a module; then it is put back."""
    scene = build(
        WEIGHTLESS,
        pinion=disk(SMALL, 0, mass=2),
        gear=disk(LARGE, SMALL + LARGE, mass=9),
        fork=particle(SMALL + LARGE, motion=Motion(x="2 cm * (1 - cos(pi * t / 1 s))")),
        pin=axle("pinion", 0),
        bearing=axle("gear", SMALL + LARGE, b="fork"),
        mesh=Gears(a="pinion", b="gear", module=0.02),
        drive=Torque(a="pinion", torque=0.3),
    )
    alpha = -0.3 / REFLECTED * SMALL / LARGE
    engaged, spin = lab.run(scene, 2, "mesh.engaged", "gear.spin", every=1)
    yield absolute("in mesh at 0, 1 and 2 s", engaged, [1, 0, 1], "", 0)
    yield relative("the gear's spin while apart", spin[1], alpha * 0.5, "rad/s", SMOOTH)
    yield relative("and after the clash", spin[2], alpha * 2, "rad/s", EXACT)


@topic.benchmark("Rack and pinion", "v = ω r,  a = τ / r (m + I / r²)")
def rack_and_pinion(lab: Lab) -> Checks:
    """A torque drives the rack until its end has passed the pinion. It coasts on, and the pinion runs away."""
    scene = build(
        pinion=disk(0.2, 0.2j, mass=4),
        bar=box(2, 0.12, -0.5 - 0.06j, mass=10),
        pin=axle("pinion", 0.2j),
        guide=Slider(a="bar", axis=(1, 0)),
        drive=Torque(a="pinion", torque=3),
        mesh=Rack(a="pinion", b="bar"),
    )
    a = 3 / 0.2 / (10 + 2)
    *speeds, force = lab.at(scene, 1, "bar.vx", "pinion.spin * 0.2 m", "mesh.force")
    yield relative("rack and rim at 1 s", speeds, a, "m/s", EXACT)
    yield relative("tooth force", force, 10 * a, "N", EXACT)
    yield relative("speed past the end", lab.at(scene, 2, "bar.vx"), sqrt(2 * a * 1.5), "m/s", LOCATED)


@topic.benchmark("A pinion rolls down a rack", "a = ⅔ g sin θ")
def rolling_pinion(lab: Lab) -> Checks:
    """The rack is fixed at 25°. After 1.8 m the pinion flies off its end, and keeps its spin."""
    angle, r = radians(25), 0.2
    down = rect(1, -angle)
    scene = build(
        pinion=disk(r, 1j * r * down, mass=3),
        bar=box(2, 0.12, (0.8 - 0.06j) * down, angle=-angle, fixed=True),
        mesh=Rack(a="pinion", b="bar"),
    )
    a = 2 / 3 * g * sin(angle)
    speed, spin, *forces = lab.at(scene, 1, "pinion.speed", "pinion.spin", "mesh.force", "mesh.radial_force")
    yield relative("centre and rim at 1 s", [speed, -spin * r], a, "m/s", EXACT)
    yield relative("along and across", forces, [g * sin(angle), 3 * g * cos(angle)], "N", EXACT)
    vx, spin = lab.at(scene, 1.6, "pinion.vx", "pinion.spin")
    yield relative("speed at the end", [vx / cos(angle), -spin * r], sqrt(2 * a * 1.8), "m/s", LOCATED)
