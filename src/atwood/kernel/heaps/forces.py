"""A heap's forces on its bodies: the means over its last substep."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass
from atwood.kernel.fluids.forces import added_mass, compute_fluid_forces, known_load
from atwood.kernel.heaps.contact_rows import arms_of, normal_of
from atwood.kernel.heaps.records import SoftContact
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.impulses import new_entry
from atwood.kernel.records import NOTHING, SLIDING, Body, BodyType
from atwood.kernel.vectors import Vec, cross, left, scaled
from atwood.kernel.world import World


@small
def wrench_of(w: World, contact: SoftContact, with_normal: bool, with_friction: bool) -> tuple[Vec, float, float]:
    """The force on a, and the moments on a and on b."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    normal, force = normal_of(contact, here, there), 0j
    on_a = rolling_radius(a, b) * contact.mean_resistance * with_friction
    on_b = -on_a
    for slot in range(contact.count):
        point = contact.second if slot else contact.first
        push = normal * complex(with_normal * point.mean_force, with_friction * contact.mean_friction / contact.count)
        arm_a, arm_b = arms_of(contact, point, here, there, normal)
        force, on_a, on_b = force + push, on_a + cross(arm_a, push), on_b - cross(arm_b, push)
    return force, on_a, on_b


@kernel
def load_islands(w: World) -> None:
    """Sum the heap's forces on each body into its load, for a solve of the joints' forces."""
    for i in range(len(w.state.bodies)):
        grain, now, scratch = w.heap.grains[i], w.state.bodies[i].now, w.scratch.per_body[i]
        grain.position, grain.rotor, scratch.load, scratch.load_torque = now.position, now.rotor, 0j, 0.0
    for i in range(w.state.progress.soft_contacts):
        contact = soft_contact_at(w, i)
        if contact.count > 0:
            force, on_a, on_b = wrench_of(w, contact, True, True)
            a, b = (
                w.scratch.per_body[w.model.shapes[contact.a].body],
                w.scratch.per_body[w.model.shapes[contact.b].body],
            )
            a.load, a.load_torque, b.load, b.load_torque = (
                a.load + force,
                a.load_torque + on_a,
                b.load - force,
                b.load_torque + on_b,
            )


@kernel
def log_impacts(w: World, time: float) -> None:
    """Log the whole substep's impulse of each contact that has had an impact in it."""
    for i in range(w.heap.batch_count):
        batch = w.heap.batches[i]
        for k in range(batch.count if batch.struck else 0):
            if batch.struck >> k & 1:
                log_impact(w, soft_contact_at(w, batch.soft_contacts[k]), time)


@small
def log_impact(w: World, contact: SoftContact, time: float) -> None:
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    normal, force = normal_of(contact, here, there), contact.first.mean_force + contact.second.mean_force
    arm = contact.first.on_a
    if contact.count == 2:
        arm += scaled(contact.second.on_a - arm, contact.second.mean_force / force)
    now = w.state.bodies[a.body].now
    point = now.position + now.rotor * arm - scaled(normal, a.radius)
    for slot, push in ((0, scaled(normal, force)), (SLIDING, scaled(left(normal), contact.mean_friction))):
        if push != 0j:
            wrench = new_entry(w, time, w.model.joint_constraints + slot, a.body, b.body).wrench
            wrench.force, wrench.couple, wrench.couple_b = scaled(push, w.heap.duration), 0.0, 0.0
            wrench.point = wrench.point_b = point
    w.state.progress.impacts += 1


@kernel
def fluid_load(w: World, body: Body, duration: float) -> tuple[Vec, float, float, float]:
    """The force and moment of its fluids, and the mass and inertia that they add when taken at the end of a time."""
    index, force, moment, mass, inertia = body.immersion, 0j, 0.0, 0.0, 0.0
    while index != NOTHING:
        immersion = w.model.immersions[index]
        compute_fluid_forces(w, immersion)
        push, turn = known_load(w, immersion)
        force, moment = force + push, moment + turn
        mass += added_mass(immersion) + carried_mass(w, immersion) + duration * immersion.resistance
        inertia, index = inertia + duration * immersion.spin_resistance, immersion.next
    return force, moment, mass, inertia


@kernel
def tally_heap(w: World) -> None:
    """Add to each body's contact forces."""
    for i in range(w.state.progress.soft_contacts):
        contact = soft_contact_at(w, i)
        if contact.count > 0:
            first, second = w.model.shapes[contact.a].body, w.model.shapes[contact.b].body
            along = left(normal_of(contact, w.heap.grains[first], w.heap.grains[second]))
            for body, sign in ((w.state.bodies[first], 1.0), (w.state.bodies[second], -1.0)):
                body.normal_force += contact.first.mean_force + contact.second.mean_force
                body.friction += scaled(along, sign * contact.mean_friction)


@kernel
def accelerate_grains(w: World) -> None:
    """Give the bodies that are in no island the accelerations that their loads would."""
    for i in range(len(w.state.bodies)):
        body, scratch = w.state.bodies[i], w.scratch.per_body[i]
        if body.type == BodyType.GRAIN:
            force, moment, added, _ = fluid_load(w, body, 0.0)
            force += scratch.load + scaled(w.model.gravity, body.mass)
            body.acceleration = scaled(force, 1.0 / (body.mass + added))
            body.angular_acceleration = (scratch.load_torque + moment) / body.inertia
