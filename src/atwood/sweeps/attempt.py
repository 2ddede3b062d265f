"""One run of a sweep, wherever it takes place."""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

import numpy as np

from atwood.base.errors import InputError, SimulationError
from atwood.simulation.quiet import Quiet
from atwood.simulation.run import end_time, refuse_hours
from atwood.sweeps.plan import Plan


class Outcome(NamedTuple):
    row: int
    values: Sequence[float] = ()  # of the measures, for each time; none if it failed
    failure: str = ""
    warnings: Sequence[str] = ()
    indeterminate: Sequence[str] = ()
    stopped: bool = False


class Abandoned(Exception):
    """Raised by a run's `report` to end it, once nobody waits for its result."""


def attempt(plan: Plan, row: int, report: Callable[[float], object]) -> Outcome:
    """`report` is told the share done, every few hundredths of a second."""
    run = attempting(plan, row)
    while True:
        try:
            report(next(run))
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome


def attempting(plan: Plan, row: int) -> Generator[float, None, Outcome]:
    simulation = None
    try:
        simulation = Quiet(plan.scene, plan.settings_of(row))
        engine, start, end = simulation._engine, simulation.time, end_time(simulation, "until", plan.until)
        refuse_hours(engine.model, "until", plan.until, end - start)
        engine.helpers = 0  # the other runs have the other cores
        simulation._ask(plan.measures, plan.stop)
        readings = [engine.reading(name) for name in plan.measures]
        times = np.array([end]) if plan.times is None else plan.times
        for now in engine.sampling(times, readings, plan.stop):
            yield (now - start) / (end - start or 1)
        values, flags = engine.samples()
    except (InputError, SimulationError) as error:
        return Outcome(row, failure=" ".join(str(error).split()), warnings=simulation.warnings if simulation else ())
    indeterminate = [name for name, flag in zip(plan.measures, flags, strict=True) if flag]
    return Outcome(row, values.ravel().tolist(), "", simulation.warnings, indeterminate, engine.stop_time is not None)
