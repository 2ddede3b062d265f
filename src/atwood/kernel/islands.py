"""Sorts free bodies into islands, which step apart from each other. Fixed and driven bodies join nothing."""

import math

from atwood.kernel.cables.bodies import collect_cable_bodies
from atwood.kernel.cables.records import Cable
from atwood.kernel.collide.contacts import constraint_count, constraint_index
from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.carriers import find_carriers
from atwood.kernel.fluids.rows import ROWS_IN_FLUID, added_rows
from atwood.kernel.heaps.survey import is_plain
from atwood.kernel.instructions import Formula
from atwood.kernel.limits import MAX_ROWS, MIN_PIVOT
from atwood.kernel.records import CONTACT_CONSTRAINTS, NOTHING, Body, BodyType, Constraint, Law, Reads
from atwood.kernel.scratch import Island, Node
from atwood.kernel.solve.mixing import SLOTS
from atwood.kernel.solve.pattern import order_nodes
from atwood.kernel.union_find import join_roots, root_of
from atwood.kernel.world import World, constraint_at

ROWS = 2  # room for each constraint: its own row, and an edge of a friction cone
JACOBIANS = 2 * ROWS


@small
def is_free(w: World, body: int) -> bool:
    return w.state.bodies[body].type == BodyType.FREE


@small
def is_joiner(w: World, body: int) -> bool:
    return is_free(w, body) or w.state.bodies[body].measured


@small
def island_of(w: World, constraint: int) -> int:
    if w.state.constraints[constraint].cable != NOTHING:
        return w.scratch.per_body[w.model.cables[w.state.constraints[constraint].cable].hub].island
    coordinate = w.state.constraints[constraint].coordinate
    return max(w.scratch.per_body[coordinate.a].island, w.scratch.per_body[coordinate.b].island)


@small
def unite(w: World, a: int, b: int) -> None:
    if is_joiner(w, a) and is_joiner(w, b):
        join_roots(w, a, b)


@small
def jacobians_of(w: World, cable: Cable) -> int:
    """The room that a cable needs beyond that of its constraints."""
    return (cable.rows + cable.end_constraint - cable.constraint) * (cable.end_body - cable.first_body)


@kernel
def find_islands(w: World) -> bool:
    """Bring the islands up to date with the contacts. False: a table is full."""
    if w.scratch.islands_valid:
        return True
    find_carriers(w)
    constraints = constraint_count(w)
    if not (collect_cable_bodies(w) and has_room(w, constraints)):
        return False
    number_islands(w, constraints)
    count_members(w, constraints)
    fill_members(w, constraints)
    w.scratch.block_count = 0
    for i in range(w.scratch.island_count):
        if not order_nodes(w, w.scratch.islands[i]):
            return False
        describe_island(w, w.scratch.islands[i])
    for i in range(len(w.state.variables) - 1, -1, -1):
        enlist_variable(w, i)
    for i in range(len(w.model.switches) - 1, -1, -1):
        island = w.scratch.islands[w.scratch.per_body[w.model.switches[i].body].island]
        w.model.switches[i].next, island.first_switch, island.plain = island.first_switch, i, False
    w.scratch.islands_valid = True
    w.io.effort += 10 * constraints
    return True


