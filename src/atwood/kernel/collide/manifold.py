"""The narrow phase: how far apart two shapes are, and which vertices and faces would touch."""

import math

from atwood.kernel.collide.curved import collide_curved, passes_end
from atwood.kernel.collide.joined import always_meet
from atwood.kernel.collide.shapes import face_gap, frame, half_thickness, is_piece, support, vertex
from atwood.kernel.coordinates import arms, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ROUND_OFF, SEAM, TOUCH
from atwood.kernel.records import (
    NOTHING,
    RING_SLOTS,
    Axis,
    BodyType,
    Contact,
    CoordinateKind,
    ReferenceFace,
    Shape,
    Vertex,
)
from atwood.kernel.scratch import Feature, Manifold
from atwood.kernel.vectors import Vec, cross, direction, dot, into, left, length, scaled, taxicab
from atwood.kernel.world import World

PARALLEL = 0.999  # the cosine between two normals that count as one direction


@small
def world_normal(w: World, contact: Contact, axis: Axis) -> Vec:
    if axis.reference == ReferenceFace.WORLD:
        return axis.normal
    return (
        w.state.bodies[w.model.shapes[contact.a if axis.reference == ReferenceFace.A else contact.b].body].now.rotor
        * axis.normal
    )


@kernel
def separation_along(w: World, contact: Contact, axis: Axis) -> float:
    """The gap between the shapes' shadows on an axis: never more than their distance."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    if axis.reference >= ReferenceFace.HOLE_A:
        return (
            room_in_hole(w, a, b, RING_SLOTS)
            if axis.reference == ReferenceFace.HOLE_A
            else room_in_hole(w, b, a, RING_SLOTS)
        )
    here, there, normal = w.state.bodies[a.body].now, w.state.bodies[b.body].now, world_normal(w, contact, axis)
    shadows = support(w, a, -into(here.rotor, normal)) + support(w, b, into(there.rotor, normal))
    return dot(normal, here.position - there.position) - shadows - a.radius - b.radius


@small
def faces(own: Shape, other: Shape) -> int:
    """How many of a shape's faces may interval it from the other."""
    return own.count if own.plane or (own.count > 1 and not other.plane) else 0


@kernel
def best_face(w: World, own: Shape, other: Shape, favoured: Vec, bonus: float) -> tuple[int, float]:
    """The face that the other shape's vertices are farthest beyond. The favoured normal wins a near tie."""
    origin, rotor = frame(w, own, other)
    best, most = NOTHING, -math.inf
    for i in range(faces(own, other)):
        face = vertex(w, own, i)
        gap = face_gap(w, face, other, origin, rotor) + (bonus if face.normal == favoured else 0.0)
        if gap > most:
            best, most = i, gap
    return best, most


@kernel
def has_other_way_out(w: World, own: Shape, other: Shape, outwards: Vec, depth: float) -> bool:
    """Whether a face that looks another way than `outwards` (in world axes) is less than `depth` from parting them."""
    origin, rotor = frame(w, own, other)
    known = into(w.state.bodies[own.body].now.rotor, outwards)
    for i in range(faces(own, other)):
        face = vertex(w, own, i)
        if dot(face.normal, known) < PARALLEL and face_gap(w, face, other, origin, rotor) > -depth:
            return True
    return False


@small
def collide(w: World, contact: Contact, manifold: Manifold) -> None:
    """Fill a manifold for the present poses. It has features only if the shapes touch."""
    collide_within(w, contact, manifold, 0.0)


