"""How far round-off and the solves' residuals may have moved what a formula reads.

Within that, two sides of a comparison are equal, so a block that has stuck has no speed. And a quantity that is only
noise is not followed.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.instructions import Instruction, Op
from atwood.kernel.islands import island_of
from atwood.kernel.ledger.records import AccountKind, Total
from atwood.kernel.limits import FINEST_PRECISION, PRECISION, RESTING, ROUND_OFF, TOUCH
from atwood.kernel.paths import first_driven
from atwood.kernel.ranges import is_branch
from atwood.kernel.records import NOTHING, Body, BodyType, Law
from atwood.kernel.summaries.records import RESOLUTION, Sizes, SummaryKind
from atwood.kernel.tape import compute
from atwood.kernel.vectors import clamp, taxicab
from atwood.kernel.world import World

ROUNDING = 16.0 * ROUND_OFF
BAND = 10.0  # tolerances
STALE = -2  # no island has this number
MEMORY = 100.0  # intervals whose residuals a velocity may hold


@small
def precision_of(w: World) -> float:
    return 0.1 * clamp(w.model.tolerance, FINEST_PRECISION, PRECISION)


@small
def band_gain(w: World) -> float:
    """Times the noise: how closely the motion keeps to a switch that it slides along (switches.py)."""
    return BAND * w.model.tolerance / precision_of(w)


@small
def extent_of(body: Body) -> float:
    """The length that its position is rounded against. A loose particle has none, so it is followed at any scale."""
    return 0.0 if body.sizeless else body.size


@small
def noise_of_time(w: World) -> float:
    """A moment is located no more closely than this."""
    resolution, time = 0.25 * RESOLUTION * min(w.state.progress.span, 1.0) * w.model.substep, abs(w.scratch.time)
    return ROUND_OFF * time + min(resolution, precision_of(w) * time)


@kernel
def measure_sizes(w: World, island: int) -> Sizes:
    """Of an island, or of the world for NOTHING."""
    sizes, whole = w.watch.sizes, island == NOTHING
    if sizes.island == island:
        return sizes
    sizes.island, sizes.length, sizes.speed, sizes.acceleration, sizes.mass, sizes.force = island, 0, 0, 0, 0, 0
    part = w.scratch.islands[max(island, 0)]
    for i in range(0 if whole else part.first_member, len(w.state.bodies) if whole else first_driven(part)):
        body = w.state.bodies[i if whole else w.scratch.members[i]]
        if body.type != BodyType.FIXED and not body.massless:
            own = taxicab(body.state.warm_acceleration) + body.size * abs(body.state.warm_angular_acceleration)
            acceleration, memory = taxicab(w.model.gravity) + own, MEMORY * w.model.substep
            speed = taxicab(body.now.velocity) + body.size * abs(body.now.spin) + body.state.variation
            sizes.length = max(sizes.length, taxicab(body.now.position) + extent_of(body))
            gained = memory * own * (min(body.state.interval, 1.0) if body.state.interval > 0.0 else 1.0)
            speed += memory * taxicab(w.model.gravity) + min(gained, math.sqrt(own * sizes.length))
            speed += RESTING * extent_of(body) / precision_of(w) if part.eventful and not whole else 0.0
            sizes.speed = max(sizes.speed, speed)
            sizes.acceleration, sizes.mass = max(sizes.acceleration, acceleration), max(sizes.mass, body.mass)
            sizes.force = max(sizes.force, body.mass * acceleration)
    for i in range(0 if whole else part.first_constraint, w.model.joint_constraints if whole else part.end_joint):
        spring = w.state.constraints[i if whole else w.scratch.island_constraints[i]]
        if (spring.law == Law.SPRING or spring.law == Law.COMPLIANT) and sizes.mass > 0.0:
            force = spring.stiffness * sizes.length * ROUND_OFF / precision_of(w) + 0.01 * spring.damping * sizes.speed
            sizes.force, sizes.acceleration = max(sizes.force, force), max(sizes.acceleration, force / sizes.mass)
        elif spring.law <= Law.VELOCITY and sizes.mass > 0.0:  # what holds a body still has a residual too
            sizes.force = max(sizes.force, abs(spring.state.force))
            sizes.speed = max(sizes.speed, w.model.substep * abs(spring.state.force) / sizes.mass)
    return sizes


@kernel
def noise_of(w: World, step: Instruction, value: float, at_impact: bool) -> float:
    """Of a leaf. At an impact, positions are known only to the gap that counts as a touch."""
    op, precision = step.op, precision_of(w)
    if op == Op.TIME:
        return noise_of_time(w)
    if op == Op.CONSTANT or op == Op.INPUT or Op.ASLEEP <= op <= Op.ENGAGED:
        return 0.0
    if op == Op.VARIABLE:
        return ROUNDING * abs(value) + precision * (w.state.variables[step.a].high - w.state.variables[step.a].low)
    if op == Op.SHARE:
        return precision
    if op == Op.SUMMARY and SummaryKind.DRIFT <= w.watch.summaries[step.a].kind <= SummaryKind.JUMPS:
        return ROUNDING * abs(value) + noise_of_total(w, Total.ENERGY, measure_sizes(w, NOTHING))
    if Op.SUMMARY <= op <= Op.ACCOUNT:
        return ROUNDING * abs(value)
    if Op.X <= op <= Op.FRICTION_FORCE:
        body, sizes = w.state.bodies[step.a], measure_sizes(w, w.scratch.per_body[step.a].island)
        turns = op == Op.ANGLE or op == Op.SPIN or op == Op.ROTOR_X or op == Op.ROTOR_Y or op == Op.ANGULAR_ACCELERATION
        lever = body.size if turns else 1.0
        if op >= Op.AX:
            return precision * (abs(value) + (sizes.force if op >= Op.NORMAL_FORCE else sizes.acceleration / lever))
        if Op.VX <= op <= Op.SPIN:
            return precision * sizes.speed / lever
        gap = (2.0 * TOUCH if at_impact else ROUNDING) * (body.size if turns else extent_of(body))
        gap += noise_of_time(w) * sizes.speed
        return ROUNDING * abs(value) + (gap + precision * min(sizes.speed * w.model.substep, sizes.length)) / lever
    sizes = measure_sizes(w, island_of(w, step.a) if Op.REACTION <= op <= Op.FY else NOTHING)
    if Op.REACTION <= op <= Op.DRAG_Y:
        return precision * (abs(value) + sizes.force)
    if op == Op.DISPLACED:
        return precision * (abs(value) + w.model.immersions[step.a].hull.volume)
    if op == Op.FLOW:
        is_force = w.state.accounts[step.a].kind >= AccountKind.IMPULSE_X
        return precision * (abs(value) + sizes.force * (1.0 if is_force else sizes.speed))
    if op == Op.TOTAL:
        return noise_of_total(w, step.a, sizes) + ROUNDING * abs(value)
    return precision * (abs(value) + (sizes.force * sizes.length if op == Op.DRAG_TORQUE else 0.0))


@small
def noise_of_total(w: World, total: int, sizes: Sizes) -> float:
    momentum = precision_of(w) * sizes.mass * sizes.speed
    if total == Total.X or total == Total.Y:
        return ROUNDING * sizes.length + precision_of(w) * sizes.speed * w.model.substep
    if total >= Total.PX:
        return momentum * (sizes.length if total == Total.ANGULAR_MOMENTUM else 1.0)
    return momentum * sizes.speed + ROUNDING * sizes.force * sizes.length


@kernel
def carry_noise(w: World, op: Op, operands: tuple[float, float, float], noises: tuple[float, float, float]) -> float:
    """The noise of an operation, from that of its operands."""
    a, b, c = operands
    if op == Op.SELECT:
        return noises[1] if a != 0.0 else noises[2]
    if op == Op.MOD:
        return noises[0]
    if is_branch(op) and op != Op.ABS and op < Op.SQRT:
        return 0.0
    value = compute(w, op, a, b, c)
    total = ROUND_OFF * abs(value)
    for by_a, by_b in ((noises[0], 0.0), (0.0, noises[1])):
        if by_a + by_b > 0.0 and (by_b == 0.0 or op != Op.TABLE):
            up = abs(compute(w, op, a + by_a, b + by_b, c) - value)
            if math.isnan(up) or op == Op.ATAN2 or op == Op.TABLE:  # it may be past a jump, or outside the domain
                down = abs(compute(w, op, a - by_a, b - by_b, c) - value)
                up = up if up < down else down
            total += up
    return total if math.isfinite(total) else 0.0


@small
def noise_of_formula(w: World, index: int) -> float:
    """Of one that has just been run."""
    return spread_noise(w, index, 1.0, False)


@small
def band_of_formula(w: World, index: int, may_touch: bool) -> float:
    """The same with the steps' errors, and with the gaps that count as a touch."""
    return spread_noise(w, index, band_gain(w), may_touch)


@kernel
def spread_noise(w: World, index: int, gain: float, may_touch: bool) -> float:
    formula, tape, nodes, w.watch.sizes.island = w.model.formulas[index], w.model.tape, w.scratch.enclosures, STALE
    for i in range(formula.first, formula.end):
        step = tape[i]
        if step.op < Op.ADD:
            touch = noise_of(w, step, step.value, True) if may_touch else 0.0
            nodes[i].noise = max(gain * noise_of(w, step, step.value, False), touch)
        else:
            operands = tape[step.a].value, tape[step.b].value, tape[step.c].value
            noises = nodes[step.a].noise, nodes[step.b].noise, nodes[step.c].noise
            nodes[i].noise = carry_noise(w, step.op, operands, noises)
    return nodes[formula.end - 1].noise
