"""What the narrow phase reads of a shape."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import Shape, Vertex
from atwood.kernel.vectors import Vec, dot, into
from atwood.kernel.world import World


@small
def is_piece(shape: Shape) -> bool:
    """Whether it is a piece of a curve. A curve's corners are plain points."""
    return shape.curved and shape.count > 1


@small
def vertex(w: World, shape: Shape, index: int) -> Vertex:
    return w.model.vertices[shape.first + (index if index < shape.count else 0)]


@small
def frame(w: World, own: Shape, other: Shape) -> tuple[Vec, Vec]:
    """The other shape's origin and rotor in the own shape's axes."""
    here, there = w.state.bodies[own.body].now, w.state.bodies[other.body].now
    return into(here.rotor, there.position - here.position), into(here.rotor, there.rotor)


@small
def support(w: World, shape: Shape, along: Vec) -> float:
    """How far a shape's vertices reach in a direction given in its own axes."""
    farthest = -math.inf
    for i in range(shape.first, shape.first + shape.count):
        farthest = max(farthest, dot(along, w.model.vertices[i].point))
    return farthest


@kernel
def half_thickness(w: World, shape: Shape) -> float:
    """How deep its middle lies. A plane and a piece of a curve have none."""
    if shape.plane or shape.curved:
        return math.inf
    if shape.count == 1:
        return 0.5 * (shape.radius - shape.hollow) if shape.hollow > 0.0 else shape.radius
    total, least = 0j, math.inf
    for i in range(shape.count):
        total += vertex(w, shape, i).point
    for i in range(shape.count):
        face = vertex(w, shape, i)
        least = min(least, dot(face.normal, face.point) - dot(face.normal, total) / shape.count)
    return least + shape.radius


@small
def face_gap(w: World, face: Vertex, other: Shape, origin: Vec, rotor: Vec) -> float:
    return dot(face.normal, origin - face.point) - support(w, other, -into(rotor, face.normal))
