from cmath import rect
from math import acos, cos, pi, radians, sin, sqrt
from typing import Any

import numpy as np

from atwood.kinds.elements.pin import Pin, PinMotor
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.slider import Slider, SliderMotor
from atwood.kinds.elements.weld import Weld
from atwood.scene.document import World
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, bar, box, build, disk, g, hanging, particle, xy
from atwood.validation.lab import Lab, Series, period
from atwood.validation.reference import integrate, slope
from atwood.validation.topics.oscillations import lengthening

topic = Topic("Joints and mechanisms")


def two_bars(upper: float, lower: float) -> Scene:
    """A double pendulum of two bars of 1 m and 1 kg, at these angles from straight down."""
    elbow = hanging(1, upper)
    return build(
        upper=bar(0, elbow, 1),
        lower=bar(elbow, elbow + hanging(1, lower), 1),
        shoulder=Pin(a="upper", at=(0, 0)),
        elbow=Pin(a="lower", b="upper", at=xy(elbow)),
    )


def two_bars_turn(upper: float, lower: float, times: Series) -> Series:
    """How far the lower bar has turned, by Lagrange's equations."""

    def rates(t: float, a: float, b: float, rate_a: float, rate_b: float) -> list[float]:
        coupling, swing = cos(a - b) / 2, sin(a - b) / 2
        on_a, on_b = -swing * rate_b**2 - 1.5 * g * sin(a), swing * rate_a**2 - 0.5 * g * sin(b)
        determinant = 4 / 9 - coupling**2
        return [
            rate_a,
            rate_b,
            (on_a / 3 - coupling * on_b) / determinant,
            (4 * on_b / 3 - coupling * on_a) / determinant,
        ]

    return np.asarray(integrate(rates, [upper, lower, 0, 0], times)[1] - lower)


def bar_energy(mass: float, start: Any, end: Any, start_velocity: Any, end_velocity: Any) -> Any:
    """Of a thin rod, from the places and velocities of its ends."""
    squares = abs(start_velocity + end_velocity) ** 2 / 4 + abs(end_velocity - start_velocity) ** 2 / 12
    return mass * (squares / 2 + g * (start + end).imag / 2)


@topic.benchmark("Double pendulum", "Lagrange's equations, integrated")
def double_pendulum(lab: Lab) -> Checks:
    """Two bars are let go at 60° and 100°, and followed for 2 s."""
    start = radians(60), radians(100)
    t, angle = lab.run(two_bars(*start), 2, "t", "lower.angle", every=0.04)
    yield relative("the lower bar's turn", angle - angle[0], two_bars_turn(*start, t), "rad", SMOOTH)


@topic.benchmark("Four-bar linkage", "τ = ∂E / ∂θ,  with the joint where two circles cross")
def four_bar(lab: Lab) -> Checks:
    """A motor turns the crank at a steady 3 rad/s. Its torque is what the links' energy demands."""
    crank, coupler, rocker, pivot, omega, start = 0.3, 0.9, 0.7, 1.0, 3, 1.0

    def joints(angle: Any) -> tuple[Any, Any]:
        tip = crank * np.exp(1j * angle)
        span = abs(pivot - tip)
        along = (coupler**2 - rocker**2 + span**2) / (2 * span)
        return tip, tip + (along + 1j * np.sqrt(coupler**2 - along**2)) * (pivot - tip) / span

    def energy(angle: Series) -> Any:
        tip, knee = joints(angle)
        v_tip, across = 1j * omega * tip, 1j * (knee - pivot)
        v_knee = across * (v_tip / (knee - tip)).real / (across / (knee - tip)).real  # the coupler keeps its length
        links = (1, 0, tip, 0, v_tip), (2, tip, knee, v_tip, v_knee), (1.5, pivot, knee, 0, v_knee)
        return sum(bar_energy(*link) for link in links)

    tip, knee = joints(start)
    scene = build(
        crank=bar(0, tip, 1),
        coupler=bar(tip, knee, 2),
        rocker=bar(pivot, knee, 1.5),
        motor=Pin(a="crank", at=(0, 0), motor=PinMotor(speed=omega)),
        tip=Pin(a="coupler", b="crank", at=xy(tip)),
        knee=Pin(a="coupler", b="rocker", at=xy(knee)),
        pivot=Pin(a="rocker", at=(pivot, 0)),
    )
    t, angle, torque, gap = lab.run(scene, 4.2, "t", "rocker.angle", "motor.torque", "knee.gap")
    yield relative("motor torque", torque, slope(energy, start + omega * t), "N·m", EXACT)
    yield relative("rocker's angle", angle, np.angle(joints(start + omega * t)[1] - pivot), "rad", EXACT)
    yield absolute("gap at the joint", gap, 0, "m", EXACT)


