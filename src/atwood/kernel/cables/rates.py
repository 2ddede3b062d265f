"""The speeds of a heavy span, as linear forms.

They are linear in the velocities V of its two waypoints' centres, in the cable's speeds u past those, and in the rates
of its strand's sag and stretch. A force along such a speed does that times the speed as work, so a sum of forces is one
too.
"""

from typing import NamedTuple

from atwood.kernel.cables.catenary import SHORTEST_LEVER
from atwood.kernel.cables.geometry import centripetal
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward
from atwood.kernel.declare import kernel, small
from atwood.kernel.vectors import Vec, dot, left, scaled
from atwood.kernel.world import World


class Rate(NamedTuple):
    value: float
    bias: float  # its derivative, if no body accelerated
    near: Vec  # its coefficients: of V at the span's start and end,
    far: Vec
    start: float  # of u there,
    end: float
    sag: Vec  # and of the velocity of the strand's hidden body


@small
def no_rate() -> Rate:
    return Rate(0.0, 0.0, 0j, 0j, 0.0, 0.0, 0j)


@small
def plus(a: Rate, factor: float, b: Rate) -> Rate:
    return Rate(
        a.value + factor * b.value,
        a.bias + factor * b.bias,
        a.near + scaled(b.near, factor),
        a.far + scaled(b.far, factor),
        a.start + factor * b.start,
        a.end + factor * b.end,
        a.sag + scaled(b.sag, factor),
    )


@small
def biased(rate: Rate, more: float) -> Rate:
    return Rate(rate.value, rate.bias + more, rate.near, rate.far, rate.start, rate.end, rate.sag)


@small
def parting(w: World, point: Waypoint, axis: Vec, turning: float) -> Rate:
    """How fast the centres of a span move apart along an axis that turns."""
    end = onward(w, point)
    between = end.velocity - point.velocity
    bias = dot(axis, centripetal(w, end) - centripetal(w, point)) + turning * dot(left(axis), between)
    return Rate(dot(axis, between), bias, -axis, axis, 0.0, 0.0, 0j)


@small
def flows(w: World, point: Waypoint, start: float, end: float) -> Rate:
    """A sum of the cable's speeds past the two."""
    other = onward(w, point)
    bias = start * point.flow_bias + end * other.flow_bias
    return Rate(start * point.flow + end * other.flow, bias, 0j, 0j, start, end, 0j)


@small
def sagging(w: World, point: Waypoint, axis: Vec) -> Rate:
    """With 1 the rate of the strand's sag, and with i that of its stretch."""
    return Rate(dot(axis, w.state.waypoints[point.holder].sag_velocity), 0.0, 0j, 0j, 0.0, 0.0, axis)


@small
def growth_of(w: World, point: Waypoint) -> float:
    """The rate of its span's length."""
    end = onward(w, point)
    return dot(point.along, end.velocity - point.velocity) + (end.radius - point.radius) * point.turning


@kernel
def turning_of(w: World, cable: Cable, point: Waypoint) -> Rate:
    """The rate of its span's heading."""
    if point.span <= SHORTEST_LEVER * cable.size:
        return no_rate()
    across = parting(w, point, left(point.along), point.turning)
    return plus(no_rate(), 1.0 / point.span, biased(across, -point.turning * growth_of(w, point)))


@kernel
def loosening(w: World, point: Waypoint) -> Rate:
    """The rate of the slack that is free to sag in its span."""
    slack = plus(flows(w, point, 1.0, -1.0), -1.0, parting(w, point, point.along, point.turning))
    return plus(slack, point.portion, sagging(w, point, 1j)) if w.model.cables[point.cable].stiffness > 0.0 else slack


@small
def chord_velocity(w: World, point: Waypoint) -> Vec:
    return point.along * complex(growth_of(w, point), point.span * point.turning)


@kernel
def chord_rate(w: World, cable: Cable, point: Waypoint, axis: Vec) -> Rate:
    """The rate of its chord along a fixed axis. Turning a span moves its tangent points round their circles."""
    step = onward(w, point).radius - point.radius
    rate = plus(parting(w, point, axis, 0.0), step * dot(point.along, axis), turning_of(w, cable, point))
    return biased(rate, step * point.turning * point.turning * dot(left(point.along), axis))