@kernel
def collide_within(w: World, contact: Contact, manifold: Manifold, margin: float) -> None:
    """Fill a manifold with the separating axis, and the features whose gap is within `margin`."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    here, there = w.state.bodies[a.body], w.state.bodies[b.body]
    extent = (
        taxicab(here.now.position)
        + taxicab(there.now.position)
        + here.max_extent
        + there.max_extent
        + a.radius
        + b.radius
    )
    manifold.tolerance = TOUCH * contact.size + 16.0 * ROUND_OFF * extent
    manifold.count, manifold.margin = 0, manifold.tolerance + margin
    manifold.cornered = manifold.buried = False
    if contact.passes:
        manifold.axis, manifold.separation = contact.axis, 0.0
        return
    if is_piece(a) or is_piece(b):
        collide_curved(w, contact, manifold)
        return
    if is_in_hole(w, a, b) or is_in_hole(w, b, a):
        in_hole(w, manifold, a, b)
        return
    if a.ring_slot + b.ring_slot > 0:  # the first slot is the ring's outside too
        manifold.separation = math.inf
        return
    # Faces that lie flat on each other tie, so a touching pair keeps the face that it has.
    last, bonus = contact.axis, 0.25 * manifold.tolerance if contact.touching else 0.0
    face_a, gap_a = best_face(w, a, b, -last.normal, bonus if last.reference == ReferenceFace.A else 0.0)
    face_b, gap_b = best_face(w, b, a, last.normal, bonus if last.reference == ReferenceFace.B else 0.0)
    if face_a == NOTHING and face_b == NOTHING:
        between_vertices(w, manifold, a, vertex(w, a, 0), b, vertex(w, b, 0))
        return
    on_a = gap_a > gap_b
    own, other, index = (a, b, face_a) if on_a else (b, a, face_b)
    rounded = a.radius + b.radius > 0.0
    a_is_tile = is_tile(w, a, b)
    if (a_is_tile or is_tile(w, b, a)) and not rounded and max(gap_a, gap_b) <= manifold.tolerance + bonus:
        tile, rider = (a, b) if a_is_tile else (b, a)
        outwards = vertex(w, own, index).normal
        outwards = outwards if on_a == a_is_tile else -frame(w, tile, rider)[1] * outwards
        exposed = face_over_seam(w, tile, rider, outwards, deepest_ride(w, rider, contact.size))
        if exposed != NOTHING:
            on_a, own, other, index = a_is_tile, tile, rider, exposed
    face, axis = vertex(w, own, index), manifold.axis
    origin, rotor = frame(w, own, other)
    gap = face_gap(w, face, other, origin, rotor)
    if rounded and other.count > 1 and not own.plane and meets_at_corners(w, manifold, a, b, gap):
        return
    # A circle beyond the face's end meets the corner there.
    if other.count == 1 and not own.plane and (gap > 0.0 or own.count == 2):
        centre = vertex(w, other, 0)
        along = cross(face.normal, origin + rotor * centre.point - face.point)
        if not 0.0 <= along <= face.edge:
            corner = face if along < 0.0 else vertex(w, own, index + 1)
            between_vertices(w, manifold, a, corner if on_a else centre, b, centre if on_a else corner)
            return
    axis.reference, axis.normal = (ReferenceFace.A, -face.normal) if on_a else (ReferenceFace.B, face.normal)
    manifold.separation = gap - a.radius - b.radius
    if manifold.separation > manifold.margin:
        return
    if other.count == 1:
        manifold.cornered = other.curved and not own.plane and passes_end(w, other, own, face, SEAM * contact.size)
        if not manifold.cornered:
            on_face(w, manifold, other, vertex(w, other, 0), own, face)
        return
    if not (
        contact.touching or own.plane or rounded or (is_tile(w, own, other) and ends_in_seam(w, own, index, other))
    ):
        normal, seam = world_normal(w, contact, axis), SEAM * contact.size
        manifold.cornered = has_other_way_out(w, a, b, -normal, seam) or has_other_way_out(w, b, a, normal, seam)
    if not manifold.cornered:
        between_faces(w, manifold, own, index, other)


@small
def is_tile(w: World, shape: Shape, rider: Shape) -> bool:
    """Whether a shape's seams count against another. A moving one's give way to a plane, and to other seams."""
    return shape.seamed and (w.state.bodies[shape.body].type == BodyType.FIXED or not (rider.seamed or rider.plane))


@small
def is_seam(w: World, corner: Vertex, outwards: Vec, rider: Shape) -> bool:
    """Whether, seen from a direction in its body's axes, a corner lies behind the next piece of its surface."""
    return dot(corner.ghost, outwards) > TOUCH and always_meet(w, w.model.shapes[corner.neighbour], rider)


@small
def deepest_ride(w: World, rider: Shape, size: float) -> float:
    """How far below a surface a shape may be, and still ride on it. The heap has its own way over a seam."""
    is_heaped = w.state.bodies[rider.body].state.heaped
    return SEAM * size if is_heaped or rider.plane else max(half_thickness(w, rider), SEAM * size)


@kernel
def face_over_seam(w: World, tile: Shape, rider: Shape, outwards: Vec, depth: float) -> int:
    """If a rider meets a tile from within a seam, less than `depth` down: the face that it meets instead."""
    origin, rotor = frame(w, tile, rider)
    for i in range(tile.count):
        corner = vertex(w, tile, i)
        if is_seam(w, corner, outwards, rider):
            face = vertex(w, tile, corner.exposed)
            leans = cross(face.normal, outwards) * (-1.0 if corner.exposed == i else 1.0)  # towards this corner
            if (
                leans > 0.0
                and dot(face.normal, outwards) < PARALLEL
                and face_gap(w, face, rider, origin, rotor) > -depth
            ):
                return corner.exposed
    return NOTHING


