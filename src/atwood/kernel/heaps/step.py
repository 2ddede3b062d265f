"""One substep of the heap, in ticks. The contacts' Jacobians stay as they were at its start.

A contact is a spring that is as stiff as a tick allows, so its overlap falls as the square of the ticks. Their number
follows the deepest overlap, within a budget of work.
"""

import math

from atwood.kernel.collide.candidates import heap_margin
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.batches import collect_task, colour_contacts, fill_task
from atwood.kernel.heaps.bounces import bounce
from atwood.kernel.heaps.coupling import (
    is_ticked,
    linear_of,
    mark_coupled,
    open_coupled,
    put,
    settling_work,
    step_half,
)
from atwood.kernel.heaps.forces import fluid_load, log_impacts
from atwood.kernel.heaps.iterations import iterate, relax_task, solve_task, warm_start_task
from atwood.kernel.heaps.joints import close_ticks, ticks_wanted
from atwood.kernel.heaps.rebound import stop_rebounds
from atwood.kernel.heaps.records import AHEAD, BODY_BYTES, Grain
from atwood.kernel.heaps.sleep import find_sleepers, is_stepped
from atwood.kernel.heaps.soft_contacts import renew_soft_contacts
from atwood.kernel.lanes import load_pair, prefetch, spread, store_pair
from atwood.kernel.limits import CRUSHING, FORESIGHT, MAX_TICKS, MIN_TICKS, OVERLAP, SETTLED, TICK_FALL, TICK_WORK
from atwood.kernel.parallel import HEAVY, LIGHT, MEDIUM, parallel_for
from atwood.kernel.records import GROUND, NOTHING, Body, BodyType, Motion
from atwood.kernel.report import ask_for_span, fail, time_at
from atwood.kernel.sleep import count_rest
from atwood.kernel.vectors import Vec, clamp, dot, length, rotor_of, scaled, taxicab
from atwood.kernel.world import Status, TaskContext, World

DAMPING = 8.0  # of a contact's spring, in times critical, before any stiffening
RELAXATION = 1.4  # ticks, over the root of the load ratio: about a radian of the load's vibration
DEEPEST = 0.2  # of the size: the overlap of an impact that no ticks can afford to stop sooner
# The most stiffening that a substep takes back. Were it to follow a load's vibration, it would keep that going.
RESEARCH_SOFTENING, SANDBOX_SOFTENING = 0.01, 0.15
DEEP, SHALLOW, AIM = 0.8, 0.4, 0.6  # of the overlap that is allowed: ticks change outside the first two
MOST_PIECES = 16  # that a tumbling body may cut a substep into
PLAIN_COST, EXACT_COST = 10, 200  # of a constraint in a tick, in contacts
MOMENT = 1e-3  # of a macro step: the heap waits through less, as its mean forces would grow without bound


