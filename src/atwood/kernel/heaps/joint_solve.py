"""Solves a plain island's rows for half a tick: a Newton step on the exact solver's sparse factor."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.joint_rows import ground_node, tie_rate
from atwood.kernel.heaps.records import Pivot, Tie
from atwood.kernel.records import NOTHING, Law
from atwood.kernel.scratch import Island, Node
from atwood.kernel.solve.factor import clear_factor, eliminate_nodes, fill, substitute
from atwood.kernel.vectors import Vec, clamp, cross, dot, left, scaled
from atwood.kernel.world import World

FREE_TRIES, MAX_TRIES = 2, 6  # of the active set. After the first, rows may only join it, so that it cannot cycle


@kernel
def solve_step(w: World, island: Island) -> None:
    """Replace the nodes' `step` by H⁻¹·step, for H = M + Σ penalty·J'J with the dampers."""
    nodes, ticks = w.scratch.nodes, island.ticks
    if not island.factored:
        clear_factor(w, island)
        for i in range(island.first_node, island.end_node):
            nodes[i].diagonal[8] += nodes[i].damper
        for i in range(ticks.first_pivot, ticks.end_pivot):
            add_pivot(w, w.heap.pivots[i], ticks.penalty)
        for i in range(ticks.first_tie, ticks.end_tie):
            if w.heap.ties[i].at_bound == 0:
                add_tie(w, w.heap.ties[i])
        eliminate_nodes(w, island)
        island.factored = True
    substitute(w, island)
    step = nodes[ground_node(w)].step
    step[0] = step[1] = step[2] = 0.0


@small
def add_pivot(w: World, pivot: Pivot, penalty: float) -> None:
    a, b = pivot.arm_a, pivot.arm_b
    for index, arm in ((pivot.a, a), (pivot.b, b)):
        d = w.scratch.nodes[index].diagonal
        d[0], d[4], d[8] = d[0] + penalty, d[4] + penalty, d[8] + penalty * dot(arm, arm)
        d[6], d[7] = d[6] - penalty * arm.imag, d[7] + penalty * arm.real
    if pivot.block != NOTHING:
        e = fill(w.scratch.blocks[pivot.block]).entries
        e[0], e[5], e[10] = e[0] - penalty, e[5] - penalty, e[10] - penalty * dot(a, b)
        e[2], e[6] = e[2] + penalty * a.imag, e[6] - penalty * a.real
        e[8], e[9] = e[8] + penalty * b.imag, e[9] - penalty * b.real


@small
def add_tie(w: World, tie: Tie) -> None:
    a, b = (tie.along.real, tie.along.imag, tie.lever_a), (-tie.along.real, -tie.along.imag, tie.lever_b)
    for index, j in ((tie.a, a), (tie.b, b)):
        for r in range(3):
            for c in range(r + 1):
                w.scratch.nodes[index].diagonal[3 * r + c] += tie.penalty * j[r] * j[c]
    if tie.block != NOTHING:
        e, (lower, upper) = fill(w.scratch.blocks[tie.block]).entries, (a, b) if tie.a > tie.b else (b, a)
        for r in range(3):
            for c in range(3):
                e[4 * r + c] += tie.penalty * lower[r] * upper[c]


@small
def push(node: Node, impulse: Vec, moment: float) -> None:
    step = node.step
    step[0], step[1], step[2] = step[0] + impulse.real, step[1] + impulse.imag, step[2] + moment


@small
def push_pivot(w: World, pivot: Pivot, impulse: Vec) -> None:
    push(w.scratch.nodes[pivot.a], impulse, cross(pivot.arm_a, impulse))
    push(w.scratch.nodes[pivot.b], -impulse, -cross(pivot.arm_b, impulse))


@small
def push_tie(w: World, tie: Tie, impulse: float) -> None:
    push(w.scratch.nodes[tie.a], scaled(tie.along, impulse), tie.lever_a * impulse)
    push(w.scratch.nodes[tie.b], scaled(tie.along, -impulse), tie.lever_b * impulse)


@small
def pivot_rate(w: World, pivot: Pivot) -> Vec:
    v, u = w.scratch.nodes[pivot.a].velocity, w.scratch.nodes[pivot.b].velocity
    return complex(v[0] - u[0], v[1] - u[1]) + left(scaled(pivot.arm_a, v[2]) - scaled(pivot.arm_b, u[2]))


@small
def impulse_at(tie: Tie, rate: float, is_drift: bool) -> float:
    """What a tie gives at a rate, if it is off its bounds."""
    return tie.bias - tie.penalty * (rate - (tie.closing if is_drift else tie.target))


@small
def held_impulse(tie: Tie, unclamped: float) -> float:
    return tie.low if tie.at_bound < 0 else tie.high if tie.at_bound > 0 else unclamped


@kernel
def solve_half(w: World, island: Island, is_drift: bool) -> None:
    """Give the nodes half a tick's impulses, with the contacts' `pressed`, and count the work of the ties."""
    nodes, ticks, fall = w.scratch.nodes, island.ticks, scaled(w.model.gravity, 0.5 * island.h)
    give = 0.5 * island.h / ticks.penalty
    for attempt in range(MAX_TRIES):
        for i in range(island.first_node, island.end_node):
            node = nodes[i]
            for k in range(3):
                if attempt > 0:
                    node.velocity[k] = node.before[k]
                node.before[k] = node.velocity[k]
            node.step[0] = node.pressed[0] + node.mass[0] * fall.real
            node.step[1] = node.pressed[1] + node.mass[0] * fall.imag
            node.step[2] = node.pressed[2] - node.damper * node.velocity[2]
        for i in range(ticks.first_pivot, ticks.end_pivot):
            pivot = w.heap.pivots[i]
            push_pivot(
                w,
                pivot,
                scaled(
                    (pivot.closing if is_drift else scaled(pivot.force, give)) - pivot_rate(w, pivot), ticks.penalty
                ),
            )
        for i in range(ticks.first_tie, ticks.end_tie):
            tie = w.heap.ties[i]
            if not tie.is_far:
                tie.rate = tie_rate(tie, nodes[tie.a], nodes[tie.b])
                push_tie(w, tie, held_impulse(tie, impulse_at(tie, tie.rate, is_drift)))
        solve_step(w, island)
        for i in range(island.first_node, island.end_node):
            for k in range(3):
                nodes[i].velocity[k] += nodes[i].step[k]
        if take_ties(w, island, is_drift, attempt):
            break
    per_time = 2.0 / island.h
    for i in range(ticks.first_pivot, ticks.end_pivot if island.breakable or not is_drift else 0):
        pivot = w.heap.pivots[i]
        impulse = scaled(
            (pivot.closing if is_drift else scaled(pivot.force, give)) - pivot_rate(w, pivot), ticks.penalty
        )
        if is_drift:  # redundant joints strain against each other in a drift, so it tells no forces
            pivot.impulse = impulse
        else:
            pivot.impulse, pivot.force = pivot.impulse + impulse, scaled(impulse, per_time)
    w.io.effort += island.end_joint - island.first_constraint


@small
def take_ties(w: World, island: Island, is_drift: bool, attempt: int) -> bool:
    """Work out the ties' impulses, and count their work. False: the active set has been changed."""
    nodes, ticks, work, stopped, is_held = w.scratch.nodes, island.ticks, 0.0, 0.0, False
    for i in range(ticks.first_tie, ticks.end_tie):
        tie = w.heap.ties[i]
        if tie.is_far:
            continue
        rate = tie_rate(tie, nodes[tie.a], nodes[tie.b])
        unclamped = impulse_at(tie, rate, is_drift)
        impulse = held_impulse(tie, unclamped)
        if is_drift:
            tie.impulse = impulse
        else:
            tie.total, tie.force = tie.impulse + impulse, 2.0 * impulse / island.h
        if tie.law > Law.VELOCITY:
            damped = 0.5 * (impulse - tie.bias) * (tie.rate + rate) if tie.dissipates else 0.0
            work += damped + (tie.bias * (rate if is_drift else tie.rate) if tie.law == Law.FORCE else 0.0)
        elif tie.law != Law.EQUALITY:
            work, is_held = work + 0.5 * impulse * (tie.rate + rate), is_held or impulse != 0.0
            stopped += 0.5 * impulse * (tie.rate + rate) if tie.law == Law.UNILATERAL else 0.0
            if tie.law == Law.VELOCITY and tie.target != 0.0 and tie.at_bound == 0:
                w.heap.grains[w.scratch.members[island.first_member]].is_driven = True
            may_change = attempt < (MAX_TRIES - 1 if tie.at_bound else FREE_TRIES)
            if may_change and impulse != clamp(unclamped, tie.low, tie.high):
                tie.at_bound, island.factored = 0 if tie.at_bound else -1 if unclamped < tie.low else 1, False
    if island.factored:
        ticks.energy, ticks.stopped, ticks.is_held = (
            ticks.energy + work,
            ticks.stopped + stopped,
            ticks.is_held or is_held,
        )
    return island.factored
