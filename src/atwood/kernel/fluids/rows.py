"""Added mass and contents in the solver: for each axis, a row whose compliance is 1 / mass."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass, surface_of
from atwood.kernel.fluids.forces import added_mass
from atwood.kernel.jacobians import add_jacobian, close_inertial_row, open_row
from atwood.kernel.records import NOTHING, Body
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import Vec, cross, left
from atwood.kernel.world import World

ROWS_IN_FLUID = 7  # two of added mass, two of contents, and three of drag in an implicit step


@small
def added_rows(w: World, body: Body) -> int:
    """The most rows that a body's fluids may need."""
    index, rows = body.immersion, 0
    while index != NOTHING:
        index, rows = w.model.immersions[index].next, rows + ROWS_IN_FLUID
    return rows


@kernel
def add_masses(w: World, island: Island) -> None:
    """Add the rows of each body's added mass and contents, at the volumes that `apply_loads` found. They come first."""
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        index = body.immersion
        while index != NOTHING:
            immersion = w.model.immersions[index]
            contents, mass, along = body.state.contents, carried_mass(w, immersion), surface_of(body)
            for axis in (1.0 + 0j, 1j):
                add_mass(w, island, immersion.body, immersion.hull.centre, axis, added_mass(immersion))
            add_mass(w, island, immersion.body, contents.centre, along, (1.0 - contents.share) * mass)
            add_mass(w, island, immersion.body, contents.centre, left(along), mass)
            index = immersion.next


@small
def add_mass(w: World, island: Island, index: int, anchor: Vec, axis: Vec, mass: float) -> None:
    body = w.state.bodies[index]
    if mass > 1e-20 * body.mass:
        row = open_row(w, island, NOTHING)
        add_jacobian(w, island, row, index, axis, cross(body.now.rotor * anchor, axis))
        close_inertial_row(island, row, mass)
        row.target = 0.0
