"""`atwood internal-forces`."""

from typing import Annotated

import typer

from atwood.cli.completion import body_names
from atwood.cli.measures import note_indeterminate
from atwood.cli.options import CsvFile, PlotFile, SceneFile, Settings, opened, quantity
from atwood.cli.output import check_outputs, write


def internal_forces(
    file: SceneFile,
    body: Annotated[str, typer.Argument(metavar="BODY", help="A free body.", autocompletion=body_names)],
    at: Annotated[str | None, typer.Option(metavar="T", help="The time. Default: the start.")] = None,
    settings: Settings = None,
    csv: CsvFile = None,
    plot: PlotFile = None,
) -> None:
    """Print or plot the axial force, shear force and bending moment along a bar."""
    from atwood.simulation.columns import table_of
    from atwood.simulation.run import end_time

    check_outputs({"--csv": csv, "--plot": plot}, file)
    with opened(file, settings) as simulation:
        diagrams = simulation.internal_forces(body)
        if at is not None:
            simulation.stop_at(end_time(simulation, "at", quantity(at)))
            diagrams = simulation.internal_forces(body)
        if csv:
            write(diagrams.csv(), csv)
        if plot:
            diagrams.plot(plot)
        if not (csv or plot):
            write(table_of(diagrams, given=0))
        note_indeterminate([] if diagrams.unique else [f"the loading of {body}"])
