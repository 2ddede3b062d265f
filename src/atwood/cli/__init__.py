"""The command line. Each command imports what it needs as it runs, so that the help comes at once."""

import io
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from atwood.base.errors import AccuracyWarning, AtwoodError, InputError
from atwood.cli.animate import animate
from atwood.cli.draw import draw
from atwood.cli.fit import fit, propagate
from atwood.cli.importing import import_file
from atwood.cli.internal_forces import internal_forces
from atwood.cli.lusine import lusine
from atwood.cli.measured import table
from atwood.cli.mobility import mobility
from atwood.cli.optimise import optimise, solve
from atwood.cli.output import say, write
from atwood.cli.pulleys import pulleys
from atwood.cli.rest import equilibrium, linearise, modes
from atwood.cli.run import run
from atwood.cli.schema import schema
from atwood.cli.site import site
from atwood.cli.studio import studio
from atwood.cli.sweep import sweep
from atwood.cli.validate import validate

FAILED, REFUSED = 1, 2

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    studio,
    run,
    sweep,
    equilibrium,
    modes,
    linearise,
    fit,
    optimise,
    solve,
    propagate,
    mobility,
    internal_forces,
    draw,
    animate,
    table,
    validate,
    site,
    schema,
    pulleys,
):
    app.command()(command)
app.command("import")(import_file)
app.add_typer(lusine, name="lusine")


def show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        write(f"atwood {version('atwood')}\n")
        raise typer.Exit


@app.callback()
def atwood(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """A 2D mechanics laboratory whose numbers can be trusted."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # a redirected file is the same on every system
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", AccuracyWarning)  # commands report these, with their final counts
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")
            sys.exit(app(arguments, prog_name="atwood"))
    except AtwoodError as error:
        say(f"error: {error}")
        sys.exit(REFUSED if isinstance(error, InputError) else FAILED)
