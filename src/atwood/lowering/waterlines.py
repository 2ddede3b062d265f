"""What is drawn of liquid in and around hulls. Each polygon ends with the two points of its surface."""

import cmath
from collections.abc import Iterator, Sequence
from itertools import pairwise

from atwood.geometry.edges import corners
from atwood.geometry.hollows import loops_of
from atwood.kernel.fluids.hollows import BANK
from atwood.kernel.fluids.outlines import confined
from atwood.lowering.parts import Hull, Pose
from atwood.lowering.scene import LoweredScene

Polygon = tuple[complex, ...]


def wetted(hull: Hull, pose: Pose, level: float) -> Iterator[Polygon]:
    """The runs of an outline below a level, each of which ends with where it comes up and where it went under."""
    for loop in loops_of(hull.edges):
        points = [pose.point(point) for point in corners(loop, 0.1)]
        top = max(range(len(points)), key=lambda index: points[index].imag)
        points, run = [*points[top:], *points[: top + 1]], []
        for p, q in pairwise(points) if points[0].imag >= level else ():
            if (p.imag < level) != (q.imag < level):
                run.append(complex((p + (q - p) * (level - p.imag) / (q.imag - p.imag)).real, level))
            if q.imag < level:
                run.append(q)
            elif run:
                yield *run[1:], run[0]
                run = []


def is_hollow(run: Polygon) -> bool:
    return run[-2].real < run[-1].real


def dry_hollows(lowered: LoweredScene, pool: str, poses: Sequence[Pose]) -> list[Polygon]:
    """The parts of a pool that hulls keep its liquid out of."""
    (low, high), found = lowered.pools[pool], []
    for immersion in lowered.immersions:
        if immersion.owner == pool and immersion.is_vessel:
            runs, bank = (
                list(wetted(immersion.hull, poses[immersion.part.index], high.imag)),
                BANK * immersion.part.size,
            )
            if any(
                low.real + bank < point.real < high.real - bank
                for run in runs
                if not is_hollow(run)
                for point in run[-2:]
            ):
                found += [tuple(confined(point, low, high) for point in run) for run in runs if is_hollow(run)]
    return found


def puddles(hull: Hull, pose: Pose, down: complex, level: float) -> list[Polygon]:
    """What a hull carries, given the way that it lies in the hull's own axes, and its level against that."""
    levelled = Pose(0j, -cmath.phase(1j * down))
    runs = filter(is_hollow, wetted(hull, levelled, level))
    return [tuple(pose.point(point / levelled.rotor) for point in run) for run in runs]
