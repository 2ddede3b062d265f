"""A cable's rows in the solver: one for each strand that is taut, and one for each lump."""

from atwood.kernel.cables.geometry import strand_bias
from atwood.kernel.cables.loads import aim_lumps, damper_mass
from atwood.kernel.cables.lumps import LUMPS, STRETCH, counts, speed_of
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.sags import deepening
from atwood.kernel.cables.strands import onward
from atwood.kernel.cables.sums import add_rate, add_slack, take
from atwood.kernel.declare import kernel, small
from atwood.kernel.jacobians import add_jacobian, close_inertial_row, open_row
from atwood.kernel.records import NOTHING, Body, BodyType, Constraint
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.vectors import Vec, dot
from atwood.kernel.world import World


@kernel
def take_jacobians(w: World, island: Island, cable: Cable, row: Row, of_change: bool) -> float:
    """Make the summed gradient a row's Jacobian. Returns the part of its rate, or `of_change`, that is driven."""
    driven = 0.0
    for i in range(cable.first_body, cable.end_body):
        body, (pull, torque) = (
            w.state.bodies[w.scratch.cable_bodies[i]],
            take(w.scratch.per_body[w.scratch.cable_bodies[i]]),
        )
        if body.type == BodyType.DRIVEN:
            velocity, spin = change_of(body, island) if of_change else (body.now.velocity, body.now.spin)
            driven += dot(pull, velocity) + torque * spin
        elif pull != 0j or torque != 0.0:
            add_jacobian(w, island, row, w.scratch.cable_bodies[i], pull, torque)
    return driven


@small
def change_of(body: Body, island: Island) -> tuple[Vec, float]:
    """The change of a driven body's velocity, over the stage in progress."""
    if island.stage == Stage.DRIFT:
        return body.mean_velocity - body.start.velocity, body.mean_spin - body.start.spin
    if island.stage == Stage.KICK:
        return body.now.velocity - body.mean_velocity, body.now.spin - body.mean_spin
    return (body.acceleration, body.angular_acceleration) if island.stage == Stage.FORCES else (0j, 0.0)


@kernel
def open_cable(w: World, island: Island, cable: Cable) -> None:
    """Add the rows of a cable's lumps, which come before those of constraints. It needs `sum_loads` first."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        point.first_lump, point.friction_row = island.end_row, NOTHING
        for slot in range(LUMPS if cable.density > 0.0 else 0):
            add_lump(w, island, cable, point, slot)
        point = onward(w, point)
    if cable.density > 0.0:
        aim_lumps(w, island, cable)


@kernel
def add_lump(w: World, island: Island, cable: Cable, point: Waypoint, slot: int) -> None:
    """Add the row of one lump's inertia."""
    row, has_mass = open_row(w, island, NOTHING), counts(cable, point, slot)
    if has_mass:
        add_rate(w, point, speed_of(w, cable, point, slot), 1.0)
    row.carried = take_jacobians(w, island, cable, row, True) if has_mass else 0.0
    mass = point.masses[slot] + (damper_mass(w, island, cable, point) if slot == STRETCH else 0.0)
    close_inertial_row(island, row, mass if has_mass else 0.0)


@kernel
def add_strand_rate(w: World, island: Island, constraint: Constraint) -> float:
    """Sum the gradient of a strand's coordinate. For forces, returns its acceleration if no body had any."""
    point, cable = w.state.waypoints[constraint.coordinate.waypoint], w.model.cables[constraint.cable]
    with_bias, bias = island.stage == Stage.FORCES, 0.0
    if cable.density == 0.0:
        add_slack(w, point, 1.0)
        return -strand_bias(w, point) if with_bias else 0.0
    w.scratch.per_body[point.sag_body].force -= constraint.coordinate.axis
    while True:
        rate = deepening(w, cable, point, with_bias)
        add_rate(w, point, rate, 1.0)
        point, bias = onward(w, point), bias + rate.bias
        if point.holds:
            return bias if with_bias else 0.0
