"""`atwood run`."""

from typing import Annotated

import typer

from atwood.base.errors import InputError
from atwood.base.rounding import round_up
from atwood.base.spans import quote
from atwood.cli.completion import body_names
from atwood.cli.measures import first_measures, note_indeterminate
from atwood.cli.options import CsvFile, Measures, PlotFile, SceneFile, Settings, Stop, opened, quantity
from atwood.cli.output import STANDARD, check_outputs, say, write
from atwood.cli.progress import progress

TABLE_INTERVALS = 20  # at most, if --every is not given
PLOT_INTERVALS = 500  # about the fewest


def run(
    file: SceneFile,
    until: Annotated[str | None, typer.Option(metavar="T", help='When to stop: 2.5, or "3 min".')] = None,
    every: Annotated[
        str | None, typer.Option(metavar="DT", help="The time between samples. Default: what suits the output.")
    ] = None,
    times: Annotated[
        str | None, typer.Option(metavar="T,T,...", help='In place of --every: the times to sample, as in "0.5, 2 s".')
    ] = None,
    stop: Stop = None,
    measure: Measures = None,
    settings: Settings = None,
    csv: CsvFile = None,
    plot: PlotFile = None,
    forces: Annotated[
        str | None,
        typer.Option(metavar="BODY", help="Print the forces on a body at the end.", autocompletion=body_names),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Bound each measure's error by a second, finer run.")] = False,
) -> None:
    """Run a scene, and print or save its measures."""
    from atwood.cli.tables import errors_table
    from atwood.schema.problems import within
    from atwood.schema.values import TIME
    from atwood.simulation.columns import table_of
    from atwood.simulation.plot import check_measures, plot_format
    from atwood.simulation.run import checked, end_time, given_times, record

    check_outputs({"--csv": csv, "--plot": plot}, file)
    if forces is not None and csv == STANDARD:
        raise InputError("--forces and --csv - would both write to standard output; give --csv a path")
    table = not (csv or plot) and bool(forces is None or measure or every or times)
    moments = None if times is None else [quantity(each) for each in times.split(",")]
    if until is None and not moments:
        raise InputError("--until: missing; give the time at which the run ends, or the --times to sample")

    with opened(file, settings) as simulation:
        model, start = simulation._engine.model, simulation.time
        last = quantity(until) if until is not None else given_times(model, start, moments or ())[-1]
        end = end_time(simulation, "until", last)
        if forces is not None:
            with within("--forces"):
                model.part(forces)
        names = measure or (None if csv else first_measures(model) if table or plot or check else [])
        if plot:
            plot_format(plot)
            check_measures(len(model.bodies if names is None else names))
        span = end - start
        if stop is not None and not (csv or every or times):  # the samples are to suit the run, however soon it stops
            ahead = simulation.snapshot()
            with progress("Looking for the stop") as report:
                span = record(ahead, end, max(span, model.step), [], report, None, stop)[TIME][-1] - start or span
            end = min(end, start + 2 * span)
        usual = model.step if csv else finer(model.step, span) if plot else round_up(span / TABLE_INTERVALS)
        with progress("Running") as report:
            gap = quantity(every) if every is not None else None if moments else usual
            samples = (checked if check else record)(simulation, end, gap, names, report, moments, stop)

        if table:
            write(table_of(samples, given=1))
        if csv:
            write(samples.csv(), csv)
        if plot:
            samples.plot(plot)
        if samples.errors:  # on standard error if the CSV has standard output
            typer.echo("\n" * table + errors_table(samples), nl=False, err=csv == STANDARD)
        if forces is not None:
            simulation.stop_at(max(float(samples[TIME][-1]) if stop else end, simulation.time))
            write("\n" * table + f"{simulation.free_body(forces)}\n")
        if stop is not None and not samples.stopped:
            say(f"note: {quote(stop)} never held, so the run went on until {end:g} s")
        note_indeterminate(samples.indeterminate)


def finer(step: float, span: float) -> float:
    """Every step, so that no vibration is missed, and more often in a run too short for a smooth line."""
    return min(step, round_up(span / PLOT_INTERVALS))
