from cmath import rect
from math import atan, cos, pi, radians, sin, sqrt, tan

import numpy as np

from atwood.kinds.body import Motion
from atwood.kinds.elements.force import Force
from atwood.kinds.elements.pin import Pin
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.spring import Spring
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import ball, box, build, disk, g, ground
from atwood.validation.lab import Lab, Series

topic = Topic("Friction and rolling")


def block_on_slope(angle: float, static: float, kinetic: float) -> Scene:
    surface = {"friction": static, "kinetic_friction": kinetic}
    block = box(0.6, 0.25, 0.125j * rect(1, angle), mass=2, angle=angle, **surface)
    return build(block=block, slope=ground(angle, 0, **surface))


def descent(lab: Lab, scene: Scene, body: str, time: float) -> float:
    x, y = lab.run(scene, time, f"{body}.x", f"{body}.y", every=time)
    return float(np.hypot(x[-1] - x[0], y[-1] - y[0]))


@topic.benchmark("Block sliding down a rough incline", "s = ½ g (sin θ − μ_k cos θ) t²")
def rough_incline(lab: Lab) -> Checks:
    """At 32°, static friction of 0.4 gives way, and kinetic friction of 0.3 takes over."""
    angle = radians(32)
    slid = descent(lab, block_on_slope(angle, 0.4, 0.3), "block", 1.5)
    yield relative("distance in 1.5 s", slid, g * (sin(angle) - 0.3 * cos(angle)) * 1.5**2 / 2, "m", EXACT)


@topic.benchmark("The angle of repose", "at rest if tan θ ≤ μ_s")
def angle_of_repose(lab: Lab) -> Checks:
    """A hundredth of a degree under it the block does not creep; as much over, it slides."""
    under, over = atan(0.5) - radians(0.01), atan(0.5) + radians(0.01)
    crept, slid = (descent(lab, block_on_slope(a, 0.5, 0.4), "block", time) for a, time in ((under, 10), (over, 1)))
    yield absolute("creep in 10 s", crept, 0, "m", EXACT)
    yield relative("slide in 1 s", slid, g * (sin(over) - 0.4 * cos(over)) / 2, "m", EXACT)


@topic.benchmark("Skidding to a stop", "s = v² / 2μ g")
def skid(lab: Lab) -> Checks:
    """A block is thrown along the floor at 4 m/s, stops, and stays."""
    scene = build(block=box(0.6, 0.3, 0.15j, mass=2, velocity=(4, 0), friction=0.35), floor=ground(friction=0.35))
    x, speed = lab.at(scene, 3, "block.x", "block.speed")
    yield relative("distance", x, 4**2 / (2 * 0.35 * g), "m", EXACT)
    yield absolute("speed at the end", speed, 0, "m/s", EXACT)


@topic.benchmark("A plank pulled from under a block", "a = μ g,  A = (F − μ m g) / M")
def plank_and_block(lab: Lab) -> Checks:
    """The pull is too hard for friction to keep the two together."""
    scene = build(
        plank=box(2.4, 0.15, 0.075j, mass=4, friction=0.3),
        block=box(0.5, 0.3, 0.8 + 0.3j, mass=1.5, friction=0.3),
        floor=ground(),
        pull=Force(a="plank", force=(25, 0), at=(1.2, 0.075)),
    )
    block, plank = lab.at(scene, 1, "block.vx", "plank.vx")
    yield relative("block after 1 s", block, 0.3 * g, "m/s", EXACT)
    yield relative("plank after 1 s", plank, (25 - 0.3 * 1.5 * g) / 4, "m/s", EXACT)


def rubbing_oscillator(mass: float, k: float, friction: float, stretch: float) -> Scene:
    return build(
        block=box(0.5, 0.2, stretch + 0.1j, mass=mass, friction=friction),
        floor=ground(friction=friction),
        spring=Spring(a="block", at_b=(-1, 0.1), stiffness=k, rest_length=1),
    )


