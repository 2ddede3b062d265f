"""The tension at each end of each span, the forces on each waypoint, and the bounds of the capstan law.

All of it follows from each strand's `load` and the impulses of the lumps' rows, which are what the cable's mass takes.
"""

import math

from atwood.kernel.cables.elastic import MAX_EXPONENT
from atwood.kernel.cables.lumps import (
    ACROSS,
    ALONG,
    ARC_FLOW,
    ARC_X,
    ARC_Y,
    LUMPS,
    PILE,
    lump_of,
    mean_tangent,
    true_flow,
    turn_force,
)
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.slack import end_load, slack_tension, span_pull
from atwood.kernel.cables.strands import onward
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, dot, scaled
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
def along_arc(w: World, point: Waypoint, solving: bool) -> float:
    return dot(on_arc(w, point, solving), mean_tangent(point)) + taken(w, point, ARC_FLOW, solving)


@kernel
def first_tension(w: World, cable: Cable, start: Waypoint, solving: bool) -> float:
    """A strand's load is its tension at the end that it does not hang from, or its mean if it stretches."""
    point, tension = start, start.load
    while cable.density > 0.0:
        for slot in range(ALONG, ACROSS):
            tension += (1.0 - lump_of(w, cable, point, slot).share) * taken(w, point, slot, solving)
        point = onward(w, point)
        if point.holds:
            break
        tension += (1.0 - lump_of(w, cable, point, ARC_FLOW).share) * along_arc(w, point, solving)
    return tension


@kernel
def compute_tensions(w: World, cable: Cable, solving: bool) -> None:
    """Set the tensions of an updated cable: from the solve in progress, or from the last solve for forces."""
    point, heavy = w.state.waypoints[cable.first], cable.density > 0.0
    point.tension_in = 0.0
    while point.next != NOTHING:
        if point.holds:
            point.load += 0.0 if solving else slack_tension(w, cable, point)
            point.tension_out = first_tension(w, cable, point, solving)
        else:
            point.tension_out = point.tension_in - (along_arc(w, point, solving) if heavy else 0.0)
        end = onward(w, point)
        fall = taken(w, point, ALONG, solving) + taken(w, point, ALONG + 1, solving) if heavy else 0.0
        end.tension_in = point.tension_out - fall
        index = point.next
        while w.state.waypoints[index].lifted:  # it reads the span that passes it by
            w.state.waypoints[index].tension_in = w.state.waypoints[index].tension_out = point.tension_out
            index = w.state.waypoints[index].next
        point = end
    point.tension_out = 0.0


@kernel
def find_pulls(w: World, cable: Cable) -> None:
    """Set the forces on each waypoint, from the tensions that `compute_tensions` has found in a solve for forces."""
    point = w.state.waypoints[cable.first]
    point.pull_in = 0j
    while point.next != NOTHING:
        end = onward(w, point)
        point.pull_out, end.pull_in = scaled(point.along, point.tension_out), scaled(point.along, -end.tension_in)
        if cable.density > 0.0:
            for slot in range(ACROSS, PILE):
                lump = lump_of(w, cable, point, slot)
                point.pull_out += scaled(lump.near, taken(w, point, slot, False))
                end.pull_in += scaled(lump.far, taken(w, point, slot, False))
            point.burden += on_arc(w, point, False) + turn_force(w, cable, point)
            point.burden_couple += point.radius * along_arc(w, point, False)
            add_slack_pulls(w, cable, point, end)
        point = end


@kernel
def add_slack_pulls(w: World, cable: Cable, point: Waypoint, end: Waypoint) -> None:
    """At a point they are interval of the span's pull. At a wheel they act through the centre."""
    start, pull = w.state.waypoints[point.holder], span_pull(w, cable, point)
    for side in range(2):
        at, force = (end, pull) if side == 1 else (point, -pull)
        if at.holds:
            load, haul = end_load(w, cable, start, side == 1)
            force, at.burden_couple = force + load, at.burden_couple + at.radius * haul
        for slot in range(PILE, LUMPS):
            lump = lump_of(w, cable, point, slot)
            force += scaled(lump.far if side == 1 else lump.near, taken(w, point, slot, False))
        if at.radius != 0.0:
            at.burden += force
        elif side == 1:
            at.pull_in += force
        else:
            at.pull_out += force


@kernel
def greatest_tension(w: World, cable: Cable) -> float:
    point, most = w.state.waypoints[cable.first], 0.0
    while point.next != NOTHING:
        end = onward(w, point)
        most, point = max(most, point.tension_out, end.tension_in), end
    return most


@kernel
def bound_capstans(w: World, cable: Cable, duration: float) -> None:
    """Give the friction on each feed the bounds that the present impulses allow."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        if point.holds and cable.stiffness == 0.0:
            point.load = 0.0 if point.strand_row == NOTHING else w.scratch.rows[point.strand_row].impulse
            point.load += duration * slack_tension(w, cable, point)
        point = onward(w, point)
    compute_tensions(w, cable, True)
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        if point.friction_row != NOTHING:
            low = -full_friction(w, cable, point, point.friction, duration)
            high = -full_friction(w, cable, point, -point.friction, duration)
            row = w.scratch.rows[point.friction_row]
            row.leverage = math.exp(min(point.friction * point.wrap, MAX_EXPONENT))
            row.bias, row.limit = 0.5 * (low + high) if low < high else 0.0, max(0.5 * (high - low), 0.0)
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
    flow = true_flow(w, point)
    total = share * (pulls - 2.0 * cable.density * flow * flow * duration)
    rows, first, mean = w.scratch.rows, point.first_lump, mean_tangent(point)
    gain = -rows[first + ARC_FLOW].impulse * rows[first + ARC_FLOW].compliance
    lag = -scaled(on_arc(w, point, True), rows[first + ARC_X].compliance) - scaled(mean, gain)
    turn = complex(0.0, point.sense)
    ends = scaled(point.along, 1.0 - share) - scaled(point.arrival, 1.0 + share)
    spread = ends * (1.0 - friction * turn) / (turn - friction) + turn * (point.along - point.arrival)
    return total + cable.density * abs(point.radius) * (gain * (2.0 * share / friction - point.wrap) + dot(lag, spread))
