"""Settle, Modes, Fit and Solve for. Each request does a slice of the work, so the browser stops it by not asking again.

The analyses are imported when they are first wanted, since the browser edition would otherwise start later.
"""

import math
from time import process_time
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from atwood.base.errors import InputError
from atwood.base.units import parse_unit
from atwood.scene.document import Plain
from atwood.scene.scene import Scene
from atwood.schema.declared import Data
from atwood.simulation.engine import Engine
from atwood.studio.session import LONG_BUDGET
from atwood.studio.snapshots import Names, broken, cords, liquids, poses
from atwood.studio.stage import slider

if TYPE_CHECKING:
    from atwood.analysis.work import Work

Column = Annotated[list[Plain], Field(max_length=100_000)]

MOST_MODES = 50  # that are listed
SWING = 0.12  # of the scene's extent: how far a mode is drawn to move,
TURN = 0.4  # unless that turns a body by more radians than this


class Analyst:
    def __init__(self) -> None:
        self._work: Work[Data] | None = None

    def settle(self, scene: Data) -> Data:
        return self._begin(settling(Scene.from_dict(scene)))

    def find_modes(self, scene: Data) -> Data:
        return self._begin(finding_modes(Scene.from_dict(scene)))

    def fit(self, scene: Data, vary: Names, columns: dict[str, Column], until: Plain | None) -> Data:
        return self._begin(fitting(Scene.from_dict(scene), vary, columns, until))

    def solve(
        self, scene: Data, name: str, measure: str, target: Plain | str, until: Plain | str, stop: str | None
    ) -> Data:
        return self._begin(solving(Scene.from_dict(scene), name, measure, target, until, stop))

    def go_on(self) -> Data:
        work, self._work, deadline = self._work, None, process_time() + LONG_BUDGET
        if not work:
            raise InputError("the engine has started again, and forgotten this work; ask for it once more")
        try:
            done = next(work)
            while process_time() < deadline:
                done = next(work)
        except StopIteration as end:
            return {"done": 1, "result": end.value}
        self._work = work
        return {"done": done, "result": None}

    def _begin(self, work: "Work[Data]") -> Data:
        self._work = work
        return self.go_on()


def still(engine: Engine) -> Data:
    return {"poses": poses(engine), "cords": cords(engine), "liquids": liquids(engine), "broken": broken(engine)}


def settling(scene: Scene) -> "Work[Data]":
    from atwood.analysis.equilibrium import settled

    rest = yield from settled(scene)
    return {"rest": still(rest._engine), "state": rest._written()["state"], "notes": [*rest.notes, *rest.warnings]}


def finding_modes(scene: Scene) -> "Work[Data]":
    from atwood.analysis.modes import modes_of
    from atwood.analysis.results import listing

    found = yield from modes_of(scene)
    bodies = found._rest.memory["bodies"]
    places, sizes = bodies["now"]["position"][1:], bodies["size"]
    modes = []
    for k, moves in enumerate(found._moves[:MOST_MODES]):
        moving = moves.any(axis=1)
        extent = abs(places - places.mean()).max() + sizes[moving].max()
        amplitude = min(2 * SWING * extent, TURN / max(abs(moves[:, 2]).max(), 1e-300))
        modes.append(
            {
                "frequency": found.frequencies[k].item(),
                "ratio": found.damping_ratios[k].item(),
                "kind": found.kinds[k],
                "movers": listing(found._leaders[k], 3),
                "moves": (amplitude * moves).round(15).ravel().tolist(),
            }
        )
    more = [f"these are the lowest {len(modes)} of {len(found.kinds)}; atwood modes gives them all"]
    return {"rest": still(found._rest), "modes": modes, "notes": found.notes + more * (len(found.kinds) > len(modes))}


def fitting(scene: Scene, vary: list[str], columns: dict[str, list[float]], until: float | None) -> "Work[Data]":
    from atwood.analysis.estimates import Estimate, amount
    from atwood.analysis.fit import fitted
    from atwood.analysis.trials import in_turn

    start = state.time if (state := scene._document.state) else 0.0
    early = [time < start for time in columns.get("t", ())]
    columns |= {"t": [math.nan if time < start else time for time in columns["t"]]} if any(early) else {}
    found = yield from in_turn(fitted(scene, columns, vary, until=until))
    rows = []
    for name, value in found.values.items():
        unit, factor = unit_of_slider(scene, name)
        estimate = Estimate(value / factor, found.errors[name] / factor, unit)
        rows.append({"name": name, "value": written(scene, name, value, found.errors[name]), "text": str(estimate)})
    left_out = [f"{sum(early)} rows lie before the start, and were left out"] * any(early)
    rms = [amount(each, found.units[name], 3) for name, each in found.rms.items()]
    return {"rows": rows, "rms": rms[-1], "notes": left_out + found.notes}


def solving(
    scene: Scene, name: str, measure: str, target: float | str, until: float | str, stop: str | None
) -> "Work[Data]":
    from atwood.analysis.solve import solved
    from atwood.analysis.trials import in_turn

    found = yield from in_turn(solved(scene, measure, target, name, until, stop))
    values = [written(scene, name, each, 0.0) for each in found.solutions]
    return {"values": values, "nearest": found.solutions.index(found.value), "notes": found.notes}


def unit_of_slider(scene: Scene, name: str) -> tuple[str, float]:
    unit: str = slider(scene._model(), name)["unit"]
    return unit, parse_unit(unit).factor


def written(scene: Scene, name: str, value: float, error: float) -> float | str:
    """In its slider's unit, to a hundredth of its error or to eight digits, but never rounded out of its range."""
    own, (unit, factor) = slider(scene._model(), name), unit_of_slider(scene, name)
    digits = min(max(3 + math.log10(abs(value) / error), 4), 8) if value and 0 < error < math.inf else 8
    number = float(f"{value / factor:.{int(digits)}g}")
    number = min(
        max(number, number if own["min"] is None else own["min"]), number if own["max"] is None else own["max"]
    )
    return f"{number!r} {unit}" if unit else number
