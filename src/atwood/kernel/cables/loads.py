"""What a cable applies without a solve, and what its lumps' rows must come to."""

from atwood.kernel.cables.elastic import is_spring, strain_energy, stretch_force, surveyed_tension, update_stretch
from atwood.kernel.cables.geometry import is_drum, update_geometry
from atwood.kernel.cables.lumps import (
    ACROSS,
    ALONG,
    LUMPS,
    MEAN_X,
    MEAN_Y,
    SAG,
    STRETCH,
    counts,
    flux_at,
    is_tie,
    material_of,
    mean_speed,
    momentum_of,
    speed_of,
    streaming_length,
    stretch_resistance,
    update_flow,
)
from atwood.kernel.cables.rates import Rate, flows, no_rate, plus, turning_of
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import lever_of, onward, strand_end
from atwood.kernel.cables.sums import add_centre, add_flow, add_rate, add_slack
from atwood.kernel.declare import kernel, small
from atwood.kernel.jacobians import duration_of
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.vectors import Vec, dot, scaled
from atwood.kernel.world import World


@kernel
def sum_loads(w: World, cable: Cable, duration: float) -> None:
    """Update a cable's geometry, and sum the impulses of its stretch and its mass."""
    update_geometry(w, cable)
    if cable.density > 0.0:
        sum_mass_loads(w, cable, duration)
    elif is_spring(cable):
        update_stretch(w, cable, True)
        point = w.state.waypoints[cable.first]
        while point.next != NOTHING:
            point.load = duration * surveyed_tension(w, cable, point)
            add_slack(w, point, point.load)
            point = strand_end(w, point)


@kernel
def sum_mass_loads(w: World, cable: Cable, duration: float) -> None:
    """Also keeps each span's force in its waypoint, and delivers the momentum that a change of route has left over."""
    update_flow(w, cable)
    if cable.stiffness > 0.0:
        find_hauls(w, cable)
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        if point.holds and cable.stiffness > 0.0:
            w.scratch.per_body[point.sag_body].force -= scaled(1j, duration * stretch_force(w, cable, point))
        add_centre(w, point, scaled(turn_force(cable, point), duration))
        add_flow(w, point, duration * point.haul)
        point.known.near, point.known.far, point.known.start, point.known.end = 0j, 0j, 0.0, 0.0
        for slot in range(MEAN_X if point.radius != 0.0 else 0):
            point.biases[slot] = speed_of(w, cable, point, slot).bias
        if not is_tie(w, cable, point):
            force = span_force(w, cable, point)
            point.known.near, point.known.far, point.known.start, point.known.end = (
                force.near,
                force.far,
                force.start,
                force.end,
            )
            add_rate(w, point, force, duration)
        for slot in range(LUMPS if point.jolted else 0):
            speed = speed_of(w, cable, point, slot)
            impulse = point.masses[slot] * (point.speeds[slot] - speed.value)
            add_rate(w, point, speed, impulse)
            give(w, point, speed, impulse)
        point.jolted, point = False, onward(w, point)


@small
def give(w: World, point: Waypoint, rate: Rate, impulse: float) -> None:
    """Count an impulse along one of a span's speeds towards what its waypoints have been given."""
    give_at(w, point, scaled(rate.near, impulse), impulse * rate.start)
    give_at(w, onward(w, point), scaled(rate.far, impulse), impulse * rate.end)


@kernel
def give_at(w: World, point: Waypoint, push: Vec, haul: float) -> None:
    """A haul on cable that slides over a waypoint passes along its strand, as `add_flow` has it."""
    point.given += push
    if point.holds:
        point.given_couple += haul * lever_of(point)
        return
    start, share, is_before = w.state.waypoints[point.holder], point.share, True
    start.given_couple += (1.0 - share) * haul * lever_of(start)
    while True:
        end = onward(w, start)
        pull = scaled(start.along, haul * ((1.0 if is_before else 0.0) - share))
        start.given, end.given, is_before = start.given + pull, end.given - pull, is_before and end.next != point.next
        if end.holds:
            end.given_couple += share * haul * lever_of(end)
            return
        start = end


@small
def turn_force(cable: Cable, point: Waypoint) -> Vec:
    """What it takes out of a waypoint to turn the cable that streams past it."""
    return scaled(point.arrival - point.along, cable.density * point.flow * point.flow)


