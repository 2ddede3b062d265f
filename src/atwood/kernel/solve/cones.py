"""A pass that keeps each contact's impulse inside its friction cone, for when plain passes do not settle.

A plain pass bounds friction by the last normal impulse, which runs away or oscillates where bodies wedge. Here the
impulse is a sum of the cone's two edges, each a row that only pushes, and what lags is the slip: De Saxcé's shift
μ·|slip| in the edges' rates keeps a sliding contact from lifting off. Both passes have the same fixed points.
"""

import math

from atwood.kernel.coordinates import is_angle
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, Law
from atwood.kernel.scratch import Island, Row
from atwood.kernel.solve.newton import proximal_pass
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World


@small
def is_in_joint(w: World, friction: Row) -> bool:
    """Whether the rows that bound it are a joint's, which push either way. The size of their reaction then counts."""
    return (
        friction.end_normal > 0
        and w.state.constraints[w.scratch.rows[friction.first_normal].constraint].law == Law.EQUALITY
    )


@small
def is_cone(w: World, row: Row) -> bool:
    return (
        row.bounded
        and row.end_normal > 0
        and not row.locked
        and not is_in_joint(w, row)
        and not is_angle(w.state.constraints[row.constraint].coordinate)
    )


@small
def coefficients(w: World, row: Row) -> tuple[float, float]:
    """For friction's two senses. Kinetic friction opposes the slip; the other way static friction waits to hold it."""
    constraint = w.state.constraints[row.constraint]
    backward = constraint.kinetic_friction if row.slip > 0 else constraint.friction
    return backward, constraint.kinetic_friction if row.slip < 0 else constraint.friction


@kernel
def cone_pass(w: World, island: Island, first: bool, shifted: bool) -> None:
    """The edges are rows beyond the island's own; after the `first` pass they keep their active set and factor."""
    end = island.end_row
    for i in range(island.first_row, end):
        if is_cone(w, w.scratch.rows[i]):
            open_cone(w, island, w.scratch.rows[i], first, shifted)
    island.factored = island.factored and not first
    proximal_pass(w, island)
    island.end_row, edge = end, end
    for i in range(island.first_row, end):
        if is_cone(w, w.scratch.rows[i]):
            edge = close_cone(w, w.scratch.rows[i], edge)


@kernel
def open_cone(w: World, island: Island, friction: Row, first: bool, shifted: bool) -> None:
    """Hand a contact's impulses over to its edges, but for the least normal impulse of a bounce."""
    backward, forward = coefficients(w, friction)
    least = excess = 0.0
    for i in range(friction.first_normal, friction.end_normal):
        least, excess = (
            least + w.scratch.rows[i].low,
            excess + max(w.scratch.rows[i].impulse - w.scratch.rows[i].low, 0.0),
        )
    friction.low, friction.high = -backward * least, forward * least
    ratio = clamp(friction.impulse / (least + excess), -backward, forward) if least + excess > 0.0 else 0.0
    friction.impulse = ratio * least
    shift = max(backward * friction.rate, -forward * friction.rate) if shifted else 0.0
    for i in range(friction.first_normal, friction.end_normal):
        normal = w.scratch.rows[i]
        for slope, fraction in ((forward, ratio + backward), (-backward, forward - ratio)):
            edge = add_edge(w, island, normal, friction, slope)
            edge.impulse = max(normal.impulse - normal.low, 0.0) * fraction / (forward + backward)
            edge.rate = normal.rate + slope * friction.rate + shift
            if first:
                edge.at_bound = 0 if edge.impulse > 0.0 else -1
        normal.impulse = normal.high = normal.low


@small
def add_edge(w: World, island: Island, normal: Row, friction: Row, slope: float) -> Row:
    edge = w.scratch.rows[island.end_row]
    edge.first_jacobian = edge.end_jacobian = w.scratch.rows[island.end_row - 1].end_jacobian
    edge.constraint, edge.inv_mass, edge.compliance = NOTHING, 0.0, 0.0
    island.end_row += 1
    for i in range(normal.first_jacobian, normal.end_jacobian):
        jacobian = w.scratch.jacobians[edge.end_jacobian]
        jacobian.node = w.scratch.jacobians[i].node
        along = w.scratch.jacobians[
            friction.first_jacobian
            if w.scratch.jacobians[friction.first_jacobian].node == jacobian.node
            else friction.end_jacobian - 1
        ]
        for k in range(3):
            jacobian.entries[k] = w.scratch.jacobians[i].entries[k] + slope * along.entries[k]
            edge.inv_mass += w.scratch.nodes[jacobian.node].inv_mass[k] * jacobian.entries[k] * jacobian.entries[k]
        edge.end_jacobian += 1
    edge.penalty, edge.low, edge.high = normal.penalty, 0.0, math.inf
    edge.floor, edge.tolerance = normal.floor + abs(slope) * friction.floor, normal.tolerance
    return edge


@kernel
def close_cone(w: World, friction: Row, edge: int) -> int:
    """Take the impulses back from the edges that start at row `edge`, and return the row after them."""
    backward, forward = coefficients(w, friction)
    ahead = behind = 0.0
    for i in range(friction.first_normal, friction.end_normal):
        normal, pushed, pulled = w.scratch.rows[i], w.scratch.rows[edge].impulse, w.scratch.rows[edge + 1].impulse
        normal.impulse, normal.high = normal.low + pushed + pulled, math.inf
        normal.at_bound = 0 if pushed + pulled > 0.0 else -1
        ahead, behind, edge = ahead + pushed, behind + pulled, edge + 2
    friction.impulse += forward * ahead - backward * behind
    if ahead + behind > 0.0:
        friction.at_bound = 1 if behind == 0.0 else -1 if ahead == 0.0 else 0
    return edge
