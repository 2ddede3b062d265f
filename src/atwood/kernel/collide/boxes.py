"""Upright boxes round shapes."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import Shape
from atwood.kernel.scratch import Box
from atwood.kernel.vectors import Vec, dot
from atwood.kernel.world import World


@small
def lower(a: Vec, b: Vec) -> Vec:
    return complex(min(a.real, b.real), min(a.imag, b.imag))


@small
def upper(a: Vec, b: Vec) -> Vec:
    return complex(max(a.real, b.real), max(a.imag, b.imag))


@small
def below(a: Vec, b: Vec) -> bool:
    return (a.real <= b.real) & (a.imag <= b.imag)


@small
def overlap(a: Box, b: Box) -> bool:
    return below(a.low, b.high) & below(b.low, a.high)  # one branch is foreseen better than four


@small
def overlap_if_rounded(a: Box, b: Box, radii: float) -> bool:
    """The same, for boxes whose corners have radii with this sum."""
    apart = upper(upper(a.low - b.high, b.low - a.high) + complex(radii, radii), 0j)
    return dot(apart, apart) <= radii * radii


@small
def widen(box: Box, margin: float) -> None:
    box.low -= complex(margin, margin)
    box.high += complex(margin, margin)


@small
def stretch(box: Box, shift: Vec) -> None:
    box.low, box.high = lower(box.low, box.low + shift), upper(box.high, box.high + shift)


@small
def enclose(w: World, shape: Shape, box: Box) -> None:
    """Write the box that holds a shape at its present pose."""
    now = w.state.bodies[shape.body].now
    box.low = box.high = now.position + now.rotor * w.model.vertices[shape.first].point
    for i in range(shape.first + 1, shape.first + shape.count):
        point = now.position + now.rotor * w.model.vertices[i].point
        box.low, box.high = lower(box.low, point), upper(box.high, point)
    widen(box, shape.radius + shape.bulge)


@kernel
def crosses(w: World, plane: Shape, box: Box) -> bool:
    """Whether any of a box lies on a plane's solid side."""
    now, edge = w.state.bodies[plane.body].now, w.model.vertices[plane.first]
    normal = now.rotor * edge.normal
    deepest = complex(
        box.low.real if normal.real > 0.0 else box.high.real, box.low.imag if normal.imag > 0.0 else box.high.imag
    )
    return dot(normal, deepest - now.position - now.rotor * edge.point) <= 0.0
