"""Steps a second of Lusine programs, beside NumPy on the same sums.

python benchmarks/lusine.py [--gpu] [PROGRAM]

PROGRAM is timed in place of the rolling-resistance example.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import atwood

SIDE, SHARE = 1024, np.float32(0.2)
HEAT = f"""
lattice<float<K>, 2> heat(size = {SIDE}, spacing = 1 mm, boundary = wall);
start {{ heat = 300 K + 1 K * ((index(heat).x * 7 + index(heat).y * 13) % 101); }}
void main() {{
  heat += {SHARE} * (neighbour(heat, -1, 0) + neighbour(heat, 1, 0) + neighbour(heat, 0, -1) + neighbour(heat, 0, 1)
                     - 4 * heat);
}}
"""


def rate(step: Callable[[int], None]) -> float:
    """The best of five runs of a fifth of a second or more."""

    def seconds(count: int) -> float:
        start = time.perf_counter()
        step(count)
        return time.perf_counter() - start

    count = 1
    while seconds(count) < 0.2:
        count *= 2
    return count / min(seconds(count) for _ in range(5))


class NumpyHeat:
    """In place, in float32, with a border of copies for the walls."""

    def __init__(self, first: np.ndarray) -> None:
        self.padded = np.pad(np.ascontiguousarray(first), 1)
        self.heat = self.padded[1:-1, 1:-1]
        self.total, self.centre = np.empty((2, SIDE, SIDE), np.float32)

    def step(self, count: int) -> None:
        padded, total = self.padded, self.total
        for _ in range(count):
            padded[0], padded[-1], padded[:, 0], padded[:, -1] = padded[1], padded[-2], padded[:, 1], padded[:, -2]
            np.add(padded[:-2, 1:-1], padded[2:, 1:-1], out=total)
            total += padded[1:-1, :-2]
            total += padded[1:-1, 2:]
            total -= np.multiply(self.heat, 4, out=self.centre)
            total *= SHARE
            self.heat += total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default=Path(__file__).parents[1] / "examples/lusine/rolling.lusine")
    parser.add_argument("--gpu", action="store_true")
    arguments = parser.parse_args()
    for backend in ["cpu", "gpu"][: 1 + arguments.gpu]:
        start = time.perf_counter()
        program = atwood.Program(arguments.program, backend=backend)
        compiling = time.perf_counter() - start
        print(f"{Path(arguments.program).name}, {backend}: {rate(program.step):,.0f} steps/s, after {compiling:.1f} s")

        program = atwood.Program.from_text(HEAT, backend=backend)
        peer = NumpyHeat(program.lattices()["heat"])
        program.step(10)
        peer.step(10)
        same = np.array_equal(program.lattices()["heat"], peer.heat)
        times = f"{1000 / rate(program.step):.2f} ms a step; NumPy {1000 / rate(peer.step):.2f} ms"
        print(f"heat on {SIDE} × {SIDE}, {backend}: {times}; {'the same' if same else 'DIFFERENT'} bits")


if __name__ == "__main__":
    main()
