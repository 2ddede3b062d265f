"""Impacts by Poisson's law, in rounds, so that one passes along a touching row pair by pair.

A round takes every stop that is closing, every joint and every contact that already carries load. It compresses
until nothing closes, then gives each bouncing stop at least e times that impulse again. Friction acts in both.
"""

import math

from atwood.kernel.breaking import break_group, most_overloaded
from atwood.kernel.coordinates import rate
from atwood.kernel.declare import kernel, small
from atwood.kernel.impulses import count_impulses, log_impulses
from atwood.kernel.infeasible import diagnose_failure
from atwood.kernel.limits import MIN_ROUNDS, SLOW, STILL, TOUCH
from atwood.kernel.loads import apply_loads
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING, Constraint, Law
from atwood.kernel.report import is_overdrawn, note_lapse
from atwood.kernel.rows import load_rows, load_velocities, store_velocities, store_warm_start
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.solve.passes import solve
from atwood.kernel.targets import free_rate
from atwood.kernel.unilateral import engage_slow_stops, grazes, is_loaded
from atwood.kernel.vectors import taxicab
from atwood.kernel.world import World, constraint_at, member


@kernel
def has_arrivals(w: World, island: Island) -> bool:
    """Whether a stop has closed that the solve does not hold yet."""
    for i in range(island.first_constraint, island.end_constraint):
        state = constraint_at(w, i).state
        if state.touching and not state.engaged:
            return True
    return False


@kernel
def correct_velocities(w: World, island: Island) -> None:
    """Give a new or edited state the impulses that its joints need. These break nothing."""
    island.stage, island.time, island.h = Stage.IMPACT, w.scratch.time, 0.0
    clear_impulses(w, island)
    solve_joint_impulses(w, island)
    log_impulses(w, island)


@kernel
def solve_joint_impulses(w: World, island: Island) -> None:
    """Apply the impulses that bring the joints and motors to their rates, leaving the stops out."""
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        constraint.state.engaged = constraint.state.engaged and constraint.law != Law.UNILATERAL
    solve_round(w, island, False)


@kernel
def resolve_impacts(w: World, island: Island, velocity_jump: bool, spare_rounds: int) -> int:
    """Stop or bounce whatever is closing, and count the rounds. `velocity_jump`: the joints' rates are off too."""
    island.stage, island.time, island.h = Stage.IMPACT, w.scratch.time, 0.0
    for i in range(island.first_member, first_driven(island)):
        member(w, i).start = member(w, i).now
    while True:
        clear_impulses(w, island)
        if velocity_jump:
            solve_joint_impulses(w, island)
        rounds = solve_rounds(w, island, MIN_ROUNDS + island.end_contact - island.first_contact + spare_rounds)
        broken = most_overloaded(w, island, True) if island.breakable else NOTHING
        if broken == NOTHING:
            break
        break_group(w, broken)
        for i in range(island.first_member, first_driven(island)):
            member(w, i).now = member(w, i).start
    log_impulses(w, island)
    engage_slow_stops(w, island)
    return rounds


@small
def slowest_bounce(w: World, constraint: Constraint) -> float:
    """One that would not rise clear of the gap that counts as touching would never die away."""
    return max(SLOW * constraint.size, math.sqrt(2.0 * taxicab(w.model.gravity) * TOUCH * constraint.size))


@small
def clear_impulses(w: World, island: Island) -> None:
    for i in range(island.first_constraint, island.end_constraint):
        constraint_at(w, i).impulse = 0.0
    count_impulses(w, island, True)


