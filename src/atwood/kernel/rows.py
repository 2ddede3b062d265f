"""Turns an island's engaged links into the solver's rows, and the solver's answer back into motion and grips."""

import math

from atwood.kernel.collide.contacts import link_index
from atwood.kernel.declare import kernel, small
from atwood.kernel.friction import lay_frictions
from atwood.kernel.gauges import noise, read
from atwood.kernel.limits import LEAST_SOFTNESS, SOFTNESS, TOUCH
from atwood.kernel.records import CONTACT_LINKS, SLIDING, Law, Link, Mobility
from atwood.kernel.scratch import Island, Row, Stage
from atwood.kernel.stops import is_resting
from atwood.kernel.tape import evaluate
from atwood.kernel.targets import acceleration_target, driven_rate, velocity_target
from atwood.kernel.vectors import Vec
from atwood.kernel.world import World


@small
def duration_of(island: Island) -> float:
    """The time over which forces act in the stage in hand."""
    return 1.0 if island.stage == Stage.FORCES else 0.5 * island.part


@kernel
def load_velocities(w: World, island: Island) -> None:
    """Start the nodes from the bodies' velocities, guessing that each accelerates as it last did."""
    for i in range(island.first_node, island.end_node):
        node = w.nodes[i]
        body, duration = w.bodies[node.body], duration_of(island)
        node.before[0], node.before[1], node.before[2] = body.now.velocity.real, body.now.velocity.imag, body.now.spin
        node.velocity[0], node.velocity[1] = body.habit.trend.real, body.habit.trend.imag
        node.velocity[2] = body.habit.spin_trend
        for k in range(3):
            if island.stage == Stage.FORCES:
                node.before[k] = 0.0
            node.velocity[k] = node.before[k] + duration * node.velocity[k]


@kernel
def store_velocities(w: World, island: Island) -> None:
    for i in range(island.first_node, island.end_node):
        node = w.nodes[i]
        now = w.bodies[node.body].now
        now.velocity, now.spin = complex(node.velocity[0], node.velocity[1]), node.velocity[2]


@kernel
def load_rows(w: World, island: Island) -> None:
    """Make the rows for the island's stage, at the bodies' present motion."""
    island.end_row = island.first_row
    for i in range(island.first_link, island.end_joint):
        if takes_part(w, island, w.links[w.island_links[i]]):
            add_row(w, island, w.island_links[i], 0, 0)
    for i in range(island.first_contact, island.end_contact):
        contact, first = w.island_contacts[i], island.end_row
        for index in range(link_index(w, contact, 0), link_index(w, contact, SLIDING)):
            if takes_part(w, island, w.links[index]):
                add_row(w, island, index, 0, 0)
        end = island.end_row
        if end > first:
            lay_frictions(w, contact, island.stage != Stage.FORCES)
            for index in range(link_index(w, contact, SLIDING), link_index(w, contact, CONTACT_LINKS)):
                if w.links[index].friction > 0.0:
                    add_row(w, island, index, first, end)


@small
def takes_part(w: World, island: Island, link: Link) -> bool:
    if link.law == Law.STOP and island.stage == Stage.FORCES:
        return is_resting(w, link)
    return link.grip.engaged


@small
def add_term(w: World, island: Island, row: Row, body: int, along: Vec, lever: float) -> None:
    """Writing over the last stage's term shows whether its factor still serves."""
    if w.bodies[body].mobility != Mobility.FREE:
        return
    term, index = w.terms[row.end_term], w.seats[body].node
    slope, mobility = term.slope, w.nodes[index].mobility
    lever = lever if mobility[2] > 0.0 else 0.0
    if term.node != index or slope[0] != along.real or slope[1] != along.imag or slope[2] != lever:
        term.node, slope[0], slope[1], slope[2], island.factored = index, along.real, along.imag, lever, False
    row.mobility += mobility[0] * (along.real * along.real + along.imag * along.imag) + mobility[2] * lever * lever
    row.end_term += 1


