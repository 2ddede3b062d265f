from math import sqrt

from atwood.kinds.body import Motion
from atwood.kinds.elements.drag import Drag
from atwood.kinds.elements.force import Force
from atwood.kinds.elements.spring import Spring
from atwood.validation.benchmark import Topic
from atwood.validation.checks import CONTROLLED, EXACT, LOCATED, Checks, absolute, relative
from atwood.validation.kit import box, build, cable, disk, g, ground
from atwood.validation.lab import Lab

topic = Topic("Work, impulse and lost energy")


@topic.benchmark("Work and energy", "F d = ΔK + μ m g d")
def work_and_energy(lab: Lab) -> Checks:
    """A crate is pulled along a rough floor. Each term is summed on its own, from forces and speeds."""
    crate, pull = box(0.6, 0.4, 0.2j, mass=2, friction=0.3), Force(a="crate", force=(10, 0))
    scene = build(floor=ground(friction=0.3), crate=crate, pull=pull)
    found, way = lab.at(scene, 2, "pull.work", "world.lost_to_friction", "crate.kinetic_energy"), 2 * (5 - 0.3 * g)
    yield relative("work, heat and gain", found, [10 * way, 0.6 * g * way, (10 - 0.6 * g) * way], "J", EXACT)


@topic.benchmark("What a bounce gives and takes", "J = (1 + e) m v,  loss = (1 − e²) m g h")
def cost_of_a_bounce(lab: Lab) -> Checks:
    """A ball falls 1 m, and bounces with a restitution of 0.8."""
    scene = build(floor=ground(restitution=0.8), ball=disk(0.1, 1.1j, mass=2, restitution=0.8))
    impulse, loss = lab.at(scene, 0.8, "impulse_y(ball, floor)", "world.lost_to_impacts")
    yield relative("impulse", impulse, 1.8 * 2 * sqrt(2 * g), "N·s", EXACT)
    yield relative("loss", loss, 0.36 * 2 * g, "J", EXACT)


@topic.benchmark("The cost of a conveyor", "its work m v² is half motion and half heat")
def cost_of_a_conveyor(lab: Lab) -> Checks:
    """A parcel is set down on a belt that runs at 2 m/s."""
    belt = box(8, 0.2, 0, motion=Motion(x="2 m/s * t"), friction=0.5)
    scene = build(belt=belt, parcel=box(0.4, 0.2, 0.2j, mass=3, friction=0.5))
    yield relative("work and heat", lab.at(scene, 1, "belt.work", "world.lost_to_friction"), [12, 6], "J", LOCATED)


@topic.benchmark("The ledger of a lively scene", "energy + dissipated − work is constant")
def ledger_closes(lab: Lab) -> Checks:
    """A shaken ball on a damped spring bounces on a rough floor, in air, and jerks a second on a cable."""
    scene = build(
        floor=ground(friction=0.4, restitution=0.5),
        ball=disk(0.1, 0.6j, mass=1, friction=0.4, restitution=0.5),
        other=disk(0.1, 0.7 + 0.9j, mass=0.5, velocity=(2, 1), friction=0.4),
        spring=Spring(a="ball", at_b=(-0.5, 1.2), stiffness=9, damping=0.4),
        line=cable("ball", "other", length=1),
        shake=Force(a="ball", force=("4 N * sin(6 rad/s * t)", 0)),
        air=Drag(a="other", quadratic=0.1),
    )
    total, rest = lab.run(scene, 2, "world.energy + world.dissipated - world.work", "world.lost_otherwise", every=0.1)
    yield relative("the sum", total, total[0], "J", CONTROLLED)
    yield absolute("lost with no cause", rest, 0, "J", 1e-6)
