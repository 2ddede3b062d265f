from math import asin, atan, cos, hypot, pi, radians, sin, sqrt, tau

import numpy as np

from atwood.analysis.equilibrium import equilibrium
from atwood.analysis.fit import fit
from atwood.analysis.linearise import linearise
from atwood.analysis.modes import modes
from atwood.analysis.optimise import optimise
from atwood.analysis.propagate import propagate
from atwood.analysis.solve import solve
from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.kinds.elements.force import Force
from atwood.kinds.elements.pin import Pin
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.spring import Spring
from atwood.kinds.shapes.box import Box
from atwood.kinds.shapes.circle import Circle
from atwood.scene.document import Parameter
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, bar, box, build, disk, g, ground, hanging, pool, ring
from atwood.validation.lab import Lab
from atwood.validation.reference import root

topic = Topic("Rest states, modes, fits and optima")

DERIVED = 1e-7  # of what is found by differences


def with_parameters(parameters: dict[str, float | str | Parameter], **items: Body | Element) -> Scene:
    scene = Scene(parameters=parameters)
    for name, item in items.items():
        scene.add(name, item)
    return scene


def throw(height: float) -> Scene:
    aim = Parameter(value="10 deg", min="0 deg", max="89 deg", uncertainty="1 deg")
    ball = Body(shape=Circle(radius=0.1), mass=1, position=(0, height), velocity=("v * cos(aim)", "v * sin(aim)"))
    return with_parameters({"v": Parameter(value="9 m/s", uncertainty="0.1 m/s"), "aim": aim}, ball=ball)


@topic.benchmark("A bar sags on a torsion spring", "κ θ = ½ m g L cos θ")
def sagging_bar(lab: Lab) -> Checks:
    """Nothing damps it, so a run would swing for ever."""
    scene = build(beam=bar(0, 0.8, 2), hinge=Pin(a="beam", at=(0, 0), torsional_stiffness=6))
    sag = root(lambda angle: 6 * angle - 2 * g * 0.4 * cos(angle), 0, pi / 2)
    yield relative("sag", -equilibrium(lab.picture(scene)).measure("beam.angle"), sag, "rad", EXACT)


@topic.benchmark("A square log floats on its corner", "θ = 45°  when ρ = ½ ρ_w")
def floating_log(lab: Lab) -> Checks:
    """Dropped in upright, it balances with a face up. That is unstable, and it settles with a diagonal level."""
    rest = equilibrium(lab.picture(build(log=box(0.4, 0.4, 0.3j, density=500, thickness=1), water=pool(3, 1))))
    yield relative("heel", abs(rest.measure("log.angle")), pi / 4, "rad", EXACT)
    yield absolute("height of its centre", rest.measure("log.y"), 0, "m", EXACT)


@topic.benchmark("Where friction stops an oscillator", "x_{n+1} = ±2μ m g / k − x_n")
def coulomb_rest(lab: Lab) -> Checks:
    """Friction could hold it anywhere within 49 mm of the middle. The rest state is the one that its motion ends in."""
    scene = build(
        block=box(0.4, 0.1, 0.5 + 0.05j, mass=1, friction=0.1),
        floor=ground(friction=0.1),
        spring=Spring(a="block", at_b=(-1, 0.05), rest_length=1, stiffness=20),
    )
    yield absolute("place", equilibrium(lab.picture(scene)).measure("block.x"), 10 * 0.1 * g / 20 - 0.5, "m", EXACT)


@topic.benchmark("Modes of a double pendulum", "ω² = (2 ∓ √2) g / L,  θ_2 / θ_1 = ±√2")
def double_pendulum_modes(lab: Lab) -> Checks:
    """It is drawn aside, and settles first. Its only stiffness is the tension of its rods."""
    upper = hanging(0.7, 0.6)
    scene = build(
        upper=disk(0.05, upper, mass=1),
        lower=disk(0.05, upper - 0.7j, mass=1),
        first=Rod(a="upper", at_b=(0, 0)),
        second=Rod(a="lower", b="upper"),
    )
    found, signs = modes(lab.picture(scene)), np.array([-1, 1])
    yield relative("frequencies", found.frequencies[2:], np.sqrt((2 + signs * sqrt(2)) * g / 0.7) / tau, "Hz", DERIVED)
    yield relative("shapes", found.shapes[2:, 1, 0] / found.shapes[2:, 0, 0] - 1, -signs * sqrt(2), "", DERIVED)
    yield absolute("free modes: the spin of each bob", found.kinds.count("free"), 2, "", 0)


@topic.benchmark("A wheel rocks in a ring", "ω² = 2g / 3(R − r)")
def rolling_mode(lab: Lab) -> Checks:
    """Friction makes it roll, which leaves it one degree of freedom."""
    scene = build(wheel=disk(0.1, -0.4j, mass=1, friction=1), track=ring(0.55, 0.5, 0, fixed=True, friction=1))
    yield relative("frequency", modes(lab.picture(scene)).frequencies, sqrt(2 * g / 1.2) / tau, "Hz", DERIVED)


