from cmath import rect
from math import acos, cos, pi, radians, sin, sqrt, tan, tau
from typing import Any

import numpy as np

from atwood.kinds.body import Body
from atwood.kinds.elements.pool import Pool
from atwood.kinds.elements.rope import Rope
from atwood.kinds.elements.slider import Slider, SliderMotor
from atwood.kinds.elements.spring import Spring
from atwood.kinds.elements.weld import Weld
from atwood.scene.document import World
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import axle, ball, box, build, cable, capsule, disk, g, polygon, pool, ring, rounded, xy
from atwood.validation.lab import Lab, period
from atwood.validation.reference import Function, root

topic = Topic("Liquids")

WATER = 1000
CALM = pool(1, 0.8, wave_damping=5)  # so that 6 s leave e⁻³⁰ of the bobbing
IDEAL = pool(1, 0.8, wave_damping=0, coefficient=0, added_mass=False)


def segment(radius: float, depth: float) -> float:
    """The area of a circle up to a depth from its edge."""
    angle = acos(1 - min(max(depth / radius, 0), 2))
    return radius**2 * (angle - sin(angle) * cos(angle))


def draft_of(under: Function, share: float, height: float) -> float:
    """The depth at which a share of the whole is under."""
    return root(lambda depth: under(depth) - share * under(height), 0, height)


@topic.benchmark("A box floats", "d = h ρ_b / ρ")
def floating_box(lab: Lab) -> Checks:
    """Wood of 600 kg/m³ is laid on the water, and settles."""
    scene = build(block=box(0.8, 0.25, 0.125j, density=600, thickness=0.3), water=CALM)
    y, buoyancy = lab.at(scene, 6, "block.y", "block.buoyancy")
    yield relative("draft", 0.125 - y, 0.25 * 0.6, "m", EXACT)
    yield relative("buoyancy", buoyancy, 600 * 0.8 * 0.25 * 0.3 * g, "N", EXACT)


@topic.benchmark("A ball floats", "d² (3r − d) = 4r³ ρ_b / ρ")
def floating_ball(lab: Lab) -> Checks:
    """The part under water is a sphere's cap. The lightest ball is let go from deep under, and leaps out first."""
    for share, start in ((0.25, 0.2j), (0.5, 0.2j), (0.9, -0.1j), (0.1, -0.6j)):
        scene = build(ball=ball(0.2, start, density=share * WATER), water=pool(1, 0.8, wave_damping=3))
        draft = draft_of(lambda d: d**2 * (3 * 0.2 - d), share, 0.4)
        yield relative(
            f"draft at {share:g} of water's density", 0.2 - lab.at(scene, 10, "ball.y")[0], draft, "m", EXACT
        )


@topic.benchmark("Every shape floats at its draft", "A(d) = A ρ_b / ρ")
def drafts(lab: Lab) -> Checks:
    """A(d) is the outline's area up to the draft. A guide keeps each upright, and water fills the ring's hole."""
    wood = {"density": 400, "thickness": 0.2}
    for name, body, keel, height, area in (
        ("ring", ring(0.2, 0.1, 0, **wood), 0.2, 0.4, lambda d: segment(0.2, d) - segment(0.1, d - 0.1)),
        ("disk", disk(0.2, 0, **wood), 0.2, 0.4, lambda d: segment(0.2, d)),
        ("capsule", capsule(0.5, 0.1, 0, **wood), 0.1, 0.2, lambda d: 0.5 * d + segment(0.1, d)),
        (
            "rounded box",
            rounded(0.6, 0.3, 0.14, 0, **wood),
            *(0.15, 0.3),
            lambda d: 0.32 * d + segment(0.14, min(d, max(d - 0.02, 0.14))) + 0.28 * min(max(d - 0.14, 0), 0.02),
        ),
        ("wedge", polygon(-0.2j, 0.3 + 0.1j, -0.3 + 0.1j, **wood), 0.2, 0.3, lambda d: d**2),
        (
            "arch",
            polygon(0, 0.1, 0.1 + 0.2j, 0.4 + 0.2j, 0.4, 0.5, 0.5 + 0.3j, 0.3j, position=(0, -0.15), **wood),
            *((0.04 * 0.1 + 0.05 * 0.25) / 0.09, 0.3),
            lambda d: 0.2 * d + 0.3 * max(d - 0.2, 0),
        ),
    ):
        scene = build(it=body, guide=Slider(a="it", axis=(0, 1)), water=pool(1, 0.8, wave_damping=4))
        draft = draft_of(area, 0.4, height)
        yield relative(name, keel - lab.at(scene, 7, "it.y")[0], draft, "m", EXACT)


