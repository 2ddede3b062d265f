"""The coordinates that a contact's friction acts on."""

from atwood.kernel.collide.contacts import constraint_of
from atwood.kernel.coordinates import has_face, is_curved, rate
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import SLOW, SOFT
from atwood.kernel.records import CONTACT_CONSTRAINTS, SLIDING, Constraint, CoordinateKind
from atwood.kernel.vectors import left
from atwood.kernel.world import World


# Slip is the rate of the difference of the arcs along the two outlines, which is a coordinate like any other:
#   on a face:        t·d - r_a·(angle_a - angle_b)                     t: the normal turned left
#   round a vertex:   (r_a + r_b)·arg d - r_a·angle_a - r_b·angle_b             in a hole, r_b is negative
#   on a curve:       its arc, with the other's (tangency.py)
# Holding the coordinate itself, a stuck contact does not creep, however the pair turns.
@small
def lay_along(stop: Constraint, sliding: Constraint, skin: float) -> None:
    """Give a contact's friction the coordinate of slip that belongs to its stop, with r_a = `skin`."""
    sliding.coordinate, sliding.skin = stop.coordinate, skin
    coordinate = sliding.coordinate
    if has_face(coordinate):
        coordinate.axis, coordinate.turn_b = left(coordinate.axis), skin
    elif is_curved(coordinate):
        coordinate.kind, coordinate.turn_b = CoordinateKind.ARC, skin
    else:
        coordinate.kind, coordinate.turn_b = CoordinateKind.POLAR_ANGLE, skin - coordinate.offset
    coordinate.turn_a, coordinate.offset = -skin, 0.0


@small
def rubbing_skin(w: World, stop: Constraint) -> float:
    """How far from a's anchor friction acts. A rope takes it on its centre line, and so grips by the capstan law."""
    on_a = w.state.bodies[stop.coordinate.a].segment.length > 0.0
    if on_a == (w.state.bodies[stop.coordinate.b].segment.length > 0.0) or is_curved(stop.coordinate):
        return stop.skin
    return 0.0 if on_a else stop.coordinate.offset


@kernel
def fit_friction(w: World, contact: int, landing: bool) -> None:
    """Fit an engaged contact's friction to its stops. A new friction slips if the surfaces plainly do.

    Otherwise it tries static friction first, as does a soft `landing`, which a solve is about to settle. If not, a
    block that should hold on a slope would slide away for having been drawn a hair above it.
    """
    first, second = constraint_of(w, contact, 0), constraint_of(w, contact, 1)
    # Two points that touch lie on one flat face, so the one that carries more speaks for both.
    use_second = second.state.engaged and (not first.state.engaged or second.state.force > first.state.force)
    stop = second if use_second else first
    lay_along(stop, constraint_of(w, contact, SLIDING), rubbing_skin(w, stop))
    for slot in range(SLIDING, CONTACT_CONSTRAINTS):
        constraint = constraint_of(w, contact, slot)
        if constraint.friction > 0.0 and not constraint.state.engaged:
            speed = rate(w, constraint.coordinate)
            constraint.state.slip = (
                0 if abs(speed) <= (SOFT if landing else SLOW) * constraint.size else 1 if speed > 0.0 else -1
            )
            constraint.state.engaged, constraint.state.after_impact, constraint.state.at_bound = (
                True,
                True,
                -constraint.state.slip,
            )
