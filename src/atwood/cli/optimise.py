"""`atwood optimise` and `atwood solve`."""

from typing import Annotated

import typer

from atwood.cli.options import CsvFile, PlotFile, SceneFile, Settings, Stop, Until, parameters, quantity
from atwood.cli.progress import progress
from atwood.cli.results import Globally, JsonFile, Outputs, Varied, ranges_of
from atwood.cli.sweep import Scheduler, Workers

INTERRUPTED = 130  # as a shell reports Ctrl-C


def optimise(
    file: SceneFile,
    vary: Varied,
    until: Until,
    maximise: Annotated[str | None, typer.Option(metavar="EXPR", help="What is to be largest at the end.")] = None,
    minimise: Annotated[str | None, typer.Option(metavar="EXPR", help="What is to be smallest at the end.")] = None,
    subject_to: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="A comparison that must hold then. May be repeated.")
    ] = None,
    stop: Stop = None,
    globally: Globally = False,
    settings: Settings = None,
    csv: CsvFile = None,
    json: JsonFile = None,
    plot: PlotFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the parameters that are best for an expression. Ctrl-C gives the best so far."""
    import atwood

    outputs = Outputs(file, csv, json, plot)
    with progress("Optimising") as report:
        result = atwood.optimise(
            atwood.load(file),
            maximise=maximise,
            minimise=minimise,
            vary=ranges_of(vary),
            until=quantity(until),
            stop=stop,
            subject_to=subject_to or (),
            parameters=parameters(settings),
            globally=globally,
            workers=workers,
            scheduler=scheduler,
            progress=report,
        )
    outputs.give(result)
    if result.interrupted:
        raise typer.Exit(INTERRUPTED)


def solve(
    file: SceneFile,
    measure: Annotated[str, typer.Option(metavar="EXPR", help="A measure such as ball.x, or an expression.")],
    target: Annotated[str, typer.Option(metavar="VALUE", help='What it is to be at the end: "20 m".')],
    vary: Varied,
    until: Until,
    stop: Stop = None,
    settings: Settings = None,
    csv: CsvFile = None,
    json: JsonFile = None,
    plot: PlotFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the values of a parameter at which a measure reaches a target."""
    import atwood

    outputs = Outputs(file, csv, json, plot)
    with progress("Solving") as report:
        result = atwood.solve(
            atwood.load(file),
            measure,
            quantity(target),
            ranges_of(vary),
            quantity(until),
            stop=stop,
            parameters=parameters(settings),
            workers=workers,
            scheduler=scheduler,
            progress=report,
        )
    outputs.give(result)
