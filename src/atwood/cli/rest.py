"""`atwood equilibrium`, `atwood modes` and `atwood linearise`."""

from pathlib import Path
from typing import Annotated

import typer

from atwood.base.errors import InputError
from atwood.cli.completion import body_names, measure_names, parameter_names
from atwood.cli.options import CsvFile, Measures, PlotFile, SceneFile, Settings, parameters
from atwood.cli.output import STANDARD, check_outputs, say, write
from atwood.cli.progress import progress
from atwood.cli.results import JsonFile, Outputs


def equilibrium(
    file: SceneFile,
    measure: Measures = None,
    forces: Annotated[
        str | None, typer.Option(metavar="BODY", help="Print the forces on a body.", autocompletion=body_names)
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Save the rest state, as a simulation to draw or to run on.")
    ] = None,
    settings: Settings = None,
    csv: CsvFile = None,
    json: JsonFile = None,
) -> None:
    """Find where a scene settles, and print its measures there."""
    import atwood
    from atwood.schema.problems import within

    outputs, scene = Outputs(file, csv, json, None), atwood.load(file)
    check_outputs({"--csv": csv, "--json": json, "--output": output}, file)
    if output == STANDARD or (forces is not None and STANDARD in (csv, json)):
        raise InputError("standard output is taken; give --output, --csv and --json a path")
    model = scene._model()
    for name in measure or ():
        model.measure(name)
    if forces is not None:
        with within("--forces"):
            model.part(forces)
    with progress("Settling") as report:
        rest = atwood.equilibrium(scene, parameters(settings), progress=report)
    outputs.give(rest.readings(measure or None))
    if forces is not None:
        write(f"\n{rest.free_body(forces)}\n")
    if output:
        rest.save(output)
    for warning in rest.warnings:
        say(f"warning: {warning}")


def modes(
    file: SceneFile, settings: Settings = None, csv: CsvFile = None, json: JsonFile = None, plot: PlotFile = None
) -> None:
    """Find a scene's natural frequencies, damping ratios and mode shapes."""
    import atwood

    outputs = Outputs(file, csv, json, plot)
    with progress("Finding modes") as report:
        result = atwood.modes(atwood.load(file), parameters(settings), progress=report)
    outputs.give(result)


def linearise(
    file: SceneFile,
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            metavar="NAME",
            help="A parameter that drives it. May be repeated.",
            autocompletion=parameter_names,
        ),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EXPR", help="A measure that is an output. May be repeated.", autocompletion=measure_names
        ),
    ] = None,
    settings: Settings = None,
    csv: CsvFile = None,
    json: JsonFile = None,
    plot: PlotFile = None,
) -> None:
    """Find a scene's state-space matrices. Its plot is Bode's."""
    import atwood

    outputs = Outputs(file, csv, json, plot)
    if plot and not (inputs and measure):
        raise InputError("--plot: there is no response to plot; give an --input and a --measure")
    with progress("Linearising") as report:
        result = atwood.linearise(atwood.load(file), inputs or (), measure or (), parameters(settings), progress=report)
    outputs.give(result)
