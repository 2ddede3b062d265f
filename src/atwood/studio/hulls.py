"""The shapes that bodies collide with, from which the browser lays one body exactly on another."""

from atwood.geometry.points import pair
from atwood.lowering.parts import Part
from atwood.schema.declared import Data


def hull(part: Part) -> Data:
    """In the body's axes, from its centre of mass. The solid lies to the left of each side and arc."""
    edges, plane = part.hull.edges, part.outline.plane
    arcs = (edge for edge in edges if edge.sweep)
    return {
        "corners": [] if plane else [(pair(point), radius) for point, radius in dict.fromkeys(part.corners)],
        "sides": [(pair(edge.start), pair(edge.end)) for edge in edges if not edge.sweep],
        "arcs": [{"centre": pair(arc.centre), "start": pair(arc.start), "sweep": arc.sweep} for arc in arcs],
        "plane": plane,
    }