# Cable that comes in at the velocity v gives its span's centre the momentum of v - v̄. The energy of that difference
# stays in the span, as the work of a force on the flux; only its part across a straight span goes to turning that.
# A lump of the motion about the centre, whose mass K changes, keeps its energy under the force -K̇·speed / 2.
@kernel
def span_force(w: World, cable: Cable, point: Waypoint) -> Rate:
    """The weight of a span, and all its inertia that does not depend on accelerations. Keeps its lumps' biases."""
    end, density, biases = onward(w, point), cable.density, point.biases
    x, y = mean_speed(w, cable, point, 1.0 + 0j), mean_speed(w, cable, point, 1j)
    across, along = speed_of(w, cable, point, ACROSS), speed_of(w, cable, point, ALONG)
    sag, stretch = speed_of(w, cable, point, SAG), speed_of(w, cable, point, STRETCH)
    biases[MEAN_X], biases[MEAN_Y], biases[ACROSS], biases[ALONG] = x.bias, y.bias, across.bias, along.bias
    entering = point.velocity + scaled(point.along, point.flow) - complex(x.value, y.value)
    exiting = end.velocity + scaled(point.along, end.flow) - complex(x.value, y.value)
    push = scaled(entering, flux_at(point, point)) - scaled(exiting, flux_at(end, point))
    material, force = material_of(w, point), no_rate()
    if material < streaming_length(w, cable, point):  # its mean speed is then not quite its momentum over its mass
        force = momentum_of(w, cable, point, w.model.gravity, density * material, density)
    else:
        push += scaled(w.model.gravity, material)
    force = plus(plus(force, density * push.real, x), density * push.imag, y)
    sideways = 0.25 * across.value * across.value
    inward, outward = (
        0.5 * density * (dot(entering, entering) - sideways),
        0.5 * density * (dot(exiting, exiting) - sideways),
    )
    force = plus(force, 1.0, flows(w, point, inward, -outward))
    moment = outward * end.radius - inward * point.radius + point.moment
    force = plus(force, moment, turning_of(w, cable, point))
    for slot, speed in ((ACROSS, across), (ALONG, along), (SAG, sag), (STRETCH, stretch)):
        force = plus(force, -0.5 * point.gains[slot] * speed.value, speed)
    # The centrifugal and Coriolis forces of the span's turning.
    folded, straight = point.turning * point.masses[ALONG], point.turning * (point.masses[ACROSS] - point.masses[ALONG])
    straight = straight if cable.stiffness > 0.0 else 0.0
    force = plus(
        plus(force, folded * across.value, along), straight * across.value - point.calming * stretch.value, stretch
    )
    return plus(
        force, 0.125 * point.gains[MEAN_X] * across.value - folded * along.value - straight * stretch.value, across
    )


# A strand that is stretched by x has the energy EA·x² / 2L, which falls by its energy per length for each metre that L
# gains. L is what its spans hold, its arcs but a drum's, and half of each arc at its ends.
@kernel
def find_hauls(w: World, cable: Cable) -> None:
    """Write the force with which stretch draws cable past each waypoint, and its moment on each span."""
    point, arrived = w.state.waypoints[cable.first], 0.0
    own = on_arc = strain_energy(w, cable, point)
    while point.next != NOTHING:
        end = onward(w, point)
        ahead = strain_energy(w, cable, end) if end.holds and end.next != NOTHING else own
        on_next_arc = 0.0 if is_drum(w, point, end) and not end.holds else 0.5 * (own + ahead)
        in_span = 0.0 if is_tie(w, cable, point) else own
        point.haul, point.moment = (
            in_span - arrived,
            point.radius * (on_arc - in_span) - end.radius * (on_next_arc - in_span),
        )
        point, own, on_arc, arrived = end, ahead, on_next_arc, in_span


# A drift's loads are found again at each pass, which is slow to converge for a strong damper. So the stretch's row
# takes the damping as more inertia, and its target gives back what the loads already hold of that.
@small
def damper_mass(w: World, island: Island, cable: Cable, point: Waypoint) -> float:
    is_drifting = island.stage == Stage.DRIFT and counts(cable, point, STRETCH)
    return duration_of(island) * stretch_resistance(w, cable, point) if is_drifting else 0.0


@kernel
def aim_lumps(w: World, island: Island, cable: Cable) -> None:
    """After `sum_loads`: set the target of each lump's row, which is the change of speed that costs it no impulse."""
    point, duration = w.state.waypoints[cable.first], duration_of(island)
    while point.next != NOTHING:
        for slot in range(LUMPS):
            row = w.scratch.rows[point.first_lump + slot]
            row.target = -duration * point.biases[slot] - row.carried if counts(cable, point, slot) else 0.0
        stretch, sag = (
            w.scratch.rows[point.first_lump + STRETCH],
            w.state.bodies[w.state.waypoints[point.holder].sag_body],
        )
        change = point.portion * (sag.now.velocity - sag.start.velocity).imag
        stretch.target += stretch.compliance * damper_mass(w, island, cable, point) * change
        point.mean_lag = point.lag + duration * point.lag_rate if island.stage == Stage.DRIFT else 0.0
        point = onward(w, point)
