"""A cable's rows in the solver: one for each strand that is taut, and one for each lump."""

from atwood.kernel.cables.loads import aim_lumps
from atwood.kernel.cables.lumps import LUMPS, lump_of
from atwood.kernel.cables.records import Cable, Lump, Waypoint
from atwood.kernel.cables.strands import onward
from atwood.kernel.cables.sums import add_lump_speed, take
from atwood.kernel.declare import kernel, small
from atwood.kernel.jacobians import add_jacobian, close_inertial_row, duration_of, open_row
from atwood.kernel.records import NOTHING, Body, BodyType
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
        point.first_lump, point.strand_row, point.friction_row = island.end_row, NOTHING, NOTHING
        for slot in range(LUMPS if cable.density > 0.0 else 0):
            add_lump(w, island, cable, point, lump_of(w, cable, point, slot))
        point = onward(w, point)
    if cable.density > 0.0:
        aim_lumps(w, cable, duration_of(island))


@kernel
def add_lump(w: World, island: Island, cable: Cable, point: Waypoint, lump: Lump) -> None:
    """Add the row of one lump's inertia."""
    row, counts = open_row(w, island, NOTHING), lump.mass > 1e-20 * cable.density * cable.size
    if counts:
        add_lump_speed(w, point, lump, 1.0)
    row.carried = take_jacobians(w, island, cable, row, True)
    close_inertial_row(island, row, lump.mass if counts else 0.0)
