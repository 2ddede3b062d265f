"""The events of cables, meshes and hulls, and the state that they carry from one interval to the next."""

import math

from atwood.kernel.accuracy import allowance
from atwood.kernel.cables.elastic import is_spring, let_creep
from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.grips import settle_lags
from atwood.kernel.cables.lumps import update_flow
from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.routes import needs_rerouting, reroute
from atwood.kernel.cables.sags import hang_cables, is_abrupt, lifting_speed, lower_forces
from atwood.kernel.cables.strands import strand_end, strand_value
from atwood.kernel.coordinates import value
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.flooding import flood, flood_all, has_crossed_surface, move_liquid
from atwood.kernel.gear_meshes import is_mesh, needs_remeshing, remesh, update_meshes
from atwood.kernel.ledger.heavy_cables import book_cable
from atwood.kernel.limits import TOUCH
from atwood.kernel.paths import first_driven
from atwood.kernel.records import NOTHING
from atwood.kernel.report import note_lapse
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, member

LIFTING = 300.0  # tolerances: `lifting_speed` is a generous bound, and such moments are few


@kernel
def creep(w: World, island: Island) -> None:
    """For the drift just taken: shift the liquid that bodies carry, and pass elastic cable over the wheels."""
    for i in range(island.first_member, first_driven(island) if island.has_fluids else 0):
        move_liquid(w, member(w, i), island.h)
    index = island.first_cable
    while index != NOTHING:
        cable = w.model.cables[index]
        if is_spring(cable) and is_whole(w, cable):
            let_creep(w, cable, island.h)
        elif cable.grips and is_whole(w, cable):
            settle_lags(w, cable)
        if island.is_short and cable.density > 0.0 and is_whole(w, cable):
            lower_forces(w, cable, 0.5 * island.h)
        index = cable.next


@kernel
def have_machines_changed(w: World, island: Island) -> bool:
    """Whether a cable or a mesh has met or left something in the interval, or a rim has crossed a surface."""
    changed, index = island.has_meshes and needs_remeshing(w, island), island.first_cable
    for i in range(island.first_member, first_driven(island) if island.has_fluids else 0):
        changed = changed or has_crossed_surface(w, member(w, i))
    while index != NOTHING:
        cable = w.model.cables[index]
        if is_whole(w, cable):
            cable.strays = needs_rerouting(w, cable)
            changed = changed or cable.strays
            changed = (is_spring(cable) and has_slackened(w, cable)) or changed
            if cable.density > 0.0 and (is_abrupt(w, cable) or has_let_go(w, island, cable)):
                island.trial.unseen = math.inf
        index = cable.next
    return changed


@small
def has_let_go(w: World, island: Island, cable: Cable) -> bool:
    """Whether a sag leaves its stop in an interval that is too long for the moment not to matter."""
    may_matter = w.model.research and not island.is_short
    return may_matter and lifting_speed(w, cable, island.h) > allowance(island, LIFTING * w.model.tolerance)


@kernel
def has_slackened(w: World, cable: Cable) -> bool:
    """Whether an elastic strand has gone slack or taut. Its constraint's `slip` remembers which it was."""
    start, changed = w.state.waypoints[cable.first], False
    while start.next != NOTHING:
        constraint = w.state.constraints[start.strand]
        slack = strand_value(w, constraint.coordinate)
        if abs(slack) > TOUCH * constraint.size:
            changed = changed or constraint.state.slip * slack < 0.0
            constraint.state.slip = 1 if slack > 0.0 else -1
        start = strand_end(w, start)
    return changed


@kernel
def update_machines(w: World, island: Island) -> bool:
    """Make the changes that `have_machines_changed` has found. Returns whether an impact must follow."""
    index, velocity_jump = island.first_cable, island.has_meshes and update_meshes(w, island)
    for i in range(island.first_member, first_driven(island) if island.has_fluids else 0):
        velocity_jump = flood(w, member(w, i), island.h, True) or velocity_jump
    while index != NOTHING:
        cable = w.model.cables[index]
        if is_whole(w, cable):
            if cable.density > 0.0:
                update_geometry(w, cable)
                update_flow(w, cable)
                book_cable(w, cable)
            if not reroute(w, cable, cable.strays):
                note_lapse(w, w.state.progress.lapses.catches, island)
            velocity_jump = velocity_jump or (cable.strays and cable.density > 0.0)
        index = cable.next
    return velocity_jump


@kernel
def settle_machines(w: World) -> None:
    """Take a new or edited state as it stands."""
    hang_cables(w)
    for i in range(len(w.state.bodies)):
        w.state.bodies[i].start = w.state.bodies[i].now
    flood_all(w, True)
    for i in range(w.model.joint_constraints):
        if is_mesh(w.state.constraints[i]):
            remesh(w, i, True)
        elif w.state.constraints[i].endless:
            w.state.constraints[i].coordinate.offset += value(w, w.state.constraints[i].coordinate)
    for i in range(len(w.model.cables)):
        if is_whole(w, w.model.cables[i]):
            reroute(w, w.model.cables[i], needs_rerouting(w, w.model.cables[i]))
