"""The world's mechanical energy."""

from atwood.kernel.cables.elastic import elastic_energy
from atwood.kernel.cables.geometry import is_whole, update_geometry
from atwood.kernel.cables.lumps import mass_energy, update_flow
from atwood.kernel.coordinates import is_strand, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.gravitation import binding_energy
from atwood.kernel.records import Body, BodyType, Law, Motion
from atwood.kernel.vectors import dot
from atwood.kernel.world import World


@small
def kinetic_energy(body: Body, motion: Motion) -> float:
    return 0.5 * (body.mass * dot(motion.velocity, motion.velocity) + body.inertia * motion.spin * motion.spin)


@kernel
def energy(w: World) -> float:
    """Kinetic, gravitational and elastic, of bodies, springs and cables."""
    total = binding_energy(w)
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if body.type >= BodyType.FREE and not body.massless:
            total += kinetic_energy(body, body.now) - body.mass * dot(w.model.gravity, body.now.position)
    for i in range(w.model.joint_constraints):
        constraint = w.state.constraints[i]
        if (
            (constraint.law == Law.SPRING or constraint.law == Law.COMPLIANT)
            and not is_strand(constraint.coordinate)
            and not constraint.state.broken
        ):
            stretch = value(w, constraint.coordinate)
            total += 0.5 * constraint.stiffness * stretch * stretch
    for i in range(len(w.model.cables)):
        cable = w.model.cables[i]
        if is_whole(w, cable) and cable.density + cable.stiffness > 0.0:
            update_geometry(w, cable)
            total += elastic_energy(w, cable)
            if cable.density > 0.0:
                update_flow(w, cable)
                total += mass_energy(w, cable)
    return total
