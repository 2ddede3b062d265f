"""One description of many bodies, built in each engine, and what the benchmarks of many bodies share."""

import cmath
import math
import multiprocessing
import os
import platform
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Point = tuple[float, float]
Poses = NDArray[np.float64]  # a row of x, y and angle for each piece

G = 9.81
os.environ["ATWOOD_THREADS"] = "1"  # as the peers have


class Piece(NamedTuple):
    shape: dict[str, Any]  # as in a scene file, about its centre of mass
    position: Point
    angle: float = 0.0


class Hinge(NamedTuple):
    a: int  # a piece,
    b: int | None  # and another or the world
    at: Point
    limit: float = 0.0  # either way; 0: none
    motor: tuple[float, float] | None = None  # its speed and its greatest torque


@dataclass
class Layout:
    """Pieces of 1 kg/m², among fixed walls. Nothing sleeps."""

    pieces: Sequence[Piece]
    walls: Sequence[Piece] = ()
    hinges: Sequence[Hinge] = ()
    collide: bool = True  # whether the pieces meet each other
    friction: float = 0.6
    restitution: float = 0.0
    precise: bool = False  # steps of 1/240 s in 5 substeps, in place of 1/60 s


class World(NamedTuple):
    step: Callable[[], object]
    poses: Callable[[], Poses]


def box(width: float, height: float) -> dict[str, Any]:
    return {"kind": "box", "width": width, "height": height}


def bin_of(width: float, height: float) -> list[Piece]:
    """Open at the top, with the middle of its floor at the origin."""
    sides = [Piece(box(2, height), (sign * (width / 2 + 1), height / 2)) for sign in (-1, 1)]
    return [Piece(box(width + 4, 2), (0, -1)), *sides]


def core(shape: dict[str, Any]) -> tuple[list[Point], float]:
    """A shape as all within a radius of a point, a line or a polygon."""
    if shape["kind"] == "circle":
        return [(0, 0)], shape["radius"]
    if shape["kind"] == "capsule":
        return [(-shape["length"] / 2, 0), (shape["length"] / 2, 0)], shape["radius"]
    if shape["kind"] == "polygon":
        return shape["vertices"], 0.0
    x, y = shape["width"] / 2, shape["height"] / 2
    return [(-x, -y), (x, -y), (x, y), (-x, y)], 0.0


def scene_data(layout: Layout) -> dict[str, Any]:
    surface = {"friction": layout.friction, "restitution": layout.restitution}
    free = surface | {"density": 1, "thickness": 1, "collides": layout.collide}
    bodies = {f"piece{i}": piece._asdict() | free for i, piece in enumerate(layout.pieces)}
    bodies |= {f"wall{i}": wall._asdict() | surface | {"fixed": True} for i, wall in enumerate(layout.walls)}
    pins = {
        f"pin{i}": {"kind": "pin", "a": f"piece{a}", "b": None if b is None else f"piece{b}", "at": at}
        | ({"limits": [-limit, limit]} if limit else {})
        | ({"motor": {"speed": motor[0], "max_torque": motor[1]}} if motor else {})
        for i, (a, b, at, limit, motor) in enumerate(layout.hinges)
    }
    world = {"mode": "research" if layout.precise else "sandbox", "sleep": False}
    return {"format": 1, "world": world, "bodies": bodies, "elements": pins}


def in_atwood(layout: Layout) -> World:
    import atwood

    warnings.simplefilter("ignore", atwood.AccuracyWarning)  # quality is judged from the poses, alike for all engines
    simulation = atwood.Simulation(atwood.Scene.from_dict(scene_data(layout)))
    return World(simulation.step, lambda: simulation.poses()[: len(layout.pieces)])


def in_box2d(layout: Layout) -> World:
    """Its defaults, on one thread."""
    import pyb2d3 as b2

    world = b2.World(gravity=(0, -G))
    world.sleeping_enabled = False
    material = b2.surface_material(friction=layout.friction, restitution=layout.restitution)
    stuff = b2.shape_def(density=1, material=material, filter=b2.make_filter(group_index=layout.collide - 1))

    def made(piece: Piece, create: Callable[..., Any]) -> Any:
        body = create(position=piece.position, rotation=b2.make_rot(piece.angle))
        for points, radius in (core(each["shape"]) for each in piece.shape.get("pieces", [{"shape": piece.shape}])):
            if len(points) > 2:
                body.create_shape(stuff, b2.polygon(points=np.array(points, np.float32), radius=radius))
            else:
                body.create_shape(stuff, b2.capsule(*points, radius) if points[1:] else b2.circle(radius=radius))
        return body

    for wall in layout.walls:
        made(wall, world.create_static_body)
    bodies = [made(piece, world.create_dynamic_body) for piece in layout.pieces]
    fixed = world.create_static_body()
    for first, second, at, limit, motor in layout.hinges:
        a, b = bodies[first], fixed if second is None else bodies[second]
        more: dict[str, Any] = {"enable_limit": True, "lower_angle": -limit, "upper_angle": limit} if limit else {}
        more |= {"enable_motor": True, "motor_speed": motor[0], "max_motor_torque": motor[1]} if motor else {}
        world.create_revolute_joint(b, a, local_anchor_a=b.local_point(at), local_anchor_b=a.local_point(at), **more)
    step, substeps = (1 / 240, 5) if layout.precise else (1 / 60, 4)
    return World(
        lambda: world.step(step, substeps),
        lambda: np.array([(*each.position, cmath.phase(complex(each.rotation.c, each.rotation.s))) for each in bodies]),
    )


