"""`atwood table`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.cli.output import STANDARD, check_outputs, say, write

if TYPE_CHECKING:
    from atwood.scene.lookups import Lookup

Choices = Annotated[
    list[str] | None,
    typer.Option("--choose", metavar="NAME=ANSWER", help="Settle what a note names: run=2. May be repeated."),
]


def table(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Measured data: text, .xlsx, or phyphox's zip.")],
    csv: Annotated[Path, typer.Option(metavar="PATH", help="Where to write it; - is standard output.")] = STANDARD,
    choose: Choices = None,
    into: Annotated[Path | None, typer.Option(metavar="SCENE", help="Put two columns in this scene's tables.")] = None,
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Its name there. Default: FILE's.")] = None,
    x: Annotated[str | None, typer.Option(metavar="COLUMN", help="Its arguments. Default: the first column.")] = None,
    y: Annotated[str | None, typer.Option(metavar="COLUMN", help="Its values. Default: the next.")] = None,
) -> None:
    """Show how a table of measured data is read, as CSV in SI, or put it in a scene."""
    from atwood.scene.lookups import Lookup
    from atwood.tables.reading import read_table

    if into is None and (name or x or y):
        raise InputError("--as, --x and --y say what goes into a scene; give --into with its file")
    check_outputs({"--csv": csv, "--into": into}, file, "measured")
    found = read_table(file, **answers(choose))
    if into is not None:
        put_in_file(into, name or file.stem, Lookup.from_table(found, x, y))
    if into is None or csv != STANDARD:
        write(found.csv(), csv)
    for note in found.notes:
        say(f"note: {note}")


def put_in_file(path: Path, name: str, lookup: "Lookup") -> None:
    """The scene may call the table already, and so not load without it. One of that name keeps its other fields."""
    from atwood.scene.files import read_json, write_json
    from atwood.scene.scene import Scene

    data = read_json(path)
    if isinstance(data, dict) and isinstance(tables := data.setdefault("tables", {}), dict):
        kept = tables[name] if isinstance(tables.get(name), dict) else {}
        units = {"x_unit": lookup.x_unit, "y_unit": lookup.y_unit}
        tables[name] = kept | {"x": list(lookup.x), "y": list(lookup.y)} | units
    Scene.from_dict(data)
    write_json(path, data)


def answers(choices: list[str] | None) -> dict[str, str]:
    found = {}
    for choice in choices or ():
        name, _, answer = (part.strip() for part in choice.partition("="))
        if not (name and answer) or name == "path":
            raise InputError(f"--choose: {quote(choice)} is not NAME=ANSWER; give both, as in --choose run=2")
        found[name] = answer
    return found