@kernel
def solve_rounds(w: World, island: Island, rounds: int) -> int:
    """Play rounds until nothing closes, and return how many it took. The last one has no bounce."""
    fastest = 0.0
    for number in range(rounds + 1):
        closing = fast = springy = False
        for i in range(island.first_constraint, island.end_constraint):
            constraint = constraint_at(w, i)
            if constraint.state.touching:
                speed = rate(w, constraint.coordinate)
                fastest = max(fastest, -speed)
                still = STILL * (constraint.size + 0.1 * fastest)  # what earlier rounds' solves leave is no approach
                closes = speed < -still and not grazes(w, constraint, speed)
                loaded = is_loaded(w, constraint) and abs(speed) <= still
                constraint.state.engaged = closes or loaded
                closing, fast = closing or closes, fast or (closes and speed < -slowest_bounce(w, constraint))
                springy = springy or (constraint.restitution > 0.0 and not loaded)
        if not closing or is_overdrawn(island):
            return number
        if not (fast and springy) or number == rounds:
            if fast and springy:
                note_lapse(w, w.state.progress.lapses.rounds, island)
            break
        solve_round(w, island, True)
    # Nothing is left to bounce: settle all that touch at once.
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        if constraint.state.touching:
            constraint.state.engaged = not grazes(w, constraint, rate(w, constraint.coordinate))
    solve_round(w, island, False)
    return number + 1


@kernel
def solve_round(w: World, island: Island, bounce: bool) -> None:
    """Solve for the impulses of compression, then of restitution if it may `bounce`. Writes the velocities."""
    load_velocities(w, island)
    apply_loads(w, island, 0.0)
    load_rows(w, island)
    bounces = False
    for i in range(island.first_constraint_row, island.end_row):
        row = w.scratch.rows[i]
        constraint = w.state.constraints[row.constraint]
        is_fast = constraint.law == Law.UNILATERAL and free_rate(w, row) - row.target < -slowest_bounce(w, constraint)
        row.restitution = constraint.restitution if bounce and is_fast else 0.0
        bounces = bounces or row.restitution > 0.0
    if not solve(w, island):
        diagnose_failure(w, island)
    if bounces:
        expand(w, island)
    add_impulses(w, island)
    store_velocities(w, island)
    store_warm_start(w, island, False)


@small
def add_impulses(w: World, island: Island) -> None:
    for i in range(island.first_constraint_row, island.end_row):
        w.state.constraints[w.scratch.rows[i].constraint].impulse += w.scratch.rows[i].impulse
    count_impulses(w, island, False)


@small
def energy_of_change(w: World, island: Island) -> float:
    """½ Δv'MΔv for the solve in progress."""
    total = 0.0
    for i in range(island.first_row, island.first_constraint_row):
        total += 0.5 * w.scratch.rows[i].compliance * w.scratch.rows[i].impulse * w.scratch.rows[i].impulse
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        for k in range(3):
            total += 0.5 * node.mass[k] * (node.velocity[k] - node.before[k]) * (node.velocity[k] - node.before[k])
    return total


# Apart from the work of whatever is driven, impulses P that change velocities by Δv add the energy
#   P·(rates after) - ½ Δv'MΔv  =  P·(rates before) + ½ Δv'MΔv.
# Compression always loses. With several contacts or friction expansion could win back more, and is then scaled down.
@kernel
def expand(w: World, island: Island) -> None:
    """The restitution phase: give back e times each compression impulse, but never more energy than it took."""
    lost = energy_of_change(w, island)
    add_impulses(w, island)
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.scratch.nodes[i].before[k] = w.scratch.nodes[i].velocity[k]
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        lost -= row.impulse * row.rate
        row.closing, row.impulse = row.rate, row.restitution * row.impulse
        if row.restitution > 0.0:
            row.low, row.at_bound = row.impulse, -1
    if not solve(w, island):
        diagnose_failure(w, island)
    linear, square = 0.0, energy_of_change(w, island)
    for i in range(island.first_row, island.end_row):
        linear += w.scratch.rows[i].impulse * w.scratch.rows[i].closing
    if linear + square > lost and square > 0.0:
        fraction = (math.sqrt(linear * linear + 4.0 * square * max(lost, 0.0)) - linear) / (2.0 * square)
        for i in range(island.first_node, island.end_node):
            node = w.scratch.nodes[i]
            for k in range(3):
                node.velocity[k] = node.before[k] + fraction * (node.velocity[k] - node.before[k])
        for i in range(island.first_row, island.end_row):
            w.scratch.rows[i].impulse *= fraction
