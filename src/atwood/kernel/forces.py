"""Forces at the present instant, from the same rows solved for accelerations. Nothing here changes the motion."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.infeasible import refuse_loop
from atwood.kernel.limits import PRECISION
from atwood.kernel.loads import apply_loads
from atwood.kernel.reactions import take_reactions, tally_island
from atwood.kernel.records import Law
from atwood.kernel.report import note_lapse
from atwood.kernel.rows import load_rows, load_velocities
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.solve.passes import INCONSISTENT, converge, solve
from atwood.kernel.solve.residuals import update_residuals
from atwood.kernel.vectors import scatter
from atwood.kernel.world import World, constraint_at

DISTURBANCE = 1e-2  # of the largest reaction
DETERMINATE = 1e-4  # the share of a disturbance that the solves' tolerance alone may leave


@kernel
def try_forces(w: World, island: Island, may_project: bool) -> bool:
    """Solve for accelerations. Returns whether that converged."""
    load_velocities(w, island)
    apply_loads(w, island, 1.0)
    load_rows(w, island)
    island.may_project = may_project
    solved = solve(w, island)
    island.may_project = False
    return solved


@kernel
def project_stop_targets(w: World, island: Island) -> bool:
    """After a failed solve: give the stops that miss by round-off the rates that they have reached, and solve again.

    A body that slides on several tiles has redundant stops, whose Coriolis terms disagree by the round-off in its spin.
    So does a rope that slides on a floor, whose joints repeat its stops.
    """
    update_residuals(w, island, PRECISION)
    projected = False
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        law = w.state.constraints[row.constraint].law
        may_give = law == Law.UNILATERAL or (law == Law.EQUALITY and island.has_ropes)
        if may_give and 0.0 < abs(row.rate) <= INCONSISTENT * row.tolerance:
            row.target, projected = row.target + row.rate, True
    return projected and solve(w, island)


@kernel
def solve_forces(w: World, island: Island) -> None:
    """Set the island's accelerations and the reactions of its constraints."""
    island.stage, island.time, island.slides = Stage.FORCES, w.scratch.time, False
    for i in range(island.end_joint, island.end_constraint):
        state = constraint_at(w, i).state
        island.slides = island.slides or (state.engaged and state.slip != 0 and state.force != 0.0)
    # Easing throws away passes, which a solve that is hard for other reasons cannot spare.
    solved = (not island.has_ropes and try_forces(w, island, True)) or try_forces(w, island, False)
    if not (solved or project_stop_targets(w, island)):
        refuse_loop(w, island)
        note_lapse(w, w.state.progress.lapses.solves, island)
    take_reactions(w, island, 1.0)


@kernel
def solve_forces_in_step(w: World, island: Island) -> None:
    """The same for formulas to read, in the midst of a step."""
    stage, time, tolerance = island.stage, island.time, island.tolerance
    solve_forces(w, island)
    tally_island(w, island)
    island.stage, island.time, island.tolerance = stage, time, tolerance


@kernel
def find_null_space(w: World, island: Island) -> None:
    """Solve again from disturbed reactions, and record what does not come back: the null-space part."""
    amount = 10.0 * island.tolerance * island.heaviest / DETERMINATE  # well above what the solves can tell apart
    for i in range(island.first_row, island.end_row):
        amount = max(amount, DISTURBANCE * abs(w.scratch.rows[i].impulse))
    for i in range(island.first_constraint, island.end_constraint):
        constraint_at(w, i).null_reaction = 0.0
    for i in range(island.first_node, island.end_node):
        (
            w.state.bodies[w.scratch.nodes[i].body].null_acceleration,
            w.state.bodies[w.scratch.nodes[i].body].null_angular_acceleration,
        ) = 0j, 0.0
    feedback, island.feedback = island.feedback, False  # formulas keep the values of the first solution
    for sign in (1.0, -1.0):  # a force on its bound can give way in one direction only
        for i in range(island.first_constraint_row, island.end_row):
            row, reaction = w.scratch.rows[i], w.scratch.rows[i].reaction
            sense = 1.0 if reaction <= row.low else -1.0 if reaction >= row.high else sign
            row.impulse = reaction + sense * amount * scatter(i - island.first_row)
        if converge(w, island) and record_null_space(w, island, amount):
            break
    island.feedback = feedback


@small
def record_null_space(w: World, island: Island, amount: float) -> bool:
    """Write how the solution in progress differs from the first. False: by no more than the solves' tolerance."""
    most = 0.0
    for i in range(island.first_constraint_row, island.end_row):
        most = max(most, abs(w.scratch.rows[i].impulse - w.scratch.rows[i].reaction))
    if most <= DETERMINATE * amount:
        return False
    for i in range(island.first_constraint_row, island.end_row):
        constraint = w.state.constraints[w.scratch.rows[i].constraint]
        constraint.null_reaction, constraint.min_null_reaction = (
            w.scratch.rows[i].impulse - constraint.reaction,
            DETERMINATE * amount,
        )
    for i in range(island.first_node, island.end_node):  # sliding friction follows its normal force, so these may too
        body, other = w.state.bodies[w.scratch.nodes[i].body], w.scratch.nodes[i].velocity
        change, turn = complex(other[0], other[1]) - body.acceleration, other[2] - body.angular_acceleration
        least = island.tolerance / DETERMINATE
        x, y = change.real if abs(change.real) > least else 0.0, change.imag if abs(change.imag) > least else 0.0
        body.null_acceleration, body.null_angular_acceleration = (
            complex(x, y),
            turn if body.size * abs(turn) > least else 0.0,
        )
    return True
