"""Speed on a six-sheave tackle, a planetary set, a rope of 50 links, a heavy elastic cable and a sunken gear.

    python benchmarks/machines.py

Times are process time for the stepping alone, the best of five runs. Exits with 1 if any misses its goal.
With the `peers` extra, pymunk runs the rope too. It has no pulleys, and its gears cannot ride on a carrier.
"""

import cmath
import itertools
import math
import platform
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

import atwood
from atwood import Body, Cable, Circle, Gears, Pin, Polygon, Pool, Ring, Rope, Scene, Slider, Stop, Torque

G, DURATION, REPEATS = 9.81, 5, 5
LINKS, LENGTH, DENSITY = 50, 2.0, 0.5
STIFF = (2e3, 1), (1e5, 1), (1e6, 0)  # heavy cables' EA, and their goals
RELEASE = cmath.rect(LENGTH, math.radians(-30))

Trial = tuple[Callable[[], object], Callable[[], float]]  # run it, then read its error


def xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def in_atwood(scene: Scene, error: str) -> Trial:
    simulation = atwood.Simulation(scene)
    return lambda: simulation.step(240 * DURATION), lambda: abs(simulation.measure(error))


def tackle() -> Trial:
    """Its error is in the hand's fall, as a share of the exact one."""
    scene, path = Scene(), [Stop(at=(0, 0))]
    scene.add("block", Body(position=(0.5, -20), mass=20))
    scene.add("rail", Slider(a="block", axis=(0, 1)))
    for i in range(6):
        on_block, at = i % 2 == 0, (0.1 + 0.2 * i, -20 * (i % 2 == 0))
        scene.add(f"sheave{i}", Body(shape=Circle(radius=0.1), position=at, mass=0.3))
        scene.add(f"axle{i}", Pin(a=f"sheave{i}", b="block" if on_block else None, at=at))
        path.append(Stop(around=f"sheave{i}", turn="ccw" if on_block else "cw"))
    scene.add("hand", Body(position=(1.2, -1), mass=4))
    scene.add("line", Cable(path=[*path, Stop(body="hand")]))
    inertia = 4 + 20.9 / 36 + sum(0.15 * (falls / 6) ** 2 for falls in range(1, 7))
    fall = (4 - 20.9 / 6) * G / inertia * DURATION**2 / 2
    return in_atwood(scene, f"(-1 m - hand.y) / {fall!r} m - 1")


def heavy_machine(stiffness: float) -> Trial:
    """It starts unstretched, and goes limp at the top of each bounce. Its error is how far the wheel turns."""
    scene = Scene()
    scene.add("wheel", Body(shape=Circle(radius=0.3), mass=1))
    scene.add("axle", Pin(a="wheel", at=(0, 0)))
    scene.add("left", Body(position=(-0.3, -4), mass=1))
    scene.add("right", Body(position=(0.3, -4), mass=1))
    path = [Stop(body="left"), Stop(around="wheel", turn="cw"), Stop(body="right")]
    scene.add("line", Cable(path=path, mass_per_length=0.1, axial_stiffness=stiffness))
    return in_atwood(scene, "wheel.angle")


def sunken_gear() -> Trial:
    """Its 30 teeth trap water. It turns slowly, and its error is how far it drifts sideways."""
    tooth = (0.4, 0), (0.5, 0.15), (0.5, 0.45), (0.4, 0.6)
    vertices = [xy(cmath.rect(radius, math.tau * (i + share) / 30)) for i in range(30) for radius, share in tooth]
    scene = Scene()
    scene.add("gear", Body(shape=Polygon(vertices=vertices), position=(0, -3), spin=2, density=3000, thickness=0.1))
    scene.add("water", Pool(left=-20, right=20, bottom=-50, surface=0))
    return in_atwood(scene, "gear.x")


