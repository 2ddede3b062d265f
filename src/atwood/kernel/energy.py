"""The world's mechanical energy."""

from atwood.kernel.declare import kernel
from atwood.kernel.gauges import value
from atwood.kernel.records import Law, Mobility
from atwood.kernel.vectors import dot
from atwood.kernel.world import World


@kernel
def energy(w: World) -> float:
    total = 0.0
    for i in range(len(w.bodies)):
        body = w.bodies[i]
        if body.mobility == Mobility.FREE:
            now = body.now
            total += body.mass * (0.5 * dot(now.velocity, now.velocity) - dot(w.gravity, now.position))
            total += 0.5 * body.inertia * now.spin * now.spin
    for i in range(w.joint_links):
        link = w.links[i]
        if link.law == Law.SPRING and not link.grip.broken:
            stretch = value(w, link.gauge)
            total += 0.5 * link.stiffness * stretch * stretch
    return total
