"""The Jacobian and the penalty of a row that is being made."""

import math

from atwood.kernel.declare import small
from atwood.kernel.limits import MIN_SOFTNESS, SOFTNESS
from atwood.kernel.records import BodyType
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.vectors import Vec
from atwood.kernel.world import World


@small
def is_implicit(island: Island) -> bool:
    """Whether it steps as in implicit.py."""
    return island.control.explicit > 0.0


@small
def duration_of(island: Island) -> float:
    """The time over which forces act in the stage in progress."""
    return 1.0 if island.stage == Stage.FORCES else island.h if island.merged or is_implicit(island) else 0.5 * island.h


@small
def open_row(w: World, island: Island, constraint: int) -> Row:
    """Start the island's next row. If it differs from the last stage's row, mark the factor as out of date."""
    row = w.scratch.rows[island.end_row]
    first = (
        w.scratch.rows[island.end_row - 1].end_jacobian if island.end_row > island.first_row else island.first_jacobian
    )
    island.factored = island.factored and row.constraint == constraint and row.first_jacobian == first
    row.constraint, row.first_jacobian, row.end_jacobian, row.last_end, row.inv_mass = (
        constraint,
        first,
        first,
        row.end_jacobian,
        0.0,
    )
    return row


@small
def add_jacobian(w: World, island: Island, row: Row, body: int, along: Vec, lever: float) -> None:
    """Append a free body's block to a row's Jacobian, and add to the row's inverse effective mass."""
    if w.state.bodies[body].type != BodyType.FREE:
        return
    jacobian, index = w.scratch.jacobians[row.end_jacobian], w.scratch.per_body[body].node
    entries, inv_mass = jacobian.entries, w.scratch.nodes[index].inv_mass
    lever = lever if inv_mass[2] > 0.0 else 0.0
    if jacobian.node != index or entries[0] != along.real or entries[1] != along.imag or entries[2] != lever:
        jacobian.node, entries[0], entries[1], entries[2], island.factored = index, along.real, along.imag, lever, False
    row.inv_mass += inv_mass[0] * (along.real * along.real + along.imag * along.imag) + inv_mass[2] * lever * lever
    row.end_jacobian += 1


@small
def soften(island: Island, row: Row, compliance: float, fraction: float) -> None:
    """Give a row whose Jacobian is complete its penalty: the stiffness that it has within a pass."""
    least = MIN_SOFTNESS * row.inv_mass
    softness = (
        compliance + least if compliance > 0.0 else max(fraction * min(1.0 / island.heaviest, row.inv_mass), least)
    )
    island.factored = island.factored and row.penalty == 1.0 / softness and row.end_jacobian == row.last_end
    row.penalty, row.compliance = 1.0 / softness, compliance
    row.inv_mass += compliance


@small
def close_inertial_row(island: Island, row: Row, mass: float) -> None:
    """The impulse of a mass is minus that mass times its change of speed: a row whose compliance is 1 / mass."""
    counts = mass > 0.0
    soften(island, row, 1.0 / mass if counts else 1.0, SOFTNESS)
    row.low, row.high, row.at_bound = -math.inf if counts else 0.0, math.inf if counts else 0.0, 0 if counts else 1
    row.impulse = row.noise = row.restitution = row.leverage = 0.0
    row.slip, row.bounded = 0, False
    island.end_row += 1
