"""The gauges that a contact's friction acts on."""

from atwood.kernel.collide.contacts import link_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.gauges import rate
from atwood.kernel.limits import SLOW, SOFT
from atwood.kernel.records import CONTACT_LINKS, SLIDING, Base, Link
from atwood.kernel.vectors import left
from atwood.kernel.world import World


# Slip is the rate of the difference of the arcs along the two outlines, which is a gauge like any other:
#   on a face:        t·d - r_a·(angle_a - angle_b)                     t: the normal turned left
#   round a vertex:   (r_a + r_b)·arg d - r_a·angle_a - r_b·angle_b             in a hole, r_b is negative
# Holding the gauge itself, a stuck contact does not creep, however the pair turns.
@small
def lay_along(stop: Link, sliding: Link) -> None:
    sliding.gauge, sliding.skin = stop.gauge, stop.skin
    gauge = sliding.gauge
    if gauge.base == Base.AXIS:
        gauge.axis, gauge.turn_b = left(gauge.axis), stop.skin
    else:
        gauge.base, gauge.turn_b = Base.BEARING, stop.skin - gauge.rest
    gauge.turn_a, gauge.rest = -stop.skin, 0.0


@kernel
def lay_frictions(w: World, contact: int, landing: bool) -> None:
    """Fit an engaged contact's friction to its stops. A new friction slips if the surfaces plainly do.

    Otherwise it tries static friction first, as does a soft `landing`, which a solve is about to settle. If not, a
    block that should hold on a slope would slide away for having been drawn a hair above it.
    """
    first, second = link_of(w, contact, 0), link_of(w, contact, 1)
    # Two points that touch lie on one flat face, so the one that carries more speaks for both.
    use_second = second.grip.engaged and (not first.grip.engaged or second.grip.force > first.grip.force)
    lay_along(second if use_second else first, link_of(w, contact, SLIDING))
    for slot in range(SLIDING, CONTACT_LINKS):
        link = link_of(w, contact, slot)
        if link.friction > 0.0 and not link.grip.engaged:
            speed = rate(w, link.gauge)
            link.grip.slip = 0 if abs(speed) <= (SOFT if landing else SLOW) * link.size else 1 if speed > 0.0 else -1
            link.grip.engaged, link.grip.jolted, link.grip.side = True, True, -link.grip.slip
