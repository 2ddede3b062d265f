"""What the heap needs to know of the model. It is worked out once."""

import math

from atwood.kernel.coordinates import is_anchored
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import LOPSIDED
from atwood.kernel.records import NOTHING, Body, BodyType, Constraint, Law, Reads, Shape
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.vectors import dot, scaled
from atwood.kernel.world import World

THINNEST, CURVED = 0.01, 0.05  # of its size: the least that any shape is taken to have, and a piece of a curve


@small
def is_plain(w: World, constraint: Constraint) -> bool:
    """Whether joints.py can take it: a joint, a limit, a motor, a spring or a force between two bodies."""
    coordinate, law = constraint.coordinate, constraint.law
    return (
        (law <= Law.VELOCITY or law == Law.SPRING or law == Law.FORCE or law == Law.ISLAND_EDGE)
        and is_anchored(coordinate)
        and constraint.cable == constraint.normal == constraint.bound == NOTHING
        and constraint.reads < (Reads.VELOCITIES if law == Law.VELOCITY else Reads.FORCES)
        and not (constraint.mesh.play > 0.0 or constraint.endless or constraint.follows)
        and BodyType.DRIVEN not in (w.state.bodies[coordinate.a].type, w.state.bodies[coordinate.b].type)
    )


@small
def is_delicate_constraint(w: World, constraint: Constraint) -> bool:
    """Whether it has a pace or events of its own, which ticks of a fixed length might miss."""
    has_events = constraint.breakable.strength > 0.0 or constraint.restitution > 0.0
    return constraint.varies or has_events or not is_plain(w, constraint)


@small
def is_delicate_body(w: World, body: Body) -> bool:
    return w.heap.all_delicate or body.immersion != NOTHING or body.segment.length > 0.0 or body.massless


@small
def fits_heap(body: Body) -> bool:
    """Whether the numbers of a body that may touch something fit 32 bits."""
    fits = 1e-12 <= body.mass <= 1e12 and 1e-6 <= body.size <= 1e6 and body.inertia <= 1e24
    return not body.needs_ccd or (fits and not 0.0 < body.inertia < 1e-24)


@kernel
def survey(w: World) -> None:
    """Describe each body, and find whether any cluster could be delicate."""
    heap, plain = w.heap, len(w.model.drivers) + len(w.model.cables) == 0
    heap.all_delicate = len(w.model.attractors) > 0  # these act at a distance, as a cable that wraps may
    for i in range(len(w.model.cables)):
        heap.all_delicate = heap.all_delicate or w.model.cables[i].wraps
    for i in range(len(w.state.bodies)):
        body, grain, w.scratch.roots[i] = w.state.bodies[i], heap.grains[i], i
        grain.position, grain.rotor, grain.min_extent = body.now.position, body.now.rotor, math.inf
        grain.unjointed, grain.per_press, heap.crowds[i].count = body.unjointed, 1 / 6 if body.unjointed else 2 / 3, i
    for i in range(w.model.joint_constraints):
        constraint = w.state.constraints[i]
        a, b = constraint.coordinate.a, constraint.coordinate.b
        plain = plain and not is_delicate_constraint(w, constraint)
        if constraint.law == Law.EQUALITY and min(w.state.bodies[a].type, w.state.bodies[b].type) >= BodyType.FREE:
            join_roots(w, a, b)
    for i in range(len(w.state.bodies)):  # a root's `count` names the heaviest body of its mechanism
        root = heap.crowds[root_of(w, i)]
        root.count = i if w.state.bodies[i].mass > w.state.bodies[root.count].mass else root.count
    lightest, heaviest, heap.free_bodies, jointed, bouncy = math.inf, 0.0, 0, False, False
    for place in range(len(w.model.movers)):
        i = w.model.movers[place]
        body, grain, most = w.state.bodies[i], heap.grains[i], heap.crowds[root_of(w, i)].count
        grain.burden = 0.0 if most == i else w.state.bodies[most].mass
        heap.free_bodies += body.type >= BodyType.FREE
        plain = plain and not is_delicate_body(w, body)
        if body.needs_ccd and body.type >= BodyType.FREE:
            lightest, jointed = min(lightest, body.mass), jointed or not body.unjointed
            heaviest = max(heaviest, body.mass if body.unjointed else grain.burden)
    for i in range(len(w.model.shapes)):
        shape = w.model.shapes[i]
        heap.grains[shape.body].min_extent = min(heap.grains[shape.body].min_extent, min_extent_of(w, shape))
        plain, bouncy = plain and shape.hollow == 0.0 and not shape.curved, bouncy or shape.surface.restitution > 0.0
    heap.load_ratio = heaviest / lightest
    heap.all_plain, heap.surveyed = plain and heap.load_ratio <= LOPSIDED and not (jointed and bouncy), True


@small
def min_extent_of(w: World, shape: Shape) -> float:
    """From the mean of its vertices to its nearest edge."""
    if shape.plane or shape.hollow > 0.0:
        return math.inf if shape.plane else 0.5 * (shape.radius - shape.hollow)
    if shape.curved:
        return CURVED * shape.size
    centre, nearest = 0j, math.inf
    for i in range(shape.first, shape.first + shape.count):
        centre += scaled(w.model.vertices[i].point, 1.0 / shape.count)
    for i in range(shape.first, shape.first + shape.count):
        nearest = min(nearest, dot(w.model.vertices[i].normal, w.model.vertices[i].point - centre))
    return max(nearest + shape.radius, THINNEST * shape.size)
