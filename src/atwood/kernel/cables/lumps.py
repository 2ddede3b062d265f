"""The mass of a cable, as lumps: each has a mass m and one speed, and adds m·speed²/2 to the kinetic energy.

On an arc the cable moves at V + u·t, where V is the waypoint's velocity and u the cable's speed past it. With t̄ the
mean of the tangent t, the energy is that of V + u·t̄ plus a share 1 - |t̄|² of that of u.

A span of chord ℓ holds the length L of cable, whose centre lies the strand's sag y below the middle of the chord. Two
lumps move with the span's momentum, so its weight and its inertia act at one place. The others hold the motion about
that. With λ = ℓ / L, Δ the difference of the ends' velocities, and X the chord's level part, their energy is m / 2
times

    (1 - λ²) |Δ|² / 4  +  λ² Δ⊥² / 12  +  (X / L)² ẏ² / 5  +  (the rate of stretch)² / 12.

That is exact for a taut span and for a vertical fold, and has the inertia of a shallow parabola.
"""

from atwood.kernel.cables.catenary import SHORTEST_LEVER
from atwood.kernel.cables.elastic import SHORTEST_HEAVY
from atwood.kernel.cables.geometry import arc_of, arriving, centripetal, leaving, span_bias, strand_bias
from atwood.kernel.cables.grips import passing_bias, update_lags
from atwood.kernel.cables.rates import (
    Rate,
    biased,
    chord_velocity,
    flows,
    growth_of,
    loosening,
    no_rate,
    parting,
    plus,
    sagging,
    turning_of,
)
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import downwards, onward, passing, slack_of, slack_rate, strand_end
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, dot, left, scaled
from atwood.kernel.world import World

# A waypoint's lumps: three for its arc, two for its span's centre, and four for the motion about that.
ARC_X, ARC_Y, ARC_FLOW, MEAN_X, MEAN_Y, ACROSS, ALONG, SAG, STRETCH, LUMPS = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
RINGING = 0.5  # of a substep: 1 / ω of the fastest mode that a slack strand keeps
LIMP = 1e-4  # of the cable's size: the slack over which that comes about
THINNEST = 0.25  # of its density: a span that is stretched further streams as if it had this


@kernel
def update_flow(w: World, cable: Cable) -> None:
    """Work out how an updated cable's material moves past each waypoint, and the masses of its lumps."""
    point = w.state.waypoints[cable.first]
    index, loosens, loosening_bias = cable.first, 0.0, 0.0
    if cable.grips:
        update_lags(w, cable)
    while point.next != NOTHING:
        end = onward(w, point)
        if point.holds:
            index, now = w.state.constraints[point.strand].coordinate.waypoint, w.state.bodies[point.sag_body].now
            point.slack, point.sag, point.sag_velocity = slack_of(w, point, False), now.position, now.velocity
            point.flow, point.flow_bias, point.share = passing(w, point, False), passing_bias(w, point), 0.0
            if not end.holds:
                loosens = slack_rate(w, point, False)
                loosening_bias = point.flow_bias - passing_bias(w, strand_end(w, point)) - strand_bias(w, point)
        point.holder = index
        if end.holds:
            end.flow, end.flow_bias = passing(w, end, False), passing_bias(w, end)
        else:
            end.flow = point.flow - dot(point.along, end.velocity - point.velocity) - point.portion * loosens
            end.flow_bias = point.flow_bias - span_bias(w, point, end) - point.portion * loosening_bias
            end.share = point.share + point.portion
        weigh(w, cable, point)
        point = end


@small
def is_tie(w: World, cable: Cable, point: Waypoint) -> bool:
    """Whether its span has no length and never will, as where a cable is tied to the rim of its drum."""
    return point.portion == 0.0 and point.body == onward(w, point).body and point.span <= SHORTEST_LEVER * cable.size


@small
def material_of(w: World, point: Waypoint) -> float:
    """The unstretched length in its span."""
    return point.span + point.portion * w.state.waypoints[point.holder].slack


@small
def loose_in(w: World, point: Waypoint) -> float:
    """The slack that is free to sag in its span."""
    holder = w.state.waypoints[point.holder]
    return point.portion * (holder.slack + holder.sag.imag)


@small
def flux_at(point: Waypoint, span: Waypoint) -> float:
    """The length of cable that passes a span's tangent point in a second."""
    return point.flow - point.radius * span.turning


