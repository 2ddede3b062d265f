from math import asinh, exp, hypot, pi, sin, sqrt

import numpy as np

from atwood.kinds.body import Body, Motion
from atwood.kinds.elements.force import Force
from atwood.kinds.elements.slider import Slider
from atwood.scene.document import World
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import axle, box, build, cable, ccw, cw, disk, g, hanging, particle
from atwood.validation.lab import Lab, Series, period
from atwood.validation.reference import integrate, root
from atwood.validation.topics.oscillations import lengthening
from atwood.validation.topics.pulleys import LEFT, RIGHT, R, hoist, machine

topic = Topic("Heavy cables")

RHO = 0.8  # kg/m
ON_THE_MACHINE = RHO * (LEFT + RIGHT + pi * R)


def runaway(excess: float, gain: float, inertia: float, t: Series) -> tuple[Series, Series, Series]:
    """The distance, speed and acceleration from rest, when inertia · ẍ = g (excess + gain · x)."""
    rate, scale = sqrt(g * gain / inertia), excess / gain
    return scale * (np.cosh(rate * t) - 1), scale * rate * np.sinh(rate * t), scale * rate**2 * np.cosh(rate * t)


def machine_runs(m1: float, m2: float, t: Series, wheel: float = 0) -> tuple[Series, Series, Series]:
    """Of the left weight, downwards. `wheel` is I / r² of a wheel that the cable grips."""
    return runaway(m1 - m2 + RHO * (LEFT - RIGHT), 2 * RHO, m1 + m2 + wheel + ON_THE_MACHINE, t)


@topic.benchmark("Atwood machine with a heavy cable", "(m₁ + m₂ + ρ L) ẍ =  g (m₁ − m₂ + ρ (h₁ − h₂ + 2x))")
def heavy_machine(lab: Lab) -> Checks:
    """The cable weighs 0.8 kg/m, as in all of these. It slides over a fixed wheel."""
    t, y, tension = lab.run(machine(3, 2, mass_per_length=RHO), 1.4, "t", "left.y", "line.tension", every=0.1)
    x, _, a = machine_runs(3, 2, t)
    yield relative("drop", -y - LEFT, x, "m", SMOOTH)
    yield relative("tension at m₁", tension, 3 * (g - a), "N", SMOOTH)


@topic.benchmark("A heavy cable on a pinned wheel", "F = Σ m g − Σ m a,  the cable's turn included")
def heavy_on_a_pin(lab: Lab) -> Checks:
    """The cable grips a disk of 4 kg and turns it, or slides over it."""
    for name, grip in (("gripping", True), ("sliding", False)):
        scene = machine(3, 2, cw("wheel", grip=grip), wheel=4, mass_per_length=RHO)
        t, y, carried = lab.run(scene, 1.4, "t", "left.y", "pin.fy", every=0.1)
        x, v, a = machine_runs(3, 2, t, wheel=2 * grip)
        falling = (3 - 2 + RHO * (LEFT - RIGHT + 2 * x)) * a + 2 * RHO * v**2
        yield relative(f"drop, {name}", -y - LEFT, x, "m", SMOOTH)
        yield relative(f"force on the pin, {name}", carried, (9 + ON_THE_MACHINE) * g - falling, "N", SMOOTH)


@topic.benchmark("A stretched heavy cable turns a wheel", "ω r = v,  whatever the strain")
def stretched_on_a_wheel(lab: Lab) -> Checks:
    """Two hands move a cable that is stretched by a quarter. The rim keeps pace with the cable as it is."""
    speed, drawn = 0.5, LEFT + RIGHT + pi * R
    scene = build(
        World(gravity=(0, 0)),
        wheel=disk(R, 0, mass=1, spin=-speed / R),
        pin=axle("wheel", 0),
        left=Body(position=(-R, -LEFT), motion=Motion(y=f"{speed} m/s * t")),
        right=Body(position=(R, -RIGHT), motion=Motion(y=f"{-speed} m/s * t")),
        line=cable("left", cw("wheel"), "right", length=drawn / 1.25, axial_stiffness=400, mass_per_length=1e-4),
    )
    spin, tension = lab.run(scene, 1, "wheel.spin", "line.tension", every=0.1)
    yield relative("spin", spin, -speed / R, "rad/s", SMOOTH)
    yield relative("tension", tension, 100, "N", SMOOTH)


