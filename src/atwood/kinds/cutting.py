"""Cuts a body along a line. The pieces' masses, centres and inertias are exact, and a curve stays a curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from atwood.base.errors import InputError
from atwood.geometry.edges import Edge, Loop, corners, encloses, moments
from atwood.geometry.points import pair
from atwood.geometry.polygons import untangled
from atwood.geometry.regions import SAME, left_of, size_of, split_at
from atwood.kernel.vectors import cross, dot
from atwood.kinds.body import Body
from atwood.kinds.curve import Path
from atwood.kinds.shape import Layer, MassProperties, combined
from atwood.kinds.shapes.polygon import Polygon
from atwood.lowering.parts import Part, Solid
from atwood.schema.declared import Data

PARING = 10 * SAME  # of its size: what is taken off a piece that touches itself, so that it no longer does
MASS_FIELDS = ("shape", "mass", "density", "inertia", "centre_of_mass", "velocity", "spin")


@dataclass(frozen=True, slots=True)
class Fragment:
    """Its points are from the whole body's centre of mass, in that body's axes."""

    loops: Sequence[Loop]
    discs: Sequence[Solid]  # whole circles of the body that lie in it
    share: float  # of the volume
    own: MassProperties
    thickness: float | None = None  # of a piece of a sphere, which then stands for its volume
    layers: Sequence[tuple[Layer, "Fragment | None"]] = ()  # those in it, each with its fragment unless it is whole

    @property
    def centre(self) -> complex:
        return self.own.centre

    @property
    def edges(self) -> list[Edge]:
        return [edge for loop in self.loops for edge in loop]

    def distance(self, point: complex) -> float:
        return 0.0 if encloses(self.edges, point) else min(edge.distance(point) for edge in self.edges)


def fragments(part: Part, layers: Sequence[Layer], origin: complex, along: complex) -> list[Fragment]:
    """Those on both sides of a line, largest first. None, if it misses. Each mass is a share of the whole's."""
    found = []
    sides = {heading: on_left(part.hull.edges, part.solids, origin, heading) for heading in (along, -along)}
    if not all(sides.values()):
        return []
    for heading, side in sides.items():
        for fragment in side:
            if part.hull.ball:
                fragment = as_cap(fragment, part, cross(heading, origin - part.hull.centre), 1j * heading)
            found.append(replace(fragment, own=fragment.own._replace(centre=fragment.centre - part.hull.centre)))
    if abs(math.fsum(each.share for each in found) - 1) > PARING:
        raise too_thin(part)
    found.sort(key=lambda each: -each.share)
    return with_layers(found, part, layers, origin, along) if layers else found


def too_thin(part: Part) -> InputError:
    return InputError(f'"{part.name}" is too thin for its size to be cut; make it thicker')


def on_left(edges: Sequence[Edge], solids: Sequence[Solid], origin: complex, heading: complex) -> list[Fragment]:
    """Of a uniform plate of unit mass."""
    whole, found = moments(edges).area, []
    discs = [
        Solid((point,), solid.radius)
        for solid in solids
        for point in solid.points
        if solid.radius > solid.hollow == 0 and cross(heading, point - origin) >= solid.radius
    ]
    for loops in left_of(edges, origin, heading):
        area, centre, gyration = moments([edge for loop in loops for edge in loop])
        found.append(Fragment(loops, discs, area / whole, MassProperties(area / whole, centre, gyration)))
    return found