@topic.benchmark("Archimedes weighs a crown", "T = m g (1 − ρ / ρ_b)")
def weighing(lab: Lab) -> Checks:
    """An iron ring hangs under water from a spring balance."""
    crown = ring(0.12, 0.09, -0.3j, density=7850, thickness=0.03)
    balance = Spring(a="crown", at_a=(0, -0.18), at_b=(0, 0.4), stiffness=400, damping=60)
    scene = build(crown=crown, balance=balance, water=pool(0.5, 0.8))
    volume = pi * (0.12**2 - 0.09**2) * 0.03
    tension, displaced = lab.at(scene, 5, "balance.tension", "water.displaced")
    yield relative("the balance's reading", tension, (7850 - WATER) * volume * g, "N", EXACT)
    yield relative("volume displaced", displaced, volume, "m³", EXACT)


@topic.benchmark("A buoy on its mooring", "T = (ρ V − m) g")
def mooring(lab: Lab) -> Checks:
    """A cable holds it under. On a rope, the rope's own buoyancy and weight add to the pull at the anchor."""
    buoy, lift = ball(0.15, -0.25j, mass=3), (WATER * 4 / 3 * pi * 0.15**3 - 3) * g
    scene = build(buoy=buoy, line=cable("buoy", -0.8j), water=pool(0.5, 0.8))
    yield relative("on a cable", lab.at(scene, 1, "line.tension"), lift, "N", EXACT)
    rope = Rope(a="buoy", at_b=(0, -0.8), links=6, diameter=0.02, mass_per_length=0.5)
    scene = build(buoy=buoy, line=rope, water=pool(0.5, 0.8))
    lift += (WATER * pi * 0.01**2 - 0.5) * 0.55 * g
    yield relative("on a rope", lab.at(scene, 1, "line.end_tension"), lift, "N", EXACT)


@topic.benchmark("A float bobs", "T = 2π √(d / g),  or  2π √(2d / g) with added mass")
def bobbing(lab: Lab) -> Checks:
    """Nothing damps it. The added mass is the displaced mass, so in a small bob it doubles the float's."""
    for name, added, push in (("without added mass", False, 0.05), ("with added mass", True, 1e-4)):
        water = IDEAL.model_copy(update={"added_mass": added})
        scene = build(block=box(0.8, 0.4, -1j * push, density=500, thickness=0.3), water=water)
        t, y = lab.run(scene, 4, "t", "block.y")
        yield relative(f"period {name}", period(t, y), tau * sqrt((1 + added) * 0.2 / g), "s", SMOOTH)


def raft(heel: float) -> Body:
    """Half under at any heel. Its metacentre is BM = w² / 12d above its centre of buoyancy, which is d / 2 deep."""
    return box(1.2, 0.4, 0, density=500, thickness=0.5, angle=heel)


RAFT_MASS, BM = 500 * 1.2 * 0.4 * 0.5, 1.2**2 / (12 * 0.2)