@kernel
def has_room(w: World, constraints: int) -> bool:
    """Write the capacities that the solver needs, and say whether the tables have them."""
    required, contacts = w.io.required, w.state.progress.contacts
    required.manifolds = required.island_contacts = contacts
    required.island_constraints, required.pivots, required.ties = constraints, constraints // 2, 2 * constraints
    required.members, required.rows, required.jacobians = (
        len(w.state.bodies) + constraints + required.cable_bodies + len(w.model.attractors) + len(w.model.immersions),
        ROWS * constraints,
        JACOBIANS * constraints,
    )
    required.rows, required.jacobians = (
        required.rows + ROWS_IN_FLUID * len(w.model.immersions),
        required.jacobians + ROWS_IN_FLUID * len(w.model.immersions),
    )
    for i in range(len(w.model.cables)):
        required.rows, required.jacobians = (
            required.rows + w.model.cables[i].rows,
            required.jacobians + jacobians_of(w, w.model.cables[i]),
        )
    required.history = 2 * SLOTS * (3 * len(w.state.bodies) + required.rows - constraints)
    required.tableau = (MAX_ROWS + 1) * (6 * len(w.state.bodies) + w.model.joint_constraints)
    return (
        min(len(w.scratch.manifolds), len(w.scratch.island_contacts)) >= contacts
        and len(w.scratch.island_constraints) >= constraints
        and (len(w.heap.pivots) >= required.pivots and len(w.heap.ties) >= required.ties)
        and len(w.scratch.rows) >= required.rows
        and len(w.scratch.members) >= required.members
        and len(w.scratch.jacobians) >= required.jacobians
        and len(w.scratch.history) >= required.history
        and len(w.scratch.tableau) >= required.tableau
    )


@kernel
def number_islands(w: World, constraints: int) -> None:
    """Unite the bodies that act on each other, and give each body the number of its island."""
    for i in range(len(w.state.bodies)):
        w.scratch.roots[i], w.scratch.per_body[i].island = i, NOTHING
    for i in range(constraints):
        if w.state.constraints[i].cable == NOTHING:
            unite(w, w.state.constraints[i].coordinate.a, w.state.constraints[i].coordinate.b)
    for i in range(len(w.model.cables)):
        for j in range(w.model.cables[i].first_body, w.model.cables[i].end_body):
            unite(w, w.model.cables[i].hub, w.scratch.cable_bodies[j])
    for i in range(len(w.model.immersions)):
        unite(w, w.model.immersions[i].body, w.model.immersions[i].carrier)
    for i in range(len(w.model.attractors)):  # the first is free
        unite(w, w.model.attractors[0].body, w.model.attractors[i].body)
    w.scratch.island_count = 0
    for i in range(len(w.state.bodies)):
        if is_joiner(w, i) and root_of(w, i) == i:
            island = w.scratch.islands[w.scratch.island_count]
            island.end_node = island.end_constraint = island.end_contact = island.end_row = 0
            island.first_cable = island.first_variable = island.first_switch = NOTHING
            island.attracts = island.rates_read_forces = island.on_switch = False
            w.scratch.per_body[i].island = w.scratch.island_count
            w.scratch.island_count += 1
        elif is_joiner(w, i):
            w.scratch.per_body[i].island = w.scratch.per_body[root_of(w, i)].island


@kernel
def count_members(w: World, constraints: int) -> None:
    """Count into each island's ends, then turn the counts into empty stretches of the tables."""
    for i in range(len(w.state.bodies)):
        if is_free(w, i):
            w.scratch.islands[w.scratch.per_body[i].island].end_node += 1
            w.scratch.islands[w.scratch.per_body[i].island].end_row += added_rows(w, w.state.bodies[i])
    if len(w.model.attractors) > 0:
        w.scratch.islands[w.scratch.per_body[w.model.attractors[0].body].island].attracts = True
    for i in range(constraints):
        if island_of(w, i) != NOTHING:
            w.scratch.islands[island_of(w, i)].end_constraint += 1
    for i in range(w.state.progress.contacts):
        w.scratch.islands[island_of(w, constraint_index(w, i, 0))].end_contact += 1
    for i in range(len(w.model.cables)):
        island = w.scratch.islands[w.scratch.per_body[w.model.cables[i].hub].island]
        w.model.cables[i].next, island.first_cable = island.first_cable, i
    nodes = constraints = contacts = cable_bodies = rows = jacobians = 0
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        added = island.end_row
        island.first_node, island.first_constraint, island.first_contact = nodes, constraints, contacts
        island.first_member = island.end_member = nodes + constraints + cable_bodies  # each may bring one driven body
        island.first_row = island.first_constraint_row = island.end_row = ROWS * constraints + rows
        island.first_jacobian, index = JACOBIANS * constraints + jacobians, island.first_cable
        rows, jacobians, cable_bodies = (
            rows + added,
            jacobians + added,
            cable_bodies + (len(w.model.attractors) if island.attracts else 0) + added // ROWS_IN_FLUID,
        )
        while index != NOTHING:
            cable = w.model.cables[index]
            cable_bodies, rows = cable_bodies + cable.end_body - cable.first_body, rows + cable.rows
            jacobians, index = jacobians + jacobians_of(w, cable), cable.next
        nodes, constraints, contacts = (
            nodes + island.end_node,
            constraints + island.end_constraint,
            contacts + island.end_contact,
        )
        island.end_node, island.end_constraint, island.end_contact = (
            nodes,
            island.first_constraint,
            island.first_contact,
        )


