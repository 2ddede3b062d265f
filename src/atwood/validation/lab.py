"""How a benchmark runs its scene and reads it."""

import numpy as np
from numpy.typing import NDArray

from atwood.scene.scene import Scene
from atwood.simulation.run import simulate
from atwood.simulation.simulation import Simulation

Series = NDArray[np.float64]

SEARCH_GAP = 0.005  # s: a condition must hold for longer than this to be noticed
SEARCH_PRECISION = 1e-11  # s


class Lab:
    """Runs scenes through the public interface, and keeps the first for the benchmark's picture."""

    def __init__(self) -> None:
        self.scene: Scene | None = None

    def run(self, scene: Scene, until: float, *measures: str, every: float = 0.01) -> list[Series]:
        """A series for each measure. "t" is the time."""
        self.scene = self.scene or scene
        run = simulate(scene, until, every, measures)
        return [run[name] for name in measures]

    def at(self, scene: Scene, time: float, *measures: str) -> list[float]:
        """The value of each measure at one time."""
        return [float(series[-1]) for series in self.run(scene, time, *measures, every=time or 1)]

    def when(self, scene: Scene, condition: str, until: float, *measures: str) -> list[float]:
        """The value of each measure at the moment that a condition first holds, found by halving."""
        flag = f"{condition} ? 1 : 0"
        times, holds = self.run(scene, until, "t", flag, every=SEARCH_GAP)
        first = int(holds.argmax())
        if first == 0:
            raise ValueError(f"{condition} does not become true between 0 and {until} s")
        early, late = float(times[first - 1]), float(times[first])
        while late - early > SEARCH_PRECISION:
            middle = (early + late) / 2
            early, late = (early, middle) if self.at(scene, middle, flag)[0] else (middle, late)
        return self.at(scene, late, *measures)

    def picture(self, scene: Scene) -> Scene:
        """For a scene that is analysed, and not run."""
        self.scene = self.scene or scene
        return scene

    def start(self, scene: Scene) -> Simulation:
        """For free-body diagrams and impacts."""
        self.scene = self.scene or scene
        return Simulation(scene)


def period(times: Series, values: Series) -> float:
    """The mean time between rises through zero. Each is placed by the cubic through the four samples round it."""
    rises = np.flatnonzero((values[1:-2] < 0) & (values[2:-1] >= 0))
    if len(rises) < 2:
        raise ValueError("there is no whole cycle to time; run for longer")
    first, last = (np.polyfit(values[i : i + 4], times[i : i + 4], 3)[-1] for i in (rises[0], rises[-1]))
    return float(last - first) / (len(rises) - 1)
