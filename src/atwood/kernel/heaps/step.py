"""One substep of all the grains, in a few ticks. Their contacts' Jacobians stay as they were at its start."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.heaps.batches import collect_task, colour_contacts
from atwood.kernel.heaps.bounces import bounce, count_task
from atwood.kernel.heaps.forces import couple_jointed, fluid_load
from atwood.kernel.heaps.iterations import iterate, relax_task, solve_task, warm_start_task
from atwood.kernel.heaps.records import AHEAD, BODY_BYTES
from atwood.kernel.heaps.soft_contacts import renew_soft_contacts
from atwood.kernel.lanes import prefetch
from atwood.kernel.limits import MAX_TICKS, MIN_TICKS, SETTLED, SLEEP_TIME, TICK_FALL
from atwood.kernel.parallel import HEAVY, LIGHT, MEDIUM, parallel_for
from atwood.kernel.rattle import speed_of
from atwood.kernel.records import NOTHING, Body, BodyType
from atwood.kernel.report import fail
from atwood.kernel.vectors import Vec, clamp, dot, length, rotor_of, scaled, taxicab
from atwood.kernel.world import Status, TaskContext, World

JOINTED = -1.0


@kernel
def step_heap(w: World, span: float) -> None:
    """Advance the grains by `span` substeps, by Box2D's soft step: warm start, biased solve, move, and relax."""
    if w.model.sleep_threshold > 0.0 and sleeps_on(w):
        return
    w.scratch.all_asleep, w.heap.duration, bodies = False, span * w.model.substep, len(w.state.bodies)
    ticks = ticks_for(w, w.heap.duration, -parallel_for(w, load_task, 0, bodies, MEDIUM))
    for i in range(len(w.model.immersions)):  # their formulas share one tape, and so one thread
        body = w.state.bodies[w.model.immersions[i].body]
        if body.immersion == i and body.type == BodyType.GRAIN:
            force, moment, mass, inertia = fluid_load(w, body, w.heap.duration)
            load_weight(w, w.model.immersions[i].body, force, moment, mass, inertia)
    w.heap.tick = w.heap.duration / ticks
    renew_soft_contacts(w)
    bounces = colour_contacts(w)
    for number in range(ticks):
        if number == 0:
            parallel_for(w, accelerate_task, 0, bodies, LIGHT)
            iterate(w, warm_start_task)
        else:
            parallel_for(w, carry_task, 0, bodies, LIGHT)
        iterate(w, solve_task)
        parallel_for(w, shift_task, 0, bodies, LIGHT)
        iterate(w, relax_task)
        if bounces:
            parallel_for(w, count_task, 0, w.heap.batch_count, HEAVY)
    if bounces:
        bounce(w)
    parallel_for(w, collect_task, 0, w.heap.batch_count, HEAVY)
    news = parallel_for(w, store_task, 0, bodies, MEDIUM)
    if news == JOINTED:
        couple_jointed(w)
    elif news > JOINTED:
        fail(w, Status.DIVERGED, int(news), NOTHING)
    w.io.effort += 10 * w.state.progress.soft_contacts


@small
def body_at(w: World, index: int, end: int) -> Body:
    prefetch(w.state.bodies[min(index + AHEAD, end - 1)], BODY_BYTES)
    return w.state.bodies[index]


@small
def ticks_for(w: World, duration: float, smallest: float) -> int:
    needed = duration * math.sqrt(length(w.model.gravity) / (TICK_FALL * smallest))
    return math.ceil(clamp(needed, 2 if w.model.research else MIN_TICKS, MAX_TICKS))


@kernel
def load_task(w: World, task: TaskContext) -> float:
    """Returns minus the size of the smallest grain."""
    smallest = math.inf
    for i in range(task.first, task.end):
        body = body_at(w, i, task.end)
        grain, speed, moved = w.heap.grains[i], w.heap.speeds[i], w.heap.shifts[i]
        grain.position, grain.rotor, grain.colours, grain.overflow = body.now.position, body.now.rotor, 0, 0
        # Adding zero makes -0 into 0, as the first iteration to write it back would.
        speed.x, speed.y, speed.turn = body.now.velocity.real + 0.0, body.now.velocity.imag + 0.0, body.now.spin + 0.0
        moved.x = moved.y = moved.turn = 0.0
        if body.type == BodyType.GRAIN:
            smallest = min(smallest, body.size)
            load_weight(w, i, 0j, 0.0, 0.0, 0.0)
        else:
            load_other(w, i, body)
    return -smallest


@small
def load_weight(w: World, index: int, force: Vec, moment: float, added_mass: float, added_inertia: float) -> None:
    body, grain, gain = w.state.bodies[index], w.heap.grains[index], w.heap.gains[index]
    grain.inv_mass, grain.inv_inertia = 1.0 / (body.mass + added_mass), 1.0 / (body.inertia + added_inertia)
    linear = scaled(force + scaled(w.model.gravity, body.mass), grain.inv_mass)
    gain.x, gain.y, gain.turn = linear.real, linear.imag, moment * grain.inv_inertia


