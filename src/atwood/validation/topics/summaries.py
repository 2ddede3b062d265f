from cmath import rect
from math import cos, pi, radians, sin, sqrt, tau

import numpy as np

from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.spring import Spring
from atwood.simulation.run import simulate
from atwood.validation.benchmark import Topic
from atwood.validation.checks import CONTROLLED, EXACT, Checks, relative
from atwood.validation.kit import WEIGHTLESS, build, disk, g, hanging, xy
from atwood.validation.lab import Lab
from atwood.validation.reference import quadrature

topic = Topic("Stops and summaries")


@topic.benchmark("The range and the top of a throw", "R = v² sin 2θ / g,  H = v² sin² θ / 2g")
def range_and_top(lab: Lab) -> Checks:
    """The run stops at the moment of landing. Neither that nor the top falls on a step."""
    angle = radians(50)
    scene = lab.scene = build(ball=disk(0.1, 0, mass=1, velocity=xy(rect(7, angle))))
    run = simulate(scene, 9, 9, ["ball.x", "highest(ball.y)"], stop="ball.y < 0")
    yield relative("range", run["ball.x"][-1], 49 * sin(2 * angle) / g, "m", EXACT)
    yield relative("top", run["highest(ball.y)"][-1], 49 * sin(angle) ** 2 / (2 * g), "m", EXACT)


@topic.benchmark("A wide swing, summarised", "T = 4 √(L/g) K(sin θ/2),  greatest tension m g (3 − 2 cos θ)")
def summarised_swing(lab: Lab) -> Checks:
    """It is let go from 80°. The period and the peak are read from the run itself, with no samples between."""
    angle = radians(80)
    scene = build(bob=disk(0.05, hanging(1, angle), mass=2), arm=Rod(a="bob", at_b=(0, 0)))
    period, peak, first = lab.at(scene, 6, "period(bob.x)", "highest(arm.tension)", "when(bob.x < 0)")
    quarter = quadrature(lambda x: (g * (1 - (sin(angle / 2) * np.sin(x)) ** 2)) ** -0.5, 0, pi / 2)
    yield relative("period", period, 4 * quarter, "s", CONTROLLED)
    yield relative("first passage", first, quarter, "s", CONTROLLED)
    yield relative("greatest tension", peak, 2 * g * (3 - 2 * cos(angle)), "N", CONTROLLED)


@topic.benchmark("Means of a vibration", "rms x = A / √2,  mean |x| = 2 A / π")
def means_of_a_vibration(lab: Lab) -> Checks:
    """Over three cycles. The second has a corner at each passage."""
    spring = Spring(a="bob", at_b=(-1, 0), stiffness=400)
    scene = build(WEIGHTLESS, bob=disk(0.1, 0, mass=1, velocity=(2, 0)), spring=spring)
    found = lab.at(scene, 3 * tau / 20, "rms(bob.x)", "mean(abs(bob.x))")
    yield relative("the two means", found, [0.1 / sqrt(2), 0.2 / pi], "m", CONTROLLED)
