from cmath import rect
from math import acos, atan, atan2, cos, exp, hypot, pi, radians, sin, sqrt, tan

import numpy as np

from atwood.kinds.elements.force import Force
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import ball, bar, box, build, disk, g, ground, polygon
from atwood.validation.lab import Lab, Series
from atwood.validation.reference import integrate, quadrature, root

topic = Topic("Leaning, tipping and leaving")


def ladder(length: float, angle: float, friction: float = 0) -> Scene:
    """12 kg against a smooth wall at x = 0, at an angle to the floor."""
    return build(
        ladder=bar(length * sin(angle) * 1j, length * cos(angle), 12, friction=friction),
        floor=ground(friction=friction),
        wall=ground(-pi / 2),
    )


def parting(radius: float, speed: float, start: float, friction: float) -> tuple[float, float]:
    """The angle from the top, and the speed, at which a ball leaves a circle that its centre has been following.

    With u = v²/gρ the normal force is mg (cos θ − u). The ball rolls while friction can give 2/7 mg sin θ; then it
    slips, with u' = 2 sin θ − 2μ (cos θ − u).
    """

    def rolling(angle: float) -> float:
        return speed**2 / (g * radius) + 10 / 7 * (cos(start) - cos(angle))

    def forced(angle: float) -> float:
        return ((4 * friction**2 - 2) * cos(angle) - 6 * friction * sin(angle)) / (1 + 4 * friction**2)

    def slipping(angle: float) -> float:
        return forced(angle) + (rolling(slip) - forced(slip)) * exp(2 * friction * (angle - slip))

    slip = root(lambda angle: 2 / 7 * sin(angle) - friction * (cos(angle) - rolling(angle)), start, pi / 2)
    leave = root(lambda angle: slipping(angle) - cos(angle), slip, pi / 2)
    return leave, sqrt(g * radius * cos(leave))


@topic.benchmark("A ladder slides off a smooth wall", "it leaves the wall at ⅔ of its height")
def sliding_ladder(lab: Lab) -> Checks:
    """4 m long and let go at 70°. Once it has left the wall, its sideways speed stays the same."""
    length, angle = 4, radians(70)
    scene, top = ladder(length, angle), length * sin(angle)
    y, drift = lab.when(scene, "ladder.ax < 1e-9 m/s2", 1.2, "ladder.y", "ladder.vx")
    yield relative("height of its top", 2 * y, 2 / 3 * top, "m", SMOOTH)
    yield relative("sideways speed", drift, sqrt(g * top) * sin(angle) / 3, "m/s", SMOOTH)


@topic.benchmark("A ladder held by friction", "at rest if μ ≥ 1 / (2 tan θ)")
def standing_ladder(lab: Lab) -> Checks:
    """With 0.1% more friction than it needs it stands; with 0.1% less its foot starts to slide."""
    length, angle = 4, radians(62)
    least = 1 / (2 * tan(angle))
    x, friction = lab.run(ladder(length, angle, 1.001 * least), 5, "ladder.x", "ladder.friction_force")
    yield relative("friction at its foot", friction, 12 * g * least, "N", EXACT)
    yield absolute("slip in 5 s", x - x[0], 0, "m", EXACT)
    mu, s, c = 0.999 * least, sin(angle), cos(angle)
    exact = 2 * g / length * (c - 2 * mu * s) / (4 / 3 - 2 * mu * s * c)
    tipping = lab.at(ladder(length, angle, mu), 0, "ladder.angular_acceleration")
    yield relative("angular acceleration", tipping, exact, "rad/s²", EXACT)


@topic.benchmark("A rod topples on ice", "ω² = 12g (sin θ₀ − sin θ) / (L + 3L cos² θ)")
def toppling_rod(lab: Lab) -> Checks:
    """Its foot slides out, and its centre falls straight down."""
    length, start = 1.5, radians(75)
    scene = build(rod=bar(0, rect(length, start), 2), floor=ground())
    x, angle, spin = lab.run(scene, 0.45, "rod.x", "rod.angle", "rod.spin")
    exact = 12 * g * (sin(start) - np.sin(angle)) / (length * (1 + 3 * np.cos(angle) ** 2))
    yield relative("spin squared", spin**2, exact, "1/s²", SMOOTH)
    yield absolute("sideways drift", x - x[0], 0, "m", EXACT)


@topic.benchmark("A puck slides off a dome", "cos θ = ⅔ cos θ₀")
def smooth_dome(lab: Lab) -> Checks:
    """It starts from rest 10° off the top, without friction."""
    start = radians(10)
    scene = build(puck=disk(0.15, 1.15j * rect(1, -start), mass=1), dome=disk(1, 0, fixed=True))
    x, y = lab.when(scene, "puck.normal_force <= 0", 1.5, "puck.x", "puck.y")
    yield relative("angle at which it leaves", atan2(x, y), acos(2 / 3 * cos(start)), "rad", SMOOTH)


@topic.benchmark("A ball rolls off a dome", "it slips when 2 sin θ = μ (17 cos θ − 10 cos θ₀), then leaves")
def rough_dome(lab: Lab) -> Checks:
    """No friction can keep it rolling to the end: it rolls, then slips, then flies."""
    start, mu = radians(10), 0.6
    scene = build(ball=ball(0.2, 1.2j * rect(1, -start), mass=1, friction=mu), dome=disk(1, 0, fixed=True, friction=mu))
    x, y, speed = lab.when(scene, "ball.normal_force <= 0", 1.5, "ball.x", "ball.y", "ball.speed")
    angle, exact_speed = parting(1.2, 0, start, mu)
    yield relative("angle at which it leaves", atan2(x, y), angle, "rad", SMOOTH)
    yield relative("speed", speed, exact_speed, "m/s", SMOOTH)