@kernel
def step_heap(w: World, span: float) -> int:
    """Advance the heap by `span` substeps. Returns a body for which it must all be done again, or NOTHING."""
    heap, movers = w.heap, len(w.model.movers)
    heap.duration = span * w.model.substep
    smallest = -parallel_for(w, load_task, 0, movers, MEDIUM)
    for i in range(len(w.model.immersions)):  # their formulas share one tape, and so one thread
        body = w.state.bodies[w.model.immersions[i].body]
        if body.immersion == i and body.type == BodyType.GRAIN:
            force, moment, mass, inertia = fluid_load(w, body, heap.duration)
            load_weight(w, body, heap.grains[w.model.immersions[i].body], force, moment, mass, inertia)
    renew_soft_contacts(w)
    mark_coupled(w)
    if w.model.sleep_threshold > 0.0 and find_sleepers(w, span):
        return NOTHING
    w.scratch.all_asleep = False
    if span < MOMENT * min(w.state.progress.span, 1.0):
        return NOTHING
    if not colour_contacts(w):
        w.io.status = Status.FULL
    if w.io.status != Status.DONE or ask_for_span(
        w, min(parallel_for(w, tumbling_task, 0, movers, MEDIUM), MOST_PIECES * w.state.progress.span)
    ):
        return NOTHING
    needed = w.model.substep * math.sqrt(length(w.model.gravity) / (TICK_FALL * smallest))
    usual = math.ceil(clamp(needed, 2 if w.model.research else MIN_TICKS, MAX_TICKS))
    most = max(TICK_WORK * (10.0 if w.model.research else 1.0) / (usual * tick_cost(w)), 1.0)
    # Past what ticks can afford, stiffening takes away the plasticity.
    relaxation = max(RELAXATION * math.sqrt(heap.load_ratio), 8.0 * DAMPING)
    stiffest = most * max(2.0 * DAMPING * most / relaxation, 1.0)
    stiffening = clamp(max(w.state.progress.stiffening, heap.min_stiffening), 1.0, stiffest)
    afforded = min(stiffening, most)
    take_ticks(w, span, plan_ticks(w, span, math.floor(usual * afforded), afforded, relaxation * stiffening / afforded))
    if w.io.status != Status.DONE:
        return NOTHING
    sinking = parallel_for(w, collect_task, 0, heap.batch_count, HEAVY)
    # An impact had better sink than spring back.
    if sinking > 1.0 and stiffening >= most and heap.load_ratio > CRUSHING:
        sinking = max(sinking * OVERLAP / DEEPEST, AIM)
    least = 1.0 - min(span, 1.0) * (RESEARCH_SOFTENING if w.model.research else SANDBOX_SOFTENING)
    change = 1.0 if SHALLOW <= sinking <= DEEP else clamp(math.sqrt(sinking / AIM), least, 4.0)
    w.state.progress.stiffening = clamp(stiffening * change, 1.0, stiffest)
    outside = parallel_for(w, store_task, 0, movers, MEDIUM)
    if outside >= len(w.state.bodies):
        fail(w, Status.DIVERGED, int(outside) - len(w.state.bodies), NOTHING)
    stop_rebounds(w)
    log_impacts(w, time_at(w, span))
    if sinking > 1.0 and 2.0 * stiffening < most:
        heap.min_stiffening = stiffening * max(change, 2.0)
        return max(int(outside), GROUND)
    return int(max(outside, NOTHING))


@small
def tick_cost(w: World) -> int:
    cost = 32 + 8 * w.heap.batch_count + len(w.model.movers) // 4
    for i in range(w.scratch.island_count):
        island = w.scratch.islands[i]
        constraints = 1 + island.end_constraint - island.first_constraint if is_ticked(w, island) else 0
        cost += constraints * (PLAIN_COST if island.plain else EXACT_COST)
    return cost


@small
def plan_ticks(w: World, span: float, rate: int, stiffening: float, relaxation: float) -> int:
    """Set the tick's length, and the springs: their angular frequency is `rate` in a substep. Returns the count.

    An overlap is pushed out over a time that no stiffening shortens. But a contact forgets its impulse within at most
    `relaxation` ticks, as in plasticity: a heavy body would otherwise spring back off light ones.
    """
    wanted = float(rate)
    for i in range(w.scratch.island_count):
        if is_ticked(w, w.scratch.islands[i]) and w.scratch.islands[i].plain:
            wanted = max(wanted, 0.5 * ticks_wanted(w, w.scratch.islands[i]))
    ticks = math.ceil(span * wanted - 1e-9) if span * wanted > 1.0 else 1
    phase, w.heap.tick = span * rate / ticks, w.heap.duration / ticks
    resistance = 2.0 * DAMPING * stiffening + phase
    w.heap.bias_rate, w.heap.leak = phase / resistance, 1.0 / (1.0 + phase * min(resistance, relaxation + phase))
    w.io.effort += ticks * tick_cost(w)
    return ticks


@kernel
def take_ticks(w: World, span: float, ticks: int) -> None:
    """Each tick starts from all that the last one gave a body, in two halves: before it moves, and after."""
    islands, count, pairs = w.scratch.islands, w.scratch.island_count, len(w.model.movers) // 2 + 1
    bounces = parallel_for(w, fill_task, 0, w.heap.batch_count, HEAVY) > 0.0
    w.heap.columns = 0
    for i in range(w.heap.batch_count):
        for k in range(WIDTH if w.heap.batches[i].columns else 0):
            w.heap.columns += w.heap.batches[i].columns >> k & 1
    parallel_for(w, accelerate_task, 0, len(w.model.movers), LIGHT)
    iterate(w, warm_start_task)
    for i in range(count):
        if is_ticked(w, islands[i]):
            open_coupled(w, islands[i])
    for number in range(ticks):
        begin, middle, end = span * (number / ticks), span * ((number + 0.5) / ticks), span * ((number + 1) / ticks)
        if bounces:
            bounce(w)
        parallel_for(w, begin_task, 0, pairs, LIGHT)
        iterate(w, solve_task)
        for i in range(count):
            if is_ticked(w, islands[i]):
                step_half(w, islands[i], True, begin, middle, end)
        if w.io.status != Status.DONE:
            break
        parallel_for(w, shift_task, 0, pairs, LIGHT)
        iterate(w, relax_task)
        for i in range(count):
            if is_ticked(w, islands[i]):
                step_half(w, islands[i], False, begin, middle, end)
        parallel_for(w, end_task, 0, pairs, LIGHT)
    for i in range(count):
        if is_ticked(w, islands[i]) and islands[i].plain:
            close_ticks(w, islands[i])


