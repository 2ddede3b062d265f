"""Makes one surface of the pieces that meet to within a hair: those of all fixed bodies, or of any that move as one.

Faces that are flush move onto one line, and a corner at a seam moves to where the surface's two faces cross. It also
gets a ghost edge, by which the kernel knows that it is no real corner.
"""

import cmath
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from atwood.geometry.nearby import Indices, overlapping
from atwood.kernel.limits import HAIR, MAX_HAIR, MIN_HAIR, ROUND_OFF
from atwood.kernel.records import BodyType
from atwood.kernel.vectors import cross, dot
from atwood.lowering.parts import Part, Pose, Seam, Solid, clusters

EXACT = 1e-8  # of a hair: less than this is round-off
PARALLEL = 1e-9  # rad: and so is this
WIDEST = 2.5e-3  # the widest hair, as a share of a piece's mean side, unless its place was typed to four decimals
SHORTEST = 10.0  # hairs: a shorter face has a finer hair
SHALLOW = 0.05  # the sine of an angle below which two lines cross too far away for a corner to go there
FOLDED = -0.98  # the cosine of a turn that leads back between two pieces, and not on along a surface


@dataclass(slots=True, eq=False)
class Face:
    """An edge of a convex piece, counter-clockwise and in world axes."""

    part: Part
    piece: int
    number: int
    start: complex
    end: complex
    hair: float
    heading: complex  # with `point`, the line that it is to lie on
    point: complex
    flush: bool = False  # that line is shared with other faces

    @property
    def key(self) -> tuple[int, int]:
        return self.part.index, self.piece

    @property
    def plane(self) -> bool:
        return self.part.solids[self.piece].plane

    def moved(self) -> tuple[complex, complex]:
        """Its ends as its piece now has them."""
        if self.plane:
            return self.start, self.end
        points, pose = self.part.solids[self.piece].points, self.part.pose
        return pose.point(points[self.number]), pose.point(points[(self.number + 1) % len(points)])

    def place(self, point: complex) -> complex:
        """How far a point is along the face from its start, and how far inside it."""
        return (point - self.start) * self.heading.conjugate()


def join_surfaces(parts: Sequence[Part]) -> None:
    """Writes the `solids` and `seams` of the fixed ones together, and of each other one alone."""
    join_pieces([part for part in parts if part.type == BodyType.FIXED and part.collides])
    alike: dict[tuple[Solid, ...], Part] = {}
    for part in parts:
        if part.type != BodyType.FIXED and part.collides and len(part.solids) > 1:
            if (solids := tuple(part.solids)) not in alike:
                alike[solids] = replace(part, pose=Pose(), seams={})
                join_pieces([alike[solids]])
            part.solids = alike[solids].solids
            part.seams = {corner: seam._replace(neighbour=part.index) for corner, seam in alike[solids].seams.items()}


def join_group(group: Sequence[tuple[Part, Pose]]) -> None:
    """The same for bodies that move as one, each of which is given with a pose that they have together."""
    members = [(part, pose) for part, pose in group if part.type != BodyType.FIXED and part.collides and not part.owner]
    posed = [replace(part, pose=pose, seams=dict(part.seams)) for part, pose in members if len(members) > 1]
    join_pieces(posed)
    for (part, _), joined in zip(members, posed, strict=False):
        part.solids, part.seams = joined.solids, joined.seams


def join_pieces(parts: Sequence[Part]) -> None:
    if sum(len(part.solids) for part in parts) < 2 or not (faces := list(faces_of(parts))):
        return
    pairs = list(near_pairs(faces))
    for group in flush_groups(faces, pairs):
        align(group)
    near = defaultdict(list)
    for i, j in pairs:
        near[faces[i]].append(faces[j])
        near[faces[j]].append(faces[i])
    seams = []
    for index, face in enumerate(faces):
        if not face.plane:
            before = faces[index - 1 if face.number else index + len(face.part.solids[face.piece].points) - 1]
            way = straightest_way(before, face, near.get(face, ()))
            seams += [(face, *way)] if way else []
            if way or before.flush or face.flush:
                move_corner(before, face, way)
    for after, own, other in seams:
        note_seam(after, own, other)


