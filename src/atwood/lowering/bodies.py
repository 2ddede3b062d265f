"""The kernel's tables of bodies: their motion, their solids, the fluids round them and what attracts them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.geometry.edges import sides
from atwood.kernel.records import NOTHING, RING_SLOTS, Audience, BodyType
from atwood.lowering.curves import piece_rows, piece_slots_of
from atwood.lowering.fluids import immersion_tables
from atwood.lowering.overrides import Overrides
from atwood.lowering.parts import Part, Solid, clusters
from atwood.lowering.rounding import rounded_solids
from atwood.lowering.rows import Fields, table
from atwood.lowering.scene import LoweredScene
from atwood.native.memory import ITEMS
from atwood.schema.problems import FieldError

Vertex = tuple[complex, complex, float, complex, int, int]
SEAMLESS = (0j, NOTHING, NOTHING)


def body_tables(lowered: LoweredScene) -> dict[str, NDArray[Any]]:
    bodies = table("bodies", map(body_fields, lowered.parts))
    bodies["cluster"] = clusters(len(bodies), lowered.welded)
    welds = [
        (constraint.coordinate.a.index, constraint.coordinate.b.index) for constraint, rigid in lowered.bonds if rigid
    ]
    bodies["weldment"] = clusters(len(bodies), lowered.welded + welds) if welds else bodies["cluster"]
    bodies["unjointed"] = unjointed_bodies(lowered, bodies)
    attractors = table("attractors", attractors_of(lowered))
    return {"bodies": bodies, "attractors": attractors} | shape_tables(lowered) | immersion_tables(lowered.immersions)


def unjointed_bodies(lowered: LoweredScene, bodies: NDArray[Any]) -> NDArray[np.bool_]:
    """Those that only contacts, gravity and fluids act on, and whose numbers fit a heap's 32 bits."""
    plain: NDArray[np.bool_] = (bodies["type"] == BodyType.FREE) & bodies["needs_ccd"]
    for name, bound in (("mass", 1e12), ("inertia", 1e24), ("size", 1e6)):
        plain &= (1 / bound <= bodies[name]) & (bodies[name] <= bound)
    held = [
        end.index for constraint in lowered.constraints for end in (constraint.coordinate.a, constraint.coordinate.b)
    ]
    held += [part.index for part in lowered.parts if part.charge]
    plain[held + [point.part.index for route in lowered.routes for point in route.points]] = False
    return plain & (not (lowered.gravitational_constant or any(route.settings["wraps"] for route in lowered.routes)))


def body_fields(part: Part) -> Fields:
    return {
        "needs_ccd": part.collides,
        "type": part.type,
        "mass": part.mass,
        "inertia": part.inertia or part.lent_inertia,
        "size": part.size,
        "max_extent": max([solid.max_extent for solid in part.solids]),
        "immersion": part.immersions[-1] if part.immersions else NOTHING,
        "now.position": part.pose.centre,
        "now.rotor": part.pose.rotor,
        "now.angle": part.pose.angle,
        "now.velocity": part.velocity,
        "now.spin": part.spin,
    } | part.settings


def attractors_of(lowered: LoweredScene) -> Iterator[Fields]:
    """Charges, and masses under gravitation. Those that are free come first. If none is, there are none."""
    gravitates = bool(lowered.gravitational_constant)
    sources = (p for p in lowered.parts if p.charge or (gravitates and p.mass and not p.settings.get("massless")))
    massive, in_pairs = sorted(sources, key=lambda part: not part.free), gravitates or lowered.coulomb_constant
    points: dict[complex, Part] = {}
    for part in massive if massive and massive[0].free else ():
        core = min((edge.distance(0j) for edge in part.hull.edges), default=0.0)
        if in_pairs and not core and (first := points.setdefault(part.pose.centre, part)) is not part and first.free:
            reason = (
                f'it starts where "{first.label}" does, so their attraction is infinite; move one, or give it a shape'
            )
            raise FieldError(("elements" if part.owner else "bodies", part.label), reason)
        yield {"body": part.index, "core": core, "charge": part.charge}


def shape_tables(lowered: LoweredScene) -> dict[str, NDArray[Any]]:
    shapes: list[Fields] = []
    vertices: list[Vertex] = []
    overrides = Overrides(lowered.overrides)
    known: dict[int, tuple[list[Fields], list[Vertex]]] = {}  # by identity, as bodies of one build share their solids
    pieces, start = list(lowered.pieces), 0
    rounded = {part.index: rounded_solids(part) for part in lowered.parts if part.roundings}
    for part in (part for part in lowered.parts if part.collides):
        shared, first = (
            {"body": part.index, "surface": part.surface, "tags": overrides.numbers(part.tags)},
            len(vertices),
        )
        solids = [*part.solids, *(rounded[part.index] if part.roundings else ())]
        for index, solid in enumerate(solids):
            if part.roundings:
                shared["audience"] = Audience.OTHERS if index < len(part.solids) else Audience.ROPES
            if id(solid) not in known:
                if solid.piece and solid.piece.number == 0 and len(solid.points) > 1:  # a figure starts here
                    figure, start = solids[index : index + solid.piece.pieces], len(pieces)
                    pieces += piece_rows(figure, start)
                slots = piece_slots_of(solid, start, part.size) if solid.piece else ring_slots_of(solid)
                known[id(solid)] = slots, vertices_of(solid)
            slots, corners = known[id(solid)]
            for slot in slots:
                shapes.append({**slot, **shared, "first": len(vertices), "corner": len(vertices) - first})
            vertices += corners
    rows = {"vertices": vertices, "overrides": overrides.rows()}
    tables = {"shapes": table("shapes", shapes)} | {name: np.array(each, ITEMS[name]) for name, each in rows.items()}
    mark_seams(lowered.parts, tables["shapes"], tables["vertices"])
    return tables | {"pieces": table("pieces", pieces)}


def mark_seams(parts: Sequence[Part], shapes: NDArray[Any], vertices: NDArray[Any]) -> None:
    """A neighbour is given as its body's first shape, since all of a body's collide with the same things."""
    solids = np.flatnonzero(shapes["ring_slot"] == 0)
    bodies = shapes["body"][solids]
    for part in parts:
        for (piece, number), seam in part.seams.items():
            first, neighbour = np.searchsorted(bodies, (part.index, seam.neighbour))
            shape = shapes[solids[first + piece]]
            vertex, shape["seamed"] = vertices[shape["first"] + number], True
            vertex["ghost"], vertex["exposed"], vertex["neighbour"] = seam.ghost, seam.exposed, solids[neighbour]


def ring_slots_of(solid: Solid) -> list[Fields]:
    size = math.inf if solid.plane else solid.max_extent + solid.radius
    fields = {"radius": solid.radius, "plane": solid.plane, "hollow": solid.hollow, "count": len(solid.points)}
    return [
        fields | {"size": size, "max_extent": solid.max_extent, "ring_slot": slot}
        for slot in range(RING_SLOTS if solid.hollow else 1)
    ]


def vertices_of(solid: Solid) -> list[Vertex]:
    if len(solid.points) == 1:
        return [(solid.points[0], 1j, 0.0, *SEAMLESS)]
    return [(side.start, -1j * side.heading(0), side.length, *SEAMLESS) for side in sides(solid.points)]
