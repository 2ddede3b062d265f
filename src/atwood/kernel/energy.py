"""The world's mechanical energy, its momentum and its centre of mass."""

from atwood.kernel.cables.elastic import elastic_energy
from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.lumps import mass_energy, update_flow
from atwood.kernel.coordinates import is_strand
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass, contents_energy
from atwood.kernel.fluids.forces import added_mass, velocity_at
from atwood.kernel.fluids.outlines import ball_within, outline_within
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.fluids.submerged import submerge
from atwood.kernel.gravitation import binding_energy
from atwood.kernel.ledger.records import Total
from atwood.kernel.records import Body, BodyType, Constraint, Law, Motion
from atwood.kernel.slack import strain_of
from atwood.kernel.vectors import cross, dot, scaled
from atwood.kernel.world import World


@small
def kinetic_energy(body: Body, motion: Motion) -> float:
    return 0.5 * (body.mass * dot(motion.velocity, motion.velocity) + body.inertia * motion.spin * motion.spin)


@small
def has_energy(body: Body) -> bool:
    return body.type >= BodyType.FREE and not body.massless


@kernel
def total_of(w: World, total: int) -> float:
    """A sum over the free bodies. Energies include those of springs, cables and pools."""
    if total >= Total.PX:
        return moment_of_mass(w, total)
    if total == Total.IN_CABLES or total == Total.IN_POOLS:
        kinetic, potential = energy_in_cables(w) if total == Total.IN_CABLES else energy_in_pools(w)
        return kinetic + potential
    in_cables, in_pools = energy_in_cables(w), energy_in_pools(w)
    kinetic, potential = in_cables[0] + in_pools[0], in_cables[1] + in_pools[1] + binding_energy(w)
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if has_energy(body):
            kinetic += kinetic_energy(body, body.now)
            potential -= body.mass * dot(w.model.gravity, body.now.position)
    for i in range(w.model.joint_constraints):
        potential += 0.0 if w.state.constraints[i].state.broken else spring_energy(w, w.state.constraints[i])
    return kinetic if total == Total.KINETIC_ENERGY else potential + (kinetic if total == Total.ENERGY else 0.0)


@small
def spring_energy(w: World, constraint: Constraint) -> float:
    is_spring = (constraint.law == Law.SPRING or constraint.law == Law.COMPLIANT) and not is_strand(
        constraint.coordinate
    )
    return 0.5 * constraint.stiffness * strain_of(w, constraint) ** 2 if is_spring else 0.0


@kernel
def moment_of_mass(w: World, total: int) -> float:
    """A component of the momentum or of the centre of mass, or the angular momentum about the origin."""
    mass, moment, momentum, angular = 0.0, 0j, 0j, 0.0
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if has_energy(body):
            mass, moment = mass + body.mass, moment + scaled(body.now.position, body.mass)
            momentum += scaled(body.now.velocity, body.mass)
            angular += body.mass * cross(body.now.position, body.now.velocity) + body.inertia * body.now.spin
    if total == Total.X or total == Total.Y:
        return (moment.real if total == Total.X else moment.imag) / mass
    return angular if total == Total.ANGULAR_MOMENTUM else momentum.real if total == Total.PX else momentum.imag


@kernel
def energy_in_cables(w: World) -> tuple[float, float]:
    """Kinetic and potential."""
    kinetic = potential = 0.0
    for i in range(len(w.model.cables)):
        cable = w.model.cables[i]
        if is_whole(w, cable) and cable.density + cable.stiffness > 0.0:
            update_geometry(w, cable)
            potential += elastic_energy(w, cable)
            if cable.density > 0.0:
                update_flow(w, cable)
                moving, raised = mass_energy(w, cable)
                kinetic, potential = kinetic + moving, potential + raised
    return kinetic, potential


@kernel
def energy_in_pools(w: World) -> tuple[float, float]:
    """That of the added mass, and that of the liquid which free bodies have lifted to the surface or carry."""
    kinetic = potential = 0.0
    for i in range(len(w.model.immersions)):
        immersion = w.model.immersions[i]
        body, hull, pool = w.state.bodies[immersion.body], immersion.hull, immersion.pool
        if immersion.density > 0.0 and body.type >= BodyType.FREE and not immersion.off:
            submerge(w, immersion)
            velocity = velocity_at(body, body.now.rotor * hull.centre)
            kinetic += 0.5 * added_mass(immersion) * dot(velocity, velocity)
            lifted = immersion.volume * (pool.high.imag - body.now.position.imag - immersion.arm.imag)
            lifted += 0.0 if immersion.welded else volume_below(w, immersion) * (pool.high.imag - pool.low.imag)
            arm, carried = body.now.rotor * body.state.contents.centre, carried_mass(w, immersion)
            kinetic += contents_energy(w, immersion)
            lifted += carried / immersion.density * (body.now.position.imag + arm.imag - pool.high.imag)
            potential -= immersion.density * w.model.gravity.imag * lifted
    return kinetic, potential


@small
def volume_below(w: World, immersion: Immersion) -> float:
    """Of the body, under the pool's bottom. It was pushed through the whole depth, as through a layer of oil."""
    body, hull, pool = w.state.bodies[immersion.body], immersion.hull, immersion.pool
    low, high = (
        complex(pool.low.real, 0.0) - body.now.position,
        complex(pool.high.real, pool.low.imag) - body.now.position,
    )
    if high.imag <= -body.size:
        return 0.0
    low = complex(low.real, -2.0 * body.size)
    if hull.ball > 0.0:
        return ball_within(hull.ball, low - body.now.rotor * hull.centre, high - body.now.rotor * hull.centre)[0]
    return outline_within(w, hull, body.now.rotor, low, high)[0] * hull.thickness