def is_typed(points: Sequence[complex]) -> bool:
    """Whether they have four decimals, and so may be off by half of the last."""
    parts = [part * 1e4 for point in points for part in (point.real, point.imag)]
    return all(abs(part - round(part)) < 1e-6 for part in parts)


def faces_of(parts: Sequence[Part]) -> Iterator[Face]:
    """A plane's face is cut to a length that passes all the others."""
    corners: list[complex] = []
    for part in parts:
        for piece, solid in enumerate(part.solids):
            if len(solid.points) > 1 and not solid.piece:
                points = [part.pose.point(point) for point in solid.points]
                edges = list(zip(points, points[1:] + points[:1], strict=True))
                if any(start == end for start, end in edges):  # it is lost in the rounding of its position
                    continue
                corners += points
                size = math.fsum(abs(end - start) for start, end in edges) / 4 + solid.radius  # its mean side
                area = math.fsum(cross(start - points[0], end - points[0]) for start, end in edges) / 2
                # A long slab is no less exact than a short one, so its thickness sets the least.
                widest = MAX_HAIR if is_typed([part.pose.centre]) or is_typed(points) else WIDEST
                hair = max(min(HAIR, widest * size), MIN_HAIR * (area / size / 2 + solid.radius))
                for number, (start, end) in enumerate(edges):
                    length = abs(end - start)
                    yield Face(
                        part, piece, number, start, end, min(hair, length / SHORTEST), (end - start) / length, start
                    )
    for part in parts if corners else ():
        if part.solids[0].plane:
            point, heading = part.pose.point(part.solids[0].points[0]), -part.pose.rotor
            reach = 2 * max(abs(corner - point) for corner in corners)
            yield Face(part, 0, 0, point - reach * heading, point + reach * heading, np.inf, heading, point)


def near_pairs(faces: Sequence[Face]) -> Iterator[tuple[int, int]]:
    """Those of different pieces, with the same rounding, of which one ends within a hair of the other."""
    starts, ends = np.array([(face.start, face.end) for face in faces]).T
    margin = max(face.hair for face in faces if not face.plane)
    pieces = np.array([face.key for face in faces])
    radii = np.array([face.part.solids[face.piece].radius for face in faces])
    lengths, back = abs(ends - starts), np.conj([face.heading for face in faces])

    def ends_on(i: Indices, j: Indices) -> NDArray[np.bool_]:
        place = (np.stack([starts[i], ends[i]]) - starts[j]) * back[j]
        return np.asarray(abs(place - place.real.clip(0, lengths[j])).min(axis=0) <= 2 * margin)

    for i, j in overlapping(starts, ends, margin):
        alike = (pieces[i] != pieces[j]).any(axis=1) & (abs(radii[i] - radii[j]) <= EXACT * margin)
        alike &= ends_on(i, j) | ends_on(j, i)
        yield from zip(i[alike].tolist(), j[alike].tolist(), strict=True)


def flush_groups(faces: Sequence[Face], pairs: Sequence[tuple[int, int]]) -> list[list[Face]]:
    groups = defaultdict(list)
    flush = ((i, j) for i, j in pairs if are_flush(faces[i], faces[j]))
    for face, first in zip(faces, clusters(len(faces), flush), strict=True):
        groups[first].append(face)
    return [group for group in groups.values() if len(group) > 1]


def are_flush(a: Face, b: Face) -> bool:
    """Whether two faces look the same way and meet, and the shorter lies within a hair of the longer's line."""
    if dot(a.heading, b.heading) < 0.9 or (a.plane and b.plane):
        return False
    if a.part is b.part and (a.end == b.start or b.end == a.start):  # an outline that bends there was meant to
        return abs(a.heading - b.heading) < PARALLEL
    short, long = sorted((a, b), key=lambda face: abs(face.end - face.start))
    hair, start, end = min(a.hair, b.hair), long.place(short.start), long.place(short.end)
    meet = end.real >= -hair and start.real <= abs(long.end - long.start) + hair
    return meet and max(abs(start.imag), abs(end.imag)) <= hair


def mean(points: Sequence[complex]) -> complex:
    return complex(statistics.fmean(point.real for point in points), statistics.fmean(point.imag for point in points))