@topic.benchmark("A pole on a cart, linearised", "X / F = (L s² − g) / s² (M L s² − (M + m) g)")
def cart_and_pole(lab: Lab) -> Checks:
    """The pole stands upright, so one mode topples and one is free."""
    scene = with_parameters(
        {"push": "0 N"},
        cart=box(0.4, 0.15, 0, mass=2),
        bob=Body(mass=0.3, position=(0, 0.5)),
        rail=Slider(a="cart", axis=(1, 0)),
        pole=Rod(a="bob", b="cart"),
        drive=Force(a="cart", force=("push", 0)),
    )
    model, hertz = linearise(lab.picture(scene), "push", "cart.x"), np.array([0.2, 0.5, 1, 3])
    square = -((tau * hertz) ** 2)
    exact = (0.5 * square - g) / (square * (2 * 0.5 * square - 2.3 * g))
    yield relative("rate of toppling", model.poles.real.max(), sqrt(2.3 * g / (2 * 0.5)), "1/s", DERIVED)
    yield relative("response over the exact one", model.response(hertz)[:, 0, 0].real / exact, 1, "", DERIVED)


@topic.benchmark("A fit from the wrong phase", "x = A e^{−γt} (cos ωt + (γ / ω) sin ωt)")
def fitted_oscillator(lab: Lab) -> Checks:
    """The data come from the formula. The first guess of the stiffness is three swings ahead by their end."""
    scene = with_parameters(
        {"k": "90 N/m", "c": "1 N*s/m"},
        block=Body(shape=Box(width=0.4, height=0.3), mass=1, position=(0.2, 0)),
        rail=Slider(a="block", axis=(1, 0)),
        spring=Spring(a="block", at_b=(-1, 0), rest_length=1, stiffness="k", damping="c"),
    )
    t, rate = np.linspace(0, 5, 60), sqrt(36 - 0.2**2)
    x = 0.2 * np.exp(-0.2 * t) * (np.cos(rate * t) + 0.2 / rate * np.sin(rate * t))
    found = fit(lab.picture(scene), {"t": t, "block.x": x}, ["k", "c"], workers=1)
    yield relative("stiffness", found.values["k"], 36, "N/m", DERIVED)
    yield relative("damping", found.values["c"], 0.4, "N*s/m", DERIVED)


@topic.benchmark("The standard error of a fit", "σ_v = σ / √(Σ t²)")
def fitted_error(lab: Lab) -> Checks:
    """A speed is fitted to positions that are each uncertain by 5 mm."""
    scene = Scene(parameters={"v": "1 m/s"}, world=WEIGHTLESS)
    scene.add("puck", Body(shape=Circle(radius=0.1), mass=1, velocity=("v", 0)))
    t = np.linspace(0.1, 1, 10)
    x = 2 * t + 0.005 * np.cos(40 * t)
    found = fit(lab.picture(scene), {"t": t, "puck.x": x}, "v", uncertainties={"puck.x": "5 mm"}, workers=1)
    yield relative("speed", found.values["v"], t @ x / (t @ t), "m/s", DERIVED)
    yield relative("its error", found.errors["v"], 0.005 / sqrt(t @ t), "m/s", DERIVED)


@topic.benchmark("The two aims that hit a target", "sin 2θ = g R / v²")
def two_aims(lab: Lab) -> Checks:
    """A ball at 9 m/s is to land 6 m away, at the height that it left."""
    found = solve(lab.picture(throw(0)), "ball.x", 6, "aim", 2, stop="ball.y < 0 && ball.vy < 0", workers=1)
    low = asin(g * 6 / 81) / 2
    yield relative("aims", found.solutions, [low, pi / 2 - low], "rad", DERIVED)


@topic.benchmark("The longest throw from a height", "tan θ = v / √(v² + 2 g h)")
def longest_throw(lab: Lab) -> Checks:
    """From 2 m up. At a maximum the result hardly depends on the aim, which is found to the root of its accuracy."""
    found = optimise(lab.picture(throw(2)), maximise="ball.x", vary="aim", until=3, stop="ball.y < 0", workers=1)
    yield relative("range", found.best, 9 / g * sqrt(81 + 4 * g), "m", EXACT)
    yield relative("aim", found.values["aim"], atan(9 / sqrt(81 + 4 * g)), "rad", 1e-5)


@topic.benchmark("Uncertainties add in quadrature", "σ_x² = (t cos θ σ_v)² + (v t sin θ σ_θ)²")
def quadrature_of_errors(lab: Lab) -> Checks:
    """A throw's speed is known to 0.1 m/s, and its aim to 1°."""
    found = propagate(lab.picture(throw(2)), 0.5, "ball.x", workers=1)
    exact = 0.5 * hypot(0.1 * cos(radians(10)), 9 * sin(radians(10)) * radians(1))
    yield relative("error of x", found.errors["ball.x"], exact, "m", DERIVED)