def landing(lab: Lab, r: float, speed: float, height: float) -> float:
    """How far from a table's edge a ball that rolls off it lands."""
    scene = build(
        ball=ball(r, -0.2 + r * 1j, mass=1, velocity=(speed, 0), spin=-speed / r, friction=0.5),
        table=box(1.2, height, -0.6 - 0.5j * height, fixed=True, friction=0.5),
        floor=ground(0, -1j * height),
    )
    return lab.when(scene, "ball.normal_force > 0 && ball.y < 0", 1.8, "ball.x")[0]


@topic.benchmark("A fast ball clears a table's edge", "x = v √(2h / g),  if v² > g r")
def fast_off_table(lab: Lab) -> Checks:
    """At 2 m/s it leaves level, and the corner must not touch it."""
    yield relative("where it lands", landing(lab, 0.15, 2, 0.8), 2 * sqrt(2 * 0.8 / g), "m", EXACT)


@topic.benchmark("A slow ball rolls over a table's edge", "it pivots, slips, leaves when v² = g r cos θ, and flies")
def slow_off_table(lab: Lab) -> Checks:
    """At 0.4 m/s it turns about the corner first, which throws it further."""
    r, height = 0.15, 0.8
    angle, speed = parting(r, 0.4, 0, 0.5)
    sinking, drop = speed * sin(angle), height - r * (1 - cos(angle))
    flight = (sqrt(sinking**2 + 2 * g * drop) - sinking) / g
    exact = r * sin(angle) + speed * cos(angle) * flight
    yield relative("where it lands", landing(lab, r, 0.4, height), exact, "m", SMOOTH)


@topic.benchmark("A crate tips rather than slides", "it tips if F h > ½ m g w;  I α = moment about its corner")
def tipping_crate(lab: Lab) -> Checks:
    """A level pull at the top corner, 1% too weak to tip it, and then 30% too strong."""
    m, w, h = 20, 0.5, 1.2
    least = m * g * w / (2 * h)

    def pulled(force: float) -> Scene:
        crate, pull = box(w, h, 0.5j * h, mass=m, friction=0.8), Force(a="crate", force=(force, 0), at=(w / 2, h))
        return build(crate=crate, floor=ground(friction=0.8), pull=pull)

    def rates(t: float, tilt: float, rate: float) -> list[float]:
        moment = 1.3 * least * h * cos(tilt) - m * g * (w * cos(tilt) - h * sin(tilt)) / 2
        return [rate, moment / (m * (w**2 + h**2) / 3)]

    yield absolute("tilt under the weak pull", lab.at(pulled(0.99 * least), 2, "crate.angle"), 0, "rad", EXACT)
    t, angle = lab.run(pulled(1.3 * least), 0.6, "t", "crate.angle", every=0.05)
    yield relative("tilt under the strong pull", -angle, integrate(rates, [0, 0], t)[0], "rad", SMOOTH)


@topic.benchmark("Housner's rocking block", "ω′ / ω = 1 − (3/2) sin² α,  tan α = w / h")
def rocking_block(lab: Lab) -> Checks:
    """It falls back on its base, and goes on about the other corner with the angular momentum that it had there."""
    w, h, tilt = 0.4, 1.4, 0.2
    slender, reach = atan(w / h), hypot(w, h) / 2
    block = box(w, h, complex(w, h) / 2 * rect(1, tilt), mass=50, angle=tilt, friction=0.9)
    scene = build(block=block, floor=ground(friction=0.9))

    def slowness(u: Series) -> Series:  # the angle is tilt − u², which takes away the pole at the start
        fallen = 2 * np.sin(slender - tilt + u**2 / 2) * np.sin(u**2 / 2)
        return np.asarray(2 * u / np.sqrt(1.5 * g / reach * fallen))

    kept = (1 - 1.5 * sin(slender) ** 2) ** 2 * (cos(slender - tilt) - cos(slender))
    landed = lab.when(scene, "block.angle < 0", 0.8, "t")
    yield relative("time to land", landed, quadrature(slowness, 0, sqrt(tilt)), "s", SMOOTH)
    peak = lab.when(scene, "block.angle < 0 && block.spin > 0", 1.4, "block.angle")
    yield relative("next tilt", peak, acos(cos(slender) + kept) - slender, "rad", SMOOTH)


@topic.benchmark("A block on a free wedge", "A = m g sin θ cos θ / (M + m sin² θ)")
def free_wedge(lab: Lab) -> Checks:
    """Everything is smooth, so the wedge recoils as the block slides down it."""
    m, wedge, angle = 2, 5, radians(30)
    scene = build(
        wedge=polygon(0, 2.4, 2.4 + 2.4j * tan(angle), mass=wedge),
        block=box(0.4, 0.3, (2.2 + 0.15j) * rect(1, angle), mass=m, angle=angle),
        floor=ground(),
    )
    recoil, vx, normal = lab.at(scene, 0.6, "wedge.vx", "block.vx", "block.normal_force")
    exact = m * g * sin(angle) * cos(angle) / (wedge + m * sin(angle) ** 2)
    yield relative("wedge's acceleration", recoil / 0.6, exact, "m/s²", EXACT)
    yield relative("normal force", normal, wedge * exact / sin(angle), "N", EXACT)
    yield absolute("momentum", wedge * recoil + m * vx, 0, "kg·m/s", EXACT)
