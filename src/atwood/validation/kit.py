"""Short ways to write the parts that many scenes share. A point is a complex number, x + iy."""

import cmath
from typing import Any

from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.kinds.shapes.box import Box
from atwood.kinds.shapes.circle import Circle
from atwood.kinds.shapes.plane import Plane
from atwood.kinds.shapes.polygon import Polygon
from atwood.scene.document import World
from atwood.scene.scene import Scene

g = 9.81
WEIGHTLESS = World(gravity=(0, 0))


def build(world: World | None = None, /, **items: Body | Element) -> Scene:
    scene = Scene(world=world)
    for name, item in items.items():
        scene.add(name, item)
    return scene


def xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def hanging(length: float, angle: float) -> complex:
    """The end of a pendulum that hangs from the origin, turned counter-clockwise from straight down."""
    return -1j * cmath.rect(length, angle)


def particle(at: complex, **fields: Any) -> Body:
    return Body(position=xy(at), **fields)


def box(width: float, height: float, at: complex, **fields: Any) -> Body:
    return Body(shape=Box(width=width, height=height), position=xy(at), **fields)


def disk(radius: float, at: complex, **fields: Any) -> Body:
    return Body(shape=Circle(radius=radius), position=xy(at), **fields)


def ball(radius: float, at: complex, **fields: Any) -> Body:
    return Body(shape=Circle(radius=radius, sphere=True), position=xy(at), **fields)


def polygon(*corners: complex, **fields: Any) -> Body:
    return Body(shape=Polygon(vertices=[xy(corner) for corner in corners]), **fields)


def ground(angle: float = 0, through: complex = 0, **fields: Any) -> Body:
    return Body(shape=Plane(), position=xy(through), angle=angle, **fields)


def bar(start: complex, end: complex, mass: float, **fields: Any) -> Body:
    """The textbook's thin rod: its inertia is m L²/12, and its ends are pointed so that they alone touch."""
    length = abs(end - start)
    half = (0.42 - 0.025j, 0.5, 0.42 + 0.025j)
    corners = [side * length * corner for side in (1, -1) for corner in half]
    pose = {"position": xy((start + end) / 2), "angle": cmath.phase(end - start)}
    return polygon(*corners, mass=mass, inertia=mass * length**2 / 12, **pose, **fields)