@kernel
def ends_in_seam(w: World, tile: Shape, index: int, rider: Shape) -> bool:
    """Whether the surface runs on from the end of a face that is nearer to where a rider meets it."""
    face, (origin, rotor) = vertex(w, tile, index), frame(w, tile, rider)
    lowest = origin + rotor * vertex(w, rider, 0).point
    for i in range(1, rider.count):
        point = origin + rotor * vertex(w, rider, i).point
        lowest = point if dot(face.normal, point - lowest) < 0.0 else lowest
    corner = face if cross(face.normal, lowest - face.point) < 0.5 * face.edge else vertex(w, tile, index + 1)
    return corner.exposed == index and is_seam(w, corner, corner.ghost, rider)


@kernel
def meets_at_corners(w: World, manifold: Manifold, a: Shape, b: Shape, face_gap: float) -> bool:
    """If the line between the nearest two vertices separates two polygons better than any face does, fill in those."""
    origin, rotor = frame(w, a, b)
    mine, its, between = 0, 0, complex(math.inf, 0.0)
    for j in range(b.count):
        point = origin + rotor * vertex(w, b, j).point
        for i in range(a.count):
            offset = point - vertex(w, a, i).point
            if dot(offset, offset) < dot(between, between):
                mine, its, between = i, j, offset
    axis = direction(between)
    gap = dot(axis, origin) - support(w, a, axis) - support(w, b, -into(rotor, axis))
    if gap <= max(face_gap, 0.0) + 0.01 * manifold.tolerance:
        return False
    between_vertices(w, manifold, a, vertex(w, a, mine), b, vertex(w, b, its))
    return True


@small
def hole_frame(w: World, ring: Shape, inner: Shape) -> tuple[Vec, Vec]:
    origin, rotor = frame(w, ring, inner)
    return origin - vertex(w, ring, 0).point, rotor


@small
def room_in_hole(w: World, ring: Shape, inner: Shape, stride: int) -> float:
    """The least gap between a ring's inside and the vertices of its slot; or, with a stride of 1, all vertices."""
    origin, rotor = hole_frame(w, ring, inner)
    farthest = 0.0
    for i in range(ring.ring_slot % stride, inner.count, stride):
        farthest = max(farthest, length(origin + rotor * vertex(w, inner, i).point))
    return ring.hollow - farthest - inner.radius


@small
def is_in_hole(w: World, ring: Shape, other: Shape) -> bool:
    """A curve's corner has no size, and so goes by the nearer side of the wall."""
    wall = (ring.radius - ring.hollow) * (0.5 if other.curved else 1.0)
    return ring.hollow > 0.0 and not other.plane and room_in_hole(w, ring, other, 1) > -wall


@kernel
def in_hole(w: World, manifold: Manifold, a: Shape, b: Shape) -> None:
    """Fill a manifold with the two vertices of a ring's slot that are nearest to its inside.

    Each vertex has its own normal, and so needs its own friction. That is why they are shared among slots.
    """
    holds = is_in_hole(w, a, b)
    ring, inner = (a, b) if holds else (b, a)
    origin, rotor = hole_frame(w, ring, inner)
    first, second, most, next_most = 0, NOTHING, -1.0, -1.0
    for i in range(ring.ring_slot, inner.count, RING_SLOTS):
        distance = length(origin + rotor * vertex(w, inner, i).point)
        if distance > most:
            first, second, most, next_most = i, first if most >= 0.0 else NOTHING, distance, most
        elif distance > next_most:
            second, next_most = i, distance
    manifold.axis.reference = ReferenceFace.HOLE_A if holds else ReferenceFace.HOLE_B
    manifold.separation = ring.hollow - most - inner.radius
    for index in (first, second):
        if index != NOTHING:
            feature = start_feature(manifold, CoordinateKind.NEGATIVE_DISTANCE, inner, vertex(w, inner, index), ring)
            feature.coordinate.anchor_b, feature.coordinate.offset = (
                vertex(w, ring, 0).point,
                inner.radius - ring.hollow,
            )
            feature.coordinate.axis, feature.gap = (
                direction(arms(w, feature.coordinate)[2]),
                value(w, feature.coordinate),
            )
            manifold.count += 1 if feature.gap <= manifold.margin else 0


