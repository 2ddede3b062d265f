from math import cos, pi, sin, sqrt, tan
from typing import Any

import numpy as np

from atwood.kinds.body import Body
from atwood.kinds.stop import Stop
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, build, cable, ccw, disk, g, hanging, particle, rounded
from atwood.validation.lab import Lab, Series, period
from atwood.validation.reference import integrate, quadrature, root

topic = Topic("Cables that wrap and unwrap")

LENGTH, DEPTH, RELEASE = 1.6, 0.6, -0.45  # of a pendulum that meets a peg of some radius as it passes the vertical


def free_length(angle: Any, radius: float) -> Any:
    return np.where(angle > 0, LENGTH - DEPTH - radius * angle, LENGTH)


def bob_at(angle: Any, radius: float) -> Any:
    """Where the bob is when the straight part of its cable is at this angle from straight down."""
    turn = np.exp(1j * angle)
    return np.where(angle > 0, radius * (1 - turn) - 1j * DEPTH, 0) - 1j * free_length(angle, radius) * turn


def far_angle(radius: float) -> float:
    return root(lambda angle: (bob_at(angle, radius) - hanging(LENGTH, RELEASE)).imag, 0, 1.5)


def quarter(end: float, radius: float) -> float:
    """The time from the vertical to rest at this angle, by the energy. A sine takes the pole out of the integral."""

    def pace(u: Series) -> Any:
        angle = end * np.sin(u)
        speed = np.sqrt(2 * g * (bob_at(end, radius) - bob_at(angle, radius)).imag)
        return free_length(angle, radius) * abs(end) * np.cos(u) / speed

    return quadrature(pace, 0, pi / 2)


def swing_to(times: Series, radius: float) -> Any:
    """The bob's place at each time of its first period. Each side is integrated from its own turning point."""
    far = far_angle(radius)
    out, back = quarter(RELEASE, radius), quarter(far, radius)

    def place(time: float) -> Any:
        from_far = abs(time - out - back)
        wraps = from_far < back
        r, length = (radius, LENGTH - DEPTH) if wraps else (0, LENGTH)

        def rates(t: float, angle: float, rate: float) -> list[float]:
            return [rate, (r * rate**2 - g * sin(angle)) / (length - r * angle)]

        start, since = (far, from_far) if wraps else (RELEASE, out + back - from_far)
        return bob_at(integrate(rates, [start, 0], np.array([0, since]))[0, -1], radius)

    return np.array([place(time) for time in times])


def interrupted(peg: Body) -> Scene:
    return build(peg=peg, bob=particle(hanging(LENGTH, RELEASE), mass=1), line=cable(0, "bob", wraps=True))


def round_peg(radius: float) -> Body:
    return disk(radius, complex(radius, -DEPTH), fixed=True)


def swings(lab: Lab, scene: Scene, radius: float, name: str = "") -> Checks:
    far = far_angle(radius)
    t, x = lab.run(scene, 7, "t", "bob.x", every=0.001)
    yield relative(f"period{name}", period(t, x), 2 * (quarter(RELEASE, radius) + quarter(far, radius)), "s", SMOOTH)
    yield relative(
        f"reach{name}", [x[t > 4].min(), x[t > 4].max()], bob_at(np.array([RELEASE, far]), radius).real, "m", SMOOTH
    )


@topic.benchmark("Galileo's interrupted pendulum", "the bob climbs to the height of its release")
def interrupted_pendulum(lab: Lab) -> Checks:
    """The cable catches on a round peg, winds onto it and leaves it again. The period follows from the energy."""
    yield from swings(lab, interrupted(round_peg(0.2)), 0.2)


@topic.benchmark("A pendulum meets a corner", "the same, with the corner's radius for the peg's")
def corner(lab: Lab) -> Checks:
    """The peg is a tilted square, rounded or sharp."""
    for name, radius in (("rounded", 0.1), ("sharp", 0)):
        centre = complex(radius + (0.2 - radius) * sqrt(2), -DEPTH)
        scene = interrupted(rounded(0.4, 0.4, radius, centre, angle=pi / 4, fixed=True))
        yield from swings(lab, scene, radius, f", {name}")


@topic.benchmark("A cable leaves its pulley", "the same motion, begun from the other side")
def leaving(lab: Lab) -> Checks:
    """The wheel is a stop on the cable's path. The cable lifts off it at each swing, and lands on it again."""
    bob = particle(complex(bob_at(far_angle(0.2), 0.2)), mass=1)
    yield from swings(lab, build(peg=round_peg(0.2), bob=bob, line=cable(0, ccw("peg"), "bob")), 0.2)


@topic.benchmark("Tetherball on a square post", "the speed stays, and  T = m v² / ℓ")
def tetherball(lab: Lab) -> Checks:
    """Without gravity the cable winds once round the post, a corner at a time, and loses the post's perimeter."""
    side, length, speed = 0.4, 3, 2
    for name, r in (("rounded", 0.1), ("sharp", 0)):
        scene = build(
            WEIGHTLESS,
            post=rounded(side, side, r, 0.5j * side, fixed=True),
            ball=disk(0.08, -1j * length, mass=0.5, velocity=(speed, 0)),
            line=cable(Stop(body="post", at=(0, 0)), "ball", wraps=True),
        )
        flat, arc = side - 2 * r, pi * r / 2
        # The mean free length in each quarter turn.
        radii = [length, *(length - (n + 0.5) * (flat + arc) for n in range(4))]
        x, y = lab.at(scene, pi / 2 * sum(radii) / speed, "ball.x", "ball.y")
        yield relative(f"place after a turn, {name}", [x, y], [length - 4 * (flat + arc), 0], "m", SMOOTH)
        (tension,) = lab.at(scene, pi / 2 * (sum(radii) - radii[-1] / 2 + arc / 8) / speed, "line.tension")
        yield relative(f"tension at the last corner, {name}", tension, 0.5 * speed**2 / radii[-1], "N", SMOOTH)


@topic.benchmark("A ball lands in a cable's V", "T = m g / 2 sin α")
def ball_in_a_v(lab: Lab) -> Checks:
    """It is dropped on a slack cable, which catches it, comes taut at α = 0.6 rad and holds it still."""
    r, alpha = 0.25, 0.6
    span = (1 - r * sin(alpha)) / cos(alpha)
    scene = build(ball=disk(r, 0.4j, mass=12), line=cable(-1, 1, length=2 * (span + r * alpha), wraps=True))
    x, y, tension = (series[10:] for series in lab.run(scene, 5, "ball.x", "ball.y", "line.tension", every=0.1))
    yield absolute("depth", -y, tan(alpha) - r / cos(alpha), "m", EXACT)
    yield relative("tension", tension, 12 * g / (2 * sin(alpha)), "N", EXACT)
    yield absolute("sway", x, 0, "m", EXACT)
