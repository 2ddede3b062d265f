"""Writes a contact's Jacobians, gaps and warm start for the substep, in a record that is quick to read."""

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.declare import small
from atwood.kernel.heaps.records import AHEAD, ROWS_BYTES, ContactRows, Grain, PointRow, SoftContact, SoftPoint
from atwood.kernel.lanes import prefetch
from atwood.kernel.records import GROUND, ReferenceFace
from atwood.kernel.vectors import Vec, cross, dot, into, scaled
from atwood.kernel.world import World

ABSENT = 1e30  # the gap of a second point that is not there


@small
def normal_of(contact: SoftContact, a: Grain, b: Grain) -> Vec:
    if contact.reference == ReferenceFace.WORLD:
        return contact.normal
    return (a.rotor if contact.reference == ReferenceFace.A else b.rotor) * contact.normal


@small
def arms_of(contact: SoftContact, point: SoftPoint, here: Grain, there: Grain, normal: Vec) -> tuple[Vec, Vec]:
    arm_a = here.rotor * point.on_a - scaled(normal, contact.radius_a)
    return arm_a, there.rotor * point.on_b + scaled(normal, contact.radius_b)


@small
def rows_at(w: World, index: int) -> ContactRows:
    """For a loop over them all."""
    prefetch(w.heap.contact_rows[min(index + 2 * AHEAD, w.scratch.heaped_pairs)], ROWS_BYTES)
    return w.heap.contact_rows[index]


@small
def leave_out(rows: ContactRows) -> None:
    rows.a = rows.b = GROUND


@small
def write_rows(w: World, contact: SoftContact, rows: ContactRows) -> None:
    here, there, surface = w.heap.grains[contact.body_a], w.heap.grains[contact.body_b], contact.surface
    normal = normal_of(contact, here, there)
    in_a, in_b = into(here.rotor, normal), -into(there.rotor, normal)
    apart = dot(normal, here.position - there.position) + contact.depth
    force, (a, b) = contact.first.force, write_point(contact, contact.first, rows.first, in_a, in_b, apart)
    on_a, on_b = force * a.imag, force * b.imag
    if contact.count == 2:
        other, (c, d) = contact.second.force, write_point(contact, contact.second, rows.second, in_a, in_b, apart)
        force, on_a, on_b = force + other, on_a + other * c.imag, on_b + other * d.imag
        a, b = scaled(a + c, 0.5), scaled(b + d, 0.5)
    else:
        rows.second.lever_a, rows.second.lever_b, rows.second.gap, rows.second.force = 0.0, 0.0, ABSENT, 0.0
    rows.normal_x, rows.normal_y, rows.size, rows.allowed = normal.real, normal.imag, contact.size, contact.allowed
    rows.sliding_a, rows.sliding_b, rows.sliding_force = a.real, b.real, contact.friction
    rows.friction = surface.kinetic_friction if contact.slips else surface.friction
    rows.restitution, rows.rolling_resistance = surface.restitution, surface.rolling_resistance
    if surface.rolling_resistance > 0.0:
        couple = contact.resistance * rolling_radius(w.model.shapes[contact.a], w.model.shapes[contact.b])
        on_a, on_b = on_a + couple, on_b - couple
    rows.force, rows.a, rows.b = normal * complex(force, contact.friction), contact.body_a, contact.body_b
    rows.moment_a, rows.moment_b = on_a + a.real * contact.friction, on_b + b.real * contact.friction


@small
def write_point(
    contact: SoftContact, point: SoftPoint, row: PointRow, in_a: Vec, in_b: Vec, apart: float
) -> tuple[Vec, Vec]:
    """`in_a` and `in_b` are the push on each body, in its axes. Returns each one's levers: of friction, then that."""
    a = complex(dot(point.on_a, in_a) - contact.radius_a, cross(point.on_a, in_a))
    b = complex(dot(point.on_b, in_b) - contact.radius_b, cross(point.on_b, in_b))
    row.lever_a, row.lever_b, row.gap, row.force = a.imag, b.imag, apart + a.real + b.real, point.force
    return a, b