@kernel
def fill_members(w: World, constraints: int) -> None:
    """List each island's bodies, constraints and contacts."""
    for i in range(len(w.state.bodies)):
        if is_free(w, i):
            island = w.scratch.islands[w.scratch.per_body[i].island]
            w.scratch.members[island.end_member] = i
            island.end_member += 1
    for i in range(constraints):
        if island_of(w, i) != NOTHING:
            island = w.scratch.islands[island_of(w, i)]
            w.scratch.island_constraints[island.end_constraint] = i
            island.end_constraint += 1
    for i in range(w.state.progress.contacts):
        island = w.scratch.islands[island_of(w, constraint_index(w, i, 0))]
        w.scratch.island_contacts[island.end_contact] = i
        island.end_contact += 1


@kernel
def describe_island(w: World, island: Island) -> None:
    """Set the island's flags and its nodes' masses, and add the driven bodies that it meets."""
    island.end_joint = island.end_constraint - CONTACT_CONSTRAINTS * (island.end_contact - island.first_contact)
    island.heaviest, island.size = 0.0, math.inf
    island.has_drivers = island.has_formulas = island.velocity_dependent = island.breakable = island.factored = False
    island.has_meshes = island.has_ropes = island.has_capstans = island.has_fluids = False
    island.nonlinear = island.timed = island.feedback = island.coupled = False
    island.plain = island.end_node > island.first_node
    for i in range(island.first_node, island.end_node):
        body = w.state.bodies[w.scratch.nodes[i].body]
        island.heaviest, island.size = max(island.heaviest, body.mass), min(island.size, body.size)
        island.has_ropes = island.has_ropes or body.segment.length > 0.0
        island.has_fluids = island.velocity_dependent = island.has_fluids or body.immersion != NOTHING
        island.plain = island.plain and body.state.heaped and not body.massless
        describe_node(w.scratch.nodes[i], body)
    w.scratch.stamp, island.has_loads, island.symmetric = (
        w.scratch.stamp + 1,
        island.has_fluids or island.attracts,
        True,
    )
    island.plain = island.plain and not (
        island.has_loads or island.has_ropes or island.end_contact > island.first_contact
    )
    island.velocity_dependent = island.velocity_dependent or (island.attracts and w.model.magnetic_field != 0.0)
    island.eventful = island.has_fluids or island.has_ropes or island.first_cable != NOTHING
    for i in range(len(w.model.attractors) if island.attracts else 0):
        admit(w, island, w.model.attractors[i].body)
    for i in range(island.first_node, island.end_node if island.has_fluids else 0):
        index = w.state.bodies[w.scratch.nodes[i].body].immersion
        while index != NOTHING:
            admit(w, island, w.model.immersions[index].carrier)
            index = w.model.immersions[index].next
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        describe_constraint(w, island, constraint)
        island.plain = island.plain and is_plain(w, constraint)
        if constraint.cable == NOTHING:
            admit(w, island, constraint.coordinate.a)
            admit(w, island, constraint.coordinate.b)
    island.eventful, index = island.eventful or island.breakable or island.has_meshes, island.first_cable
    while index != NOTHING:
        cable = w.model.cables[index]
        island.symmetric = island.symmetric and not (cable.creeps and cable.damping > 0.0)  # its slip lags
        island.has_loads = island.has_loads or cable.stiffness > 0.0
        island.velocity_dependent, island.has_capstans = (
            island.velocity_dependent or cable.density + cable.damping > 0.0,
            island.has_capstans or cable.has_capstans,
        )
        island.heaviest, index = max(island.heaviest, cable.density * cable.size), cable.next
        for i in range(cable.first_body, cable.end_body):
            admit(w, island, w.scratch.cable_bodies[i])