@topic.benchmark("The moment that rights a raft", "τ = m g sin θ (GM + ½ BM tan²θ)")
def righting_moment(lab: Lab) -> Checks:
    """The shipbuilder's formula for upright sides. The raft is held at a heel, and then left to roll a little."""
    heel = radians(15)
    scene = build(raft=raft(heel), hand=Weld(a="raft", at=(0, 0)), water=IDEAL)
    arm = sin(heel) * (BM - 0.1 + BM * tan(heel) ** 2 / 2)
    yield relative("moment at 15°", lab.at(scene, 0.1, "hand.torque"), RAFT_MASS * g * arm, "N·m", EXACT)
    t, angle = lab.run(build(raft=raft(1e-4), water=IDEAL), 4, "t", "raft.angle")
    exact = tau * sqrt((1.2**2 + 0.4**2) / 12 / (g * (BM - 0.1)))
    yield relative("period of a small roll", period(t, angle), exact, "s", SMOOTH)


@topic.benchmark("A raft rights itself, and a square log does not", "θ = 0 if GM > 0;  else 45°")
def righting(lab: Lab) -> Checks:
    """The raft is let go at 35°. A square of half the water's density is unstable when level, and floats corner up."""
    water = pool(1, 0.8, wave_damping=2.5)
    yield absolute("the raft's heel", lab.at(build(raft=raft(0.61), water=water), 10, "raft.angle"), 0, "rad", EXACT)
    log = box(0.2, 0.2, 0, density=500, thickness=1, angle=0.1)
    yield relative("the log's", lab.at(build(log=log, water=water), 12, "log.angle"), pi / 4, "rad", EXACT)


@topic.benchmark("A pole leans out of the water", "l = L √(ρ_b / ρ)")
def leaning_pole(lab: Lab) -> Checks:
    """It is hinged under water, and settles with a length l wet. The surface cuts its width w aslant, which adds
    w² (tan²θ / 12 + 1 / 6) to l², with θ from the upright.
    """
    scene = build(
        pole=box(1.2, 0.04, -0.4j + rect(0.6, 0.5), angle=0.5, density=450, thickness=0.1),
        hinge=axle("pole", -0.4j),
        water=pool(1.3, 0.6, wave_damping=3),
    )

    def excess(lean: float) -> float:
        wet = 0.4 / cos(lean)
        return wet**2 + 0.04**2 * (tan(lean) ** 2 / 12 + 1 / 6) - 0.45 * 1.2**2

    yield relative("lean", pi / 2 - lab.at(scene, 12, "pole.angle")[0], root(excess, 0, 1.4), "rad", EXACT)


@topic.benchmark("Added mass", "a = (ρ − ρ_b) g / (ρ_b + c ρ)")
def added_mass(lab: Lab) -> Checks:
    """A light body rises without drag. It has to push water aside: c is ½ for a ball, and 1 for a cylinder."""
    water = pool(0.8, 2, coefficient=0, wave_damping=0)
    for name, body, c in (
        ("ball", ball(0.15, -1.8j, density=150), 0.5),
        ("cylinder", disk(0.15, -1.8j, density=150, thickness=0.4), 1),
    ):
        y, ay = lab.at(build(it=body, water=water), 0.4, "it.y", "it.ay")
        a = (WATER - 150) * g / (150 + c * WATER)
        yield relative(f"{name}: acceleration", ay, a, "m/s²", EXACT)
        yield relative(f"{name}: rise in 0.4 s", y + 1.8, a * 0.4**2 / 2, "m", EXACT)


@topic.benchmark("A body plunges in", "v = v₀ ρ_b / (ρ_b + c ρ)")
def slam(lab: Lab) -> Checks:
    """There is no gravity and no drag. The body shares its momentum with the water that it sets moving."""
    water = pool(0.8, 2, coefficient=0, wave_damping=0)
    for name, body, c in (
        ("ball", ball(0.15, 0.2j, density=150, velocity=(0, -6)), 0.5),
        ("cylinder", disk(0.15, 0.2j, density=400, thickness=0.4, velocity=(0, -6)), 1),
        ("tilted box", box(0.3, 0.3, 0.25j, density=400, thickness=0.4, angle=0.3, velocity=(0, -6)), 1),
    ):
        (vy,) = lab.at(build(World(gravity=(0, 0)), it=body, water=water), 0.5, "it.vy")
        yield relative(name, vy, -6 * float(body.density or 0) / (float(body.density or 0) + c * WATER), "m/s", SMOOTH)