@small
def mean_tangent(point: Waypoint) -> Vec:
    arc = arc_of(point)
    return scaled(leaving(point) - arriving(point), 1.0 / arc) if arc > 1e-6 * abs(point.radius) else point.along


@kernel
def weigh(w: World, cable: Cable, point: Waypoint) -> None:
    """Write the masses of a waypoint's lumps, and the rates of those of its span."""
    masses, gains, mean = point.masses, point.gains, mean_tangent(point)
    masses[ARC_X] = masses[ARC_Y] = cable.density * arc_of(point)
    masses[ARC_FLOW] = masses[ARC_X] * (1.0 - dot(mean, mean))
    for slot in range(MEAN_X, LUMPS):
        masses[slot] = gains[slot] = 0.0
    point.calming = 0.0
    if is_tie(w, cable, point):
        return
    mass, loose, growth = cable.density * max(material_of(w, point), 0.0), loose_in(w, point), growth_of(w, point)
    gain = cable.density * (flux_at(point, point) - flux_at(onward(w, point), point)) if mass > 0.0 else 0.0
    whole = max(point.span + max(loose, 0.0), SHORTEST_LEVER * cable.size)
    swelling = (growth + loosening(w, point).value) / whole
    straight, down = point.span / whole, downwards(w)
    square, square_rate = straight * straight, 2.0 * straight * (growth / whole - straight * swelling)
    sine = straight * dot(down, point.along)
    level = max(square - sine * sine, 0.0)
    level_rate = square_rate - 2.0 * sine * (dot(down, chord_velocity(w, point)) / whole - sine * swelling)
    for slot, share, rate in (
        (MEAN_X, 1.0, 0.0),
        (MEAN_Y, 1.0, 0.0),
        (ACROSS, 0.25 - square / 6.0, -square_rate / 6.0),
        (ALONG, 0.25 - 0.25 * square, -0.25 * square_rate),
        (SAG, 0.2 * level, 0.2 * level_rate),
    ):
        masses[slot], gains[slot] = share * mass, share * gain + rate * mass
    if cable.stiffness > 0.0:
        weigh_stretch(w, cable, point)


# Slack, a stiff strand would ring far faster than any useful step τ, and with little energy. So its stretch is then
# given the added inertia k·τ², as a rope's fast modes are (selective mass scaling), and damping in proportion to that.
@small
def weigh_stretch(w: World, cable: Cable, point: Waypoint) -> None:
    least, time = cable.density * SHORTEST_HEAVY * cable.size, RINGING * w.model.substep
    mass, gain = max(point.masses[MEAN_X], least), point.gains[MEAN_X] if point.masses[MEAN_X] > least else 0.0
    stiffness, x = cable.stiffness * cable.density / mass, max(loose_in(w, point), 0.0) / (LIMP * cable.size)
    added, slack = stiffness * time * time, x * x / (1.0 + x * x)
    slackening = 2.0 * x * loosening(w, point).value / (LIMP * cable.size * (1.0 + x * x) ** 2)
    point.masses[STRETCH] = mass / 12.0 + slack * added
    point.gains[STRETCH] = gain / 12.0 + added * (slackening - slack * gain / mass)
    point.calming = 2.0 * stiffness * time * slack * added / point.masses[STRETCH]


@small
def stretch_resistance(w: World, cable: Cable, point: Waypoint) -> float:
    """About how fast the force against its span's stretch grows with the rate of that."""
    return point.calming + cable.damping / max(material_of(w, point), SHORTEST_HEAVY * cable.size)


@small
def streaming_length(w: World, cable: Cable, point: Waypoint) -> float:
    return max(material_of(w, point), THINNEST * point.span, SHORTEST_LEVER * cable.size)