@small
def describe_constraint(w: World, island: Island, constraint: Constraint) -> None:
    """Set the flags that one constraint gives its island."""
    island.breakable = island.breakable or constraint.breakable.strength > 0.0
    island.velocity_dependent = (
        island.velocity_dependent
        or (constraint.damping > 0.0 and constraint.law == Law.SPRING)
        or constraint.reads >= Reads.VELOCITIES
    )
    island.has_loads = island.has_loads or constraint.law == Law.SPRING or constraint.law == Law.FORCE
    island.has_meshes = island.has_meshes or constraint.mesh.play > 0.0 or constraint.endless
    island.eventful = (
        island.eventful
        or constraint.law == Law.UNILATERAL
        or (constraint.law == Law.VELOCITY and constraint.limit < math.inf)
    )
    if constraint.varies:
        island.has_formulas, is_motor = True, constraint.law == Law.VELOCITY
        island.feedback = island.feedback or constraint.reads >= (Reads.VELOCITIES if is_motor else Reads.FORCES)
        island.symmetric = island.symmetric and not (is_motor and constraint.reads == Reads.FORCES)
        describe_formula(island, w.model.formulas[constraint.formula])
        describe_formula(island, w.model.formulas[constraint.formula - constraint.follows])
        describe_formula(
            island, w.model.formulas[constraint.formula if constraint.bound == NOTHING else constraint.bound]
        )


@small
def enlist_variable(w: World, index: int) -> None:
    """Put a variable that has a rate in its hub's island. Every step then needs its kick."""
    variable = w.state.variables[index]
    if variable.formula != NOTHING:
        island = w.scratch.islands[w.scratch.per_body[variable.hub].island]
        variable.next, island.first_variable = island.first_variable, index
        island.has_formulas, island.velocity_dependent, island.plain = True, True, False
        island.rates_read_forces = island.rates_read_forces or variable.reads_forces
        island.symmetric = island.symmetric and not variable.sets_speed  # the kick reads a forecast of it
        describe_formula(island, w.model.formulas[variable.formula])


@small
def describe_formula(island: Island, formula: Formula) -> None:
    island.nonlinear, island.timed = island.nonlinear or formula.nonlinear, island.timed or formula.timed


@small
def describe_node(node: Node, body: Body) -> None:
    """Give a node its body's mass and inertia."""
    for k in range(3):
        # No row or load reaches the angle of a body that does not turn, so any positive mass serves there.
        mass = body.mass if k < 2 else body.inertia
        node.inv_mass[k], mass = (1.0 / mass, mass) if mass > 0.0 else (0.0, 1.0)
        node.lever[k] = 1.0 if k < 2 else body.size
        node.mass[k], node.least[k] = (0.0, MIN_PIVOT * mass) if body.massless else (mass, mass)


@small
def admit(w: World, island: Island, body: int) -> None:
    """Make a body a member if it is driven."""
    if w.state.bodies[body].type == BodyType.DRIVEN and w.scratch.per_body[body].mark != w.scratch.stamp:
        w.scratch.per_body[body].mark, w.scratch.members[island.end_member], island.has_drivers = (
            w.scratch.stamp,
            body,
            True,
        )
        for k in range(0, 9, 3):
            describe_formula(island, w.model.formulas[w.model.drivers[w.state.bodies[body].driver].formula + k])
        island.end_member += 1
