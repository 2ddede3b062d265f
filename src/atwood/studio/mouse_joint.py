"""The pointer's pull on a body during a run."""

from collections.abc import Mapping
from typing import Annotated

from atwood.figure.marks import Mark
from atwood.kinds.element import Joint
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import Expr, Vector
from atwood.schema.fields import Pair, Point, vector

HAND = "your hand"  # its name in free-body diagrams
TARGET = "_hand_x", "_hand_y"  # the parameters that say where the pointer is
RATE = 20.0  # rad/s: quick to follow, and gentle enough for the sandbox's step


class MouseJoint(Joint):
    """A critically damped spring from a point of a body to the pointer."""

    at: Annotated[Pair, Point("The point that it holds.")]

    def lower(self, builder: ElementBuilder) -> Mapping[str, Expr]:
        part = builder.a.part
        at = builder.a.pose.centre if part.pointlike else vector(self.at)  # a particle has no other point
        point = part.point(builder.a.local(at))
        velocity = Vector(derivative(point.x), derivative(point.y))
        # The effective mass at that point: off its centre, the body also gives way by turning.
        mass = 1 / (1 / part.mass + (abs(builder.a.local(at)) ** 2 / part.inertia if part.inertia else 0))
        pull = (Vector(*map(builder.expr, TARGET)) - point) * (mass * RATE**2) - velocity * (2 * mass * RATE)
        builder.push_point(at, pull)
        return {}

    def draw(self, builder: ElementBuilder) -> list[Mark]:
        return []