@topic.benchmark("A pendulum under water", "T = 2π √(L (ρ_b + ½ρ) / g (ρ_b − ρ))")
def submerged_pendulum(lab: Lab) -> Checks:
    """Bessel's correction: the bob is lighter by its buoyancy, and slower by its added mass."""
    bob = ball(0.08, -1j * rect(0.5, 0.002), density=2700)
    scene = build(bob=bob, line=cable(0, "bob"), water=pool(0.5, 0.8, coefficient=0))
    t, x = lab.run(scene, 5, "t", "bob.x")
    yield relative("period", period(t, x), tau * sqrt(0.5 * (2700 + 500) / (g * 1700)), "s", SMOOTH)


@topic.benchmark("A stone sinks", "v = u tanh(a t / u),  u = √(8r g (ρ_b − ρ) / 3ρ C)")
def sinking_stone(lab: Lab) -> Checks:
    """It starts with the acceleration a that its added mass allows, and the default drag brings it to u."""
    scene = build(stone=ball(0.1, -0.4j, density=2500), water=pool(6, 20))
    u, a = sqrt(8 * 0.1 * g * 1500 / (3 * WATER * 0.47)), 1500 * g / (2500 + 500)
    t, speed = lab.run(scene, 7, "t", "stone.speed", every=0.1)
    yield relative("speed", speed, u * np.tanh(a * t / u), "m/s", SMOOTH)
    yield relative("terminal speed", speed[-1], u, "m/s", EXACT)


@topic.benchmark("Wave damping", "y = y₀ e^{−γ t} (cos ω t + (γ / ω) sin ω t)")
def wave_damping(lab: Lab) -> Checks:
    """A tiny bob and a tiny roll of the raft each die at the default rate, γ = 0.5 a second."""
    water = pool(1, 0.8, coefficient=0)
    bobbing = raft(0).model_copy(update={"position": xy(1e-6j)})
    for body, measure, unit, square in (
        (bobbing, "y", "m", g / (2 * 0.2)),
        (raft(1e-6), "angle", "rad", g * (BM - 0.1) * 12 / (1.2**2 + 0.4**2)),
    ):
        t, found = lab.run(build(raft=body, water=water), 5, "t", f"raft.{measure}", every=0.05)
        w = sqrt(square - 0.5**2)
        exact = 1e-6 * np.exp(-0.5 * t) * (np.cos(w * t) + 0.5 / w * np.sin(w * t))
        yield relative(measure, found, exact, unit, SMOOTH)


@topic.benchmark("Oil on water", "d = h (ρ_b − ρ_o) / (ρ − ρ_o)")
def oil_on_water(lab: Lab) -> Checks:
    """A block of 920 kg/m³ sinks through oil of 800 kg/m³, and floats on the water beneath."""
    oil = Pool(left=-1, right=1, bottom=0, surface=0.5, density=800)
    scene = build(block=box(0.6, 0.2, 0.2j, density=920, thickness=0.3), oil=oil, water=pool(1, 0.5, wave_damping=2))
    y, in_oil = lab.at(scene, 35, "block.y", "oil.displaced")
    yield relative("draft in the water", 0.1 - y, 0.2 * 120 / 200, "m", EXACT)
    yield relative("volume in the oil", in_oil, 0.6 * 0.3 * 0.2 * 80 / 200, "m³", EXACT)


