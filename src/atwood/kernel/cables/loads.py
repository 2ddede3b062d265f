"""What a cable applies without a solve, and what its lumps' rows must come to."""

from atwood.kernel.cables.elastic import tension_of, update_stretch
from atwood.kernel.cables.geometry import update_geometry
from atwood.kernel.cables.lumps import LUMPS, lump_of, turn_force, unforced, update_flow
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.slack import end_load, slack_tension, span_pull
from atwood.kernel.cables.strands import onward, strand_end
from atwood.kernel.cables.sums import add_centre, add_passing, add_slack
from atwood.kernel.cables.supports import hand_over
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import scaled
from atwood.kernel.world import World


@kernel
def sum_loads(w: World, cable: Cable, duration: float) -> None:
    """Update a cable's geometry, and sum the impulses of its stretch, its slack and its turns."""
    update_geometry(w, cable)
    if cable.density > 0.0:
        update_flow(w, cable)
    if cable.stiffness > 0.0:
        update_stretch(w, cable)
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        if point.holds and cable.stiffness + cable.density > 0.0:
            own = tension_of(w, cable, point) if cable.stiffness > 0.0 else 0.0
            point.load = duration * (own + slack_tension(w, cable, point))
            add_slack(w, point, point.load)
        if cable.density > 0.0:
            add_weight(w, cable, point, duration)
            deliver(w, point)
        point = onward(w, point)
    deliver(w, point)


@kernel
def add_weight(w: World, cable: Cable, point: Waypoint, duration: float) -> None:
    """What the mass of one waypoint's arc and span applies, apart from its lumps."""
    pull = span_pull(w, cable, point)
    add_centre(w, point, scaled(turn_force(w, cable, point) - pull, duration))
    add_centre(w, onward(w, point), scaled(pull, duration))
    for side in range(2 if point.holds else 0):
        end, (force, haul) = strand_end(w, point) if side == 1 else point, end_load(w, cable, point, side == 1)
        add_centre(w, end, scaled(force, duration))
        add_passing(w, end, haul * duration)
    if point.holds and point.rehung:
        hand_over(w, cable, point)


@small
def deliver(w: World, point: Waypoint) -> None:
    """Add a waypoint's pending impulse to the sum, and clear it."""
    add_centre(w, point, point.pending_impulse)
    point.pending_impulse = 0j


@kernel
def aim_lumps(w: World, cable: Cable, duration: float) -> None:
    """Set the target of each lump's row: the change of speed that costs it no impulse."""
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        for slot in range(LUMPS):
            row = w.scratch.rows[point.first_lump + slot]
            row.target = -duration * unforced(w, point, lump_of(w, cable, point, slot)) - row.carried
        point = onward(w, point)
