"""Sandbox mode beside Box2D 3 on what people build: joints among contacts, at several sizes.

    pip install ".[peers]" && python benchmarks/mixed.py [SCENE[=SIZE] ...]

Each takes 300 steps of 1/60 s. The engines run by turns, and each step counts with its least process time.
"""

import argparse
import cmath
import math
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from large import STEPS, chain, pyramid
from worlds import ENGINES, Hinge, Layout, Piece, Poses, bin_of, box, print_head, print_machine, print_row

RUNS, EVERY = 3, 10  # and the steps between looks at the poses


def circle(radius: float) -> dict[str, Any]:
    return {"kind": "circle", "radius": radius}


def polygon(*corners: complex) -> dict[str, Any]:
    return {"kind": "polygon", "vertices": [(corner.real, corner.imag) for corner in corners]}


def rain(count: int) -> Layout:
    """Circles and regular polygons fall into a bin."""
    rng, pieces = random.Random(0), []
    for row, place in (divmod(i, 19) for i in range(count)):
        sides, radius = rng.randint(3, 8), rng.uniform(0.12, 0.27)
        shape = (
            circle(radius) if sides == 8 else polygon(*(cmath.rect(radius, math.tau * k / sides) for k in range(sides)))
        )
        pieces.append(Piece(shape, (0.6 * (place - 9) + rng.uniform(-0.02, 0.02), 1 + 0.7 * row), rng.uniform(0, 6)))
    return Layout(pieces, bin_of(12, 60))


def dominoes(count: int) -> Layout:
    """A ball drops on the edge of the first."""
    row = [Piece(box(0.15, 1), (0.6 * i, 0.5)) for i in range(count)]
    return Layout([*row, Piece(circle(0.2), (-0.2, 1.6))], [Piece(box(4 * count + 40, 2), (0, -1))])


def cars(count: int) -> Layout:
    """They drive over a road of 200 tiles, with bumps of up to 15 cm."""
    rng, pieces, hinges = random.Random(0), list[Piece](), list[Hinge]()
    heights = [0.0 if i < 10 * count else rng.uniform(0, 0.15) for i in range(201)]
    tops = pairwise(heights)
    road = [
        Piece(polygon(-1j, 0.5 - 1j, 0.5 + 1j * right, 1j * left), (i / 2 - 2, 0))
        for i, (left, right) in enumerate(tops)
    ]
    for x in range(0, 5 * count, 5):
        wheels = [Piece(circle(0.4), (x + side, 0.4)) for side in (-0.9, 0.9)]
        hinges += [Hinge(len(pieces) + k + 1, len(pieces), wheels[k].position, motor=(-15, 4)) for k in range(2)]
        pieces += [Piece(box(2.4, 0.4), (x, 0.8)), *wheels]
    return Layout(pieces, road, hinges)


def dolls(count: int) -> Layout:
    """Rag dolls of eight parts, whose joints turn by a radian either way, fall on each other in a pit."""
    rng, pieces, hinges = random.Random(0), list[Piece](), list[Hinge]()
    for row, place in (divmod(i, 4) for i in range(count)):
        x, y, trunk = 1.4 * (place - 1.5) + rng.uniform(-0.05, 0.05), 0.3 + 2 * row, len(pieces)
        pieces += [Piece(box(0.3, 0.6), (x, y + 1.1)), Piece(circle(0.11), (x, y + 1.52))]
        hinges.append(Hinge(trunk + 1, trunk, (x, y + 1.405), 1))
        for side in (-1, 1):
            arm, leg = len(pieces), x + 0.09 * side
            pieces.append(Piece(box(0.45, 0.09), (x + 0.385 * side, y + 1.3)))
            pieces += [Piece(box(0.11, 0.38), (leg, y + 0.6)), Piece(box(0.1, 0.38), (leg, y + 0.2))]
            hinges.append(Hinge(arm, trunk, (x + 0.155 * side, y + 1.3), 1))
            hinges += [Hinge(arm + 1, trunk, (leg, y + 0.795), 1), Hinge(arm + 2, arm + 1, (leg, y + 0.4), 1)]
    return Layout(pieces, bin_of(6, 60), hinges)


PLANKS = 40


