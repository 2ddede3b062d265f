"""Speed and quality on four large scenes: atwood in sandbox mode, beside Box2D 3 and pymunk.

    pip install ".[peers]" && python benchmarks/large.py [SCENE ...] [--engines ...] [--limit SECONDS]

Each takes 300 steps of 1/60 s. A time is the process time of the mean step, in the best of up to five runs.
"""

import argparse
import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from worlds import (
    ENGINES,
    Hinge,
    Layout,
    Piece,
    Poses,
    apart,
    bin_of,
    box,
    deepest_overlap,
    named,
    print_head,
    print_machine,
    print_row,
    timed,
)

STEPS, MOST_RUNS = 300, 5
ENOUGH = 1.5  # s of stepping, after which a run is not repeated
LINK = 0.25  # m


def pyramid(base: int) -> Layout:
    rows = ((height, base - height) for height in range(base))
    places = [(place + 0.5 - count / 2, height + 0.5) for height, count in rows for place in range(count)]
    return Layout([Piece(box(1, 1), place) for place in places], [Piece(box(4 * base, 2), (0, -1))])


def circles(count: int) -> Layout:
    """Fifty loose rows, in a bin as wide as that takes."""
    rng, across, ball = random.Random(1), math.ceil(count / 50), {"kind": "circle", "radius": 0.1}
    spots = (divmod(i, across) for i in range(count))
    places = [(0.24 * (x + 0.5 - across / 2) + rng.uniform(-0.015, 0.015), 0.15 + 0.22 * y) for y, x in spots]
    return Layout([Piece(ball, place) for place in places], bin_of(0.24 * across + 0.4, 20))


def chain(count: int) -> Layout:
    """It starts level, and swings down from its left end."""
    links = [Piece(box(LINK, 0.05), (LINK * (i + 0.5), 0)) for i in range(count)]
    return Layout(links, hinges=[Hinge(i, i - 1 if i else None, (LINK * i, 0)) for i in range(count)], collide=False)


def millimetres(length: float) -> str:
    return f"{float(f'{1e3 * length:.3g}'):g} mm"


def sinking(layout: Layout, films: list[Poses]) -> str:
    aside, down = layout.pieces[-1].position - films[-1][-1, :2]
    return f"the top sinks {millimetres(down)}, and moves {millimetres(abs(aside))} aside"


def packing(layout: Layout, films: list[Poses]) -> str:
    x, y, _ = films[-1].T
    lost = np.count_nonzero((y < 0) | (abs(x) > layout.walls[-1].position[0]))
    return f"deepest overlap {millimetres(deepest_overlap(layout, films[-1]))}" + f"; {lost} lost" * bool(lost)


def gaping(_: Layout, films: list[Poses]) -> str:
    x, y, angle = np.array(films).T
    centres, arms = x + 1j * y, LINK / 2 * np.exp(1j * angle)
    gaps = centres - arms
    gaps[1:] -= (centres + arms)[:-1]
    return f"widest gap {millimetres(abs(gaps).max())}"


class Trial(NamedTuple):
    layout: Callable[[int], Layout]
    size: int
    judge: Callable[[Layout, list[Poses]], str]
    recorded: bool = False  # judged on every step, and not on the last alone


TRIALS = {
    "pyramid": Trial(pyramid, 20, sinking),
    "great-pyramid": Trial(pyramid, 100, sinking),
    "circles": Trial(circles, 2000, packing),
    "chain": Trial(chain, 100, gaping, recorded=True),
}


def measure(engine: str, trial: Trial, limit: float) -> tuple[float, str]:
    """Seconds for a step, and the quality."""
    layout, times = trial.layout(trial.size), []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH:
        world = ENGINES[engine](layout)
        spent, taken = timed(world.step, STEPS, limit)
        if taken < STEPS:
            return spent / taken, f"cut short after {taken} steps: {trial.judge(layout, [world.poses()])}"
        times.append(spent)
    films = [world.poses()]
    if trial.recorded:  # in a run of its own, as reading the poses takes longer than a step
        world = ENGINES[engine](layout)
        for _ in range(STEPS):
            world.step()
            films.append(world.poses())
    return min(times) / STEPS, trial.judge(layout, films)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(TRIALS)}; or with a size: circles=50")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--limit", type=float, default=15, help="seconds for one run")
    options = parser.parse_args()
    asked = [each.partition("=")[::2] for each in options.scenes or TRIALS]
    if not all(name in TRIALS and (size.isdecimal() or not size) for name, size in asked):
        parser.error(f"give scenes among {', '.join(TRIALS)}, each with a whole size or none")

    print_machine()
    print_head(f"{STEPS} steps of 1/60 s", ["Scene", "Bodies", "Engine", "ms a step", "× Box2D's time", "Quality"])
    for name, size in asked:
        trial = TRIALS[name]._replace(size=int(size or TRIALS[name].size))
        bodies, patience = len(trial.layout(trial.size).pieces), 2 * options.limit + 5
        found = {each: apart(measure, each, trial, options.limit, limit=patience) for each in options.engines}
        for engine, result in found.items():
            step, quality = result or (math.nan, f"no result in {patience:g} s")
            ratio = step / (found.get("pyb2d3") or [math.nan])[0]
            cells = (f"{value:.3g}".replace("nan", "") for value in (1e3 * step, ratio))
            print_row(name, f"{bodies:,}", named(engine), *cells, quality)


if __name__ == "__main__":
    main()
