"""`atwood pulleys`."""

from pathlib import Path
from typing import Annotated

import typer

from atwood.cli.output import check_outputs, write


def pulleys(
    output: Annotated[Path, typer.Option(metavar="PATH", help="The .html file to write; - is standard output.")],
) -> None:
    """Write the pulleys applet: one file, with two wheels and a belt."""
    from atwood.pages.pulleys import render

    check_outputs({"--output": output})
    write(render(), output)
