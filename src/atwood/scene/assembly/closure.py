"""Closes one mechanism's loops near its drawing, or says which cannot be closed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.linalg import norm

from atwood.kernel.instructions import Op
from atwood.lowering.constraints import Constraint
from atwood.lowering.expressions import Expr
from atwood.lowering.parts import Part
from atwood.scene.assembly.continuation import descend, follow, nearest
from atwood.scene.assembly.linkage import TURNING, Condition, Equations, Linkage
from atwood.scene.assembly.sparse import Array, Jacobian
from atwood.schema.problems import FieldError

NUDGES = (1e-3, 0.1, 0.3, 0.6, 1.0, 1.5, 1.5, 1.5)  # rad, and sizes: for a drawing from which no path leads
LARGEST_SIGNED = 600  # rows, for a determinant
FIRM = 1e-6  # the softness of what is held, beside that of the joints, while a gap is measured
STRESSED = 1e-3  # of the largest residual
MOST_NAMED = 12


def close(equations: Equations, drawn: Array, joints: int) -> Array | None:
    """The first conditions are joints, and the rest are held, such as those of `start`.

    The drawing solves the equations of a mechanism that has its gaps. Taking those gaps to zero, and what is held to
    its goal, leads along one branch. Each order of the two is tried, since a dead point may lie in the way of one.
    """
    is_joint = np.arange(len(equations.conditions)) < joints
    for start in windings(equations, drawn):
        gaps = equations.at(start)[0]
        for halfway in [[]] if is_joint.all() else [[gaps * ~is_joint], [], [gaps * is_joint]]:
            state: Array | None = start
            for first, last in pairwise([gaps, *halfway, np.zeros(len(gaps))]):
                state = None if state is None else follow(equations, state, first, last)
            if state is not None and equations.hold(state := descend(equations, state)):
                return nearest(equations, state, start)
    return search(equations, drawn)


def windings(equations: Equations, drawn: Array) -> list[Array]:
    """The drawing, and the same with whole turns added to the angles that are held, unless gears count those.

    A rocker cannot go the long way round, and a crank need not go round twice.
    """
    state, places = drawn.copy(), {part.index: 3 * place + 2 for place, part in enumerate(equations.parts)}
    for condition in equations.conditions:
        if isinstance(condition.source, Expr) and condition.source.op == Op.ANGLE:
            place = places[condition.source.index]
            state[place] += math.tau * round((condition.goal - state[place]) / math.tau)
    turned = abs(state - drawn).max(initial=0.0)
    if not turned or any(isinstance(each.source, Constraint) and each.source.is_mesh for each in equations.conditions):
        return [drawn]
    return [drawn, state] if turned < 1.5 * math.tau else [state, drawn]


def nudged(equations: Equations, drawn: Array, number: int) -> Array:
    """In a fixed, irregular way. Links that are drawn in one line could not tell which way to fold."""
    reach = equations.lengths[2::3]
    free = np.column_stack([reach, reach, np.ones(len(reach))]).ravel()
    free *= equations.pattern.is_used
    return np.asarray(drawn + NUDGES[number] * free * np.sin((number + 1) * np.arange(1, len(drawn) + 1) ** 2))


def search(equations: Equations, drawn: Array) -> Array | None:
    """Descend from further and further off. The first solution whose determinant has the drawing's sign is best."""
    sign, found = orientation(equations.at(drawn)[1]), []
    for number in range(len(NUDGES) if len(equations.conditions) <= LARGEST_SIGNED else 2):
        state = descend(equations, nudged(equations, drawn, number), 1 / TURNING**2)
        if equations.hold(state):
            found.append(nearest(equations, state, drawn))
            if sign * orientation(equations.at(state)[1]) >= 0:
                return found[-1]
    return found[0] if found else None


def orientation(jacobian: Jacobian) -> float:
    """The sign of its determinant. 0 if it has none, or is singular."""
    used = np.flatnonzero(jacobian.pattern.is_used)
    if not 0 < len(used) == jacobian.pattern.shape[0] <= LARGEST_SIGNED:
        return 0.0
    square = jacobian.dense()[:, used]
    return float(np.linalg.slogdet(square)[0]) if np.linalg.cond(square) < 1e9 else 0.0


def refusal(linkage: Linkage, parts: Sequence[Part], joints: list[Condition], held: list[Condition]) -> FieldError:
    """At the least squares, the residuals r lie in the loop that fails, and are the forces that would close it.

    No small motion changes r·g, for the gaps g. So with every joint closed but one, j, its gap is r·r / |r_j|.
    """
    equations = Equations(linkage, parts, [*joints, *held])
    softness = np.where(np.arange(len(equations.conditions)) < len(joints), 1.0, FIRM)
    drawn = equations.state()
    tries = (descend(equations, nudged(equations, drawn, number), 1.0, softness) for number in (0, 2))
    residuals = min((equations.at(each)[0] for each in tries), key=lambda each: (each**2 / softness).sum())
    equations.put(drawn)
    forces = np.nan_to_num(abs(residuals) / softness, nan=1.0)
    squares, parts_in = defaultdict[str, float](float), dict[str, None]()
    blamed = []
    for row in np.flatnonzero(forces > STRESSED * forces.max()).tolist():
        condition = equations.conditions[row]
        if row < len(joints):
            squares[condition.name] += residuals[row] ** 2
            parts_in |= dict.fromkeys(part.name for part in linkage.moved_by(condition))
        else:
            blamed.append(condition)
    blamed = blamed or held[:1]  # where the gap is at its greatest, holding takes no force
    if not squares:
        others = [each.name for each in blamed[:-1]]
        clash = f"it cannot hold together with {listing(others)}" if others else "no pose of its bodies gives this"
        return FieldError(blamed[-1].place, f"{clash}; give another value, or remove one")
    worst = max(reversed(squares), key=lambda name: round(squares[name] / max(squares.values()), 3))
    gap = sum(squares.values()) / math.sqrt(squares[worst])
    rows = [row for row, each in enumerate(joints) if each.name == worst]
    source = joints[max(rows, key=lambda row: forces[row])].source
    assert isinstance(source, Constraint)
    amount = f"{math.degrees(gap / source.coordinate.unit):.3g}°" if source.coordinate.is_angle else f"{gap:.3g} m"
    through = f" (through {listing(list(parts_in))})" if parts_in else ""
    fails = f"the loop of {listing(list(squares))}{through} fails to close by {amount}"
    if not blamed:
        return FieldError(("elements", worst), f"{fails}; change one of its dimensions")
    others = [each.name for each in blamed[1:]]
    this = f"this and {listing(others)}" if others else "this"
    return FieldError(blamed[0].place, f"with {this} held, {fails}; give a value within reach, or change a dimension")


def listing(names: Sequence[str]) -> str:
    *first, last = names if len(names) <= MOST_NAMED else [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"]
    return f"{', '.join(first)} and {last}" if first else last


def is_free(linkage: Linkage, parts: Sequence[Part], held: Sequence[Condition], condition: Condition) -> bool:
    """Whether those that are held let one more condition's value change, where the bodies now stand."""
    equations = Equations(linkage, parts, held)
    gradient = Equations(linkage, parts, [condition]).at(equations.state())[1].dense()[0]
    return bool(norm(equations.at(equations.state())[1].free_part(gradient)) > 1e-6 * norm(gradient))
