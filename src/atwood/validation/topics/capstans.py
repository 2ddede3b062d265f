from math import atan, exp, pi

from atwood.kinds.stop import Stop
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, Checks, absolute, relative
from atwood.validation.kit import box, build, cable, cw, g
from atwood.validation.lab import Lab
from atwood.validation.topics.pulleys import LEFT, machine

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
