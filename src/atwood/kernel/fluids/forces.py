"""The forces of a fluid on a body. Each drag opposes the velocity of the point that it acts at, so none adds energy."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import contents_force, is_source
from atwood.kernel.fluids.outlines import reach_of
from atwood.kernel.fluids.plates import share_pressure
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.fluids.submerged import submerge
from atwood.kernel.records import NOTHING, Body, Wrench
from atwood.kernel.vectors import Vec, clamp, cross, direction, dot, into, left, length, scaled
from atwood.kernel.world import World


@small
def added_mass(immersion: Immersion) -> float:
    return 0.0 if immersion.enclosed else immersion.added_density * immersion.volume + immersion.trapped


@small
def buoyancy(immersion: Immersion) -> Vec:
    return scaled(immersion.gravity, -immersion.density * immersion.volume)


@small
def velocity_at(body: Body, arm: Vec) -> Vec:
    return body.now.velocity + scaled(left(arm), body.now.spin)


@small
def moment_of(body: Body, wrench: Wrench) -> float:
    return wrench.couple + cross(wrench.point - body.now.position, wrench.force)


@kernel
def compute_fluid_forces(w: World, immersion: Immersion) -> None:
    """Write in a immersion the drag, lift and wave damping that it applies at its body's present motion."""
    body, fraction = w.state.bodies[immersion.body], 0.0 if immersion.off else 1.0
    arm, spin = body.now.rotor * immersion.anchor, body.now.spin
    if immersion.density > 0.0:
        submerge(w, immersion)
        if immersion.vessel != NOTHING:
            share_pressure(w, immersion)
        arm, fraction = immersion.arm, min(immersion.volume / immersion.whole, 1.0) if immersion.volume > 0.0 else 0.0
    velocity = velocity_at(body, arm) - immersion.velocity - immersion.current
    speed, quadratic = length(velocity), immersion.quadratic
    if immersion.frontal * fraction > 0.0:
        across = left(into(body.now.rotor, direction(velocity)))
        quadratic += immersion.frontal * (reach_of(w, immersion.hull, across) + reach_of(w, immersion.hull, -across))
    immersion.drag.force, immersion.drag.point = (
        scaled(velocity, -fraction * (immersion.linear + quadratic * speed)),
        body.now.position + arm,
    )
    immersion.drag.couple = -fraction * spin * (immersion.spin_linear + immersion.spin_quadratic * abs(spin))
    lift = fraction * clamp(immersion.lift * spin, -immersion.most_lift * speed, immersion.most_lift * speed)
    immersion.magnus = scaled(left(velocity), lift)
    # Afloat, the displaced mass is that of the body and all that it carries, so the motion dies at just this rate.
    calming, arm = 2.0 * immersion.calming * immersion.afloat * immersion.volume, body.now.rotor * immersion.hull.centre
    heave = calming * (immersion.density + immersion.added_density)
    roll = calming * immersion.density * body.inertia / body.mass if body.mass > 0.0 else 0.0
    immersion.waves.force, immersion.waves.point = (
        scaled(velocity_at(body, arm) - immersion.current, -heave),
        body.now.position + arm,
    )
    immersion.waves.couple = -roll * spin
    # Added mass that it gains must be brought up to speed (von Kármán). What it sheds keeps its own.
    sinking = -(immersion.waterline * body.now.velocity.imag + immersion.waterline_moment * spin)
    gain = immersion.added_density * max(sinking, 0.0) if added_mass(immersion) > 0.0 else 0.0
    if is_source(w, immersion) and not (immersion.off or immersion.enclosed):
        gain += body.state.contents.slosh_rate * max(body.state.contents.room - immersion.trapped, 0.0)
    immersion.slam, immersion.burden = scaled(velocity_at(body, arm), -gain), contents_force(w, immersion)
    immersion.resistance = (
        fraction * (immersion.linear + 2.0 * quadratic * speed) + 4.0 * abs(lift) + heave + 2.0 * gain
    )
    immersion.spin_resistance = fraction * (immersion.spin_linear + 2.0 * immersion.spin_quadratic * abs(spin)) + roll
    immersion.spin_resistance += immersion.resistance * dot(
        immersion.drag.point - body.now.position, immersion.drag.point - body.now.position
    )


@kernel
def known_load(w: World, immersion: Immersion) -> tuple[Vec, float]:
    """The sum of what `compute_fluid_forces` has found, buoyancy and contents, and its moment about the centre."""
    body = w.state.bodies[immersion.body]
    pressing = immersion.magnus + buoyancy(immersion)
    middle = body.now.rotor * immersion.hull.centre
    whirl = scaled(middle, added_mass(immersion) * body.now.spin * body.now.spin) + immersion.slam
    moment = moment_of(body, immersion.drag) + moment_of(body, immersion.waves) + immersion.pressure.couple
    moment += cross(immersion.drag.point - body.now.position, pressing) + cross(middle, immersion.slam)
    force = (
        immersion.drag.force + immersion.waves.force + pressing + whirl + immersion.burden + immersion.pressure.force
    )
    return force, moment + cross(body.now.rotor * body.state.contents.centre, immersion.burden)
