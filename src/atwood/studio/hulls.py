"""The shapes that bodies collide with, from which the browser lays one body exactly on another."""

from atwood.geometry.curves import CurvedEdge, as_arcs
from atwood.geometry.edges import corners
from atwood.geometry.points import pair
from atwood.lowering.parts import Part
from atwood.schema.declared import Data

STEP = 0.05  # rad: a body that is laid by a curve's points is then within a hair of it, which the engine closes


def hull(part: Part) -> Data:
    """In the body's axes, from its centre of mass. The solid lies to the left of each side and arc."""
    edges, plane, points = part.hull.edges, part.outline.plane, part.corners
    if pieces := [(solid.points, solid.piece) for solid in part.solids if solid.piece and len(solid.points) > 1]:
        curved = [CurvedEdge.of(ends[0], ends[-1], piece.profile) for ends, piece in pieces]
        points = [(point, 0.0) for point in corners(curved, STEP)] + [each for each in points if each[1]]
        edges = as_arcs(edges or curved, 2 * STEP)
    arcs = (edge for edge in edges if edge.sweep)
    return {
        "corners": [] if plane else [(pair(point), radius) for point, radius in dict.fromkeys(points)],
        "sides": [(pair(edge.start), pair(edge.end)) for edge in edges if not edge.sweep],
        "arcs": [{"centre": pair(arc.centre), "start": pair(arc.start), "sweep": arc.sweep} for arc in arcs],
        "plane": plane,
    }
