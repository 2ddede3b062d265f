"""One step of length h by RATTLE, which is symmetric in time and of second order.

drift:  M (u - v0) = (h/2) f(q0, u) + J(q0)' P1,   q1 = q0 + h u,   with every coordinate at its goal at q1
kick:   M (v1 - u) = (h/2) f(q1, u) + J(q1)' P2,                    with every coordinate's rate at its target
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.implicit import predict
from atwood.kernel.jacobians import duration_of, is_implicit
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.loads import apply_loads
from atwood.kernel.paths import drive_island, first_driven, place
from atwood.kernel.rates import close_variables, lead_speeds, open_variables
from atwood.kernel.records import Body, Motion
from atwood.kernel.rows import load_rows, load_velocities, store_velocities, store_warm_start
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.solve.passes import solve
from atwood.kernel.variables import has_variables
from atwood.kernel.vectors import length, scaled, taxicab
from atwood.kernel.world import World, member


@kernel
def drift(w: World, island: Island) -> bool:
    """Take the bodies from `start` to the end of the interval, and leave them there with their mean velocities."""
    island.stage = Stage.DRIFT
    if has_variables(island):
        open_variables(w, island)
    drive_island(w, island, island.end_time)
    for i in range(island.first_member, island.end_member):
        body = member(w, i)
        if i < first_driven(island):
            body.now, body.mean_velocity, body.mean_spin = body.start, body.start.velocity, body.start.spin
        else:
            take_chord(body, island)
            place(body, 0.0)
    w.scratch.time = island.time
    if is_implicit(island):
        predict(w, island)
    load_velocities(w, island)
    apply_loads(w, island, duration_of(island))
    load_rows(w, island)
    return solve(w, island)


@small
def take_chord(body: Body, island: Island) -> None:
    """A driven body's mean velocity: its chord, unless the mean of its end velocities is as good and less noisy."""
    start, end, per_time = body.start, body.now, 1.0 / island.h
    chord, mean = scaled(end.position - start.position, per_time), scaled(start.velocity + end.velocity, 0.5)
    rounding = 4.0 * ROUND_OFF * per_time * (taxicab(end.position) + taxicab(mean) * abs(island.time))
    body.mean_velocity = chord if taxicab(chord - mean) > rounding else mean
    turn, spin = (end.angle - start.angle) * per_time, 0.5 * (start.spin + end.spin)
    rounding = 4.0 * ROUND_OFF * per_time * (abs(end.angle) + abs(spin * island.time))
    body.mean_spin = turn if abs(turn - spin) > rounding else spin
    fastest = max(speed_of(body, start), speed_of(body, end))
    body.position_jump = island.h * (length(body.mean_velocity) + body.size * abs(body.mean_spin) - 2.0 * fastest)


@small
def speed_of(body: Body, motion: Motion) -> float:
    return length(motion.velocity) + body.size * abs(motion.spin)


@kernel
def solve_kick(w: World, island: Island) -> bool:
    """Solve for the velocities at the end of the step, and give them to the bodies."""
    island.stage, w.scratch.time = Stage.KICK, island.end_time
    load_velocities(w, island)
    apply_loads(w, island, 0.5 * island.h)
    drive_island(w, island, island.end_time)
    lead_speeds(w, island, True)
    load_rows(w, island)
    solved = solve(w, island)
    lead_speeds(w, island, False)
    store_velocities(w, island)
    return solved


@kernel
def kick(w: World, island: Island, learn: bool) -> bool:
    """Finish the step's velocities. With `learn`, keep its forces and accelerations as the next warm start."""
    solved, implicit = True, is_implicit(island)
    if implicit:  # its drift has taken the whole impulse
        drive_island(w, island, island.end_time)
    else:
        solved = solve_kick(w, island)
        store_warm_start(w, island, learn)
    for i in range(island.first_member, first_driven(island) if learn else 0):
        body, per_time = member(w, i), 1.0 / duration_of(island)
        if not body.massless:  # if nothing holds it, it would keep up any guess for ever
            velocity, spin = (
                (body.start.velocity, body.start.spin) if implicit else (body.mean_velocity, body.mean_spin)
            )
            body.state.warm_acceleration = scaled(body.now.velocity - velocity, per_time)
            body.state.warm_angular_acceleration = (body.now.spin - spin) / duration_of(island)
    if has_variables(island):
        close_variables(w, island)
    return solved
