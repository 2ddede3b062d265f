"""Particles have no inertia, so a torque on one needs care."""

from atwood.kernel.records import GROUND, BodyType, Law
from atwood.lowering.constraints import Constraint, breakable_elements
from atwood.lowering.parts import Part, clusters

TOKEN = 1e-10  # of mass · size²


def lend_inertia(parts: list[Part], constraints: list[Constraint]) -> None:
    """Let a particle turn with whatever a weld or slider locks it to, since it would otherwise stop that from turning.

    Locked to the world it stays still with any inertia; else it gets one too small to matter.
    """
    breakable = breakable_elements(constraints)
    locks = [
        constraint for constraint in constraints if constraint.law == Law.EQUALITY and constraint.coordinate.is_angle
    ]
    joins = [
        (constraint.coordinate.a.index, constraint.coordinate.b.index)
        for constraint in locks
        if constraint.owner not in breakable
    ]
    joins += [(GROUND, part.index) for part in parts if part.type == BodyType.FIXED]
    cluster = clusters(len(parts), joins)
    for part in (
        part for constraint in locks for part in (constraint.coordinate.a, constraint.coordinate.b) if part.pointlike
    ):
        part.lent_inertia = part.mass * part.size**2 * (1.0 if cluster[part.index] == GROUND else TOKEN)


def twisted_particle(constraints: list[Constraint]) -> tuple[Part, str] | None:
    """A particle that nothing holds, and an element that puts a torque on it."""
    for constraint in constraints:
        coordinate = constraint.coordinate
        if "cable" in constraint.settings:
            continue
        couple = coordinate.turn != 0.0 and (coordinate.a.turns or coordinate.b.turns)
        for part, twists in (
            (coordinate.a, coordinate.anchor_a),
            (coordinate.b, coordinate.anchor_b or coordinate.has_face),
        ):
            if part.pointlike and not part.lent_inertia and (couple or twists):
                return part, constraint.owner
    return None