@topic.benchmark("Slider-crank", "x = r cos θ + √(L² − r² sin² θ),  τ = ∂E / ∂θ")
def slider_crank(lab: Lab) -> Checks:
    """A crank at 4 rad/s throws a 3 kg piston to and fro, through both dead centres."""
    r, length, omega, start = 0.3, 0.9, 4, 0.9

    def stroke(angle: Any) -> Any:
        return r * np.cos(angle) + np.sqrt(length**2 - (r * np.sin(angle)) ** 2)

    def energy(angle: Series) -> Any:
        tip, x = r * np.exp(1j * angle), stroke(angle)
        v_tip, v = 1j * omega * tip, -omega * x * tip.imag / (x - tip.real)
        return bar_energy(1, 0, tip, 0, v_tip) + bar_energy(1.5, tip, x, v_tip, v) + 3 * v**2 / 2

    tip, wrist = rect(r, start), stroke(start)
    scene = build(
        crank=bar(0, tip, 1, collides=False),
        link=bar(tip, wrist, 1.5),
        piston=box(0.3, 0.2, wrist, mass=3),
        motor=Pin(a="crank", at=(0, 0), motor=PinMotor(speed=omega)),
        tip=Pin(a="link", b="crank", at=xy(tip)),
        wrist=Pin(a="link", b="piston", at=xy(wrist)),
        bore=Slider(a="piston", axis=(1, 0)),
    )
    t, x, torque = lab.run(scene, 3.2, "t", "piston.x", "motor.torque")
    yield relative("motor torque", torque, slope(energy, start + omega * t), "N·m", EXACT)
    yield relative("piston's position", x, stroke(start + omega * t), "m", EXACT)


@topic.benchmark("Peaucellier's straight line", "x = (L² − a²) / 2r,  whatever the crank's angle")
def peaucellier(lab: Lab) -> Checks:
    """Seven rods turn a swing on a circle into an exact straight line."""
    r, long, side = 0.5, 1.5, 0.6
    inner = r + rect(r, 0.7)
    outer = (long**2 - side**2) / inner.conjugate()
    middle, half = (inner + outer) / 2, abs(outer - inner) / 2
    across = 1j * inner / abs(inner) * sqrt(side**2 - half**2)
    corners = {"inner": inner, "above": middle + across, "outer": outer, "below": middle - across}
    scene = build(WEIGHTLESS)
    for name, corner in corners.items():
        scene.add(name, particle(corner, mass=1, velocity=(0, -1.5 if name == "outer" else 0)))
    scene.add("crank", Rod(a="inner", at_b=(r, 0)))
    for name in ("above", "below"):
        scene.add(f"{name}_arm", Rod(a=name, at_b=(0, 0)))
        for end in ("inner", "outer"):
            scene.add(f"{name}_{end}", Rod(a=name, b=end))
    x, y = lab.run(scene, 2, "outer.x", "outer.y")
    yield relative("x along the stroke", x, (long**2 - side**2) / (2 * r), "m", EXACT)
    yield absolute("crossings of the axis", np.count_nonzero(np.diff(np.sign(y))), 1, "", 0)


