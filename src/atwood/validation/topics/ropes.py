"""A rope is a chain of n links. It is exact as a chain, and differs from a true rope by about 1 / n²."""

from cmath import rect
from math import asinh, cos, exp, hypot, pi, sinh, sqrt, tan, tau
from typing import Any

import numpy as np

from atwood.kinds.elements.force import Force
from atwood.kinds.elements.rope import Rope
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.spring import Spring
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, axle, box, build, disk, g, ground, hanging, ring, xy
from atwood.validation.lab import Lab, period
from atwood.validation.reference import quadrature, root
from atwood.validation.topics.heavy_cables import runaway
from atwood.validation.topics.oscillations import lengthening

topic = Topic("Ropes")

POST = box(0.14, 0.14, 0, fixed=True)


def hung(load: float, at: complex, **rope: Any) -> Scene:
    """A load on a rope of 0.1 kg/m and 12 links."""
    return build(post=POST, load=disk(0.1, at, mass=load), rope=Rope(a="post", b="load", links=12, **rope))


def drape(bends: int, left: int, right: int) -> tuple[float, list[complex]]:
    """A link's length, and the corners of a rope 2 cm thick on a wheel of 30 cm, with so many links down each side."""
    half = pi / (2 * bends)
    link = 2 * 0.31 * tan(half)
    arc = [rect(0.31 / cos(half), pi - (2 * k + 1) * half) for k in range(bends)]
    return link, [arc[0] - 1j * left * link, *arc, arc[-1] - 1j * right * link]


def bessel(x: float) -> float:
    """J₀."""
    return quadrature(lambda u: np.cos(x * np.sin(u)), 0, pi) / pi


def exponent_of(samples: np.typing.NDArray[np.float64], interval: float) -> complex:
    """-γ ± iω of a damped sine, each of whose samples is a fixed blend of the two before it."""
    near, far = np.linalg.lstsq(np.column_stack([samples[1:-1], samples[:-2]]), samples[2:])[0]
    return complex(np.log(np.roots([1, -near, -far])[0]) / interval)


@topic.benchmark("Catenary", "L = 2c sinh(d / 2c),  H = ρ g c")
def catenary(lab: Lab) -> Checks:
    """3 m of rope hang across 2.4 m. As a chain, each of its 30 links has the slope that the weight below it gives."""
    n, weight = 30, 0.5 * g
    scene = build(post=POST, rope=Rope(a="post", at_b=(2.4, 0), length=3, links=n, mass_per_length=0.5))
    fx, fy = lab.run(scene, 1, "rope.fx", "rope.fy", every=0.25)
    shears = weight * 3 / n * (np.arange(n) - (n - 1) / 2)
    chain = root(lambda pull: 3 * np.mean(pull / np.hypot(pull, shears)) - 2.4, 0.1, 100)
    yield relative(
        "pull, against the curve", fx, weight * root(lambda c: 2 * c * sinh(1.2 / c) - 3, 0.1, 9), "N", n**-2
    )
    yield relative("pull, against the chain", fx, chain, "N", EXACT)
    yield relative("weight on one end", -fy, weight * 1.5, "N", EXACT)


@topic.benchmark("Ten thousand times its weight", "it does not stretch, and swings as if rigid")
def heavy_load(lab: Lab) -> Checks:
    """2 tonnes hang on a rope of 200 g, at rest and then swinging from 0.5 rad."""
    y, tension = lab.run(hung(2000, -2j), 1, "load.y", "rope.tension", every=0.1)
    yield relative("length at rest", -y, 2, "m", EXACT)
    yield relative("tension", tension, 2000.2 * g, "N", EXACT)
    t, x, y = lab.run(hung(2000, hanging(2, 0.5)), 5.5, "t", "load.x", "load.y")
    small = tau * sqrt(2 * (2000 + 0.2 / 3) / (g * 2000.1))
    yield relative("period", period(t, x), small * lengthening(0.5), "s", SMOOTH)
    yield relative("length in the swing", abs(x + 1j * y), 2, "m", SMOOTH)