def barge(mass: float, keel: complex = 0j, **fields: Any) -> Body:
    """An open hull 2.4 m wide, 0.6 m high and 1.5 m long, of 1 cm plate."""
    inside = 1.2 + 0.6j, 1.19 + 0.6j, 1.19 + 0.01j, -1.19 + 0.01j, -1.19 + 0.6j, -1.2 + 0.6j
    return polygon(-1.2, 1.2, *inside, position=xy(keel), mass=mass, thickness=1.5, centre_of_mass=(0, 0.2), **fields)


@topic.benchmark("A steel barge floats with its cargo", "d = (m + M) / ρ A")
def loaded_barge(lab: Lab) -> Checks:
    """Its hold is dry, so the crate in it is below the waterline but is not buoyed."""
    crate = box(0.6, 0.3, 0.16j, mass=700, thickness=1)
    scene = build(barge=barge(420), crate=crate, water=pool(2, 1.5, wave_damping=4))
    y, pressure = lab.at(scene, 8, "barge.y", "crate.normal_force")
    yield relative("draft", 0.2 - y, 1120 / (WATER * 2.4 * 1.5), "m", EXACT)
    yield relative("the crate's weight on the floor", pressure, 700 * g, "N", EXACT)


@topic.benchmark("An open hull rights itself until its rim goes under", "τ = m g sin θ (GM + ½ BM tan²θ)")
def heeled_barge(lab: Lab) -> Checks:
    """It is held at a heel, at a draft of 0.4 m. The rim goes under at 9.5°, and then only the plate is buoyed."""
    mass, bm, water = WATER * 2.4 * 1.5 * 0.4, 2.4**2 / (12 * 0.4), pool(2, 1.5)

    def held(heel: float, measure: str) -> float:
        hull = barge(mass, rect(1, heel) * -0.4j, angle=heel)
        return lab.at(build(barge=hull, hand=Weld(a="barge", at=(0, -0.2)), water=water), 0.1, measure)[0]

    heel = radians(9)
    arm = sin(heel) * (bm + bm * tan(heel) ** 2 / 2)
    yield relative("moment at 9°", held(heel, "hand.torque"), mass * g * arm, "N·m", EXACT)
    heel = radians(10)
    plate = 2.4 * 0.01 + 0.01 * 0.59 + 0.01 * (0.39 - 1.195 * tan(heel))
    yield relative("volume displaced at 10°", held(heel, "water.displaced"), 1.5 * plate, "m³", EXACT)


@topic.benchmark("A hull is raised from under water", "F = (m + ρ V) g")
def raised_hull(lab: Lab) -> Checks:
    """A winch lifts it at a steady speed. It comes up full, with the volume V of its hold."""
    winch = Slider(a="barge", axis=(0, 1), motor=SliderMotor(speed=0.5))
    (force,) = lab.at(build(barge=barge(420, -0.7j), winch=winch, water=pool(2, 1.5)), 2, "winch.fy")
    yield relative("force in the air", force, (420 + WATER * 1.5 * 2.38 * 0.59) * g, "N", EXACT)


@topic.benchmark("An overloaded hull is swamped", "v² = 2g h − ρ A g h² / m,  then  a = (ρ V / m − 1) g")
def swamping(lab: Lab) -> Checks:
    """It is let go on the surface, and reaches its rim's depth h at the speed v. Then only its plate is buoyed."""
    mass, plate = 1500, 1.5 * (2.4 * 0.6 - 2.38 * 0.59)
    water = pool(2, 4, wave_damping=0, coefficient=0, added_mass=False)
    w = sqrt(WATER * 2.4 * 1.5 * g / mass)
    when = acos(1 - 0.6 * w**2 / g) / w
    speed = g / w * sin(w * when) + (1 - WATER * plate / mass) * g * (0.8 - when)
    yield relative(
        "speed at 0.8 s", lab.at(build(barge=barge(mass), water=water), 0.8, "barge.speed"), speed, "m/s", SMOOTH
    )