def pymunk_space(layout: Layout) -> tuple[Any, list[Any]]:
    import pymunk

    space, bodies = pymunk.Space(), [pymunk.Body() for _ in layout.pieces]
    walls = [pymunk.Body(body_type=pymunk.Body.STATIC) for _ in layout.walls]
    for body, piece in zip([*walls, *bodies], [*layout.walls, *layout.pieces], strict=True):
        body.position, body.angle, (points, radius) = piece.position, piece.angle, core(piece.shape)
        if len(points) > 2:
            shape = pymunk.Poly(body, points, radius=radius)
        else:
            shape = pymunk.Segment(body, *points, radius) if points[1:] else pymunk.Circle(body, radius)
        shape.density, shape.filter = 1, pymunk.ShapeFilter(group=int(not layout.collide))
        shape.friction, shape.elasticity = math.sqrt(layout.friction), math.sqrt(layout.restitution)  # it multiplies
        space.add(body, shape)
    for a, b, at, *_ in layout.hinges:  # its scenes have neither limits nor motors
        space.add(pymunk.PivotJoint(bodies[a], space.static_body if b is None else bodies[b], at))
    return space, bodies


def in_pymunk(layout: Layout) -> World:
    """Its defaults, but for the overlap that it allows, which is meant for pixels."""
    space, bodies = pymunk_space(layout)
    space.gravity, space.collision_slop = (0, -G), 1e-3 if layout.precise else 5e-3

    def substeps() -> None:
        for _ in range(5):
            space.step(1 / 1200)

    step = substeps if layout.precise else lambda: space.step(1 / 60)
    return World(step, lambda: np.array([(*each.position, each.angle) for each in bodies]))


ENGINES = {"atwood": in_atwood, "pyb2d3": in_box2d, "pymunk": in_pymunk}


def deepest_overlap(layout: Layout, poses: Poses) -> float:
    """Of any piece with another or with a wall, by pymunk's geometry whichever engine gave the poses."""
    pieces = [Piece(piece.shape, (x, y), angle) for piece, (x, y, angle) in zip(layout.pieces, poses, strict=True)]
    space, bodies = pymunk_space(Layout(pieces, layout.walls))
    meetings = (meeting for body in bodies for shape in body.shapes for meeting in space.shape_query(shape))
    return max((-point.distance for each in meetings for point in each.contact_point_set.points), default=0.0)


def timed(step: Callable[[], object], count: int, limit: float) -> tuple[float, int]:
    """The process time of so many steps, and how many were taken before `limit` seconds of the clock had passed."""
    deadline, start, taken = time.monotonic() + limit, time.process_time(), 0
    while taken < count and (not taken or time.monotonic() < deadline):
        step()
        taken += 1
    return time.process_time() - start, taken


def apart(function: Callable[..., T], *arguments: object, limit: float) -> T | None:
    """Call it in a new process, which has its own peak of memory and can be ended in the middle of a step."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(function, arguments).get(limit)
        except multiprocessing.TimeoutError:
            return None


def named(package: str) -> str:
    name = {"pyb2d3": "Box2D 3, pyb2d3", "mujoco": "MuJoCo"}.get(package, package)
    return name if package == "atwood" else f"{name} {version(package)}"


def print_machine() -> None:
    """Also compiles the engine if need be, so that no time limit has to allow for that."""
    import atwood

    atwood.Simulation(atwood.Scene())
    info = Path("/proc/cpuinfo").read_text().splitlines() if Path("/proc/cpuinfo").exists() else []
    processor = next((line.partition(": ")[2] for line in info if line.startswith("model name")), platform.machine())
    print(f"{processor}, {multiprocessing.cpu_count()} cores, Python {platform.python_version()}")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(caption: str, headings: Iterable[str]) -> None:
    print(f"\n{caption}\n")
    print_row(*(cells := list(headings)))
    print("|---" * len(cells) + "|")