@topic.benchmark("A chain runs off a smooth peg", "L ẍ = g (h₂ − h₁ + 2x)")
def chain_on_a_peg(lab: Lab) -> Checks:
    """Each end carries only a milligram. The tension is read where the long side leaves the peg."""
    tip = 1e-6
    t, y, tension = lab.run(machine(tip, tip, mass_per_length=RHO), 0.7, "t", "left.y", "line.tension_2", every=0.05)
    x, _, a = machine_runs(tip, tip, t)
    yield relative("run", y + LEFT, -x, "m", SMOOTH)
    yield relative("tension", tension, (tip + RHO * (RIGHT - x)) * (g + a), "N", SMOOTH)


@topic.benchmark("A chain drags a block off a table", "(m₁ + m₂ + ρ L) ẍ = g (m₂ + ρ (h + x))")
def chain_off_a_table(lab: Lab) -> Checks:
    """The table is smooth, and h is how far the chain's end starts below its level part."""
    scene = build(
        table=box(2, 0.15, -1.15 - 0.125j, fixed=True),
        edge=disk(0.1, 0, fixed=True),
        block=box(0.4, 0.3, -1.8 + 0.1j, mass=4),
        weight=box(0.12, 0.12, 0.1 - 0.4j, mass=0.5),
        line=cable("block", cw("edge"), "weight", mass_per_length=RHO),
    )
    t, x, y = lab.run(scene, 1.1, "t", "block.x", "weight.y", every=0.1)
    exact, _, _ = runaway(0.5 + RHO * 0.5, RHO, 4.5 + RHO * (2.2 + 0.05 * pi), t)
    yield relative("slide and drop", [x + 1.8, -y - 0.4], exact, "m", SMOOTH)


@topic.benchmark("Movable pulley with a heavy cable", "Lagrange's equation, integrated")
def heavy_hoist(lab: Lab) -> Checks:
    """Cable at rest is flung to twice the pulley's speed as it turns under it. A guide takes the sideways push."""
    load, weight = 6, 4

    def rates(t: float, y: float, v: float) -> list[float]:
        inertia = load + 2 * RHO * pi * R + 4 * (weight + RHO * (RIGHT + LEFT + pi * R + y))
        drive = 2 * weight - load + RHO * (2 * (LEFT + 2 * y) - 2 * (RIGHT - y) - pi * R)
        return [v, (g * drive - 2 * RHO * v**2) / inertia]

    scene = hoist(load, weight, mass_per_length=RHO, grip=False)
    scene.add("guide", Slider(a="pulley", axis=(0, 1)))
    t, y, push = lab.run(scene, 1.8, "t", "pulley.y", "guide.fx", every=0.1)
    rise, speed = integrate(rates, [0, 0], t)
    accelerations = np.array([rates(0, *state)[1] for state in zip(rise, speed, strict=True)])
    yield relative("rise", y + RIGHT, rise, "m", SMOOTH)
    yield relative("the guide's push, 2ρ r a", push, 2 * RHO * R * accelerations, "N", SMOOTH)


@topic.benchmark("A heavy cable runs off a drum", "(I / r² + m + ρ L) ẍ =  g (m + ρ (h + x + r sin φ))")
def heavy_drum(lab: Lab) -> Checks:
    """φ is the angle that is still wound: the odd part of a turn puts the drum out of balance."""
    scene = build(
        drum=disk(R, 0, mass=30),
        pin=axle("drum", 0),
        weight=box(0.2, 0.2, complex(-R, -LEFT), mass=1),
        line=cable(ccw("drum", wound=5), "weight", mass_per_length=RHO),
    )

    def rates(t: float, x: float, v: float) -> list[float]:
        return [v, g * (1 + RHO * (LEFT + x + R * sin((5 - x) / R))) / (15 + 1 + RHO * (5 + LEFT))]

    t, y = lab.run(scene, 2.4, "t", "weight.y", every=0.1)
    yield relative("drop", -y - LEFT, integrate(rates, [0, 0], t)[0], "m", SMOOTH)


@topic.benchmark("A heavy cable on a rough drum", "T′(θ) = μ (T − ρ v²) +  ρ r (a + g cos θ + μ g sin θ)")
def heavy_capstan(lab: Lab) -> Checks:
    """The cable's weight presses it on the drum, and its speed lifts it. It holds 99.99% of the limit."""
    mu, light = 0.3, 1
    ratio, drum = exp(mu * pi), cw("wheel", friction=mu)
    pressed = RHO * R * 2 * mu * (ratio + 1) / (1 + mu**2)
    limit = ratio * (light + RHO * RIGHT) + pressed - RHO * LEFT
    heavy = 1.4 * limit

    def rates(t: float, x: float, v: float) -> list[float]:
        down, up = heavy + RHO * (LEFT + x), ratio * (light + RHO * (RIGHT - x))
        drive = g * (down - up - pressed) + (ratio - 1) * RHO * v**2
        return [v, drive / (down + up + RHO * R * (ratio - 1) / mu)]

    (held,) = lab.at(machine(0.9999 * limit, light, drum, mass_per_length=RHO), 3, "left.y")
    yield absolute("creep in 3 s", held + LEFT, 0, "m", EXACT)
    t, y, tension = lab.run(
        machine(heavy, light, drum, mass_per_length=RHO), 1, "t", "left.y", "line.tension", every=0.1
    )
    x, v = integrate(rates, [0, 0], t)
    yield relative("slip under 140%", -y - LEFT, x, "m", SMOOTH)
    yield relative("tension at the end", tension[-1], heavy * (g - rates(0, x[-1], v[-1])[1]), "N", SMOOTH)


