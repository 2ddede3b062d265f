from math import atan, exp, log, pi

from atwood.kinds.body import Motion
from atwood.kinds.elements.pin import PinMotor
from atwood.kinds.stop import Stop
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import axle, box, build, cable, cw, disk, g
from atwood.validation.lab import Lab
from atwood.validation.reference import root
from atwood.validation.topics.pulleys import LEFT, RIGHT, R, machine

topic = Topic("Capstans")


def slipping(m1: float, m2: float, ratio: float) -> float:
    """The acceleration of m1, downwards, when its tension is `ratio` times that on m2."""
    return g * (m1 - ratio * m2) / (m1 + ratio * m2)


def hold_and_slip(lab: Lab, mu: float, turns: int) -> Checks:
    ratio, drum = exp(mu * pi * (1 + 2 * turns)), cw("wheel", friction=mu, turns=turns)
    yield absolute("creep in 5 s", lab.at(machine(0.9999 * ratio, 1, drum), 5, "left.y")[0] + LEFT, 0, "m", EXACT)
    y, tight, slack = lab.at(machine(1.2 * ratio, 1, drum), 1, "left.y", "line.tension", "line.end_tension")
    yield relative("slip in 1 s", -y - LEFT, slipping(1.2 * ratio, 1, ratio) / 2, "m", EXACT)
    yield relative("ratio of tensions", tight / slack, ratio, "", EXACT)


@topic.benchmark("A cable over a rough drum", "T₁ / T₂ ≤ e^{μ π}")
def rough_drum(lab: Lab) -> Checks:
    """With μ = 0.35 it holds 99.99% of the limit, and slips under 120%."""
    yield from hold_and_slip(lab, 0.35, 0)


@topic.benchmark("Three more turns", "T₁ / T₂ ≤ e^{7π μ}")
def bollard(lab: Lab) -> Checks:
    """The same trial, in which 1 kg now holds 2.2 tonnes."""
    yield from hold_and_slip(lab, 0.35, 3)


@topic.benchmark("Rough eyelets", "each takes its own e^{μ θ}")
def rough_eyelets(lab: Lab) -> Checks:
    """The cable bends through 117° in one with μ = 0.15, and through 63° in one with μ = 0.4."""
    scene = build(
        left=box(0.2, 0.2, -0.6j, mass=7),
        right=box(0.2, 0.2, 1 - 1.8j, mass=2),
        line=cable("left", Stop(at=(0, 0), friction=0.15), Stop(at=(1, -0.5), friction=0.4), "right"),
    )
    first, second = exp(0.15 * (pi / 2 + atan(0.5))), exp(0.4 * (pi / 2 - atan(0.5)))
    a = slipping(7, 2, first * second)
    y, *tensions = lab.at(scene, 0.9, "left.y", "line.tension_1", "line.tension_2", "line.tension_3")
    yield relative("slip in 0.9 s", -y - 0.6, a * 0.9**2 / 2, "m", EXACT)
    yield relative("the three tensions", tensions, [7 * (g - a), 7 * (g - a) / first, 2 * (g + a)], "N", EXACT)


@topic.benchmark("A powered capstan", "it slips until the cable has the rim's speed, and then grips")
def powered_capstan(lab: Lab) -> Checks:
    """With a turn and a half on the drum, a tail of 3 kg lifts 40 kg at 0.8 m/s."""
    scene = build(
        drum=disk(R, 0, mass=5),
        motor=axle("drum", 0, motor=PinMotor(speed=0.8 / R)),
        tail=box(0.15, 0.15, -R - 0.5j, mass=3),
        load=box(0.3, 0.3, R - 1.8j, mass=40),
        line=cable("tail", cw("drum", friction=0.3, turns=1), "load"),
    )
    a = slipping(3, 40, exp(-0.3 * 3 * pi))
    (slipping_torque,), (y, torque) = lab.at(scene, 0.3, "motor.torque"), lab.at(scene, 1.5, "load.y", "motor.torque")
    yield relative("rise in 1.5 s", y + 1.8, 0.8 * 1.5 - 0.8**2 / (2 * a), "m", EXACT)
    yield relative("torque while it slips", slipping_torque, R * (40 * (g + a) - 3 * (g - a)), "N·m", EXACT)
    yield relative("torque once it grips", torque, R * 37 * g, "N·m", EXACT)


@topic.benchmark("An elastic cable over a rough drum", "L = ∫ ds / (1 + T / EA),  T = T₀ e^{±μ θ} on the drum")
def elastic_capstan(lab: Lab) -> Checks:
    """One end is anchored. A hand draws the other 4 cm down, and as it returns the ratio of tensions turns over."""
    mu, stiffness = 0.3, 20000
    scene = build(
        drum=disk(R, 0, fixed=True),
        hand=box(0.2, 0.2, complex(R, -RIGHT), motion=Motion(y="-4 cm * sin(1 rad/s * t)")),
        line=cable(complex(-R, -LEFT), cw("drum", friction=mu), "hand", axial_stiffness=stiffness),
    )
    for name, time, rub in (("drawn", 1.5, mu), ("let back", 3, -mu)):
        y, anchor, hand = lab.at(scene, time, "hand.y", "line.tension", "line.end_tension")
        yield relative(f"ratio of tensions, {name}", hand / anchor, exp(rub * pi), "", EXACT)
        yield relative(f"tension, {name}", anchor, stiffness * strain_at_the_anchor(-y, rub), "N", SMOOTH)


def strain_at_the_anchor(depth: float, rub: float) -> float:
    """With the hand at this depth, and the tension growing towards it by the factor e^rub in each radian."""

    def excess(strain: float) -> float:
        near, far = 1 + strain, 1 + strain * exp(rub * pi)
        return LEFT / near - R / rub * log(far / near) + depth / far - LEFT - RIGHT

    return root(excess, 0, 1)
