"""Forces that are known without a solve: gravity, springs and formulas, and those of cables, ropes and fluids."""

from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.loads import sum_loads
from atwood.kernel.cables.sums import take
from atwood.kernel.coordinates import Jacobian, is_strand, jacobian_of, rate_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.forces import compute_fluid_forces, known_load
from atwood.kernel.gravitation import attract
from atwood.kernel.records import NOTHING, BodyType, Constraint, Law
from atwood.kernel.ropes import load_ropes
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.slack import pull_of
from atwood.kernel.tape import evaluate
from atwood.kernel.vectors import Vec, scaled
from atwood.kernel.world import World, constraint_at


@small
def is_load(constraint: Constraint) -> bool:
    """Whether a constraint of two bodies applies a known force. A compliant one does so only for forces."""
    return (
        Law.COMPLIANT <= constraint.law <= Law.FORCE
        and not constraint.state.broken
        and not is_strand(constraint.coordinate)
    )


@small
def load_of(w: World, constraint: Constraint, jacobian: Jacobian) -> float:
    if constraint.law == Law.FORCE:
        return evaluate(w, constraint.formula)
    force = -constraint.stiffness * jacobian.value - constraint.damping * rate_of(w, constraint.coordinate, jacobian)
    return pull_of(constraint, jacobian.value, force)


@small
def apply(w: World, body: int, impulse: Vec, moment: float) -> None:
    """Add an impulse and its moment to a free body's node."""
    if w.state.bodies[body].type == BodyType.FREE:
        applied = w.scratch.nodes[w.scratch.per_body[body].node].applied
        applied[0] += impulse.real
        applied[1] += impulse.imag
        applied[2] += moment if w.state.bodies[body].inertia > 0.0 else 0.0


@kernel
def apply_fluids(w: World, island: Island, duration: float) -> None:
    """Add the impulses of drag, lift and buoyancy to the nodes."""
    for i in range(island.first_node, island.end_node):
        index = w.state.bodies[w.scratch.nodes[i].body].immersion
        while index != NOTHING:
            immersion = w.model.immersions[index]
            compute_fluid_forces(w, immersion)
            force, moment = known_load(w, immersion)
            apply(w, immersion.body, scaled(force, duration), moment * duration)
            index = immersion.next


@kernel
def apply_loads(w: World, island: Island, duration: float) -> None:
    """Set each node's applied impulse from the bodies' present motion."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        weight = scaled(w.model.gravity, node.mass[0] * duration)
        node.applied[0], node.applied[1], node.applied[2] = weight.real, weight.imag, 0.0
        if w.state.progress.heaped > 0:
            scratch = w.scratch.per_body[node.body]
            apply(w, node.body, scaled(scratch.load, duration), scratch.load_torque * duration)
    index = island.first_cable
    while index != NOTHING:
        cable = w.model.cables[index]
        if is_whole(w, cable):
            sum_loads(w, cable, duration)
            for i in range(cable.first_body, cable.end_body):
                pull, torque = take(w.scratch.per_body[w.scratch.cable_bodies[i]])
                apply(w, w.scratch.cable_bodies[i], pull, torque)
        index = cable.next
    if island.has_ropes:
        load_ropes(w, island, duration)
    if island.has_fluids:
        apply_fluids(w, island, duration)
    if duration == 0.0:
        return
    if island.attracts:
        attract(w)
        for i in range(len(w.model.attractors)):
            apply(w, w.model.attractors[i].body, scaled(w.model.attractors[i].pull, duration), 0.0)
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if is_load(constraint) and (constraint.law != Law.COMPLIANT or island.stage == Stage.FORCES):
            jacobian = jacobian_of(w, constraint.coordinate)
            impulse = duration * load_of(w, constraint, jacobian)
            apply(w, constraint.coordinate.a, scaled(jacobian.along, impulse), jacobian.lever_a * impulse)
            apply(w, constraint.coordinate.b, scaled(jacobian.along, -impulse), jacobian.lever_b * impulse)
