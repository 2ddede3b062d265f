"""The step for a stiff island that is calm: the linearly implicit Euler method, as a drift with no kick.

    (M + h·C + h²·K)(v1 - v0) = h·f(q0 + h·v0, v0, t1) + J(q0)' P,   q1 = q0 + h·v1

Each load adds its damping c and its stiffness k as a row of inertia, of mass h·(c + h·k). The step is of first order
whatever c and k are taken to be, so extrapolation measures its error as usual. It is stable at any length, and damps
what it does not resolve. So that this never takes a real vibration, intervals grow gradually from a length that the
explicit method has just passed, and any event goes back to that method.
"""

import math

from atwood.kernel.cables.rows import take_jacobians
from atwood.kernel.cables.sums import add_slack
from atwood.kernel.coordinates import is_strand, jacobian_of, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.jacobians import add_jacobian, close_inertial_row, is_implicit, open_row
from atwood.kernel.paths import drive_island, place_island
from atwood.kernel.records import NOTHING, Constraint, Law, Reads
from atwood.kernel.scratch import Island, Row
from atwood.kernel.tape import run
from atwood.kernel.vectors import cross
from atwood.kernel.world import World, constraint_at

EXPLICIT_RUN = 128  # intervals between two trials of this method
GAIN = 2.0  # times the explicit method's length: what this one must reach to be worth its cost


@small
def try_implicit(island: Island) -> None:
    """After a measured interval: now and then, if intervals are short, plan the next one by the implicit method."""
    control = island.control
    if not is_implicit(island) and island.trial.rows > 1 and 2.0 * GAIN * control.planned <= control.longest:
        control.explicit_run += 1
        if control.explicit_run >= EXPLICIT_RUN:
            control.explicit, control.planned, control.explicit_run = control.planned, 2.0 * GAIN * control.planned, 0


@small
def leave_implicit(island: Island) -> None:
    """Go back to the explicit method, and to the length that it last planned."""
    island.control.planned, island.control.explicit = island.control.explicit, 0.0


@small
def predict(w: World, island: Island) -> None:
    """Pose the island where its first velocities take it by the end of the step, for its loads."""
    place_island(w, island, island.h)
    drive_island(w, island, island.end_time)


@kernel
def add_implicit_rows(w: World, island: Island) -> None:
    """Add a row for each spring, damper, formula and drag, at the predicted poses. Then go back to the start."""
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if (constraint.law == Law.SPRING or constraint.law == Law.FORCE) and not constraint.state.broken:
            add_load_row(w, island, constraint)
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        index = body.immersion
        while index != NOTHING:
            immersion = w.model.immersions[index]
            for along in (1.0 + 0j, 1j, 0j):
                row = open_row(w, island, NOTHING)
                lever = cross(immersion.drag.point - body.now.position, along) if along != 0j else 1.0
                add_jacobian(w, island, row, immersion.body, along, lever)
                close_load_row(island, row, immersion.resistance if along != 0j else immersion.spin_resistance)
            index = immersion.next
    place_island(w, island, 0.0)


@kernel
def add_load_row(w: World, island: Island, constraint: Constraint) -> None:
    coordinate, stiffness, damping = constraint.coordinate, constraint.stiffness, constraint.damping
    if constraint.law == Law.FORCE and constraint.reads != Reads.NOTHING:
        stiffness, damping = positive(run(w, constraint.formula + 1)), positive(run(w, constraint.formula + 2))
    row = open_row(w, island, NOTHING)
    if not is_strand(coordinate):
        jacobian = jacobian_of(w, coordinate)
        add_jacobian(w, island, row, coordinate.a, jacobian.along, jacobian.lever_a)
        add_jacobian(w, island, row, coordinate.b, -jacobian.along, jacobian.lever_b)
    elif value(w, coordinate) < 0.0:
        add_slack(w, w.state.waypoints[coordinate.waypoint], 1.0)
        take_jacobians(w, island, w.model.cables[constraint.cable], row, False)
    close_load_row(island, row, damping + island.h * stiffness)


@small
def close_load_row(island: Island, row: Row, resistance: float) -> None:
    """Raises the trial's `stiffness`. A load that is too soft to matter gets no row."""
    mass = island.h * resistance
    if mass * row.inv_mass > 1e-20:
        island.trial.stiffness = max(island.trial.stiffness, mass * row.inv_mass)
        close_inertial_row(island, row, mass)
        row.target = 0.0


@small
def positive(slope: float) -> float:
    return slope if 0.0 < slope < math.inf else 0.0