@kernel
def between_faces(w: World, manifold: Manifold, own: Shape, index: int, other: Shape) -> None:
    """Add a feature for each end of the stretch where two faces meet: a vertex of one, lying on the other."""
    face, (origin, rotor) = vertex(w, own, index), frame(w, own, other)
    normal, facing = into(rotor, face.normal), 0
    for i in range(1, other.count):
        if dot(normal, vertex(w, other, i).normal) < dot(normal, vertex(w, other, facing).normal):
            facing = i
    high, low = vertex(w, other, facing), vertex(w, other, facing + 1)  # it runs against the own face
    to_high, to_low = origin + rotor * high.point - face.point, origin + rotor * low.point - face.point
    start, end = (-math.inf, math.inf) if own.plane else (-manifold.tolerance, face.edge + manifold.tolerance)
    # A tip that stands on the very end of the face must not meet that end with its flank as well.
    tip = to_low if dot(face.normal, to_low) < dot(face.normal, to_high) else to_high
    flank = dot(normal, high.normal) < -PARALLEL or not start <= cross(face.normal, tip) <= end
    if cross(face.normal, to_low) >= start:
        on_face(w, manifold, other, low, own, face)
    elif flank:
        on_face(w, manifold, own, face, other, high)
    if cross(face.normal, to_high) <= end:
        on_face(w, manifold, other, high, own, face)
    elif flank:
        on_face(w, manifold, own, vertex(w, own, index + 1), other, high)


@small
def start_feature(manifold: Manifold, kind: CoordinateKind, a: Shape, point: Vertex, b: Shape) -> Feature:
    feature = manifold.second if manifold.count else manifold.first
    coordinate = feature.coordinate
    coordinate.kind, coordinate.a, coordinate.b, coordinate.anchor_a = kind, a.body, b.body, point.point
    coordinate.turn_a, coordinate.turn_b, coordinate.offset = 0.0, 0.0, a.radius + b.radius
    feature.skin, feature.extent = a.radius, math.inf
    return feature


@kernel
def on_face(w: World, manifold: Manifold, a: Shape, point: Vertex, b: Shape, face: Vertex) -> None:
    """Add the feature of a's vertex against b's face, if it is near enough."""
    if a.count == 2 and w.state.bodies[a.body].borne:  # within an interval its end runs on past the wheel's curve
        manifold.buried = True
        return
    feature = start_feature(manifold, CoordinateKind.BODY_AXIS, a, point, b)
    coordinate = feature.coordinate
    coordinate.axis, coordinate.anchor_b = face.normal, face.point + scaled(left(face.normal), 0.5 * face.edge)
    feature.gap = value(w, coordinate)
    if not b.plane:  # shapes that overlap may start beyond the end
        beside = abs(cross(w.state.bodies[b.body].now.rotor * face.normal, arms(w, coordinate)[2]))
        feature.extent = 0.5 * face.edge if beside <= 0.5 * face.edge + 2.0 * manifold.tolerance else math.inf
    if feature.gap <= manifold.margin:
        manifold.count += 1


@kernel
def between_vertices(w: World, manifold: Manifold, a: Shape, point_a: Vertex, b: Shape, point_b: Vertex) -> None:
    """Fill a manifold for two vertices, with their radii."""
    # A coordinate's a is round whenever one of the two is, so that `skin` finds the point of contact.
    if a.radius > 0.0:
        feature, sign = start_feature(manifold, CoordinateKind.DISTANCE, a, point_a, b), 1.0
        feature.coordinate.anchor_b = point_b.point
    else:
        feature, sign = start_feature(manifold, CoordinateKind.DISTANCE, b, point_b, a), -1.0
        feature.coordinate.anchor_b = point_a.point
    feature.coordinate.axis = direction(arms(w, feature.coordinate)[2])
    manifold.axis.reference, manifold.axis.normal = ReferenceFace.WORLD, scaled(feature.coordinate.axis, sign)
    manifold.separation = feature.gap = value(w, feature.coordinate)
    manifold.count = 1 if feature.gap <= manifold.margin and a.radius + b.radius > 0.0 else 0
    if manifold.count > 0 and (is_tile(w, a, b) or is_tile(w, b, a)):
        tile, corner, rider, outwards = (a, point_a, b, -1.0) if is_tile(w, a, b) else (b, point_b, a, 1.0)
        if is_seam(w, corner, into(w.state.bodies[tile.body].now.rotor, scaled(manifold.axis.normal, outwards)), rider):
            face, (origin, rotor), size = vertex(w, tile, corner.exposed), frame(w, tile, rider), min(a.size, b.size)
            manifold.count, gap = 0, face_gap(w, face, rider, origin, rotor) - a.radius - b.radius
            if -deepest_ride(w, rider, size) < gap < -SEAM * size:  # it rides below the surface, which runs on
                manifold.axis.reference = ReferenceFace.B if outwards > 0.0 else ReferenceFace.A
                manifold.axis.normal = scaled(face.normal, outwards)
                manifold.separation = gap
