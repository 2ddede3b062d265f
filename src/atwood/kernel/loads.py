"""Forces that are known without a solve: gravity, springs and formulas."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.gauges import Reading, rate_of, read
from atwood.kernel.records import Law, Link, Mobility
from atwood.kernel.scratch import Island
from atwood.kernel.tape import evaluate
from atwood.kernel.vectors import Vec, scaled
from atwood.kernel.world import World


@small
def is_load(link: Link) -> bool:
    return (link.law == Law.SPRING or link.law == Law.PUSH) and not link.grip.broken


@small
def load_of(w: World, link: Link, reading: Reading) -> float:
    if link.law == Law.PUSH:
        return evaluate(w, link.formula)
    return -link.stiffness * reading.value - link.damping * rate_of(w, link.gauge, reading)


@small
def apply(w: World, body: int, impulse: Vec, moment: float) -> None:
    if w.bodies[body].mobility == Mobility.FREE:
        applied = w.nodes[w.seats[body].node].applied
        applied[0] += impulse.real
        applied[1] += impulse.imag
        applied[2] += moment if w.bodies[body].inertia > 0.0 else 0.0


@kernel
def apply_loads(w: World, island: Island, duration: float) -> None:
    """Set each node's applied impulse from the bodies' present motion."""
    for i in range(island.first_node, island.end_node):
        node = w.nodes[i]
        weight = scaled(w.gravity, node.mass[0] * duration)
        node.applied[0], node.applied[1], node.applied[2] = weight.real, weight.imag, 0.0
    if duration == 0.0:
        return
    for i in range(island.first_link, island.end_joint):
        link = w.links[w.island_links[i]]
        if is_load(link):
            reading = read(w, link.gauge)
            impulse = duration * load_of(w, link, reading)
            apply(w, link.gauge.a, scaled(reading.along, impulse), reading.lever_a * impulse)
            apply(w, link.gauge.b, scaled(reading.along, -impulse), reading.lever_b * impulse)
