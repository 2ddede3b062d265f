"""A free-body diagram as data, and as a table in plain text and for notebooks."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from atwood.base.rounding import numbers
from atwood.base.text_tables import lines_of
from atwood.figure.markup import cell_output, grid, paragraph
from atwood.geometry.points import Coordinates, pair
from atwood.kernel.vectors import cross


@dataclass(frozen=True, slots=True)
class AppliedForce:
    """A force at a point, with a pure torque. `source` names an element, the other body of a contact, or "world"."""

    source: str
    role: str
    force: Coordinates
    point: Coordinates
    torque: float = 0.0
    unique: bool = True
    """False if other values would balance as well: the scene is statically indeterminate here."""


@dataclass(frozen=True, slots=True)
class FreeBody:
    """Every force on a body at one instant. On a free body they sum to mass · acceleration."""

    body: str
    time: float
    centre: Coordinates
    mass: float
    inertia: float
    acceleration: Coordinates
    angular_acceleration: float
    forces: tuple[AppliedForce, ...]
    free: bool = True
    """False if it is fixed or driven: whatever holds it is then not among the forces."""

    @property
    def net_force(self) -> Coordinates:
        return pair(sum(complex(*each.force) for each in self.forces))

    @property
    def net_torque(self) -> float:
        """About the centre of mass."""
        centre = complex(*self.centre)
        moments = (each.torque + cross(complex(*each.point) - centre, complex(*each.force)) for each in self.forces)
        return math.fsum(moments)

    @property
    def unique(self) -> bool:
        return all(each.unique for each in self.forces)

    def __str__(self) -> str:
        caption, columns, remarks = balance_of(self)
        lines = lines_of(columns, words=2)
        lines.insert(2 + len(self.forces), lines[1])
        return "\n\n".join([caption, "\n".join(lines), *remarks])

    def _repr_html_(self) -> str:
        caption, columns, remarks = balance_of(self)
        return cell_output(paragraph(caption), grid(*zip(*columns, strict=True)), *map(paragraph, remarks))


class Balance(NamedTuple):
    caption: str
    columns: list[list[str]]
    """Each starts with its heading. The forces come first, and then their sums."""
    remarks: list[str]


def balance_of(diagram: FreeBody) -> Balance:
    centre, mass = complex(*diagram.centre), diagram.mass
    rows = [
        (*each.force, each.torque + cross(complex(*each.point) - centre, complex(*each.force)))
        for each in diagram.forces
    ]
    rows.append((*diagram.net_force, diagram.net_torque))
    roles = [each.role + " *" * (not each.unique) for each in diagram.forces] + ["sum"]
    if diagram.free:
        ax, ay = diagram.acceleration
        rows.append((mass * ax, mass * ay, diagram.inertia * diagram.angular_acceleration))
        roles.append("m·a, I·α")
    # Round-off in one column comes from the sizes in the others.
    force = max(abs(value) for row in rows for value in row[:2])
    reach = max((abs(value) for each in diagram.forces for value in each.point), default=0.0)
    scales = force, force, force * reach
    columns = [
        ["force", *roles],
        ["from", *(each.source for each in diagram.forces)],
        *(
            [heading, *numbers([row[axis] for row in rows], scale=scales[axis])]
            for axis, heading in enumerate(("fx [N]", "fy [N]", "moment [N*m]"))
        ),
        *(
            [heading, *numbers([each.point[axis] for each in diagram.forces], scale=reach)]
            for axis, heading in enumerate(("at x [m]", "at y [m]"))
        ),
    ]
    remarks = []
    if not diagram.free:
        remarks.append("It is fixed or driven: whatever holds it there takes up the sum.")
    if not diagram.unique:
        remarks.append("* Not unique: the scene is statically indeterminate, and other values balance as well.")
    caption = f"Forces on {diagram.body} at t = {diagram.time:.12g} s. Moments are about its centre of mass."
    return Balance(caption, [column + [""] * (len(columns[0]) - len(column)) for column in columns], remarks)
