"""The liquid that a hollow carries once its rim has left the pool.

Its surface is flat, and what would stand above the rim spills and is lost. As the surface tilts by dθ, the liquid's
centre moves along it by R·dθ, where R is the surface's second moment over the liquid's area. So the liquid is a mass m
on a curved track, along which it flows at the speed q. It rests where its surface is level in the gravity that it
feels. So a bucket pours when it is tipped, and stays full when it is whirled.

Only a share σ of the liquid sloshes, like a pendulum. With a the acceleration of the hollow at the centre,
and t along the surface,

    q' = σ t·(g - a) - γ q,    and the energy is  m |v + q t|² / 2 + m (1 / σ - 1) q² / 2.

The body bears the whole change of the liquid's momentum. So that energy falls at the rate m q² (γ + σ' / 2σ) / σ, which
is never negative, as σ follows its aim at no more than the rate γ.
"""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.puddles import settle_contents
from atwood.kernel.fluids.records import Immersion
from atwood.kernel.records import NOTHING, Body, Contents
from atwood.kernel.vectors import Vec, direction, dot, into, left, length, rotor_of, scaled
from atwood.kernel.world import World

SLOSH = 0.5  # of √(reach / g): the time in which the pressure, and what a swamped hollow traps, follow a change
# These give the pendulum about the period of the slowest wave, both in a shallow tray and in a deep bucket.
SHALLOW, DEEP = 8.0 / math.pi**2, 0.2  # the share that sloshes in the one, and a length in the other, of its reach
WEIGHTLESS = 1e-3  # of gravity: less has no direction
SETTLED = 1e-9  # rad


@small
def is_source(w: World, immersion: Immersion) -> bool:
    """Whether the liquid in its body's hollows is from its pool."""
    return w.state.bodies[immersion.body].state.contents.pool == immersion.pool_number and immersion.hull.capacity > 0.0


@small
def source_of(w: World, body: Body) -> int:
    """The immersion that the liquid in its hollows is from, or NOTHING."""
    index = body.immersion
    while index != NOTHING and not is_source(w, w.model.immersions[index]):
        index = w.model.immersions[index].next
    return index


@small
def carried_mass(w: World, immersion: Immersion) -> float:
    area = w.state.bodies[immersion.body].state.contents.area
    return immersion.density * immersion.hull.thickness * area if is_source(w, immersion) and not immersion.off else 0.0


@small
def slosh_rate(w: World, immersion: Immersion) -> float:
    return math.sqrt(length(w.model.gravity) / immersion.reach) / SLOSH


@small
def pendulum_length(immersion: Immersion, contents: Contents) -> float:
    return (contents.radius + DEEP * immersion.reach) / SHALLOW


@small
def damping_of(w: World, immersion: Immersion, contents: Contents) -> float:
    """γ, which is critical."""
    return 2.0 * math.sqrt(length(w.model.gravity) / pendulum_length(immersion, contents))


@small
def surface_of(body: Body) -> Vec:
    """t, in world axes."""
    return left(body.now.rotor * body.state.contents.down)


@small
def hollow_speed(body: Body, rotor: Vec) -> float:
    """That of the hollow at its contents' centre, along their surface, if it has this rotor."""
    contents = body.state.contents
    return dot(left(contents.down), into(rotor, body.now.velocity) + scaled(left(contents.centre), body.now.spin))


@small
def flow_in(body: Body, rotor: Vec) -> float:
    """q. The share that sloshes is left behind by whatever the hollow has gained since `flow` was set."""
    contents = body.state.contents
    return contents.flow - contents.share * (hollow_speed(body, rotor) - contents.hollow_speed)


@small
def whirled(w: World, body: Body, rotor: Vec, flow: float) -> Vec:
    """g - a, in the body's axes, if its velocities were constant. What spills leaves at the velocity of the rest."""
    contents, spin = body.state.contents, body.now.spin
    shift = scaled(left(contents.pouring), spin * abs(flow) / contents.radius)
    return into(rotor, w.model.gravity) + scaled(contents.centre, spin * spin) - shift


@kernel
def contents_force(w: World, immersion: Immersion) -> Vec:
    """What they apply at their centre, apart from their inertia against the body's acceleration."""
    body, mass = w.state.bodies[immersion.body], carried_mass(w, immersion)
    if mass == 0.0:
        return 0j
    contents, flow = body.state.contents, flow_in(body, body.now.rotor)
    felt = whirled(w, body, body.now.rotor, flow)
    gain = contents.share * dot(left(contents.down), felt) - damping_of(w, immersion, contents) * flow
    turning = complex(flow * (2.0 * body.now.spin + flow / contents.radius), -gain)
    return scaled(body.now.rotor * (felt + contents.down * turning), mass)