@small
def load_other(w: World, index: int, body: Body) -> None:
    """The rest of what acts on a jointed body is taken to be as in the last substep, if the heap pressed on it then."""
    grain, gain, linear, angular = w.heap.grains[index], w.heap.gains[index], 0j, 0.0
    grain.inv_mass = grain.inv_inertia = 0.0
    if body.type == BodyType.DRIVEN:
        linear, angular = body.acceleration, body.angular_acceleration
    elif body.type == BodyType.FREE and not body.massless:
        grain.inv_mass, grain.inv_inertia = 1.0 / body.mass, 1.0 / body.inertia if body.inertia > 0.0 else 0.0
        state, now, per_time = body.state, body.now, 1.0 / (w.state.progress.span * w.model.substep)
        if state.coupling_force != 0j:
            linear = scaled(now.velocity - state.last_velocity, per_time) - scaled(state.coupling_force, grain.inv_mass)
            angular = (now.spin - state.last_spin) * per_time - state.coupling_torque * grain.inv_inertia
        state.last_velocity, state.last_spin = now.velocity, now.spin
    gain.x, gain.y, gain.turn = linear.real, linear.imag, angular


@kernel
def accelerate_task(w: World, task: TaskContext) -> float:
    """The first tick adds the loads. From then on `gains` holds the speeds that the last tick began with."""
    for i in range(task.first, task.end):
        speed, gain = w.heap.speeds[i], w.heap.gains[i]
        x, y, turn = speed.x, speed.y, speed.turn
        speed.x, speed.y, speed.turn = (
            x + w.heap.tick * gain.x,
            y + w.heap.tick * gain.y,
            turn + w.heap.tick * gain.turn,
        )
        gain.x, gain.y, gain.turn = x, y, turn
    return 0.0


@kernel
def carry_task(w: World, task: TaskContext) -> float:
    """Each later tick adds all that the last did, which spares it a warming iteration."""
    for i in range(task.first, task.end):
        speed, gain = w.heap.speeds[i], w.heap.gains[i]
        x, y, turn = speed.x, speed.y, speed.turn
        speed.x, speed.y, speed.turn = 2.0 * x - gain.x, 2.0 * y - gain.y, 2.0 * turn - gain.turn
        gain.x, gain.y, gain.turn = x, y, turn
    return 0.0


@kernel
def shift_task(w: World, task: TaskContext) -> float:
    """Integrate the positions over one tick."""
    for i in range(task.first, task.end):
        speed, moved = w.heap.speeds[i], w.heap.shifts[i]
        moved.x += w.heap.tick * speed.x
        moved.y += w.heap.tick * speed.y
        moved.turn += w.heap.tick * speed.turn
    return 0.0


@kernel
def store_task(w: World, task: TaskContext) -> float:
    """Returns a grain that has diverged, or else GUESTS if there may be any."""
    news = -math.inf
    for i in range(task.first, task.end):
        body = body_at(w, i, task.end)
        if body.type == BodyType.GRAIN and not math.isfinite(store_grain(w, i, body)):
            news = i
        elif body.type == BodyType.FREE:
            body.state.coupling_force, body.state.coupling_torque, news = 0j, 0.0, max(news, JOINTED)
    return news


@small
def store_grain(w: World, index: int, body: Body) -> float:
    """Returns its pace."""
    now, speed, moved = body.now, w.heap.speeds[index], w.heap.shifts[index]
    now.position, now.angle = now.position + complex(moved.x, moved.y), now.angle + moved.turn
    rotor = now.rotor * rotor_of(moved.turn)
    now.rotor = scaled(rotor, 1.5 - 0.5 * dot(rotor, rotor))
    now.velocity, now.spin = complex(speed.x, speed.y), speed.turn
    pace = taxicab(now.velocity) + body.size * abs(now.spin)
    body.state.sleep_time, body.state.asleep = (
        body.state.sleep_time + w.heap.duration if pace < SETTLED * body.size else 0.0,
        False,
    )
    return pace


@kernel
def sleeps_on(w: World) -> bool:
    """The grains sleep all together, while they are at rest and so is all that is near them."""
    if w.state.progress.grains != w.saved.progress.grains:  # the contacts of those that have left must go
        return False
    for i in range(len(w.state.bodies)):
        if w.state.bodies[i].type == BodyType.GRAIN and w.state.bodies[i].state.sleep_time < SLEEP_TIME:
            return False
    for i in range(w.scratch.candidate_count):
        pair = w.scratch.candidates[i]
        if (
            pair.near
            and pair.heaped
            and (is_awake(w, w.model.shapes[pair.a].body) or is_awake(w, w.model.shapes[pair.b].body))
        ):
            return False
    for i in range(len(w.state.bodies)):
        body = w.state.bodies[i]
        if body.type == BodyType.GRAIN and not body.state.asleep:
            body.now.velocity, body.now.spin, body.state.asleep, w.scratch.all_asleep = 0j, 0.0, True, False
    return True


@small
def is_awake(w: World, index: int) -> bool:
    body = w.state.bodies[index]
    least = w.model.sleep_threshold * body.size if body.type == BodyType.FREE else 0.0
    return body.type != BodyType.GRAIN and speed_of(body, body.now) > least
