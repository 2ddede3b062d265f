from cmath import rect
from math import atan2, cos, pi, sin, sqrt, tau

import numpy as np

from atwood.kinds.body import Body
from atwood.kinds.curve import Path, Side
from atwood.kinds.elements.pin import PinMotor
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.slot import Slot
from atwood.kinds.elements.spring import Spring
from atwood.kinds.shapes.cam import Cam
from atwood.kinds.shapes.circle import Circle
from atwood.kinds.shapes.compound import Compound, Piece
from atwood.kinds.shapes.curve import Curve
from atwood.kinds.shapes.ellipse import Ellipse
from atwood.validation.benchmark import Topic
from atwood.validation.checks import CONTROLLED, EXACT, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, axle, box, build, disk, g, ground, particle, xy
from atwood.validation.lab import Lab
from atwood.validation.reference import integrate, root

topic = Topic("Curves, slots and cams")


def sides(*steps: complex | tuple[complex, float]) -> list[Side]:
    """Each is a point, or a point and the sweep of the arc that leads to it."""
    return [Side(to=xy(each[0]), sweep=each[1]) if isinstance(each, tuple) else Side(to=xy(each)) for each in steps]


@topic.benchmark("The brachistochrone", "t = π √(a / g)")
def brachistochrone(lab: Lab) -> Checks:
    """A bead starts at the cusp of a cycloid, and keeps pace with the circle that draws it."""
    wire = Slot(a="bead", path=Path(x="0.5 m * (u - sin(u))", y="0.5 m * (cos(u) - 1)", from_=0, to=4))
    scene = build(bead=particle(0, mass=0.1), wire=wire)
    t, x, force = lab.run(scene, 0.85, "t", "bead.x", "wire.normal_force")
    u = sqrt(g / 0.5) * t
    yield relative("x", x, 0.5 * (u - np.sin(u)), "m", CONTROLLED)
    yield relative("the wire's force", force[1:], 2 * 0.1 * g * np.sin(u[1:] / 2), "N", CONTROLLED)
    yield relative(
        "time to the bottom", lab.when(scene, "bead.vy > 0 m/s", 0.85, "t"), pi * sqrt(0.5 / g), "s", CONTROLLED
    )


@topic.benchmark("A roller coaster", "v² = 2g (h − y),  N = m v² / R + m g cos θ")
def roller_coaster(lab: Lab) -> Checks:
    """A car runs down a slope and through a loop, on rails of straight lines and arcs that touch themselves."""
    rails = sides(-27 + 15j, -15 + 3j, (sqrt(18) - 12 + 0j, pi / 4), 0j, (10j, pi), (0j, pi), 40 + 0j)
    scene = build(car=particle(-27 + 15j, mass=500), rails=Slot(a="car", path=Path(sides=rails)))
    y, x, speed, force = lab.run(scene, 7, "car.y", "car.x", "car.speed", "rails.normal_force")
    looping = (y > 1e-6) & (x > -6)
    yield relative("speed", speed, np.sqrt(2 * g * abs(15 - y)), "m/s", CONTROLLED)
    yield relative("force in the loop", force[looping], 500 * g * (7 - 3 * y[looping] / 5), "N", CONTROLLED)
    yield absolute("it has left the loop", x[-1] > 6, 1, "", 0)


@topic.benchmark("A bead on a rough ring", "v = v_0 / (1 + μ v_0 t / R)")
def rough_ring(lab: Lab) -> Checks:
    """Without gravity, the only force across the wire is the one that turns the bead."""
    ring = Slot(a="bead", path=Path(x="0.4 m * cos(u)", y="0.4 m * sin(u)", from_=0, to=tau), friction=0.15)
    t, speed = lab.run(
        build(WEIGHTLESS, bead=particle(0.4j, mass=0.2, velocity=(5, 0)), ring=ring), 2, "t", "ring.speed"
    )
    yield relative("speed", speed, 5 / (1 + 0.15 * 5 * t / 0.4), "m/s", CONTROLLED)


@topic.benchmark("A quick return", "tan φ = r sin θ / (d + r cos θ),  τ ω = I φ′ φ″")
def quick_return(lab: Lab) -> Checks:
    """The pin of a crank runs in the slot of a lever, which swings back faster than it went."""
    scene = build(
        WEIGHTLESS,
        crank=disk(0.14, 0.3j, mass=1),
        lever=box(0.03, 0.6, 0.3j, mass=2, inertia=0.06),
        drive=axle("crank", 0.3j, motor=PinMotor(speed=5)),
        pivot=axle("lever", 0),
        slot=Slot(a="crank", b="lever", at=(0, 0.42), axis=(0, 1)),
    )
    t, angle, torque = lab.run(scene, tau / 5, "t", "lever.angle", "drive.torque")
    pin = 0.12 * np.exp(5j * t)
    spin, rate = (5 * pin / (0.3 + pin)).real, (25j * 0.3 * pin / (0.3 + pin) ** 2).real
    yield relative("the lever's angle", angle, np.angle(0.3 + pin), "rad", CONTROLLED)
    yield relative("the motor's torque", torque, (0.06 + 2 * 0.3**2) * spin * rate / 5, "N·m", CONTROLLED)