@small
def mover_at(w: World, place: int, end: int) -> Body:
    prefetch(w.state.bodies[w.model.movers[min(place + AHEAD, end - 1)]], BODY_BYTES)
    return w.state.bodies[w.model.movers[place]]


@small
def tolerance_of(w: World, body: Body, grain: Grain) -> float:
    """How far a body may go unforeseen, and neither pass through anything nor sink too deep."""
    return 0.4 * FORESIGHT * body.size if w.model.research else grain.min_extent


@kernel
def load_task(w: World, task: TaskContext) -> float:
    """Returns minus the size of the smallest body that has a shape."""
    smallest = math.inf
    for i in range(task.first, task.end):
        body, index = mover_at(w, i, task.end), w.model.movers[i]
        grain, now, scratch = w.heap.grains[index], body.now, w.scratch.per_body[index]
        grain.position, grain.rotor, grain.colours, grain.overflow, grain.presses = now.position, now.rotor, 0, 0, 0
        grain.margin, grain.is_new = heap_margin(w, index), body.type >= BodyType.FREE and not body.state.seasoned
        grain.embedded = body.state.embedded
        grain.work, grain.reach = 0.0, max(w.heap.duration * taxicab(now.velocity) - tolerance_of(w, body, grain), 0.0)
        # Adding zero makes -0 into 0, as the first iteration to write it back would.
        put(w.heap.speeds[i + 1], now.velocity + 0j, now.spin + 0.0)
        put(w.heap.shifts[i + 1], 0j, 0.0)
        smallest = min(smallest, body.size) if body.needs_ccd and body.state.heaped else smallest
        if body.type == BodyType.GRAIN:
            load_weight(w, body, grain, 0j, 0.0, 0.0, 0.0)
        elif body.type == BodyType.DRIVEN:
            grain.linear, grain.angular = body.acceleration, body.angular_acceleration
        else:
            grain.inv_mass, grain.inv_inertia = 1.0 / body.mass, 1.0 / body.inertia if body.inertia > 0.0 else 0.0
            grain.linear, grain.angular, scratch.load, scratch.load_torque = 0j, 0.0, 0j, 0.0
    return -smallest


@small
def load_weight(w: World, body: Body, grain: Grain, force: Vec, moment: float, mass: float, inertia: float) -> None:
    """With any force and moment besides, and any mass and inertia that its fluids add."""
    grain.inv_mass, grain.inv_inertia = 1.0 / (body.mass + mass), 1.0 / (body.inertia + inertia)
    grain.linear = scaled(force + scaled(w.model.gravity, body.mass), grain.inv_mass)
    grain.angular = moment * grain.inv_inertia


@kernel
def tumbling_task(w: World, task: TaskContext) -> float:
    """How many times too long the macro step is for a body whose corners swing away from its contacts' Jacobians."""
    most, duration = 0.0, w.state.progress.span * w.model.substep
    for i in range(task.first, task.end):
        turn, grain = duration * w.heap.speeds[i + 1].turn, w.heap.grains[w.model.movers[i]]
        if turn * turn > 0.01 and grain.colours != 0:
            body = w.state.bodies[w.model.movers[i]]
            most = max(most, 0.5 * turn * turn * body.max_extent / tolerance_of(w, body, grain))
    return math.sqrt(most)


@kernel
def accelerate_task(w: World, task: TaskContext) -> float:
    """Start the gains from the loads."""
    for i in range(task.first, task.end):
        grain = w.heap.grains[w.model.movers[i]]
        put(w.heap.gains[i + 1], scaled(grain.linear, w.heap.tick) + 0j, w.heap.tick * grain.angular + 0.0)
    return 0.0


@kernel
def begin_task(w: World, task: TaskContext) -> float:
    """Add the first half of the gains."""
    heap = w.heap
    for i in range(task.first, task.end):
        store_pair(heap.marks, i, load_pair(heap.speeds, i))
        store_pair(heap.speeds, i, load_pair(heap.marks, i) + spread(0.5) * load_pair(heap.gains, i))
    return 0.0