def with_layers(
    found: Sequence[Fragment], part: Part, layers: Sequence[Layer], origin: complex, along: complex
) -> list[Fragment]:
    """Cuts each layer as a body of its own, and gives each fragment the masses that lie in it."""
    held: list[list[tuple[Layer, Fragment | None]]] = [[] for _ in found]
    tolerance = SAME * part.size
    pinches = [point for point in shared_corners(found, tolerance) if abs(cross(along, point - origin)) > tolerance]
    for layer in layers:
        # Where the whole comes apart at a point, so must the layer.
        edges = [each for edge in layer.figure.edges for each in split_at(edge, pinches, tolerance)]
        bits = [bit for heading in (along, -along) for bit in on_left(edges, layer.figure.solids, origin, heading)]
        homes = [home_of(bit, found, origin, along) for bit in bits]
        if len(set(homes)) == 1:
            held[homes[0]].append((layer, None))
            continue
        if abs(math.fsum(bit.share for bit in bits) - 1) > PARING:
            raise too_thin(part)
        uniform = combined([bit.own for bit in bits])
        shares = [
            MassProperties(bit.share / uniform.mass, bit.centre - uniform.centre, bit.own.gyration) for bit in bits
        ]
        scale, _ = fitted(shares, layer.own.gyration)
        for bit, (share, centre, gyration), home in zip(bits, shares, homes, strict=True):
            own = MassProperties(share * layer.own.mass, layer.own.centre + centre, scale * gyration)
            held[home].append((layer, replace(bit, own=own)))
    whole, weighed = combined([layer.own for layer in layers]), []
    for fragment, inside in zip(found, held, strict=True):
        masses = [(bit or layer).own for layer, bit in inside]
        if any(each.mass for each in masses):
            mass, centre, gyration = combined(masses)
            own = MassProperties(mass / whole.mass, centre - whole.centre, gyration)
            weighed.append(replace(fragment, own=own, layers=inside))
        elif part.free:
            raise InputError(f'the cut would free a piece of "{part.name}" that has no mass; give that piece one')
        else:
            weighed.append(replace(fragment, own=MassProperties(0.0, *moments(fragment.edges)[1:])))
    return weighed


def shared_corners(found: Sequence[Fragment], tolerance: float) -> list[complex]:
    """In order along a slant that no drawing follows, points that coincide are neighbours."""
    points = sorted((edge.start for each in found for edge in each.edges), key=lambda point: dot(point, 1 + 0.382j))
    return [point for point, following in pairwise(points) if abs(following - point) <= tolerance]


def home_of(bit: Fragment, found: Sequence[Fragment], origin: complex, along: complex) -> int:
    """Which of them holds it, told by a point that is clear of its corners and of the cut."""
    point = max((edge.at(0.382) for edge in bit.edges), key=lambda point: abs(cross(along, point - origin)))
    return min(range(len(found)), key=lambda index: found[index].distance(point))


def fitted(shares: Sequence[MassProperties], gyration: float) -> tuple[float, float]:
    """For shares of a unit mass about its centre: factors for their inertias and their spin, to match its gyration."""
    spread = math.fsum(each.mass * dot(each.centre, each.centre) for each in shares)
    own = math.fsum(each.mass * each.gyration for each in shares)
    return ((gyration - spread) / own, 1.0) if gyration > spread else (1.0, gyration / (spread + own))


def as_cap(fragment: Fragment, part: Part, level: float, normal: complex) -> Fragment:
    """Of a ball: a stack of disks of radius² r² - x², whose moments are polynomials that Gauss's rule sums exactly."""
    radius, (nodes, weights) = part.hull.ball, np.polynomial.legendre.leggauss(3)
    x = level + (radius - level) * (nodes + 1) / 2
    squares = (radius - x) * (radius + x)
    volumes = math.pi * squares * weights * (radius - level) / 2
    volume = float(volumes.sum())
    middle = float(volumes @ x) / volume
    gyration = float(volumes @ ((x - middle) ** 2 + squares / 4)) / volume
    share, area = volume / part.hull.volume, moments(fragment.edges).area
    own = MassProperties(share, part.hull.centre + middle * normal, gyration)
    return replace(fragment, share=share, own=own, thickness=volume / area)


