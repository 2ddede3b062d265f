"""The tension at each end of each span, the forces on each waypoint, and the bounds of the capstan law.

All of it follows from the strands' own forces and the impulses of the lumps' rows, which are what the cable's mass
takes.
"""

import math

from atwood.kernel.cables.elastic import MAX_EXPONENT
from atwood.kernel.cables.loads import give, give_at, turn_force
from atwood.kernel.cables.lumps import ARC_FLOW, ARC_X, ARC_Y, LUMPS, MEAN_X, counts, loose_in, mean_tangent, speed_of
from atwood.kernel.cables.rates import Rate, no_rate, plus
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.sags import deepening
from atwood.kernel.cables.strands import lever_of, onward, strand_end, strand_leverage
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import TORN
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, dot, length, scaled
from atwood.kernel.world import World


@small
def taken(w: World, point: Waypoint, slot: int, solving: bool) -> float:
    """What a lump applies to the rest: its mass times gravity less its acceleration."""
    row = w.scratch.rows[point.first_lump + slot]
    return row.impulse if solving else row.reaction


@small
def on_arc(w: World, point: Waypoint, solving: bool) -> Vec:
    return complex(taken(w, point, ARC_X, solving), taken(w, point, ARC_Y, solving))


@small
def along_arc(w: World, point: Waypoint, solving: bool, duration: float) -> float:
    inertia = dot(on_arc(w, point, solving), mean_tangent(point)) + taken(w, point, ARC_FLOW, solving)
    return inertia + duration * point.haul


@small
def borne(w: World, index: int, solving: bool) -> float:
    """The force or impulse of one of a strand's constraints."""
    constraint = w.state.constraints[index]
    if solving:
        return 0.0 if constraint.row == NOTHING else w.scratch.rows[constraint.row].impulse
    return constraint.reaction


@kernel
def span_pull(w: World, cable: Cable, point: Waypoint, solving: bool, duration: float) -> Rate:
    """All the forces of a heavy span, but for the tension that passes through it from the rest of its strand."""
    known, strand = point.known, w.state.waypoints[point.holder].strand
    pull = plus(no_rate(), duration, Rate(0.0, 0.0, known.near, known.far, known.start, known.end, 0j))
    for slot in range(MEAN_X, LUMPS):
        if counts(cable, point, slot):
            pull = plus(pull, taken(w, point, slot, solving), speed_of(w, cable, point, slot))
    return plus(pull, borne(w, strand, solving) + borne(w, strand + 1, solving), deepening(w, cable, point, False))


@kernel
def passing_tension(w: World, cable: Cable, start: Waypoint, solving: bool, duration: float) -> float:
    """What the rest of a heavy strand adds to its first span's tension, by the virtual work of feeding cable in."""
    point, total = start, 0.0
    while not onward(w, point).holds:
        end = onward(w, point)
        force = span_pull(w, cable, point, solving, duration).end + span_pull(w, cable, end, solving, duration).start
        point, total = end, total + (1.0 - end.share) * (force + along_arc(w, end, solving, duration))
    return total


@kernel
def compute_tensions(w: World, cable: Cable, solving: bool, duration: float) -> None:
    """Set an updated cable's tensions and pulls: from the solve in progress, or from the last solve for forces."""
    point = w.state.waypoints[cable.first]
    point.tension_in, point.pull_in = 0.0, 0j
    while point.next != NOTHING:
        end = onward(w, point)
        if cable.density > 0.0:
            pull = span_pull(w, cable, point, solving, duration)
            if point.holds:
                passing = passing_tension(w, cable, point, solving, duration)
            else:
                passing = point.tension_in - along_arc(w, point, solving, duration) - pull.start
        else:
            pull, passing = no_rate(), point.load if point.holds else point.tension_in
        point.tension_out, point.pull_out = passing + pull.start, pull.near + scaled(point.along, passing)
        end.tension_in, end.pull_in = passing - pull.end, pull.far - scaled(point.along, passing)
        point = end
    point.tension_out = 0.0


@small
def tension_from(pull: Vec, along: Vec, is_slack: bool) -> float:
    """A taut span leaves its end along the chord. One that is limp there leaves in the direction of its pull."""
    return length(pull) if is_slack or dot(pull, along) < 0.0 else dot(pull, along)


