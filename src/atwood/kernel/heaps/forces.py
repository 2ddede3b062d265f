"""A heap's forces on its bodies: the means over its last substep."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass
from atwood.kernel.fluids.forces import added_mass, compute_fluid_forces, known_load
from atwood.kernel.heaps.batches import arms_of
from atwood.kernel.heaps.records import SoftContact
from atwood.kernel.heaps.soft_contacts import normal_of, soft_contact_at
from atwood.kernel.records import NOTHING, Body, BodyType
from atwood.kernel.vectors import Vec, cross, left, scaled
from atwood.kernel.world import World


@small
def wrench_of(w: World, contact: SoftContact) -> tuple[Vec, float, float]:
    """The force on a, and the moments on a and on b."""
    a, b = w.model.shapes[contact.a], w.model.shapes[contact.b]
    here, there = w.heap.grains[a.body], w.heap.grains[b.body]
    normal, force = normal_of(contact, here, there), 0j
    on_a = rolling_radius(a, b) * contact.mean_resistance
    on_b = -on_a
    for slot in range(contact.count):
        point = contact.second if slot else contact.first
        push = scaled(normal, point.mean_force) + scaled(left(normal), contact.mean_friction / contact.count)
        arm_a, arm_b = arms_of(point, a, b, here, there, normal)
        force, on_a, on_b = force + push, on_a + cross(arm_a, push), on_b - cross(arm_b, push)
    return force, on_a, on_b


@kernel
def couple_jointed(w: World) -> None:
    """Sum the heap's forces on each jointed body into its coupling force and torque."""
    for i in range(w.state.progress.soft_contacts):
        contact = soft_contact_at(w, i)
        a, b = w.state.bodies[w.model.shapes[contact.a].body], w.state.bodies[w.model.shapes[contact.b].body]
        if contact.count > 0 and BodyType.FREE in (a.type, b.type):
            force, on_a, on_b = wrench_of(w, contact)
            state, force, moment = (a.state, force, on_a) if a.type == BodyType.FREE else (b.state, -force, on_b)
            state.coupling_force, state.coupling_torque = state.coupling_force + force, state.coupling_torque + moment
            state.sleep_time = state.sleep_time if force == 0j else 0.0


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
    """Add to each body's contact forces, and give the grains the accelerations that these would."""
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        w.heap.grains[i].position, w.heap.grains[i].rotor = body.now.position, body.now.rotor
        if body.type == BodyType.GRAIN:
            body.acceleration, body.angular_acceleration = 0j, 0.0
    for i in range(w.state.progress.soft_contacts):
        contact = soft_contact_at(w, i)
        if contact.count == 0:
            continue
        first, second = w.model.shapes[contact.a].body, w.model.shapes[contact.b].body
        force, on_a, on_b = wrench_of(w, contact)
        friction = scaled(left(normal_of(contact, w.heap.grains[first], w.heap.grains[second])), contact.mean_friction)
        for body, sign, moment in ((w.state.bodies[first], 1.0, on_a), (w.state.bodies[second], -1.0, on_b)):
            body.normal_force += contact.first.mean_force + contact.second.mean_force
            body.friction += scaled(friction, sign)
            if body.type == BodyType.GRAIN:
                body.acceleration += scaled(force, sign)
                body.angular_acceleration += moment
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if body.type == BodyType.GRAIN:
            force, moment, added, _ = fluid_load(w, body, 0.0)
            body.acceleration = scaled(
                body.acceleration + force + scaled(w.model.gravity, body.mass), 1.0 / (body.mass + added)
            )
            body.angular_acceleration = (body.angular_acceleration + moment) / body.inertia