def cut(written: Body, part: Part, pieces: Sequence[Fragment], origin: complex) -> tuple[list[Body], float]:
    """The pieces as bodies in the whole's frame, in which its centre of mass is at `origin`; and their spin over its.

    That is 1 unless its own inertia is too small for any such pieces. They then spin slower, with its angular momentum.
    """
    shares = [piece.own for piece in pieces]
    scale, slowing = fitted(shares, part.inertia / part.mass) if part.mass else (1.0, 1.0)
    adds_up = math.isclose(part.mass * combined(shares).gyration, part.inertia)
    bodies = []
    for piece in pieces:
        fields = {name: value for name, value in written.written().items() if name not in MASS_FIELDS}
        mass = piece.own.mass * part.mass
        if piece.layers:
            fields["shape"], exact = compound_of(piece, written, part, origin), adds_up
        else:
            outline, exact = outline_of(piece, origin, part.size)
            is_polygon = len(outline) == 1 and "position" not in outline[0]
            fields["shape"] = outline[0]["shape"] if is_polygon else {"kind": "compound", "pieces": outline}
            fields |= {"mass": mass} if mass else {}
        if mass and (written.inertia is not None or written.centre_of_mass is not None or not exact):
            fields |= {"inertia": scale * mass * piece.own.gyration, "centre_of_mass": pair(origin + piece.centre)}
        if part.charge:
            fields["charge"] = piece.own.mass * part.charge
        if part.velocity or part.spin:
            spin = slowing * part.spin
            fields |= {"velocity": pair(part.velocity + 1j * spin * part.pose.rotor * piece.centre), "spin": spin}
        bodies.append(Body.read(fields | ({"thickness": piece.thickness} if piece.thickness else {})))
    return bodies, slowing


def compound_of(piece: Fragment, written: Body, part: Part, origin: complex) -> Data:
    """Its layers. One that the cut has missed stays as it was written."""
    original, pieces = written.written()["shape"]["pieces"], []
    factor = piece.own.mass * part.mass / math.fsum((bit or layer).own.mass for layer, bit in piece.layers)
    for layer, bit in piece.layers:
        own = (bit or layer).own
        outline = original[layer.pieces]
        fields: Data = {"mass": factor * own.mass} if written.mass or written.density else {}
        if bit:
            outline, exact = outline_of(bit, origin, size_of(layer.figure.edges) / 2)
            if not outline:
                raise too_thin(part)
            fields = {"mass": fields.get("mass", own.mass)}
            if not exact or layer.own[1:] != layer.figure.own[1:]:
                centre = origin + own.centre - complex(*outline[0].get("position", (0, 0)))
                fields |= {"centre_of_mass": pair(centre), "radius_of_gyration": math.sqrt(own.gyration)}
        pieces += [outline[0] | fields, *outline[1:]]
    return {"kind": "compound", "pieces": pieces}


def outline_of(piece: Fragment, origin: complex, size: float) -> tuple[list[Data], bool]:
    """As pieces: a curve, or a polygon and the circles of its whole round corners; and whether that is exact."""
    discs = [
        next((disc for disc in piece.discs if lies_on(edge, disc, SAME * size)), None)
        for edge in piece.edges
        if edge.sweep
    ]
    if None in discs:
        outer, *holes = (Path.of([edge.moved(origin) for edge in loop]) for loop in piece.loops)
        return [{"shape": {"kind": "curve"} | outer | ({"holes": holes} if holes else {})}], piece.thickness is None
    used = dict.fromkeys(filter(None, discs))
    loops = [[origin + point for point in corners(loop, math.tau / 8)] for loop in piece.loops]
    simple = is_outline(loops)
    shapes = [polygon_of(each) for each in ([loops] if simple else untangled(loops, PARING * size))]
    circles = [
        {"shape": {"kind": "circle", "radius": disc.radius}, "position": pair(origin + disc.points[0])} for disc in used
    ]
    exact = simple and not any(edge.sweep for edge in piece.edges)
    return [{"shape": shape} for shape in shapes] + circles, exact


def polygon_of(loops: Sequence[Sequence[complex]]) -> dict[str, Any]:
    outer, *holes = ([pair(point) for point in loop] for loop in loops)
    return {"kind": "polygon", "vertices": outer} | ({"holes": [{"vertices": each} for each in holes]} if holes else {})


def is_outline(loops: Sequence[Sequence[complex]]) -> bool:
    """A piece may be pinched to a point."""
    try:
        Polygon.read(polygon_of(loops)).geometry()
    except InputError:
        return False
    return True


def lies_on(edge: Edge, disc: Solid, tolerance: float) -> bool:
    return (
        edge.sweep > 0
        and not edge.profile
        and abs(edge.centre - disc.points[0]) + abs(edge.radius - disc.radius) <= tolerance
    )