@topic.benchmark("A pendulum on a heavy cable", "ω² = g (m + ½ ρ L) / L (m + ⅓ ρ L)")
def heavy_pendulum(lab: Lab) -> Checks:
    """The span stays straight, so it swings as a bar."""
    scene = build(bob=disk(0.12, hanging(2, 0.7), mass=1), line=cable(0, "bob", mass_per_length=RHO))
    t, x, energy = lab.run(scene, 7, "t", "bob.x", "world.energy")
    small = 2 * pi * sqrt(2 * (1 + 2 * RHO / 3) / (g * (1 + RHO)))
    yield relative("period", period(t, x), small * lengthening(0.7), "s", SMOOTH)
    yield relative("energy", energy, g * (1 + RHO) * hanging(2, 0.7).imag, "J", SMOOTH)


@topic.benchmark("A weight falls on a folded cable", "v² = g x (4m + 2ρ s − ρ x) / (2m + ρ s − ρ x)")
def folded_cable(lab: Lab) -> Checks:
    """Half the slack s falls with it. That part comes to rest at the fold, so a bungee jumper falls faster than g."""
    scene = build(bob=particle(-1j, mass=1), line=cable(0, "bob", length=4, mass_per_length=RHO))
    y, speed = lab.run(scene, 0.6, "bob.y", "bob.speed", every=0.1)
    x = -1 - y
    yield relative("speed", speed**2, g * x * (4 + 6 * RHO - RHO * x) / (2 + 3 * RHO - RHO * x), "m²/s²", SMOOTH)


@topic.benchmark("Two weights fall on a slack cable", "T = 0,  as if there were no gravity")
def slack_in_free_fall(lab: Lab) -> Checks:
    """The sag falls with them, so it does not draw them together."""
    scene = build(
        a=particle(0, mass=1), b=particle(2 + 0.5j, mass=3), line=cable("a", "b", length=2.6, mass_per_length=RHO)
    )
    gap, tension = lab.run(scene, 1, "b.x - a.x", "line.tension", every=0.1)
    yield absolute("gap", gap, 2, "m", EXACT)
    yield absolute("tension", tension, 0, "N", EXACT)


@topic.benchmark("A slack cable holds a weight", "H = ρ g X / 2k,  sinh k / k = L / X")
def catenary_span(lab: Lab) -> Checks:
    """A cart on a level rail is pulled away from a post by a steady force H, and settles where the catenary's is H."""
    pull, length = 6.0, 4.0
    scene = build(
        cart=particle(3.9, mass=0.5),
        rail=Slider(a="cart", axis=(1, 0)),
        hand=Force(a="cart", force=(f"{pull} N - 2.5 N*s/m * cart.vx", 0)),
        line=cable(0, "cart", length=length, mass_per_length=RHO),
    )
    x, tension = lab.at(scene, 24, "cart.x", "line.tension")
    a = pull / (RHO * g)
    yield relative("span", x, 2 * a * asinh(length / (2 * a)), "m", SMOOTH)
    yield relative("tension at the post", tension, hypot(pull, RHO * g * length / 2), "N", SMOOTH)


@topic.benchmark("A stretched wire still sags", "X = H L / EA + (2H / w) asinh(w L / 2H)")
def stretched_wire(lab: Lab) -> Checks:
    """Steel wire of 30 g/m is cut a little short, and nailed across a gap X of 12 m. It weighs w a metre."""
    stiffness, weight = 7e5, 0.03 * g

    def tension(length: float) -> float:
        pull = root(lambda h: h * length / stiffness + 2 * h / weight * asinh(weight * length / (2 * h)) - 12, 1, 1e4)
        return hypot(pull, weight * length / 2)

    for short in (0.0002, 0.004):
        scene = build(line=cable(0, 12, length=12 - short, axial_stiffness=stiffness, mass_per_length=0.03))
        found = lab.at(scene, 0.1, "line.tension")
        yield relative(f"tension, {1000 * short:g} mm short", found, tension(12 - short), "N", SMOOTH)