@kernel
def add_row(w: World, island: Island, index: int, first_normal: int, end_normal: int) -> None:
    row, link = w.rows[island.end_row], w.links[index]
    reading, duration = read(w, link.gauge), duration_of(island)
    island.factored = island.factored and row.link == index
    row.first_term = w.rows[island.end_row - 1].end_term if island.end_row > island.first_row else island.first_term
    row.link, row.end_term, row.mobility = index, row.first_term, 0.0
    add_term(w, island, row, link.gauge.a, reading.along, reading.lever_a)
    add_term(w, island, row, link.gauge.b, -reading.along, reading.lever_b)
    if row.mobility == 0.0:
        return
    island.end_row += 1
    stiffness = max(island.heaviest, 1.0 / row.mobility) / SOFTNESS
    row.stiffness = min(stiffness, 1.0 / (LEAST_SOFTNESS * row.mobility))
    row.low, row.high = 0.0 if link.law == Law.STOP else -math.inf, math.inf
    row.bounded = link.law == Law.DRIVE and link.limit < math.inf
    row.limit, row.first_normal, row.end_normal = link.limit * duration, first_normal, end_normal
    row.impulse, row.side, row.slip, row.noise = link.grip.force * duration, link.grip.side, link.grip.slip, 0.0
    if island.stage == Stage.DRIFT:
        row.gap, row.carried = reading.value, driven_rate(w, link.gauge, reading)
        aim_at_goal(w, island, row, link)
    elif island.stage == Stage.FORCES:
        row.target = acceleration_target(w, link, reading)
        if row.low < 0.0 and not row.bounded:
            row.impulse = 0.0  # with no past, redundant joints share a load as evenly as they can
    else:
        row.target = velocity_target(w, link, reading)
    row.locked = island.stage == Stage.FORCES and row.bounded and row.slip != 0


@small
def aim_at_goal(w: World, island: Island, row: Row, link: Link) -> None:
    rounding = noise(w, link.gauge)
    row.least_bend = rounding / island.part
    if link.law == Law.DRIVE:
        row.closing = evaluate(w, link.formula)
    elif link.law == Law.HOLD:
        whole_part = w.substep / (1 << island.pace.splits)  # a short part closes only its share of a gap
        row.closing = -row.gap / whole_part if abs(row.gap) > rounding else 0.0
    elif not link.grip.touching:
        row.closing = (link.goal - row.gap) / island.part if row.gap - link.goal > rounding else link.lift
    else:
        # Pushing an overlap out would add energy. Closing a mere hair would let round-off decide which of several
        # supports carries the load.
        row.closing = -row.gap / island.part if row.gap > 0.5 * TOUCH * link.size + rounding else 0.0


@kernel
def keep_guess(w: World, island: Island) -> None:
    """Let a drift that must be done again start from this one's sides."""
    for i in range(island.first_row, island.end_row):
        w.links[w.rows[i].link].grip.side = w.rows[i].side


@kernel
def store_grips(w: World, island: Island, with_forces: bool) -> None:
    for i in range(island.first_contact, island.end_contact):
        for slot in range(SLIDING, CONTACT_LINKS):
            w.links[link_index(w, w.island_contacts[i], slot)].grip.engaged = False
    for i in range(island.first_row, island.end_row):
        row = w.rows[i]
        grip = w.links[row.link].grip
        grip.engaged, grip.side, grip.slip = True, row.side, row.slip
        if with_forces:
            grip.force = row.impulse / duration_of(island)
        grip.jolted = island.stage == Stage.IMPACT or (grip.jolted and not with_forces)
    for i in range(island.first_contact, island.end_contact):
        for slot in range(SLIDING, CONTACT_LINKS):
            grip = w.links[link_index(w, w.island_contacts[i], slot)].grip
            grip.force = grip.force if grip.engaged else 0.0
