from cmath import rect
from math import cos, pi, radians, sin

from atwood.kinds.elements.force import Force
from atwood.kinds.elements.torque import Torque
from atwood.validation.benchmark import Topic
from atwood.validation.checks import EXACT, Checks, absolute, relative
from atwood.validation.kit import WEIGHTLESS, ball, box, build, disk, g, ground, polygon, xy
from atwood.validation.lab import Lab

topic = Topic("Gravity and constant forces")


@topic.benchmark("Free fall", "s = ½ g t²")
def free_fall(lab: Lab) -> Checks:
    """A ball is let go 6 m above the ground."""
    y, speed = lab.at(build(ball=ball(0.4, 6j, mass=3), floor=ground()), 1, "ball.y", "ball.speed")
    yield relative("drop in 1 s", 6 - y, g / 2, "m", EXACT)
    yield relative("speed", speed, g, "m/s", EXACT)


@topic.benchmark("Projectile", "R = v² sin 2θ / g")
def projectile(lab: Lab) -> Checks:
    """A shot leaves the ground at 9 m/s and 55°, and flies until it lands."""
    v, angle, r = 9, radians(55), 0.1
    scene = build(shot=ball(r, r * 1j, mass=4, velocity=xy(rect(v, angle))), floor=ground())
    time, x = lab.when(scene, "shot.normal_force > 0 && t > 0", 2, "t", "shot.x")
    yield relative("range", x, v**2 * sin(2 * angle) / g, "m", EXACT)
    yield relative("time of flight", time, 2 * v * sin(angle) / g, "s", EXACT)


@topic.benchmark("Constant force on a free block", "x = F t² / 2m")
def constant_force(lab: Lab) -> Checks:
    """7 N pushes 2.5 kg from rest."""
    scene = build(WEIGHTLESS, block=box(0.6, 0.4, 0, mass=2.5), push=Force(a="block", force=(7, 0)))
    yield relative("distance in 2 s", lab.at(scene, 2, "block.x"), 7 * 2**2 / (2 * 2.5), "m", EXACT)


@topic.benchmark("Constant torque on a steel disk", "θ = τ t² / 2I,  I = ½ ρ π r⁴ d")
def constant_torque(lab: Lab) -> Checks:
    """Its inertia comes from its density and thickness. The angle runs on through many turns."""
    r, density, thickness, torque = 0.15, 7850, 0.02, 1.5
    wheel = disk(r, 0, density=density, thickness=thickness)
    scene = build(WEIGHTLESS, wheel=wheel, drive=Torque(a="wheel", torque=torque))
    inertia = density * pi * r**4 * thickness / 2
    yield relative("angle after 5 s", lab.at(scene, 5, "wheel.angle"), torque * 5**2 / (2 * inertia), "rad", EXACT)


@topic.benchmark("A tumbling triangle", "r = r₀ + v t + ½ g t²,  I = m (a² + b² + c²) / 36")
def tumbling_triangle(lab: Lab) -> Checks:
    """Its corners lie far from its own origin, yet it turns about its centroid, which follows a parabola."""
    a, b, c = 2 + 1j, 2.9 + 1.1j, 2.2 + 1.7j
    scene = build(plate=polygon(a, b, c, mass=2, angle=0.3, velocity=(3, 6), spin=7))
    t, x, y, inertia = lab.run(scene, 1.5, "t", "plate.x", "plate.y", "plate.inertia")
    centroid = (a + b + c) / 3 * rect(1, 0.3) + (3 + 6j) * t - 0.5j * g * t**2
    yield absolute("distance from the parabola", abs(x + 1j * y - centroid), 0, "m", EXACT)
    sides = abs(a - b) ** 2 + abs(b - c) ** 2 + abs(c - a) ** 2
    yield relative("inertia", inertia[0], 2 * sides / 36, "kg·m²", EXACT)


@topic.benchmark("Block on a smooth incline", "s = ½ g sin θ t²,  N = m g cos θ")
def smooth_incline(lab: Lab) -> Checks:
    """3 kg slides from rest down 25°."""
    angle = radians(25)
    scene = build(block=box(0.5, 0.3, 0.15j * rect(1, angle), mass=3, angle=angle), slope=ground(angle))
    x, normal = lab.run(scene, 1.5, "block.x", "block.normal_force")
    yield relative("distance in 1.5 s", (x[0] - x[-1]) / cos(angle), g * sin(angle) * 1.5**2 / 2, "m", EXACT)
    yield relative("normal force", normal, 3 * g * cos(angle), "N", EXACT)


@topic.benchmark("One block pushes another", "a = F / (m₁ + m₂),  N = m₂ a")
def pushed_pair(lab: Lab) -> Checks:
    """24 N pushes 5 kg, which pushes 3 kg, over a smooth floor."""
    scene = build(
        rear=box(0.6, 0.5, 0.25j, mass=5),
        front=box(0.5, 0.4, 0.55 + 0.2j, mass=3),
        floor=ground(),
        push=Force(a="rear", force=(24, 0)),
    )
    speed, normal = lab.at(scene, 1, "front.vx", "front.normal_force")
    yield relative("speed after 1 s", speed, 24 / (5 + 3), "m/s", EXACT)
    yield relative("force between them", normal - 3 * g, 3 * 24 / (5 + 3), "N", EXACT)
