"""A pass that keeps each contact's impulse inside its friction cone, for when plain passes do not settle.

A plain pass bounds friction by the last normal impulse, which runs away or oscillates where bodies wedge. Here the
impulse is a sum of the cone's two edges, each a row that only pushes, and what lags is the slip: De Saxcé's shift
μ·|slip| in the edges' rates keeps a sliding contact from lifting off. Both passes have the same fixed points.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, Base
from atwood.kernel.scratch import Island, Row
from atwood.kernel.solve.newton import proximal_pass
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World


@small
def is_cone(w: World, row: Row) -> bool:
    return row.bounded and row.end_normal > 0 and not row.locked and w.links[row.link].gauge.base != Base.NONE


@small
def coefficients(w: World, row: Row) -> tuple[float, float]:
    """For friction's two senses. Kinetic friction opposes the slip; the other way static friction waits to hold it."""
    link = w.links[row.link]
    backward = link.kinetic_friction if row.slip > 0 else link.friction
    return backward, link.kinetic_friction if row.slip < 0 else link.friction


@kernel
def cone_pass(w: World, island: Island, first: bool, shifted: bool) -> None:
    """The edges are rows beyond the island's own; after the `first` pass they keep their sides and their factor."""
    end = island.end_row
    for i in range(island.first_row, end):
        if is_cone(w, w.rows[i]):
            open_cone(w, island, w.rows[i], first, shifted)
    island.factored = island.factored and not first
    proximal_pass(w, island)
    island.end_row, edge = end, end
    for i in range(island.first_row, end):
        if is_cone(w, w.rows[i]):
            edge = close_cone(w, w.rows[i], edge)


@kernel
def open_cone(w: World, island: Island, friction: Row, first: bool, shifted: bool) -> None:
    """Hand a contact's impulses over to its edges, but for the least normal impulse of a bounce."""
    backward, forward = coefficients(w, friction)
    least = excess = 0.0
    for i in range(friction.first_normal, friction.end_normal):
        least, excess = least + w.rows[i].low, excess + max(w.rows[i].impulse - w.rows[i].low, 0.0)
    friction.low, friction.high = -backward * least, forward * least
    ratio = clamp(friction.impulse / (least + excess), -backward, forward) if least + excess > 0.0 else 0.0
    friction.impulse = ratio * least
    shift = max(backward * friction.rate, -forward * friction.rate) if shifted else 0.0
    for i in range(friction.first_normal, friction.end_normal):
        normal = w.rows[i]
        for slope, share in ((forward, ratio + backward), (-backward, forward - ratio)):
            edge = add_edge(w, island, normal, friction, slope)
            edge.impulse = max(normal.impulse - normal.low, 0.0) * share / (forward + backward)
            edge.rate = normal.rate + slope * friction.rate + shift
            if first:
                edge.side = 0 if edge.impulse > 0.0 else -1
        normal.impulse = normal.high = normal.low


@small
def add_edge(w: World, island: Island, normal: Row, friction: Row, slope: float) -> Row:
    edge = w.rows[island.end_row]
    edge.first_term = edge.end_term = w.rows[island.end_row - 1].end_term
    edge.link, edge.mobility, edge.compliance = NOTHING, 0.0, 0.0
    island.end_row += 1
    for i in range(normal.first_term, normal.end_term):
        term = w.terms[edge.end_term]
        term.node = w.terms[i].node
        along = w.terms[
            friction.first_term if w.terms[friction.first_term].node == term.node else friction.end_term - 1
        ]
        for k in range(3):
            term.slope[k] = w.terms[i].slope[k] + slope * along.slope[k]
            edge.mobility += w.nodes[term.node].mobility[k] * term.slope[k] * term.slope[k]
        edge.end_term += 1
    edge.stiffness, edge.low, edge.high = normal.stiffness, 0.0, math.inf
    edge.floor, edge.tolerance = normal.floor + abs(slope) * friction.floor, normal.tolerance
    return edge


@kernel
def close_cone(w: World, friction: Row, edge: int) -> int:
    """Take the impulses back from the edges that start at row `edge`, and return the row after them."""
    backward, forward = coefficients(w, friction)
    ahead = behind = 0.0
    for i in range(friction.first_normal, friction.end_normal):
        normal, pushed, pulled = w.rows[i], w.rows[edge].impulse, w.rows[edge + 1].impulse
        normal.impulse, normal.high = normal.low + pushed + pulled, math.inf
        normal.side = 0 if pushed + pulled > 0.0 else -1
        ahead, behind, edge = ahead + pushed, behind + pulled, edge + 2
    friction.impulse += forward * ahead - backward * behind
    if ahead + behind > 0.0:
        friction.side = 1 if behind == 0.0 else -1 if ahead == 0.0 else 0
    return edge
