"""One pass of the proximal method of multipliers (an augmented Lagrangian):

Newton's method on a convex, piecewise quadratic function of the velocities.

With each row made slightly soft about its present impulse P, the new impulse is clamp(P - penalty·rate), and
the velocities balance momentum with it. Repeating the pass moves the centre, so the softness leaves no error.
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import MAX_NEWTON_STEPS, ROUND_OFF
from atwood.kernel.scratch import Island, JacobianBlock, Node, Row
from atwood.kernel.solve.factor import factor, substitute
from atwood.kernel.vectors import clamp
from atwood.kernel.world import World


@small
def along_step(jacobian: JacobianBlock, node: Node) -> float:
    return jacobian.entries[0] * node.step[0] + jacobian.entries[1] * node.step[1] + jacobian.entries[2] * node.step[2]


@small
def unbalanced(node: Node, k: int) -> float:
    """The impulse that rows must supply."""
    return node.mass[k] * (node.velocity[k] - node.before[k]) - node.applied[k]


@small
def bound_of(row: Row) -> int:
    """The row's place in the active set: -1 on its lower bound, 1 on its upper, and 0 between them."""
    if row.low == row.high:
        return 1 if row.unclamped > row.high else -1
    return -1 if row.unclamped < row.low else 1 if row.unclamped > row.high else 0


@small
def active_impulse(row: Row) -> float:
    """The impulse that the row has in its present place in the active set."""
    return row.low if row.at_bound < 0 else row.high if row.at_bound > 0 else row.unclamped


@kernel
def proximal_pass(w: World, island: Island) -> None:
    """Improve velocities and impulses, given each row's rate, bounds and tolerance."""
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        # Round-off must not act: redundant rows would answer it with a great self-stress.
        row.unclamped = row.impulse - (row.penalty * row.rate if abs(row.rate) > row.floor else 0.0)
        if row.low == row.high and row.at_bound == 0:
            row.at_bound = bound_of(row)
        elif row.low < row.impulse == 0.0 and row.slip == 0:  # friction that had no room before starts stuck
            row.at_bound = 0
    holds = False
    for attempt in range(MAX_NEWTON_STEPS):
        if attempt > 0:  # the first attempt trusts the last solve's active set, which is nearly always right
            for i in range(island.first_row, island.end_row):
                w.scratch.rows[i].at_bound = bound_of(w.scratch.rows[i])
        holds = newton_step(w, island)
        fraction = 1.0 if holds or attempt == 0 else line_search(w, island)
        for i in range(island.first_node, island.end_node):
            node = w.scratch.nodes[i]
            for k in range(3):
                node.velocity[k] += fraction * node.step[k]
        for i in range(island.first_row, island.end_row):
            row = w.scratch.rows[i]
            row.unclamped -= fraction * row.penalty * row.change
        if holds or fraction == 0.0:
            break
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        if not holds:
            row.at_bound = bound_of(row)
        row.impulse = clamp(active_impulse(row), row.low, row.high)


@kernel
def newton_step(w: World, island: Island) -> bool:
    """Find the step for the present active set, and whether that still holds after it."""
    nodes, jacobians = w.scratch.nodes, w.scratch.jacobians
    for i in range(island.first_node, island.end_node):
        node = nodes[i]
        node.step[0], node.step[1], node.step[2] = -unbalanced(node, 0), -unbalanced(node, 1), -unbalanced(node, 2)
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        impulse = active_impulse(row)
        for j in range(row.first_jacobian, row.end_jacobian):
            entries, step = jacobians[j].entries, nodes[jacobians[j].node].step
            x, y, z = step[0] + entries[0] * impulse, step[1] + entries[1] * impulse, step[2] + entries[2] * impulse
            step[0], step[1], step[2] = x, y, z
    factor(w, island)
    substitute(w, island)
    holds = True
    for i in range(island.first_row, island.end_row):
        row, change = w.scratch.rows[i], 0.0
        for j in range(row.first_jacobian, row.end_jacobian):
            change += along_step(jacobians[j], nodes[jacobians[j].node])
        row.change = change
        trial = row.unclamped - row.penalty * row.change
        if row.at_bound == 0:
            if not row.low <= trial <= row.high:
                slack = 0.1 * row.tolerance / row.inv_mass + ROUND_OFF * abs(row.unclamped)
                holds = holds and row.low - slack <= trial <= row.high + slack
        elif row.low < row.high:  # it stays on its bound while its rate is within tolerance, or piles would flicker
            holds = holds and row.at_bound * (active_impulse(row) - trial) <= 0.5 * row.tolerance * row.penalty
    w.io.effort += island.end_row - island.first_row
    island.control.work += island.control.weight
    return holds


@small
def slope_at(w: World, island: Island, fraction: float, start: float, growth: float) -> float:
    slope = start + fraction * growth
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        slope -= row.change * clamp(row.unclamped - fraction * row.penalty * row.change, row.low, row.high)
    return slope


@kernel
def line_search(w: World, island: Island) -> float:
    """An exact line search: the cost's slope along the step is linear between the rows' break points."""
    start = growth = 0.0
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        for k in range(3):
            start += node.step[k] * unbalanced(node, k)
            growth += node.mass[k] * node.step[k] * node.step[k]
    near, far = 0.0, 1.0
    near_slope, far_slope = slope_at(w, island, near, start, growth), slope_at(w, island, far, start, growth)
    if far_slope <= 0.0 or near_slope >= 0.0:
        return far if far_slope <= 0.0 else near
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        for bound in (row.low, row.high):
            fraction = (row.unclamped - bound) / (row.penalty * row.change)
            if near < fraction < far:
                slope = slope_at(w, island, fraction, start, growth)
                if slope > 0.0:
                    far, far_slope = fraction, slope
                else:
                    near, near_slope = fraction, slope
    return near + (far - near) * near_slope / (near_slope - far_slope)