@topic.benchmark("A Geneva drive", "tan β = sin α / (√2 − cos α)")
def geneva(lab: Lab) -> Checks:
    """A pin enters one of four slots that it just fits, turns the wheel by a quarter, and leaves it at rest."""
    arm = (0.018 - 0.004j, (0.018 + 0.004j, -pi), 0.05 + 0.004j, 0.05 + 0.008j, (0.008 + 0.05j, -pi / 2), 0.004 + 0.05j)
    outline = [
        (each[0] * 1j**k, each[1]) if isinstance(each, tuple) else each * 1j**k for k in range(4) for each in arm
    ]
    pin, hub = Piece(shape=Circle(radius=0.004), position=(0.05, 0)), Piece(shape=Circle(radius=0.012))
    scene = build(
        WEIGHTLESS,
        driver=Body(shape=Compound(pieces=[hub, pin]), position=(-sqrt(0.005), 0), angle=-pi / 2, mass=0.3),
        wheel=Body(shape=Curve(sides=sides(0.05 - 0.004j, *outline)), angle=pi / 4, mass=0.2),
        drive=axle("driver", -sqrt(0.005), motor=PinMotor(speed=pi)),
        shaft=axle("wheel", 0, friction_torque=0.002),
    )
    t, angle = lab.run(scene, 3.2, "t", "wheel.angle")
    turns, crank = np.divmod(pi * t + pi / 2, tau)
    crank = (crank - pi).clip(-pi / 4, pi / 4)
    exact = -np.arctan2(np.sin(crank), sqrt(2) - np.cos(crank)) - turns * pi / 2
    yield relative("the wheel's angle", angle, exact, "rad", CONTROLLED)


@topic.benchmark("A cam and its roller", "N cos φ = k (s + s_0) + m ω² s″,  tan φ = s′ / (R + r + s)")
def cam_and_roller(lab: Lab) -> Checks:
    """A 3-4-5 rise, a dwell and a harmonic fall, against a spring. The force follows the true curvature."""
    lift = "8 mm * (polynomial345(u / 2) - harmonic((u - 3) / 2.5))"
    scene = build(
        WEIGHTLESS,
        cam=Body(shape=Cam(base_radius=0.03, roller_radius=0.01, lift=lift), mass=1),
        roller=disk(0.01, 0.04, mass=0.2),
        shaft=axle("cam", 0, motor=PinMotor(speed=-50)),
        guide=Slider(a="roller", axis=(1, 0)),
        spring=Spring(a="roller", at_b=(0.14, 0), stiffness=3000, rest_length=0.11),
    )
    t, x, force = lab.run(scene, 0.125, "t", "roller.x", "roller.normal_force", every=0.0007)
    a, b = (25 * t).clip(0, 1), pi * ((50 * t - 3) / 2.5).clip(0, 1)
    s = 0.008 * (a**3 * (10 - 15 * a + 6 * a * a) - (1 - np.cos(b)) / 2)
    slope = 0.008 * (15 * a**2 * (1 - a) ** 2 - np.sin(b) * pi / 5)
    bend = 0.008 * (15 * a * (1 - a) * (1 - 2 * a) - np.cos(b) * pi**2 / 12.5 * (b > 0) * (b < pi))
    yield relative("lift", x - 0.04, s, "m", CONTROLLED)
    exact = (3000 * (0.01 + s) + 0.2 * 50**2 * bend) * np.hypot(1, slope / (0.04 + s))
    yield relative("force", force, exact, "N", CONTROLLED)


@topic.benchmark("A cam that jumps", "ω² s″ = −g,  then  y = y_0 + v t − g t² / 2")
def jumping_cam(lab: Lab) -> Checks:
    """A flat follower lies on a cycloidal cam by its weight. It leaves where it would have to slow faster than g."""
    shape = Cam(base_radius=0.03, lift="1 cm * (cycloidal(u / 2) - cycloidal((u - 3) / 2))")
    scene = build(
        cam=Body(shape=shape, angle=pi / 2, mass=0.5),
        follower=box(0.08, 0.01, 0.035j, mass=0.2),
        shaft=axle("cam", 0, motor=PinMotor(speed=-35)),
        guide=Slider(a="follower", axis=(0, 1)),
    )
    rate = 35 / 2
    x = root(lambda x: 0.01 * rate**2 * tau * sin(tau * x) + g, 0.5, 0.75)
    height, speed = 0.01 * (x - sin(tau * x) / tau), 0.01 * rate * (1 - cos(tau * x))
    y, force = lab.at(scene, x / rate + speed / g, "follower.y", "follower.normal_force")
    yield relative("the top of its flight", y - 0.035, height + speed**2 / (2 * g), "m", CONTROLLED)
    yield absolute("force there", force, 0, "N", EXACT)


