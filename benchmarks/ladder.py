"""What each part of the solver's ladder is worth: hard scenes, run with that part taken out.

    python benchmarks/ladder.py

The scenes are seeded heaps that wedge in a rough funnel, a bollard, a fast planetary set, and the validation benchmarks
of friction, statics, linkages and machines.
"""

import cmath
import math
import random
import warnings

import atwood
from atwood import Body, Box, Circle, Gears, Pin, PinMotor, Plane, Ring, Scene, World
from atwood.kernel.solve.ladder import LADDER, Method
from atwood.validation.kit import cw, xy
from atwood.validation.runner import run_one
from atwood.validation.topics import belts, capstans, contact, driven, friction, gears, mechanisms, statics
from atwood.validation.topics.pulleys import LEFT, machine

HEAPS, STEPS = 40, 240
TOPICS = friction, contact, statics, mechanisms, driven, capstans, gears, belts
FLAGS = "resting idle friction", "holding capstans", "Anderson mixing", "easing"


def funnel(seed: int) -> Scene:
    draw, scene = random.Random(seed), Scene()
    slope, grip = draw.uniform(0.7, 1.35), draw.uniform(0.3, 1.5)
    for name, side in (("left", -1), ("right", 1)):
        scene.add(name, Body(shape=Plane(), angle=side * slope, friction=grip))
    for i in range(draw.randint(2, 5)):
        shape = Circle(radius=0.1) if draw.random() < 0.3 else Box(width=draw.uniform(0.1, 0.25), height=0.12)
        throw = cmath.rect(draw.uniform(0, 2), draw.uniform(-2.5, -0.6))
        pose = {"position": (0, 0.7 + 0.3 * i), "angle": draw.uniform(0, 3), "velocity": (throw.real, throw.imag)}
        scene.add(f"b{i}", Body(shape=shape, mass=10 ** draw.uniform(-1, 1), friction=grip, **pose))
    return scene


def probes() -> list[float]:
    """Errors that must be zero: a loaded bollard's creep, and the tooth force in an idle planetary set."""
    bollard = machine(0.9 * math.exp(0.35 * 11 * math.pi), 1, cw("wheel", friction=0.35, turns=5))
    creep = atwood.simulate(bollard, 1, 1, "left.y")["left.y"][-1] + LEFT
    planets = Scene(world=World(gravity=(0, 0)))
    planets.add("ring", Body(shape=Ring(radius=0.35, inner_radius=0.3), fixed=True))
    planets.add("carrier", Body(mass=1, inertia=0.05))
    planets.add("sun", Body(shape=Circle(radius=0.1), mass=1))
    planets.add("input", Pin(a="sun", at=(0, 0), motor=PinMotor(speed=300)))
    planets.add("output", Pin(a="carrier", at=(0, 0)))
    for i in range(3):
        centre = xy(cmath.rect(0.2, math.tau * i / 3))
        planets.add(f"p{i}", Body(shape=Circle(radius=0.1), mass=1, position=centre))
        planets.add(f"axle{i}", Pin(a=f"p{i}", b="carrier", at=centre))
        for mate in ("sun", "ring"):
            planets.add(f"{mate}{i}", Gears(a=f"p{i}", b=mate, pressure_angle="20 deg"))
    return [abs(creep), atwood.simulate(planets, 1, 0.02, "sun0.force")["sun0.force"].max()]


def variants() -> dict[str, list[tuple]]:
    found = {"nothing": list(LADDER)}
    for place, name in enumerate(FLAGS, 2):
        found[name] = [(*rung[:place], False, *rung[place + 1 :]) for rung in LADDER]
    for method, other in ((Method.PLAIN, Method.CONES), (Method.CONES, Method.PLAIN), (Method.JAM, Method.CONES)):
        found[f"{method.name.lower()} passes"] = [(end, other if m == method else m, *rest) for end, m, *rest in LADDER]
    return found


def main() -> None:
    warnings.simplefilter("ignore", atwood.AccuracyWarning)
    print("| Taken out | Unconverged solves | Work | Creep | Strain | Benchmarks that fail |\n" + "|---" * 6 + "|")
    for name, ladder in variants().items():
        LADDER[:], unconverged, work = ladder, 0, 0
        for seed in range(HEAPS):
            simulation = atwood.Simulation(funnel(seed))
            for _ in range(STEPS):
                simulation.step()
                work += int(simulation._engine.memory.io["effort"])
                simulation.measure("b0.normal_force")
            unconverged += int(simulation._engine.progress["lapses"]["solves"]["count"])
        failed = [each.name for module in TOPICS for each in module.topic.benchmarks if run_one(each).failures]
        cells = name, unconverged, f"{work / 1e6:.0f} million", "{:.0e} m | {:.0e} N".format(*probes())
        print("|", *(f"{cell} |" for cell in (*cells, ", ".join(failed) or "none")), flush=True)


if __name__ == "__main__":
    main()