@topic.benchmark("A hanging chain sways", "ω = ½ j √(g / L),  with J₀(j) = 0")
def swaying_chain(lab: Lab) -> Checks:
    """It starts in the shape of Bernoulli's lowest mode, a Bessel function."""
    n, zero = 16, root(bessel, 2, 3)
    *through, end = (xy(complex(0.01 * bessel(zero * sqrt(1 - k / n)), -2 * k / n)) for k in range(1, n + 1))
    rope = Rope(a="post", through=through, at_b=end, free_end=True, links=n, damping=0)
    t, x = lab.run(build(post=POST, rope=rope), 4.5, "t", "rope.end_x")
    yield relative("period", period(t, x), 2 * tau / zero * sqrt(2 / g), "s", n**-2)


@topic.benchmark("A wave dies away", "y = y₀ e^{−γ t} cos ω t,  ω = (π / L) √(T / ρ)")
def dying_wave(lab: Lab) -> Checks:
    """A weightless rope under a pull of 3 N is plucked into half a sine. γ is its damping, 0.8 a second."""
    n = 20
    through = [(2 * k / n, 0.002 * cos(pi * (k / n - 0.5))) for k in range(1, n)]
    scene = build(
        WEIGHTLESS,
        post=POST,
        hand=box(0.15, 0.15, 2, mass=0.01),
        guide=Slider(a="hand", axis=(1, 0)),
        pull=Force(a="hand", force=(3, 0)),
        rope=Rope(a="post", b="hand", through=through, links=n, damping=0.8),
    )
    t, fy = lab.run(scene, 3, "t", "rope.fy", every=0.05)
    exponent = exponent_of(fy, t[1])
    yield relative("γ", -exponent.real, 0.8, "1/s", n**-2)
    yield relative("ω", abs(exponent), pi / 2 * sqrt(3 / 0.1), "rad/s", n**-2)


@topic.benchmark("A standing wave rings on", "ω = (2π / L) √(T / ρ),  and the energy stays")
def standing_wave(lab: Lab) -> Checks:
    """65 cm of undamped string under 40 N sound their second harmonic, at 109 Hz, for 22 cycles."""
    n, span, pull = 40, 0.65, 40
    through = [(span * k / n, 0.001 * cos(tau * k / n - pi / 2)) for k in range(1, n)]
    scene = build(
        WEIGHTLESS,
        post=POST,
        hand=box(0.02, 0.02, span, mass=0.0001),
        guide=Slider(a="hand", axis=(1, 0)),
        pull=Force(a="hand", force=(pull, 0)),
        rope=Rope(a="post", b="hand", through=through, links=n, mass_per_length=0.008, damping=0),
    )
    t, fy, energy, x = lab.run(scene, 0.2, "t", "rope.fy", "world.energy", "hand.x", every=0.0005)
    plucked = pull * (0.001 * tau / span) ** 2 * span / 4
    yield relative("period", period(t, fy), span * sqrt(0.008 / pull), "s", 0.005)
    yield relative("energy", energy - pull * (x - span) + plucked, plucked, "J", 0.01)


@topic.benchmark("Damping leaves a spin alone", "T = m ω² r")
def bolas(lab: Lab) -> Checks:
    """Two weights whirl at 20 rad/s on a rope with a damping of 5 a second."""
    scene = build(
        WEIGHTLESS,
        left=disk(0.1, -0.75, mass=1, velocity=(0, -15)),
        right=disk(0.1, 0.75, mass=1, velocity=(0, 15)),
        rope=Rope(a="left", b="right", links=8, damping=5),
    )
    energy, x, y = lab.run(scene, 5, "world.energy", "right.x", "right.y", every=0.1)
    yield relative("energy over 5 s", energy, (2 + 0.15 / 3) * 15**2 / 2, "J", SMOOTH)
    yield relative("radius", abs(x + 1j * y), 0.75, "m", EXACT)
    yield relative("tension", lab.at(scene, 0.5, "rope.tension"), 20**2 * 0.75, "N", SMOOTH)