@topic.benchmark("An ellipse rocks", "(I + m ρ²) θ′² / 2 + m g h = E")
def rocking_ellipse(lab: Lab) -> Checks:
    """It rolls without slipping. ρ runs from its centre to the point of contact, and h is its centre's height."""
    a, b = 0.25, 0.15

    def rates(_: float, angle: float, spin: float) -> list[float]:
        h = sqrt((a * sin(angle)) ** 2 + (b * cos(angle)) ** 2)
        slope = (a * a - b * b) * sin(angle) * cos(angle) / h
        curvature_radius = (a * b) ** 2 / h**3
        inertia = (a * a + b * b) / 4 + h * h + slope * slope
        return [spin, -slope * (g + curvature_radius * spin * spin) / inertia]

    egg = Body(
        shape=Ellipse(width=2 * a, height=2 * b),
        position=(0, abs(a * sin(0.8) + 1j * b * cos(0.8))),
        angle=0.8,
        mass=2,
        friction=2,
    )
    t, angle = lab.run(build(egg=egg, floor=ground(friction=2)), 3, "t", "egg.angle", every=0.05)
    yield relative("angle", angle, integrate(rates, [0.8, 0], t)[0], "rad", CONTROLLED)


@topic.benchmark("A disk rolls over the joins of a track", "v² = 4g (h − y) / 3,  N = m g cos θ + m v² / (R − r)")
def track_with_joins(lab: Lab) -> Checks:
    """From a slope into an arc, along a flat and up another arc, to and fro. No join takes any of its energy."""
    way = sides(-1.6 + 0.8j, -1 + 0.2j, (sqrt(0.08) - 0.8 + 0j, pi / 4), 0j, (1 + 1j, pi / 2))
    start = -1.3 + 0.5j + rect(0.05, pi / 4)
    scene = build(
        track=Body(shape=Curve(sides=way), fixed=True, friction=3), wheel=disk(0.05, start, mass=1, friction=3)
    )
    x, y, speed, force = lab.run(scene, 6, "wheel.x", "wheel.y", "wheel.speed", "wheel.normal_force")
    yield relative("v²", speed**2, 4 * g * (start.imag - y) / 3, "m²/s²", CONTROLLED)
    rising = x > 1e-6
    exact = (g * (1 - y[rising]) + speed[rising] ** 2) / 0.95
    yield relative("force in the second arc", force[rising], exact, "N", CONTROLLED)


@topic.benchmark("A half disk that was cut rocks on", "E is constant")
def cut_arc(lab: Lab) -> Checks:
    """A disk is cut on a slant where it stands, and the upper half is taken away. The arc that is left is an arc."""
    simulation = lab.start(build(wheel=disk(0.1, 0.1j, mass=2, friction=1), floor=ground(friction=1)))
    halves = simulation.slice("wheel", (0, 0.1), (1, 0.6))
    simulation.remove(max(halves, key=lambda half: simulation.measure(f"{half}.y")))
    before = simulation.measure("world.energy")
    simulation.step(240 * 5)
    rocking = g * 0.4 / (3 * pi) * (1 - cos(atan2(0.5, 1)))
    yield absolute(
        "energy lost, as a share of the rocking",
        (before - simulation.measure("world.energy")) / rocking,
        0,
        "",
        10 * CONTROLLED,
    )


@topic.benchmark("The mass of a cardioid", "A = 3π a² / 2,  x = 5a / 6,  I = 35π σ a⁴ / 16 − m x²")
def cardioid(lab: Lab) -> Checks:
    """r = a (1 + cos u), which has a cusp."""
    shape = Curve(x="0.2 m * (1 + cos(u)) * cos(u)", y="0.2 m * (1 + cos(u)) * sin(u)", from_=0, to=tau)
    scene = build(plate=Body(shape=shape, density=1000, thickness=0.01))
    mass, x, inertia = lab.at(scene, 0, "plate.mass", "plate.x", "plate.inertia")
    yield relative("mass", mass, 15 * pi * 0.2**2, "kg", EXACT)
    yield relative("centre", x, 0.2 * 5 / 6, "m", EXACT)
    yield relative("inertia", inertia, 10 * pi * 0.2**4 * (35 / 16 - 25 / 24), "kg·m²", EXACT)
