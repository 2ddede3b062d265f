"""The axial force, shear force and bending moment at a cut through a free body.

The part beyond the cut is a free body of its own. Its loads are those of the joints, contacts and cables that act on
it, less what it takes to accelerate it. Gravity and other forces at a distance are spread as the mass is, and so cancel
with the acceleration that they give.
"""

from typing import NamedTuple

from atwood.kernel.cables.geometry import is_whole
from atwood.kernel.cables.strands import onward
from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.coordinates import is_angle, is_strand
from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.contact_rows import arms_of, normal_of
from atwood.kernel.heaps.soft_contacts import soft_contact_at
from atwood.kernel.records import NOTHING, ROLLING, Section
from atwood.kernel.report import fail
from atwood.kernel.vectors import Vec, cross, dot, left, scaled
from atwood.kernel.world import Status, World, constraint_at

COINCIDENT = 1e-9  # of the body's size


class Load(NamedTuple):
    """In the body's axes, and about its centre of mass."""

    force: Vec
    moment: float


class Piece(NamedTuple):
    """The part of a body beyond a cut: its shares of the mass and of the inertia, which is about its own centre."""

    mass_share: float
    centre: Vec
    inertia_share: float


@small
def carried(beyond: Load, total: Load, piece: Piece, mass: float, inertia: float, spin: float, cut: Vec) -> Load:
    """What the cut carries, with its moment about the point `cut`."""
    turning = scaled(left(piece.centre), total.moment / inertia) - scaled(piece.centre, spin * spin)
    inertial = scaled(total.force + scaled(turning, mass), piece.mass_share)
    moment = beyond.moment - cross(cut, beyond.force) - cross(piece.centre - cut, inertial)
    return Load(beyond.force - inertial, moment - piece.inertia_share * total.moment)


@kernel
def add_load(w: World, section: Section, force: Vec, point: Vec, couple: float) -> None:
    """A load at the cut itself counts with the side that is away from the centre of mass."""
    body = w.state.bodies[section.body]
    arm, force = (point - body.now.position) * body.now.rotor.conjugate(), force * body.now.rotor.conjugate()
    moment, hair = couple + cross(arm, force), COINCIDENT * body.size
    section.force, section.moment = section.force + force, section.moment + moment
    if dot(section.axis, arm - section.cut) > (-hair if dot(section.axis, section.cut) > hair else hair):
        section.force_beyond, section.moment_beyond = section.force_beyond + force, section.moment_beyond + moment


@kernel
def add_constraints(w: World, section: Section, first: int, end: int) -> None:
    for i in range(first, end):
        index, constraint = w.scratch.island_constraints[i], constraint_at(w, i)
        coordinate, wrench = constraint.coordinate, constraint.wrench
        if is_strand(coordinate) or (is_angle(coordinate) and constraint.cable != NOTHING):
            continue
        on_a, on_b = wrench.point, wrench.point_b
        if is_angle(coordinate) and index >= w.model.joint_constraints:  # rolling resistance acts at its contact
            on_a = on_b = w.state.constraints[index - ROLLING].wrench.point
        if coordinate.a == section.body:
            add_load(w, section, wrench.force, on_a, wrench.couple)
        elif coordinate.b == section.body:
            add_load(w, section, -wrench.force, on_b, wrench.couple_b)


@kernel
def add_soft_contacts(w: World, section: Section) -> None:
    for i in range(w.state.progress.soft_contacts):
        contact = soft_contact_at(w, i)
        for slot in range(contact.count if section.body in (contact.body_a, contact.body_b) else 0):
            here, there, point = (
                w.heap.grains[contact.body_a],
                w.heap.grains[contact.body_b],
                contact.second if slot else contact.first,
            )
            normal, share = normal_of(contact, here, there), 1.0 / contact.count
            force, (arm_a, arm_b) = (
                normal * complex(point.mean_force, share * contact.mean_friction),
                arms_of(contact, point, here, there, normal),
            )
            couple = (
                share * contact.mean_resistance * rolling_radius(w.model.shapes[contact.a], w.model.shapes[contact.b])
            )
            if contact.body_a == section.body:
                add_load(w, section, force, here.position + arm_a, couple)
            else:
                add_load(w, section, -force, there.position + arm_b, -couple)


@kernel
def add_cables(w: World, section: Section, index: int) -> None:
    while index != NOTHING:
        point = w.state.waypoints[w.model.cables[index].first]
        while point.next != NOTHING and is_whole(w, w.model.cables[index]):
            end = onward(w, point)
            if point.body == section.body:
                add_load(w, section, point.pull_out, point.centre - scaled(left(point.along), point.radius), 0.0)
                add_load(w, section, point.burden, point.centre, point.burden_couple)
            if end.body == section.body:
                add_load(w, section, end.pull_in, end.centre - scaled(left(point.along), end.radius), 0.0)
            point = end
        index = w.model.cables[index].next


@kernel
def add_fluids(w: World, section: Section) -> None:
    """The air's drag acts at a point. A pool's pressure does not."""
    body = w.state.bodies[section.body]
    index, is_spread = body.immersion, False
    while index != NOTHING:
        immersion = w.model.immersions[index]
        add_load(w, section, immersion.drag.force + immersion.magnus, immersion.drag.point, immersion.drag.couple)
        index, is_spread = immersion.next, is_spread or (immersion.density > 0.0 and immersion.volume > 0.0)
    if is_spread:
        fail(w, Status.SPREAD, section.constraint, NOTHING)


@kernel
def tally_sections(w: World) -> None:
    """Once the wrenches are known, give each section's three idle constraints its results as their reactions."""
    for i in range(len(w.model.sections)):
        section = w.model.sections[i]
        body, island = w.state.bodies[section.body], w.scratch.islands[w.scratch.per_body[section.body].island]
        section.force, section.moment, section.force_beyond, section.moment_beyond = 0j, 0.0, 0j, 0.0
        add_constraints(w, section, island.first_constraint, island.end_constraint)
        add_soft_contacts(w, section)
        add_cables(w, section, island.first_cable)
        add_fluids(w, section)
        beyond, total = Load(section.force_beyond, section.moment_beyond), Load(section.force, section.moment)
        piece = Piece(section.mass_share, section.centre, section.inertia_share)
        load = carried(beyond, total, piece, body.mass, body.inertia, body.now.spin, section.cut)
        w.state.constraints[section.constraint].reaction = dot(section.axis, load.force)
        w.state.constraints[section.constraint + 1].reaction = cross(load.force, section.axis)
        w.state.constraints[section.constraint + 2].reaction = load.moment / section.length