@kernel
def find_burdens(w: World, cable: Cable) -> None:
    """Follows `compute_tensions` for forces. Sets what each arc applies, and the tensions that measures read."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        end = onward(w, point)
        if cable.density > 0.0:
            # A pull is shown at its tangent point, where only its part along the span turns the wheel.
            point.burden = on_arc(w, point, False) + turn_force(cable, point)
            point.burden_couple += lever_of(point) * (along_arc(w, point, False, 1.0) + point.tension_out)
            point.burden_couple -= point.radius * dot(point.along, point.pull_out)
            end.burden_couple = -lever_of(end) * end.tension_in - end.radius * dot(point.along, end.pull_in)
            is_slack = loose_in(w, point) > TORN * cable.size
            point.tension_out = tension_from(point.pull_out, point.along, is_slack)
            end.tension_in = tension_from(end.pull_in, -point.along, is_slack)
        index = point.next
        while w.state.waypoints[index].lifted:  # it reads the span that passes it by
            w.state.waypoints[index].tension_in = w.state.waypoints[index].tension_out = point.tension_out
            index = w.state.waypoints[index].next
        point = end


@kernel
def greatest_tension(w: World, cable: Cable) -> float:
    point, most = w.state.waypoints[cable.first], 0.0
    while point.next != NOTHING:
        end = onward(w, point)
        most, point = max(most, point.tension_out, end.tension_in), end
    return most


@kernel
def gather_impulses(w: World, cable: Cable) -> None:
    """Add a round of an impact to what a heavy cable has given its waypoints."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        give(w, point, span_pull(w, cable, point, True, 0.0), 1.0)
        give_at(w, point, on_arc(w, point, True), along_arc(w, point, True, 0.0))
        point = onward(w, point)


@kernel
def greatest_snatch(w: World, cable: Cable) -> float:
    """The largest impulse along a strand in the impact in progress. One that stretches takes it over time instead."""
    start, most = w.state.waypoints[cable.first], 0.0
    while start.next != NOTHING and cable.stiffness == 0.0:
        stop = w.state.constraints[start.strand]
        impulse = stop.impulse + (w.state.constraints[start.strand + 1].impulse if cable.density > 0.0 else 0.0)
        most, start = max(most, impulse * strand_leverage(w, stop.coordinate)), strand_end(w, start)
    return most


@kernel
def bound_capstans(w: World, cable: Cable, duration: float) -> None:
    """Give the friction on each feed the bounds that the present impulses allow."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        if point.holds:
            point.load = borne(w, point.strand, True)
        point = onward(w, point)
    compute_tensions(w, cable, True, duration)
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        if point.friction_row != NOTHING:
            low = -full_friction(w, cable, point, point.friction, duration)
            high = -full_friction(w, cable, point, -point.friction, duration)
            row = w.scratch.rows[point.friction_row]
            row.leverage = math.exp(min(point.friction * point.wrap, MAX_EXPONENT))
            row.bias, row.limit = 0.5 * (low + high) if low < high else 0.0, max(0.5 * (high - low), 0.0)
            row.bias -= duration * point.haul
        point = onward(w, point)


# In forward slip F = T - ρu² obeys dF/dφ = μF + ρr·(du/dt + b·t - μ·b·n), with b the centre's acceleration less gravity
# and n the inward normal. So F₂ = e^(μθ)·F₁ + I(μ), and friction, F₂ - F₁ - I(0), is
#   tanh(μθ/2)·(F₁ + F₂) + 2·I(μ)/(1 + e^(μθ)) - I(0).
@kernel
def full_friction(w: World, cable: Cable, point: Waypoint, friction: float, duration: float) -> float:
    """The impulse against slipping forwards; for a negative coefficient, minus that against slipping backwards."""
    exponent = max(min(friction * point.wrap, MAX_EXPONENT), -MAX_EXPONENT)
    share, pulls = math.tanh(0.5 * exponent), point.tension_in + point.tension_out
    if cable.density == 0.0:
        return share * pulls
    total = share * (pulls - 2.0 * cable.density * point.flow * point.flow * duration)
    rows, first, mean = w.scratch.rows, point.first_lump, mean_tangent(point)
    gain = -rows[first + ARC_FLOW].impulse * rows[first + ARC_FLOW].compliance
    lag = -scaled(on_arc(w, point, True), rows[first + ARC_X].compliance) - scaled(mean, gain)
    turn = complex(0.0, point.sense)
    ends = scaled(point.along, 1.0 - share) - scaled(point.arrival, 1.0 + share)
    spread = ends * (1.0 - friction * turn) / (turn - friction) + turn * (point.along - point.arrival)
    return total + cable.density * abs(point.radius) * (gain * (2.0 * share / friction - point.wrap) + dot(lag, spread))