def align(group: Sequence[Face]) -> None:
    """Give faces one line, if one passes within a hair of them all. If none does, they are a curve."""
    planes = [face for face in group if face.plane]
    ends = [(point, face.hair) for face in group if not face.plane for point in (face.start, face.end)]
    middle = mean([point for point, _ in ends])
    longest = max(group, key=lambda face: abs(face.end - face.start))
    fitted = cmath.sqrt(mean([(point - middle) ** 2 for point, _ in ends]))  # the direction of least squares
    fitted *= np.sign(dot(fitted, longest.heading)) / abs(fitted)
    # An angle that all share was typed, and is more exact than their positions.
    is_shared = all(abs(face.heading - longest.heading) < PARALLEL for face in group)
    lines = [(plane.point, plane.heading) for plane in planes] or [
        (middle + 1j * heading * statistics.median(cross(heading, point - middle) for point, _ in ends), heading)
        for heading in ([longest.heading, fitted] if is_shared else [fitted])
    ]
    for origin, heading in lines:
        if all(abs(cross(heading, point - origin)) <= hair for point, hair in ends):
            for face in group:
                face.point, face.heading, face.flush = origin, complex(heading), True
            return


def move_corner(before: Face, after: Face, way: tuple[Face, Face] | None) -> None:
    """Move the corner between two faces of a piece onto the surface."""
    part, corner, lines = after.part, after.start, sorted((before, after), key=precedence)
    if way:
        own, other = way
        lines = [other, own, *(face for face in lines if face.flush)]
        theirs = other.start if own is before else other.end
        if abs(theirs - corner) <= 2 * min(own.hair, other.hair):
            corner = (corner + theirs) / 2
            lines.sort(key=precedence)
    corner = crossing(corner, lines)
    behind = ((corner - before.moved()[0]) * before.heading.conjugate()).real
    ahead = ((after.moved()[1] - corner) * after.heading.conjugate()).real
    if min(abs(corner - after.start), behind, ahead) > EXACT * after.hair:  # no face may shrink to nothing
        solids = list(part.solids)
        points = list(solids[after.piece].points)
        points[after.number] = (corner - part.pose.centre) * part.pose.rotor.conjugate()
        solids[after.piece] = replace(solids[after.piece], points=tuple(points))
        part.solids = solids


def note_seam(after: Face, own: Face, other: Face) -> None:
    """Give the corner at the start of a face its ghost, if it has really come to lie on the other piece's face."""
    corner, (start, end) = after.moved()[0], other.moved()
    length = abs(end - start)
    heading = (end - start) / length
    place, rounding = (corner - start) * heading.conjugate(), 4 * EXACT * after.hair + 4 * ROUND_OFF * abs(corner)
    if abs(place.imag) <= rounding and -rounding <= place.real <= length + rounding:
        ghost = (-heading if own is after else heading) * after.part.pose.rotor.conjugate()
        after.part.seams[after.piece, after.number] = Seam(ghost, own.number, other.part.index)


def straightest_way(before: Face, after: Face, near: Sequence[Face]) -> tuple[Face, Face] | None:
    """The corner's own face, and the face of another piece that carries it on with the least turn."""
    best, straightest, own_turn = None, FOLDED, after.heading * before.heading.conjugate()
    for other in near:
        hair, length = min(before.hair, after.hair, other.hair), abs(other.end - other.start)
        place = other.place(after.start)
        if abs(place.imag) > hair or not -hair <= place.real <= length + hair:
            continue
        for own, room, turn in (
            (before, length - place.real, other.heading * before.heading.conjugate()),
            (after, place.real, after.heading * other.heading.conjugate()),
        ):
            is_outside = turn.imag <= 0 or turn.real > own_turn.real + PARALLEL
            if room > hair and is_outside and turn.real > straightest:
                best, straightest = (own, other), turn.real
    return best


def precedence(face: Face) -> tuple[bool, tuple[int, int]]:
    """A line that flush faces share goes first. Two corners that meet must agree on the order."""
    return not face.flush, face.key


def crossing(point: complex, lines: Sequence[Face]) -> complex:
    """Where the first line crosses the steepest of the others, or if all are shallow, its point nearest to this."""
    first, *others = lines
    point = first.point + first.heading * dot(first.heading, point - first.point)
    second = max(others, key=lambda face: abs(cross(face.heading, first.heading)))
    sine = cross(second.heading, first.heading)
    return point - first.heading * cross(second.heading, point - second.point) / sine if abs(sine) > SHALLOW else point
