"""Speed and error on three small mechanisms, beside MuJoCo and pymunk at the same step of 1/1200 s.

    pip install ".[peers]" && python benchmarks/mechanisms.py

Times are process time for the stepping alone, the best of five runs. Exits with 1 if atwood is under 50 × real time.
"""

import cmath
import itertools
import math
import platform
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import mujoco
import pymunk

import atwood
from atwood import Body, Box, Pin, Plane, Rod, Scene

G, STEP, DURATION, REPEATS, GOAL = 9.81, 1 / 1200, 10, 5, 50
COUNT = round(DURATION / STEP)
SLOPE, FRICTION = math.radians(30), 0.3
JOINTS = [0, 0.4j, 1 + 0.9j, 1.2]  # of the four-bar: crank, coupler and rocker run between neighbours
BARS = list(itertools.pairwise(JOINTS))


@dataclass
class Trial:
    run: Callable[[], object]
    error: Callable[[], float]


def xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def slide_error(x: float, y: float) -> float:
    """Of the distance along the slope, as a share of the exact one."""
    exact = G * (math.sin(SLOPE) - FRICTION * math.cos(SLOPE)) * DURATION**2 / 2
    return abs((complex(x, y) * cmath.rect(1, SLOPE)).real / exact - 1)


def drift(energy: Callable[[], float]) -> Callable[[], float]:
    """The change of energy since now, over that of 1 kg falling 1 m."""
    start = energy()
    return lambda: abs(energy() - start) / G


def in_atwood(problem: str) -> Trial:
    scene = Scene()
    if problem == "pendulum":
        scene.add("bob", Body(mass=1, position=(1, 0)))
        scene.add("arm", Rod(a="bob", at_b=(0, 0)))
    elif problem == "incline":
        scene.add("slope", Body(shape=Plane(), angle=-SLOPE, friction=FRICTION))
        pose = {"position": xy(cmath.rect(0.1, math.pi / 2 - SLOPE)), "angle": -SLOPE}
        scene.add("block", Body(shape=Box(width=0.4, height=0.2), mass=1, friction=FRICTION, **pose))
    else:
        for i, (start, end) in enumerate(BARS):
            scene.add(f"bar{i}", Body(position=xy((start + end) / 2), mass=1, inertia=abs(end - start) ** 2 / 12))
            scene.add(f"pin{i}", Pin(a=f"bar{i}", b=f"bar{i - 1}" if i else None, at=xy(start)))
        scene.add("foot", Pin(a="bar2", at=xy(JOINTS[-1])))
    simulation = atwood.Simulation(scene)
    error = drift(lambda: simulation.measure("world.energy"))
    if problem == "incline":
        error = lambda: slide_error(*simulation.poses()[1, :2])  # noqa: E731
    return Trial(lambda: simulation.step(240 * DURATION), error)


def in_mujoco(problem: str) -> Trial:
    hinge, loop = '<joint axis="0 1 0"/>', ""
    place = "{0.real} 0 {0.imag}".format
    if problem == "pendulum":
        bodies = f'<body>{hinge}<inertial pos="1 0 0" mass="1" diaginertia="1e-12 1e-12 1e-12"/></body>'
    elif problem == "incline":
        surface = f'euler="0 {SLOPE} 0" friction="{FRICTION} 0 0"'
        bodies = (
            f'<geom type="plane" size="0 0 1" {surface}/><body pos="{place(cmath.rect(0.1, math.pi / 2 - SLOPE))}">'
            f'<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/>{hinge}'
            f'<geom type="box" size="0.2 0.1 0.1" mass="1" {surface}/></body>'
        )
    else:
        bodies = ""
        for i, (start, end) in enumerate(BARS):
            inertia = " ".join([str(abs(end - start) ** 2 / 12)] * 3)
            bodies += f'<body name="bar{i}" pos="{place(start - JOINTS[max(i - 1, 0)])}">{hinge}'
            bodies += f'<inertial pos="{place((end - start) / 2)}" mass="1" diaginertia="{inertia}"/>'
        bodies += "</body>" * len(BARS)
        loop = f'<connect body1="bar2" anchor="{place(JOINTS[3] - JOINTS[2])}" solref="{2 * STEP} 1"/>'
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><compiler angle="radian"/><option timestep="{STEP}" integrator="RK4" cone="elliptic">'
        f'<flag energy="enable"/></option><worldbody>{bodies}</worldbody><equality>{loop}</equality></mujoco>'
    )
    data = mujoco.MjData(model)

    def energy() -> float:
        mujoco.mj_forward(model, data)
        return float(data.energy.sum())

    error = (lambda: slide_error(*data.qpos[:2])) if problem == "incline" else drift(energy)
    return Trial(lambda: mujoco.mj_step(model, data, COUNT), error)


def in_pymunk(problem: str) -> Trial:
    space = pymunk.Space()
    space.gravity, space.collision_slop, ground = (0, -G), 1e-3, space.static_body

    def body(at: complex, inertia: float) -> pymunk.Body:
        made = pymunk.Body(1, inertia)
        made.position = xy(at)
        space.add(made)
        return made

    if problem == "pendulum":
        space.add(pymunk.PinJoint(body(1, math.inf), ground))
    elif problem == "incline":
        block = body(cmath.rect(0.1, math.pi / 2 - SLOPE), 0.2 / 12)
        block.angle = -SLOPE
        slope = pymunk.Segment(ground, xy(cmath.rect(-1, -SLOPE)), xy(cmath.rect(200, -SLOPE)), 0)
        outline = pymunk.Poly.create_box(block, (0.4, 0.2))
        slope.friction, outline.friction = 1, FRICTION  # it takes their product
        space.add(slope, outline)
    else:
        chain = [ground, *(body((start + end) / 2, abs(end - start) ** 2 / 12) for start, end in BARS), ground]
        for (a, b), at in zip(itertools.pairwise(chain), JOINTS, strict=True):
            space.add(pymunk.PivotJoint(a, b, xy(at)))

    def run() -> None:
        for _ in range(COUNT):  # it has no loop of its own, so its time includes these calls
            space.step(STEP)

    def energy() -> float:
        spins = sum(each.moment * each.angular_velocity**2 for each in space.bodies if each.moment < math.inf)
        return spins / 2 + sum(each.velocity.dot(each.velocity) / 2 + G * each.position.y for each in space.bodies)

    return Trial(run, (lambda: slide_error(*block.position)) if problem == "incline" else drift(energy))


def measure(build: Callable[[str], Trial], problem: str) -> tuple[float, float]:
    """Times real time, and the error."""
    best = math.inf
    for _ in range(REPEATS):
        trial = build(problem)
        start = time.process_time()
        trial.run()
        best = min(best, time.process_time() - start)
    return DURATION / best, trial.error()


def main() -> int:
    engines = {
        "atwood": in_atwood,
        f"MuJoCo {mujoco.__version__} RK4": in_mujoco,
        f"pymunk {pymunk.version}": in_pymunk,
    }
    print(f"{platform.machine()}, Python {platform.python_version()}; × real time (error) over {DURATION} s\n")
    print("| |", " | ".join(engines), "|\n|---" + "|---" * len(engines) + "|")
    slowest = math.inf
    for problem in ("pendulum", "incline", "four-bar"):
        results = [measure(build, problem) for build in engines.values()]
        print(f"| {problem} |", " | ".join(f"{speed:.0f} × ({error:.0e})" for speed, error in results), "|")
        slowest = min(slowest, results[0][0])
    return int(slowest < GOAL)


if __name__ == "__main__":
    sys.exit(main())