@small
def contents_energy(w: World, immersion: Immersion) -> float:
    """Their kinetic energy."""
    body = w.state.bodies[immersion.body]
    contents, flow = body.state.contents, flow_in(body, body.now.rotor)
    velocity = body.now.velocity + scaled(left(body.now.rotor * contents.centre), body.now.spin)
    sloshing = flow * (flow / contents.share + 2.0 * dot(surface_of(body), velocity)) if contents.share > 0.0 else 0.0
    return 0.5 * carried_mass(w, immersion) * (dot(velocity, velocity) + sloshing)


@kernel
def slosh(w: World, immersion: Immersion, h: float) -> None:
    """Move the contents through a drift, in which their body has its mean velocities.

    The trapezium rule is symmetric in time, as RATTLE is, and takes the same forces as the body does.
    """
    body = w.state.bodies[immersion.body]
    contents, flow, half = body.state.contents, flow_in(body, body.start.rotor), 0.5 * h
    down, basins, area, share = contents.down, contents.basins, contents.area, contents.share
    damping, aim = damping_of(w, immersion, contents), contents.radius / pendulum_length(immersion, contents)
    gain = share * dot(left(down), whirled(w, body, body.start.rotor, flow)) - damping * flow
    tilt, flow, share = half * flow / contents.radius, flow + half * gain, share + half * damping * (aim - share)
    contents.flow = flow + half * gain
    guess = tilt + half * contents.flow / contents.radius
    for _ in range(8):
        contents.down, contents.basins, contents.area = direction(down * rotor_of(guess)), basins, area
        settle_contents(w, immersion, 0)
        if contents.area == 0.0:
            break
        damping, aim = damping_of(w, immersion, contents), contents.radius / pendulum_length(immersion, contents)
        contents.share = min((share + half * damping * aim) / (1.0 + half * damping), SHALLOW)
        drive = contents.share * dot(left(contents.down), whirled(w, body, body.now.rotor, contents.flow))
        contents.flow = (flow + half * drive) / (1.0 + half * damping)
        last, guess = guess, tilt + half * contents.flow / contents.radius
        if abs(guess - last) <= SETTLED:
            break
    contents.hollow_speed = hollow_speed(body, body.now.rotor)
    contents.gravity += h * contents.gravity_rate


@kernel
def follow_gravity(w: World, immersion: Immersion, h: float) -> None:
    """After an interval: let the gravity that sets their pressure follow the one that they have felt in it."""
    body, kept = w.state.bodies[immersion.body], w.kept.bodies[immersion.body].state.contents
    now, start, contents = body.now, body.start, body.state.contents
    turning = complex(-body.mean_spin * body.mean_spin, (now.spin - start.spin) / h)
    felt = w.model.gravity - scaled(now.velocity - start.velocity, 1.0 / h)
    felt = into(start.rotor * rotor_of(0.5 * h * body.mean_spin), felt) - turning * contents.centre
    gravity = kept.gravity - (dot(contents.down, felt) - kept.gravity) * math.expm1(-h * slosh_rate(w, immersion))
    # Spread over a substep, so that the round-off in a very short interval counts for little.
    contents.gravity_rate += (gravity - contents.gravity) / w.model.substep
    contents.gravity = gravity


@small
def have_flown(w: World, body: Body) -> bool:
    """Whether its contents would have to be pulled to keep them in it."""
    return body.state.contents.area > 0.0 and body.state.contents.gravity < -WEIGHTLESS * length(w.model.gravity)


@small
def lay_level(w: World, body: Body, is_driven: bool) -> None:
    """Put the contents at rest in the world's gravity, or in that which a driven body gives them."""
    contents, felt = body.state.contents, into(body.now.rotor, w.model.gravity)
    if is_driven:
        turning = complex(-body.now.spin * body.now.spin, body.angular_acceleration)
        felt -= into(body.now.rotor, body.acceleration) + turning * contents.centre
    contents.gravity, contents.gravity_rate, contents.flow, contents.share = length(felt), 0.0, 0.0, 0.0
    if contents.area == 0.0 or contents.gravity > WEIGHTLESS * length(w.model.gravity):
        contents.down = direction(felt)
