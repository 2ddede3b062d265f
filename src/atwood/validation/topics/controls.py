from math import cos, log, radians, sqrt

import numpy as np

from atwood.kinds.elements.force import Force
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.torque import Torque
from atwood.scene.lookups import Lookup
from atwood.scene.variables import Reset, Variable
from atwood.validation.benchmark import Topic
from atwood.validation.checks import CONTROLLED, EXACT, LOCATED, Checks, relative
from atwood.validation.kit import WEIGHTLESS, axle, box, build, disk, g, ground
from atwood.validation.lab import Lab
from atwood.validation.reference import integrate

topic = Topic("Variables, events and tables")


@topic.benchmark("A DC motor starts", "L i′ = V − R i − k ω,  I ω′ = k i")
def dc_motor(lab: Lab) -> Checks:
    """The current is a variable with a rate, and is stepped with the rotor."""
    scene = build(rotor=disk(0.1, 0, mass=1, inertia=0.002), axle=axle("rotor", 0))
    scene.add("current", Variable(start="0 A", rate="(12 V - 2 ohm * current - 0.1 V*s * rotor.spin) / 50 mH"))
    scene.add("field", Torque(a="rotor", torque="0.1 N*m/A * current"))
    times, current, spin = lab.run(scene, 1, "t", "current", "rotor.spin", every=0.05)
    exact = integrate(lambda _, i, spin: ((12 - 2 * i - 0.1 * spin) / 0.05, 50 * i), (0, 0), times)
    yield relative("current", current, exact[0], "A", CONTROLLED)
    yield relative("spin", spin, exact[1], "rad/s", CONTROLLED)


@topic.benchmark("A thermostat with no gap", "it warms for τ ln(P / (P − L));  then the mean power is the loss, L")
def thermostat(lab: Lab) -> Checks:
    """The heater would flip without end at the set point, so it gives its mean power there."""
    scene = build(WEIGHTLESS, kettle=box(0.2, 0.2, 0, mass=1))
    scene.add("power", Variable(value="heat < 20 J ? 50 W : 0"))
    scene.add("heat", Variable(start="0 J", rate="power - heat / 2 s"))
    reached, used = lab.at(scene, 2, "when(heat >= 20 J)", "integral(power)")
    warming = 2 * log(50 / 40)
    yield relative("time to warm", reached, warming, "s", CONTROLLED)
    yield relative("energy used", used, 50 * warming + 10 * (2 - warming), "J", CONTROLLED)


@topic.benchmark("Counting bounces", "the third is at √(2h/g) (1 + 2e + 2e²)")
def counted_bounces(lab: Lab) -> Checks:
    """An event adds one to a variable whenever the ball starts to rise."""
    scene = build(floor=ground(restitution=0.8), ball=disk(0.1, 1.1j, mass=2, restitution=0.8))
    scene.add("count", Variable(start=0, set=[Reset(when="ball.vy > 0", to="count + 1")]))
    (third,) = lab.at(scene, 2, "when(count == 3)")
    yield relative("its time", third, sqrt(2 / g) * (1 + 1.6 + 1.28), "s", LOCATED)


@topic.benchmark("A sling lets go", "it rises by L (1 − cos φ) + v² sin² φ / 2g")
def sling_lets_go(lab: Lab) -> Checks:
    """The arm is released at the moment when it is 30° past the bottom."""
    arm = Rod(a="stone", at_b=(0, 0), release_when="stone.x > 50 cm")
    (top,) = lab.at(build(stone=disk(0.05, -1j, mass=1, velocity=(6, 0)), arm=arm), 1, "highest(stone.y) + 1 m")
    rise = 1 - cos(radians(30))
    yield relative("its rise", top, rise + (36 - 2 * g * rise) / (8 * g), "m", CONTROLLED)


@topic.benchmark("A measured thrust", "Δp is the area under the table")
def measured_thrust(lab: Lab) -> Checks:
    """Straight lines join the points, and none of their corners falls on a step."""
    times, forces = [0, 0.031, 0.187, 0.262, 0.709, 0.733], [0, 2.1, 14.2, 4.4, 4.1, 0]
    scene = build(WEIGHTLESS, rocket=box(0.3, 0.05, 0, mass=0.1))
    scene.add("thrust", Lookup(x=times, y=forces, x_unit="s", y_unit="N", outside="hold"))
    scene.add("engine", Force(a="rocket", force=("thrust(t)", 0)))
    area = np.diff(times) @ np.add(forces[1:], forces[:-1]) / 2
    yield relative("momentum", lab.at(scene, 1, "rocket.px"), area, "N·s", EXACT)