@topic.benchmark("Damping leaves a swing alone", "only the rope's bending takes energy")
def damped_swing(lab: Lab) -> Checks:
    """20 kg swings on 200 g of rope with the default damping. The tolerance is the square of their ratio."""
    (energy,) = lab.run(hung(20, hanging(2, 0.5)), 6, "world.energy", every=0.1)
    bottom = -20.1 * g * 2
    yield relative("energy over 6 s", energy - bottom, bottom * (cos(0.5) - 1), "J", 0.01**2)


@topic.benchmark("An elastic rope", "δ = (m + ½ ρ L) g L / EA")
def elastic_rope(lab: Lab) -> Checks:
    """A damper brings the load to rest."""
    scene = hung(1, -2j, axial_stiffness=100, collides=False)
    scene.add("damper", Spring(a="load", at_b=(0, -3), stiffness=0, damping=12))
    (y,) = lab.at(scene, 5, "load.y")
    yield relative("stretch", -y - 2, 1.1 * g * 2 / 100, "m", SMOOTH)


@topic.benchmark("A bounce dies as it is told", "E = E₀ e^{−2γ t}")
def bouncing_load(lab: Lab) -> Checks:
    """5 kg are let go on an unstretched elastic rope. γ is its damping: first 0, then 0.5 a second."""
    k = 20_000 / 2
    first = g**2 * (5**2 + 5 * 0.2 + 0.2**2 / 3) / (2 * k)  # above the energy of rest
    for rate in (0, 0.5):
        t, energy = lab.run(hung(5, -2j, axial_stiffness=2 * k, damping=rate), 2, "t", "world.energy", every=0.1)
        yield relative(
            f"energy, with γ = {rate}", energy - energy[0] + first, first * np.exp(-2 * rate * t), "J", 0.015
        )


@topic.benchmark("A taut rope sags by stretching", "d = H L / EA + (2H / ρ g) asinh(ρ g L / 2H)")
def taut_rope(lab: Lab) -> Checks:
    """It starts straight, and settles into the elastic catenary. A spring without stiffness reads the sag."""
    n, weight, stiffness = 72, 0.5 * g, 2000
    rope = Rope(a="post", at_b=(2, 0), links=n, mass_per_length=0.5, axial_stiffness=stiffness, damping=12)
    scene = build(post=POST, rope=rope, ruler=Spring(a="rope", at_a=(1, 0), at_b=(1, 0.5), stiffness=0))
    fx, fy, ruler = lab.at(scene, 2.5, "rope.fx", "rope.fy", "ruler.length")
    pull = root(lambda h: h / stiffness + h / weight * asinh(weight / h) - 1, 1, 1000)
    yield relative("pull", fx, pull, "N", n**-2)
    yield relative("sag", ruler - 0.5, weight / (2 * stiffness) + hypot(pull / weight, 1) - pull / weight, "m", n**-2)
    yield relative("weight on one end", -fy, weight, "N", SMOOTH)


@topic.benchmark("A rope parts", "at the top, where  T = (m + ρ L) g")
def parting_rope(lab: Lab) -> Checks:
    """A rope that is 0.1% stronger than that holds. One as much weaker parts once, and the load falls freely."""
    top = 5.2 * g
    strong, weak = (lab.at(hung(5, -2j, break_tension=k * top), 0.5, "rope.broken", "load.y") for k in (1.001, 0.999))
    yield absolute("joints parted", [strong[0], weak[0]], [0, 1], "", 0)
    yield relative("the load's depth at 0.5 s", [-strong[1], -weak[1]], [2, 2 + g / 8], "m", EXACT)


