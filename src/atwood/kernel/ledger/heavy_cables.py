"""The work that a heavy cable does between impacts, from what it holds and what it dissipates.

Its tension has sharp peaks as it whips, so its power would be slow to integrate. But that is minus the rate of its
energy, less its losses. So the change of its energy is booked for each interval, and only the losses are integrated.
"""

from atwood.kernel.cables.elastic import elastic_energy, unstretched
from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.lumps import mass_energy, update_flow
from atwood.kernel.cables.records import Cable
from atwood.kernel.cables.strands import onward
from atwood.kernel.declare import kernel, small
from atwood.kernel.ledger.records import AccountKind
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Island
from atwood.kernel.world import World


@kernel
def energy_of(w: World, cable: Cable) -> float:
    """After `update_flow`."""
    kinetic, potential = mass_energy(w, cable)
    return kinetic + potential + elastic_energy(w, cable)


@small
def note_cables(w: World, island: Island) -> None:
    """At the start of an interval, keep the energy of each of its heavy cables."""
    index = island.first_cable if len(w.state.accounts) > 0 else NOTHING
    while index != NOTHING:
        cable = w.model.cables[index]
        if cable.density > 0.0 and is_whole(w, cable):
            update_geometry(w, cable)
            update_flow(w, cable)
            cable.energy = energy_of(w, cable)
        index = cable.next


@small
def book_cable(w: World, cable: Cable) -> None:
    """At its end, after `update_flow` and before any change of route."""
    for i in range(len(w.state.accounts)):
        if w.state.accounts[i].kind == AccountKind.CABLES:
            w.state.accounts[i].booked += cable.energy - energy_of(w, cable)


@kernel
def dissipation_of(w: World, cable: Cable) -> float:
    """The power that its damping and its friction take, once its forces are found."""
    point, total = w.state.waypoints[cable.first], 0.0
    while point.next != NOTHING and is_whole(w, cable):
        stretching = w.state.waypoints[point.holder].sag_velocity.imag
        total += point.calming * (point.portion * stretching) ** 2
        if point.holds:
            total += cable.damping * stretching * stretching / unstretched(w, cable, point, -point.slack)
        if point.friction_constraint != NOTHING:
            feed = w.state.bodies[point.feed]
            total -= w.state.constraints[point.friction_constraint].reaction * feed.size * feed.now.spin
        point = onward(w, point)
    return total
