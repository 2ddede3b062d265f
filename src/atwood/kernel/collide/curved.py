"""The narrow phase for a piece of a curve. It has a feature only where the distance has a minimum within the piece.

A piece has one side, and a thin track is a piece for each. Its corners are shapes of their own. A hollow or straight
piece may meet several vertices of a polygon, each with its own friction, and so is PIECE_SLOTS shapes that share them.
The second of these also holds the second minimum of a convex piece that nearly fits the hollow.
"""

import math

from atwood.kernel.collide.shapes import face_gap, frame, is_piece, support, vertex
from atwood.kernel.curves import FLAT_SIDE, Foot, distance_to_piece, foot_of_point, owner_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import SEAM
from atwood.kernel.records import HOLE, NOTHING, Contact, CoordinateKind, CurvePiece, ReferenceFace, Shape, Vertex
from atwood.kernel.scratch import Manifold
from atwood.kernel.tangency import tangency_of
from atwood.kernel.vectors import Vec, cross, direction, dot, into, left, length, scaled
from atwood.kernel.world import World

FACING = 0.95  # the cosine between a face's normal and a piece's chord's, below which they cannot be tangent
OPPOSED = 0.8  # the same between two pieces' chords
FIT = 4.0  # times a hollow's mean curvature: a piece that is sharper has one minimum over it
TIP = 0.02  # of its body's size: how far a curve's corner may sink into a thin track
OVERRUN = 0.05  # of the size: how far a piece runs on into its solid at an inner corner, to leave no crack there


@kernel
def collide_curved(w: World, contact: Contact, manifold: Manifold) -> None:
    """Without a feature, the separation is only a lower bound on the distance."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    own, other = (a, b) if sharpness(w, a) >= sharpness(w, b) else (b, a)
    piece, seam = w.model.pieces[own.piece], SEAM * contact.size
    manifold.axis.reference, manifold.axis.normal, manifold.separation = ReferenceFace.WORLD, 0j, math.inf
    is_hole = other.hollow > 0.0 and other.ring_slot == 1 and piece.sweep > 0.0
    if other.ring_slot > 0 and not (is_hole or (other.ring_slot == 1 and nearly_fits(w, piece, other))):
        return
    if own.ring_slot > 0 and (other.curved or own.ring_slot >= slots(other)):
        return
    if piece.sweep <= 0.0 and (other.plane or is_piece(other)):
        return
    manifold.separation = max(least_distance(w, own, other), 0.0)
    if manifold.separation > manifold.margin:
        return
    if is_piece(other):
        chord = frame(w, own, other)[1] * w.model.pieces[other.piece].half
        if dot(direction(piece.half), direction(chord)) < -OPPOSED:
            on_curve(w, manifold, own, other, NOTHING, seam)
    elif not other.plane:
        for index in range(other.count):
            if piece.sweep > 0.0 or slot_of(index, other.count) == own.ring_slot:
                on_piece(w, manifold, own, other, index, contact.size)
    if piece.sweep > 0.0 and not other.curved and (other.count > 1 or other.plane):
        inwards = into(frame(w, own, other)[1], left(direction(piece.half)))
        for index in range(other.count):
            if dot(inwards, vertex(w, other, index).normal) > FACING:
                on_curve(w, manifold, own, other, index, seam)
    if manifold.count > 0:
        manifold.count = 1 if piece.sweep > 0.0 else manifold.count  # two convex shapes meet at one point
        manifold.separation = min(manifold.first.gap, manifold.separation)
        manifold.axis.normal *= 1.0 if manifold.first.coordinate.a == a.body else -1.0


@small
def sharpness(w: World, shape: Shape) -> float:
    return w.model.pieces[shape.piece].sharpest if is_piece(shape) else -1.0


@small
def nearly_fits(w: World, piece: CurvePiece, other: Shape) -> bool:
    if not is_piece(other):
        return False
    hollow = w.model.pieces[other.piece]
    return piece.sweep * hollow.length < -FIT * hollow.sweep * piece.length


@small
def slots(polygon: Shape) -> int:
    return 1 if polygon.count == 1 else 2 + polygon.count % 2


@small
def slot_of(index: int, count: int) -> int:
    """Vertices that are neighbours never share one."""
    return 2 if index == count - 1 > 0 and index % 2 == 0 else index % 2


@kernel
def least_distance(w: World, own: Shape, other: Shape) -> float:
    """The widest gap between the shapes' shadows on a few axes. What lies behind a piece may be sunk in it."""
    (origin, rotor), piece = frame(w, own, other), w.model.pieces[own.piece]
    most, along, centre = -math.inf, direction(piece.half), origin + rotor * vertex(w, other, 0).point
    between = direction(centre - piece.middle)
    between = between if cross(along, between) < 0.0 else along
    across = rotor * left(direction(w.model.pieces[other.piece].half)) if is_piece(other) else left(along)
    has_back = is_piece(other) or (piece.thin and not other.curved)
    for axis in (along, -along, -left(along), between, across if has_back else along):
        if not other.plane:
            most = max(most, dot(axis, origin) - support(w, own, axis) - support(w, other, -into(rotor, axis)))
    for index in range(other.count if other.plane or (other.count > 1 and not other.curved) else 0):
        most = max(most, face_gap(w, vertex(w, other, index), own, -into(rotor, origin), rotor.conjugate()))
    most = most - own.bulge - other.bulge - other.radius
    if other.hollow > 0.0:
        farthest = max(length(piece.middle + piece.half - centre), length(piece.middle - piece.half - centre))
        return max(most, other.hollow - farthest - piece.bulge)
    return most