@topic.benchmark("A rope tied to a rope", "each link's slope is its shear over the pull")
def tied_ropes(lab: Lab) -> Checks:
    """3 kg hangs by one rope from the middle of another, which starts as a sharp V and settles."""
    scene = build(
        post=POST,
        load=disk(0.1, 0.8 - 1.1j, mass=3),
        span=Rope(a="post", through=[(0.8, -0.6)], at_b=(1.6, 0), links=12, damping=8),
        tail=Rope(a="load", b="span", at_b=(0.8, -0.6), links=4, damping=8),
    )
    shears = g * (3.05 / 2 + 0.1 * (np.arange(6) + 0.5) / 6)
    pull = root(lambda h: np.mean(h / np.hypot(h, shears)) - 0.8, 1, 100)
    fx, fy, x, y = lab.at(scene, 2, "span.fx", "span.fy", "load.x", "load.y")
    yield relative("force on one end", [fx, -fy], [pull, g * (3.05 / 2 + 0.1)], "N", EXACT)
    yield relative("the load's place", [x, -y], [0.8, 0.5 + np.mean(shears / np.hypot(pull, shears))], "m", EXACT)


@topic.benchmark("A rope over a wheel", "at rest,  T = m g + ρ g (h₂ − h₁)")
def draped(lab: Lab) -> Checks:
    """One end is tied down, and the other carries 2 kg."""
    link, (start, *through, end) = drape(6, 11, 8)
    scene = build(
        post=box(0.14, 0.14, start, fixed=True),
        wheel=disk(0.3, 0, mass=1),
        load=disk(0.1, end, mass=2),
        pin=axle("wheel", 0),
        rope=Rope(a="post", b="load", through=list(map(xy, through)), links=24, diameter=0.02),
    )
    tension, carried, y = lab.at(scene, 2, "rope.tension", "pin.fy", "load.y")
    exact = g * (2 - 0.1 * 3 * link)
    yield relative("tension at the tied end", tension, exact, "N", EXACT)
    yield relative("force on the pin", carried, exact + g * (3 + 0.1 * 24 * link), "N", EXACT)
    yield relative("the load's height", y, end.imag, "m", EXACT)


@topic.benchmark("A rope slides over a peg", "(m₁ + m₂ + ρ L) ẍ = g (m₁ − m₂ + 2ρ x)")
def sliding_rope(lab: Lab) -> Checks:
    """Twelve links make the half turn. The tolerance is how much longer they are than the arc."""
    link, (start, *through, end) = drape(12, 15, 15)
    scene = build(
        peg=disk(0.3, 0, fixed=True),
        heavy=disk(0.1, start, mass=1.2),
        light=disk(0.1, end, mass=1),
        rope=Rope(a="heavy", b="light", through=list(map(xy, through)), links=41, diameter=0.02),
    )
    t, y = lab.run(scene, 1, "t", "heavy.y", every=0.1)
    exact, _, _ = runaway(0.2, 2 * 0.1, 2.2 + 0.1 * 41 * link, t)
    yield relative("drop", start.imag - y, exact, "m", tan(pi / 24) / (pi / 24) - 1)


@topic.benchmark("A rope chooses its links", "(m₁ + m₂ + ρ L) ẍ = g (m₁ − m₂ + 2ρ x)")
def smooth_rope(lab: Lab) -> Checks:
    """No number of links is given, and the peg is 12 cm across. The tolerance is twice the error of its polygon."""
    radius, side = 0.062, 0.5
    arch = [xy(rect(radius, angle)) for angle in np.linspace(pi, 0, 200)]
    scene = build(
        peg=disk(0.06, 0, fixed=True),
        heavy=disk(0.02, -radius - 1j * side, mass=0.55),
        light=disk(0.02, radius - 1j * side, mass=0.5),
        rope=Rope(a="heavy", b="light", through=arch, mass_per_length=0.005, diameter=0.004),
    )
    t, y = lab.run(scene, 0.8, "t", "heavy.y", every=0.1)
    exact, _, _ = runaway(0.05, 2 * 0.005, 1.05 + 0.005 * (2 * side + pi * radius), t)
    yield relative("drop", -side - y, exact, "m", 0.01)