def planetary_set() -> Trial:
    """Its error is in the carrier's angle, as a share of the exact one."""
    scene = Scene()
    scene.add("sun", Body(shape=Circle(radius=0.1), mass=1))
    scene.add("ring", Body(shape=Ring(radius=0.35, inner_radius=0.3), fixed=True))
    scene.add("carrier", Body(mass=2, inertia=0.04))
    scene.add("input", Pin(a="sun", at=(0, 0)))
    scene.add("output", Pin(a="carrier", at=(0, 0)))
    scene.add("drive", Torque(a="sun", torque=0.05))
    for i in range(3):
        at = xy(cmath.rect(0.2, math.tau * i / 3))
        scene.add(f"planet{i}", Body(shape=Circle(radius=0.1), position=at, mass=1))
        scene.add(f"axle{i}", Pin(a=f"planet{i}", b="carrier", at=at))
        scene.add(f"inner{i}", Gears(a=f"planet{i}", b="sun"))
        scene.add(f"outer{i}", Gears(a=f"planet{i}", b="ring"))
    inertia = 0.005 + (0.04 + 3 * 0.2**2) / 4**2 + 3 * 0.005 / 2**2  # the carrier turns at 1/4, the planets at -1/2
    return in_atwood(scene, f"carrier.angle / {0.05 / inertia * DURATION**2 / 2 / 4!r} - 1")


def rope() -> Trial:
    """Its error is the sum of the gaps between its links, in metres."""
    scene = Scene()
    scene.add("load", Body(position=xy(RELEASE), mass=DENSITY * LENGTH))
    scene.add("line", Rope(a="load", at_b=(0, 0), links=LINKS, mass_per_length=DENSITY))
    simulation = atwood.Simulation(scene)

    def gaps() -> float:
        links = simulation._engine.memory["bodies"]["now"][2:]
        halves = links["rotor"] * LENGTH / LINKS / 2
        return float(abs((links["position"] + halves)[:-1] - (links["position"] - halves)[1:]).sum())

    return lambda: simulation.step(240 * DURATION), gaps


def rope_in_pymunk() -> Trial:
    import pymunk

    space, link = pymunk.Space(), LENGTH / LINKS
    space.gravity = 0, -G
    chain = [pymunk.Body(DENSITY * link, DENSITY * link**3 / 12) for _ in range(LINKS)]
    chain.append(pymunk.Body(DENSITY * LENGTH, math.inf))
    for i, body in enumerate(chain):
        body.position = xy(RELEASE * min(i + 0.5, LINKS) / LINKS)
    pairs = itertools.pairwise([space.static_body, *chain])
    joints = [pymunk.PivotJoint(a, b, xy(RELEASE * i / LINKS)) for i, (a, b) in enumerate(pairs)]
    space.add(*chain, *joints)

    def run() -> None:
        for _ in range(1200 * DURATION):
            space.step(1 / 1200)

    return run, lambda: sum(
        abs(each.a.local_to_world(each.anchor_a) - each.b.local_to_world(each.anchor_b)) for each in joints
    )


def measure(build: Callable[[], Trial]) -> tuple[float, float]:
    """Times real time, and the error."""
    best = math.inf
    for _ in range(REPEATS):
        run, error = build()
        start = time.process_time()
        run()
        best = min(best, time.process_time() - start)
    return DURATION / best, error()


def compare(trials: Sequence[tuple[str, Callable[[], Trial], int]]) -> int:
    """Print each one's speed beside its goal. Returns 1 if any misses it."""
    print(f"{platform.machine()}, Python {platform.python_version()}; over {DURATION} s\n")
    print("| | × real time | Goal | Error |\n|---|---|---|---|")
    missed = False
    for name, build, goal in trials:
        speed, error = measure(build)
        print(f"| {name} | {speed:.3g} | {goal or ''} | {error:.0e} |")
        missed = missed or speed < goal
    return int(missed)


def main() -> int:
    trials = [("six-sheave tackle", tackle, 20), ("planetary set", planetary_set, 20), ("rope", rope, 5)]
    trials += [(f"heavy cable, EA = {each:g} N", partial(heavy_machine, each), goal) for each, goal in STIFF]
    trials += [("sunken gear", sunken_gear, 5)]
    trials += [("rope in pymunk", rope_in_pymunk, 0)] * bool(find_spec("pymunk"))
    return compare(trials)


if __name__ == "__main__":
    sys.exit(main())