@topic.benchmark("A parallelogram with a link too many", "T = 4 √((m + M) L / (3m g / 2 + M g)) K(sin ½θ₀)")
def parallelogram(lab: Lab) -> Checks:
    """Three cranks carry a beam where two would do, and swing it through the level, where all lie in one line."""
    length, start, m, beam = 0.8, radians(120), 1, 4
    drop = hanging(length, start)
    scene = build(beam=bar(drop, drop + 2, beam))
    for x in range(3):
        scene.add(f"crank{x}", bar(x, x + drop, m, collides=False))
        scene.add(f"pivot{x}", Pin(a=f"crank{x}", at=(x, 0)))
        scene.add(f"tip{x}", Pin(a=f"crank{x}", b="beam", at=xy(x + drop)))
    t, place, tilt = lab.run(scene, 5, "t", "beam.x", "beam.angle")
    exact = 2 * pi * sqrt((m + beam) * length / ((1.5 * m + beam) * g)) * lengthening(start)
    yield relative("period", period(t, place - 1), exact, "s", SMOOTH)
    yield absolute("the beam's tilt", tilt, 0, "rad", 1e-8)  # at the level it is held only to second order


@topic.benchmark("A bead on a turning wire", "r = r₀ cosh ω t,  τ = 2m ω r v")
def bead_on_wire(lab: Lab) -> Checks:
    """The bead flies outwards, and the motor has to supply the Coriolis force."""
    m, start, omega = 0.5, 0.25, 1.5
    scene = build(
        WEIGHTLESS,
        wire=bar(0, 1.6, 1),
        bead=disk(0.07, start, mass=m),
        motor=Pin(a="wire", at=(0, 0), motor=PinMotor(speed=omega)),
        hole=Slider(a="bead", b="wire", axis=(1, 0)),
    )
    t, offset, torque = lab.run(scene, 1.6, "t", "hole.offset", "motor.torque")
    yield relative("radius", start + offset, start * np.cosh(omega * t), "m", SMOOTH)
    yield relative("motor torque", torque, m * (omega * start) ** 2 * np.sinh(2 * omega * t), "N·m", SMOOTH)


@topic.benchmark("A pendulum on a free cart", "(M + m sin² θ) L α = −sin θ ((M + m) g + m L ω² cos θ),  integrated")
def cart_pendulum(lab: Lab) -> Checks:
    """The cart rolls against the swing, and their centre of mass stays where it is."""
    cart, m, length, start = 3, 1, 1.2, radians(50)
    scene = build(
        cart=box(0.6, 0.25, 0, mass=cart),
        bob=disk(0.1, hanging(length, start), mass=m),
        track=Slider(a="cart", axis=(1, 0)),
        rod=Rod(a="bob", b="cart"),
    )

    def rates(t: float, angle: float, rate: float) -> list[float]:
        pull = (cart + m) * g + m * length * rate**2 * cos(angle)
        return [rate, -sin(angle) * pull / (length * (cart + m * sin(angle) ** 2))]

    t, x, bob = lab.run(scene, 3, "t", "cart.x", "bob.x", every=0.05)
    yield relative("swing", bob - x, length * np.sin(integrate(rates, [start, 0], t)[0]), "m", SMOOTH)
    yield relative("centre of mass", (cart * x + m * bob) / (cart + m), m * bob[0] / (cart + m), "m", EXACT)


@topic.benchmark("A motor at its torque limit", "ω = min(τ t / I, ω_{set})")
def limited_motor(lab: Lab) -> Checks:
    """It spins a flywheel up with all that it has, then holds the set speed."""
    inertia, torque, top = 10 * 0.4**2 / 2, 7, 12
    motor = Pin(a="wheel", at=(0, 0), motor=PinMotor(speed=top, max_torque=torque))
    t, spin, angle = lab.run(build(wheel=disk(0.4, 0, mass=10), motor=motor), 3, "t", "wheel.spin", "wheel.angle")
    yield relative("spin", spin, np.minimum(torque * t / inertia, top), "rad/s", EXACT)
    yield relative("angle after 3 s", angle[-1], top * (3 - top * inertia / torque / 2), "rad", EXACT)


@topic.benchmark("A hoist on a slope", "a = F / m − g sin θ")
def limited_hoist(lab: Lab) -> Checks:
    """A slider's motor is short of force for the speed that is asked of it."""
    angle = radians(40)
    hoist = Slider(a="skip", axis=xy(rect(1, angle)), motor=SliderMotor(speed=10, max_force=160))
    scene = build(skip=box(0.5, 0.3, 0, mass=20, angle=angle), hoist=hoist)
    yield relative("travel in 1 s", lab.at(scene, 1, "hoist.offset"), (160 / 20 - g * sin(angle)) / 2, "m", EXACT)