def bridge(crates: int) -> Layout:
    """Crates drop on a hanging bridge of light planks."""
    ends = [complex(x, x * x / 50 - 2) for x in np.linspace(-10, 10, PLANKS + 1).tolist()]
    spans = [((a + b) / 2, b - a) for a, b in pairwise(ends)]
    planks = [Piece(box(abs(span), 0.12), (at.real, at.imag), cmath.phase(span)) for at, span in spans]
    load = [Piece(box(0.5, 0.5), (0.6 * (i % 10 - 5) + 0.1 * (i // 10), 0.7 * (i // 10))) for i in range(crates)]
    pairs = [(0, None), *((i, i - 1) for i in range(1, PLANKS)), (PLANKS - 1, None)]
    return Layout(planks + load, (), [Hinge(a, b, (at.real, at.imag)) for (a, b), at in zip(pairs, ends, strict=True)])


def net(side: int) -> Layout:
    """A square of disks, each pinned to its neighbours, that hangs from seven in its top row."""
    cells = [(i, j) for i in range(side) for j in range(side)]
    held = [(i, j) for i, j in cells if j == 0 and abs(i - side // 2) <= 3]
    number = {cell: index for index, cell in enumerate(cell for cell in cells if cell not in held)}
    pairs = [(cell, (cell[0] - i, cell[1] - j)) for cell in cells for i, j in ((1, 0), (0, 1))]
    pairs = [(a, b) if a in number else (b, a) for a, b in pairs if min(b) >= 0 and (a in number or b in number)]
    hinges = [Hinge(number[a], number.get(b), ((a[0] + b[0]) / 2, -(a[1] + b[1]) / 2)) for a, b in pairs]
    return Layout(*([Piece(circle(0.4), (i, -j)) for i, j in each] for each in (number, held)), hinges)  # type: ignore[arg-type]


def tumbler(count: int) -> Layout:
    """A motor turns a square drum that holds small boxes."""
    side = [9.5 - 9.5j, 10.5 - 9.5j, 10.5 + 10.5j, 9.5 + 10.5j]
    drum = {"kind": "compound", "pieces": [{"shape": polygon(*(corner * 1j**k for corner in side))} for k in range(4)]}
    boxes = [Piece(box(0.25, 0.25), (0.4 * (i % 20 - 10), 0.4 * (i // 20 - 20))) for i in range(count)]
    return Layout([Piece(drum, (0, 0)), *boxes], (), [Hinge(0, None, (0, 0), motor=(0.44, 1e8))])


def under_floor(poses: Poses) -> Any:
    return poses[:, 1] < 0


def under_bridge(poses: Poses) -> Any:
    return (poses[:, 1] < poses[:PLANKS, 1].min() - 0.5) & (abs(poses[:, 0]) < 9)


class Trial(NamedTuple):
    layout: Callable[[int], Layout]
    sizes: tuple[int, ...]
    astray: Callable[[Poses], Any] = lambda _: False


TRIALS = {
    "rain": Trial(rain, (35, 400), under_floor),
    "bouncy-rain": Trial(lambda count: replace(rain(count), restitution=0.5), (100,), under_floor),
    "dominoes": Trial(dominoes, (20, 100, 500), under_floor),
    "cars": Trial(cars, (1, 6), under_floor),
    "dolls": Trial(dolls, (4, 20, 60), under_floor),
    "bridge": Trial(bridge, (30, 100), under_bridge),
    "net": Trial(net, (10, 20)),
    "tumbler": Trial(tumbler, (100, 400), lambda poses: np.hypot(poses[:, 0], poses[:, 1]) > 14),
    "chain": Trial(chain, (24, 100, 500)),
    "pyramid": Trial(pyramid, (5, 20), under_floor),
}


def widest_gap(layout: Layout, poses: Poses) -> float:
    def point(index: int | None, at: complex) -> complex:
        if index is None:
            return at
        (x, y, angle), piece = poses[index], layout.pieces[index]
        return complex(x, y) + (at - complex(*piece.position)) * cmath.rect(1, angle - piece.angle)

    return max((abs(point(a, complex(*at)) - point(b, complex(*at))) for a, b, at, *_ in layout.hinges), default=0.0)


def run(engine: str, layout: Layout, trial: Trial) -> tuple[list[float], float, int]:
    """Each step's time, the widest gap of a joint, and the most bodies that had got through."""
    world, times, gap, lost = ENGINES[engine](layout), [], 0.0, 0
    for number in range(1, STEPS + 1):
        start = time.process_time()
        world.step()
        times.append(time.process_time() - start)
        if number % EVERY == 0:
            poses = world.poses()
            gap, lost = max(gap, widest_gap(layout, poses)), max(lost, int(np.sum(trial.astray(poses))))
    return times, gap, lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(TRIALS)}; or with a size: dolls=8")
    asked = [each.partition("=")[::2] for each in parser.parse_args().scenes or TRIALS]
    if not all(name in TRIALS and (size.isdecimal() or not size) for name, size in asked):
        parser.error(f"give scenes among {', '.join(TRIALS)}, each with a whole size or none")

    print_machine()
    headings = ["Scene", "µs a step", "× Box2D's time", "Longest step, ms", "Widest gap, mm", "Got through"]
    print_head("Box2D's figures are in brackets", headings)
    ratios = []
    cases = [(name, each) for name, given in asked for each in ([int(given)] if given else TRIALS[name].sizes)]
    for name, size in cases:
        layout = TRIALS[name].layout(size)
        runs = [[run(engine, layout, TRIALS[name]) for engine in ("atwood", "pyb2d3")] for _ in range(RUNS)]
        ours, theirs = (np.min([each[side][0] for each in runs], axis=0) for side in range(2))
        (_, gap, lost), (_, their_gap, their_lost) = runs[0]
        ratios.append(ours.sum() / theirs.sum())
        longest, gaps = f"{1e3 * ours.max():.2g}", f"{1e3 * gap:.1g} ({1e3 * their_gap:.3g})" if layout.hinges else ""
        print_row(
            f"{name} {size}", f"{1e6 * ours.mean():.0f}", f"{ratios[-1]:.2f}", longest, gaps, f"{lost} ({their_lost})"
        )
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.2f}, and the worst {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
