"""One substep of the heap, in ticks. The contacts' Jacobians stay as they were at its start."""

import math

from atwood.kernel.collide.candidates import heap_margin
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.heaps.batches import colour_contacts, fill_task
from atwood.kernel.heaps.bounces import bounce
from atwood.kernel.heaps.clusters import link_contacts
from atwood.kernel.heaps.collecting import collect_task, sinking_task
from atwood.kernel.heaps.corrections import correct_positions
from atwood.kernel.heaps.coupling import (
    is_ticked,
    linear_of,
    open_coupled,
    put,
    step_half,
)
from atwood.kernel.heaps.energy_check import find_supports, note_energies
from atwood.kernel.heaps.forces import fluid_load, log_impacts
from atwood.kernel.heaps.iterations import drift_task, iterate, kick_task
from atwood.kernel.heaps.joints import close_ticks
from atwood.kernel.heaps.pace import SHALLOW, learn_pace, pace_of, plan_ticks
from atwood.kernel.heaps.projection import unnoticed
from atwood.kernel.heaps.records import AHEAD, BODY_BYTES, CACHED_BODIES, Grain
from atwood.kernel.heaps.sleep import count_settling, find_sleepers, is_stepped
from atwood.kernel.heaps.soft_contacts import renew_soft_contacts
from atwood.kernel.lanes import load_pair, prefetch, spread, store_pair
from atwood.kernel.limits import AT_REST, CRUSHING, FORESIGHT
from atwood.kernel.parallel import HEAVY, LIGHT, MEDIUM, parallel_for
from atwood.kernel.records import GROUND, NOTHING, Body, BodyType, Motion
from atwood.kernel.report import ask_for_span, fail, time_at
from atwood.kernel.vectors import Vec, clamp, dot, rotor_of, scaled, taxicab
from atwood.kernel.world import Status, TaskContext, World

STEADY_TICKS = 256  # a load that needs more may squeeze a body far from its Jacobians, so the macro step is cut
MOST_PIECES = 16  # that such a load or a tumbling body may cut a substep into
FORESEEN = 0.4  # of its tolerance: a body that could go further if its neighbour stopped has a contact with it
MOMENT = 1e-3  # of a macro step: the heap waits through less, as its mean forces would grow without bound


@kernel
def step_heap(w: World, span: float) -> int:
    """Advance the heap by `span` substeps. Returns a body for which it must all be done again, or NOTHING."""
    progress, movers, smallest = w.state.progress, len(w.model.movers), open_substep(w, span)
    if w.model.sleep_threshold > 0.0 and find_sleepers(w, span):
        return NOTHING
    w.scratch.all_asleep = False
    if span < MOMENT * min(progress.span, 1.0):
        return NOTHING
    if not colour_contacts(w):
        w.io.status = Status.FULL
        return NOTHING
    pace = pace_of(w, smallest)
    excess = max(
        parallel_for(w, tumbling_task, 0, movers, MEDIUM), progress.span * pace.usual * pace.stiffening / STEADY_TICKS
    )
    if w.io.status != Status.DONE or ask_for_span(w, min(excess, MOST_PIECES * progress.span)):
        return NOTHING
    take_ticks(w, span, plan_ticks(w, span, pace), False)
    if w.io.status != Status.DONE:
        return NOTHING
    is_too_deep = learn_pace(w, span, pace, finish_ticks(w))
    outside = parallel_for(w, store_task, 0, movers, MEDIUM)
    if outside >= len(w.state.bodies):
        fail(w, Status.DIVERGED, int(outside) - len(w.state.bodies), NOTHING)
    log_impacts(w, time_at(w, span))
    return int(max(outside, GROUND if is_too_deep else NOTHING))


@kernel
def open_substep(w: World, span: float) -> float:
    """Load the bodies, and find their contacts and clusters. Returns the size of the smallest that has a shape."""
    w.heap.duration, w.heap.batch_count, w.heap.checks = span * w.model.substep, 0, 0
    smallest = -parallel_for(w, load_task, 0, len(w.model.movers), MEDIUM)
    for i in range(len(w.model.immersions)):  # their formulas share one tape, and so one thread
        body = w.state.bodies[w.model.immersions[i].body]
        if body.immersion == i and body.type == BodyType.GRAIN:
            force, moment, mass, inertia = fluid_load(w, body, w.heap.duration)
            load_weight(w, body, w.heap.grains[w.model.immersions[i].body], force, moment, mass, inertia)
    renew_soft_contacts(w)
    link_contacts(w)
    return smallest


