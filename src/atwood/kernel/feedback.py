"""Formulas that read the solve's own answer: a force that reads forces or accelerations, and a motor that reads those
or velocities.

Such an algebraic loop is solved together with the constraints, as friction's bound is. The force is a row whose two
bounds are its formula, and each pass reads the formula again at the present iterate. Anderson mixing then converges
also where plain iteration would not.
"""

import math

from atwood.kernel.coordinates import jacobian_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.implicit import positive
from atwood.kernel.jacobians import duration_of
from atwood.kernel.paths import drive_island, place
from atwood.kernel.reactions import take_reactions, tally_island
from atwood.kernel.records import NOTHING, Law, Reads
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.tape import run
from atwood.kernel.targets import acceleration_target, velocity_target
from atwood.kernel.world import World


@kernel
def read_iterate(w: World, island: Island) -> None:
    """Set the bounds of forces, and the targets of motors, from the solve's present velocities and impulses."""
    duration = duration_of(island)
    if island.stage == Stage.DRIFT:
        drive_island(w, island, island.time)
    publish(w, island, duration)
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if w.state.constraints[row.constraint].law == Law.FEEDBACK:
            force = run(w, w.state.constraints[row.constraint].formula)
            row.bias = duration * force if math.isfinite(force) else 0.0  # an early iterate may give it no value
        elif w.state.constraints[row.constraint].bound != NOTHING:
            row.limit = duration * positive(run(w, w.state.constraints[row.constraint].bound))
    if island.stage != Stage.DRIFT:
        aim_motors(w, island)


@kernel
def publish(w: World, island: Island, duration: float) -> None:
    """Set the forces and accelerations that formulas read: see `take_reactions`."""
    take_reactions(w, island, duration)
    tally_island(w, island)
    index = island.first_cable
    while index != NOTHING:  # the tally leaves each strand's load as a force, and the solve needs it as an impulse
        point = w.model.cables[index].first
        while point != NOTHING:
            w.state.waypoints[point].load *= duration_of(island)
            point = w.state.waypoints[point].next
        index = w.model.cables[index].next


@small
def aim_motors(w: World, island: Island) -> None:
    """Set the targets of the motors whose speed reads velocities or forces."""
    for i in range(island.first_node, island.end_node if island.stage != Stage.FORCES else 0):
        node = w.scratch.nodes[i]
        now = w.state.bodies[node.body].now
        now.velocity, now.spin = complex(node.velocity[0], node.velocity[1]), node.velocity[2]
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        constraint = w.state.constraints[row.constraint]
        if constraint.law == Law.VELOCITY and constraint.reads >= Reads.VELOCITIES:
            jacobian = jacobian_of(w, constraint.coordinate)
            is_forces = island.stage == Stage.FORCES
            row.target = (
                acceleration_target(w, constraint, jacobian) if is_forces else velocity_target(w, constraint, jacobian)
            )
    for i in range(island.first_node, island.end_node if island.stage == Stage.KICK else 0):
        place(w.state.bodies[w.scratch.nodes[i].body], island.h)


@small
def relax_feedback(w: World, island: Island) -> None:
    """Move each feedback force's bounds only a share of the way from its present value to its formula's."""
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if w.state.constraints[row.constraint].law == Law.FEEDBACK:
            row.low = row.high = row.impulse + island.relaxation * (row.bias - row.impulse)


@small
def feedback_square(w: World, island: Island) -> float:
    """The feedback forces' part of the residuals' sum of squares."""
    total = 0.0
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        if w.state.constraints[row.constraint].law == Law.FEEDBACK:
            total += (row.inv_mass * (row.impulse - row.bias)) ** 2
    return total
