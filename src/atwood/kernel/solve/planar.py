"""Friction that may act in any direction of the plane, as on a table that is seen from above.

Its two components are two rows. Together their impulses must stay in a disc, and point against the slip. So each
pass projects the impulses that would stop the slip onto that disc, and bounds each row by its part (Alart and Curnier).
"""

import math

from atwood.kernel.coordinates import rate
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import STUCK
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.tape import evaluate
from atwood.kernel.targets import free_rate
from atwood.kernel.world import World


@kernel
def share_bound(w: World, island: Island, row: Row) -> None:
    """Narrow a row's bounds to its component of the whole."""
    constraint = w.state.constraints[row.constraint]
    other = w.scratch.rows[w.state.constraints[row.constraint + constraint.across].row]
    slips = row.slip != 0 or other.slip != 0
    if island.stage == Stage.FORCES and slips:
        mine, its = slip_speed(w, row), slip_speed(w, other)
        share = abs(mine) / math.hypot(mine, its) if mine != 0.0 else 0.0
    elif island.stage == Stage.KICK and slips:  # the drift's direction makes the step symmetric in time
        share = constraint.share
    else:
        mine, its = free_rate(w, row) - row.target, free_rate(w, other) - other.target
        speed = math.hypot(mine, its) + STUCK * constraint.size + 10.0 * island.tolerance
        most = max(row.inv_mass * row.limit, other.inv_mass * other.limit)
        mine, its = wanted(row, mine, speed, most), wanted(other, its, speed, most)
        share = abs(mine) / math.hypot(mine, its) if math.hypot(mine, its) > 1.0 else 1.0
        constraint.share = share if island.stage == Stage.DRIFT else constraint.share
    row.low, row.high = share * row.low, share * row.high


@small
def slip_speed(w: World, row: Row) -> float:
    constraint = w.state.constraints[row.constraint]
    return rate(w, constraint.coordinate) - evaluate(w, constraint.formula)


@small
def wanted(row: Row, slip: float, speed: float, most: float) -> float:
    """The share of its limit that would stop a row. One that has no force counts by the direction of the slip."""
    return (row.impulse / row.limit if row.limit > 0.0 else -slip / speed) - (slip / most if most > 0.0 else 0.0)
