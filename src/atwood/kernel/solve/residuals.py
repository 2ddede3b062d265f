"""How far the true equations are from holding, once whatever depends on the answer has been refreshed."""

import math

from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.tensions import bound_capstans
from atwood.kernel.declare import kernel, small
from atwood.kernel.feedback import read_iterate
from atwood.kernel.jacobians import duration_of
from atwood.kernel.limits import (
    PRECISION,
    RESTING,
    ROUND_OFF,
    TINY,
)
from atwood.kernel.records import NOTHING, Law
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.solve.cones import coefficients, is_in_joint
from atwood.kernel.solve.mixing import unknowns
from atwood.kernel.solve.newton import unbalanced
from atwood.kernel.solve.planar import share_bound
from atwood.kernel.targets import aim_drift, reload_drift
from atwood.kernel.vectors import clamp, taxicab
from atwood.kernel.world import World


@small
def set_bounds(w: World, row: Row) -> None:
    """Set a bounded row's `low` and `high` from the present impulses of the rows that it depends on."""
    if w.state.constraints[row.constraint].law == Law.DEPENDENT:
        constraint, mesh = w.state.constraints[row.constraint], row.first_normal
        needed = abs(w.scratch.rows[mesh].impulse)
        # What lies on a span adds to its tension at one end, and no end may push.
        if constraint.spans.leaving != NOTHING:
            leaving = w.scratch.rows[w.state.constraints[constraint.spans.leaving].row]
            returning = w.scratch.rows[w.state.constraints[constraint.spans.returning].row]
            needed = max(needed, w.scratch.rows[mesh].impulse + 2.0 * leaving.impulse)
            needed = max(needed, -w.scratch.rows[mesh].impulse - 2.0 * returning.impulse)
        row.low = row.high = max(row.limit, constraint.friction * needed)
        return
    (backward, forward), normal = coefficients(w, row), 0.0
    for i in range(row.first_normal, row.end_normal):
        impulse = w.scratch.rows[i].impulse
        normal = math.hypot(normal, impulse) if is_in_joint(w, row) else normal + max(impulse, 0.0)
    row.low, row.high = row.bias - row.limit - backward * normal, row.bias + row.limit + forward * normal
    if row.locked:
        row.low = row.high = row.low if row.slip > 0 else row.high


@small
def rate_before(w: World, row: Row) -> float:
    total = 0.0
    for i in range(row.first_jacobian, row.end_jacobian):
        for k in range(3):
            total += w.scratch.jacobians[i].entries[k] * w.scratch.nodes[w.scratch.jacobians[i].node].before[k]
    return total


@kernel
def update_residuals(w: World, island: Island, precision: float) -> float:
    """Refresh targets and bounds, write the residuals (all speeds), and return the worst in units of its tolerance."""
    if island.stage == Stage.DRIFT:
        reload_drift(w, island)
    if island.feedback:
        read_iterate(w, island)
    if island.stage == Stage.DRIFT:
        aim_drift(w, island)
    index = island.first_cable if island.has_capstans else NOTHING
    while index != NOTHING:
        if w.model.cables[index].has_capstans and is_whole(w, w.model.cables[index]):
            bound_capstans(w, w.model.cables[index], duration_of(island))
        index = w.model.cables[index].next
    nodes, jacobians, history = w.scratch.nodes, w.scratch.jacobians, w.scratch.history
    change = taxicab(w.model.gravity) * duration_of(island)
    for i in range(island.first_node, island.end_node):
        node = nodes[i]
        for k in range(3):
            change = max(change, node.lever[k] * abs(node.velocity[k] - node.before[k]))
            node.step[k], node.gross[k] = -unbalanced(node, k), abs(node.applied[k])
    for i in range(island.first_node, island.end_node if island.stage == Stage.FORCES else 0):
        for k in range(3):  # a load that is held still counts, as a weight does
            change = max(change, nodes[i].lever[k] * nodes[i].inv_mass[k] * abs(nodes[i].applied[k]))
    may_rest = island.eventful and island.end_row > island.first_constraint_row  # otherwise its size may mean nothing
    island.tolerance = tolerance = precision * change + (RESTING * island.size if may_rest else TINY)
    worst, total, at = 0.0, 0.0, unknowns(island)
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        impulse, gross = row.impulse, abs(row.target)
        rate = row.compliance * impulse - row.target - (rate_before(w, row) if i < island.first_constraint_row else 0.0)
        for j in range(row.first_jacobian, row.end_jacobian):
            entries, node = jacobians[j].entries, nodes[jacobians[j].node]
            x, y, z = entries[0] * node.velocity[0], entries[1] * node.velocity[1], entries[2] * node.velocity[2]
            rate, gross = rate + (x + y + z), gross + (abs(x) + abs(y) + abs(z))
            for k in range(3):
                applied = entries[k] * impulse
                node.step[k], node.gross[k] = node.step[k] + applied, node.gross[k] + abs(applied)
        floor = row.noise + ROUND_OFF * gross
        row.rate, row.floor, row.tolerance = rate, floor, tolerance + 2.0 * floor
        if row.bounded:
            set_bounds(w, row)
            if w.state.constraints[row.constraint].across != 0:
                share_bound(w, island, row)
        # Zero if the rate is zero between the bounds, or the impulse is on the bound that the rate presses it to.
        residual = clamp(rate, row.inv_mass * (impulse - row.high), row.inv_mass * (impulse - row.low))
        allowed = row.tolerance
        if residual != rate:
            effect = row.inv_mass * abs(impulse)
            allowed += 0.01 * PRECISION * effect
            if row.leverage > 0.0:
                allowed = allowed / row.leverage + 16.0 * ROUND_OFF * effect
        worst, total = max(worst, abs(residual) / allowed), total + residual
        history[at], at = residual, at + 1
    for i in range(island.first_node, island.end_node):
        node = nodes[i]
        for k in range(3):
            residual = node.lever[k] * node.inv_mass[k] * node.step[k]
            gross = node.lever[k] * (abs(node.velocity[k]) + 8.0 * node.inv_mass[k] * node.gross[k])
            worst, total = max(worst, abs(residual) / (tolerance + 2.0 * ROUND_OFF * gross)), total + residual
            history[at], at = residual, at + 1
    w.io.effort += 10 + unknowns(island)
    island.residual = worst * tolerance
    return math.nan if math.isnan(total) else worst  # max would hide it


@small
def is_equality(row: Row) -> bool:
    return row.low == -math.inf and row.compliance == 0.0 and not row.bounded


@small
def equality_error(w: World, island: Island) -> float:
    """The largest residual of the equalities, in tolerances."""
    worst = 0.0
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if is_equality(row) and abs(row.rate) > row.floor:
            worst = max(worst, abs(row.rate) / row.tolerance)
    return worst
