"""Speed on a cam with its follower, a bead on a wire and a disk on a track, at the default step.

    python benchmarks/curves.py

Times are process time for the stepping alone, the best of five runs. Exits with 1 if any misses its goal.
With the `peers` extra, pymunk runs the disk too. It has no curves, so its track is 2,000 segments.
"""

import itertools
import math
import sys
from importlib.util import find_spec

from machines import DURATION, G, Trial, compare, in_atwood

from atwood import Body, Cam, Circle, Curve, Path, Pin, PinMotor, Scene, Slider, Slot, Spring

SPEED = 20 * math.pi  # of the cam: 600 rpm
RADIUS, START, SEGMENTS = 0.1, 0.8, 2000
CENTRE = complex(START, START**2) + RADIUS * complex(-2 * START, 1) / math.hypot(2 * START, 1)


def cam() -> Trial:
    """Its error is in the roller's place, as a share of the lift."""
    lift = "1 cm * (cycloidal(({u}) / 120 deg) - cycloidal((({u}) - 180 deg) / 120 deg))"
    scene = Scene()
    scene.add("cam", Body(shape=Cam(base_radius=0.03, roller_radius=0.01, lift=lift.format(u="u")), mass=1, angle=1))
    scene.add("roller", Body(shape=Circle(radius=0.01), position=(0.04, 0), mass=0.2))
    scene.add("shaft", Pin(a="cam", at=(0, 0), motor=PinMotor(speed=-SPEED)))
    scene.add("guide", Slider(a="roller", axis=(1, 0)))
    scene.add("spring", Spring(a="roller", at_b=(0.14, 0), stiffness=3000, rest_length=0.11))
    return in_atwood(scene, f"(roller.x - 4 cm - {lift.format(u='mod(-cam.angle, 2 * pi)')}) / 1 cm")


def bead() -> Trial:
    """On a cycloid. Its error is in the height, as a share of the first."""
    scene, height = Scene(), 0.25 * (1 - math.cos(2))
    scene.add("bead", Body(position=(0.25 * (2 + math.sin(2)), height), mass=0.1))
    scene.add("wire", Slot(a="bead", path=Path(x="0.25 m * (u + sin(u))", y="0.25 m * (1 - cos(u))", from_=-3, to=3)))
    return in_atwood(scene, f"bead.y / {height!r} m - {math.cos(math.sqrt(G) * DURATION) ** 2!r}")


def disk() -> Trial:
    """It rolls in a parabola. Its error is the share of its energy that it loses."""
    scene = Scene()
    scene.add("track", Body(shape=Curve(x="u * 1 m", y="u^2 * 1 m", from_=-2, to=2), fixed=True, friction=2))
    scene.add("disk", Body(shape=Circle(radius=RADIUS), position=(CENTRE.real, CENTRE.imag), mass=1, friction=2))
    return in_atwood(scene, f"(world.energy - {G * CENTRE.imag!r} J) / {G * (CENTRE.imag - RADIUS)!r} J")


def disk_in_pymunk() -> Trial:
    import pymunk

    space, body = pymunk.Space(), pymunk.Body(1, RADIUS**2 / 2)
    space.gravity, space.collision_slop, body.position = (0, -G), 1e-4, (CENTRE.real, CENTRE.imag)
    points = [(x, x * x) for x in (4 * i / SEGMENTS - 2 for i in range(SEGMENTS + 1))]
    shapes = [
        pymunk.Circle(body, RADIUS),
        *(pymunk.Segment(space.static_body, a, b, 0) for a, b in itertools.pairwise(points)),
    ]
    for shape in shapes:
        shape.friction = 2
    space.add(body, *shapes)

    def run() -> None:
        for _ in range(1200 * DURATION):
            space.step(1 / 1200)

    def error() -> float:
        kinetic = body.velocity.length**2 / 2 + body.moment * body.angular_velocity**2 / 2
        return float(abs(kinetic + G * (body.position.y - CENTRE.imag)) / (G * (CENTRE.imag - RADIUS)))

    return run, error


def main() -> int:
    trials = [("cam and roller at 600 rpm", cam, 20), ("bead on a cycloid", bead, 20), ("disk in a parabola", disk, 0)]
    trials += [("disk in pymunk", disk_in_pymunk, 0)] * bool(find_spec("pymunk"))
    return compare(trials)


if __name__ == "__main__":
    sys.exit(main())
