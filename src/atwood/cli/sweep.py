"""`atwood sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.cli.completion import parameter_names
from atwood.cli.measures import first_measures, note_indeterminate
from atwood.cli.options import CsvFile, Measures, PlotFile, SceneFile, Settings, Stop, parameters, quantity
from atwood.cli.output import check_outputs, say, write
from atwood.cli.progress import progress

if TYPE_CHECKING:
    from atwood.sweeps.plan import Evenly, Rows

Workers = Annotated[int | None, typer.Option(metavar="N", help="Runs at once. Default: one for each core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def sweep(
    file: SceneFile,
    until: Annotated[str, typer.Option(metavar="T", help='When to read the measures: 2.5, or "3 min".')],
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=START:STOP:COUNT",
            help='Even values of a parameter, with both ends: "m1=1 kg:2 kg:11". Repeat it for a grid.',
            autocompletion=parameter_names,
        ),
    ] = None,
    rows: Annotated[
        Path | None, typer.Option(metavar="PATH", help="In place of --vary: a table with a row for each run.")
    ] = None,
    stop: Stop = None,
    measure: Measures = None,
    settings: Settings = None,
    csv: CsvFile = None,
    plot: PlotFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a scene for many values of its parameters. If it is stopped, the same command resumes."""
    from atwood.scene.scene import load
    from atwood.simulation.columns import table_of
    from atwood.simulation.plot import plot_format
    from atwood.sweeps.journal import Journal
    from atwood.sweeps.plan import planned
    from atwood.sweeps.plot import check_sweep_plot
    from atwood.sweeps.sweep import check_means, complete, first_warnings, summary

    check_outputs({"--csv": csv, "--plot": plot}, file)
    check_outputs({"--csv": csv, "--plot": plot}, rows, "rows")
    check_means(workers, scheduler)
    if bool(vary) == bool(rows):
        raise InputError('give the values by one of --vary and --rows, as in --vary "m1=1 kg:2 kg:11"')
    varied, scene = rows_in(rows) if rows else ranges(vary or []), load(file)
    names = measure or (None if csv else first_measures(scene._model()))
    plan = planned(scene, varied, quantity(until), names, parameters(settings), stop)
    if plot:
        plot_format(plot)
        check_sweep_plot(plan.shape, len(plan.measures))

    journal = Journal(plan)
    with journal.opened():
        if journal.outcomes:
            say(f"note: resuming, with {len(journal.outcomes)} of {plan.runs} runs done")
        try:
            with progress("Sweeping") as report:
                result = complete(journal, workers, scheduler, report)
        except KeyboardInterrupt:
            if journal.file:
                say(f"note: stopped with {len(journal.outcomes)} of {plan.runs} runs done; the same command resumes")
            raise
        if csv:
            write(result.csv(), csv)
        if plot:
            result.plot(plot)
        if not (csv or plot):
            write(table_of(result, len(result.varied), result.failures))

    note_indeterminate(result.indeterminate)
    if result.warnings:
        say(f"warning: {summary(result, 'gave up accuracy', first_warnings(result))}")
    if result.failures:
        say(f"error: {summary(result, 'failed', result.failures)}")
        raise typer.Exit(1)


def rows_in(path: Path) -> "Rows":
    """Each value keeps its column's unit, so that the unit is checked."""
    import numpy as np

    from atwood.tables.reading import read_table

    table = read_table(path)
    for note in table.notes:
        say(f"note: {note}")
    columns = {}
    for name, column in table.items():
        if len(blanks := np.flatnonzero(np.isnan(column))):
            raise InputError(f"{path}: row {blanks[0] + 1} has no {quote(name)}; give every run a value")
        unit = table.units.get(name, "")
        unit = f"/ (1 {unit[2:].replace('/', '*')})" if unit.startswith("1/") else unit
        columns[name] = [f"{value!r} {unit}" if unit else value for value in column.tolist()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def ranges(texts: list[str]) -> dict[str, "Evenly"]:
    from atwood.sweeps.plan import Evenly

    found = {}
    for text in texts:
        name, _, rest = (part.strip() for part in text.partition("="))
        parts = [part.strip() for part in rest.split(":")]
        if not (name and len(parts) == 3 and all(parts)):
            raise InputError(f'--vary: {quote(text)} is not NAME=START:STOP:COUNT; write it as in "m1=1 kg:2 kg:11"')
        if not isinstance(count := quantity(parts[2]), int):
            raise InputError(f"--vary: {quote(parts[2])} is not a count; give the number of values, such as 11")
        if name in found:
            raise InputError(f"--vary: {quote(name)} is varied twice; remove one")
        found[name] = Evenly(quantity(parts[0]), quantity(parts[1]), count)
    return found
