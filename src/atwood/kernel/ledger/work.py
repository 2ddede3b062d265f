"""What one constraint, cable or fluid does on bodies: its power now, or its work in the impact just solved.

An impulse does the work of its size times the mean of the velocities before and after (Kelvin and Tait). A driven body
has its new velocity throughout, so that no impact gives energy.
"""

from atwood.kernel.cables.geometry import arriving, is_whole, leaving
from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.strands import onward
from atwood.kernel.coordinates import is_strand, jacobian_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass, surface_of
from atwood.kernel.fluids.forces import added_mass, known_load
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.ledger.records import Account, AccountKind
from atwood.kernel.records import GROUND, NOTHING, Body, BodyType, Constraint, Law
from atwood.kernel.vectors import Vec, cross, dot, left, scaled
from atwood.kernel.world import World


@small
def work_on(body: Body, force: Vec, moment: float, in_impact: bool) -> float:
    before = body.start if in_impact and body.type == BodyType.FREE else body.now
    return 0.5 * (dot(force, before.velocity + body.now.velocity) + moment * (before.spin + body.now.spin))


@small
def is_supply(constraint: Constraint) -> bool:
    """Whether it follows a formula, as motors and applied forces do."""
    return constraint.formula != NOTHING or constraint.bound != NOTHING


@small
def weight_of(w: World, account: Account, index: int, is_counted: bool) -> float:
    """How an account counts work on one body. What drives a body makes up for all that is done on it."""
    if account.kind == AccountKind.ELEMENT:
        return 1.0 if is_counted and not account.first_part <= index < account.end_part else 0.0
    is_paid = account.kind == AccountKind.SUPPLIED or (account.kind == AccountKind.DRIVEN and account.a == index)
    return (1.0 if is_counted else 0.0) - (1.0 if is_paid and w.state.bodies[index].type == BodyType.DRIVEN else 0.0)


@small
def counts(account: Account, index: int, constraint: Constraint, in_impact: bool) -> bool:
    """Whether a constraint's own work goes to an account. Joints and stops do none, but in impacts."""
    kind, slips = account.kind, constraint.law == Law.VELOCITY or constraint.law == Law.DEPENDENT
    if kind == AccountKind.ELEMENT:
        return account.first_constraint <= index < account.end_constraint
    if constraint.cable != NOTHING:
        return kind == AccountKind.CABLES
    if is_supply(constraint):
        return kind == AccountKind.SUPPLIED
    return kind == AccountKind.IMPACTS if in_impact else kind == AccountKind.FRICTION and slips


@small
def sense_of(account: Account, a: int, b: int) -> float:
    """How a force on `a` from `b` counts for an impulse. The ground stands for every source."""
    if a == account.a and (b == account.b or account.b == GROUND):
        return 1.0
    return -1.0 if b == account.a and (a == account.b or account.b == GROUND) else 0.0


@kernel
def work_of_constraint(w: World, account: Account, index: int, in_impact: bool) -> float:
    """Its part in an account."""
    constraint = w.state.constraints[index]
    coordinate, amount = constraint.coordinate, constraint.impulse if in_impact else constraint.reaction
    is_counted, kind = counts(account, index, constraint, in_impact), account.kind
    sees_all = kind in (AccountKind.DRIVEN, AccountKind.SUPPLIED, AccountKind.DAMPERS) or kind >= AccountKind.IMPULSE_X
    if amount == 0.0 or not (is_counted or sees_all):
        return 0.0
    if is_strand(coordinate):
        is_light = w.model.cables[constraint.cable].density == 0.0
        return work_of_strand(w, account, constraint, is_counted) if in_impact and is_light else 0.0
    jacobian, a, b = jacobian_of(w, coordinate), w.state.bodies[coordinate.a], w.state.bodies[coordinate.b]
    if account.kind >= AccountKind.IMPULSE_X:
        force = amount * (jacobian.along.real if account.kind == AccountKind.IMPULSE_X else jacobian.along.imag)
        return force * sense_of(account, coordinate.a, coordinate.b)
    on_a = work_on(a, jacobian.along, jacobian.lever_a, in_impact)
    on_b = work_on(b, -jacobian.along, jacobian.lever_b, in_impact)
    if account.kind == AccountKind.DAMPERS:
        is_damper = (constraint.law == Law.SPRING or constraint.law == Law.COMPLIANT) and not in_impact
        return -constraint.damping * (on_a + on_b) * (on_a + on_b) if is_damper else 0.0
    if constraint.cable != NOTHING and a.massless:  # a feed's friction shows in the tensions
        return 0.0
    first, second = weight_of(w, account, coordinate.a, is_counted), weight_of(w, account, coordinate.b, is_counted)
    is_ideal = constraint.law == Law.EQUALITY or (constraint.law == Law.UNILATERAL and not in_impact)
    if is_ideal and not in_impact and not is_supply(constraint) and first == second:
        return 0.0
    return amount * (first * on_a + second * on_b)