def rubbing_motion(mass: float, k: float, friction: float, stretch: float, t: Series) -> Series:
    """Each half cycle is a cosine about the point where the spring balances friction."""
    omega, dead = sqrt(k / mass), friction * mass * g / k
    halves = np.ceil((stretch - dead) / (2 * dead))
    phase = np.minimum(omega * t, halves * pi)
    half = np.minimum(phase // pi, halves - 1)
    return np.asarray((-1) ** half * dead + (stretch - (2 * half + 1) * dead) * np.cos(phase))


@topic.benchmark("Spring and dry friction", "the swing loses 2μ m g / k each half cycle")
def dry_oscillator(lab: Lab) -> Checks:
    """After five half cycles the spring can no longer move the block, which sticks off centre."""
    problem = 2, 40, 0.1, 0.52
    t, x, speed = lab.run(rubbing_oscillator(*problem), 5, "t", "block.x", "block.speed")
    yield relative("position", x, rubbing_motion(*problem, t), "m", SMOOTH)
    yield absolute("speed once stuck", speed[t > 3.6], 0, "m/s", EXACT)


@topic.benchmark("Stick and slip", "T = 2d / v + 2(π − atan(d ω / v)) / ω,  d = (μ_s − μ_k) m g / k")
def stick_slip(lab: Lab) -> Checks:
    """A spring is drawn along at a steady 0.3 m/s, and the block follows in jerks."""
    m, k, v, static, kinetic = 2, 50, 0.3, 0.6, 0.35
    scene = build(
        block=box(0.5, 0.2, 0.1j, mass=m, friction=static, kinetic_friction=kinetic),
        hand=disk(0.06, 1.2 + 0.1j, motion=Motion(x=f"{v} m/s * t")),
        floor=ground(friction=static, kinetic_friction=kinetic),
        spring=Spring(a="block", b="hand", stiffness=k),
    )
    t, x = lab.run(scene, 5, "t", "block.x")
    omega, drop = sqrt(k / m), (static - kinetic) * m * g / k
    slip = 2 * (pi - atan(drop * omega / v)) / omega
    cycle = slip + 2 * drop / v
    jerks, since = np.divmod(np.maximum(t - static * m * g / (k * v), 0), cycle)
    phase = omega * np.minimum(since, slip)
    exact = jerks * v * cycle + drop * (1 - np.cos(phase)) + v / omega * (phase - np.sin(phase))
    yield relative("position over three jerks", x, exact, "m", SMOOTH)


@topic.benchmark("Ball, disk and hoop race downhill", "a = g sin θ / (1 + I / m r²)")
def rolling_race(lab: Lab) -> Checks:
    """All three roll down 20° without slipping."""
    angle, r = radians(20), 0.25
    along = rect(1, angle)
    scene = build(
        ball=ball(r, r * 1j * along, mass=2, friction=0.7),
        disk=disk(r, (0.8 + r * 1j) * along, mass=2, friction=0.7),
        hoop=disk(r, (1.6 + r * 1j) * along, mass=2, inertia=2 * r**2, friction=0.7),
        slope=ground(angle, friction=0.7),
    )
    for name, share in (("ball", 2 / 5), ("disk", 1 / 2), ("hoop", 1)):
        yield relative(f"{name} in 1 s", descent(lab, scene, name, 1), g * sin(angle) / (1 + share) / 2, "m", EXACT)


@topic.benchmark("Too steep to roll", "a = g (sin θ − μ cos θ),  α = 2μ g cos θ / r")
def slipping_disk(lab: Lab) -> Checks:
    """Rolling down 45° takes a friction of tan θ / 3, and this disk has a little less."""
    angle, r = radians(45), 0.25
    mu = 0.95 * tan(angle) / 3
    scene = build(disk=disk(r, r * 1j * rect(1, angle), mass=2, friction=mu), slope=ground(angle, friction=mu))
    speed, spin = lab.at(scene, 1, "disk.speed", "disk.spin")
    yield relative("speed after 1 s", speed, g * (sin(angle) - mu * cos(angle)), "m/s", EXACT)
    yield relative("spin", spin, 2 * mu * g * cos(angle) / r, "rad/s", EXACT)


@topic.benchmark("A bowling ball starts to roll", "v = 5v₀ / 7,  after t = 2v₀ / 7μ g")
def bowling_ball(lab: Lab) -> Checks:
    """Thrown at 7 m/s without spin, it skids until friction has spun it up."""
    scene = build(ball=ball(0.11, 0.11j, mass=7, velocity=(7, 0), friction=0.2), lane=ground(friction=0.2))
    speed, x = lab.at(scene, 2, "ball.vx", "ball.x")
    skid = 2 * 7 / (7 * 0.2 * g)
    yield relative("rolling speed", speed, 5 / 7 * 7, "m/s", EXACT)
    yield relative("distance in 2 s", x, 7 * (6 / 7 * skid + 5 / 7 * (2 - skid)), "m", EXACT)


@topic.benchmark("Backspin brings a hoop home", "v = ½ (v₀ − ω₀ r)")
def backspin(lab: Lab) -> Checks:
    """Its angular momentum about the floor is kept, whatever the friction."""
    hoop = disk(0.4, 0.4j, mass=1, inertia=0.4**2, velocity=(2, 0), spin=12, friction=0.5)
    speed = lab.at(build(hoop=hoop, floor=ground(friction=0.5)), 1.5, "hoop.vx")
    yield relative("final velocity", speed, (2 - 12 * 0.4) / 2, "m/s", EXACT)


@topic.benchmark("Rolling downhill against resistance", "a = ⅔ g (sin θ − c cos θ)")
def resisted_descent(lab: Lab) -> Checks:
    """A disk starts from rest on 12°, with a rolling resistance c of 0.03."""
    angle, r = radians(12), 0.3
    wheel = disk(r, r * 1j * rect(1, angle), mass=5, friction=0.8, rolling_resistance=0.03)
    rolled = descent(lab, build(wheel=wheel, slope=ground(angle, friction=0.8)), "wheel", 2)
    yield relative("distance in 2 s", rolled, 2 / 3 * g * (sin(angle) - 0.03 * cos(angle)) * 2**2 / 2, "m", EXACT)


@topic.benchmark("Rolling to a stop", "s = 3v² / 4c g")
def coasting_disk(lab: Lab) -> Checks:
    """A disk rolls along level ground at 1.5 m/s until rolling resistance has stopped it."""
    wheel = disk(0.3, 0.3j, mass=5, velocity=(1.5, 0), spin=-1.5 / 0.3, friction=0.8, rolling_resistance=0.06)
    x = lab.at(build(wheel=wheel, floor=ground(friction=0.8)), 5, "wheel.x")
    yield relative("distance", x, 3 * 1.5**2 / (4 * 0.06 * g), "m", EXACT)


@topic.benchmark("A heavy cart on light wheels", "a = c g M / (M + ΣI / r²)")
def coasting_cart(lab: Lab) -> Checks:
    """400 kg coasts on two wheels of 20 g."""
    r, wheel, v, c = 0.15, 0.02, 2, 0.015
    scene = build(cart=box(1.4, 0.35, 0.35j, mass=400, velocity=(v, 0)), floor=ground(friction=0.8))
    for name, x in (("rear", -0.5), ("front", 0.5)):
        rolling = {"velocity": (v, 0), "spin": -v / r, "friction": 0.8, "rolling_resistance": c}
        scene.add(name, disk(r, x + r * 1j, mass=wheel, **rolling))
        scene.add(f"{name}_axle", Pin(a=name, b="cart", at=(x, r)))
    (speed,) = lab.at(scene, 2, "cart.vx")
    total = 400 + 2 * wheel
    yield relative("deceleration", (v - speed) / 2, c * g * total / (total + wheel), "m/s²", EXACT)


@topic.benchmark("A cart pushed from under a disk", "A = (F − ⅔ c m g) / (M + m / 3)")
def cart_under_disk(lab: Lab) -> Checks:
    """The disk rolls backwards along the cart, against rolling resistance."""
    m, cart, force, c = 3, 5, 14, 0.02
    scene = build(
        cart=box(2.4, 0.2, 0, mass=cart, friction=0.8),
        wheel=disk(0.3, 0.6 + 0.4j, mass=m, friction=0.8, rolling_resistance=c),
        track=Slider(a="cart", axis=(1, 0)),
        push=Force(a="cart", force=(force, 0), at=(1.2, 0)),
    )
    exact = (force - 2 / 3 * c * m * g) / (cart + m / 3)
    yield relative("cart after 1 s", lab.at(scene, 1, "cart.vx"), exact, "m/s", EXACT)
