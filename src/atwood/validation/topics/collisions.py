from cmath import rect
from math import atan, cos, floor, pi, radians, sin, sqrt

from atwood.kinds.body import Motion
from atwood.kinds.elements.pin import Pin
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.slider import Slider
from atwood.scene.scene import Scene
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, SMOOTH, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, ball, box, build, disk, g, ground
from atwood.validation.lab import Lab

topic = Topic("Collisions")


def head_on(first: float, second: float, restitution: float) -> Scene:
    """Two masses, of which the first comes at 3 m/s."""
    return build(
        WEIGHTLESS,
        first=disk(0.2, 0, mass=first, velocity=(3, 0), restitution=restitution),
        second=disk(0.2 * sqrt(second / first), 1.111, mass=second),
    )


@topic.benchmark("Elastic collision of equal masses", "the velocities swap")
def elastic_swap(lab: Lab) -> Checks:
    """They meet between two steps, so the positions afterwards show whether the moment was found."""
    v1, v2, x = lab.at(head_on(2, 2, 1), 1, "first.vx", "second.vx", "second.x")
    yield relative("velocities", [v2, v1], [3, 0], "m/s", EXACT)
    yield relative("the second after 1 s", x, 3 + 2 * 0.2, "m", EXACT)


@topic.benchmark("Inelastic collision", "J = (1 + e) v m₁m₂ / (m₁ + m₂)")
def inelastic_collision(lab: Lab) -> Checks:
    """2 kg strikes 5 kg with a restitution of 0.6. The impact is reported as an impulse, with its time."""
    simulation = lab.start(head_on(2, 5, 0.6))
    simulation.step(120)
    (impact,) = simulation.impacts("second")
    impulse = (1 + 0.6) * 3 * 2 * 5 / (2 + 5)
    yield relative("reported impulse", impact.impulse[0], impulse, "N·s", EXACT)
    yield relative("its time", impact.time, (1.111 - 0.2 - 0.2 * sqrt(5 / 2)) / 3, "s", EXACT)
    yield relative("the first's velocity", simulation.measure("first.vx"), 3 - impulse / 2, "m/s", EXACT)


@topic.benchmark("A glancing blow", "they part at a right angle, with v cos φ and v sin φ")
def glancing_blow(lab: Lab) -> Checks:
    """One smooth elastic puck strikes its twin 35° off centre."""
    angle = radians(35)
    scene = build(
        WEIGHTLESS,
        cue=disk(0.2, -0.7, mass=1, velocity=(2, 0), restitution=1),
        struck=disk(0.2, rect(0.4, angle), mass=1),
    )
    found = lab.at(scene, 1, "struck.vx", "struck.vy", "cue.vx", "cue.vy")
    s, c = sin(angle), cos(angle)
    yield relative("velocities", found, [2 * c * c, 2 * c * s, 2 * s * s, -2 * c * s], "m/s", EXACT)


@topic.benchmark("Newton's cradle", "as many balls leave as arrive")
def newtons_cradle(lab: Lab) -> Checks:
    """One ball, and then two together, strike a touching row at 1.5 m/s."""
    for count, name in ((1, "one arrives"), (2, "two arrive")):
        scene = build(WEIGHTLESS)
        for i in range(5):
            x, speed = (0.25 * i - 0.4, 1.5) if i < count else (0.25 * i, 0)
            scene.add(f"ball{i}", ball(0.125, x, mass=1, velocity=(speed, 0), restitution=1))
        speeds = lab.at(scene, 0.6, *(f"ball{i}.vx" for i in range(5)))
        yield relative(name, speeds, [0] * (5 - count) + [1.5] * count, "m/s", EXACT)


@topic.benchmark("A bouncing ball comes to rest", "h_n = e^{2n} h,  T = √(2h / g) (1 + e) / (1 − e)")
def bouncing_ball(lab: Lab) -> Checks:
    """Endlessly many bounces take a finite time. Those under 1 mm/s are left out, which ends it a little early."""
    h, e, r = 1.25, 0.7, 0.15
    scene = build(ball=ball(r, (h + r) * 1j, mass=1, restitution=e), floor=ground())
    fall = sqrt(2 * h / g)
    (y,) = lab.at(scene, fall * (1 + 2 * sum(e**n for n in range(1, 5)) + e**5), "ball.y")
    yield relative("height of the fifth bounce", y - r, e**10 * h, "m", 1e-7)  # five landings, each found to 1 nm
    end = lab.when(scene, "ball.normal_force > 0", 3.5, "t")
    yield absolute("time to rest", end, fall * (1 + e) / (1 - e), "s", round(2e-3 * e / (g * (1 - e)), 4))


@topic.benchmark("A bounce with backspin", "v′ = (5v − 2ω r) / 7 if it grips,  else v − μ (1 + e) u")
def spinning_bounce(lab: Lab) -> Checks:
    """It lands at u = 4 m/s. On a rough floor it grips and comes back; on a slick one it slides throughout."""
    v, spin, r, e = 1.5, 30, 0.15, 0.8

    def after(mu: float) -> list[float]:
        thrown = ball(r, 0.6j, mass=1, velocity=(v, -4), spin=spin, restitution=e, friction=mu)
        return lab.at(build(WEIGHTLESS, ball=thrown, floor=ground(friction=mu)), 0.3, "ball.vx", "ball.spin")

    gripped, rolling = after(0.6)
    yield relative("rough: velocity", gripped, (5 * v - 2 * spin * r) / 7, "m/s", EXACT)
    yield relative("rough: spin", rolling, (2 * spin - 5 * v / r) / 7, "rad/s", EXACT)
    yield relative("slick: velocity", after(0.1)[0], v - 0.1 * (1 + e) * 4, "m/s", EXACT)


