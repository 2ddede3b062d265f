from cmath import rect
from math import asin, cos, pi, radians, sin
from typing import Any

from atwood.kinds.elements.belt import Belt
from atwood.kinds.elements.pin import PinMotor
from atwood.kinds.elements.torque import Torque
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, axle, box, build, disk, g
from atwood.validation.lab import Lab

topic = Topic("Belts and conveyors")

LARGE, SMALL, APART = 0.4, 0.2, 1.3
ROLLER, PARCEL, MU = 0.15, 8, 0.45


def drive(**belt: Any) -> Scene:
    return build(
        WEIGHTLESS,
        large=disk(LARGE, 0, mass=5),
        small=disk(SMALL, APART, mass=2),
        motor=axle("large", 0, motor=PinMotor(speed=6)),
        bearing=axle("small", APART),
        belt=Belt(a="large", b="small", **belt),
    )


def conveyor(slope: float, motor: PinMotor) -> Scene:
    """A parcel lies at rest on a belt between two rollers of 4 kg."""
    along = rect(1, slope)
    return build(
        driver=disk(ROLLER, 0, mass=4, friction=MU),
        idler=disk(ROLLER, 3 * along, mass=4),
        parcel=box(0.45, 0.2, complex(0.5, ROLLER + 0.1) * along, angle=slope, mass=PARCEL, friction=MU),
        motor=axle("driver", 0, motor=motor),
        bearing=axle("idler", 3 * along),
        belt=Belt(a="driver", b="idler"),
    )


def runs_true(lab: Lab, side: int) -> Checks:
    """`side` is 1 for an open belt and -1 for a crossed one."""
    angle, speed, length = lab.at(drive(crossed=side < 0), 10, "small.angle", "belt.speed", "belt.length")
    step = LARGE - side * SMALL
    beta = asin(step / APART)
    yield relative("the small wheel's angle at 10 s", angle, side * 120, "rad", EXACT)
    yield relative("the belt's speed", speed, 6 * LARGE, "m/s", EXACT)
    yield relative("its length", length, 2 * APART * cos(beta) + pi * (LARGE + SMALL) + 2 * beta * step, "m", EXACT)


@topic.benchmark("An open belt", "ω₂ = ω₁ r₁ / r₂,  L = 2d cos β + π (r₁ + r₂) + 2β (r₁ − r₂)")
def open_belt(lab: Lab) -> Checks:
    """The ratio is 2 : 1, and each span leans by β, with d sin β = r₁ − r₂."""
    yield from runs_true(lab, 1)


@topic.benchmark("A crossed belt", "ω₂ = −ω₁ r₁ / r₂,  L = 2d cos β + (π + 2β) (r₁ + r₂)")
def crossed_belt(lab: Lab) -> Checks:
    """The wheels turn opposite ways, and d sin β = r₁ + r₂."""
    yield from runs_true(lab, -1)


@topic.benchmark("The two sides of a belt", "T₁ − T₂ = τ / r,  T₁ + T₂ = 2T₀,  T₂ ≥ 0")
def belt_tensions(lab: Lab) -> Checks:
    """It drives a brake of 16 N·m: open with a pretension of 150 N, and crossed with too little, 10 N."""
    for name, side, pretension, slack in (("open", 1, 150, 110), ("crossed", -1, 10, 0)):
        scene = drive(crossed=side < 0, pretension=pretension)
        scene.add("brake", Torque(a="small", torque=-16 * side))
        beta = asin((LARGE - side * SMALL) / APART)
        *tensions, fx, fy = lab.at(scene, 0.5, "belt.tension", "belt.slack_tension", "bearing.fx", "bearing.fy")
        yield relative(f"tensions, {name}", tensions, [slack + 80, slack], "N", EXACT)
        yield relative(f"bearing, {name}", [fx, fy], [(2 * slack + 80) * cos(beta), -80 * sin(beta)], "N", EXACT)


@topic.benchmark("A conveyor takes up a parcel", "τ = μ m g r cos θ,  and then  τ = m g r sin θ")
def conveyor_uphill(lab: Lab) -> Checks:
    """The belt climbs at 10° and 1.2 m/s. The parcel slips until it has that speed, and the motor feels both."""
    slope = radians(10)
    scene, a = conveyor(slope, PinMotor(speed=-1.2 / ROLLER)), g * (MU * cos(slope) - sin(slope))
    x, speed, torque = lab.run(scene, 1.5, "parcel.x", "parcel.speed", "motor.torque", every=0.25)
    yield relative("torque while it slips", -torque[1], MU * PARCEL * g * ROLLER * cos(slope), "N·m", EXACT)
    yield relative("torque once it rides", -torque[-1], PARCEL * g * ROLLER * sin(slope), "N·m", EXACT)
    yield relative("the parcel's speed", speed[-1], 1.2, "m/s", EXACT)
    yield relative("distance in 1.5 s", (x[-1] - x[0]) / cos(slope), 1.2 * 1.5 - 1.2**2 / (2 * a), "m", EXACT)


@topic.benchmark("A loaded conveyor starts", "a = τ / r (m + Σ I / r²)")
def conveyor_starts(lab: Lab) -> Checks:
    """A motor of 2 N·m brings the rollers and the parcel up to speed together."""
    speed, belt, y = lab.at(conveyor(0, PinMotor(speed=-50, max_torque=2)), 1.5, "parcel.vx", "belt.speed", "parcel.y")
    yield relative("parcel and belt at 1.5 s", [speed, -belt], 1.5 * 2 / ROLLER / (PARCEL + 4), "m/s", EXACT)
    yield absolute("sinking", ROLLER + 0.1 - y, 0, "m", EXACT)