@kernel
def take_ticks(w: World, span: float, ticks: int, is_symmetric: bool) -> None:
    """Each tick starts from all that the last one gave a body, in two halves: before it moves, and after.

    One order of the colours alone would shear a pile, so every other substep takes them backwards. In a tick that
    `is_symmetric` the second sweep does, which converges more slowly.
    """
    islands, count, pairs = w.scratch.islands, w.scratch.island_count, w.model.movers[len(w.model.movers) - 1] // 2 + 1
    first, bounces = w.model.movers[0] // 2, parallel_for(w, fill_task, 0, w.heap.batch_count, HEAVY) > 0.0
    w.heap.columns = 0
    for i in range(w.heap.batch_count):
        for k in range(WIDTH if w.heap.batches[i].columns else 0):
            w.heap.columns += w.heap.batches[i].columns >> k & 1
    parallel_for(w, accelerate_task, 0, len(w.model.movers), LIGHT)
    for i in range(count):
        if is_ticked(w, islands[i]):
            open_coupled(w, islands[i])
    checks = min(max(ticks // 2, 1), WIDTH)
    for number in range(ticks):
        begin, middle, end = span * (number / ticks), span * ((number + 0.5) / ticks), span * ((number + 1) / ticks)
        w.heap.backwards = w.state.progress.substeps % 2 == 1
        if bounces:
            bounce(w)
        parallel_for(w, begin_task, first, pairs, LIGHT)
        iterate(w, drift_task)
        for i in range(count):
            if is_ticked(w, islands[i]):
                step_half(w, islands[i], True, begin, middle, end)
        if w.io.status != Status.DONE:
            break
        parallel_for(w, shift_task, first, pairs, LIGHT)
        w.heap.backwards ^= is_symmetric
        iterate(w, kick_task)
        for i in range(count):
            if is_ticked(w, islands[i]):
                step_half(w, islands[i], False, begin, middle, end)
        parallel_for(w, end_task, first, pairs, LIGHT)
        if (number + 1) * checks >= (w.heap.checks + 1) * ticks:
            note_energies(w)


@small
def finish_ticks(w: World) -> float:
    """Collect the forces, and correct the positions. Returns the deepest overlap over what is allowed."""
    sinking = parallel_for(w, collect_task, 0, w.heap.batch_count, HEAVY)
    find_supports(w)
    if correct_positions(w) and sinking > SHALLOW:
        sinking = parallel_for(w, sinking_task, 0, w.heap.batch_count, HEAVY)
    for i in range(w.scratch.island_count):
        if is_ticked(w, w.scratch.islands[i]) and w.scratch.islands[i].plain:
            close_ticks(w, w.scratch.islands[i])
    return sinking


@small
def mover_at(w: World, place: int, end: int) -> Body:
    if len(w.model.movers) > CACHED_BODIES:
        prefetch(w.state.bodies[w.model.movers[min(place + AHEAD, end - 1)]], BODY_BYTES)
    return w.state.bodies[w.model.movers[place]]


@small
def tolerance_of(w: World, body: Body, grain: Grain) -> float:
    """How far a body may go unforeseen, and neither pass through anything nor sink too deep."""
    return 0.4 * FORESIGHT * body.size if w.model.research or w.heap.load_ratio > CRUSHING else grain.min_extent


@kernel
def load_task(w: World, task: TaskContext) -> float:
    """Returns minus the size of the smallest body that has a shape."""
    smallest, duration = math.inf, w.heap.duration
    for i in range(task.first, task.end):
        body, index = mover_at(w, i, task.end), w.model.movers[i]
        grain, now, scratch = w.heap.grains[index], body.now, w.scratch.per_body[index]
        grain.position, grain.rotor, grain.travel = now.position, now.rotor, scaled(now.velocity, duration)
        grain.type, grain.unit, grain.margin = body.type, index, heap_margin(w, index)
        grain.is_new, grain.embedded = body.type >= BodyType.FREE and not body.state.seasoned, body.state.embedded
        grain.reach = max(taxicab(grain.travel) - FORESEEN * tolerance_of(w, body, grain), 0.0)
        grain.spread = grain.margin + duration * body.max_extent * abs(now.spin)
        grain.gain, grain.force, grain.moment, grain.colours, grain.overflow, grain.presses = 0.0, 0j, 0.0, 0, 0, 0.0
        grain.touches = grain.is_pushed = grain.is_driven = False
        # Adding zero makes -0 into 0, as the first iteration to write it back would.
        put(w.heap.speeds[index], now.velocity + 0j, now.spin + 0.0)
        put(w.heap.shifts[index], 0j, 0.0)
        smallest = min(smallest, body.size) if body.needs_ccd and body.state.heaped else smallest
        if body.type == BodyType.GRAIN:
            load_weight(w, body, grain, 0j, 0.0, 0.0, 0.0)
        elif body.type == BodyType.DRIVEN:
            grain.linear, grain.angular = body.acceleration, body.angular_acceleration
        else:
            grain.mass, grain.inertia = body.mass, body.inertia
            grain.inv_mass, grain.inv_inertia = 1.0 / body.mass, 1.0 / body.inertia if body.inertia > 0.0 else 0.0
            grain.linear, grain.angular, scratch.load, scratch.load_torque = 0j, 0.0, 0j, 0.0
            grain.unit = w.scratch.members[w.scratch.islands[scratch.island].first_member]
    return -smallest


@small
def load_weight(w: World, body: Body, grain: Grain, force: Vec, moment: float, mass: float, inertia: float) -> None:
    """With any force and moment besides, and any mass and inertia that its fluids add."""
    grain.mass, grain.inertia, now = body.mass + mass, body.inertia + inertia, body.now
    inv_mass, inv_inertia = 1.0 / grain.mass, 1.0 / grain.inertia
    grain.inv_mass, grain.inv_inertia = inv_mass, inv_inertia
    grain.linear, grain.angular = scaled(force + scaled(w.model.gravity, body.mass), inv_mass), moment * inv_inertia
    square = grain.mass * dot(now.velocity, now.velocity) + grain.inertia * now.spin * now.spin
    grain.first_energy = 0.5 * square + unnoticed(w, grain.mass, square)


@kernel
def tumbling_task(w: World, task: TaskContext) -> float:
    """How many times too long the macro step is for a body whose corners swing away from its contacts' Jacobians."""
    most, duration = 0.0, w.state.progress.span * w.model.substep
    for i in range(task.first, task.end):
        turn, grain = duration * w.heap.speeds[w.model.movers[i]].turn, w.heap.grains[w.model.movers[i]]
        if turn * turn > 0.01 and grain.colours != 0:
            body = w.state.bodies[w.model.movers[i]]
            most = max(most, 0.5 * turn * turn * body.max_extent / tolerance_of(w, body, grain))
    return math.sqrt(most)


@kernel
def accelerate_task(w: World, task: TaskContext) -> float:
    """Start the increments from the loads and the contacts' last forces."""
    for i in range(task.first, task.end):
        grain = w.heap.grains[w.model.movers[i]]
        linear, angular = grain.linear, grain.angular
        if grain.type == BodyType.GRAIN and grain.mass > 0.0:
            linear, angular = linear + scaled(grain.force, 1.0 / grain.mass), angular + grain.moment / grain.inertia
        put(w.heap.increments[w.model.movers[i]], scaled(linear, w.heap.tick) + 0j, w.heap.tick * angular + 0.0)
    return 0.0


@kernel
def begin_task(w: World, task: TaskContext) -> float:
    """Add the first half of the increments."""
    heap = w.heap
    for i in range(task.first, task.end):
        store_pair(heap.first_speeds, i, load_pair(heap.speeds, i))
        store_pair(heap.speeds, i, load_pair(heap.first_speeds, i) + spread(0.5) * load_pair(heap.increments, i))
    return 0.0


@kernel
def shift_task(w: World, task: TaskContext) -> float:
    """Move the bodies, and add the second half."""
    heap, tick = w.heap, spread(w.heap.tick)
    for i in range(task.first, task.end):
        speeds = load_pair(heap.speeds, i)
        store_pair(heap.shifts, i, load_pair(heap.shifts, i) + tick * speeds)
        store_pair(heap.speeds, i, speeds + spread(0.5) * load_pair(heap.increments, i))
    return 0.0


@kernel
def end_task(w: World, task: TaskContext) -> float:
    """Learn the next tick's increments."""
    for i in range(task.first, task.end):
        store_pair(w.heap.increments, i, load_pair(w.heap.speeds, i) - load_pair(w.heap.first_speeds, i))
    return 0.0


@kernel
def store_task(w: World, task: TaskContext) -> float:
    """Returns a body that has outrun its margin, or NOTHING; or one that has diverged, plus the number of bodies."""
    news = NOTHING
    for i in range(task.first, task.end):
        body, index = mover_at(w, i, task.end), w.model.movers[i]
        grain = w.heap.grains[index]
        if grain.mass > 0.0 and is_stepped(w, index):
            stray = move_grain(w, body, index) if body.type == BodyType.GRAIN else stray_of(w, index)
            if w.model.sleep_threshold > 0.0:
                count_settling(w, body, grain)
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
def move_grain(w: World, body: Body, index: int) -> float:
    """Returns how far it has strayed. One that touches nothing follows its parabola, with all of its digits."""
    grain, speed, moved = w.heap.grains[index], w.heap.speeds[index], w.heap.shifts[index]
    now, time = body.now, w.heap.duration
    shift, turn, velocity, spin = linear_of(moved), moved.turn, linear_of(speed), speed.turn
    if grain.colours == 0:
        velocity, spin = now.velocity + scaled(grain.linear, time), now.spin + time * grain.angular
        shift, turn = scaled(now.velocity + velocity, 0.5 * time), 0.5 * time * (now.spin + spin)
    elif max(taxicab(velocity) + body.size * abs(spin), taxicab(now.velocity)) < AT_REST * body.size:
        shift, turn, velocity, spin = 0j, 0.0, 0j, 0.0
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