@topic.benchmark("Ballistic pendulum", "h = (m v / (M + m))² / 2g")
def ballistic_pendulum(lab: Lab) -> Checks:
    """A 12 g bullet at 400 m/s stops dead in a block that hangs from two rods."""
    m, block, v = 0.012, 2.5, 400
    scene = build(
        block=box(0.5, 0.25, 0, mass=block),
        bullet=disk(0.025, -0.8, mass=m, velocity=(v, 0)),
        bore=Slider(a="bullet", b="block", axis=(1, 0), limits=(0, 0.8)),
        left=Rod(a="block", at_a=(-0.2, 0.1), at_b=(-0.2, 1.1)),
        right=Rod(a="block", at_a=(0.2, 0.1), at_b=(0.2, 1.1)),
    )
    rise = lab.when(scene, "block.vx < -1e-6 m/s", 0.8, "block.y")
    yield relative("rise", rise, (m * v / (block + m)) ** 2 / (2 * g), "m", SMOOTH)


@topic.benchmark("The centre of percussion", "the pin takes J (m c d / I − 1): nothing at d = I / m c")
def centre_of_percussion(lab: Lab) -> Checks:
    """A ball strikes a hinged bar at that point, and then near its tip."""
    m, length, width = 3, 1.2, 0.06
    inertia = m * (length**2 / 3 + width**2 / 12)

    def impulses(d: float) -> dict[str, float]:
        bat = box(width, length, -0.5j * length, mass=m)
        shot = ball(0.08, -0.7 - d * 1j, mass=0.4, velocity=(8, 0), restitution=0.5)
        simulation = lab.start(build(WEIGHTLESS, bat=bat, ball=shot, pin=Pin(a="bat", at=(0, 0))))
        simulation.step(24)
        taken = simulation.impacts("bat")
        return {name: sum(each.impulse[0] for each in taken if each.source == name) for name in ("ball", "pin")}

    def blow(d: float) -> float:
        return (1 + 0.5) * 8 / (1 / 0.4 + d**2 / inertia)

    sweet = inertia / (m * length / 2)
    taken = impulses(sweet)
    yield relative("the ball's impulse", taken["ball"], blow(sweet), "N·s", EXACT)
    yield absolute("the pin's impulse", taken["pin"], 0, "N·s", EXACT)
    yield relative("the pin's, near the tip", impulses(1.1)["pin"], blow(1.1) * (1.1 / sweet - 1), "N·s", EXACT)


@topic.benchmark("A free plank struck off centre", "J = (1 + e) v / (1 / m + 1 / M + d² / I)")
def struck_plank(lab: Lab) -> Checks:
    """An elastic blow sets it moving and turning, and no energy is made or lost."""
    scene = build(
        WEIGHTLESS,
        plank=box(0.1, 1.4, 0, mass=4),
        ball=disk(0.1, -0.8 + 0.5j, mass=0.5, velocity=(5, 0), restitution=1),
    )
    speed, spin, energy = lab.at(scene, 0.3, "plank.vx", "plank.spin", "world.energy")
    inertia = 4 * (0.1**2 + 1.4**2) / 12
    impulse = 2 * 5 / (1 / 0.5 + 1 / 4 + 0.5**2 / inertia)
    yield relative("velocity", speed, impulse / 4, "m/s", EXACT)
    yield relative("spin", spin, -impulse * 0.5 / inertia, "rad/s", EXACT)
    yield relative("energy", energy, 0.5 * 5**2 / 2, "J", EXACT)


@topic.benchmark("A bat meets a ball", "v′ = V + e (V − v)")
def moving_bat(lab: Lab) -> Checks:
    """The bat is driven at 6 m/s, and the ball comes the other way at 9 m/s."""
    scene = build(
        WEIGHTLESS,
        bat=box(0.1, 0.7, 0, motion=Motion(x="6 m/s * t")),
        ball=ball(0.08, 1, mass=0.15, velocity=(-9, 0), restitution=0.55),
    )
    yield relative("velocity", lab.at(scene, 0.2, "ball.vx"), 6 + 0.55 * (6 + 9), "m/s", EXACT)


@topic.benchmark("Galperin's blocks count out π", "N = ⌊π / atan √(m / M)⌋")
def galperin(lab: Lab) -> Checks:
    """10,000 kg drives 1 kg against a wall. Every impact must be found, several within one substep."""
    simulation = lab.start(
        build(
            WEIGHTLESS,
            wall=ground(-pi / 2),
            light=box(0.3, 0.3, 0.65, mass=1, restitution=1),
            heavy=box(0.8, 0.8, 1.6, mass=1e4, velocity=(-1, 0)),
        )
    )
    simulation.step(2400)
    count = len({impact.time for impact in simulation.impacts("light")})
    yield absolute("impacts", count, floor(pi / atan(sqrt(1 / 1e4))), "", 0)
    yield relative("energy", simulation.measure("world.energy"), 1e4 / 2, "J", EXACT)