@small
def keep_nearest(manifold: Manifold, gap: float) -> bool:
    """Make room among the two nearest features. True: this one is to be the first."""
    if manifold.count > 0 and gap >= manifold.first.gap:
        manifold.count = 2
        return False
    manifold.second, manifold.count = manifold.first, min(manifold.count + 1, 2)
    return True


@small
def is_wanted(manifold: Manifold, gap: float) -> bool:
    return gap <= manifold.margin and (manifold.count < 2 or gap < manifold.second.gap)


@kernel
def on_piece(w: World, manifold: Manifold, own: Shape, other: Shape, index: int, size: float) -> None:
    """Add the feature of a vertex or a circle on a piece. A ring's hole is a circle of negative radius."""
    (origin, rotor), piece, seam = frame(w, own, other), w.model.pieces[own.piece], SEAM * size
    point, is_hole = origin + rotor * vertex(w, other, index).point, other.ring_slot > 0
    sense, radius = (-1.0, -other.hollow) if is_hole else (1.0, other.radius)
    foot = foot_of_point(w, own.piece, point, sense, 1)
    corner = piece.start_corner if foot.x < 0.0 else piece.end_corner
    if owner_of(w, foot) != own.piece or abs(foot.beyond) > (OVERRUN * size if corner < 0 else manifold.tolerance):
        return
    normal = -left(foot.tangent)
    height = dot(normal, point - foot.point)
    if not is_wanted(manifold, height - radius) or sense * (1.0 + foot.curvature * height) < -SEAM:
        return
    if other.hollow > 0.0:
        if (sense * height < 0.5 * (other.hollow + other.radius)) != is_hole or sense * height <= 0.0:
            return
    elif (piece.thin and not is_on_this_side(w, other, index, into(rotor, normal), height)) or (
        height < -seam and is_nearer_another(w, piece, point, -height)
    ):
        return
    is_at_end = corner > 0 and foot.piece == own.piece and (1.0 - abs(foot.x)) * length(piece.half) < seam
    if is_at_end and radius == 0.0 and not overhangs(w, other, index, into(rotor, scaled(foot.tangent, -foot.x))):
        return
    is_first = keep_nearest(manifold, height - radius)
    feature = manifold.first if is_first else manifold.second
    coordinate = feature.coordinate
    coordinate.kind, coordinate.a, coordinate.b = CoordinateKind.CURVE, other.body, own.body
    coordinate.anchor_a, coordinate.piece_a = vertex(w, other, index).point, HOLE if is_hole else NOTHING
    coordinate.anchor_b, coordinate.piece_b, coordinate.axis = 0j, own.piece, 0j
    coordinate.turn_a, coordinate.turn_b, coordinate.offset = 0.0, 0.0, radius
    feature.skin, feature.extent, feature.gap = radius, math.inf, height - radius
    if is_first:
        manifold.axis.normal = w.state.bodies[own.body].now.rotor * normal


@kernel
def on_curve(w: World, manifold: Manifold, own: Shape, other: Shape, index: int, seam: float) -> None:
    """Add the feature of a convex piece on another piece, or on a face of this index."""
    feature = manifold.second  # a convex piece keeps only its first
    coordinate, extent = feature.coordinate, math.inf
    coordinate.kind, coordinate.a, coordinate.b = CoordinateKind.CURVE, own.body, other.body
    coordinate.anchor_a, coordinate.piece_a, coordinate.anchor_b, coordinate.axis = 0j, own.piece, 0j, 0j
    coordinate.piece_b = other.piece if index == NOTHING else NOTHING
    coordinate.turn_a, coordinate.turn_b, coordinate.offset = 0.0, 0.0, other.radius
    if index != NOTHING:
        face = vertex(w, other, index)
        coordinate.axis, coordinate.anchor_b = face.normal, face.point + scaled(left(face.normal), 0.5 * face.edge)
        extent = math.inf if other.plane else 0.5 * face.edge
    a, b = w.state.bodies[own.body].now, w.state.bodies[other.body].now
    found = tangency_of(w, coordinate, a, b, 1)
    if other.ring_slot > 0:
        coordinate.axis, first = complex(FLAT_SIDE, 0.0), found.on_a
        found = tangency_of(w, coordinate, a, b, 1)
        if length(found.on_a.point - first.point) < seam:
            return
    on_a, on_b, gap = found.on_a, found.on_b, found.height - other.radius
    if gap > manifold.margin or (manifold.count > 0 and gap >= manifold.first.gap):
        return
    if owner_of(w, on_a) != own.piece or abs(on_a.beyond) > SEAM:
        return
    if index == NOTHING:
        if not is_tangent(w, own, other, on_a, on_b, found.height, manifold.tolerance, seam):
            return
    elif abs(on_b.start) > extent + manifold.tolerance or (
        found.height < -seam
        and depth_in(w, other, on_b.point + scaled(coordinate.axis, found.height)) < -found.height - seam
    ):
        return
    feature.skin, feature.extent, feature.gap = 0.0, extent, gap
    manifold.first, manifold.count, manifold.axis.normal = feature, 1, found.normal