@topic.benchmark("A rope on a rough post", "a = g (m₁ − m₂ e^{μπ}) / (m₁ + m₂ e^{μπ})")
def rough_post(lab: Lab) -> Checks:
    """Its friction is 0.25, and it is drawn right on the rim of the post. It holds 2.1 times the load, and not 4."""
    grip, arch = exp(0.25 * pi), [xy(rect(0.15, angle)) for angle in np.linspace(pi, 0, 9)]

    def drop(mass: float) -> float:
        scene = build(
            post=disk(0.15, 0, fixed=True, friction=0.25),
            heavy=disk(0.02, -0.16 - 0.4j, mass=mass),
            light=disk(0.02, 0.16 - 0.4j, mass=1),
            rope=Rope(a="heavy", b="light", through=arch, mass_per_length=0.001, diameter=0.02, friction=0.25),
        )
        return -0.4 - lab.at(scene, 0.4, "heavy.y")[0]

    yield absolute("drop, while it holds", drop(2.1), 0, "m", 1e-4)
    yield relative("drop, while it slips", drop(4), 0.08 * g * (4 - grip) / (4 + grip), "m", 0.01)


@topic.benchmark("A chain slides off a table", "x = x₀ cosh(t √(g / L))")
def off_a_table(lab: Lab) -> Checks:
    """A quarter of its 1.6 m hangs over a sharp edge. The tolerance is the length that it saves at the rounded edge."""
    scene = build(
        table=box(3, 0.4, -1.504 - 0.204j, fixed=True),
        knot=disk(0.001, -1.2, mass=1e-6, collides=False),
        rope=Rope(a="knot", through=[(0, 0)], at_b=(0, -0.4), free_end=True),
    )
    t, x = lab.run(scene, 0.4, "t", "knot.x", every=0.1)
    yield relative("length that hangs", x + 1.6, 0.4 * np.cosh(t * sqrt(g / 1.6)), "m", 0.012)


@topic.benchmark("A rope cannot push", "h = v² / 2g")
def thrown_up(lab: Lab) -> Checks:
    """A weight that hangs on a straight rope is thrown up at 4 m/s. It flies freely, and then stops with a jerk."""
    scene = build(
        post=POST, load=disk(0.1, -2j, mass=3, velocity=(0, 4)), rope=Rope(a="post", b="load", mass_per_length=0.001)
    )
    t, y = lab.run(scene, 1.2, "t", "load.y", every=0.1)
    yield relative("height", y + 2, np.maximum(4 * t - g * t**2 / 2, 0), "m", 0.002 / 3)


@topic.benchmark("A slack rope comes taut", "the jerk takes the speed along the rope, and leaves that across it")
def jerk(lab: Lab) -> Checks:
    """2 kg fall from beside the post, at 0.8 of the rope's length. The tolerance is the rope's mass over theirs."""
    scene = build(
        post=POST, load=disk(0.05, 1.2, mass=2), rope=Rope(a="post", b="load", length=1.5, mass_per_length=0.01)
    )
    kinetic, y = lab.at(scene, 0.7, "load.kinetic_energy", "load.y")
    yield relative("energy afterwards", kinetic + 2 * g * (y + 1.5), 2 * g * (0.9 * 0.8**2 + 0.6), "J", 0.015 / 2)


@topic.benchmark("A rope lands on a rope", "at rest, the two ends carry both")
def rope_on_a_rope(lab: Lab) -> Checks:
    """30 g of rope fall into a hammock of 330 g."""
    scene = build(
        post=POST,
        knot=disk(0.01, 0.6 + 0.05j, mass=0.001, collides=False),
        hammock=Rope(a="post", at_b=(1.5, 0), length=1.65, links=9, mass_per_length=0.2, damping=6, friction=1),
        line=Rope(a="knot", at_b=(0.9, 0.05), free_end=True, links=3, damping=6, diameter=0.02, friction=1),
    )
    pull, near, far = lab.at(scene, 3, "hammock.fx", "hammock.fy", "hammock.end_tension")
    yield relative("weight on the ends", sqrt(far**2 - pull**2) - near, g * (0.33 + 0.031), "N", 9**-2)


