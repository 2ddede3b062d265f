"""What a sweep found."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from atwood.base.files import as_path, save
from atwood.simulation import notebook
from atwood.simulation.columns import Columns, as_text, blanked, csv_text, headings, rows_of, table_of
from atwood.simulation.plot import plot_format
from atwood.sweeps.attempt import Outcome
from atwood.sweeps.plan import Plan
from atwood.sweeps.plot import spelt, sweep_plotted


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Columns):
    """An array in SI for each varied parameter and each measure, with an item for each run. A failed run's are NaN."""

    shape: tuple[int, ...]
    """How many values each varied parameter took: `sweep[name].reshape(sweep.shape)` is the grid. A list of rows
    has only its length."""
    failures: Mapping[int, str]
    """Why each failed run did, by row from 0."""
    warnings: Mapping[int, list[str]]
    """Where runs gave up accuracy, by row from 0."""
    indeterminate: list[str]
    """The measures that statics does not settle, in any of the runs."""
    varied: list[str]
    """The parameters, whose columns come first."""

    def __repr__(self) -> str:
        return f"<Sweep: {math.prod(self.shape)} runs of {', '.join(self)}; {len(self.failures)} failed>"

    def __str__(self) -> str:
        return table_of(self, len(self.varied), self.failures, saver="save_csv").rstrip()

    def _repr_html_(self) -> str:
        remarks = [f"failed at {place_of(self, row)}: {reason}" for row, reason in self.failures.items()]
        remarks += [f"warning at {place_of(self, row)}: {each[0]}" for row, each in self.warnings.items()]
        remarks += [f"note: statics does not settle {name}" for name in self.indeterminate]
        plot = notebook.plot(lambda: sweep_plotted("png", self, self.shape, self.varied))
        return notebook.page(remarks, notebook.table(self), plot)

    def csv(self) -> str:
        """One header row, then one for each run. The columns `failure` and `warning` follow if any run has one."""
        notes = {"failure": self.failures, "warning": {row: " | ".join(each) for row, each in self.warnings.items()}}
        notes = {heading: texts for heading, texts in notes.items() if texts}

        def rows() -> Iterator[list[float | str]]:
            for row, values in enumerate(rows_of(self)):
                yield blanked(values) + [as_text(texts.get(row, "")) for texts in notes.values()]

        return csv_text([*headings(self), *notes], rows())

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG or SVG of the measures against the parameters. It needs matplotlib."""
        file = as_path(path)
        save(file, sweep_plotted(plot_format(file), self, self.shape, self.varied))


def gathered(plan: Plan, outcomes: Mapping[int, Outcome]) -> Sweep:
    ordered = [outcomes[row] for row in range(plan.runs)]
    grids = plan.varied.values() if plan.listed else np.meshgrid(*plan.varied.values(), indexing="ij")
    blank = [math.nan] * len(plan.measures)
    values = np.array([blank if each.failure else each.values for each in ordered], float).T.copy()
    unsettled = {name for each in ordered for name in each.indeterminate}
    return Sweep(
        dict(zip([*plan.varied, *plan.measures], [*map(np.ravel, grids), *values], strict=True)),
        plan.scene.title,
        plan.units,
        plan.shape,
        {each.row: each.failure for each in ordered if each.failure},
        {each.row: list(each.warnings) for each in ordered if each.warnings},
        [name for name in plan.measures if name in unsettled],
        list(plan.varied),
    )


def place_of(result: Sweep, row: int) -> str:
    """A run, by its varied values."""
    return spelt(result, {name: result[name][row] for name in result.varied})
