"""`atwood validate`."""

from pathlib import Path
from typing import Annotated

import typer

from atwood.base.errors import InputError
from atwood.cli.output import STANDARD, check_outputs, say, write
from atwood.cli.progress import progress


def validate(
    html: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write the validation page there, if every check holds.")
    ] = None,
) -> None:
    """Hold the engine against exact solutions."""
    from atwood.pages.validation import render
    from atwood.validation import run_all

    if html == STANDARD:
        raise InputError("--html: the checks go to standard output; give the page a path")
    check_outputs({"--html": html})
    with progress("Checking") as tell:
        report = run_all(lambda done, total: tell(done / total))
    write("".join(f"{line}\n" for line in (*report.lines(), report.summary())))
    if not report.passed:
        say("error: a check failed" + (f", so {html} was not written" if html else ""))
        raise typer.Exit(1)
    if html:
        write(render(report), html)