@kernel
def shift_task(w: World, task: TaskContext) -> float:
    """Move the bodies, and add the second half."""
    heap, tick = w.heap, spread(w.heap.tick)
    for i in range(task.first, task.end):
        speeds = load_pair(heap.speeds, i)
        store_pair(heap.shifts, i, load_pair(heap.shifts, i) + tick * speeds)
        store_pair(heap.speeds, i, speeds + spread(0.5) * load_pair(heap.gains, i))
    return 0.0


@kernel
def end_task(w: World, task: TaskContext) -> float:
    """Learn the next tick's gains."""
    for i in range(task.first, task.end):
        store_pair(w.heap.gains, i, load_pair(w.heap.speeds, i) - load_pair(w.heap.marks, i))
    return 0.0


@kernel
def store_task(w: World, task: TaskContext) -> float:
    """Returns a body that has outrun its margin, or NOTHING; or one that has diverged, plus the number of bodies."""
    news = NOTHING
    for i in range(task.first, task.end):
        body, index = mover_at(w, i, task.end), w.model.movers[i]
        grain = w.heap.grains[index]
        if grain.inv_mass > 0.0 and is_stepped(w, index):
            stray = move_grain(w, body, grain) if body.type == BodyType.GRAIN else stray_of(w, index)
            if w.model.sleep_threshold > 0.0:
                count_rest(body, w.heap.duration, SETTLED if grain.colours != 0 else w.model.sleep_threshold)
            is_finite = math.isfinite(taxicab(body.now.position) + taxicab(body.now.velocity))
            news = max(news, finish_body(w, index, stray) if is_finite else index + len(w.state.bodies))
    return news


@small
def finish_body(w: World, index: int, stray: float) -> int:
    """After its macro step in the heap. Returns the body if it has outrun its margin, or NOTHING."""
    body, grain = w.state.bodies[index], w.heap.grains[index]
    body.state.seasoned, body.state.stay = True, max(body.state.stay - w.heap.duration, 0.0)
    if not (body.needs_ccd and stray > grain.margin + tolerance_of(w, body, grain)):
        return NOTHING
    w.scratch.per_body[index].min_margin = 1.5 * stray
    return index


@small
def move_grain(w: World, body: Body, grain: Grain) -> float:
    """Returns how far it has strayed. One that touches nothing follows its parabola, with all of its digits."""
    now, time, speed, moved = body.now, w.heap.duration, w.heap.speeds[grain.slot], w.heap.shifts[grain.slot]
    shift, turn, velocity, spin = linear_of(moved), moved.turn, linear_of(speed), speed.turn
    if grain.colours == 0:
        velocity, spin = now.velocity + scaled(grain.linear, time), now.spin + time * grain.angular
        shift, turn = scaled(now.velocity + velocity, 0.5 * time), 0.5 * time * (now.spin + spin)
    else:
        gained = (dot(velocity, velocity) - dot(now.velocity, now.velocity)) / 2.0 - dot(grain.linear, shift)
        turned = (spin * spin - now.spin * now.spin) / 2.0 - grain.angular * turn
        settling = settling_work(w) + 1e-6 * dot(velocity, velocity)
        grain.work = body.mass * (gained - settling) + body.inertia * turned
    rotor, stray = now.rotor * rotor_of(turn), stray_from(w, body, now, shift, turn)
    now.position, now.angle, now.velocity, now.spin = now.position + shift, now.angle + turn, velocity, spin
    now.rotor = scaled(rotor, 1.5 - 0.5 * dot(rotor, rotor))
    return stray


@small
def stray_of(w: World, index: int) -> float:
    body, start = w.state.bodies[index], w.saved.bodies[index].now
    return stray_from(w, body, start, body.now.position - start.position, body.now.angle - start.angle)


@small
def stray_from(w: World, body: Body, start: Motion, shift: Vec, turn: float) -> float:
    """How far a move takes a body out of the box that its velocity at the start would have swept."""
    ahead = scaled(start.velocity, 0.5 * w.heap.duration)
    x, y = abs(shift.real - ahead.real) - abs(ahead.real), abs(shift.imag - ahead.imag) - abs(ahead.imag)
    return max(x, y, 0.0) + body.max_extent * clamp(abs(turn) - w.heap.duration * abs(start.spin), 0.0, 1.0)