@small
def is_tangent(
    w: World, own: Shape, other: Shape, on_a: Foot, on_b: Foot, height: float, tolerance: float, seam: float
) -> bool:
    """Whether the common normal of two curves lies in the other's piece, and is where they would touch."""
    origin, rotor = frame(w, own, other)
    if (
        owner_of(w, on_b) != other.piece
        or abs(on_b.beyond) > tolerance
        or dot(on_a.tangent, rotor * on_b.tangent) > 0.0
    ):
        return False
    if on_a.curvature * (1.0 + on_b.curvature * height) + on_b.curvature < -SEAM * on_a.curvature:
        return False
    return height >= -seam or not (
        is_nearer_another(w, w.model.pieces[own.piece], origin + rotor * on_b.point, -height)
        or is_nearer_another(w, w.model.pieces[other.piece], into(rotor, on_a.point - origin), -height)
    )


@small
def depth_in(w: World, polygon: Shape, point: Vec) -> float:
    """How far a point lies inside the nearest face."""
    least = math.inf
    for index in range(polygon.count):
        face = vertex(w, polygon, index)
        least = min(least, dot(face.normal, face.point - point))
    return least


@kernel
def is_nearer_another(w: World, piece: CurvePiece, point: Vec, distance: float) -> bool:
    """Whether a point behind a piece has a shorter way to its figure's outline. If so it may well be outside.

    At a cusp there is a tie, and then it is outside if it lies in front of the other piece.
    """
    for index in range(piece.first, piece.end):
        other = distance_to_piece(w, index, point, (1.0 + SEAM) * distance)
        if other < (1.0 - SEAM) * distance:
            return True
        if other < (1.0 + SEAM) * distance and not piece.thin:
            foot = foot_of_point(w, index, point, 1.0, 0)
            if cross(point - foot.point, foot.tangent) > 0.5 * distance:
                return True
    return False


@kernel
def is_on_this_side(w: World, shape: Shape, index: int, normal: Vec, height: float) -> bool:
    """Whether a shape, with a vertex at this height over a thin track, lies on the side that the normal points to."""
    if shape.curved:
        piece = w.model.pieces[shape.piece]
        inwards = dot(normal, piece.entry - w.model.pieces[piece.before].exit)
        is_over = height > dot(normal, vertex(w, shape, 0).point)  # its centre of mass is
        return inwards > 0.0 and height > -(TIP if is_over else SEAM) * shape.size
    if shape.radius > 0.0 or shape.count < 3:
        return height > 0.0
    centre = 0j
    for i in range(shape.count):
        centre += scaled(vertex(w, shape, i).point, 1.0 / shape.count)
    return height > max(-0.5 * depth_in(w, shape, centre), dot(normal, vertex(w, shape, index).point - centre))


@kernel
def overhangs(w: World, shape: Shape, index: int, inwards: Vec) -> bool:
    """Whether either edge at a vertex leads some way in a direction. If not, the vertex only brushes an end."""
    if shape.curved:
        piece = w.model.pieces[shape.piece]
        return max(dot(inwards, piece.entry), -dot(inwards, w.model.pieces[piece.before].exit)) > SEAM
    after, before = vertex(w, shape, index).normal, vertex(w, shape, index - 1 if index > 0 else shape.count - 1).normal
    return max(cross(after, inwards), -cross(before, inwards)) > SEAM


@kernel
def passes_end(w: World, corner: Shape, polygon: Shape, face: Vertex, seam: float) -> bool:
    """Whether a curve's corner only brushes the very end of a face, as a track's end does a box that slides off it."""
    origin, rotor = frame(w, polygon, corner)
    along = cross(face.normal, origin + rotor * vertex(w, corner, 0).point - face.point)
    if polygon.radius > 0.0 or seam < along < face.edge - seam:
        return False
    return not overhangs(w, corner, 0, into(rotor, left(face.normal) if along <= seam else -left(face.normal)))
