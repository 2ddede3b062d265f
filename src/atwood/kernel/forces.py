"""Forces at the present instant, from the same rows solved for accelerations. Nothing here changes the motion."""

import math

from atwood.kernel.collide.contacts import link_index
from atwood.kernel.declare import kernel, small
from atwood.kernel.gauges import describe, read
from atwood.kernel.loads import apply_loads, is_load, load_of
from atwood.kernel.records import CONTACT_LINKS, SLIDING, Law
from atwood.kernel.report import note
from atwood.kernel.rows import load_rows, load_velocities
from atwood.kernel.scratch import Island, Stage
from atwood.kernel.solve.passes import converge, solve
from atwood.kernel.vectors import scatter, taxicab
from atwood.kernel.world import World

DETERMINATE = 1e-5  # the share of a trial self-stress that may be left by round-off alone


@kernel
def solve_forces(w: World, island: Island) -> None:
    """Set the island's accelerations and the reactions of its constraints."""
    island.stage, island.time = Stage.FORCES, w.time
    load_velocities(w, island)
    apply_loads(w, island, 1.0)
    load_rows(w, island)
    if not solve(w, island):
        note(w, w.progress.lapses.solves, island)
    for i in range(island.first_link, island.end_link):
        w.links[w.island_links[i]].reaction = 0.0
    for i in range(island.first_row, island.end_row):
        w.links[w.rows[i].link].reaction = w.rows[i].impulse
    for i in range(island.first_node, island.end_node):
        body, acceleration = w.bodies[w.nodes[i].body], w.nodes[i].velocity
        body.acceleration, body.angular_acceleration = complex(acceleration[0], acceleration[1]), acceleration[2]


@kernel
def find_self_stress(w: World, island: Island) -> None:
    """Follows `solve_forces`. Relax arbitrary forces in the loaded rows: whatever stays balances by itself."""
    scale, largest = island.heaviest * (taxicab(w.gravity) + island.size), 0.0
    for i in range(island.first_row, island.end_row):
        largest = max(largest, abs(w.rows[i].impulse))
    for i in range(island.first_node, island.end_node):
        for k in range(3):
            w.nodes[i].velocity[k] = w.nodes[i].applied[k] = 0.0
    for i in range(island.first_row, island.end_row):
        row = w.rows[i]
        free = min(row.impulse - row.low, row.high - row.impulse) > 1e-9 * largest
        row.low, row.high, row.side = (-math.inf, math.inf, 0) if free else (0.0, 0.0, -1)
        row.impulse, row.target, row.bounded = scale * scatter(i - island.first_row) if free else 0.0, 0.0, False
    converge(w, island)
    left = 0.0
    for i in range(island.first_row, island.end_row):
        left = max(left, abs(w.rows[i].impulse))
    for i in range(island.first_link, island.end_link):
        w.links[w.island_links[i]].self_stress = 0.0
    if left > DETERMINATE * scale:
        for i in range(island.first_row, island.end_row):
            w.links[w.rows[i].link].self_stress = w.rows[i].impulse / left


@kernel
def find_forces(w: World, with_self_stress: bool) -> None:
    for i in range(w.island_count):
        solve_forces(w, w.islands[i])
        if with_self_stress:
            find_self_stress(w, w.islands[i])
    for i in range(w.joint_links):
        link = w.links[i]
        if is_load(link):
            link.reaction = load_of(w, link, read(w, link.gauge))
    tally(w)


@small
def link_count(w: World) -> int:
    return link_index(w, w.progress.contacts, 0)


@kernel
def tally(w: World) -> None:
    """Turn reactions into wrenches, and sum each body's contact forces."""
    for i in range(len(w.bodies)):
        w.bodies[i].normal_force, w.bodies[i].friction = 0.0, 0j
    for i in range(link_count(w)):
        link = w.links[i]
        if i >= w.joint_links and link.reaction == 0.0 and not link.grip.touching:
            link.wrench.force, link.wrench.couple = 0j, 0.0
            continue
        describe(w, link, link.reaction, link.wrench)
        a, b = w.bodies[link.gauge.a], w.bodies[link.gauge.b]
        if i >= w.joint_links and link.law == Law.STOP:
            a.normal_force += link.reaction
            b.normal_force += link.reaction
        elif i >= w.joint_links and (i - w.joint_links) % CONTACT_LINKS == SLIDING:
            a.friction += link.wrench.force
            b.friction -= link.wrench.force
