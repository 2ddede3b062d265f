"""Energy that sandbox mode's short cuts have given an island which nothing but gravity and a heap can feed."""

import math

from atwood.kernel.declare import kernel
from atwood.kernel.energy import kinetic_energy
from atwood.kernel.limits import SETTLED
from atwood.kernel.report import note_lapse
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import dot, scaled
from atwood.kernel.world import World, member

MAX_GAIN = 0.05  # of its kinetic energy, in a substep


@kernel
def energy_balance(w: World, island: Island) -> tuple[float, float, float]:
    """Its kinetic energy, how much of that no force has supplied in this substep, and how much may be."""
    kinetic = allowed = scale = 0.0
    for i in range(island.first_member, island.end_member):
        body, before = member(w, i), w.saved.bodies[w.scratch.members[i]].now
        first, force = kinetic_energy(body, before), scaled(w.model.gravity, body.mass) + body.state.coupling_force
        work = dot(force, body.now.position - before.position) + body.state.coupling_torque * (
            body.now.angle - before.angle
        )
        kinetic, allowed = kinetic + kinetic_energy(body, body.now), allowed + first + work
        scale += first + abs(work) + body.mass * (SETTLED * body.size) ** 2
    return kinetic, kinetic - allowed, MAX_GAIN * scale


@kernel
def shed_excess(w: World, island: Island) -> None:
    """Scale the velocities down if the island has gained energy that no force supplied.

    Where a loop snaps straight, as in a net, the tension is infinite and steps of any length may gain energy. Slowing
    all of the bodies alike keeps their joints and contacts.
    """
    kinetic, gain, most_gain = energy_balance(w, island)
    if gain > most_gain:
        kept = math.sqrt(max(1.0 - gain / kinetic, 0.0))
        note_lapse(w, w.state.progress.lapses.snaps, island)
        for i in range(island.first_member, island.end_member):
            now = member(w, i).now
            now.velocity, now.spin = scaled(now.velocity, kept), kept * now.spin