@topic.benchmark("A bearing with dry friction", "θ = I ω₀² / 2τ")
def pin_friction(lab: Lab) -> Checks:
    """A flywheel runs down from 9 rad/s and stays stopped."""
    scene = build(wheel=disk(0.4, 0, mass=5, spin=9), pin=Pin(a="wheel", at=(0, 0), friction_torque=1.7))
    yield relative("angle at rest", lab.at(scene, 4, "wheel.angle"), 5 * 0.4**2 / 2 * 9**2 / (2 * 1.7), "rad", EXACT)


@topic.benchmark("A slider reaches its end stop", "v = m v₀ / (m + M)")
def end_stop(lab: Lab) -> Checks:
    """The rail is free, so the two go on together with the momentum that the slider brought."""
    scene = build(
        WEIGHTLESS,
        rail=box(1.8, 0.1, 0.6, mass=5),
        shoe=box(0.3, 0.25, 0, mass=2, velocity=(3, 0)),
        guide=Slider(a="shoe", b="rail", axis=(1, 0), limits=(-0.1, 1.234)),
    )
    shoe, rail, offset = lab.at(scene, 1, "shoe.vx", "rail.vx", "guide.offset")
    yield relative("velocities", [shoe, rail], 2 * 3 / (2 + 5), "m/s", EXACT)
    yield absolute("overshoot", offset - 1.234, 0, "m", EXACT)


@topic.benchmark("A welded hammer", "T = 4 √(I / m g d) K(sin ½θ₀),  I = Σ(I_i + m_i d_i²)")
def welded_hammer(lab: Lab) -> Checks:
    """A head welded to a handle swings as one body."""
    start = radians(55)
    end = hanging(1, start)
    scene = build(
        handle=bar(0, end, 0.6),
        head=box(0.35, 0.15, end, mass=4, angle=start),
        pin=Pin(a="handle", at=(0, 0)),
        weld=Weld(a="head", b="handle", at=xy(end)),
    )
    t, angle = lab.run(scene, 6, "t", "head.angle")
    inertia = 0.6 / 3 + 4 * (1 + (0.35**2 + 0.15**2) / 12)
    exact = 2 * pi * sqrt(inertia / (g * (0.6 / 2 + 4))) * lengthening(start)
    yield relative("period", period(t, angle), exact, "s", SMOOTH)


@topic.benchmark("A pin breaks in mid-swing", "F = ¼ m g √(1 + 99 cos² θ)")
def breaking_pin(lab: Lab) -> Checks:
    """A bar falls from the level. Its pin bears twice the bar's weight, which the swing reaches before the bottom."""
    m, length = 2, 1.2
    scene = build(bar=bar(0, length, m), pin=Pin(a="bar", at=(0, 0), break_force=2 * m * g))
    (angle,) = lab.when(scene, "pin.broken > 0", 0.6, "bar.angle")
    height = sqrt((8**2 - 1) / 99)
    yield relative("angle from the vertical", pi / 2 + angle, acos(height), "rad", SMOOTH)
    yield relative("spin in flight", lab.at(scene, 1, "bar.spin"), -sqrt(3 * g * height / length), "rad/s", SMOOTH)


@topic.benchmark("A blow breaks a weld", "it breaks if J / Δt > F")
def breaking_blow(lab: Lab) -> Checks:
    """The impulse is judged as if it lasted 2 ms. A weld 1% stronger than that holds; one 1% weaker lets go."""
    m, v, duration = 0.5, 6, 0.002

    def after(strength: float) -> list[float]:
        scene = build(
            World(gravity=(0, 0), impact_duration=duration),
            post=box(0.3, 0.6, 0, mass=2),
            shot=disk(0.1, -0.9, mass=m, velocity=(v, 0)),
            weld=Weld(a="post", at=(0, -0.3), break_force=strength * m * v / duration),
        )
        return lab.at(scene, 0.2, "post.vx")

    yield relative("the weak post's velocity", after(0.99), m * v / (m + 2), "m/s", EXACT)
    yield absolute("the strong post's", after(1.01), 0, "m/s", EXACT)