# The first moment of a span is L·(M + y·down), with M the middle of its chord c. Cable comes in at one tangent point at
# the flux f₁, and leaves at the other at f₂. So the momentum is L·(Ṁ + ẏ·down) + c·(f₁ + f₂)/2 + (f₁ - f₂)·y·down.
@kernel
def momentum_of(w: World, cable: Cable, point: Waypoint, axis: Vec, first: float, second: float) -> Rate:
    """Along a fixed axis: `first` times the bracket that L multiplies, and `second` times the rest."""
    end, holder, turning = onward(w, point), w.state.waypoints[point.holder], point.turning
    along, fall = dot(point.along, axis), dot(downwards(w), axis)
    run, drop = 0.5 * second * point.span * along, second * holder.sag.real * fall
    run_rate, drop_rate = 0.5 * second * dot(axis, chord_velocity(w, point)), second * holder.sag_velocity.real * fall
    half, radius = scaled(axis, 0.5 * first), 0.5 * first * (point.radius + end.radius)
    bias = dot(half, centripetal(w, point) + centripetal(w, end))
    bias += radius * turning * turning * dot(left(point.along), axis)
    bias += (run_rate + drop_rate) * flux_at(point, point) + (run_rate - drop_rate) * flux_at(end, point)
    rate = Rate(dot(half, point.velocity + end.velocity), bias, half, half, 0.0, 0.0, 0j)
    rate = plus(plus(rate, first * fall, sagging(w, point, 1.0 + 0j)), 1.0, flows(w, point, run + drop, run - drop))
    lever = radius * along - (run + drop) * point.radius - (run - drop) * end.radius
    return plus(rate, lever, turning_of(w, cable, point)) if lever != 0.0 else rate


@small
def streaming_velocity(w: World, cable: Cable, point: Waypoint) -> Vec:
    """The part of its span's mean velocity that is due to the flux."""
    first, second = flux_at(point, point), flux_at(onward(w, point), point)
    drop = scaled(downwards(w), (first - second) * w.state.waypoints[point.holder].sag.real)
    return scaled(
        scaled(point.along, 0.5 * point.span * (first + second)) + drop, 1.0 / streaming_length(w, cable, point)
    )


@kernel
def mean_speed(w: World, cable: Cable, point: Waypoint, axis: Vec) -> Rate:
    """The mean velocity of the cable in its span, along a fixed axis."""
    length = streaming_length(w, cable, point)
    is_thin = length > material_of(w, point)
    growth = THINNEST * growth_of(w, point) if is_thin else flux_at(point, point) - flux_at(onward(w, point), point)
    rate = momentum_of(w, cable, point, axis, 1.0, 1.0 / length)
    return biased(rate, -growth / length * dot(axis, streaming_velocity(w, cable, point)))


@kernel
def speed_of(w: World, cable: Cable, point: Waypoint, slot: int) -> Rate:
    """The speed of one of a waypoint's lumps. The bias of those on its arc is less that of gravity."""
    if slot == ARC_FLOW:
        return flows(w, point, 1.0, 0.0)
    axis = 1.0 + 0j if slot in (ARC_X, MEAN_X) else 1j
    if slot < ARC_FLOW:
        centre = Rate(
            dot(axis, point.velocity), dot(axis, centripetal(w, point) - w.model.gravity), axis, 0j, 0.0, 0.0, 0j
        )
        return plus(centre, dot(axis, mean_tangent(point)), flows(w, point, 1.0, 0.0))
    if slot < ACROSS:
        return mean_speed(w, cable, point, axis)
    if slot == ACROSS:
        return parting(w, point, left(point.along), point.turning)
    if slot == ALONG:
        return plus(no_rate(), -1.0, loosening(w, point))
    if slot == SAG:
        return sagging(w, point, 1.0 + 0j)
    return sagging(w, point, scaled(1j, point.portion)) if cable.stiffness > 0.0 else no_rate()


@small
def counts(cable: Cable, point: Waypoint, slot: int) -> bool:
    """Whether a lump has more mass than round-off leaves."""
    return point.masses[slot] > 1e-14 * cable.density * cable.size


@kernel
def weight_energy(w: World, cable: Cable) -> float:
    """The potential energy of a cable's weight, after `update_flow`."""
    point, moment = w.state.waypoints[cable.first], 0j
    while point.next != NOTHING:
        sag = scaled(downwards(w), w.state.waypoints[point.holder].sag.real)
        moment += scaled(point.centre, arc_of(point)) - scaled(left(leaving(point) - arriving(point)), point.radius)
        moment += scaled(scaled(leaving(point) + arriving(onward(w, point)), 0.5) + sag, material_of(w, point))
        point = onward(w, point)
    return -cable.density * dot(w.model.gravity, moment)


@kernel
def mass_energy(w: World, cable: Cable) -> tuple[float, float]:
    """The kinetic and potential energy of a cable after `update_flow`."""
    point, kinetic = w.state.waypoints[cable.first], 0.0
    while point.next != NOTHING:
        for slot in range(LUMPS):
            kinetic += 0.5 * point.masses[slot] * speed_of(w, cable, point, slot).value ** 2
        point = onward(w, point)
    return kinetic, weight_energy(w, cable)