@small
def work_at(w: World, account: Account, index: int, force: Vec, point: Vec, counted: bool, in_impact: bool) -> float:
    body = w.state.bodies[index]
    work = work_on(body, force, cross(point - body.now.position, force), in_impact)
    return weight_of(w, account, index, counted) * work


@kernel
def work_of_strand(w: World, account: Account, constraint: Constraint, is_counted: bool) -> float:
    """In an impact: that of its impulse at both ends of each span."""
    start, total = w.state.waypoints[constraint.coordinate.waypoint], 0.0
    while account.kind < AccountKind.IMPULSE_X:
        end, impulse = onward(w, start), scaled(start.along, constraint.impulse)
        total += work_at(w, account, start.body, impulse, leaving(start), is_counted, True)
        total += work_at(w, account, end.body, -impulse, arriving(end), is_counted, True)
        if end.holds:
            break
        start = end
    return total


@kernel
def work_of_heavy_cable(w: World, account: Account, cable: Cable) -> float:
    """In an impact: that of what it has given its waypoints, which is nothing if it has no mass."""
    index, total = cable.first if account.kind < AccountKind.IMPULSE_X else NOTHING, 0.0
    is_counted = counts(account, cable.constraint, w.state.constraints[cable.constraint], True)
    while index != NOTHING:
        point = w.state.waypoints[index]
        work = work_on(
            w.state.bodies[point.body], point.given, cross(point.arm, point.given) + point.given_couple, True
        )
        index, total = point.next, total + weight_of(w, account, point.body, is_counted) * work
    return total


@kernel
def power_of_cable(w: World, account: Account, cable: Cable, is_counted: bool) -> float:
    """From the forces on its waypoints, once they are tallied."""
    point, total = w.state.waypoints[cable.first], 0.0
    while is_whole(w, cable):
        total += work_at(w, account, point.body, point.pull_in, arriving(point), is_counted, False)
        total += work_at(w, account, point.body, point.pull_out, leaving(point), is_counted, False)
        total += work_at(w, account, point.body, point.burden, point.centre, is_counted, False)
        turning = point.burden_couple * w.state.bodies[point.body].now.spin
        total += weight_of(w, account, point.body, is_counted) * turning
        if point.next == NOTHING:
            break
        point = onward(w, point)
    return total


@kernel
def work_of_fluid(w: World, immersion: Immersion, in_impact: bool) -> float:
    """On a free body. In an impact only the added mass and contents act."""
    body = w.state.bodies[immersion.body]
    if body.type < BodyType.FREE:
        return 0.0
    force, moment = (0j, 0.0) if in_impact else known_load(w, immersion)
    now, start = body.now, body.start
    for anchor, mass, share in (
        (immersion.hull.centre, added_mass(immersion), 0.0),
        (body.state.contents.centre, carried_mass(w, immersion), body.state.contents.share),
    ):
        arm = now.rotor * anchor
        if in_impact:
            change = now.velocity - start.velocity + scaled(left(arm), now.spin - start.spin)
        else:
            change = body.acceleration + scaled(left(arm), body.angular_acceleration)
        change -= scaled(surface_of(body), share * dot(surface_of(body), change))
        force, moment = force - scaled(change, mass), moment - mass * cross(arm, change)
    return work_on(body, force, moment, in_impact)