@topic.benchmark("Two ropes between two rings", "after the fall, the floor carries them all")
def rings_land(lab: Lab) -> Checks:
    """One ring hangs inside another by two ropes tied end to end, and all of it is dropped from 2 m."""
    scene = build(
        outer=ring(1, 0.92, 3j, mass=6),
        inner=ring(0.25, 0.18, 2.75j, mass=2),
        upper=Rope(a="outer", at_a=(0, 3.92), at_b=(0, 3.5), free_end=True, links=5),
        lower=Rope(a="inner", at_a=(0, 3), b="upper", at_b=(0, 3.5), links=5),
        floor=ground(),
    )
    outer, inner, carried = lab.at(scene, 1.5, "outer.y", "inner.y", "floor.normal_force")
    yield relative("the rings' heights", [outer, inner], [1, 0.75], "m", EXACT)
    yield relative("force on the floor", carried, (8 + 0.092) * g, "N", EXACT)


def beam(damping: float) -> Scene:
    """1 m long, of 0.5 kg/m and EI = 30 N·m²."""
    stiff: dict[str, Any] = {"bending_stiffness": 30, "clamp_a": True, "free_end": True}
    return build(
        post=POST,
        rope=Rope(a="post", at_b=(1, 0), links=20, mass_per_length=0.5, damping=damping, diameter=0.02, **stiff),
    )


@topic.benchmark("A stiff rope as a cantilever", "δ = ρ g L⁴ / 8EI")
def stiff_rope(lab: Lab) -> Checks:
    """It is clamped level, and droops under its own weight."""
    y, moment = lab.at(beam(12), 2.5, "rope.end_y", "rope.torque")
    yield relative("droop", -y, 0.5 * g / (8 * 30), "m", 0.005)
    yield relative("moment at the clamp", -moment, 0.5 * g / 2, "N·m", 0.005)


@topic.benchmark("A cantilever rings", "ω = β² √(EI / ρ L⁴),  cos β cosh β = −1")
def ringing(lab: Lab) -> Checks:
    """The same rope keeps its energy without damping, and dies at the rate γ = 0.7 a second if that is its damping."""
    t, y, energy = lab.run(beam(0), 2, "t", "rope.end_y", "world.energy", every=0.002)
    beta = root(lambda b: cos(b) * np.cosh(b) + 1, 1, 3)
    yield relative("period", period(t, y + 0.5 * g / 240), tau / beta**2 * sqrt(0.5 / 30), "s", 0.005)
    first = (0.5 * g) ** 2 / (40 * 30)  # above the energy of rest
    yield relative("energy", energy + first, first, "J", 0.01)
    (y,) = lab.run(beam(0.7), 1.5, "rope.end_y", every=0.05)
    yield relative("γ", -exponent_of(np.diff(y)[6:], 0.05).real, 0.7, "1/s", 0.01)


@topic.benchmark("A rope that keeps its curve", "δ = π F r³ / 2EI")
def curved_spring(lab: Lab) -> Checks:
    """A weightless half circle stays as it is drawn, and opens by Castigliano's δ when its end is pulled."""
    n, r, stiffness = 20, 0.5, 2

    def opening(force: float) -> float:
        through = [xy(r - rect(r, -pi * k / n)) for k in range(1, n)]
        scene = build(
            WEIGHTLESS,
            post=POST,
            hand=box(0.1, 0.1, 2 * r, mass=0.05),
            guide=Slider(a="hand", axis=(1, 0)),
            pull=Force(a="hand", force=(force, 0)),
            rope=Rope(
                a="post",
                b="hand",
                through=through,
                links=n,
                bending_stiffness=stiffness,
                rest_curve="drawn",
                damping=15,
            ),
        )
        return lab.at(scene, 1.5, "guide.offset")[0]

    yield absolute("opening, left alone", opening(0), 0, "m", EXACT)
    yield relative("opening under 1 mN", opening(0.001), pi * 0.001 * r**3 / (2 * stiffness), "m", 0.005)
