"""What the commands of analysis share: which parameters they vary, and where their result goes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.cli.completion import parameter_names
from atwood.cli.options import quantity
from atwood.cli.output import STANDARD, check_outputs, say, write

if TYPE_CHECKING:
    from atwood.analysis.results import Result
    from atwood.analysis.varied import Range

JsonFile = Annotated[Path | None, typer.Option(metavar="PATH", help="Write JSON there; - is standard output.")]
Varied = Annotated[
    list[str],
    typer.Option(
        metavar="NAME[=MIN:MAX]",
        help="A parameter to search for, within its own range or this one. May be repeated.",
        autocompletion=parameter_names,
    ),
]
Globally = Annotated[bool, typer.Option("--global", help="Search the whole of the ranges, not only near the values.")]


class Outputs:
    """They are checked before any work is done. The table is printed unless a file has standard output."""

    def __init__(self, file: Path, csv: Path | None, json: Path | None, plot: Path | None) -> None:
        from atwood.simulation.plot import check_measures, plot_format

        self.csv, self.json, self.plot = csv, json, plot
        self.check(file, "scene")
        if csv == json == STANDARD:
            raise InputError("--csv and --json would both write to standard output; give one a path")
        if plot:
            plot_format(plot)
            check_measures(1)

    def check(self, source: Path, kind: str) -> None:
        check_outputs({"--csv": self.csv, "--json": self.json, "--plot": self.plot}, source, kind)

    def give(self, result: "Result") -> None:
        if STANDARD not in (self.csv, self.json):
            write(result._text() + "\n")
        if self.csv:
            write(result.csv(), self.csv)
        if self.json:
            write(result.json(), self.json)
        for note in result.notes:
            say(f"note: {note}")
        if self.plot:
            result.plot(self.plot)


def ranges_of(texts: list[str]) -> dict[str, "Range | None"]:
    found: dict[str, Range | None] = {}
    for text in texts:
        name, _, rest = (part.strip() for part in text.partition("="))
        ends = [part.strip() for part in rest.split(":")]
        if rest and not (len(ends) == 2 and all(ends)):
            raise InputError(f'--vary: {quote(text)} is not NAME or NAME=MIN:MAX; write it as in "m1=1 kg:2 kg"')
        if name in found:
            raise InputError(f"--vary: {quote(name)} is varied twice; remove one")
        found[name] = (quantity(ends[0]), quantity(ends[1])) if rest else None
    return found


def pairs_of(option: str, texts: list[str] | None, example: str) -> dict[str, str]:
    """Each is a measure, an equals sign and what it is given."""
    found = {}
    for text in texts or ():
        measure, _, given = (part.strip() for part in text.rpartition("="))
        if not (measure and given) or measure in found:
            raise InputError(
                f'{option}: {quote(text)} does not fit; give each measure once, as in {option} "{example}"'
            )
        found[measure] = given
    return found
