"""Where bodies are within an interval."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import Body, Driver, Motion
from atwood.kernel.scratch import Island
from atwood.kernel.tape import evaluate
from atwood.kernel.vectors import dot, rotor_of, scaled
from atwood.kernel.world import World, member


@small
def move(body: Body, span: float, velocity: complex, spin: float) -> None:
    """Pose a body where a constant velocity takes it from its start."""
    body.now.position = body.start.position + scaled(velocity, span)
    body.now.angle = body.start.angle + span * spin
    rotor = body.start.rotor * rotor_of(span * spin)
    # One Newton step keeps the rotor's length at 1; a body that does not turn keeps its very bits.
    body.now.rotor = scaled(rotor, 1.5 - 0.5 * dot(rotor, rotor)) if span * spin != 0.0 else rotor


@small
def place(body: Body, span: float) -> None:
    """Put a body at the start (span 0) or the end of its interval, with its mean velocity."""
    move(body, span, body.mean_velocity, body.mean_spin)
    body.now.velocity, body.now.spin = body.mean_velocity, body.mean_spin


@kernel
def follow(body: Body, h: float, fraction: float) -> None:
    """Put a body a share of the way along its parabola, which is its true path under a constant force."""
    gain, spin_gain = body.mean_velocity - body.start.velocity, body.mean_spin - body.start.spin
    move(body, fraction * h, body.start.velocity + scaled(gain, fraction), body.start.spin + fraction * spin_gain)
    body.now.velocity = body.start.velocity + scaled(gain, 2.0 * fraction)
    body.now.spin = body.start.spin + 2.0 * fraction * spin_gain


@small
def interpolate(body: Body, end: Motion, h: float, fraction: float) -> None:
    """Put a body a share of the way along the cubic that has its velocities at both ends."""
    start = body.start
    bend, spin_bend = (
        start.velocity + end.velocity - scaled(body.mean_velocity, 2.0),
        start.spin + end.spin - 2.0 * body.mean_spin,
    )
    gain, spin_gain = body.mean_velocity - start.velocity - bend, body.mean_spin - start.spin - spin_bend
    velocity = start.velocity + scaled(gain + scaled(bend, fraction), fraction)
    move(body, fraction * h, velocity, start.spin + fraction * (spin_gain + fraction * spin_bend))
    body.now.velocity = start.velocity + scaled(gain + scaled(bend, 1.5 * fraction), 2.0 * fraction)
    body.now.spin = start.spin + 2.0 * fraction * (spin_gain + 1.5 * fraction * spin_bend)


@kernel
def place_island(w: World, island: Island, span: float) -> None:
    """Pose all of an island at the start (span 0) or the end of its step, with the mean velocities."""
    w.scratch.time = island.end_time if span > 0.0 else island.time
    for i in range(island.first_member, island.end_member):
        place(member(w, i), span)


@kernel
def drive(w: World, driver: Driver) -> None:
    """Give a driven body the motion that its formulas have at the world's time."""
    body, x, y, angle = w.state.bodies[driver.body], driver.formula, driver.formula + 3, driver.formula + 6
    body.now.position = complex(evaluate(w, x), evaluate(w, y))
    body.now.velocity = complex(evaluate(w, x + 1), evaluate(w, y + 1))
    body.acceleration = complex(evaluate(w, x + 2), evaluate(w, y + 2))
    body.now.angle = evaluate(w, angle)
    body.now.spin = evaluate(w, angle + 1)
    body.angular_acceleration = evaluate(w, angle + 2)
    body.now.rotor = rotor_of(body.now.angle)


@small
def first_driven(island: Island) -> int:
    return island.first_member + island.end_node - island.first_node


@small
def drive_island(w: World, island: Island, time: float) -> None:
    """Set the world's time, and give the island's driven bodies their motion at it."""
    w.scratch.time = time
    for i in range(first_driven(island), island.end_member):
        drive(w, w.model.drivers[member(w, i).driver])


@kernel
def drive_all(w: World, time: float) -> None:
    w.scratch.time = time
    for i in range(len(w.model.drivers)):
        drive(w, w.model.drivers[i])
