"""`atwood fit` and `atwood propagate`."""

from pathlib import Path
from typing import Annotated

import typer

from atwood.cli.measured import Choices, answers
from atwood.cli.measures import first_measures
from atwood.cli.options import CsvFile, Measures, PlotFile, SceneFile, Settings, Stop, parameters, quantity
from atwood.cli.progress import progress
from atwood.cli.results import Globally, JsonFile, Outputs, Varied, pairs_of, ranges_of
from atwood.cli.sweep import Scheduler, Workers


def fit(
    file: SceneFile,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Measured data: text, .xlsx, or phyphox's zip.")],
    vary: Varied,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE=NAME", help="The column that holds a measure: bob.x=x. May be repeated."),
    ] = None,
    uncertainty: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE=VALUE", help='That of each reading: "bob.x=4 mm". May be repeated.'),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="T", help="For points with no times: when the path ends.")
    ] = None,
    globally: Globally = False,
    choose: Choices = None,
    settings: Settings = None,
    csv: CsvFile = None,
    json: JsonFile = None,
    plot: PlotFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Fit a scene's parameters to measured data."""
    import atwood

    outputs = Outputs(file, csv, json, plot)
    outputs.check(data, "measured")
    spreads = pairs_of("--uncertainty", uncertainty, "bob.x=4 mm")
    with progress("Fitting") as report:
        result = atwood.fit(
            atwood.load(file),
            atwood.read_table(data, **answers(choose)),
            ranges_of(vary),
            parameters(settings),
            columns=pairs_of("--column", column, "bob.x=x"),
            uncertainties={measure: quantity(text) for measure, text in spreads.items()},
            until=None if until is None else quantity(until),
            globally=globally,
            workers=workers,
            scheduler=scheduler,
            progress=report,
        )
    outputs.give(result)


def propagate(
    file: SceneFile,
    until: Annotated[str, typer.Option(metavar="T", help='When to read the measures: 2.5, or "3 min".')] = "0",
    measure: Measures = None,
    stop: Stop = None,
    samples: Annotated[int | None, typer.Option(metavar="N", help="Use Monte Carlo, with so many runs.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For Monte Carlo's random numbers.")] = 0,
    settings: Settings = None,
    csv: CsvFile = None,
    json: JsonFile = None,
    plot: PlotFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Carry the parameters' uncertainties through to the measures."""
    import atwood

    outputs, scene = Outputs(file, csv, json, plot), atwood.load(file)
    names = measure or first_measures(scene._model())
    with progress("Propagating") as report:
        result = atwood.propagate(
            scene,
            quantity(until),
            names,
            parameters(settings),
            stop=stop,
            samples=samples,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            progress=report,
        )
    outputs.give(result)
