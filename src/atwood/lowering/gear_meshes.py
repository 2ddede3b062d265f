"""The three constraints of a gear mesh, a rack or a belt (kernel/gear_meshes.py)."""

from dataclasses import replace

from atwood.kernel.records import NOTHING, CoordinateKind, Law
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.constraints import Coordinate, Mesh


def rolling(builder: ElementBuilder, radius_a: float, radius_b: float) -> Coordinate:
    """How far two circles about the bodies' centres have slipped on each other. A negative radius is an inside."""
    between = builder.a.pose.centre - builder.b.pose.centre
    axis = between / abs(between)
    return Coordinate(
        CoordinateKind.POLAR_ANGLE, builder.a.part, builder.b.part, axis=axis, turn=-radius_a, turn_b=-radius_b
    )


def parting(builder: ElementBuilder, inside: bool, distance: float) -> Coordinate:
    """How far the centres are from `distance`: further apart, or nearer together for a mesh on the `inside`."""
    kind, sign = (CoordinateKind.NEGATIVE_DISTANCE, -1) if inside else (CoordinateKind.DISTANCE, 1)
    return Coordinate(kind, builder.a.part, builder.b.part, offset=sign * distance)


def add_mesh(
    builder: ElementBuilder,
    slip: Coordinate,
    apart: Coordinate,
    play: float,
    spread: float,
    least: float = 0.0,
    roles: bool = True,
) -> Mesh:
    """Hold `slip` while `apart` is within `play` of zero, pushing along that with `spread` times the force."""
    along, across = ("tooth force", "radial force") if roles else ("", "")
    builder.never_collide()
    hold = builder.constraint(slip, Law.EQUALITY, along)
    pushes = bool(spread or least)
    push = builder.constraint(replace(apart, offset=0.0), Law.DEPENDENT, across * pushes, friction=spread, limit=least)
    stop = builder.constraint(apart, Law.UNILATERAL, across)
    hold.settings |= {"mesh.play": play, "mesh.stop": stop.index}
    push.settings |= {"normal": hold.index if pushes else NOTHING, "spans.leaving": NOTHING, "spans.returning": NOTHING}
    builder.lowered.meshes.append(Mesh(hold, push, stop))
    return builder.lowered.meshes[-1]
